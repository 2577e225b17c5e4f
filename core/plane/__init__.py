"""A fitted model seen on a plane.

An analysis and a view make a `Scene` (build.py). On a grid of pixels it is a `Frame` (frame.py), which layers.py turns
into a list of marks (marks.py). The canvas and the exported figures both draw that list.
"""

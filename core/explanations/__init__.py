"""A model and its results, put into words and formulas.

`pages/` lays out each tab and each section of a report. `families/` has what only one kind of model says.
"""

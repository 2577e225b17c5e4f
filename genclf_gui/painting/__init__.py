"""Painting with Qt: a scene's marks (marks.py), a chart (chart.py), and text with equations (typesetter.py)."""

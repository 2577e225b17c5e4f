"""The plot in the middle of the window, its tools, and the bars around it.

A click becomes an edit in two steps: canvas.py hands the mouse to the chosen tool, and tools.py makes the edit.
"""

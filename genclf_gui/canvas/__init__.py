"""The plot in the middle of the window, its tools, and the bars around it."""

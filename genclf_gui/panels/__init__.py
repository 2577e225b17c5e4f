"""The tabs on the right, a file for each, and the lesson above them. panel.py says how to add a chart to one."""

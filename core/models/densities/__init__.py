"""The densities p(x | C). Start with `density.py` and `normal.py`."""

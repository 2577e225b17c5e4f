"""From a dataset and settings to a model. Start with `fit.py`."""

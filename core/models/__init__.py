"""The mathematics of the models: arrays in, arrays out. Start with `bayes.py` and `gaussian.py`."""

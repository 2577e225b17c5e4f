"""The steps from a dataset's columns to a model's features. `pipeline.py` chains them."""

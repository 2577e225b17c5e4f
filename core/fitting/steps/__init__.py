"""The steps from a dataset's columns to a model's features, one to a file."""

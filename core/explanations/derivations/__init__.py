"""A model's working, step by step: each in symbols, and then in the current numbers."""

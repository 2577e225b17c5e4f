"""From a dataset to a model: choosing and coding columns, checking settings, and wording notices."""

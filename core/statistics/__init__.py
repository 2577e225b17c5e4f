"""The tables of a discriminant analysis. They describe the rows and features, whatever the model."""

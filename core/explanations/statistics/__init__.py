"""The discriminant statistics as pages of tables and charts, each with a sentence on how to read it."""

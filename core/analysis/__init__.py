"""A user's document, the edits to it, the model fitted to it, and how good that model is."""

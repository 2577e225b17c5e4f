"""The controls on the left: classes, model, features, and what the canvas shows."""

"""How well a model does: errors, folds and curves."""

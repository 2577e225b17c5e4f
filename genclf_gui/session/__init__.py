"""The open document, its undo stack, and the work that keeps the scene up with it."""

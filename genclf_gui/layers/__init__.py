"""Painting a scene, one layer to a file. The canvas and the gallery both use these."""

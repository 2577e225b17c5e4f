"""Painting a scene, a chart or an equation with Qt."""

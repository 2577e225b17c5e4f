"""The grid that points can snap to."""

from __future__ import annotations

import math
from fractions import Fraction

import numpy as np

from ..arrays import Floats
from .viewport import Viewport

CLOSEST_LINES = 7  # pixels


def on_grid(places: Floats, spacing: float) -> Floats:
    """The nearest nodes. Dividing last gives 0.3, where 3 × 0.1 would give 0.30000000000000004."""
    step = Fraction(spacing).limit_denominator(10**9) or Fraction(spacing)
    return np.round(places / spacing) * float(step.numerator) / float(step.denominator) + 0.0


def place_at(viewport: Viewport, pixels: Floats, spacing: float) -> Floats:
    """The place on the plane, which is a node unless the spacing is 0."""
    return on_grid(viewport.to_plane(pixels), spacing) if spacing else viewport.snapped(pixels)


def grid_lines(viewport: Viewport, spacing: float, axis: int) -> Floats:
    """Where the lines cross an axis, in pixels. There are none if they would crowd together."""
    pixel = float(viewport.pixel[axis])
    if spacing < CLOSEST_LINES * abs(pixel):
        return np.empty(0)
    bounds = viewport.bounds
    low, high = (bounds.bottom, bounds.top) if axis else (bounds.left, bounds.right)
    first, last = math.ceil(low / spacing), math.floor(high / spacing)
    return (spacing * (float(first) + np.arange(last - first + 1)) - viewport.corner[axis]) / pixel

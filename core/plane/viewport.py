"""A rectangle of the plane on a grid of pixels, and the grid that points can snap to."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import numpy as np

from ..analysis.document import Bounds
from ..arrays import Flags, Floats
from ..caching import cached_property

CLOSEST_LINES = 7  # pixels; a finer grid is not drawn


@dataclass(frozen=True)
class Viewport:
    """Pixel (0, 0) is the top left corner."""

    bounds: Bounds
    width: float
    height: float

    @cached_property
    def corner(self) -> Floats:
        return np.array([self.bounds.left, self.bounds.top])

    @cached_property
    def pixel(self) -> Floats:
        """The step on the plane for one pixel to the right and one down."""
        bounds = self.bounds
        return np.array([(bounds.right - bounds.left) / self.width, (bounds.bottom - bounds.top) / self.height])

    @cached_property
    def steps(self) -> Floats:
        """(2, 2): a step of one pixel to the right and a step of one pixel down, as vectors on the plane."""
        return np.diag(self.pixel)

    @cached_property
    def centre(self) -> Floats:
        bounds = self.bounds
        return np.array([bounds.left + bounds.right, bounds.bottom + bounds.top]) / 2

    def to_pixels(self, points: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return (points - self.corner) / self.pixel

    def to_plane(self, pixels: Floats) -> Floats:
        return self.corner + pixels * self.pixel

    def snapped(self, pixels: Floats) -> Floats:
        """The place at a pixel, with just enough decimals to distinguish it from the next pixel's."""
        digits = (-np.floor(np.log10(abs(self.pixel) / 2))).astype(int).tolist()
        places = self.to_plane(pixels)
        rounded = [[round(x, digits[0]), round(y, digits[1])] for x, y in places.reshape(-1, 2).tolist()]
        return np.array(rounded).reshape(places.shape) + 0.0  # adding 0.0 turns -0.0 into 0.0

    def shows(self, pixels: Floats, margin: float = 0.0) -> Flags:
        """Whether each pixel is in view, or within `margin` of it."""
        x = pixels[..., 0]
        y = pixels[..., 1]
        return (x >= -margin) & (x <= self.width + margin) & (y >= -margin) & (y <= self.height + margin)

    def line_at(self, axis: int, value: float) -> Floats:
        """(2, 2): the ends of the line from edge to edge on which an axis has this value."""
        bounds = self.bounds
        if axis == 0:
            return np.array([[value, bounds.top], [value, bounds.bottom]], float)
        return np.array([[bounds.left, value], [bounds.right, value]], float)

    def offsets(self) -> tuple[Floats, Floats]:
        """The middle of each column and row of pixels, measured from the centre."""
        across = np.arange(round(self.width)) + 0.5 - self.width / 2
        down = np.arange(round(self.height)) + 0.5 - self.height / 2
        return across * self.pixel[0], down * self.pixel[1]

    def scaled(self, factor: float) -> Viewport:
        """The same rectangle on a finer or coarser grid of whole pixels."""
        if factor not in self._scaled:
            width = max(1, round(self.width * factor))
            height = max(1, round(self.height * factor))
            self._scaled[factor] = Viewport(self.bounds, width, height)
        return self._scaled[factor]

    @cached_property
    def _scaled(self) -> dict[float, Viewport]:
        return {}

    def squared(self) -> Viewport:
        """Widened or heightened about its centre, until a unit is as long across as it is up."""
        half = abs(self.pixel).max() * np.array([self.width, self.height]) / 2
        return self._between(self.centre - half, self.centre + half)

    def zoomed(self, about: Floats, factor: float) -> Viewport:
        """Magnified around a pixel, as far as floating point can still tell neighbouring pixels apart."""
        step = abs(self.pixel) / factor
        too_close = factor > 1 and (step < 1e-14 * abs(self.centre) + 1e-155).any()
        too_far = factor < 1 and step.max() > 1e140
        if too_close or too_far:
            return self
        fixed = self.to_plane(about)
        bounds = self.bounds
        corners = np.array([[bounds.left, bounds.bottom], [bounds.right, bounds.top]])
        return self._between(*(fixed + (corners - fixed) / factor))

    def panned(self, pixels: Floats) -> Viewport:
        bounds = self.bounds
        shift = pixels * self.pixel
        return self._between(
            np.array([bounds.left, bounds.bottom]) - shift, np.array([bounds.right, bounds.top]) - shift
        )

    def _between(self, low: Floats, high: Floats) -> Viewport:
        return Viewport(Bounds(float(low[0]), float(high[0]), float(low[1]), float(high[1])), self.width, self.height)


@lru_cache(maxsize=8)
def viewport_of(bounds: Bounds, width: float, height: float, square: bool) -> Viewport:
    """The frames of an edit share one, and with it what has been worked out for it."""
    viewport = Viewport(bounds, width, height)
    return viewport.squared() if square else viewport


# The grid that points can snap to.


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
    first = math.ceil(low / spacing)
    last = math.floor(high / spacing)
    return (spacing * (float(first) + np.arange(last - first + 1)) - viewport.corner[axis]) / pixel

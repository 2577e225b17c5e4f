"""Handles on a problem's Gaussians. A drag writes numbers that are short enough to work with by hand."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ..analysis.document import Document
from ..analysis.edits.problem import Entry, set_numbers
from ..arrays import Floats

COARSEST = 12  # pixels; a dragged mean moves in steps of no more


@dataclass(frozen=True)
class GivenTarget:
    """The entries of a problem that a drag on the plane writes."""

    k: int
    features: tuple[int, ...]  # those on the axes
    grid: float  # 0 for none

    def with_mean(self, document: Document, place: Floats, pixel: Floats) -> Document:
        numbers = {}
        for i, x, size in zip(self.features, place.tolist(), abs(pixel).tolist(), strict=False):
            step = self._grid_step or _power_below(COARSEST * size)
            numbers[Entry("mean", self.k, i)] = round(x / step) * step
        return set_numbers(document, numbers)

    def with_covariance(self, document: Document, matrix: Floats) -> Document:
        """Variances get two significant digits. The correlation is kept as nearly as the rounding allows."""
        numbers = {}
        for i, variance in zip(self.features, np.diag(matrix).tolist(), strict=True):
            step = self._grid_step or _power_below(variance) / 10
            numbers[Entry("covariance", self.k, i, i)] = max(1, round(variance / step)) * step
        if len(self.features) == 2:
            a, d = numbers.values()
            largest = math.sqrt(a) * math.sqrt(d)
            wanted = float(matrix[0, 1] / np.sqrt(np.diag(matrix)).prod()) * largest
            step = self._grid_step or _power_below(largest) / 10
            steps = round(abs(wanted) / step)
            while (steps * step) ** 2 >= a * d:
                steps -= 1
            numbers[Entry("covariance", self.k, *self.features)] = steps * step * (1 if wanted > 0 else -1)
        return set_numbers(document, numbers)

    @property
    def _grid_step(self) -> Fraction:
        return Fraction(self.grid).limit_denominator(10**9)


@dataclass(frozen=True, eq=False)
class BellHandle:
    """On a Gaussian of one feature: at its peak for μ, or on its slope at μ + σ."""

    target: GivenTarget
    colour: str
    mean: Floats  # where the handle's guide line starts, above μ
    place: Floats
    pixel: Floats
    axis: int | None  # None for μ

    def moved(self, document: Document, place: Floats) -> Document:
        if self.axis is None:
            return self.target.with_mean(document, place, self.pixel)
        deviation = max(abs(place[0] - self.mean[0]), 2 * self.pixel[0])
        return self.target.with_covariance(document, np.array([[deviation**2]]))


def _power_below(size: float) -> Fraction:
    """The largest power of ten that is not above the size."""
    return Fraction(10) ** math.floor(math.log10(size))

"""Fades a map towards the paper where no class is typical, in the features that the plane shows.

Within a class, typicality rises with the density. So a few levels of ln p(x | C) tell every pixel how far to fade.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..caching import cached_property
from ..fitting.model import Model
from ..language import _
from ..models.bayes import as_bayes
from ..models.densities.density import ATYPICAL, Density
from ..models.densities.normal import EstimatedNormal, Normal
from .colours import Paper, Pixels, packed, rgb
from .maps import MapImage
from .surfaces.surface import Surface, unchanged
from .viewport import Viewport

TYPICAL = 0.05  # from this typicality up, nothing fades
CHANCES = np.geomspace(ATYPICAL, TYPICAL, 9)
OPACITIES = np.sin(np.linspace(0, np.pi / 2, len(CHANCES))) ** 2  # at those chances: from 0 to 1, without a corner
DISTANCES = np.geomspace(1, 1e6, 140)  # in standard deviations. A class of few rows has very long tails.
SAMPLES = 5000
ROUGH_SAMPLES = 1000
ROUNDING = 1e-3  # in ln p, so that a category which lies exactly on a level counts as above it
STEPS = 255  # in a class's table of opacities
CELL = 2  # the pixels along each side that share one opacity
ROUGH_CELL = 3
SMALL = 100  # pixels along a side; a smaller map has an opacity for each


def fading_title() -> str:
    return _("Faded: no class is typical (blank under {chance})").format(chance=ATYPICAL)


@dataclass(frozen=True, eq=False)
class Fading:
    surface: Surface
    levels: list[Floats]  # for each class, the ln p(x | C) at which its typicality is each of `CHANCES`

    @classmethod
    def of(cls, model: Model, surface: Surface, rough: bool = False) -> Fading:
        """For a model that has typicality."""
        bayes = as_bayes(surface.classifier)
        assert bayes
        yardsticks: Sequence[Density] = bayes.densities
        if any(isinstance(yardstick, EstimatedNormal) for yardstick in model.yardsticks):
            yardsticks = bayes.yardsticks(model.spec, model.counts)  # on the plane too, they allow for their own error
        levels = []
        for density, yardstick in zip(bayes.densities, yardsticks, strict=True):
            if isinstance(yardstick, Normal):
                levels.append(_levels_by_distance(density, yardstick))
            else:
                levels.append(_levels_by_sampling(density, ROUGH_SAMPLES if rough else SAMPLES))
        return cls(surface, levels)

    def at(self, places: Floats) -> Floats:
        """(n,): the opacity at places (n, 2)."""
        with np.errstate(all="ignore"):
            return self._opacity(self.surface.at(places, density=True).T)

    def applied_to(self, image: MapImage, paper: Paper, rough: bool) -> MapImage:
        pixels = image.pixels
        rows, columns = pixels.shape
        cell = ROUGH_CELL if rough else CELL
        if max(rows, columns) < SMALL:
            cell = 1
        coarse = Viewport(image.viewport.bounds, math.ceil(columns / cell), math.ceil(rows / cell))
        weights = self._weights(coarse).repeat(cell, axis=1).repeat(cell, axis=0)
        background = packed(rgb(paper.background)[None])
        return replace(image, padded=_mixed(pixels, background, weights[:rows, :columns]))

    def _weights(self, viewport: Viewport) -> Pixels:
        """The opacity of each pixel, from 0 to 256."""

        def shade(logs: Floats) -> Pixels:
            return (256 * self._opacity(logs) + 0.5).astype(np.uint32)

        with np.errstate(all="ignore"):
            return self.surface.raster(viewport, unchanged, shade, density=True)

    def _opacity(self, logs: Floats) -> Floats:
        """From ln p(x | C), with the classes along the first axis. Where that is not defined, nothing fades."""
        opacity = np.zeros(logs.shape[1:])
        for class_logs, (low, step, table) in zip(logs, self._tables, strict=True):
            at = np.ceil((class_logs - low) / step)
            at = np.fmax(np.fmin(at, STEPS, out=at), 0, out=at)
            np.maximum(opacity, table.take(at.astype(np.intp)), out=opacity)
        return opacity

    @cached_property
    def _tables(self) -> list[tuple[float, float, Floats]]:
        """For each class: the lowest level, a step in ln p, and the opacity after each step. A table is quick."""
        tables = []
        for levels in self.levels:
            step = max(levels[-1] - levels[0], ROUNDING) / STEPS
            table = np.interp(levels[0] + step * np.arange(STEPS + 1), levels, OPACITIES)
            table[0] = 0.0  # even if several levels are equal, as with categories
            table[-1] = 1.0
            tables.append((levels[0], step, table))
        return tables


def _levels_by_distance(density: Density, yardstick: Normal) -> Floats:
    """The contours of the two are the same ellipses, so any one ray from the mean crosses them all."""
    D = len(yardstick.mean)
    chances = np.maximum(yardstick.tail_beyond(DISTANCES**2, D), 1e-300)
    distances = np.interp(-np.log(CHANCES), -np.log(chances), DISTANCES)
    ray = np.outer(distances, np.eye(D)[0])
    return density.log_pdf(yardstick.mean + yardstick.covariance.unwhiten(ray))


def _levels_by_sampling(density: Density, count: int) -> Floats:
    samples = density.sample(count, np.random.default_rng(0))
    logs = np.sort(density.log_pdf_with_gaps(samples))
    return logs[(CHANCES * count).astype(int)] - ROUNDING


def _mixed(pixels: Pixels, background: Pixels, weights: Pixels) -> Pixels:
    """Weights are out of 256. Red and blue lie far enough apart in a pixel to be multiplied together."""
    mixed = np.full(pixels.shape, 0xFF000000, np.uint32)
    for channels in (0xFF00FF, 0x00FF00):
        part = pixels & channels  # worked on in place: background + (pixel − background) · weight
        part -= background & channels
        part *= weights
        part >>= 8
        part += background & channels
        part &= channels
        mixed |= part
    return mixed

"""What the map, the boundary and the readout need of a model on the plane."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, Integers
from ...models.bayes import as_bayes
from ...models.classifier import Classifier
from ...models.densities.density import Component
from ...models.small_products import product
from ..viewport import Viewport

NEVER = -1e200  # stands for ln 0 where a matrix product must stay finite
FURTHEST_BEHIND = 1e4  # in log odds, on a rough surface, so that single precision serves

Mesh = tuple[Floats, Floats, Floats]
Combine = Callable[[Floats], Floats]  # a linear function of the classes, along the first axis
Shade = Callable[[Floats], NDArray[Any]]  # from (classes, m, n) to (m, n)
LeaderShade = Callable[[Floats, Integers], NDArray[Any]]  # also told which class each score is of: (classes, m or 1)


@dataclass(frozen=True, eq=False)
class Surface(ABC):
    """Scores are right up to a term common to the classes. With `density`, they are ln p(x | C) in full."""

    classifier: Classifier

    def at(self, points: Floats, density: bool = False) -> Floats:
        """(n, K), for places (n, 2)."""
        features = self.features_at(points)
        if density and (bayes := as_bayes(self.classifier)):
            return bayes.log_densities(features)
        return self.classifier.partial_scores(features)

    def about(self, origin: Floats, offsets: Floats) -> Floats:
        """(K, n), for places (n, 2) that are measured from the origin."""
        return self.at(origin + offsets).T

    def features_at(self, points: Floats) -> Floats:
        """What the classifier is given for these places. Most have been projected, and take them as they are."""
        return points

    @abstractmethod
    def raster(
        self, viewport: Viewport, combine: Combine, shade: Shade, lead: float = np.inf, density: bool = False
    ) -> NDArray[Any]:
        """shade(combine(scores)) at the middle of every pixel, perhaps with spare rows and columns after them.

        The shade must not change once a class is ahead of all others by `lead`.
        """

    def raster_of_leaders(self, viewport: Viewport, shade: LeaderShade, lead: float) -> NDArray[Any]:
        """Like `raster`, but the shade may be spared the classes that are behind by more than `lead`."""

        def shade_all(scores: Floats) -> NDArray[Any]:
            return shade(scores, np.arange(len(scores), dtype=np.uint16)[:, None])

        return self.raster(viewport, unchanged, shade_all, lead)

    @abstractmethod
    def mesh(self, viewport: Viewport) -> Mesh | None:
        """x and y from the viewport's centre, fine enough to trace boundaries, and the scores (K, y, x)."""

    def rough(self, viewport: Viewport) -> Surface:
        """One that may be less exact and quicker, within the bounds of this viewport."""
        return self

    @property
    def slow(self) -> bool:
        """Whether even a rough map would take a good part of a second."""
        return False

    def slopes(self, origin: Floats) -> Floats | None:
        """(K, 2): the gradient of each score, if all are linear."""
        return None

    def components(self) -> list[Sequence[tuple[float, Component]]]:
        """For each class, the weighted Gaussians on the plane that give its density's shape."""
        bayes = as_bayes(self.classifier)
        return [density.ellipses() for density in bayes.densities] if bayes else []

    def narrowest_spread(self, viewport: Viewport) -> float:
        """About the smallest standard deviation of those Gaussians in any direction, in pixels."""
        steps = [normal.covariance.whiten(viewport.steps) for own in self.components() for _weight, normal in own]
        return 1 / math.sqrt(max([np.vdot(step, step) for step in steps], default=0.0) + 1e-300)


def unchanged(scores: Floats) -> Floats:
    """The `Combine` that keeps every class's score."""
    return scores


def nodes(viewport: Viewport, axis: int, step: float) -> Floats:
    """Places along an axis, about `step` pixels apart, measured from the viewport's centre."""
    pixels = (viewport.width, viewport.height)[axis]
    gaps = int(pixels / step) + 1
    return (np.arange(gaps + 1) / gaps - 0.5) * (pixels * abs(viewport.pixel[axis]))


def grid(xs: Floats, ys: Floats) -> Floats:
    """Every (x, y), row by row."""
    return np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])


# A stand-in for a costly surface during quick edits: one mesh gives both the boundary and the map.


@dataclass(frozen=True, eq=False)
class RoughSurface(Surface):
    """It serves only viewports with the bounds that its mesh was made for."""

    exact: Surface
    nodes: Mesh

    def mesh(self, viewport: Viewport) -> Mesh:
        return self.nodes

    def raster(
        self, viewport: Viewport, combine: Combine, shade: Shade, lead: float = np.inf, density: bool = False
    ) -> NDArray[Any]:
        xs, ys, scores = self.nodes
        behind = np.maximum(scores - scores.max(axis=0), -FURTHEST_BEHIND)
        if density or np.isnan(behind).any():
            return self.exact.raster(viewport, combine, shade, lead, density)
        across = _linear_interpolation(len(xs), round(viewport.width))
        down = _linear_interpolation(len(ys), round(viewport.height))
        layers = combine(behind).astype(np.float32)
        return shade(np.array([product(down.T, product(layer[::-1], across)) for layer in layers]))


@lru_cache(maxsize=8)
def _linear_interpolation(nodes: int, pixels: int) -> Floats:
    """(nodes, pixels): linear interpolation from evenly spaced nodes to the middles of the pixels between them."""
    places = (np.arange(pixels) + 0.5) * (nodes - 1) / pixels
    return np.maximum(1 - abs(places - np.arange(nodes)[:, None]), 0).astype(np.float32)

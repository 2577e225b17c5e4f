"""Each class's score over the plane.

A generative model integrates the other features out. The others know nothing of how features go together,
so they are sliced at the mean.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..fitting.model import Model
from ..models.covariance import is_flat
from ..models.gaussian import LOG_2PI, Gaussian
from ..models.linear import Linear
from .axes import Plane
from .tiles import Combine, Shade, powers, shaded
from .viewport import Viewport

NEVER = -1e200  # stands for ln 0 where a matrix product must stay finite


class Surface(ABC):
    """Scores are right up to a term common to the classes. With `density`, they are ln p(x | C) in full."""

    gaussian: Gaussian | None = None  # the model on this plane, if it is a Gaussian in both directions

    @abstractmethod
    def at(self, points: Floats, density: bool = False) -> Floats:
        """(n, K)"""

    @abstractmethod
    def raster(
        self, viewport: Viewport, combine: Combine, shade: Shade, lead: float = np.inf, density: bool = False
    ) -> NDArray[Any]:
        """shade(combine(scores)) at the middle of every pixel, perhaps with spare rows and columns after them.

        The shade must not change once a class is ahead of all others by `lead`.
        """

    @abstractmethod
    def mesh(self, viewport: Viewport) -> tuple[Floats, Floats, Floats]:
        """x and y from the viewport's centre, fine enough to trace boundaries, and the scores (K, y, x)."""

    def slopes(self) -> Floats | None:
        """(K, 2): the gradient of each score, if all are linear."""
        return None


class _Quadratic(Surface):
    """A quadratic on a grid is Y Q X, with rows (1, y, y²) and columns (1, x, x²): two small products."""

    @abstractmethod
    def coefficients(self, origin: Floats, density: bool) -> Floats:
        """Q (K, 3, 3), for x and y measured from the origin."""

    def raster(
        self, viewport: Viewport, combine: Combine, shade: Shade, lead: float = np.inf, density: bool = False
    ) -> NDArray[Any]:
        return shaded(self.coefficients(viewport.centre, density), viewport, combine, shade, lead)

    def mesh(self, viewport: Viewport) -> tuple[Floats, Floats, Floats]:
        step = 10.0
        if self.gaussian and not self.gaussian.linear:  # a thin class has a thin region
            stiffness = max(float((c.whiten(np.diag(viewport.pixel)) ** 2).sum()) for c in self.gaussian.covariances)
            step = float(np.clip(0.7 / np.sqrt(stiffness + 1e-300), 1.0, 9.0))
        xs, ys = (_nodes(viewport, axis, step) for axis in range(2))
        return xs, ys, powers(ys).T @ self.coefficients(viewport.centre, False) @ powers(xs)


def _nodes(viewport: Viewport, axis: int, step: float) -> Floats:
    pixels = (viewport.width, viewport.height)[axis]
    return np.linspace(-0.5, 0.5, int(pixels / step) + 2) * pixels * abs(viewport.pixel[axis])


def _linear_coefficients(values: Floats, slopes: Floats) -> Floats:
    Q = np.zeros((len(values), 3, 3))
    Q[:, 0, 0], Q[:, 0, 1], Q[:, 1, 0] = np.maximum(values, NEVER), slopes[:, 0], slopes[:, 1]
    return Q


@dataclass(frozen=True, eq=False)
class _Bells(_Quadratic):
    gaussian: Gaussian

    def at(self, points: Floats, density: bool = False) -> Floats:
        return self.gaussian.log_densities(points) if density else self.gaussian.scores(points)

    def coefficients(self, origin: Floats, density: bool) -> Floats:
        gaussian = self.gaussian
        if gaussian.linear and not density:
            nearest = int(gaussian.covariances[0].distances(gaussian.means - origin).argmin())
            mean, W, b = gaussian.around(nearest)
            return _linear_coefficients(W @ (origin - mean) + b, W)
        Q = np.zeros((len(gaussian.means), 3, 3))
        for k, mean in enumerate(gaussian.means):
            covariance, gap = gaussian.covariance(k), mean - origin
            P = np.diag(covariance.precision) if covariance.diagonal else covariance.precision
            Q[k, 0, 0] = -0.5 * (covariance.distances(gap[None])[0] + covariance.log_determinant) - LOG_2PI
            Q[k, 0, 1], Q[k, 1, 0] = covariance.solve(gap)
            Q[k, 0, 2], Q[k, 2, 0], Q[k, 1, 1] = -0.5 * P[0, 0], -0.5 * P[1, 1], -P[0, 1]
        Q[:, 0, 0] += 0.0 if density else np.maximum(gaussian.log_priors, NEVER)
        return Q

    def slopes(self) -> Floats | None:
        return self.gaussian.around(0)[1] if self.gaussian.linear else None


@dataclass(frozen=True, eq=False)
class _Slice(_Quadratic):
    centre: Floats  # (2,): the place of the mean row
    weights: Floats  # (K, 2)
    biases: Floats

    def at(self, points: Floats, density: bool = False) -> Floats:
        return (points - self.centre) @ self.weights.T + self.biases

    def coefficients(self, origin: Floats, density: bool) -> Floats:
        return _linear_coefficients(self.at(origin[None])[0], self.weights)

    def slopes(self) -> Floats:
        return self.weights


@dataclass(frozen=True, eq=False)
class _Cells(Surface):
    """An axis that is categorical, cut into pieces, or absent needs only one score for each of its cells."""

    model: Model
    inputs: list[int]  # on the axes
    cells: list[tuple[Floats, Floats] | None]  # by axis: edges, and a value in each cell; None if continuous

    def at(self, points: Floats, density: bool = False) -> Floats:
        rows = np.full((len(points), len(self.model.inputs)), np.nan)
        for axis, j in enumerate(self.inputs):
            samples, which = self._samples(axis, points[:, axis])
            rows[:, j] = samples[which]
        features, estimate = self.model.coding.encode(rows), self.model.estimate
        if self.model.generative and density:
            return self.model.generative.log_densities(features)
        return estimate.scores(
            np.where(np.isnan(features), estimate.centre, features) if isinstance(estimate, Linear) else features
        )

    def _samples(self, axis: int, places: Floats) -> tuple[Floats, NDArray[np.intp]]:
        """The values to score along an axis, and which of them each place takes."""
        if (cells := self.cells[axis]) is None:
            return places, np.arange(len(places))
        used, which = np.unique(np.searchsorted(cells[0], places), return_inverse=True)
        return cells[1][used], which

    def _grid(self, xs: Floats, ys: Floats, density: bool) -> tuple[Floats, NDArray[np.intp], NDArray[np.intp]]:
        (across, columns), (down, rows) = self._samples(0, xs), self._samples(1, ys)
        points = np.column_stack([np.tile(across, len(down)), np.repeat(down, len(across))])
        return self.at(points, density).T.reshape(-1, len(down), len(across)), rows, columns

    def raster(
        self, viewport: Viewport, combine: Combine, shade: Shade, lead: float = np.inf, density: bool = False
    ) -> NDArray[Any]:
        xs, ys = viewport.offsets()
        scores, rows, columns = self._grid(xs + viewport.centre[0], ys + viewport.centre[1], density)
        return shade(np.ascontiguousarray(combine(scores))).take(columns, axis=1).take(rows, axis=0)

    def mesh(self, viewport: Viewport) -> tuple[Floats, Floats, Floats]:
        nodes = []
        for axis, cells in enumerate(self.cells):
            along = _nodes(viewport, axis, 3.0)
            if cells is not None:  # a node on each side of every edge keeps the corners square
                edges, hair = cells[0] - viewport.centre[axis], 0.01 * abs(viewport.pixel[axis])
                edges = edges[abs(edges) < along[-1]][:1000]
                along = np.unique([along[0], *(edges - hair), *(edges + hair), along[-1]])
            nodes.append(along)
        scores, rows, columns = self._grid(nodes[0] + viewport.centre[0], nodes[1] + viewport.centre[1], False)
        return nodes[0], nodes[1], scores[:, rows][:, :, columns]


def surface_of(model: Model, plane: Plane) -> Surface | None:
    """None if the model does not use the plane's columns, or cannot be projected on to it."""
    if not {column.name for column in plane.columns} <= set(model.inputs):
        return None
    inputs = [model.inputs.index(column.name) for column in plane.columns]
    cells = [_cells_of(model, j) for j in inputs]
    if not plane.line and all(found is None for found in cells) and (smooth := _smooth(model, plane, inputs)):
        return smooth
    if plane.projection:
        return None
    one_cell = np.empty(0), np.zeros(1)
    aside = {model.coding.sources[relation.feature][0] for relation in model.coding.aside}
    cells = [one_cell if found is None and j in aside else found for j, found in zip(inputs, cells, strict=True)]
    return _Cells(model, inputs, [*cells, one_cell][:2])


def _cells_of(model: Model, j: int) -> tuple[Floats, Floats] | None:
    coding = model.coding
    if (levels := coding.inputs[j].levels) is not None:
        return np.arange(len(levels) - 1) + 0.5, np.arange(max(len(levels), 1), dtype=float)
    feature = coding.sources.index((j, None))
    return model.estimate.cells(coding.kept.index(feature)) if feature in coding.kept else None


def _smooth(model: Model, plane: Plane, inputs: list[int]) -> Surface | None:
    coding, estimate = model.coding, model.estimate
    directions, offsets = zip(*(coding.direction(coding.sources.index((j, None))) for j in inputs), strict=True)
    P, offset = np.array(directions).T, np.array(offsets)  # the place of kept features x is x P + offset
    if plane.projection:
        returns = plane.projection.returns @ P.T
        P, offset = P @ plane.projection.directions, (offset - plane.projection.centre) @ plane.projection.directions
    elif coding.aside and is_flat(P.T @ P):
        return None
    else:
        returns = np.linalg.pinv(P) if coding.aside else P.T
    if isinstance(estimate, Linear):
        return _Slice(estimate.centre @ P + offset, estimate.weights @ returns.T, estimate.biases)
    if not (part := model.generative and model.generative.gaussian_part()):
        return None
    columns, gaussian = part
    if P.shape == (2, 2) and (np.eye(2) == P).all() and not offset.any():
        return _Bells(gaussian)
    return _Bells(gaussian.projected(P[columns], offset))

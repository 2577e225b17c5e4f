"""Any model at all: its scores are sampled on a grid, which is refined where the colour changes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Flags, Floats, Integers
from ...fitting.model import Model
from ...fitting.steps.derived import FUNCTIONS, Products, Transform
from ...fitting.steps.pipeline import Pipeline
from ...fitting.steps.step import Cells, Indicators
from ...models.bayes import as_bayes
from ...models.classifier import Classifier
from ...models.densities.density import Component, Density, Product
from ...models.densities.kernel import KernelColumns, KernelDensity
from ...models.small_products import product
from ...progress import advance
from ..viewport import Viewport
from .surface import NEVER, Combine, Mesh, Shade, Surface, grid, nodes

LARGEST_TILE = 32  # pixels
SIDE = 5  # nodes along a tile's side; in a tile of four pixels, every pixel is a node
TOLERANCE = 0.02  # in log odds, for interpolating from 3 × 3 nodes; the pixels come from all 5 × 5, and are closer
POINTS_AT_ONCE = 4096
SCORES_AT_ONCE = 2**17
MOST_EFFORT = 40  # Gaussians, each worked out at every node
BUMPS_FOR_A_GAUSSIAN = 100

_NODES = np.linspace(0, 1, SIDE)[:, None]
_EVERY_OTHER = np.arange(SIDE**2).reshape(SIDE, SIDE)[::2, ::2].reshape(-1)
_QUARTERS = np.array([[0, 0], [1, 0], [0, 1], [1, 1]])


@dataclass(frozen=True, eq=False)
class SampledSurface(Surface):
    """A tile is sampled at 5 × 5 nodes. If one class is far ahead at all of them, it gets one colour. If every other
    node predicts the rest, its scores are smooth, and are interpolated. Any other tile is cut into four.
    """

    def raster(
        self, viewport: Viewport, combine: Combine, shade: Shade, lead: float = np.inf, density: bool = False
    ) -> NDArray[Any]:
        across, down = (-(-round(side) // LARGEST_TILE) for side in (viewport.width, viewport.height))
        tiles = grid(np.arange(across, dtype=float), np.arange(down, dtype=float)).astype(np.intp)
        ridges, size, image = self._ridges(viewport), LARGEST_TILE, None
        while len(tiles):
            advance(1 - size / LARGEST_TILE)
            xs, ys = viewport.to_plane((tiles[:, None] + _NODES) * size + 0.5).transpose(2, 0, 1)
            scores = np.maximum(self._on_tiles(xs, ys, density), NEVER).reshape(-1, len(tiles), SIDE**2)
            corners = shade(combine(scores[:, :, :1]).copy())
            if image is None:
                image = np.empty((down * size, across * size), corners.dtype)
            by_tile = image.reshape(-1, size, image.shape[1] // size, size)

            if size < SIDE:
                pixels = scores.reshape(-1, len(tiles), SIDE, SIDE)[..., :size, :size].reshape(-1, len(tiles), size**2)
                by_tile[tiles[:, 1], :, tiles[:, 0]] = shade(combine(pixels).copy()).reshape(-1, size, size)
                break
            flat, smooth = _classify(scores, lead)
            flat |= np.isnan(scores).all(axis=(0, 2))  # there is no answer anywhere in the tile
            numbering = [1, by_tile.shape[2]]  # gives a tile its number, row by row
            crossed = np.isin(tiles @ numbering, ridges // size @ numbering)
            flat, smooth = flat & ~crossed, smooth & ~flat & ~crossed
            by_tile[tiles[flat, 1], :, tiles[flat, 0]] = corners[flat, :, None]
            chosen, batch = np.flatnonzero(smooth), max(1, SCORES_AT_ONCE // (len(scores) * size**2))
            for at in range(0, len(chosen), batch):
                part = chosen[at : at + batch]
                pixels = product(combine(scores[:, part]), _interpolation(SIDE, size, endpoint=False))
                by_tile[tiles[part, 1], :, tiles[part, 0]] = shade(pixels).reshape(-1, size, size)
            tiles = (2 * tiles[~(flat | smooth), None] + _QUARTERS).reshape(-1, 2)
            size //= 2
        assert image is not None
        return image

    @property
    def slow(self) -> bool:
        bayes = as_bayes(self.classifier)
        return bayes is not None and sum(map(_effort, bayes.densities)) > MOST_EFFORT

    def mesh(self, viewport: Viewport) -> Mesh:
        return self._mesh(viewport, self._mesh_step(viewport))

    def _mesh(self, viewport: Viewport, step: float) -> Mesh:
        xs, ys = nodes(viewport, 0, step), nodes(viewport, 1, step)
        across, down = _in_tiles(xs) + viewport.centre[0], _in_tiles(ys) + viewport.centre[1]
        scores = self._on_tiles(np.tile(across, (len(down), 1)), down.repeat(len(across), axis=0), False)
        by_row = scores.reshape(-1, len(down), len(across), SIDE, SIDE).swapaxes(2, 3)
        return xs, ys, by_row.reshape(-1, down.size, across.size)[:, : len(ys), : len(xs)]

    def _mesh_step(self, viewport: Viewport) -> float:
        return min(max(0.7 * self.narrowest_spread(viewport), 3.0), 6.0)

    def _on_tiles(self, xs: Floats, ys: Floats, density: bool) -> Floats:
        """(K, T, rows, columns), for T tiles of one shape, with the nodes xs (T, columns) and ys (T, rows)."""
        places = np.stack(np.broadcast_arrays(xs[:, None, :], ys[:, :, None]), axis=-1).reshape(-1, 2)
        starts = range(0, len(places), POINTS_AT_ONCE)  # a density may need memory for every place and training row
        pieces = [self.at(places[at : at + POINTS_AT_ONCE], density).T for at in starts]
        return np.concatenate(pieces, axis=1).reshape(-1, len(xs), ys.shape[1], xs.shape[1])

    def _ridges(self, viewport: Viewport) -> Integers:
        """(n, 2): pixels along each Gaussian that is thin enough to slip between the nodes."""
        pixels = [np.empty((0, 2))]
        for own in self.components():
            for _weight, normal in own:
                axes = normal.covariance.unwhiten(np.eye(2)) / viewport.pixel
                _turn, lengths, directions = np.linalg.svd(axes)
                if lengths[1] < LARGEST_TILE / (SIDE - 1) / 4:
                    reach = min(4 * lengths[0], viewport.width + viewport.height)
                    along = np.arange(-reach, reach + 2, 2)[:, None] * directions[0]
                    pixels.append(viewport.to_pixels(normal.mean) + along)
        found = np.concatenate(pixels)
        return found[viewport.shows(found)].astype(np.intp)


def _effort(density: Density) -> float:
    """About how many Gaussians take as long on a map."""
    if isinstance(density, KernelDensity):
        return 2 + len(density.centres) / BUMPS_FOR_A_GAUSSIAN
    if isinstance(density, KernelColumns):
        return sum(map(_effort, density.columns))
    if isinstance(density, Product):
        return sum(map(_effort, density.factors))
    return max(len(density.components()), 1)


def _in_tiles(places: Floats) -> Floats:
    """(tiles, SIDE): evenly spaced places, continued until they fill the last tile."""
    return places[0] + (places[1] - places[0]) * np.arange(-(-len(places) // SIDE) * SIDE).reshape(-1, SIDE)


def _classify(scores: Floats, lead: float) -> tuple[Flags, Flags]:
    """From the scores (K, tiles, nodes): the tiles of one colour, and the tiles that can be interpolated."""
    behind = scores - scores.max(axis=0)
    if lead < np.inf:  # only the differences between the classes show
        leaders = scores[:, :, SIDE**2 // 2].argmax(axis=0)
        scores = scores - scores[leaders, np.arange(len(leaders))]
    errors = abs(product(scores[:, :, _EVERY_OTHER], _interpolation(3, SIDE, endpoint=True)) - scores).max(axis=2)
    closest = behind.max(axis=2) + 2 * errors  # (K, tiles): how near each class may come to the leader
    showing = ~(closest < -lead)  # a class with no answer counts as showing
    if lead < np.inf:  # the further a class is behind, the less an error in its score changes a posterior
        errors = errors / np.cosh(np.clip(closest, -4, 0) / 2) ** 2
    return (showing.sum(axis=0) == 1) & (lead < np.inf), ~(showing & ~(errors < TOLERANCE)).any(axis=0)


@cache
def _interpolation(known: int, wanted: int, endpoint: bool) -> Floats:
    """(known², wanted²): from the values on one square grid to those of the polynomial through them on another."""
    given, asked = np.linspace(0, 1, known), np.linspace(0, 1, wanted, endpoint=endpoint)
    along = np.linalg.solve(np.vander(given, known).T, np.vander(asked, known).T)
    return np.kron(along, along)


# Surfaces of a model that is not projected: each place becomes a row, with gaps in the other columns.

MOST_BORDERS = 4000  # between cells that different classes lead


@dataclass(frozen=True, eq=False)
class Section:
    """A model cut down to the features that are made from the inputs on the axes.

    Among thousands of products, only a few are of those inputs alone, and a map need work out no others.
    """

    classifier: Classifier  # of those features
    pipeline: Pipeline
    inputs: list[int]  # on the axes
    features: list[int]  # positions among what the pipeline gives

    @classmethod
    def of(cls, model: Model, inputs: list[int]) -> Section:
        whole = model.pipeline
        pipeline = _multiplying_only(whole, inputs)
        made = {pipeline.features[j]: j for j in _features_from(pipeline, inputs)}
        kept = [at for at, name in enumerate(whole.kept_names) if name in made]
        classifier = model.classifier.marginal(kept) if kept else None
        if classifier is None:
            return cls(model.classifier, whole, inputs, whole.drop.kept)
        return cls(classifier, pipeline, inputs, [made[whole.kept_names[at]] for at in kept])

    def features_at(self, points: Floats) -> Floats:
        rows = np.full((len(points), len(self.pipeline.inputs)), np.nan)
        rows[:, self.inputs] = points[:, : len(self.inputs)]
        return self.pipeline.expand(rows).take(self.features, axis=1)

    def undefined(self, points: Floats) -> Flags:
        """The places outside the domain of an axis's transform, as x ≤ 0 is for log(x)."""
        transform = self.pipeline.step(Transform)
        outside = np.zeros(len(points), bool)
        for axis, j in enumerate(self.inputs):
            if transform and j in transform.functions:
                outside |= FUNCTIONS[transform.functions[j]].outside(points[:, axis])
        return outside


def _multiplying_only(pipeline: Pipeline, inputs: list[int]) -> Pipeline:
    steps = list(pipeline.steps)
    for at, step in enumerate(steps):
        if isinstance(step, Products):
            steps[at] = replace(step, factors=tuple(j for j in step.factors if j in inputs))
    return Pipeline(pipeline.inputs, tuple(steps)).with_inputs(pipeline.inputs)


def _features_from(pipeline: Pipeline, inputs: list[int]) -> list[int]:
    """The features of these inputs, and the products, which come after all the inputs."""
    indicators = pipeline.step(Indicators)
    sources = [j for j, _level in indicators.sources] if indicators else range(len(pipeline.features))
    return [at for at, j in enumerate(sources) if j in inputs or j >= len(pipeline.inputs)]


@dataclass(frozen=True, eq=False)
class _OfInputs(Surface):
    section: Section

    def at(self, points: Floats, density: bool = False) -> Floats:
        scores = super().at(points, density)
        scores[self.section.undefined(points)] = np.nan
        return scores

    def features_at(self, points: Floats) -> Floats:
        return self.section.features_at(points)

    def components(self) -> list[Sequence[tuple[float, Component]]]:
        return []


@dataclass(frozen=True, eq=False)
class SampledInputs(_OfInputs, SampledSurface):
    """Both axes are continuous."""


@dataclass(frozen=True, eq=False)
class CellSurface(_OfInputs):
    """An axis that is categorical, cut into pieces, or absent needs only one score for each of its cells."""

    cells: list[Cells | None]  # by axis; None if it is continuous

    def features_at(self, points: Floats) -> Floats:
        values = points.copy()
        for axis, cells in enumerate(self.cells):
            if cells is not None:
                values[:, axis] = cells.values[np.searchsorted(cells.edges, points[:, axis])]
        return super().features_at(values)

    def _distinct(self, axis: int, places: Floats) -> tuple[Floats, Integers]:
        """The places to score along an axis, and which of them stands for each of `places`."""
        if (cells := self.cells[axis]) is None:
            return places, np.arange(len(places))
        _cells, first, which = np.unique(np.searchsorted(cells.edges, places), return_index=True, return_inverse=True)
        return places[first], which

    def _table(self, xs: Floats, ys: Floats, density: bool) -> tuple[Floats, Integers, Integers]:
        """The distinct scores (K, m, n), and the row of them for each y and the column for each x."""
        across, columns = self._distinct(0, xs)
        down, rows = self._distinct(1, ys)
        return self.at(grid(across, down), density).T.reshape(-1, len(down), len(across)), rows, columns

    def raster(
        self, viewport: Viewport, combine: Combine, shade: Shade, lead: float = np.inf, density: bool = False
    ) -> NDArray[Any]:
        xs, ys = viewport.offsets()
        scores, rows, columns = self._table(xs + viewport.centre[0], ys + viewport.centre[1], density)
        return shade(np.ascontiguousarray(combine(scores))).take(columns, axis=1).take(rows, axis=0)

    def mesh(self, viewport: Viewport) -> Mesh | None:
        """None where the cells are so many that their outlines would hide the map."""
        xs, ys = self._nodes(viewport, 0), self._nodes(viewport, 1)
        if len(xs) > viewport.width or len(ys) > viewport.height:
            return None
        scores, rows, columns = self._table(xs + viewport.centre[0], ys + viewport.centre[1], False)
        leaders = scores.argmax(axis=0)
        if np.count_nonzero(np.diff(leaders, axis=0)) + np.count_nonzero(np.diff(leaders, axis=1)) > MOST_BORDERS:
            return None
        return xs, ys, scores[:, rows][:, :, columns]

    def _nodes(self, viewport: Viewport, axis: int) -> Floats:
        """A node just on each side of every edge keeps the boundary's corners square."""
        along = nodes(viewport, axis, 3.0)
        if (cells := self.cells[axis]) is None:
            return along
        edges, margin = cells.edges - viewport.centre[axis], 0.01 * abs(viewport.pixel[axis])
        edges = edges[abs(edges) < along[-1]]
        return np.unique([along[0], *(edges - margin), *(edges + margin), along[-1]])

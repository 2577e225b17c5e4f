"""Surfaces of a model that cannot be projected: each place becomes a row, with gaps in the other columns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Flags, Floats, Integers
from ...fitting.model import Model
from ...fitting.steps.derived import FUNCTIONS, Products, Transform
from ...fitting.steps.pipeline import Pipeline
from ...fitting.steps.step import Cells, Indicators
from ...models.classifier import Classifier
from ...models.densities.density import Component
from ..viewport import Viewport
from .sampled import SampledSurface
from .surface import Combine, Mesh, Shade, Surface, grid, nodes

MOST_BORDERS = 4000  # between cells that different classes lead


@dataclass(frozen=True, eq=False)
class Section:
    """A model cut down to the features that are position_of from the inputs on the axes.

    Among thousands of products, only a few are of those inputs alone, and a map need work out no others.
    """

    classifier: Classifier  # of those features
    pipeline: Pipeline
    inputs: list[int]  # on the axes
    features: list[int]  # positions among what the pipeline gives

    @classmethod
    def of(cls, model: Model, inputs: list[int]) -> Section:
        full = model.pipeline
        pipeline = with_products_of(full, inputs)
        position_of = {pipeline.features[j]: j for j in _features_from(pipeline, inputs)}
        kept = [at for at, name in enumerate(full.kept_names) if name in position_of]
        classifier = model.classifier.marginal(kept) if kept else None
        if classifier is None:
            return cls(model.classifier, full, inputs, full.drop.kept)
        return cls(classifier, pipeline, inputs, [position_of[full.kept_names[at]] for at in kept])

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


def with_products_of(pipeline: Pipeline, inputs: list[int]) -> Pipeline:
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
        cells = self.cells[axis]
        if cells is None:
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
        xs = self._nodes(viewport, 0)
        ys = self._nodes(viewport, 1)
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
        cells = self.cells[axis]
        if cells is None:
            return along
        edges = cells.edges - viewport.centre[axis]
        margin = 0.01 * abs(viewport.pixel[axis])
        edges = edges[abs(edges) < along[-1]]
        return np.unique([along[0], *(edges - margin), *(edges + margin), along[-1]])

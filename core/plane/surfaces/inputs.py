"""Surfaces of a model that is not projected: each place becomes a row, with gaps in the other columns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, Integers
from ...fitting.pipeline import Pipeline
from ...fitting.steps.step import Cells
from ...models.densities.normal import Normal
from ..viewport import Viewport
from .sampled import SampledSurface
from .surface import Combine, Mesh, Shade, Surface, grid, nodes

MOST_BORDERS = 4000  # between cells that different classes lead


@dataclass(frozen=True, eq=False)
class _OfInputs(Surface):
    pipeline: Pipeline
    inputs: list[int]  # on the axes

    def features_at(self, points: Floats) -> Floats:
        rows = np.full((len(points), len(self.pipeline.inputs)), np.nan)
        rows[:, self.inputs] = points[:, : len(self.inputs)]
        return self.pipeline.encode(rows)

    def components(self) -> list[Sequence[tuple[float, Normal]]]:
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

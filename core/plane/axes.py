"""Which plane is shown: two features, one feature, or Fisher's discriminants; and where rows lie on it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..analysis.analysis import Analysis
from ..analysis.document import Bounds, View
from ..arrays import Floats
from ..caching import cached_property
from ..data.columns import number_name
from ..data.dataset import Column, Dataset
from .fisher import FisherPlane, fisher_projection
from .given_extent import given_extent
from .likelihoods import Likelihoods

Categories = tuple[tuple[float, str], ...]  # the place and the name of each; none on a continuous axis
MOST_NUMBERS = 50  # a numeric column with more categories than this keeps a continuous axis
RUG = -0.09  # with one feature, the height of the strip of points below the curves


@dataclass(frozen=True, eq=False)
class Plane:
    columns: tuple[Column, ...]  # the one or two on the axes, or all that are projected
    positions: tuple[int, ...]  # of those columns in the dataset
    projection: FisherPlane | Likelihoods | None = None
    categories: tuple[Categories, ...] = ()  # by axis
    given: Bounds | None = None  # for a problem, which has no rows: the part that shows its distributions

    @property
    def line(self) -> bool:
        """Whether there is only one feature, so that the height shows curves."""
        return len(self.columns) < 2 and self.projection is None

    @property
    def plain(self) -> bool:
        """Whether a place on the plane is simply two numeric cells."""
        return self.projection is None and not self.line and not any(self.categories)

    @property
    def editable(self) -> bool:
        """Whether a place gives a number for each column on the axes, so that points can be added and moved."""
        return (
            self.projection is None
            and bool(self.columns)
            and all(c.numeric for c in self.columns)
            and not any(self.categories)
        )

    @cached_property
    def key(self) -> object:
        """Equal for planes on which every row has the same place."""
        where = self.projection.directions.tobytes() if isinstance(self.projection, FisherPlane) else self.projection
        return self.columns, self.positions, self.categories, where

    @property
    def meaning(self) -> object:
        """Equal for planes on which a range of the one is still of use on the other."""
        axes: object = self.projection and self.titles
        if isinstance(self.projection, FisherPlane):
            axes = self.projection.functions, self.projection.names
        return self.columns, [len(cells) > 0 for cells in self.categories], axes

    @property
    def titles(self) -> tuple[str, str]:
        if isinstance(self.projection, Likelihoods):
            return self.projection.titles
        if self.projection:
            first, second = map(self.projection.title, self.projection.functions)
            return first, second
        first, second = (*(column.name for column in self.columns), "", "")[:2]
        return first, second

    def cells(self, axis: int) -> Categories:
        return self.categories[axis] if axis < len(self.categories) else ()

    def _cell_width(self, axis: int) -> float:
        numeric = self.columns[axis].numeric and len(self.cells(axis)) > 1
        return float(np.diff([place for place, _name in self.cells(axis)]).min()) if numeric else 1.0

    def within(self, dataset: Dataset) -> Plane | None:
        """The same plane for other rows, if they have its columns."""
        names = [column.name for column in self.columns]
        if not set(names) <= set(dataset.names):
            return None
        projection = self.projection
        if isinstance(projection, Likelihoods):
            projection = Likelihoods(projection.model.for_texts(dataset.columns), projection.pair)
        return replace(self, positions=tuple(dataset.positions(names)), projection=projection)

    def locate(self, values: Floats, scatter: bool = True) -> Floats:
        """(n, 2); NaN for a row with a gap. Rows that would share a cell are scattered over it."""
        if self.projection:
            return self.projection.places(values.take(self.positions, axis=1))
        if self.plain and self.positions == (0, 1):
            return values[:, :2]
        height = self.given.bottom / (2 * RUG) if self.given else 1.0  # a problem's curves are drawn to scale
        places = np.full((len(values), 2), RUG * height)
        places[:, : len(self.positions)] = values.take(self.positions, axis=1)
        for axis, step in enumerate((0.7548776662, 0.5698402910)) if scatter else ():  # an even, repeatable scatter
            spread = 0.1 * height if self.line and axis else 0.6 * self._cell_width(axis) if self.cells(axis) else 0.0
            if spread:
                places[:, axis] += spread * ((np.arange(len(values)) * step + 0.5) % 1 - 0.5)
        return places

    def places(self, dataset: Dataset) -> Floats:
        return np.concatenate([np.empty((0, 2)), *(self.locate(block.values) for block in dataset.blocks)])

    def extent(self, dataset: Dataset, with_frame: bool = False) -> Bounds:
        """Bounds with a margin around every row; `with_frame`, around a drawing's frame if it holds them."""
        if self.given:
            return self.given
        places, half = self.places(dataset), (dataset.frame or 0) / 2
        sides: list[float] = []
        for axis in range(2):
            low, high = (float(f.reduce(places[:, axis], initial=np.nan)) for f in (np.fmin, np.fmax))
            if cells := self.cells(axis):
                sides += [cells[0][0] - self._cell_width(axis) / 2, cells[-1][0] + self._cell_width(axis) / 2]
            elif self.line and axis:
                sides += [2 * RUG, 1.05]
            elif np.isnan(low) or (with_frame and half and max(-low, high) <= half):
                sides += [-1.04 * (half or 10), 1.04 * (half or 10)]
            else:
                margin = max(0.08 * (high - low), 1e-11 * abs(low)) if high > low else (half or abs(low) or 10) / 10
                sides += [float(np.clip(side, -9e151, 9e151)) for side in (low - margin, high + margin)]
        return Bounds(*sides) if sides[0] < sides[1] and sides[2] < sides[3] else Bounds()


def choose_plane(analysis: Analysis, view: View) -> Plane:
    """The plane that the view asks for, as far as the features in use allow."""
    dataset, problem = analysis.document.dataset, analysis.document.given
    if view.fisher and not problem and (fisher := fisher_projection(analysis, view.functions)):
        return Plane(tuple(dataset.columns[j] for j in analysis.inputs), tuple(analysis.inputs), fisher)
    in_use, names = analysis.inputs or list(range(len(dataset.columns))), dataset.names
    model = analysis.model
    if model and model.bags and analysis.decides:
        in_use = [j for j in in_use if names[j] not in model.bags]  # a text has no place along an axis
        if not set(view.axes) & {names[j] for j in in_use}:
            likelihoods = Likelihoods(model, analysis.pair(view.pair))
            return Plane(model.input_columns, tuple(analysis.inputs), likelihoods)
    wanted = [names.index(name) for name in view.axes if name in names and names.index(name) in in_use]
    others = sorted(in_use, key=lambda j: not dataset.columns[j].numeric)
    chosen = list(dict.fromkeys(wanted + others))[: 1 if len(wanted) == len(view.axes) == 1 else 2]
    columns = tuple(dataset.columns[j] for j in chosen)
    cells = tuple(categories(analysis, column) for column in columns)
    return Plane(columns, tuple(chosen), None, cells, given_extent(problem, chosen) if problem else None)


def categories(analysis: Analysis, column: Column) -> Categories:
    """A text column's words, which stand at 0, 1, 2 and so on; or the numbers that a model takes as categories."""
    model = analysis.model
    if column.sentences and (model is None or column.name in model.bags):
        return ()
    if column.levels is not None:
        return tuple(enumerate(column.levels))
    if model and column.name in model.spec.categorical and column.name in model.inputs:
        cells = model.pipeline.cells(model.inputs.index(column.name))
        if cells and len(cells.values) <= MOST_NUMBERS and not analysis.document.dataset.frame:
            return tuple((value, number_name(value)) for value in cells.values.tolist())
    return ()

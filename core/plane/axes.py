"""Which plane is shown, where the rows lie on it, and which part of it holds them or a problem's distributions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..analysis.analysis import Analysis
from ..analysis.document import Bounds, ProblemDocument, ScaleKind, View
from ..arrays import Floats, Integers
from ..caching import cached_property
from ..content.numbers import feature_symbol
from ..data.dataset import Column, Dataset
from ..data.numbers import number_name
from ..fitting.model import Model
from ..fitting.problems.problem import GivenProblem
from .fisher import FisherPlane, fisher_projection
from .likelihoods import Likelihoods
from .principal import principal_projection
from .scales import Scale, Ticks

Categories = tuple[tuple[float, str], ...]  # the place and the name of each; none on a continuous axis
MOST_NUMBERS = 50  # a numeric column with more categories than this keeps a continuous axis
RUG = -0.09  # with one feature, the height of the strip of points below the curves
DENSITY_BAND = (1.3, 2.5)  # and the heights of the densities, above the posteriors from 0 to 1
SCATTER_STEPS = (0.7548776662, 0.5698402910)  # their multiples, modulo 1, fill a square evenly (the R2 sequence)
LARGEST = 9e151  # of a bound, so that its square is still a float
TITLE_STRIP = 14  # pixels that are added above the curves, for their title

# For a problem
TAG_STRIP = 32  # the same, for the tags of the thresholds too
DEVIATIONS = 3.5  # shown on each side of a mean
HEADROOM = 1.2  # above the highest curve, for its title
FOOTROOM = 0.12  # of that height, below the curves, for samples and the probe
MOST_UNLIKE = 4  # the ratio of two features' ranges


@dataclass(frozen=True, eq=False)
class Plane:
    columns: tuple[Column, ...]  # the one or two on the axes, or all that are projected
    positions: tuple[int, ...]  # of those columns in the dataset
    projection: FisherPlane | Likelihoods | None = None
    categories: tuple[Categories, ...] = ()  # by axis
    given: Bounds | None = None  # for a problem, which has no rows: the part that shows its distributions
    scales: Mapping[int, Scale] = field(default_factory=dict)  # by axis, for those that are not linear

    @property
    def line(self) -> bool:
        """Whether there is only one feature, so that the height shows curves."""
        return len(self.columns) < 2 and self.projection is None

    @property
    def plain(self) -> bool:
        """Whether a place on the plane is simply two numeric cells."""
        return self.projection is None and not self.line and not any(self.categories) and not self.scales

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
        projection: object = self.projection
        if isinstance(projection, FisherPlane):
            projection = projection.directions.tobytes()
        return self.columns, self.positions, self.categories, projection, self._functions

    @property
    def meaning(self) -> object:
        """Equal for planes on which a range of the one is still of use on the other."""
        axes: object = self.projection and self.titles
        if isinstance(self.projection, FisherPlane):
            axes = type(self.projection), self.projection.functions, self.projection.names
        return self.columns, [len(cells) > 0 for cells in self.categories], axes, self._functions

    @property
    def _functions(self) -> tuple[tuple[int, str], ...]:
        return tuple((axis, scale.function) for axis, scale in self.scales.items())

    @property
    def titles(self) -> tuple[str, str]:
        if isinstance(self.projection, Likelihoods):
            return self.projection.titles
        if self.projection:
            first, second = map(self.projection.title, self.projection.functions)
            return first, second
        names = [feature_symbol(column.name) for column in self.columns] + ["", ""]
        for axis, scale in self.scales.items():
            if not scale.in_units:
                names[axis] = scale.name(names[axis])
        return names[0], names[1]

    def ticks(self, axis: int, low: float, high: float) -> Ticks:
        """For a stretched axis in the feature's own units. Any other has none here, and takes even steps."""
        scale = self.scales.get(axis)
        return scale.ticks(low, high) if scale and scale.in_units else []

    def values_at(self, places: Floats) -> Floats:
        """The cells that stand at these places (…, 1 or 2), on a plane of columns."""
        values = np.array(places, float)
        for axis, scale in self.scales.items():
            values[..., axis] = scale.values(values[..., axis])
        return values

    def round_values_at(self, places: Floats) -> Floats:
        """For a few places that the user chose: 10, where exp(log(10)) is 10.000000000000002."""
        values = self.values_at(places)
        for axis in self.scales:
            values[..., axis] = np.vectorize(lambda value: float(f"{value:.13g}"), [float])(values[..., axis])
        return values

    def shifts(self, dataset: Dataset, rows: Integers, step: Floats) -> Floats:
        """What moves these rows by a step on the plane. On a stretched axis it differs for each, first to last."""
        count = len(self.positions)
        if not self.scales:
            return step[:count]
        places = self.locate(dataset.rows(np.unique(rows)), scatter=False)
        return np.nan_to_num(self.values_at(places + step) - self.values_at(places))[:, :count]

    def cells(self, axis: int) -> Categories:
        """The categories along an axis; none if it is continuous."""
        return self.categories[axis] if axis < len(self.categories) else ()

    def _cell_width(self, axis: int) -> float:
        if not self.columns[axis].numeric or len(self.cells(axis)) < 2:
            return 1.0
        return float(np.diff([place for place, _name in self.cells(axis)]).min())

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
        for axis, scale in self.scales.items():
            places[:, axis] = scale.places(places[:, axis])
        if not scatter:
            return places
        for axis, step in enumerate(SCATTER_STEPS):
            if self.line and axis == 1:
                spread = 0.1 * height
            elif self.cells(axis):
                spread = 0.6 * self._cell_width(axis)
            else:
                continue
            places[:, axis] += spread * ((np.arange(len(values)) * step + 0.5) % 1 - 0.5)
        return places

    def places(self, dataset: Dataset) -> Floats:
        return np.concatenate([np.empty((0, 2)), *(self.locate(block.values) for block in dataset.blocks)])

    def extent(self, dataset: Dataset, with_frame: bool = False) -> Bounds:
        """Bounds with a margin around every row; `with_frame`, around a drawing's frame if it holds them."""
        if self.given:
            return self.given
        places = self.places(dataset)
        half_frame = (dataset.frame or 0) / 2
        left, right = self._span(0, places[:, 0], half_frame, with_frame)
        bottom, top = self._span(1, places[:, 1], half_frame, with_frame)
        return _bounds_or_default(left, right, bottom, top)

    def _span(self, axis: int, values: Floats, half_frame: float, with_frame: bool) -> tuple[float, float]:
        if cells := self.cells(axis):
            margin = self._cell_width(axis) / 2
            return cells[0][0] - margin, cells[-1][0] + margin
        if self.line and axis == 1:
            return 2 * RUG, 1.05
        if axis in self.scales:  # a drawing's frame is in its own units
            half_frame = 0.0
        low = float(np.fmin.reduce(values, initial=np.nan))
        high = float(np.fmax.reduce(values, initial=np.nan))
        fits_in_frame = with_frame and half_frame > 0 and max(-low, high) <= half_frame
        if np.isnan(low) or fits_in_frame:
            reach = 1.04 * (half_frame or 10)
            return -reach, reach
        if high > low:
            margin = max(0.08 * (high - low), 1e-11 * abs(low))
        else:
            margin = (half_frame or abs(low) or 10) / 10
        return float(np.clip(low - margin, -LARGEST, LARGEST)), float(np.clip(high + margin, -LARGEST, LARGEST))


def choose_plane(analysis: Analysis, view: View) -> Plane:
    """The plane that the view asks for, as far as the features in use allow."""
    document = analysis.document
    dataset = document.dataset
    if view.principal and document.uses_rows and (principal := principal_projection(analysis, view.functions)):
        return Plane(tuple(dataset.columns[j] for j in analysis.inputs), tuple(analysis.inputs), principal)
    if view.fisher and document.uses_rows and (fisher := fisher_projection(analysis, view.functions)):
        return Plane(tuple(dataset.columns[j] for j in analysis.inputs), tuple(analysis.inputs), fisher)
    names = dataset.names
    in_use = analysis.inputs or list(range(len(names)))
    model = analysis.model
    if model and model.bags and analysis.decides:
        in_use = [j for j in in_use if names[j] not in model.bags]  # a text has no place along an axis
        if not set(view.axes) & {names[j] for j in in_use}:
            likelihoods = Likelihoods(model, analysis.pair(view.pair))
            return Plane(model.input_columns, tuple(analysis.inputs), likelihoods)
    wanted = [names.index(name) for name in view.axes if name in names and names.index(name) in in_use]
    numeric_first = sorted(in_use, key=lambda j: not dataset.columns[j].numeric)
    axis_count = 1 if len(wanted) == len(view.axes) == 1 else 2
    chosen = list(dict.fromkeys(wanted + numeric_first))[:axis_count]
    columns = tuple(dataset.columns[j] for j in chosen)
    cells = tuple(categories(analysis, column) for column in columns)
    extent = given_extent(document.problem, chosen) if isinstance(document, ProblemDocument) else None
    return Plane(columns, tuple(chosen), None, cells, extent, scales_of(analysis, columns, view.scale))


def scales_of(analysis: Analysis, columns: Sequence[Column], kind: ScaleKind) -> dict[int, Scale]:
    """By axis, for those of these columns that the model transforms."""
    if kind == "linear" or not analysis.document.uses_rows:
        return {}
    spec = analysis.model.spec if analysis.model else analysis.document.spec.effective
    scales = {}
    for axis, column in enumerate(columns):
        if column.numeric and column.name in spec.transform:
            scales[axis] = Scale(spec.transform[column.name], in_units=kind == "units")
    return scales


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


def with_both_bands(bounds: Bounds, model: Model | None, given: Bounds | None, posteriors: bool) -> Bounds:
    """Along one feature: the same range across, with the heights that the densities and the posteriors need."""
    if given:
        bottom = -1.08 * given.top if posteriors else given.bottom
        return replace(bounds, bottom=bottom, top=given.top)
    has_densities = model is None or model.bayes is not None
    top = DENSITY_BAND[1] + 0.15 if has_densities else 1.15
    return replace(bounds, bottom=2 * RUG, top=top)


def with_strip(bounds: Bounds, height: float, strip: float) -> Bounds:
    """Raises the top, so that `strip` of the `height` pixels are above all that was in view."""
    strip = min(strip, height / 3)
    return replace(bounds, top=bounds.top + (bounds.top - bounds.bottom) * strip / (height - strip))


def _bounds_or_default(left: float, right: float, bottom: float, top: float) -> Bounds:
    if left < right and bottom < top:
        return Bounds(left, right, bottom, top)
    return Bounds()


# The part of the plane that shows a problem's distributions.


def given_extent(problem: GivenProblem, features: Sequence[int]) -> Bounds:
    """With one feature, the height is P(C) p(x | C)."""
    sides = [side for j in features for side in _range(problem, j)]
    if len(features) == 1:
        top = min(HEADROOM * _highest_joint(problem, features[0]), LARGEST)
        sides += [-FOOTROOM * top, top]
    return _bounds_or_default(*sides)


def has_like_scales(problem: GivenProblem) -> bool:
    """Whether its Gaussians fill enough of a plot on which a unit is as long across as it is up."""
    ranges = [_range(problem, j) for j in range(len(problem.features))]
    spans = [high - low for low, high in ranges]
    return not problem.levels and max(spans) <= MOST_UNLIKE * min(spans)


def _range(problem: GivenProblem, j: int) -> tuple[float, float]:
    if problem.levels:
        return -0.5, len(problem.levels[j]) - 0.5
    means = np.array([own.mean[j] for own in problem.gaussians], float)
    reaches = np.maximum(DEVIATIONS * _deviations(problem, j), 1e-11 * abs(means))
    low = float((means - reaches).min())
    high = float((means + reaches).max())
    return max(low, -LARGEST), min(high, LARGEST)


def _deviations(problem: GivenProblem, j: int) -> Floats:
    return np.sqrt(np.array([own.covariance[j][j] for own in problem.gaussians], float))


def _highest_joint(problem: GivenProblem, j: int) -> float:
    priors = np.array([own.prior for own in problem.classes], float)
    if problem.levels:
        peaks = np.array([max(own.probabilities[j]) for own in problem.classes], float)
    else:
        densities = [own.gaussian.marginal([j]).density() for own in problem.classes]
        means = np.array([[own.mean[j]] for own in problem.gaussians], float)
        peaks = np.exp([density.log_pdf(means).max() for density in densities])
    return float((priors / priors.sum() * peaks).max())

"""Which plane is shown: two features, one feature, or Fisher's discriminants; and where rows lie on it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ..analysis.analysis import Analysis
from ..analysis.document import Bounds, ProblemDocument, View
from ..arrays import FULL_FEATURES, Floats
from ..caching import cached_property
from ..data.columns import number_name
from ..data.dataset import Column, Dataset
from ..data.moments import Moments, class_moments
from ..fitting.problems.problem import GivenProblem
from ..fitting.selection import only_chosen_classes
from ..fitting.steps.discretise import Discretise
from ..fitting.steps.pipeline import Pipeline
from ..language import N_, _
from ..models.bayes import Bayes
from ..models.canonical import canonical
from ..models.covariance import Covariance
from ..models.densities.density import Density
from ..models.gaussian import estimate
from ..models.quadratic import Quadratic

if TYPE_CHECKING:
    from ..fitting.model import Model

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
    document = analysis.document
    dataset = document.dataset
    if view.fisher and document.uses_rows and (fisher := fisher_projection(analysis, view.functions)):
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
    extent = given_extent(document.problem, chosen) if isinstance(document, ProblemDocument) else None
    return Plane(columns, tuple(chosen), None, cells, extent)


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


# Fisher's discriminant plane: the two directions in which the classes are furthest apart for their spread.

FUNCTION = N_("Function {number} ({share:.1%})")


@dataclass(frozen=True, eq=False)
class FisherPlane:
    """It combines D features of the model, after any transform, as the canonical functions of the statistics do."""

    pipeline: Pipeline  # from the model's inputs to its features
    features: list[int]  # (D,): positions among those features
    centre: Floats  # (D,)
    directions: Floats  # (D, 2): a row's place is (x − centre) · directions
    inverse: Floats  # (2, D): the average row at a place is centre + place · inverse
    functions: tuple[int, int]  # on the axes. If there is only one, the second is the widest direction that is left.
    shares: Floats  # (R,): of the separation, for every function that separates anything
    loadings: Floats  # (D, 2): each feature's correlation with the two axes, within the classes
    wording: str  # of an axis. It says so if these are not the functions that the statistics list.

    @cached_property
    def names(self) -> list[str]:
        return [self.pipeline.features[j] for j in self.features]

    def places(self, rows: Floats) -> Floats:
        """(N, 2), from the model's inputs."""
        return (self.pipeline.expand(rows).take(self.features, axis=1) - self.centre) @ self.directions

    def average_row(self, place: Floats) -> Floats:
        """The model's inputs at a place. One that takes no part in the plane is NaN."""
        row = np.full((1, len(self.pipeline.features)), np.nan)
        row[0, self.features] = self.centre + place @ self.inverse
        return self.pipeline.decode(row)[0]

    def title(self, function: int) -> str:
        if function >= len(self.shares):
            return _("Widest remaining direction")
        return _(self.wording).format(number=function + 1, share=self.shares[function])


def function_title(function: int, share: float) -> str:
    return _(FUNCTION).format(number=function + 1, share=share)


def fisher_features(analysis: Analysis) -> list[int]:
    """The positions of the features that the model keeps and takes as numbers, if there are enough to project."""
    model = analysis.model
    if model is None or not model.is_estimated or not analysis.decides:
        return []
    drop = model.pipeline.drop
    features = [j for j in drop.kept if drop.inputs[j].numeric]
    too_many = len(features) > FULL_FEATURES and not _low_rank(model)
    return [] if len(features) <= 2 or too_many else features


def _low_rank(model: Model) -> bool:
    return model.moments is not None and model.moments.residuals is not None


def fisher_projection(analysis: Analysis, functions: tuple[int, ...] = (0, 1)) -> FisherPlane | None:
    features = fisher_features(analysis)
    if not features:
        return None
    model = analysis.deciding()
    document = analysis.document
    steps = tuple(step for step in model.pipeline.steps if not isinstance(step, Discretise))
    rows = only_chosen_classes(document.dataset.select(analysis.inputs), document.spec)
    for step in steps:
        rows = step.on(rows)
    rows = rows.select(features)
    moments = class_moments(rows, "residuals" if _low_rank(model) else "pooled")
    spread = moments.deviations
    if not spread.all():
        return None
    within = estimate(moments, "full", 1, 1, spread, model.settings_used.get("shrinkage", 0.0))[0].covariance
    found = canonical(moments, within)
    rank = max(found.rank, 1)
    first, second = list(dict.fromkeys([*(at for at in functions if at < max(rank, 2)), 0, 1]))[:2]
    patterns = found.patterns.T[:rank]
    if rank == 1:
        widest = within.unwhiten(_widest_across(within.whiten(patterns[0]), within, moments))
        widest *= np.sign(widest[abs(widest / found.deviations).argmax()])  # a sign that does not flip by chance
        patterns = np.vstack([patterns, widest])
    patterns = patterns[[first, second]]
    directions = within.solve(patterns).T
    across = moments.times_total_scatter(directions.T)
    inverse = np.linalg.lstsq(across @ directions, across)[0]
    return FisherPlane(
        pipeline=Pipeline(model.pipeline.inputs, steps),
        features=features,
        centre=moments.centre,
        directions=directions,
        inverse=inverse,
        functions=(first, second),
        shares=np.nan_to_num(found.shares[:rank]),
        loadings=(patterns / found.deviations).T,
        wording=_axis_wording(model, features),
    )


def _axis_wording(model: Model, features: list[int]) -> str:
    if model.settings_used.get("shrinkage"):
        return N_("Function {number}, with shrinkage ({share:.1%})")
    if len(features) < len(model.pipeline.drop.kept):
        return N_("Function {number} of the continuous features ({share:.1%})")
    return FUNCTION


def _widest_across(axis: Floats, within: Covariance, moments: Moments) -> Floats:
    """The whitened direction at right angles to `axis` in which the standardised features spread most."""
    if moments.residuals is None:
        white = np.eye(len(axis))
    else:  # sought among the rows, which are fewer than the features
        _, sizes, white = np.linalg.svd(within.whiten(moments.residuals), full_matrices=False)
        white = white[: max(2, np.count_nonzero(sizes > 1e-9 * sizes[0]))]
    white -= np.outer(white @ axis, axis)
    widest = np.linalg.svd(within.unwhiten(white) / moments.deviations, full_matrices=False)[0][:, 0] @ white
    return widest / np.linalg.norm(widest)


# The plane of two classes' log-likelihoods, for rows that have no place of their own, such as messages.


@dataclass(frozen=True, eq=False)
class Likelihoods:
    model: Model
    pair: tuple[int, int]

    @property
    def titles(self) -> tuple[str, str]:
        first, second = (f"ln p(x | {self.model.classes[k]})" for k in self.pair)
        return first, second

    def places(self, rows: Floats) -> Floats:
        """(N, 2), from the model's inputs. A row that either class rules out has no place."""
        assert self.model.bayes
        features = self.model.pipeline.encode(rows)
        places = np.column_stack([self.model.bayes.densities[k].log_pdf_with_gaps(features) for k in self.pair])
        return np.where(np.isfinite(places), places, np.nan)

    def classifier(self, priors: Floats) -> Bayes:
        """Bayes' rule on this plane, where a place's coordinates are the log densities."""
        axes = {k: axis for axis, k in enumerate(self.pair)}
        return Bayes(priors, tuple(_Coordinate(axes.get(k)) for k in range(len(priors))))


@dataclass(frozen=True, eq=False)
class _Coordinate(Density):
    axis: int | None  # None for a class outside the pair, which takes no part

    def log_pdf(self, rows: Floats) -> Floats:
        return np.full(len(rows), -np.inf) if self.axis is None else rows[:, self.axis]

    def quadratic(self, origin: Floats | None = None) -> Quadratic:
        if self.axis is None:
            return Quadratic(np.zeros(2), -np.inf)
        return Quadratic(np.eye(2)[self.axis], 0.0 if origin is None else float(origin[self.axis]))

    def marginal(self, columns: Sequence[int]) -> Density:
        raise NotImplementedError("the plane has no other features")

    def sample(self, count: int, random: np.random.Generator) -> Floats:
        raise NotImplementedError("a place on this plane is not a row")

    @property
    def parameter_count(self) -> int:
        return 0


# The part of the plane that shows a problem's distributions.

DEVIATIONS = 3.5  # shown on each side of a mean
HEADROOM = 1.2  # above the highest curve, for the labels of the thresholds
FOOTROOM = 0.12  # of that height, below the curves, for samples and the probe
MOST_UNLIKE = 4  # the ratio of two features' ranges
LARGEST = 9e151


def given_extent(problem: GivenProblem, features: Sequence[int]) -> Bounds:
    """With one feature, the height is P(C) p(x | C)."""
    sides = [side for j in features for side in _range(problem, j)]
    if len(features) == 1:
        top = min(HEADROOM * _highest_joint(problem, features[0]), LARGEST)
        sides += [-FOOTROOM * top, top]
    return Bounds(*sides) if sides[0] < sides[1] and sides[2] < sides[3] else Bounds()


def has_like_scales(problem: GivenProblem) -> bool:
    """Whether its Gaussians fill enough of a plot on which a unit is as long across as it is up."""
    spans = [high - low for low, high in (_range(problem, j) for j in range(len(problem.features)))]
    return not problem.levels and max(spans) <= MOST_UNLIKE * min(spans)


def _range(problem: GivenProblem, j: int) -> tuple[float, float]:
    if problem.levels:
        return -0.5, len(problem.levels[j]) - 0.5
    means = np.array([own.mean[j] for own in problem.classes], float)
    reaches = np.maximum(DEVIATIONS * _deviations(problem, j), 1e-11 * abs(means))
    return max(float((means - reaches).min()), -LARGEST), min(float((means + reaches).max()), LARGEST)


def _deviations(problem: GivenProblem, j: int) -> Floats:
    return np.sqrt(np.array([own.covariance[j][j] for own in problem.classes], float))


def _highest_joint(problem: GivenProblem, j: int) -> float:
    priors = np.array([own.prior for own in problem.classes], float)
    if problem.levels:
        peaks = np.array([max(own.probabilities[j]) for own in problem.classes], float)
    else:
        peaks = 1 / (np.sqrt(2 * np.pi) * _deviations(problem, j))
    return float((priors / priors.sum() * peaks).max())

"""How well a model fits each feature: every class's rows against the model's own marginal density for that class.

The gap is Kolmogorov's distance: the most by which the share of the rows up to some value differs from the model's
probability of that. For a category, it is the most by which an outcome's share differs from its probability.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from ..data.dataset import Column
from ..fitting.model import Model
from ..fitting.subjects import subject_column
from ..language import N_
from ..libraries import scipy_special
from ..models.densities.categorical import Categorical, Multinomial
from ..models.densities.density import Density
from ..models.densities.kernel import KernelColumns, KernelDensity
from ..models.densities.words import BagOfWords
from ..models.predictive import StudentT
from ..notices import Refusal
from ..progress import tracked
from .analysis import Analysis

CHANCE = 1.36  # over √n: the gap that n rows of a known density exceed one time in twenty
FEW_VALUES = 4  # a feature with no more is not a rounded measurement
FEWEST_FOR_HUMPS = 20  # rows
MOST_CELLS = 8_000_000  # of the rows that are looked at
MOST_ROWS = 20_000  # of a class
MOST_PLACES = 100  # at which the shares are compared
DRAWS = 20_000  # from a density, for what it has no formula for


class ClassFit(NamedTuple):
    values: Floats  # the class's rows, in ascending order
    density: Density  # of this feature alone
    gap: float
    chance: float  # the gap that chance may give

    @property
    def excess(self) -> float:
        """By how much the gap is more than chance would give."""
        return self.gap - self.chance

    def draws(self) -> Floats:
        return _draws(self.density)


@dataclass(frozen=True, eq=False)
class FeatureFit:
    column: Column  # as it is modelled; a discrete one's levels name its outcomes
    classes: list[ClassFit]
    step: float  # the usual distance from one value to the next, which shows any rounding; 0 if there are few values

    @property
    def discrete(self) -> bool:
        return isinstance(self.classes[0].density, Categorical)

    @property
    def shares_spread(self) -> bool:
        """Whether the model gives every class one Gaussian, all of the same variance."""
        components = [own.density.components() for own in self.classes]
        if any(len(own) != 1 for own in components):
            return False
        return len({float(normal.covariance.variances[0]) for [(_weight, normal)] in components}) == 1

    @property
    def worst(self) -> int:
        """The class that departs most."""
        return max(range(len(self.classes)), key=lambda k: self.classes[k].excess)

    @property
    def excess(self) -> float:
        return self.classes[self.worst].excess


@dataclass(frozen=True, eq=False)
class Marginals:
    model: Model
    features: dict[str, FeatureFit]  # by name, from the worst fit to the best
    sampled: bool  # whether some class has more rows than were looked at
    row: Floats  # (1, inputs): one with as few gaps as any

    def made_from(self, name: str) -> FeatureFit | None:
        """The feature of this name; or, of those that the model makes from this column, the one that fits worst."""
        if name in self.features:
            return self.features[name]
        if name not in self.model.inputs:
            return None
        pipeline = self.model.pipeline
        with_gap = self.row.copy()
        with_gap[0, self.model.inputs.index(name)] = np.nan
        is_lost = np.isnan(pipeline.encode(with_gap)[0]) & ~np.isnan(pipeline.encode(self.row)[0])
        made = {pipeline.kept_names[j] for j in np.flatnonzero(is_lost)}
        return next((fit for feature, fit in self.features.items() if feature in made), None)


def marginals_of(analysis: Analysis) -> Marginals:
    """It reads the rows, so ask off the GUI thread. The result is kept."""
    if Marginals not in analysis.memo:
        analysis.memo[Marginals] = _marginals(analysis)
    return analysis.memo[Marginals]


def _marginals(analysis: Analysis) -> Marginals:
    model = analysis.deciding()
    if model.bayes is None:
        wording = N_("{model} has no density: it learns to tell the classes apart, not how each one's rows are spread.")
        raise Refusal("no-density", wording, model=model.name)
    factors = [factor for factor in model.kept_factors if not isinstance(factor.densities[0], Multinomial | BagOfWords)]
    if not factors:
        wording = N_("Words and counts are modelled as shares of a whole, so no single feature has a density.")
        raise Refusal("no-density", wording)

    dataset = analysis.document.dataset
    members, sampled = _rows_by_class(analysis)
    columns = dataset.positions(model.inputs)
    inputs = [dataset.rows(rows).take(columns, axis=1) for rows in members]
    every_input = np.concatenate(inputs)
    if not len(every_input):
        raise Refusal("no-rows", N_("There are no rows to compare the densities with."))
    encoded = [model.pipeline.encode(rows) for rows in inputs]
    independent = [len(rows) for rows in members]
    subject = subject_column(dataset, analysis.document.spec)
    if subject is not None:
        independent = [len(np.unique(dataset.column(subject)[rows])) for rows in members]

    limit = _chance_limit(len(model.classes) * sum(len(factor.positions) for factor in factors))
    fits = []
    for factor in factors:
        for at in tracked(range(len(factor.positions))):
            values = [rows[:, factor.positions[at]] for rows in encoded]
            densities = [density.marginal([at]) for density in factor.densities]
            if any(np.isfinite(own).any() for own in values):
                fits.append(_feature_fit(factor.columns[at], values, densities, independent, limit))
    if not fits:
        raise Refusal("no-rows", N_("There are no rows to compare the densities with."))
    fits.sort(key=lambda fit: -fit.excess)
    fullest = every_input[[np.isnan(every_input).sum(axis=1).argmin()]]
    return Marginals(model, {fit.column.name: fit for fit in fits}, sampled, fullest)


def _chance_limit(histograms: int) -> float:
    """Over √n. The worst of many gaps is larger: with a fitted mean, about 10 exp(−5 λ²) of them exceed λ / √n."""
    return max(CHANCE, math.sqrt(math.log(10 * histograms / 0.05) / 5))


def _rows_by_class(analysis: Analysis) -> tuple[list[Integers], bool]:
    """The rows that were trained on, or a seeded sample of them; and whether it is a sample."""
    model = analysis.deciding()
    assert analysis.predictions
    width = max(len(model.features), len(analysis.document.dataset.columns))
    most = int(np.clip(MOST_CELLS // (width * len(model.classes)), 100, MOST_ROWS))
    members = [np.flatnonzero(analysis.predictions.truth == k) for k in range(len(model.classes))]
    random = np.random.default_rng(0)
    samples = [np.sort(random.permutation(rows)[:most]) for rows in members]
    return samples, any(len(rows) > most for rows in members)


def _feature_fit(
    column: Column, values: list[Floats], densities: list[Density], independent: list[int], limit: float
) -> FeatureFit:
    """`independent` has the number of each class's subjects, or else of its rows."""
    values = [np.sort(own[np.isfinite(own)]) for own in values]
    distinct = np.unique(np.concatenate(values))
    step = float(np.median(np.diff(distinct))) if len(distinct) > FEW_VALUES else 0.0
    classes = []
    for own, density, count in zip(values, densities, independent, strict=True):
        n = max(min(count, len(own)), 1)
        classes.append(ClassFit(own, density, _gap(own, density, step), limit / math.sqrt(n)))
    return FeatureFit(column, classes, step)


def shares_of(values: Floats, density: Categorical) -> Floats:
    """Of each outcome, among these rows."""
    return np.bincount(values.astype(int), minlength=len(density.probabilities)) / max(len(values), 1)


def _gap(values: Floats, density: Density, step: float) -> float:
    """A rounded value stands for all within half a step of it, so that rounding is not taken for a poor fit."""
    if not len(values):
        return 0.0
    if isinstance(density, Categorical):
        return float(abs(shares_of(values, density) - density.probabilities).max())
    places = np.unique(values[:: math.ceil(len(values) / MOST_PLACES)])
    more_rows = np.searchsorted(values, places, "right") / len(values) - cumulative(density, places + step / 2)
    fewer_rows = cumulative(density, places - step / 2) - np.searchsorted(values, places, "left") / len(values)
    return float(max(more_rows.max(), fewer_rows.max(), 0.0))


def cumulative(density: Density, x: Floats) -> Floats:
    """P(X ≤ x), under a density of one feature."""
    if isinstance(density, KernelColumns):
        density = density.columns[0]
    if isinstance(density, KernelDensity):
        bumps = scipy_special.ndtr((x[:, None] - density.centres[:, 0]) / density.bandwidths)
        return bumps @ density.weights / density.weights.sum()
    if isinstance(density, StudentT):
        return scipy_special.stdtr(density.df, (x - density.mean) / np.sqrt(density.scale.variances))
    terms = [
        weight * scipy_special.ndtr((x - normal.mean) / np.sqrt(normal.covariance.variances))
        for weight, normal in density.components()
    ]
    if terms:
        return np.sum(terms, axis=0)
    return np.searchsorted(_draws(density), x, "right") / DRAWS


def _draws(density: Density) -> Floats:
    return np.sort(density.sample(DRAWS, np.random.default_rng(0))[:, 0])


# The shape of a class's rows


def skewness(values: Floats) -> float:
    return float(np.mean(((values - values.mean()) / values.std()) ** 3))


def has_two_humps(values: Floats, step: float) -> bool:
    """Whether, once smoothed, they have a valley under 0.6 of the peak on each side, with 15% of them on each."""
    if len(values) < FEWEST_FOR_HUMPS or len(np.unique(values)) <= FEW_VALUES:
        return False
    bandwidth = max(0.7 * values.std() * len(values) ** -0.2, step)
    low, high = np.quantile(values, [0.02, 0.98])
    x = np.linspace(low, high, 60)
    heights = np.exp(-0.5 * ((x[:, None] - values) / bandwidth) ** 2).sum(axis=1)
    peak_before = np.maximum.accumulate(heights)
    peak_after = np.maximum.accumulate(heights[::-1])[::-1]
    is_valley = heights < 0.6 * np.minimum(peak_before, peak_after)
    below = np.searchsorted(values, x) / len(values)
    return bool((is_valley & (below > 0.15) & (below < 0.85)).any())

"""The log likelihood ratio of two classes, and the two errors of a threshold on it.

    ℓ(x) = ln p(x | positive) − ln p(x | negative)

Bayes' rule, Neyman and Pearson's and the minimax rule all decide the positive class where ℓ is above a threshold.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, reduce
from math import exp, sqrt
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...libraries import scipy_optimize
from ...models.covariance import Covariance
from ...models.decision import Decision
from ...models.densities.density import Density
from ...models.densities.normal import Normal
from ...models.mixture import GaussianMixture
from ...progress import tracked
from .overlap import as_mixture, decision_regions, region_shares, standard_points
from .problem import GivenClass, GivenProblem
from .quadratic_form import QuadraticForm

REACH = 60  # standard deviations of ℓ, within which a threshold is sought
CURVE_POINTS = 60  # of the ROC curve, for each class
MIXTURE_BATCHES = 3  # of the points that stand for a component of a mixture
SAME_RATIO = 1e-10  # values of ℓ that are this close differ only by rounding
SAME_SHARE = 1e-12  # the same for probabilities


class Errors(NamedTuple):
    missed: float  # P(the negative class is decided | positive)
    false_alarms: float  # P(the positive class is decided | negative)


class Cut(NamedTuple):
    """A threshold on ℓ, with its errors."""

    level: float
    errors: Errors


Balance = Callable[[Errors], float]  # it rises with the threshold, and is 0 where the errors are as they should be


@dataclass(frozen=True, eq=False)
class SmoothRatio:
    """Of two Gaussians, ℓ is a quadratic form within each class."""

    positive: QuadraticForm
    negative: QuadraticForm

    def cut(self, level: float) -> Cut:
        return Cut(level, Errors(self.positive.below(level), self.negative.above(level)))

    def cuts_around(self, balance: Balance) -> list[Cut]:
        """The one threshold at which the balance is 0."""
        reach = REACH * max(self.positive.deviation, self.negative.deviation)
        low = self.negative.mean - reach
        high = self.positive.mean + reach
        precision = 1e-13 * min(self.positive.deviation, self.negative.deviation)

        def balance_at(level: float) -> float:
            return balance(self.cut(level).errors)

        return [self.cut(scipy_optimize.brentq(balance_at, low, high, xtol=precision, maxiter=500))]

    def curve(self) -> list[Cut]:
        """From the lowest threshold up, spread over both classes, and closer in their tails."""
        points = standard_points(len(self.positive.a), 0)
        shares = (1 - np.cos(np.linspace(0, np.pi, CURVE_POINTS))) / 2
        levels = np.unique([np.quantile(form.at(points), shares) for form in (self.positive, self.negative)])
        return [self.cut(level) for level in tracked([-np.inf, *levels.tolist(), np.inf])]

    @property
    def area(self) -> float:
        """Under the ROC curve: the chance that a positive point has a higher ℓ than a negative one."""
        return self.positive.minus(self.negative).above(0.0)


@dataclass(frozen=True, eq=False)
class SteppedRatio:
    """Where ℓ takes only some values, the errors change in steps. There is one threshold between each two values."""

    levels: Floats  # (n,), from the lowest up
    missed: Floats  # (n,)
    false_alarms: Floats  # (n,)

    @classmethod
    def of(cls, ratios: Floats, positive: Floats, negative: Floats) -> SteppedRatio:
        """From the values of ℓ, and the probability of each in either class."""
        # A value that rules out a class has an infinite ℓ. Every threshold is finite, and so decides it rightly.
        finite = np.isfinite(ratios)
        order = np.argsort(ratios[finite])
        values = ratios[finite][order]
        if not len(values):
            return cls(np.zeros(1), np.zeros(1), np.zeros(1))
        padded = np.concatenate([[values[0] - 2], values, [values[-1] + 2]])
        gaps = np.flatnonzero(np.diff(padded) > SAME_RATIO)
        below = np.append(0.0, np.cumsum(positive[finite][order]))
        above = np.append(np.cumsum(negative[finite][order][::-1])[::-1], 0.0)
        return cls((padded[gaps] + padded[gaps + 1]) / 2, below[gaps], above[gaps])

    def _cut(self, at: int) -> Cut:
        return Cut(float(self.levels[at]), Errors(float(self.missed[at]), float(self.false_alarms[at])))

    def cuts_around(self, balance: Balance) -> list[Cut]:
        """The threshold at which the balance is 0, or the two on either side, or else the one that comes nearest."""
        positions = range(len(self.levels))
        after = bisect_right(positions, SAME_SHARE, key=lambda at: balance(self._cut(at).errors))
        if after == 0:
            return [self._cut(0)]
        before = self._cut(after - 1)
        if after == len(positions) or balance(before.errors) >= -SAME_SHARE:
            return [before]
        return [before, self._cut(after)]

    def curve(self) -> list[Cut]:
        """From the lowest threshold up. Of very many, some that are evenly spread along the curve."""
        travelled = self.missed - self.false_alarms
        stops = np.linspace(travelled[0], travelled[-1], 10 * CURVE_POINTS)
        kept = np.unique(np.searchsorted(travelled, stops).clip(max=len(travelled) - 1))
        return [self._cut(at) for at in kept.tolist()]

    @property
    def area(self) -> float:
        """A tie counts as a half."""
        heights = (self.missed[:-1] + self.missed[1:]) / 2
        return 1 + float(heights @ np.diff(self.false_alarms))


@dataclass(frozen=True, eq=False)
class LineRatio(SteppedRatio):
    """Of mixtures on a line. The steps only stand for ℓ, but the errors of any one threshold can be found exactly."""

    line: GaussianMixture  # with equal priors, so that its log odds are ℓ

    def cut(self, level: float) -> Cut:
        regions = decision_regions(self.line, Decision.of_log_costs(np.array([0, level])))
        positive, negative = region_shares(self.line, regions)
        is_found = np.array([region.choice == 0 for region in regions])
        return Cut(level, Errors(float(positive[~is_found].sum()), float(negative[is_found].sum())))

    def cuts_around(self, balance: Balance) -> list[Cut]:
        """The one threshold at which the balance is 0. It is sought ever further from where the steps put it."""
        rough = super().cuts_around(balance)
        if len(self.levels) <= 2:  # ℓ is the same everywhere
            return rough

        @cache
        def balance_at(level: float) -> float:
            return balance(self.cut(level).errors)

        for reach in np.geomspace(0.01, 1e30, 33).tolist():
            low = rough[0].level - reach
            high = rough[0].level + reach
            if balance_at(low) <= 0 <= balance_at(high):
                return [self.cut(scipy_optimize.brentq(balance_at, low, high, xtol=1e-13, disp=False))]
        return rough


@lru_cache(maxsize=4)
def likelihood_ratio(positive: GivenClass, negative: GivenClass) -> SmoothRatio | SteppedRatio:
    if positive.probabilities:
        return _ratio_of_tables(positive, negative)
    if positive.gaussian == negative.gaussian:
        return SteppedRatio.of(np.zeros(1), np.ones(1), np.ones(1))
    first = positive.gaussian.density()
    second = negative.gaussian.density()
    if isinstance(first, Normal) and isinstance(second, Normal):
        return SmoothRatio(*(QuadraticForm.log_ratio(first, second, within) for within in (first, second)))
    steps = _ratio_of_mixtures(first, second)
    if len(positive.mean) > 1:
        return steps
    line = GaussianMixture(np.full(2, 0.5), (as_mixture(first), as_mixture(second)))
    return LineRatio(steps.levels, steps.missed, steps.false_alarms, line)


def _ratio_of_tables(positive: GivenClass, negative: GivenClass) -> SteppedRatio:
    first = value_probabilities(positive)
    second = value_probabilities(negative)
    with np.errstate(divide="ignore", invalid="ignore"):
        return SteppedRatio.of(np.log(first) - np.log(second), first, second)


def value_probabilities(given: GivenClass) -> Floats:
    """P(x | C) for every combination x of the features' values."""
    tables = [np.array(table, float) for table in given.probabilities]
    return reduce(np.multiply.outer, tables).ravel()


def _ratio_of_mixtures(first: Density, second: Density) -> SteppedRatio:
    """ℓ has no known distribution, so evenly spread points stand for each component."""
    ratios = []
    shares = []
    for k, density in enumerate((first, second)):
        for weight, normal in density.components():
            standard = np.vstack([standard_points(len(normal.mean), batch) for batch in range(MIXTURE_BATCHES)])
            points = normal.mean + normal.covariance.unwhiten(standard)
            ratios.append(first.log_pdf(points) - second.log_pdf(points))
            shares.append(np.outer(np.eye(2)[k], np.full(len(points), weight / len(points))))
    return SteppedRatio.of(np.concatenate(ratios), *np.hstack(shares))


# A bound on the Bayes error of two Gaussians, which needs no integral


class Bhattacharyya(NamedTuple):
    of_means: float  # ⅛ (μ₁ − μ₂)ᵀ Σ⁻¹ (μ₁ − μ₂), where Σ = (Σ₁ + Σ₂) / 2
    of_covariances: float  # ½ ln (|Σ| / √(|Σ₁| |Σ₂|))
    prior_product: float

    @property
    def distance(self) -> float:
        return self.of_means + self.of_covariances

    @property
    def bound(self) -> float:
        return sqrt(self.prior_product) * exp(-self.distance)


def bhattacharyya(problem: GivenProblem) -> Bhattacharyya | None:
    """None unless the classes are two Gaussians."""
    if problem.levels or len(problem.classes) != 2:
        return None
    first, second = (given.gaussian.density() for given in problem.classes)
    if not (isinstance(first, Normal) and isinstance(second, Normal)):
        return None
    average = Normal(first.mean, Covariance((first.covariance.matrix + second.covariance.matrix) / 2))
    of_means = float(average.covariance.squared_distances((first.mean - second.mean)[None])[0]) / 8
    of_covariances = (first.log_peak + second.log_peak) / 2 - average.log_peak  # a peak is −½ ln |2πΣ|
    return Bhattacharyya(of_means, max(0.0, of_covariances), float(problem.priors[0] * problem.priors[1]))

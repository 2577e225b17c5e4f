"""A small model's parameters as exact fractions.

The estimates are those of `models/gaussian.py`, made again from the rows as they were written: 0.1 is 1/10.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...arrays import Floats
from ...data.dataset import Dataset
from ...data.numbers import as_fraction
from ...language import N_
from ...models.bayes import prior_weights
from ...models.densities.categorical import Categorical
from ...models.densities.normal import Normal
from ...models.gaussian import Gaussian
from ...models.gaussian_settings import DDOF, pooling_of
from ...notices import Refusal
from ..factors import Factor
from ..model import Model
from ..prepare import prepare
from ..steps.derived import Products, Transform
from .model import ProblemModel
from .problem import GivenProblem

Fractions = NDArray[Any]  # of `Fraction` objects, so that @, + and * stay exact

# The limits where there are Gaussian features
MOST_ROWS = 1000
MOST_FEATURES = 8
MOST_CLASSES = 30

# The limits where there are tables of counts
MOST_COLUMNS = 60
MOST_COUNTS = 20_000

MOST_DIGITS = 30  # of a value over the common denominator of all values
MOST_RESULT_DIGITS = 700  # of an entry of Σ⁻¹; Python prints no more than 4,300
HALF = Fraction(1, 2)


def fractions(values: ArrayLike) -> Fractions:
    """Finite numbers as the fractions that they were typed as."""
    array = np.asarray(values, object)
    exact = [value if isinstance(value, Fraction) else as_fraction(value) for value in array.flat]
    return np.array(exact, object).reshape(array.shape)


def inverse_and_determinant(matrix: Fractions) -> tuple[Fractions, Fraction]:
    """The inverse and the determinant of a positive definite matrix, by Gauss–Jordan elimination."""
    size = len(matrix)
    rows = np.hstack([matrix, fractions(np.eye(size))])
    determinant = Fraction(1)
    for j in range(size):
        determinant *= rows[j, j]
        rows[j] = rows[j] / rows[j, j]
        for i in range(size):
            if i != j and rows[i, j]:
                rows[i] = rows[i] - rows[i, j] * rows[j]
    return rows[:, size:], determinant


@dataclass(frozen=True)
class WithLogs:
    """rational + the sum of factor · ln(argument)"""

    rational: Fraction
    logs: tuple[tuple[Fraction, Fraction], ...] = ()  # (factor, argument)

    @classmethod
    def of(cls, rational: Fraction, *logs: tuple[Fraction, Fraction]) -> WithLogs:
        """Without the logarithms that are 0."""
        return cls(rational, tuple((factor, argument) for factor, argument in logs if factor and argument != 1))

    def plus(self, rational: Fraction) -> WithLogs:
        return replace(self, rational=self.rational + rational)

    def __float__(self) -> float:
        logs = [float(factor) * (math.log(x.numerator) - math.log(x.denominator)) for factor, x in self.logs]
        return math.fsum([float(self.rational), *logs])

    def __str__(self) -> str:
        """As in -9/4 + ln(2) - 1/2 ln(1/4)"""
        text = str(self.rational) if self.rational or not self.logs else ""
        for factor, argument in self.logs:
            if text:
                text += " - " if factor < 0 else " + "
            elif factor < 0:
                text += "-"
            if abs(factor) != 1:
                text += f"{abs(factor)} "
            text += f"ln({argument})"
        return text


@dataclass(frozen=True, eq=False)
class ExactLogOdds:
    """z = xᵀAx + w·x + b"""

    A: Fractions | None  # (D, D)
    w: Fractions  # (D,)
    b: WithLogs

    def at(self, x: Fractions) -> WithLogs:
        quadratic = 0 if self.A is None else x @ self.A @ x
        return self.b.plus(self.w @ x + quadratic)


@dataclass(frozen=True, eq=False)
class ExactGaussians:
    priors: Fractions  # (K,)
    means: Fractions  # (K, D)
    covariances: Fractions  # (K, D, D)
    inverses: Fractions  # (K, D, D)
    determinants: Fractions  # (K,)
    rows: Fractions  # (N, D): the training rows; none if the distributions were given
    labels: NDArray[Any]  # (N,): each row's position among the model's classes

    @classmethod
    def of(
        cls, priors: Fractions, means: Fractions, covariances: Fractions, rows: Fractions, labels: NDArray[Any]
    ) -> ExactGaussians:
        inverses, determinants = zip(*map(inverse_and_determinant, covariances), strict=True)
        return cls(priors, means, covariances, np.array(inverses), np.array(determinants), rows, labels)

    @property
    def shared(self) -> bool:
        """Whether every class has the same Σ, by sharing or by chance."""
        return bool((self.covariances == self.covariances[0]).all())

    def squared_distance(self, k: int, x: Fractions) -> Fraction:
        """(x − μ)ᵀ Σ⁻¹ (x − μ)"""
        return Fraction((x - self.means[k]) @ self.inverses[k] @ (x - self.means[k]))

    def log_odds(self, first: int, second: int) -> ExactLogOdds:
        """Both priors must be above 0. b's logarithms are that of the priors, then that of the determinants."""
        mu_1, mu_2 = self.means[[first, second]]
        inverse_1, inverse_2 = self.inverses[[first, second]]
        A = -HALF * (inverse_1 - inverse_2)
        b = WithLogs.of(
            -HALF * (mu_1 @ inverse_1 @ mu_1) + HALF * (mu_2 @ inverse_2 @ mu_2),
            (Fraction(1), self.priors[first] / self.priors[second]),
            (-HALF, self.determinants[first] / self.determinants[second]),
        )
        return ExactLogOdds(A if np.count_nonzero(A) else None, inverse_1 @ mu_1 - inverse_2 @ mu_2, b)

    def discriminant(self, k: int) -> ExactLogOdds:
        """Class k's score, without the terms that are the same for every class. Its prior must be above 0."""
        w = self.inverses[k] @ self.means[k]
        rational = -HALF * (self.means[k] @ w)
        prior = (Fraction(1), self.priors[k])
        if self.shared:
            return ExactLogOdds(None, w, WithLogs.of(rational, prior))
        return ExactLogOdds(-HALF * self.inverses[k], w, WithLogs.of(rational, prior, (-HALF, self.determinants[k])))

    def marginal(self, columns: Sequence[int]) -> ExactGaussians:
        kept = list(columns)
        if kept == list(range(self.means.shape[1])):
            return self
        covariances = self.covariances[:, kept][:, :, kept]
        return self.of(self.priors, self.means[:, kept], covariances, self.rows[:, kept], self.labels)


@dataclass(frozen=True, eq=False)
class ExactModel:
    """Each feature is either among the Gaussians, which keep the features' order, or has a table."""

    priors: Fractions  # (K,)
    gaussians: ExactGaussians | None
    tables: dict[int, Fractions] = field(default_factory=dict)  # by feature, (K, V): P(value | class)

    @property
    def width(self) -> int:
        return len(self.tables) + (self.gaussians.means.shape[1] if self.gaussians else 0)

    @property
    def measured(self) -> list[int]:
        """The positions of the Gaussian features."""
        return [j for j in range(self.width) if j not in self.tables]

    def counted_likelihoods(self, x: Floats) -> Fractions:
        """(K,): the product of P(value | class) over the features of x that have a table and a value."""
        factors = (table[:, int(x[j])] for j, table in self.tables.items() if not np.isnan(x[j]))
        return math.prod(factors, start=fractions(np.ones(len(self.priors))))

    def log_odds(self, first: int, second: int) -> ExactLogOdds:
        """For Gaussian and Bernoulli features with no probability of 0. Only `weights` has the latter's w."""
        A = fractions(np.zeros((self.width, self.width)))
        w = fractions(np.zeros(self.width))
        if self.gaussians:
            own = self.gaussians.log_odds(first, second)
            w[self.measured] = own.w
            if own.A is not None:
                A[np.ix_(self.measured, self.measured)] = own.A
        b = self.log_odds_at(np.zeros(self.width), first, second)
        return ExactLogOdds(A if np.count_nonzero(A) else None, w, b)

    def weights(self, first: int, second: int) -> list[WithLogs]:
        """w, in which a Bernoulli feature has the logarithm of its odds ratio."""
        weights = list(map(WithLogs, self.log_odds(first, second).w))
        for j, table in self.tables.items():
            odds_1 = table[first, 1] / table[first, 0]
            odds_2 = table[second, 1] / table[second, 0]
            weights[j] = WithLogs.of(Fraction(0), (Fraction(1), odds_1 / odds_2))
        return weights

    def log_odds_at(self, x: Floats, first: int, second: int) -> WithLogs:
        """z, with the missing features of x integrated out. Neither class may be impossible."""
        joints = self.priors * self.counted_likelihoods(x)
        present = np.flatnonzero(~np.isnan(x[self.measured])).tolist()
        if self.gaussians is None or not present:
            return WithLogs.of(Fraction(0), (Fraction(1), joints[first] / joints[second]))
        gaussians = replace(self.gaussians.marginal(present), priors=joints)
        return gaussians.log_odds(first, second).at(fractions(x[self.measured][present]))


def exact_model(model: Model, dataset: Dataset) -> ExactModel:
    """For a model and the dataset that it was fitted to. A `Refusal` says why there are no fractions."""
    if not has_exact_form(model):
        wording = N_("Only Gaussians, and naive Bayes with Gaussian or counted columns, have exact fractions.")
        raise Refusal("not-exact", wording)
    exact = _of_problem(model.problem) if isinstance(model, ProblemModel) else _of_rows(model, dataset)
    too_long = longest(exact.priors, *exact.tables.values()) > 2 * MOST_DIGITS
    gaussians = exact.gaussians
    if gaussians:
        too_long |= longest(gaussians.means) > 2 * MOST_DIGITS or longest(gaussians.inverses) > MOST_RESULT_DIGITS
        too_long |= np.abs(gaussians.inverses).max() > 10**100  # b would be too large for a float
    if too_long:
        raise Refusal("not-exact", N_("The values have too many digits for exact fractions."))
    return exact


def longest(*arrays: Fractions) -> int:
    """About how many digits the longest numerator or denominator has."""
    sizes = (max(abs(value.numerator), value.denominator) for array in arrays for value in array.flat)
    return math.ceil(math.log10(max(sizes, default=1)))


def _of_rows(model: Model, dataset: Dataset) -> ExactModel:
    _check_kind(model)
    counts = np.array(model.counts)
    if model.spec.priors == "smoothed":
        weights = counts + as_fraction(model.spec.alpha)
    else:
        weights = fractions(prior_weights(model.spec, model.classes, counts))
    priors = weights / weights.sum()
    gaussians = None
    tables: dict[int, Fractions] = {}
    for factor in model.kept_factors:
        if isinstance(factor.densities[0], Normal):
            gaussians = _estimate(model, dataset, factor, priors)
        else:
            tables |= _tables(factor)
    return ExactModel(priors, gaussians, tables)


def has_exact_form(model: Model) -> bool:
    """Whether it is a kind of model whose estimates are fractions of its rows."""
    factors = model.kept_factors
    return bool(factors) and all(isinstance(factor.densities[0], Normal | Categorical) for factor in factors)


def _check_kind(model: Model) -> None:
    counts = sum(len(column.levels or ()) for column in model.pipeline.drop.columns) * len(model.classes)
    if counts > MOST_COUNTS or (counts and len(model.features) > MOST_COLUMNS):
        wording = N_("Exact fractions are for up to {columns} columns and {counts} counts.")
        raise Refusal("not-exact", wording, columns=MOST_COLUMNS, counts=MOST_COUNTS)
    if model.spec.unlabelled:
        raise Refusal("not-exact", N_("EM only approaches its answer, so it has no exact fractions."))
    if isinstance(model.classifier, Gaussian) and model.classifier.dimensions is not None:
        raise Refusal("not-exact", N_("Canonical functions come from eigenvectors, which have no exact fractions."))
    if model.spec.by_hand:
        raise Refusal("not-exact", N_("A Gaussian that was moved by hand has no exact fractions."))
    if model.pipeline.step(Transform) or model.pipeline.step(Products) or model.principal:
        raise Refusal("not-exact", N_("Derived features have no exact fractions."))
    if model.pipeline.dropped:
        wording = N_("Σ has no inverse with {columns}, so there are no exact fractions. Exclude what adds nothing.")
        names = [model.features[relation.feature] for relation in model.pipeline.dropped]
        raise Refusal("not-exact", wording, columns=names)


def _of_problem(problem: GivenProblem) -> ExactModel:
    priors = fractions(np.array(problem.priors))
    width = len(problem.features)
    if problem.levels:
        tables = {j: fractions(np.array([given.probabilities[j] for given in problem.classes])) for j in range(width)}
        return ExactModel(priors, None, tables)
    means = fractions(np.array([given.mean for given in problem.classes]))
    covariances = fractions(np.array([given.covariance for given in problem.classes]))
    no_rows = np.empty((0, width), object)
    return ExactModel(priors, ExactGaussians.of(priors, means, covariances, no_rows, np.empty(0, int)))


def _tables(factor: Factor[Any]) -> dict[int, Fractions]:
    """(count + α) / (n + α V)"""
    first = factor.densities[0]
    smoothed = fractions([density.counts for density in factor.densities]) + as_fraction(first.alpha)
    tables = {}
    for j, position in enumerate(factor.positions):
        counts = smoothed[:, first.outcomes_of(j)]
        counts[counts.sum(axis=1) == 0] = Fraction(1)  # with neither counts nor smoothing, all are equally likely
        tables[position] = counts / counts.sum(axis=1, keepdims=True)
    return tables


def _training_rows(model: Model, dataset: Dataset, columns: list[int]) -> tuple[Fractions, NDArray[Any]]:
    if sum(model.counts) > MOST_ROWS or len(columns) > MOST_FEATURES or len(model.classes) > MOST_CLASSES:
        wording = N_("Exact fractions are for up to {rows} rows, {features} numeric features and {classes} classes.")
        raise Refusal("not-exact", wording, rows=MOST_ROWS, features=MOST_FEATURES, classes=MOST_CLASSES)
    training = prepare(dataset, model.spec, least_classes=1)[1]
    values = training.dataset.values
    labels = training.labels()
    used = labels >= 0
    if not model.spec.uses_incomplete_rows:
        used &= ~np.isnan(values).any(axis=1)
    values = values[used][:, columns]
    labels = labels[used]
    same_means = model.moments is None or np.array_equal(training.moments.means, model.moments.means, equal_nan=True)
    if tuple(np.bincount(labels).tolist()) != model.counts or not same_means:
        raise Refusal("not-exact", N_("These are not the rows that the model was fitted to."))
    if np.isnan(values).any():
        raise Refusal("not-exact", N_("Exact fractions need a value in every row of a Gaussian column."))
    rows = fractions(values)
    denominator = 1
    for value in rows.flat:
        denominator = math.lcm(denominator, value.denominator)
        if max(abs(value), 1) * denominator > 10**MOST_DIGITS:
            raise Refusal("not-exact", N_("The values have too many digits for exact fractions."))
    return rows, labels


def _estimate(model: Model, dataset: Dataset, factor: Factor[Any], priors: Fractions) -> ExactGaussians:
    rows, labels = _training_rows(model, dataset, factor.positions)
    spec = model.spec
    n = model.counts
    N = sum(n)
    K = len(n)
    ddof = DDOF[spec.estimator]
    means = np.array([rows[labels == k].sum(axis=0) / n[k] for k in range(K)])
    residuals = rows - means[labels]
    S = np.array([residuals[labels == k].T @ residuals[labels == k] for k in range(K)])

    shape = spec.covariance if "covariance" in spec.options else "diagonal"
    pooling = as_fraction(pooling_of(spec))
    shrinkage = _ledoit_wolf(residuals) if spec.shrinkage == "auto" else as_fraction(spec.shrinkage)
    if dataset.frame:
        r_squared = np.full(rows.shape[1], (as_fraction(dataset.frame) / 10) ** 2)
    else:
        r_squared = ((rows - rows.sum(axis=0) / N) ** 2).sum(axis=0) / N

    def shrink(matrix: Fractions) -> Fractions:
        amount = shrinkage if shape == "full" else 1
        return (1 - amount) * matrix + amount * np.diag(np.diagonal(matrix))

    covariances = []
    for k in range(K):
        own = S[k] / max(n[k] - ddof, 1)
        pooled = S.sum(axis=0) / max(N - K * ddof, 1)
        sigma = shrink((1 - pooling) * own + pooling * pooled)
        if factor.densities[k].covariance.repaired:  # one imaginary point of spread r
            m = (1 - pooling) * n[k] + pooling * N
            if pooling not in (0, 1) or shrinkage not in (0, 1):  # a blend has no scatter matrix of its own
                scatter = m * sigma
            elif pooling == 1:
                scatter = shrink(S.sum(axis=0))
            else:
                scatter = shrink(S[k])
            repaired = (scatter + np.diag(r_squared)) / (m + 1)
            if shape == "diagonal" or shrinkage == 1:  # only the features that do not vary are repaired
                sigma = np.where(np.diagonal(scatter) == 0, repaired, sigma)
            else:
                sigma = repaired
        if shape == "spherical":
            sigma = np.trace(sigma) / len(sigma) * np.eye(len(sigma), dtype=int)
        covariances.append(sigma)
    return ExactGaussians.of(priors, means, fractions(np.array(covariances)), rows, labels)


def _ledoit_wolf(residuals: Fractions) -> Fraction:
    """As in `models/shrinkage.py`. Only squares of the standard deviations appear, so it is a fraction."""
    varying = residuals[:, (residuals != 0).any(axis=0)]
    N, D = varying.shape
    covariance = varying.T @ varying / N
    variances = np.diagonal(covariance)
    size = (covariance**2 / np.outer(variances, variances)).sum()
    fourth_powers = ((varying**2 / variances).sum(axis=1) ** 2).sum()
    if size == D:
        return Fraction(0)
    return Fraction(min((fourth_powers / N - size) / N / (size - D), 1))

"""A problem whose distributions are given, as in a textbook's exercise. Its numbers are exact fractions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from math import prod
from typing import TYPE_CHECKING

import numpy as np

from ... import limits
from ...data.columns import styled
from ...data.dataset import Column, Dataset
from ...data.numbers import typed_name
from ...language import N_
from ...models.classifier import Classifier
from ...models.covariance import Covariance, is_singular
from ...models.densities.categorical import Categorical
from ...models.densities.normal import Normal
from ...models.gaussian import Gaussian
from ...models.naive_bayes import NaiveBayes
from ...notices import Notice, Refusal
from ..losses import check_losses, with_named_losses
from ..spec import ModelSpec

if TYPE_CHECKING:
    from ..model import Model
    from ..steps.discretise import Outcomes

Vector = tuple[Fraction, ...]
DECISION_SETTINGS = ("costs", "loss", "reject", "positive")


@dataclass(frozen=True)
class GivenClass:
    """A Gaussian, or a table of probabilities for each feature."""

    name: str
    prior: Fraction
    mean: Vector = ()  # (D,)
    covariance: tuple[Vector, ...] = ()  # (D, D)
    probabilities: tuple[Vector, ...] = ()  # for each feature, P(value | class) in the order of its levels


@dataclass(frozen=True)
class GivenProblem:
    features: tuple[str, ...]
    classes: tuple[GivenClass, ...]
    levels: tuple[tuple[str, ...], ...] = ()  # each feature's values, if the features are categories
    one_covariance: bool = False  # whether the user asked for one Σ, so that an edit to it is an edit to every class's

    @property
    def shared(self) -> bool:
        """Whether the classes are Gaussians with one Σ."""
        return not self.levels and len({own.covariance for own in self.classes}) == 1

    @property
    def priors(self) -> Vector:
        """The classes' priors, scaled to add up to 1."""
        total = sum(own.prior for own in self.classes)
        return tuple(Fraction(own.prior, total) for own in self.classes)

    @property
    def label(self) -> str:
        """The name of the class column, which no feature has."""
        return next(name for n in count() if (name := "class" + "_" * n) not in self.features)

    def dataset(self) -> Dataset:
        """Its columns and classes, with no rows."""
        levels = self.levels or (None,) * len(self.features)
        classes = styled(own.name for own in self.classes)
        return Dataset(tuple(map(Column, self.features, levels)), classes, label=self.label)


def given_model(problem: GivenProblem, spec: ModelSpec) -> Model:
    """Of the settings, only those that turn posteriors into decisions have an effect."""
    from ..model import Model
    from ..steps.discretise import Discretise
    from ..steps.pipeline import Pipeline

    check_problem(problem)
    columns, names = problem.dataset().columns, tuple(own.name for own in problem.classes)
    spec = with_named_losses(spec, problem.dataset())
    check_losses(spec, names)
    priors = np.array(problem.priors, float)
    spec = with_named_losses(decision_settings(spec), problem.dataset())
    check_losses(spec, names)
    spec = spec.changed(priors=dict(zip(names, priors.tolist(), strict=True)))
    classifier: Classifier
    if problem.levels:
        sizes = np.array([len(levels) for levels in problem.levels])
        tables = [Categorical(np.array(sum(own.probabilities, ()), float), sizes, 0.0) for own in problem.classes]
        classifier = NaiveBayes.of_factors(priors, [(list(range(len(columns))), tables)])
        pipeline = Pipeline(columns, (Discretise(columns, dict(enumerate(map(_outcomes, problem.levels)))),))
        spec = spec.changed(model=NaiveBayes.name, alpha=0.0)
    else:
        classifier, pipeline = given_gaussian(problem), Pipeline(columns)
        spec = spec.changed(model=Gaussian.name, shared=problem.shared)
    return Model(
        spec=spec.effective,
        label=problem.label,
        classes=names,
        counts=(0,) * len(names),
        pipeline=pipeline,
        classifier=classifier,
        header=(*problem.features, problem.label),
        notices=tuple(_notices(problem)),
        given=problem,
    )


def decision_settings(spec: ModelSpec) -> ModelSpec:
    return ModelSpec(**{name: getattr(spec, name) for name in DECISION_SETTINGS})


def given_gaussian(problem: GivenProblem) -> Gaussian:
    sigmas = {own.covariance: Covariance(np.array(own.covariance, float)) for own in problem.classes}
    normals = tuple(Normal(np.array(own.mean, float), sigmas[own.covariance]) for own in problem.classes)
    return Gaussian(np.array(problem.priors, float), normals, float(problem.shared))


def _notices(problem: GivenProblem) -> Iterator[Notice]:
    if (total := sum((own.prior for own in problem.classes), Fraction())) != 1:
        wording = N_("The priors add up to {total}, not 1, so each is divided by {total}.")
        yield Notice("priors-scaled", wording, total=typed_name(total))
    if never := [own.name for own in problem.classes if own.prior == 0]:
        wording = N_("A prior of 0 rules out {names}. The log odds are then infinite, so there is no w and b.")
        yield Notice("zero-prior", wording, names=never)


def _outcomes(levels: tuple[str, ...]) -> Outcomes:
    from ..steps.discretise import Outcomes

    positions = tuple(map(float, range(len(levels))))
    return Outcomes("categorical", (), positions, levels, positions)


# Whether a given problem is one: its names, priors, covariances and tables, all checked in exact arithmetic.

MOST_DIMENSIONS = 6
MOST_CATEGORY_FEATURES = 20
MOST_LEVELS = 100  # the values of one feature
MOST_COMBINATIONS = 2**20  # of the features' values, over which the Bayes error is summed
LARGEST = 10**50  # the size of any number; a variance is at least its reciprocal
MOST_DIGITS = 120  # of a numerator or a denominator


def check_problem(problem: GivenProblem) -> None:
    """Raises a `Refusal` that names the class at fault and the reason."""
    if len(problem.classes) < 2:
        raise Refusal("bad-problem", N_("A problem needs two or more classes."))
    limits.check_classes(len(problem.classes))
    check_size(len(problem.features), problem.levels)
    for names in (problem.features, [own.name for own in problem.classes], *problem.levels):
        _check_names(names)
    for own in problem.classes:
        _check_numbers(own.name, [own.prior], own.mean, *own.covariance, *own.probabilities)
        if own.prior < 0:
            wording = N_("The prior of class {name} is {value}. It cannot be negative.")
            raise Refusal("bad-prior", wording, name=own.name, value=typed_name(own.prior))
        if own.mean + own.covariance if problem.levels else own.probabilities:
            wording = N_("A problem has either means and covariances or probabilities, never both.")
            raise Refusal("bad-problem", wording)
        if problem.levels:
            _check_tables(own, problem)
        else:
            _check_gaussian(own, len(problem.features))
    if not any(own.prior for own in problem.classes):
        raise Refusal("bad-prior", N_("Every prior is 0. At least one class needs a prior above 0."))


def check_size(count: int, levels: Sequence[Sequence[str]]) -> None:
    """Of so many features, with these values if they are categories."""
    most = MOST_CATEGORY_FEATURES if levels else MOST_DIMENSIONS
    if not 1 <= count <= most:
        wording = N_("A problem of this kind has 1 to {limit} features, and this one has {count}.")
        raise Refusal("too-many-features" if count else "bad-problem", wording, limit=most, count=count)
    if levels and (len(levels) != count or not all(1 <= len(own) <= MOST_LEVELS for own in levels)):
        raise Refusal("bad-problem", N_("Each feature needs 1 to {limit} values."), limit=MOST_LEVELS)
    if (combinations := prod(map(len, levels))) > MOST_COMBINATIONS:
        wording = N_("The features' values have {count} combinations, and the limit is {limit}.")
        raise Refusal("too-many-features", wording, count=combinations, limit=MOST_COMBINATIONS)


def _check_names(names: Sequence[str]) -> None:
    if not all(name.strip() for name in names):
        raise Refusal("bad-problem", N_("Every class, feature and value needs a name."))
    if repeated := [name for name, count in Counter(name.strip() for name in names).items() if count > 1]:
        raise Refusal("bad-problem", N_("The name “{name}” is used twice. Change one of them."), name=repeated[0])


def _check_numbers(name: str, *vectors: Iterable[Fraction]) -> None:
    longest = 10**MOST_DIGITS
    for value in (value for vector in vectors for value in vector):
        if max(abs(value.numerator), value.denominator) > longest or abs(value) > LARGEST:
            wording = N_("Class {name} has a number above 1e50, or one of over {limit} digits. Use other units.")
            raise Refusal("bad-problem", wording, name=name, limit=MOST_DIGITS)


def _check_tables(own: GivenClass, problem: GivenProblem) -> None:
    if list(map(len, own.probabilities)) != list(map(len, problem.levels)):
        wording = N_("Class {name} needs a probability for each value of each feature.")
        raise Refusal("bad-probabilities", wording, name=own.name)
    for feature, levels, table in zip(problem.features, problem.levels, own.probabilities, strict=True):
        for level, value in zip(levels, table, strict=True):
            if not 0 <= value <= 1:
                wording = N_("In class {name}, the probability of {feature} = {level} is {value}. It must be 0 to 1.")
                raise Refusal(
                    "bad-probabilities", wording, name=own.name, feature=feature, level=level, value=typed_name(value)
                )
        if (total := sum(table, Fraction())) != 1:
            wording = N_("In class {name}, the probabilities of {feature} add up to {total}, not 1.")
            if abs(total - 1) <= Fraction(1, 50):
                wording = N_(
                    "In class {name}, the probabilities of {feature} add up to {total}, not 1. "
                    "If they are rounded, write fractions such as 1/3."
                )
            raise Refusal("bad-probabilities", wording, name=own.name, feature=feature, total=typed_name(total))


def _check_gaussian(own: GivenClass, width: int) -> None:
    if len(own.mean) != width:
        wording = N_("The mean of class {name} needs one number for each feature: {width}, not {count}.")
        raise Refusal("bad-mean", wording, name=own.name, width=width, count=len(own.mean))
    if reason := covariance_fault(own.covariance, width):
        wording = N_("The matrix of class {name} is not a covariance: {reason}")
        raise Refusal("not-a-covariance", wording, name=own.name, reason=reason)
    matrix = np.array(own.covariance, float)
    if np.diagonal(matrix).min() < 1 / LARGEST or is_singular(matrix):
        wording = N_("The covariance of class {name} is too close to singular to compute with.")
        raise Refusal("not-a-covariance", wording, name=own.name)


def covariance_fault(matrix: Sequence[Vector], width: int) -> Notice | None:
    """Why the matrix is not the covariance of so many features, if it is not."""
    if any(len(row) != len(matrix) for row in matrix):
        wording = N_("it is not square. It needs {width} rows of {width} numbers.")
        return Notice("not-square", wording, width=width)
    if len(matrix) != width:
        wording = N_("it is {size} × {size}, and the features need {width} × {width}.")
        return Notice("wrong-size", wording, size=len(matrix), width=width)
    pairs = [(i, j) for i in range(width) for j in range(i + 1, width)]
    for i, j in pairs:
        if matrix[i][j] != matrix[j][i]:
            wording = N_("it is not symmetric. Row {i}, column {j} is {above}, but row {j}, column {i} is {below}.")
            above, below = typed_name(matrix[i][j]), typed_name(matrix[j][i])
            return Notice("not-symmetric", wording, i=i + 1, j=j + 1, above=above, below=below)
    for i in range(width):
        if matrix[i][i] <= 0:
            wording = N_("the variance in row {i} is {value}, and a variance must be positive.")
            return Notice("bad-variance", wording, i=i + 1, value=typed_name(matrix[i][i]))
    for i, j in pairs:
        if (square := matrix[i][j] ** 2 / (matrix[i][i] * matrix[j][j])) >= 1:
            wording = N_(
                "it is not positive definite. Features {i} and {j} would have a correlation of {value}, "
                "which must be strictly between −1 and 1."
            )
            correlation = float(min(square, Fraction(10**300))) ** 0.5 * (1 if matrix[i][j] > 0 else -1)
            return Notice("not-definite", wording, i=i + 1, j=j + 1, value=correlation)
    if size := _first_bad_minor(matrix):
        wording = N_(
            "it is not positive definite. The determinant of its first {size} rows and columns is not positive, "
            "so some combination of the features would have no positive variance."
        )
        return Notice("not-definite", wording, size=size)
    return None


def _first_bad_minor(matrix: Sequence[Vector]) -> int | None:
    """Sylvester's criterion, by elimination: each pivot is a leading minor divided by the one before it."""
    rows = [list(row) for row in matrix]
    for i, pivot_row in enumerate(rows):
        if pivot_row[i] <= 0:
            return i + 1
        for row in rows[i + 1 :]:
            factor = row[i] / pivot_row[i]
            row[:] = [value - factor * above for value, above in zip(row, pivot_row, strict=True)]
    return None

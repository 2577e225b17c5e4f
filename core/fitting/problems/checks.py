"""Checks a problem's names, priors, covariances and tables, all in exact arithmetic."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import chain
from math import prod

import numpy as np

from ... import limits
from ...data.numbers import typed_name
from ...language import N_
from ...models.covariance import is_singular
from ...notices import Notice, Refusal
from .problem import NO_GAUSSIAN, TOO_FEW_CLASSES, GivenClass, GivenGaussian, GivenProblem, Vector

MOST_DIMENSIONS = 6
MOST_COMPONENTS = 20  # of a mixture
MOST_CATEGORY_FEATURES = 20
MOST_LEVELS = 100  # the values of one feature
MOST_COMBINATIONS = 2**20  # of the features' values, over which the Bayes error is summed
LARGEST = 10**50  # the size of any number; a variance is at least its reciprocal
MOST_DIGITS = 120  # of a numerator or a denominator


def check_problem(problem: GivenProblem) -> None:
    """Raises a `Refusal` that names the class at fault and the reason."""
    if len(problem.classes) < 2:
        raise Refusal("bad-problem", TOO_FEW_CLASSES)
    limits.check_classes(len(problem.classes))
    check_size(len(problem.features), problem.levels)
    for names in (problem.features, problem.class_names, *problem.levels):
        _check_names(names)
    for given in problem.classes:
        _check_class(given, problem)
    if not any(given.prior for given in problem.classes):
        raise Refusal("bad-prior", N_("Every prior is 0. At least one class needs a prior above 0."))


def _check_class(given: GivenClass, problem: GivenProblem) -> None:
    _check_numbers(given.name, [given.prior], *given.probabilities)
    for weight, gaussian in given.components:
        _check_numbers(given.name, [weight], gaussian.mean, *gaussian.covariance)
    if given.prior < 0:
        wording = N_("The prior of class {name} is {value}. It cannot be negative.")
        raise Refusal("bad-prior", wording, name=given.name, value=typed_name(given.prior))
    has_gaussian = given.gaussian != NO_GAUSSIAN
    is_other_kind = has_gaussian if problem.levels else given.probabilities
    if is_other_kind:
        wording = N_("A problem has either means and covariances or probabilities, never both.")
        raise Refusal("bad-problem", wording)
    if problem.levels:
        _check_tables(given, problem)
        return
    check_weights(given.name, [weight for weight, _gaussian in given.components])
    for _weight, gaussian in given.components:
        _check_gaussian(given.name, gaussian, len(problem.features))


def check_weights(name: str, weights: Sequence[Fraction]) -> None:
    """Of a class's components."""
    if len(weights) > MOST_COMPONENTS:
        wording = N_("Class {name} has {count} components, and the limit is {limit}.")
        raise Refusal("bad-problem", wording, name=name, count=len(weights), limit=MOST_COMPONENTS)
    if min(weights) <= 0 or sum(weights) != 1:
        wording = N_("The weights of class {name} are {weights}. They must be above 0, and add up to 1.")
        raise Refusal("bad-problem", wording, name=name, weights=list(map(typed_name, weights)))


def check_size(count: int, levels: Sequence[Sequence[str]]) -> None:
    """Of so many features, with these values if they are categories."""
    most = MOST_CATEGORY_FEATURES if levels else MOST_DIMENSIONS
    if not 1 <= count <= most:
        wording = N_("A problem of this kind has 1 to {limit} features, and this one has {count}.")
        raise Refusal("too-many-features" if count else "bad-problem", wording, limit=most, count=count)
    if levels and (len(levels) != count or not all(1 <= len(values) <= MOST_LEVELS for values in levels)):
        raise Refusal("bad-problem", N_("Each feature needs 1 to {limit} values."), limit=MOST_LEVELS)
    combinations = prod(map(len, levels))
    if combinations > MOST_COMBINATIONS:
        wording = N_("The features' values have {count} combinations, and the limit is {limit}.")
        raise Refusal("too-many-features", wording, count=combinations, limit=MOST_COMBINATIONS)


def _check_names(names: Sequence[str]) -> None:
    if not all(name.strip() for name in names):
        raise Refusal("bad-problem", N_("Every class, feature and value needs a name."))
    repeated = [name for name, count in Counter(name.strip() for name in names).items() if count > 1]
    if repeated:
        raise Refusal("bad-problem", N_("The name “{name}” is used twice. Change one of them."), name=repeated[0])


def _check_numbers(name: str, *vectors: Iterable[Fraction]) -> None:
    longest = 10**MOST_DIGITS
    for value in chain(*vectors):
        if max(abs(value.numerator), value.denominator) > longest or abs(value) > LARGEST:
            wording = N_("Class {name} has a number above 1e50, or one of over {limit} digits. Use other units.")
            raise Refusal("bad-problem", wording, name=name, limit=MOST_DIGITS)


def _check_tables(given: GivenClass, problem: GivenProblem) -> None:
    if list(map(len, given.probabilities)) != list(map(len, problem.levels)):
        wording = N_("Class {name} needs a probability for each value of each feature.")
        raise Refusal("bad-probabilities", wording, name=given.name)
    for feature, levels, table in zip(problem.features, problem.levels, given.probabilities, strict=True):
        for level, value in zip(levels, table, strict=True):
            if not 0 <= value <= 1:
                wording = N_("In class {name}, the probability of {feature} = {level} is {value}. It must be 0 to 1.")
                raise Refusal(
                    "bad-probabilities", wording, name=given.name, feature=feature, level=level, value=typed_name(value)
                )
        total = sum(table, Fraction())
        if total != 1:
            wording = N_("In class {name}, the probabilities of {feature} add up to {total}, not 1.")
            if abs(total - 1) <= Fraction(1, 50):
                wording = N_(
                    "In class {name}, the probabilities of {feature} add up to {total}, not 1. "
                    "If they are rounded, write fractions such as 1/3."
                )
            raise Refusal("bad-probabilities", wording, name=given.name, feature=feature, total=typed_name(total))


def _check_gaussian(name: str, given: GivenGaussian[Fraction], width: int) -> None:
    if len(given.mean) != width:
        wording = N_("The mean of class {name} needs one number for each feature: {width}, not {count}.")
        raise Refusal("bad-mean", wording, name=name, width=width, count=len(given.mean))
    reason = covariance_fault(given.covariance, width)
    if reason:
        wording = N_("The matrix of class {name} is not a covariance: {reason}")
        raise Refusal("not-a-covariance", wording, name=name, reason=reason)
    matrix = np.array(given.covariance, float)
    if np.diagonal(matrix).min() < 1 / LARGEST or is_singular(matrix):
        wording = N_("The covariance of class {name} is too close to singular to compute with.")
        raise Refusal("not-a-covariance", wording, name=name)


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
            above = typed_name(matrix[i][j])
            below = typed_name(matrix[j][i])
            return Notice("not-symmetric", wording, i=i + 1, j=j + 1, above=above, below=below)
    for i in range(width):
        if matrix[i][i] <= 0:
            wording = N_("the variance in row {i} is {value}, and a variance must be positive.")
            return Notice("bad-variance", wording, i=i + 1, value=typed_name(matrix[i][i]))
    for i, j in pairs:
        square = matrix[i][j] ** 2 / (matrix[i][i] * matrix[j][j])
        if square >= 1:
            wording = N_(
                "it is not positive definite. Features {i} and {j} would have a correlation of {value}, "
                "which must be strictly between −1 and 1."
            )
            correlation = float(min(square, Fraction(10**300))) ** 0.5 * (1 if matrix[i][j] > 0 else -1)
            return Notice("not-definite", wording, i=i + 1, j=j + 1, value=correlation)
    size = _first_bad_minor(matrix)
    if size:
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

"""The Bayes error of a given problem, and its thresholds in one dimension."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..fitting.problem import GivenProblem, given_gaussian
from ..progress import tracked
from .overlap import Region, has_closed_form, line_regions, overlap

MOST_FRACTIONS = 5000  # classes × combinations of values, up to which the sum is made in fractions


@dataclass(frozen=True)
class BayesError:
    """The least share of mistakes that any classifier can make. Losses and costs play no part in it."""

    value: float
    exact: bool  # if not, it is within `overlap.ACCURACY`
    fraction: Fraction | None = None  # for a small problem of categories


@lru_cache(maxsize=32)
def bayes_error(problem: GivenProblem) -> BayesError:
    if not problem.levels:
        gaussian = given_gaussian(problem)
        return BayesError(overlap(gaussian), has_closed_form(gaussian))
    if len(problem.classes) * prod(map(len, problem.levels)) > MOST_FRACTIONS:
        return BayesError(float(_missed(problem, float)), exact=True)
    fraction = Fraction(_missed(problem, object))
    return BayesError(float(fraction), exact=True, fraction=fraction)


def _missed(problem: GivenProblem, number: type) -> Any:
    """The sum, over every combination of values, of all the P(C) P(x | C) but the largest."""
    largest: NDArray[Any] = np.zeros((), number)
    missed = 0
    for prior, own in tracked(list(zip(problem.priors, problem.classes, strict=True))):
        tables: list[NDArray[Any]] = [np.array(table, number) for table in ((prior,), *own.probabilities)]
        joint = reduce(np.multiply.outer, tables)
        missed += np.minimum(largest, joint).sum()
        largest = np.maximum(largest, joint)
    return missed


@lru_cache(maxsize=32)
def bayes_regions(problem: GivenProblem) -> tuple[Region, ...]:
    """From left to right, where each class is the most probable. Only Gaussians of one feature have any."""
    if problem.levels or len(problem.features) > 1:
        return ()
    return tuple(line_regions(given_gaussian(problem)))


def thresholds(problem: GivenProblem) -> tuple[float, ...]:
    """The values of the one feature at which the most probable class changes."""
    return tuple(region.low for region in bayes_regions(problem)[1:])

"""The best that can be done on a problem: its Bayes error, its Bayes risk, and their thresholds in one dimension."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from math import prod, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, Integers
from ...models.covariance import Covariance
from ...models.decision import DECLINED, Decision
from ...models.densities.normal import Normal
from ...models.gaussian import Gaussian
from ...progress import tracked
from ..model import Model
from .model import ProblemModel, gaussian_classifier
from .overlap import (
    ACCURACY,
    Region,
    crossings,
    deviations,
    has_closed_form,
    integrate_risk,
    line_regions,
    overlap,
    region_masses,
    regions_between,
)
from .problem import GivenProblem

MOST_FRACTIONS = 5000  # classes × combinations of values, up to which the sum is made in fractions

REACH = 40  # standard deviations from a mean, beyond which no threshold is sought among three or more classes
BATCH = 2**14  # points


@dataclass(frozen=True)
class BayesError:
    """The least share of mistakes that any classifier can make. Losses and costs play no part in it."""

    value: float
    exact: bool  # if not, it is within `overlap.ACCURACY`
    fraction: Fraction | None = None  # for a small problem of categories


@lru_cache(maxsize=32)
def bayes_error(problem: GivenProblem) -> BayesError:
    if not problem.levels:
        gaussian = gaussian_classifier(problem)
        return BayesError(overlap(gaussian), has_closed_form(gaussian))
    if len(problem.classes) * prod(map(len, problem.levels)) > MOST_FRACTIONS:
        return BayesError(float(_error_of_tables(problem, float)), exact=True)
    fraction = Fraction(_error_of_tables(problem, object))
    return BayesError(float(fraction), exact=True, fraction=fraction)


def _error_of_tables(problem: GivenProblem, dtype: type) -> Any:
    """The sum, over every combination of values, of all the P(C) P(x | C) but the largest.

    With the dtype `object` it is made in fractions.
    """
    largest: NDArray[Any] = np.zeros((), dtype)
    error = 0
    for prior, given in tracked(list(zip(problem.priors, problem.classes, strict=True))):
        factors: list[NDArray[Any]] = [np.array(table, dtype) for table in ((prior,), *given.probabilities)]
        joint = reduce(np.multiply.outer, factors)
        error += np.minimum(largest, joint).sum()
        largest = np.maximum(largest, joint)
    return error


@lru_cache(maxsize=32)
def bayes_regions(problem: GivenProblem) -> tuple[Region, ...]:
    """From left to right, where each class is the most probable. Only Gaussians of one feature have any."""
    if problem.levels or len(problem.features) > 1:
        return ()
    return tuple(line_regions(gaussian_classifier(problem)))


def thresholds(problem: GivenProblem) -> tuple[float, ...]:
    """The values of the one feature at which the most probable class changes."""
    return tuple(region.low for region in bayes_regions(problem)[1:])


# The expected loss of the decisions


class BayesRisk(NamedTuple):
    value: float
    accuracy: float = 0.0  # 0 if it is exact


def has_losses(model: Model) -> bool:
    """Whether it has costs, a loss table or the option to decline."""
    return model.decision.by_risk or bool((model.decision.costs != 1).any())


def bayes_risk(model: Model) -> BayesRisk:
    """For a model whose distributions are given: ∫ min_j Σ_k loss[k][j] P(C_k) p(x | C_k) dx"""
    gaussian = model.classifier
    losses = model.decision.losses
    if not isinstance(gaussian, Gaussian):
        return BayesRisk(sum(float((joint @ losses).min(axis=1).sum()) for joint in _joints(model)))
    line = _as_line(gaussian)
    if line:
        regions = decision_regions(line, model.decision)
        declining = len(line.priors)  # the last column of the losses
        actions = [declining if region.choice == DECLINED else region.choice for region in regions]
        return BayesRisk(float((region_masses(line, regions) * losses[:, actions]).sum()))
    scale = float(abs(losses).max()) or 1.0
    return BayesRisk(scale * integrate_risk(gaussian, losses / scale), scale * ACCURACY)


def _joints(model: Model) -> Iterator[Floats]:
    """(N, K): P(C) P(x | C) for every combination of values, a batch at a time."""
    assert isinstance(model, ProblemModel)
    assert model.bayes
    sizes = [len(levels) for levels in model.problem.levels]
    combinations = prod(sizes)
    for start in tracked(range(0, combinations, BATCH)):
        numbers = np.arange(start, min(start + BATCH, combinations))
        rows = np.column_stack(np.unravel_index(numbers, sizes)).astype(float)
        yield np.exp(model.bayes.log_priors + model.bayes.log_densities(rows))


def _as_line(gaussian: Gaussian) -> Gaussian | None:
    """The same problem in one dimension. Two classes with one Σ differ only along w, by their Mahalanobis distance."""
    if gaussian.means.shape[1] == 1:
        return gaussian
    if len(gaussian.means) > 2 or gaussian.common_covariance is None:
        return None
    delta = sqrt(gaussian.common_covariance.squared_distances(np.diff(gaussian.means, axis=0))[0])
    unit = Covariance(np.ones((1, 1)))
    return Gaussian(gaussian.priors, (Normal(np.zeros(1), unit), Normal(np.array([delta]), unit)))


def model_regions(model: Model) -> list[Region]:
    """Where each decision is made. Only given Gaussians of one feature have any."""
    if not (isinstance(model, ProblemModel) and isinstance(model.classifier, Gaussian) and len(model.inputs) == 1):
        return []
    if has_losses(model):
        return decision_regions(model.classifier, model.decision)
    return list(bayes_regions(model.problem))


def decision_regions(line: Gaussian, decision: Decision) -> list[Region]:
    """From left to right, where each class is decided, or the point is DECLINED."""
    if len(line.priors) == 2:
        cuts = sorted({x for z in decision.thresholds(0, 1) for x in crossings(line, z)})
    else:
        cuts = _thresholds_by_bisection(line, decision)
    return regions_between(line, cuts, lambda scores: decision.choose(scores.T))


def _thresholds_by_bisection(line: Gaussian, decision: Decision) -> list[float]:
    """A risk is a sum over the classes, so with three or more its thresholds have no formula."""
    steps = np.linspace(-REACH, REACH, 20 * REACH + 1)
    around_means = line.means + np.outer(deviations(line), steps)
    grid = np.unique([*around_means.ravel(), *crossings(line)])

    def decide(xs: Floats) -> Integers:
        batches = np.array_split(xs[:, None], len(xs) // BATCH + 1)
        return np.concatenate([decision.choose(line.scores(batch).T) for batch in batches])

    # Intervals, with the choice at each end. One whose ends differ holds a threshold, and is halved.
    choices = decide(grid)
    low = grid[:-1]
    high = grid[1:]
    low_choice = choices[:-1]
    high_choice = choices[1:]
    for _halving in range(60):
        differs = low_choice != high_choice
        if not differs.any():
            return []
        middle = (low[differs] + high[differs]) / 2
        middle_choice = decide(middle)
        low = np.concatenate([low[differs], middle])
        high = np.concatenate([middle, high[differs]])
        low_choice = np.concatenate([low_choice[differs], middle_choice])
        high_choice = np.concatenate([middle_choice, high_choice[differs]])
    return np.unique(high[low_choice != high_choice]).tolist()

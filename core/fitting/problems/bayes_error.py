"""The best that can be done on a problem: its Bayes error, its Bayes risk, and their thresholds in one dimension."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...progress import tracked
from ..losses import gives_losses
from ..model import Model
from ..spec import ModelSpec
from .errors import exact_confusion
from .model import ProblemModel, given_model
from .overlap import ACCURACY, Region, decision_regions, integrate_risk
from .problem import GivenProblem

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
        risk = bayes_risk(_plain_model(problem))
        return BayesError(risk.value, exact=not risk.accuracy)
    if len(problem.classes) * prod(map(len, problem.levels)) > MOST_FRACTIONS:
        return BayesError(float(_error_of_tables(problem, float)), exact=True)
    fraction = Fraction(_error_of_tables(problem, object))
    return BayesError(float(fraction), exact=True, fraction=fraction)


def _plain_model(problem: GivenProblem) -> ProblemModel:
    """It decides the most probable class."""
    return given_model(problem, ModelSpec())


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
    return tuple(model_regions(_plain_model(problem)))


def model_regions(model: Model) -> list[Region]:
    """Where each decision is made. Only a problem with one measured feature has any."""
    if not isinstance(model, ProblemModel) or model.problem.levels or len(model.inputs) > 1:
        return []
    return decision_regions(model.given_bayes, model.decision)


# The least expected loss


class BayesRisk(NamedTuple):
    value: float
    accuracy: float = 0.0  # 0 if it is exact


def has_losses(model: Model) -> bool:
    """Whether it was given costs, a loss table or the option to decline."""
    return gives_losses(model.spec) or any(cost != 1 for cost in model.spec.costs.values())


def bayes_risk(model: ProblemModel) -> BayesRisk:
    """∫ min_j Σ_k loss[k][j] P(C_k) p(x | C_k) dx"""
    bayes = model.given_bayes
    losses = model.least_risk.losses
    confusion = exact_confusion(model, model.least_risk)
    if confusion:
        return BayesRisk(float(bayes.priors @ confusion.risks(losses)))
    scale = float(abs(losses).max()) or 1.0
    return BayesRisk(scale * integrate_risk(bayes, losses / scale), scale * ACCURACY)

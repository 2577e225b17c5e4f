"""Each class's error in a problem, under the rule that is set: P(another class is decided | C_k)."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ...arrays import Floats, Integers
from ...models.decision import Decision
from ...progress import tracked
from .model import ProblemModel
from .overlap import decision_regions, region_shares, weighted_normals
from .problem import GivenProblem
from .quadratic_form import QuadraticForm
from .ratio import SmoothRatio, SteppedRatio, likelihood_ratio, value_probabilities
from .rays import decision_shares

BATCH = 2**14  # combinations of values


@dataclass(frozen=True, eq=False)
class Confusion:
    shares: Floats  # (K, K + 1): within each class, the probability of deciding each class, and last of declining
    accuracy: float = 0.0  # 0 if it is exact

    @property
    def errors(self) -> Floats:
        """(K,). Declining is no error."""
        decided = self.shares[:, :-1]
        return (decided * (1 - np.eye(len(decided)))).sum(axis=1)

    def risks(self, losses: Floats) -> Floats:
        """(K,): the expected loss within each class."""
        return (self.shares[:, : losses.shape[1]] * losses).sum(axis=1)


@lru_cache(maxsize=4)
def confusion(model: ProblemModel) -> Confusion:
    """It is exact but for three or more classes, or mixtures, that differ in three or more dimensions."""
    found = exact_confusion(model, model.decision)
    if found:
        return found
    bayes = model.given_bayes
    shares = np.zeros((len(model.classes), len(model.classes) + 1))
    accuracies = []
    for k in tracked(range(len(model.classes))):
        for weight, normal in weighted_normals(bayes.densities[k]):
            own, accuracy = decision_shares(bayes, model.decision, normal)
            shares[k] += weight * own
            accuracies.append(accuracy)
    return Confusion(shares.clip(0, 1), max(accuracies))


def exact_confusion(model: ProblemModel, decision: Decision) -> Confusion | None:
    """For categories, one feature, or two Gaussians. These are quick as well."""
    problem = model.problem
    if problem.levels:
        return _of_tables(problem, decision)
    if len(problem.features) == 1:
        regions = decision_regions(model.given_bayes, decision)
        return _gathered(region_shares(model.given_bayes, regions), np.array([region.choice for region in regions]))
    if len(problem.classes) == 2 and not problem.has_mixtures:
        return _of_two_gaussians(model, decision)
    return None


def ratio_of(model: ProblemModel) -> SmoothRatio | SteppedRatio:
    """Of the positive class against the other."""
    return likelihood_ratio(*(model.problem.classes[k] for k in model.pair))


def _gathered(shares: Floats, choices: Integers) -> Confusion:
    """From each class's shares (K, N) of some regions, and what is decided in each. No answer counts as declining."""
    declining = len(shares)
    columns = np.where(choices < 0, declining, choices)
    return Confusion(np.array([np.bincount(columns, own, declining + 1) for own in shares]))


def _of_tables(problem: GivenProblem, decision: Decision) -> Confusion:
    shares = np.array([value_probabilities(given) for given in problem.classes])
    priors = np.array(problem.priors, float)[:, None]
    choices = []
    for start in tracked(range(0, shares.shape[1], BATCH)):
        with np.errstate(divide="ignore"):
            choices.append(decision.choose(np.log(priors * shares[:, start : start + BATCH])))
    return _gathered(shares, np.concatenate(choices))


def _of_two_gaussians(model: ProblemModel, decision: Decision) -> Confusion:
    """The decision depends on the log likelihood ratio alone, so the regions are intervals of that."""
    log_priors = model.given_bayes.log_priors
    ratio = likelihood_ratio(*model.problem.classes)
    cuts = decision.thresholds(0, 1)
    if not (isinstance(ratio, SmoothRatio) and cuts and np.isfinite(log_priors).all()):  # one decision everywhere
        return _gathered(np.ones((2, 1)), decision.choose(log_priors[:, None]))
    inside = np.array([cuts[0] - 1, *((low + high) / 2 for low, high in pairwise(cuts)), cuts[-1] + 1])
    choices = decision.choose(np.array([inside, np.zeros(len(inside))]))
    levels = [-np.inf, *(z - log_priors[0] + log_priors[1] for z in cuts), np.inf]
    shares = [[_between(form, *ends) for ends in pairwise(levels)] for form in (ratio.positive, ratio.negative)]
    return _gathered(np.array(shares), choices)


def _between(form: QuadraticForm, low: float, high: float) -> float:
    """From the nearer tail, so that a small probability is not rounded away beside 1."""
    if low > form.mean:
        return form.above(low) - form.above(high)
    return form.below(high) - form.below(low)

"""What a generative model adds: a prior and a density for each class, joined by Bayes' rule."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats, Integers
from ..language import N_
from ..notices import Notice, Refusal
from .estimate import Estimate, Training
from .spec import ModelSpec

if TYPE_CHECKING:
    from .gaussian import Gaussian


class Generative(Estimate):
    priors: Floats  # (K,)
    log_likelihoods: Floats  # (K,): Σ ln p(x | C) over each class's own training rows

    @cached_property
    def log_priors(self) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.priors)

    @abstractmethod
    def log_densities(self, rows: Floats) -> Floats:
        """(N, K): ln p(x | C) in full, with missing features integrated out."""

    @abstractmethod
    def sample(self, k: int, count: int, random: np.random.Generator) -> Floats:
        """(count, D): new rows drawn from class k."""

    @abstractmethod
    def gaussian_part(self) -> tuple[list[int], Gaussian] | None:
        """The columns that are Gaussian, and the model over those alone."""

    def prior_count(self, spec: ModelSpec) -> int:
        return len(self.priors) - 1 if spec.priors in ("frequency", "smoothed") else 0


def prior_weights(spec: ModelSpec, classes: Sequence[str], counts: Integers) -> Floats:
    """(K,): what the priors are in proportion to."""
    if isinstance(spec.priors, dict):
        return np.array([spec.priors[name] for name in classes], float)
    if spec.priors == "equal":
        return np.ones(len(classes))
    return counts + (spec.alpha if spec.priors == "smoothed" else 0.0)


def class_priors(training: Training) -> Floats:
    """(K,): P(C), by the rule in the settings."""
    if isinstance(training.spec.priors, dict):
        _check_given(training.spec.priors, training)
    weights = prior_weights(training.spec, training.classes, training.moments.counts)
    weights = weights / weights.max() if weights.max() > 1e300 else weights  # so that the sum stays finite
    return weights / weights.sum()


def _check_given(rule: dict[str, float], training: Training) -> None:
    if absent := [name for name in training.classes if name not in rule]:
        wording = N_("No prior is given for {names}. Give every class a weight; 0 rules a class out.")
        raise Refusal("bad-setting", wording, names=absent)
    if not any(rule[name] for name in training.classes):
        raise Refusal("bad-setting", N_("Every prior is 0. Give at least one class with points a prior above 0."))
    if ruled_out := [name for name in training.classes if rule[name] == 0]:
        wording = N_("A prior of 0 rules out {names}. The log odds are then infinite, so there is no w and b.")
        training.notices.append(Notice("zero-prior", wording, names=ruled_out))

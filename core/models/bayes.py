"""Bayes' rule: the one generative classifier.

    P(C_k | x) = P(C_k) p(x | C_k) / Σ_j P(C_j) p(x | C_j)

A generative model is a choice of the density p(x | C), and a way to estimate it. The rest is here.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from ..arrays import Floats, Integers, read_only
from ..caching import cached_property
from ..data.moments import Moments
from .classifier import Classifier, Projection, Training
from .decision import COSTS
from .densities.density import Density
from .options import Number, Option, Settings
from .quadratic import Quadratic

# P(C): how likely each class is before x is seen.

PRIORS = Number(
    "priors",
    "Priors",
    "frequency",
    by="class",
    rules={"frequency": "Counted", "equal": "Equal", "smoothed": "Smoothed"},
)
ALPHA = Number("alpha", "Smoothing α", 1.0)
PRIOR_ALPHA = replace(ALPHA, applies=lambda spec: spec.priors == "smoothed")  # for a model that counts nothing else


def prior_weights(spec: Settings, classes: Sequence[str], counts: Integers) -> Floats:
    """(K,): what the priors are in proportion to."""
    if isinstance(spec.priors, Mapping):
        return np.array([spec.priors[name] for name in classes], float)
    if spec.priors == "equal":
        return np.ones(len(classes))
    if spec.priors == "smoothed":
        return counts + spec.alpha
    return counts.astype(float)


def normalised(weights: Floats) -> Floats:
    if weights.max() > 1e300:  # their sum would overflow
        weights = weights / weights.max()
    return weights / weights.sum()


def learnt_priors(spec: Settings, classes: int) -> int:
    """The number of free parameters among the priors."""
    return classes - 1 if spec.priors in ("frequency", "smoothed") else 0


@dataclass(frozen=True, eq=False)
class Bayes(Classifier):
    """As it stands, its parameters are given. A subclass learns them, in `fit`."""

    name = "bayes"
    title = "Bayes' rule"
    generative = True
    options: ClassVar[tuple[Option, ...]] = (PRIORS, PRIOR_ALPHA, COSTS)

    priors: Floats  # (K,)
    densities: tuple[Density, ...]  # (K,)

    def scores(self, rows: Floats) -> Floats:
        """(N, K): ln P(C) + ln p(x | C). Their softmax is Bayes' rule."""
        return self.log_priors + self.log_densities(rows)

    @cached_property
    def log_priors(self) -> Floats:
        with np.errstate(divide="ignore"):
            return read_only(np.log(self.priors))

    def log_densities(self, rows: Floats) -> Floats:
        """(N, K): ln p(x | C), with missing features integrated out."""
        return np.array([density.log_pdf_with_gaps(rows) for density in self.densities]).T

    def log_likelihoods(self, training: Training) -> Floats:
        """(K,): Σ ln p(x | C) over each class's own rows."""
        rows, labels = training.arrays()
        return np.array([density.log_pdf(rows[labels == k]).sum() for k, density in enumerate(self.densities)])

    def left_out_log_densities(self, spec: Settings, moments: Moments, k: int, rows: Floats) -> Floats | None:
        """(n, K): for training rows of class k, ln p(x | C) as a fit without that row would give it, up to a term
        for each row. NaN for a row that needs such a fit, and None if the model has no closed form.
        """
        return None

    def yardsticks(self, spec: Settings, counts: Sequence[int]) -> Sequence[Density]:
        """What each class's typicality is measured by, after a fit to so many rows of each."""
        return self.densities

    def marginal(self, columns: Sequence[int]) -> Self:
        """The classifier that sees only these features."""
        return replace(self, densities=tuple(density.marginal(columns) for density in self.densities))

    def projected(self, projection: Projection) -> Bayes | None:
        directions = projection.directions
        picks_two_features = np.count_nonzero(directions) == 2 and (directions.sum(axis=0) == 1).all()
        if picks_two_features and not projection.offset.any():
            return self.marginal(directions.argmax(axis=0).tolist())
        densities = []
        for density in self.densities:
            on_plane = density.projected(directions, projection.offset)
            if on_plane is None:
                return None
            densities.append(on_plane)
        return replace(self, densities=tuple(densities))

    def discriminant(self, k: int) -> Quadratic | None:
        log_density = self.densities[k].quadratic()
        if log_density is None:
            return None
        score = log_density.plus(self.log_priors[k])
        return score if score.finite else None

    def discriminants_about(self, origin: Floats) -> list[Quadratic] | None:
        scores = []
        for density, log_prior in zip(self.densities, self.log_priors, strict=True):
            log_density = density.quadratic(origin)
            if log_density is None:
                return None
            scores.append(log_density.plus(log_prior))
        return scores

    def parameter_count(self, spec: Settings) -> int:
        """Each class's are counted, so a model whose classes share some must count for itself."""
        in_densities = sum(density.parameter_count for density in self.densities)
        return in_densities + learnt_priors(spec, len(self.priors))

    @classmethod
    def fit(cls, training: Training) -> Self:
        raise NotImplementedError(f"{cls.__name__} does not say how its densities are estimated")


def as_bayes(classifier: Classifier | None) -> Bayes | None:
    """The classifier with its priors and densities, if it is generative."""
    return classifier if isinstance(classifier, Bayes) else None

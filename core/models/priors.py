"""P(C): how likely each class is before x is seen."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats, Integers
from .options import Number, Settings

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

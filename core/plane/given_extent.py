"""The part of the plane that shows a problem's distributions."""

from collections.abc import Sequence

import numpy as np

from ..analysis.document import Bounds
from ..arrays import Floats
from ..fitting.problems.problem import GivenProblem

DEVIATIONS = 3.5  # shown on each side of a mean
HEADROOM = 1.2  # above the highest curve, for the labels of the thresholds
FOOTROOM = 0.12  # of that height, below the curves, for samples and the probe
MOST_UNLIKE = 4  # the ratio of two features' ranges
LARGEST = 9e151


def given_extent(problem: GivenProblem, features: Sequence[int]) -> Bounds:
    """With one feature, the height is P(C) p(x | C)."""
    sides = [side for j in features for side in _range(problem, j)]
    if len(features) == 1:
        top = min(HEADROOM * _highest_joint(problem, features[0]), LARGEST)
        sides += [-FOOTROOM * top, top]
    return Bounds(*sides) if sides[0] < sides[1] and sides[2] < sides[3] else Bounds()


def has_like_scales(problem: GivenProblem) -> bool:
    """Whether its Gaussians fill enough of a plot on which a unit is as long across as it is up."""
    spans = [high - low for low, high in (_range(problem, j) for j in range(len(problem.features)))]
    return not problem.levels and max(spans) <= MOST_UNLIKE * min(spans)


def _range(problem: GivenProblem, j: int) -> tuple[float, float]:
    if problem.levels:
        return -0.5, len(problem.levels[j]) - 0.5
    means = np.array([own.mean[j] for own in problem.classes], float)
    reaches = np.maximum(DEVIATIONS * _deviations(problem, j), 1e-11 * abs(means))
    return max(float((means - reaches).min()), -LARGEST), min(float((means + reaches).max()), LARGEST)


def _deviations(problem: GivenProblem, j: int) -> Floats:
    return np.sqrt(np.array([own.covariance[j][j] for own in problem.classes], float))


def _highest_joint(problem: GivenProblem, j: int) -> float:
    priors = np.array([own.prior for own in problem.classes], float)
    if problem.levels:
        peaks = np.array([max(own.probabilities[j]) for own in problem.classes], float)
    else:
        peaks = 1 / (np.sqrt(2 * np.pi) * _deviations(problem, j))
    return float((priors / priors.sum() * peaks).max())

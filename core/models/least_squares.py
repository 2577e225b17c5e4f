"""Least squares on class indicators: fit 1 for a class's own rows and 0 for the rest; the largest wins.

It is here as a warning. The squared error punishes a point that is far on the right side as much as one
that is wrong, so such points pull the boundary. Its scores are not probabilities.
"""

from typing import Self

import numpy as np

from ..arrays import Floats
from .linear import Linear, regress
from .training import Training


class LeastSquares(Linear):
    name = "least-squares"
    title = "Least squares"
    output = "score"

    @classmethod
    def fit(cls, training: Training) -> Self:
        indicators = np.eye(len(training.classes))
        return cls(training.moments.centre, *regress(training.moments, indicators))

    def outputs(self, scores: Floats) -> Floats:
        return scores

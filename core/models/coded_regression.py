"""Regression on the class numbers 1…K, rounded to the nearest.

It is here as a warning: numbering claims that class 2 lies between classes 1 and 3, so the answer changes
with the order of the classes. Its score ŷ is not a probability.
"""

from typing import Self

import numpy as np

from ..arrays import Floats
from .linear import Linear, regress
from .options import Settings
from .quadratic import Quadratic
from .training import Training


class CodedRegression(Linear):
    name = "coded-regression"
    title = "Coded regression"
    output = "number"

    @classmethod
    def fit(cls, training: Training) -> Self:
        numbers = np.arange(1.0, len(training.classes) + 1)
        w, mean = regress(training.moments, numbers[None, :])
        # The nearest number k has the largest −½ (ŷ − k)², and so the largest k ŷ − ½ k². Less the first
        # class's score, that is (k − 1) ŷ − ½ (k² − 1); the second class's score is ŷ − 1.5.
        steps = numbers - 1
        return cls(training.moments.centre, steps[:, None] * w, steps * mean - (numbers**2 - 1) / 2)

    def outputs(self, scores: Floats) -> Floats:
        """(N, 1): ŷ."""
        return scores[:, 1:2] + 1.5

    @property
    def fitted_number(self) -> Quadratic:
        """ŷ as w·x + b."""
        return self.discriminant(1).plus(1.5)

    def parameter_count(self, spec: Settings) -> int:
        return self.weights.shape[1] + 1

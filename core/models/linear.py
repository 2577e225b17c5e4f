"""The models that learn w and b directly: what they have in common, and the two that do so by least squares."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arrays import Floats
from ..data.moments import Moments
from .classifier import Classifier, Projection, Size, Training
from .covariance import SINGULAR
from .options import Settings
from .quadratic import Quadratic


@dataclass(frozen=True, eq=False)
class Linear(Classifier):
    """Scores W (x − centre) + biases. Measuring from the mean of the rows keeps values near 1e9 exact."""

    centre: Floats  # (D,)
    weights: Floats  # (K, D)
    biases: Floats  # (K,)

    def scores(self, rows: Floats) -> Floats:
        return (self.weights @ (rows - self.centre).T + self.biases[:, None]).T

    def partial_scores(self, rows: Floats) -> Floats:
        """With no density to integrate, a missing feature is held at its mean."""
        return self.scores(np.where(np.isnan(rows), self.centre, rows))

    def discriminant(self, k: int) -> Quadratic:
        return Quadratic(self.weights[k], float(self.biases[k] - self.weights[k] @ self.centre))

    def discriminants_about(self, origin: Floats) -> list[Quadratic]:
        at_origin = self.scores(origin[None])[0]
        return list(map(Quadratic, self.weights, at_origin.tolist()))

    def marginal(self, columns: Sequence[int]) -> Linear:
        return replace(self, centre=self.centre.take(columns), weights=self.weights.take(columns, axis=1))

    def projected(self, projection: Projection) -> Linear:
        """A slice through the mean row."""
        centre = self.centre @ projection.directions + projection.offset
        return replace(self, centre=centre, weights=self.weights @ projection.inverse.T)

    @classmethod
    def cost(cls, spec: Settings, size: Size) -> float:
        return 0.0  # least squares needs only the moments

    def parameter_count(self, spec: Settings) -> int:
        classes, width = self.weights.shape
        return (classes - 1) * (width + 1)  # the last class's numbers follow from the others'


def standard_units(moments: Moments) -> Floats:
    """(D,): each column's standard deviation, or 1 if it is constant."""
    return np.where(moments.deviations > 0, moments.deviations, 1.0)


def principal_axes(moments: Moments) -> tuple[Floats, Floats]:
    """Axes P (D, d) such that (x − centre) P is the standardised x turned to be uncorrelated; and the
    scatter (d,) along each.

    Directions in which the rows do not vary are dropped, which gives the shortest w where many would fit.
    """
    scales = standard_units(moments)
    scatter = moments.scatters.sum(0) + moments.between
    eigenvalues, axes = np.linalg.eigh(scatter / scales / scales[:, None])
    varying = eigenvalues > SINGULAR * moments.counts.sum()
    return axes[:, varying] / scales[:, None], eigenvalues[varying]


def principal_axes_of_rows(rows: Floats, moments: Moments) -> tuple[Floats, Floats]:
    """The same for few rows Z, from the N × N matrix Z Zᵀ, which has the eigenvalues of Zᵀ Z."""
    scales = standard_units(moments)
    Z = (rows - moments.centre) / scales
    eigenvalues, combinations = np.linalg.eigh(Z @ Z.T)
    varying = eigenvalues > SINGULAR * eigenvalues.sum()
    axes = Z.T @ (combinations[:, varying] / np.sqrt(eigenvalues[varying]))
    return axes / scales[:, None], eigenvalues[varying]


def regress(moments: Moments, targets: Floats) -> tuple[Floats, Floats]:
    """Least squares for targets (T, K) that depend on the class alone: weights (T, D) and means (T,).

    The normal equations S w = Σ (x − centre) t need only the moments, because t is constant in a class.
    """
    axes, eigenvalues = principal_axes(moments)
    products = targets @ (moments.counts[:, None] * (moments.means - moments.centre))
    weights = (products @ axes / eigenvalues) @ axes.T
    means = targets @ moments.counts / moments.counts.sum()
    return weights, means


class LeastSquares(Linear):
    """Least squares on class indicators: fit 1 for a class's own rows and 0 for the rest; the largest wins.

    It is here as a warning. The squared error punishes a point that is far on the right side as much as one
    that is wrong, so such points pull the boundary. Its scores are not probabilities.
    """

    name = "least-squares"
    title = "Least squares"
    output = "score"

    @classmethod
    def fit(cls, training: Training) -> Self:
        indicators = np.eye(len(training.classes))
        weights, biases = regress(training.moments, indicators)
        return cls(training.moments.centre, weights, biases)

    def outputs(self, scores: Floats) -> Floats:
        return scores


class CodedRegression(Linear):
    """Regression on the class numbers 1…K, rounded to the nearest.

    It is here as a warning: numbering claims that class 2 lies between classes 1 and 3, so the answer changes
    with the order of the classes. Its score ŷ is not a probability.
    """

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
        weights = steps[:, None] * w
        biases = steps * mean - (numbers**2 - 1) / 2
        return cls(training.moments.centre, weights, biases)

    def outputs(self, scores: Floats) -> Floats:
        """(N, 1): ŷ."""
        return scores[:, 1:2] + 1.5

    @property
    def fitted_number(self) -> Quadratic:
        """ŷ as w·x + b."""
        return self.discriminant(1).plus(1.5)

    def parameter_count(self, spec: Settings) -> int:
        return self.weights.shape[1] + 1

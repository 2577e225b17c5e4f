"""The digits that a formula's coefficients need, so that it gives the model's answers when applied as printed.

A weight that is rounded by δ changes the score by δ·x. So each weight needs the more decimal places, the larger its
feature is. Significant digits are no guide: the terms may be in the thousands, and cancel to a score near 1.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..content.elements import Content, Paragraph, Precise, Term
from ..content.numbers import MOST_DIGITS, figure, shared_resolution, shows_exactly
from ..data.moments import Moments
from ..fitting.model import Model
from ..language import _
from ..models.densities.normal import Normal
from ..models.linear import Linear
from ..models.quadratic import Quadratic
from .arithmetic import as_term

COARSEST_STEP = 0.02  # for a few points, which people work through on paper
FINEST_STEP = 1e-5
MOST_COMPARED = 12  # features, whose coefficients settle the decimal places of a function


@dataclass(frozen=True, eq=False)
class Digits:
    sizes: Floats  # (D,): about the largest |x| of each feature
    step: float  # the most that the last digit of one coefficient may be worth in the score
    shared: float = math.inf  # the resolution that gives one function's coefficients the same decimal places

    @classmethod
    def of_rows(cls, moments: Moments) -> Digits:
        sizes = _positive(abs(moments.centre) + 2 * moments.deviations)
        return cls(sizes, _step(int(moments.counts.sum()), len(sizes)))

    @classmethod
    def of_kept(cls, model: Model) -> Digits:
        """For a function of the features that the model keeps."""
        if model.moments is not None:
            return cls.of_rows(model.moments)
        sizes = _sizes_without_rows(model)
        return cls(sizes, _step(sum(model.counts), len(sizes)))

    @classmethod
    def of(cls, model: Model) -> Digits:
        """For a function of all the model's `terms`. A word counts as a feature of size 1."""
        kept = cls.of_kept(model)
        sizes = np.ones(len(model.features))
        sizes[model.pipeline.drop.kept] = kept.sizes
        if model.bags:
            others = [j for j, name in enumerate(model.features) if name not in model.bags]
            sizes = np.append(sizes[others], np.ones(len(model.terms) - len(others)))
        return replace(kept, sizes=sizes)

    def for_function(self, z: Quadratic) -> Digits:
        """With the same decimal places for A, w and b, unless they are too unlike in size."""
        coefficients = [*self.weights(z.w)[:MOST_COMPARED], self.constant(z.b)]
        if z.A is not None:
            diagonal = z.A if z.A.ndim == 1 else z.A.diagonal()
            coefficients += [self.product_weight(a, j, j) for j, a in enumerate(diagonal[:MOST_COMPARED].tolist())]
        return replace(self, shared=shared_resolution(coefficients))

    def constant(self, b: float) -> Precise:
        return Precise(b, min(self.step, self.shared))

    def weights(self, w: Floats) -> list[Precise]:
        return list(map(Precise, w.tolist(), np.minimum(self.step / self.sizes, self.shared).tolist()))

    def linear(self, w: Floats, b: float) -> list[Precise]:
        """The weights, and then the constant."""
        return [*self.weights(w), self.constant(b)]

    def product_weight(self, value: float, i: int, j: int) -> Precise:
        """The coefficient of x_i x_j."""
        return Precise(value, min(self.step / float(self.sizes[i]) / float(self.sizes[j]), self.shared))

    def vector(self, w: Floats) -> Term:
        return as_term(w, np.minimum(self.step / self.sizes, self.shared))

    def square(self, A: Floats) -> Term:
        """A in full, or its diagonal."""
        steps = self.step / self.sizes
        if A.ndim == 2:
            steps = steps[:, None]
        return as_term(A, np.minimum(steps / self.sizes, self.shared), diagonal=A.ndim == 1)

    def values(self, x: Floats, w: Floats) -> list[float]:
        """The row that these weights multiply. A value such as 4.8 gains no zeros."""
        values = map(Precise, x.tolist(), (self.step / _positive(abs(w))).tolist())
        return [float(value) if shows_exactly(figure(float(value))) else value for value in values]

    @staticmethod
    def lost_digits_note(functions: Sequence[Quadratic | None]) -> Content:
        """Nothing, unless the functions need more digits than a float has."""
        largest = max((abs(function.b) for function in functions if function), default=0.0)
        if largest < COARSEST_STEP * 10 ** (MOST_DIGITS - 1):
            return []
        words = _(
            "The values lie so far from 0 that these coefficients would need over 15 digits, so they cannot be applied "
            "as printed. The model's own answers are not affected. Subtract a constant from the large features."
        )
        return [Paragraph(words)]


def _step(rows: int, features: int) -> float:
    """The more rows, the nearer to the boundary one of them lies. The more features, the more roundings add up."""
    return min(max(1 / max(rows * features, 1), FINEST_STEP), COARSEST_STEP)


def _sizes_without_rows(model: Model) -> Floats:
    """Of a given model, or one that was read from a file."""
    if isinstance(model.classifier, Linear):
        return 2 * abs(model.classifier.centre) + 1
    sizes = np.ones(len(model.pipeline.kept_names))
    for factor in model.kept_factors:
        normals = [density for density in factor.densities if isinstance(density, Normal)]
        if normals:
            reaches = [abs(normal.mean) + 2 * np.sqrt(normal.covariance.variances) for normal in normals]
            sizes[factor.positions] = np.max(reaches, axis=0)
    return sizes


def _positive(sizes: Floats) -> Floats:
    return np.where(sizes > 1e-150, sizes, 1.0)

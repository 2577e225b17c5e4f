"""A linear or quadratic function of x."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats


@dataclass(frozen=True, eq=False)
class Quadratic:
    """xᵀAx + w·x + b"""

    w: Floats  # (D,)
    b: float
    A: Floats | None = None  # (D, D), or its diagonal (D,); None when the function is linear

    def __sub__(self, other: Quadratic) -> Quadratic:
        first, second = (np.zeros(len(self.w)) if A is None else A for A in (self.A, other.A))
        if first.ndim != second.ndim:
            first, second = self.matrix, other.matrix
        A = first - second
        return Quadratic(self.w - other.w, self.b - other.b, A if A.any() else None)

    def plus(self, constant: float) -> Quadratic:
        return Quadratic(self.w, float(self.b + constant), self.A)

    @property
    def matrix(self) -> Floats:
        """A in full."""
        if self.A is None:
            return np.zeros((len(self.w), len(self.w)))
        return np.diag(self.A) if self.A.ndim == 1 else self.A

    @property
    def finite(self) -> bool:
        return bool(np.isfinite(self.b) and np.isfinite(self.w).all())

    def padded(self, positions: Sequence[int], width: int) -> Quadratic:
        """As a function of `width` features, of which its own stand at these positions."""
        w = np.zeros(width)
        w[positions] = self.w
        if self.A is None:
            return Quadratic(w, self.b)
        A = np.zeros((width,) * self.A.ndim)
        A[np.ix_(*[positions] * self.A.ndim)] = self.A
        return Quadratic(w, self.b, A)

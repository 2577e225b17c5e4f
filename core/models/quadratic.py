"""A linear or quadratic function of x."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, padded_with_zeros


@dataclass(frozen=True, eq=False)
class Quadratic:
    """xᵀAx + w·x + b"""

    w: Floats  # (D,)
    b: float
    A: Floats | None = None  # (D, D), or its diagonal (D,); None when the function is linear

    def __sub__(self, other: Quadratic) -> Quadratic:
        if self._is_diagonal and other._is_diagonal:
            A = self._diagonal - other._diagonal
        else:
            A = self.matrix - other.matrix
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
    def _is_diagonal(self) -> bool:
        return self.A is None or self.A.ndim == 1

    @property
    def _diagonal(self) -> Floats:
        """A, if it is diagonal."""
        return np.zeros(len(self.w)) if self.A is None else self.A

    @property
    def finite(self) -> bool:
        return bool(np.isfinite(self.b) and np.isfinite(self.w).all())

    def padded(self, positions: Sequence[int], width: int) -> Quadratic:
        """As a function of `width` features, of which its own stand at these positions."""
        w = padded_with_zeros(self.w, positions, width)
        if self.A is None:
            return Quadratic(w, self.b)
        return Quadratic(w, self.b, padded_with_zeros(self.A, positions, width))

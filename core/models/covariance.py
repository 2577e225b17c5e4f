"""A covariance matrix: estimating one from a scatter, and computing with it through its Cholesky factor."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Integers
from .spec import Shape

FLAT = 1e-12  # a correlation matrix with an eigenvalue under this has no usable inverse


@dataclass(frozen=True, eq=False)
class Covariance:
    values: Floats  # Σ: (D, D), or (D,) when it is diagonal
    flat: bool = False  # whether an imaginary point had to be added

    @classmethod
    def estimate(
        cls, scatter: Floats, count: Integers, spent: Integers | int, shape: Shape, spread: Floats
    ) -> Covariance:
        """Σ = S / (n − spent), where `spent` is 0 for maximum likelihood. The counts are by column.

        Flat points have no such estimate. A tiny ridge would make their class invisible, and a
        pseudo-inverse would discard a feature that separates perfectly. So they get one imaginary point
        of spread r instead: Σ = (S + diag(r²)) / (n + 1).
        """
        divisor = np.maximum(count - spent, 1)
        if shape == "full":
            if is_flat(scatter):
                added = np.maximum(spread**2, FLAT * np.diagonal(scatter))  # or a point at 1e12 would round r away
                return cls((scatter + np.diag(added)) / (count + 1), flat=True)
            return cls(scatter / divisor)
        flat = scatter == 0 if shape == "diagonal" else np.full(len(scatter), not scatter.any())
        variances = np.where(flat, spread**2 / (count + 1), scatter / divisor)
        if shape == "spherical":
            variances = np.full(len(variances), variances.mean())
        return cls(variances, bool(flat.any()))

    @property
    def diagonal(self) -> bool:
        return self.values.ndim == 1

    @property
    def matrix(self) -> Floats:
        return np.diag(self.values) if self.diagonal else self.values

    @property
    def variances(self) -> Floats:
        return self.values if self.diagonal else np.diagonal(self.values)

    @cached_property
    def root(self) -> Floats:
        """L, with Σ = L Lᵀ; the standard deviations when Σ is diagonal."""
        return np.sqrt(self.values) if self.diagonal else np.linalg.cholesky(self.values)

    @cached_property
    def whitener(self) -> Floats:
        """W, with Lᵀ W = I, so that (x − μ) W has unit covariance. One solve then serves every row."""
        # Lᵀ is upper triangular, so this is back substitution: no row is ever swapped.
        return 1 / self.root if self.diagonal else np.linalg.solve(self.root.T, np.eye(len(self.root)))

    @cached_property
    def log_determinant(self) -> float:
        return 2 * float(np.log(self.root if self.diagonal else np.diagonal(self.root)).sum())

    @cached_property
    def precision(self) -> Floats:
        """Σ⁻¹, in the shape of `values`. It is for showing; densities go through `whiten`."""
        return 1 / self.values if self.diagonal else self.whitener @ self.whitener.T

    def whiten(self, gaps: Floats) -> Floats:
        return gaps * self.whitener if self.diagonal else gaps @ self.whitener

    def solve(self, vectors: Floats) -> Floats:
        """Σ⁻¹ v, for a vector or for each row."""
        return vectors / self.values if self.diagonal else self.whiten(vectors) @ self.whitener.T

    def distances(self, gaps: Floats) -> Floats:
        """(N,): the squared Mahalanobis length (x − μ)ᵀ Σ⁻¹ (x − μ) of each row of gaps x − μ."""
        white = self.whiten(gaps)
        return np.einsum("nd,nd->n", white, white)

    def scatter_distance(self, scatter: Floats) -> float:
        """tr(Σ⁻¹ S): the sum of the squared lengths of the rows whose scatter is S."""
        return float((self.precision * scatter).sum())

    def colour(self, noise: Floats) -> Floats:
        """Turns rows of unit covariance into rows of this covariance."""
        return noise * self.root if self.diagonal else noise @ self.root.T

    def marginal(self, columns: Sequence[int]) -> Covariance:
        kept = list(columns)
        return Covariance(self.values[kept] if self.diagonal else self.values[np.ix_(kept, kept)], self.flat)

    def projected(self, directions: Floats) -> Covariance:
        """The covariance Pᵀ Σ P of x P, for directions P (D, d)."""
        left = directions.T * self.values if self.diagonal else directions.T @ self.values
        product = left @ directions
        return Covariance((product + product.T) / 2, self.flat)


def is_flat(scatter: Floats) -> bool:
    """Whether the points lie in fewer dimensions than they have features, whatever the units."""
    scales = np.sqrt(np.diagonal(scatter))
    return not scales.all() or bool(np.linalg.eigvalsh(scatter / scales / scales[:, None])[0] < FLAT)

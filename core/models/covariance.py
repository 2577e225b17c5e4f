"""A covariance matrix: computing with it through its Cholesky factor, and repairing a singular one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, ReadOnlyArrays, read_only
from ..caching import cached_property

Shape = Literal["full", "diagonal", "spherical"]

SINGULAR = 1e-12  # a correlation matrix with an eigenvalue under this has no usable inverse


@dataclass(frozen=True, eq=False)
class Covariance(ReadOnlyArrays):
    values: Floats  # Σ: (D, D), or (D,) when it is diagonal
    repaired: bool = False  # whether the estimate was singular, and got an imaginary point

    def equals(self, other: Covariance) -> bool:
        return self is other or (type(other) is Covariance and np.array_equal(self.values, other.values))

    @property
    def diagonal(self) -> bool:
        return self.values.ndim == 1

    @property
    def matrix(self) -> Floats:
        return np.diag(self.values) if self.diagonal else self.values

    @property
    def variances(self) -> Floats:
        return self.values if self.diagonal else self.values.diagonal()

    @cached_property
    def root(self) -> Floats:
        """L, with Σ = L Lᵀ; the standard deviations when Σ is diagonal."""
        return read_only(np.sqrt(self.values) if self.diagonal else np.linalg.cholesky(self.matrix))

    @cached_property
    def whitener(self) -> Floats:
        """W, with Lᵀ W = I, so that (x − μ) W has unit covariance. One solve then serves every row."""
        if self.diagonal:
            return read_only(1 / self.root)
        # Lᵀ is upper triangular, so this is back substitution: no row is ever swapped.
        return read_only(np.linalg.inv(self.root.T))

    @cached_property
    def log_determinant(self) -> float:
        return 2 * float(np.log(self.root if self.diagonal else self.root.diagonal()).sum())

    @cached_property
    def precision(self) -> Floats:
        """Σ⁻¹, in the shape of `values`. It is for showing; densities go through `whiten`."""
        return read_only(1 / self.values if self.diagonal else self.whitener @ self.whitener.T)

    def whiten(self, deviations: Floats) -> Floats:
        return deviations * self.whitener if self.diagonal else transformed(deviations, self.whitener)

    def solve(self, vectors: Floats) -> Floats:
        """Σ⁻¹ v, for a vector or for each row."""
        return vectors / self.values if self.diagonal else self.whiten(vectors) @ self.whitener.T

    def squared_distances(self, deviations: Floats) -> Floats:
        """(N,): the squared Mahalanobis distance (x − μ)ᵀ Σ⁻¹ (x − μ) of each row x − μ."""
        white = self.whiten(deviations)
        return np.einsum("nd,nd->n", white, white)

    def trace_with(self, scatter: Floats) -> float:
        """tr(Σ⁻¹ S): the sum of the squared distances of the rows whose scatter is S."""
        return float((self.precision * scatter).sum())

    def unwhiten(self, noise: Floats) -> Floats:
        """Turns rows of unit covariance into rows of this covariance."""
        return noise * self.root if self.diagonal else noise @ self.root.T

    def marginal(self, columns: Sequence[int]) -> Covariance:
        kept = list(columns)
        return Covariance(self.values[kept] if self.diagonal else self.values[np.ix_(kept, kept)], self.repaired)

    def padded(self, positions: Sequence[int], width: int) -> Covariance:
        """With zeros for some constant features, and its own at these positions."""
        values = np.zeros((width,) * self.values.ndim)
        values[np.ix_(*[positions] * values.ndim)] = self.values
        return Covariance(values, self.repaired)

    def projected(self, directions: Floats) -> Covariance:
        """The covariance Pᵀ Σ P of x P, for directions P (D, d)."""
        left = directions.T * self.values if self.diagonal else directions.T @ self.values
        product = left @ directions
        return Covariance((product + product.T) / 2, self.repaired)


def divisor(count: ArrayLike, ddof: ArrayLike) -> Floats:
    """n − ddof; or 1 where that is not positive, since the scatter is then 0."""
    left = np.subtract(count, ddof)
    return np.where(left > 0, left, 1.0)


def shrunk(sigma: Floats, shrinkage: float) -> Floats:
    """(1 − shrinkage) Σ + shrinkage diag(Σ): the variances stay, and the correlations fade."""
    if shrinkage == 0 or sigma.ndim == 1:
        return sigma
    return (1 - shrinkage) * sigma + shrinkage * np.diag(np.diagonal(sigma))


def usable_covariance(
    sigma: Floats, scatter: Floats, count: Floats, shape: Shape, spread: Floats, by_feature: bool = False
) -> Covariance:
    """The estimate Σ in its shape; or, where it is singular, (S + diag(r²)) / (n + 1).

    That is the estimate with one more, imaginary, point of spread r. A tiny ridge would make a flat class
    invisible instead, and a pseudo-inverse would discard a feature that separates the classes perfectly.
    A full Σ that has no correlations is repaired `by_feature`, as a diagonal one is.
    """
    if shape == "full" and by_feature:
        usable = usable_covariance(np.diagonal(sigma), np.diagonal(scatter), count, "diagonal", spread)
        return Covariance(usable.matrix, usable.repaired)
    if shape == "full":
        if not is_singular(scatter):
            return Covariance(sigma)
        added = np.maximum(spread**2, SINGULAR * np.diagonal(scatter))  # or a point at 1e12 would round r away
        return Covariance((scatter + np.diag(added)) / (count + 1), repaired=True)
    singular = scatter == 0 if shape == "diagonal" else np.full(len(scatter), not scatter.any())
    variances = np.where(singular, spread**2 / (count + 1), sigma)
    if shape == "spherical":
        variances = np.full(len(variances), variances.mean())
    return Covariance(variances, repaired=bool(singular.any()))


def is_singular(scatter: Floats) -> bool:
    """Whether the points lie in fewer dimensions than they have features, whatever the units."""
    scales = np.sqrt(scatter.diagonal())
    return not scales.all() or bool(np.linalg.eigvalsh(scatter / scales / scales[:, None])[0] < SINGULAR)


# Matrix products in pieces too small for BLAS to spread over threads, which cost more than they save at this size.

MULTIPLICATIONS = 2**18  # in one piece
FEWEST_ROWS = 16
NARROW = 64


def product(left: Floats, right: Floats) -> Floats:
    """left (…, n) @ right (n, columns)."""
    if left.size * right.shape[1] <= MULTIPLICATIONS:
        return left @ right
    rows, (inner, columns) = left.reshape(-1, left.shape[-1]), right.shape
    width = min(columns, max(FEWEST_ROWS, MULTIPLICATIONS // (inner * FEWEST_ROWS)))
    height = max(FEWEST_ROWS, MULTIPLICATIONS // (inner * width))
    result, whole = np.empty((len(rows), columns), np.result_type(left, right)), len(rows) // height * height
    pieces, results = rows[:whole].reshape(-1, height, inner), result[:whole].reshape(-1, height, columns)
    for at in range(0, columns, width):
        part = slice(at, at + width)
        np.matmul(pieces, right[:, part], out=results[..., part])
        np.matmul(rows[whole:], right[:, part], out=result[whole:, part])
    return result.reshape(*left.shape[:-1], columns)


def transformed(rows: Floats, square: Floats) -> Floats:
    """rows @ square. With a wide matrix the threads do pay."""
    return product(rows, square) if len(square) <= NARROW else rows @ square

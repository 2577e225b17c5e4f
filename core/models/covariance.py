"""A covariance matrix: computing with it through its Cholesky factor, shrinking it, and repairing a singular one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Integers, ReadOnlyArrays, padded_with_zeros, read_only
from ..caching import cached_property
from ..data.moments import Moments
from . import small_products

Shape = Literal["full", "diagonal", "spherical"]

SINGULAR = 1e-12  # a correlation matrix with an eigenvalue under this has no usable inverse
SAFE_SHRINKAGE = 1e-6  # no eigenvalue of shrunk correlations is under the shrinkage, and this is far above SINGULAR
MANY_FEATURES = 64  # beyond this, a product with a D × D matrix is worth BLAS's threads


@dataclass(frozen=True, eq=False)
class Covariance(ReadOnlyArrays):
    values: Floats  # Σ: (D, D), or (D,) when it is diagonal
    repaired: bool = False  # whether the estimate was singular, and got an imaginary point

    def equals(self, other: Covariance) -> bool:
        if self is other:
            return True
        return type(other) is Covariance and np.array_equal(self.values, other.values)

    @property
    def diagonal(self) -> bool:
        return self.values.ndim == 1

    @property
    def matrix(self) -> Floats:
        return np.diag(self.values) if self.diagonal else self.values

    @property
    def variances(self) -> Floats:
        return self.values if self.diagonal else self.values.diagonal()

    @property
    def _large(self) -> bool:
        return not self.diagonal and len(self.variances) > MANY_FEATURES

    @cached_property
    def root(self) -> Floats:
        """L, with Σ = L Lᵀ; the standard deviations when Σ is diagonal."""
        if self.diagonal:
            return read_only(np.sqrt(self.values))
        return read_only(np.linalg.cholesky(self.matrix))

    @cached_property
    def whitener(self) -> Floats:
        """W, with Lᵀ W = I, so that (x − μ) W has unit covariance. One solve then serves every row."""
        if self.diagonal:
            return read_only(1 / self.root)
        if self._large:  # L is not kept, since only sampling needs it
            return read_only(_inverse_of_triangle(np.linalg.cholesky(self.matrix).T))
        return read_only(_inverse_of_triangle(self.root.T))

    @cached_property
    def log_determinant(self) -> float:
        """ln |Σ| = 2 ln |L|, and the determinant of a triangle is the product of its diagonal."""
        if self._large:  # the diagonal of W is the reciprocal of L's
            return -2 * float(np.log(self.whitener.diagonal()).sum())
        diagonal = self.root if self.diagonal else self.root.diagonal()
        return 2 * float(np.log(diagonal).sum())

    @cached_property
    def precision(self) -> Floats:
        """Σ⁻¹, in the shape of `values`. It is for showing; densities go through `whiten`."""
        if self.diagonal:
            return read_only(1 / self.values)
        return read_only(self.whitener @ self.whitener.T)

    def whiten(self, deviations: Floats) -> Floats:
        """Turns rows x − μ of this covariance into rows of unit covariance."""
        if self.diagonal:
            return deviations * self.whitener
        if len(self.whitener) > MANY_FEATURES:
            return deviations @ self.whitener
        return small_products.product(deviations, self.whitener)

    def times(self, vectors: Floats) -> Floats:
        """Σ v, for each row."""
        return vectors * self.values if self.diagonal else vectors @ self.values

    def solve(self, vectors: Floats) -> Floats:
        """Σ⁻¹ v, for a vector or for each row."""
        if self.diagonal:
            return vectors / self.values
        return self.whiten(vectors) @ self.whitener.T

    def squared_distances(self, deviations: Floats) -> Floats:
        """(N,): the squared Mahalanobis distance (x − μ)ᵀ Σ⁻¹ (x − μ) of each row x − μ."""
        white = self.whiten(deviations)
        return np.einsum("nd,nd->n", white, white)

    def trace_with(self, scatter: Floats) -> float:
        """tr(Σ⁻¹ S): the sum of the squared distances of the rows whose scatter is S."""
        if self._large:  # Σ⁻¹ is not kept
            return float(np.vdot(self.whitener @ self.whitener.T, scatter))
        return float((self.precision * scatter).sum())

    def unwhiten(self, noise: Floats) -> Floats:
        """Turns rows of unit covariance into rows of this covariance."""
        if self.diagonal:
            return noise * self.root
        return noise @ self.root.T

    def marginal(self, columns: Sequence[int]) -> Covariance:
        kept = list(columns)
        if self.diagonal:
            return Covariance(self.values[kept], self.repaired)
        return Covariance(self.values[np.ix_(kept, kept)], self.repaired)

    def padded(self, positions: Sequence[int], width: int) -> Covariance:
        """With zeros for some constant features, and its own at these positions."""
        return Covariance(padded_with_zeros(self.values, positions, width), self.repaired)

    def projected(self, directions: Floats) -> Covariance:
        """The covariance Pᵀ Σ P of x P, for directions P (D, d)."""
        if self.diagonal:
            left = directions.T * self.values
        else:
            left = directions.T @ self.values
        product = left @ directions
        return Covariance((product + product.T) / 2, self.repaired)


def _inverse_of_triangle(upper: Floats) -> Floats:
    """NumPy would take a large one for a full matrix, at several times the work. So it is inverted by halves:

    ⎡A  B⎤⁻¹   ⎡A⁻¹  −A⁻¹ B C⁻¹⎤
    ⎣0  C⎦   = ⎣0          C⁻¹ ⎦
    """
    if len(upper) <= MANY_FEATURES:
        return np.linalg.inv(upper)  # this is back substitution: no row is ever swapped
    half = len(upper) // 2
    first = _inverse_of_triangle(upper[:half, :half])
    second = _inverse_of_triangle(upper[half:, half:])
    inverse = np.zeros(upper.shape)
    inverse[:half, :half] = first
    inverse[:half, half:] = -(first @ upper[:half, half:]) @ second
    inverse[half:, half:] = second
    return inverse


def free_entries(shape: Shape, D: int) -> int:
    """The number of parameters in one Σ."""
    return {"full": D * (D + 1) // 2, "diagonal": D, "spherical": 1}[shape]


def divisor(count: ArrayLike, ddof: ArrayLike) -> Floats:
    """n − ddof; or 1 where that is not positive, since the scatter is then 0."""
    left = np.subtract(count, ddof)
    return np.where(left > 0, left, 1.0)


def shrunk(sigma: Floats, shrinkage: float) -> Floats:
    """(1 − shrinkage) Σ + shrinkage diag(Σ): the variances stay, and the correlations fade."""
    if shrinkage == 0 or sigma.ndim == 1:
        return sigma
    faded = (1 - shrinkage) * sigma
    np.fill_diagonal(faded, faded.diagonal() + shrinkage * sigma.diagonal())
    return faded


def ledoit_wolf(moments: Moments, batches: Iterable[tuple[Floats, Integers, Floats | None]]) -> float:
    """Ledoit and Wolf's (2004) amount of shrinkage: how much of the sample correlations is likely to be chance.

    With z a row less its class's mean, in standard deviations, and R = Σ z zᵀ / N their correlations:

        shrinkage = (Σ ‖z zᵀ − R‖² / N²) / ‖R − I‖²,  at most 1
    """
    N = moments.counts.sum()
    deviations = np.sqrt(moments.squares.sum(axis=0) / N)
    scales = np.divide(1, deviations, out=np.zeros_like(deviations), where=deviations > 0)
    D = np.count_nonzero(scales)

    if moments.residuals is None:
        products = moments.scatters.sum(axis=0) * scales * scales[:, None]
    else:  # Z Zᵀ has the same norm as Zᵀ Z, and is the smaller
        Z = moments.residuals * scales
        products = Z @ Z.T
    squared_norm = ((products / N) ** 2).sum()  # ‖R‖²

    fourth_powers = 0.0  # Σ ‖z‖⁴
    for rows, labels, weights in batches:
        z = (rows - moments.means[labels]) * scales
        terms = (z**2).sum(axis=1) ** 2
        if weights is not None:
            terms *= weights
        fourth_powers += np.nansum(terms)

    chance = (fourth_powers / N - squared_norm) / N  # Σ ‖z zᵀ − R‖² / N²
    correlation = squared_norm - D  # ‖R − I‖²
    if min(chance, correlation) <= 1e-12 * D:  # either is 0 but for rounding
        return 0.0
    return float(min(chance / correlation, 1.0))


def shrink_and_repair(
    sigma: Floats, scatter: Floats | None, count: Floats, shape: Shape, shrinkage: float, spread: Floats
) -> Covariance:
    """Σ, which rests on `count` rows, shrunk and in its shape; or, if it is singular, (S + diag(r²)) / (n + 1).

    That is the estimate with one more, imaginary, point of spread r. A tiny ridge would make a flat class
    invisible instead, and a pseudo-inverse would discard a feature that separates the classes perfectly.
    A blend, by pooling or by shrinkage, has no scatter S of its own, so n Σ stands in for it.
    """
    sigma = shrunk(sigma, shrinkage)
    if shape == "full" and SAFE_SHRINKAGE < shrinkage < 1 and sigma.diagonal().all():
        return Covariance(sigma)
    if scatter is None or 0 < shrinkage < 1:
        scatter = count * sigma
    else:
        scatter = shrunk(scatter, shrinkage)

    if shape != "full":
        return _repair_variances(sigma, scatter, count, shape, spread)
    if shrinkage == 1:  # it has no correlations left, so it is repaired as a diagonal one is
        diagonal = _repair_variances(np.diagonal(sigma), np.diagonal(scatter), count, "diagonal", spread)
        return Covariance(diagonal.matrix, diagonal.repaired)
    if not is_singular(scatter):
        return Covariance(sigma)
    added = np.maximum(spread**2, SINGULAR * np.diagonal(scatter))  # or a point at 1e12 would round r away
    return Covariance((scatter + np.diag(added)) / (count + 1), repaired=True)


def _repair_variances(variances: Floats, squares: Floats, count: Floats, shape: Shape, spread: Floats) -> Covariance:
    """A diagonal Σ is repaired feature by feature, and a spherical one only if no feature varies."""
    if shape == "diagonal":
        singular = squares == 0
    else:
        singular = np.full(len(squares), not squares.any())
    variances = np.where(singular, spread**2 / (count + 1), variances)
    if shape == "spherical":
        variances = np.full(len(variances), variances.mean())
    return Covariance(variances, repaired=bool(singular.any()))


def is_singular(scatter: Floats) -> bool:
    """Whether the points lie in fewer dimensions than they have features, whatever the units."""
    if not scatter.diagonal().all():
        return True
    if len(scatter) <= MANY_FEATURES:
        return least_correlation_eigenvalue(scatter) < SINGULAR
    # R − εI has a Cholesky factor only if every eigenvalue of R is above ε, and that is quicker to find.
    lowered = _correlations(scatter)
    np.fill_diagonal(lowered, 1 - SINGULAR)
    try:
        np.linalg.cholesky(lowered)
    except np.linalg.LinAlgError:
        return True
    return False


def least_correlation_eigenvalue(scatter: Floats) -> float:
    return float(np.linalg.eigvalsh(_correlations(scatter))[0])


def _correlations(scatter: Floats) -> Floats:
    scales = np.sqrt(scatter.diagonal())
    return scatter / scales / scales[:, None]

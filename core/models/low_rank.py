"""A shrunk covariance of fewer rows than features, which is never written out as a D × D matrix.

    Σ = diag(d) + Σ_i weight_i e_i e_iᵀ        e_i is a training row less its class's mean

With the rows of U being √weight_i e_i / √d, that is √d (I + UᵀU) √d. Every power of I + UᵀU follows from the
eigenvalues λ of the small matrix U Uᵀ.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, padded_with_zeros, read_only
from ..caching import cached_property
from ..data.moments import Moments
from .covariance import SINGULAR, Covariance, divisor

FEWEST_FEATURES = 3  # with fewer, Σ is an ellipse on the canvas, and is written out


@dataclass(frozen=True, eq=False, kw_only=True)
class LowRank(Covariance):
    """`values` is d, of shape (D,)."""

    residuals: Floats  # e: (N, D), one array for all classes; in a saved model, eigenvectors with the same scatter
    weights: Floats  # (N,)

    def equals(self, other: Covariance) -> bool:
        if not isinstance(other, LowRank):
            return False
        pairs = [(self.values, other.values), (self.weights, other.weights), (self.residuals, other.residuals)]
        return all(own is theirs or np.array_equal(own, theirs) for own, theirs in pairs)

    @property
    def diagonal(self) -> bool:
        return False

    @property
    def matrix(self) -> Floats:
        factor = self._factor()
        return np.diag(self.values) + factor.T @ factor

    @property
    def variances(self) -> Floats:
        return self._variances

    @cached_property
    def _variances(self) -> Floats:
        return read_only(self.values + np.einsum("n,nd,nd->d", self.weights, self.residuals, self.residuals))

    def _factor(self) -> Floats:
        """F, with Σ = diag(d) + FᵀF. It is not kept, or memory would grow with classes × rows × features."""
        used = self.weights > 0
        return np.sqrt(self.weights[used, None]) * self.residuals[used]

    @cached_property
    def _spectrum(self) -> tuple[Floats, Floats]:
        """λ, and the eigenvectors of U Uᵀ as combinations of the residuals."""
        U = self._factor() / np.sqrt(self.values)
        eigenvalues, eigenvectors = np.linalg.eigh(U @ U.T)
        used = self.weights > 0
        combinations = np.zeros((len(self.weights), len(eigenvalues)))
        combinations[used] = np.sqrt(self.weights[used, None]) * eigenvectors
        return np.maximum(eigenvalues, 0.0), combinations

    @property
    def _eigenvalues(self) -> Floats:
        return self._spectrum[0]

    def _stretch(self, rows: Floats, gains: Floats) -> Floats:
        """rows (I + Uᵀ G U), where G has the eigenvectors of U Uᵀ and these eigenvalues."""
        _, combinations = self._spectrum
        scales = np.sqrt(self.values)
        along = (rows / scales) @ self.residuals.T @ combinations
        return rows + (along * gains) @ combinations.T @ self.residuals / scales

    @cached_property
    def log_determinant(self) -> float:
        return float(np.log(self.values).sum() + np.log1p(self._eigenvalues).sum())

    def whiten(self, deviations: Floats) -> Floats:
        roots = np.sqrt(1 + self._eigenvalues)
        return self._stretch(deviations / np.sqrt(self.values), -1 / (roots * (1 + roots)))

    def unwhiten(self, noise: Floats) -> Floats:
        roots = np.sqrt(1 + self._eigenvalues)
        return self._stretch(noise, 1 / (1 + roots)) * np.sqrt(self.values)

    def times(self, vectors: Floats) -> Floats:
        return vectors * self.values + (vectors @ self.residuals.T * self.weights) @ self.residuals

    def solve(self, vectors: Floats) -> Floats:
        """By Woodbury's identity."""
        scales = np.sqrt(self.values)
        return self._stretch(vectors / scales, -1 / (1 + self._eigenvalues)) / scales

    def marginal(self, columns: Sequence[int]) -> Covariance:
        kept = list(columns)
        part = replace(self, values=self.values[kept], residuals=self.residuals[:, kept])
        if len(kept) > len(self.weights) and len(kept) >= FEWEST_FEATURES:
            return part
        return Covariance(part.matrix, self.repaired)

    def padded(self, positions: Sequence[int], width: int) -> Covariance:
        values = padded_with_zeros(self.values, positions, width)
        residuals = np.zeros((len(self.weights), width))
        residuals[:, positions] = self.residuals
        return replace(self, values=values, residuals=residuals)

    def projected(self, directions: Floats) -> Covariance:
        factor = np.vstack([np.sqrt(self.values[:, None]) * directions, self._factor() @ directions])
        return Covariance(factor.T @ factor, self.repaired)


def sharing_residuals(covariances: Iterable[Covariance]) -> list[Covariance]:
    """The classes' covariances after one change of features, again with a single copy of any residuals."""
    kept: list[Covariance] = []
    for sigma in covariances:
        if kept and isinstance(sigma, LowRank) and isinstance(kept[0], LowRank):
            sigma = replace(sigma, residuals=kept[0].residuals)
        kept.append(sigma)
    return kept


def as_eigenvectors(covariances: Sequence[Covariance]) -> list[Covariance]:
    """The classes' covariances, with eigenvectors in place of any residuals, from which the rows could be rebuilt.

    Rows E that every Σ weights alike count only through EᵀE. With E = U S Vᵀ, the rows of S Vᵀ have the same EᵀE.
    U, which alone says how the rows are made of them, is thrown away.
    """
    sigmas = [sigma for sigma in covariances if isinstance(sigma, LowRank)]
    if not sigmas:
        return list(covariances)
    row_weights = np.column_stack([sigma.weights for sigma in sigmas])  # (N, K)
    scales = np.sqrt(sigmas[0].variances)  # so that a column in small units keeps its digits
    vectors = []
    weights = []
    for alike in np.unique(row_weights, axis=0):
        rows = sigmas[0].residuals[(row_weights == alike).all(axis=1)]
        if not alike.any():  # under full shrinkage they do not count at all
            rows = np.zeros_like(rows)
        _U, sizes, axes = np.linalg.svd(rows / scales, full_matrices=False)
        rank = max(1, int(np.count_nonzero(sizes > SINGULAR * sizes[0])))
        vectors.append(sizes[:rank, None] * axes[:rank] * scales)
        weights += [alike] * rank
    eigenvectors = np.vstack(vectors)
    by_class = np.transpose(weights)
    return [replace(sigma, residuals=eigenvectors, weights=own) for sigma, own in zip(sigmas, by_class, strict=True)]


def low_rank_covariances(
    moments: Moments, pooling: float, shrinkage: float, ddof: int, spread: Floats
) -> list[Covariance]:
    """Each class's Σ, as `gaussian.estimate` defines it. Pooling only changes the weights of the rows."""
    assert moments.residuals is not None
    n = moments.counts
    N = n.sum()
    K = len(n)
    if pooling == 1:
        weights = np.full(len(moments.residuals), 1 / divisor(N, K * ddof))
        return [_shrink_and_repair(moments.residuals, weights, shrinkage, N, spread)] * K
    sigmas = []
    for k in range(K):
        own = (1 - pooling) * (moments.labels == k) / divisor(n[k], ddof)
        shared = pooling / divisor(N, K * ddof)
        count = (1 - pooling) * n[k] + pooling * N
        sigmas.append(_shrink_and_repair(moments.residuals, own + shared, shrinkage, count, spread))
    return sigmas


def _shrink_and_repair(residuals: Floats, weights: Floats, shrinkage: float, m: float, spread: Floats) -> Covariance:
    """(1 − shrinkage) Σ + shrinkage diag(Σ); or, if that is singular, (mΣ + diag(r²)) / (m + 1)."""
    variances = np.einsum("n,nd,nd->d", weights, residuals, residuals)
    diagonal = shrinkage * variances
    weights = (1 - shrinkage) * weights
    repaired = shrinkage < SINGULAR or not variances.all()  # the least eigenvalue of the correlations is `shrinkage`
    if repaired:
        imaginary = (m * diagonal + spread**2) / (m + 1)
        if shrinkage == 1:  # a diagonal Σ is repaired feature by feature
            diagonal = np.where(variances > 0, diagonal, imaginary)
        else:
            diagonal = imaginary
        weights = weights * m / (m + 1)
    sigma = LowRank(diagonal, repaired, residuals=residuals, weights=weights)
    if len(variances) < FEWEST_FEATURES:
        return Covariance(sigma.matrix, repaired)
    return sigma

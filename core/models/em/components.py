"""The parameters that EM works on: T trials of K classes with M components, and the factors of their covariances."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Flags, Floats
from ...caching import cached_property
from ..covariance import SINGULAR


@dataclass(frozen=True, eq=False)
class Components:
    weights: Floats  # (T, K, M)
    means: Floats  # (T, K, M, D)
    covariances: Floats  # (T, K, M, D, D), or their diagonals (T, K, M, D)
    repaired: Flags  # (T, K, M, D): the features in which the covariance has an imaginary point

    @property
    def arrays(self) -> tuple[Any, ...]:
        return self.weights, self.means, self.covariances, self.repaired

    @cached_property
    def factors(self) -> Factors:
        return factorise(self.covariances)

    def where(self, kept: Flags, others: Components) -> Components:
        """Its own mixtures where `kept` (T, K), and elsewhere the others."""
        if kept.all():
            return self
        pairs = zip(self.arrays, others.arrays, strict=True)
        return Components(*(np.where(_with_axes_of(kept, own), own, other) for own, other in pairs))


def _with_axes_of(flags: Flags, like: Floats) -> Flags:
    return flags.reshape(flags.shape + (1,) * (like.ndim - flags.ndim))


class Factors(NamedTuple):
    whiteners: Floats  # W, with WᵀW = Σ⁻¹, in the shape of the covariances
    log_determinants: Floats  # (T, K, M)
    singular: Flags  # (T, K, M): where the other two mean nothing


def factorise(covariances: Floats) -> Factors:
    """Factorises them all at once. A singular one is flagged, and raises no error.

    `covariances` is (T, K, M, D, D), or their diagonals (T, K, M, D).
    """
    if covariances.ndim == 4:
        return _of_variances(covariances)
    if covariances.shape[3] == 2:
        return _of_two_features(covariances)
    return _of_matrices(covariances)


def _of_variances(variances: Floats) -> Factors:
    positive = variances > 0
    variances = np.where(positive, variances, 1.0)
    return Factors(variances**-0.5, np.log(variances).sum(axis=3), np.asarray(~positive.all(axis=3)))


def _of_matrices(covariances: Floats) -> Factors:
    """Through the correlations, so that no unit matters."""
    inverse, log_variances, singular = _of_variances(covariances.diagonal(0, 3, 4))
    values, vectors = np.linalg.eigh(covariances * inverse[..., None] * inverse[..., None, :])
    singular = singular | (values[..., 0] < SINGULAR)
    values = np.maximum(values, SINGULAR)
    whiteners = vectors.swapaxes(-1, -2) * (values[..., None] ** -0.5 * inverse[..., None, :])
    return Factors(whiteners, log_variances + np.log(values).sum(axis=3), singular)


def _of_two_features(covariances: Floats) -> Factors:
    """For Σ = [[a, b], [b, c]], the inverse of the Cholesky factor is [[√|Σ|, 0], [−b, a]] / √(a |Σ|)."""
    a, b, _, c = covariances.reshape(-1, 4).T
    ac = a * c
    determinants = ac - b * b
    singular = (determinants <= 2 * SINGULAR * ac) | (a <= 0)  # |Σ| / ac = 1 − ρ²
    if np.count_nonzero(singular):
        a = np.where(singular, 1.0, a)
        determinants = np.where(singular, 1.0, determinants)
    whiteners = np.array([np.sqrt(determinants), np.zeros(len(a)), -b, a]) / np.sqrt(a * determinants)
    shape = covariances.shape
    return Factors(
        whiteners.T.copy().reshape(shape), np.log(determinants).reshape(shape[:3]), singular.reshape(shape[:3])
    )

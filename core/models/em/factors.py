"""Factorises the covariances of all of EM's components at once. A singular one is flagged, and raises no error."""

from typing import NamedTuple

import numpy as np

from ...arrays import Flags, Floats
from ..covariance import SINGULAR


class Factors(NamedTuple):
    whiteners: Floats  # W, with WᵀW = Σ⁻¹, in the shape of the covariances
    log_determinants: Floats  # (T, K, M)
    singular: Flags  # (T, K, M): where the other two mean nothing


def factorised(covariances: Floats) -> Factors:
    """`covariances` is (T, K, M, D, D), or their diagonals (T, K, M, D)."""
    if covariances.ndim == 4:
        return _of_variances(covariances)
    return _of_two_features(covariances) if covariances.shape[3] == 2 else _of_matrices(covariances)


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
        a, determinants = np.where(singular, 1.0, a), np.where(singular, 1.0, determinants)
    whiteners = np.array([np.sqrt(determinants), np.zeros(len(a)), -b, a]) / np.sqrt(a * determinants)
    shape = covariances.shape
    return Factors(
        whiteners.T.copy().reshape(shape), np.log(determinants).reshape(shape[:3]), singular.reshape(shape[:3])
    )

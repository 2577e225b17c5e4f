"""Gaussians in files: what a model file holds of them, and their code in an exported module."""

from __future__ import annotations

from typing import Self

import numpy as np
from msgspec import Struct

from ....arrays import Floats
from ....fitting.factors import Factor
from ....fitting.model import Model
from ....fitting.spec import ModelSpec
from ....fitting.steps.pipeline import Pipeline
from ....models.classifier import Classifier
from ....models.covariance import Covariance
from ....models.densities.normal import Normal
from ....models.gaussian import Gaussian
from ....models.gaussian_settings import pooling_of
from ....models.low_rank import LowRank
from ...family import Code


class SavedCovariance(Struct):
    values: Floats
    flat: bool = False
    weights: Floats | None = None  # of the fit's eigenvectors, if Σ is their weighted scatter plus diag(values)

    @classmethod
    def of(cls, sigma: Covariance) -> Self:
        return cls(sigma.values, sigma.repaired, sigma.weights if isinstance(sigma, LowRank) else None)

    def restored(self, vectors: Floats | None) -> Covariance:
        if self.weights is None:
            return Covariance(self.values, self.flat)
        if vectors is None or vectors.shape != (*self.weights.shape, *self.values.shape):
            raise ValueError("the eigenvectors do not match the covariance")
        return LowRank(self.values, self.flat, residuals=vectors, weights=self.weights)


class SavedGaussianFit(Struct, omit_defaults=True):
    priors: Floats
    means: Floats
    covariances: list[SavedCovariance]  # one that is shared, or one for each class
    log_likelihoods: Floats
    shrinkage: float = 0.0  # as it was used
    eigenvectors: Floats | None = None  # of a wide scatter, each times the root of its eigenvalue
    dimensions: int | None = None
    residuals: Floats | None = None  # version 2 has these in place of the eigenvectors

    @classmethod
    def of(cls, model: Model) -> Self:
        assert isinstance(model.classifier, Gaussian)
        return cls.of_gaussian(model.classifier, model.classifier.pooling == 1, np.array(model.log_likelihoods))

    @classmethod
    def of_gaussian(cls, gaussian: Gaussian, shared: bool, log_likelihoods: Floats) -> Self:
        normals = gaussian.densities[:1] if shared else gaussian.densities
        saved = [SavedCovariance.of(normal.covariance) for normal in normals]
        first = gaussian.covariance(0)
        vectors = first.residuals if isinstance(first, LowRank) else None
        return cls(
            gaussian.priors, gaussian.means, saved, log_likelihoods, gaussian.shrinkage, vectors, gaussian.dimensions
        )

    def normals(self) -> tuple[Normal, ...]:
        vectors = self.residuals if self.eigenvectors is None else self.eigenvectors
        covariances = [saved.restored(vectors) for saved in self.covariances]
        if len(covariances) == 1:
            covariances *= len(self.means)
        return tuple(Normal(mean, covariance) for mean, covariance in zip(self.means, covariances, strict=True))

    def restored(self, spec: ModelSpec, pipeline: Pipeline) -> tuple[Classifier, Pipeline]:
        return Gaussian(self.priors, self.normals(), pooling_of(spec), self.shrinkage, self.dimensions), pipeline


_NORMALS = '''
def _log_normals(x):
    """ln p(x | class), up to a term common to the classes. A missing feature is integrated out."""
    result = np.zeros((len(x), len(CLASSES)))
    present = ~np.isnan(x)
    for pattern in np.unique(present, axis=0):
        rows = (present == pattern).all(axis=1)
        centred, means = (x[rows] - MEANS[0])[:, pattern], (MEANS - MEANS[0])[:, pattern]
        for k, mean in enumerate(means):
            covariance = COVARIANCES[k % len(COVARIANCES)]
            if covariance.ndim == 1:  # a diagonal
                root = np.sqrt(covariance[pattern])
                white, centre = centred / root, mean / root
            else:
                lower = np.linalg.cholesky(covariance[pattern][:, pattern])
                root, white, centre = np.diag(lower), np.linalg.solve(lower, centred.T).T, np.linalg.solve(lower, mean)
            if len(COVARIANCES) == 1:  # shared: the quadratic term cancels
                result[rows, k] = white @ centre - centre @ centre / 2
            else:
                result[rows, k] = -((white - centre) ** 2).sum(axis=1) / 2 - np.log(root).sum()
    return result
'''


_LOW_RANK_NORMALS = '''
def _log_normals(x):
    """ln p(x | class), up to a term common to the classes. A missing feature is integrated out.

    A covariance is diag(DIAGONALS[k]) + EIGENVECTORS.T @ diag(WEIGHTS[k]) @ EIGENVECTORS, which Woodbury's identity
    inverts without writing it out.
    """
    result = np.zeros((len(x), len(CLASSES)))
    present = ~np.isnan(x)
    for pattern in np.unique(present, axis=0):
        rows = (present == pattern).all(axis=1)
        centred, means = (x[rows] - MEANS[0])[:, pattern], (MEANS - MEANS[0])[:, pattern]
        for k, mean in enumerate(means):
            if k < len(DIAGONALS):
                root = np.sqrt(DIAGONALS[k][pattern])
                factor = np.sqrt(WEIGHTS[k])[:, None] * EIGENVECTORS[:, pattern] / root
                inner = np.eye(len(factor)) + factor @ factor.T
            shared = len(DIAGONALS) == 1
            scaled = (mean[None] if shared else centred - mean) / root
            solved = scaled - np.linalg.solve(inner, factor @ scaled.T).T @ factor
            if shared:  # the quadratic term cancels
                result[rows, k] = (centred - mean / 2) / root @ solved[0]
            else:
                log_determinant = np.linalg.slogdet(inner)[1] + 2 * np.log(root).sum()
                result[rows, k] = -((scaled * solved).sum(axis=1) + log_determinant) / 2
    return result
'''


def normals_code(factor: Factor[Normal]) -> Code:
    sigmas = [normal.covariance for normal in factor.densities]
    if all(sigma.equals(sigmas[0]) for sigma in sigmas):
        sigmas = sigmas[:1]
    constants: dict[str, object] = {"MEANS": np.array([normal.mean for normal in factor.densities])}
    low_rank = [sigma for sigma in sigmas if isinstance(sigma, LowRank)]
    if low_rank:
        constants["DIAGONALS"] = np.array([sigma.values for sigma in low_rank])
        constants["WEIGHTS"] = np.array([sigma.weights for sigma in low_rank])
        constants["EIGENVECTORS"] = low_rank[0].residuals
        return Code("_log_normals({x})", constants, (_LOW_RANK_NORMALS,))
    constants["COVARIANCES"] = np.array([sigma.values for sigma in sigmas])
    return Code("_log_normals({x})", constants, (_NORMALS,))

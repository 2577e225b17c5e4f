"""What a model file holds of a Gaussian model."""

from __future__ import annotations

from typing import Self

import numpy as np
from msgspec import Struct

from ...arrays import Floats
from ...fitting.model import Model
from ...fitting.spec import ModelSpec
from ...fitting.steps.pipeline import Pipeline
from ...models.classifier import Classifier
from ...models.covariance import Covariance
from ...models.densities.normal import Normal
from ...models.gaussian import Gaussian, pooling_of
from ...models.low_rank import LowRank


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
        saved = [SavedCovariance.of(normal.covariance) for normal in gaussian.densities[: 1 if shared else None]]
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

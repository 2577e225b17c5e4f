"""What a model file holds of a Gaussian model."""

from __future__ import annotations

from typing import Self

import numpy as np
from msgspec import Struct

from ...arrays import Floats
from ...fitting.model import Model
from ...fitting.pipeline import Pipeline
from ...fitting.spec import ModelSpec
from ...models.classifier import Classifier
from ...models.covariance import Covariance
from ...models.densities.normal import Normal
from ...models.gaussian import Gaussian


class SavedCovariance(Struct):
    values: Floats
    flat: bool = False


class SavedGaussianFit(Struct):
    priors: Floats
    means: Floats
    covariances: list[SavedCovariance]  # one that is shared, or one for each class
    log_likelihoods: Floats

    @classmethod
    def of(cls, model: Model) -> Self:
        assert isinstance(model.classifier, Gaussian)
        return cls.of_gaussian(model.classifier, bool(model.spec.shared), np.array(model.log_likelihoods))

    @classmethod
    def of_gaussian(cls, gaussian: Gaussian, shared: bool, log_likelihoods: Floats) -> Self:
        covariances = [normal.covariance for normal in gaussian.densities[: 1 if shared else None]]
        saved = [SavedCovariance(covariance.values, covariance.repaired) for covariance in covariances]
        return cls(gaussian.priors, gaussian.means, saved, log_likelihoods)

    def normals(self) -> tuple[Normal, ...]:
        covariances = [Covariance(saved.values, saved.flat) for saved in self.covariances]
        if len(covariances) == 1:
            covariances *= len(self.means)
        return tuple(Normal(mean, covariance) for mean, covariance in zip(self.means, covariances, strict=True))

    def restored(self, spec: ModelSpec, pipeline: Pipeline) -> tuple[Classifier, Pipeline]:
        return Gaussian(self.priors, self.normals()), pipeline

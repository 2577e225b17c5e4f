"""What a model file holds of a mixture."""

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
from ...models.densities.mixture import Mixture
from ...models.densities.normal import Normal
from ...models.mixture import GaussianMixture


class SavedComponent(Struct):
    weight: float
    mean: Floats
    covariance: Floats  # the matrix, or its diagonal
    flat: bool = False


class SavedMixtureFit(Struct):
    priors: Floats
    components: list[list[SavedComponent]]  # of each class

    @classmethod
    def of(cls, model: Model) -> Self:
        assert isinstance(model.classifier, GaussianMixture)
        components = [
            [SavedComponent(weight, own.mean, own.covariance.values, own.covariance.repaired) for weight, own in parts]
            for parts in (mixture.components() for mixture in model.classifier.densities)
        ]
        return cls(model.classifier.priors, components)

    def restored(self, spec: ModelSpec, pipeline: Pipeline) -> tuple[Classifier, Pipeline]:
        return GaussianMixture(self.priors, tuple(map(_saved, self.components))), pipeline


def _saved(components: list[SavedComponent]) -> Mixture:
    weights = np.array([saved.weight for saved in components])
    if not (abs(weights.sum() - 1) < 1e-6 and weights.min() > 0):
        raise ValueError("the weights of a mixture are not positive with a sum of 1")
    return Mixture(weights, tuple(Normal(saved.mean, Covariance(saved.covariance, saved.flat)) for saved in components))

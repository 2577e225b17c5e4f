"""What a model file holds of kernel densities. They are made of the training rows, so the file has those."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

import numpy as np
from msgspec import Struct

from ...arrays import Floats
from ...fitting.model import Model
from ...fitting.spec import ModelSpec
from ...fitting.steps.pipeline import Pipeline
from ...models.classifier import Classifier
from ...models.covariance import Covariance
from ...models.densities.density import Density
from ...models.densities.kernel import KernelColumns, KernelDensity
from ...models.kernel import Kernel


class _Bumps(Struct):
    centres: Floats
    weights: Floats
    variances: Floats  # h²
    flat: bool = False

    @classmethod
    def of(cls, density: KernelDensity) -> Self:
        return cls(density.centres, density.weights, density.bump.variances, density.bump.repaired)

    def restored(self) -> KernelDensity:
        shape = self.centres.shape
        if len(shape) != 2 or self.weights.shape != shape[:1] or self.variances.shape != shape[1:]:
            raise ValueError("the bandwidths do not match the rows")
        if min(np.min(self.weights), np.min(self.variances)) <= 0:
            raise ValueError("a weight or a bandwidth is not above 0")
        return KernelDensity(self.centres, Covariance(self.variances, self.flat), self.weights)


class SavedKernelFit(Struct):
    priors: Floats
    classes: list[_Bumps]

    @classmethod
    def of(cls, model: Model) -> Self:
        assert isinstance(model.classifier, Kernel)
        return cls(model.classifier.priors, [_Bumps.of(density) for density in model.classifier.densities])

    def restored(self, spec: ModelSpec, pipeline: Pipeline) -> tuple[Classifier, Pipeline]:
        if any(saved.variances.shape != (len(pipeline.kept_names),) for saved in self.classes):
            raise ValueError("the bandwidths do not match the features")
        return Kernel(self.priors, tuple(saved.restored() for saved in self.classes)), pipeline


class SavedKernelColumns(Struct):
    classes: list[list[_Bumps]]  # by class, then by column
    borrowed: list[tuple[bool, ...]]

    @classmethod
    def of(cls, densities: Sequence[Density]) -> Self:
        kernels = [density for density in densities if isinstance(density, KernelColumns)]
        return cls([list(map(_Bumps.of, own.columns)) for own in kernels], [own.borrowed for own in kernels])

    def restored(self) -> list[Density]:
        if len({len(own) for own in (*self.classes, *self.borrowed)}) != 1:
            raise ValueError("the classes do not have the same kernel columns")
        return [
            KernelColumns(tuple(saved.restored() for saved in columns), borrowed)
            for columns, borrowed in zip(self.classes, self.borrowed, strict=True)
        ]

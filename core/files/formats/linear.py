"""What a model file holds of the models that learn w and b directly."""

from __future__ import annotations

from typing import Self

from msgspec import Struct

from ...arrays import Floats
from ...fitting.model import Model
from ...fitting.spec import ModelSpec
from ...fitting.steps.pipeline import Pipeline
from ...models.classifier import Classifier
from ...models.linear import Linear
from ...models.logistic import Logistic


class SavedLinearFit(Struct):
    centre: Floats
    weights: Floats
    biases: Floats

    @classmethod
    def of(cls, model: Model) -> Self:
        linear = model.classifier
        assert isinstance(linear, Linear)
        return cls(linear.centre, linear.weights, linear.biases)

    def restored(self, spec: ModelSpec, pipeline: Pipeline) -> tuple[Classifier, Pipeline]:
        assert issubclass(spec.classifier, Linear)
        return spec.classifier(self.centre, self.weights, self.biases), pipeline


class SavedLogisticFit(Struct):
    centre: Floats
    weights: Floats
    biases: Floats
    l2: float

    @classmethod
    def of(cls, model: Model) -> Self:
        logistic = model.classifier
        assert isinstance(logistic, Logistic)
        return cls(logistic.centre, logistic.weights, logistic.biases, logistic.l2)

    def restored(self, spec: ModelSpec, pipeline: Pipeline) -> tuple[Classifier, Pipeline]:
        return Logistic(self.centre, self.weights, self.biases, self.l2), pipeline

"""A model file's `fitted`: the classifier's numbers. Each built-in model has a struct of its own."""

from __future__ import annotations

from typing import Any, Protocol, Self

from ...explanations.families.gaussian.saved import SavedGaussianFit
from ...explanations.families.kernel import SavedKernelFit
from ...explanations.families.linear import SavedLinearFit, SavedLogisticFit
from ...explanations.families.mixture import SavedMixtureFit
from ...explanations.families.naive_bayes.saved import SavedNaiveBayesFit
from ...fitting.model import Model
from ...fitting.spec import ModelSpec
from ...fitting.steps.pipeline import Pipeline
from ...models.classifier import Classifier
from .versions import convert


class SavedFit(Protocol):
    @classmethod
    def of(cls, model: Model) -> Self: ...

    def restored(self, spec: ModelSpec, pipeline: Pipeline) -> tuple[Classifier, Pipeline]: ...


def saved_fit(model: Model) -> object:
    """A model from outside the package is saved as its dataclass fields."""
    struct = STRUCTS.get(model.spec.model)
    return struct.of(model) if struct else model.classifier


def restored_fit(saved: dict[str, Any], spec: ModelSpec, pipeline: Pipeline) -> tuple[Classifier, Pipeline]:
    if struct := STRUCTS.get(spec.model):
        return convert(saved, struct).restored(spec, pipeline)
    return convert(saved, spec.classifier), pipeline


STRUCTS: dict[str, type[SavedFit]] = {
    "gaussian": SavedGaussianFit,
    "naive-bayes": SavedNaiveBayesFit,
    "mixture": SavedMixtureFit,
    "kernel": SavedKernelFit,
    "logistic": SavedLogisticFit,
    "least-squares": SavedLinearFit,
    "coded-regression": SavedLinearFit,
}

"""A model file's `fitted`: the classifier's numbers. Each built-in model has a struct of its own."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, Protocol, Self

import numpy as np
from msgspec import Struct

from ...arrays import Floats
from ...fitting.model import Model
from ...fitting.pipeline import Pipeline
from ...fitting.spec import ModelSpec
from ...fitting.steps.discretise import Discretise, Outcomes
from ...models.classifier import Classifier
from ...models.covariance import Covariance
from ...models.densities.categorical import Bernoulli, Categorical
from ...models.densities.density import Density
from ...models.densities.normal import Normal
from ...models.gaussian import Gaussian
from ...models.linear import Linear
from ...models.logistic import Logistic
from ...models.naive_bayes import NaiveBayes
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


class _Covariance(Struct):
    values: Floats
    flat: bool = False


class _Gaussian(Struct):
    priors: Floats
    means: Floats
    covariances: list[_Covariance]  # one that is shared, or one for each class
    log_likelihoods: Floats

    @classmethod
    def of(cls, model: Model) -> Self:
        assert isinstance(model.classifier, Gaussian)
        return cls.of_gaussian(model.classifier, bool(model.spec.shared), np.array(model.log_likelihoods))

    @classmethod
    def of_gaussian(cls, gaussian: Gaussian, shared: bool, log_likelihoods: Floats) -> Self:
        covariances = [normal.covariance for normal in gaussian.densities[: 1 if shared else None]]
        saved = [_Covariance(covariance.values, covariance.repaired) for covariance in covariances]
        return cls(gaussian.priors, gaussian.means, saved, log_likelihoods)

    def normals(self) -> tuple[Normal, ...]:
        covariances = [Covariance(saved.values, saved.flat) for saved in self.covariances]
        if len(covariances) == 1:
            covariances *= len(self.means)
        return tuple(Normal(mean, covariance) for mean, covariance in zip(self.means, covariances, strict=True))

    def restored(self, spec: ModelSpec, pipeline: Pipeline) -> tuple[Classifier, Pipeline]:
        return Gaussian(self.priors, self.normals()), pipeline


class _Counted(Struct):
    column: int  # among the kept features
    distribution: Literal["categorical", "bins", "bernoulli"]
    edges: tuple[float, ...]
    outcomes: tuple[float, ...]
    names: tuple[str, ...]
    stand_ins: tuple[float, ...]
    counts: Floats  # (K, V)
    alpha: float


class _NaiveBayes(Struct):
    priors: Floats
    continuous: list[int]  # the Gaussian features
    gaussian: _Gaussian | None
    factors: list[_Counted]
    log_likelihoods: Floats

    @classmethod
    def of(cls, model: Model) -> Self:
        assert isinstance(model.classifier, NaiveBayes)
        saved = cls(model.classifier.priors, [], None, [], np.array(model.log_likelihoods))
        for group, part in model.classifier.parts:
            if isinstance(part, Gaussian):
                saved.continuous = group
                saved.gaussian = _Gaussian.of_gaussian(part, bool(model.spec.shared), np.empty(0))
            elif counted := [density for density in part.densities if isinstance(density, Categorical)]:
                saved.factors = _saved_counts(group, counted, model.pipeline)
        return saved

    def restored(self, spec: ModelSpec, pipeline: Pipeline) -> tuple[Classifier, Pipeline]:
        factors: list[tuple[list[int], Sequence[Density]]] = []
        if self.gaussian:
            factors.append((self.continuous, self.gaussian.normals()))
        if self.factors:
            factors.append(([saved.column for saved in self.factors], _restored_counts(self.factors)))
            outcomes = {
                pipeline.drop.kept[f.column]: Outcomes(f.distribution, f.edges, f.outcomes, f.names, f.stand_ins)
                for f in self.factors
            }
            pipeline = replace(pipeline, steps=(*pipeline.steps, Discretise(pipeline.drop.inputs, outcomes)))
        return NaiveBayes.of_factors(self.priors, factors), pipeline


def _saved_counts(group: list[int], densities: list[Categorical], pipeline: Pipeline) -> list[_Counted]:
    step, counts, saved = pipeline.step(Discretise), np.array([density.counts for density in densities]), []
    assert step
    for j, column in enumerate(group):
        outcomes = step.outcomes[pipeline.drop.kept[column]]
        saved.append(
            _Counted(
                column=column,
                distribution=outcomes.distribution,
                edges=outcomes.edges,
                outcomes=outcomes.keys,
                names=outcomes.names,
                stand_ins=outcomes.examples,
                counts=counts[:, densities[0].outcomes_of(j)],
                alpha=densities[0].alpha,
            )
        )
    return saved


def _restored_counts(saved: list[_Counted]) -> list[Categorical]:
    if not all(len(f.outcomes) == len(f.names) == len(f.stand_ins) == f.counts.shape[-1] for f in saved):
        raise ValueError("the counts do not match the values")
    kind = Bernoulli if all(f.distribution == "bernoulli" for f in saved) else Categorical
    sizes = np.array([len(f.outcomes) for f in saved])
    return [kind(counts, sizes, saved[0].alpha) for counts in np.hstack([f.counts for f in saved])]


class _Linear(Struct):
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


class _Logistic(Struct):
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


STRUCTS: dict[str, type[SavedFit]] = {
    "gaussian": _Gaussian,
    "naive-bayes": _NaiveBayes,
    "logistic": _Logistic,
    "least-squares": _Linear,
    "coded-regression": _Linear,
}

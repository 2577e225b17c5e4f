"""What may leave the program of a model: all that its answers need, and no more of its training data."""

from __future__ import annotations

from dataclasses import replace

from ..models.classifier import Classifier
from ..models.gaussian import Gaussian
from ..models.low_rank import as_eigenvectors
from .spec import ModelSpec
from .steps.discretise import Discretise
from .steps.pipeline import Pipeline
from .steps.step import Indicators


def without_residuals(classifier: Classifier) -> Classifier:
    if not isinstance(classifier, Gaussian):
        return classifier
    sigmas = as_eigenvectors([normal.covariance for normal in classifier.densities])
    normals = [replace(normal, covariance=sigma) for normal, sigma in zip(classifier.densities, sigmas, strict=True)]
    return replace(classifier, densities=tuple(normals))


def without_unused_values(pipeline: Pipeline) -> Pipeline:
    """A text column also has the values of deleted rows, and of classes that were left out.

    Each becomes an empty text. It keeps its place, since an array of numbers gives a value by its position.
    """
    inputs = list(pipeline.inputs)
    for j, used in _used_positions(pipeline).items():
        levels = inputs[j].levels
        if levels is not None:
            kept = tuple(level if at in used else "" for at, level in enumerate(levels))
            inputs[j] = replace(inputs[j], levels=kept)
    return pipeline.with_inputs(tuple(inputs))


def _used_positions(pipeline: Pipeline) -> dict[int, set[float]]:
    """By column, the values that the model has numbers for."""
    used: dict[str, set[float]] = {}  # by name, since principal components move the columns
    indicators = pipeline.step(Indicators)
    if indicators:
        used = {indicators.inputs[j].name: set(seen) for j, seen in indicators.levels.items()}
    discretise = pipeline.step(Discretise)
    if discretise:
        used = {discretise.inputs[j].name: set(outcomes.keys) for j, outcomes in discretise.outcomes.items()}
    return {j: used[column.name] for j, column in enumerate(pipeline.inputs) if column.name in used}


def naming_only(classes: tuple[str, ...], spec: ModelSpec) -> ModelSpec:
    """The settings without the priors, costs and losses of any other class."""

    def kept(value: object) -> object:
        if not isinstance(value, dict):
            return value
        return {name: kept(entry) for name, entry in value.items() if name in classes}

    by_class = {name: kept(getattr(spec, name)) for name, option in spec.options.items() if option.by == "class"}
    return spec.changed(**by_class)

"""Puts a model of principal components on the axes of the columns that they are made of."""

from __future__ import annotations

from dataclasses import replace

from ...fitting.model import Model
from ...fitting.principal_gaps import on_sources
from ...fitting.steps.derived import Products
from ...fitting.steps.pipeline import Pipeline
from ...models.classifier import Classifier
from ...models.linear import Linear
from .sections import Section, with_products_of


def principal_section(model: Model, inputs: list[int]) -> Section | None:
    """Of these inputs and their products. None if one is no source of the components, or there is no closed form."""
    step = model.principal
    assert step
    if not set(inputs) <= set(step.sources):
        return None
    steps = model.pipeline.steps
    before = with_products_of(Pipeline(model.pipeline.inputs, steps[: steps.index(step)]), sorted(inputs))
    features = list(inputs)
    if before.step(Products):
        features += range(len(before.inputs), len(before.features))
    places = {name: at for at, name in enumerate(step.source_names)}
    classifier = _of_sources(model, [places[before.features[j]] for j in features])
    return Section(classifier, before, inputs, features) if classifier else None


def _of_sources(model: Model, shown: list[int]) -> Classifier | None:
    """A linear model holds the other sources at their means."""
    step = model.principal
    assert step
    if model.bayes:
        return on_sources(model.bayes, model.pipeline, shown)
    linear = model.classifier
    if not isinstance(linear, Linear):
        return None
    weights = linear.weights[:, : step.count]
    biases = linear.biases - weights @ linear.centre[: step.count]
    return replace(linear, centre=step.mean[shown], weights=weights @ step.directions[shown].T, biases=biases)

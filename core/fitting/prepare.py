"""From a dataset to the features that a model learns from."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..data.dataset import Column, Dataset
from ..data.moments import Moments, class_moments
from ..language import N_
from ..notices import Refusal
from .checks import check_classes, check_magnitudes, check_settings, check_size, needed_detail
from .derived import derived_steps, drawing_spread, principal_components, rows_without_components, with_derived
from .gaps import incomplete_rows
from .redundancy import redundant
from .selection import (
    check_counts,
    check_usable,
    chosen_features,
    distribution_of,
    left_out,
    only_chosen_classes,
)
from .spec import ModelSpec
from .steps.discretise import Discretise
from .steps.pipeline import Pipeline
from .steps.step import Choose, Drop, FeatureStep, Indicators
from .training_set import TrainingSet
from .whole_numbers import whole_number_notices


def prepare(dataset: Dataset, spec: ModelSpec, least_classes: int = 2) -> tuple[Pipeline, TrainingSet]:
    """Chooses and codes the columns, takes their moments, and drops those that add nothing."""
    check_counts(dataset, spec)
    inputs = _inputs(dataset, spec)
    notices = left_out(dataset, spec)

    # Transforms, products and principal components
    steps = derived_steps(dataset, inputs, spec)
    derived = inputs
    for step in steps:
        derived = step.on(derived)
    known_moments = None
    if spec.pca:
        principal, rows, known_moments = principal_components(dataset, inputs, derived, spec)
        derived = principal.on(derived) if rows is None else rows
        steps = (*steps, principal)
        notices += rows_without_components(derived, spec)

    # Text becomes indicators; or, where each column has a distribution, a discrete column becomes outcomes.
    distributions = with_derived(_distributions(inputs, spec), steps, spec)
    coding: FeatureStep | None
    if distributions:
        coding = Discretise.learn(derived, distributions, spec, notices)
    else:
        coding = Indicators.learn(derived)
    if coding:
        steps = (*steps, coding)
    pipeline = Pipeline(inputs.columns, steps)
    check_size(pipeline, inputs, spec)
    features = coding.on(derived) if coding else derived

    moments = _moments(features, spec, None if coding else known_moments)
    members = np.flatnonzero(moments.counts).tolist()
    notices += incomplete_rows(inputs, moments, spec)
    check_classes(inputs, members, notices, least_classes)
    moments = moments.of_classes(members)
    check_magnitudes(moments, features.names)

    if dataset.frame:
        spread = drawing_spread(dataset.frame, pipeline)
    else:
        columns = _measurements_only(features.columns, spec)
        relations, about_dropped = redundant(moments, columns, combinations=spec.shrinkage == 0)
        notices += about_dropped
        if spec.classifier.generative:
            notices += whole_number_notices(dataset, features, moments, spec)
        if relations:
            pipeline = replace(pipeline, dropped=tuple(relations))
            kept = pipeline.drop.kept
            moments = moments.of_columns(kept)
            features = _kept_features(features, pipeline.drop, spec)
            if distributions:
                distributions = [distributions[j] for j in kept]
        spread = moments.deviations

    training = TrainingSet(spec, features, members, moments, spread, distributions, notices)
    check_settings(training)
    return pipeline, training


def _inputs(dataset: Dataset, spec: ModelSpec) -> Dataset:
    if not len(dataset):
        raise Refusal("no-rows", N_("There are no rows to learn from."))
    chosen = chosen_features(dataset, spec)
    if not chosen and spec.exclude and chosen_features(dataset, spec.changed(exclude=())):
        raise Refusal("no-features", N_("Every feature is excluded. Exclude fewer columns."))
    if not chosen:
        wording = N_(
            "There is no numeric feature to learn from. Use naive Bayes, which takes text, or choose "
            "features from {columns}."
        )
        raise Refusal("no-features", wording, columns=dataset.names)
    for j in chosen:
        check_usable(dataset.columns[j])
    return only_chosen_classes(Choose(dataset.columns, tuple(chosen)).on(dataset), spec)


def _distributions(inputs: Dataset, spec: ModelSpec) -> list[str]:
    """The name of each column's distribution; none under a model that takes its features together."""
    if not spec.classifier.distributions:
        return []
    offers = [distribution_of(column, spec) for column in inputs.columns]
    return [offer.name for offer in offers if offer]


def _moments(features: Dataset, spec: ModelSpec, known: Moments | None) -> Moments:
    """`known` are the full ones, if they have been taken already."""
    detail = needed_detail(spec, features, len(features.columns))
    if detail == "pooled" and len(features.classes) * len(features.columns) ** 2 <= 10**6:
        detail = "full"  # while it is cheap, keep each class's own scatter for the derivation to show
    if known and detail == "full":
        return known
    return class_moments(features, detail)


def _measurements_only(columns: tuple[Column, ...], spec: ModelSpec) -> list[Column]:
    """A column of counts is marked as discrete, since it matters even if it has one value."""
    counts = set(spec.multinomial)
    return [replace(column, levels=()) if column.name in counts else column for column in columns]


def _kept_features(features: Dataset, drop: Drop, spec: ModelSpec) -> Dataset:
    if not drop.kept:
        wording = N_("No feature varies: {columns} has one value throughout. Choose other features.")
        raise Refusal("no-features", wording, columns=features.names)
    if spec.uses_incomplete_rows or all(block.finite for block in features.blocks):
        return drop.on(features)

    def keep_columns(rows: Floats) -> Floats:
        """A row whose only gap is in a dropped feature was left out of the moments, so it must stay incomplete."""
        incomplete = np.isnan(rows).any(axis=1, keepdims=True)
        return np.where(incomplete, np.nan, drop.apply(rows))

    return features.mapped(drop.columns, keep_columns)

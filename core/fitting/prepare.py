"""From a dataset to the features that a model learns from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .. import limits
from ..arrays import FULL_FEATURES
from ..data.blocks import UNLABELLED
from ..data.dataset import Column, Dataset
from ..data.moments import Moments, class_moments
from ..language import N_
from ..libraries import scipy_linalg
from ..models.covariance import SINGULAR, is_singular
from ..notices import Notice, Refusal
from .checks import check_classes, check_magnitudes, check_settings, check_size, needed_detail
from .derived import derived_steps, drawing_spread, with_products
from .gaps import incomplete_rows
from .selection import (
    binary_columns,
    check_classes_exist,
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
from .steps.step import Choose, Drop, Indicators, Relation
from .training_set import TrainingSet


def prepare(dataset: Dataset, spec: ModelSpec, least_classes: int = 2) -> tuple[Pipeline, TrainingSet]:
    """Chooses and codes the columns, takes their moments, and drops those that add nothing."""
    check_counts(dataset, spec)
    inputs, notices = _inputs(dataset, spec), left_out(dataset, spec)
    distributions = [offer.name for column in inputs.columns if (offer := distribution_of(column, spec))]
    steps, derived = derived_steps(dataset, inputs, spec), inputs
    for step in steps:
        derived = step.on(derived)
    distributions = with_products(distributions, steps, spec)
    coding = Discretise.learn(derived, distributions, spec, notices) if distributions else Indicators.learn(derived)
    pipeline = Pipeline(inputs.columns, (*steps, coding) if coding else steps)
    check_size(pipeline, inputs, spec)
    features = coding.on(derived) if coding else derived

    moments = _moments(features, spec)
    members = np.flatnonzero(moments.counts).tolist()
    notices += incomplete_rows(inputs, moments, spec)
    check_classes(inputs, members, notices, least_classes)
    moments = moments.of_classes(members)
    check_magnitudes(moments, features.names)

    if dataset.frame:
        spread = drawing_spread(dataset.frame, pipeline)
    else:
        relations, about_dropped = redundant(
            moments, _measurements_only(features.columns, spec), combinations=spec.shrinkage == 0
        )
        notices += about_dropped
        if spec.classifier.generative:
            notices += binary_columns(inputs, features, moments, spec)
        if relations:
            pipeline = replace(pipeline, dropped=tuple(relations))
            moments, features = moments.of_columns(pipeline.drop.kept), _kept(features, pipeline.drop, spec)
            distributions = distributions and [distributions[j] for j in pipeline.drop.kept]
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


def _moments(features: Dataset, spec: ModelSpec) -> Moments:
    detail = needed_detail(spec, features, len(features.columns))
    if detail == "pooled" and len(features.classes) * len(features.columns) ** 2 <= 10**6:
        detail = "full"  # while it is cheap, keep each class's own scatter for the derivation to show
    return class_moments(features, detail)


def _measurements_only(columns: tuple[Column, ...], spec: ModelSpec) -> list[Column]:
    """A column of counts is marked as discrete, since it matters even if it has one value."""
    counts = set(spec.multinomial)
    return [replace(column, levels=()) if column.name in counts else column for column in columns]


def _kept(features: Dataset, drop: Drop, spec: ModelSpec) -> Dataset:
    if not drop.kept:
        wording = N_("No feature varies: {columns} has one value throughout. Choose other features.")
        raise Refusal("no-features", wording, columns=features.names)
    if spec.uses_incomplete_rows or all(block.finite for block in features.blocks):
        return drop.on(features)
    # A row whose only gap is in a dropped feature was left out of the moments, so it must stay incomplete.
    return features.mapped(
        drop.columns, lambda rows: np.where(np.isnan(rows).any(axis=1, keepdims=True), np.nan, drop.apply(rows))
    )


# Finds the columns of a table that add nothing: constants, and exact combinations of earlier columns.


def redundant(
    moments: Moments, columns: Sequence[Column], combinations: bool = True
) -> tuple[list[Relation], list[Notice]]:
    """Combinations are sought only with whole scatter matrices, and more rows than could agree by chance."""
    centre, deviations = moments.centre, moments.deviations
    names = [column.name for column in columns]
    constant = [j for j, column in enumerate(columns) if column.numeric and deviations[j] == 0]
    relations, notices = [Relation(j, float(centre[j]), {}) for j in constant], []
    if constant:
        wording = N_("Set aside for having only one value: {columns}.")
        notices.append(Notice("constant-column", wording, columns=[names[j] for j in constant]))

    varying = np.flatnonzero(deviations > 0).tolist()
    enough_rows = moments.counts.sum() > len(varying) + len(moments.counts)
    if combinations and moments.scatters.ndim == 3 and varying and enough_rows:
        kept, found = _combinations(moments, varying)
        for j, weights in found.items():
            offset = centre[j] - sum(weight * centre[kept[at]] for at, weight in weights.items())
            relations.append(Relation(j, float(offset), weights))
            wording = N_("{column} is an exact combination of {others}, so it adds nothing and is set aside.")
            others = [names[kept[at]] for at in weights]
            notices.append(Notice("dependent-column", wording, column=names[j], others=others))
    return relations, notices


def _combinations(moments: Moments, varying: list[int]) -> tuple[list[int], dict[int, dict[int, float]]]:
    """Cholesky's factorisation of the correlations, column by column, skipping each with nothing left."""
    moments = moments.of_columns(varying)
    within, between = moments.scatters.sum(0), moments.between
    # An exact relation holds within and between the classes alike, so their weights are free. The scatter
    # between classes that are a million deviations apart is scaled down, or it alone would pass for a relation.
    inside, outside = np.diagonal(within), np.diagonal(between)
    both = (inside > 0) & (outside > 0)
    scatter = within + between * min(1.0, 1e4 * (inside[both] / outside[both]).min(initial=1.0))
    if not is_singular(scatter):
        return varying, {}
    scales = np.sqrt(np.diagonal(scatter))
    correlation = scatter / scales / scales[:, None]

    factor, kept, found = np.zeros_like(correlation), list[int](), {}
    for j in range(len(varying)):
        rest = correlation[j:, j] - factor[j:, : len(kept)] @ factor[j, : len(kept)]
        if rest[0] > SINGULAR:
            factor[j:, len(kept)] = rest / np.sqrt(rest[0])
            kept.append(j)
            continue
        shares = scipy_linalg.solve_triangular(factor[kept, : len(kept)].T, factor[j, : len(kept)])
        involved = np.flatnonzero(abs(shares) > 1e-9)
        found[varying[j]] = {int(at): float(shares[at] * scales[j] / scales[kept[at]]) for at in involved}
    return [varying[j] for j in kept], found


# The chosen columns as plain numbers, whatever the model: what stepwise selection and the statistics work on.


@dataclass(frozen=True, eq=False)
class Measurements:
    features: Dataset  # every row in its place; those of a class that is left out have none
    sources: list[str | None]  # the column that each feature is made from; None for a product
    members: list[int]  # the positions in the dataset of the classes that have complete rows
    moments: Moments  # of those classes

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(self.features.class_names[k] for k in self.members)


def measurements(dataset: Dataset, spec: ModelSpec) -> Measurements:
    """Text is coded as indicators, and sentences are passed over. Very wide data has residuals for its scatters."""
    check_classes_exist(dataset, spec)
    chosen = [j for j in chosen_features(dataset, spec) if not is_words(dataset, j, spec)]
    if not chosen:
        raise Refusal("no-features", N_("These statistics need numbers or categories, and words are neither."))
    for j in chosen:
        check_usable(dataset.columns[j])
    taking_part = [k if name in (spec.classes or [name]) else UNLABELLED for k, name in enumerate(dataset.class_names)]
    features = inputs = dataset.select(chosen).relabelled(dataset.classes, taking_part)

    plain = ModelSpec(covariance="diagonal", classes=spec.classes, transform=spec.transform, degree=spec.degree)
    for step in derived_steps(dataset, inputs, plain):
        features = step.on(features)
    sources: list[str | None] = [*inputs.names, *[None] * (len(features.columns) - len(chosen))]
    if coding := Indicators.learn(features):
        limits.check_shape(len(features), len(coding.columns))
        limits.check_cells(len(features), len(coding.columns))
        features, sources = coding.on(features), [sources[j] for j, _level in coding.sources]

    width, classes = len(features.columns), np.count_nonzero(features.counts)
    wide = width > min(FULL_FEATURES, max(features.counts.sum(), 100))
    each_class = classes * width**2 * 8 <= limits.COVARIANCE_BYTES
    moments = class_moments(features, "residuals" if wide else "full" if each_class else "pooled")
    check_magnitudes(moments, features.names)
    members = np.flatnonzero(moments.counts).tolist()
    return Measurements(features, sources, members, moments.of_classes(members))


def is_words(dataset: Dataset, j: int, spec: ModelSpec) -> bool:
    return dataset.columns[j].sentences or dataset.columns[j].name in spec.text

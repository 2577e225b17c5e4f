"""The chosen columns as plain numbers, whatever the model: what stepwise selection and the statistics work on."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .. import limits
from ..arrays import FULL_FEATURES
from ..data.blocks import UNLABELLED
from ..data.dataset import Dataset
from ..data.moments import Detail, Moments, class_moments
from ..language import N_
from ..notices import Refusal
from .checks import check_magnitudes
from .derived import derived_steps
from .selection import (
    check_classes_exist,
    check_usable,
    chosen_features,
)
from .spec import ModelSpec
from .steps.step import Indicators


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
    taking_part = []
    for k, name in enumerate(dataset.class_names):
        taking_part.append(k if not spec.classes or name in spec.classes else UNLABELLED)
    inputs = dataset.select(chosen).relabelled(dataset.classes, taking_part)

    plain = ModelSpec(covariance="diagonal", classes=spec.classes, transform=spec.transform, degree=spec.degree)
    features = inputs
    for step in derived_steps(dataset, inputs, plain):
        features = step.on(features)
    products = len(features.columns) - len(chosen)
    sources: list[str | None] = [*inputs.names] + [None] * products
    coding = Indicators.learn(features)
    if coding:
        limits.check_shape(len(features), len(coding.columns))
        limits.check_cells(len(features), len(coding.columns))
        features = coding.on(features)
        sources = [sources[j] for j, _level in coding.sources]

    moments = class_moments(features, _affordable_detail(features))
    check_magnitudes(moments, features.names)
    members = np.flatnonzero(moments.counts).tolist()
    return Measurements(features, sources, members, moments.of_classes(members))


def _affordable_detail(features: Dataset) -> Detail:
    width = len(features.columns)
    if width > min(FULL_FEATURES, max(features.counts.sum(), 100)):
        return "residuals"
    if np.count_nonzero(features.counts) * width**2 * 8 > limits.COVARIANCE_BYTES:
        return "pooled"
    return "full"


def is_words(dataset: Dataset, j: int, spec: ModelSpec) -> bool:
    return dataset.columns[j].sentences or dataset.columns[j].name in spec.text

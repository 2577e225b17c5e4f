"""Which models suit a table: the one that it gets when none is named, and those in the gallery and the ranking."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np

from ..data.blocks import UNLABELLED
from ..data.dataset import Column, Dataset
from ..language import N_
from ..models.classifier import Size
from ..models.naive_bayes import NaiveBayes
from ..notices import Notice
from .checks import USE_COMPONENTS
from .derived import derived_width, source_count
from .naming import resolve_names
from .selection import chosen_features, chosen_labels, distribution_of
from .spec import ModelSpec, variants

MANY_FEATURES = 10
USUAL_COMPONENTS = 10  # taken for their number until a fit has chosen it
PLAIN_LDA = ("pca", "stepwise", "tune", "dimensions", "estimator")  # settings that keep a table of numbers with LDA
SMALL_PICTURE = 100  # pixels
ENOUGH_PICTURES = 100  # in each class, for a covariance of its own
PICTURE_COMPONENTS = 40


def default_model(dataset: Dataset, spec: ModelSpec | None = None) -> tuple[ModelSpec, list[Notice]]:
    """The settings with a model that suits the table, unless they name one; and a notice, if it is not plain LDA."""
    spec = spec or ModelSpec()
    if spec.names_model or dataset.frame:
        return spec, []

    keeps_lda = not spec.keywords.isdisjoint(PLAIN_LDA)
    if not keeps_lda and _has_many_pictures(dataset, spec):
        wording = N_("The rows are pictures, so the model chosen for them is QDA on {count} principal components.")
        notice = Notice("default-model", wording, count=PICTURE_COMPONENTS)
        return spec.changed(shared=False, pca=PICTURE_COMPONENTS), [notice]

    naive_bayes = spec.changed(model=NaiveBayes.name)
    columns = [dataset.columns[j] for j in chosen_features(dataset, naive_bayes)]
    sentences = [column.name for column in columns if column.sentences or column.name in spec.text]
    if sentences:
        wording = N_("{columns} holds sentences, so the model chosen for this table is naive Bayes on their words.")
        return naive_bayes, [Notice("default-model", wording, columns=sentences)]
    words = sum(not column.numeric for column in columns)
    if 2 * words > len(columns):
        wording = N_("Words fill {count} of the {columns} columns, so the model chosen for this table is naive Bayes.")
        return naive_bayes, [Notice("default-model", wording, count=words, columns=len(columns))]

    columns = [dataset.columns[j] for j in chosen_features(dataset, spec)]
    features = sum(1 if column.levels is None else len(column.levels) - 1 for column in columns)
    features += derived_width(columns, spec)
    rows = int((chosen_labels(dataset, spec) != UNLABELLED).sum())
    if features >= MANY_FEATURES and rows < 2 * features and not keeps_lda:
        wording = N_(
            "{rows} rows are too few for plain LDA in {count} features, so the model chosen for this table is LDA "
            "with shrinkage."
        )
        notice = Notice("default-model", wording, rows=rows, count=features)
        notice.offering(USE_COMPONENTS, pca="auto", shrinkage=0.0)
        return spec.changed(shrinkage="auto"), [notice]
    return spec, []


def _has_many_pictures(dataset: Dataset, spec: ModelSpec) -> bool:
    pixel_count = len(dataset.pixels)
    if not pixel_count or sum(j < pixel_count for j in chosen_features(dataset, spec)) <= SMALL_PICTURE:
        return False
    labels = chosen_labels(dataset, spec)
    _classes, counts = np.unique(labels[labels != UNLABELLED], return_counts=True)
    return bool(len(counts) and counts.min() >= ENOUGH_PICTURES)


# Which models the gallery and the ranking show for a dataset.


def suited_variants(dataset: Dataset, spec: ModelSpec, wanted: Collection[str] = ()) -> dict[str, ModelSpec]:
    """The variants that suit the features in use, each model once. The current model and those `wanted` always stay."""
    columns = [dataset.columns[j] for j in chosen_features(dataset, spec.effective)]
    every = variants(resolve_names(spec, dataset).changed(features=[column.name for column in columns]))
    kept = {spec.common_name, *wanted}
    found = {name: one for name, one in every.items() if name in kept or _suits(one.effective, dataset, columns)}
    for name, variant in list(found.items()):
        other = equivalent(variant.effective, columns)
        if other is None or other.common_name not in found:
            continue
        if name not in kept:
            del found[name]
        elif other.common_name not in kept:
            del found[other.common_name]
    return found


def size_of(dataset: Dataset, columns: Sequence[Column], spec: ModelSpec) -> Size:
    """A model that needs numbers has about one feature for each value of a text column."""
    if spec.classifier.distributions:
        width = len(columns)
    else:
        width = sum(len(column.levels) if column.levels else 1 for column in columns)
    width += derived_width(columns, spec)
    if spec.pca:
        sources = source_count(columns, spec)
        components = USUAL_COMPONENTS if spec.pca == "auto" else spec.pca
        width += min(components, sources) - sources
    return Size(len(dataset), width, len(dataset.classes))


def _suits(spec: ModelSpec, dataset: Dataset, columns: Sequence[Column]) -> bool:
    if not spec.classifier.distributions and any(column.sentences for column in columns):
        return False  # they would become an indicator for nearly every row
    return spec.classifier.suits(spec, size_of(dataset, columns, spec))


def equivalent(spec: ModelSpec, columns: Sequence[Column]) -> ModelSpec | None:
    """The settings of another model that is the same as this one on these columns, where they have no gaps."""
    if not spec.classifier.distributions or spec.tuned:
        return None
    offers = {distribution_of(column, spec) for column in columns}
    if len(offers) != 1:
        return None
    offer = offers.pop()
    if offer is None or not offer.equivalent:
        return None
    return spec.changed(**offer.equivalent)

"""`fit`: from a dataset and settings to a model."""

from dataclasses import replace

import numpy as np

from ..data.blocks import NARROW
from ..data.dataset import Dataset
from ..data.moments import Moments, class_moments
from ..language import N_
from ..models.classifier import Size
from ..notices import Refusal
from .checks import check_classes, check_costs, check_magnitudes, check_settings, check_size
from .fit_notices import fit_notices
from .gaps import incomplete_rows
from .model import Model
from .naming import resolved
from .pipeline import Pipeline
from .redundancy import redundant
from .selection import check_usable, chosen_features, distribution_of, left_out, only_chosen_classes
from .spec import ModelSpec
from .steps.choose import Choose
from .steps.discretise import Discretise
from .steps.drop import Drop
from .steps.indicators import Indicators
from .training_set import TrainingSet


def fit(dataset: Dataset, spec: ModelSpec | None = None, *, lone_class: bool = False) -> Model:
    """Fits a model, or raises a `Refusal` that says why not.

    With `lone_class`, a generative model accepts a single class: it has a density, if nothing to decide.
    """
    if not isinstance(dataset, Dataset) or not isinstance(spec, ModelSpec | None):
        wording = N_("fit takes a Dataset and a ModelSpec, as in fit(Dataset.from_arrays(X, y), ModelSpec()).")
        raise Refusal("wrong-arguments", wording)
    spec = resolved(spec or ModelSpec(), dataset)
    check_costs(spec)
    dataset.positions([*spec.named("column"), *(name for name in spec.exclude if name not in (dataset.header or ()))])
    spec = spec.effective

    pipeline, training = prepare(dataset, spec, least_classes=1 if lone_class and spec.classifier.generative else 2)
    classifier = spec.classifier.fit(training)
    return Model(
        spec=spec,
        label=dataset.label,
        classes=tuple(training.classes),
        counts=tuple(training.moments.counts.tolist()),
        pipeline=pipeline,
        classifier=classifier,
        notices=(*training.notices, *fit_notices(classifier, training)),
        originals=dataset.originals and tuple(dataset.originals[k] for k in training.members),
        moments=training.moments,
        log_likelihoods=tuple(classifier.bayes.log_likelihoods(training).tolist()) if classifier.bayes else None,
        missing=dataset.missing,
        header=dataset.header or (*dataset.names, dataset.label),
    )


def prepare(dataset: Dataset, spec: ModelSpec, least_classes: int = 2) -> tuple[Pipeline, TrainingSet]:
    """Chooses and codes the columns, takes their moments, and drops those that add nothing."""
    inputs, notices = _inputs(dataset, spec), left_out(dataset, spec)
    distributions = [offer.name for column in inputs.columns if (offer := distribution_of(column, spec))]
    coding = Discretise.learn(inputs, distributions, spec, notices) if distributions else Indicators.learn(inputs)
    pipeline = Pipeline(inputs.columns, (coding,) if coding else ())
    check_size(pipeline, inputs, spec)
    features = coding.on(inputs) if coding else inputs

    moments = _moments(features, spec)
    members = np.flatnonzero(moments.counts).tolist()
    notices += incomplete_rows(inputs, moments, spec)
    check_classes(inputs, members, notices, least_classes)
    moments = moments.of_classes(members)

    if dataset.frame:
        spread = np.full(len(pipeline.features), dataset.frame / 10)
    else:
        relations, about_dropped = redundant(moments, features.columns)
        notices += about_dropped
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
    detail = spec.classifier.detail(spec)
    if detail == "pooled" and len(features.classes) * len(features.columns) ** 2 <= 10**6:
        detail = "full"  # while it is cheap, keep each class's own scatter for the derivation to show
    moments = class_moments(features, detail)
    check_magnitudes(moments, features.names)
    return moments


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


def fits_in_a_frame(dataset: Dataset, spec: ModelSpec) -> bool:
    spec = spec.effective
    chosen = chosen_features(dataset, spec)
    columns = [dataset.columns[j] for j in chosen]
    width = len(columns) if spec.classifier.distributions else sum(len(c.levels or ()) or 1 for c in columns)
    if spec.classifier.cost(spec, Size(len(dataset), width, len(dataset.classes))) > 1:
        return False
    uncoded = all(column.numeric for column in columns) and not spec.named("column")
    if uncoded and spec.classes is None and chosen == list(range(len(dataset.columns))) and width <= NARROW:
        return len(dataset.blocks) * len(dataset.classes) <= 20_000  # the blocks have their moments cached
    return len(dataset) * width <= 300_000 and width <= 100

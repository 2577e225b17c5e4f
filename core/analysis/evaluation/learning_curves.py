"""Learning curves: the error on unseen rows against the number of training rows."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Integers
from ...data.blocks import UNLABELLED
from ...fitting.fit import refit
from ...fitting.folds import NO_FOLD, groups_of, shuffled_by_class
from ...fitting.selection import only_chosen_classes
from ...fitting.spec import ModelSpec
from ...fitting.suited import suited_variants
from ...language import N_
from ...notices import Notice, Refusal
from ...progress import tracked
from ..document import Document, Scheme
from .cross_validation import assign_folds, for_refitting
from .metrics import Metrics
from .predictions import predict_rows

COMPARED_MODELS = ("LDA", "QDA", "Naive Bayes", "Logistic regression")
SIZES = 8
REPEATS = 20


@dataclass(frozen=True, eq=False)
class LearningCurves:
    sizes: Integers
    repeats: int
    errors: dict[str, Floats]  # by untranslated name: the mean error rate at each size
    standard_errors: dict[str, Floats]
    generative: frozenset[str]
    remarks: tuple[Notice, ...]  # what was held out together


def curve_models(document: Document, wanted: Collection[str] | None) -> tuple[dict[str, ModelSpec], list[str]]:
    """The models that can have a curve, by common name; and those of them that are wanted, or else the usual ones."""
    dataset, spec = for_refitting(document.dataset, document.spec)
    offered = suited_variants(only_chosen_classes(dataset, spec), spec, ["Naive Bayes", *(wanted or ())])
    chosen = [name for name in offered if name in (wanted or ())]
    usual = [name for name in offered if name in (*COMPARED_MODELS, spec.common_name)]
    return offered, chosen or usual


def learning_curves(document: Document, scheme: Scheme, wanted: Collection[str] | None = None) -> LearningCurves:
    """Each repeat holds out a new share of the rows, and trains all models on the same nested samples."""
    dataset, spec = for_refitting(document.dataset, document.spec)
    dataset = only_chosen_classes(dataset, spec)
    offered, chosen = curve_models(document, wanted)
    specs = {name: offered[name].effective for name in chosen}

    labels = dataset.labels
    values = dataset.values
    groups = groups_of(dataset, spec)
    repeats = REPEATS if len(labels) <= 5000 else 3
    holdouts = [Scheme("holdout", scheme.share, seed=scheme.seed + n) for n in range(repeats)]
    held_rows = [assign_folds(groups, holdout) != NO_FOLD for holdout in holdouts]
    most = min(int((~held & (labels != UNLABELLED)).sum()) for held in held_rows)
    least = 2 * np.count_nonzero(dataset.counts)
    if most <= least:
        raise Refusal("thin-fold", N_("A learning curve needs more rows than this."))
    sizes = np.unique(np.geomspace(least, most, SIZES).round().astype(int))
    complete = ~np.isnan(values[:, dataset.positions(spec.features or ())]).any(axis=1)

    error_rates = np.full((len(specs), len(sizes), repeats), np.nan)
    for repeat in tracked(range(repeats)):
        held = held_rows[repeat]
        evaluated = held & complete  # rows that every model can answer
        test = dataset.with_rows(values[evaluated], labels[evaluated])
        order = _stratified_order(np.where(held, UNLABELLED, labels), holdouts[repeat].seed)
        for at in tracked(range(len(sizes))):
            rows = order[: sizes[at]]
            train = dataset.with_rows(values[rows], labels[rows])
            for m, variant in enumerate(specs.values()):
                with suppress(Refusal):  # a sample too small for a model leaves a gap in its curve
                    predictions = predict_rows(refit(train, variant), test, training=False)
                    error_rates[m, at, repeat] = Metrics(predictions).error_rate

    rates = np.ma.masked_invalid(error_rates)
    means = rates.mean(axis=2)
    standard_errors = rates.std(axis=2, ddof=1) / np.sqrt(np.maximum(rates.count(axis=2), 1))
    return LearningCurves(
        sizes=sizes,
        repeats=repeats,
        errors=dict(zip(specs, np.ma.filled(means, np.nan), strict=True)),
        standard_errors=dict(zip(specs, np.ma.filled(standard_errors, np.nan), strict=True)),
        generative=frozenset(name for name, variant in specs.items() if variant.classifier.generative),
        remarks=groups.notices,
    )


def _stratified_order(labels: Integers, seed: int) -> Integers:
    """An order that starts with two rows of each class, and keeps the classes in proportion after that."""
    rows = shuffled_by_class(labels, seed)
    counts = np.bincount(labels[rows])
    class_starts = np.cumsum(counts) - counts
    place_in_class = np.arange(len(rows)) - np.repeat(class_starts, counts)
    share_of_class = place_in_class / counts[labels[rows]]
    keys = np.where(place_in_class < 2, place_in_class - 2, share_of_class)
    return rows[np.argsort(keys, kind="stable")]

"""Learning curves: the error on unseen rows against the number of training rows."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Integers
from ...data.blocks import UNLABELLED
from ...fitting.fit import refit
from ...fitting.folds import NO_FOLD, groups_of, shuffled_by_class
from ...fitting.selection import only_chosen_classes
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


@dataclass(frozen=True, eq=False)
class LearningCurves:
    sizes: Integers
    repeats: int
    errors: dict[str, Floats]  # by untranslated name: the mean error rate at each size
    standard_errors: dict[str, Floats]
    generative: frozenset[str]
    remarks: tuple[Notice, ...]  # what was held out together


def learning_curves(document: Document, scheme: Scheme) -> LearningCurves:
    """Each repeat holds out a new share of the rows, and trains all models on the same nested samples."""
    dataset, spec = for_refitting(document.dataset, document.spec)
    dataset, current = only_chosen_classes(dataset, spec), spec.common_name
    suited = suited_variants(dataset, spec, ["Naive Bayes"])
    specs = {name: variant.effective for name, variant in suited.items() if name in (*COMPARED_MODELS, current)}
    labels = dataset.labels
    values = dataset.values
    groups = groups_of(dataset, spec)
    repeats = 20 if len(labels) <= 5000 else 3
    holdouts = [Scheme("holdout", scheme.share, seed=scheme.seed + n) for n in range(repeats)]
    held_rows = [assign_folds(groups, holdout) != NO_FOLD for holdout in holdouts]
    most = min(int((~held & (labels != UNLABELLED)).sum()) for held in held_rows)
    least = 2 * np.count_nonzero(dataset.counts)
    if most <= least:
        raise Refusal("thin-fold", N_("A learning curve needs more rows than this."))
    sizes = np.unique(np.geomspace(least, most, SIZES).round().astype(int))
    complete = ~np.isnan(values[:, dataset.positions(spec.features or ())]).any(axis=1)

    rates = np.full((len(specs), len(sizes), repeats), np.nan)
    for repeat in tracked(range(repeats)):
        held = held_rows[repeat]
        evaluated = held & complete  # rows that every model can answer
        test = dataset.with_rows(values[evaluated], labels[evaluated])
        order = _interleaved(np.where(held, UNLABELLED, labels), holdouts[repeat].seed)
        for at in tracked(range(len(sizes))):
            rows = order[: sizes[at]]
            train = dataset.with_rows(values[rows], labels[rows])
            for m, variant in enumerate(specs.values()):
                with suppress(Refusal):  # a sample too thin for a model leaves a gap in its curve
                    predictions = predict_rows(refit(train, variant), test, training=False)
                    rates[m, at, repeat] = Metrics(predictions).error_rate
    masked = np.ma.masked_invalid(rates)
    means, errors = masked.mean(axis=2), masked.std(axis=2, ddof=1) / np.sqrt(np.maximum(masked.count(axis=2), 1))
    middles, bands = (dict(zip(specs, np.ma.filled(part, np.nan), strict=True)) for part in (means, errors))
    generative = frozenset(name for name, variant in specs.items() if variant.classifier.generative)
    return LearningCurves(sizes, repeats, middles, bands, generative, groups.notices)


def _interleaved(labels: Integers, seed: int) -> Integers:
    """An order that starts with two rows of each class, and keeps the classes in proportion after that."""
    rows = shuffled_by_class(labels, seed)
    counts = np.bincount(labels[rows])
    rank = np.arange(len(rows)) - np.repeat(np.cumsum(counts) - counts, counts)
    return rows[np.argsort(np.where(rank < 2, rank - 2, rank / counts[labels[rows]]), kind="stable")]

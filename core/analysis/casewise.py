"""Which rows the statistics rest on, and what the analysis says of each row."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from ..data.blocks import UNLABELLED
from ..progress import advance
from .analysis import Analysis
from .statistics import statistics_of

BATCH = 4096  # rows


class CaseCounts(NamedTuple):
    """Every row is counted once: as used, or under the first of these reasons that applies."""

    used: int
    left_out_by_user: int
    no_class: int
    class_left_out: int
    gaps: int


class Casewise(NamedTuple):
    """For each row, in order. The answers are the model's own. What does not exist is None or NaN."""

    classes: list[str | None]
    predicted: list[str | None]
    posterior: Floats  # (N,): of the predicted class
    distance2: Floats  # (N,): from the predicted class's mean, under the pooled covariance
    typicality: Floats  # (N,)
    scores: Floats  # (N, R): canonical


def case_counts(analysis: Analysis) -> CaseCounts:
    statistics = statistics_of(analysis)
    dataset = analysis.document.dataset
    with_class = int(dataset.counts.sum())
    in_chosen_classes = int(statistics.data.features.counts.sum())
    return CaseCounts(
        used=statistics.rows,
        left_out_by_user=len(dataset.left_out.rows),
        no_class=dataset.unlabelled_count,
        class_left_out=with_class - in_chosen_classes,
        gaps=in_chosen_classes - statistics.rows,
    )


def casewise(analysis: Analysis, most: int | None = None) -> Casewise:
    """Of every row, with a class or without; or of the first `most`."""
    dataset = analysis.document.dataset
    labels = dataset.given_labels[:most].tolist()
    batches = []
    for start in range(0, len(labels), BATCH):
        advance(start / len(labels))
        rows = np.arange(start, min(start + BATCH, len(labels)))
        chosen, posterior, typicality = _answers(analysis, rows)
        distance2, scores = _places(analysis, rows, chosen)
        batches.append((chosen, posterior, distance2, typicality, scores))
    chosen, posterior, distance2, typicality, scores = map(np.concatenate, zip(*batches, strict=True))
    classes = [None if k == UNLABELLED else dataset.class_names[k] for k in labels]
    answer_names = analysis.deciding().answer_names
    predicted = [answer_names[k] or None for k in chosen.tolist()]
    return Casewise(classes, predicted, posterior, distance2, typicality, scores)


def _answers(analysis: Analysis, rows: Integers) -> tuple[Integers, Floats, Floats]:
    """The model's decision for these rows, the posterior of the class that it chose, and their typicality."""
    dataset = analysis.document.dataset
    model = analysis.deciding().for_texts(dataset.columns)
    values = dataset.rows(rows).take(dataset.positions(model.inputs), axis=1)
    chosen = model.choices_of(values)
    posterior = np.full(len(rows), np.nan)
    if model.probabilistic:
        answered = np.flatnonzero(chosen >= 0)
        posterior[answered] = model.outputs_of(values)[answered, chosen[answered]]
    typicality = model.typicality_of(values) if model.has_typicality else np.full(len(rows), np.nan)
    return chosen, posterior, typicality


def _places(analysis: Analysis, rows: Integers, chosen: Integers) -> tuple[Floats, Floats]:
    """The squared distance of these rows from the classes that were chosen, and their canonical scores."""
    statistics = statistics_of(analysis)
    distance2 = np.full(len(rows), np.nan)
    if statistics.within is None or statistics.canonical is None:
        return distance2, np.empty((len(rows), 0))
    values = statistics.data.features.rows(rows).take(statistics.kept, axis=1)
    for k, name in enumerate(analysis.deciding().classes):
        if name in statistics.classes:  # a class of incomplete rows has no mean here
            mean = statistics.moments.means[statistics.classes.index(name)]
            distance2[chosen == k] = statistics.within.squared_distances(values[chosen == k] - mean)
    return distance2, statistics.canonical.scores(values)

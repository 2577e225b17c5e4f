"""A model's answers to the rows of a dataset, and the errors among them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Flags, Floats, Integers
from ..data.blocks import UNLABELLED
from ..data.dataset import Dataset
from ..fitting.model import Model
from ..models.decision import NO_ANSWER
from ..notices import Notice


@dataclass(frozen=True, eq=False)
class Predictions:
    classes: tuple[str, ...]
    truth: Integers  # (N,): positions in `classes`; UNLABELLED for a row that is not evaluated
    chosen: Integers  # (N,): the same, or NO_ANSWER
    scores: Floats  # (N, K)
    probabilistic: bool

    @cached_property
    def evaluated(self) -> Flags:
        return (self.truth != UNLABELLED) & (self.chosen != NO_ANSWER)

    @cached_property
    def wrong(self) -> Integers:
        """The rows that are misclassified."""
        return np.flatnonzero(self.evaluated & (self.truth != self.chosen))

    @cached_property
    def confusion(self) -> Integers:
        """(K, K): a row for each true class, a column for each predicted one."""
        size = len(self.classes)
        cells = self.truth[self.evaluated].astype(int) * size + self.chosen[self.evaluated]
        return np.bincount(cells, minlength=size * size).reshape(size, size)

    @property
    def rows(self) -> int:
        return int(self.confusion.sum())

    @property
    def errors(self) -> int:
        return self.rows - int(np.trace(self.confusion))

    @property
    def unanswered(self) -> int:
        return int((self.truth != UNLABELLED).sum()) - self.rows

    def worst(self, count: int) -> Integers:
        """At most so many of the misclassified rows: those that the model is surest of."""
        if len(self.wrong) <= count:
            return self.wrong
        lead = self.scores[self.wrong, self.truth[self.wrong]] - self.scores[self.wrong, self.chosen[self.wrong]]
        return self.wrong[np.argpartition(lead, count)[:count]]


def answer_notices(model: Model, test: Dataset, answered: Predictions) -> list[Notice]:
    """What the user should know about this model's answers to the test rows."""
    return model.answer_notices(test.select(test.positions(model.inputs)).values, answered.chosen)


def predict_rows(model: Model, dataset: Dataset, training: bool = True) -> Predictions:
    """Answers every row. Of training data, only the rows that were trained on are evaluated."""
    columns = dataset.positions(model.inputs)
    whole = columns == list(range(len(dataset.columns)))
    positions = [model.classes.index(name) if name in model.classes else UNLABELLED for name in dataset.class_names]
    truth = np.array([*positions, UNLABELLED], np.int16)[dataset.labels]
    scores, chosen, at = np.empty((len(model.classes), len(dataset))).T, np.empty(len(dataset), np.int16), 0
    for batch in dataset.batches():
        rows, here = batch.values if whole else batch.values.take(columns, axis=1), slice(at, at + len(batch))
        scores[here] = found = model.scores(rows)
        chosen[here] = model.decide(found)
        if training and not model.spec.uses_incomplete_rows and batch.complete is not None:
            truth[here][np.isnan(rows).any(axis=1)] = UNLABELLED
        at += len(batch)
    result = Predictions(model.classes, truth, chosen, scores, model.probabilistic)
    result.confusion, result.wrong  # noqa: B018 (counted now, on whichever thread asked)
    return result

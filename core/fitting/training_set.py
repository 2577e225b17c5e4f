"""A dataset made ready for a model to learn from."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats, Integers
from ..data.blocks import UNLABELLED
from ..data.dataset import Dataset
from ..data.moments import Moments
from ..data.words import WordCounts
from ..models.bayes import normalised, prior_weights
from ..models.classifier import Classifier
from ..notices import Notice
from .spec import ModelSpec


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """The `Training` that a model is given, which is where each part is described."""

    spec: ModelSpec
    dataset: Dataset  # of the kept features
    members: list[int]  # the positions in the dataset of the classes that have rows
    moments: Moments
    spread: Floats
    distributions: list[str]
    notices: list[Notice] = field(default_factory=list)
    start: Classifier | None = None

    @property
    def classes(self) -> list[str]:
        return [self.dataset.classes[k].name for k in self.members]

    @property
    def priors(self) -> Floats:
        return normalised(prior_weights(self.spec, self.classes, self.moments.counts))

    @property
    def outcomes(self) -> Integers:
        return np.array([len(column.levels or ()) for column in self.dataset.columns])

    def word_counts(self, feature: int) -> WordCounts:
        return self.dataset.columns[feature].word_counts

    def labels(self) -> Integers:
        """(N,): each row's position in `classes`, or UNLABELLED."""
        return self._positions(self.dataset.labels)

    def _positions(self, labels: Integers) -> Integers:
        lookup = np.full(len(self.dataset.classes) + 1, UNLABELLED, np.int16)
        lookup[self.members] = range(len(self.members))
        return lookup[labels]

    def arrays(self) -> tuple[Floats, Integers]:
        values, labels = self.dataset.values, self.labels()
        used = (labels != UNLABELLED) & ~np.isnan(values).any(axis=1)
        return (values, labels) if used.all() else (values[used], labels[used])

    def batches(self) -> Iterator[tuple[Floats, Integers, Floats | None]]:
        for batch in self.dataset.batches():
            labels = self._positions(batch.labels)
            used = labels != UNLABELLED
            yield (batch.values, labels, None) if used.all() else (batch.values[used], labels[used], None)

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
from ..models.bayes import Bayes, normalised, prior_weights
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

    def is_private(self, feature: int) -> bool:
        return self.dataset.columns[feature].is_private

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
        values = self.dataset.values
        labels = self.labels()
        used = (labels != UNLABELLED) & ~np.isnan(values).any(axis=1)
        if used.all():
            return values, labels
        return values[used], labels[used]

    def batches(self) -> Iterator[tuple[Floats, Integers, Floats | None]]:
        for batch in self.dataset.batches():
            labels = self._positions(batch.labels)
            used = labels != UNLABELLED
            if used.all():
                yield batch.values, labels, None
            else:
                yield batch.values[used], labels[used], None

    def log_likelihoods(self, bayes: Bayes) -> Floats:
        """(K,): Σ ln p(x | C) over each class's own rows, whatever else the fit has seen."""
        if not self.spec.unlabelled:
            return bayes.log_likelihoods(self)
        # A density's own sum may count the rows without a class that it was fitted to.
        totals = np.zeros(len(self.members))
        for rows, labels, _ in self.batches():
            if not self.spec.uses_incomplete_rows:
                complete = ~np.isnan(rows).any(axis=1)
                rows = rows[complete]
                labels = labels[complete]
            if len(rows):
                own_class = bayes.log_densities(rows)[np.arange(len(rows)), labels]
                totals += np.bincount(labels, own_class, len(totals))
        return totals

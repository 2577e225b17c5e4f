"""Which rows are held out together, and stratified folds of them, for tuning, thresholds and evaluation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Integers
from ..caching import cached_property
from ..data.blocks import UNLABELLED
from ..data.copies import are_measured, count_copied, row_hashes
from ..data.dataset import Dataset
from ..language import N_
from ..libraries import scipy_graphs, scipy_sparse
from ..notices import Joined, Notice, Refusal
from .selection import chosen_features, chosen_labels
from .spec import ModelSpec
from .subjects import subject_column

NO_FOLD = -1
INNER_FOLDS = 5  # of the cross-validation that a fit runs on its own training rows
INNER_SEED = 0
MANY_COPIES = 0.1  # of the rows


@dataclass(frozen=True, eq=False)
class Groups:
    """A group is never split between training and testing. It is a subject, a row with its copies, or else one row."""

    labels: Integers  # (N,): each row's class, or UNLABELLED if it has none that takes part
    ids: Integers | None = None  # (N,): each row's group, counted from 0; None if every row is its own
    notices: tuple[Notice, ...] = ()  # what holds rows together

    @cached_property
    def strata(self) -> Integers:
        """The class of each group. One with several counts as its rarest, which spreads that class over the folds."""
        if self.ids is None:
            return self.labels
        strata = np.full(self.ids.max(initial=-1) + 1, UNLABELLED)
        counts = np.bincount(self.labels[self.labels != UNLABELLED])
        for k in np.argsort(-counts, kind="stable"):
            strata[self.ids[self.labels == k]] = k
        return strata

    @property
    def count(self) -> int:
        """Of the groups that have a class."""
        return int(np.count_nonzero(self.strata != UNLABELLED))

    def folds(self, count: int, seed: int) -> Integers:
        """(N,): each class's shuffled groups go to the folds in turn. A row without a class has NO_FOLD."""
        folds = np.full(len(self.strata), NO_FOLD)
        order = shuffled_by_class(self.strata, seed)
        folds[order] = np.arange(len(order)) % count
        return self._for_rows(folds)

    def holdout(self, share: float, seed: int) -> Integers:
        """(N,): fold 0 for this share of each class's groups, and NO_FOLD for the rest."""
        folds = np.full(len(self.strata), NO_FOLD)
        order = shuffled_by_class(self.strata, seed)
        for own in np.split(order, np.flatnonzero(np.diff(self.strata[order])) + 1):
            held = max(1, round(share * len(own)))
            folds[own[: min(held, len(own) - 1)]] = 0
        return self._for_rows(folds)

    def _for_rows(self, folds: Integers) -> Integers:
        if self.ids is None:
            return folds
        return np.where(self.labels == UNLABELLED, NO_FOLD, folds[self.ids])

    def with_their_groups(self, rows: Integers) -> Integers:
        """These rows and all others of their groups, such as a subject's rows that have no class."""
        if self.ids is None:
            return rows
        return np.flatnonzero(np.isin(self.ids, self.ids[rows]))

    def refusal(self, wording: str, **values: object) -> Refusal:
        """For too few groups. If rows are held together, it says that too."""
        if not self.notices:
            return Refusal("thin-fold", wording, **values)
        return Refusal("thin-fold", "{reasons}", reasons=Joined(self.notices[0], Notice("", wording, **values)))


def groups_of(dataset: Dataset, spec: ModelSpec) -> Groups:
    labels = chosen_labels(dataset, spec)
    return grouped_rows(dataset, labels, subject_column(dataset, spec), chosen_features(dataset, spec))


def grouped_rows(dataset: Dataset, labels: Integers, subject: int | None, features: Sequence[int]) -> Groups:
    """By the column at `subject`, if there is one, and by equal `features`, if many rows have a copy."""
    partitions: list[Integers] = []
    notices: list[Notice] = []
    if subject is not None:
        _values, subjects = np.unique(dataset.column(subject), return_inverse=True, equal_nan=False)
        wording = N_("Rows with the same {column} are held out together: {count} subjects.")
        count = len(np.unique(subjects[labels != UNLABELLED]))
        partitions.append(subjects)
        notices.append(Notice("held-by-subject", wording, column=dataset.names[subject], count=count))
    if are_measured(dataset, features):
        hashes = row_hashes(dataset, features)
        copied = count_copied(hashes)
        if copied > MANY_COPIES * len(dataset):
            _hashes, copies = np.unique(hashes, return_inverse=True)
            wording = N_("{count} of {rows} rows have an exact copy, and copies are held out together.")
            partitions.append(copies)
            notices.append(Notice("held-with-copies", wording, count=copied, rows=len(dataset)))
    return Groups(labels, _join_partitions(partitions), tuple(notices))


def _join_partitions(partitions: Sequence[Integers]) -> Integers | None:
    """Two subjects that share a copied row become one group."""
    if not partitions:
        return None
    if len(partitions) == 1:
        return partitions[0]
    subjects, copies = partitions
    copies = copies + subjects.max() + 1
    size = copies.max() + 1
    links = scipy_sparse.coo_array((np.ones(len(subjects)), (subjects, copies)), shape=(size, size))
    _count, components = scipy_graphs.connected_components(links, directed=False)
    return components[subjects]


def rows_of_folds(folds: Integers) -> list[Integers]:
    """The rows of each fold that has any."""
    rows = np.flatnonzero(folds != NO_FOLD)
    if not len(rows):
        return []
    rows = rows[np.argsort(folds[rows], kind="stable")]
    return np.split(rows, np.flatnonzero(np.diff(folds[rows])) + 1)


def shuffled_by_class(labels: Integers, seed: int) -> Integers:
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(labels != UNLABELLED))
    return rows[np.argsort(labels[rows], kind="stable")]

"""Finds the column that says whose each row is: a patient's, a speaker's, a jar's.

A subject's rows resemble each other whatever their class. A model that is judged on a subject it was trained on has
only to recognise the subject, so its error says nothing about the next one.
"""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, Integers
from ..caching import cached_per_dataset
from ..data.blocks import UNLABELLED
from ..data.dataset import Dataset
from ..data.identifiers import is_subject_name
from ..language import N_
from ..notices import Notice, Refusal
from .spec import ModelSpec

FEWEST_NAMED = 10  # values in a column that is named as a subject is
FEWEST_FOR_A_CLASS = 4  # values for each class, on average, in a column with any other name
MOSTLY = 0.9


def subject_column(dataset: Dataset, spec: ModelSpec) -> int | None:
    """The position of the column that `group` names, or else of one that is recognised as the subject."""
    if spec.group is None:
        return None if dataset.frame else _recognise_subject(dataset)
    if spec.group in dataset.names:
        return dataset.names.index(spec.group)
    return None


def other_names_of_subject(dataset: Dataset, spec: ModelSpec) -> list[int]:
    """The positions of the text columns that tell the subjects apart too, as a patient's name does beside an id."""
    subject = subject_column(dataset, spec)
    return [] if subject is None else _other_names(dataset, subject)


@cached_per_dataset
def _other_names(dataset: Dataset, subject: int) -> list[int]:
    subjects = dataset.column(subject)
    count = len(np.unique(subjects[~np.isnan(subjects)]))
    fewest = max(FEWEST_NAMED, MOSTLY * count)
    found = []
    for j, column in enumerate(dataset.columns):
        if j != subject and not column.sentences and len(column.levels or ()) >= fewest:
            pairs = np.column_stack([subjects, dataset.column(j)])
            different_pairs = len(np.unique(pairs[~np.isnan(pairs).any(axis=1)], axis=0))
            if MOSTLY * different_pairs <= count:  # a few names may be spelt in two ways
                found.append(j)
    return found


def check_group(dataset: Dataset, spec: ModelSpec) -> None:
    if not spec.group or spec.group in dataset.names:
        return
    if spec.group == dataset.label:
        wording = N_("{column} is the class column, so it cannot be the subject too.")
        raise Refusal("bad-setting", wording, column=dataset.label)
    dataset.positions([spec.group])


def subject_notices(dataset: Dataset, spec: ModelSpec) -> list[Notice]:
    """Tells of a subject that the user did not name."""
    subject = subject_column(dataset, spec)
    if subject is None or spec.group:
        return []
    wording = N_(
        "{column} is taken to be the subject, so rows with the same {column} are held out together. The rows can be "
        "treated as independent instead (--no-group)."
    )
    notice = Notice("subject", wording, column=dataset.names[subject])
    return [notice.offering(Notice("", N_("Rows are independent")), group=False)]


@cached_per_dataset
def _recognise_subject(dataset: Dataset) -> int | None:
    columns = {j: column for j, column in enumerate(dataset.columns) if not column.sentences}
    named = [j for j, column in columns.items() if is_subject_name(column.name)]
    if dataset.weight_column:  # weights make even a row's own id repeat, so the coarsest column comes first
        named.sort(key=lambda j: len(np.unique(dataset.column(j))))
    for j in named:
        if _mostly_repeats(dataset.column(j), FEWEST_NAMED):
            return j
    if not any(column.numeric and not column.identifier for column in columns.values()):
        return None
    fewest = FEWEST_FOR_A_CLASS * int(np.count_nonzero(dataset.counts))
    sizes = {j: len(column.levels) for j, column in columns.items() if column.levels and not column.identifier}
    for j in sorted(sizes, key=sizes.__getitem__):  # of jars within batches, whole batches are held out
        if sizes[j] >= fewest and _is_nested_in_classes(dataset, j) and _mostly_repeats(dataset.column(j), fewest):
            return j
    return None


def _mostly_repeats(values: Floats, fewest: int) -> bool:
    """Whether there are at least so many different values, and over half of them occur more than once."""
    _values, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    return len(counts) >= fewest and 2 * int((counts > 1).sum()) > len(counts)


def _is_nested_in_classes(dataset: Dataset, j: int) -> bool:
    """Whether each value of a text column lies within one class, and no class is all one value."""
    class_of: Integers = np.full(len(dataset.columns[j].levels or ()), UNLABELLED)
    for block in dataset.blocks:  # an ordinary category fails in the first
        known = (block.labels != UNLABELLED) & ~np.isnan(block.values[:, j])
        levels = block.values[known, j].astype(int)
        labels = block.labels[known]
        new = class_of[levels] == UNLABELLED
        class_of[levels[new]] = labels[new]
        if (class_of[levels] != labels).any():
            return False
    values_of_class = np.bincount(class_of[class_of != UNLABELLED], minlength=len(dataset.classes))
    present = dataset.counts > 0
    return bool(present.sum() > 1 and (values_of_class[present] > 1).all())

"""Gaps keep rows out of training: the columns that would cost too many, and what to say about the rest."""

import numpy as np

from ..arrays import Flags, Integers
from ..caching import cached_per_dataset
from ..data.blocks import UNLABELLED
from ..data.dataset import Dataset
from ..data.moments import Moments
from ..language import N_
from ..notices import Notice, Refusal
from .spec import ModelSpec

MANY = 0.25  # of the rows
MOST_NAMED = 5
FEWEST_PROTECTED = 5  # rows of a class


@cached_per_dataset
def gappy_columns(dataset: Dataset, columns: tuple[int, ...], classes: tuple[int, ...]) -> tuple[int, ...]:
    """While gaps cost one of these classes over half of its rows, its column with the most gaps is set aside."""
    gaps, labels = _incomplete(dataset, columns)
    gaps_in_row = gaps.sum(axis=1)
    protected = [k for k in classes if dataset.counts[k] >= FEWEST_PROTECTED]
    gaps_in_column: dict[int, Integers] = {}  # by class
    aside: list[int] = []
    while protected and len(aside) < len(columns) - 1:
        lost = np.bincount(labels[gaps_in_row > 0], minlength=len(dataset.classes))
        shares = lost[protected] / dataset.counts[protected]
        if shares.max() <= 0.5:
            break
        k = protected[shares.argmax()]
        if k not in gaps_in_column:
            gaps_in_column[k] = gaps[labels == k].sum(axis=0)
        gaps_in_column[k][aside] = -1
        worst = int(gaps_in_column[k].argmax())
        aside.append(worst)
        gaps_in_row -= gaps[:, worst]
    return tuple(columns[at] for at in sorted(aside))


def _incomplete(dataset: Dataset, columns: tuple[int, ...]) -> tuple[Flags, Integers]:
    """Of the rows that have a class and a gap: where their gaps are among these columns, and their classes."""
    gaps = [np.empty((0, len(columns)), bool)]
    labels: list[Integers] = [np.empty(0, int)]
    for block in dataset.blocks:
        if block.complete is not None:
            if "gaps" not in block.memo:
                rows = ~block.complete & (block.labels != UNLABELLED)
                block.memo["gaps"] = np.isnan(block.values[rows]), block.labels[rows]
            own_gaps, own_labels = block.memo["gaps"]
            gaps.append(own_gaps.take(columns, axis=1))
            labels.append(own_labels)
    return np.concatenate(gaps), np.concatenate(labels)


def check_no_class_is_lost(dataset: Dataset, spec: ModelSpec, columns: list[int]) -> None:
    """For features that the user chose, and that are therefore kept whatever their gaps."""
    if spec.uses_incomplete_rows or all(block.finite for block in dataset.blocks):
        return
    gaps, labels = _incomplete(dataset, tuple(columns))
    lost = np.bincount(labels[gaps.any(axis=1)], minlength=len(dataset.classes))
    for k, name in enumerate(dataset.class_names):
        if 0 < dataset.counts[k] == lost[k] and (spec.classes is None or name in spec.classes):
            counts = gaps[labels == k].sum(axis=0)
            names = [dataset.names[columns[at]] for at in np.argsort(-counts, kind="stable") if counts[at]]
            wording = N_(
                "Every row of class {name} has a gap in {columns}, so the model would never predict it. Leave out the "
                "column or the class, or use naive Bayes, which takes incomplete rows."
            )
            raise Refusal("class-lost", wording, name=name, columns=names)


def incomplete_rows(inputs: Dataset, moments: Moments, spec: ModelSpec) -> list[Notice]:
    rows = int(inputs.counts.sum())
    lost = rows - int(moments.counts.sum())
    if not lost:
        return []
    if lost > MANY * rows:
        notices = [_many_lost(inputs, lost, spec)]
    else:
        wording = N_("Rows left out of training for a missing value in {columns}: {count}.")
        by_column, _ = _gaps(inputs, ignoring=[])
        columns = [inputs.columns[j].name for j in np.flatnonzero(by_column)]
        notices = [Notice("incomplete-rows", wording, count=lost, columns=columns)]
    emptied = np.flatnonzero((inputs.counts > 0) & (moments.counts == 0))
    if len(emptied):
        names = [inputs.class_names[k] for k in emptied]
        notices.append(Notice("class-lost", N_("No complete row is left of class {names}."), names=names))
    return notices


def _gaps(inputs: Dataset, ignoring: list[int]) -> tuple[list[int], int]:
    """Among the rows with a class: the gaps in each column, and the rows that have one outside these columns."""
    by_column = np.zeros(len(inputs.columns), int)
    incomplete = 0
    for block in inputs.blocks:
        gaps = np.isnan(block.values[block.labels != UNLABELLED])
        by_column += gaps.sum(axis=0)
        gaps[:, ignoring] = False
        incomplete += int(gaps.any(axis=1).sum())
    return by_column.tolist(), incomplete


def _many_lost(inputs: Dataset, lost: int, spec: ModelSpec) -> Notice:
    """Names the columns with the most gaps: as many as it takes to bring most rows back, up to a few."""
    rows = int(inputs.counts.sum())
    by_column, _ = _gaps(inputs, ignoring=[])
    worst = sorted(range(len(by_column)), key=lambda j: -by_column[j])
    for count in range(1, MOST_NAMED + 1):
        _, still_lost = _gaps(inputs, ignoring=worst[:count])
        if still_lost <= MANY * rows:
            break
    names = [inputs.columns[j].name for j in worst[:count]]
    wording = N_(
        "Missing values keep {count} of {rows} rows out of training. The most are in {columns}. Without {names} "
        "(--exclude), {kept} rows could be used."
    )
    columns = [
        Notice("", "{name} ({gaps})", name=name, gaps=by_column[j]) for name, j in zip(names, worst, strict=False)
    ]
    notice = Notice(
        "incomplete-rows", wording, count=lost, rows=rows, columns=columns, names=names, kept=rows - still_lost
    )
    if len(names) < len(inputs.columns):
        notice.offering(Notice("", N_("Exclude")), exclude=(*spec.exclude, *names))
    return notice

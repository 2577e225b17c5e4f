"""What to say about the rows that a gap keeps out of training."""

import numpy as np

from ..data.blocks import UNLABELLED
from ..data.dataset import Dataset
from ..data.moments import Moments
from ..language import N_
from ..notices import Notice
from .spec import ModelSpec

MANY = 0.25  # of the rows
MOST_NAMED = 5


def incomplete_rows(inputs: Dataset, moments: Moments, spec: ModelSpec) -> list[Notice]:
    rows = int(inputs.counts.sum())
    lost = rows - int(moments.counts.sum())
    if not lost:
        return []
    if lost > MANY * rows:
        notices = [_many_lost(inputs, lost, spec)]
    else:
        wording = N_("Rows left out of training for a missing value in {columns}: {count}.")
        columns = [inputs.columns[j].name for j in np.flatnonzero(_gaps(inputs, ignoring=[])[0])]
        notices = [Notice("incomplete-rows", wording, count=lost, columns=columns)]
    if names := [inputs.class_names[k] for k in np.flatnonzero((inputs.counts > 0) & (moments.counts == 0))]:
        notices.append(Notice("class-lost", N_("No complete row is left of class {names}."), names=names))
    return notices


def _gaps(inputs: Dataset, ignoring: list[int]) -> tuple[list[int], int]:
    """Among the rows with a class: the gaps in each column, and the rows that have one outside these columns."""
    by_column, incomplete = np.zeros(len(inputs.columns), int), 0
    for block in inputs.blocks:
        gaps = np.isnan(block.values[block.labels != UNLABELLED])
        by_column += gaps.sum(axis=0)
        gaps[:, ignoring] = False
        incomplete += int(gaps.any(axis=1).sum())
    return by_column.tolist(), incomplete


def _many_lost(inputs: Dataset, lost: int, spec: ModelSpec) -> Notice:
    """Names the columns with the most gaps: as many as it takes to bring most rows back, up to a few."""
    rows, by_column = int(inputs.counts.sum()), _gaps(inputs, ignoring=[])[0]
    worst = sorted(range(len(by_column)), key=lambda j: -by_column[j])
    for count in range(1, MOST_NAMED + 1):
        still_lost = _gaps(inputs, ignoring=worst[:count])[1]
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

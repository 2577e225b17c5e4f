"""Frequency weights: a row counts as that many rows.

The rows are repeated after the columns are typed, so identifiers are still found, and messages about cells give the
file's own row numbers. No model has to know of weights.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ... import limits
from ...arrays import Floats, Integers
from ...data.blocks import UNLABELLED, split
from ...data.columns import styled
from ...data.dataset import Dataset, unknown_column
from ...language import N_
from ...notices import Notice, Refusal
from .columns import TypedColumn
from .numbers import NumberReader
from .reading import OWN_WEIGHTS
from .table import Table

COUNT_NAMES = {"freq", "frequency", "count", "counts", "n", "weight", "weights", "wt", "频数", "人数", "次数", "权重"}


@dataclass(frozen=True, eq=False)
class Weights:
    column: str
    counts: Integers  # (N,): how many rows each row of the file stands for

    @property
    def notice(self) -> Notice:
        wording = N_("Each row counts as often as {column} says, so {rows} rows become {total}.")
        return Notice("weights", wording, column=self.column, rows=len(self.counts), total=int(self.counts.sum()))


def weight_column(table: Table) -> int | None:
    """The position of the column that the user named, or of the file's own weights."""
    name = table.reading.weights
    if not name:
        return None
    if name not in table.names:
        raise unknown_column(name, table.names)
    return table.names.index(name)


def weight_column_of_test(table: Table, training: Dataset) -> int | None:
    """The position of the column that weighted the training rows, in any letter case, or of the file's own weights."""
    if table.reading.weights == "":
        return None
    names = [name.casefold() for name in table.names]
    for wanted in (training.weight_column, table.reading.weights, OWN_WEIGHTS):
        if wanted in table.names:
            return table.names.index(wanted)
        if wanted and wanted.casefold() in names:
            return names.index(wanted.casefold())
    return None


def read_weights(table: Table, j: int) -> Weights:
    name = table.names[j]
    values = NumberReader(table).read(j, required=True).values
    wrong = np.flatnonzero(~_are_counts(values))
    if len(wrong):
        at = int(wrong[0])
        wording = N_("Row {row} of {column} is “{text}”, but a weight must be a whole number, 0 or more.")
        text = table.texts(j, slice(at, at + 1))[0].as_py()
        raise Refusal("bad-weight", wording, row=int(table.lines[at]), column=name, text=text)
    if not values.any():
        raise Refusal("bad-weight", N_("Every weight in {column} is 0, so no row is left."), column=name)
    most_rows = min(limits.ROWS, limits.FEATURE_CELLS // len(table.names))
    if values.max() > most_rows or values.sum() > most_rows:
        wording = N_("The weights in {column} add up to more than {limit} rows, which is the limit for this table.")
        raise Refusal("too-many-rows", wording, column=name, limit=most_rows)
    return Weights(name, values.astype(np.int64))


def _are_counts(values: Floats) -> NDArray[np.bool_]:
    return np.isfinite(values) & (values >= 0) & (values == np.floor(values))


def repeat_rows(dataset: Dataset, weights: Weights) -> Dataset:
    values = np.repeat(dataset.values, weights.counts, axis=0)
    labels = np.repeat(dataset.labels, weights.counts)
    return replace(dataset, blocks=split(values, labels), weight_column=weights.column)


def without_absent_values(dataset: Dataset) -> Dataset:
    """Without the classes and categories that only rows of weight 0 had. Smoothing would give them a share."""
    values = dataset.values
    columns = list(dataset.columns)
    for j, column in enumerate(columns):
        if column.levels:
            known = ~np.isnan(values[:, j])
            kept, values[known, j] = np.unique(values[known, j], return_inverse=True)
            columns[j] = replace(column, levels=tuple(column.levels[int(at)] for at in kept))
    labels = dataset.labels
    known = labels != UNLABELLED
    kept, labels[known] = np.unique(labels[known], return_inverse=True)
    classes = styled([dataset.class_names[int(k)] for k in kept])
    return replace(dataset, columns=tuple(columns), classes=classes, blocks=split(values, labels))


def count_notices(typed: Sequence[TypedColumn]) -> Iterator[Notice]:
    """For a frequency table that is read without its weights."""
    for one in typed:
        name = one.column.name
        if name.casefold() not in COUNT_NAMES or not one.column.numeric or not _are_counts(one.values).all():
            continue
        if _cross_each_other([other for other in typed if other is not one and not other.column.identifier]):
            wording = N_(
                "{column} looks like the counts of a frequency table, but each row now counts once. To count a row "
                "that many times, make {column} the weight (--weights)."
            )
            yield Notice("possible-weights", wording, column=name)


def _cross_each_other(factors: Sequence[TypedColumn]) -> bool:
    """Whether no two rows are alike, and they hold over half of all the combinations of the columns' values."""
    if len(factors) < 2:
        return False
    rows = len(factors[0].values)
    combinations = math.prod(len(one.distinct) for one in factors)
    if not rows <= combinations < 2 * rows:
        return False
    return len(np.unique(np.column_stack([one.values for one in factors]), axis=0)) == rows

"""What a Gaussian needs to know about each class: its count, mean and scatter.

`block_moments.py` takes them from each block of rows, and merges the blocks' moments.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Floats, Integers, ReadOnlyArrays, read_only
from ..caching import cached_property
from ..progress import on_two_threads, tracked
from .block_moments import Part, merge_parts, narrow_part, wide_part
from .blocks import FEW_COLUMNS, UNLABELLED, Block, block_rows
from .class_scatters import part_by_class
from .dataset import Dataset

BATCH = 2**19  # values of wide blocks that are summed together
MANY_COLUMNS = 64  # beyond this, the scatter matrices of large classes are taken one class at a time
LARGE_CLASS = 200  # rows, on average
GROUP = 12  # narrow blocks whose merged moments are remembered together

# How much of the scatter matrices is taken:
#   full        each class's matrix
#   pooled      their sum
#   diagonal    each class's diagonal
#   per-column  the diagonals, each entry over the values that its column has, so that a gap costs no whole row
#   residuals   the diagonals, and each row's x − μ, which takes less room than a matrix when the rows are few
Detail = Literal["full", "pooled", "diagonal", "per-column", "residuals"]


@dataclass(frozen=True, eq=False)
class Moments(ReadOnlyArrays):
    counts: Integers  # (K,): rows
    present: Integers  # (K, D): values in each column; fewer than the rows only when taken column by column
    means: Floats  # (K, D)
    scatters: Floats  # S = Σ (x − μ)(x − μ)ᵀ: (K, D, D), their sum (1, D, D), or their diagonals (K, D)
    residuals: Floats | None = None  # (N, D): each row's x − μ, so that S = Σ e eᵀ over a class's own
    labels: Integers | None = None  # (N,): the class of each residual

    @property
    def squares(self) -> Floats:
        """The diagonals of the scatters."""
        if self.scatters.ndim == 2:
            return self.scatters
        return self.scatters.diagonal(axis1=1, axis2=2)

    @cached_property
    def centre(self) -> Floats:
        """(D,): the mean of all rows, taken from a class's mean so that a constant column is exact."""
        anchor = self.means[self.present.argmax(axis=0), np.arange(self.means.shape[1])]
        shift = (self.present * (self.means - anchor)).sum(0) / np.maximum(self.present.sum(0), 1)
        return read_only(anchor + shift)

    @cached_property
    def weighted_means(self) -> Floats:
        """(K, D): √n (μ − centre)."""
        return read_only(np.sqrt(self.present) * (self.means - self.centre))

    @property
    def between(self) -> Floats:
        """(D, D): the scatter between the classes."""
        return self.weighted_means.T @ self.weighted_means

    def times_total_scatter(self, vectors: Floats) -> Floats:
        """(d, D): each vector times the scatter of all rows about their centre."""
        between = vectors @ self.weighted_means.T @ self.weighted_means
        if self.residuals is None:
            return between + vectors @ self.scatters.sum(axis=0)
        return between + vectors @ self.residuals.T @ self.residuals

    @cached_property
    def deviations(self) -> Floats:
        """(D,): each column's standard deviation over all rows, dividing by N."""
        squares = self.squares.sum(0) + (self.weighted_means**2).sum(0)
        return read_only(np.sqrt(squares / np.maximum(self.present.sum(0), 1)))

    def of_classes(self, classes: Sequence[int]) -> Moments:
        """Only these classes. If the scatters are pooled, or there are residuals, the others must be empty."""
        kept = list(classes)
        if kept == list(range(len(self.counts))):
            return self
        scatters = self.scatters
        if len(scatters) == len(self.counts):  # or else they are pooled
            scatters = scatters[kept]
        labels = None if self.labels is None else np.searchsorted(kept, self.labels)
        return Moments(self.counts[kept], self.present[kept], self.means[kept], scatters, self.residuals, labels)

    def with_scatters(self) -> Moments:
        """With each class's whole scatter in place of its residuals."""
        if self.residuals is None:
            return self
        own = (self.residuals[self.labels == k] for k in range(len(self.counts)))
        return replace(self, scatters=np.array([e.T @ e for e in own]), residuals=None, labels=None)

    def with_more_residuals(self, k: int, added: Floats) -> Moments:
        """If residuals are kept, with these too for class k; but not those which are too small to change a sum."""
        if self.residuals is None or self.labels is None:
            return self
        added = added[(added**2 > 1e-20 * self.deviations**2).any(axis=1)]
        labels = np.append(self.labels, np.full(len(added), k))
        return replace(self, residuals=np.vstack([self.residuals, added]), labels=labels)

    def of_columns(self, columns: Sequence[int]) -> Moments:
        kept = list(columns)
        if kept == list(range(self.means.shape[1])):
            return self
        if self.scatters.ndim == 2:
            scatters = self.scatters[:, kept]
        else:
            scatters = np.empty((len(self.scatters), len(kept), len(kept)))
            for k, scatter in enumerate(self.scatters):
                scatters[k] = scatter.take(kept, axis=0).take(kept, axis=1)
        residuals = None if self.residuals is None else self.residuals[:, kept]
        return Moments(self.counts, self.present[:, kept], self.means[:, kept], scatters, residuals, self.labels)


_remembered: WeakKeyDictionary[Dataset, dict[Detail, Moments]] = WeakKeyDictionary()


def remember_moments(dataset: Dataset) -> None:
    """For rows that several models will be fitted to. Other datasets keep none, or every undo step would."""
    _remembered.setdefault(dataset, {})


def class_moments(dataset: Dataset, detail: Detail = "full") -> Moments:
    """The moments of each class's complete rows, unless they are taken per column."""
    known = _remembered.get(dataset)
    if known is None or detail not in ("pooled", "diagonal"):  # the others are too large to keep
        return _taken_moments(dataset, detail)
    if detail not in known:
        known[detail] = _taken_moments(dataset, detail)
    return known[detail]


def _taken_moments(dataset: Dataset, detail: Detail) -> Moments:
    if detail == "per-column":
        return _column_moments(dataset)
    if detail == "residuals":
        return _with_residuals(dataset, class_moments(dataset, "diagonal"))
    classes = len(dataset.classes)
    width = len(dataset.columns)
    narrow = width <= FEW_COLUMNS
    blocks = dataset.blocks or (Block(np.empty((0, width)), np.empty(0, np.int16)),)
    with np.errstate(over="ignore", invalid="ignore"):  # the fit refuses moments that are not finite
        if narrow:
            groups = [blocks[at : at + GROUP] for at in range(0, len(blocks), GROUP)]
            total = merge_parts([_group_part(group, classes) for group in tracked(groups)])
        elif detail != "diagonal" and width > MANY_COLUMNS and len(dataset) > LARGE_CLASS * classes:
            total = part_by_class(dataset, pooled=detail == "pooled")
        elif classes * width <= 128:  # beyond that, a class has so few rows in a block that threads only queue
            halves = on_two_threads(partial(_wide_parts, classes=classes, detail=detail), blocks)
            total = merge_parts(halves)
        else:
            total = _wide_parts(blocks, classes, detail)
    scatters = total.scatters
    if narrow and detail == "diagonal":
        scatters = np.diagonal(scatters, axis1=1, axis2=2)
    present = total.counts[:, None].repeat(width, axis=1)
    return Moments(total.counts, present, total.anchors + total.offsets, scatters)


def _with_residuals(dataset: Dataset, moments: Moments) -> Moments:
    values = dataset.values
    labels = dataset.labels
    used = np.flatnonzero((labels != UNLABELLED) & ~np.isnan(values).any(axis=1))
    residuals = values[used]
    labels = labels[used]
    with np.errstate(over="ignore", invalid="ignore"):
        residuals -= moments.means[labels]
    return replace(moments, residuals=residuals, labels=labels)


def _column_moments(dataset: Dataset) -> Moments:
    """Each column's moments over the values that it has, so that a gap costs no whole row."""
    if all(block.complete is None for block in dataset.blocks):
        return class_moments(dataset, "diagonal")
    each = [class_moments(dataset.select([j]), "diagonal") for j in tracked(range(len(dataset.columns)))]
    present = np.hstack([column.present for column in each])
    means = np.hstack([column.means for column in each])
    squares = np.hstack([column.scatters for column in each])
    return Moments(dataset.counts, present, means, squares)


def _group_part(blocks: Sequence[Block], classes: int) -> Part:
    """The first block remembers its group's moments, so that an edit merges only its own group again."""
    parts = [_block_part(block, classes) for block in blocks]
    if len(parts) == 1:
        return parts[0]
    key = ("group", classes)
    members, total = blocks[0].memo.get(key, ([], None))
    if list(map(id, members)) != list(map(id, parts)):
        total = merge_parts(parts)
        blocks[0].memo[key] = (parts, total)
    return total


def _block_part(block: Block, classes: int) -> Part:
    key = ("moments", classes)
    if key not in block.memo:
        block.memo[key] = narrow_part(block, classes)
    return block.memo[key]


def _wide_parts(blocks: Sequence[Block], classes: int, detail: Detail) -> Part:
    parts: list[Part] = []
    width = blocks[0].values.shape[1]
    together = max(1, BATCH // (block_rows(width) * width))
    with np.errstate(over="ignore", invalid="ignore"):  # each thread has its own
        for at in tracked(range(0, len(blocks), together)):
            parts.append(wide_part(blocks[at : at + together], classes, detail))
            if len(parts) * parts[0].scatters.size > 2**16:  # large matrices are merged as they come
                parts = [merge_parts(parts)]
        return merge_parts(parts)

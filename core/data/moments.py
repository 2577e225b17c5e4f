"""What a Gaussian needs to know about each class: its count, mean and scatter."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Literal

import numpy as np

from ..arrays import Floats, Integers, ReadOnlyArrays, read_only
from ..caching import cached_property
from ..parallel import on_two_threads
from ..progress import tracked
from .blocks import NARROW, UNLABELLED, Block, block_rows
from .partial_moments import Part, merged, narrow_part, wide_part

if TYPE_CHECKING:
    from .dataset import Dataset

BATCH = 2**19  # values of wide blocks that are summed together
GROUP = 12  # narrow blocks whose merged moments are remembered together

# Of the scatter matrices: each class's, their sum, their diagonals, or those over the values that each column has.
# "residuals" is their diagonals and the rows that they are made of, which is less when there are few rows.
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
        return self.scatters if self.scatters.ndim == 2 else self.scatters.diagonal(axis1=1, axis2=2)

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
        if (rows := list(classes)) == list(range(len(self.counts))):
            return self
        scatters = self.scatters[rows] if len(self.scatters) == len(self.counts) else self.scatters
        labels = None if self.labels is None else np.searchsorted(rows, self.labels)
        return Moments(self.counts[rows], self.present[rows], self.means[rows], scatters, self.residuals, labels)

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
        if (kept := list(columns)) == list(range(self.means.shape[1])):
            return self
        scatters = self.scatters[:, kept] if self.scatters.ndim == 2 else self.scatters[:, kept][:, :, kept]
        residuals = None if self.residuals is None else self.residuals[:, kept]
        return Moments(self.counts, self.present[:, kept], self.means[:, kept], scatters, residuals, self.labels)


def class_moments(dataset: Dataset, detail: Detail = "full") -> Moments:
    """The moments of each class's complete rows, unless they are taken per column."""
    if detail == "per-column":
        return _column_moments(dataset)
    if detail == "residuals":
        return _with_residuals(dataset, class_moments(dataset, "diagonal"))
    classes, width = len(dataset.classes), len(dataset.columns)
    narrow = width <= NARROW
    blocks = dataset.blocks or (Block(np.empty((0, width)), np.empty(0, np.int16)),)
    with np.errstate(over="ignore", invalid="ignore"):  # the fit refuses moments that are not finite
        if narrow:
            total = merged(
                [_of_group(blocks[at : at + GROUP], classes) for at in tracked(range(0, len(blocks), GROUP))]
            )
        elif classes * width <= 128:  # beyond that, a class has so few rows in a block that threads only queue
            total = merged(on_two_threads(partial(_summed, classes=classes, detail=detail), blocks))
        else:
            total = _summed(blocks, classes, detail)
    scatters = total.scatters
    if narrow and detail == "diagonal":
        scatters = np.diagonal(scatters, axis1=1, axis2=2)
    present = total.counts[:, None].repeat(width, axis=1)
    return Moments(total.counts, present, total.anchors + total.offsets, scatters)


def _with_residuals(dataset: Dataset, moments: Moments) -> Moments:
    values, labels = dataset.values, dataset.labels
    used = np.flatnonzero((labels != UNLABELLED) & ~np.isnan(values).any(axis=1))
    residuals, labels = values[used], labels[used]
    with np.errstate(over="ignore", invalid="ignore"):
        residuals -= moments.means[labels]
    return replace(moments, residuals=residuals, labels=labels)


def _column_moments(dataset: Dataset) -> Moments:
    """Each column's moments over the values that it has, so that a gap costs no whole row."""
    if all(block.complete is None for block in dataset.blocks):
        return class_moments(dataset, "diagonal")
    each = [class_moments(dataset.select([j]), "diagonal") for j in tracked(range(len(dataset.columns)))]
    present, means = np.hstack([m.present for m in each]), np.hstack([m.means for m in each])
    return Moments(dataset.counts, present, means, np.hstack([m.scatters for m in each]))


def _of_group(blocks: Sequence[Block], classes: int) -> Part:
    """The first block remembers its group's moments, so that an edit merges only its own group again."""
    parts = [_cached(block, classes) for block in blocks]
    if len(parts) == 1:
        return parts[0]
    memo, key = blocks[0].memo, ("group", classes)
    members, total = memo.get(key, ([], None))
    if list(map(id, members)) != list(map(id, parts)):
        members, total = memo[key] = parts, merged(parts)
    return total


def _cached(block: Block, classes: int) -> Part:
    if (key := ("moments", classes)) not in block.memo:
        block.memo[key] = narrow_part(block, classes)
    return block.memo[key]


def _summed(blocks: Sequence[Block], classes: int, detail: Detail) -> Part:
    parts: list[Part] = []
    width = blocks[0].values.shape[1]
    together = max(1, BATCH // (block_rows(width) * width))
    with np.errstate(over="ignore", invalid="ignore"):  # each thread has its own
        for at in tracked(range(0, len(blocks), together)):
            parts.append(wide_part(blocks[at : at + together], classes, detail))
            if len(parts) * parts[0].scatters.size > 2**16:  # large matrices are merged as they come
                parts = [merged(parts)]
        return merged(parts)

"""What a Gaussian needs to know about each class: its count, mean and scatter."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Floats, Integers, ReadOnlyArrays, read_only
from ..caching import cached_property
from ..progress import on_two_threads, tracked
from .blocks import FEW_COLUMNS, UNLABELLED, Block, block_rows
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
    narrow = width <= FEW_COLUMNS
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


# The moments of some blocks of rows, and how such parts are merged.
#
# All the classes are summed together, in a few long calls of NumPy. Many short ones would keep two threads waiting for
# each other.


class Part(NamedTuple):
    """The moments of some rows. A mean is an anchor plus an offset, so 1e9 + 0.1 keeps its digits."""

    counts: Integers
    anchors: Floats
    offsets: Floats
    scatters: Floats


def narrow_part(block: Block, classes: int) -> Part:
    """For few columns: every product of two values is formed, and then summed by class."""
    values, labels = block.values, block.labels
    if block.complete is not None:
        values, labels = values[block.complete], labels[block.complete]
    counts = block.counts(classes) if block.complete is None else np.bincount(labels + 1, minlength=classes + 1)[1:]
    width, (members,) = values.shape[1], counts.nonzero()
    part = Part(counts, np.zeros((classes, width)), np.zeros((classes, width)), np.zeros((classes, width, width)))
    if len(members):
        n = counts[members]
        ends = n.cumsum()
        starts, x = ends - n, values.T.take(labels.argsort(kind="stable")[-ends[-1] :], axis=1)  # (D, rows), by class
        first = x.take(starts, axis=1)
        anchors = first + np.add.reduceat(x - first.repeat(n, axis=1), starts, axis=1) / n
        x -= anchors.repeat(n, axis=1)
        offsets = np.add.reduceat(x, starts, axis=1) / n
        scatters = np.add.reduceat(x[:, None] * x, starts, axis=2) - n * (offsets[:, None] * offsets)
        part.anchors[members], part.offsets[members], part.scatters[members] = anchors.T, offsets.T, scatters.T
    return part


def wide_part(blocks: Sequence[Block], classes: int, detail: str) -> Part:
    """For more columns, by matrix products. The scatters are "full", "pooled" or "diagonal"."""
    tables, each_labels = zip(*map(_usable_rows, blocks), strict=True)
    labels, width = np.concatenate(each_labels), tables[0].shape[1]
    counts = np.bincount(labels, minlength=classes)
    shapes = {"full": (classes, width, width), "pooled": (1, width, width), "diagonal": (classes, width)}
    part = Part(counts, np.zeros((classes, width)), np.zeros((classes, width)), np.zeros(shapes[detail]))
    if not len(labels):
        return part
    (members,) = counts.nonzero()
    n = counts[members, None]
    pieces, firsts, anchors = centred_rows(tables, labels, counts[members])
    ones = np.ones(pieces.shape[1])
    offsets = np.add.reduceat(ones @ pieces, firsts) / n
    part.anchors[members], part.offsets[members] = anchors, offsets
    if detail == "diagonal":
        part.scatters[members] = np.add.reduceat(ones @ np.square(pieces, out=pieces), firsts) - n * offsets**2
    elif detail == "pooled":
        weighted = np.sqrt(n) * offsets
        (of_all_pieces,) = _scatters(pieces, firsts[:1])
        part.scatters[0] = of_all_pieces - weighted.T @ weighted
    else:
        for k, scatter, offset in zip(members, _scatters(pieces, firsts), offsets, strict=True):
            part.scatters[k] = scatter - counts[k] * (offset[:, None] * offset)
    return part


def _usable_rows(block: Block) -> tuple[Floats, Integers]:
    used = block.usable
    return (block.values, block.labels) if used.all() else (block.values[used], block.labels[used])


def _scatters(pieces: Floats, firsts: Integers) -> Iterator[Floats]:
    """Σ x xᵀ over each run of pieces, from one of `firsts` to the next."""
    _, length, width = pieces.shape
    if length < width:  # a matrix for each piece would be larger than the rows
        return (rows.T @ rows for rows in np.split(pieces.reshape(-1, width), firsts[1:] * length))
    # A matrix's top line is made apart. The rest is not square, for which BLAS has a quicker routine at this size.
    each, transposed = np.empty((len(pieces), width, width)), pieces.transpose(0, 2, 1)
    np.matmul(transposed[:, 1:], pieces, out=each[:, 1:])
    each[:, :1, :1], each[:, 0, 1:] = transposed[:, :1] @ pieces[:, :, :1], each[:, 1:, 0]
    return ((scatter + scatter.T) / 2 for scatter in np.add.reduceat(each, firsts))


def merged(parts: Sequence[Part]) -> Part:
    """S = Σ Sₚ + Σ nₚ (μₚ − μ)(μₚ − μ)ᵀ, over the parts p.

    It works from the differences between the means and only ever adds, so a large common offset cannot cancel, and an
    outlier that has been removed leaves no trace.
    """
    if len(parts) == 1:
        return parts[0]
    counts, anchors, offsets, scatters = (np.array(field) for field in zip(*parts, strict=True))
    total = counts.sum(0)
    anchor = anchors[(counts > 0).argmax(axis=0), np.arange(len(total))]
    centred = anchors - anchor + offsets
    offset = np.einsum("pk,pkd->kd", counts / np.maximum(total, 1), centred)
    centred = ((centred - offset) * np.sqrt(counts)[:, :, None]).transpose(1, 0, 2)  # (K, parts, D)
    scatter = scatters.sum(0)
    if scatter.ndim == 2:
        return Part(total, anchor, offset, scatter + (centred**2).sum(1))
    centred = centred.reshape(len(scatter), -1, centred.shape[2])  # one group of all classes, if they are pooled
    return Part(total, anchor, offset, scatter + centred.transpose(0, 2, 1) @ centred)


# Rows regrouped by class and moved near their class's mean, in a shape that a few matrix products can sum.

SAMPLE = 64  # rows of a class whose mean is its anchor
STRETCH = 16  # rows that are subtracted from as one: NumPy is slow to start on each short row
SMALL_PRODUCT = 2**17  # multiplications, which BLAS does not spread over idling threads
WIDE_PIECE = 48  # rows in a piece, when they are too wide for a small product
PIECES = 8  # for a class of the average size, at least, so that few zeros are needed


class CentredRows(NamedTuple):
    pieces: Floats  # (pieces, rows in a piece, D): x − anchor, class by class; zeros fill up a class's last piece
    firsts: Integers  # each class's first piece
    anchors: Floats  # (classes, D)


def centred_rows(tables: Sequence[Floats], labels: Integers, counts: Integers) -> CentredRows:
    """Of the rows of all the tables, which have these labels. `counts` lists only the classes that have rows."""
    width = tables[0].shape[1]
    longest = max(SMALL_PRODUCT // width**2, WIDE_PIECE)
    length = max(1, min(longest, len(labels) // (PIECES * len(counts))))
    stretch = min(length, STRETCH)
    length -= length % stretch
    needed = -(-counts // length)
    firsts = needed.cumsum() - needed
    pieces, starts = np.empty((needed.sum(), length, width)), firsts * length

    rows, places = pieces.reshape(-1, width), np.empty(len(labels), int)
    places[labels.argsort(kind="stable")] = starts.repeat(counts) + _ranks(counts)
    _put(tables, rows, places)
    anchors = _anchors(rows, starts, counts)
    for anchor, filled, end in zip(anchors, starts + counts, starts + needed * length, strict=True):
        rows[filled:end] = anchor  # which the subtraction turns into zeros
    stretches = pieces.reshape(len(pieces), -1, stretch * width)
    stretches -= np.tile(anchors, stretch).repeat(needed, axis=0)[:, None]
    return CentredRows(pieces, firsts, anchors)


def _ranks(counts: Integers) -> Integers:
    """0, 1, 2, … within each class: 0, 1, 0, 1, 2 for the counts 2 and 3."""
    return np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts)


def _put(tables: Sequence[Floats], rows: Floats, places: Integers) -> None:
    """rows[places] = the tables' rows. Reading them in order, each as one item, is twice as quick as gathering."""
    item, at = np.dtype((np.void, rows.itemsize * rows.shape[1])), 0
    for values in tables:
        rows.view(item).ravel()[places[at : at + len(values)]] = np.ascontiguousarray(values, float).view(item).ravel()
        at += len(values)


def _anchors(rows: Floats, starts: Integers, counts: Integers) -> Floats:
    """The mean of an evenly spaced sample of each class.

    The differences from the class's first row are averaged, so that equal values have a variance of exactly zero.
    The anchor lies so near the true mean that taking n · offset² from the scatter loses few digits.
    """
    sizes = np.minimum(counts, SAMPLE)
    own_start = starts.repeat(sizes)
    differences = rows[own_start + _ranks(sizes) * counts.repeat(sizes) // sizes.repeat(sizes)] - rows[own_start]
    return rows[starts] + np.add.reduceat(differences, sizes.cumsum() - sizes) / sizes[:, None]

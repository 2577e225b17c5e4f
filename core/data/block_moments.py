"""The moments of some blocks of rows, and how such parts are merged.

All the classes are summed together, in a few long calls of NumPy. Many short ones would keep two threads waiting for
each other.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from .blocks import Block, count_labels

SAMPLE = 64  # rows of a class whose mean is its anchor
STRETCH = 16  # rows that are subtracted from as one: NumPy is slow to start on each short row
SMALL_PRODUCT = 2**17  # multiplications, which BLAS does not spread over idling threads
WIDE_PIECE = 48  # rows in a piece, when they are too wide for a small product
PIECES = 8  # for a class of the average size, at least, so that few zeros are needed


class Part(NamedTuple):
    """The moments of some rows. A mean is an anchor plus an offset, so 1e9 + 0.1 keeps its digits."""

    counts: Integers
    anchors: Floats
    offsets: Floats
    scatters: Floats


def merge_parts(parts: Sequence[Part]) -> Part:
    """The moments of all the parts' rows together. With nₚ, μₚ and Sₚ those of part p,

        n = Σ nₚ        μ = Σ nₚ μₚ / n        S = Σ Sₚ + Σ nₚ (μₚ − μ)(μₚ − μ)ᵀ

    This is the pairwise update of Chan, Golub and LeVeque (1979), “Updating formulae and a pairwise algorithm for
    computing sample variances”, for any number of parts. It works from the differences between the means and only ever
    adds, so a large common offset cannot cancel, and an outlier that has been removed leaves no trace.
    """
    if len(parts) == 1:
        return parts[0]
    counts, anchors, offsets, scatters = (np.array(field) for field in zip(*parts, strict=True))
    n = counts.sum(axis=0)

    # A class's means are measured from the anchor of the first part that has any of its rows.
    first_part = (counts > 0).argmax(axis=0)
    anchor = anchors[first_part, np.arange(len(n))]
    means = anchors - anchor + offsets  # μₚ: (parts, K, D)
    mean = np.einsum("pk,pkd->kd", counts / np.maximum(n, 1), means)

    gaps = (means - mean) * np.sqrt(counts)[:, :, None]  # √nₚ (μₚ − μ)
    gaps = gaps.transpose(1, 0, 2)  # (K, parts, D)
    within = scatters.sum(axis=0)
    if within.ndim == 2:  # diagonals
        between = (gaps**2).sum(axis=1)
    else:
        gaps = gaps.reshape(len(within), -1, gaps.shape[2])  # one group of all classes, if they are pooled
        between = gaps.transpose(0, 2, 1) @ gaps
    return Part(n, anchor, mean, within + between)


def narrow_part(block: Block, classes: int) -> Part:
    """For few columns: every product of two values is formed, and then summed by class."""
    values = block.values
    labels = block.labels
    if block.complete is None:
        counts = block.counts(classes)
    else:
        values = values[block.complete]
        labels = labels[block.complete]
        counts = count_labels(labels, classes)
    width = values.shape[1]
    part = Part(counts, np.zeros((classes, width)), np.zeros((classes, width)), np.zeros((classes, width, width)))
    (members,) = counts.nonzero()
    if not len(members):
        return part

    n = counts[members]
    ends = n.cumsum()
    starts = ends - n
    by_class = labels.argsort(kind="stable")[-ends[-1] :]  # the rows without a class sort first, and are cut off
    x = values.T.take(by_class, axis=1)  # (D, rows)

    # The anchor is the mean as nearly as a float holds it, and the offset is the mean of what that leaves.
    first = x.take(starts, axis=1)
    anchors = first + np.add.reduceat(x - first.repeat(n, axis=1), starts, axis=1) / n
    x -= anchors.repeat(n, axis=1)
    offsets = np.add.reduceat(x, starts, axis=1) / n
    scatters = np.add.reduceat(x[:, None] * x, starts, axis=2) - n * (offsets[:, None] * offsets)

    part.anchors[members] = anchors.T
    part.offsets[members] = offsets.T
    part.scatters[members] = scatters.T
    return part


def wide_part(blocks: Sequence[Block], classes: int, detail: str) -> Part:
    """For more columns, by matrix products. The scatters are "full", "pooled" or "diagonal"."""
    tables, each_labels = zip(*map(_usable_rows, blocks), strict=True)
    labels = np.concatenate(each_labels)
    width = tables[0].shape[1]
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
    part.anchors[members] = anchors
    part.offsets[members] = offsets
    if detail == "diagonal":
        squares = np.square(pieces, out=pieces)
        part.scatters[members] = np.add.reduceat(ones @ squares, firsts) - n * offsets**2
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
    if used.all():
        return block.values, block.labels
    return block.values[used], block.labels[used]


def _scatters(pieces: Floats, firsts: Integers) -> Iterator[Floats]:
    """Σ x xᵀ over each run of pieces, from one of `firsts` to the next."""
    _, length, width = pieces.shape
    if length < width:  # a matrix for each piece would be larger than the rows
        return (rows.T @ rows for rows in np.split(pieces.reshape(-1, width), firsts[1:] * length))
    # A matrix's top line is made apart. The rest is not square, for which BLAS has a quicker routine at this size.
    each = np.empty((len(pieces), width, width))
    transposed = pieces.transpose(0, 2, 1)
    np.matmul(transposed[:, 1:], pieces, out=each[:, 1:])
    each[:, :1, :1] = transposed[:, :1] @ pieces[:, :, :1]
    each[:, 0, 1:] = each[:, 1:, 0]
    return ((scatter + scatter.T) / 2 for scatter in np.add.reduceat(each, firsts))


# Rows regrouped by class and moved near their class's mean, in a shape that a few matrix products can sum.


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
    needed = (counts + length - 1) // length  # pieces for each class
    firsts = needed.cumsum() - needed
    starts = firsts * length
    pieces = np.empty((needed.sum(), length, width))

    rows = pieces.reshape(-1, width)
    places = np.empty(len(labels), int)
    places[labels.argsort(kind="stable")] = starts.repeat(counts) + _ranks(counts)
    _place_rows(tables, rows, places)
    anchors = _anchors(rows, starts, counts)
    for anchor, filled, end in zip(anchors, starts + counts, starts + needed * length, strict=True):
        rows[filled:end] = anchor  # which the subtraction turns into zeros
    stretches = pieces.reshape(len(pieces), -1, stretch * width)
    stretches -= np.tile(anchors, stretch).repeat(needed, axis=0)[:, None]
    return CentredRows(pieces, firsts, anchors)


def _ranks(counts: Integers) -> Integers:
    """0, 1, 2, … within each class: 0, 1, 0, 1, 2 for the counts 2 and 3."""
    return np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts)


def _place_rows(tables: Sequence[Floats], rows: Floats, places: Integers) -> None:
    """rows[places] = the tables' rows. Reading them in order, each as one item, is twice as quick as gathering."""
    one_row = np.dtype((np.void, rows.itemsize * rows.shape[1]))
    targets = rows.view(one_row).ravel()
    at = 0
    for values in tables:
        sources = np.ascontiguousarray(values, float).view(one_row).ravel()
        targets[places[at : at + len(values)]] = sources
        at += len(values)


def _anchors(rows: Floats, starts: Integers, counts: Integers) -> Floats:
    """The mean of an evenly spaced sample of each class.

    The differences from the class's first row are averaged, so that equal values have a variance of exactly zero.
    The anchor lies so near the true mean that taking n · offset² from the scatter loses few digits.
    """
    sizes = np.minimum(counts, SAMPLE)
    own_start = starts.repeat(sizes)
    sampled = own_start + _ranks(sizes) * counts.repeat(sizes) // sizes.repeat(sizes)
    differences = rows[sampled] - rows[own_start]
    sums = np.add.reduceat(differences, sizes.cumsum() - sizes)
    return rows[starts] + sums / sizes[:, None]

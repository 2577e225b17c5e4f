"""Rows regrouped by class and moved near their class's mean, in a shape that a few matrix products can sum."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Integers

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

"""The scatter matrices of many columns, taken one class at a time.

A D × D matrix for each class in each block would cost more to merge than to make. So a class's rows are gathered from
all the blocks, and multiplied in a few large products.
"""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats, Integers
from ..progress import tracked
from .block_moments import SAMPLE, Part
from .blocks import UNLABELLED, count_labels
from .dataset import Dataset

PIECE = 3 * 2**20  # values in one product, at most


def part_by_class(dataset: Dataset, pooled: bool) -> Part:
    """With a the anchor of a class, and d = μ − a its offset, S = Σ (x − a)(x − a)ᵀ − n d dᵀ."""
    K = len(dataset.classes)
    D = len(dataset.columns)
    labels = np.concatenate([np.where(block.usable, block.labels, UNLABELLED) for block in dataset.blocks])
    counts = count_labels(labels, K)
    anchors = np.zeros((K, D))
    offsets = np.zeros((K, D))
    scatters = np.zeros((1 if pooled else K, D, D))
    for k in tracked(np.flatnonzero(counts).tolist()):
        own = np.flatnonzero(labels == k)
        anchors[k] = anchor_of(dataset.rows(evenly_spaced(own)))
        for rows in _centred_pieces(dataset, own, anchors[k]):
            offsets[k] += np.ones(len(rows)) @ rows
            scatters[0 if pooled else k] += rows.T @ rows
        offsets[k] /= len(own)

    weighted = np.sqrt(counts)[:, None] * offsets  # √n d
    if pooled:
        scatters[0] -= weighted.T @ weighted
    else:
        for scatter, offset in zip(scatters, weighted, strict=True):
            scatter -= np.outer(offset, offset)
    return Part(counts, anchors, offsets, scatters)


def evenly_spaced(positions: Integers) -> Integers:
    """A sample of them."""
    size = min(len(positions), SAMPLE)
    return positions[np.arange(size) * len(positions) // size]


def anchor_of(sample: Floats) -> Floats:
    """The mean of these rows. It is summed about the first, so that equal values have a variance of exactly zero."""
    return sample[0] + (sample - sample[0]).mean(axis=0)


def _centred_pieces(dataset: Dataset, positions: Integers, anchor: Floats) -> Iterator[Floats]:
    """x − anchor for the rows at these positions, which are in order. Each piece overwrites the last."""
    pieces = np.array_split(positions, 1 + len(positions) * len(anchor) // PIECE)
    room = np.empty((len(pieces[0]), len(anchor)))
    for piece in tracked(pieces):
        cuts = np.searchsorted(piece, dataset.starts)
        for at in np.flatnonzero(np.diff(cuts)).tolist():
            within = piece[cuts[at] : cuts[at + 1]] - dataset.starts[at]
            rows = room[cuts[at] : cuts[at + 1]]
            dataset.blocks[at].values.take(within, axis=0, out=rows, mode="clip")  # "raise" would copy them twice
            rows -= anchor
        yield room[: len(piece)]

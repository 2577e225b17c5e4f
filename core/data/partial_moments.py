"""The moments of some blocks of rows, and how such parts are merged.

All the classes are summed together, in a few long calls of NumPy. Many short ones would keep two threads waiting for
each other.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from .blocks import Block
from .centred_rows import centred_rows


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

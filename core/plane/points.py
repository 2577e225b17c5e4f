"""The points: as markers while they can be told apart, and as a density when there are too many."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from ..data.blocks import Block
from ..data.dataset import Dataset
from .axes import Plane
from .colours import NO_CLASS, Pixels, rgb
from .viewport import Viewport

MOST_MARKERS = 2000
RARE = 200  # in a large dataset, a class with no more points than this keeps its markers
CELL = 3  # pixels, of a density's cells
POINTS_AT_ONCE = 2**15  # so that the temporaries stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Points:
    """Rows on the plane, with their classes."""

    places: Floats  # (n, 2)
    labels: Integers

    def without(self, rows: Integers) -> Points:
        if not len(rows):
            return self
        return Points(np.delete(self.places, rows, axis=0), np.delete(self.labels, rows))


def is_dense(dataset: Dataset) -> bool:
    return len(dataset) > MOST_MARKERS


def markers(dataset: Dataset, plane: Plane) -> Points:
    """Every row of a small dataset; the rows of the rare classes of a large one."""
    if not is_dense(dataset):
        return Points(plane.places(dataset), dataset.labels)
    rare = np.append((dataset.counts > 0) & (dataset.counts <= RARE), False)
    places = [np.empty((0, 2))]
    labels = [np.empty(0, np.int16)]
    if rare.any():
        rare_counts = np.array([block.counts(len(dataset.classes)) for block in dataset.blocks]) @ rare[:-1]
        for at in np.flatnonzero(rare_counts):
            block = dataset.blocks[at]
            own = rare[block.labels]
            places.append(plane.locate(block.values)[own])
            labels.append(block.labels[own])
    return Points(np.concatenate(places)[:MOST_MARKERS], np.concatenate(labels)[:MOST_MARKERS])


def places_of(dataset: Dataset, plane: Plane, rows: Integers) -> Floats:
    """(n, 2): where these rows are drawn."""
    places = np.empty((len(rows), 2))
    block_of = np.searchsorted(dataset.starts, rows, side="right") - 1
    for at in np.unique(block_of):
        in_block = block_of == at
        places[in_block] = plane.locate(dataset.blocks[at].values)[rows[in_block] - dataset.starts[at]]
    return places


def rows_within(places: Floats, viewport: Viewport, corner: Floats, opposite: Floats) -> Integers:
    """The rows in a rectangle of pixels."""
    low, high = np.sort(viewport.to_plane(np.array([corner, opposite])), axis=0)
    rows = np.flatnonzero((places[:, 0] >= low[0]) & (places[:, 0] <= high[0]))
    return rows[(places[rows, 1] >= low[1]) & (places[rows, 1] <= high[1])]


def rows_near(
    dataset: Dataset, plane: Plane, viewport: Viewport, start: Floats, end: Floats, radius: float
) -> Integers:
    """The rows within a radius of a stroke from one pixel to another, nearest first."""
    places = plane.places(dataset)
    rows = rows_within(places, viewport, np.minimum(start, end) - radius, np.maximum(start, end) + radius)
    gaps = viewport.to_pixels(places[rows]) - start
    stroke = end - start
    along = np.clip(gaps @ stroke / max(float(stroke @ stroke), 1e-9), 0, 1)
    distances = np.hypot(*(gaps - along[:, None] * stroke).T)
    nearest_first = np.argsort(distances, kind="stable")
    return rows[nearest_first[: np.count_nonzero(distances <= radius)]]


class DensityGrid:
    """The number of points of each class in every cell of the screen, kept up to date block by block.

    Counts are integers, so taking a block out again is exact.
    """

    def __init__(self) -> None:
        self._cached_blocks: set[Block] = set()  # those whose places are kept, for a quick pan
        self._places = np.empty((2, 0))
        self._layers = np.empty(0, np.int16)  # each point's class + 1, so that 0 is unlabelled
        self._plane_key: object = None
        self._key: object = None
        self._counted: set[Block] = set()
        self._counts: Integers = np.empty((0, 0), int)  # (K + 1, cells), with a border for what is out of view
        self._image: Pixels = np.empty((0, 0), np.uint32)
        self._log_opaque = 1.0  # the logarithm of the count that is drawn opaque

    def image(self, dataset: Dataset, plane: Plane, viewport: Viewport, colours: Sequence[str]) -> Pixels:
        """(rows, columns) of cells from the top left corner, with premultiplied alpha."""
        blocks = set(dataset.blocks)
        tints = np.array([rgb(c) for c in (NO_CLASS, *colours)], np.float32)
        key = (plane.key, viewport, tuple(colours))
        shape = (int(viewport.height / CELL) + 3, int(viewport.width / CELL) + 3)
        recount = key != self._key or len(blocks ^ self._counted) > 16
        if recount:
            self._recount(dataset, plane, viewport, shape, len(colours))
            self._key = key
            self._counted = self._cached_blocks

        def cells_of(chosen: set[Block]) -> Integers:
            found = [_cells(plane.locate(block.values).T, block.labels + 1, viewport, shape) for block in chosen]
            return np.concatenate([np.empty(0, np.intp), *found])

        gone, added = _without_common(cells_of(self._counted - blocks), cells_of(blocks - self._counted))
        np.subtract.at(self._counts.reshape(-1), gone, 1)
        np.add.at(self._counts.reshape(-1), added, 1)
        self._counted = blocks

        if recount:
            total = self._counts.sum(axis=0)
            self._image = np.zeros(shape, np.uint32)
            where = np.flatnonzero(total)
            self._log_opaque = float(np.log(max(total.reshape(shape)[1:-1, 1:-1].max(), 2)))
        else:
            where = np.concatenate([gone, added]) % self._image.size
        sizes = np.maximum([len(dataset) - dataset.counts.sum(), *dataset.counts], 1)
        self._image.reshape(-1)[where] = self._colours(self._counts.take(where, axis=1), tints, sizes)
        return self._image[1:-1, 1:-1]

    def _recount(
        self, dataset: Dataset, plane: Plane, viewport: Viewport, shape: tuple[int, int], classes: int
    ) -> None:
        """Counts the cached places, which may lag a few blocks behind the dataset."""
        blocks = set(dataset.blocks)
        far_behind = len(blocks ^ self._cached_blocks) > 64
        class_removed = self._layers.max(initial=0) > classes
        if plane.key != self._plane_key or far_behind or class_removed:
            self._places = np.ascontiguousarray(plane.places(dataset).T)
            self._layers = dataset.labels + np.int16(1)
            self._cached_blocks = blocks
            self._plane_key = plane.key
        cells = np.empty(len(self._layers), np.intp)
        for at in range(0, len(cells), POINTS_AT_ONCE):
            part = slice(at, at + POINTS_AT_ONCE)
            cells[part] = _cells(self._places[:, part], self._layers[part], viewport, shape)
        self._counts = np.bincount(cells, minlength=(classes + 1) * shape[0] * shape[1]).reshape(classes + 1, -1)

    def _colours(self, counts: Integers, tints: Floats, sizes: Integers) -> Pixels:
        """A lone point is already well visible, and classes are weighted by 1/√size, so a rare one still shows."""
        present = counts.astype(np.float32)
        total = present.sum(axis=0)
        weights = present / np.sqrt(sizes, dtype=np.float32)[:, None]
        depth = np.minimum(np.log(np.maximum(total, 1)) / self._log_opaque, 1)
        alpha = np.where(total > 0, 0.7 + 0.3 * depth, 0)
        mixed = tints.T @ weights * (alpha * (1 - 0.1 * depth) / np.maximum(weights.sum(axis=0), 1e-9))
        red, green, blue = mixed.astype(np.uint32)
        return (alpha * 255 + 0.5).astype(np.uint32) << 24 | red << 16 | green << 8 | blue


def _without_common(gone: Integers, added: Integers) -> tuple[Integers, Integers]:
    """An edited block mostly has the rows of the one that it replaces, in the same places."""
    shorter = min(len(gone), len(added))
    differ = gone[:shorter] != added[:shorter]
    gone = np.concatenate([gone[:shorter][differ], gone[shorter:]])
    added = np.concatenate([added[:shorter][differ], added[shorter:]])
    return gone, added


def _cells(xy: Floats, layers: Integers, viewport: Viewport, shape: tuple[int, int]) -> Integers:
    """Each point's place in the counts. A point that is out of view, or has a gap, falls on the border."""
    index = layers.astype(np.int32)
    with np.errstate(over="ignore"):
        for places, axis, size in ((xy[1], 1, shape[0]), (xy[0], 0, shape[1])):
            step = viewport.pixel[axis] * CELL
            along = places - (viewport.corner[axis] - step)
            along *= 1 / step
            along = along.astype(np.float32)
            index *= size
            index += np.fmin(np.fmax(along, 0, out=along), size - 1, out=along).astype(np.int32)
    return index

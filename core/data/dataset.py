"""The immutable dataset: columns, classes and rows."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .. import limits
from ..arrays import Floats, Integers
from ..caching import cached_property
from ..language import N_
from ..notices import Notice, Refusal
from ..progress import tracked
from .blocks import UNLABELLED, Block, block_rows, count_labels, split, split_a_copy
from .columns import ClassLabel, as_labels, styled, typed_columns
from .columns import Column as Column
from .frames import as_table, check_finite

FRAME = 20.0


class LeftOutRows(NamedTuple):
    """Rows that are left out of the fit. Their classes are kept here, and in the blocks they have none.

    So every fit, fold and statistic passes over them, as it does over any row without a class.
    """

    rows: Integers = np.empty(0, int)  # positions, in order
    labels: Integers = np.empty(0, np.int16)

    def without(self, deleted: Integers) -> LeftOutRows:
        """Once those rows are gone, and the later ones have moved up."""
        if not len(self.rows):
            return self
        stays = ~np.isin(self.rows, deleted)
        rows = self.rows[stays]
        return LeftOutRows(rows - np.searchsorted(np.unique(deleted), rows), self.labels[stays])

    @property
    def numbers(self) -> list[int]:
        """The rows as users count them, from 1."""
        return (self.rows + 1).tolist()

    @property
    def notices(self) -> tuple[Notice, ...]:
        if not len(self.rows):
            return ()
        wording = N_("Rows left out of the fit and of every error: {count}. Their numbers: {rows}.")
        return (Notice("left-out-rows", wording, count=len(self.rows), rows=list(map(str, self.numbers))),)


NONE_LEFT_OUT = LeftOutRows()


@dataclass(frozen=True, eq=False)
class Dataset:
    columns: tuple[Column, ...]
    classes: tuple[ClassLabel, ...]
    blocks: tuple[Block, ...] = ()
    frame: float | None = None  # the side of a drawing's square frame around the origin; None in a table
    label: str = "class"  # the name of the class column
    originals: tuple[object, ...] | None = None  # the classes as a Python caller gave them
    missing: tuple[str, ...] | None = None  # the texts that meant a gap in its file, if not the usual ones
    header: tuple[str, ...] | None = None  # all the columns of its file in their order, the class among them
    weight_column: str | None = None  # the column of its file by which the rows were repeated
    source: str = ""  # the name of its file without the folder, or such as example:iris; "" if none is known
    edited: bool = False  # whether the user has changed any row since it was read; it says nothing without a source
    picture: tuple[int, int] | None = None  # height and width, if the first columns are a picture's pixels, row by row
    left_out: LeftOutRows = NONE_LEFT_OUT

    @classmethod
    def drawing(cls, classes: Sequence[str] = ("1", "2")) -> Dataset:
        return cls((Column("x1"), Column("x2")), styled(classes), frame=FRAME)

    @classmethod
    def from_arrays(
        cls, X: ArrayLike, y: ArrayLike, features: Sequence[str] | None = None, *, copy: bool = True
    ) -> Dataset:
        """A table from a copy of X (N, D), which is an array, a list of rows or a data frame, and the classes y (N,).

        Words and categories make text columns. NaN, None and pandas's NA are missing.
        With `copy=False` a large array is shared, and must not be changed while the dataset is in use.
        """
        table = as_table(X)
        columns, values = typed_columns(table, features)
        labels, class_names, originals = as_labels(y, len(values))
        is_a_copy = isinstance(table, np.ndarray) and not np.may_share_memory(table, values)  # made by converting them
        if is_a_copy or (not copy and values.flags.c_contiguous):
            blocks = split(values, labels)
        else:
            blocks = split_a_copy(values, labels)
        if not all(block.finite for block in blocks):
            check_finite(values, [column.name for column in columns])
        return cls(columns, styled(class_names), blocks, originals=originals)

    def __len__(self) -> int:
        return self._length

    @cached_property
    def _length(self) -> int:
        return sum([len(block.labels) for block in self.blocks])

    def __repr__(self) -> str:
        return f"Dataset({len(self)} rows, columns {self.names}, classes {self.class_names})"

    @cached_property
    def starts(self) -> Integers:
        """The first row of each block, then the number of rows."""
        return np.cumsum([0, *(len(block.labels) for block in self.blocks)])

    @cached_property
    def counts(self) -> Integers:
        """(K,): the rows of each class."""
        classes = len(self.classes)
        by_block = [block.counts(classes) for block in self.blocks]
        return np.array([np.zeros(classes, int), *by_block]).sum(axis=0)

    @property
    def unlabelled_count(self) -> int:
        """The rows without a class, apart from those that are left out."""
        return len(self) - int(self.counts.sum()) - len(self.left_out.rows)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def class_names(self) -> tuple[str, ...]:
        return tuple(label.name for label in self.classes)

    # These two are not cached: every undo step would keep a whole copy alive.
    @property
    def values(self) -> Floats:
        return np.concatenate([np.empty((0, len(self.columns))), *(block.values for block in self.blocks)])

    @property
    def labels(self) -> Integers:
        return np.concatenate([np.empty(0, np.int16), *(block.labels for block in self.blocks)])

    def column(self, index: int) -> Floats:
        return np.concatenate([np.empty(0), *(block.values[:, index] for block in self.blocks)])

    def positions(self, names: Sequence[str]) -> list[int]:
        found = {column.name: index for index, column in enumerate(self.columns)}
        unknown = [name for name in names if name not in found]
        if unknown:
            raise unknown_column(unknown[0], self.names)
        return [found[name] for name in names]

    def row(self, index: int) -> tuple[Floats, int]:
        """Its values and its class."""
        at, within = self._locate(index)
        block = self.blocks[at]
        return block.values[within], int(block.labels[within])

    def rows(self, indices: Integers) -> Floats:
        values = np.empty((len(indices), len(self.columns)))
        block_of = np.searchsorted(self.starts, indices, side="right") - 1
        for at in np.unique(block_of).tolist():
            here = block_of == at
            values[here] = self.blocks[at].values[indices[here] - self.starts[at]]
        return values

    def _locate(self, index: int) -> tuple[int, int]:
        """A row's block, and its position in that."""
        at = int(np.searchsorted(self.starts, index, side="right")) - 1
        return at, int(index - self.starts[at])

    def batches(self) -> Iterator[Block]:
        """All rows in order, in pieces large enough to be worked on quickly."""
        numbers_in_a_row = max(len(self.columns), len(self.classes), 1)  # its values, or its scores
        step = max(1, 2**17 // (block_rows(len(self.columns)) * numbers_in_a_row))
        for at in tracked(range(0, len(self.blocks), step)):
            group = self.blocks[at : at + step]
            if len(group) == 1:
                yield group[0]
            else:
                yield Block(np.concatenate([b.values for b in group]), np.concatenate([b.labels for b in group]))

    def with_rows(self, values: Floats, labels: Integers) -> Dataset:
        return replace(self, blocks=split(values, labels), left_out=NONE_LEFT_OUT)

    def select(self, indices: Sequence[int]) -> Dataset:
        """Only these columns, in this order."""
        if list(indices) == list(range(len(self.columns))):
            return self
        return self.mapped(tuple(self.columns[i] for i in indices), lambda values: values.take(indices, axis=1))

    def mapped(self, columns: tuple[Column, ...], change: Callable[[Floats], Floats]) -> Dataset:
        blocks = tuple(Block(change(block.values), block.labels) for block in tracked(self.blocks))
        picture = self.picture if self._keeps_pixels(columns) else None
        return replace(self, columns=columns, blocks=blocks, picture=picture)

    @property
    def pixels(self) -> tuple[str, ...]:
        """The names of the picture's columns, row by row; none if there is no picture."""
        if self.picture is None:
            return ()
        height, width = self.picture
        return self.names[: height * width]

    def _keeps_pixels(self, columns: tuple[Column, ...]) -> bool:
        pixels = self.pixels
        return pixels == tuple(column.name for column in columns[: len(pixels)] if column.numeric)

    def relabelled(self, classes: Sequence[ClassLabel], targets: Sequence[int]) -> Dataset:
        """Class k becomes `classes[targets[k]]`; a target may be UNLABELLED."""
        if list(targets) == list(range(len(self.classes))):
            return replace(self, classes=tuple(classes), originals=None)
        lookup = np.array([*targets, UNLABELLED], np.int16)
        blocks = tuple(Block(block.values, lookup[block.labels]) for block in self.blocks)
        left_out = LeftOutRows(self.left_out.rows, lookup[self.left_out.labels])
        return replace(self, classes=tuple(classes), blocks=blocks, originals=None, left_out=left_out)

    def appended(self, values: Floats, labels: Integers) -> Dataset:
        limits.check_shape(len(self) + len(labels), len(self.columns))
        values = np.array(values, float)
        labels = np.array(labels)
        length = len(self) + len(labels)
        counts = self.counts + count_labels(labels.astype(int), len(self.classes))

        kept = self.blocks
        if kept and len(kept[-1]) < block_rows(len(self.columns)):  # the last block has room, and is made anew
            values = np.concatenate([kept[-1].values, values])
            labels = np.concatenate([kept[-1].labels, labels])
            kept = kept[:-1]
        longer = replace(self, blocks=kept + split(values, labels))
        vars(longer).update(counts=counts, _length=length)  # fills these caches without a look at every block
        return longer

    def with_row(self, index: int, values: Floats, label: int) -> Dataset:
        at, within = self._locate(index)
        new_values = self.blocks[at].values.copy()
        new_labels = self.blocks[at].labels.copy()
        new_values[within] = values
        new_labels[within] = label
        return replace(self, blocks=(*self.blocks[:at], Block(new_values, new_labels), *self.blocks[at + 1 :]))

    def shifted(self, rows: Integers, shift: Floats) -> Dataset:
        """With a vector (D,) added to these rows, or (n, D) with one for each of them, first to last."""
        blocks = list(self.blocks)
        shifts = np.broadcast_to(shift, (len(rows), len(self.columns)))
        for at, within in self._by_block(rows):
            values = blocks[at].values.copy()
            values[within] += shifts[: len(within)]
            shifts = shifts[len(within) :]
            blocks[at] = Block(values, blocks[at].labels)
        return replace(self, blocks=tuple(blocks))

    def _by_block(self, rows: Integers) -> Iterator[tuple[int, Integers]]:
        """Each block that has some of these rows, and their positions in it."""
        rows = np.unique(rows)
        cuts = np.searchsorted(rows, self.starts)
        for at in np.flatnonzero(np.diff(cuts)).tolist():
            yield at, rows[cuts[at] : cuts[at + 1]] - self.starts[at]

    def without(self, rows: Integers) -> Dataset:
        if not len(rows):
            return self
        blocks = list(self.blocks)
        for at, gone in self._by_block(rows):
            blocks[at] = Block(np.delete(blocks[at].values, gone, axis=0), np.delete(blocks[at].labels, gone))
        kept = tuple(block for block in blocks if len(block))
        return replace(self, blocks=kept, left_out=self.left_out.without(rows))

    # Rows that are left out of the fit

    @property
    def given_labels(self) -> Integers:
        """(N,): each row's class, even if it is left out."""
        labels = self.labels
        labels[self.left_out.rows] = self.left_out.labels
        return labels

    def given_label(self, row: int) -> int:
        found = np.flatnonzero(self.left_out.rows == row)
        if len(found):
            return int(self.left_out.labels[found[0]])
        return self.row(row)[1]

    @property
    def in_fit(self) -> Dataset:
        """Without the rows that are left out."""
        return self.without(self.left_out.rows)

    def leaving_out(self, rows: ArrayLike) -> Dataset:
        """With these rows left out of the fit too. They count from 0, keep their classes, and are still predicted."""
        return self._with_left_out(np.union1d(self.left_out.rows, self._checked(rows)))

    def taking_back(self, rows: ArrayLike) -> Dataset:
        """With these rows, which count from 0, in the fit again."""
        return self._with_left_out(np.setdiff1d(self.left_out.rows, self._checked(rows)))

    def _checked(self, rows: ArrayLike) -> Integers:
        positions = np.ravel(rows)
        are_whole = positions.dtype.kind in "iu"
        if len(positions) and not (are_whole and positions.min() >= 0 and positions.max() < len(self)):
            wording = N_("Give the rows' positions, as whole numbers from 0 to {last}.")
            raise Refusal("unknown-row", wording, last=len(self) - 1)
        return positions.astype(int)

    def _with_left_out(self, rows: Integers) -> Dataset:
        changed = np.setxor1d(rows, self.left_out.rows)
        if not len(changed):
            return self
        labels = self.given_labels
        left_out = LeftOutRows(rows, labels[rows])
        labels[rows] = UNLABELLED
        blocks = list(self.blocks)
        for at, _within in self._by_block(changed):
            blocks[at] = Block(blocks[at].values, labels[self.starts[at] : self.starts[at + 1]].copy())
        return replace(self, blocks=tuple(blocks), left_out=left_out)


def unknown_column(name: str, names: Sequence[str]) -> Refusal:
    wording = N_("There is no column “{name}”. The columns are {names}.")
    return Refusal("unknown-column", wording, name=name, names=list(names))

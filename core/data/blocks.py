"""Rows in immutable blocks. An edit replaces one block, and every earlier state shares the rest."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..arrays import Flags, Floats, Integers, read_only
from ..caching import cached_property
from ..progress import on_two_threads

UNLABELLED = -1

# Up to this many columns a block is small and remembers its moments, so that a drag refits in constant
# time. Moments grow as D², so wider data is kept in large blocks that remember nothing.
FEW_COLUMNS = 4


def block_rows(columns: int) -> int:
    return 2048 if columns <= FEW_COLUMNS else max(2048, 2**18 // columns)


@dataclass(frozen=True, eq=False)
class Block:
    values: Floats  # (n, D); NaN is a missing value
    labels: Integers  # (n,): a class's position, or UNLABELLED
    memo: dict[object, Any] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        self.values.flags.writeable = False
        self.labels.flags.writeable = False

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def finite(self) -> bool:
        return bool(np.isfinite(self.values).all())

    @cached_property
    def complete(self) -> Flags | None:
        """Which rows have every value; None when all do."""
        if self.finite:
            return None
        return ~np.asarray(np.isnan(self.values).any(axis=1))

    @property
    def usable(self) -> Flags:
        """Which rows have a class and every value."""
        labelled = self.labels != UNLABELLED
        return labelled if self.complete is None else labelled & self.complete

    def counts(self, classes: int) -> Integers:
        """(K,): the rows of each class."""
        key = ("counts", classes)
        if key not in self.memo:
            self.memo[key] = count_labels(self.labels, classes)
        return self.memo[key]


class ColumnsOf(Block):
    """Some columns of another block. They are copied only when they are read, which a fit from moments never does."""

    source: Block
    columns: Sequence[int]

    def __init__(self, source: Block, columns: Sequence[int]) -> None:
        vars(self).update(source=source, columns=columns, labels=source.labels, memo={})  # as the class is frozen

    @cached_property
    def values(self) -> Floats:
        return read_only(self.source.values.take(self.columns, axis=1))


def count_labels(labels: Integers, classes: int) -> Integers:
    """(K,): how many of the labels are each class's."""
    with_unlabelled = np.bincount(labels + 1, minlength=classes + 1)
    return with_unlabelled[1:]


def split(values: Floats, labels: Integers) -> tuple[Block, ...]:
    """Blocks that are views of the arrays, which the caller must not change afterwards."""
    size = block_rows(values.shape[1])
    labels = labels.astype(np.int16, copy=False)
    return tuple(Block(values[at : at + size], labels[at : at + size]) for at in range(0, len(labels), size))


def split_a_copy(values: Floats, labels: Integers) -> tuple[Block, ...]:
    """Blocks of a copy of the values, each checked while it is still in the cache."""
    store = np.empty(values.shape)
    size = block_rows(values.shape[1])
    blocks = split(store, labels)

    def fill(starts: Sequence[int]) -> None:
        for at in starts:
            store[at : at + size] = values[at : at + size]
            blocks[at // size].finite  # noqa: B018 (the block keeps the answer)

    on_two_threads(fill, range(0, len(values), size))
    return blocks

"""A table's cells, as text or as true numbers, and which of them are missing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Floats, Integers
from ...data.notation import Notation
from ...data.numbers import GAP_MARKS, value_of
from ...notices import Notice
from .matrix import NumberColumn
from .reading import MISSING, Reading

_MARKS = tuple(mark for mark in GAP_MARKS if mark not in MISSING)  # the user decides about those in MISSING
_marker_value = lru_cache(maxsize=256)(value_of)  # every column asks about the same few markers


@dataclass(frozen=True, eq=False)
class Table:
    names: tuple[str, ...]
    columns: tuple[pa.ChunkedArray | NumberColumn, ...]  # strings as they stand in the file, or true numbers
    lines: Integers  # each row's number in the file
    reading: Reading  # as it took effect
    row_names: bool = False  # the first column has no name, as R and pandas write their row names
    sheets: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()
    # What the file declares about its columns, by name: a nominal column's values, () for any text, None for
    # numbers, which have a decimal point. In these columns only an empty cell is a gap, so a value named NA is a
    # value, and values that differ in letter case stay apart.
    declared: dict[str, tuple[str, ...] | None] = field(default_factory=dict)
    declared_class: str | None = None  # the name of the class column, if the file says which it is
    # A workbook's true numbers, by column name, row by row: NaN where the cell is not one. A column that has none
    # is left out. Their cells in `columns` are only for showing, and are never read as numbers.
    true_numbers: dict[str, Floats] = field(default_factory=dict)
    not_features: frozenset[str] = frozenset()  # the columns that the file declares to be none
    # For a project's rows, whose cells are plain numbers: how its own table wrote each column, if that is known.
    notations: dict[str, Notation | None] = field(default_factory=dict)
    picture: tuple[int, int] | None = None  # height and width, if the first columns are a picture's pixels, row by row
    arrays: tuple[str, ...] = ()  # in a file of arrays, each choice of them that makes a table
    no_class: Notice | None = None  # why no column should be guessed to be the class
    files: tuple[tuple[str, int], ...] = ()  # if several were put together, the name of each and how many rows it gave

    def __len__(self) -> int:
        return len(self.lines)

    def file_of(self, row: int) -> str:
        """The name of the file that the row at this position is from, if there are several."""
        for name, count in self.files:
            if row < count:
                return name
            row -= count
        return ""

    def texts(self, j: int, rows: slice = slice(None)) -> pa.ChunkedArray:
        """These rows of column j as strings, whichever way it is held."""
        column = self.columns[j]
        return column.texts(rows) if isinstance(column, NumberColumn) else column[rows]


def gap_texts(table: Table, j: int) -> tuple[str, ...]:
    """What means a gap in column j, beside an empty cell. In a declared column, only what the user has added."""
    if table.names[j] in table.declared:
        return tuple(text for text in table.reading.missing if text not in MISSING)
    return (*table.reading.missing, *_MARKS)


def numeric_gaps(missing: Sequence[str]) -> list[float]:
    """A marker such as −999 means a gap however that number is written."""
    return [value for value in map(_marker_value, missing) if value is not None]


def present_cells(column: pa.ChunkedArray, missing: Sequence[str]) -> pa.ChunkedArray:
    """The cells without their outer spaces, and null where they are missing."""
    cells = pc.utf8_trim_whitespace(column)
    return pc.if_else(pc.is_in(cells, pa.array(["", *missing], pa.string())), pa.scalar(None, pa.string()), cells)

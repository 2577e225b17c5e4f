"""Which of a column's cells are missing."""

from __future__ import annotations

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from ...data.numbers import GAP_MARKS, value_of
from .table import MISSING, Table

_MARKS = tuple(mark for mark in GAP_MARKS if mark not in MISSING)  # the user decides about those in MISSING


def gap_texts(table: Table, j: int) -> tuple[str, ...]:
    """What means a gap in column j, beside an empty cell. In a declared column, only what the user has added."""
    if table.names[j] in table.declared:
        return tuple(text for text in table.reading.missing if text not in MISSING)
    return (*table.reading.missing, *_MARKS)


def numeric_gaps(missing: Sequence[str]) -> list[float]:
    """A marker such as −999 means a gap however that number is written."""
    return [value for value in map(value_of, missing) if value is not None]


def present_cells(column: pa.ChunkedArray, missing: Sequence[str]) -> pa.ChunkedArray:
    """The cells without their outer spaces, and null where they are missing."""
    cells = pc.utf8_trim_whitespace(column)
    return pc.if_else(pc.is_in(cells, pa.array(["", *missing], pa.string())), pa.scalar(None, pa.string()), cells)

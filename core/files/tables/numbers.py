"""Numbers as people write them: with a decimal point or comma, and with thousands set apart."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Floats
from ...data.numbers import GROUP_MARKS, INFINITY, NARROW, NUMBER, number_pattern, unit_of, value_of
from ...data.numbers import NUMERIC_SHARE as NUMERIC_SHARE
from ...language import N_
from ...notices import Notice, Refusal
from .table import Table

SAMPLE = 2000
_PATTERNS = {decimal: f"^{number_pattern(decimal)}$" for decimal in ".,"}


def looks_numeric(cell: str) -> bool:
    return unit_of(cell) == ""


def numeric_gaps(missing: Sequence[str]) -> list[float]:
    """A marker such as −999 means a gap however that number is written."""
    return [value for value in map(value_of, missing) if value is not None]


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Floats  # NaN where a cell is missing or is no number
    first_stray: tuple[int, str] | None  # the row in the file and the text of a cell that is no finite number
    numeric: bool


def present_cells(column: pa.ChunkedArray, missing: Sequence[str]) -> pa.ChunkedArray:
    """The cells without their outer spaces, and null where they are missing."""
    cells = pc.utf8_trim_whitespace(column)
    return pc.if_else(pc.is_in(cells, pa.array(["", *missing])), pa.scalar(None, pa.string()), cells)


class NumberReader:
    """Reads a table's columns as numbers. 1,234 is read as the rest of its column, or file, writes them."""

    def __init__(self, table: Table) -> None:
        self.table, self.notices = table, list[Notice]()
        self._step = max(1, len(table) // SAMPLE)
        self._votes: dict[int, tuple[int, int, str | None]] = {}

    def read(self, j: int, required: bool = False) -> Numbers:
        """Column j. Unless it is `required` to hold numbers, one that is plainly text is not parsed."""
        numbers = self._parsed(j, required)
        if gaps := numeric_gaps(self.table.reading.missing):
            return replace(numbers, values=np.where(np.isin(numbers.values, gaps), np.nan, numbers.values))
        return numbers

    def _parsed(self, j: int, required: bool) -> Numbers:
        column, reading = self.table.columns[j], self.table.reading
        sample = [cell for cell in self._sample(j).to_pylist()[:: max(1, SAMPLE // 200)] if cell is not None]
        if not required and len(sample) >= 50 and not any(map(looks_numeric, sample)):
            return Numbers(np.empty(0), None, numeric=False)
        decimal = reading.decimal or self._decimal(j)
        if decimal == "." and not any(map(looks_numeric, reading.missing)) and (clean := _cast(column)) is not None:
            return Numbers(clean, None, numeric=len(clean) > 0)

        cells = present_cells(column, reading.missing)
        present = len(cells) - cells.null_count
        if decimal == "." and (clean := _cast(cells)) is not None:
            return Numbers(clean, None, numeric=present > 0)
        if not pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
            for wide, narrow in NARROW.items():
                cells = pc.replace_substring(cells, chr(wide), chr(narrow))
        valid = pc.match_substring_regex(cells, _PATTERNS[decimal])
        digits = pc.if_else(valid, cells, pa.scalar(None, pa.string()))
        digits = pc.replace_substring_regex(digits, f"[{GROUP_MARKS}{',' if decimal == '.' else '.'}]", "")
        digits = pc.replace_substring(pc.replace_substring(digits, ",", "."), "−", "-")
        values = pc.cast(digits, pa.float64()).to_numpy()
        odd = np.flatnonzero(cells.is_valid().to_numpy() & ~np.isfinite(values))
        words = cells.take(odd)
        near = pc.sum(pc.match_substring_regex(words, f"^(?:{NUMBER}|{INFINITY})$")).as_py() or 0
        first = (int(self.table.lines[odd[0]]), words[0].as_py()) if len(odd) else None
        numeric = present > 0 and present - len(odd) + near >= NUMERIC_SHARE * present
        return Numbers(np.where(np.isinf(values), np.nan, values), first, numeric)

    def _sample(self, j: int) -> pa.ChunkedArray:
        column = self.table.columns[j]
        if self._step > 1:  # from all through the file, without touching the rest
            column = pa.chunked_array(
                [c for at in range(0, len(column), 100 * self._step) for c in column[at : at + 100].chunks]
            )
        return present_cells(column, self.table.reading.missing)

    def _vote(self, j: int) -> tuple[int, int, str | None]:
        """The cells that need a decimal point, those that need a comma, and one that could have either."""
        if j not in self._votes:
            cells = self._sample(j).drop_null()
            if self._step > 1 and pc.all(pc.match_substring_regex(cells, r"^[-+]?\d+$"), min_count=0).as_py():
                column = self.table.columns[j]  # whole numbers so far: the rare ones with a mark must be found
                cells = pc.utf8_trim_whitespace(column.filter(pc.match_substring_regex(column, r"\d[.,]\d"))[:SAMPLE])
            point, comma = (pc.match_substring_regex(cells, _PATTERNS[mark]).to_numpy() for mark in ".,")
            if (point | comma).sum() < NUMERIC_SHARE * len(cells):
                point = comma = np.zeros(len(cells), bool)
            marked = pc.match_substring_regex(cells, "[.,]").to_numpy()
            doubtful = np.flatnonzero(point & comma & marked)
            example = cells[int(doubtful[0])].as_py() if len(doubtful) else None
            self._votes[j] = int((point & ~comma).sum()), int((comma & ~point).sum()), example
        return self._votes[j]

    def _decimal(self, j: int) -> str:
        points, commas, example = self._vote(j)
        if points or commas or example is None:
            return "," if commas > points else "."
        separator, name = self.table.reading.separator, self.table.names[j]
        if separator is None and "." in example:  # a workbook's numbers, which we wrote out ourselves
            return "."
        votes = [self._vote(other) for other in range(len(self.table.columns))]
        marks = {"," if commas > points else "." for points, commas, _ in votes if points or commas}
        if not marks:  # a comma between the cells goes with a decimal point, and a semicolon with a comma
            usual = {",": ".", ";": ","}.get(separator or "", "." if "." in example else "")
            marks = {usual} if usual and (usual, separator, "." in example) != (",", ";", True) else set()
            sure = "." in example
        else:
            sure = next(iter(marks)) in example
        if len(marks) == 1 and not (separator == "," and marks == {","} and "." in example):
            decimal = marks.pop()
            if not sure:
                wording = N_(
                    "{text} in {column} is read as {value}. If that is wrong, choose the decimal mark (--decimal)."
                )
                value = example.replace(",", ".") if decimal in example else re.sub("[.,]", "", example)
                self.notices.append(Notice("decimal-mark", wording, text=example, column=name, value=value))
            return decimal
        wording = N_(
            "{text} in {column} could have a decimal mark or a thousands separator. "
            "Choose the decimal mark (--decimal point or --decimal comma)."
        )
        raise Refusal("ambiguous-number", wording, text=example, column=name)


def _cast(cells: pa.ChunkedArray) -> Floats | None:
    """The quick way, for cells that are all plain finite numbers or null."""
    try:
        numbers = pc.cast(cells, pa.float64())
    except pa.ArrowInvalid:
        return None
    return numbers.to_numpy() if pc.all(pc.is_finite(numbers), min_count=0).as_py() else None

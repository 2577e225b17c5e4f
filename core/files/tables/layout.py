"""Finds the table among a file's rows: below any title or comments, with or without a header."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ... import limits
from ...arrays import Integers
from ...language import N_
from ...notices import Notice, Refusal
from .numbers import NUMERIC_SHARE, looks_numeric
from .table import Reading, Table

Row = tuple[int, list[str]]  # its number in the file, and its cells
SAMPLE = 200
CLASS_WORDS = ("class", "label", "target")
TOTAL_WORDS = ("total", "totals", "grand total", "sum", "合计", "总计")


@dataclass(frozen=True)
class Layout:
    header: list[str] | None
    above: int  # the number of the last row above the header, or above the data if there is none
    start: int  # the number of the last row above the data
    width: int


def filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def usual_width(rows: Iterable[Sequence[str]]) -> int:
    """The commonest number of cells, and of two as common the later, since titles come first."""
    widths = Counter(reversed([len(cells) for cells in rows]))
    return widths.most_common(1)[0][0] if widths else 0


def find_layout(sample: Sequence[Row], reading: Reading) -> Layout:
    """From a file's first rows."""
    rows = [
        (line, [c.strip() for c in cells]) for line, cells in sample if line > (reading.skip or 0) and filled(cells)
    ]
    if not rows:
        raise Refusal("no-rows", N_("It has no rows."))
    plain = [row for row in rows if not row[1][0].startswith("#")] or rows
    width = usual_width(cells for _, cells in plain)
    limits.check_shape(0, width)

    def names(row: Row) -> list[str]:
        cells = [re.sub(r"^#\s*(?!of\b)(?=\S)", "", row[1][0]), *row[1][1:]]  # NumPy writes its header as a comment
        return cells[1:] if cells[0] == "#" and len(cells) > width else cells

    def headed(row: Row) -> Layout:
        return Layout(names(row), row[0] - 1, row[0], max(width, len(names(row))))

    if reading.header is not False and reading.expected:
        for row in rows:
            if set(reading.expected) <= set(row[1]):
                return headed(row)
    guess = _Guess([cells for _, cells in plain], width, reading.missing)
    first = 0 if reading.skip is not None else guess.first_row(rows)
    if reading.header if reading.header is not None else guess.is_header(rows[first][1]):
        return headed(rows[first])
    comment = rows[first - 1] if first and rows[first - 1][1][0].startswith("#") else None
    if reading.header is None and comment and len(names(comment)) == width:
        return headed(comment)
    return Layout(None, rows[first][0] - 1, rows[first][0] - 1, width)


class _Guess:
    """What the body of a table looks like, to tell its rows from those above it."""

    def __init__(self, rows: list[list[str]], width: int, missing: Sequence[str]) -> None:
        self.width, self.missing = width, {"", *missing}
        whole = [cells for cells in rows if len(cells) == width]
        self.values = [Counter(column) for column in zip(*whole, strict=True)]
        self.used = sum(set(values) != {""} for values in self.values)
        self.numeric = set()
        for j, column in enumerate(zip(*whole[len(whole) // 2 :], strict=True)):
            present = [cell for cell in column if cell not in self.missing]
            if present and sum(map(looks_numeric, present)) >= NUMERIC_SHARE * len(present):
                self.numeric.add(j)

    def first_row(self, rows: Sequence[Row]) -> int:
        """The position of the header, or of the first data where there is none."""
        candidates = [at for at, (_, cells) in enumerate(rows) if not self._is_comment(cells)] or [0]
        data = next((at for at in candidates if self.numeric and self._is_data(rows[at][1])), None)
        if data is None:
            least = max(self.used - 1, min(self.used, 2))
            return next((at for at in candidates if filled(rows[at][1]) >= least), candidates[0])
        above = [at for at in candidates if at < data and filled(rows[at][1]) >= min(2, self.used)]
        above = [at for at in above if len(rows[at][1]) >= self.width or rows[at + 1][0] == rows[at][0] + 1]

        def likeness(at: int) -> tuple[bool, int, bool, bool, bool]:
            cells = rows[at][1]
            dated = any(re.match(r"\d+[-/.年]\d", cell) for cell in cells)
            classed = any(cell.casefold() in CLASS_WORDS for cell in cells)
            adjoins = rows[at + 1][0] == rows[at][0] + 1  # a title tends to be followed by a blank line
            return filled(cells[self.width :]) == 0, filled(cells), adjoins, not dated, classed

        return max(above, key=likeness, default=data)

    def is_header(self, cells: list[str]) -> bool:
        """A first row is a header unless it has a number in every numeric column."""
        if not self.numeric or len(cells) < self.width:
            return True
        words = [(j, cell) for j, cell in enumerate(cells[: self.width]) if j not in self.numeric and cell]
        if any(cell.casefold() in CLASS_WORDS and self.values[j][cell] == 1 for j, cell in words):
            return True  # columns that are named by numbers, and then the class
        others = [cells[j] for j in self.numeric if not looks_numeric(cells[j])]
        if not others or not set(others) <= self.missing:
            return bool(others)
        # Gaps alone do not make a header, if the row's words come again below.
        return not any(self.values[j][cell] > 1 for j, cell in words) if words else not cells[0]

    def _is_comment(self, cells: list[str]) -> bool:
        return cells[0].startswith("#") and not (len(cells) == self.width and (cells[0] == "#" or self._is_data(cells)))

    def _is_data(self, cells: list[str]) -> bool:
        if len(cells) < self.width:
            return False
        numbers = sum(looks_numeric(cells[j]) for j in self.numeric)
        familiar = all(self.values[j][cell] > 1 for j, cell in enumerate(cells[: self.width]) if cell)
        mostly_numbers = 2 * numbers >= len(self.numeric) and 2 * filled(cells) > self.used
        return mostly_numbers or (familiar and not self.is_header(cells))


def gather(rows: Iterable[Row], layout: Layout, reading: Reading) -> Table:
    """The table of the rows below the header."""
    short: list[int] = []
    chunks: list[list[pa.Array]] = [[] for _ in range(layout.width)]
    lines: list[int] = []
    regular = _regular(rows, layout, reading, short)
    while batch := list(islice(regular, max(16, 2**18 // layout.width))):
        lines += [line for line, _ in batch]
        limits.check_shape(len(lines), layout.width)
        for chunk, column in zip(chunks, zip(*(cells for _, cells in batch), strict=True), strict=True):
            chunk.append(pa.array(column, pa.string()))
    table = assemble([pa.chunked_array(chunk, pa.string()) for chunk in chunks], np.array(lines, int), layout, reading)
    if short := sorted(set(short) & set(table.lines.tolist())) if short else []:
        if reading.separator == " ":
            wording = N_(
                "Row {row} has too few values, and with spaces between them there is no telling which is missing. "
                "Write NA there."
            )
            raise Refusal("ragged-row", wording, row=short[0])
        wording = N_("These rows end early, and their last cells count as missing: {rows}.")
        table = replace(table, notices=(*table.notices, Notice("short-rows", wording, rows=short)))
    return table


def _regular(rows: Iterable[Row], layout: Layout, reading: Reading, short: list[int]) -> Iterator[Row]:
    width = layout.width
    for line, cells in rows:
        if line <= layout.start:
            continue
        if len(cells) != width:
            if not filled(cells) or cells[0].lstrip().startswith("#"):
                continue
            if filled(cells[width:]):
                wording = N_(
                    "Row {row} has {count} cells, where the others have {width}. Put quotes around any "
                    "cell that holds the separator, or choose the separator (--separator)."
                )
                raise Refusal("ragged-row", wording, row=line, count=len(cells), width=width)
            short += [line] * (len(cells) < width)
            cells = (cells + [""] * width)[:width]
        yield line, cells


def assemble(columns: list[pa.ChunkedArray], lines: Integers, layout: Layout, reading: Reading) -> Table:
    """Drops empty rows, notes below the table and unnamed empty columns, and names the columns."""
    header, notices = layout.header or [], []
    keep, blank = np.ones(len(lines), bool), np.ones(len(lines), bool)
    for column in columns:
        blank &= _is_blank(column)
        if not blank.any():
            break
    keep &= ~blank

    if reading.expected and (inside := lines[blank & (lines < lines[keep].max(initial=0))].tolist()):
        notices.append(Notice("empty-rows", N_("These rows are empty, and get no answer: {rows}."), rows=inside))

    notes = _notes_below(columns, keep) + _totals(columns, keep) + _comments(columns[0])
    if header:  # files that were joined repeat their header
        again = np.flatnonzero(pc.equal(columns[0], header[0]).to_numpy())
        for column, name in zip(columns[1:], header[1:], strict=False):
            again = (
                again[pc.equal(pc.utf8_trim_whitespace(column.take(again)), name).to_numpy()] if len(again) else again
            )
        notes += again.tolist()
    if notes:
        wording = N_("These rows are notes, totals or a repeated header, and are skipped: {rows}.")
        notices.append(Notice("skipped-rows", wording, rows=sorted(set(lines[notes].tolist()))))
        keep[notes] = False
    if not keep.all():
        columns, lines = [column.filter(keep) for column in columns], lines[keep]

    by_place = bool(reading.expected) and not header  # then an empty column may be a feature with no values
    while len(columns) > len(header) and not by_place and is_empty(columns[-1]):
        columns = columns[:-1]
    if header and len(columns) > len(header):
        fractions = (
            pc.all(pc.match_substring_regex(columns[0][:SAMPLE], r"^\s*[-+]?[\d.,]+\s*$")).as_py()
            and pc.any(pc.match_substring_regex(columns[0][:SAMPLE], "[.,]")).as_py()
        )
        if len(columns) > len(header) + 1 or len(header) < 2 or fractions or len(columns[0].unique()) < len(lines):
            wording = N_(
                "The header has {names} names, but the rows have {count} cells. Correct the header, or choose the "
                "separator (--separator)."
            )
            raise Refusal("ragged-row", wording, names=len(header), count=len(columns))
        header = ["", *header]  # R leaves the row names out of the header
    named = zip(header or [""] * len(columns), columns, strict=False)
    pairs = [(name, column) for name, column in named if name or by_place or not is_empty(column)]
    row_names = bool(header and pairs) and pairs[0][0] in ("", "Unnamed: 0")
    names = _distinct_names([name for name, _ in pairs], row_names, notices)
    effective = replace(reading, header=bool(header), skip=layout.above)
    return Table(names, tuple(column for _, column in pairs), lines, effective, row_names, notices=tuple(notices))


def _is_blank(column: pa.ChunkedArray) -> np.ndarray:
    return pc.or_(pc.equal(column, ""), pc.utf8_is_space(column)).to_numpy()


def is_empty(column: pa.ChunkedArray) -> bool:
    return bool(_is_blank(column[:50]).all() and _is_blank(column).all())


def _totals(columns: list[pa.ChunkedArray], keep: np.ndarray) -> list[int]:
    """The last row, if it is called a total and no other is."""
    for at in np.flatnonzero(keep)[-1:].tolist() if keep.sum() > 4 else ():
        for column in columns:
            text = column[at].as_py()
            if text.strip(" :：").casefold() in TOTAL_WORDS and pc.sum(pc.equal(column, text)).as_py() == 1:
                return [at]
    return []


def _comments(first: pa.ChunkedArray) -> list[int]:
    """Rows that start with #, unless so many do that it is part of the data."""
    marked = np.flatnonzero(pc.starts_with(first, "#").to_numpy())
    if not 0 < len(marked) <= max(len(first) / 10, min(2, len(first) / 4)):
        return []
    errors = pc.match_substring_regex(first.take(marked), r"^#(N/A|[A-Z/0]+[!?])").to_numpy()  # a spreadsheet's
    return marked[~errors].tolist()


def _notes_below(columns: list[pa.ChunkedArray], keep: np.ndarray) -> list[int]:
    """The last rows, while each is one piece of text that its column has nowhere else."""
    notes = []
    for at in np.flatnonzero(keep)[:-20:-1].tolist() if len(columns) > 2 else ():
        cells = [(column, text) for column in columns if (text := column[at].as_py()).strip()]
        column, text = cells[0]
        is_first = all(is_empty(other) for other in columns[: [c is column for c in columns].index(True)])
        if len(cells) > 1 or not is_first or looks_numeric(text.strip()) or pc.sum(pc.equal(column, text)).as_py() > 1:
            break
        notes.append(at)
    return notes if len(notes) < keep.sum() else []


def _distinct_names(given: list[str], row_names: bool, notices: list[Notice]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for position, text in enumerate(given, 1):
        base = name = unguarded(" ".join(text.split())) or ("row" if row_names and position == 1 else f"x{position}")
        copy = 1
        while name in names:
            copy += 1
            name = f"{base} ({copy})"
        if copy > 1:
            wording = N_("Another column is already named {base}, so column {position} is called {name}.")
            notices.append(Notice("repeated-name", wording, base=base, position=position, name=name))
        names[name] = None
    return tuple(names)


def unguarded(text: str) -> str:
    """Without the apostrophe that our own exports put before text that a spreadsheet would run."""
    return text[1:] if re.match(r"'+[=+\-@]", text) else text

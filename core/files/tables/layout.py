"""Finds the table among a file's rows, and puts its columns together."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ... import limits
from ...arrays import Flags, Integers
from ...language import N_
from ...notices import Notice, Refusal
from ..spreadsheet import unescape
from .data_rows import (
    MOST_NOTES,
    Body,
    Quoted,
    Row,
    comment_rows,
    count_filled,
    counts_columns,
    declarations,
    description_rows,
    first_row,
    is_header,
    joined_names,
    notes_below,
    repeated_headers,
    starts_comment,
    total_row,
    usual_width,
)
from .reading import Kind, Reading
from .table import Table

SAMPLE = 200  # the first rows of a file, from which its layout is found


@dataclass(frozen=True)
class Layout:
    header: list[str] | None
    above: int  # the number of the last row above the header, or above the data if there is none
    start: int  # the number of the last row above the data
    width: int
    body: Body | None = None  # None if the file declares its layout, and then every row is data
    notices: tuple[Notice, ...] = ()
    discrete: tuple[int, ...] = ()  # the columns that a row of types declares to be categories
    class_column: int | None = None  # likewise declared
    not_features: tuple[int, ...] = ()  # likewise: notes on the rows, weights, or columns to ignore


def find_layout(sample: Sequence[Row], reading: Reading, merged: Mapping[int, list[range]] | None = None) -> Layout:
    """From a file's first rows. `merged` has, by row number, the columns that a workbook's merged cells span."""
    skip = reading.skip or 0
    rows = [(line, [_strip(cell) for cell in cells]) for line, cells in sample if line > skip and count_filled(cells)]
    if not rows:
        raise Refusal("no-rows", N_("It has no rows."))
    plain = [cells for _, cells in rows if not starts_comment(cells[0])] or [cells for _, cells in rows]
    width = usual_width(plain)
    limits.check_shape(0, width)
    if reading.message_classes and width == 1:
        return _layout_of_messages(rows[0], reading)
    body = Body(plain, width, reading.missing)
    first, has_header, notices = _find_header(rows, body, reading)
    last = first  # of the header's rows
    header: list[str] = []
    if has_header:
        first, last, header = _whole_header(rows, first, body, merged or {}, set(reading.expected))
    if first:
        wording = N_(
            "Rows above the table, skipped as titles or comments: {count}. If the table starts higher, choose how many "
            "lines to skip (--skip)."
        )
        notices.insert(0, Notice("rows-above", wording, count=first))
    line = rows[first][0]
    if not has_header:
        return Layout(None, line - 1, line - 1, width, body, tuple(notices))

    under_header = description_rows(rows[last + 1 :], header, body)
    if under_header:
        wording = N_(
            "Rows under the header, skipped as units, types or question text: {count} (row {rows}). If one is data, "
            "move it further down."
        )
        notices.append(
            Notice("rows-under-header", wording, count=len(under_header), rows=[at for at, _ in under_header])
        )
    start = under_header[-1][0] if under_header else rows[last][0]
    width = max(width, len(header))
    discrete, class_column, not_features = declarations(under_header, body)
    return Layout(header, line - 1, start, width, body, tuple(notices), discrete, class_column, not_features)


def _layout_of_messages(first: Row, reading: Reading) -> Layout:
    """Every row is a message, but for the heading that the model knows."""
    line, cells = first
    if reading.header or (reading.header is None and is_heading(cells[0], reading)):
        return Layout(cells[:1], line - 1, line, 1)
    return Layout(None, line - 1, line - 1, 1)


def is_heading(cell: str, reading: Reading) -> bool:
    """Whether it names the one column of a model of messages."""
    return cell.strip().strip('"').casefold() == reading.expected[0].casefold()


def _strip(cell: str) -> str:
    return Quoted(cell.strip()) if isinstance(cell, Quoted) else cell.strip()


def _find_header(rows: Sequence[Row], body: Body, reading: Reading) -> tuple[int, bool, list[Notice]]:
    """The position of the table's first row, and whether that is a header."""
    if reading.header is not False and reading.expected:
        for at, (_, cells) in enumerate(rows):
            if set(reading.expected) <= set(cells):
                return at, True, []
    first = 0 if reading.skip is not None else first_row(rows, body)
    line, cells = rows[first]
    if reading.header is not None:
        return first, reading.header, []
    if is_header(cells, body):
        names_below = any(body.strays(below) for _, below in rows[first + 1 : first + 2])
        if len(cells) == body.width and not names_below and (body.recurring(cells) or counts_columns(cells, body)):
            wording = N_("Row {row} is read as the header, though it could be data. If it is, say so (--no-header).")
            return first, True, [Notice("doubtful-header", wording, row=line)]
        return first, True, []
    before = rows[first - 1][1]
    if first and starts_comment(before[0]) and len(_names(before, body.width)) == body.width:
        return first - 1, True, []  # NumPy writes its header as a comment
    return first, False, []


def _whole_header(
    rows: Sequence[Row], at: int, body: Body, merged: Mapping[int, list[range]], expected: set[str]
) -> tuple[int, int, list[str]]:
    """The positions of its first and last row, and its names. The row `at` may be either of two."""
    own = _names(rows[at][1], body.width)
    for first in range(max(at - 1, 0), min(at + 1, len(rows) - 2)):
        line, upper = rows[first]
        next_line, lower = rows[first + 1]
        if next_line == line + 1 and not starts_comment(upper[0]):
            names = joined_names(upper, lower, merged.get(line, []), body)
            if names and expected & set(own) <= set(names):
                return first, first + 1, names
    return at, at, own


def _names(cells: list[str], width: int) -> list[str]:
    """A header's cells, without a comment mark before them or separators after them."""
    first = str(cells[0])
    if starts_comment(cells[0]):
        first = re.sub(r"^#\s*(?!of\b)(?=\S)", "", first)  # “# of rooms” is a name
    names = [first, *cells[1:]]
    while len(names) > width and not names[-1]:
        names.pop()
    return names[1:] if first == "#" and len(names) > width else names


@dataclass
class _OddRows:
    """Numbers of rows in the file."""

    short: list[int] = field(default_factory=list)
    long: dict[int, int] = field(default_factory=dict)  # with the number of cells
    comments: list[int] = field(default_factory=list)
    quoted: set[int] = field(default_factory=set)  # a # in their first cell is inside quotes


def gather(rows: Iterable[Row], layout: Layout, reading: Reading) -> Table:
    """The table of the rows below the header."""
    odd = _OddRows()
    chunks: list[list[pa.Array]] = [[] for _ in range(layout.width)]
    lines: list[int] = []
    regular = _regular(rows, layout, odd)
    batch_size = max(16, 2**18 // layout.width)
    while batch := list(islice(regular, batch_size)):
        lines += [line for line, _ in batch]
        limits.check_shape(len(lines), layout.width)
        if odd.long:
            line = min(odd.long)
            if len(lines) - lines.index(line) > 10 * MOST_NOTES:  # too high up for a note
                raise _too_long(line, odd.long[line], layout.width)
        batch_columns = zip(*(cells for _, cells in batch), strict=True)
        for chunk, column in zip(chunks, batch_columns, strict=True):
            chunk.append(pa.array(column, pa.string()))
    columns = [pa.chunked_array(chunk, pa.string()) for chunk in chunks]
    table = assemble(columns, np.array(lines, int), layout, reading, odd.comments, odd.quoted)
    for line, count in odd.long.items():
        if line in table.lines:
            raise _too_long(line, count, layout.width)
    short = np.intersect1d(odd.short, table.lines).tolist() if odd.short else []
    if short:
        if reading.separator == " ":
            wording = N_(
                "Row {row} has too few values, and with spaces between them there is no telling which is missing. "
                "Write NA there."
            )
            raise Refusal("ragged-row", wording, row=short[0])
        wording = N_("These rows end early, and their last cells count as missing: {rows}.")
        table = replace(table, notices=(*table.notices, Notice("short-rows", wording, rows=short)))
    return table


def _too_long(line: int, count: int, width: int) -> Refusal:
    wording = N_(
        "Row {row} has {count} cells, where the others have {width}. Put quotes around any "
        "cell that holds the separator, or choose the separator (--separator)."
    )
    return Refusal("ragged-row", wording, row=line, count=count, width=width)


def _regular(rows: Iterable[Row], layout: Layout, odd: _OddRows) -> Iterator[Row]:
    """The rows, cut or padded to the table's width."""
    width = layout.width
    for line, cells in rows:
        if line <= layout.start:
            continue
        if len(cells) != width:
            if not count_filled(cells):
                continue
            if starts_comment(cells[0]):
                odd.comments.append(line)
                continue
            if count_filled(cells[width:]):
                odd.long[line] = len(cells)
            elif len(cells) < width:
                odd.short.append(line)
            cells = (cells + [""] * width)[:width]
        if type(cells[0]) is Quoted:
            odd.quoted.add(line)
        yield line, cells


def assemble(
    columns: list[pa.ChunkedArray],
    lines: Integers,
    layout: Layout,
    reading: Reading,
    skipped: Collection[int] = (),
    quoted: Collection[int] = (),
) -> Table:
    """Drops the rows that are no data and unnamed empty columns, and names the columns.

    `skipped` has the numbers of comments that are already left out, and `quoted` of rows whose # is inside quotes.
    """
    header = layout.header or []
    notices = list(layout.notices)
    blank = _blank_rows(columns, len(lines))
    if reading.expected:
        last = lines[~blank].max(initial=0)
        inside = lines[blank & (lines < last)].tolist()
        if inside:
            notices.append(Notice("empty-rows", N_("These rows are empty, and get no answer: {rows}."), rows=inside))

    keep = ~blank
    if layout.body:
        keep[comment_rows(columns, lines, quoted, layout.body)] = False
        if header:
            keep[repeated_headers(columns, header)] = False
        keep[notes_below(columns, np.flatnonzero(keep), lines, layout.body)] = False
        keep[total_row(columns, np.flatnonzero(keep))] = False
    dropped = sorted([*skipped, *lines[~keep & ~blank].tolist()])
    if dropped:
        wording = N_(
            "Rows skipped as comments, notes, a total or a repeated header: {count} (row {rows}). If one is data, put "
            "quotes around a cell that starts with #, or move the row up among the others."
        )
        notices.append(Notice("skipped-rows", wording, count=len(dropped), rows=dropped))
    if not keep.all():
        columns = [column.filter(keep) for column in columns]
        lines = lines[keep]

    by_place = bool(reading.expected) and not header  # then an empty column may be a feature with no values
    while len(columns) > len(header) and not by_place and is_empty(columns[-1]):
        columns = columns[:-1]
    if header and len(columns) > len(header):
        _check_row_names(columns, header)
        header = ["", *header]
    given = header or [""] * len(columns)
    kept = [j for j, column in enumerate(columns) if given[j] or by_place or not is_empty(column)]
    row_names = bool(header and kept) and given[kept[0]] in ("", "Unnamed: 0")
    distinct_names = unique_names([given[j] for j in kept], row_names, notices)
    names = dict(zip(kept, distinct_names, strict=True))
    types: dict[str, Kind] = {}
    if not reading.expected:  # a second file takes its types from the model
        types = {names[j]: "text" for j in layout.discrete if j in names}
    return Table(
        tuple(names.values()),
        tuple(columns[j] for j in kept),
        lines,
        replace(reading, header=bool(header), skip=layout.above, types=types | reading.types),
        row_names,
        notices=tuple(notices),
        declared_class=None if layout.class_column is None else names.get(layout.class_column),
        not_features=frozenset(names[j] for j in layout.not_features if j in names),
    )


def _check_row_names(columns: list[pa.ChunkedArray], header: list[str]) -> None:
    """R leaves the row names out of the header. For any other reason, a header that is too short is refused."""
    first = columns[0]
    all_numbers = pc.all(pc.match_substring_regex(first[:SAMPLE], r"^\s*[-+]?[\d.,]+\s*$")).as_py()
    has_decimals = all_numbers and pc.any(pc.match_substring_regex(first[:SAMPLE], "[.,]")).as_py()
    if len(columns) > len(header) + 1 or len(header) < 2 or has_decimals or len(first.unique()) < len(first):
        wording = N_(
            "The header has {names} names, but the rows have {count} cells. Correct the header, or choose the "
            "separator (--separator)."
        )
        raise Refusal("ragged-row", wording, names=len(header), count=len(columns))


def _blank_rows(columns: list[pa.ChunkedArray], count: int) -> Flags:
    blank = np.ones(count, bool)
    for column in columns:
        blank &= _is_blank(column)
        if not blank.any():
            break
    return blank


def _is_blank(column: pa.ChunkedArray) -> Flags:
    return pc.or_(pc.equal(column, ""), pc.utf8_is_space(column)).to_numpy()


def is_empty(column: pa.ChunkedArray) -> bool:
    return bool(_is_blank(column[:50]).all() and _is_blank(column).all())


def unique_names(given: list[str], row_names: bool, notices: list[Notice]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for position, text in enumerate(given, 1):
        base = unescape(" ".join(text.split()))
        if not base:
            base = "row" if row_names and position == 1 else f"x{position}"
        name = base
        copy = 1
        while name in names:
            copy += 1
            name = f"{base} ({copy})"
        if copy > 1:
            wording = N_("Another column is already named {base}, so column {position} is called {column}.")
            notices.append(Notice("repeated-name", wording, base=base, position=position, column=name))
        names[name] = None
    return tuple(names)

"""Excel and OpenDocument workbooks."""

from __future__ import annotations

import datetime
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import ParseError

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetVisibleEnum,
)

from ... import limits
from ...arrays import Floats
from ...data.numbers import number_name
from ...language import N_
from ...notices import Notice, Refusal
from ...progress import advance
from .data_rows import Row
from .layout import SAMPLE, find_layout, gather
from .raw_file import RawFile
from .reading import Reading
from .table import Table

MOST_CELLS = 10**8
EMPTY, TEXT, NUMBER = range(3)  # what a cell holds

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"  # the namespace of OpenDocument's tables
_CELL_WITH_CONTENT = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</c>)')  # neither <c …/> nor <c …></c>
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, ParseError, ValueError, EOFError, RuntimeError)


def read_workbook(source: RawFile, reading: Reading) -> Table:
    try:
        if source.members:
            with source.open() as file, zipfile.ZipFile(file) as archive:
                limits.check_bytes(sum(member.file_size for member in archive.infolist()))
                _check_extents(archive)
        with source.open() as file, _open_book(file, source) as book:
            names = tuple(book.sheet_names)
            hidden = [one.name for one in book.sheets_metadata if one.visible != SheetVisibleEnum.Visible]
            sheet = _visible_sheet(book, hidden) if reading.sheet is None else _named_sheet(book, reading.sheet)
        merges = _merges(sheet, source)
    except Refusal:
        raise
    except PasswordError as error:
        wording = N_("It is protected by a password. Save a copy without the password, and open that.")
        raise Refusal("password", wording) from error
    except _DAMAGE as error:
        wording = N_("It cannot be opened as a workbook ({reason}). Save it again, or as CSV.")
        raise Refusal("bad-workbook", wording, reason=error) from error
    limits.check_shape(sheet.height - 1, sheet.width)
    effective = replace(reading, sheet=sheet.name, encoding=None, separator=None)
    kinds = np.full((sheet.total_height + 1, sheet.width), EMPTY, np.uint8)
    sample = list(islice(_rows(sheet, merges, kinds), SAMPLE + (reading.skip or 0)))
    layout = find_layout(sample, effective, _merged_columns(merges))
    table = gather(_rows(sheet, merges, kinds), layout, effective)
    notices = list(_other_sheets(sheet.name, names, hidden)) if reading.sheet is None else []
    return replace(table, sheets=names, notices=(*notices, *table.notices), true_numbers=_true_numbers(table, kinds))


def _open_book(file: BinaryIO, source: RawFile) -> CalamineWorkbook:
    """By content, since the suffix may be wrong. Only when it is given a path does the library say why it fails."""
    try:
        return CalamineWorkbook.from_filelike(file)
    except CalamineError:
        if not isinstance(source.content, Path):
            raise
        return CalamineWorkbook.from_path(source.content)


def _check_extents(archive: zipfile.ZipFile) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell in a far corner would exhaust the memory."""
    for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
        with archive.open(name) as member:
            declared = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', member.read(4096))
        if declared and _area(*declared.groups()) <= MOST_CELLS:
            continue
        used = _CELL_WITH_CONTENT.findall(archive.read(name))  # formats alone take no room
        if used:
            letters = max((cell[0] for cell in used), key=lambda text: (len(text), text))
            row = used[-1][1]
            if _area(letters, row) > MOST_CELLS:
                wording = N_(
                    "A sheet reaches as far as cell {cell}, which is too large an area. Delete what lies outside the "
                    "table."
                )
                raise Refusal("too-large", wording, cell=(letters + row).decode())


def _area(letters: bytes, row: bytes) -> float:
    """The number of cells from A1 to this one."""
    width = 0
    for letter in letters[:9]:
        width = 26 * width + letter - ord("A") + 1
    return float(row) * width


def _load_sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # OpenDocument
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _named_sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    if name not in book.sheet_names:
        wording = N_("There is no sheet “{name}”. The sheets are {names} (--sheet, --test-sheet).")
        raise Refusal("unknown-sheet", wording, name=name, names=book.sheet_names)
    return _load_sheet(book, name)


def _visible_sheet(book: CalamineWorkbook, hidden: list[str]) -> CalamineSheet:
    """The first that could hold a table, or else the first that holds anything."""
    first = None
    for name in book.sheet_names:
        if name in hidden:
            continue
        sheet = _load_sheet(book, name)
        if sheet.height > 1 and sheet.width > 1:
            return sheet
        if first is None and sheet.height:
            first = sheet
    if first is not None:
        return first
    if hidden:
        wording = N_("Its visible sheets are empty. Unhide or name one of the hidden sheets: {names} (--sheet).")
        raise Refusal("no-rows", wording, names=hidden)
    raise Refusal("no-rows", N_("It has no rows."))


def _other_sheets(chosen: str, names: tuple[str, ...], hidden: list[str]) -> Iterator[Notice]:
    others = [name for name in names if name != chosen and name not in hidden]
    if others:
        wording = N_("Sheet {sheet} is read. The workbook also has {others} (--sheet).")
        yield Notice("sheet", wording, sheet=chosen, others=others)
    if hidden:
        wording = N_("Hidden sheets are read only when they are chosen: {names} (--sheet).")
        yield Notice("hidden-sheets", wording, names=hidden)


def _merges(sheet: CalamineSheet, source: RawFile) -> list[Merge]:
    """With columns counted from the first that is used, as they are in the sheet's rows."""
    try:
        ranges = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        merges = _opendocument_merges(source, sheet.name)
    else:
        merges = [Merge(column, top, bottom, right - column + 1) for (top, column), (bottom, right) in ranges]
    left = sheet.start[1] if sheet.start else 0
    return [merge._replace(column=merge.column - left) for merge in merges]


def _rows(sheet: CalamineSheet, merges: list[Merge], kinds: NDArray[np.uint8]) -> Iterator[Row]:
    """The rows as text. What each cell held is written into `kinds`."""
    for row, cells in enumerate(_fill_down(_values(sheet), merges)):
        if row % 256 == 0:
            advance(row / len(kinds))
        texts = [_text(cell) for cell in cells]
        row_kinds = []
        for cell, text in zip(cells, texts, strict=True):
            if type(cell) in (float, int):
                row_kinds.append(NUMBER)
            else:
                row_kinds.append(TEXT if text else EMPTY)
        kinds[row] = row_kinds
        yield row + 1, texts


def _values(sheet: CalamineSheet) -> Iterator[list[object]]:
    """From the sheet's first row. The library gives an error cell as an empty one."""
    if not sheet.height:
        return
    rows = sheet.iter_rows()
    for row in range(1, sheet.total_height + 2):
        try:
            cells = next(rows)
        except BaseException as error:  # a panic in the library's Rust code has no class that can be imported
            if not isinstance(error, OverflowError) and type(error).__name__ != "PanicException":
                raise
            wording = N_("Row {row} has a date or duration that is far too large. Format that cell as a number.")
            raise Refusal("bad-workbook", wording, row=row) from error
        yield list(cells)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return number_name(cell)
    if isinstance(cell, str):
        return "" if cell.isspace() else cell
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    return str(cell)


def _true_numbers(table: Table, kinds: NDArray[np.uint8]) -> dict[str, Floats]:
    """The table leaves out only empty columns, so its other columns are the sheet's, in order."""
    in_sheet = [column for column in kinds[table.lines - 1].T if column.any()]
    in_table = [
        (name, column)
        for name, column in zip(table.names, table.columns, strict=True)
        if pc.any(pc.not_equal(column, "")).as_py()
    ]
    numbers = {}
    for (name, column), column_kinds in zip(in_table, in_sheet, strict=True):
        is_number = column_kinds == NUMBER
        if is_number.any():  # `_text` wrote every digit, so the number comes back exactly
            digits = pc.if_else(is_number, column, pa.scalar(None, pa.string()))
            numbers[name] = pc.cast(digits, pa.float64()).to_numpy()
    return numbers


# Merged cells, whose value holds for all their rows


class Merge(NamedTuple):
    """Counted from 0. The value is in the top row of this column, the first of those that are merged."""

    column: int
    top: int
    bottom: int
    width: int


def _merged_columns(merges: Iterable[Merge]) -> dict[int, list[range]]:
    """By the number of a row, the columns that each of its wide cells spans."""
    spans = defaultdict(list)
    for merge in merges:
        if merge.width > 1 and merge.column >= 0:
            spans[merge.top + 1].append(range(merge.column, merge.column + merge.width))
    return spans


def _fill_down(rows: Iterable[list[object]], merges: Iterable[Merge]) -> Iterator[list[object]]:
    """The rows, with each merged value repeated below. An empty row stays empty: a tall title is still one row."""
    starting = defaultdict(list)
    for merge in merges:
        starting[merge.top].append(merge)
    active: dict[Merge, object] = {}
    for row, cells in enumerate(rows):
        active = {merge: value for merge, value in active.items() if merge.bottom >= row}
        if active and any(cell != "" for cell in cells):
            for merge, value in active.items():
                cells[merge.column] = value
        for merge in starting.get(row, ()):
            if 0 <= merge.column < len(cells):
                active[merge] = cells[merge.column]
        yield cells


def _opendocument_merges(source: RawFile, sheet: str) -> list[Merge]:
    """python-calamine gives merged cells only for Excel's formats."""
    with source.open() as file, zipfile.ZipFile(file) as archive:
        if "content.xml" not in archive.namelist() or b"-spanned" not in archive.read("content.xml"):
            return []
        with archive.open("content.xml") as content:
            return list(_spans(ElementTree.iterparse(content, ("start", "end")), sheet))


def _spans(events: Iterable[tuple[str, ElementTree.Element]], sheet: str) -> Iterator[Merge]:
    name = None
    row = 0
    for event, element in events:
        if event == "start" and element.tag == _TABLE + "table":
            name = element.get(_TABLE + "name")
            row = 0
        elif event == "end" and element.tag == _TABLE + "table-row":
            column = 0
            for cell in element:
                height = _count(cell, "number-rows-spanned")
                width = _count(cell, "number-columns-spanned")
                if name == sheet and height * width > 1:
                    yield Merge(column, row, row + height - 1, width)
                column += _count(cell, "number-columns-repeated")
            row += _count(element, "number-rows-repeated")
            element.clear()


def _count(element: ElementTree.Element, attribute: str) -> int:
    return int(element.get(_TABLE + attribute, 1))

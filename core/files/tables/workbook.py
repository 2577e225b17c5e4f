"""Excel and OpenDocument workbooks."""

import datetime
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from ... import limits
from ...data.classes import number_name
from ...language import N_
from ...notices import Notice, Refusal
from ...progress import advance
from .layout import SAMPLE, Row, find_layout, gather
from .table import Reading, Table

MOST_CELLS = 10**8


def read_workbook(path: Path, reading: Reading) -> Table:
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                limits.check_bytes(sum(member.file_size for member in archive.infolist()))
                _check_extents(archive)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            names, sheet = tuple(book.sheet_names), _chosen_sheet(book, reading.sheet)
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        NotImplementedError,
        UnicodeError,
        EOFError,
        RuntimeError,
    ) as error:
        wording = N_("It cannot be opened as a workbook ({reason}). Save it again, or as CSV.")
        raise Refusal("bad-workbook", wording, reason=error) from error
    limits.check_shape(sheet.height - 1, sheet.width)
    effective = replace(reading, sheet=sheet.name, encoding=None, separator=None)
    table = gather(
        _rows(sheet), find_layout(list(islice(_rows(sheet), SAMPLE + (reading.skip or 0))), effective), effective
    )
    notices = list(table.notices)
    if len(names) > 1 and reading.sheet is None:
        wording = N_("Sheet {sheet} is read. The workbook also has {others} (--sheet).")
        notices.insert(0, Notice("sheet", wording, sheet=sheet.name, others=[n for n in names if n != sheet.name]))
    return replace(table, sheets=names, notices=tuple(notices))


def _check_extents(archive: zipfile.ZipFile) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell in a far corner would exhaust the memory."""
    for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
        with archive.open(name) as member:
            declared = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', member.read(4096))
        if declared and _cells(*declared.groups()) <= MOST_CELLS:
            continue
        used = re.findall(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>', archive.read(name))  # formats alone take no room
        if used:
            letters, row = max((cell[0] for cell in used), key=lambda text: (len(text), text)), used[-1][1]
            if _cells(letters, row) > MOST_CELLS:
                wording = N_(
                    "A sheet reaches as far as cell {cell}, which is too large an area. Delete what lies outside the "
                    "table."
                )
                raise Refusal("too-large", wording, cell=(letters + row).decode())


def _cells(letters: bytes, row: bytes) -> float:
    return float(row) * sum((letter - 64) * 26**at for at, letter in enumerate(reversed(letters[:9])))


def _chosen_sheet(book: CalamineWorkbook, name: str | None) -> CalamineSheet:
    """The sheet of that name, or else the first that could hold a table."""
    if name is not None and name not in book.sheet_names:
        wording = N_("There is no sheet “{name}”. The sheets are {names} (--sheet, --test-sheet).")
        raise Refusal("unknown-sheet", wording, name=name, names=book.sheet_names)
    for candidate in book.sheet_names if name is None else ():
        if (sheet := book.get_sheet_by_name(candidate)).height > 1 and sheet.width > 1:
            return sheet
    return book.get_sheet_by_index(book.sheet_names.index(name) if name else 0)


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    for line, cells in enumerate(sheet.iter_rows() if sheet.height else (), 1):
        if line % 4096 == 0:
            advance(line / sheet.total_height)
        yield line, [_text(cell) for cell in cells]


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return number_name(cell)
    return cell.isoformat() if isinstance(cell, datetime.date | datetime.time) else str(cell)

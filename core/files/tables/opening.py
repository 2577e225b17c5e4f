"""Reads the cells of any kind of table. formats.py lists the kinds."""

from dataclasses import replace

from ... import limits
from ...language import N_
from ...notices import Refusal
from .. import disk
from ..disk import PathLike
from .archives import unpack_gzip, unpack_zip
from .foreign import check_not_foreign
from .formats import TEXT, format_of
from .raw_file import RawFile
from .reading import CLASSES_ONLY, Reading
from .table import Table

MOST_WRAPPINGS = 2  # as for a .csv.gz inside a .zip


def read_table(location: PathLike, reading: Reading) -> Table:
    if reading.labels:
        reading = replace(reading, length=_count_classes(reading.labels, reading))
    return _read(RawFile.at(location), reading, MOST_WRAPPINGS)


def _read(source: RawFile, reading: Reading, wrappings: int) -> Table:
    check_not_foreign(source)
    known = format_of(source)
    is_archive = source.is_gzip or (source.is_zip and known is TEXT)  # workbooks and .npz files are zips too
    if not is_archive:
        return known.read(source, reading)
    if not wrappings:
        raise Refusal("other-format", N_("It has archives inside archives. Unpack it, and open the table."))
    unpack = unpack_gzip if source.is_gzip else unpack_zip
    inside = unpack(source, reading.sheet)
    table = _read(inside.source, replace(reading, sheet=inside.sheet), wrappings - 1)
    if not inside.tables:
        return table
    return replace(table, sheets=inside.tables, reading=replace(table.reading, sheet=inside.chosen))


def _count_classes(path: str, reading: Reading) -> int:
    with disk.reading(path):
        return len(read_table(path, Reading(encoding=reading.encoding, expected=CLASSES_ONLY)))


def read_pasted(text: str, reading: Reading) -> Table:
    content = text.encode(errors="replace")
    limits.check_bytes(len(content))
    return TEXT.read(RawFile("", content), replace(reading, encoding="utf-8"))

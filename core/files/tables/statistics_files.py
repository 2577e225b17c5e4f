"""The data files of SPSS, Stata and SAS, with their value labels, missing values and dates."""

from __future__ import annotations

import io
import math
import re
import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyreadstat
from pyreadstat import metadata_container as Metadata

from ... import limits
from ...arrays import Floats
from ...data.numbers import number_name
from ...language import N_
from ...notices import Notice, Refusal
from ...progress import tracked
from .encoding import encoding_refusal
from .raw_file import RawFile, cut_short, damaged
from .reading import Reading
from .table import Table
from .variables import Variable, numbers, table_of, texts

CELLS_AT_ONCE = 10**7  # the library makes a Python object of each, which takes four times its room
FILTER = "filter_$"  # SPSS's Select Cases adds this column
DAY = 86_400

_DAMAGE = (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, LookupError, TypeError, OverflowError)


class Calendar(NamedTuple):
    formats: str  # a regular expression for the start of a variable's display format
    origin: str
    seconds: float  # in one unit


@dataclass(frozen=True)
class Package:
    name: str
    read: Callable[..., tuple[dict[str, list[Any]], Metadata]]
    calendars: tuple[Calendar, ...]


_SPSS_DATES = (Calendar(r"[AEJS]?DATE|YMDHMS|(Q|MO|WK)YR", "1582-10-14", 1),)
_STATA_DATES = (Calendar(r"%-?t?d", "1960-01-01", DAY), Calendar(r"%-?t[cC]", "1960-01-01", 0.001))
_SAS_DATES = (
    Calendar(r"DATETIME|(DATE|MDY)AMPM|DTDATE|(E|B|IS)8601D[TNZ]", "1960-01-01", 1),
    Calendar(r"DATE[\d.]*$|DDMMYY|MMDDYY|YYMM|YYMON|MONYY|W(EEK|ORD)DAT|JULIAN|(E|B|IS)8601DA", "1960-01-01", DAY),
)


def read_spss(source: RawFile, reading: Reading) -> Table:
    _check_dictionary(source)
    table, metadata = _read(Package("SPSS", pyreadstat.read_sav, _SPSS_DATES), source, reading)
    weight = _weight_position(source.start, metadata)
    if weight is not None and reading.weights is None:
        table = replace(table, reading=replace(table.reading, weights=table.names[weight]))
    return _without_filter(table)


def read_spss_portable(source: RawFile, reading: Reading) -> Table:
    if not source.read().rstrip(b"\r\n \x1a\0").endswith(b"Z"):  # it declares no number of rows, but marks its end
        raise cut_short("SPSS")
    package = Package("SPSS", pyreadstat.read_por, _SPSS_DATES)
    table, _metadata = _read(package, source, replace(reading, encoding=None))
    return table


def read_stata(source: RawFile, reading: Reading) -> Table:
    # The value labels stand last, and the library does not mind if they are lost.
    if source.start.startswith(b"<stata_dta>") and b"</stata_dta>" not in source.read():
        raise cut_short("Stata")
    table, _metadata = _read(Package("Stata", pyreadstat.read_dta, _STATA_DATES), source, reading)
    is_unicode = re.match(rb"<stata_dta><header><release>(?!117)", source.start)
    words = [*table.names, *(level for levels in table.declared.values() for level in levels or ())]
    if is_unicode or reading.encoding or all(word.isascii() for word in words):
        return table
    wording = N_(
        "Files from before Stata 14 do not name their encoding, so the text is read as Western European. If names "
        "look wrong, choose the encoding (--encoding), such as gb18030 for Chinese."
    )
    assumed = replace(table.reading, encoding="cp1252")
    return replace(table, reading=assumed, notices=(*table.notices, Notice("encoding", wording)))


def read_sas(source: RawFile, reading: Reading) -> Table:
    table, _metadata = _read(Package("SAS", pyreadstat.read_sas7bdat, _SAS_DATES), source, reading)
    return table


def read_sas_transport(source: RawFile, reading: Reading) -> Table:
    """It declares no number of rows, so the library reads on to the end, whatever stands there."""
    content = source.read()
    if content.count(b"HEADER RECORD*******MEMB") > 1:
        wording = N_("This SAS transport file holds several tables. In SAS, save the one that you want by itself.")
        raise Refusal("other-format", wording)
    table, metadata = _read(Package("SAS", pyreadstat.read_xport, _SAS_DATES), source, reading)
    first_row = content.find(b"HEADER RECORD*******OBS") + 80
    end = first_row + len(table) * sum(metadata.variable_storage_width.values())
    if len(content) % 80 or content[end:].strip(b" \0"):  # blanks fill the last line of 80 bytes
        raise cut_short("SAS")
    return table


def _read(package: Package, source: RawFile, reading: Reading) -> tuple[Table, Metadata]:
    _nothing, metadata = _parse(package, source, reading.encoding, metadataonly=True)
    names = metadata.column_names
    row_bytes = sum(max(8, width) for width in metadata.variable_storage_width.values())
    rows = metadata.number_rows or 0
    limits.check_shape(rows, len(names))
    limits.check_bytes(rows * row_bytes)
    if not names or not all(names):
        raise cut_short(package.name)

    if not rows:  # not declared: they are counted in one column, as far as the limits
        most = min(limits.ROWS, limits.FILE_BYTES // row_bytes)
        first, _same = _parse(package, source, reading.encoding, usecols=names[:1], row_limit=most + 1)
        rows = len(first[names[0]])
        limits.check_shape(rows, len(names))
        limits.check_bytes(rows * row_bytes)

    step = max(1, CELLS_AT_ONCE // max(1, rows))
    variables = {}
    for start in tracked(range(0, len(names), step)):
        columns, _same = _parse(package, source, reading.encoding, usecols=names[start : start + step])
        for name, cells in columns.items():
            if len(cells) != rows:
                raise cut_short(package.name)
            variables[name] = _variable(name, cells, metadata, package)
    if set(variables) != set(names):
        raise cut_short(package.name)
    return table_of([variables[name] for name in names], rows, reading), metadata


def _parse(
    package: Package, source: RawFile, encoding: str | None, **options: object
) -> tuple[dict[str, list[Any]], Metadata]:
    """The library gives None for every kind of missing value: system, declared, and extended such as .a."""
    if encoding:
        options["encoding"] = encoding
    with source.open() as file, warnings.catch_warnings(action="ignore"):  # it warns when it renames a repeated name
        try:
            return package.read(file, output_format="dict", disable_datetime_conversion=True, **options)
        except (*_DAMAGE, OSError) as error:
            if isinstance(error, UnicodeError) or re.search("encoding|character set", str(error)):
                raise _unreadable_text(encoding) from error
            raise damaged(package.name, error) from error


def _unreadable_text(encoding: str | None) -> Refusal:
    if encoding:
        return encoding_refusal(encoding)
    wording = N_("Its text cannot be decoded. Choose its encoding (--encoding), such as gb18030 or cp1252.")
    return Refusal("encoding", wording)


def _variable(name: str, cells: list[Any], metadata: Metadata, package: Package) -> Variable:
    labels = _distinct_labels(metadata.variable_value_labels.get(name, {}))
    if metadata.readstat_variable_types[name] == "string":
        words = [labels.get(cell, cell) for cell in cells]
        return texts(name, pa.array(words, pa.string()), are_categories=bool(labels))
    values = np.array(cells, float)
    for calendar in package.calendars:
        if re.match(calendar.formats, metadata.original_variable_types[name] or ""):
            return texts(name, _dates(values, calendar))
    if labels:
        return _labelled(name, values, labels)
    return numbers(name, values)


def _distinct_labels(given: dict[Any, str]) -> dict[Any, str]:
    """Values that share a label stay apart."""
    labels = {value: label.strip() for value, label in given.items() if label.strip()}
    uses = Counter(labels.values())
    for value, label in labels.items():
        if uses[label] > 1:
            labels[value] = f"{label} ({value if isinstance(value, str) else number_name(value)})"
    return labels


def _labelled(name: str, values: Floats, labels: dict[Any, str]) -> Variable:
    """Categories if every value has a label. Otherwise numbers, as on a scale with only its ends labelled."""
    distinct, positions = np.unique(values, return_inverse=True)
    present = distinct[~np.isnan(distinct)].tolist()
    if not any(value in labels for value in present):
        return numbers(name, values)
    words = [labels.get(value) or number_name(value) for value in present]
    cells = pa.array([*words, ""], pa.string()).take(positions)  # NaN is sorted last
    declared = tuple(words) if all(value in labels for value in present) else None
    return Variable(name, pa.chunked_array([cells]), declared, codes=values)


def _dates(values: Floats, calendar: Calendar) -> pa.Array:
    """As 2024-05-31, with the time of day if there is one."""
    is_date = np.abs(values) < 1e12 / calendar.seconds
    seconds = np.round(np.where(is_date, values, 0) * calendar.seconds).astype("timedelta64[s]")
    written = np.datetime_as_string(np.datetime64(calendar.origin) + seconds, unit="auto")
    return pa.array(written, pa.string(), mask=~is_date)


# What pyreadstat does not do for an SPSS file


def _byte_order(header: bytes) -> Literal["little", "big"]:
    return "big" if header[64:65] == b"\0" else "little"  # the first byte of a number that is 2 or 3


def _check_dictionary(source: RawFile) -> None:
    """Value labels that belong to no variable would crash the library, and the program with it."""
    order = _byte_order(source.start)
    places = set()  # where each variable starts in a row, in units of 8 bytes
    place = 1
    with source.open() as file:

        def integer(size: int = 4, signed: bool = False) -> int:
            content = file.read(size)
            if len(content) < size:
                raise cut_short("SPSS")
            return int.from_bytes(content, order, signed=signed)

        def skip(size: int, padded_to: int = 1) -> None:
            file.seek(size + -size % padded_to, io.SEEK_CUR)

        skip(176)  # the header
        while True:
            record = integer()
            if record == 2:  # a variable
                width = integer(signed=True)
                has_label = integer()
                missing_values = abs(integer(signed=True))
                skip(16)  # its formats and its name
                if has_label:
                    skip(integer(), padded_to=4)
                skip(8 * missing_values)
                if width >= 0:  # otherwise the record only continues a text
                    places.add(place)
                    place += max(1, math.ceil(width / 8))
            elif record == 3:  # value labels
                for _ in range(integer()):
                    skip(8)
                    length = integer(size=1)
                    skip(length + -(length + 1) % 8)
            elif record == 4:  # the variables that have those labels
                owners = {integer() for _ in range(integer())}
                if not owners or not owners <= places:
                    raise cut_short("SPSS")
            elif record == 6:  # lines of notes
                skip(80 * integer())
            else:
                return


def _weight_position(header: bytes, metadata: Metadata) -> int | None:
    """The column that Weight Cases names. The library does not tell, but the header has its place in a row."""
    wanted = int.from_bytes(header[76:80], _byte_order(header))
    place = 1  # counted in units of 8 bytes
    for j, name in enumerate(metadata.column_names):
        if place == wanted:
            return j
        width = metadata.variable_storage_width[name]
        if width > 256:  # a long text is stored in parts, which take 256 bytes for each 252
            width += 4 * ((width - 1) // 252)
        place += math.ceil(width / 8)
    return None


def _without_filter(table: Table) -> Table:
    if FILTER not in table.names:
        return table
    wording = N_(
        "SPSS's column {column} is left out, and all rows are read, since the file does not say whether that filter "
        "was on. To use only the selected rows, delete the others in SPSS."
    )
    notice = Notice("filter-ignored", wording, column=FILTER)
    kept = {name: column for name, column in zip(table.names, table.columns, strict=True) if name != FILTER}
    return replace(table, names=tuple(kept), columns=tuple(kept.values()), notices=(*table.notices, notice))

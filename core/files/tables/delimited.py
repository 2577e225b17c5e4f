"""Text files with a separator between the cells."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import BinaryIO

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.csv

from ... import limits
from ...language import N_
from ...notices import Notice, Refusal
from ...progress import advance
from .layout import SAMPLE, Layout, Row, assemble, filled, find_layout, gather, usual_width
from .numbers import looks_numeric
from .table import Reading, Table

Opener = Callable[[], BinaryIO]
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "gb18030", "cp1252")
LARGE = 2**20


def choose_encoding(content: bytes, given: str | None) -> tuple[str, list[Notice]]:
    if given:
        return given, []
    found = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=max(len(content), 1), compat_names=False)
    if (encoding := found["encoding"]) is None:
        wording = N_("It is not a text table, a workbook, an ARFF file or a genclf project.")
        raise Refusal("not-a-table", wording)
    wording = N_(
        "The text is read as {encoding}. If names look wrong, choose the encoding (--encoding): gb18030 for Chinese, "
        "or cp1252 for Western European."
    )
    return encoding, [Notice("encoding", wording, encoding=encoding)] * (encoding in ENCODINGS[-2:])


def undecodable(encoding: str | None) -> Refusal:
    wording = N_("It cannot be read as {encoding}. Choose another encoding (--encoding).")
    return Refusal("encoding", wording, encoding=encoding)


def read_delimited(opener: Opener, reading: Reading) -> Table:
    with opener() as file:
        content = file.read()
    encoding, notices = choose_encoding(content, reading.encoding)
    size, quoted = len(content), b'"' in content
    del content  # the file is read again in pieces, so that it is not in memory beside its cells

    def lines() -> Iterator[str]:
        with opener() as file, io.TextIOWrapper(file, encoding, newline="") as text:
            for count, line in enumerate(text):
                if count % 4096 == 0:
                    advance(file.tell() / size)
                yield line if count else line.removeprefix("\ufeff")

    try:
        top = list(islice(lines(), SAMPLE + (reading.skip or 0)))
        declared = re.fullmatch(r'"?sep=(.)"?[,;\t ]*', top[0].rstrip("\r\n"), re.IGNORECASE) if top else None
        separator = reading.separator or (declared[1] if declared else _likeliest_separator(top[reading.skip or 0 :]))
        reading = replace(reading, encoding=encoding, separator=separator)
        sample = list(_rows(top, separator, strict=False))[bool(declared) :]
        layout = find_layout(sample, reading)
        simple = not quoted and separator != " " and separator.isascii()
        table = _read_quickly(opener, size, layout, reading) if size > LARGE and simple else None
        if table is None:
            table = gather(
                _rows(islice(lines(), layout.start, None), separator, first=layout.start + 1), layout, reading
            )
    except (UnicodeError, LookupError) as error:
        raise undecodable(encoding) from error
    return replace(table, notices=(*notices, *table.notices))


def _rows(lines: Iterable[str], separator: str, strict: bool = True, first: int = 1) -> Iterator[Row]:
    """Each row with the number of its last line."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    gaps = re.compile(rf'" +(?={re.escape(separator)}|\r|\n|$)') if separator != " " else None
    lines = (_prepared(line, separator, gaps) if '"' in line else line for line in lines)
    reader, done = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict), 0
    try:
        for cells in reader:
            done = reader.line_num
            yield first - 1 + done, cells
    except csv.Error as error:
        if strict:
            wording = N_(
                "Row {row} has a quotation mark that is not closed, or a cell that is far too long. Correct that row."
            )
            raise Refusal("bad-quotes", wording, row=first + done) from error


def _prepared(line: str, separator: str, gaps: re.Pattern[str] | None) -> str:
    """Without spaces after a closing quote, or a lone quote in a comment: neither is an error to a person."""
    if line.startswith("#") and line.count('"') % 2:
        return line.replace('"', "")
    return gaps.sub('"', line) if gaps else line


def _likeliest_separator(lines: list[str]) -> str:
    """The one that gives rows of equal length and the most numbers.

    The `csv` module's sniffer counts characters alone, so titles and decimal commas mislead it.
    """
    lines = [line for line in lines if not line.startswith("#")][: max(5, 2**20 // max(map(len, lines), default=1))]

    def merit(separator: str) -> float:
        rows = [cells for _, cells in _rows(lines, separator, strict=False) if filled(cells)]
        if (width := usual_width(rows)) < 2:
            return 0.0
        regular = [cells for cells in rows if len(cells) == width]
        cells = [cell.strip() for row in regular[-20:] for cell in row[:100] if cell.strip()]
        numbers = sum(map(looks_numeric, cells)) / max(len(cells), 1)
        return len(regular) / len(rows) + numbers / 2 - 0.2 * (separator == " ")

    return max(("\t", ";", "|", ",", "，", " "), key=merit)


def _read_quickly(opener: Opener, size: int, layout: Layout, reading: Reading) -> Table | None:
    """Arrow's parser, which is ten times as fast. None if the rows are not all of one length."""
    names, batches, rows = [str(j) for j in range(layout.width)], [], 0
    source = pyarrow.csv.ReadOptions(
        column_names=names, skip_rows=layout.start, encoding=reading.encoding, block_size=2**22
    )
    parsing = pyarrow.csv.ParseOptions(delimiter=reading.separator, ignore_empty_lines=False)
    as_text = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()))
    try:
        with opener() as file, pyarrow.csv.open_csv(file, source, parsing, as_text) as reader:
            for batch in reader:
                batches.append(batch)
                rows += len(batch)
                limits.check_shape(rows, layout.width)
                advance(min(1.0, len(batches) * source.block_size / size))
            columns = pa.Table.from_batches(batches, reader.schema).columns
    except pa.ArrowInvalid:
        return None
    return assemble(columns, np.arange(rows) + layout.start + 1, layout, reading)

"""Text files with a separator between the cells."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterator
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
from ...progress import advance, each_on_two_threads
from .layout import SAMPLE, Layout, assemble, find_layout, gather
from .splitting import Dialect, check_format, find_dialect, split_rows
from .table import Reading, Table

Opener = Callable[[], BinaryIO]
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "gb18030", "cp1252")
LARGE = 2**20
PIECE = 2**22


def choose_encoding(content: bytes, given: str | None) -> tuple[str, list[Notice]]:
    if given:
        return given, []
    found = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=max(len(content), 1), compat_names=False)
    if (encoding := found["encoding"]) is None:
        wording = N_("It is not a text table, a workbook, an ARFF file or a genclf project.")
        raise Refusal("not-a-table", wording)
    if encoding not in ("gb18030", "cp1252"):
        return encoding, []
    wording = N_(
        "The text is read as {encoding}. If names look wrong, choose the encoding (--encoding): gb18030 for Chinese, "
        "or cp1252 for Western European."
    )
    return encoding, [Notice("encoding", wording, encoding=encoding)]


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
        given, below = reading.separator or (declared[1] if declared else None), top[reading.skip or 0 :]
        dialect = find_dialect(below, given)
        if not given and len(reading.expected) != 1:  # a model with one feature does read a single column
            check_format(below, dialect)
        reading = replace(reading, encoding=encoding, separator=dialect.separator)
        sample = list(split_rows(top, dialect, strict=False))[bool(declared) :]
        layout = find_layout(sample, reading)
        simple = not quoted and not dialect.apostrophes and dialect.separator != " " and dialect.separator.isascii()
        table = _read_quickly(opener, size, layout, reading) if size > LARGE and simple else None
        if table is None:
            table = _read_by_row(lines, dialect, layout, reading)
    except (UnicodeError, LookupError) as error:
        raise undecodable(encoding) from error
    return replace(table, notices=(*notices, *table.notices))


def _read_by_row(lines: Callable[[], Iterator[str]], dialect: Dialect, layout: Layout, reading: Reading) -> Table:
    try:
        return gather(split_rows(islice(lines(), layout.start, None), dialect, first=layout.start + 1), layout, reading)
    except Refusal as refusal:
        # Collections of messages have a tab after the label, and then the text just as it was written.
        messages = dialect.separator == "\t" and layout.body and layout.body.sentences
        if refusal.notice.code != "bad-quotes" or not messages or not dialect.quotes:
            raise
        row = refusal.notice.values["row"]
    plain = replace(dialect, quotes=False)
    layout = find_layout(list(split_rows(islice(lines(), layout.above + SAMPLE), plain, strict=False)), reading)
    table = _read_by_row(lines, plain, layout, reading)
    wording = N_(
        "The quotation marks in row {row} do not enclose a cell, so all quotation marks are read as text. If they "
        "should enclose cells, correct that row."
    )
    return replace(table, notices=(*table.notices, Notice("plain-quotes", wording, row=row)))


def _read_quickly(opener: Opener, size: int, layout: Layout, reading: Reading) -> Table | None:
    """Arrow's parser, which is ten times as fast. None if the rows are not all of one length."""
    names, pieces, rows = [str(j) for j in range(layout.width)], [], 0
    source = pyarrow.csv.ReadOptions(column_names=names, block_size=8 * PIECE, use_threads=False)
    parsing = pyarrow.csv.ParseOptions(delimiter=reading.separator, ignore_empty_lines=False)
    as_text = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()))

    def parsed(piece: str) -> pa.Table:
        # Arrow gets memory of its own: its threads outlive a parse error, and one that holds a Python object
        # hangs or aborts the process at exit.
        native = pa.allocate_buffer(len(content := piece.encode()))
        pa.FixedSizeBufferWriter(native).write(content)
        return pyarrow.csv.read_csv(pa.BufferReader(native), source, parsing, as_text)

    with opener() as file, io.TextIOWrapper(file, reading.encoding, newline="") as text:
        for _ in range(layout.start):
            text.readline()
        try:
            for piece in each_on_two_threads(parsed, iter(lambda: text.read(PIECE) + text.readline(), "")):
                pieces.append(piece)
                rows += len(piece)
                limits.check_shape(rows, layout.width)
                advance(file.tell() / size)
        except pa.ArrowInvalid:
            return None
    pa.default_memory_pool().release_unused()
    if not pieces:
        return None
    return assemble(pa.concat_tables(pieces).columns, np.arange(rows) + layout.start + 1, layout, reading)

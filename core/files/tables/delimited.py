"""Text files with a separator between the cells: their dialect and their rows."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ... import limits
from ...data.numbers import is_common_unit, unit_of
from ...language import N_
from ...notices import Notice, Refusal
from ...progress import advance, each_on_two_threads
from .data_rows import Quoted, Row, count_filled, starts_comment, usual_width
from .encoding import choose_encoding, encoding_refusal
from .layout import SAMPLE, Layout, assemble, find_layout, gather, is_heading
from .reading import Reading
from .table import Table

Opener = Callable[[], BinaryIO]
USUAL_SEPARATORS = ("\t", ";", "|", ",", "，", " ")
_LIBSVM = re.compile(r"[-+.,\d]+(?:\s+(?:\d+|qid):[-+.\deE]+)*\s*(?:#.*)?")
LARGE = 2**20  # bytes; a larger file is given to Arrow's parser, if it is plain enough
PIECE = 2**22  # characters that Arrow parses at a time


def read_delimited(opener: Opener, reading: Reading) -> Table:
    with opener() as file:
        content = file.read()
    encoding, notices = choose_encoding(content, reading.encoding)
    size = len(content)
    has_quotes = b'"' in content
    del content  # the file is read again in pieces, so that it is not in memory beside its cells

    def lines() -> Iterator[str]:
        with opener() as file, io.TextIOWrapper(file, encoding, newline="") as text:
            for count, line in enumerate(text):
                if count % 4096 == 0:
                    advance(file.tell() / size)
                yield line if count else line.removeprefix("\ufeff")

    try:
        top = list(islice(lines(), SAMPLE + (reading.skip or 0)))
        declared = _declared_separator(top)
        given = reading.separator or declared
        below = top[reading.skip or 0 :]
        if reading.message_classes and not given and not _has_columns(below, reading):
            messages = _read_messages(list(lines()), replace(reading, encoding=encoding))
            return replace(messages, notices=(*notices, *messages.notices))
        dialect = find_dialect(below, given)
        if not given and len(reading.expected) != 1:  # a model with one feature does read a single column
            check_format(below, dialect)
        reading = replace(reading, encoding=encoding, separator=dialect.separator)
        sample = list(split_rows(top, dialect, strict=False))
        if declared:
            sample = sample[1:]
        layout = find_layout(sample, reading)
        plain_separator = dialect.separator != " " and dialect.separator.isascii()
        table = None
        if size > LARGE and plain_separator and not has_quotes and not dialect.apostrophes:
            table = _read_quickly(opener, size, layout, reading)
        if table is None:
            table = _read_by_row(lines, dialect, layout, reading)
    except (UnicodeError, LookupError) as error:
        raise encoding_refusal(encoding) from error
    return replace(table, notices=(*notices, *table.notices))


def _declared_separator(top: list[str]) -> str | None:
    """Excel reads a first line such as sep=; as naming the separator."""
    if not top:
        return None
    match = re.fullmatch(r'"?sep=(.)"?[,;\t ]*', top[0].rstrip("\r\n"), re.IGNORECASE)
    return match[1] if match else None


def _read_by_row(lines: Callable[[], Iterator[str]], dialect: Dialect, layout: Layout, reading: Reading) -> Table:
    try:
        rows = split_rows(islice(lines(), layout.start, None), dialect, first=layout.start + 1)
        return gather(rows, layout, reading)
    except Refusal as refusal:
        # Collections of messages have a tab after the label, and then the text just as it was written.
        messages = dialect.separator == "\t" and layout.body and layout.body.sentences
        if refusal.notice.code != "bad-quotes" or not messages or not dialect.quotes:
            raise
        row = refusal.notice.values["row"]
    plain = replace(dialect, quotes=False)
    sample = split_rows(islice(lines(), layout.above + SAMPLE), plain, strict=False)
    layout = find_layout(list(sample), reading)
    table = _read_by_row(lines, plain, layout, reading)
    wording = N_(
        "The quotation marks in row {row} do not enclose a cell, so all quotation marks are read as text. If they "
        "should enclose cells, correct that row."
    )
    return replace(table, notices=(*table.notices, Notice("plain-quotes", wording, row=row)))


def _read_quickly(opener: Opener, size: int, layout: Layout, reading: Reading) -> Table | None:
    """Arrow's parser, which is ten times as fast. None if the rows are not all of one length."""
    names = [str(j) for j in range(layout.width)]
    source = pyarrow.csv.ReadOptions(column_names=names, block_size=8 * PIECE, use_threads=False)
    parsing = pyarrow.csv.ParseOptions(delimiter=reading.separator, ignore_empty_lines=False)
    as_text = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()))

    def parse(piece: str) -> pa.Table:
        # Arrow gets memory of its own: its threads outlive a parse error, and one that holds a Python object
        # hangs or aborts the process at exit.
        content = piece.encode()
        native = pa.allocate_buffer(len(content))
        pa.FixedSizeBufferWriter(native).write(content)
        return pyarrow.csv.read_csv(pa.BufferReader(native), source, parsing, as_text)

    pieces = []
    rows = 0
    with opener() as file, io.TextIOWrapper(file, reading.encoding, newline="") as text:
        for _ in range(layout.start):
            text.readline()
        whole_lines = iter(lambda: text.read(PIECE) + text.readline(), "")
        try:
            for piece in each_on_two_threads(parse, whole_lines):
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


# A message on each line


def _has_columns(lines: list[str], reading: Reading) -> bool:
    """Whether the messages are one column of several: a row has their heading, or a column has the model's classes."""
    classes = {name.casefold() for name in reading.message_classes}
    for mark in USUAL_SEPARATORS:
        if mark == " " and not all('"' in line for line in lines if line.strip()):
            continue
        rows = [cells for _, cells in split_rows(lines, Dialect(mark), strict=False) if count_filled(cells)]
        width = usual_width(rows)
        regular = [cells for cells in rows if len(cells) == width > 1]
        if any(len(cells) > 1 and is_heading(cell, reading) for cells in rows[:1] + regular[:3] for cell in cells):
            return True
        for column in zip(*regular, strict=True):
            labelled = sum(cell.strip().casefold() in classes for cell in column)
            if 2 * labelled > len(rows) and (labelled > 1 or mark == "\t"):
                return True
    return False


def _read_messages(lines: list[str], reading: Reading) -> Table:
    """Separators are part of a message. So are quotes, unless a heading shows that it is a column of a CSV file."""
    rows = [(number, [line.rstrip("\r\n")]) for number, line in enumerate(lines, 1)]
    filled = (line for line in lines[reading.skip or 0 :] if line.strip())
    if is_heading(next(filled, ""), reading):
        with suppress(Refusal):  # a quote that encloses no cell
            rows = list(split_rows(lines, Dialect("\x1f")))  # a separator that no text has
    layout = find_layout(rows[: SAMPLE + (reading.skip or 0)], reading)
    return gather(rows, layout, reading)


# Lines split into cells: the separator, and quotes of either kind


@dataclass(frozen=True)
class Dialect:
    separator: str
    apostrophes: bool = False  # they enclose cells too, as Weka writes them
    quotes: bool = True  # False if quotation marks are ordinary text


def split_rows(lines: Iterable[str], dialect: Dialect, strict: bool = True, first: int = 1) -> Iterator[Row]:
    """Each row with the number of its last line."""
    separator = dialect.separator
    quoted_cell = _quoted_cell(dialect)
    opening: str | None = None  # the first line of the row that is being read

    def standard_lines() -> Iterator[str]:
        """The lines, with their quotes as the `csv` module expects them."""
        nonlocal opening
        for line in lines:
            if separator == " ":
                line = line.replace("\t", " ").strip() + "\n"
            if opening is None and dialect.quotes:  # otherwise the line starts inside quotes, and stays as it is
                if line.startswith("#") and line.count('"') % 2:
                    line = line.replace('"', "")  # a comment's lone quote opens no cell
                elif '" ' in line or (dialect.apostrophes and "'" in line):
                    line = quoted_cell.sub(_in_double_quotes, line)
                opening = line
            yield line

    mark = '"' if dialect.quotes else None
    reader = csv.reader(standard_lines(), delimiter=separator, quotechar=mark, skipinitialspace=True, strict=strict)
    done = 0  # lines
    try:
        for cells in reader:
            if cells and "#" in cells[0] and opening and opening.lstrip(" ").startswith('"'):
                cells[0] = Quoted(cells[0])
            done = reader.line_num
            opening = None
            yield first - 1 + done, cells
    except csv.Error as error:
        if strict:
            wording = N_(
                "Row {row} has a quotation mark that is not closed, or a cell that is far too long. Correct that row."
            )
            raise Refusal("bad-quotes", wording, row=first + done) from error


def _quoted_cell(dialect: Dialect) -> re.Pattern[str]:
    """A whole cell in quotes, with the spaces around it. An apostrophe between letters does not close one."""
    mark = re.escape(dialect.separator)
    spaces = "" if dialect.separator == " " else " *+"
    # Before Python 3.11.5, *+ goes wrong around a lookahead. An atomic group means the same.
    single = r"|'(?P<single>(?>(?:[^'\\]|\\.|''|(?<=\w)'(?=\w))*))'" if dialect.apostrophes else ""
    return re.compile(rf'(?:^|(?<={mark})){spaces}(?:(?P<double>"(?:[^"]|"")*+"){single}){spaces}(?={mark}|\r|\n|$)')


def _in_double_quotes(cell: re.Match[str]) -> str:
    if cell["double"]:
        return cell["double"]
    text = re.sub(r"""\\(['"\\%])|'(')""", lambda escape: escape[1] or escape[2], cell["single"])
    return '"' + text.replace('"', '""') + '"'


def find_dialect(lines: list[str], separator: str | None) -> Dialect:
    """The one that gives rows of equal length, the most numbers, and no quotes left in the cells.

    The `csv` module's sniffer counts characters alone, so titles and decimal commas mislead it.
    """
    longest = max(map(len, lines), default=1)
    lines = lines[: max(5, 2**20 // longest)]
    marks = [separator] if separator else USUAL_SEPARATORS
    dialects = []
    for mark in marks:
        if _has_apostrophe_quotes(lines, mark):
            dialects.append(Dialect(mark, apostrophes=True))
        dialects.append(Dialect(mark))

    def merit(dialect: Dialect) -> float:
        rows = _plain_rows(lines, dialect)
        width = usual_width(rows)
        if width < 2:
            return 0.0
        regular = [cells for cells in rows if len(cells) == width]
        last_rows = regular[-20:]
        cells = [cell.strip() for row in last_rows for cell in row[:100] if cell.strip()]
        regular_share = len(regular) / len(rows)
        number_share = sum(map(_is_one_number, cells)) / max(len(cells), 1)
        lone_quote_share = sum(any(cell.count('"') % 2 for cell in row) for row in last_rows) / len(last_rows)
        handicap = 0.2 if dialect.separator == " " else 0.0  # spaces also occur inside cells
        return regular_share + number_share / 2 - lone_quote_share / 2 - handicap

    return max(dialects, key=merit)


def _is_one_number(cell: str) -> bool:
    """“5 kg” and “1,5 Liter” are, but “5 oak” may be two cells."""
    unit = unit_of(cell)
    if unit is None:
        return False
    return not unit or is_common_unit(unit) or "," in cell


def _plain_rows(lines: list[str], dialect: Dialect) -> list[list[str]]:
    rows = [cells for _, cells in split_rows(lines, dialect, strict=False) if count_filled(cells)]
    return [cells for cells in rows if not starts_comment(cells[0])] or rows


def _has_apostrophe_quotes(lines: list[str], separator: str) -> bool:
    """Whether some cell starts with an apostrophe, and each that does also ends with one."""
    quoted_cell = _quoted_cell(Dialect(separator, apostrophes=True))
    opening = re.compile(rf"(?:^|{re.escape(separator)}) ?'")
    marked = [line for line in lines if not line.startswith("#") and opening.search(line)]
    enclosed = any(cell["single"] is not None for line in marked for cell in quoted_cell.finditer(line))
    return enclosed and not any(opening.search(quoted_cell.sub("x", line)) for line in marked)


def check_format(lines: list[str], dialect: Dialect) -> None:
    """Refuses text that only resembles a table, by its true cause."""
    plain = [line.strip() for line in lines if line.strip() and not line.startswith("#")]
    if all(map(_LIBSVM.fullmatch, plain)) and 2 * sum(":" in line for line in plain) > len(plain):
        wording = N_(
            "It is in the libsvm format, with index:value pairs, which cannot be read. Convert it to CSV or ARFF."
        )
        raise Refusal("libsvm", wording)
    quoted_lines = [line for line in plain if re.fullmatch(r'"(?:[^"]|"")*+"[,;\t]*', line)]
    if 2 * len(quoted_lines) > len(plain):
        inner = [cells[0] for cells in _plain_rows(quoted_lines, dialect)]
        if 2 * sum(any(mark in text for mark in "\t;|,") for text in inner) > len(inner):
            wording = N_(
                "Each line is wholly inside quotation marks, so it is a single cell. Remove the outer marks, or split "
                "the column in a spreadsheet (Text to Columns) and save it again."
            )
            raise Refusal("quoted-lines", wording)

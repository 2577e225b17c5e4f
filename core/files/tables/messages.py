"""Text files with a message on each line, such as ham.txt and spam.txt, and how they are told from tables."""

import io
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ... import limits
from ...data.numbers import is_number_cell
from ...data.words import holds_sentences
from ...language import N_
from ...notices import Notice
from .. import disk
from .delimited import USUAL_SEPARATORS, Dialect, split_rows
from .encoding import choose_encoding, encoding_refusal
from .folders import TEXT, is_message
from .foreign import check_not_foreign
from .formats import TEXT as TEXT_FORMAT
from .formats import format_of
from .layout import SAMPLE, Layout, gather
from .raw_file import RawFile
from .reading import Reading
from .table import Table

REGULAR_SHARE = 2 / 3  # of the lines; if so many have the same number of cells, they are a table
NUMBER_SHARE = 1 / 3  # of the words; with more numbers than this, they are a table too


def hold_messages(files: Sequence[Path], reading: Reading) -> bool:
    """Whether their lines are sentences that no separator splits evenly. The files are judged together."""
    if reading.separator or not all(map(is_message, files)):
        return False
    lines: list[str] = []
    for file in files:
        with disk.reading(file):
            raw = RawFile.at(file)
            check_not_foreign(raw)
            if raw.is_zip or raw.is_gzip or format_of(raw) is not TEXT_FORMAT:
                return False
            encoding, _ = choose_encoding(raw.read(), reading.encoding)
            own = _lines(raw.start, encoding, errors="ignore")[reading.skip or 0 :]
        lines += [line for line in own if line.strip() and not line.startswith("#")][:SAMPLE]
    words = " ".join(lines).replace(",", " ").replace(";", " ").split()
    if sum(map(is_number_cell, words)) > NUMBER_SHARE * len(words):
        return False
    if any(_splits_evenly(lines, separator) for separator in USUAL_SEPARATORS):
        return False
    return holds_sentences(list(dict.fromkeys(lines)), len(lines))


def _splits_evenly(lines: list[str], separator: str) -> bool:
    rows = split_rows(lines, Dialect(separator), strict=False)
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    return max(widths.values(), default=0) >= REGULAR_SHARE * len(lines)


def _lines(content: bytes, encoding: str, errors: str = "strict") -> list[str]:
    try:
        text = content.decode(encoding, errors).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise encoding_refusal(encoding) from error
    return [line.rstrip("\n") for line in io.StringIO(text, newline=None)]


def read_messages(file: Path, reading: Reading) -> Table:
    """Separators and quotes are part of a message, and there is no header unless the user says so."""
    content = disk.read_bytes(file)
    encoding, notices = choose_encoding(content, reading.encoding)
    skip = reading.skip or 0
    rows = [(number, [line]) for number, line in enumerate(_lines(content, encoding), 1) if line.strip()]
    rows = [row for row in rows if row[0] > skip]
    if reading.header:
        rows = rows[1:]
    limits.check_shape(len(rows), 1)
    table = gather(rows, Layout(None, skip, skip, 1), replace(reading, encoding=encoding))
    wording = N_("Each line is read as one message. If the lines have columns, choose the separator (--separator).")
    return replace(
        table,
        names=(TEXT,),
        reading=replace(table.reading, header=bool(reading.header)),
        declared={TEXT: ()},
        notices=(*notices, Notice("message-lines", wording), *table.notices),
    )

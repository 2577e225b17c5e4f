"""Splits lines of text into cells: the separator, and quotes of either kind."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ...data.numbers import is_common_unit, unit_of
from ...language import N_
from ...notices import Refusal
from .body import Quoted, filled, is_marked, usual_width
from .header import Row

SEPARATORS = ("\t", ";", "|", ",", "，", " ")
_LIBSVM = re.compile(r"[-+.,\d]+(?:\s+(?:\d+|qid):[-+.\deE]+)*\s*(?:#.*)?")


@dataclass(frozen=True)
class Dialect:
    separator: str
    apostrophes: bool = False  # they enclose cells too, as Weka writes them
    quotes: bool = True  # False if quotation marks are ordinary text


def split_rows(lines: Iterable[str], dialect: Dialect, strict: bool = True, first: int = 1) -> Iterator[Row]:
    """Each row with the number of its last line."""
    separator, quoted_cell = dialect.separator, _quoted_cell(dialect)
    opening: str | None = None  # the first line of the row that is being read

    def prepared() -> Iterator[str]:
        nonlocal opening
        for line in lines:
            if separator == " ":
                line = line.replace("\t", " ").strip() + "\n"
            if opening is None and dialect.quotes:  # otherwise the line starts inside quotes, and stays as it is
                if line.startswith("#") and line.count('"') % 2:
                    line = line.replace('"', "")  # a comment's lone quote opens no cell
                elif '" ' in line or (dialect.apostrophes and "'" in line):
                    line = quoted_cell.sub(_double_quoted, line)
                opening = line
            yield line

    mark = '"' if dialect.quotes else None
    reader, done = csv.reader(prepared(), delimiter=separator, quotechar=mark, skipinitialspace=True, strict=strict), 0
    try:
        for cells in reader:
            if cells and "#" in cells[0] and opening and opening.lstrip(" ").startswith('"'):
                cells[0] = Quoted(cells[0])
            done, opening = reader.line_num, None
            yield first - 1 + done, cells
    except csv.Error as error:
        if strict:
            wording = N_(
                "Row {row} has a quotation mark that is not closed, or a cell that is far too long. Correct that row."
            )
            raise Refusal("bad-quotes", wording, row=first + done) from error


def _quoted_cell(dialect: Dialect) -> re.Pattern[str]:
    """A whole cell in quotes, with the spaces around it. An apostrophe between letters does not close one."""
    mark, spaces = re.escape(dialect.separator), "" if dialect.separator == " " else " *+"
    single = r"|'(?P<single>(?:[^'\\]|\\.|''|(?<=\w)'(?=\w))*+)'" if dialect.apostrophes else ""
    return re.compile(rf'(?:^|(?<={mark})){spaces}(?:(?P<double>"(?:[^"]|"")*+"){single}){spaces}(?={mark}|\r|\n|$)')


def _double_quoted(cell: re.Match[str]) -> str:
    if cell["double"]:
        return cell["double"]
    text = re.sub(r"""\\(['"\\%])|'(')""", lambda escape: escape[1] or escape[2], cell["single"])
    return '"' + text.replace('"', '""') + '"'


def find_dialect(lines: list[str], separator: str | None) -> Dialect:
    """The one that gives rows of equal length, the most numbers, and no quotes left in the cells.

    The `csv` module's sniffer counts characters alone, so titles and decimal commas mislead it.
    """
    lines = lines[: max(5, 2**20 // max(map(len, lines), default=1))]
    dialects = []
    for mark in [separator] if separator else SEPARATORS:
        if _has_apostrophe_quotes(lines, mark):
            dialects.append(Dialect(mark, apostrophes=True))
        dialects.append(Dialect(mark))

    def merit(dialect: Dialect) -> float:
        rows = _plain_rows(lines, dialect)
        if (width := usual_width(rows)) < 2:
            return 0.0
        regular = [cells for cells in rows if len(cells) == width]
        cells = [cell.strip() for row in regular[-20:] for cell in row[:100] if cell.strip()]
        numbers = sum(map(_is_one_number, cells)) / max(len(cells), 1)
        cut = sum(any(cell.count('"') % 2 for cell in row) for row in regular[-20:]) / len(regular[-20:])
        return len(regular) / len(rows) + numbers / 2 - cut / 2 - 0.2 * (dialect.separator == " ")

    return max(dialects, key=merit)


def _is_one_number(cell: str) -> bool:
    """“5 kg” and “1,5 Liter” are, but “5 oak” may be two cells."""
    unit = unit_of(cell)
    return unit is not None and (not unit or is_common_unit(unit) or "," in cell)


def _plain_rows(lines: list[str], dialect: Dialect) -> list[list[str]]:
    rows = [cells for _, cells in split_rows(lines, dialect, strict=False) if filled(cells)]
    return [cells for cells in rows if not is_marked(cells[0])] or rows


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
    wholly = [line for line in plain if re.fullmatch(r'"(?:[^"]|"")*+"[,;\t]*', line)]
    if 2 * len(wholly) > len(plain):
        inner = [cells[0] for cells in _plain_rows(wholly, dialect)]
        if 2 * sum(any(mark in text for mark in "\t;|,") for text in inner) > len(inner):
            wording = N_(
                "Each line is wholly inside quotation marks, so it is a single cell. Remove the outer marks, or split "
                "the column in a spreadsheet (Text to Columns) and save it again."
            )
            raise Refusal("quoted-lines", wording)

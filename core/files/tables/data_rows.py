"""The rules that tell a table's data from its other rows.

Above the data are titles, the header, and rows of units, types or questions. Among and below them are comments,
repeated headers, notes and a total. Each is known by how it differs from the `Body` of the table.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import takewhile, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Integers
from ...data.numbers import NUMERIC_SHARE, is_gap_mark, is_number_cell, unit_of
from ...data.words import holds_sentences

Row = tuple[int, list[str]]  # its number in the file, and its cells

MOST_DESCRIPTIONS = 3  # rows under the header
MOST_NOTES = 20  # rows below the data
CLASS_WORDS = ("class", "label", "labels", "target")
TOTAL_WORDS = ("total", "totals", "grand total", "sum", "合计", "总计")

# The second and third rows of Orange's files.
_DISCRETE = {"d", "discrete"}
_TYPES = _DISCRETE | {"c", "continuous", "s", "string", "text", "t", "time"}
_CLASS_ROLES = {"c", "class"}
_ROLES = _CLASS_ROLES | {"m", "meta", "i", "ignore", "w", "weight"}


# What the data look like


class Quoted(str):
    """A cell that stood inside quotes, so that its # starts no comment."""


def starts_comment(cell: str) -> bool:
    """Whether a first cell starts as a comment does. A spreadsheet's errors, such as #N/A, are no comments."""
    text = cell.strip()
    return text.startswith("#") and not isinstance(cell, Quoted) and not is_gap_mark(text)


def count_filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def usual_width(rows: Iterable[Sequence[str]]) -> int:
    """The commonest number of cells, and of two as common the later, since titles come first."""
    widths = Counter(reversed([len(cells) for cells in rows]))
    return widths.most_common(1)[0][0] if widths else 0


def is_sentence(text: str) -> bool:
    return holds_sentences([text], 1)


def _inner_rows(rows: list[list[str]]) -> list[list[str]]:
    """The later half, which is clear of titles and headers, without last rows that are as sparse as notes."""
    counts = [count_filled(cells) for cells in rows]
    usual = Counter(counts).most_common(1)[0][0] if rows else 0
    end = len(rows)
    while end > 4 and counts[end - 1] < usual:
        end -= 1
    return rows[end // 2 : end]


class Body:
    """The columns of a sample of rows. Each set holds positions of columns."""

    def __init__(self, rows: Sequence[list[str]], width: int, missing: Sequence[str]) -> None:
        self.width = width
        self._missing = {"", *missing}
        self._rows = [cells for cells in rows if len(cells) == width]
        self.values = [Counter(column) for column in zip(*self._rows, strict=True)]
        self.used: set[int] = set()  # filled in at least half of the rows
        self.numeric: set[int] = set()
        self.sentences: set[int] = set()
        self._ticks: set[int] = set()  # one word or nothing, as a survey's tick boxes, whose sub-heading is that word
        self._units: dict[int, set[str]] = {}  # so that the name “3 months” is no number above bare numbers
        inner = _inner_rows(self._rows)[-max(20, 50_000 // width) :]  # fewer rows of a very wide table, for speed
        for j, column in enumerate(zip(*inner, strict=True)):
            if 2 * count_filled(column) >= len(column):
                self.used.add(j)
            present = Counter(cell for cell in column if not self.is_gap(cell))
            if not present:
                continue
            units: Counter[str] = Counter()  # of the numbers; "" is a bare one
            for cell, count in present.items():
                unit = unit_of(cell)
                if unit is not None:
                    units[unit] += count
            if units.total() >= NUMERIC_SHARE * present.total():
                self.numeric.add(j)
                self._units[j] = {"", *units}
            elif holds_sentences(list(present), present.total()):
                self.sentences.add(j)
            elif len(present) == 1 and "" in column:
                self._ticks.add(j)

    def is_gap(self, cell: str) -> bool:
        return cell in self._missing or is_gap_mark(cell)

    def present(self, cells: list[str]) -> set[int]:
        return {j for j, cell in enumerate(cells[: self.width]) if not self.is_gap(cell)}

    def numbers(self, cells: list[str]) -> set[int]:
        """Where a row has a number in a numeric column."""
        return {j for j in self.present(cells) & self.numeric if unit_of(cells[j]) in self._units[j]}

    def strays(self, cells: list[str]) -> set[int]:
        """Where a row has a word in a numeric column."""
        return (self.present(cells) & self.numeric) - self.numbers(cells)

    def recurring(self, cells: list[str]) -> set[int]:
        """Where a row has a word that another row has in the same text column."""
        if self.strays(cells):  # a header that comes again, as in files that were joined, is no sign of data
            own = self._rows.count(cells)
        else:
            own = 1 if len(cells) == self.width else 0
        words = self.present(cells) - self.numeric - self._ticks
        return {j for j in words if self.values[j][cells[j]] > own and cells[j].casefold() not in CLASS_WORDS}

    def misfits(self, cells: list[str]) -> set[int]:
        """Where a row has a word in a numeric column, or a lone one among few categories."""
        lone = {j for j in self.present(cells) - self.numeric if self.values[j][cells[j]] <= 1}
        others = len(self._rows) - 2  # beside this row and the header, which each add a value
        few = {j for j in lone if 3 * max(len(self.values[j]) - 2, 2) <= others}
        return self.strays(cells) | few


# Above the data


def first_row(rows: Sequence[Row], body: Body) -> int:
    """The position of the first row below the titles and comments."""
    candidates = [at for at, (_, cells) in enumerate(rows) if not _is_comment(cells, body)] or [0]
    above = list(takewhile(lambda at: not _is_data(rows[at][1], body), candidates))

    def stands_apart(at: int) -> bool:
        """Whether an empty row follows."""
        return at + 1 < len(rows) and rows[at + 1][0] > rows[at][0] + 1

    def is_title(at: int) -> bool:
        cells = rows[at][1]
        few = count_filled(cells) < min(2, len(body.used)) or 2 * count_filled(cells) < len(body.used)
        return few or (len(cells) < body.width and stands_apart(at))

    def faults(at: int) -> tuple[bool, int, bool, bool]:
        """As a header. Only the columns that the data fill count, and row names need no name."""
        cells = rows[at][1]
        unnamed = sum(j >= len(cells) or not cells[j] for j in body.used - {0})
        dated = any(re.match(r"\d+[-/.年]\d", cell) for cell in cells)
        return count_filled(cells[body.width :]) > 0, unnamed, stands_apart(at), dated

    headers = [at for at in above if not is_title(at)]
    if len(above) == len(candidates):  # no row is surely data
        return (headers or candidates)[0]
    if headers:
        return min(headers, key=faults)
    # With no header between them and the data, rows of a lone number are data with gaps.
    for at in above:
        cells = rows[at][1]
        if len(cells) == body.width and _only_numbers(cells, body):
            return at
    return candidates[len(above)]


def _only_numbers(cells: list[str], body: Body) -> bool:
    return body.numbers(cells) == body.present(cells)


def _is_comment(cells: list[str], body: Body) -> bool:
    if not starts_comment(cells[0]):
        return False
    if len(cells) != body.width:
        return True
    return cells[0] != "#" and not _is_data(cells, body)  # a lone # names a column of row numbers


def _is_data(cells: list[str], body: Body) -> bool:
    """Whether no title or header can come after this row."""
    numbers = body.numbers(cells)
    recurring = body.recurring(cells)
    if len(cells) < body.width:
        return bool(recurring) and not body.strays(cells) and count_filled(cells) > 1
    enough_cells = count_filled(cells) > 1 or len(body.used) <= 2
    if numbers and _only_numbers(cells, body):
        return enough_cells
    mostly_numbers = len(numbers) > len(body.strays(cells)) and 2 * count_filled(cells) > len(body.used)
    return mostly_numbers or (bool(recurring) and enough_cells)


def is_header(cells: list[str], body: Body) -> bool:
    """Of a table's first row."""
    present = body.present(cells)
    recurring = body.recurring(cells)
    if len(cells) < body.width:
        return not _is_data(cells, body)
    if body.strays(cells) or counts_columns(cells, body):
        return True
    if not body.numeric:
        sentences = {j for j in present & body.sentences if recurring or is_sentence(cells[j])}
        return present != recurring | sentences
    words = present - body.numeric
    if any(cells[j].casefold() in CLASS_WORDS and body.values[j][cells[j]] == 1 for j in words):
        return True  # columns that are named by numbers, and then the class
    if body.numeric <= present:
        return False
    if words:
        return not recurring  # gaps alone do not make a header, if the row's words come again below
    # Numbers name the columns, and only here is the first cell empty: it is above the row names.
    return not cells[0] and 0 in body.used and body.values[0][""] == 1


def counts_columns(cells: list[str], body: Body) -> bool:
    """Whether a row is 1, 2, 3… or 0, 1, 2…, perhaps beside a named column or two, above rows unlike it."""
    places = [j for j, cell in enumerate(cells[: body.width]) if cell.isdecimal()]
    numbers = [cells[j] for j in places]
    names = count_filled(cells) - len(places)
    if not any(numbers == [str(start + n) for n in range(len(numbers))] for start in (0, 1)):
        return False
    if len(places) < 2 + names or body.recurring(cells) or len(body.numbers(cells) - set(places)) > 0:
        return False

    def unlike(j: int) -> bool:
        below = [cell for cell in body.values[j] if cell != cells[j] and not body.is_gap(cell)]
        if not below or body.values[j][cells[j]] > 1:
            return False
        whole = [float(cell) for cell in below if cell.removeprefix("-").isdecimal()]
        if len(whole) < len(below):
            return True
        # A first column may number the rows, and then its first value is below all the others.
        return j > 0 and not min(whole) <= float(cells[j]) <= max(whole)

    if len(places) > 2:
        return any(map(unlike, places))
    return all(map(unlike, places))


def joined_names(upper: list[str], lower: list[str], merged: Sequence[range], body: Body) -> list[str] | None:
    """The names of a header in two rows, with groups above. None if these rows are not such a header."""
    upper, lower = ((cells + [""] * body.width)[: body.width] for cells in (upper, lower))
    names = [lower[j] for j in body.used if j or lower[0] or upper[0]]  # row names need no name
    lower_suffices = all(names) and len(set(names)) == len(names)
    groups = merged or ([] if lower_suffices else _groups(upper, body))
    group_of = {j: upper[group.start] for group in groups for j in group if j < body.width and lower[j]}
    others = body.used - set(group_of)
    only_under_groups = bool(others) and all(lower[j] in ("", upper[j]) for j in others)
    surely_names = only_under_groups and (merged or not body.numbers(lower))
    if not group_of or count_filled(upper[1:]) == 0 or (_is_data(lower, body) and not surely_names):
        return None
    first, second = (lower, upper) if lower_suffices else (upper, lower)
    return [f"{group_of[j]} {lower[j]}" if j in group_of else first[j] or second[j] for j in range(body.width)]


def _groups(cells: list[str], body: Body) -> list[range]:
    """Merged cells, as text shows them: a name, and then empty or equal cells above columns of the same type."""
    groups: list[range] = []
    for j in range(body.width):
        if cells[j] and (j == 0 or cells[j] != cells[j - 1]):
            groups.append(range(j, j + 1))
        elif groups and groups[-1].stop == j and (j in body.numeric) == (j - 1 in body.numeric):
            groups[-1] = range(groups[-1].start, j + 1)
    return [group for group in groups if len(group) > 1]


def description_rows(below: Sequence[Row], header: list[str], body: Body) -> list[Row]:
    """Of the rows below a header, those at the top that give units, types or question text."""
    found: list[Row] = []
    for line, cells in below[: min(MOST_DESCRIPTIONS, len(below) - 1)]:
        are_roles = bool(found) and _are_types(found[-1][1], body) and set(cells) <= {"", *_ROLES}
        # A name that is merged down into this row is no part of it.
        own = ["" if cell == name else cell for cell, name in zip_longest(cells, header[: len(cells)])]
        if not (are_roles or _are_types(cells, body) or _describes(own, body)):
            break
        found.append((line, cells))
    return found


def _describes(cells: list[str], body: Body) -> bool:
    if body.numbers(cells) or body.recurring(cells) or starts_comment(cells[0]) or body.width < 2:
        return False
    short = body.present(cells) - body.sentences
    questions = [j for j in short if is_sentence(cells[j]) or cells[j].endswith(("?", "？", "}"))]
    are_questions = not body.numeric and 2 * len(questions) > len(short)
    misfits = [cells[j] for j in body.misfits(cells)]
    has_blanks = any(not cell for j, cell in enumerate(cells) if j in body.used)
    are_subheadings = bool(misfits) and (has_blanks or len(set(misfits)) < len(misfits))
    return bool(body.strays(cells)) or are_questions or are_subheadings


def _are_types(cells: list[str], body: Body) -> bool:
    """Orange's types: a word for each column, or a list of its values. In data, c and d would come again."""
    if body.width < 2 or count_filled(cells) < len(body.used) or 2 * len(body.recurring(cells)) >= count_filled(cells):
        return False
    return all(cell in _TYPES or not cell or _lists_values(cell, j, body) for j, cell in enumerate(cells[: body.width]))


def _lists_values(cell: str, j: int, body: Body) -> bool:
    values = [value.replace("\\ ", " ") for value in re.split(r"(?<!\\) +", cell)]
    return values != [cell] and not is_number_cell(cell) and any(value in body.values[j] for value in values)


def declarations(rows: Sequence[Row], body: Body) -> tuple[tuple[int, ...], int | None, tuple[int, ...]]:
    """The columns that Orange's rows call discrete, the one that they call the class, and those with another role."""
    types = rows[0][1][: body.width] if rows else []
    if not types or not _are_types(types, body):
        return (), None, ()
    discrete = tuple(j for j, cell in enumerate(types) if cell in _DISCRETE or " " in cell)
    roles = rows[1][1] if len(rows) > 1 else []
    other_roles = tuple(j for j, cell in enumerate(roles) if cell in _ROLES and cell not in _CLASS_ROLES)
    class_column = next((j for j, cell in enumerate(roles) if cell in _CLASS_ROLES), None)
    return discrete, class_column, other_roles


# Among and below the data


def notes_below(columns: list[pa.ChunkedArray], rows: Integers, lines: Integers, body: Body) -> list[int]:
    """Of the given rows, the first note below the last row that fits the columns, and all after it."""
    last = rows[1:][-MOST_NOTES:].tolist() if len(columns) > 1 else []
    after_gap = [at for at, before in zip(last, rows[-len(last) - 1 :], strict=False) if lines[at] > lines[before] + 1]
    cells_at = {at: [column[at].as_py().strip() for column in columns] for at in last}
    sparse = [cells for cells in cells_at.values() if count_filled(cells) < len(body.used) and not body.numbers(cells)]
    notes: list[int] = []
    for at, cells in reversed(cells_at.items()):
        words = body.present(cells) - body.numeric
        in_notes = {j: sum(other[j] == cells[j] for other in sparse) for j in words}
        recurs = any(pc.sum(pc.equal(columns[j], columns[j][at])).as_py() > max(in_notes[j], 1) for j in words)
        fits = not body.strays(cells) and (recurs or count_filled(cells) >= len(body.used))
        if _is_note(cells, body, recurs, apart=bool(after_gap) and at >= after_gap[0]):
            notes = last[last.index(at) :]
        elif fits or len(body.numbers(cells)) > 1:
            break
    return notes


def _is_note(cells: list[str], body: Body, recurs: bool, apart: bool) -> bool:
    """`recurs`: a row of data has one of its words. `apart`: an empty row stands between it and the data."""
    numbers = body.numbers(cells)
    strays = body.strays(cells)
    words = body.present(cells) - numbers - body.sentences
    if not words:
        return False
    opening = cells[min(words)]
    stands_out = apart or opening.endswith((":", "：")) or is_sentence(opening)
    is_sparse = count_filled(cells) < len(body.used)
    if numbers or recurs:
        return bool(strays) and stands_out and 0 not in numbers and not (numbers and recurs)
    if strays:
        return stands_out or is_sparse or len(body.misfits(cells)) >= len(body.used) > 2
    misfits = body.misfits(cells)
    if count_filled(cells) == 1 and len(cells) > 2 and (misfits or min(body.used, default=0) in words):
        return True
    return is_sparse and (stands_out or len(misfits) > 1)


def total_row(columns: list[pa.ChunkedArray], rows: Integers) -> list[int]:
    """The last of the given rows, if it is called a total and no other is."""
    if len(rows) <= 4:
        return []
    at = int(rows[-1])
    for column in columns:
        text = column[at].as_py()
        if text.strip(" :：").casefold() in TOTAL_WORDS and pc.sum(pc.equal(column, text)).as_py() == 1:
            return [at]
    return []


def comment_rows(columns: list[pa.ChunkedArray], lines: Integers, quoted: Collection[int], body: Body) -> list[int]:
    """Rows that start with # outside quotes, and do not have a row's cells, of their types."""
    marked = np.flatnonzero(pc.starts_with(columns[0], "#").to_numpy())
    if not 0 < len(marked) <= max(len(lines) / 2, MOST_NOTES):  # if most are, the column is written so
        return []
    rows = zip(*(column.take(marked).to_pylist() for column in columns), strict=True)
    comments = []
    for at, row in zip(marked.tolist(), rows, strict=True):
        cells = [cell.strip() for cell in row]
        fits = 2 * count_filled(cells) > len(body.used) and not body.strays(cells)
        if starts_comment(cells[0]) and lines[at] not in quoted and not fits:
            comments.append(at)
    return comments


def repeated_headers(columns: list[pa.ChunkedArray], header: list[str]) -> list[int]:
    """Files that were joined repeat their header."""
    again = np.flatnonzero(pc.equal(columns[0], header[0]).to_numpy())
    for column, name in zip(columns[1:], header[1:], strict=False):
        if not len(again):
            break
        again = again[pc.equal(pc.utf8_trim_whitespace(column.take(again)), name).to_numpy()]
    return again.tolist()

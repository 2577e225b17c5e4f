"""The rules for the top of a table: titles, the header, and the rows of units, types or questions under it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile

from ...data.numbers import is_number_cell
from .body import CLASS_WORDS, Body, filled, is_marked, is_sentence

Row = tuple[int, list[str]]  # its number in the file, and its cells
MOST_DESCRIPTIONS = 3

# The second and third rows of Orange's files.
_DISCRETE = {"d", "discrete"}
_TYPES = _DISCRETE | {"c", "continuous", "s", "string", "text", "t", "time"}
_CLASS_ROLES = {"c", "class"}
_ROLES = _CLASS_ROLES | {"m", "meta", "i", "ignore", "w", "weight"}


def first_row(rows: Sequence[Row], body: Body) -> int:
    """The position of the first row below the titles and comments."""
    candidates = [at for at, (_, cells) in enumerate(rows) if not _is_comment(cells, body)] or [0]
    above = list(takewhile(lambda at: not _is_data(rows[at][1], body), candidates))

    def stands_apart(at: int) -> bool:
        return at + 1 < len(rows) and rows[at + 1][0] > rows[at][0] + 1

    def is_title(at: int) -> bool:
        cells = rows[at][1]
        few = filled(cells) < min(2, len(body.used)) or 2 * filled(cells) < len(body.used)
        return few or (len(cells) < body.width and stands_apart(at))

    def faults(at: int) -> tuple[bool, int, bool, bool]:
        """As a header. Only the columns that the data fill count, and row names need no name."""
        cells = rows[at][1]
        unnamed = sum(j >= len(cells) or not cells[j] for j in body.used - {0})
        dated = any(re.match(r"\d+[-/.年]\d", cell) for cell in cells)
        return filled(cells[body.width :]) > 0, unnamed, stands_apart(at), dated

    data = candidates[len(above)] if len(above) < len(candidates) else None
    headers = [at for at in above if not is_title(at)]
    if data is None:
        return (headers or candidates)[0]
    if headers:
        return min(headers, key=faults)
    # With no header between them and the data, rows of a lone number are data with gaps.
    return next((at for at in above if len(rows[at][1]) == body.width and _only_numbers(rows[at][1], body)), data)


def _only_numbers(cells: list[str], body: Body) -> bool:
    return body.numbers(cells) == body.present(cells)


def _is_comment(cells: list[str], body: Body) -> bool:
    return is_marked(cells[0]) and not (len(cells) == body.width and (cells[0] == "#" or _is_data(cells, body)))


def _is_data(cells: list[str], body: Body) -> bool:
    """Whether no title or header can come after this row."""
    numbers, recurring = body.numbers(cells), body.recurring(cells)
    if len(cells) < body.width:
        return bool(recurring) and not body.strays(cells) and filled(cells) > 1
    if numbers and _only_numbers(cells, body):
        return filled(cells) > 1 or len(body.used) <= 2
    mostly_numbers = len(numbers) > len(body.strays(cells)) and 2 * filled(cells) > len(body.used)
    return bool(mostly_numbers or (recurring and (filled(cells) > 1 or len(body.used) <= 2)))


def is_header(cells: list[str], body: Body) -> bool:
    """Of a table's first row."""
    present, recurring = body.present(cells), body.recurring(cells)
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
    # Gaps alone do not make a header, if the row's words come again below.
    return not recurring if words else not cells[0] and 0 in body.used and body.values[0][""] == 1


def counts_columns(cells: list[str], body: Body) -> bool:
    """Whether a row is 1, 2, 3… or 0, 1, 2…, perhaps beside a named column or two, above rows unlike it."""
    places = [j for j, cell in enumerate(cells[: body.width]) if cell.isdecimal()]
    counted, named = [cells[j] for j in places], filled(cells) - len(places)
    if not any(counted == [str(start + n) for n in range(len(counted))] for start in (0, 1)):
        return False
    if len(places) < 2 + named or body.recurring(cells) or len(body.numbers(cells) - set(places)) > 0:
        return False

    def unlike(j: int) -> bool:
        below = [cell for cell in body.values[j] if cell != cells[j] and not body.is_gap(cell)]
        if not below or body.values[j][cells[j]] > 1:
            return False
        whole = [float(cell) for cell in below if cell.removeprefix("-").isdecimal()]
        # A first column may number the rows, and then its first value is below all the others.
        return len(whole) < len(below) or (j > 0 and not min(whole) <= float(cells[j]) <= max(whole))

    return any(map(unlike, places)) if len(places) > 2 else all(map(unlike, places))


def descriptions(below: Sequence[Row], body: Body) -> list[Row]:
    """Of the rows below a header, those at the top that give units, types or question text."""
    found: list[Row] = []
    for line, cells in below[: min(MOST_DESCRIPTIONS, len(below) - 1)]:
        after_types = bool(found) and _are_types(found[-1][1], body)
        if not (_describes(cells, body) or (after_types and set(cells) <= {"", *_ROLES} and "" in cells)):
            break
        found.append((line, cells))
    return found


def _describes(cells: list[str], body: Body) -> bool:
    present = body.present(cells)
    if body.numbers(cells) or not present or is_marked(cells[0]):
        return False
    if _are_types(cells, body):
        return True
    if body.recurring(cells) or body.width < 2:
        return False
    if body.numeric:
        return bool(body.strays(cells))
    short = present - body.sentences
    texts = [j for j in short if is_sentence(cells[j]) or cells[j].endswith(("?", "？", "}"))]
    return 2 * len(texts) > len(short)


def _are_types(cells: list[str], body: Body) -> bool:
    """Orange's types: a word for each column, or a list of its values. In data, c and d would come again."""
    if body.width < 2 or filled(cells) < len(body.used) or 2 * len(body.recurring(cells)) >= filled(cells):
        return False
    return all(cell in _TYPES or not cell or _lists_values(cell, j, body) for j, cell in enumerate(cells[: body.width]))


def _lists_values(cell: str, j: int, body: Body) -> bool:
    values = cell.split()
    return len(values) > 1 and not is_number_cell(cell) and 2 * sum(v in body.values[j] for v in values) >= len(values)


def declarations(rows: Sequence[Row], body: Body) -> tuple[tuple[int, ...], int | None, tuple[int, ...]]:
    """The columns that Orange's rows call discrete, the one that they call the class, and those with another role."""
    if not rows or not _are_types(types := rows[0][1][: body.width], body):
        return (), None, ()
    discrete = tuple(j for j, cell in enumerate(types) if cell in _DISCRETE or " " in cell)
    roles = rows[1][1] if len(rows) > 1 else []
    other_roles = tuple(j for j, cell in enumerate(roles) if cell in _ROLES and cell not in _CLASS_ROLES)
    return discrete, next((j for j, cell in enumerate(roles) if cell in _CLASS_ROLES), None), other_roles

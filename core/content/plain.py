"""Content as plain text, for a terminal."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from unicodedata import east_asian_width

from .elements import (
    GAP,
    Bar,
    Cell,
    Content,
    Element,
    Equation,
    Exp,
    Fold,
    Formula,
    Grid,
    Heading,
    Illustration,
    Matrix,
    Name,
    Ratio,
    ResultGrid,
    Rounded,
    Struck,
    Symbol,
    Term,
)
from .numbers import LONGEST_RESULT, LOWERED, RAISED, elided, entries, fraction, number
from .sums import round_terms

DIGITS = 6  # a terminal has the room, and its numbers get compared with other programs'
MATRIX_LIMIT = 8  # rows and columns of a matrix


def plain_text(content: Content) -> str:
    return "\n".join(line.rstrip() for element in content for line in _lines(element)).strip("\n") + "\n"


def cell_text(cell: Cell, digits: int = DIGITS) -> str:
    if cell is None:
        return "–"
    if isinstance(cell, Bar):
        return "█" * round(10 * cell.share) if cell.share > 0 else ""
    if isinstance(cell, tuple):
        return f"{cell[0]} → {number(cell[1], digits)}"
    terms = cell.terms if isinstance(cell, Equation) else [cell]
    return " ".join("".join(_term(term, digits)) for term in terms)


def cell_value(cell: Cell) -> object:
    """For a spreadsheet: a number keeps every digit, and a heading such as w_1 can be typed."""
    if isinstance(cell, Equation):
        cell = Equation([_spelt_out(term) if isinstance(term, Symbol) else term for term in cell.terms])
    if isinstance(cell, Equation | Exp | tuple):
        return cell_text(cell, 15)
    if cell is None or isinstance(cell, Bar):
        return ""
    return cell.value if isinstance(cell, Rounded) else cell


def is_text_column(cells: Sequence[Cell]) -> bool:
    """Whether it is of words, which stand to the left. A number may be a text too, such as 12.5% or < 0.001."""
    words = [cell for cell in cells if isinstance(cell, str) and re.search(r"[^\W\d_⁰¹²³⁴-⁹]", cell)]
    return bool(words) and all(cell is None or isinstance(cell, str) for cell in cells)


def _lines(element: Element) -> list[str]:
    if isinstance(element, Heading):
        return ["", f"{element.text}   {element.remark}"]
    if isinstance(element, Fold):
        inner_lines = [line for inner in element.elements for line in _lines(inner)]
        return [f"  {line}" for line in (element.title, *inner_lines)]
    if isinstance(element, Equation):
        columns = [_term(term, DIGITS) for term in round_terms(element.terms, DIGITS)]  # a matrix takes several lines
        return _align_columns([list(line) for line in zip_longest(*columns, fillvalue="")], " ")
    if isinstance(element, Illustration):
        return []
    if isinstance(element, Grid):
        return _grid_lines(element)
    if isinstance(element, Formula):
        return [f"  {element.latex}"]
    return [f"  {element.text}"]


def _grid_lines(grid: Grid) -> list[str]:
    longest = LONGEST_RESULT if isinstance(grid, ResultGrid) else 60
    rows = [grid.header]
    for row in elided(grid.rows, longest):
        rows.append(["⋮"] * len(grid.header) if row is None else row)
    return _align_columns([[cell_text(cell) for cell in row] for row in rows if row], "  ")


def _term(term: Term, digits: int) -> list[str]:
    """Its lines."""
    if isinstance(term, Matrix):
        cells = [list(map(str, row)) for row in entries(term, digits, MATRIX_LIMIT)]
        return [f"[{row[1:]} ]" for row in _align_columns(cells, "  ", first_left=False)]
    if isinstance(term, Symbol):
        return [_with_scripts(term)]
    if isinstance(term, Struck):
        return [f"~~{cell_text(Equation(term.terms), digits)}~~"]
    if isinstance(term, Ratio):
        return [fraction(term, digits)]
    if isinstance(term, Name):
        return [term.text]
    if isinstance(term, str):
        return [term.replace(GAP, "  ")]
    return [number(term, digits)]


def _with_scripts(symbol: Symbol) -> str:
    """Such as μ₁ᵀ, where Unicode has the characters; otherwise such as μ_ham."""
    if re.fullmatch("-?[0-9]*", symbol.below) and re.fullmatch("−?[0-9]*|T", symbol.above):
        return symbol.letter + symbol.below.translate(LOWERED) + symbol.above.translate(RAISED)
    return _spelt_out(symbol)


def _spelt_out(symbol: Symbol) -> str:
    text = symbol.letter
    if symbol.below:
        text += f"_{symbol.below}"
    if symbol.above:
        text += f"^{symbol.above}"
    return text


def _align_columns(rows: list[list[str]], gap: str, first_left: bool = True) -> list[str]:
    """To the right, but for the first."""
    widths = [max(map(text_width, column)) for column in zip(*rows, strict=True)]

    def pad(text: str, at: int) -> str:
        room = " " * (widths[at] - text_width(text))
        return text + room if at == 0 and first_left else room + text

    return ["  " + gap.join(pad(text, at) for at, text in enumerate(row)) for row in rows]


def text_width(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)

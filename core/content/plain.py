"""Content as plain text, for a terminal."""

from unicodedata import east_asian_width

from .elements import (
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
from .numbers import LONGEST_RESULT, elided, entries, fraction, number
from .sums import rounded

DIGITS = 6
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
    return " ".join("".join(_term(term, digits)) for term in (cell.terms if isinstance(cell, Equation) else [cell]))


def cell_value(cell: Cell) -> object:
    """For a spreadsheet: a number keeps every digit."""
    if isinstance(cell, Equation | Exp | tuple):
        return cell_text(cell, 15)
    if cell is None or isinstance(cell, Bar):
        return ""
    return cell.value if isinstance(cell, Rounded) else cell


def _lines(element: Element) -> list[str]:
    if isinstance(element, Heading):
        return ["", f"{element.text}   {element.remark}"]
    if isinstance(element, Fold):
        return [f"  {element.title}", *(f"  {line}" for inner in element.elements for line in _lines(inner))]
    if isinstance(element, Equation):
        parts = [_term(term, DIGITS) for term in rounded(element.terms, DIGITS)]
        return _aligned(
            [[part[at] if at < len(part) else "" for part in parts] for at in range(max(map(len, parts)))], " "
        )
    if isinstance(element, Illustration):
        return []
    if isinstance(element, Grid):
        longest = LONGEST_RESULT if isinstance(element, ResultGrid) else 60
        rows = [
            element.header,
            *(["⋮"] * len(element.header) if row is None else row for row in elided(element.rows, longest)),
        ]
        return _aligned([[cell_text(cell) for cell in row] for row in rows if row], "  ")
    return [f"  {element.latex if isinstance(element, Formula) else element.text}"]


def _term(term: Term, digits: int) -> list[str]:
    if isinstance(term, Matrix):
        rows = _aligned(
            [[str(entry) for entry in row] for row in entries(term, digits, MATRIX_LIMIT)], "  ", first_left=False
        )
        return [f"[{row[1:]} ]" for row in rows]
    if isinstance(term, Symbol):
        text = term.letter
        if term.below:
            text += f"_{term.below}"
        if term.above:
            text += f"^{term.above}"
        return [text]
    if isinstance(term, Struck):
        return [f"~~{cell_text(Equation(term.terms), digits)}~~"]
    if isinstance(term, Ratio):
        return [fraction(term, digits)]
    if isinstance(term, Name):
        return [term.text]
    return [term.replace("\t", "  ") if isinstance(term, str) else number(term, digits)]


def _aligned(rows: list[list[str]], gap: str, first_left: bool = True) -> list[str]:
    widths = [max(map(text_width, column)) for column in zip(*rows, strict=True)]

    def padded(text: str, at: int) -> str:
        room = " " * (widths[at] - text_width(text))
        return text + room if at == 0 and first_left else room + text

    return ["  " + gap.join(padded(text, at) for at, text in enumerate(row)) for row in rows]


def text_width(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)

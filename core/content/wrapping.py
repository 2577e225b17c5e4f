"""Breaks an equation into lines, since a line with a matrix in it cannot wrap by itself."""

from collections.abc import Sequence

from .elements import Matrix, Name, Ratio, Struck, Symbol, Term
from .numbers import entries, figure

_BREAK_BEFORE = ("=", "≈", "+", "−", "\t", "/", "·")


def unbroken(terms: Sequence[Term]) -> list[list[Term]]:
    """The runs that stay together: a line may break before a sign, or between two matrices."""
    pieces: list[list[Term]] = []
    for term in terms:
        after_matrix = isinstance(term, Matrix) and bool(pieces) and isinstance(pieces[-1][-1], Matrix)
        signed = isinstance(term, str) and term in _BREAK_BEFORE and bool(pieces) and pieces[-1][-1] != "="
        if not pieces or after_matrix or signed:
            pieces.append([])
        pieces[-1].append(term)
    return pieces


def wrapped(terms: Sequence[Term], room: float, digits: int, most: int) -> list[list[Term]]:
    """Lines of about `room` digits' width."""
    lines: list[list[Term]] = []
    used = 0.0
    for piece in unbroken(terms):
        width = sum(_width(term, digits, most) + 0.6 for term in piece)
        if not lines or (used + width > room and len(lines[-1]) > 1):
            lines.append([])
            used = 0.0
            if piece[0] == "\t":
                piece = piece[1:]
        lines[-1] += piece
        used += width
    return lines


def _width(term: Term, digits: int, most: int) -> float:
    if isinstance(term, Matrix):
        columns = zip(*entries(term, digits, most), strict=True)
        return 1.5 + sum(max(len(str(entry)) for entry in column) + 0.6 for column in columns)
    if isinstance(term, Struck):
        return sum(_width(part, digits, most) + 0.6 for part in term.terms)
    if isinstance(term, Symbol):
        return len(term.letter) + 0.7 * (len(term.below) + len(term.above))
    if isinstance(term, Name):
        return 0.85 * len(term.text)
    if isinstance(term, Ratio):
        return len(f"{term.numerator:g}/{term.denominator:g}")
    return len(term) if isinstance(term, str) else len(str(figure(term, digits)))

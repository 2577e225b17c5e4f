"""Rounds a line of arithmetic as a whole: a sum's terms get the same decimal places, and = becomes ≈ if need be."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from .elements import GAP, RELATIONS, SIGNS, Exp, Matrix, Ratio, Rounded, Struck, Term
from .numbers import entries, figure, fits_places, matrix_places, places_for, shows_exactly

_SPARE_PLACES = 3  # the most that a sum gains so as to show a small result


def rounded(terms: Sequence[Term], digits: int) -> list[Term]:
    """The terms as they are shown. Every renderer calls it, so content only ever writes = and unrounded numbers."""
    shown = list(terms)
    if sum(map(_is_number, shown)) < 2:
        return shown
    for statement in _split(shown, range(len(shown)), (GAP,)):
        sides = list(_split(shown, statement, RELATIONS))
        if any(sum(_is_number(shown[at]) for at in side) > 1 for side in sides):
            _share_places(shown, sides, digits)
            _mark_approximate(shown, sides, digits)
    return shown


def _is_number(term: Term) -> bool:
    if isinstance(term, Struck):
        return any(map(_is_number, term.terms))
    return type(term) is not str and isinstance(term, float | int | Matrix | Exp | Ratio | Rounded | Fraction)


def _is_one_of(term: Term, operators: Sequence[str]) -> bool:
    return isinstance(term, str) and term in operators


def _split(terms: Sequence[Term], span: range, operators: Sequence[str]) -> Iterator[range]:
    """The runs between those operators that are outside all brackets."""
    start, depth = span.start, 0
    for at in span:
        if isinstance(term := terms[at], str):
            depth += (term in ("(", "[")) - (term in (")", "]"))
            if depth == 0 and term in operators:
                yield range(start, at)
                start = at + 1
    yield range(start, span.stop)


def _share_places(terms: list[Term], sides: list[range], digits: int) -> None:
    """Factors of a product keep their own digits, since their sizes may differ widely."""
    addends: list[int] = []
    results: list[int] = []
    for side in sides:
        parts = [part for part in _split(terms, side, SIGNS) if part]
        alone = [_bare(terms, part) for part in parts]
        (addends if len(parts) > 1 else results).extend(at for at in alone if at is not None)
    matrices = {at: term for at in addends + results if isinstance(term := terms[at], Matrix)}
    if len(matrices.keys() & addends) > 1:
        needed = [places for matrix in matrices.values() if (places := matrix_places(matrix, digits)) is not None]
        if len(needed) == len(matrices) and max(needed) - min(needed) <= _SPARE_PLACES:
            for at, matrix in matrices.items():
                terms[at] = replace(matrix, places=max(needed))
    values = {at: value for at in addends + results if (value := _decimal(terms[at])) is not None}
    values = {at: value for at, value in values.items() if value or at in addends}  # a result of 0 stays bare
    if not values.keys() & addends or len(values) < 2 or all(isinstance(terms[at], int) for at in values):
        return
    least = places_for(max(map(abs, values.values())), digits)
    if least is None:
        return
    wanted = [places_for(values[at], digits) or 0 for at in results if values.get(at)]
    places = min(max([least, *wanted]), least + _SPARE_PLACES)
    places = next((n for n in range(places) if all(fits_places(value, n) for value in values.values())), places)
    for at, value in values.items():
        terms[at] = Rounded(value, places)


def _bare(terms: Sequence[Term], part: range) -> int | None:
    """The position of a term that stands alone, perhaps in brackets."""
    if len(part) == 3 and _is_one_of(terms[part[0]], "(") and _is_one_of(terms[part[2]], ")"):
        return part[1]
    return part[0] if len(part) == 1 else None


def _decimal(term: Term) -> float | None:
    if isinstance(term, Exp) and -9 < term.log < 13:
        return math.exp(term.log)
    return float(term) if isinstance(term, float | int) and math.isfinite(term) else None


def _mark_approximate(terms: list[Term], sides: list[range], digits: int) -> None:
    inexact = [any(_is_rounded(terms[at], digits) for at in side) for side in sides]
    for k, side in enumerate(sides[:-1]):
        # An equation in unknowns, such as a boundary's, keeps its = although its coefficients are rounded.
        arithmetic = all(isinstance(terms[at], str) or _is_number(terms[at]) for at in side)
        if _is_one_of(terms[side.stop], ("=",)) and (inexact[k + 1] or (inexact[k] and arithmetic)):
            terms[side.stop] = "≈"


def _is_rounded(term: Term, digits: int) -> bool:
    if isinstance(term, Struck):
        return any(_is_rounded(part, digits) for part in term.terms)
    if isinstance(term, Rounded):
        return not fits_places(term.value, term.places)
    if isinstance(term, Exp):
        return math.isfinite(term.log) and (abs(term.log) > 700 or _is_rounded(math.exp(term.log), digits))
    if isinstance(term, Matrix):
        return any(not shows_exactly(entry) for row in entries(term, digits, 12) for entry in row)
    return isinstance(term, float) and not shows_exactly(figure(term, digits))

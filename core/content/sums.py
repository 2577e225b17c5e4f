"""Rounds a line of arithmetic as a whole: a sum's terms get the same decimal places, and = becomes ≈ if need be."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from .elements import CLOSING, GAP, OPENING, RELATIONS, SIGNS, Exp, Matrix, Name, Precise, Rounded, Struck, Symbol, Term
from .numbers import entries, figure, fits_places, matrix_places, places_for, shows_exactly

_SPARE_PLACES = 3  # the most that a sum gains so as to show a small result


class _Statement(NamedTuple):
    """Positions among the terms of a statement that has arithmetic in it."""

    addends: list[int]  # numbers that stand alone in a sum
    results: list[int]  # numbers that are a whole side
    equals: list[tuple[int, list[int]]]  # each =, with the numbers whose rounding turns it into ≈


Outline = tuple[str | bool, ...]  # each term's operator, or else whether it is a number


def rounded(terms: Sequence[Term], digits: int) -> list[Term]:
    """The terms as they are shown. Every renderer calls it, so content only ever writes = and unrounded numbers."""
    shown = list(terms)
    for statement in _statements(_outline(shown)):
        _share_places(shown, statement, digits)
        for at, numbers in statement.equals:
            if any(_is_rounded(shown[number], digits) for number in numbers):
                shown[at] = "≈"
    return shown


def _outline(terms: Sequence[Term]) -> Outline:
    return tuple([term if isinstance(term, str) else _is_number(term) for term in terms])


def _is_number(term: Term) -> bool:
    return any(map(_is_number, term.terms)) if isinstance(term, Struck) else not isinstance(term, (str, Symbol, Name))


@lru_cache(maxsize=512)
def _statements(outline: Outline) -> list[_Statement]:
    statements = []
    for span in _split(outline, range(len(outline)), (GAP,)):
        sides = list(_split(outline, span, RELATIONS))
        numbers = [[at for at in side if outline[at] is True] for side in sides]
        if max(map(len, numbers)) < 2:
            continue
        statement = _Statement([], [], [])
        for side in sides:
            parts = [part for part in _split(outline, side, SIGNS) if part]
            alone = [at for part in parts if (at := _bare(outline, part)) is not None and outline[at] is True]
            (statement.addends if len(parts) > 1 else statement.results).extend(alone)
        for k, side in enumerate(sides[:-1]):
            # An equation in unknowns, such as a boundary's, keeps its = although its coefficients are rounded.
            arithmetic = all(outline[at] is not False for at in side)
            deciding = numbers[k + 1] + (numbers[k] if arithmetic else [])
            if outline[side.stop] == "=" and deciding:
                statement.equals.append((side.stop, deciding))
        statements.append(statement)
    return statements


def _split(outline: Outline, span: range, operators: Sequence[str]) -> Iterator[range]:
    """The runs between those operators that are outside all brackets."""
    start, depth = span.start, 0
    for at in span:
        depth += (outline[at] in OPENING) - (outline[at] in CLOSING)
        if depth == 0 and outline[at] in operators:
            yield range(start, at)
            start = at + 1
    yield range(start, span.stop)


def _bare(outline: Outline, part: range) -> int | None:
    """The position of a term that stands alone, perhaps in brackets."""
    if len(part) == 3 and (outline[part[0]], outline[part[2]]) == ("(", ")"):
        return part[1]
    return part[0] if len(part) == 1 else None


def _share_places(terms: list[Term], statement: _Statement, digits: int) -> None:
    """Factors of a product keep their own digits, since their sizes may differ widely."""
    addends, results = statement.addends, statement.results
    if len(addends + results) < 2:
        return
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
    precise = [term for at in values if isinstance(term := terms[at], Precise)]
    places = max([places, *(places_for(term, 1) or 0 for term in precise)])
    places = next((n for n in range(places) if all(fits_places(value, n) for value in values.values())), places)
    for at, value in values.items():
        terms[at] = Rounded(value, places)


def _decimal(term: Term) -> float | None:
    if isinstance(term, Exp) and -9 < term.log < 13:
        return math.exp(term.log)
    return float(term) if isinstance(term, float | int) and math.isfinite(term) else None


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

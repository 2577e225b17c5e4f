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

Outline = tuple[str | bool, ...]  # each term's operator, or else whether it is a number


class _Statement(NamedTuple):
    """Positions among the terms of a statement that has arithmetic in it."""

    addends: list[int]  # numbers that stand alone in a sum
    results: list[int]  # numbers that are a whole side
    equals: list[tuple[int, list[int]]]  # each =, with the numbers whose rounding turns it into ≈


def round_terms(terms: Sequence[Term], digits: int) -> list[Term]:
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
    if isinstance(term, Struck):
        return any(map(_is_number, term.terms))
    return not isinstance(term, (str, Symbol, Name))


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
            lone_terms = [_lone_term(outline, part) for part in parts]
            lone_numbers = [at for at in lone_terms if at is not None and outline[at] is True]
            if len(parts) > 1:
                statement.addends.extend(lone_numbers)
            else:
                statement.results.extend(lone_numbers)
        for k, side in enumerate(sides[:-1]):
            compared = list(numbers[k + 1])
            # An equation in unknowns, such as a boundary's, keeps its = although its coefficients are rounded.
            has_unknowns = any(outline[at] is False for at in side)
            if not has_unknowns:
                compared += numbers[k]
            if outline[side.stop] == "=" and compared:
                statement.equals.append((side.stop, compared))
        statements.append(statement)
    return statements


def _split(outline: Outline, span: range, operators: Sequence[str]) -> Iterator[range]:
    """The runs between those operators that are outside all brackets."""
    start = span.start
    depth = 0
    for at in span:
        depth += (outline[at] in OPENING) - (outline[at] in CLOSING)
        if depth == 0 and outline[at] in operators:
            yield range(start, at)
            start = at + 1
    yield range(start, span.stop)


def _lone_term(outline: Outline, part: range) -> int | None:
    """The position of a term that stands alone, perhaps in brackets."""
    if len(part) == 3 and (outline[part[0]], outline[part[2]]) == ("(", ")"):
        return part[1]
    return part[0] if len(part) == 1 else None


def _share_places(terms: list[Term], statement: _Statement, digits: int) -> None:
    """Gives a sum's terms and its result the same decimal places.

    Factors of a product keep their own digits, since their sizes may differ widely.
    """
    if len(statement.addends) + len(statement.results) >= 2:
        _share_among_matrices(terms, statement, digits)
        _share_among_numbers(terms, statement, digits)


def _share_among_matrices(terms: list[Term], statement: _Statement, digits: int) -> None:
    matrices = {}
    for at in statement.addends + statement.results:
        term = terms[at]
        if isinstance(term, Matrix):
            matrices[at] = term
    if len(matrices.keys() & statement.addends) < 2:
        return
    needed = []
    for matrix in matrices.values():
        places = matrix_places(matrix, digits)
        if places is None:
            return
        needed.append(places)
    if max(needed) - min(needed) <= _SPARE_PLACES:
        for at, matrix in matrices.items():
            terms[at] = replace(matrix, places=max(needed))


def _share_among_numbers(terms: list[Term], statement: _Statement, digits: int) -> None:
    values = {}
    for at in statement.addends + statement.results:
        value = _decimal(terms[at])
        if value is not None and (value or at in statement.addends):  # a result of 0 stays bare
            values[at] = value
    has_addend = not values.keys().isdisjoint(statement.addends)
    if not has_addend or len(values) < 2 or all(isinstance(terms[at], int) for at in values):
        return

    # As many places as the largest number needs, and a few more if a small result needs them.
    least = places_for(max(map(abs, values.values())), digits)
    if least is None:
        return
    for_results = [places_for(values[at], digits) or 0 for at in statement.results if values.get(at)]
    places = min(max([least, *for_results]), least + _SPARE_PLACES)
    for at in values:
        term = terms[at]
        if isinstance(term, Precise):
            places = max(places, places_for(term, 1) or 0)

    # No trailing zeros that all the numbers would share.
    for fewer in range(places):
        if all(fits_places(value, fewer) for value in values.values()):
            places = fewer
            break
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

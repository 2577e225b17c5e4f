"""Content as a document has it: with every fold open, nothing is said twice."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, takewhile

from .elements import GAP, Content, Element, Equation, Fold, Grid, same, unfolded
from .plain import plain_text

SHORT_EQUATION = 36  # characters, of one that can share a line in a fold
FOLD_WIDTH = 2 * SHORT_EQUATION + 30


def printed(content: Content) -> Content:
    """Without a summary that the folds under it give in full, or a fold that has been printed before."""
    kept: Content = []
    seen: list[Fold] = []
    for at, element in enumerate(content):
        if not isinstance(element, Fold):
            kept.append(element)
            continue
        if not (at and isinstance(content[at - 1], Fold)):
            folds = list(takewhile(lambda other: isinstance(other, Fold), content[at:]))
            del kept[len(kept) - _summary_length(kept, folds) :]
        if not any(_is_same_fold(element, earlier) for earlier in seen):
            seen.append(element)
            kept.append(replace(element, content=_with_lists_packed(element.elements)))
    return kept


def _summary_length(before: Content, folds: Content) -> int:
    """How many of the last elements the folds repeat: a table that was cut short, or all of a step's results."""
    detail = [element for element in unfolded(folds) if not isinstance(element, Fold)]
    if before and isinstance(before[-1], Grid):
        return int("⋯" in before[-1].header and bool(detail) and isinstance(detail[0], Grid))
    worked = [_ends(element) for element in detail if isinstance(element, Equation)]
    results = []
    for element in reversed(before):
        if not isinstance(element, Equation):
            break
        results.append(_ends(element))
    return len(results) if all(result in worked for result in results) else 0


def _ends(equation: Equation) -> tuple[str, str]:
    """What it finds, and the value."""
    terms = list(equation.terms)
    signs = [at for at, term in enumerate(terms) if isinstance(term, str) and term == "="] or [0]
    return plain_text([Equation(terms[: signs[0]])]), plain_text([Equation(terms[signs[-1] + 1 :])])


def _is_same_fold(first: Fold, second: Fold) -> bool:
    if first.title != second.title or len(first.elements) != len(second.elements):
        return False
    return all(map(same, first.elements, second.elements))


def _with_lists_packed(content: Content) -> Content:
    packed: Content = []
    for are_short, run in groupby(content, _is_short):
        elements = list(run)
        packed += packed_on_lines(elements, FOLD_WIDTH) if are_short else elements
    return packed


def _is_short(element: Element) -> bool:
    """One that goes on from the line above starts with its sign, and stays under that line."""
    if not isinstance(element, Equation) or isinstance(element.terms[0], str):
        return False
    return len(plain_text([element]).strip()) <= SHORT_EQUATION


def packed_on_lines(content: Sequence[Element], width: int) -> Content:
    """With as many equations on each line as fit in so many characters."""
    packed: Content = []
    for element in content:
        before = packed[-1] if packed else None
        if isinstance(before, Equation) and isinstance(element, Equation):
            both = replace(before, terms=[*before.terms, GAP, *element.terms])
            if printed_width(both) <= width:
                packed[-1] = both
                continue
        packed.append(element)
    return packed


def printed_width(element: Equation | Grid) -> int:
    """In characters, as a terminal would print it."""
    return max(map(len, plain_text([element]).splitlines()))

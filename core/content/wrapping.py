"""Breaks mathematics into lines: before a relation or a sign, as far out as fits, or else in a long product."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from .elements import CLOSING, GAP, OPENING, RELATIONS, SIGNS, Term, is_sign_of_number

# The ranks of a break, from the best. Each pair of brackets around it adds BRACKETED.
AT_GAP, AT_RELATION, AT_SIGN, BRACKETED = range(4)
LONG_PRODUCT = 4  # dots in an equation, from which a line may also start at one
SMALLEST = 0.8  # a line shrinks this far before it is broken inside brackets

_TOKENS = re.compile(r"\\[A-Za-z]+|\\.|\S", re.DOTALL)
_TEX_RELATIONS = {"=", "<", ">"} | {
    f"\\{name}"
    for name in ("approx", "le", "leq", "ge", "geq", "ne", "propto", "leftarrow", "Rightarrow", "iff", "implies")
}


class Break(NamedTuple):
    """A place where a line may start."""

    at: int
    rank: int


def term_breaks(terms: Sequence[Term]) -> list[Break]:
    breaks = [Break(0, AT_GAP)]
    depth = 0
    dots = sum(isinstance(term, str) and term == "·" for term in terms)
    for at, term in enumerate(terms):
        if not isinstance(term, str):
            continue
        depth = max(0, depth + (term in OPENING) - (term in CLOSING))
        if at == 0:
            continue
        if term == GAP and at + 1 < len(terms):
            breaks.append(Break(at + 1, AT_GAP))
        elif breaks[-1].at == at:
            continue
        elif term in RELATIONS:
            breaks.append(Break(at, AT_RELATION + BRACKETED * depth))
        elif term in SIGNS and not is_sign_of_number(terms, at):
            breaks.append(Break(at, AT_SIGN + BRACKETED * depth))
        elif term == "·" and dots >= LONG_PRODUCT:
            breaks.append(Break(at, AT_SIGN + BRACKETED * (depth + 1)))
    return breaks


def formula_breaks(latex: str) -> list[Break]:
    """Braces, environments and \\left…\\right are never broken, as their halves are not LaTeX."""
    breaks = [Break(0, AT_GAP)]
    groups = 0  # the open braces, environments and \left
    depth = 0  # the open brackets
    before = "="  # as after a relation, there is no break at the start
    for match in _TOKENS.finditer(latex):
        token = match.group()
        if token in ("\\\\", "&", r"\over", r"\choose", r"\color") and not groups:
            return breaks[:1]
        if token in ("{", r"\left", r"\begin"):
            groups += 1
        elif token in ("}", r"\right", r"\end"):
            groups -= 1
        if not groups and before != r"\right":
            if token in ("(", "[", r"\{"):
                depth += 1
            elif token in (")", "]", r"\}"):
                depth = max(0, depth - 1)
            rank = _rank_between(before, token, depth)
            if rank is not None:
                breaks.append(Break(match.start(), rank))
        before = token
    return breaks


def _rank_between(before: str, token: str, depth: int) -> int | None:
    """Of a break between two of TeX's tokens. None if there can be none."""
    if before in (r"\quad", r"\qquad") and not depth:
        return AT_GAP
    if before in _TEX_RELATIONS or before in ("(", "[", "^", "_", ",", "+", "-", r"\cdot", r"\not"):
        return None
    if token in _TEX_RELATIONS:
        return AT_RELATION + BRACKETED * depth
    if token in ("+", "-"):
        return AT_SIGN + BRACKETED * depth
    return None


def spans(breaks: Sequence[Break], length: int) -> list[slice]:
    """What lies between each break and the next."""
    return [slice(start, stop) for start, stop in pairwise([*(each.at for each in breaks), length])]


def lines(breaks: Sequence[Break], widths: Sequence[float], room: float, indent: float) -> list[list[int]]:
    """The pieces of each line. A line is wider than `room` only if it holds a piece that must stay whole."""
    found: list[list[int]] = [[]]
    used = 0.0

    def place(pieces: range) -> None:
        nonlocal used
        width = sum(widths[pieces.start : pieces.stop])
        rank = breaks[pieces.start].rank
        lone_symbol = len(found[-1]) == 1 and rank == AT_RELATION and used <= 2 * indent
        if used + width > room and found[-1] and not lone_symbol:
            found.append([])
            used = 0.0 if rank == AT_GAP else indent
        best = min((breaks[k].rank for k in pieces[1:]), default=None)
        if best is None or used + width <= (room if best < BRACKETED else room / SMALLEST):
            found[-1] += pieces
            used += width
            return
        starts = [pieces.start, *(k for k in pieces[1:] if breaks[k].rank == best), pieces.stop]
        for start, stop in pairwise(starts):
            place(range(start, stop))

    place(range(len(breaks)))
    return found

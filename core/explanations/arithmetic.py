"""Arithmetic that is written out. Fractions stay exact, and floats lose their rounding noise."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from ..content.elements import Content, Equation, Exp, Formula, Matrix, Paragraph, Precise, Ratio, Term
from ..fitting.noise import clean_product, clean_sum

Values = Any  # a number, a vector or a matrix, of fractions or of floats
Addend = tuple[Values, Sequence[Term]]  # one term of a sum: a coefficient, and what it multiplies


def is_exact(values: Values) -> bool:
    return np.asarray(values).dtype == object


def total(*terms: Values) -> Values:
    if all(map(is_exact, terms)):
        return sum(terms)
    return clean_sum(*(np.asarray(term, float) for term in terms))


def product(left: Values, right: Values) -> Values:
    if is_exact(left) and is_exact(right):
        return left @ right
    return clean_product(np.asarray(left, float), np.asarray(right, float))


def matrix_times(square: Values, vector: Values) -> Values:
    """A matrix, or the diagonal of one, times a vector."""
    return square * vector if square.ndim == 1 else product(square, vector)


def full_matrix(square: Values) -> Values:
    """A matrix, from itself or from its diagonal."""
    return np.diag(square) if square.ndim == 1 else square


def scalar(value: Values) -> float | Fraction:
    if isinstance(value, Precise):
        return value
    return Fraction(value) if is_exact(value) else float(value) + 0.0  # adding 0.0 turns -0.0 into 0.0


def as_term(values: Values, resolution: Values = None, diagonal: bool = False) -> Term:
    """With one feature, a vector or a matrix is a plain number."""
    array = np.asarray(values)
    if array.size == 1 and resolution is not None:
        return Precise(array.item(), resolution.item())
    if array.size == 1:
        return Fraction(array.flat[0]) if is_exact(array) else scalar(array.flat[0])
    return Matrix(array + (Fraction(0) if is_exact(array) else 0.0), resolution, diagonal)


def square_term(square: Values) -> Term:
    return as_term(square, diagonal=square.ndim == 1)


def bracket_negative(term: Term) -> list[Term]:
    """A negative number takes brackets after a sign."""
    return ["(", term, ")"] if isinstance(term, int | float | Fraction) and term < 0 else [term]


def times(*factors: Term) -> list[Term]:
    """Matrices stand side by side, and numbers have a dot between them."""
    terms: list[Term] = []
    for factor in factors:
        if terms and not isinstance(factor, Matrix):
            terms.append("·")
        terms += bracket_negative(factor)
    return terms


def quotient(above: Values, below: Values) -> list[Term]:
    """Each takes brackets if it is negative, or is itself a fraction."""

    def operand(value: Values) -> list[Term]:
        number = value if isinstance(value, Exp | Matrix) else scalar(value)
        return (
            ["(", number, ")"] if isinstance(number, Fraction) and number.denominator > 1 else bracket_negative(number)
        )

    return [*operand(above), "/", *operand(below)]


def divided(term: Term, count: int) -> list[Term]:
    """As a book writes it: 1/n before a vector or a matrix, and a number over n."""
    return [Ratio(1, count), term] if isinstance(term, Matrix) else [term, "/", count]


def add_up(addends: Iterable[Sequence[Term]]) -> list[Term]:
    terms: list[Term] = []
    for addend in addends:
        if terms:
            terms += ["+", *bracket_negative(addend[0]), *addend[1:]]
        else:
            terms += addend
    return terms


def dot_product(left: Values, right: Values) -> list[Term]:
    return add_up(times(scalar(a), scalar(b)) for a, b in zip(left, right, strict=True))


def with_sign(part: Addend) -> list[Term]:
    """A term with its + or −. A coefficient of 1 is not written."""
    value, factors = part
    size: list[Term] = [] if factors and abs(value) == 1 else [scalar(abs(value))]
    return ["−" if value < 0 else "+", *size, *factors]


def sum_terms(parts: Iterable[Addend]) -> list[Term]:
    """A sum, without the terms that are 0."""
    terms = [term for part in parts if part[0] for term in with_sign(part)]
    if not terms:
        return [0]
    if terms[0] == "−" and len(terms) > 1 and isinstance(terms[1], float | Fraction):
        return [-terms[1], *terms[2:]]
    return terms[1:] if terms[0] == "+" else terms


def equal(*sides: Term | list[Term]) -> Equation:
    """The sides with = between them, but for any that is empty or only repeats the one before."""
    terms: list[Term] = []
    last: list[Term] = []
    for side in sides:
        side_terms = side if isinstance(side, list) else [side]
        repeats = side_terms == last and list(map(_kind, side_terms)) == list(map(_kind, last))
        if repeats or not side_terms:
            continue
        if terms:
            terms.append("=")
        terms += side_terms
        last = side_terms
    return Equation(terms)


def _kind(term: Term) -> type:
    """1/2 equals 0.5, but is shown differently."""
    return float if isinstance(term, float) else type(term)


def explain(words: str, *lines: str | Equation) -> Content:
    """What a line of algebra does, and then the line. A text is a formula in LaTeX."""
    return [Paragraph(words), *(Formula(line) if isinstance(line, str) else line for line in lines)]

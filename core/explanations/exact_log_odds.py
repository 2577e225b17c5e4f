"""w, b and the boundary in fractions."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from ..content.elements import Cell, Content, Equation, Grid, Matrix, Term
from ..fitting.problems.exact import ExactModel, WithLogs
from ..language import _
from .in_fractions import ln, log_terms, with_decimal
from .notation import GAP, A, B, W, monomials, signed, variable

Part = tuple[Fraction, Sequence[Term]]


def exact_coefficients(exact: ExactModel, features: Sequence[str], first: int, second: int) -> Content:
    z = exact.log_odds(first, second)
    content: Content = [] if z.A is None else [Equation([A, "=", Matrix(z.A)])]
    bias: list[Term] = [B, "=", *with_decimal(z.b)]
    if exact.tables:
        weights = exact.weights(first, second)
        rows: list[list[Cell]] = [[name, Equation(log_terms(w))] for name, w in zip(features, weights, strict=True)]
        return [*content, Grid([_("Feature"), Equation([W])], rows), Equation(bias)]
    return [*content, Equation([W, "=", Matrix(z.w), GAP, *bias])]


def exact_polynomial(exact: ExactModel, features: Sequence[str], first: int, second: int) -> list[Term]:
    """z written out, without the terms that are 0."""
    z = exact.log_odds(first, second)
    parts: list[Part] = [] if z.A is None else list(monomials(z.A, features))
    for name, weight in zip(features, exact.weights(first, second), strict=True):
        parts += _parts(weight, [variable(name)])
    return signed([*parts, *_parts(z.b, [])]) or [0]


def _parts(number: WithLogs, factors: list[Term]) -> list[Part]:
    parts: list[Part] = [(number.rational, factors)] if number.rational else []
    return [*parts, *((factor, [*factors, *ln(argument)]) for factor, argument in number.logs)]

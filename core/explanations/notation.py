"""The symbols that stand for a model's numbers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from ..arrays import Floats
from ..caching import cached_property
from ..content.elements import Cell, Content, Equation, Exp, Grid, Matrix, Name, Precise, Ratio, Symbol, Term
from ..content.numbers import elided
from ..fitting.model import Model
from ..fitting.noise import clean_matrix, clean_mean
from ..fitting.problems.exact import ExactModel, Fractions, WithLogs
from ..language import _
from ..models.bayes import prior_weights
from ..models.covariance import Covariance
from ..models.quadratic import Quadratic
from .digits import Digits
from .fractions import fractions_of, ln, log_terms, with_decimal

W, B, A, Z, X = (
    Symbol("w", mark="arrow"),
    Symbol("b", mark="boundary"),
    Symbol("A"),
    Symbol("z", mark="map"),
    Symbol("x", mark="probe"),
)
SIGMA = Symbol("Σ", mark="ellipse")
GAP = "\t"
NARROW = 4  # the features that fit side by side in a panel


@dataclass(frozen=True)
class Notation:
    """Short, plain class names serve as subscripts; any others are numbered."""

    model: Model

    @cached_property
    def numbered(self) -> bool:
        return not all(len(name) <= 6 and name.removeprefix("-").isalnum() for name in self.model.classes)

    @property
    def shared(self) -> bool:
        """Whether the classes have one Σ, which then needs no subscript."""
        return bool(self.model.settings_used.get("pooling", self.model.spec.shared) == 1)

    def _number(self, k: int) -> int:
        """Of two classes the positive one is 1, as it is in the formulas."""
        return self.model.pair.index(k) + 1 if len(self.model.classes) == 2 else k + 1

    def tag(self, k: int) -> str:
        return str(self._number(k)) if self.numbered else self.model.classes[k]

    def title(self, k: int) -> str:
        return f"{self._number(k)}. {self.model.classes[k]}" if self.numbered else self.model.classes[k]

    def mean(self, k: int, above: str = "") -> Symbol:
        return Symbol("μ", self.tag(k), above, f"mean:{k}")

    def sigma(self, k: int, above: str = "") -> Symbol:
        return Symbol("Σ", self.tag(k), above, f"ellipse:{k}")

    def count(self, k: int) -> Symbol:
        return Symbol("n", self.tag(k), mark=f"points:{k}")

    def prior(self, k: int) -> Name:
        return Name(f"P({self.tag(k)})")

    def posterior(self, k: int) -> Name:
        return Name(f"P({self.tag(k)} | x)")


def covariance_matrix(covariance: Covariance) -> Matrix:
    return (
        Matrix(covariance.variances, diagonal=True) if covariance.diagonal else Matrix(clean_matrix(covariance.matrix))
    )


def mean_vector(mean: Floats, covariance: Covariance) -> Matrix:
    """A mean shows enough digits to be placed within a fifth of its class's spread."""
    return Matrix(clean_mean(mean, covariance), np.sqrt(covariance.variances) / 5)


def prior_ratio(model: Model, k: int) -> Ratio | Fraction | float:
    """A prior as the fraction that it came from, unless rows without a class had a share in it."""
    if exact := fractions_of(model):
        return Fraction(exact.priors[k])
    if model.spec.unlabelled and model.bayes:
        return float(model.bayes.priors[k])
    weights = prior_weights(model.spec, model.classes, np.array(model.counts))
    return Ratio(float(weights[k]), float(weights.sum()))


def sigmoid_line(z: float) -> Equation:
    exponent: list[Term] = ["exp", "(", -z, ")"]
    return Equation([Name("σ(z)"), "=", 1, "/", "(", 1, "+", *exponent, ")", "=", Exp(-float(np.logaddexp(0, -z)))])


def joined(terms: Sequence[Term], operator: str, most: int) -> list[Term]:
    """With the operator between them, and dots for what is too much."""
    return [part for term in elided(terms, most) for part in (operator, "⋯" if term is None else term)][1:]


def signed(parts: Sequence[tuple[float | Fraction, Sequence[Term]]]) -> list[Term]:
    """A sum of coefficients and what each multiplies, with the signs between them. An exact 1 is left unsaid."""
    terms: list[Term] = []
    for given, factors in parts:
        value = given if isinstance(given, Fraction | Precise) else float(given)
        sign = ["−"] if value < 0 else ["+"] if terms else []
        if isinstance(value, Fraction) and abs(value) == 1 and factors and factors[0] != "·":
            terms += [*sign, *factors]
        else:
            terms += [*sign, -value if value < 0 else value, *factors] if terms else [value, *factors]
    return terms


def variable(feature: str) -> Name:
    return Name(feature if feature.isidentifier() else f"({feature})")


def monomials(
    square: Floats | Fractions, features: Sequence[str], digits: Digits | None = None
) -> list[tuple[Any, Sequence[Term]]]:
    """The terms of xᵀAx that are not 0. Fractions need no `digits`."""
    names = list(map(variable, features))
    parts: list[tuple[Any, Sequence[Term]]] = []
    for i, j in combinations_with_replacement(range(len(names)), 2):
        if not square[i, j]:
            continue
        coefficient = square[i, i] if i == j else 2 * square[i, j]
        if digits:
            coefficient = digits.product_weight(coefficient, i, j)
        factors = [Name(f"{names[i].text}²")] if i == j else [names[i], names[j]]
        parts.append((coefficient, factors))
    return parts


def polynomial(function: Quadratic, features: Sequence[str], digits: Digits, most: int = 6) -> list[Term]:
    """xᵀAx + w·x + b written out, with a gap for what is too long."""
    parts = [] if function.A is None else monomials(function.matrix, features, digits)
    parts += [(weight, [variable(name)]) for weight, name in zip(digits.weights(function.w), features, strict=True)]
    b = digits.constant(function.b)
    if len(parts) <= most:
        return signed([*parts, (b, [])])
    return [*signed(parts[: most - 1]), "+", "⋯", "−" if b < 0 else "+", abs(b)]


# w, b and the boundary in fractions.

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

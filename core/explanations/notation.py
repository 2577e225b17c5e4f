"""The symbols that stand for a model's numbers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np

from ..arrays import Floats
from ..caching import cached_property
from ..content.elements import Equation, Exp, Matrix, Name, Precise, Symbol, Term
from ..content.numbers import elided
from ..fitting.model import Model
from ..fitting.noise import clean_matrix, clean_mean
from ..fitting.problems.exact import Fractions
from ..models.covariance import Covariance
from ..models.quadratic import Quadratic
from .arithmetic import Addend
from .digits import Digits

W = Symbol("w", mark="arrow")
B = Symbol("b", mark="boundary")
A = Symbol("A")
Z = Symbol("z", mark="map")
X = Symbol("x", mark="probe")
XT = Symbol("x", above="T")
SIGMA = Symbol("Σ", mark="ellipse")
MOST_ACROSS = 4  # the features that fit side by side in a panel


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

    def likelihood(self, k: int) -> Name:
        return Name(f"p(x | {self.tag(k)})")

    def posterior(self, k: int) -> Name:
        return Name(f"P({self.tag(k)} | x)")

    def log_odds(self, first: int, second: int) -> list[Term]:
        return ["ln", "[", self.posterior(first), "/", self.posterior(second), "]"]


def covariance_matrix(covariance: Covariance) -> Matrix:
    if covariance.diagonal:
        return Matrix(covariance.variances, diagonal=True)
    return Matrix(clean_matrix(covariance.matrix))


def mean_vector(mean: Floats, covariance: Covariance) -> Matrix:
    """A mean shows enough digits to be placed within a fifth of its class's spread."""
    return Matrix(clean_mean(mean, covariance), np.sqrt(covariance.variances) / 5)


def sigmoid_line(z: float) -> Equation:
    exponent: list[Term] = ["exp", "(", -z, ")"]
    return Equation([Name("σ(z)"), "=", 1, "/", "(", 1, "+", *exponent, ")", "=", Exp(-float(np.logaddexp(0, -z)))])


def join_terms(terms: Sequence[Term], operator: str, most: int) -> list[Term]:
    """With the operator between them, and dots for what is too much."""
    line: list[Term] = []
    for term in elided(terms, most):
        if line:
            line.append(operator)
        line.append("⋯" if term is None else term)
    return line


def signed_sum(parts: Sequence[Addend]) -> list[Term]:
    """A sum of coefficients and what each multiplies, with the signs between them. An exact 1 is not written."""
    terms: list[Term] = []
    for coefficient, factors in parts:
        value = coefficient if isinstance(coefficient, Fraction | Precise) else float(coefficient)
        if isinstance(value, Fraction) and abs(value) == 1 and factors and factors[0] != "·":
            if terms or value < 0:
                terms.append("−" if value < 0 else "+")
        elif not terms:
            terms.append(value)
        elif value < 0:
            terms += ["−", -value]
        else:
            terms += ["+", value]
        terms += factors
    return terms


def variable(feature: str) -> Name:
    return Name(feature if feature.isidentifier() else f"({feature})")


def monomials(square: Floats | Fractions, features: Sequence[str], digits: Digits | None = None) -> list[Addend]:
    """The terms of xᵀAx that are not 0. Fractions need no `digits`."""
    names = list(map(variable, features))
    parts: list[Addend] = []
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
        return signed_sum([*parts, (b, [])])
    return [*signed_sum(parts[: most - 1]), "+", "⋯", "−" if b < 0 else "+", abs(b)]

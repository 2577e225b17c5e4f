"""The symbols that stand for a model's numbers, classes and features. Every page takes them from here.

They are terms of equations, such as μ_ham. The letters that differ from book to book come from content/symbols.py.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np

from ..arrays import Floats
from ..caching import cached_property
from ..content.elements import Equation, Exp, Name, Precise, Symbol, Term
from ..content.numbers import LOWERED, class_symbol, elided, feature_symbol
from ..content.symbols import Symbols
from ..fitting.model import Model
from ..fitting.noise import clean_matrix, clean_mean
from ..fitting.problems.exact import Fractions
from ..models.covariance import Covariance
from ..models.quadratic import Quadratic
from .arithmetic import Addend, as_term
from .digits import Digits

W = Symbol("w", mark="arrow")
B = Symbol("b", mark="boundary")
A = Symbol("A")
Z = Symbol("z", mark="map")
X = Symbol("x", mark="probe")
XT = Symbol("x", above="T")
SIGMA = Symbol("Σ", mark="ellipse")
MOST_ACROSS = 4  # the features that fit side by side in a panel
_POWERS = {"": "", "²": "2", "³": "3"}


@dataclass(frozen=True)
class Notation:
    """Short, plain class names stand in equations, as in P(ham) and μ_ham. Any others are numbered: P(C₁) and μ₁."""

    model: Model

    @cached_property
    def numbered(self) -> bool:
        """In our own notation, never if that would give a class whose name is a number some other number."""
        if self.model.symbols.numbers_classes:
            return True
        names = self.model.classes
        if all(len(name) <= 6 and name.removeprefix("-").isalnum() for name in names):
            return False
        return all(class_symbol(name) == name or name == str(self._number(k)) for k, name in enumerate(names))

    @property
    def shared(self) -> bool:
        """Whether the classes have one Σ, which then needs no subscript."""
        return bool(self.model.settings_used.get("pooling", self.model.spec.shared) == 1)

    def _number(self, k: int) -> int:
        """In our own notation the positive one of two classes is 1, as it is in the formulas."""
        if len(self.model.classes) == 2 and not self.model.symbols.numbers_classes:
            return self.model.pair.index(k) + 1
        return k + 1

    def tag(self, k: int) -> str:
        return str(self._number(k)) if self.numbered else self.model.classes[k]

    def symbol(self, k: int) -> str:
        """The class itself, as an event."""
        return self.model.symbols.indexed(self.tag(k))

    def has_numbers(self, pair: tuple[int, int]) -> bool:
        """Whether both classes go by numbers, which can then be the indices of a general formula."""
        if len(self.model.classes) < 2:
            return False
        return all(class_symbol(self.tag(k)) != self.tag(k) for k in pair)

    def symbols_for(self, pair: tuple[int, int]) -> Symbols:
        """For the general formulas about a pair. Classes that go by their names are 1 and 2 there."""
        if not self.has_numbers(pair):
            return self.model.symbols
        return replace(self.model.symbols, pair_indices=(self.tag(pair[0]), self.tag(pair[1])))

    def title(self, k: int) -> str:
        name = self.model.classes[k]
        if self.numbered and name.translate(LOWERED) != self.symbol(k):
            return f"{name} ({self.symbol(k)})"
        return name

    def mean(self, k: int, above: str = "") -> Symbol:
        return Symbol("μ", self.tag(k), above, f"mean:{k}")

    def sigma(self, k: int, above: str = "") -> Symbol:
        return Symbol("Σ", self.tag(k), above, f"ellipse:{k}")

    def count(self, k: int) -> Symbol:
        return Symbol("n", self.tag(k), mark=f"points:{k}")

    def prior(self, k: int) -> Name:
        return Name(f"P({self.symbol(k)})")

    def likelihood(self, k: int) -> Name:
        return Name(f"p(x | {self.symbol(k)})")

    def posterior(self, k: int) -> Name:
        return Name(f"P({self.symbol(k)} | x)")

    def given(self, event: str, k: int) -> Name:
        """The probability of an event within class k."""
        return Name(f"P({event} | {self.symbol(k)})")

    def log_odds(self, first: int, second: int) -> list[Term]:
        return ["ln", "[", self.posterior(first), "/", self.posterior(second), "]"]


def covariance_matrix(covariance: Covariance) -> Term:
    if covariance.diagonal:
        return as_term(covariance.variances, diagonal=True)
    return as_term(clean_matrix(covariance.matrix))


def mean_vector(mean: Floats, covariance: Covariance) -> Term:
    """A mean shows enough digits to be placed within a fifth of its class's spread."""
    return as_term(clean_mean(mean, covariance), np.sqrt(covariance.variances) / 5)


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


@lru_cache(maxsize=1024)
def is_indexed(feature: str) -> bool:
    """Whether it has a name such as x1."""
    return re.fullmatch("x[0-9]+", feature) is not None


def variable(feature: str) -> list[Term]:
    """A feature as factors of a product. The derived feature x1²·x2 has two."""
    return list(_factors(feature))


@lru_cache(maxsize=1024)
def _factors(feature: str) -> tuple[Term, ...]:
    factors = [re.fullmatch("x([0-9]+)([²³]?)", factor) for factor in feature.split("·")]
    symbols = tuple(Symbol("x", found[1], _POWERS[found[2]]) for found in factors if found)
    if len(symbols) == len(factors):
        return symbols
    return (Name(feature if feature.isidentifier() else f"({feature_symbol(feature)})"),)


def _squared(feature: str) -> list[Term]:
    if is_indexed(feature):
        return variable(f"{feature}²")
    return [Name(f"{feature}²" if feature.isidentifier() else f"({feature_symbol(feature)})²")]


def monomials(square: Floats | Fractions, features: Sequence[str], digits: Digits | None = None) -> list[Addend]:
    """The terms of xᵀAx that are not 0. Fractions need no `digits`."""
    parts: list[Addend] = []
    for i, j in combinations_with_replacement(range(len(features)), 2):
        if not square[i, j]:
            continue
        coefficient = square[i, i] if i == j else 2 * square[i, j]
        if digits:
            coefficient = digits.product_weight(coefficient, i, j)
        factors = _squared(features[i]) if i == j else [*variable(features[i]), *variable(features[j])]
        parts.append((coefficient, factors))
    return parts


def polynomial(function: Quadratic, features: Sequence[str], digits: Digits, most: int = 6) -> list[Term]:
    """xᵀAx + w·x + b written out, with a gap for what is too long."""
    digits = digits.for_function(function)
    parts = [] if function.A is None else monomials(function.matrix, features, digits)
    parts += [(weight, variable(name)) for weight, name in zip(digits.weights(function.w), features, strict=True)]
    b = digits.constant(function.b)
    if len(parts) <= most:
        return signed_sum([*parts, (b, [])])
    return [*signed_sum(parts[: most - 1]), "+", "⋯", "−" if b < 0 else "+", abs(b)]

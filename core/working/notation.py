"""The symbols that stand for a model's numbers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..models.covariance import Covariance
from ..models.estimate import Form
from ..models.model import Model
from ..sheets.blocks import Matrix, Name, Symbol, Term

W, B, A, Z, X = (
    Symbol("w", mark="arrow"),
    Symbol("b", mark="boundary"),
    Symbol("A"),
    Symbol("z", mark="map"),
    Symbol("x"),
)
SIGMA = Symbol("Σ", mark="ellipse")
GAP = "\t"


@dataclass(frozen=True)
class Notation:
    """Short class names serve as subscripts; long ones are numbered."""

    model: Model

    @property
    def numbered(self) -> bool:
        return max(map(len, self.model.classes)) > 6

    def tag(self, k: int) -> str:
        return str(k + 1) if self.numbered else self.model.classes[k]

    def title(self, k: int) -> str:
        return f"{k + 1}. {self.model.classes[k]}" if self.numbered else self.model.classes[k]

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
    return Matrix(covariance.values, diagonal=covariance.diagonal)


def mean_vector(mean: Floats, covariance: Covariance) -> Matrix:
    """A mean shows enough digits to be placed within a fifth of its class's spread."""
    return Matrix(mean, np.sqrt(covariance.variances) / 5)


def signed(parts: Sequence[tuple[float, Sequence[Term]]]) -> list[Term]:
    """A sum of coefficients and what each multiplies, with the signs between them."""
    terms: list[Term] = []
    for value, factors in parts:
        terms += ["−" if value < 0 else "+", abs(float(value)), *factors] if terms else [float(value), *factors]
    return terms


def polynomial(form: Form, features: Sequence[str], most: int = 6) -> list[Term]:
    """xᵀAx + w·x + b written out, with a gap for what is too long."""
    names = [Name(name if name.isidentifier() else f"({name})") for name in features]
    parts: list[tuple[float, Sequence[Term]]] = []
    if form.A is not None:
        square = np.diag(form.A) if form.A.ndim == 1 else form.A
        for i, j in zip(*np.triu_indices(len(names)), strict=True):
            if square[i, j]:
                parts.append(
                    (square[i, i], [Name(f"{names[i].text}²")]) if i == j else (2 * square[i, j], [names[i], names[j]])
                )
    parts += [(weight, [name]) for weight, name in zip(form.w, names, strict=True)]
    if len(parts) <= most:
        return signed([*parts, (form.b, [])])
    return [*signed(parts[: most - 1]), "+", "⋯", "−" if form.b < 0 else "+", abs(form.b)]

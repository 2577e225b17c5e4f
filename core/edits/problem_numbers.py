"""The numbers of a problem, one entry at a time, as they are typed or dragged."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Literal, NamedTuple

from ..data.conversion import typed_fraction
from ..data.numbers import number_name
from ..document import Document
from ..fitting.problems.problem import GivenProblem
from ..language import _
from ..notices import Notice, Refusal
from .problem_shape import one_covariance, problem_of, replaced, with_problem

Kind = Literal["prior", "mean", "covariance", "probability"]


class Group(NamedTuple):
    """Entries that are valid or not together: all the priors, a μ, a Σ, or a class's probabilities for a feature."""

    kind: Kind
    k: int = 0
    feature: int = 0


class Entry(NamedTuple):
    kind: Kind
    k: int  # the class
    i: int = 0  # the feature
    j: int = 0  # the second feature in Σ, or the value of a category

    @property
    def group(self) -> Group:
        return Group(self.kind, 0 if self.kind == "prior" else self.k, self.i if self.kind == "probability" else 0)

    @property
    def mirror(self) -> Entry:
        """The entry that must equal this one, which may be itself."""
        return self._replace(i=self.j, j=self.i) if self.kind == "covariance" else self

    def value(self, problem: GivenProblem) -> Fraction:
        own = problem.classes[self.k]
        if self.kind == "prior":
            return own.prior
        if self.kind == "mean":
            return own.mean[self.i]
        return (own.covariance if self.kind == "covariance" else own.probabilities)[self.i][self.j]

    def title(self, problem: GivenProblem) -> str:
        name, feature = problem.classes[self.k].name, problem.features[self.i]
        if self.kind == "prior":
            return _("Prior of {name}").format(name=name)
        if self.kind == "mean":
            return f"μ({feature} | {name})"
        if self.kind == "covariance":
            return f"Σ({feature}, {problem.features[self.j]} | {name})"
        return f"P({feature} = {problem.levels[self.i][self.j]} | {name})"


def entry_count(problem: GivenProblem) -> int:
    size = len(problem.features)
    return len(problem.classes) * (1 + (sum(map(len, problem.levels)) or size + size**2))


def set_numbers(document: Document, numbers: Mapping[Entry, Fraction]) -> Document:
    """Σ stays symmetric, and shared if it is. Numbers that make no valid problem are refused."""
    problem, shared = problem_of(document), one_covariance(document)
    classes = list(problem.classes)
    for (kind, k, i, j), value in numbers.items():
        own = classes[k]
        if kind == "prior":
            classes[k] = replace(own, prior=value)
        elif kind == "mean":
            classes[k] = replace(own, mean=replaced(own.mean, i, value))
        elif kind == "probability":
            tables = own.probabilities
            classes[k] = replace(own, probabilities=replaced(tables, i, replaced(tables[i], j, value)))
        else:
            matrix = replaced(own.covariance, i, replaced(own.covariance[i], j, value))
            matrix = replaced(matrix, j, replaced(matrix[j], i, value))
            for other in range(len(classes)) if shared else (k,):
                classes[other] = replace(classes[other], covariance=matrix)
    return with_problem(document, replace(problem, classes=tuple(classes)))


def enter(document: Document, typed: Mapping[Entry, str]) -> tuple[Document, dict[Group, Notice]]:
    """Takes each group of typed entries that is valid, and gives the refusal of each that is not."""
    problem, refusals = problem_of(document), {}
    for group in dict.fromkeys(entry.group for entry in typed):
        try:
            own = {entry: text for entry, text in typed.items() if entry.group == group}
            numbers = {entry: typed_fraction(text, entry.title(problem)) for entry, text in own.items()}
            document = set_numbers(document, numbers)
        except Refusal as refusal:
            refusals[group] = refusal.notice
    return document, refusals


def entry_text(value: Fraction, fractions: bool = False) -> str:
    """Exactly the value: as a decimal if that ends soon, unless fractions are asked for, and else as a fraction."""
    decimal = number_name(float(value))
    return decimal if Fraction(decimal) == value and not fractions else str(value)

"""Edits to a problem whose distributions are given."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import count
from typing import Literal, NamedTuple, TypeVar

import numpy as np

from ...data.conversion import typed_fraction
from ...data.dataset import Dataset
from ...data.numbers import number_name
from ...fitting.problems.checks import check_problem
from ...fitting.problems.problem import GivenClass, GivenGaussian, GivenProblem, Vector, shares_of
from ...language import N_, _
from ...notices import Notice, Refusal
from ..document import Document, ProblemDocument, View
from .names import with_names
from .settings import set_spec


def problem_document(problem: GivenProblem) -> Document:
    check_problem(problem)
    return ProblemDocument(problem.dataset(), problem=problem)


def problem_view(problem: GivenProblem) -> View:
    """With equal scales, so that Σ = I is a circle, unless the first two features differ too much in range."""
    if problem.levels or len(problem.features) < 2:
        return View()
    means = np.array([own.mean[:2] for own in problem.classes], float)
    reach = 3 * np.sqrt(np.array([[own.covariance[j][j] for j in (0, 1)] for own in problem.classes], float))
    ranges = (means + reach).max(axis=0) - (means - reach).min(axis=0)
    return View(equal_scales=bool(ranges.max() <= 4 * ranges.min()))


# From a problem to data that was drawn from it.


def with_samples(document: Document, samples: Dataset) -> Document:
    """The samples take the problem's place and remember it. The model is the one that the problem belongs to."""
    problem = problem_of(document)
    truth = {own.name: own for own in problem.classes if own.prior}
    drawn = replace(document.holding(samples), exercise=None, truth=truth)
    if problem.levels:
        return set_spec(drawn, model="naive-bayes")
    return set_spec(drawn, model="gaussian", shared=problem.shared)


# The numbers of a problem, one entry at a time, as they are typed or dragged.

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
            classes[k] = own.with_mean(replaced(own.mean, i, value))
        elif kind == "probability":
            tables = own.probabilities
            classes[k] = replace(own, probabilities=replaced(tables, i, replaced(tables[i], j, value)))
        else:
            matrix = replaced(own.covariance, i, replaced(own.covariance[i], j, value))
            matrix = replaced(matrix, j, replaced(matrix[j], i, value))
            for other in range(len(classes)) if shared else (k,):
                classes[other] = classes[other].with_covariance(matrix)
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


# Starts a problem, and adds, removes and names its features and their values. A valid problem stays valid.

T = TypeVar("T")
ZERO, HALF, ONE = Fraction(0), Fraction(1, 2), Fraction(1)


def new_problem() -> Document:
    problem = _gaussians(("1", "2"), (HALF, HALF))
    return ProblemDocument(problem.dataset(), problem=problem)


def problem_of(document: Document) -> GivenProblem:
    assert isinstance(document, ProblemDocument)
    return document.problem


def one_covariance(document: Document) -> bool:
    """Whether a change to one class's Σ is a change to all."""
    return problem_of(document).one_covariance and problem_of(document).shared


def with_problem(document: Document, problem: GivenProblem) -> Document:
    """For a problem with the document's classes, which keep their colours."""
    if problem == problem_of(document):
        return document
    check_problem(problem)
    changed = document.holding(document.dataset, problem)
    dataset = problem.dataset()
    if dataset.columns == document.dataset.columns:
        return changed
    return with_names(changed, replace(dataset, classes=document.dataset.classes))


def share_covariance(document: Document, shared: bool) -> Document:
    """Sharing gives every class the first one's Σ."""
    problem = problem_of(document)
    if shared:
        first = problem.classes[0].covariance
        problem = replace(problem, classes=tuple(own.with_covariance(first) for own in problem.classes))
    return with_problem(document, replace(problem, one_covariance=shared))


def set_kind(document: Document, categories: bool) -> Document:
    """Starts again with Gaussians or with categories. The classes and their priors stay."""
    problem = problem_of(document)
    if categories == bool(problem.levels):
        return document
    start = _categories if categories else _gaussians
    return with_problem(document, start(document.dataset.class_names, [own.prior for own in problem.classes]))


def _gaussians(names: Sequence[str], priors: Sequence[Fraction]) -> GivenProblem:
    identity = ((ONE, ZERO), (ZERO, ONE))
    means = [(Fraction(3 * k), Fraction(2 * (k % 2))) for k in range(len(names))]
    classes = (
        GivenClass(name, prior, GivenGaussian(mean, identity))
        for name, prior, mean in zip(names, priors, means, strict=True)
    )
    return GivenProblem(("x1", "x2"), tuple(classes))


def _categories(names: Sequence[str], priors: Sequence[Fraction]) -> GivenProblem:
    shares = [Fraction(4 - 2 * (k % 2), 5) for k in range(len(names))]
    classes = (
        GivenClass(name, prior, probabilities=((share, 1 - share),))
        for name, prior, share in zip(names, priors, shares, strict=True)
    )
    return GivenProblem(("x",), tuple(classes), (("a", "b"),))


# Features


def add_feature(document: Document) -> Document:
    """It is alike in every class and independent of the others, so no answer changes yet."""
    problem = problem_of(document)
    size = len(problem.features)

    def extended(own: GivenClass) -> GivenClass:
        if problem.levels:
            return replace(own, probabilities=(*own.probabilities, (HALF, HALF)))
        covariance = (*((*row, ZERO) for row in own.covariance), (*[ZERO] * size, ONE))
        return replace(own, gaussian=GivenGaussian((*own.mean, ZERO), covariance))

    name = next(f"x{n}" for n in count(size + 1) if f"x{n}" not in problem.features)
    levels = (*problem.levels, ("a", "b")) if problem.levels else ()
    classes = tuple(map(extended, problem.classes))
    return with_problem(document, replace(problem, features=(*problem.features, name), classes=classes, levels=levels))


def remove_feature(document: Document, j: int) -> Document:
    """What is left of each class is its marginal distribution."""
    problem = problem_of(document)
    if len(problem.features) == 1:
        raise Refusal("last-feature", N_("A problem needs at least one feature."))
    others = [other for other in range(len(problem.features)) if other != j]
    return with_problem(document, problem.marginal(others))


def rename_feature(document: Document, j: int, name: str) -> Document:
    problem = problem_of(document)
    name = _free_name(name, _without(problem.features, j))
    return with_problem(document, replace(problem, features=replaced(problem.features, j, name)))


# The values of a category


def add_value(document: Document, j: int) -> Document:
    """Its probability is 0 in every class."""
    values = problem_of(document).levels[j]
    names = (chr(ord("a") + n) if n < 26 else str(n + 1) for n in count(len(values)))
    added = next(name for name in names if name not in values)
    return _with_values(document, j, (*values, added), lambda table: (*table, ZERO))


def remove_value(document: Document, j: int, v: int) -> Document:
    """The other values' probabilities keep their ratios."""
    values = problem_of(document).levels[j]
    if len(values) <= 2:
        raise Refusal("last-value", N_("A category needs two values or more."))
    return _with_values(document, j, _without(values, v), lambda table: shares_of(_without(table, v)))


def rename_value(document: Document, j: int, v: int, name: str) -> Document:
    values = problem_of(document).levels[j]
    return _with_values(document, j, replaced(values, v, _free_name(name, _without(values, v))), lambda table: table)


def _with_values(document: Document, j: int, values: tuple[str, ...], change: Callable[[Vector], Vector]) -> Document:
    problem = problem_of(document)
    classes = tuple(
        replace(own, probabilities=replaced(own.probabilities, j, change(own.probabilities[j])))
        for own in problem.classes
    )
    return with_problem(document, GivenProblem(problem.features, classes, replaced(problem.levels, j, values)))


def _free_name(typed: str, taken: Collection[str]) -> str:
    name = " ".join(typed.split())
    if not name:
        raise Refusal("bad-name", N_("A name cannot be blank."))
    if name in taken:
        raise Refusal("bad-name", N_("The name “{name}” is taken. Choose another."), name=name)
    return name


def _without(items: tuple[T, ...], at: int) -> tuple[T, ...]:
    return items[:at] + items[at + 1 :]


def replaced(items: tuple[T, ...], at: int, item: T) -> tuple[T, ...]:
    return (*items[:at], item, *items[at + 1 :])

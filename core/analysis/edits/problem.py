"""Edits to a problem: its numbers, its features and their values. A valid problem stays valid.

Its classes are edited as any document's are, in `data.py`.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import count
from typing import Literal, NamedTuple, TypeVar

import numpy as np

from ...data.conversion import typed_fraction
from ...data.dataset import Dataset
from ...data.numbers import number_name, typed_name
from ...fitting.losses import positive_among
from ...fitting.problems.checks import check_problem
from ...fitting.problems.problem import (
    Component,
    GivenClass,
    GivenGaussian,
    GivenProblem,
    Vector,
    shares_of,
    with_share,
)
from ...fitting.problems.rules import NEEDS_PRIORS
from ...language import N_, _
from ...notices import Notice, Refusal
from ..document import Document, ProblemDocument, View
from .names import with_names
from .settings import rule_name, set_spec, set_threshold

EntryKind = Literal["prior", "weight", "mean", "covariance", "probability"]

T = TypeVar("T")
ZERO = Fraction(0)
HALF = Fraction(1, 2)
ONE = Fraction(1)


def problem_document(problem: GivenProblem) -> Document:
    check_problem(problem)
    return ProblemDocument(problem.dataset(), problem=problem)


def problem_view(problem: GivenProblem) -> View:
    """With equal scales, so that Σ = I is a circle, unless the first two features differ too much in range."""
    if problem.levels or len(problem.features) < 2:
        return View()
    means = np.array([given.mean[:2] for given in problem.classes], float)
    variances = np.array([[given.covariance[j][j] for j in (0, 1)] for given in problem.classes], float)
    reach = 3 * np.sqrt(variances)
    ranges = (means + reach).max(axis=0) - (means - reach).min(axis=0)
    return View(equal_scales=bool(ranges.max() <= 4 * ranges.min()))


def with_samples(document: Document, samples: Dataset) -> Document:
    """The samples take the problem's place and remember it. The model is the one that the problem belongs to."""
    problem = problem_of(document)
    truth = {given.name: given for given in problem.classes if given.prior}
    drawn = replace(document.holding(samples), exercise=None, truth=truth)
    drawn = set_spec(drawn, threshold=None, minimax=None)
    if document.spec.threshold:
        positive = positive_among(document.spec, problem.class_names)
        names = problem.class_names
        drawn = set_threshold(drawn, names[positive], names[1 - positive], document.spec.threshold)
    if problem.has_mixtures:
        sizes = {given.name: len(given.components) for given in problem.classes}
        return set_spec(drawn, model="mixture", components=sizes, shared=problem.shared)
    if problem.levels:
        return set_spec(drawn, model="naive-bayes")
    return set_spec(drawn, model="gaussian", shared=problem.shared)


# Its numbers, one entry at a time, as they are typed or dragged


class EntryGroup(NamedTuple):
    """Entries that are valid or not together: the priors, a class's weights, a μ, a Σ, or a table's column."""

    kind: EntryKind
    k: int = 0
    part: int = 0  # the component, or the feature of a table


class Entry(NamedTuple):
    kind: EntryKind
    k: int  # the class
    i: int = 0  # the feature
    j: int = 0  # the second feature in Σ, or the value of a category
    m: int = 0  # the component of a mixture

    @property
    def group(self) -> EntryGroup:
        if self.kind == "prior":
            return EntryGroup(self.kind)
        if self.kind == "probability":
            return EntryGroup(self.kind, self.k, self.i)
        if self.kind == "weight":
            return EntryGroup(self.kind, self.k)
        return EntryGroup(self.kind, self.k, self.m)

    @property
    def mirror(self) -> Entry:
        """The entry that must equal this one, which may be itself."""
        return self._replace(i=self.j, j=self.i) if self.kind == "covariance" else self

    def value(self, problem: GivenProblem) -> Fraction:
        given = problem.classes[self.k]
        if self.kind == "prior":
            return given.prior
        weight, gaussian = given.components[self.m]
        if self.kind == "weight":
            return weight
        if self.kind == "mean":
            return Fraction(gaussian.mean[self.i])
        if self.kind == "covariance":
            return Fraction(gaussian.covariance[self.i][self.j])
        return given.probabilities[self.i][self.j]

    def title(self, problem: GivenProblem) -> str:
        name = problem.classes[self.k].name
        feature = problem.features[self.i]
        if self.kind == "prior":
            return _("Prior of {name}").format(name=name)
        if len(problem.classes[self.k].components) > 1:
            name = f"{name}, {self.m + 1}"
        if self.kind == "weight":
            return f"π({name})"
        if self.kind == "mean":
            return f"μ({feature} | {name})"
        if self.kind == "covariance":
            return f"Σ({feature}, {problem.features[self.j]} | {name})"
        return f"P({feature} = {problem.levels[self.i][self.j]} | {name})"


def entry_count(problem: GivenProblem) -> int:
    """Each class has a prior, and either its probabilities or a μ and Σ for each component."""
    if problem.levels:
        return len(problem.classes) * (1 + sum(map(len, problem.levels)))
    D = len(problem.features)
    return len(problem.classes) + len(problem.gaussians) * (D + D**2)


def set_numbers(document: Document, numbers: Mapping[Entry, Fraction], kept: Collection[Entry] = ()) -> Document:
    """Σ stays symmetric, and shared if it is. Numbers that make no valid problem are refused.

    The other priors or weights make up the rest of 1. Those in `kept` stay as they are if they can, so that 1/2, 1/3
    and 1/6 can be typed one after another. Of a feature's two probabilities, the one that was never typed follows too.
    """
    problem = problem_of(document)
    shared = one_covariance(document)
    settled = set(kept)
    for entry, value in _with_complements(problem, numbers, kept).items():
        if entry.kind in ("prior", "weight"):
            problem = _with_share(problem, entry, value, settled)
            settled.add(entry)
        else:
            problem = _with_parameter(problem, entry, value, shared)
    if rule_name(document.spec) and not all(problem.priors):
        raise Refusal("bad-prior", NEEDS_PRIORS)
    return with_problem(document, problem)


def _with_complements(
    problem: GivenProblem, numbers: Mapping[Entry, Fraction], kept: Collection[Entry]
) -> dict[Entry, Fraction]:
    """A book gives P(x | C) alone where x either happens or does not."""
    completed = dict(numbers)
    for entry, value in numbers.items():
        if entry.kind == "probability" and len(problem.levels[entry.i]) == 2 and 0 <= value <= 1:
            other = entry._replace(j=1 - entry.j)
            if other not in kept:
                completed.setdefault(other, 1 - value)
    return completed


def _with_share(problem: GivenProblem, entry: Entry, share: Fraction, kept: Collection[Entry]) -> GivenProblem:
    if not 0 <= share <= 1:
        wording = N_("{name} must be from 0 to 1, not {value}.")
        raise Refusal("bad-prior", wording, name=entry.title(problem), value=typed_name(share))
    alike = [other for other in kept if other.group == entry.group]
    if entry.kind == "prior":
        return problem.with_priors(with_share(problem.priors, entry.k, share, [other.k for other in alike]))
    given = problem.classes[entry.k]
    weights = [weight for weight, _gaussian in given.components]
    weights = with_share(weights, entry.m, share, [other.m for other in alike])
    return _with_class(problem, entry.k, given.with_weights(weights))


def _with_parameter(problem: GivenProblem, entry: Entry, value: Fraction, shared: bool) -> GivenProblem:
    kind, k, i, j, m = entry
    given = problem.classes[k]
    if kind == "probability":
        return _with_class(problem, k, replace(given, probabilities=_with_cell(given.probabilities, i, j, value)))
    gaussian = given.components[m].gaussian
    if kind == "mean":
        gaussian = replace(gaussian, mean=_with_item(gaussian.mean, i, value))
        return _with_class(problem, k, given.with_component(m, gaussian))
    matrix = _with_cell(gaussian.covariance, i, j, value)
    matrix = _with_cell(matrix, j, i, value)
    if shared:
        return replace(problem, classes=tuple(other.with_covariance(matrix) for other in problem.classes))
    return _with_class(problem, k, given.with_component(m, replace(gaussian, covariance=matrix)))


def _with_class(problem: GivenProblem, k: int, given: GivenClass) -> GivenProblem:
    return replace(problem, classes=_with_item(problem.classes, k, given))


def enter(
    document: Document, typed: Mapping[Entry, str], kept: Collection[Entry] = ()
) -> tuple[Document, dict[EntryGroup, Notice]]:
    """Takes each group of typed entries that is valid, and gives the refusal of each that is not."""
    problem = problem_of(document)
    refusals = {}
    for group in dict.fromkeys(entry.group for entry in typed):
        entries = [entry for entry in typed if entry.group == group]
        try:
            numbers = {entry: typed_fraction(typed[entry], entry.title(problem)) for entry in entries}
            document = set_numbers(document, numbers, kept)
        except Refusal as refusal:
            refusals[group] = refusal.notice
    return document, refusals


def entry_text(value: Fraction, fractions: bool = False) -> str:
    """Exactly the value: as a decimal if that ends soon, unless fractions are asked for, and else as a fraction."""
    decimal = number_name(float(value))
    return decimal if Fraction(decimal) == value and not fractions else str(value)


# The problem as a whole


def new_problem() -> Document:
    return problem_document(_gaussians(("1", "2"), (HALF, HALF)))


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
        first = problem.gaussians[0].covariance
        problem = replace(problem, classes=tuple(given.with_covariance(first) for given in problem.classes))
    return with_problem(document, replace(problem, one_covariance=shared))


def set_kind(document: Document, categories: bool) -> Document:
    """Starts again with Gaussians or with categories. The classes and their priors stay."""
    problem = problem_of(document)
    if categories == bool(problem.levels):
        return document
    start = _categories if categories else _gaussians
    return with_problem(document, start(document.dataset.class_names, [given.prior for given in problem.classes]))


def _gaussians(names: Sequence[str], priors: Sequence[Fraction]) -> GivenProblem:
    """A problem to start from: unit Gaussians in a zigzag."""
    identity = ((ONE, ZERO), (ZERO, ONE))
    classes = []
    for k, name in enumerate(names):
        mean = (Fraction(3 * k), Fraction(2 * (k % 2)))
        classes.append(GivenClass(name, priors[k], GivenGaussian(mean, identity)))
    return GivenProblem(("x1", "x2"), tuple(classes))


def _categories(names: Sequence[str], priors: Sequence[Fraction]) -> GivenProblem:
    """A problem to start from: one feature with two values."""
    classes = []
    for k, name in enumerate(names):
        p = Fraction(2, 5) if k % 2 else Fraction(4, 5)
        classes.append(GivenClass(name, priors[k], probabilities=((p, 1 - p),)))
    return GivenProblem(("x",), tuple(classes), (("a", "b"),))


# The components of a mixture


def add_component(document: Document, k: int) -> Document:
    """It takes an equal share of the weights. It is like the class's last, and stands to the right of all."""
    problem = problem_of(document)
    given = problem.classes[k]
    share = Fraction(1, len(given.components) + 1)
    old = [Component(weight * (1 - share), gaussian) for weight, gaussian in given.components]
    added = Component(share, old[-1].gaussian.right_of(problem.gaussians))
    return with_problem(document, _with_class(problem, k, given.with_components([*old, added])))


def remove_component(document: Document, k: int, m: int) -> Document:
    """The other weights keep their ratios."""
    problem = problem_of(document)
    others = _without(problem.classes[k].components, m)
    weights = shares_of([weight for weight, _gaussian in others])
    given = problem.classes[k].with_components(others).with_weights(weights)
    return with_problem(document, _with_class(problem, k, given))


# Features


def add_feature(document: Document) -> Document:
    """It is alike in every class and independent of the others, so no answer changes yet."""
    problem = problem_of(document)
    size = len(problem.features)

    def extend(given: GivenClass) -> GivenClass:
        if problem.levels:
            return replace(given, probabilities=(*given.probabilities, (HALF, HALF)))
        return given.with_each_gaussian(widen)

    def widen(gaussian: GivenGaussian[Fraction]) -> GivenGaussian[Fraction]:
        old_rows = [(*row, ZERO) for row in gaussian.covariance]
        new_row = (ZERO,) * size + (ONE,)
        return GivenGaussian((*gaussian.mean, ZERO), (*old_rows, new_row))

    name = next(f"x{n}" for n in count(size + 1) if f"x{n}" not in problem.features)
    levels = (*problem.levels, ("a", "b")) if problem.levels else ()
    classes = tuple(map(extend, problem.classes))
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
    return with_problem(document, replace(problem, features=_with_item(problem.features, j, name)))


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
    name = _free_name(name, _without(values, v))
    return _with_values(document, j, _with_item(values, v, name), lambda table: table)


def _with_values(document: Document, j: int, values: tuple[str, ...], change: Callable[[Vector], Vector]) -> Document:
    """Feature j takes these values, and `change` makes each class's probabilities suit them."""
    problem = problem_of(document)
    classes = []
    for given in problem.classes:
        table = change(given.probabilities[j])
        classes.append(replace(given, probabilities=_with_item(given.probabilities, j, table)))
    levels = _with_item(problem.levels, j, values)
    return with_problem(document, GivenProblem(problem.features, tuple(classes), levels))


def _free_name(typed: str, taken: Collection[str]) -> str:
    name = " ".join(typed.split())
    if not name:
        raise Refusal("bad-name", N_("A name cannot be blank."))
    if name in taken:
        raise Refusal("bad-name", N_("The name “{name}” is taken. Choose another."), name=name)
    return name


def _without(items: tuple[T, ...], at: int) -> tuple[T, ...]:
    return items[:at] + items[at + 1 :]


def _with_item(items: tuple[T, ...], at: int, item: T) -> tuple[T, ...]:
    return (*items[:at], item, *items[at + 1 :])


def _with_cell(rows: tuple[Vector, ...], i: int, j: int, value: Fraction) -> tuple[Vector, ...]:
    return _with_item(rows, i, _with_item(rows[i], j, value))

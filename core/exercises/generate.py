"""Fresh exercises with friendly numbers. A kind and a seed give the same exercise on every machine."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from numbers import Integral
from typing import NamedTuple, TypeVar

import numpy as np

from ..analysis.analysis import analyse
from ..analysis.document import Bounds, Document, Exercise, LessonStep, Notes, Question, QuestionKind, View
from ..analysis.edits.problem import problem_document
from ..data.dataset import Dataset
from ..fitting.losses import with_named_losses
from ..fitting.model import Model
from ..fitting.problems.problem import GivenClass, GivenGaussian, GivenProblem
from ..fitting.setting_checks import unknown_choice
from ..fitting.spec import ModelSpec
from ..language import N_, _
from ..notices import Refusal
from .answers import posteriors, right_decisions
from .questions import questions_of_kinds

T = TypeVar("T")
MOST_SEED = 999_999
PRIORS = [Fraction(text) for text in ("1/3", "2/3", "1/4", "3/4", "1/5", "4/5", "2/5", "3/5")]  # never equal
# Priors nearer to 1/2 change the error by less than a table of Φ can show.
ERROR_PRIORS = [Fraction(text) for text in ("1/2", "1/2", "1/3", "2/3", "1/4", "3/4", "1/5", "4/5")]


class _Dice:
    """It uses only `random()`, the one method whose sequence Python promises to keep."""

    def __init__(self, seed: str) -> None:
        self._random = random.Random(seed)

    def pick(self, items: Sequence[T]) -> T:
        return items[int(self._random.random() * len(items))]

    def whole(self, low: int, high: int) -> int:
        return self.pick(range(low, high + 1))

    def vector(self, low: int, high: int) -> list[int]:
        return [self.whole(low, high), self.whole(low, high)]


class _Candidate(NamedTuple):
    document: Document
    at: Sequence[float]  # the point that is asked about, if any
    bounds: Bounds | None = None


@dataclass(frozen=True)
class Recipe:
    title: str
    statement: str
    asks: tuple[QuestionKind, ...]
    draft: Callable[[_Dice], _Candidate | None]  # None if the numbers that were drawn are not friendly


def _points(dice: _Dice) -> _Candidate | None:
    """Whole points about whole means, whose pooled scatter has a small determinant."""
    counts = dice.pick([(4, 2), (2, 4), (3, 2), (2, 3), (5, 3), (3, 5)])
    residuals = []
    for count in counts:
        free = np.array([dice.vector(-2, 2) for _each in range(count - 1)])
        last = -free.sum(axis=0)  # so that they add up to 0
        residuals.append(np.vstack([free, last]))
    means = np.array([dice.vector(-2, 4), dice.vector(-2, 4)])
    rows = np.vstack([means[0] + residuals[0], means[1] + residuals[1]])

    scatter = residuals[0].T @ residuals[0] + residuals[1].T @ residuals[1]
    (p, r), (_r, q) = scatter.tolist()
    determinant = p * q - r * r
    gap = means[0] - means[1]
    has_copies = len(np.unique(rows, axis=0)) < len(rows)
    if not 0 < determinant <= 64 or has_copies or abs(gap).sum() < 2:
        return None

    # w = Σ⁻¹ (μ₁ − μ₂), where Σ is the scatter over N.
    adjugate = np.array([[q, -r], [-r, p]])
    w = [Fraction(sum(counts) * int(entry), determinant) for entry in adjugate @ gap]
    if any(entry == 0 or entry.denominator > 4 or abs(entry) > 9 for entry in w):
        return None
    at = dice.vector(-2, 4)
    if at in rows.tolist():
        return None
    dataset = Dataset.drawing().appended(rows.astype(float), np.repeat([0, 1], counts).astype(np.int16))
    return _Candidate(Document(dataset), at, _around(rows.min(axis=0) - 2, rows.max(axis=0) + 2))


def _around(low: Sequence[float], high: Sequence[float]) -> Bounds:
    return Bounds(float(low[0]), float(high[0]), float(low[1]), float(high[1]))


def _gaussians(prior: Fraction, means: Sequence[Sequence[int]], sigma: Sequence[Sequence[int]]) -> Document:
    covariance = tuple(tuple(map(Fraction, row)) for row in sigma)
    first = GivenClass("1", prior, GivenGaussian(tuple(map(Fraction, means[0])), covariance))
    second = GivenClass("2", 1 - prior, GivenGaussian(tuple(map(Fraction, means[1])), covariance))
    features = ("x",) if len(sigma) == 1 else ("x1", "x2")
    return problem_document(GivenProblem(features, (first, second), one_covariance=True))


def _line(dice: _Dice) -> _Candidate | None:
    first, second = dice.vector(-3, 6)
    if not 1 <= abs(first - second) <= 4 or first == -second:
        return None
    at = dice.whole(min(first, second) - 1, max(first, second) + 1)
    variance = dice.pick([2, 3, 4])
    return _Candidate(_gaussians(dice.pick(PRIORS), [[first], [second]], [[variance]]), [at])


def _plane(dice: _Dice) -> _Candidate | None:
    p, q = dice.vector(1, 4)  # the variances
    r = dice.whole(-2, 2)  # the covariance
    means = np.array([dice.vector(-3, 4), dice.vector(-3, 4)])
    determinant = p * q - r * r
    gap = abs(means[0] - means[1]).sum()
    if not 1 <= determinant <= 4 or p == q == 1 or not 2 <= gap <= 6:
        return None
    document = _gaussians(dice.pick(PRIORS), means.tolist(), [[p, r], [r, q]])
    return _Candidate(document, dice.vector(-3, 4), _around(means.min(axis=0) - 5, means.max(axis=0) + 5))


def _threshold(dice: _Dice) -> _Candidate | None:
    """The means are a whole number of standard deviations apart."""
    deviation = dice.whole(2, 4)
    first = dice.whole(-3, 6)
    second = first + deviation * dice.pick([-3, -2, -1, 1, 2, 3])
    if first == -second:
        return None
    return _Candidate(_gaussians(dice.pick(ERROR_PRIORS), [[first], [second]], [[deviation**2]]), [])


def _boundary(dice: _Dice) -> _Candidate | None:
    """The Mahalanobis distance is whole, and w is in halves."""
    p, q = dice.vector(1, 5)  # the variances
    r = dice.whole(-2, 2)  # the covariance
    means = np.array([dice.vector(-3, 4), dice.vector(-3, 4)])
    determinant = p * q - r * r
    if determinant <= 0 or (p == q and r == 0):
        return None
    gap = (means[0] - means[1]).tolist()
    w = [Fraction(q * gap[0] - r * gap[1], determinant), Fraction(p * gap[1] - r * gap[0], determinant)]
    squared_distance = w[0] * gap[0] + w[1] * gap[1]
    if squared_distance not in (4, 9) or any(entry == 0 or entry.denominator > 2 for entry in w):
        return None
    document = _gaussians(dice.pick(ERROR_PRIORS), means.tolist(), [[p, r], [r, q]])
    return _Candidate(document, [], _around(means.min(axis=0) - 5, means.max(axis=0) + 5))


def _shares(dice: _Dice, count: int, denominator: int) -> tuple[Fraction, ...]:
    """Probabilities above 0 that add up to 1."""
    ways = [parts for parts in product(range(1, denominator), repeat=count) if sum(parts) == denominator]
    return tuple(Fraction(part, denominator) for part in dice.pick(ways))


def _tables(dice: _Dice, names: Sequence[str], levels: dict[str, tuple[str, ...]]) -> _Candidate | None:
    prior = dice.pick(PRIORS)
    sizes = [len(values) for values in levels.values()]
    denominators = [dice.pick([4, 5, 10]) for _each in sizes]

    def draw_tables() -> tuple[tuple[Fraction, ...], ...]:
        return tuple(_shares(dice, size, whole) for size, whole in zip(sizes, denominators, strict=True))

    first = GivenClass(names[0], prior, probabilities=draw_tables())
    second = GivenClass(names[1], 1 - prior, probabilities=draw_tables())
    for table, other in zip(first.probabilities, second.probabilities, strict=True):
        if any(p == q for p, q in zip(table, other, strict=True)):
            return None  # every value must favour one class
    problem = GivenProblem(tuple(levels), (first, second), tuple(levels.values()))
    return _Candidate(problem_document(problem), [dice.whole(0, size - 1) for size in sizes])


def _categories(dice: _Dice) -> _Candidate | None:
    levels = {_("colour"): (_("green"), _("yellow"), _("red")), _("size"): (_("small"), _("large"))}
    return _tables(dice, (_("sweet"), _("sour")), levels)


def _risk(dice: _Dice) -> _Candidate | None:
    draft = _tables(dice, (_("healthy"), _("faulty")), {_("noise"): (_("low"), _("medium"), _("high"))})
    if draft is None:
        return None
    spec = ModelSpec(loss=[[0, dice.whole(1, 2)], [dice.whole(3, 8), 0]])
    spec = with_named_losses(spec, draft.document.dataset)
    return draft._replace(document=replace(draft.document, spec=spec))


KINDS = {
    "points": Recipe(
        N_("From points to LDA"),
        N_("Fit the priors, the means and one shared covariance by maximum likelihood. Then classify a point."),
        ("mean", "covariance", "w", "b", "posterior"),
        _points,
    ),
    "line": Recipe(
        N_("Given Gaussians on a line"),
        N_("Two classes are Gaussian, with the same variance. Find their log odds, and classify a point."),
        ("w", "b", "posterior", "decision"),
        _line,
    ),
    "plane": Recipe(
        N_("Given Gaussians in a plane"),
        N_("Two classes are Gaussian, with the same covariance. Find their log odds, and classify a point."),
        ("w", "b", "posterior", "decision"),
        _plane,
    ),
    "threshold": Recipe(
        N_("A threshold and its error rate"),
        N_("Two classes are Gaussian, with the same variance. Find the best threshold, and how often it is wrong."),
        ("boundary", "error"),
        _threshold,
    ),
    "boundary": Recipe(
        N_("A boundary and its error rate"),
        N_("Two classes are Gaussian, with the same covariance. Find the best boundary, and how often it is wrong."),
        ("boundary", "error"),
        _boundary,
    ),
    "categories": Recipe(
        N_("Naive Bayes with categories"),
        N_("A fruit is sweet or sour. Within each class, its colour and its size are independent."),
        ("posterior", "decision"),
        _categories,
    ),
    "risk": Recipe(
        N_("The decision of least risk"),
        N_("A machine is judged by its noise. Missing a fault costs more than a false alarm."),
        ("posterior", "risk", "decision"),
        _risk,
    ),
}


def fresh_seed() -> int:
    return random.randrange(1, 10_000)


def generate(kind: str, seed: int) -> tuple[Document, View]:
    """Draws numbers until they are friendly, and any point that is asked about is instructive."""
    if kind not in KINDS:
        raise unknown_choice("exercise", kind, list(KINDS))
    if not isinstance(seed, Integral) or not 0 <= seed <= MOST_SEED:
        raise Refusal("bad-setting", N_("A seed must be a whole number from 0 to {most}."), most=MOST_SEED)
    recipe = KINDS[kind]
    dice = _Dice(f"{kind} {int(seed)}")
    while True:
        draft = recipe.draft(dice)
        if draft is None:
            continue
        model = analyse(draft.document).deciding()
        at = tuple(zip(model.inputs, map(float, draft.at), strict=False))
        questions = questions_of_kinds(model, recipe.asks, at)
        if not at or _is_instructive(questions[-1], model):
            break
    notes = Notes(_(recipe.title), (LessonStep(_(recipe.statement)),))
    document = replace(draft.document, notes=notes, exercise=Exercise(tuple(questions), kind, int(seed)))
    view = View(bounds=draft.bounds, probe=dict(at) or None, exact=True, equal_scales=kind in ("plane", "boundary"))
    return document, view


def _is_instructive(question: Question, model: Model) -> bool:
    """Whether the decision at its point is neither obvious nor a tie."""
    posterior = posteriors(question, model)[0]
    return 0.1 < posterior < 0.9 and abs(posterior - 0.5) > 0.02 and len(right_decisions(question, model)) == 1

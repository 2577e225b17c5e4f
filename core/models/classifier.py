"""What every model provides, what it learns from, and what it may raise.

Posteriors, decisions, maps, evaluation and files are built on this.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple, Protocol, Self

import numpy as np

from ..arrays import Floats, Integers, ReadOnlyArrays
from ..data.moments import Detail, Moments
from ..data.words import WordCounts
from .options import Distribution, Option, Settings
from .quadratic import Quadratic

Output = Literal["posterior", "score", "number"]


class Size(NamedTuple):
    rows: int
    features: int
    classes: int


class Projection(NamedTuple):
    """Puts features x at the place x · directions + offset on a plane."""

    directions: Floats  # (D, 2)
    offset: Floats  # (2,)
    inverse: Floats  # (2, D): the step in x for a unit step along each axis of the plane


class Classifier(ReadOnlyArrays, ABC):
    """The class declares a model, and an instance holds its fitted numbers. A subclass is a frozen dataclass."""

    name: ClassVar[str]  # as in --model
    title: ClassVar[str]
    options: ClassVar[tuple[Option, ...]] = ()
    settings: ClassVar[frozenset[str]] = frozenset()  # the names of other models' options that it takes too
    distributions: ClassVar[tuple[Distribution, ...]] = ()  # if each column has one of its own
    output: ClassVar[Output] = "posterior"
    generative: ClassVar[bool] = False
    chosen_by: ClassVar[tuple[str, str]]  # for one of `SPECIAL_CASES`: an option, and the value that selects this class

    # The model

    @classmethod
    @abstractmethod
    def fit(cls, training: Training) -> Self: ...

    @classmethod
    def detail(cls, spec: Settings) -> Detail:
        """How much of the scatter matrices the fit needs."""
        return "pooled"

    @classmethod
    def detail_at(cls, spec: Settings, size: Size) -> Detail:
        """The same once the data's size is known: with very many features, a model may do without D × D matrices."""
        return cls.detail(spec)

    @classmethod
    def cost(cls, spec: Settings, size: Size) -> float:
        """About how many frames a fit takes once the moments are known. A slow one runs in the background."""
        return size.rows * size.features / 30_000

    @classmethod
    def variants(cls) -> list[dict[str, object]]:
        """The settings under which the gallery and the ranking show this model."""
        return [{}]

    @classmethod
    def suits(cls, spec: Settings, size: Size) -> bool:
        """Whether this variant is worth a place in the gallery and the ranking, for data of this size."""
        return True

    @classmethod
    def holds_rows(cls, spec: Settings) -> bool:
        """Whether its fitted numbers are the training rows themselves. Saving it then needs the user's consent."""
        return False

    @classmethod
    def common_name(cls, spec: Settings) -> str:
        """What textbooks call the model with these settings."""
        return cls.title

    # Its answers

    @abstractmethod
    def scores(self, rows: Floats) -> Floats:
        """(N, K): the largest wins, and NaN is no answer. The posterior is their softmax."""

    def partial_scores(self, rows: Floats) -> Floats:
        """(N, K): the scores that a map shows, where the features that are off its axes are NaN."""
        return self.scores(rows)

    def outputs(self, scores: Floats) -> Floats:
        """What the user is shown of the scores."""
        return softmax(scores)

    # Its parameters

    @abstractmethod
    def parameter_count(self, spec: Settings) -> int:
        """The free numbers that were learnt from the rows."""

    def settings_used(self) -> dict[str, object]:
        """The options whose values the fit itself decided."""
        return {}

    def discriminant(self, k: int) -> Quadratic | None:
        """Class k's score as a function of x, if it is linear or quadratic, and finite."""
        return None

    def contrast(self, first: int, second: int) -> Quadratic | None:
        """z, the first class's score less the second's."""
        g_first = self.discriminant(first)
        g_second = self.discriminant(second)
        if g_first is None or g_second is None:
            return None
        return g_first - g_second

    def discriminants_about(self, origin: Floats) -> list[Quadratic] | None:
        """Every score as a function of x − origin, which keeps its digits far from 0. A map is quick with these."""
        return None

    def is_quadratic(self, origin: Floats) -> bool:
        """Whether it has `discriminants_about`."""
        return self.discriminants_about(origin) is not None

    def marginal(self, columns: Sequence[int]) -> Classifier | None:
        """The classifier of these features that gives the `partial_scores` of a row with no others, if it has one."""
        return None

    def projected(self, projection: Projection) -> Classifier | None:
        """The classifier of places on a plane, if it has one."""
        return None


def softmax(scores: Floats) -> Floats:
    """(N, K): exp(score) over its sum. The largest score is taken off first, so that nothing overflows."""
    with np.errstate(invalid="ignore"):  # a row that no class allows becomes NaN
        joint = np.exp(scores.T - scores.T.max(axis=0))
    joint /= joint.sum(axis=0)
    return joint.T


class Training(Protocol):
    """What a model learns from: K classes, which all have rows, and D features, which are all numbers."""

    @property
    def spec(self) -> Settings: ...

    @property
    def classes(self) -> Sequence[str]: ...

    @property
    def priors(self) -> Floats:
        """(K,): P(C), by the rule in the settings."""

    @property
    def moments(self) -> Moments:
        """Each class's count, mean and scatter."""

    @property
    def spread(self) -> Floats:
        """(D,): r, the spread of the imaginary point that repairs a singular covariance."""

    @property
    def distributions(self) -> Sequence[str]:
        """(D,): the name of each feature's distribution, for a model that offers several."""

    @property
    def outcomes(self) -> Integers:
        """(D,): V for a discrete feature, whose values are 0 to V − 1."""

    @property
    def start(self) -> Classifier | None:
        """A fit to nearly the same rows, from which EM may start and stop early. One of another shape is ignored."""

    def is_private(self, feature: int) -> bool:
        """Whether a feature's texts may be somebody's own, so that its rare words must not be shown."""

    def word_counts(self, feature: int) -> WordCounts:
        """For a feature of texts, whose values are rows of this table."""

    def arrays(self) -> tuple[Floats, Integers]:
        """The complete rows (N, D) that have a class, and those classes (N,)."""

    def batches(self) -> Iterator[tuple[Floats, Integers, Floats | None]]:
        """The same in pieces, with the incomplete rows too, and each row's weight unless all are 1. A gap is NaN."""


def weighted_rows(training: Training, features: Sequence[int]) -> tuple[Floats, Integers, Floats]:
    """These features of all the batches in one array, with each row's class and weight."""
    all_rows = []
    all_labels = []
    all_weights = []
    for rows, labels, weights in training.batches():
        all_rows.append(rows.take(features, axis=1))
        all_labels.append(labels)
        all_weights.append(np.ones(len(rows)) if weights is None else weights)
    return np.concatenate(all_rows), np.concatenate(all_labels), np.concatenate(all_weights)


# What a model raises when it cannot be fitted. Each error holds the numbers; `core.fitting` puts them into words.


@dataclass
class TooManyBumps(Exception):
    rows: int
    features: int
    limit: int


@dataclass
class UnusableBandwidth(Exception):
    bandwidth: float


@dataclass
class MixtureTooWide(Exception):
    features: int
    full_limit: int
    diagonal_limit: int

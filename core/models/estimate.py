"""What a model must provide. Posteriors, decisions, maps, evaluation and files are built on this."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar, Literal, Self

import numpy as np

from ..arrays import Floats, Integers
from ..content.elements import Content
from ..data.blocks import UNLABELLED
from ..data.dataset import Dataset
from ..data.moments import Detail, Moments
from ..notices import Notice
from .spec import ModelSpec

Output = Literal["posterior", "score", "number"]


@dataclass(frozen=True, eq=False)
class Training:
    """What a model learns from. Every class here has rows, and every column says something."""

    spec: ModelSpec
    dataset: Dataset  # may also hold rows that take no part: use `arrays` or `moments`
    members: list[int]  # the positions in the dataset of the classes that take part
    moments: Moments
    spread: Floats  # (D,): r, the spread of the imaginary point that repairs a flat class
    notices: list[Notice] = field(default_factory=list)  # a model adds what the user should know

    @property
    def classes(self) -> list[str]:
        return [self.dataset.classes[k].name for k in self.members]

    def labels(self) -> Integers:
        """(N,): each row's position in `classes`, or UNLABELLED."""
        lookup = np.full(len(self.dataset.classes) + 1, UNLABELLED, np.int16)
        lookup[self.members] = range(len(self.members))
        return lookup[self.dataset.labels]

    def arrays(self) -> tuple[Floats, Integers]:
        """The complete rows that have a class, and those classes."""
        values, labels = self.dataset.values, self.labels()
        used = (labels != UNLABELLED) & ~np.isnan(values).any(axis=1)
        return (values, labels) if used.all() else (values[used], labels[used])


@dataclass(frozen=True, eq=False)
class Form:
    """The function xᵀAx + w·x + b."""

    w: Floats
    b: float
    A: Floats | None = None  # (D, D), or its diagonal (D,); None when the form is linear

    def __sub__(self, other: Form) -> Form:
        A = None if self.A is None or other.A is None else self.A - other.A
        return Form(self.w - other.w, self.b - other.b, A if A is not None and A.any() else None)


class Estimate(ABC):
    """A model's fitted numbers. A subclass is a dataclass, whose fields are what a model file saves."""

    name: ClassVar[str]  # as in --model
    title: ClassVar[str]
    settings: ClassVar[frozenset[str]]  # the fields of ModelSpec that apply; the sidebar shows these
    output: ClassVar[Output] = "posterior"
    shares: ClassVar[bool] = True  # whether it shares the covariance unless told otherwise
    by_column: ClassVar[bool] = False  # takes text and gaps as they are, one column at a time
    iterative: ClassVar[bool] = False  # reads every row many times, so large fits leave the window's thread

    @classmethod
    @abstractmethod
    def fit(cls, training: Training) -> Self: ...

    @classmethod
    def detail(cls, spec: ModelSpec) -> Detail:
        """How much of the scatter matrices the fit needs."""
        return "pooled"

    @classmethod
    def variants(cls) -> list[dict[str, object]]:
        """The settings under which the gallery and the ranking show this model."""
        return [{}]

    @classmethod
    def common_name(cls, spec: ModelSpec) -> str:
        """What textbooks call the model with these settings, untranslated."""
        return cls.title

    @abstractmethod
    def scores(self, rows: Floats) -> Floats:
        """(N, K): the largest wins; NaN is no answer. A posterior is their softmax."""

    def outputs(self, scores: Floats) -> Floats:
        """What the user is shown of the scores: the posterior, by Bayes' rule in logs."""
        with np.errstate(invalid="ignore"):  # a row that no class allows becomes NaN
            joint = np.exp(scores.T - scores.T.max(axis=0))
        joint /= joint.sum(axis=0)
        return joint.T

    @abstractmethod
    def form(self, k: int) -> Form | None:
        """Class k's score as a function of x, where it is linear or quadratic and finite."""

    def contrast(self, first: int, second: int) -> Form | None:
        """z, the first class's score less the second's."""
        a, b = self.form(first), self.form(second)
        return None if a is None or b is None else a - b

    @abstractmethod
    def parameter_count(self, spec: ModelSpec) -> int:
        """The free numbers that were learnt from the rows."""

    def tables(self, classes: tuple[str, ...], features: tuple[str, ...]) -> Content:
        """Parameters to show beyond Gaussians, w and b."""
        return []

    def entries(self, k: int, features: tuple[str, ...]) -> dict[str, object]:
        """The same parameters, for class k's entry in a report."""
        return {}

    def unseen(self, rows: Floats) -> dict[int, Floats]:
        """By column, the values in the rows that count as missing because training never met them."""
        return {}

    def cells(self, column: int) -> tuple[Floats, Floats] | None:
        """For a column that is treated in blocks: the edges between them, and a value inside each."""
        return None

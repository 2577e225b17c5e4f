"""`project.json`: all of a project but its rows."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Annotated, Literal, Self

from msgspec import Meta, Struct, field

from ...analysis.document import Exercise, LessonStep, Prediction, Question, Truth
from ...data.columns import ClassLabel, Marker
from ...data.dataset import Dataset
from ...exercises.edits import MOST_QUESTIONS
from ...fitting.problems.problem import GivenClass
from .source import SavedSource
from .structs import (
    PictureShape,
    SavedColumn,
    SavedGaussian,
    SavedGivenClass,
    SavedProblem,
    SavedSettings,
    restored_settings,
    saved_settings,
)
from .view import SavedView


class _Class(Struct):
    name: str
    colour: Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}$")]
    marker: Marker


class SavedDataset(Struct):
    columns: tuple[SavedColumn, ...]
    classes: tuple[_Class, ...]
    rows: int
    frame: float | None
    label: str
    missing: tuple[str, ...] | None = None
    header: tuple[str, ...] | None = None
    source: str = ""
    edited: bool = False
    picture: PictureShape | None = None
    weight_column: str | None = None
    left_out: tuple[int, ...] = ()  # the positions of the rows that are left out of the fit

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        return cls(
            columns=tuple(map(SavedColumn.of, dataset.columns)),
            classes=tuple(_Class(label.name, label.colour, label.marker) for label in dataset.classes),
            rows=len(dataset),
            frame=dataset.frame,
            label=dataset.label,
            missing=dataset.missing,
            header=dataset.header,
            source=dataset.source,
            edited=dataset.edited,
            picture=dataset.picture,
            weight_column=dataset.weight_column,
            left_out=tuple(dataset.left_out.rows.tolist()),
        )

    def __post_init__(self) -> None:
        if self.picture and math.prod(self.picture) > len(self.columns):
            raise ValueError("the picture has more pixels than there are columns")

    def without_rows(self) -> Dataset:
        return Dataset(
            columns=tuple(column.restored() for column in self.columns),
            classes=tuple(ClassLabel(saved.name, saved.colour, saved.marker) for saved in self.classes),
            frame=self.frame,
            label=self.label,
            missing=self.missing,
            header=self.header,
            source=self.source,
            edited=self.edited,
            picture=self.picture,
            weight_column=self.weight_column,
        )


class _TrueClass(Struct):
    gaussian: SavedGaussian = field(name="bell")
    weight: Annotated[float, Meta(gt=0, lt=1e150)]


def saved_truth(truth: Truth) -> dict[str, _TrueClass]:
    return {
        name: _TrueClass(SavedGaussian.of(given.components[0].gaussian), float(given.prior))
        for name, given in truth.items()
        if given.gaussian.in_floats
    }


def saved_sources(truth: Truth) -> dict[str, SavedGivenClass]:
    """The truth that is in fractions."""
    return {name: SavedGivenClass.of(given) for name, given in truth.items() if not given.gaussian.in_floats}


def restored_truth(saved: Mapping[str, _TrueClass], sources: Mapping[str, SavedGivenClass]) -> Truth:
    if sources:
        return {name: source.restored() for name, source in sources.items()}
    return {name: GivenClass(name, Fraction(true.weight), true.gaussian.restored()) for name, true in saved.items()}


class _Question(Struct):
    kind: Literal["mean", "covariance", "w", "b", "boundary", "posterior", "risk", "decision", "error"]
    of: str = ""
    against: str = ""
    at: dict[str, Annotated[float, Meta(ge=-1e150, le=1e150)]] = {}
    answer: Annotated[tuple[str, ...], Meta(max_length=36)] = ()
    state: Literal["open", "right", "revealed"] = "open"


class SavedExercise(Struct):
    """What is asked, and what the student has typed."""

    questions: Annotated[list[_Question], Meta(min_length=1, max_length=MOST_QUESTIONS)]
    kind: str = ""
    seed: Annotated[int, Meta(ge=0, lt=2**31)] = 0

    @classmethod
    def of(cls, exercise: Exercise) -> Self:
        questions = [_Question(q.kind, q.of, q.against, dict(q.at), q.answer, q.state) for q in exercise.questions]
        return cls(questions, exercise.kind, exercise.seed)

    def restored(self) -> Exercise:
        questions = (Question(q.kind, q.of, q.against, tuple(q.at.items()), q.answer, q.state) for q in self.questions)
        return Exercise(tuple(questions), self.kind, self.seed)


class _Prediction(Struct):
    question: str
    choices: tuple[str, ...]
    right: Annotated[int, Meta(ge=0)]


class SavedStep(Struct):
    text: str
    settings: SavedSettings | None
    view: SavedView | None
    data: int | None  # a position in `datasets`
    panel: str | None
    truth: dict[str, _TrueClass] = {}
    sources: dict[str, SavedGivenClass] = {}
    start: SavedStep | None = None
    prediction: _Prediction | None = None
    task: str = ""
    outcome: str = ""
    pointer: tuple[str, ...] = ()
    hides: tuple[str, ...] = ()
    watch: tuple[str, ...] = ()
    given: SavedProblem | None = None
    test: int | None = None  # a position in `datasets`
    exercise: SavedExercise | None = None

    @classmethod
    def of(cls, step: LessonStep, datasets: Sequence[Dataset]) -> Self:
        return cls(
            text=step.text,
            settings=None if step.spec is None else saved_settings(step.spec),
            view=None if step.view is None else SavedView.of(step.view),
            data=None if step.data is None else datasets.index(step.data),
            panel=step.panel,
            truth=saved_truth(step.truth),
            sources=saved_sources(step.truth),
            start=None if step.start is None else cls.of(step.start, datasets),
            prediction=None if step.prediction is None else _Prediction(**vars(step.prediction)),
            task=step.task,
            outcome=step.outcome,
            pointer=step.pointer,
            hides=tuple(sorted(step.hides)),
            watch=step.watch,
            given=None if step.problem is None else SavedProblem.of(step.problem),
            test=None if step.test is None else datasets.index(step.test),
            exercise=None if step.exercise is None else SavedExercise.of(step.exercise),
        )

    def restored(self, datasets: Sequence[Dataset]) -> LessonStep:
        asked = self.prediction
        if asked and asked.right >= len(asked.choices):
            raise ValueError("a question's answer is not among its choices")
        return LessonStep(
            text=self.text,
            spec=None if self.settings is None else restored_settings(self.settings),
            view=None if self.view is None else self.view.restored(),
            data=None if self.data is None else datasets[self.data],
            panel=self.panel,
            truth=restored_truth(self.truth, self.sources),
            start=None if self.start is None else self.start.restored(datasets),
            prediction=None if asked is None else Prediction(asked.question, asked.choices, asked.right),
            task=self.task,
            outcome=self.outcome,
            pointer=self.pointer,
            hides=frozenset(self.hides),
            watch=self.watch,
            problem=None if self.given is None else self.given.restored(),
            test=None if self.test is None else datasets[self.test],
            exercise=None if self.exercise is None else self.exercise.restored(),
        )


class Manifest(Struct):
    format: str
    version: int
    datasets: list[SavedDataset]  # the project's own, then its test rows and any that its steps bring in
    settings: SavedSettings
    view: SavedView
    truth: dict[str, _TrueClass]
    credit: str
    test: int | None
    title: str | None  # of the notes
    steps: list[SavedStep]
    sources: dict[str, SavedGivenClass] = {}  # the truth of data that was drawn from a problem
    markdown: bool = False  # whether the steps' texts are Markdown; a reader that ignores this shows their source
    given: SavedProblem | None = None  # distributions in place of rows
    exercise: SavedExercise | None = None
    sequel: str = ""
    read_from: SavedSource | None = None

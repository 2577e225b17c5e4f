"""Exercises for Python callers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..analysis.analysis import Analysis, analyse
from ..analysis.document import Document, Question, View
from ..content.plain import plain_text
from ..data.dataset import Dataset
from ..files.disk import PathLike
from ..files.project import Project
from ..files.sources import open_source
from ..fitting.spec import ModelSpec
from ..language import N_
from ..late import (
    exercise_answers,
    exercise_generator,
    exercise_marking,
    exercise_questions,
    exercise_sheet,
    export_exercises,
    exports,
)
from ..notices import Refusal, warn
from .arguments import checked_spec


@dataclass(frozen=True, eq=False)
class ExerciseSheet:
    """A problem with its questions, which are numbered from 1."""

    _analysis: Analysis
    _view: View

    @property
    def _questions(self) -> tuple[Question, ...]:
        exercise = self._analysis.document.exercise
        assert exercise
        return exercise.questions

    @property
    def questions(self) -> list[str]:
        return [exercise_questions.prompt(question, self._analysis.deciding()) for question in self._questions]

    def check(self, number: int, answer: object) -> exercise_marking.Feedback:
        """Marks a number, a text such as "-9/4 + ln 2", a list of them or of rows, an equation, or a class's name."""
        count = len(self._questions)
        if number not in range(1, count + 1):
            raise Refusal("bad-setting", N_("The questions are numbered from 1 to {count}."), count=count)
        question = self._questions[number - 1]
        texts = tuple(str(entry) for entry in np.array(answer, object).flat)
        size = math.prod(exercise_answers.answer_shape(question, self._analysis.deciding()))
        if len(texts) != size:
            wording = N_("Entries in this answer: {count}. It needs {size}.")
            raise Refusal("bad-setting", wording, count=len(texts), size=size)
        return exercise_marking.mark(replace(question, answer=texts), self._analysis)

    def save(self, path: PathLike) -> None:
        """The sheet as `.docx`, `.html`, `.tex` or `.md`, or a `.genclf` project to work in the window."""
        _export(path, export_exercises.Sheet(self._analysis, self._view), Project(self._analysis.document, self._view))

    def save_key(self, path: PathLike) -> None:
        """The answers and the working, as `.docx`, `.html`, `.tex` or `.md`."""
        _export(path, export_exercises.Sheet(self._analysis, self._view, key=True))

    def __repr__(self) -> str:
        return plain_text(exercise_sheet.sheet_content(self._analysis, self._view))


def new_exercise(kind: str = "points", seed: int | None = None, notation: str | None = None) -> ExerciseSheet:
    """A fresh problem of a kind: points, line, plane, threshold, boundary, categories or risk.

    The same seed gives the same one.
    """
    document, view = exercise_generator.generate(kind, exercise_generator.fresh_seed() if seed is None else seed)
    return ExerciseSheet(analyse(replace(document, spec=document.spec.changed(notation=notation))), view)


def make_exercise(
    source: Dataset | PathLike,
    ask: str | Sequence[str] = (),
    at: str | Sequence[object] = (),
    spec: ModelSpec | None = None,
    notation: str | None = None,
) -> ExerciseSheet:
    """An exercise on a dataset, or on the file of a table, a problem or a project.

    `ask` is among mean, covariance, w, b, boundary, error, posterior, risk and decision; the last three are asked
    `at` a point. Without it, a project keeps the questions that it has.
    """
    if isinstance(source, Dataset):
        project = Project(Document(source), View())
    else:
        project = open_source(source).project
    spec = spec or project.document.spec
    if project.document.uses_rows:
        spec = checked_spec(spec, project.document.dataset)
    analysis = analyse(replace(project.document, spec=spec.changed(notation=notation or spec.notation)))
    kinds = ask.replace(",", " ").split() if isinstance(ask, str) else ask
    return ExerciseSheet(exercise_questions.with_questions(analysis, project.view, kinds, at), project.view)


def _export(path: PathLike, *subjects: exports.Subject) -> None:
    notices = exports.export(path, *subjects)
    warn(notice for notice in notices if notice.code != "figure-beside")

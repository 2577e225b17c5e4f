"""Exercises for Python callers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..analysis.analysis import Analysis, analyse
from ..analysis.document import Document, Question, View
from ..data.dataset import Dataset
from ..files.disk import PathLike, format_of
from ..files.export.handouts import SHEET_FORMATS, export_sheet
from ..files.project import SUFFIX, Project
from ..files.saved.project import save_project
from ..files.sources import open_source
from ..fitting.spec import ModelSpec
from ..language import N_
from ..notices import Refusal, warn

if TYPE_CHECKING:
    from ..exercises.marking import Feedback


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
        from ..exercises.questions import prompt

        return [prompt(question, self._analysis.deciding()) for question in self._questions]

    def check(self, number: int, answer: object) -> Feedback:
        """Marks a number, a text such as "-9/4 + ln 2", a list of them or of rows, or a class's name."""
        from ..exercises.marking import mark
        from ..exercises.questions import right_answer

        if number not in range(1, len(self._questions) + 1):
            raise Refusal(
                "bad-setting", N_("The questions are numbered from 1 to {count}."), count=len(self._questions)
            )
        question, texts = self._questions[number - 1], tuple(map(str, np.array(answer, object).flat))
        if len(texts) != (size := right_answer(question, self._analysis.deciding()).size):
            raise Refusal(
                "bad-setting", N_("Entries in this answer: {count}. It needs {size}."), count=len(texts), size=size
            )
        return mark(replace(question, answer=texts), self._analysis)

    def save(self, path: PathLike) -> None:
        """The sheet as `.tex` or `.html`, or a `.genclf` project to work in the window."""
        if format_of(path, (*SHEET_FORMATS, SUFFIX)) == SUFFIX:
            save_project(path, Project(self._analysis.document, self._view))
        else:
            self._export(path, key=False)

    def save_key(self, path: PathLike) -> None:
        """The answers and the working, as `.tex` or `.html`."""
        self._export(path, key=True)

    def _export(self, path: PathLike, key: bool) -> None:
        notices = export_sheet(Path(path), self._analysis, self._view, key)
        warn(notice for notice in notices if notice.code != "figure-beside")

    def __repr__(self) -> str:
        from ..content.plain import plain_text
        from ..exercises.sheet import sheet_content

        return plain_text(sheet_content(self._analysis, self._view))


def new_exercise(kind: str = "points", seed: int | None = None) -> ExerciseSheet:
    """A fresh problem of a kind: points, line, plane, categories or risk. The same seed gives the same one."""
    from ..exercises.generate import fresh_seed, generate

    document, view = generate(kind, fresh_seed() if seed is None else seed)
    return ExerciseSheet(analyse(document), view)


def make_exercise(
    source: Dataset | PathLike,
    ask: str | Sequence[str] = (),
    at: str | Sequence[object] = (),
    spec: ModelSpec | None = None,
) -> ExerciseSheet:
    """An exercise on a dataset, or on the file of a table, a problem or a project.

    `ask` is among mean, covariance, w, b, posterior, risk and decision; the last three are asked `at` a point.
    Without it, a project keeps the questions that it has.
    """
    from ..exercises.questions import with_questions

    project = Project(Document(source), View()) if isinstance(source, Dataset) else open_source(source).project
    analysis = analyse(replace(project.document, spec=spec or project.document.spec))
    kinds = ask.replace(",", " ").split() if isinstance(ask, str) else ask
    return ExerciseSheet(with_questions(analysis, project.view, kinds, at), project.view)

"""The bundled lessons. Each is a TOML file that becomes an ordinary project with notes.

A step's `settings` and `view` change those that the step before ended with, its `data` names one of the file's
datasets, and `panel` a tab. Its `do` has the same four, for the student to bring about, with the words that ask for
it; `ask` is a prediction to make first, `then` what follows from it, and `point` the controls to point at. `shows`
adds to the parts of the window that are in sight; the last step has them all. Any text is a table with an entry for
each language.
"""

from __future__ import annotations

import tomllib
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from ..analysis.document import Document, LessonStep, Notes, Prediction, Truth, View
from ..arrays import Floats
from ..data.columns import styled
from ..data.dataset import FRAME, Column, Dataset
from ..data.numbers import as_fraction
from ..fitting.problems.problem import GivenClass, GivenGaussian
from ..language import LANGUAGES, language
from ..resources import RESOURCES
from .project import Project

PARTS = frozenset(
    {
        "model",
        "probe",
        "working",
        "compare",
        "evaluate",
        "data",
        "statistics",
        "w-and-b",
        "settings",
        "features",
        "show",
    }
)


@cache
def _sources() -> dict[str, str]:
    paths = sorted((RESOURCES / "lessons").glob("*.toml"))
    return {path.stem.partition("-")[2]: path.read_text("utf-8") for path in paths}


@cache
def _lessons() -> dict[str, dict[str, Any]]:
    return {name: tomllib.loads(source) for name, source in _sources().items()}


def _said(text: dict[str, str] | str) -> str:
    return text if isinstance(text, str) else text[language()].strip()


def lesson_titles() -> dict[str, str]:
    """A title is its file's first line, so the menu needs no more to be parsed."""
    return {name: _said(tomllib.loads(source.partition("\n")[0])["title"]) for name, source in _sources().items()}


def in_language(text: str) -> str:
    """A text of a bundled lesson in the current language. Any other text is left as it is."""
    return _said(_texts().get(text, text))


@cache
def _texts() -> dict[str, dict[str, str]]:
    """Each text of the lessons, in any language, with all its versions."""
    found: dict[str, dict[str, str]] = {}
    for lesson in _lessons().values():
        inner = (step[key] for step in lesson["steps"] for key in ("ask", "do", "then") if key in step)
        choices = (choice for step in lesson["steps"] for choice in step.get("ask", {}).get("choices", ()))
        for versions in (lesson["title"], *lesson["steps"], *inner, *choices):
            found |= {versions[code].strip(): versions for code in LANGUAGES}
    return found


def load_lesson(name: str) -> Project:
    lesson, names = _lessons()[name], [*_lessons(), ""]
    steps = tuple(_steps(lesson, f"lesson:{name}"))
    first, notes = steps[0].start, Notes(_said(lesson["title"]), steps, sequel=names[names.index(name) + 1])
    assert first and first.data is not None and first.spec and first.view
    return Project(Document(first.data, first.spec, first.truth, notes), first.view)


def _steps(lesson: dict[str, Any], source: str) -> Iterator[LessonStep]:
    import msgspec

    from .saved.structs import restored_settings

    datasets = {key: replace(_dataset(recipe), source=source) for key, recipe in lesson["data"].items()}
    columns = {column["en"]: _said(column) for column in lesson["data"]["start"].get("columns", ())}
    classes = {one["en"]: _said(one) for one in lesson["data"]["start"].get("classes", ()) if isinstance(one, dict)}
    now: dict[str, Any] = {"settings": {}, "view": {}, "data": "start", "panel": None}

    def changed_by(changes: dict[str, Any]) -> LessonStep:
        now.update({key: now[key] | changes.get(key, {}) for key in ("settings", "view")})
        now.update({key: changes[key] for key in ("data", "panel") if key in changes})
        view, dataset = now["view"], datasets[now["data"]]
        probe = {columns.get(name, name): value for name, value in view.get("probe", {}).items()}
        texts = {dataset.names[0]: _said(view["message"])} if view.get("message") else {}
        shown = msgspec.convert(view | {"probe": probe if probe or texts else None, "probe_texts": texts}, View)
        truth = _truth(lesson["data"][now["data"]], dataset)
        costs = {classes.get(name, name): cost for name, cost in now["settings"].get("costs", {}).items()}
        return LessonStep(
            "", restored_settings(now["settings"] | {"costs": costs}), shown, dataset, now["panel"], truth
        )

    hides = PARTS
    for step in lesson["steps"]:
        hides = frozenset() if step is lesson["steps"][-1] else hides - set(step.get("shows", ()))
        start, ask = changed_by(step), step.get("ask")
        yield replace(
            changed_by(step["do"]) if "do" in step else LessonStep(""),
            text=_said(step),
            start=start,
            prediction=ask and Prediction(_said(ask), tuple(map(_said, ask["choices"])), ask["right"]),
            task=_said(step.get("do", "")),
            outcome=_said(step.get("then", "")),
            pointer=tuple(step.get("point", ())),
            hides=hides,
        )


def _truth(recipe: dict[str, Any], dataset: Dataset) -> Truth:
    truth: dict[str, GivenClass] = {}
    if not recipe.get("truth"):
        return truth
    for cloud in recipe["clouds"]:
        name = dataset.class_names[cloud["of"]]
        mean = cloud["mean"]
        covariance = _covariance(cloud).tolist()
        if len(mean) == 2:
            truth[name] = GivenClass(name, Fraction(cloud["count"]), GivenGaussian.in_plane(mean, covariance))
        else:
            rows = tuple(tuple(map(as_fraction, row)) for row in covariance)
            gaussian = GivenGaussian(tuple(map(as_fraction, mean)), rows)
            truth[name] = GivenClass(name, Fraction(cloud["count"], len(dataset)), gaussian)
    return truth


def _dataset(recipe: dict[str, Any]) -> Dataset:
    classes = styled(map(_said, recipe.get("classes", ("1", "2"))))
    if "messages" in recipe:
        messages = recipe["messages"]
        column = Column(_said(recipe["column"]), tuple(map(_said, messages)), sentences=True)
        rows, labels = np.arange(len(messages), dtype=float)[:, None], np.array([one["of"] for one in messages])
        return Dataset((column,), classes).with_rows(rows, labels)
    if "rows" in recipe:
        columns = tuple(Column(_said(column), tuple(map(_said, column["levels"]))) for column in recipe["columns"])
        rows = np.array(recipe["rows"])
        return Dataset(columns, classes).with_rows(rows[:, :-1].astype(float), rows[:, -1])

    random, clouds = np.random.RandomState(recipe["seed"]), recipe["clouds"]  # whose stream NumPy never changes
    values = np.concatenate(
        [
            c["mean"] + random.standard_normal((c["count"], len(c["mean"]))) @ np.linalg.cholesky(_covariance(c)).T
            for c in clouds
        ]
    )
    labels = np.repeat([cloud["of"] for cloud in clouds], [cloud["count"] for cloud in clouds])
    columns = tuple(Column(f"x{j + 1}") for j in range(values.shape[1]))
    dataset = Dataset(columns, classes, frame=FRAME if len(columns) == 2 else None).with_rows(values.round(2), labels)
    order = recipe.get("order", range(len(classes)))
    return dataset.relabelled([classes[k] for k in order], np.argsort(order).tolist())


def _covariance(cloud: dict[str, Any]) -> Floats:
    spread, correlation = np.broadcast_to(cloud["spread"], len(cloud["mean"])), cloud.get("correlation", 0.0)
    return np.outer(spread, spread) * (correlation + (1 - correlation) * np.eye(len(spread)))

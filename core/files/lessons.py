"""The bundled lessons. Each is a TOML file that becomes an ordinary project with notes.

A step's `settings` and `view` change those of the step before, and its `data` names one of the file's
datasets. Any text is a table with an entry for each language.
"""

from __future__ import annotations

import tomllib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import msgspec
import numpy as np

from ..arrays import Floats
from ..data.classes import styled
from ..data.dataset import FRAME, Column, Dataset
from ..document import Document, LessonStep, Notes, TrueClass, View
from ..fitting.given import GivenGaussian
from ..fitting.spec import ModelSpec
from ..language import LANGUAGES, language
from ..resources import RESOURCES
from .formats.settings import restored_settings
from .project import Project


@cache
def _lessons() -> dict[str, dict[str, Any]]:
    paths = sorted((RESOURCES / "lessons").glob("*.toml"))
    return {path.stem.partition("-")[2]: tomllib.loads(path.read_text("utf-8")) for path in paths}


def _said(text: dict[str, str] | str) -> str:
    return text if isinstance(text, str) else text[language()].strip()


def lesson_titles() -> dict[str, str]:
    return {name: _said(lesson["title"]) for name, lesson in _lessons().items()}


def in_language(text: str) -> str:
    """A bundled lesson's title or step in the current language. Any other text is left as it is."""
    for lesson in _lessons().values():
        for versions in (lesson["title"], *lesson["steps"]):
            if any(versions[code].strip() == text for code in LANGUAGES):
                return _said(versions)
    return text


def load_lesson(name: str) -> Project:
    lesson = _lessons()[name]
    datasets = {key: _dataset(recipe) for key, recipe in lesson["data"].items()}
    start, truth = lesson["data"]["start"], {}
    for cloud in start["clouds"] if start.get("truth") else ():
        gaussian = msgspec.convert({"mean": cloud["mean"], "covariance": _covariance(cloud).tolist()}, GivenGaussian)
        truth[datasets["start"].class_names[cloud["of"]]] = TrueClass(gaussian, cloud["count"])
    steps = tuple(step if step.data is None else replace(step, truth=truth) for step in _steps(lesson, datasets))
    document = Document(datasets["start"], steps[0].spec or ModelSpec(), truth, Notes(_said(lesson["title"]), steps))
    return Project(document, steps[0].view or View())


def _steps(lesson: dict[str, Any], datasets: dict[str, Dataset]) -> Iterator[LessonStep]:
    columns = {column["en"]: _said(column) for column in lesson["data"]["start"].get("columns", ())}
    settings: dict[str, Any] = {}
    view: dict[str, Any] = {}
    data = None  # until a step brings its own, the student's points stay
    for step in lesson["steps"]:
        settings, view = settings | step.get("settings", {}), view | step.get("view", {})
        data = datasets[step["data"]] if "data" in step else data
        probe = {columns.get(name, name): value for name, value in view.get("probe", {}).items()} or None
        if {"settings", "view", "data", "panel"} & set(step):
            shown = msgspec.convert(view | {"probe": probe}, View)
            yield LessonStep(_said(step), restored_settings(settings), shown, data, step.get("panel"))
        else:
            yield LessonStep(_said(step))


def _dataset(recipe: dict[str, Any]) -> Dataset:
    classes = styled(map(_said, recipe.get("classes", ("1", "2"))))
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

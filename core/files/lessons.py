"""The bundled lessons. Each is a TOML file that becomes an ordinary project with notes.

A step's `settings` and `view` change those that the step before ended with, its `data` names one of the file's
datasets, and `panel` a tab. Its `do` has the same four, for the student to bring about, with the words that ask for
it; `ask` is a prediction to make first, `then` what follows from it, and `point` the controls to point at. `shows`
adds to the parts of the window that are in sight; the last step has them all. `watch` names the quantities to show
before and now. Any text is Markdown with formulas, in a table with an entry for each language.
"""

from __future__ import annotations

import tomllib
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import count
from typing import Any

import numpy as np

from ..analysis.document import Document, LessonStep, Notes, Prediction, Truth, View
from ..arrays import Floats
from ..data.columns import styled
from ..data.dataset import FRAME, Column, Dataset
from ..data.numbers import as_fraction
from ..fitting.problems.problem import GivenClass, GivenGaussian
from ..language import LANGUAGES, language
from ..libraries import msgspec
from ..resources import RESOURCES
from .late import saved_structs, table_datasets, table_opening
from .project import Project
from .tables.reading import Reading

# The parts of the window that a lesson brings into sight, step by step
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
    """Each lesson's file, by its name without the number that puts it in order."""
    paths = sorted((RESOURCES / "lessons").glob("*.toml"))
    return {path.stem.partition("-")[2]: path.read_text("utf-8") for path in paths}


@cache
def _lessons() -> dict[str, dict[str, Any]]:
    return {name: tomllib.loads(source) for name, source in _sources().items()}


def _localised(text: dict[str, str] | str) -> str:
    """The version in the current language."""
    return text if isinstance(text, str) else text[language()].strip()


@cache
def _titles() -> dict[str, dict[str, str]]:
    """A title is its file's first line, so no more needs to be parsed."""
    first_lines = {name: source.partition("\n")[0] for name, source in _sources().items()}
    return {name: tomllib.loads(line)["title"] for name, line in first_lines.items()}


def lesson_titles(code: str | None = None) -> dict[str, str]:
    """In this language, or the current one."""
    return {name: title[code or language()] for name, title in _titles().items()}


def lettered_choices(prediction: Prediction) -> dict[int, str]:
    """Each choice that is not blank, by its position, with its letter."""
    letters = map(chr, count(ord("A")))
    choices = enumerate(prediction.choices)
    return {at: f"{next(letters)}. {in_language(choice)}" for at, choice in choices if choice.strip()}


def in_language(text: str) -> str:
    """A text of a bundled lesson in the current language. Any other text is left as it is."""
    return _localised(_texts().get(text, text))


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
    lesson = _lessons()[name]
    names = [*_lessons(), ""]
    sequel = names[names.index(name) + 1]
    steps = tuple(_steps(lesson, f"lesson:{name}"))
    notes = Notes(_localised(lesson["title"]), steps, markdown=True, sequel=sequel)
    first = steps[0].start
    assert first and first.data is not None and first.spec and first.view
    return Project(Document(first.data, first.spec, first.truth, notes), first.view)


def _steps(lesson: dict[str, Any], source: str) -> Iterator[LessonStep]:
    state = _State(lesson, source)
    hides = PARTS
    for step in lesson["steps"]:
        hides = frozenset() if step is lesson["steps"][-1] else hides - set(step.get("shows", ()))
        start = state.change(step)
        end = state.change(step["do"]) if "do" in step else LessonStep("")
        prediction = None
        if "ask" in step:
            ask = step["ask"]
            prediction = Prediction(_localised(ask), tuple(map(_localised, ask["choices"])), ask["right"])
        yield replace(
            end,
            text=_localised(step),
            start=start,
            prediction=prediction,
            task=_localised(step.get("do", "")),
            outcome=_localised(step.get("then", "")),
            pointer=tuple(step.get("point", ())),
            hides=hides,
            watch=tuple(step.get("watch", ())),
        )


class _State:
    """The settings, view, data and tab that a lesson has reached, as its file writes them."""

    def __init__(self, lesson: dict[str, Any], source: str) -> None:
        self._recipes = lesson["data"]
        self._datasets = {key: replace(_dataset(recipe), source=source) for key, recipe in self._recipes.items()}
        # The file refers to columns and classes by their English names.
        start = self._recipes["start"]
        self._columns = {column["en"]: _localised(column) for column in start.get("columns", ())}
        self._classes = {one["en"]: _localised(one) for one in start.get("classes", ()) if isinstance(one, dict)}
        self._settings: dict[str, Any] = {}
        self._view: dict[str, Any] = {}
        self._data = "start"
        self._panel = None

    def change(self, changes: dict[str, Any]) -> LessonStep:
        """Applies the changes, and returns a step without words that brings about the new state."""
        self._settings |= changes.get("settings", {})
        self._view |= changes.get("view", {})
        self._data = changes.get("data", self._data)
        self._panel = changes.get("panel", self._panel)
        dataset = self._datasets[self._data]
        truth = _truth(self._recipes[self._data], dataset)
        costs = {self._classes.get(name, name): cost for name, cost in self._settings.get("costs", {}).items()}
        spec = saved_structs.restored_settings(self._settings | {"costs": costs})
        return LessonStep("", spec, self._view_of(dataset), dataset, self._panel, truth)

    def _view_of(self, dataset: Dataset) -> View:
        view = self._view
        probe = {self._columns.get(name, name): value for name, value in view.get("probe", {}).items()}
        texts = {dataset.names[0]: _localised(view["message"])} if view.get("message") else {}
        return msgspec.convert(view | {"probe": probe if probe or texts else None, "probe_texts": texts}, View)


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
    """From an example's file, from messages, from rows of categories, or drawn from Gaussian clouds."""
    if "file" in recipe:
        return _example_rows(recipe["file"], recipe["label"]["en"], _localised(recipe["label"]))
    classes = styled(map(_localised, recipe.get("classes", ("1", "2"))))
    if "messages" in recipe:
        messages = recipe["messages"]
        texts = tuple(map(_localised, messages))
        column = Column(_localised(recipe["column"]), texts, sentences=True, public_texts=frozenset(texts))
        rows = np.arange(len(messages), dtype=float)[:, None]
        labels = np.array([message["of"] for message in messages])
        return Dataset((column,), classes).with_rows(rows, labels)
    if "rows" in recipe:
        columns = tuple(
            Column(_localised(column), tuple(map(_localised, column["levels"]))) for column in recipe["columns"]
        )
        rows = np.array(recipe["rows"])
        return Dataset(columns, classes).with_rows(rows[:, :-1].astype(float), rows[:, -1])

    random = np.random.RandomState(recipe["seed"])  # whose stream NumPy never changes
    clouds = recipe["clouds"]
    values = np.concatenate([_sample(cloud, random) for cloud in clouds])
    labels = np.repeat([cloud["of"] for cloud in clouds], [cloud["count"] for cloud in clouds])
    columns = tuple(Column(f"x{j + 1}") for j in range(values.shape[1]))
    if "repeats" in recipe:  # each point is a subject, who is measured several times
        subjects = np.repeat(np.arange(len(values)), recipe["repeats"]["times"])
        noise = recipe["repeats"]["spread"] * random.standard_normal(values[subjects].shape)
        values = np.column_stack([subjects + 1, values[subjects] + noise])
        labels = labels[subjects]
        columns = (Column("id"), *columns)
    frame = FRAME if len(columns) == 2 else None
    dataset = Dataset(columns, classes, frame=frame).with_rows(values.round(2), labels)
    order = recipe.get("order", range(len(classes)))
    return dataset.relabelled([classes[k] for k in order], np.argsort(order).tolist())


def _example_rows(file: str, label: str, shown_label: str) -> Dataset:
    cells = table_opening.read_table(RESOURCES / "examples" / file, Reading(label=label))
    dataset, _notices = table_datasets.to_dataset(cells)
    return replace(dataset, label=shown_label, header=(*dataset.names, shown_label))


def _sample(cloud: dict[str, Any], random: np.random.RandomState) -> Floats:
    """x = μ + L z, where Σ = L Lᵀ and z is standard normal."""
    z = random.standard_normal((cloud["count"], len(cloud["mean"])))
    return cloud["mean"] + z @ np.linalg.cholesky(_covariance(cloud)).T


def _covariance(cloud: dict[str, Any]) -> Floats:
    spread = np.broadcast_to(cloud["spread"], len(cloud["mean"]))
    correlation = cloud.get("correlation", 0.0)
    return np.outer(spread, spread) * (correlation + (1 - correlation) * np.eye(len(spread)))

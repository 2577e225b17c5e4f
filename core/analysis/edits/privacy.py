"""Takes out of a document what its file must not give away: traces of deleted rows, and columns that are not needed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import compress

import numpy as np

from ...arrays import Floats
from ...data.dataset import Column, Dataset
from ..document import Document, Exercise, LessonStep, View
from .names import NameChange, with_names


def only_columns(document: Document, names: Collection[str]) -> Document:
    """With no other columns but the class, no source and no test rows, here or in any step of its notes."""

    @cache  # so that steps which shared their rows still do
    def narrow(dataset: Dataset) -> Dataset:
        kept = [j for j, name in enumerate(dataset.names) if name in names]
        if len(kept) == len(dataset.columns):
            return dataset
        return replace(dataset.select(kept), frame=None, header=None)

    def narrow_step(step: LessonStep) -> LessonStep:
        if step.data is None or step.problem:
            return step
        data = narrow(step.data)
        if not data.columns:
            return LessonStep(step.text)
        return NameChange.between(step.data, data).step(replace(step, test=None))

    after = _with_steps(replace(document, test=None, source=None), narrow_step)
    dataset = narrow(document.dataset)
    if dataset is not document.dataset:
        after = with_names(after, dataset)
    return document if vars(after) == vars(document) else after


def without_deleted_texts(document: Document, view: View) -> tuple[Document, View]:
    """A text column lists every text that it ever held. This leaves those that some row or question still has.

    No answer changes, since a model learns only the texts that its rows have.
    """
    datasets = datasets_of(document)
    if all(dataset.source and not dataset.edited for dataset in datasets):
        return document, view
    in_use = _texts_in_use(document)
    cleaned = {dataset: _with_only(dataset, in_use) for dataset in datasets}
    if all(new is old for old, new in cleaned.items()):
        return document, view
    change = NameChange.between(document.dataset, cleaned[document.dataset])

    def clean_step(step: LessonStep) -> LessonStep:
        if step.data is None:
            return change.step(step)
        renamed_step = NameChange.between(step.data, cleaned[step.data]).step(step)
        return replace(renamed_step, test=None if step.test is None else cleaned[step.test])

    after = replace(
        _with_steps(document, clean_step),
        dataset=cleaned[document.dataset],
        test=None if document.test is None else cleaned[document.test],
        exercise=change.exercise(document.exercise),
    )
    return after, change.view(view)


def without_other_columns(view: View, dataset: Dataset) -> View:
    """A probe that was taken from a row has that row's value in every column that there was."""
    probe = view.probe and {name: value for name, value in view.probe.items() if name in dataset.names}
    return replace(
        view,
        axes=tuple(name for name in view.axes if name in dataset.names),
        probe=probe,
        probe_texts={name: text for name, text in view.probe_texts.items() if name in dataset.names},
    )


def probes_a_deleted_row(view: View, before: Dataset, after: Dataset) -> bool:
    """Whether the probe still holds the values of a row that an edit has deleted."""
    if not view.probe or len(after) >= len(before) or after.columns != before.columns:
        return False
    probe = np.array([view.probe.get(name, np.nan) for name in before.names])

    def count_copies(dataset: Dataset, other: Dataset) -> int:
        """The rows that equal the probe, among the blocks that the two datasets do not share."""
        count = 0
        for block in set(dataset.blocks) - set(other.blocks):
            alike = (block.values == probe) | (np.isnan(block.values) & np.isnan(probe))
            count += int(alike.all(axis=1).sum())
        return count

    return count_copies(before, after) > count_copies(after, before)


def datasets_of(document: Document) -> list[Dataset]:
    """Its own, then its test rows and any that its steps bring in, each once."""
    every = [document.dataset, document.test]
    for step in _steps(document):
        every += [step.data, step.test]
    return list(dict.fromkeys(dataset for dataset in every if dataset is not None))


def _steps(document: Document) -> Iterator[LessonStep]:
    """Each step of the notes, and the state that it starts in."""
    for step in document.steps:
        yield step
        if step.start:
            yield step.start


def _with_steps(document: Document, change: Callable[[LessonStep], LessonStep]) -> Document:
    if document.notes is None:
        return document
    steps = (replace(change(step), start=step.start and change(step.start)) for step in document.notes.steps)
    return replace(document, notes=replace(document.notes, steps=tuple(steps)))


def _texts_in_use(document: Document) -> dict[str, set[str]]:
    """By column, the texts that some row, problem or question has."""
    in_use: dict[str, set[str]] = defaultdict(set)
    for dataset in datasets_of(document):
        for j, column in enumerate(dataset.columns):
            if column.levels:
                cells = dataset.column(j)
                positions = np.unique(cells[~np.isnan(cells)]).astype(int)
                in_use[column.name].update(column.levels[at] for at in positions.tolist())

    for step in (document.as_step(View(), "", ""), *_steps(document)):
        if step.data is None:
            continue
        # The values of a problem, and of samples from one, came from nobody's row.
        values_are_given = step.problem or any(given.probabilities for given in step.truth.values())
        for column in step.data.columns:
            if column.levels and values_are_given:
                in_use[column.name].update(column.levels)
            in_use[column.name].update(_asked_about(column, step.exercise))
    return in_use


def _asked_about(column: Column, exercise: Exercise | None) -> list[str]:
    if exercise is None or column.levels is None:
        return []
    positions = {dict(question.at).get(column.name) for question in exercise.questions}
    return [level for at, level in enumerate(column.levels) if at in positions]


def _with_only(dataset: Dataset, in_use: Mapping[str, set[str]]) -> Dataset:
    columns = list(dataset.columns)
    new_positions: dict[int, Floats] = {}  # by column: those of its old levels, and then NaN for a gap
    for j, column in enumerate(dataset.columns):
        if column.stray:  # its row may be among those that were deleted
            columns[j] = replace(column, stray=(column.stray[0], "…"))
        if column.levels and not in_use[column.name].issuperset(column.levels):
            kept = [level in in_use[column.name] for level in column.levels]
            columns[j] = replace(column, levels=tuple(compress(column.levels, kept)))
            new_positions[j] = np.append(np.cumsum(kept) - 1, np.nan)
    if tuple(columns) == dataset.columns:
        return dataset

    def renumber(values: Floats) -> Floats:
        values = values.copy()
        for j, positions in new_positions.items():
            values[:, j] = positions[np.nan_to_num(values[:, j], nan=-1).astype(int)]
        return values

    return dataset.mapped(tuple(columns), renumber)

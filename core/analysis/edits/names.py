"""Keeps a document consistent: whatever names a class, a column or a category's value follows it.

An edit changes the dataset and hands it to `with_names`. That sees what was renamed
or removed, and carries the change into the settings, the truth, the test rows, the questions and a lesson's steps.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, TypeVar

from ...data.blocks import UNLABELLED
from ...data.dataset import Column, Dataset
from ...fitting.losses import with_losses_renamed
from ...fitting.problems.problem import GivenProblem
from ...fitting.spec import ModelSpec, options_by
from ..document import DataSource, Document, Exercise, LessonStep, Notes, Question, Truth, View

T = TypeVar("T")
NewNames = Mapping[str, str | None]  # by the old name; None for what was removed. A name that is not here stays.


def with_names(document: Document, dataset: Dataset) -> Document:
    """The document with a dataset whose classes, columns or values may differ from its own."""
    return NameChange.between(document.dataset, dataset).document(document)


@dataclass(frozen=True, eq=False)
class NameChange:
    """What became of each name of a dataset. Each method returns its argument under the new names."""

    before: Dataset
    after: Dataset
    classes: NewNames
    columns: NewNames
    values: Mapping[str, NewNames]  # by the old name of their column

    @classmethod
    def between(cls, before: Dataset, after: Dataset, renaming: bool = True) -> NameChange:
        """Without `renaming`, as between two files, a name that is gone was removed, whatever stands in its place."""
        compare = _new_names if renaming else _removed_names
        columns = compare(before.names, after.names)
        values = {}
        new_columns = {column.name: column for column in after.columns}
        for old in before.columns:
            new = new_columns.get(columns.get(old.name, old.name) or "")
            if new is None or new.levels == old.levels:
                continue
            if old.levels is None or new.levels is None:  # numbers have become categories, so it is another column
                columns[old.name] = None
            else:
                values[old.name] = compare(old.levels, new.levels)
        return cls(before, after, compare(before.class_names, after.class_names), columns, values)

    @property
    def keeps_every_name(self) -> bool:
        return not (self.classes or self.columns or any(self.values.values()))

    def document(self, document: Document) -> Document:
        """Its dataset must be `before`."""
        return replace(
            document.with_dataset(self.after),
            spec=self.spec(document.spec),
            truth=self.truth(document.truth),
            test=self.test(document.test),
            exercise=self.exercise(document.exercise),
            notes=self.notes(document.notes),
            source=document.source and self.source(document.source),
        )

    def source(self, source: DataSource) -> DataSource:
        names = {in_file: self.classes.get(name, name) for in_file, name in source.class_names.items()}
        return replace(source, class_names={in_file: name for in_file, name in names.items() if name is not None})

    def spec(self, spec: ModelSpec) -> ModelSpec:
        if not (self.classes or self.columns):
            return spec
        changes: dict[str, Any] = {
            "classes": _rename_all(spec.classes or (), self.classes) or None,
            "features": _rename_all(spec.features or (), self.columns) or None,
            "exclude": _rename_all(spec.exclude, self.columns),
        }
        if spec.positive is not None:
            changes["positive"] = self.classes.get(spec.positive, spec.positive)
            if changes["positive"] is None:  # a sensitivity is of that class alone
                changes["sensitivity"] = None
        if spec.group:
            changes["group"] = self.columns.get(spec.group, spec.group)
        for kind, new_names in (("class", self.classes), ("column", self.columns)):
            for option in options_by(kind):
                value = getattr(spec, option.name)
                if isinstance(value, dict):
                    changes[option.name] = _rename_keys(value, new_names)
                elif isinstance(value, tuple) and kind == "column":
                    changes[option.name] = _rename_all(value, new_names)
        differing = {name: value for name, value in changes.items() if value != getattr(spec, name)}
        return with_losses_renamed(spec, dict(self.classes)).changed(**differing)

    def truth(self, truth: Truth) -> Truth:
        if None in self.columns.values():  # the truth is a distribution over all the columns
            return {}
        return {name: replace(given, name=name) for name, given in _rename_keys(truth, self.classes).items()}

    def test(self, test: Dataset | None) -> Dataset | None:
        """Test rows have the dataset's classes. Those of a removed class have none from then on."""
        if test is None:
            return None
        if self.columns:
            test = test.select([j for j, name in enumerate(test.names) if self.columns.get(name, name)])
            test = replace(test, columns=tuple(map(self._column, test.columns)))
        if not test.columns:
            return None
        if test.classes == self.after.classes:
            return test
        positions: dict[str | None, int] = {name: k for k, name in enumerate(self.after.class_names)}
        targets = [positions.get(self.classes.get(name, name), UNLABELLED) for name in test.class_names]
        loses_rows = any(count and target == UNLABELLED for count, target in zip(test.counts, targets, strict=True))
        return replace(test.relabelled(self.after.classes, targets), edited=test.edited or loses_rows)

    def exercise(self, exercise: Exercise | None) -> Exercise | None:
        """A question about something that was removed goes with it."""
        if exercise is None:
            return None
        questions = tuple(filter(None, map(self._question, exercise.questions)))
        return replace(exercise, questions=questions) if questions else None

    def _question(self, question: Question) -> Question | None:
        of = self.classes.get(question.of, question.of)
        against = self.classes.get(question.against, question.against)
        if of is None or against is None:
            return None
        question = replace(question, of=of, against=against)
        if question.kind == "decision":  # whose answer is a class
            question = replace(question, answer=_rename_all(question.answer, self.classes))
        if question.kind == "boundary":  # whose answer is an equation in the features
            question = replace(question, answer=tuple(map(self._equation, question.answer)))
        if not question.at:
            return question
        point = self.point(dict(question.at))
        remaining = _rename_all((name for name, _value in question.at), self.columns)
        if not point or len(point) < len(remaining):
            return None
        # A new feature is alike in every class, so any value of it leaves the answer as it was.
        old_columns = _rename_all(self.before.names, self.columns)
        point |= {name: 0.0 for name in self.after.names if name not in old_columns}
        return replace(question, at=tuple(point.items()))

    def _equation(self, typed: str) -> str:
        """Only a name that starts with a letter can stand in an equation, where its case does not matter."""
        new_names = {old.lower(): new for old, new in self.columns.items() if new and old[:1].isalpha()}
        if not new_names:
            return typed

        def rename(found: re.Match[str]) -> str:
            new = new_names.get(found[0].lower(), found[0])
            return new if new[:1].isalpha() else f"x{self.after.names.index(new) + 1}"

        names = [name for name in self.before.names if name[:1].isalpha()]
        longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        return re.sub(f"(?<![a-z])(?:{longest_first})(?![a-z0-9_₀-₉])", rename, typed, flags=re.IGNORECASE)

    def point(self, point: Mapping[str, float]) -> dict[str, float]:
        """A category's value is its level's position. One that was removed is left out."""
        kept = dict(point)
        for name in point.keys() & self.values.keys():
            old_levels = _levels(self.before, name)
            new_levels = _levels(self.after, self.columns.get(name) or name)
            level = dict(enumerate(old_levels)).get(int(point[name]), "")
            new_level = self.values[name].get(level, level)
            if new_level in new_levels:
                kept[name] = float(new_levels.index(new_level))
            else:
                del kept[name]
        return _rename_keys(kept, self.columns)

    def view(self, view: View) -> View:
        selected = self._class_position(view.selected)
        if selected is None:
            selected = min(view.selected, len(self.after.classes) - 1)
        return replace(
            view,
            axes=_rename_all(view.axes, self.columns),
            probe=None if view.probe is None else self.point(view.probe),
            probe_texts=_rename_keys(view.probe_texts, self.columns),
            selected=selected,
            pair=self._pair(view.pair),
        )

    def _class_position(self, k: int) -> int | None:
        names = _rename_all(self.before.class_names[k : k + 1], self.classes)
        return self.after.class_names.index(names[0]) if names else None

    def _pair(self, pair: tuple[int, int]) -> tuple[int, int]:
        """(0, 1) means that none was chosen."""
        old_names = _classes_in_use(self.before)
        new_names = _classes_in_use(self.after)
        if pair == (0, 1) or old_names == new_names:
            return pair
        chosen = _rename_all((old_names[k] for k in pair if 0 <= k < len(old_names)), self.classes)
        found = [new_names.index(name) for name in chosen if name in new_names]
        return (found[0], found[1]) if len(found) == 2 else (0, 1)

    def notes(self, notes: Notes | None) -> Notes | None:
        """A step with data of its own takes the new names, but keeps what was removed, since it brings that back."""
        if notes is None:
            return None

        @cache  # so that steps which shared their rows still do
        def rename_dataset(dataset: Dataset) -> Dataset:
            if dataset is self.before and self._only_renames:
                return self.after
            return self.renamed(dataset)

        def rename_step(step: LessonStep) -> LessonStep:
            if step.start:
                step = replace(step, start=rename_step(step.start))
            if step.data is None:
                return self.step(step)
            data = rename_dataset(step.data)
            if data is step.data:
                return step
            return NameChange.between(step.data, data).step(step)

        steps = tuple(map(rename_step, notes.steps))
        return notes if steps == notes.steps else replace(notes, steps=steps)

    def step(self, step: LessonStep) -> LessonStep:
        """If it has data, that must be `before`."""
        return replace(
            step,
            spec=step.spec and self.spec(step.spec),
            view=step.view and self.view(step.view),
            data=None if step.data is None else self.after,
            problem=step.problem and _named_like(step.problem, self.after),
            truth=self.truth(step.truth),
            test=self.test(step.test),
            exercise=self.exercise(step.exercise),
        )

    @property
    def _only_renames(self) -> bool:
        """Whether the rows, the colours and all but the names are as they were."""
        renamed = self.renamed(self.before)
        same_rows = renamed.blocks == self.after.blocks
        return same_rows and (renamed.columns, renamed.classes) == (self.after.columns, self.after.classes)

    def renamed(self, dataset: Dataset) -> Dataset:
        """Any dataset with the new names, where it has the old ones and no other use for the new."""
        class_names = _rename_where_free(dataset.class_names, self.classes)
        classes = tuple(replace(label, name=name) for label, name in zip(dataset.classes, class_names, strict=True))
        names = _rename_where_free(dataset.names, self.columns)
        columns = tuple(
            replace(self._column(column), name=name) for column, name in zip(dataset.columns, names, strict=True)
        )
        if (columns, classes) == (dataset.columns, dataset.classes):
            return dataset
        return replace(dataset, columns=columns, classes=classes, originals=None)

    def _column(self, column: Column) -> Column:
        levels = column.levels
        if levels and column.name in self.values:
            levels = _rename_where_free(levels, self.values[column.name])
        return replace(column, name=self.columns.get(column.name) or column.name, levels=levels)


def _new_names(old: Sequence[str], new: Sequence[str]) -> dict[str, str | None]:
    """A name that is gone was renamed if a new one stands in its place, in a list of the same length."""
    gone = set(old) - set(new)
    added = set(new) - set(old)
    successors = dict(zip(old, new, strict=True)) if len(old) == len(new) else {}
    return {name: successors[name] if successors.get(name) in added else None for name in gone}


def _removed_names(old: Sequence[str], new: Sequence[str]) -> dict[str, str | None]:
    return dict.fromkeys(set(old) - set(new))


def _rename_all(names: Iterable[str], new_names: NewNames) -> tuple[str, ...]:
    renamed = (new_names.get(name, name) for name in names)
    return tuple(name for name in renamed if name is not None)


def _rename_keys(by_name: Mapping[str, T], new_names: NewNames) -> dict[str, T]:
    renamed = {new_names.get(name, name): value for name, value in by_name.items()}
    return {name: value for name, value in renamed.items() if name is not None}


def _rename_where_free(names: Sequence[str], new_names: NewNames) -> tuple[str, ...]:
    """Nothing is removed, and nothing takes a name that another has."""
    free = {old: new for old, new in new_names.items() if new is not None and new not in names}
    return _rename_all(names, free)


def _levels(dataset: Dataset, column: str) -> tuple[str, ...]:
    return dataset.columns[dataset.names.index(column)].levels or ()


def _classes_in_use(dataset: Dataset) -> list[str]:
    """Those that have rows; or all of them, if none has."""
    if not len(dataset):
        return list(dataset.class_names)
    return [name for name, count in zip(dataset.class_names, dataset.counts, strict=True) if count]


def _named_like(problem: GivenProblem, dataset: Dataset) -> GivenProblem:
    levels = tuple(column.levels for column in dataset.columns if column.levels is not None)
    return replace(problem.with_class_names(dataset.class_names), features=dataset.names, levels=levels)

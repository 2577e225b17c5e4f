"""Which of the model's classes each row of a test file has. Its file may write M or 2 where the model has MALE."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Integers
from ..data.dataset import Dataset
from ..data.frames import positions_by_name
from ..data.values import likeness
from ..fitting.model import Model
from ..language import N_
from ..notices import Notice, Refusal
from .tables.columns import match_names, read_words
from .tables.table import Table, gap_texts

MOST_ASKED = 30  # a column with more different values is not the classes under other names
NO_CLASS = ""  # the user's answer for a value whose rows are not to be judged


@dataclass(frozen=True, eq=False)
class ClassMatch:
    column: str
    classes: dict[str, str | None]  # for each value in the column; None if that is not known
    answered: dict[str, str]  # the part of `classes` that the user gave
    respelt: dict[str, str]  # the part that differs by more than letter case and spaces
    labels: Integers  # each row's position among the training classes, or −1

    @property
    def unknown(self) -> list[str]:
        return [value for value, name in self.classes.items() if name is None]

    @property
    def needs_answers(self) -> bool:
        """Whether the user should see each value beside its class."""
        return bool(self.unknown or self.answered) and len(self.classes) <= MOST_ASKED


def match_classes(table: Table, model: Model, training: Dataset) -> ClassMatch:
    """The user's answers come first. Any other value is the one class that is spelt like it."""
    j = _class_column(table, model)
    known = training.class_names
    by_spelling = match_names(table, j, known)
    gaps = [text for text in gap_texts(table, j) if text not in known]
    words = read_words(table.texts(j), gaps, trim=False)
    codes = np.full(len(words.levels) + 1, -1, np.int32)  # for each level, and last for a gap
    codes[words.codes] = by_spelling.codes

    answers = {value: _class_named(name, known) for value, name in table.reading.test_classes.items()}
    classes: dict[str, str | None] = {}
    answered = {}
    for level, text in enumerate(words.levels):
        value = text.strip()
        answer = _answer_for(value, answers)
        if answer is None:
            classes[value] = known[codes[level]] if codes[level] >= 0 else None
        else:
            classes[value] = answer
            answered[value] = answer
            codes[level] = -1 if answer == NO_CLASS else known.index(answer)
    respelt = {value: name for value, name in by_spelling.respelt.items() if value not in answered}
    return ClassMatch(table.names[j], classes, answered, respelt, codes[words.codes])


def _class_column(table: Table, model: Model) -> int:
    """The one named as in training; or else the only one that the training table did not have."""
    trained_on = {likeness(name) for name in (*model.header, *model.inputs)}
    names = [likeness(name) for name in table.names]
    new = [j for j, name in enumerate(names) if name not in trained_on and table.names[j] not in table.not_features]
    if likeness(model.label) not in names and len(new) == 1:
        values = read_words(table.texts(new[0]), gap_texts(table, new[0])).levels
        # Some other column of 0 and 1 would match numbered classes by chance, and no question would be asked.
        by_chance = any(map(_is_number, values)) and any(map(_is_number, model.classes))
        if 0 < len(set(map(likeness, values))) <= len(model.classes) and not by_chance:
            return new[0]
    return positions_by_name([model.label], table.names)[0]


def _is_number(value: str) -> bool:
    return not isinstance(likeness(value), str)


def _class_named(name: str, known: tuple[str, ...]) -> str:
    if name == NO_CLASS or name in known:
        return name
    alike = [own for own in known if likeness(own) == likeness(name)]
    if len(alike) != 1:
        wording = N_("{name} is not one of the model's classes, {classes}.")
        raise Refusal("unknown-class", wording, name=f"“{name}”", classes=known)
    return alike[0]


def _answer_for(value: str, answers: Mapping[str, str]) -> str | None:
    """An answer for M holds for m too, and one for 1 holds for 1.0."""
    if value in answers:
        return answers[value]
    alike = {name for given, name in answers.items() if likeness(given) == likeness(value)}
    return alike.pop() if len(alike) == 1 else None


def class_notices(match: ClassMatch, model: Model) -> list[Notice]:
    """Refuses to go on while an unknown value could be a class that no row has."""
    occurring = [name for name in dict.fromkeys(match.classes.values()) if name]
    absent = [name for name in model.classes if name not in occurring]
    if match.unknown and absent:
        wording = N_(
            "Column {column} has {found}, and the model's classes are {classes}. Say which class each value is "
            "(--test-classes VALUE=CLASS,…)."
        )
        found = [f"“{value}”" for value in match.unknown]
        raise Refusal("test-classes", wording, column=match.column, found=found, classes=model.classes)
    if len(absent) == len(model.classes):
        wording = N_("No row has one of the model's classes, {classes}, in column {column}.")
        raise Refusal("no-rows", wording, classes=model.classes, column=match.column)

    notices = []
    if likeness(match.column) != likeness(model.label):
        notices.append(Notice("class-column", N_("The classes are taken from {column}."), column=match.column))
    unjudged = match.unknown + [value for value, name in match.answered.items() if name == NO_CLASS]
    unjudged += [name for name in occurring if name not in model.classes]
    if unjudged and model.spec.classes is None:
        wording = N_("The model has no class {names}, so those rows are not judged.")
        notices.append(Notice("unknown-class", wording, names=unjudged))
    return notices

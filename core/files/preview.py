"""A table read as far as it can be, for a person to look over and correct."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from ..analysis.document import Document
from ..analysis.evaluation.cross_validation import predict_test
from ..analysis.evaluation.predictions import answer_notices
from ..analysis.first_view import first_view
from ..data.dataset import Column, Dataset
from ..fitting.model import Model
from ..fitting.selection import check_usable, chosen_features
from ..fitting.spec import ModelSpec
from ..fitting.subjects import subject_column
from ..fitting.suited import default_model
from ..language import N_
from ..notices import Notice, Refusal
from .disk import PathLike
from .project import Project
from .queries import Query, as_query, as_test, second_table
from .sources import Opened
from .tables.classes import choose_class
from .tables.columns import type_columns
from .tables.datasets import to_dataset
from .tables.reading import Reading
from .tables.table import Table

SHOWN = 50  # rows


@dataclass(frozen=True, eq=False)
class Attempt:
    """As much as was read before any failure."""

    table: Table | None = None
    label: str | None = None
    notices: tuple[Notice, ...] = ()
    failure: Notice | None = None

    @property
    def summary(self) -> str:
        if self.table is None:
            return ""
        return Notice("summary", N_("Rows: {rows}."), rows=len(self.table)).message

    def cells(self, column: int) -> list[str]:
        return self.table.texts(column, slice(SHOWN)).to_pylist() if self.table else []


@dataclass(frozen=True, eq=False)
class Preview(Attempt):
    """A table to learn from."""

    choices: Reading = field(default_factory=Reading)
    columns: list[Column] = field(default_factory=list)  # all the table's, as they are typed
    units: dict[str, str] = field(default_factory=dict)  # dropped from the numbers, by column
    sentences: frozenset[str] = frozenset()  # the columns that hold them
    dataset: Dataset | None = None
    features: frozenset[str] = frozenset()  # those of the model that suits the table
    subject: str | None = None

    @property
    def summary(self) -> str:
        if self.dataset is None:
            return ""
        names = self.dataset.class_names
        wording = N_("{rows} rows, in {count} classes: {names}.")
        return Notice("summary", wording, rows=len(self.dataset), count=len(names), names=names).message

    def used(self, ticked: Mapping[str, bool]) -> list[str]:
        """The features: the columns that the user ticked, and of the others those that the default model takes."""
        columns = self.columns if self.dataset is None else self.dataset.columns
        names = [column.name for column in columns if column.name != self.label]
        return [name for name in names if ticked.get(name, name in self.features)]

    def settings(self, ticked: Mapping[str, bool]) -> tuple[ModelSpec, list[Notice]]:
        """The model that it would open with and why, or a refusal that says why it cannot be opened."""
        if self.dataset is None:
            raise Refusal("not-read", "{message}", message=self.failure)
        features = self.used(ticked)
        if not features:
            raise Refusal("no-features", N_("A model needs at least one feature. Tick another first."))
        for j in self.dataset.positions(features):
            check_usable(self.dataset.columns[j])
        return default_model(self.dataset, ModelSpec(features=features if ticked else None))

    def opened(self, ticked: Mapping[str, bool]) -> Opened:
        spec, chosen = self.settings(ticked)
        assert self.dataset is not None and self.table is not None
        project = Project(Document(self.dataset, spec), first_view(self.dataset, spec))
        return Opened(project, (*self.notices, *chosen), self.table.reading, self.choices)


def preview(read: Callable[[Reading], Table], reading: Reading) -> Preview:
    so_far = Preview(choices=reading)
    try:
        table = read(reading)
        so_far = replace(so_far, table=table)
        typed, of_numbers = type_columns(table)
        so_far = replace(
            so_far,
            columns=[one.column for one in typed],
            units={one.column.name: one.unit for one in typed if one.unit},
            sentences=frozenset(one.column.name for one in typed if one.sentences),
            features=frozenset(one.column.name for one in typed if one.column.numeric and not one.column.identifier),
        )
        if typed:
            at, _of_guess = choose_class(table, typed)
            so_far = replace(so_far, label=table.names[at])
        dataset, notices = to_dataset(table, typed)
    except Refusal as refusal:
        return replace(so_far, failure=refusal.notice)
    spec, _chosen = default_model(dataset)
    subject = subject_column(dataset, spec)
    return replace(
        so_far,
        dataset=dataset,
        notices=(*notices, *of_numbers),
        features=frozenset(dataset.names[j] for j in chosen_features(dataset, spec)),
        subject=None if subject is None else dataset.names[subject],
    )


@dataclass(frozen=True, eq=False)
class Second(Attempt):
    """A table for a fitted model: to predict, or to judge on."""

    query: Query | None = None
    test: Dataset | None = None
    read: tuple[Notice, ...] = ()  # those of the notices that are about the file, and not about the answers


def second_preview(path: PathLike, model: Model, reading: Reading, training: Dataset | None = None) -> Second:
    """With `training`, it is a test file."""
    so_far = Second()
    try:
        table = second_table(path, model, reading)
        so_far = replace(so_far, table=table)
        if training is None:
            query = as_query(table, model)
            return replace(so_far, query=query, notices=tuple(query.notices))
        test, notices = as_test(table, model, training)
    except Refusal as refusal:
        return replace(so_far, failure=refusal.notice)
    predictions = predict_test(model, training, test)
    of_answers = (*answer_notices(model, test, predictions), *predictions.remarks)
    return replace(so_far, test=test, read=tuple(notices), notices=(*notices, *of_answers))

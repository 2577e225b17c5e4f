"""A table read as far as it can be, for a person to look over and correct, and the role of each column."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, cast

from ..analysis.document import Document
from ..analysis.evaluation.cross_validation import predict_test
from ..analysis.evaluation.predictions import answer_notices
from ..analysis.first_view import first_view
from ..data.dataset import Column, Dataset
from ..data.pixels import NO_PICTURE, PictureShape, parse_shape, shape_of, shape_text, suggested_shape
from ..fitting.model import Model
from ..fitting.selection import check_usable, chosen_features
from ..fitting.spec import ModelSpec
from ..fitting.subjects import check_group, subject_column
from ..fitting.suited import default_model
from ..language import N_, _
from ..notices import Notice, Refusal
from .class_matching import ClassMatch, match_classes
from .location import Source
from .project import Project
from .queries import Query, as_query, as_test, second_table
from .sources import Opened
from .tables.classes import choose_class
from .tables.columns import TypedColumn, type_columns
from .tables.datasets import to_dataset
from .tables.reading import Kind, Reading
from .tables.table import Table

SHOWN = 50  # rows

Role = Literal["class", "feature", "subject", "weight", "identifier", "unused"]
ROLES: dict[Role, str] = {
    "class": N_("Class"),
    "feature": N_("Feature"),
    "subject": N_("Subject"),
    "weight": N_("Weight"),
    "identifier": N_("Identifier"),
    "unused": N_("Unused"),
}
ROLE_HINTS: dict[Role, str] = {
    "class": N_("What the model is to predict"),
    "feature": N_("What the model predicts from"),
    "subject": N_("Whose each row is. One subject's rows are held out together."),
    "weight": N_("How many rows each row counts as"),
    "identifier": N_("It only names the rows"),
    "unused": N_("Kept in the table, but not given to the model"),
}
KINDS: dict[Kind, str] = {"number": N_("Number"), "text": N_("Text")}

# The roles that only one column can have, and the field of `Reading` that names it. There, "" means no column.
_FIELDS: dict[Role, str] = {"class": "label", "subject": "group", "weight": "weights"}
# The other roles change nothing in how the table is read. These are the ones that the user gave, by column.
Chosen = Mapping[str, Role]


@dataclass(frozen=True)
class Heading:
    """What stands above a column."""

    name: str
    role: Role
    kind: Kind
    remark: str


@dataclass(frozen=True, eq=False)
class Attempt:
    """As much as was read before any failure."""

    table: Table | None = None
    label: str | None = None
    notices: tuple[Notice, ...] = ()
    failure: Notice | None = None

    array_word: ClassVar[str] = "train"  # in the names of the arrays that are likeliest to be meant

    @property
    def summary(self) -> str:
        if self.table is None:
            return ""
        return Notice("summary", N_("Rows: {rows}."), rows=len(self.table)).message

    @property
    def arrays(self) -> tuple[str, ...]:
        """Those of the file that could be the table."""
        if self.table is not None:
            return self.table.arrays
        return self._offered("arrays")

    @property
    def suggested_arrays(self) -> str | None:
        """If the user has yet to choose among several, those that the preview starts with."""
        if self.table is not None or len(self.arrays) < 2:
            return None
        named = (arrays for arrays in self.arrays if self.array_word in arrays.casefold())
        return next(named, None)

    @property
    def shapes(self) -> dict[str, str]:
        """The title of each shape of picture to choose from; none if the rows do not look like pictures."""
        return {}

    @property
    def shape(self) -> str:
        return NO_PICTURE

    @property
    def sheets(self) -> tuple[str, ...]:
        """Those of a workbook, or the tables of an archive."""
        if self.table is not None:
            return self.table.sheets
        return self._offered("tables")

    def _offered(self, kind: str) -> tuple[str, ...]:
        """The names that the failure asks the user to choose from."""
        failure = self.failure
        while failure and isinstance(failure.values.get("message"), Notice):  # under the file's name
            failure = cast(Notice, failure.values["message"])
        named = failure.values.get(kind) if failure else None
        return tuple(named) if isinstance(named, list | tuple) else ()

    @property
    def idle_options(self) -> set[str]:
        """The choices about reading that mean nothing in this file's format."""
        if self.table is None and not self.arrays:  # any of them may be what is wrong
            return set()
        if self.table is not None and any(notice.code == "message-lines" for notice in self.table.notices):
            return {"decimal"}  # a separator would make a table of them
        found = Reading() if self.table is None else self.table.reading
        idle = {name for name in ("encoding", "separator") if getattr(found, name) is None}
        if found.separator is None and found.sheet is None:
            idle |= {"header", "skip", "decimal"}
        return idle

    def cells(self, column: int) -> list[str]:
        return self.table.texts(column, slice(SHOWN)).to_pylist() if self.table else []

    def reading_with(self, reading: Reading, option: str, value: Any) -> Reading:
        """With one choice changed, and without those that no longer make sense."""
        if option == "encoding":  # the columns stay where they are, but names that are not ASCII may change
            if self.table is not None and reading.label in self.table.names and not reading.label.isascii():
                reading = replace(reading, label=str(self.table.names.index(reading.label) + 1))
            if reading.group and not reading.group.isascii():
                reading = replace(reading, group=None)
            if reading.weights and not reading.weights.isascii():
                reading = replace(reading, weights=None)
            reading = replace(reading, types={name: kind for name, kind in reading.types.items() if name.isascii()})
        elif option in ("sheet", "array", "separator", "skip", "header"):  # the columns are others
            reading = replace(reading, label=None, group=None, weights=None, picture=None, types={})
        elif option == "labels":
            reading = replace(reading, label=None, types={})
        if option == "sheet":
            reading = replace(reading, skip=None, header=None)
        elif option == "missing":  # a word is in only one of these two lists
            reading = replace(reading, not_missing=tuple(word for word in reading.not_missing if word not in value))
        elif option == "not_missing":
            reading = replace(reading, missing=tuple(word for word in reading.missing if word not in value))
        return replace(reading, **{option: value})


@dataclass(frozen=True, eq=False)
class Preview(Attempt):
    """A table to learn from."""

    choices: Reading = field(default_factory=Reading)
    columns: list[Column] = field(default_factory=list)  # all the table's, as they are typed
    remarks: dict[str, str] = field(default_factory=dict)  # by column
    empty: frozenset[str] = frozenset()  # the columns that have no values
    dataset: Dataset | None = None
    features: frozenset[str] = frozenset()  # those of the model that suits the table
    subject: str | None = None

    @property
    def summary(self) -> str:
        if self.dataset is None:
            return super().summary
        names = self.dataset.class_names
        wording = N_("{rows} rows, in {count} classes: {names}.")
        return Notice("summary", wording, rows=len(self.dataset), count=len(names), names=names).message

    @property
    def shapes(self) -> dict[str, str]:
        shape = parse_shape(self.choices.picture or NO_PICTURE)
        if self.dataset is not None:
            shape = shape_of(self.dataset) or suggested_shape(self.dataset)
        if shape is None and self.table is not None and self.table.picture:
            height, width = self.table.picture
            shape = PictureShape(width, height)
        if shape is None:
            return {}
        both_ways = sorted((shape, shape.transposed), key=lambda one: one.by_column)
        return {NO_PICTURE: _("Not pictures")} | {one.text: one.title for one in both_ways}

    @property
    def shape(self) -> str:
        if self.dataset is None:
            return self.choices.picture or NO_PICTURE
        return shape_text(shape_of(self.dataset))

    @property
    def asks_for_class(self) -> bool:
        return bool(self.columns and self.label is None and self.failure and self.failure.code == "class-column")

    def headings(self, chosen: Chosen) -> list[Heading]:
        headings = []
        for column in self.columns:
            kind: Kind = "number" if column.numeric else "text"
            headings.append(Heading(column.name, self._role(column, chosen), kind, self.remarks[column.name]))
        return headings

    def _role(self, column: Column, chosen: Chosen) -> Role:
        if column.name == self.label:
            return "class"
        if self.table is not None and column.name == self.table.reading.weights:
            return "weight"
        if column.name == self.subject:
            return "subject"
        if column.name in self.empty:
            return "unused"
        if column.name in chosen:
            return chosen[column.name]
        if column.name in self.features:
            return "feature"
        return "identifier" if column.identifier else "unused"

    def settings(self, chosen: Chosen) -> tuple[ModelSpec, list[Notice]]:
        """The model that it would open with and why, or a refusal that says why it cannot be opened."""
        if self.dataset is None:
            raise Refusal(self.failure.code if self.failure else "not-read", "{message}", message=self.failure)
        features = [column.name for column in self.columns if self._role(column, chosen) == "feature"]
        if not features:
            raise Refusal("no-features", N_("A model needs at least one feature. Give a column that role."))
        for j in self.dataset.positions(features):
            check_usable(self.dataset.columns[j])
        spec = _subject_setting(self.choices)
        if set(features) != self.features:
            spec = spec.changed(features=features)
        return default_model(self.dataset, spec)

    def opened(self, chosen: Chosen) -> Opened:
        spec, of_model = self.settings(chosen)
        assert self.dataset is not None and self.table is not None
        columns = tuple(
            replace(column, identifier=True) if self._role(column, chosen) == "identifier" else column
            for column in self.dataset.columns
        )
        dataset = replace(self.dataset, columns=columns)
        project = Project(Document(dataset, spec), first_view(dataset, spec))
        return Opened(project, (*self.notices, *of_model), self.table.reading, self.choices)


def with_role(reading: Reading, chosen: Chosen, heading: Heading, role: Role) -> tuple[Reading, Chosen]:
    """The user's choices, once this column has this role."""
    if role == heading.role:
        return reading, chosen
    changes: dict[str, Any] = {}
    if "class" in (role, heading.role):
        changes["labels"] = None
    if heading.role in _FIELDS:
        changes[_FIELDS[heading.role]] = ""
    if role in _FIELDS:
        changes[_FIELDS[role]] = heading.name
    else:
        chosen = {**chosen, heading.name: role}
    return replace(reading, **changes), chosen


def with_kind(reading: Reading, chosen: Chosen, heading: Heading, kind: Kind) -> tuple[Reading, Chosen]:
    """The user's choices, once this column has this type. It keeps its role."""
    if heading.role not in _FIELDS:
        chosen = {**chosen, heading.name: heading.role}
    return replace(reading, types={**reading.types, heading.name: kind}), chosen


def with_all(chosen: Chosen, headings: Sequence[Heading], role: Role) -> Chosen:
    """Makes all the features unused, or all the unused columns features."""
    return {**chosen, **{heading.name: role for heading in headings if heading.role in ("feature", "unused")}}


def preview(read: Callable[[Reading], Table], reading: Reading) -> Preview:
    so_far = Preview(choices=reading, subject=reading.group or None)
    try:
        table = read(replace(reading, label=reading.label or None))
        so_far = replace(so_far, table=table)
        typed, of_numbers = type_columns(table)
        so_far = replace(
            so_far,
            columns=[one.column for one in typed],
            remarks={one.column.name: _remark(one) for one in typed},
            empty=frozenset(one.column.name for one in typed if not one.present and not one.column.stray),
            features=frozenset(one.column.name for one in typed if one.column.numeric and not one.column.identifier),
        )
        if reading.label == "":
            raise Refusal("class-column", N_("No column is the class."))
        if typed:
            at, _of_guess = choose_class(table, typed)
            so_far = replace(so_far, label=table.names[at])
        dataset, notices = to_dataset(table, typed)
        check_group(dataset, _subject_setting(reading))
    except Refusal as refusal:
        return replace(so_far, failure=refusal.notice)
    spec, _of_model = default_model(dataset, _subject_setting(reading))
    subject = subject_column(dataset, spec)
    return replace(
        so_far,
        dataset=dataset,
        notices=(*notices, *of_numbers),
        features=frozenset(dataset.names[j] for j in chosen_features(dataset, spec)),
        subject=None if subject is None else dataset.names[subject],
    )


def _subject_setting(reading: Reading) -> ModelSpec:
    """As --group and --no-group would set it."""
    if reading.group is None:
        return ModelSpec()
    return ModelSpec(group=reading.group or False)


def _remark(one: TypedColumn) -> str:
    if one.column.stray:
        row, text = one.column.stray
        place = _("row {row}: “{text}”").format(row=row, text=text[:30])
        return f"{one.column.stray_file} {place}".lstrip()
    if not one.present:
        return _("no values")
    if one.sentences:
        return _("sentences")
    if one.unit == "%":
        return _("12% is read as 0.12")
    if one.unit:
        return _("“{unit}” dropped").format(unit=one.unit)
    return ""


@dataclass(frozen=True, eq=False)
class Second(Attempt):
    """A table for a fitted model: to predict, or to judge on."""

    query: Query | None = None
    test: Dataset | None = None
    match: ClassMatch | None = None  # of a test file's classes
    classes: tuple[str, ...] = ()  # that its values can be
    read: tuple[Notice, ...] = ()  # those of the notices that are about the file, and not about the answers

    array_word: ClassVar[str] = "test"


def second_preview(source: Source, model: Model, reading: Reading, training: Dataset | None = None) -> Second:
    """With `training`, it is a test file."""
    so_far = Second()
    try:
        table = second_table(source, model, reading, judged=training is not None)
        so_far = replace(so_far, table=table)
        if training is None:
            query = as_query(table, model)
            return replace(so_far, query=query, notices=tuple(query.notices))
        so_far = replace(so_far, match=match_classes(table, model, training), classes=training.class_names)
        test, notices = as_test(table, model, training)
    except Refusal as refusal:
        return replace(so_far, failure=refusal.notice)
    predictions = predict_test(model, training, test)
    of_answers = (*answer_notices(model, test, predictions), *predictions.remarks)
    return replace(so_far, test=test, read=tuple(notices), notices=(*notices, *of_answers))

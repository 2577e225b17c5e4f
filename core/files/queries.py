"""A second table, read with the columns and types that a fitted model expects."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..arrays import Flags, Floats
from ..data.blocks import split
from ..data.conversion import unseen_notice
from ..data.dataset import Column, Dataset
from ..data.frames import positions_by_name
from ..data.notation import check_read_alike, check_unit, code_notices, gap_codes_in_new, without_codes
from ..data.numbers import is_number_cell, unit_of, value_of
from ..fitting.model import Model
from ..fitting.selection import check_usable
from ..language import N_
from ..notices import Notice, Refusal
from ..progress import tracked
from . import disk
from .class_matching import NO_CLASS, class_notices, match_classes
from .disk import PathLike
from .location import Location, Source
from .project import is_project
from .saved.problem import is_problem
from .sources import check_is_table, is_bundled, open_source
from .spreadsheet import point_rows
from .tables.classes import with_labels
from .tables.columns import match_names, read_words
from .tables.folders import FILE, TEXT, is_picture
from .tables.layout import Layout, gather, is_empty
from .tables.matrix import NumberColumn
from .tables.numbers import NumberReader, Numbers, unit_notices
from .tables.opening import read_table
from .tables.reading import Reading
from .tables.several import read_several
from .tables.table import Table, gap_texts, numeric_gaps
from .tables.weights import read_weights, repeat_rows, weight_column_of_test


@dataclass(frozen=True, eq=False)
class Query:
    """Rows for a model to answer."""

    table: Table
    rows: Floats  # (N, inputs)
    notices: list[Notice]
    columns: tuple[Column, ...] = ()  # the inputs; a column of words has the table's own texts among its levels

    @property
    def positions(self) -> list[int]:
        """Of the inputs, among the table's columns."""
        return list(positions_by_name([column.name for column in self.columns], self.table.names))

    @property
    def gaps(self) -> Flags:
        """(N, inputs): the cells that have no value. In `rows`, an unknown category is NaN too."""
        gaps = np.isnan(self.rows)
        for at, j in enumerate(self.positions):
            if not self.columns[at].numeric:
                gaps[:, at] &= np.isnan(read_words(self.table.texts(j), gap_texts(self.table, j)).positions)
        return gaps


def second_table(source: Source, model: Model, reading: Reading, judged: bool = False) -> Table:
    """A table that is `judged` has classes, so each of several text files is then a class and not a message."""
    location = Location.of(source)
    file = location.file
    with disk.reading(str(location)):
        if file is None or is_picture(Path(file)):
            table = _read_several(location, model, reading, judged)
        elif is_problem(file):
            raise Refusal("no-rows", N_("It gives distributions and has no rows. Choose a table."))
        elif is_bundled(file) or is_project(file):
            return _table_of(open_source(file).project.document.dataset, reading)
        else:
            table = _read_file(file, model, reading)
        return with_labels(table, reading, model.label)


def _read_file(path: PathLike, model: Model, reading: Reading) -> Table:
    table = read_table(path, _expecting(model, reading))
    if table.arrays:
        return _name_array_columns(table, model)
    if not table.reading.header:
        return _name_by_place(table, model)
    return table


def _expecting(model: Model, reading: Reading) -> Reading:
    message_classes = model.classes if _takes_messages(model) else ()
    return replace(reading, expected=model.inputs, message_classes=message_classes, width=len(_beside_class(model)))


def _beside_class(model: Model) -> tuple[str, ...]:
    """The training table's other columns."""
    return tuple(name for name in model.header or model.inputs if name != model.label)


def _takes_messages(model: Model) -> bool:
    return len(model.inputs) == 1 and model.inputs[0] in model.bags


def _read_several(location: Location, model: Model, reading: Reading, judged: bool) -> Table:
    def read_class(file: Path) -> Table:
        check_is_table(file)
        return _read_file(file, model, reading)

    files_are_classes = judged and reading.labels is None
    messages = _takes_messages(model) and not files_are_classes
    table = read_several(location, reading, read_class, model.label, messages)
    if FILE not in table.not_features:
        return table
    if table.picture:
        return _name_pixels(table, model)
    if table.names[0] == TEXT and len(model.inputs) == 1:
        name = model.inputs[0]
        return replace(table, names=(name, *table.names[1:]), declared=table.declared | {name: ()})
    return table


def _name_pixels(table: Table, model: Model) -> Table:
    """As the training table named them. That may have been a plain table, with a column for each pixel."""
    assert table.picture
    height, width = table.picture
    names = _beside_class(model)
    other_columns = table.names[height * width :]
    if FILE in names and _stored_shape(model) == table.picture:  # it was trained on picture files
        return replace(table, names=(*names[: height * width], *other_columns))
    if model.picture == table.picture:
        names = model.pixels
    elif model.picture:
        wording = N_("The pictures have {size} pixels, and the model's have {usual}. Give them that size.")
        usual = f"{model.picture[1]} × {model.picture[0]}"
        raise Refusal("picture-size", wording, size=f"{width} × {height}", usual=usual)
    if len(names) != height * width:
        wording = N_("The pictures have {size} pixels, and the model was fitted to a table of {count} features.")
        raise Refusal("picture-size", wording, size=f"{width} × {height}", count=len(names))
    wording = N_(
        "The model was not fitted to picture files. Its answers hold only if its columns are pixels, row by row, from "
        "0 for black to 255 for white."
    )
    notices = (*table.notices, Notice("picture-columns", wording))
    return replace(table, names=(*names, *other_columns), notices=notices)


def _stored_shape(model: Model) -> tuple[int, int] | None:
    """The height and width of the pictures as their file had them, before the user transposed them."""
    if model.picture is None:
        return None
    height, width = model.picture
    pixels = set(model.pixels)
    is_transposed = model.pixels != tuple(name for name in model.header if name in pixels)
    return (width, height) if is_transposed else (height, width)


def _table_of(dataset: Dataset, reading: Reading) -> Table:
    """The rows of a project or an example, as cells."""
    rows = point_rows(dataset)
    header = [str(name) for name in next(rows)]
    cells = ((line, [str(cell) for cell in row]) for line, row in enumerate(rows, 1))
    plain = Reading(decimal=".", missing=(), not_missing=reading.not_missing, test_classes=reading.test_classes)
    table = gather(cells, Layout(header, above=0, start=0, width=len(header)), plain)
    return replace(table, notations={column.name: column.notation for column in dataset.columns})


def _name_array_columns(table: Table, model: Model) -> Table:
    """By their places. An array of classes is never taken for a feature."""
    stored = _stored_shape(model)
    if table.picture and stored and table.picture != stored:
        wording = N_("Its pictures are {found}, but the model was trained on {own}.")
        found, own = (f"{width} × {height}" for height, width in (table.picture, stored))
        raise Refusal("array-shape", wording, found=found, own=own)
    features = tuple(name for name in table.names if name != table.declared_class)
    training = _beside_class(model)
    if len(features) == len(training) + 1 and not table.declared_class:  # the classes may be one of its columns
        return _name_by_place(table, model)
    if len(features) not in (len(training), len(model.inputs)):
        wording = N_("Each of its samples has {count} numbers, but the model was trained on {width}.")
        raise Refusal("array-shape", wording, count=len(features), width=len(training))
    names = training if len(features) == len(training) else model.inputs
    notices = table.notices
    if names != features:
        notices += (_by_place_notice(names),)
    if table.declared_class:
        return replace(table, names=(*names, model.label), declared_class=model.label, notices=notices)
    return replace(table, names=names, notices=notices)


def _by_place_notice(names: tuple[str, ...]) -> Notice:
    return Notice("no-header", N_("There is no header, so the columns are taken to be {names}."), names=names)


def _name_by_place(table: Table, model: Model) -> Table:
    """A table without a header has the training table's columns, those without the class, or the model's inputs."""
    header = model.header or (*model.inputs, model.label)
    orders = header, _beside_class(model), model.inputs
    every = range(len(table.columns))
    filled = [j for j in every if isinstance(table.columns[j], NumberColumn) or not is_empty(table.columns[j])]
    fits = [
        dict(zip(names, places, strict=True))
        for places in (every, filled)
        for names in orders
        if len(names) == len(places)
    ]
    places_of_inputs = {tuple(places[name] for name in model.inputs) for places in fits}
    if len(places_of_inputs) != 1:
        wording = N_(
            "It has no header, and its {count} columns do not tell which is which. Add a header that names {names}."
        )
        raise Refusal("unknown-column", wording, count=len(filled), names=model.inputs)
    names = tuple(fits[0])
    columns = tuple(table.columns[j] for j in fits[0].values())
    renamed = {table.names[j]: name for name, j in fits[0].items()}
    return replace(
        table,
        names=names,
        columns=columns,
        notices=(*table.notices, _by_place_notice(names)),
        declared={renamed[old]: kind for old, kind in table.declared.items() if old in renamed},
        true_numbers={renamed[old]: true for old, true in table.true_numbers.items() if old in renamed},
    )


def as_query(table: Table, model: Model) -> Query:
    inputs = [
        Column(column.name, (), sentences=True) if column.name in model.bags else column
        for column in model.input_columns
    ]
    return _query(table, inputs)


def as_test(table: Table, model: Model, training: Dataset) -> tuple[Dataset, list[Notice]]:
    """Rows with known classes, to judge on. They have the model's inputs, and what else `training` has."""
    inputs = [
        replace(column, sentences=True) if column.name in model.bags else column for column in model.input_columns
    ]
    query = _query(table, inputs)
    columns = list(query.columns)
    parts = [query.rows]
    notices = query.notices
    for column in training.columns:
        if column.name not in model.inputs:
            with suppress(Refusal):  # it is not in use, and will be asked for if it ever is
                own, cells = _unused_column(table, column)
                parts.append(cells)
                columns.append(own)
    match = match_classes(table, model, training)
    renamed = {value: name for value, name in match.answered.items() if name != NO_CLASS}
    notices += _respelling_notices(match.column, match.respelt | renamed)
    notices += class_notices(match, model)
    test = Dataset(tuple(columns), training.classes, split(np.hstack(parts), match.labels), label=model.label)
    weight_at = weight_column_of_test(table, training)
    if weight_at is None:
        if training.weight_column and table.reading.weights != "":
            wording = N_("The test rows are unweighted: there is no column {column}, so each counts once.")
            notices.append(Notice("unweighted-test", wording, column=training.weight_column))
        return test, notices
    weights = read_weights(table, weight_at)
    return repeat_rows(test, weights), [*notices, weights.notice]


def _unused_column(table: Table, column: Column) -> tuple[Column, Floats]:
    """A value that training lacks is kept, after the known ones: it may name a new subject."""
    query = _query(table, [column])
    if column.levels is None or column.sentences:
        return query.columns[0], query.rows
    (j,) = positions_by_name([column.name], table.names)
    found = read_words(table.texts(j), gap_texts(table, j))
    widened, cells = column.with_texts(found.levels, found.positions)
    return widened, np.where(np.isnan(query.rows), cells[:, None], query.rows)


def _query(table: Table, inputs: Sequence[Column]) -> Query:
    if not len(table):
        raise Refusal("no-rows", N_("It has a header but no rows."))
    positions = positions_by_name([column.name for column in inputs], table.names)
    training = {j: column.notation for j, column in zip(positions, inputs, strict=True) if column.notation}
    reader = NumberReader(table, training)
    notices = list(table.notices)
    rows = np.empty((len(table), len(inputs)))
    columns = list(inputs)
    units = []
    codes = {}
    for at in tracked(range(len(inputs))):
        column = inputs[at]
        j = positions[at]
        if column.levels is None:
            numbers = reader.read(j, required=True)
            rows[:, at], codes[column.name] = _like_training(column, numbers, table, j)
            if not column.notation or not column.notation.unit:  # the model's own unit is no news
                units.append((column.name, numbers.units.dropped))
        elif column.sentences:
            found = read_words(table.texts(j), gap_texts(table, j))
            columns[at], rows[:, at] = column.with_texts(found.levels, found.positions)
        else:
            match = match_names(table, j, column.levels)
            rows[:, at] = np.where(match.codes < 0, np.nan, match.codes)
            notices += _respelling_notices(column.name, match.respelt)
            if match.unknown:
                notices.append(unseen_notice(column.name, match.unknown))
    return Query(table, rows, [*notices, *reader.notices, *unit_notices(units), *code_notices(codes)], tuple(columns))


def _like_training(column: Column, numbers: Numbers, table: Table, j: int) -> tuple[Floats, list[float]]:
    """The numbers, if they mean what the model's column meant; and the codes among them that became gaps."""
    training = column.notation
    if training is None:
        check_usable(replace(column, stray=numbers.first_stray, stray_file=numbers.stray_file))
        return numbers.values, []
    if table.names[j] in table.notations:
        check_read_alike(column.name, training, table.notations[table.names[j]], numbers.values)
    else:
        check_unit(column.name, training, numbers.unit, numbers.values)
    stray = numbers.first_stray[1] if numbers.first_stray else ""
    if is_number_cell(stray):  # in another unit than the rest of its column
        check_unit(column.name, training, unit_of(stray), np.array([value_of(stray)], float))
    check_usable(replace(column, stray=numbers.first_stray, stray_file=numbers.stray_file))
    not_missing = numeric_gaps(table.reading.not_missing)
    codes = [code for code in gap_codes_in_new(numbers.values, training) if code not in not_missing]
    return without_codes(numbers.values, codes), codes


def _respelling_notices(column: str, respelt: dict[str, str]) -> list[Notice]:
    if not respelt:
        return []
    found = [f"“{text}”" for text in respelt]
    names = [f"“{name}”" for name in respelt.values()]
    wording = N_("In {column}, {found} is read as {names}.")
    if len(found) > 1:
        wording = N_("In {column}, {found} are read as {names}.")
    return [Notice("respelt", wording, column=column, found=found, names=names)]

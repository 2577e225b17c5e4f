"""The rows that a Python caller asks a model about, converted to the model's own columns."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from ..arrays import Floats
from ..language import N_
from ..notices import Notice, Refusal
from .classes import as_number
from .columns import Column, as_numbers
from .dataset import Dataset
from .frames import Cells, as_array, as_table, cells_in, check_finite, column_of, frame_names, numbers_in, plain_numbers
from .values import is_gap, name_of, positions_among

Texts = dict[str, tuple[str, ...] | None]


def query_rows(
    X: Any,
    columns: Sequence[Column],
    header: Sequence[str] = (),
    texts: Texts | None = None,
    notices: list[Notice] | None = None,
) -> Floats:
    """X as (N, D) floats in the order of `columns`. A word becomes its level's position, or NaN if it has none.

    A frame or a dataset goes by column name. An array has `columns` in order, or else all of `header`: the features
    of the training table, of which `columns` may be only some.

    A column that `texts` names may hold any text. Its own distinct texts are put there, and its cells become
    positions among those.
    """
    texts = {} if texts is None else texts
    names = [column.name for column in columns]
    if isinstance(X, Dataset):
        rows = _from_dataset(X, columns, texts)
    elif (found := frame_names(X)) is not None:
        rows = _from_frame(X, _positions(names, found), columns, texts)
    elif hasattr(X, "iloc") and set(names) <= set(labels := [str(label) for label in X.index]):  # a frame's row
        rows = _from_frame(as_array(X)[None, :], _positions(names, labels), columns, texts)
    else:
        rows = _from_array(X, columns, header, texts)
    check_finite(rows, names)
    return rows


def _positions(wanted: list[str], found: list[str]) -> list[int]:
    """Where each wanted column is: by name, or in order if the names have nothing to do with each other."""
    place = {name: j for j, name in enumerate(found)}
    absent = [name for name in wanted if name not in place]
    if not absent:
        if len(place) < len(found) and (twice := [name for name in wanted if found.count(name) > 1]):
            raise Refusal("wrong-names", N_("More than one column is called {names}. Keep one."), names=twice)
        return [place[name] for name in wanted]
    numbered_from_zero = found == [f"x{j}" for j in range(len(found))]  # ours are numbered from x1
    if len(found) == len(wanted) and (absent == wanted or numbered_from_zero):
        return list(range(len(wanted)))
    wording = N_("The model needs a column {absent}, and this table has {names}. Add it, even if empty, or rename one.")
    raise Refusal("unknown-column", wording, absent=absent, names=found)


def _from_array(X: Any, columns: Sequence[Column], header: Sequence[str], texts: Texts) -> Floats:
    names, values = [column.name for column in columns], as_array(X)
    widths = [len(columns)]
    if set(names) < set(header) and (values.ndim == 2 or len(columns) > 1):
        widths.append(len(header))
    table = as_table(values, widths)
    if table.shape[1] != len(columns):
        table = table.take(_positions(names, list(header)), axis=1)
    rows = plain_numbers(table)
    if rows is None:
        return _from_frame(table, range(len(columns)), columns, texts)
    for j, column in enumerate(columns):
        if column.levels and column.name not in texts and _has_number(column.levels):
            _check_level_positions(rows[:, j], column.name, column.levels)
    return rows


def _check_level_positions(values: Floats, name: str, levels: Sequence[str]) -> None:
    """In an array of numbers a level is given by its position, which is easily confused with a level such as “4”."""
    if not np.isin(values[~np.isnan(values)], range(len(levels))).all():
        wording = N_(
            "{column} has the categories {levels}, and in an array of numbers each is its position from 0. "
            "Give them as text, or pass a data frame."
        )
        raise Refusal("unseen-value", wording, column=name, levels=levels)


def _from_frame(table: Any, positions: Sequence[int], columns: Sequence[Column], texts: Texts) -> Floats:
    if hasattr(table, "iloc") and all(column.numeric for column in columns):
        numbers = plain_numbers(table.iloc[:, positions])
        if numbers is not None:
            return numbers
    rows = np.empty((len(table), len(columns)))
    for at, (j, column) in enumerate(zip(positions, columns, strict=True)):
        given = column_of(table, j)
        numbers = numbers_in(given) if column.numeric else None
        rows[:, at] = _converted(cells_in(given, column.name), column, texts) if numbers is None else numbers
    return rows


def _from_dataset(dataset: Dataset, columns: Sequence[Column], texts: Texts) -> Floats:
    chosen = dataset.select(_positions([column.name for column in columns], list(dataset.names)))
    rows = chosen.values
    for j, (own, column) in enumerate(zip(chosen.columns, columns, strict=True)):
        if own.stray:
            raise _not_a_number(column.name, *own.stray)
        if own.levels == column.levels:
            continue
        if own.levels is None:
            cells = cells_in(rows[:, j], column.name)
        else:
            cells = Cells([*own.levels, None], np.nan_to_num(rows[:, j], nan=len(own.levels)).astype(int))
        rows[:, j] = _converted(cells, column, texts)
    return rows


def _converted(cells: Cells, column: Column, texts: Texts) -> Floats:
    if column.name in texts:
        given = [name_of(value) for value in cells.values]
        texts[column.name] = tuple(text or "" for text in given)
        return np.array([np.nan if text is None else at for at, text in enumerate(given)], float)[cells.codes]
    if column.levels is None:
        numbers, word_rows = as_numbers(cells)
        if len(word_rows):
            row = int(word_rows[0])
            raise _not_a_number(column.name, row + 1, str(cells.values[cells.codes[row]]))
        return numbers
    positions = positions_among(column.levels, [name_of(value) for value in cells.values])
    if not _has_number(column.levels):  # then a number can only be a level's position
        for at, value in enumerate(cells.values):
            if positions[at] is None and _is_position(value, len(column.levels)):
                positions[at] = int(value)
    return np.array(positions, float)[cells.codes]


def _has_number(levels: Sequence[str]) -> bool:
    return any(as_number(level) is not None for level in levels)


def _is_position(value: Any, count: int) -> bool:
    return isinstance(value, Real) and not is_gap(value) and float(value).is_integer() and 0 <= float(value) < count


def _not_a_number(column: str, row: int, text: str) -> Refusal:
    wording = N_("Row {row} of {column} is “{text}”, but the model needs a number there.")
    return Refusal("not-numbers", wording, row=row, column=column, text=text)

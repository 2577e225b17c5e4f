"""Converts what a model is asked about to its own columns: a Python caller's rows, or a cell that a person typed."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from numbers import Integral
from typing import Any

import numpy as np

from ..arrays import Floats
from ..language import N_
from ..notices import Notice, Refusal
from .columns import Column, as_numbers, default_names
from .dataset import Dataset
from .frames import (
    CodedCells,
    as_array,
    as_table,
    cells_in,
    check_finite,
    column_of,
    frame_names,
    numbers_in,
    plain_numbers,
    positions_by_name,
)
from .notation import Notation, check_read_alike, code_notices, gap_codes_in_new, without_codes
from .numbers import as_number, fraction_of, is_ambiguous, keyed_parts, number_name, value_of
from .values import name_of, positions_among

Texts = dict[str, tuple[str, ...] | None]


def query_rows(
    X: Any,
    columns: Sequence[Column],
    header: Sequence[str] = (),
    texts: Texts | None = None,
    notices: list[Notice] | None = None,
    label: str = "",
) -> Floats:
    """X as (N, D) floats in the order of `columns`. A word becomes its level's position, or NaN if it has none.

    Whatever has named columns goes by name. An array has `columns` in order, or else all of `header`: the features
    of the training table, of which `columns` may be only some. `label` is that table's class column.

    A column that `texts` names may hold any text. Its own distinct texts are put there, and its cells become
    positions among those. What is ignored or taken for a gap is added to `notices`.
    """
    texts = {} if texts is None else texts
    notices = [] if notices is None else notices
    names = [column.name for column in columns]
    if isinstance(X, Dataset):
        chosen = X.select(_positions(names, X.names, [*header, label], notices))
        rows = _from_dataset(chosen, columns, texts, notices)
        notations = [column.notation for column in chosen.columns]
    else:
        table, found = _with_names(X, names)
        if found is None:
            rows = _from_array(table, columns, header, texts, notices)
        else:
            rows = _from_frame(table, _positions(names, found, [*header, label], notices), columns, texts, notices)
        notations = [None] * len(columns)
    check_finite(rows, names)
    return _read_as_in_training(rows, columns, notations, notices)


def unseen_notice(column: str, values: list[str] | list[float]) -> Notice:
    wording = N_("Never seen in training, so counted as missing in {column}: {values}.")
    return Notice("unseen-value", wording, column=column, values=values)


def _with_names(X: Any, wanted: list[str]) -> tuple[Any, list[str] | None]:
    """X and the names of its columns. They are None for an array, and for pandas's own labels 0, 1, 2…"""
    found = frame_names(X)
    if found is not None:
        unnamed = hasattr(X, "iloc") and _are_default(X.columns) and not set(wanted) <= set(found)
        if unnamed:
            return X, None
        return X, found
    if not hasattr(X, "iloc"):
        return X, None

    # A Series is one of a frame's rows, or one of its columns.
    if len(wanted) == 1 and not any(str(label).casefold() == wanted[0].casefold() for label in _words(X.index)):
        is_named = isinstance(X.name, str) and wanted != default_names(1)
        names = [X.name] if is_named else None
        return X.to_frame(), names
    labels = [str(label) for label in X.index]
    if _words(X.index) or set(wanted) <= set(labels):
        return X.to_numpy(object)[None, :], labels
    if isinstance(X.name, str):
        return X.to_frame(), [X.name]
    return X, None


def _are_default(labels: Any) -> bool:
    return all(isinstance(label, Integral) and label == j for j, label in enumerate(labels))


def _words(labels: Any) -> list[str]:
    return [label for label in labels if isinstance(label, str)]


def _positions(wanted: list[str], found: Sequence[str], known: Sequence[str], notices: list[Notice]) -> list[int]:
    """Where each wanted column is. The others get a notice, unless the training table had them too."""
    if wanted == default_names(len(wanted)) and not {name.casefold() for name in found} & set(wanted):
        wording = N_(
            "The model's columns have no names but {wanted}, so {names} cannot be matched to them. Give an array with "
            "the columns in the training order, or fit the model to named columns."
        )
        raise Refusal("unknown-column", wording, wanted=wanted, names=list(found))
    positions = positions_by_name(wanted, found)
    expected = {name.casefold() for name in (*known, *(found[j] for j in positions))}
    ignored = [name for name in found if name.casefold() not in expected]
    if ignored:
        wording = N_("Ignored, since the model has no such column: {columns}.")
        notices.append(Notice("ignored-column", wording, columns=ignored))
    return positions


def _read_as_in_training(
    rows: Floats, columns: Sequence[Column], notations: Sequence[Notation | None], notices: list[Notice]
) -> Floats:
    """Refuses another unit than the training table's, and turns codes such as −999 into gaps as its reader did."""
    codes = {}
    for j, (column, own) in enumerate(zip(columns, notations, strict=True)):
        if column.notation is None or own is column.notation:
            continue
        values = np.ascontiguousarray(rows[:, j])
        check_read_alike(column.name, column.notation, own, values)
        found = gap_codes_in_new(values, column.notation)
        if found:
            codes[j] = found
    if not codes:
        return rows
    rows = rows.copy()  # it may be the caller's own array
    for j, found in codes.items():
        rows[:, j] = without_codes(rows[:, j], found)
    notices += code_notices({columns[j].name: found for j, found in codes.items()})
    return rows


def _from_array(
    X: Any, columns: Sequence[Column], header: Sequence[str], texts: Texts, notices: list[Notice]
) -> Floats:
    names = [column.name for column in columns]
    values = as_array(X)
    widths = [len(columns)]
    if set(names) < set(header) and (values.ndim == 2 or len(columns) > 1):
        widths.append(len(header))
    table = as_table(values, widths)
    if table.shape[1] != len(columns):
        table = table.take(positions_by_name(names, header), axis=1)
    rows = plain_numbers(table)
    # Only in an array of nothing but numbers, such as `Dataset.values`, does a number stand for a level.
    may_have_positions = not hasattr(X, "iloc") or all(column.numeric for column in columns)
    if rows is None or not may_have_positions:
        return _from_frame(table, range(len(columns)), columns, texts, notices)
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


def _from_frame(
    table: Any, positions: Sequence[int], columns: Sequence[Column], texts: Texts, notices: list[Notice]
) -> Floats:
    if hasattr(table, "iloc") and all(column.numeric for column in columns):
        numbers = plain_numbers(table.iloc[:, positions])
        if numbers is not None:
            return numbers
    rows = np.empty((len(table), len(columns)))
    for at, (j, column) in enumerate(zip(positions, columns, strict=True)):
        given = column_of(table, j)
        numbers = numbers_in(given) if column.numeric else None
        if numbers is None:
            numbers = _convert_cells(cells_in(given, column.name), column, texts, notices)
        rows[:, at] = numbers
    return rows


def _from_dataset(chosen: Dataset, columns: Sequence[Column], texts: Texts, notices: list[Notice]) -> Floats:
    rows = chosen.values
    for j, (own, column) in enumerate(zip(chosen.columns, columns, strict=True)):
        if own.stray:
            raise _not_a_number(column.name, *own.stray)
        if own.levels == column.levels:
            continue
        if own.levels is None:
            cells = cells_in(rows[:, j], column.name)
        else:
            cells = CodedCells([*own.levels, None], np.nan_to_num(rows[:, j], nan=len(own.levels)).astype(int))
        rows[:, j] = _convert_cells(cells, column, texts, notices)
    return rows


def _convert_cells(cells: CodedCells, column: Column, texts: Texts, notices: list[Notice]) -> Floats:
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
    words = [name_of(value) for value in cells.values]
    positions = positions_among(column.levels, words)
    occurring = np.flatnonzero(np.bincount(cells.codes, minlength=len(words))).tolist()
    unseen = [str(words[at]) for at in occurring if words[at] is not None and positions[at] is None]
    if unseen:
        notices.append(unseen_notice(column.name, unseen))
    return np.array(positions, float)[cells.codes]


def _has_number(levels: Sequence[str]) -> bool:
    return any(as_number(level) is not None for level in levels)


def _not_a_number(column: str, row: int, text: str) -> Refusal:
    wording = N_("Row {row} of {column} is “{text}”, but the model needs a number there.")
    return Refusal("not-numbers", wording, row=row, column=column, text=text)


# One cell as text, and back.


def cell_text(column: Column, value: float) -> str:
    if math.isnan(value):
        return ""
    return number_name(value) if column.levels is None else column.levels[int(value)]


def typed_fraction(text: str, name: str) -> Fraction:
    """A number or a fraction that a person typed, on any keyboard. `name` is what a refusal calls it."""
    value = fraction_of(text)
    if value is not None:
        return value
    parts = keyed_parts(text)
    if any(map(is_ambiguous, parts)):
        wording = N_(
            "“{text}” for {name} could have a decimal comma or a thousands separator. Type it without the comma."
        )
        raise Refusal("ambiguous-number", wording, text=text, name=name)
    if len(parts) == 2 and fraction_of(parts[1]) == 0 and value_of(parts[0]) is not None:
        raise Refusal("not-a-number", N_("“{text}” for {name} divides by 0."), text=text, name=name)
    raise Refusal("not-a-number", N_("{name} needs a number, not “{text}”."), text=text, name=name)


def typed_number(text: str, name: str) -> float:
    """The same as a float, from which `as_fraction` gets 1/3 back. Empty text gives NaN."""
    return float(typed_fraction(text, name)) if text.strip() else math.nan


def typed_cell(column: Column, text: str) -> float:
    if column.levels is None or not text:
        return typed_number(text, column.name)
    if text not in column.levels:
        wording = N_("{name} has no value “{text}”. Choose from {values}.")
        raise Refusal("unseen-value", wording, name=column.name, text=text, values=column.levels)
    return float(column.levels.index(text))

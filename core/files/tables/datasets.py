"""Decides what each column of a table is: a number or text, the class, a feature or an identifier."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from ... import limits
from ...arrays import Floats
from ...data.blocks import split
from ...data.classes import styled
from ...data.dataset import Column, Dataset, unknown_column
from ...language import N_
from ...notices import Notice, Refusal
from ...progress import tracked
from .layout import CLASS_WORDS
from .numbers import NumberReader
from .table import MISSING, Table
from .words import read_words

IDENTIFIER_WORDS = ("id", "编号")
FEW = 20


@dataclass(frozen=True, eq=False)
class Typed:
    column: Column
    values: Floats  # numbers, or positions among the levels
    numbers: bool  # whether the file has numbers there, whatever they are read as

    @cached_property
    def present(self) -> int:
        return len(self.values) - int(np.isnan(self.values).sum())

    @cached_property
    def distinct(self) -> Floats:
        if self.column.levels is not None:
            return np.arange(len(self.column.levels), dtype=float)
        return np.unique(self.values[~np.isnan(self.values)])

    @property
    def few(self) -> bool:
        """Whether it could be the class."""
        return not self.column.identifier and 2 <= len(self.distinct) <= min(FEW, max(2, self.present - 1))


def type_columns(table: Table) -> tuple[list[Typed], list[Notice]]:
    for name in table.reading.types:
        if name not in table.names:
            raise unknown_column(name, table.names)
    reader = NumberReader(table)
    return [_typed(table, reader, j) for j in tracked(range(len(table.names)))], reader.notices


def to_dataset(table: Table, typed: list[Typed] | None = None) -> tuple[Dataset, list[Notice]]:
    """A caller that keeps no hold on the table lets its text be freed before the rows are put together."""
    if not len(table):
        raise Refusal("no-rows", N_("It has a header but no rows."))
    if len(table.names) < 2:
        wording = N_(
            "It has only one column, and a class needs a feature beside it. Check the separator (--separator)."
        )
        raise Refusal("one-column", wording)
    typed, said = type_columns(table) if typed is None else (typed, [])
    notices = [*table.notices, *said]
    at = class_position(table, typed, notices)
    _check_class(typed, at)
    merging = not table.reading.keep_case
    classes = read_words(table.columns[at], table.reading.missing, fold=merging, trim=merging)
    limits.check_classes(len(classes.levels))
    for spellings in classes.merged:
        wording = N_("{spellings} are read as one class, {name}. They can be kept apart (--keep-case).")
        notices.append(Notice("class-spellings", wording, spellings=[f"“{s}”" for s in spellings], name=spellings[0]))
    if unlabelled := int((classes.codes < 0).sum()):
        wording = N_("Rows without a class, which are predicted but not trained on: {count}.")
        notices.append(Notice("unlabelled-rows", wording, count=unlabelled))
    alone = len(table) >= 8 and classes.codes[0] >= 0 and (classes.codes == classes.codes[0]).sum() == 1
    if alone and not (table.reading.header and any(one.numbers for one in typed)):  # or its words would be strays
        wording = N_(
            "Row {row} is read as data, yet it alone has class {name}. If it is the header, say so (--header, --skip)."
        )
        notices.append(
            Notice("doubtful-header", wording, row=int(table.lines[0]), name=classes.levels[classes.codes[0]])
        )

    others = [one for j, one in enumerate(typed) if j != at]
    features = [one for one in others if one.present or one.column.stray]
    if not features:
        raise Refusal("no-features", N_("Every column but the class, {column}, is empty."), column=table.names[at])
    notices += _gaps(others)
    header, values = table.names, np.empty((len(table), len(features)))
    missing = None if table.reading.missing == MISSING else table.reading.missing
    del table
    pa.default_memory_pool().release_unused()
    for start in range(0, len(values), 8192):  # in strips, which stay in the cache while they are turned
        for j, one in enumerate(features):
            values[start : start + 8192, j] = one.values[start : start + 8192]
    columns = tuple(one.column for one in features)
    blocks = split(values, classes.codes)
    return Dataset(columns, styled(classes.levels), blocks, label=header[at], missing=missing, header=header), notices


def class_position(table: Table, typed: list[Typed], notices: list[Notice]) -> int:
    names, wanted = table.names, table.reading.label
    if wanted is not None:
        if wanted in names:
            return names.index(wanted)
        if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
            return int(wanted) - 1
        raise unknown_column(wanted, names)
    for word in CLASS_WORDS:
        if word in (folded := [name.casefold() for name in names]):
            return folded.index(word)
    last = max((j for j, one in enumerate(typed) if one.present), default=len(names) - 1)
    if typed[last].numbers and len(typed[last].distinct) > 2:
        for j, one in enumerate(typed):
            if not one.numbers and one.few:
                wording = N_(
                    "The class is taken to be {column}, since the last column, {last}, holds numbers. Another can be "
                    "chosen (--label)."
                )
                notices.append(Notice("class-column", wording, column=names[j], last=names[last]))
                return j
    return last


def _typed(table: Table, reader: NumberReader, j: int) -> Typed:
    name, wanted = table.names[j], table.reading.types.get(table.names[j])
    declared_text = wanted == "text" and table.reading.separator is None and not table.sheets
    numbers = reader.read(j, required=wanted == "number")
    if wanted == "number" or (wanted is None and numbers.numeric):
        one = Typed(Column(name, stray=numbers.first_stray), numbers.values, numbers=True)
    else:
        words = read_words(table.columns[j], table.reading.missing, fold=numbers.numeric)
        codes = np.where(words.codes < 0, np.nan, words.codes)
        one = Typed(Column(name, words.levels), codes, numbers.numeric and not declared_text)
    named = name.casefold() in IDENTIFIER_WORDS
    names_rows = (
        j == 0
        and table.row_names
        and (len(one.distinct) == len(table) or not one.column.numeric or not (one.values % 1).any())
    )
    if named or names_rows or (len(table) >= 10 and wanted != "text" and _tells_rows_apart(one, first=j == 0)):
        return replace(one, column=replace(one.column, identifier=True))
    return one


def _tells_rows_apart(one: Typed, first: bool) -> bool:
    values = one.values
    if one.column.levels is not None:
        return len(one.column.levels) == len(values)
    if not first or values.max() - values.min() != len(values) - 1:
        return False
    return bool((np.diff(np.sort(values)) == 1).all()) and values[0] % 1 == 0


def _check_class(typed: list[Typed], at: int) -> None:
    one = typed[at]
    fractional = one.column.numeric and len(one.distinct) > FEW and (one.distinct % 1).any()
    if not (one.present > FEW and (2 * len(one.distinct) > one.present or fractional)):
        return
    likely = sorted((other for other in typed if other.few), key=lambda other: other.numbers)
    values = {"column": one.column.name, "count": len(one.distinct), "rows": one.present}
    if likely:
        wording = N_(
            "{column} has {count} different values in {rows} rows, so it looks like a measurement or an "
            "identifier, not a class. Choose the class column (--label); it may be {likely}."
        )
        raise Refusal("class-column", wording, likely=[other.column.name for other in likely[:5]], **values)
    wording = N_(
        "{column} has {count} different values in {rows} rows, so it looks like a measurement or an "
        "identifier, not a class. No other column has few values either: add one that holds the class."
    )
    raise Refusal("class-column", wording, **values)


def _gaps(features: list[Typed]) -> Iterator[Notice]:
    if empty := [one.column.name for one in features if not one.present and not one.column.stray]:
        yield Notice("empty-column", N_("Left out for having no values: {columns}."), columns=empty)
    if gappy := [one for one in features if 0 < one.present < len(one.values) and not one.column.stray]:
        count = sum(len(one.values) - one.present for one in gappy)
        wording = N_("Missing cells in {columns}: {count}.")
        yield Notice("missing-cells", wording, count=count, columns=[one.column.name for one in gappy])

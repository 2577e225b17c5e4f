"""What each column of a table holds: numbers, categories, sentences or identifiers."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats
from ...caching import cached_property
from ...data.dataset import Column, unknown_column
from ...data.identifiers import is_identifier, is_named_id, numbers_the_rows
from ...data.sentences import holds_sentences
from ...fitting.naming import matching
from ...notices import Notice
from ...progress import tracked
from .gaps import gap_texts
from .numbers import NumberReader
from .table import Table
from .units import why_text
from .words import read_words

FEW = 20


@dataclass(frozen=True, eq=False)
class Typed:
    column: Column
    values: Floats  # numbers, or positions among the levels
    numbers: bool  # whether the file has numbers there, whatever they are read as
    unit: str = ""  # dropped from its numbers
    why_text: Notice | None = None

    @cached_property
    def present(self) -> int:
        return len(self.values) - int(np.isnan(self.values).sum())

    @cached_property
    def distinct(self) -> Floats:
        if self.column.levels is not None:
            return np.arange(len(self.column.levels), dtype=float)
        return np.unique(self.values[~np.isnan(self.values)])

    @cached_property
    def sentences(self) -> bool:
        return self.column.levels is not None and holds_sentences(self.column.levels, self.present)

    @property
    def few(self) -> bool:
        """Whether it has few enough values to be the class."""
        if self.column.identifier or self.sentences or len(np.unique(self.values[:1000])) > FEW + 1:  # NaN is one
            return False
        return 2 <= len(self.distinct) <= min(FEW, max(2, self.present - 1))


def type_columns(table: Table) -> tuple[list[Typed], list[Notice]]:
    patterns_first = sorted(table.reading.types.items(), key=lambda item: item[0] in table.names)
    types = {name: kind for pattern, kind in patterns_first for name in matching(pattern, table.names)}
    if unknown := [name for name in types if name not in table.names]:
        raise unknown_column(unknown[0], table.names)
    table = replace(table, reading=replace(table.reading, types=types))
    reader, typed = NumberReader(table), []
    for j in tracked(range(len(table.names))):
        one = _typed(table, reader, j)
        if _names_rows(table, j, one):
            one = replace(one, column=replace(one.column, identifier=True))
        elif one.sentences and not table.declared.get(one.column.name):
            one = replace(one, column=replace(one.column, sentences=True))
        typed.append(one)
    return typed, reader.notices


def _typed(table: Table, reader: NumberReader, j: int) -> Typed:
    name, column, gaps = table.names[j], table.columns[j], gap_texts(table, j)
    wanted = table.reading.types.get(name)
    if wanted != "number" and table.declared.get(name) is not None:
        words = read_words(column, gaps, trim=not table.declared[name])
        return Typed(Column(name, words.levels), words.positions, numbers=False)
    numbers = reader.read(j, required=wanted == "number")
    if wanted == "number" or (wanted is None and (numbers.numeric or name in table.declared)):
        return Typed(Column(name, stray=numbers.first_stray), numbers.values, numbers=True, unit=numbers.units.dropped)
    words = read_words(column, gaps, fold=numbers.numeric)
    reason = why_text(name, numbers.units) if wanted is None else None
    return Typed(Column(name, words.levels), words.positions, numbers.numeric, why_text=reason)


def _names_rows(table: Table, j: int, one: Typed) -> bool:
    name, numeric = one.column.name, one.column.numeric
    if name in table.not_features:
        return True
    if one.unit or one.sentences:
        return False
    if j == 0 and table.row_names and (len(one.distinct) == len(table) or not numeric or not (one.values % 1).any()):
        return True
    if table.reading.types.get(name) == "text" and table.declared.get(name) is None:  # the user wants categories
        return is_named_id(name)
    return is_identifier(name, one.column.levels, one.values) or (j == 0 and numeric and numbers_the_rows(one.values))

"""What each column of a table holds: numbers, categories, sentences or identifiers."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from ...arrays import Floats
from ...caching import cached_property
from ...data.dataset import Column, unknown_column
from ...data.identifiers import is_identifier, is_named_id, names_people, numbers_the_rows
from ...data.notation import Notation, digits_of, gap_codes_in, value_codes_among, without_codes
from ...data.values import likeness, spelling_key
from ...data.words import holds_sentences
from ...fitting.naming import matching
from ...notices import Notice
from ...progress import tracked
from .gaps import gap_texts, numeric_gaps
from .numbers import NumberReader, Numbers
from .table import Reading, Table
from .units import why_text
from .words import Spellings, merge_spellings, read_words

FEW = 20


@dataclass(frozen=True, eq=False)
class Typed:
    column: Column
    values: Floats  # numbers, or positions among the levels
    numbers: bool  # whether the file has numbers there, whatever they are read as
    why_text: Notice | None = None
    codes: tuple[float, ...] = ()  # such as −999, which were found and read as gaps
    spellings: Spellings = field(default_factory=Spellings)

    @property
    def unit(self) -> str:
        """What was dropped from its numbers."""
        notation = self.column.notation
        return notation.unit if notation and notation.unit else ""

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
        return _numeric(name, numbers, table.reading)
    words = read_words(column, gaps)
    spellings = Spellings()
    if numbers.numeric:  # 1.0 is 1
        words, _ = merge_spellings(words, likeness, even_if_common=True)
    elif not table.reading.keep_case and not holds_sentences(words.levels, len(table)):
        words, spellings = merge_spellings(words, spelling_key, even_if_common=table.reading.keep_case is False)
    reason = why_text(name, numbers.units) if wanted is None else None
    return Typed(Column(name, words.levels), words.positions, numbers.numeric, why_text=reason, spellings=spellings)


def _numeric(name: str, numbers: Numbers, reading: Reading) -> Typed:
    missing = numeric_gaps(reading.missing)
    not_missing = numeric_gaps(reading.not_missing)
    codes = gap_codes_in(numbers.values, not_missing)
    values = without_codes(numbers.values, codes)
    gap_codes = {*codes, *missing}
    notation = Notation(
        unit=numbers.unit,
        decimal=numbers.decimal,
        guessed=numbers.guessed,
        digits=digits_of(values),
        gap_codes=tuple(sorted(gap_codes)),
        value_codes=tuple(sorted({*value_codes_among(values), *not_missing} - gap_codes)),
    )
    return Typed(Column(name, stray=numbers.first_stray, notation=notation), values, numbers=True, codes=tuple(codes))


def _names_rows(table: Table, j: int, one: Typed) -> bool:
    name, numeric = one.column.name, one.column.numeric
    if name in table.not_features:
        return True
    if one.sentences:
        return names_people(name, one.column.levels or (), one.values)
    if one.unit:
        return False
    if j == 0 and table.row_names and (len(one.distinct) == len(table) or not numeric or not (one.values % 1).any()):
        return True
    if table.reading.types.get(name) == "text" and table.declared.get(name) is None:  # the user wants categories
        return is_named_id(name)
    return is_identifier(name, one.column.levels, one.values) or (j == 0 and numeric and numbers_the_rows(one.values))

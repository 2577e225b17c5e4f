"""What each column of a table holds: numbers, categories, sentences or identifiers."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Floats, Integers
from ...caching import cached_property
from ...data.columns import natural_key
from ...data.dataset import Column, unknown_column
from ...data.identifiers import is_identifier, is_named_id, names_people, numbers_the_rows
from ...data.notation import CODES, Notation, digits_of, gap_codes_in, value_codes_among, without_codes
from ...data.numbers import value_of, without_exponent
from ...data.values import INVISIBLE, likeness, spelling_key, tidy
from ...data.words import holds_sentences
from ...fitting.naming import matching
from ...notices import Notice
from ...progress import tracked
from ..spreadsheet import unescape
from .matrix import NumberColumn
from .numbers import NumberReader, Numbers, why_text
from .reading import Reading
from .table import Table, gap_texts, numeric_gaps

MOST_LEVELS = 100_000  # more are identifiers, and neither their order nor their spelling matters
RARE = 5  # other spellings are slips if they have under one in this many of the rows


@dataclass(frozen=True)
class Spellings:
    """Groups of spellings that are alike, each with its commonest first."""

    merged: tuple[tuple[str, ...], ...] = ()
    apart: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True, eq=False)
class TypedColumn:
    """A table's column, read as numbers or as levels."""

    column: Column
    values: Floats  # numbers, or positions among the levels
    numbers: bool  # whether the file has numbers there, whatever they are read as
    why_text: Notice | None = None
    codes: tuple[float, ...] = ()  # such as −999, which were found and read as gaps
    spellings: Spellings = Spellings()
    source: NumberColumn | None = None  # if `values` are its true numbers unchanged, which may be integers

    @property
    def unit(self) -> str:
        """What was dropped from its numbers."""
        notation = self.column.notation
        return notation.unit if notation and notation.unit else ""

    @cached_property
    def present(self) -> int:
        if self.source:
            return self.source.present
        return len(self.values) - int(np.isnan(self.values).sum())

    @cached_property
    def distinct(self) -> Floats:
        if self.column.levels is not None:
            return np.arange(len(self.column.levels), dtype=float)
        return np.unique(self.values[~np.isnan(self.values)])

    @cached_property
    def sentences(self) -> bool:
        return self.column.levels is not None and holds_sentences(self.column.levels, self.present)


def type_columns(table: Table) -> tuple[list[TypedColumn], list[Notice]]:
    """A type that the user gave to a column by name outranks one given by a pattern."""
    patterns_first = sorted(table.reading.types.items(), key=lambda item: item[0] in table.names)
    types = {name: kind for pattern, kind in patterns_first for name in matching(pattern, table.names)}
    for name in types:
        if name not in table.names:
            raise unknown_column(name, table.names)
    table = replace(table, reading=replace(table.reading, types=types))
    reader = NumberReader(table)
    typed = []
    for j in tracked(range(len(table.names))):
        one = _type_column(table, reader, j)
        if _is_identifier(table, j, one):
            one = replace(one, column=replace(one.column, identifier=True))
        elif one.sentences and not table.declared.get(one.column.name):
            one = replace(one, column=replace(one.column, sentences=True))
        typed.append(one)
    return typed, reader.notices


def _type_column(table: Table, reader: NumberReader, j: int) -> TypedColumn:
    name = table.names[j]
    column = table.columns[j]
    gaps = gap_texts(table, j)
    wanted = table.reading.types.get(name)
    if isinstance(column, NumberColumn) and wanted != "text":
        notation = _notation_between(*column.ends, tuple(table.reading.missing), tuple(table.reading.not_missing))
        if notation:
            return TypedColumn(Column(name, notation=notation), column.values, numbers=True, source=column)
    if wanted != "number" and table.declared.get(name) is not None:
        words = read_words(table.texts(j), gaps, trim=not table.declared[name])
        return TypedColumn(Column(name, words.levels), words.positions, numbers=False)
    numbers = reader.read(j, required=wanted == "number")
    if wanted == "number" or (wanted is None and (numbers.numeric or name in table.declared)):
        return _numeric_column(name, numbers, table.reading)
    words = read_words(table.texts(j), gaps)
    spellings = Spellings()
    if numbers.numeric:  # 1.0 is 1
        words, _ = merge_spellings(words, likeness, even_if_common=True)
    elif not table.reading.keep_case and not holds_sentences(words.levels, len(table)):
        words, spellings = merge_spellings(words, spelling_key, even_if_common=table.reading.keep_case is False)
    reason = why_text(name, numbers.units) if wanted is None else None
    return TypedColumn(
        Column(name, words.levels), words.positions, numbers.numeric, why_text=reason, spellings=spellings
    )


@lru_cache(maxsize=256)  # a picture's columns have few different ends
def _notation_between(
    low: float, high: float, missing: tuple[str, ...], not_missing: tuple[str, ...]
) -> Notation | None:
    """Of true numbers, from the least and the greatest. None if one may be infinite, or may stand for a gap."""
    ends = np.array([low, high])
    if not np.isfinite(ends).all() or low in CODES or high in CODES:
        return None
    if any(low <= gap <= high for gap in numeric_gaps(missing)):
        return None
    numbers = Numbers(ends, None, numeric=True, from_workbook=True)
    return _numeric_column("", numbers, Reading(missing=missing, not_missing=not_missing)).column.notation


def _numeric_column(name: str, numbers: Numbers, reading: Reading) -> TypedColumn:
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
    return TypedColumn(
        Column(name, stray=numbers.first_stray, stray_file=numbers.stray_file, notation=notation),
        values,
        numbers=True,
        codes=tuple(codes),
    )


def _is_identifier(table: Table, j: int, one: TypedColumn) -> bool:
    """Whether column j only tells the rows apart, as an id does."""
    name = one.column.name
    numeric = one.column.numeric
    if name in table.not_features:
        return True
    if one.sentences:
        return names_people(name, one.column.levels or (), one.values)
    if one.unit:
        return False
    if j == 0 and table.row_names:
        is_measured = numeric and len(one.distinct) != len(table) and (one.values % 1).any()
        if not is_measured:
            return True
    if table.reading.types.get(name) == "text" and table.declared.get(name) is None:  # the user wants categories
        return is_named_id(name)
    if is_identifier(name, one.column.levels, one.values):
        return True
    return j == 0 and numeric and numbers_the_rows(one.values)


# Text cells as codes: a feature's levels, and a table's classes


@dataclass(frozen=True, eq=False)
class Words:
    codes: Integers  # positions in `levels`; −1 is missing
    levels: tuple[str, ...]

    @property
    def positions(self) -> Floats:
        """The codes as a dataset holds them, with NaN for a gap."""
        return np.where(self.codes < 0, np.nan, self.codes)


def read_words(column: pa.ChunkedArray, missing: Sequence[str], trim: bool = True) -> Words:
    """Each spelling is a level of its own. Levels are in natural order."""
    distinct = column.unique()
    codes = pc.index_in(column, distinct).to_numpy().astype(np.int32)
    texts = distinct.to_pylist()
    if trim:
        texts = [tidy(text) for text in texts]
    texts = [without_exponent(unescape(unicodedata.normalize("NFC", text))) for text in texts]
    absent = {"", *missing}
    gaps = numeric_gaps(missing)
    if gaps:
        absent |= {text.strip() for text in texts if value_of(text) in gaps}
    return _words_from([None if text.strip() in absent else text for text in texts], codes)


def _words_from(texts: Sequence[str | None], codes: Integers) -> Words:
    """From each row's position among `texts`, which may repeat. None, and the position −1, are gaps."""
    levels = list(dict.fromkeys(text for text in texts if text is not None))
    if len(levels) <= MOST_LEVELS:
        if holds_sentences(levels, len(codes)):
            levels.sort()  # the natural order would be slow, and mean nothing
        else:
            levels.sort(key=natural_key)
    place: dict[str | None, int] = {level: at for at, level in enumerate(levels)}
    lookup = np.array([place.get(text, -1) for text in (*texts, None)], np.int32)
    return Words(lookup[codes], tuple(levels))


def merge_spellings(words: Words, key: Callable[[str], str | float], even_if_common: bool) -> tuple[Words, Spellings]:
    """Levels with one key become the commonest of them, if the others are rare enough to be slips."""
    if len(words.levels) > MOST_LEVELS:
        return words, Spellings()
    counts = np.bincount(words.codes + 1, minlength=len(words.levels) + 1)[1:].tolist()
    groups: defaultdict[str | float, Counter[str]] = defaultdict(Counter)
    for level, count in zip(words.levels, counts, strict=True):
        groups[key(level)][level] = count

    names = {level: tidy(level) for level in words.levels}
    merged = []
    apart = []
    for group in groups.values():
        if len(group) == 1:
            continue
        spellings = _commonest_first(group)
        if even_if_common or _are_slips(group):
            names |= dict.fromkeys(spellings, tidy(spellings[0]))
            merged.append(spellings)
        else:
            apart.append(spellings)
    if not merged and tuple(names.values()) == words.levels:
        return words, Spellings(apart=tuple(apart))
    return _words_from([name or None for name in names.values()], words.codes), Spellings(tuple(merged), tuple(apart))


def _commonest_first(counts: Counter[str]) -> tuple[str, ...]:
    """A name never keeps its outer spaces, so “cat ” counts for “cat”."""
    trimmed: Counter[str] = Counter()
    for text, count in counts.items():
        trimmed[tidy(text)] += count
    return tuple(sorted(counts, key=lambda text: (-trimmed[tidy(text)], len(text), text)))


def _are_slips(counts: Counter[str]) -> bool:
    """Whether all spellings but the commonest are rare. Those that a reader could not tell apart count as one."""
    looks: Counter[str | float] = Counter()
    for text, count in counts.items():
        number = value_of(text)
        if number is None:
            looks[re.sub(r"\s+", " ", text.translate(INVISIBLE))] += count
        else:
            looks[number] += count
    others = looks.total() - max(looks.values())
    return RARE * others < looks.total()


def quote_spellings(groups: Iterable[Sequence[str]]) -> list[str]:
    """Each group of spellings as “a”/“A”, so that outer spaces show."""
    return ["/".join(f"“{text}”" for text in group) for group in groups]


@dataclass(frozen=True, eq=False)
class Match:
    codes: Integers  # positions among the known names; −1 is missing or unknown
    unknown: list[str]
    respelt: dict[str, str]  # words that differ from a known name by more than case and spaces, and that name


def match_names(table: Table, j: int, known: Sequence[str]) -> Match:
    """Column j among known names. Another spelling is forgiven if only one name fits, and the file does not declare
    the two apart.
    """
    gaps = [text for text in gap_texts(table, j) if text not in known]
    words = read_words(table.texts(j), gaps, trim=False)
    exact = {name: at for at, name in enumerate(known)}
    declared = set(table.declared.get(table.names[j]) or ())
    alike = Counter(map(likeness, known))
    near = {likeness(name): at for name, at in exact.items() if alike[likeness(name)] == 1 and name not in declared}
    lookup = []
    unknown = []
    respelt = {}
    for text in words.levels:
        at = exact.get(text, exact.get(tidy(text)))
        if at is None:
            at = near.get(likeness(text))
        if at is None:
            at = near.get(likeness(text.strip().removesuffix(".").strip("'\"")))
        if at is None:
            unknown.append(text.strip())
        elif value_of(text) is None and tidy(text).casefold() != tidy(known[at]).casefold():
            respelt[text.strip()] = known[at]
        lookup.append(-1 if at is None else at)
    return Match(np.array([*lookup, -1], np.int32)[words.codes], unknown, respelt)

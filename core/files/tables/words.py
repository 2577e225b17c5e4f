"""Text cells as codes: a feature's levels, and a table's classes."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Floats, Integers
from ...data.columns import natural_key
from ...data.numbers import value_of
from ...data.values import INVISIBLE, likeness, tidy
from ...data.words import holds_sentences
from .gaps import gap_texts, numeric_gaps
from .layout import unguarded
from .table import Table

MOST_LEVELS = 100_000  # more are identifiers, and neither their order nor their spelling matters
RARE = 5  # other spellings are slips if they have under one in this many of the rows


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
    texts = [unguarded(unicodedata.normalize("NFC", tidy(text) if trim else text)) for text in distinct.to_pylist()]
    absent = {"", *missing}
    if gaps := numeric_gaps(missing):
        absent |= {text.strip() for text in texts if value_of(text) in gaps}
    return _coded([None if text.strip() in absent else text for text in texts], codes)


def _coded(texts: Sequence[str | None], codes: Integers) -> Words:
    """From each row's position among `texts`, which may repeat. None, and the position −1, are gaps."""
    levels = list(dict.fromkeys(text for text in texts if text is not None))
    if len(levels) <= MOST_LEVELS:
        slow_and_pointless = holds_sentences(levels, len(codes))
        levels.sort(key=None if slow_and_pointless else natural_key)
    place: dict[str | None, int] = {level: at for at, level in enumerate(levels)}
    lookup = np.array([place.get(text, -1) for text in (*texts, None)], np.int32)
    return Words(lookup[codes], tuple(levels))


@dataclass(frozen=True)
class Spellings:
    """Groups of spellings that are alike, each with its commonest first."""

    merged: tuple[tuple[str, ...], ...] = ()
    apart: tuple[tuple[str, ...], ...] = ()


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
    return _coded([name or None for name in names.values()], words.codes), Spellings(tuple(merged), tuple(apart))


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
        looks[re.sub(r"\s+", " ", text.translate(INVISIBLE)) if number is None else number] += count
    return RARE * (looks.total() - max(looks.values())) < looks.total()


def quoted(groups: Iterable[Sequence[str]]) -> list[str]:
    """Each group of spellings as “a”/“A”, so that outer spaces show."""
    return ["/".join(f"“{text}”" for text in group) for group in groups]


@dataclass(frozen=True, eq=False)
class Match:
    codes: Integers  # positions among the known names; −1 is missing or unknown
    unknown: list[str]
    respelt: dict[str, str]  # words that differ from a known name by more than case and spaces, and that name


def matched(table: Table, j: int, known: Sequence[str]) -> Match:
    """Column j among known names. Another spelling is forgiven if only one name fits, and the file does not declare
    the two apart.
    """
    words = read_words(table.columns[j], [text for text in gap_texts(table, j) if text not in known], trim=False)
    exact = {name: at for at, name in enumerate(known)}
    declared = set(table.declared.get(table.names[j]) or ())
    alike = Counter(map(likeness, known))
    near = {likeness(name): at for name, at in exact.items() if alike[likeness(name)] == 1 and name not in declared}
    lookup, unknown, respelt = [], [], {}
    for text in words.levels:
        at = exact.get(text, exact.get(tidy(text), near.get(likeness(text))))
        if at is None:
            at = near.get(likeness(text.strip().removesuffix(".").strip("'\"")))
        if at is None:
            unknown.append(text.strip())
        elif value_of(text) is None and tidy(text).casefold() != tidy(known[at]).casefold():
            respelt[text.strip()] = known[at]
        lookup.append(-1 if at is None else at)
    return Match(np.array([*lookup, -1], np.int32)[words.codes], unknown, respelt)

"""Text cells as codes: a feature's levels, and a table's classes."""

from __future__ import annotations

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Floats, Integers
from ...data.classes import natural_key
from ...data.numbers import value_of
from ...data.sentences import holds_sentences
from .gaps import gap_texts, numeric_gaps
from .layout import unguarded
from .table import Table


@dataclass(frozen=True, eq=False)
class Words:
    codes: Integers  # positions in `levels`; −1 is missing
    levels: tuple[str, ...]
    merged: tuple[tuple[str, ...], ...] = ()  # spellings that became one level, the chosen one first

    @property
    def positions(self) -> Floats:
        """The codes as a dataset holds them, with NaN for a gap."""
        return np.where(self.codes < 0, np.nan, self.codes)


_UNSEEN = dict.fromkeys(map(ord, "\0\u200b\ufeff\u00ad"))


def tidy(text: str) -> str:
    """As it looks: without invisible characters, and with every run of white space as one space."""
    return " ".join(text.translate(_UNSEEN).split())


def likeness(text: str) -> str | float:
    """Equal for spellings of one name: in any letter case, with any outer spaces, 1.0 for 1, and 0,5 for 0.5."""
    number = value_of(text)
    return tidy(text).casefold() if number is None or abs(number) >= 2**53 else number


def keeps_spellings_apart(table: Table, name: str) -> bool:
    """Whether classes in that column stay apart though they differ only in letter case or spaces."""
    return bool(table.reading.keep_case or table.declared.get(name))


def read_words(column: pa.ChunkedArray, missing: Sequence[str], fold: bool = False, trim: bool = True) -> Words:
    """With `fold`, spellings that are alike become the commonest of them. Levels are in natural order."""
    distinct = column.unique()
    codes = pc.index_in(column, distinct).to_numpy().astype(np.int32)
    absent, raw = {"", *missing}, distinct.to_pylist()
    texts = [unguarded(unicodedata.normalize("NFC", tidy(text) if trim else text)) for text in raw]
    if gaps := numeric_gaps(missing):
        absent |= {text.strip() for text in texts if value_of(text) in gaps}
    if len(texts) > 100_000:  # identifiers: neither their order nor their spelling matters
        levels = tuple(dict.fromkeys(text for text in texts if text not in absent))
        place = {level: at for at, level in enumerate(levels)}
        return Words(np.array([place.get(text, -1) for text in texts], np.int32)[codes], levels)

    groups: defaultdict[str | float, Counter[str]] = defaultdict(Counter)
    seen: defaultdict[str | float, set[str]] = defaultdict(set)
    keys = [likeness(text) if fold else text for text in texts]
    for key, text, spelling, count in zip(keys, texts, raw, np.bincount(codes, minlength=len(raw)), strict=True):
        if text.strip() not in absent:
            groups[key][text] += count
            seen[key].add(spelling)
    chosen = {key: min(counts, key=lambda text: (-counts[text], len(text), text)) for key, counts in groups.items()}
    if holds_sentences(list(chosen.values()), len(codes)):  # natural order is slow, and means nothing for them
        ordered = sorted(chosen, key=chosen.__getitem__)
    else:
        ordered = sorted(chosen, key=lambda key: natural_key(chosen[key]))
    position = {key: at for at, key in enumerate(ordered)}
    lookup = [-1 if text.strip() in absent else position[key] for key, text in zip(keys, texts, strict=True)]
    merged = tuple((chosen[key], *sorted(seen[key] - {chosen[key]})) for key in ordered if fold and len(seen[key]) > 1)
    return Words(np.array(lookup, np.int32)[codes], tuple(chosen[key] for key in ordered), merged)


@dataclass(frozen=True, eq=False)
class Match:
    codes: Integers  # positions among the known names; −1 is missing or unknown
    unknown: list[str]
    respelt: dict[str, str]  # words that differ from a known name by a final full stop or by quotes, and that name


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
        if at is None and (at := near.get(likeness(text.strip().removesuffix(".").strip("'\"")))) is not None:
            respelt[text.strip()] = known[at]
        if at is None:
            unknown.append(text.strip())
        lookup.append(-1 if at is None else at)
    return Match(np.array([*lookup, -1], np.int32)[words.codes], unknown, respelt)

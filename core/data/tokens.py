"""Splits texts into words, and counts them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np

from ..progress import tracked
from .sentences import HAN

TEXTS_AT_ONCE = 5000

# Lowers the case of ASCII, and makes a space of whatever is no letter, digit or underscore.
_SEPARATED = "".join(c.lower() if c.isalnum() or c == "_" else " " for c in map(chr, range(128)))
_WORD_OR_CHINESE_RUN = re.compile(rf"([^\W{HAN}]{{2,}})|([{HAN}]+)")


class WordCounts(NamedTuple):
    words: tuple[str, ...]  # (V,), in alphabetical order
    table: Any  # a sparse (texts, V) array of how often each text has each word


def words_of(text: str) -> list[str]:
    """In lower case: each run of two or more letters, digits or underscores; in Chinese, each pair of neighbours."""
    return [piece for piece in _pieces(text) if _is_word(piece)]


def _is_word(piece: str) -> bool:
    return len(piece) > 1 or not piece.isascii()


def _pieces(text: str) -> list[str]:
    """The words, and in ASCII the single letters too, which are quicker to drop from the vocabulary."""
    if text.isascii():
        return text.translate(_SEPARATED).split()
    words = []
    for word, run in _WORD_OR_CHINESE_RUN.findall(text.lower()):
        words += [word] if word else [run[at : at + 2] for at in range(max(1, len(run) - 1))]
    return words


def count_words(texts: Sequence[str], vocabulary: Sequence[str] | None = None) -> WordCounts:
    """Over the texts' own words, or over a vocabulary outside which words are ignored."""
    from scipy.sparse import csr_array

    numbers: dict[str, int] = defaultdict(count().__next__)  # a new word gets the next number
    lengths, found = [np.zeros(1, int)], [np.empty(0, np.int32)]
    for at in tracked(range(0, len(texts), TEXTS_AT_ONCE)):
        split = list(map(_pieces, texts[at : at + TEXTS_AT_ONCE]))
        lengths.append(np.fromiter(map(len, split), int))
        found.append(np.fromiter(map(numbers.__getitem__, chain.from_iterable(split)), np.int32))

    words = tuple(sorted(filter(_is_word, numbers)) if vocabulary is None else vocabulary)
    places = {word: place for place, word in enumerate(words)}
    columns = np.array([places.get(word, len(words)) for word in numbers], np.int32)[np.concatenate(found)]
    starts = np.cumsum(np.concatenate(lengths))
    table = csr_array((np.ones(len(columns), np.float32), columns, starts), (len(texts), len(words) + 1))
    table.sum_duplicates()
    table.resize(len(texts), len(words))  # drops the last column, which holds the words that are ignored
    return WordCounts(words, table)

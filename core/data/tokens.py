"""Splits texts into words, and counts them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..progress import tracked
from .sentences import HAN

TEXTS_AT_ONCE = 5000

# Lowers the case of ASCII, and makes a space of whatever is no letter, digit or underscore.
_SEPARATED = "".join(c.lower() if c.isalnum() or c == "_" else " " for c in map(chr, range(128)))
_WORD_OR_CHINESE_RUN = rf"([^\W{HAN}]{{2,}})|([{HAN}]+)"
_SINGLE_LETTER = rf"(?<![^\W{HAN}])[^\W{HAN}](?![^\W{HAN}])"


class WordCounts(NamedTuple):
    words: tuple[str, ...]  # (V,), in alphabetical order
    table: Any  # a sparse (texts, V) array of how often each text has each word


def words_of(text: str) -> list[str]:
    """In lower case: each run of two or more letters, digits or underscores; in Chinese, each pair of neighbours."""
    return [piece for piece in _spaced(text).split(" ") if _is_word(piece)]


def has_single_letters(text: str) -> bool:
    return re.search(_SINGLE_LETTER, text) is not None


def _is_word(piece: str) -> bool:
    return len(piece) > 1 or not piece.isascii()


def _spaced(text: str) -> str:
    """The words with spaces between. In ASCII the single letters stay, as they are quicker to drop afterwards."""
    if text.isascii():
        return text.translate(_SEPARATED)
    words = []
    for word, run in re.findall(_WORD_OR_CHINESE_RUN, text.lower()):
        words += [word] if word else [run[at : at + 2] for at in range(max(1, len(run) - 1))]
    return " ".join(words)


def count_words(texts: Sequence[str], vocabulary: Sequence[str] | None = None) -> WordCounts:
    """Over the texts' own words, or over a vocabulary outside which words are ignored."""
    import pyarrow
    from pyarrow import compute
    from scipy.sparse import csr_array

    spaced: list[str] = []
    for at in tracked(range(0, len(texts), TEXTS_AT_ONCE)):
        spaced += map(_spaced, texts[at : at + TEXTS_AT_ONCE])
    split = compute.ascii_split_whitespace(pyarrow.array(spaced, pyarrow.large_string()))
    numbered = split.values.dictionary_encode()  # each piece as a position among the distinct ones
    pieces = numbered.dictionary.to_pylist()

    words = tuple(sorted(filter(_is_word, pieces)) if vocabulary is None else vocabulary)
    places = {word: place for place, word in enumerate(words)}
    columns = np.array([places.get(piece, len(words)) for piece in pieces], np.int32)[numbered.indices.to_numpy()]
    starts = np.array(split.offsets)
    table = csr_array((np.ones(len(columns), np.float32), columns, starts), (len(texts), len(words) + 1))
    table.sum_duplicates()
    table.resize(len(texts), len(words))  # drops the last column, which holds the words that are ignored
    return WordCounts(words, table)

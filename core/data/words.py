"""Tells sentences from categories, splits texts into words and counts them, and hashes the words that are private."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Integers
from ..libraries import pyarrow, pyarrow_compute, scipy_sparse
from ..progress import tracked

FEWEST_WORDS = 4
SAMPLE = 1000
TEXTS_AT_ONCE = 5000

HAN = "\u3005\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
KANA = "\u3041-\u309a\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\u31f0-\u31ff\uff66-\uff9f"
_UNSPACED_RUN = f"[{HAN}{KANA}]+"
_SPACED = rf"[^\W{HAN}{KANA}]"  # a letter, digit or underscore of a script that has spaces between its words
# A model or project saved by release 2 keeps its words: they ended at a combining mark, and kana were letters.
_EARLY_HAN = HAN.removeprefix("\u3005")
_LETTER = re.compile(r"[^\W\d_]")
# Lowers the case of ASCII, and makes a space of whatever is no letter, digit or underscore.
_SEPARATED = "".join(c.lower() if c.isalnum() or c == "_" else " " for c in map(chr, range(128)))


@cache
def _runs() -> re.Pattern[str]:
    """Finds a run of letters with their combining marks, or else a run of Chinese characters and kana.

    The vowel signs of Hindi and Tamil are combining marks, which `re` does not count as parts of a word.
    """
    marks = "".join(c for c in map(chr, range(0x300, 0x1F000)) if unicodedata.category(c).startswith("M"))
    mark = rf"(?![\x00-\u02ff\ufe00-\ufe0f])[{marks}]"  # U+FE0F and its kin only choose a glyph
    return re.compile(f"({_SPACED}+(?:{mark}{_SPACED}*)*)|({_UNSPACED_RUN})")


@cache
def _early_runs() -> re.Pattern[str]:
    return re.compile(rf"([^\W{_EARLY_HAN}]+)|([{_EARLY_HAN}]+)")


def holds_sentences(levels: Sequence[str], present_count: int) -> bool:
    """Whether over half of a column's present cells are distinct, and its values average four words or more."""
    if not levels or 2 * len(levels) <= present_count:
        return False
    sample = levels[:: max(1, len(levels) // SAMPLE)]
    return sum(map(_word_count, sample)) >= FEWEST_WORDS * len(sample)


def _word_count(text: str) -> int:
    """A run of Chinese characters or kana counts as its overlapping pairs. A timestamp, URL or UUID is one word."""
    text = text[:1000]  # enough to tell, however long a document is
    if not re.search(_UNSPACED_RUN, text) and sum(_LETTER.search(part) is not None for part in text.split()) < 2:
        return 1
    if text.isascii():
        return len(_spaced(text).split())
    return sum(max(1, len(unspaced) - 1) for _word, unspaced in _runs().findall(text))


class WordCounts(NamedTuple):
    words: tuple[str, ...]  # (V,), in alphabetical order
    table: Any  # a sparse (texts, V) array of how often each text has each word

    def over(self, vocabulary: Sequence[str], salt: str = "") -> Any:
        """The table with a column for each entry of a model's vocabulary. Other words are ignored."""
        places = places_in(vocabulary, self.words, salt)
        known = np.flatnonzero(places >= 0)
        ones = np.ones(len(known), np.float32)
        selection = scipy_sparse.csr_array((ones, (known, places[known])), (len(self.words), len(vocabulary)))
        return (self.table @ selection).sorted_indices()  # so that a message's terms always add up in one order


def places_in(vocabulary: Sequence[str], words: Sequence[str], salt: str = "") -> Integers:
    """Each word's position in the vocabulary, or −1. With a salt, the vocabulary may have the word's hash instead."""
    places = {entry: place for place, entry in enumerate(vocabulary)}
    entries = (hashed(word, salt) if salt and word not in places else word for word in words)
    return np.array([places.get(entry, -1) for entry in entries], int)


def hashed(word: str, salt: str) -> str:
    """It starts with #, as no word does."""
    return "#" + _digest(f"{salt} {word}")[:16]


def salt_for(vocabulary: Sequence[str]) -> str:
    """Another for every vocabulary, so that hashes cannot be looked up or matched between files.

    It is not random, so that the same fit always gives the same file.
    """
    return _digest(" ".join(vocabulary))[:32]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def words_of(text: str, early: bool = False) -> list[str]:
    """In lower case: each run of two or more letters, marks, digits or underscores; in Chinese and kana, each pair."""
    return [piece for piece in _spaced(text, early).split(" ") if _is_word(piece)]


def text_of(words: Sequence[str]) -> str:
    """A text with just these words. Pairs of Chinese characters or kana that overlap are joined into one run."""
    pieces: list[str] = []
    for word in words:
        if len(word) == 2 and _is_unspaced(word):
            word = _joined_to_runs(word, pieces)
        pieces.append(word)
    return " ".join(pieces)


def _joined_to_runs(pair: str, pieces: list[str]) -> str:
    """Takes from the pieces a run that ends as the pair starts, and one that starts as it ends."""
    run = pair
    before = next((piece for piece in pieces if piece[-1] == pair[0] and len(piece) > 1), None)
    if before and _is_unspaced(before):
        pieces.remove(before)
        run = before + run[1:]
    after = next((piece for piece in pieces if piece[0] == pair[1] and len(piece) > 1), None)
    if after and _is_unspaced(after):
        pieces.remove(after)
        run += after[1:]
    return run


def _is_unspaced(word: str) -> bool:
    return re.fullmatch(_UNSPACED_RUN, word) is not None


def has_single_letters(text: str) -> bool:
    return any(len(word) == 1 for word, _unspaced in _runs().findall(text))


def _is_word(piece: str) -> bool:
    return len(piece) > 1 or not piece.isascii()


def _spaced(text: str, early: bool = False) -> str:
    """The words with spaces between. In ASCII the single letters stay, as they are quicker to drop afterwards."""
    if text.isascii():
        return text.translate(_SEPARATED)
    words = []
    runs = _early_runs() if early else _runs()
    for word, run in runs.findall(text.lower()):
        if len(word) > 1:
            words.append(word)
        elif run:
            words += [run[at : at + 2] for at in range(max(1, len(run) - 1))]
    return " ".join(words)


def count_words(texts: Sequence[str], early: bool = False) -> WordCounts:
    spaced: list[str] = []
    for at in tracked(range(0, len(texts), TEXTS_AT_ONCE)):
        spaced += [_spaced(text, early) for text in texts[at : at + TEXTS_AT_ONCE]]
    split = pyarrow_compute.ascii_split_whitespace(pyarrow.array(spaced, pyarrow.large_string()))
    numbered = split.values.dictionary_encode()  # each piece as a position among the distinct ones
    pieces = numbered.dictionary.to_pylist()

    words = tuple(sorted(filter(_is_word, pieces)))
    places = {word: place for place, word in enumerate(words)}
    column_of_piece = np.array([places.get(piece, len(words)) for piece in pieces], np.int32)
    columns = column_of_piece[numbered.indices.to_numpy()]
    starts = np.array(split.offsets)
    table = scipy_sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), (len(texts), len(words) + 1))
    table.sum_duplicates()
    table.resize(len(texts), len(words))  # drops the last column, which holds the single letters
    return WordCounts(words, table)

"""Fitting 100,000 messages, against scikit-learn's CountVectorizer and MultinomialNB."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from core import Dataset, fit

from .measure import Result, medians


def messages(count: int, vocabulary: int = 50_000) -> tuple[list[str], list[str]]:
    """Of 5 to 30 words, whose frequencies fall off as those of a language do, in a different order in each class."""
    random = np.random.default_rng(0)
    labels, lengths = random.integers(2, size=count), random.integers(5, 31, count)
    ranks = (random.zipf(1.2, lengths.sum()) + 7 * np.repeat(labels, lengths)) % vocabulary
    words = np.array([f"word{rank}" for rank in range(vocabulary)], object)[ranks]
    texts = [" ".join(own).capitalize() + "." for own in np.split(words, np.cumsum(lengths)[:-1])]
    return texts, [("ham", "spam")[k] for k in labels]


def run() -> Iterator[Result]:
    texts, labels = messages(100_000)
    column = np.array(texts, object)[:, None]
    ours, theirs = medians(
        lambda: fit(Dataset.from_arrays(column, labels)),
        lambda: MultinomialNB().fit(CountVectorizer().fit_transform(texts), labels),
        repeats=5,
    )
    yield Result("`fit`, 100,000 messages; scikit-learn", ours, theirs, "ms", 1, faster=True)

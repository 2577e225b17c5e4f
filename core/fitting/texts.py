"""A model of words refers to texts by their position among a column's levels. These let it read other texts."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..data.dataset import Column
from ..data.words import hashed, places_in, salt_for
from ..language import N_
from ..models.classifier import Classifier
from ..models.densities.words import BagOfWords
from ..models.naive_bayes import NaiveBayes
from ..notices import Notice


def for_other_texts(classifier: NaiveBayes, features: tuple[Column, ...]) -> NaiveBayes:
    """The same classifier, with each bag of words counting the levels of these features."""

    def read(feature: int, bags: list[BagOfWords]) -> list[BagOfWords]:
        table = features[feature].word_counts.over(bags[0].vocabulary, bags[0].salt)
        return [replace(bag, table=table) for bag in bags]

    return _with_bags_changed(classifier, read)


def with_rare_words_hashed(classifier: Classifier) -> Classifier:
    """The same classifier, with a salted hash in place of each rare word."""
    if not isinstance(classifier, NaiveBayes):
        return classifier
    return _with_bags_changed(classifier, lambda _feature, bags: _hash_rare_words(bags))


def _hash_rare_words(bags: list[BagOfWords]) -> list[BagOfWords]:
    first = bags[0]
    if first.salt or not first.rare.any():
        return bags
    salt = salt_for(first.vocabulary)
    entries = [hashed(word, salt) if rare else word for word, rare in zip(first.vocabulary, first.rare, strict=True)]
    # The hashes go last. In its word's alphabetical place, a hash would tell how the word begins.
    order = sorted(range(len(entries)), key=lambda v: (bool(first.rare[v]), entries[v]))
    vocabulary = tuple(entries[v] for v in order)
    rare = first.rare[order]
    table = first.table[:, order]
    return [
        replace(bag, vocabulary=vocabulary, counts=bag.counts[order], table=table, rare=rare, salt=salt) for bag in bags
    ]


def _with_bags_changed(
    classifier: NaiveBayes, change: Callable[[int, list[BagOfWords]], list[BagOfWords]]
) -> NaiveBayes:
    """`change` gets a feature of texts, and each class's bag of words for it."""
    factors = []
    for group, part in classifier.parts:
        densities = part.densities
        bags = [density for density in densities if isinstance(density, BagOfWords)]
        if bags:
            densities = tuple(change(group[0], bags))
        factors.append((group, densities))
    return classifier.of_factors(classifier.priors, factors)


def unseen_word_notices(column: Column, bag: BagOfWords, texts: Floats, min_count: int) -> list[Notice]:
    """`texts` (N,) are positions among the column's levels."""
    words, table = column.word_counts
    asked = np.isin(np.arange(table.shape[0]), texts)
    occurs = asked @ table > 0
    unknown = places_in(bag.vocabulary, words, bag.salt) < 0
    unseen = [words[v] for v in np.flatnonzero(occurs & unknown)]
    if not unseen:
        return []
    wording = N_("Words never seen in training, and so ignored in {column}: {words}.")
    if min_count > 1:
        wording = N_("Words in fewer than {count} training messages, and so ignored in {column}: {words}.")
    return [Notice("unseen-word", wording, column=column.name, words=unseen, count=min_count)]

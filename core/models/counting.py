"""The estimates of naive Bayes's discrete factors, which are all made by counting."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .densities.categorical import Bernoulli, Categorical
from .densities.density import Density
from .densities.multinomial import Multinomial
from .densities.words import FEWEST_TEXTS, BagOfWords, WordOccurrences, WordPresence
from .training import Training

BAGS: dict[str, type[BagOfWords]] = {"counts": WordOccurrences, "presence": WordPresence}


def categoricals(training: Training, group: list[int]) -> Sequence[Density]:
    """Counts how often each class has each outcome of each feature."""
    sizes = training.outcomes[group]
    starts, gap = np.cumsum(sizes) - sizes, sizes.sum()  # the features' outcomes stand in one row, with gaps last
    counts = np.zeros((len(training.classes), gap + 1))
    for rows, labels, weights in training.batches():
        outcomes = np.fmin(rows.take(group, axis=1) + starts, gap).astype(np.intp)
        cells = np.ravel_multi_index((labels[:, None], outcomes), counts.shape).reshape(-1)
        np.add.at(counts.reshape(-1), cells, 1.0 if weights is None else weights.repeat(len(group)))
    kind = Bernoulli if all(training.distributions[j] == "bernoulli" for j in group) else Categorical
    return [kind(row[:-1], sizes, training.spec.alpha) for row in counts]


def multinomials(training: Training, group: list[int]) -> Sequence[Density]:
    """Adds up each class's counts."""
    totals, sizes = np.zeros((len(training.classes), len(group))), np.zeros(len(training.classes))
    for rows, labels, weights in training.batches():
        membership = (labels == np.arange(len(sizes))[:, None]) * (1.0 if weights is None else weights)
        totals += membership @ np.nan_to_num(rows.take(group, axis=1))
        sizes += membership.sum(axis=1)
    return [Multinomial.from_counts(own, n, training.spec.alpha) for own, n in zip(totals, sizes.tolist(), strict=True)]


def bags_of_words(training: Training, group: list[int]) -> Sequence[Density]:
    """Adds up the words of each class's texts. The vocabulary is the words that those texts have."""
    from scipy.sparse import csr_array

    (feature,) = group
    words, table = training.word_counts(feature)
    uses = csr_array((len(training.classes), table.shape[0]))  # how often each class has each text
    for rows, labels, weights in training.batches():
        present = ~np.isnan(rows[:, feature])
        shares = np.ones(present.sum()) if weights is None else weights[present]
        uses += csr_array((shares, (labels[present], rows[present, feature].astype(np.intp))), uses.shape)

    kind = BAGS[training.spec.words]
    counts = (uses @ kind.evidence(table)).toarray()
    seen = np.flatnonzero(counts.any(axis=0))
    if len(seen) < len(words):
        words, counts, table = tuple(words[v] for v in seen), counts[:, seen], table[:, seen]
    sizes = uses.sum(axis=1).tolist()
    texts_with_word = uses.sum(axis=0) @ table.sign()
    rare = texts_with_word.round() < FEWEST_TEXTS
    return [kind(words, own, n, training.spec.alpha, table, rare) for own, n in zip(counts, sizes, strict=True)]

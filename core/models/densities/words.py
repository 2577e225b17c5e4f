"""A text as a bag of words, whose order is ignored.

The feature is the text's row in a sparse table of texts × words, so that no dense array has a column for each word.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from ...arrays import Flags, Floats, Integers, read_only
from ...caching import cached_property
from ..quadratic import Quadratic
from .categorical import Multinomial
from .density import Density

FEWEST_TEXTS = 3  # a word in fewer is rare


@dataclass(frozen=True, eq=False)
class BagOfWords(Density):
    vocabulary: tuple[str, ...]  # (V,)
    counts: Floats  # (V,)
    texts: float  # that were counted
    alpha: float
    table: Any  # sparse (texts, V): how often each text that a row can refer to has each word
    rare: Flags  # (V,): whether a word was in so few texts that it could point to them
    salt: str = ""  # if the vocabulary has the hashes of its rare words in their place
    lengths: Mapping[int, float] = field(default_factory=dict)  # how many texts had each number of words, if known

    @staticmethod
    @abstractmethod
    def evidence(table: Any) -> Any:
        """What is counted of a table of occurrences."""

    @property
    @abstractmethod
    def probabilities(self) -> Floats: ...

    @abstractmethod
    def log_pdf_of(self, table: Any) -> Floats:
        """(texts,): ln p(text), from its words."""

    @property
    @abstractmethod
    def log_likelihood(self) -> float:
        """Σ ln p(text) over the texts that were counted."""

    @cached_property
    def _logs(self) -> Floats:
        """ln p of each text, and last the 0 that a gap adds."""
        return np.append(self.log_pdf_of(self.table), 0.0)

    def log_pdf(self, rows: Floats) -> Floats:
        return self._logs.take(np.fmin(rows[:, 0], len(self._logs) - 1).astype(np.intp))

    def log_pdf_with_gaps(self, rows: Floats) -> Floats:
        return self.log_pdf(rows)

    @property
    def has_typicality(self) -> bool:
        return False  # a long text is unlikely under every class

    def marginal(self, columns: Sequence[int]) -> Self:
        return self

    def sample(self, count: int, random: np.random.Generator) -> Floats:
        """A new text has no row in the table. `sample_words` makes one."""
        return np.full((count, 1), np.nan)

    def sample_words(self, random: np.random.Generator) -> list[str]:
        """The words of a new text, which is as long as one that was counted. No rare word is among them."""
        common, chances = self._writable
        if not len(common):
            return []
        drawn = self._draw(self._sample_length(random), chances, random)
        return [self.vocabulary[v] for v in common[drawn]]

    @abstractmethod
    def _draw(self, length: int, chances: Floats, random: np.random.Generator) -> Integers:
        """The words of one text, as positions among the chances."""

    @cached_property
    def _writable(self) -> tuple[Integers, Floats]:
        """The words that may be written, and their probabilities."""
        common = np.flatnonzero(~self.rare & (self.probabilities > 0))
        return common, self.probabilities[common]

    @property
    def mean_length(self) -> float:
        return float(self.counts.sum()) / max(self.texts, 1)

    def _sample_length(self, random: np.random.Generator) -> int:
        """Files of earlier releases have only the mean length, about which it then varies."""
        if not self.lengths:
            return 1 + int(random.poisson(max(self.mean_length - 1, 0)))
        texts = np.array(list(self.lengths.values()))
        return int(random.choice(list(self.lengths), p=texts / texts.sum()))

    @property
    def parameters(self) -> dict[str, Floats]:
        return {"probabilities": self.probabilities}


class WordOccurrences(BagOfWords):
    """Every occurrence of a word has the probability (count + α) / (the class's words + α V)."""

    @staticmethod
    def evidence(table: Any) -> Any:
        return table

    @cached_property
    def _multinomial(self) -> Multinomial:
        return Multinomial.from_counts(self.counts, self.texts, self.alpha)

    @property
    def probabilities(self) -> Floats:
        return self._multinomial.probabilities

    def log_pdf_of(self, table: Any) -> Floats:
        return self._multinomial.log_pdf(table)

    def _draw(self, length: int, chances: Floats, random: np.random.Generator) -> Integers:
        return random.choice(len(chances), length, p=chances / chances.sum())

    @property
    def log_likelihood(self) -> float:
        return self._multinomial.log_likelihood

    def quadratic(self, origin: Floats | None = None) -> Quadratic | None:
        """As a function of the words' counts."""
        return self._multinomial.quadratic()

    @property
    def parameter_count(self) -> int:
        return self._multinomial.parameter_count


class WordPresence(BagOfWords):
    """A word is in a text with probability (texts with it + α) / (texts + 2α). Its absence is evidence too."""

    @staticmethod
    def evidence(table: Any) -> Any:
        return table.sign()

    @cached_property
    def probabilities(self) -> Floats:
        total = self.texts + 2 * self.alpha
        if not total:
            return read_only(np.full(len(self.counts), 0.5))
        return read_only(np.minimum((self.counts + self.alpha) / total, 1))

    def _draw(self, length: int, chances: Floats, random: np.random.Generator) -> Integers:
        """Each word at most once."""
        return random.choice(len(chances), min(length, len(chances)), replace=False, p=chances / chances.sum())

    @cached_property
    def _finite_logs(self) -> tuple[Floats, Floats]:
        """ln P(present) and ln P(absent), with 0 for what is impossible."""
        p = self.probabilities
        log_1 = np.log(np.where(p > 0, p, 1.0))
        log_0 = np.log1p(-np.where(p < 1, p, 0.0))
        return log_1, log_0

    def log_pdf_of(self, table: Any) -> Floats:
        present = self.evidence(table)
        log_1, log_0 = self._finite_logs
        logs = present @ (log_1 - log_0) + log_0.sum()
        never = (self.probabilities == 0).astype(float)
        always = (self.probabilities == 1).astype(float)
        ruled_out = (present @ never > 0) | (present @ always < always.sum())
        return np.where(ruled_out, -np.inf, logs)

    @property
    def log_likelihood(self) -> float:
        log_1, log_0 = self._finite_logs
        return float(self.counts @ log_1 + (self.texts - self.counts) @ log_0)

    def quadratic(self, origin: Floats | None = None) -> Quadratic | None:
        """As a function of 0 or 1 for each word."""
        if ((self.probabilities == 0) | (self.probabilities == 1)).any():
            return None
        log_1, log_0 = self._finite_logs
        return Quadratic(log_1 - log_0, float(log_0.sum()))

    @property
    def parameter_count(self) -> int:
        return len(self.vocabulary)

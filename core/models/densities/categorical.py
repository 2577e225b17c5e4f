"""Densities that are estimated by counting, and smoothed by α: categorical, Bernoulli and multinomial."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ...arrays import Floats, Integers, read_only
from ...caching import cached_property
from ..quadratic import Quadratic
from .density import Density


@dataclass(frozen=True, eq=False)
class Categorical(Density):
    """Independent features that each take one of a few outcomes, numbered from 0.

    P(x_j = v) = (count of v + α) / (n + α V)
    """

    counts: Floats  # how often each outcome was seen: the first feature's outcomes, then the second's, and so on
    sizes: Integers  # (D,): V, the number of each feature's outcomes
    alpha: float

    @cached_property
    def starts(self) -> Integers:
        """(D,): where each feature's outcomes begin."""
        return read_only(np.cumsum(self.sizes) - self.sizes)

    def outcomes_of(self, feature: int) -> slice:
        return slice(self.starts[feature], self.starts[feature] + self.sizes[feature])

    @cached_property
    def smoothed_counts(self) -> Floats:
        """count + α. With neither counts nor smoothing, every outcome of a feature is equally likely."""
        smoothed = self.counts + self.alpha
        return read_only(np.where(self._totals(smoothed) > 0, smoothed, 1.0))

    @cached_property
    def probabilities(self) -> Floats:
        return read_only(self.smoothed_counts / self._totals(self.smoothed_counts))

    def _totals(self, values: Floats) -> Floats:
        """For each outcome, the sum over the outcomes of its feature."""
        features = np.repeat(np.arange(len(self.sizes)), self.sizes)
        return np.bincount(features, values).astype(float)[features]

    @cached_property
    def _logs(self) -> Floats:
        """ln P of each outcome, and last the 0 that a gap adds."""
        with np.errstate(divide="ignore"):
            return np.append(np.log(self.probabilities), 0.0)

    def log_terms(self, rows: Floats) -> Floats:
        """(N, D): ln P(x_j) for each feature."""
        positions = np.fmin(rows + self.starts, len(self.counts))  # NaN goes to the end
        return self._logs.take(positions.astype(np.intp))

    def log_pdf(self, rows: Floats) -> Floats:
        return np.einsum("nd->n", self.log_terms(rows))

    def log_pdf_with_gaps(self, rows: Floats) -> Floats:
        return self.log_pdf(rows)

    @property
    def log_likelihood(self) -> float:
        """Σ ln P over the values that were counted."""
        seen = self.counts > 0
        return float(self.counts[seen] @ self._logs[:-1][seen])

    def marginal(self, columns: Sequence[int]) -> Self:
        counts = np.concatenate([np.empty(0), *(self.counts[self.outcomes_of(j)] for j in columns)])
        return replace(self, counts=counts, sizes=self.sizes[list(columns)])

    def sample(self, count: int, random: np.random.Generator) -> Floats:
        """Laid end to end, the probabilities of the j-th feature fill j to j + 1. A uniform number there picks one."""
        features = np.flatnonzero(self.sizes)
        places = random.random((len(features), count))
        places += np.arange(len(features))[:, None]
        outcomes = np.searchsorted(self.probabilities.cumsum(), places, side="right").T
        outcomes -= self.starts[features]
        rows = np.full((count, len(self.sizes)), np.nan)
        rows[:, features] = outcomes.clip(0, self.sizes[features] - 1, out=outcomes)  # against rounding
        return rows

    @property
    def parameter_count(self) -> int:
        return int(np.maximum(self.sizes - 1, 0).sum())


class Bernoulli(Categorical):
    """Every feature is 0 or 1, so it adds ln P(0) + x ln [P(1) / P(0)], which is linear."""

    def quadratic(self, origin: Floats | None = None) -> Quadratic | None:
        log_0, log_1 = self._logs[:-1].reshape(-1, 2).T
        if not np.isfinite(self._logs).all():
            return None
        w = log_1 - log_0
        b = log_0.sum()
        if origin is not None:
            b += w @ origin
        return Quadratic(w, float(b))


@dataclass(frozen=True, eq=False)
class Multinomial(Density):
    """Counts: each occurrence is drawn from the same probabilities, independently of the others.

        ln p(x) = Σ_v x_v ln θ_v        θ_v = (count of v + α) / (all counts + α V)

    The number of occurrences, and of orders that they could come in, is the same under every class, so it is left out.
    """

    counts: Floats  # (V,)
    probabilities: Floats  # θ: (V,)
    rows: float  # that were counted

    @classmethod
    def from_counts(cls, counts: Floats, rows: float, alpha: float) -> Self:
        smoothed = counts + alpha
        if not smoothed.any():  # with neither counts nor smoothing, all are equally likely
            smoothed = np.ones(len(counts))
        return cls(counts, smoothed / smoothed.sum(), rows)

    @cached_property
    def log_probabilities(self) -> Floats:
        with np.errstate(divide="ignore"):
            return read_only(np.log(self.probabilities))

    def log_pdf(self, rows: Any) -> Floats:
        """The rows may be sparse. What was never counted is ruled out, unless α smooths it."""
        possible = self.probabilities > 0
        logs = rows @ np.where(possible, self.log_probabilities, 0.0)
        if possible.all():
            return logs
        ruled_out = rows @ (1.0 - possible) > 0
        return np.where(ruled_out, -np.inf, logs)

    def log_pdf_with_gaps(self, rows: Floats) -> Floats:
        return self.log_pdf(np.where(np.isnan(rows), 0.0, rows))

    @property
    def log_likelihood(self) -> float:
        """Σ ln p(x) over the rows that were counted."""
        return float(self.log_pdf(self.counts[None])[0])

    def marginal(self, columns: Sequence[int]) -> Self:
        return replace(self, counts=self.counts[list(columns)], probabilities=self.probabilities[list(columns)])

    @property
    def has_typicality(self) -> bool:
        return False  # ln p leaves out the number of occurrences, so a long row would seem unlikely

    def sample(self, count: int, random: np.random.Generator) -> Floats:
        """Each row has as many occurrences as the class's rows have on average."""
        length = round(self.counts.sum() / max(self.rows, 1))
        return random.multinomial(length, self.probabilities / self.probabilities.sum(), count).astype(float)

    def quadratic(self, origin: Floats | None = None) -> Quadratic | None:
        if not self.probabilities.all():
            return None
        w = self.log_probabilities
        b = 0.0 if origin is None else float(w @ origin)
        return Quadratic(w, b)

    @property
    def parameter_count(self) -> int:
        return max(len(self.counts) - 1, 0)

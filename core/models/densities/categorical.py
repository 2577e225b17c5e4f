"""Independent features that each take one of a few outcomes, numbered from 0.

P(x_j = v) = (count of v + α) / (n + α V)
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ...arrays import Floats, Integers, read_only
from ...caching import cached_property
from ..quadratic import Quadratic
from .density import Density


@dataclass(frozen=True, eq=False)
class Categorical(Density):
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
        rows = np.full((count, len(self.sizes)), np.nan)
        for j in np.flatnonzero(self.sizes).tolist():
            rows[:, j] = random.choice(self.sizes[j], count, p=self.probabilities[self.outcomes_of(j)])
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
        return Quadratic(w, float(log_0.sum() + (0.0 if origin is None else w @ origin)))

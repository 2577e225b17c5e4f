"""Counts: each occurrence is drawn from the same probabilities, independently of the others.

    ln p(x) = Σ_v x_v ln θ_v        θ_v = (count of v + α) / (all counts + α V)

The number of occurrences, and of orders that they could come in, is the same under every class, so it is left out.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ...arrays import Floats, read_only
from ...caching import cached_property
from ..quadratic import Quadratic
from .density import Density


@dataclass(frozen=True, eq=False)
class Multinomial(Density):
    counts: Floats  # (V,)
    probabilities: Floats  # θ: (V,)
    rows: float  # that were counted

    @classmethod
    def from_counts(cls, counts: Floats, rows: float, alpha: float) -> Self:
        smoothed = counts + alpha if counts.sum() + alpha else np.ones(len(counts))
        return cls(counts, smoothed / smoothed.sum(), rows)

    @cached_property
    def log_probabilities(self) -> Floats:
        with np.errstate(divide="ignore"):
            return read_only(np.log(self.probabilities))

    def log_pdf(self, rows: Any) -> Floats:
        """The rows may be sparse. What was never counted is ruled out, unless α smooths it."""
        possible = self.probabilities > 0
        logs = rows @ np.where(possible, self.log_probabilities, 0.0)
        return logs if possible.all() else np.where(rows @ (1.0 - possible) > 0, -np.inf, logs)

    def log_pdf_with_gaps(self, rows: Floats) -> Floats:
        return self.log_pdf(np.where(np.isnan(rows), 0.0, rows))

    @property
    def log_likelihood(self) -> float:
        """Σ ln p(x) over the rows that were counted."""
        return float(self.log_pdf(self.counts[None])[0])

    def marginal(self, columns: Sequence[int]) -> Self:
        return replace(self, counts=self.counts[list(columns)], probabilities=self.probabilities[list(columns)])

    def sample(self, count: int, random: np.random.Generator) -> Floats:
        """Each row has as many occurrences as the class's rows have on average."""
        length = round(self.counts.sum() / max(self.rows, 1))
        return random.multinomial(length, self.probabilities / self.probabilities.sum(), count).astype(float)

    def quadratic(self, origin: Floats | None = None) -> Quadratic | None:
        if not self.probabilities.all():
            return None
        return Quadratic(self.log_probabilities, 0.0 if origin is None else float(self.log_probabilities @ origin))

    @property
    def parameter_count(self) -> int:
        return max(len(self.counts) - 1, 0)

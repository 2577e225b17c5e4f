"""A weighted sum of normal densities.

p(x) = Σ_m π_m N(x | μ_m, Σ_m)
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ..classifier import softmax
from ..covariance import Covariance
from ..quadratic import Quadratic
from .density import Density
from .normal import Normal


@dataclass(frozen=True, eq=False)
class Mixture(Density):
    weights: Floats  # π: (M,), above 0 and adding up to 1
    normals: tuple[Normal, ...]  # (M,)

    def log_terms(self, rows: Floats) -> Floats:
        """(N, M): ln π_m N(x | μ_m, Σ_m), with missing features integrated out."""
        return np.array([np.log(weight) + normal.log_pdf_with_gaps(rows) for weight, normal in self.components()]).T

    def log_pdf(self, rows: Floats) -> Floats:
        return log_sum_exp(self.log_terms(rows).T)

    def responsibilities(self, rows: Floats) -> Floats:
        """(N, M): each component's share of p(x)."""
        return softmax(self.log_terms(rows))

    def marginal(self, columns: Sequence[int]) -> Mixture:
        return Mixture(self.weights, tuple(normal.marginal(columns) for normal in self.normals))

    def sample(self, count: int, random: np.random.Generator) -> Floats:
        """A row keeps its noise whichever component it falls to, so other weights change only the rows that move."""
        sources = random.choice(len(self.weights), count, p=self.weights)
        noise = random.standard_normal((count, len(self.normals[0].mean)))
        rows = np.empty(noise.shape)
        for m, normal in enumerate(self.normals):
            rows[sources == m] = normal.mean + normal.covariance.unwhiten(noise[sources == m])
        return rows

    def as_normal(self, columns: list[int]) -> Normal | None:
        return self.normals[0].as_normal(columns) if len(self.normals) == 1 else None

    def quadratic(self, origin: Floats | None = None) -> Quadratic | None:
        return self.normals[0].quadratic(origin) if len(self.normals) == 1 else None

    def projected(self, directions: Floats, offset: Floats) -> Mixture:
        return Mixture(self.weights, tuple(normal.projected(directions, offset) for normal in self.normals))

    def components(self) -> Sequence[tuple[float, Normal]]:
        return list(zip(self.weights.tolist(), self.normals, strict=True))

    def as_one_normal(self) -> Normal:
        """The Gaussian with the same mean and covariance."""
        if len(self.normals) == 1:
            return self.normals[0]
        shifts = np.array([normal.mean - self.normals[0].mean for normal in self.normals])
        apart = shifts - self.weights @ shifts
        within = sum(weight * normal.covariance.matrix for weight, normal in self.components())
        repaired = any(normal.covariance.repaired for normal in self.normals)
        between = (apart.T * self.weights) @ apart
        sigma = Covariance(within + between, repaired)
        return Normal(self.normals[0].mean + self.weights @ shifts, sigma)

    @property
    def parameter_count(self) -> int:
        return sum(normal.parameter_count for normal in self.normals) + len(self.weights) - 1


def log_sum_exp(terms: Floats) -> Floats:
    """ln Σ exp over the first axis. The largest term is taken off first, so that nothing underflows."""
    largest = np.maximum(terms.max(axis=0), np.finfo(float).min)
    with np.errstate(divide="ignore"):
        return largest + np.log(np.exp(terms - largest).sum(axis=0))

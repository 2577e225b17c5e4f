"""The predictive estimator: μ and Σ are not estimated, but integrated out under a flat prior.

With Σ the unbiased covariance and ν its degrees of freedom (N − K if it is shared, else n_k − 1), a new row of class
k has Student's t density about the mean μ_k, with f degrees of freedom and the scale matrix V:

    f = ν − D + 1
    V = Σ · (n_k + 1) / n_k · ν / f

The method is Geisser's (1964).
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arrays import Floats
from ..data.moments import Detail
from .bayes import Bayes, learnt_priors
from .classifier import Training
from .covariance import Covariance, free_entries
from .densities.density import Density
from .densities.normal import Normal, estimated_normals
from .gaussian import estimate
from .gaussian_settings import GAUSSIAN_ESTIMATOR, POOLING, SHARED, GaussianModel, pooling_of
from .options import Settings

# Its two ends say the same as `shared`. It is neither offered nor tuned, since there is nothing between them.
GIVEN_POOLING = replace(POOLING, applies=lambda spec: spec.pooling is not None, candidates=())


@dataclass(frozen=True, eq=False)
class StudentT(Density):
    """p(x) = c (1 + q / f) ^ (−(f + D) / 2), with q = (x − μ)ᵀ V⁻¹ (x − μ)."""

    mean: Floats  # μ: (D,)
    covariance: Covariance  # Σ, which the classes may share
    inflation: float  # a, in V = a Σ
    df: float  # f

    @property
    def scale(self) -> Covariance:
        """V"""
        return Covariance(self.inflation * self.covariance.values)

    @property
    def log_peak(self) -> float:
        """ln c, where c = Γ((f + D) / 2) / [Γ(f / 2) √((f π)^D |V|)]."""
        D = len(self.mean)
        log_gammas = math.lgamma((self.df + D) / 2) - math.lgamma(self.df / 2)
        log_determinant = self.covariance.log_determinant + D * math.log(self.inflation)
        return log_gammas - (D * math.log(self.df * math.pi) + log_determinant) / 2

    def squared_distances(self, rows: Floats) -> Floats:
        """(N,): q"""
        with np.errstate(over="ignore", invalid="ignore"):
            return self.covariance.squared_distances(rows - self.mean) / self.inflation

    def log_pdf(self, rows: Floats) -> Floats:
        log_base = np.log1p(self.squared_distances(rows) / self.df)
        far = ~np.isfinite(log_base)
        if far.any():  # q overflows, and the 1 is nothing beside it
            log_base[far] = self._log_squared_distances(rows[far]) - math.log(self.df)
        return self.log_peak - (self.df + len(self.mean)) / 2 * log_base

    def _log_squared_distances(self, rows: Floats) -> Floats:
        """(N,): ln q, from the direction and the size of x − μ."""
        deviations = rows - self.mean
        sizes = abs(deviations).max(axis=1)
        with np.errstate(invalid="ignore"):
            of_directions = self.covariance.squared_distances(deviations / sizes[:, None]) / self.inflation
        return np.log(of_directions) + 2 * np.log(sizes)

    def marginal(self, columns: Sequence[int]) -> StudentT:
        """It keeps its degrees of freedom, here and under any other linear map."""
        return replace(self, mean=self.mean[list(columns)], covariance=self.covariance.marginal(columns))

    def projected(self, directions: Floats, offset: Floats) -> StudentT:
        return replace(self, mean=self.mean @ directions + offset, covariance=self.covariance.projected(directions))

    def sample(self, count: int, random: np.random.Generator) -> Floats:
        """A Gaussian of covariance V, divided by √(χ² / f)."""
        noise = self.covariance.unwhiten(random.standard_normal((count, len(self.mean))))
        stretch = np.sqrt(self.inflation * self.df / random.chisquare(self.df, count))
        return self.mean + noise * stretch[:, None]

    def ellipses(self) -> Sequence[tuple[float, Normal]]:
        """Its contours are those of a Gaussian of covariance V."""
        return [(1.0, Normal(self.mean, self.scale))]


@dataclass
class NoPredictiveDensity(Exception):
    """The rows do not spread in all D directions, so the integral over Σ does not exist."""

    classes: list[str]  # those at fault; none if Σ is shared
    least_rows: int  # that ν ≥ D takes: in each class, or in all if Σ is shared


class NoPredictiveBlend(Exception):
    """The integral has a closed form for a shared Σ and for a class's own, but not for a blend of the two."""


@dataclass(frozen=True, eq=False)
class Predictive(Bayes):
    name = GaussianModel.name
    title = GaussianModel.title
    chosen_by = ("estimator", "predictive")
    options = (SHARED, GIVEN_POOLING, GAUSSIAN_ESTIMATOR, *Bayes.options)

    densities: tuple[StudentT, ...]

    @classmethod
    def fit(cls, training: Training) -> Self:
        if pooling_of(training.spec) not in (0, 1):
            raise NoPredictiveBlend
        moments = training.moments
        K, D = moments.means.shape
        n = moments.counts
        shared = _is_shared(training.spec)
        nu = np.full(K, n.sum() - K) if shared else n - 1
        normals = estimate(moments, "full", pooling=float(shared), ddof=1, spread=training.spread)

        flat = [name for k, name in enumerate(training.classes) if nu[k] < D or normals[k].covariance.repaired]
        if flat and shared:
            raise NoPredictiveDensity([], least_rows=D + K)
        if flat:
            raise NoPredictiveDensity(flat, least_rows=D + 1)

        densities = []
        for normal, n_k, nu_k in zip(normals, n.tolist(), nu.tolist(), strict=True):
            f = nu_k - D + 1
            inflation = (n_k + 1) / n_k * nu_k / f
            densities.append(StudentT(normal.mean, normal.covariance, inflation, f))
        return cls(training.priors, tuple(densities))

    def yardsticks(self, spec: Settings, counts: Sequence[int]) -> Sequence[Normal]:
        means = np.array([density.mean for density in self.densities])
        sigmas = [density.covariance for density in self.densities]
        return estimated_normals(means, sigmas, counts, _is_shared(spec), ddof=1)

    def parameter_count(self, spec: Settings) -> int:
        """As for LDA or QDA: f and a follow from the numbers of rows."""
        K = len(self.densities)
        D = len(self.densities[0].mean)
        covariances = 1 if _is_shared(spec) else K
        return K * D + covariances * free_entries("full", D) + learnt_priors(spec, K)

    @classmethod
    def detail(cls, spec: Settings) -> Detail:
        return "pooled" if _is_shared(spec) else "full"

    @classmethod
    def common_name(cls, spec: Settings) -> str:
        return "Predictive LDA" if _is_shared(spec) else "Predictive QDA"


def _is_shared(spec: Settings) -> bool:
    return pooling_of(spec) > 0

"""A normal density for each class: LDA, QDA, and their diagonal and spherical forms.

    p(x | C_k) = N(x | μ_k, Σ_k)

`estimate` finds μ and Σ. If the classes share Σ, `weights_and_bias` finds the w and b of P(C_1 | x) = σ(w·x + b).
The model's options and names are in `gaussian_settings.py`.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..arrays import Floats, read_only
from ..caching import cached_property
from ..data.moments import Moments
from . import leave_one_out
from .bayes import learnt_priors
from .canonical import reduced_means
from .classifier import Training
from .covariance import Covariance, Shape, divisor, free_entries, ledoit_wolf, shrink_and_repair
from .densities.normal import Normal, estimated_normals, for_any_rows, log_likelihoods
from .gaussian_settings import DDOF, GaussianModel, pooling_of
from .low_rank import LowRank, low_rank_covariances, sharing_residuals
from .options import Settings
from .quadratic import Quadratic

DISTANT = 1e4  # in log odds: classes whose means are over 140 standard deviations apart


def estimate(
    moments: Moments, shape: Shape, pooling: float, ddof: int, spread: Floats, shrinkage: float = 0.0
) -> tuple[Normal, ...]:
    """Each class's μ and Σ, from its n_k rows and their scatter S_k = Σ_x (x − μ_k)(x − μ_k)ᵀ.

        μ_k = Σ_x x / n_k
        Σ_k = S_k / (n_k − ddof)                   a class's own, as in QDA
        Σ   = (S_1 + … + S_K) / (N − K ddof)       shared, as in LDA

    `ddof` is 0 for maximum likelihood, and 1 for the unbiased estimate. Pooling leads from QDA (0) to LDA (1), and
    shrinkage from either to its diagonal form. `spread` is needed only to repair a singular Σ.
    """
    mu = moments.means  # (K, D)
    if moments.residuals is not None:  # with fewer rows than features, Σ is not written out
        return tuple(map(Normal, mu, low_rank_covariances(moments, pooling, shrinkage, ddof, spread)))

    S = moments.scatters
    n = moments.present  # (K, D): n_k for each feature, since naive Bayes may have gaps in some
    N = n.sum(axis=0)
    K = (n > 0).sum(axis=0)

    pooled_scatter = S.sum(axis=0)
    shared = pooled_scatter / divisor(N, K * ddof)
    if pooling == 1:
        sigma = shrink_and_repair(shared, pooled_scatter, N, shape, shrinkage, spread)
        return tuple(Normal(mu_k, sigma) for mu_k in mu)

    normals = []
    for mu_k, S_k, n_k in zip(mu, S, n, strict=True):
        own = S_k / divisor(n_k, ddof)
        blend = (1 - pooling) * own + pooling * shared if pooling else own
        count = (1 - pooling) * n_k + pooling * N  # the rows that the blend rests on
        scatter = S_k if pooling == 0 else None
        sigma = shrink_and_repair(blend, scatter, count, shape, shrinkage, spread)
        normals.append(Normal(mu_k, sigma))
    return tuple(normals)


def weights_and_bias(mu_1: Floats, mu_2: Floats, sigma: Covariance, log_prior_odds: Any) -> tuple[Floats, Any]:
    """With one Σ the terms in x² cancel, and the log odds of two classes are z = w·x + b:

        w = Σ⁻¹ (μ_1 − μ_2)
        b = −½ μ_1ᵀ Σ⁻¹ μ_1 + ½ μ_2ᵀ Σ⁻¹ μ_2 + ln [P(C_1) / P(C_2)]

    The first two terms of b are −½ w·(μ_1 + μ_2). Given a row of μ_1 for each class, it gives each a w and a b.
    """
    w = sigma.solve(mu_1 - mu_2)
    b = -0.5 * np.vecdot(w, mu_1 + mu_2) + log_prior_odds
    return w, b


@dataclass(frozen=True, eq=False)
class Gaussian(GaussianModel):
    """Bayes' rule over normal densities. Where they share Σ, it works with w and b instead of the densities."""

    densities: tuple[Normal, ...]
    pooling: float = 0.0  # as they were used
    shrinkage: float = 0.0
    dimensions: int | None = None  # if the means were moved on to so many canonical functions

    @classmethod
    def fit(cls, training: Training) -> Self:
        spec = training.spec
        moments = training.moments
        pooling = pooling_of(spec)
        if spec.shrinkage == "auto":
            shrinkage = ledoit_wolf(moments, training.batches())
        else:
            shrinkage = float(spec.shrinkage)
        normals = estimate(moments, spec.covariance, pooling, DDOF[spec.estimator], training.spread, shrinkage)

        dimensions = None
        K, D = moments.means.shape
        if spec.dimensions and spec.dimensions < min(K - 1, D):  # reduced-rank LDA
            dimensions = spec.dimensions
            sigma = normals[0].covariance
            normals = tuple(Normal(mu, sigma) for mu in reduced_means(moments, sigma, training.priors, dimensions))

        normals = _with_those_set_by_hand(normals, spec, training.classes)
        return cls(training.priors, normals, pooling, shrinkage, dimensions)

    # μ and Σ

    @cached_property
    def means(self) -> Floats:
        """(K, D)"""
        return read_only(np.array([normal.mean for normal in self.densities]))

    def covariance(self, k: int) -> Covariance:
        return self.densities[k].covariance

    @cached_property
    def common_covariance(self) -> Covariance | None:
        """Σ, if every class has the same one, by sharing or by chance."""
        first = self.covariance(0)
        if all(normal.covariance.equals(first) for normal in self.densities):
            return first
        return None

    @cached_property
    def separation(self) -> float:
        """Δ, the Mahalanobis distance between the means of two classes with one Σ. It is 0 for any other classes."""
        if len(self.densities) != 2 or not self.covariance(0).equals(self.covariance(1)):
            return 0.0
        gap = self.means[[0]] - self.means[[1]]
        return float(np.sqrt(self.covariance(0).squared_distances(gap)[0]))

    def marginal(self, columns: Sequence[int]) -> Self:
        """A normal's marginal keeps these features' entries of μ and Σ."""
        K, D = self.means.shape
        if list(columns) == list(range(D)):
            return self
        if self.common_covariance:  # one object, so that it is factorised once
            sigmas = [self.common_covariance.marginal(columns)] * K
        else:
            sigmas = sharing_residuals(normal.covariance.marginal(columns) for normal in self.densities)
        means = self.means[:, list(columns)]
        return replace(self, densities=tuple(map(Normal, means, sigmas)))

    # w and b

    def contrast(self, first: int, second: int) -> Quadratic | None:
        """z, the log odds of two classes. It is linear if they share Σ, and quadratic if not."""
        if self.common_covariance is None or not self.priors[[first, second]].all():
            return super().contrast(first, second)
        log_prior_odds = self.log_priors[first] - self.log_priors[second]
        w, b = weights_and_bias(self.means[first], self.means[second], self.common_covariance, log_prior_odds)
        return Quadratic(w, float(b))

    def discriminant(self, k: int) -> Quadratic | None:
        """Class k's score, without the terms that are the same for every class:

        g_k(x) = −½ xᵀ Σ_k⁻¹ x + (Σ_k⁻¹ μ_k)·x − ½ μ_kᵀ Σ_k⁻¹ μ_k − ½ ln |Σ_k| + ln P(C_k)
        """
        if self.priors[k] == 0:
            return None
        mu = self.means[k]
        sigma = self.covariance(k)
        w, b = weights_and_bias(mu, np.zeros_like(mu), sigma, self.log_priors[k])
        if self.common_covariance:
            return Quadratic(w, float(b))
        if isinstance(sigma, LowRank):  # A would be D × D
            return None
        A = -0.5 * sigma.precision
        return Quadratic(w, float(b - 0.5 * sigma.log_determinant), A)

    def discriminants_about(self, origin: Floats) -> list[Quadratic] | None:
        if self.common_covariance is None:
            return super().discriminants_about(origin)
        nearest = int(self.common_covariance.squared_distances(self.means - origin).argmin())
        W, b = self._weights_against(nearest)
        at_origin = W @ (origin - self.means[nearest]) + b
        return list(map(Quadratic, W, at_origin.tolist()))

    def is_quadratic(self, origin: Floats) -> bool:
        written_out = not any(isinstance(normal.covariance, LowRank) for normal in self.densities)
        return written_out or super().is_quadratic(origin)

    def _weights_against(self, k: int) -> tuple[Floats, Floats]:
        """Every class's w and b against class k, with x measured from μ_k so that values near 1e9 stay exact."""
        assert self.common_covariance
        origin = np.zeros_like(self.means[k])
        return weights_and_bias(self.means - self.means[k], origin, self.common_covariance, self.log_priors)

    @cached_property
    def _weights_against_first(self) -> tuple[Floats, Floats]:
        return self._weights_against(0)

    # Scores

    def scores(self, rows: Floats) -> Floats:
        return for_any_rows(self, rows, Gaussian._scores)

    def log_densities(self, rows: Floats) -> Floats:
        return for_any_rows(self, rows, Gaussian._log_densities)

    def _log_densities(self, rows: Floats) -> Floats:
        return np.array([normal.log_pdf(rows) for normal in self.densities]).T

    def _scores(self, rows: Floats) -> Floats:
        """(N, K): ln P(C) + ln p(x | C); or w·x + b, if Σ is shared."""
        if self.common_covariance is None:
            return self.log_priors + self._log_densities(rows)
        W, b = self._weights_against_first
        x = rows - self.means[0]
        scores = (W @ x.T + b[:, None]).T

        # Against a distant class, two neighbours both have huge scores, and their difference is rounded away.
        # Each row is then scored again, against the class that leads there.
        possible = self.priors > 0
        if len(self.means) > 2 and (b[possible] - self.log_priors[possible]).min() < -DISTANT:
            leaders = scores.argmax(axis=1)
            for k in np.unique(leaders).tolist():
                W, b = self._weights_against(k)
                scores[leaders == k] = (rows[leaders == k] - self.means[k]) @ W.T + b
        return scores

    # The fit

    def log_likelihoods(self, training: Training) -> Floats:
        return log_likelihoods(self.densities, training.moments)

    def left_out_log_densities(self, spec: Settings, moments: Moments, k: int, rows: Floats) -> Floats | None:
        blended = self.pooling not in (0, 1) or spec.shrinkage != 0
        repaired = any(normal.covariance.repaired for normal in self.densities)
        if blended or repaired or spec.dimensions or spec.unlabelled:
            return None
        if moments.counts[k] < 3:
            return np.full((len(rows), len(self.means)), np.nan)
        ddof = DDOF[spec.estimator]
        if self.pooling == 1:
            return leave_one_out.with_shared_covariance(moments, spec.covariance, ddof, k, rows)
        log_densities = self.log_densities(rows)
        log_densities[:, k] = leave_one_out.with_own_covariance(moments, spec.covariance, ddof, k, rows)
        return log_densities

    def yardsticks(self, spec: Settings, counts: Sequence[int]) -> Sequence[Normal]:
        """Plain full estimates allow for their own error. For any other Σ, that error has no formula."""
        blended = self.pooling not in (0, 1) or self.shrinkage != 0
        if spec.covariance != "full" or blended or self.dimensions or spec.unlabelled or spec.by_hand:
            return self.densities
        shared = self.pooling == 1
        ddof = DDOF[spec.estimator]
        sigmas = [normal.covariance for normal in self.densities]
        if shared:
            return self.densities if sigmas[0].repaired else estimated_normals(self.means, sigmas, counts, True, ddof)
        normals = list(self.densities)
        for k, sigma in enumerate(sigmas):
            if not sigma.repaired:
                (normals[k],) = estimated_normals(self.means[[k]], [sigma], [counts[k]], False, ddof)
        return normals

    def parameter_count(self, spec: Settings) -> int:
        K, D = self.means.shape
        if self.dimensions is None:
            in_means = K * D
        else:  # a subspace of R dimensions, and each mean's place in it
            R = self.dimensions
            in_means = (R + 1) * (D - R) + K * R
        shape: Shape = "diagonal" if self.shrinkage == 1 else spec.covariance
        covariances = 1 if self.pooling == 1 else K
        return in_means + covariances * free_entries(shape, D) + learnt_priors(spec, K)

    def settings_used(self) -> dict[str, object]:
        return {"pooling": self.pooling, "shrinkage": self.shrinkage}


def _with_those_set_by_hand(estimates: Sequence[Normal], spec: Settings, classes: Sequence[str]) -> tuple[Normal, ...]:
    """A μ and Σ that the user has dragged replace a class's estimates. If Σ is shared, every class takes it."""
    normals = list(estimates)
    for k, name in enumerate(classes):
        given = spec.by_hand.get(name)
        if given is None:
            continue
        matrix = np.array(given.covariance)
        sigma = Covariance(matrix if spec.covariance == "full" else np.diagonal(matrix))
        normals[k] = Normal(np.array(given.mean), sigma)
        if pooling_of(spec) == 1:
            normals = [Normal(normal.mean, sigma) for normal in normals]
    return tuple(normals)

"""A normal density for each class: LDA, QDA, and their diagonal and spherical forms."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..arrays import Floats, read_only
from ..caching import cached_property
from ..data.moments import Detail, Moments
from . import numerics as leave_one_out
from .bayes import Bayes, learnt_priors
from .canonical import reduced_means
from .classifier import Size, Training
from .covariance import Covariance, Shape, divisor, shrunk, usable_covariance
from .densities.normal import Normal, log_likelihoods
from .low_rank import LowRank, low_rank_covariances, sharing_residuals
from .numerics import for_any_rows
from .options import UNLABELLED_ROWS, Choice, Number, Option, Settings, Switch
from .quadratic import Quadratic


def estimate(
    moments: Moments, shape: Shape, pooling: float, ddof: int, spread: Floats, shrinkage: float = 0.0
) -> tuple[Normal, ...]:
    """Each class's μ and Σ. `ddof` is 0 for maximum likelihood, and 1 for the unbiased estimate.

    Pooling leads from QDA (0) to LDA (1), and shrinkage from either to its diagonal form.
    """
    mu = moments.means  # μ_k = (sum of the class's x) / n_k
    if moments.residuals is not None:
        return tuple(map(Normal, mu, low_rank_covariances(moments, pooling, shrinkage, ddof, spread)))
    n = moments.present  # n_k, for each feature
    S = moments.scatters  # S_k = sum of (x − μ_k)(x − μ_k)ᵀ
    N, K = n.sum(axis=0), (n > 0).sum(axis=0)
    shared = S.sum(axis=0) / divisor(N, K * ddof)  # Σ = (S_1 + … + S_K) / N, or / (N − K)
    corner = pooling in (0, 1) and shrinkage in (0, 1)

    def finished(sigma: Floats, scatter: Floats, m: Floats) -> Covariance:
        """Shrinks a Σ that rests on m rows, and repairs it if it is singular."""
        sigma = shrunk(sigma, shrinkage)  # (1 − shrinkage) Σ + shrinkage diag(Σ)
        scatter = shrunk(scatter, shrinkage) if corner else m * sigma
        return usable_covariance(sigma, scatter, m, shape, spread, by_feature=shrinkage == 1)

    if pooling == 1:
        sigma = finished(shared, S.sum(axis=0), N)
        return tuple(Normal(mu_k, sigma) for mu_k in mu)
    sigmas = []
    for S_k, n_k in zip(S, n, strict=True):
        own = S_k / divisor(n_k, ddof)  # Σ_k = S_k / n_k, or / (n_k − 1)
        sigmas.append(finished((1 - pooling) * own + pooling * shared, S_k, (1 - pooling) * n_k + pooling * N))
    return tuple(map(Normal, mu, sigmas))


def weights_and_bias(mu_1: Floats, mu_2: Floats, sigma: Covariance, log_prior_odds: Any) -> tuple[Floats, Any]:
    """With one Σ the terms in x² cancel, and the log odds of two classes are z = w·x + b:

        w = Σ⁻¹ (μ_1 − μ_2)
        b = −½ μ_1ᵀ Σ⁻¹ μ_1 + ½ μ_2ᵀ Σ⁻¹ μ_2 + ln [P(C_1) / P(C_2)]

    The first two terms of b are −½ w·(μ_1 + μ_2). Given a row of μ_1 for each class, it gives each a w and a b.
    """
    w = sigma.solve(mu_1 - mu_2)
    b = -0.5 * np.vecdot(w, mu_1 + mu_2) + log_prior_odds
    return w, b


COVARIANCE = Choice(
    "covariance", "Covariance", "full", choices={"full": "Full", "diagonal": "Diagonal", "spherical": "Spherical"}
)
SHARED = Switch("shared", "Shared covariance", usual=True, off_flag="per-class")
POOLING = Number(
    "pooling",
    "Pooling",
    None,
    high=1,
    slider=(0, 1),
    advanced=True,
    outranks=SHARED,
    candidates=(1, 0.75, 0.5, 0.25, 0),
)
SHRINKAGE = Number(
    "shrinkage",
    "Shrinkage",
    0.0,
    high=1,
    rules={"auto": "Ledoit–Wolf"},
    slider=(0, 1),
    advanced=True,
    applies=lambda spec: spec.covariance == "full",
    candidates=(0, 0.0001, 0.001, 0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 1),
    least_if_wide=0.0001,
)
DIMENSIONS = Number(
    "dimensions",
    "Dimensions",
    None,
    low=1,
    whole=True,
    advanced=True,
    applies=lambda spec: spec.covariance == "full" and pooling_of(spec) == 1,
)
ESTIMATOR = Choice("estimator", "Estimator", "ml", choices={"ml": "Maximum likelihood", "unbiased": "Unbiased"})
BY_HAND = Option("by_hand", "", {}, by="class")  # a mean and a covariance, which are dragged on the canvas

DISTANT = 1e4  # in log odds: classes whose means are over 140 standard deviations apart
DDOF = {"ml": 0, "unbiased": 1}


def pooling_of(spec: Settings) -> float:
    """A pooling that is given outranks `shared`."""
    return float(spec.shared is not False if spec.pooling is None else spec.pooling)


@dataclass(frozen=True, eq=False)
class Gaussian(Bayes):
    """Bayes' rule over normal densities. Where they share Σ, it works with w and b instead of the densities."""

    name = "gaussian"
    title = "Gaussian"
    options = (COVARIANCE, SHARED, POOLING, SHRINKAGE, DIMENSIONS, ESTIMATOR, *Bayes.options, UNLABELLED_ROWS, BY_HAND)

    densities: tuple[Normal, ...]
    pooling: float = 0.0  # as they were used
    shrinkage: float = 0.0
    dimensions: int | None = None  # if the means were moved on to so many canonical functions

    @classmethod
    def fit(cls, training: Training) -> Self:
        spec = training.spec
        pooling, ddof = pooling_of(spec), DDOF[spec.estimator]
        shrinkage = ledoit_wolf(training) if spec.shrinkage == "auto" else float(spec.shrinkage)
        normals = list(estimate(training.moments, spec.covariance, pooling, ddof, training.spread, shrinkage))
        dimensions = None
        if spec.dimensions and spec.dimensions < min(len(normals) - 1, len(normals[0].mean)):
            dimensions, sigma = spec.dimensions, normals[0].covariance
            normals = [Normal(mu, sigma) for mu in reduced_means(training.moments, sigma, training.priors, dimensions)]
        for k, name in enumerate(training.classes):
            if given := spec.by_hand.get(name):
                matrix = np.array(given.covariance)
                sigma = Covariance(matrix if spec.covariance == "full" else np.diagonal(matrix))
                normals[k] = Normal(np.array(given.mean), sigma)
                if pooling == 1:
                    normals = [Normal(normal.mean, sigma) for normal in normals]
        return cls(training.priors, tuple(normals), pooling, shrinkage, dimensions)

    def settings_used(self) -> dict[str, object]:
        return {"pooling": self.pooling, "shrinkage": self.shrinkage}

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
        return first if all(normal.covariance.equals(first) for normal in self.densities) else None

    # Scores

    def scores(self, rows: Floats) -> Floats:
        return for_any_rows(self, rows, Gaussian._scores)

    def log_densities(self, rows: Floats) -> Floats:
        return for_any_rows(self, rows, Gaussian._log_densities)

    def _log_densities(self, rows: Floats) -> Floats:
        return np.array([normal.log_pdf(rows) for normal in self.densities]).T

    def _scores(self, rows: Floats) -> Floats:
        if self.common_covariance is None:
            return self.log_priors + self._log_densities(rows)
        W, b = self._against_first
        scores = (W @ (rows - self.means[0]).T + b[:, None]).T
        possible = self.priors > 0
        if len(self.means) > 2 and (b[possible] - self.log_priors[possible]).min() < -DISTANT:
            # Against a distant class, two neighbours both have huge scores, and their difference is rounded away.
            leaders = scores.argmax(axis=1)
            for k in np.unique(leaders).tolist():
                W, b = self._against(k)
                scores[leaders == k] = (rows[leaders == k] - self.means[k]) @ W.T + b
        return scores

    def _against(self, k: int) -> tuple[Floats, Floats]:
        """Every class's w and b against class k, with x measured from μ_k so that values near 1e9 stay exact."""
        assert self.common_covariance
        origin = np.zeros_like(self.means[k])
        return weights_and_bias(self.means - self.means[k], origin, self.common_covariance, self.log_priors)

    @cached_property
    def _against_first(self) -> tuple[Floats, Floats]:
        return self._against(0)

    def left_out_log_densities(self, spec: Settings, moments: Moments, k: int, rows: Floats) -> Floats | None:
        plain = self.pooling in (0, 1) and spec.shrinkage == 0 and not (spec.dimensions or spec.unlabelled)
        if not plain or any(normal.covariance.repaired for normal in self.densities):
            return None
        if moments.counts[k] < 3:
            return np.full((len(rows), len(self.means)), np.nan)
        if self.pooling == 1:
            return leave_one_out.under_shared(moments, spec.covariance, DDOF[spec.estimator], k, rows)
        logs = self.log_densities(rows)
        logs[:, k] = leave_one_out.under_own(moments, spec.covariance, DDOF[spec.estimator], k, rows)
        return logs

    # Parameters

    def contrast(self, first: int, second: int) -> Quadratic | None:
        if self.common_covariance is None or not self.priors[[first, second]].all():
            return super().contrast(first, second)
        log_prior_odds = self.log_priors[first] - self.log_priors[second]
        w, b = weights_and_bias(self.means[first], self.means[second], self.common_covariance, log_prior_odds)
        return Quadratic(w, float(b))

    def discriminant(self, k: int) -> Quadratic | None:
        """Terms that are the same for every class are left out."""
        if self.priors[k] == 0:
            return None
        sigma, mu = self.covariance(k), self.means[k]
        w, b = weights_and_bias(mu, np.zeros_like(mu), sigma, self.log_priors[k])
        if self.common_covariance:
            return Quadratic(w, float(b))
        if isinstance(sigma, LowRank):  # A would be D × D
            return None
        return Quadratic(w, float(b - 0.5 * sigma.log_determinant), -0.5 * sigma.precision)

    def discriminants_about(self, origin: Floats) -> list[Quadratic] | None:
        if self.common_covariance is None:
            return super().discriminants_about(origin)
        nearest = int(self.common_covariance.squared_distances(self.means - origin).argmin())
        W, b = self._against(nearest)
        return list(map(Quadratic, W, (W @ (origin - self.means[nearest]) + b).tolist()))

    def marginal(self, columns: Sequence[int]) -> Self:
        if list(columns) == list(range(self.means.shape[1])):
            return self
        if self.common_covariance:  # one object, so that it is factorised once
            sigmas = [self.common_covariance.marginal(columns)] * len(self.means)
        else:
            sigmas = sharing_residuals(normal.covariance.marginal(columns) for normal in self.densities)
        return replace(self, densities=tuple(map(Normal, self.means[:, list(columns)], sigmas)))

    def log_likelihoods(self, training: Training) -> Floats:
        return log_likelihoods(self.densities, training.moments)

    def parameter_count(self, spec: Settings) -> int:
        classes, width = self.means.shape
        shape = "diagonal" if self.shrinkage == 1 else spec.covariance
        in_sigma = {"full": width * (width + 1) // 2, "diagonal": width, "spherical": 1}[shape]
        rank = self.dimensions  # a subspace of that many dimensions, and each mean's place in it
        in_means = classes * width if rank is None else (rank + 1) * (width - rank) + classes * rank
        return in_means + in_sigma * (1 if self.pooling == 1 else classes) + learnt_priors(spec, classes)

    # The model

    @classmethod
    def detail(cls, spec: Settings) -> Detail:
        if spec.covariance != "full":
            return "diagonal"
        return "pooled" if pooling_of(spec) == 1 else "full"

    @classmethod
    def detail_at(cls, spec: Settings, size: Size) -> Detail:
        wide = spec.covariance == "full" and spec.shrinkage != 0 and size.rows < size.features
        return "residuals" if wide else cls.detail(spec)

    @classmethod
    def cost(cls, spec: Settings, size: Size) -> float:
        return 0.0

    @classmethod
    def variants(cls) -> list[dict[str, object]]:
        plain: list[dict[str, object]] = [{"covariance": shape, "shared": shared} for shape, shared in NAMES]
        return [*plain, {"shrinkage": "auto"}]

    @classmethod
    def suits(cls, spec: Settings, size: Size) -> bool:
        return size.features > 1 or not spec.shrinkage  # one feature has no correlation to shrink

    @classmethod
    def common_name(cls, spec: Settings) -> str:
        return REDUCED_RANK if spec.dimensions else gaussian_name(spec.covariance, pooling_of(spec), spec.shrinkage)


# What textbooks call a Gaussian model.

NAMES = {  # by the shape of Σ, and whether it is shared
    ("full", True): "LDA",
    ("full", False): "QDA",
    ("diagonal", True): "Diagonal LDA",
    ("diagonal", False): "Gaussian naive Bayes",
    ("spherical", True): "Spherical LDA",
    ("spherical", False): "Spherical QDA",
}
REDUCED_RANK = "Reduced-rank LDA"


def gaussian_name(shape: str, pooling: float, shrinkage: float | str) -> str:
    if 0 < pooling < 1:
        return "Regularised Gaussian"
    if shape != "full" or shrinkage == 0:
        return NAMES[shape, pooling == 1]
    if shrinkage == 1:
        return NAMES["diagonal", pooling == 1]
    return "Shrunk LDA" if pooling == 1 else "Shrunk QDA"


# Ledoit and Wolf's amount of shrinkage: how much of the sample correlations is likely to be chance.


def ledoit_wolf(training: Training) -> float:
    """With z a row less its class's mean, in standard deviations, and R = Σ z zᵀ / N their correlations:

    shrinkage = (Σ ‖z zᵀ − R‖² / N²) / ‖R − I‖²,  at most 1
    """
    moments = training.moments
    N = moments.counts.sum()
    deviations = np.sqrt(moments.squares.sum(axis=0) / N)
    scales = np.divide(1, deviations, out=np.zeros_like(deviations), where=deviations > 0)
    D = np.count_nonzero(scales)

    if moments.residuals is None:
        products = moments.scatters.sum(axis=0) * scales * scales[:, None]
    else:  # Z Zᵀ has the same norm as Zᵀ Z, and is the smaller
        Z = moments.residuals * scales
        products = Z @ Z.T
    size = ((products / N) ** 2).sum()  # ‖R‖²

    fourth_powers = 0.0  # Σ ‖z‖⁴
    for rows, labels, weights in training.batches():
        lengths = (((rows - moments.means[labels]) * scales) ** 2).sum(axis=1)
        fourth_powers += np.nansum(lengths**2 * (1.0 if weights is None else weights))

    chance, correlation = (fourth_powers / N - size) / N, size - D
    if min(chance, correlation) <= 1e-12 * D:  # either is 0 but for rounding
        return 0.0
    return float(min(chance / correlation, 1.0))

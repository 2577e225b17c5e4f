"""The normal density, and its care for rows that have gaps or lie very far away.

ln p(x) = −½ (x − μ)ᵀ Σ⁻¹ (x − μ) − ½ ln |Σ| − (D/2) ln 2π
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol, Self, TypeVar

import numpy as np

from ...arrays import Floats
from ...data.moments import Moments
from ..covariance import Covariance, free_entries
from ..low_rank import LowRank
from ..quadratic import Quadratic
from ..tails import chi2_tail, f_tail
from .density import Density, grouped_by_gaps

LOG_2PI = float(np.log(2 * np.pi))
FARTHEST = 1e140  # standard deviations; beyond this a squared distance could overflow


@dataclass(frozen=True, eq=False)
class Normal(Density):
    mean: Floats  # μ: (D,)
    covariance: Covariance  # Σ

    @property
    def log_peak(self) -> float:
        """ln p(μ)"""
        return -0.5 * (self.covariance.log_determinant + len(self.mean) * LOG_2PI)

    def log_pdf(self, rows: Floats) -> Floats:
        return self.log_peak - 0.5 * self.covariance.squared_distances(rows - self.mean)

    def squared_distances(self, rows: Floats) -> Floats:
        """(N,): d² = (x − μ)ᵀ Σ⁻¹ (x − μ), for complete rows. It is infinite where it overflows."""
        with np.errstate(over="ignore", invalid="ignore"):
            squares = self.covariance.squared_distances(rows - self.mean)
        return np.where(np.isnan(squares), np.inf, squares)

    def as_normal(self, columns: list[int]) -> Normal:
        if columns == list(range(len(self.mean))):
            return self
        return replace(self, mean=self.mean[columns], covariance=self.covariance.marginal(columns))

    def tail_beyond(self, squares: Floats, D: int) -> Floats:
        """The chance that a new member's d², over D features, is above these. It follows χ²(D)."""
        return chi2_tail(D, squares)

    def log_terms(self, x: Floats) -> Floats:
        """(D,): ln p(x_j) for each feature of one row. Under a diagonal Σ they add up to ln p(x)."""
        variances = self.covariance.variances
        return -0.5 * ((x - self.mean) ** 2 / variances + np.log(variances) + LOG_2PI)

    def marginal(self, columns: Sequence[int]) -> Normal:
        return Normal(self.mean[list(columns)], self.covariance.marginal(columns))

    def sample(self, count: int, random: np.random.Generator) -> Floats:
        return self.mean + self.covariance.unwhiten(random.standard_normal((count, len(self.mean))))

    def quadratic(self, origin: Floats | None = None) -> Quadratic | None:
        if isinstance(self.covariance, LowRank):  # A would be D × D
            return None
        mean = self.mean if origin is None else self.mean - origin
        at_origin = self.log_peak - 0.5 * self.covariance.squared_distances(mean[None])[0]
        return Quadratic(self.covariance.solve(mean), float(at_origin), -0.5 * self.covariance.precision)

    def projected(self, directions: Floats, offset: Floats) -> Normal:
        return Normal(self.mean @ directions + offset, self.covariance.projected(directions))

    def components(self) -> Sequence[tuple[float, Normal]]:
        return [(1.0, self)]

    @property
    def parameter_count(self) -> int:
        D = len(self.mean)
        return D + free_entries("diagonal" if self.covariance.diagonal else "full", D)


@dataclass(frozen=True, eq=False)
class EstimatedNormal(Normal):
    """A mean and an unbiased covariance S, with the amount of data behind them.

    A new member lies further from estimates than from the truth, so its d² has a longer tail than χ² (Hotelling's T²).
    """

    n: int  # the rows behind the mean
    nu: int  # ν, the degrees of freedom of S

    def f_statistic(self, squares: Floats, D: int) -> Floats:
        """d² · n/(n + 1) · (ν − D + 1)/(νD), which follows F(D, ν − D + 1)."""
        return squares * (self.n / (self.n + 1) * (self.nu - D + 1) / (self.nu * D))

    def tail_beyond(self, squares: Floats, D: int) -> Floats:
        return f_tail(D, self.nu - D + 1, self.f_statistic(squares, D))

    def left_out_squares(self, squares: Floats) -> Floats:
        """From the d² of its own rows, each one's d² under estimates without that row.

        `leave_one_out.py` explains the leverage h. They are NaN if the other rows are too few for a covariance.
        """
        if self.n < 2 or self.nu <= len(self.mean):
            return np.full(len(squares), np.nan)
        f = self.n / (self.n - 1)
        h = f * squares / self.nu
        left = np.maximum(1 - h, np.finfo(float).eps)
        return (self.nu - 1) * f * h / left

    def without_a_row(self) -> EstimatedNormal:
        """With the counts, and so the tail, of a fit to one row fewer."""
        return replace(self, n=self.n - 1, nu=self.nu - 1)


def estimated_normals(
    means: Floats, sigmas: Sequence[Covariance], counts: Sequence[int], shared: bool, ddof: int
) -> tuple[EstimatedNormal, ...]:
    """From each class's Σ, whose scatter was divided by its rows less `ddof` for each mean."""
    if shared:
        N = sum(counts)
        K = len(counts)
        S = Covariance(sigmas[0].matrix * ((N - K * ddof) / (N - K)))
        return tuple(EstimatedNormal(mean, S, n, N - K) for mean, n in zip(means, counts, strict=True))
    normals = []
    for mean, sigma, n in zip(means, sigmas, counts, strict=True):
        S = Covariance(sigma.matrix * ((n - ddof) / (n - 1)))
        normals.append(EstimatedNormal(mean, S, n, n - 1))
    return tuple(normals)


def log_likelihoods(normals: Sequence[Normal], moments: Moments) -> Floats:
    """(K,): Σ ln p(x) over each class's rows, from their moments alone.

    The squared distances of n rows with mean m and scatter S add up to tr(Σ⁻¹ S) + n (m − μ)ᵀ Σ⁻¹ (m − μ).
    If only the pooled scatter is known, each class takes its share of that by its rows.
    """
    totals = np.empty(len(normals))
    about_own_means = _squared_distances_within(normals, moments)
    for k, normal in enumerate(normals):
        sigma = normal.covariance
        n = moments.present[k]  # (D,): under a diagonal Σ each feature may have its own n
        shift = np.sqrt(n) * (moments.means[k] - normal.mean)
        between_means = sigma.squared_distances(shift[None])[0]
        if sigma.diagonal:
            log_determinants = n @ np.log(sigma.variances)
        else:
            log_determinants = moments.counts[k] * sigma.log_determinant
        totals[k] = -0.5 * (about_own_means[k] + between_means + log_determinants + n.sum() * LOG_2PI)
    return totals


def _squared_distances_within(normals: Sequence[Normal], moments: Moments) -> Floats:
    """(K,): tr(Σ⁻¹ S) for each class."""
    if moments.residuals is None and len(moments.scatters) < len(normals):
        pooled = normals[0].covariance.trace_with(moments.scatters[0])
        return pooled * moments.counts / moments.counts.sum()
    traces = np.empty(len(normals))
    for k, normal in enumerate(normals):
        if moments.residuals is None:
            traces[k] = normal.covariance.trace_with(moments.scatters[k])
        else:
            traces[k] = normal.covariance.squared_distances(moments.residuals[moments.labels == k]).sum()
    return traces


# Rows that the plain formula fails on


class NormalClasses(Protocol):
    """A classifier with a normal density for each class."""

    @property
    def densities(self) -> Sequence[Normal]: ...

    def marginal(self, columns: Sequence[int]) -> Self: ...


C = TypeVar("C", bound=NormalClasses)


def for_any_rows(classifier: C, rows: Floats, formula: Callable[[C, Floats], Floats]) -> Floats:
    """(N, K): a formula for complete rows of a moderate size, applied to any rows.

    Most need nothing special, so all go through the formula, and only the failures are redone.
    """
    with np.errstate(over="ignore", invalid="ignore"):
        result = formula(classifier, rows)
        if np.isfinite(result.T.max(axis=0).sum()):
            return result
    failed = np.flatnonzero(~np.isfinite(result.max(axis=1)))
    if len(failed):
        nearer = _within_reach(classifier.densities, rows[failed])
        for members, present in grouped_by_gaps(nearer):
            result[failed[members]] = formula(classifier.marginal(present), nearer[members][:, present])
    return result


def _within_reach(normals: Sequence[Normal], rows: Floats) -> Floats:
    """Very far away only the direction decides the class, so such a row is moved in along it."""
    centre = normals[0].mean
    least_variances = np.min([normal.covariance.variances for normal in normals], axis=0)
    reach = FARTHEST * np.sqrt(least_variances)
    with np.errstate(over="ignore"):
        excess = np.fmax.reduce(abs(rows - centre) / reach, axis=1, initial=1.0, keepdims=True)
    return np.where(excess > 1, centre + (rows - centre) / excess, rows)

"""The tests of a discriminant analysis, for N rows in K classes with D features."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from ..data.moments import Moments
from ..libraries import scipy_special
from ..models.canonical import Canonical
from ..models.covariance import SINGULAR, Covariance

# Whether the classes' means differ


class Bartlett(NamedTuple):
    """For each function, the test that it and the later ones separate nothing."""

    chi2: Floats
    df: Integers
    p: Floats


class MultivariateTest(NamedTuple):
    """A statistic of the eigenvalues, and the F that tests it."""

    value: float
    f: float
    df1: float
    df2: float
    p: float
    f_is_upper_bound: bool = False  # then p is a lower bound


class ClassDistances(NamedTuple):
    """For each pair of classes, the test that they have one mean. The p are not corrected for the number of pairs."""

    squares: Floats  # (K, K): (μ_i − μ_j)ᵀ W⁻¹ (μ_i − μ_j)
    f: Floats  # (K, K)
    df1: int
    df2: int
    p: Floats  # (K, K)


def bartlett(canonical: Canonical, moments: Moments) -> Bartlett:
    """After r functions, χ² = −(N − 1 − (D + K) / 2) ln Λ, with (D − r)(K − 1 − r) degrees of freedom."""
    N = moments.counts.sum()
    K, D = moments.means.shape
    r = np.arange(len(canonical.eigenvalues))
    chi2 = -(N - 1 - (D + K) / 2) * canonical.log_wilks
    df = (D - r) * (K - 1 - r)
    return Bartlett(chi2, df, scipy_special.chdtrc(df, chi2))


def manova(canonical: Canonical, moments: Moments) -> dict[str, MultivariateTest]:
    """The four tests that all the means are equal, as in R's `summary.manova`. With one function they have one F."""
    K, D = moments.means.shape
    between_df = K - 1
    within_df = int(moments.counts.sum()) - K
    return {
        "wilks": _wilks(float(canonical.log_wilks[0]), D, between_df, within_df),
        "pillai": _pillai(canonical.eigenvalues, D, between_df, within_df),
        "hotelling": _hotelling(canonical.eigenvalues, D, between_df, within_df),
        "roy": _roy(canonical.eigenvalues, D, between_df, within_df),
    }


def _wilks(log_wilks: float, D: int, between_df: int, within_df: int) -> MultivariateTest:
    """Λ = Π 1 / (1 + λ), with Rao's F."""
    df1 = D * between_df
    t = 1.0
    if D**2 + between_df**2 > 5:
        t = math.sqrt((df1**2 - 4) / (D**2 + between_df**2 - 5))
    df2 = (within_df - (D - between_df + 1) / 2) * t - (df1 - 2) / 2
    return _f_test(math.exp(log_wilks), math.expm1(-log_wilks / t), df1, df2)


def _pillai(eigenvalues: Floats, D: int, between_df: int, within_df: int) -> MultivariateTest:
    """V = Σ λ / (1 + λ)."""
    R = len(eigenvalues)
    trace = float((eigenvalues / (1 + eigenvalues)).sum())
    unexplained = float((1 / (1 + eigenvalues)).sum())  # R − V, which would round to 0 for a huge λ
    return _f_test(trace, trace / unexplained, D * between_df, R * (within_df - D + R))


def _hotelling(eigenvalues: Floats, D: int, between_df: int, within_df: int) -> MultivariateTest:
    """U = Σ λ."""
    R = len(eigenvalues)
    trace = float(eigenvalues.sum())
    return _f_test(trace, trace / R, D * between_df, R * (within_df - D - 1) + 2)


def _roy(eigenvalues: Floats, D: int, between_df: int, within_df: int) -> MultivariateTest:
    """The largest λ."""
    largest = float(eigenvalues[0])
    df1 = max(D, between_df)
    test = _f_test(largest, largest, df1, within_df - df1 + between_df)
    return test._replace(f_is_upper_bound=len(eigenvalues) > 1)


def _f_test(value: float, ratio: float, df1: float, df2: float) -> MultivariateTest:
    """F = ratio · df₂ / df₁. With very few rows, an approximation may have no degrees of freedom left."""
    if df2 <= 0:
        return MultivariateTest(value, math.nan, df1, math.nan, math.nan)
    f = ratio * df2 / df1
    return MultivariateTest(value, f, df1, df2, float(scipy_special.fdtrc(df1, df2, f)))


def class_distances(moments: Moments, within: Covariance) -> ClassDistances:
    """Hotelling's T² = d² n_i n_j / (n_i + n_j), and F = T² (N − K − D + 1) / ((N − K) D)."""
    K, D = moments.means.shape
    within_df = int(moments.counts.sum()) - K
    white = within.whiten(moments.means - moments.centre)
    squares = np.array([((white - mean) ** 2).sum(axis=1) for mean in white])
    t_squared = squares / (1 / moments.counts + 1 / moments.counts[:, None])
    df2 = within_df - D + 1
    f = t_squared * df2 / (within_df * D)
    return ClassDistances(squares, f, D, df2, scipy_special.fdtrc(D, df2, f))


def one_way(moments: Moments) -> tuple[Floats, Floats]:
    """(D,) each: the F of a one-way analysis of variance of each feature, and its p. NaN for a constant."""
    N = moments.counts.sum()
    K = len(moments.counts)
    with np.errstate(divide="ignore", invalid="ignore"):
        between = (moments.weighted_means**2).sum(axis=0)
        within = moments.squares.sum(axis=0)
        f = between / within * (N - K) / (K - 1)
    return f, scipy_special.fdtrc(K - 1, max(N - K, 1), f)


# Whether the classes' covariances differ


class BoxM(NamedTuple):
    """The test that all classes have one covariance, by χ² and by F."""

    m: float
    chi2: float
    df: int  # of χ², and the first of F
    p: float
    f: float
    df2: float
    f_p: float


class Determinant(NamedTuple):
    """Of a covariance matrix."""

    rank: int
    log_determinant: float  # NaN if it is singular


def box_m(moments: Moments) -> BoxM:
    """M = Σ_k (n_k − 1) (ln det W − ln det W_k), where W_k is a class's own covariance. None may be singular.

    Both approximations are those of Box (1949).
    """
    K, D = moments.means.shape
    class_df = moments.counts - 1.0
    pooled = Covariance(moments.scatters.sum(axis=0) / class_df.sum())
    by_class = [Covariance(S / n) for S, n in zip(moments.scatters, class_df, strict=True)]
    log_ratios = pooled.log_determinant - np.array([W_k.log_determinant for W_k in by_class])
    m = max(float(class_df @ log_ratios), 0.0)

    c1 = float((1 / class_df).sum() - 1 / class_df.sum()) * (2 * D**2 + 3 * D - 1) / (6 * (D + 1) * (K - 1))
    chi2 = m * (1 - c1)
    df = D * (D + 1) * (K - 1) // 2

    c2 = float((1 / class_df**2).sum() - 1 / class_df.sum() ** 2) * (D - 1) * (D + 2) / (6 * (K - 1))
    df2 = (df + 2) / abs(c2 - c1**2)
    if c2 > c1**2:
        f = m * (1 - c1 - df / df2) / df
    else:
        largest_m = df2 / (1 - c1 + 2 / df2)  # that this approximation allows
        f = df2 * m / (df * (largest_m - m)) if m < largest_m else math.inf
    return BoxM(m, chi2, df, float(scipy_special.chdtrc(df, chi2)), f, df2, float(scipy_special.fdtrc(df, df2, f)))


def determinant(scatter: Floats, df: int) -> Determinant:
    """Of scatter / df. The rank is found from the correlations, so it does not depend on the units."""
    varies = scatter.diagonal() > 0
    eigenvalues = np.linalg.eigvalsh(correlations(scatter)[np.ix_(varies, varies)])
    rank = min(int(np.count_nonzero(eigenvalues >= SINGULAR)), df)
    if rank < len(scatter):
        return Determinant(rank, math.nan)
    return Determinant(rank, Covariance(scatter / df).log_determinant)


def correlations(scatter: Floats) -> Floats:
    """(D, D): NaN for a feature that does not vary."""
    scales = np.sqrt(scatter.diagonal())
    scales[scales == 0] = np.nan
    return np.clip(scatter / scales / scales[:, None], -1, 1)

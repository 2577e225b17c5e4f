"""The tests of a discriminant analysis. SciPy is imported late, for a quick start."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from ..data.moments import Moments
from ..models.canonical import Canonical
from ..models.covariance import Covariance


class Bartlett(NamedTuple):
    """For each function, the test that it and the later ones separate nothing."""

    chi2: Floats
    df: Integers
    p: Floats


class BoxM(NamedTuple):
    """The test that all classes have one covariance."""

    m: float
    chi2: float
    df: int
    p: float


def bartlett(canonical: Canonical, moments: Moments) -> Bartlett:
    from scipy.special import chdtrc

    N, (K, D), earlier = moments.counts.sum(), moments.means.shape, np.arange(len(canonical.eigenvalues))
    chi2, df = -(N - 1 - (D + K) / 2) * canonical.log_wilks, (D - earlier) * (K - 1 - earlier)
    return Bartlett(chi2, df, chdtrc(df, chi2))


def box_m(moments: Moments) -> BoxM:
    """M = Σ_k (n_k − 1) (ln det W − ln det W_k), where W_k is a class's own covariance. None may be singular."""
    from scipy.special import chdtrc

    (K, D), free = moments.means.shape, moments.counts - 1
    pooled = Covariance(moments.scatters.sum(axis=0) / free.sum()).log_determinant
    own = np.array([Covariance(S / n).log_determinant for S, n in zip(moments.scatters, free, strict=True)])
    m = max(float(free @ (pooled - own)), 0.0)
    correction = ((1 / free).sum() - 1 / free.sum()) * (2 * D**2 + 3 * D - 1) / (6 * (D + 1) * (K - 1))
    chi2, df = float(m * (1 - correction)), D * (D + 1) * (K - 1) // 2
    return BoxM(m, chi2, df, float(chdtrc(df, chi2)))


def one_way(moments: Moments) -> tuple[Floats, Floats]:
    """(D,) each: the F of a feature by itself, and its p. NaN for a constant."""
    from scipy.special import fdtrc

    N, K = moments.counts.sum(), len(moments.counts)
    with np.errstate(divide="ignore", invalid="ignore"):
        f = (moments.weighted_means**2).sum(axis=0) / moments.squares.sum(axis=0) * (N - K) / (K - 1)
    return f, fdtrc(K - 1, max(N - K, 1), f)

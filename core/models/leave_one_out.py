"""What a Gaussian model would make of each of its rows, had it been fitted without that row.

Take a row x from a class of n, and let e = x − μ and f = n / (n − 1). Without the row,

    x − μ′ = f e        S′ = S − f e eᵀ

The inverse and the determinant of S′ follow from those of S by Sherman and Morrison's formula, with the leverage
h = f eᵀ S⁻¹ e. Where S′ is nearly singular the answer is NaN, and that row needs a fit of its own.
"""

import numpy as np

from ..arrays import Floats
from ..data.moments import Moments
from .covariance import Covariance, Shape, least_correlation_eigenvalue

LEAST_LEFT = 1e-5  # of the scatter in any direction; a subtraction that leaves less has lost too many digits
WELL_POSED = 1e-10  # the least eigenvalue of the correlations without the row must stay clear of singular


def with_shared_covariance(moments: Moments, shape: Shape, ddof: int, k: int, rows: Floats) -> Floats:
    """(n, K): ln p(x | C) for rows of class k, less a term that is the same for every class."""
    n = moments.counts[k]
    N = moments.counts.sum()
    K = len(moments.counts)
    S = moments.scatters.sum(axis=0)
    e = rows - moments.means[k]
    f = n / (n - 1)
    divisor = N - 1 - K * ddof
    gaps = moments.means[k] - moments.means  # x − μ_j = e + gap_j

    if shape != "full":
        variances = _variances_without(S, f * e**2, divisor, shape)
        distances = np.column_stack([((e + gap) ** 2 / variances).sum(axis=1) for gap in gaps])
        distances[:, k] *= f**2
        return -0.5 * distances

    scatter = Covariance(S)
    u = scatter.whiten(e)
    v = scatter.whiten(gaps)
    uu = (u**2).sum(axis=1, keepdims=True)
    uv = u @ v.T
    vv = (v**2).sum(axis=1)
    distances = uu + 2 * uv + vv  # (x − μ_j)ᵀ S⁻¹ (x − μ_j)
    distances += f * (uu + uv) ** 2 / _determinant_ratio(S, f * uu)  # the same with S′
    distances[:, k] *= f**2
    return -0.5 * divisor * distances


def with_own_covariance(moments: Moments, shape: Shape, ddof: int, k: int, rows: Floats) -> Floats:
    """(n,): ln p(x | C_k) for rows of class k, which has a covariance of its own."""
    n = moments.counts[k]
    D = rows.shape[1]
    S = moments.scatters[k]
    e = rows - moments.means[k]
    f = n / (n - 1)
    divisor = n - 1 - ddof

    if shape == "full":
        scatter = Covariance(S)
        h = f * scatter.squared_distances(e)
        ratio = _determinant_ratio(S, h)
        log_determinant = scatter.log_determinant + np.log(ratio) - D * np.log(divisor)
        distance = divisor * f * h / ratio
    else:
        variances = _variances_without(S, f * e**2, divisor, shape)
        log_determinant = np.log(variances).sum(axis=1)
        distance = ((f * e) ** 2 / variances).sum(axis=1)
    return -0.5 * (D * np.log(2 * np.pi) + log_determinant + distance)


def _determinant_ratio(S: Floats, h: Floats) -> Floats:
    """|S′| / |S| = 1 − h, or NaN where S′ is nearly singular."""
    least = max(LEAST_LEFT, WELL_POSED / least_correlation_eigenvalue(S))
    return np.where(1 - h > least, 1 - h, np.nan)


def _variances_without(squares: Floats, removed: Floats, divisor: float, shape: Shape) -> Floats:
    """(n, D): the diagonal of Σ without each row."""
    left = squares - removed
    left[(left < LEAST_LEFT * squares).any(axis=1)] = np.nan
    if shape == "spherical":
        left[:] = left.mean(axis=1, keepdims=True)
    return left / divisor

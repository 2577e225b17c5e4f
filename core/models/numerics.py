"""Gaussian scores for the rows that the plain formula fails on: those with gaps, and those too far away."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats
from ..data.moments import Moments
from .covariance import Covariance, Shape
from .densities.density import grouped_by_gaps

if TYPE_CHECKING:
    from .gaussian import Gaussian

FARTHEST = 1e140  # standard deviations; beyond this a squared distance could overflow


def for_any_rows(gaussian: Gaussian, rows: Floats, formula: Callable[[Gaussian, Floats], Floats]) -> Floats:
    """(N, K). Most rows need nothing special, so all go through the formula, and only the failures are redone."""
    with np.errstate(over="ignore", invalid="ignore"):
        result = formula(gaussian, rows)
        if np.isfinite(result.T.max(axis=0).sum()):
            return result
    failed = np.flatnonzero(~np.isfinite(result.max(axis=1)))
    if len(failed):
        nearer = _within_reach(gaussian, rows[failed])
        for members, present in grouped_by_gaps(nearer):
            result[failed[members]] = formula(gaussian.marginal(present), nearer[members][:, present])
    return result


def _within_reach(gaussian: Gaussian, rows: Floats) -> Floats:
    """So far away only the direction decides the class, so a row is moved in along it."""
    centre = gaussian.means[0]
    reach = FARTHEST * np.sqrt(np.min([normal.covariance.variances for normal in gaussian.densities], axis=0))
    with np.errstate(over="ignore"):
        excess = np.fmax.reduce(abs(rows - centre) / reach, axis=1, initial=1.0, keepdims=True)
    return np.where(excess > 1, centre + (rows - centre) / excess, rows)


# What a Gaussian model would make of each of its rows, had it been fitted without that row.
#
# Take a row x from a class of n, and let e = x − μ and f = n / (n − 1). Without the row,
#
#     x − μ′ = f e        S′ = S − f e eᵀ
#
# The inverse and the determinant of S′ follow from those of S by Sherman and Morrison's formula, with the leverage
# h = f eᵀ S⁻¹ e. Where S′ is nearly singular the answer is NaN, and that row needs a fit of its own.

LEAST_LEFT = 1e-5  # of the scatter in any direction; a subtraction that leaves less has lost too many digits
WELL_POSED = 1e-10  # the least eigenvalue of the correlations without the row must stay clear of singular


def under_shared(moments: Moments, shape: Shape, ddof: int, k: int, rows: Floats) -> Floats:
    """(n, K): ln p(x | C) for rows of class k, less a term that is the same for every class."""
    n, N, K = moments.counts[k], moments.counts.sum(), len(moments.counts)
    e, f, divisor = rows - moments.means[k], n / (n - 1), N - 1 - K * ddof
    S, gaps = moments.scatters.sum(axis=0), moments.means[k] - moments.means  # x − μ_j = e + gap_j
    if shape != "full":
        variances = _variances(S, f * e**2, divisor, shape)
        distances = np.column_stack([((e + gap) ** 2 / variances).sum(axis=1) for gap in gaps])
        distances[:, k] *= f**2
        return -0.5 * distances

    scatter = Covariance(S)
    u, gaps = scatter.whiten(e), scatter.whiten(gaps)
    length, along = (u**2).sum(axis=1, keepdims=True), u @ gaps.T
    distances = length + 2 * along + (gaps**2).sum(axis=1) + f * (length + along) ** 2 / _left(S, f * length)
    distances[:, k] *= f**2
    return -0.5 * divisor * distances


def under_own(moments: Moments, shape: Shape, ddof: int, k: int, rows: Floats) -> Floats:
    """(n,): ln p(x | C_k) for rows of class k, which has a covariance of its own."""
    n, D, S = moments.counts[k], rows.shape[1], moments.scatters[k]
    e, f, divisor = rows - moments.means[k], n / (n - 1), n - 1 - ddof
    if shape == "full":
        scatter = Covariance(S)
        h = f * scatter.squared_distances(e)
        left = _left(S, h)
        log_determinant = scatter.log_determinant + np.log(left) - D * np.log(divisor)
        distance = divisor * f * h / left
    else:
        variances = _variances(S, f * e**2, divisor, shape)
        log_determinant, distance = np.log(variances).sum(axis=1), ((f * e) ** 2 / variances).sum(axis=1)
    return -0.5 * (D * np.log(2 * np.pi) + log_determinant + distance)


def _left(S: Floats, h: Floats) -> Floats:
    """1 − h = det S′ / det S"""
    scales = np.sqrt(np.diagonal(S))
    least = np.linalg.eigvalsh(S / scales / scales[:, None])[0]
    return np.where(1 - h > max(LEAST_LEFT, WELL_POSED / least), 1 - h, np.nan)


def _variances(squares: Floats, removed: Floats, divisor: float, shape: Shape) -> Floats:
    """(n, D): the diagonal of Σ without each row."""
    left = squares - removed
    left[(left < LEAST_LEFT * squares).any(axis=1)] = np.nan
    if shape == "spherical":
        left[:] = left.mean(axis=1, keepdims=True)
    return left / divisor

"""Gaussian scores for the rows that the plain formula fails on: those with gaps, and those too far away."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats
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

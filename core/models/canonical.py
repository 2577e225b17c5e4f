"""Canonical discriminant analysis: the directions in which the classes are furthest apart for their spread.

With the scatter B between the classes and S within them, each function's coefficients a solve B a = λ S a.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..data.moments import Moments
from .covariance import Covariance

NEGLIGIBLE = 1e-9  # a singular value this far under the largest is rounding


@dataclass(frozen=True, eq=False)
class Canonical:
    """R = min(D, K − 1) functions, the strongest first. A row's scores are (x − centre) · coefficients."""

    eigenvalues: Floats  # (R,): λ
    coefficients: Floats  # (D, R): a, scaled so that aᵀ W a = 1
    patterns: Floats  # (D, R): W a, the covariance of each feature with each score, within the classes
    deviations: Floats  # (D,): each feature's standard deviation within the classes
    centre: Floats  # (D,)

    @property
    def shares(self) -> Floats:
        return self.eigenvalues / (self.eigenvalues.sum() or np.nan)

    @property
    def correlations(self) -> Floats:
        """Between each function's scores and the classes."""
        return np.sqrt(self.eigenvalues / (1 + self.eigenvalues))

    @property
    def log_wilks(self) -> Floats:
        """ln Λ of each function together with the later ones, where Λ = Π 1 / (1 + λ)."""
        return -np.cumsum(np.log1p(self.eigenvalues)[::-1])[::-1]

    @property
    def constants(self) -> Floats:
        return -self.centre @ self.coefficients

    @property
    def standardised(self) -> Floats:
        return self.coefficients * self.deviations[:, None]

    @property
    def structure(self) -> Floats:
        """(D, R): the correlation of each feature with each score, within the classes."""
        return self.patterns / self.deviations[:, None]

    @property
    def rank(self) -> int:
        """The number of functions that separate anything."""
        return int((self.eigenvalues > NEGLIGIBLE**2 * self.eigenvalues[0]).sum())

    def scores(self, rows: Floats) -> Floats:
        return (rows - self.centre) @ self.coefficients


def canonical(moments: Moments, within: Covariance, weights: Floats | None = None) -> Canonical:
    """`within` is W, the pooled covariance. Each class counts by its size, or by `weights` (K,) that add up to 1."""
    N, K = moments.counts.sum(), np.count_nonzero(moments.counts)
    centre, means = moments.centre, moments.weighted_means
    if weights is not None:
        centre = centre + weights @ (moments.means - centre)
        means = np.sqrt(N * weights[:, None]) * (moments.means - centre)

    # Where the classes are round, the best directions are the principal axes of their means.
    _, sizes, axes = np.linalg.svd(within.whiten(means), full_matrices=False)
    count = min(len(centre), int(K) - 1)
    patterns, deviations = within.unwhiten(axes[:count]), np.sqrt(within.variances)

    structure = patterns / deviations
    patterns *= np.sign(structure[range(count), abs(structure).argmax(axis=1)])[:, None]  # the largest is positive
    return Canonical(sizes[:count] ** 2 / max(N - K, 1), within.solve(patterns).T, patterns.T, deviations, centre)


def reduced_means(moments: Moments, within: Covariance, priors: Floats, dimensions: int) -> Floats:
    """(K, D): the means, moved on to the subspace of the first functions.

    They then differ in those functions alone, so LDA with them is LDA on the first scores.
    """
    found = canonical(moments, within, priors)
    return found.centre + found.scores(moments.means)[:, :dimensions] @ found.patterns[:, :dimensions].T

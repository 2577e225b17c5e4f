"""Canonical discriminant analysis: the directions in which the classes are furthest apart for their spread.

With the scatter B between the classes and S within them, each function's coefficients a solve B a = λ S a.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..data.moments import Moments
from ..progress import advance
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


# Stepwise selection of features by their partial F.
#
# A feature's partial F compares its scatter over all rows, t, with that within the classes, w, once both have been
# regressed on the features that are already in:
#
#     F = (t / w − 1) (N − K − q) / (K − 1)        with q other features in

F_TO_ENTER, F_TO_REMOVE = 3.84, 2.71
TOLERANCE = 1e-10  # a feature with less than this share of its scatter left would make W flat


class Move(NamedTuple):
    feature: int
    entered: bool  # or else it was removed
    f: float
    wilks: float  # Λ of the features that are in afterwards


def stepwise(moments: Moments) -> list[Move]:
    """The moves in order. The moments have either whole scatters or residuals."""
    N, K = int(moments.counts.sum()), len(moments.counts)
    inside: list[int] = []
    moves: list[Move] = []
    visited, wilks = {frozenset(inside)}, 1.0
    while True:
        advance(0.0)  # a chance to cancel
        if inside and (removal := f_to_remove(moments, inside)).min() < F_TO_REMOVE:
            f, entered = removal.min(), False
            feature = inside.pop(int(removal.argmin()))
            wilks *= 1 + f * (K - 1) / (N - K - len(inside))
        elif len(inside) < (N - K) // 2 and (entry := f_to_enter(moments, inside)).max() >= F_TO_ENTER:
            f, entered, feature = entry.max(), True, int(entry.argmax())
            wilks /= 1 + f * (K - 1) / (N - K - len(inside))
            inside.append(feature)
        else:
            return moves
        moves.append(Move(feature, entered, float(f), float(wilks)))
        if frozenset(inside) in visited:  # only rounding could lead round in a circle
            return moves
        visited.add(frozenset(inside))


def kept_by(moves: Sequence[Move]) -> list[int]:
    last = {move.feature: move.entered for move in moves}
    return sorted(feature for feature, entered in last.items() if entered)


def f_to_enter(moments: Moments, inside: list[int]) -> Floats:
    """(D,): each feature's partial F, given those inside. It is −∞ for one that would make W flat."""
    N, K = moments.counts.sum(), len(moments.counts)
    squares, M = moments.squares.sum(axis=0), moments.weighted_means
    products = _within(moments, inside)
    root = np.linalg.cholesky(products[:, inside])
    explained, white = np.linalg.solve(root, products), np.linalg.solve(root, M[:, inside].T)

    w = squares - (explained**2).sum(axis=0)
    gaps = M - white.T @ explained  # the part of the means that the features inside do not predict
    usable = w > TOLERANCE * squares
    usable[inside] = False
    ratios = _between(gaps, np.eye(K) + white.T @ white) / np.where(usable, w, 1.0)
    return np.where(usable, ratios * (N - K - len(inside)) / (K - 1), -np.inf)


def f_to_remove(moments: Moments, inside: list[int]) -> Floats:
    """For each feature inside, its partial F given the others."""
    N, K = moments.counts.sum(), len(moments.counts)
    M = moments.weighted_means[:, inside]
    whitener = np.linalg.solve(np.linalg.cholesky(_within(moments, inside)[:, inside]), np.eye(len(inside)))
    white = whitener @ M.T

    # 1/w is on the diagonal of S⁻¹, and 1/t on that of (S + MᵀM)⁻¹, which Woodbury's identity gives.
    inverse_w = (whitener**2).sum(axis=0)
    fall = _between(white.T @ whitener, np.eye(K) + white.T @ white)
    with np.errstate(divide="ignore"):
        return fall / np.maximum(inverse_w - fall, 0.0) * (N - K - len(inside) + 1) / (K - 1)


def _between(vectors: Floats, metric: Floats) -> Floats:
    """vᵀ metric⁻¹ v, for each column v."""
    return (vectors * np.linalg.lstsq(metric, vectors)[0]).sum(axis=0)


def _within(moments: Moments, features: list[int]) -> Floats:
    """These features' rows of S, the scatter within the classes."""
    if moments.residuals is None:
        return moments.scatters[:, features].sum(axis=0)
    return moments.residuals[:, features].T @ moments.residuals

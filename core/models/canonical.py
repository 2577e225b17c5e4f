"""Discriminant analysis by the scatter B between the classes and S within them.

`canonical` finds the directions in which the classes are furthest apart for their spread: each function's coefficients
a solve B a = λ S a. `stepwise` selects features by their partial F.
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
F_TO_ENTER = 3.84
F_TO_REMOVE = 2.71
TOLERANCE = 1e-10  # a feature with less than this share of its scatter left would make W flat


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
    def cumulative_shares(self) -> Floats:
        totals = np.cumsum(self.eigenvalues)
        return totals / (totals[-1] or np.nan)

    @property
    def correlations(self) -> Floats:
        """Between each function's scores and the classes."""
        return np.sqrt(self.eigenvalues / (1 + self.eigenvalues))

    @property
    def log_wilks(self) -> Floats:
        """ln Λ of each function together with the later ones, where Λ = Π 1 / (1 + λ)."""
        last_first = np.log1p(self.eigenvalues)[::-1]
        return -np.cumsum(last_first)[::-1]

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
    N = moments.counts.sum()
    K = int(np.count_nonzero(moments.counts))
    centre = moments.centre
    means = moments.weighted_means
    if weights is not None:
        centre = centre + weights @ (moments.means - centre)
        means = np.sqrt(N * weights[:, None]) * (moments.means - centre)

    # Where the classes are round, the best directions are the principal axes of their means.
    _, singular_values, axes = np.linalg.svd(within.whiten(means), full_matrices=False)
    R = min(len(centre), K - 1)
    eigenvalues = singular_values[:R] ** 2 / max(N - K, 1)
    patterns = within.unwhiten(axes[:R])
    deviations = np.sqrt(within.variances)

    # A function's sign is free. It is chosen so that its strongest correlation with a feature is positive.
    structure = patterns / deviations
    strongest = structure[range(R), abs(structure).argmax(axis=1)]
    patterns *= np.sign(strongest)[:, None]
    coefficients = within.solve(patterns)
    return Canonical(eigenvalues, coefficients.T, patterns.T, deviations, centre)


def reduced_means(moments: Moments, within: Covariance, priors: Floats, dimensions: int) -> Floats:
    """(K, D): the means, moved on to the subspace of the first functions.

    They then differ in those functions alone, so LDA with them is LDA on the first scores.
    """
    functions = canonical(moments, within, priors)
    scores = functions.scores(moments.means)[:, :dimensions]
    return functions.centre + scores @ functions.patterns[:, :dimensions].T


# Stepwise selection of features by their partial F.
#
# A feature's partial F compares its scatter over all rows, t, with that within the classes, w, once both have been
# regressed on the features that are already in:
#
#     F = (t / w − 1) (N − K − q) / (K − 1)        with q other features in


class StepwiseMove(NamedTuple):
    feature: int
    entered: bool  # or else it was removed
    f: float
    wilks: float  # Λ of the features that are in afterwards


def stepwise(moments: Moments) -> list[StepwiseMove]:
    """The moves in order. The moments have either whole scatters or residuals."""
    inside: list[int] = []
    moves: list[StepwiseMove] = []
    visited = {frozenset(inside)}
    wilks = 1.0
    while True:
        advance(0.0)  # a chance to cancel
        move = _removal(moments, inside, wilks) or _entry(moments, inside, wilks)
        if move is None:
            return moves
        moves.append(move)
        wilks = move.wilks
        if move.entered:
            inside.append(move.feature)
        else:
            inside.remove(move.feature)
        if frozenset(inside) in visited:  # only rounding could lead round in a circle
            return moves
        visited.add(frozenset(inside))


def _removal(moments: Moments, inside: list[int], wilks: float) -> StepwiseMove | None:
    """The weakest feature leaves if its F is too small."""
    if not inside:
        return None
    N = int(moments.counts.sum())
    K = len(moments.counts)
    partial_f = f_to_remove(moments, inside)
    f = float(partial_f.min())
    if f < F_TO_REMOVE:
        q = len(inside) - 1
        return StepwiseMove(inside[int(partial_f.argmin())], False, f, wilks * (1 + f * (K - 1) / (N - K - q)))
    return None


def _entry(moments: Moments, inside: list[int], wilks: float) -> StepwiseMove | None:
    """The strongest feature enters if its F is large enough, and there are rows to spare."""
    N = int(moments.counts.sum())
    K = len(moments.counts)
    q = len(inside)
    if q >= (N - K) // 2:
        return None
    partial_f = f_to_enter(moments, inside)
    f = float(partial_f.max())
    if f >= F_TO_ENTER:
        return StepwiseMove(int(partial_f.argmax()), True, f, wilks / (1 + f * (K - 1) / (N - K - q)))
    return None


def kept_by(moves: Sequence[StepwiseMove]) -> list[int]:
    last = {move.feature: move.entered for move in moves}
    return sorted(feature for feature, entered in last.items() if entered)


def f_to_enter(moments: Moments, inside: list[int]) -> Floats:
    """(D,): each feature's partial F, given those inside. It is −∞ for one that would make W flat."""
    N = moments.counts.sum()
    K = len(moments.counts)
    M = moments.weighted_means
    squares = moments.squares.sum(axis=0)
    products = _within(moments, inside)
    root = np.linalg.cholesky(products[:, inside])
    explained = np.linalg.solve(root, products)
    white = np.linalg.solve(root, M[:, inside].T)

    w = squares - (explained**2).sum(axis=0)
    gaps = M - white.T @ explained  # the part of the means that the features inside do not predict
    usable = w > TOLERANCE * squares
    usable[inside] = False
    ratios = _between(gaps, np.eye(K) + white.T @ white) / np.where(usable, w, 1.0)
    return np.where(usable, ratios * (N - K - len(inside)) / (K - 1), -np.inf)


def f_to_remove(moments: Moments, inside: list[int]) -> Floats:
    """For each feature inside, its partial F given the others."""
    N = moments.counts.sum()
    K = len(moments.counts)
    M = moments.weighted_means[:, inside]
    root = np.linalg.cholesky(_within(moments, inside)[:, inside])
    whitener = np.linalg.solve(root, np.eye(len(inside)))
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

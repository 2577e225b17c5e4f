"""Stepwise selection of features by their partial F.

A feature's partial F compares its scatter over all rows, t, with that within the classes, w, once both have been
regressed on the features that are already in:

    F = (t / w − 1) (N − K − q) / (K − 1)        with q other features in
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..data.moments import Moments
from ..progress import advance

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

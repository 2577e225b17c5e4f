"""The rows that EM works on: centred, scaled and sorted, so that neither units nor order can matter."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Integers
from ...caching import cached_property
from ..classifier import Training, weighted_rows
from ..covariance import Shape

PIECE = 2**14  # numbers in a piece of rows, which keeps its temporaries in the processor's cache


class Piece(NamedTuple):
    """Some rows of c classes. A class with fewer than n is filled up with rows of weight 0."""

    classes: slice
    rows: Floats  # (c, 1, D, n)
    weights: Floats  # (c, 1, n)


@dataclass(frozen=True, eq=False)
class ScaledRows:
    rows: Sequence[Floats]  # for each class, (n, D): (x − centre) / scale
    weights: Sequence[Floats]  # for each class, (n,)
    centres: Floats  # (K, D)
    scale: Floats  # (D,)
    squared_spread: Floats  # (D,): r² in these units, for repairing a covariance
    shape: Shape
    shared: bool

    @classmethod
    def of(cls, training: Training) -> ScaledRows:
        spec = training.spec
        moments = training.moments
        scale = np.sqrt(moments.squares.sum(axis=0) / moments.counts.sum())
        scale = np.where(scale > 0, scale, training.spread)
        if spec.covariance == "spherical":  # a sphere must stay one
            scale = np.full(len(scale), scale.max())
        values, labels, weights = weighted_rows(training, range(len(scale)))
        usable = (weights > 0) & ~np.isnan(values).any(axis=1)
        members = [_sort_rows(values, np.flatnonzero(usable & (labels == k))) for k in range(len(moments.counts))]
        return cls(
            rows=[(values[own] - centre) / scale for own, centre in zip(members, moments.means, strict=True)],
            weights=[weights[own] for own in members],
            centres=moments.means,
            scale=scale,
            squared_spread=(training.spread / scale) ** 2,
            shape=spec.covariance,
            shared=bool(spec.shared),
        )

    @cached_property
    def width(self) -> int:
        return len(self.scale)

    @cached_property
    def full(self) -> bool:
        return self.shape == "full"

    @cached_property
    def counts(self) -> Floats:
        """(K,): the weight of each class's rows."""
        return np.array([weights.sum() for weights in self.weights])

    @cached_property
    def pieces(self) -> list[Piece]:
        """Few rows make one piece, so that every class is worked on at once."""
        K = len(self.rows)
        longest = max(map(len, self.rows))
        if K * longest * self.width <= PIECE:
            rows = np.zeros((K, 1, self.width, longest))
            weights = np.zeros((K, 1, longest))
            for k, own in enumerate(self.rows):
                rows[k, 0, :, : len(own)] = own.T
                weights[k, 0, : len(own)] = self.weights[k]
            return [Piece(slice(None), rows, weights)]

        size = max(PIECE // self.width, 64)
        pieces = []
        for k, own in enumerate(self.rows):
            for at in range(0, len(own), size):
                columns = own[at : at + size].T.copy()
                pieces.append(Piece(slice(k, k + 1), columns[None, None], self.weights[k][None, None, at : at + size]))
        return pieces

    def subsample(self, most: int) -> ScaledRows:
        """With evenly spaced rows standing for a class that has more than `most`."""
        if max(map(len, self.rows)) <= most:
            return self
        rows = list(self.rows)
        weights = list(self.weights)
        for k, count in enumerate(self.counts):
            if len(rows[k]) > most:
                picked = np.searchsorted(np.cumsum(weights[k]), (np.arange(most) + 0.5) * count / most)
                rows[k] = rows[k][picked]
                weights[k] = np.full(most, min(count / most, 1.0))
        return replace(self, rows=rows, weights=weights)


def _sort_rows(values: Floats, members: Integers) -> Integers:
    """Sorted by the first feature, with ties settled by the others."""
    members = members[np.argsort(values[members, 0])]
    if np.diff(values[members, 0]).all():
        return members
    return members[np.lexsort(values[members].T[::-1])]

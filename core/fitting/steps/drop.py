"""Drops the features that add nothing."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...caching import cached_property
from ...data.dataset import Column
from .step import FeatureStep


@dataclass(frozen=True)
class Relation:
    """A dropped feature is offset + Σ weight · (a kept feature)."""

    feature: int
    offset: float
    weights: dict[int, float]  # by position among the kept features; empty for a constant


@dataclass(frozen=True)
class Drop(FeatureStep):
    relations: tuple[Relation, ...] = ()

    @cached_property
    def kept(self) -> list[int]:
        dropped = {relation.feature for relation in self.relations}
        return [j for j in range(len(self.inputs)) if j not in dropped]

    @cached_property
    def _positions(self) -> dict[int, int]:
        return {j: at for at, j in enumerate(self.kept)}

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return tuple(self.inputs[j] for j in self.kept)

    def apply(self, rows: Floats) -> Floats:
        return rows.take(self.kept, axis=1) if self.relations else rows

    def invert(self, rows: Floats) -> Floats:
        features = np.empty((len(rows), len(self.inputs)))
        features[:, self.kept] = rows
        for relation in self.relations:
            terms = rows[:, list(relation.weights)] @ list(relation.weights.values())
            features[:, relation.feature] = relation.offset + terms
        return features

    def position(self, j: int) -> int | None:
        return self._positions.get(j)

    def directions(self, features: list[int]) -> tuple[Floats, Floats]:
        """P (kept, features) and offsets, such that these features are (the kept ones) P + offsets."""
        relations = {relation.feature: relation for relation in self.relations}
        P, offsets = np.zeros((len(self.kept), len(features))), np.zeros(len(features))
        for at, j in enumerate(features):
            if relation := relations.get(j):
                P[list(relation.weights), at] = list(relation.weights.values())
                offsets[at] = relation.offset
            else:
                P[self._positions[j], at] = 1.0
        return P, offsets

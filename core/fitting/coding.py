"""From the columns that the user chose to the numbers that a model works on.

inputs → (a text column becomes 0/1 indicators) → features → (some are set aside) → kept features
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..data.dataset import Column
from ..models.estimate import Form


@dataclass(frozen=True)
class Relation:
    """A feature that adds nothing: offset + Σ weight · (a kept feature)."""

    feature: int
    offset: float
    weights: dict[int, float]  # by position among the kept features; empty for a constant


@dataclass(frozen=True, eq=False)
class Coding:
    inputs: tuple[Column, ...]
    indicators: dict[int, tuple[int, ...]]  # for a coded input, its levels seen; the first is all zeros
    aside: tuple[Relation, ...] = ()

    @cached_property
    def sources(self) -> list[tuple[int, int | None]]:
        """For each feature, its input, and the level that it indicates."""
        found: list[tuple[int, int | None]] = []
        for j in range(len(self.inputs)):
            seen = self.indicators.get(j)
            found += [(j, None)] if seen is None else [(j, level) for level in seen[1:] or seen]
        return found

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        """The features, as columns."""
        return tuple(
            self.inputs[j] if level is None else Column(f"{self.inputs[j].name}={(self.inputs[j].levels or ())[level]}")
            for j, level in self.sources
        )

    @cached_property
    def features(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def kept(self) -> list[int]:
        aside = {relation.feature for relation in self.aside}
        return [at for at in range(len(self.sources)) if at not in aside]

    @property
    def kept_names(self) -> tuple[str, ...]:
        return tuple(self.features[at] for at in self.kept)

    def expand(self, rows: Floats) -> Floats:
        """Inputs to features. A level that training never met is missing."""
        if not self.indicators:
            return rows
        features = rows.take([j for j, _ in self.sources], axis=1)
        known = {j: np.isin(rows[:, j], seen) for j, seen in self.indicators.items()}
        for at, (j, level) in enumerate(self.sources):
            if level is not None:
                features[:, at] = np.where(known[j], rows[:, j] == level, np.nan)
        return features

    def encode(self, rows: Floats) -> Floats:
        """Inputs to kept features."""
        features = self.expand(rows)
        return features.take(self.kept, axis=1) if self.aside else features

    def decode(self, kept: Floats) -> Floats:
        """Kept features to inputs. Indicators become the level that they are nearest to."""
        features = self.restore(kept)
        rows = np.empty((len(kept), len(self.inputs)))
        for j in range(len(self.inputs)):
            own = features[:, [at for at, (source, _) in enumerate(self.sources) if source == j]]
            seen = self.indicators.get(j)
            if seen is None:
                rows[:, j] = own[:, 0]
            else:
                rows[:, j] = np.take(seen, np.column_stack([np.full(len(own), 0.5), own]).argmax(1), mode="clip")
        return rows

    def restore(self, kept: Floats) -> Floats:
        """Kept features (N, d) to all features (N, D)."""
        features = np.empty((len(kept), len(self.sources)))
        features[:, self.kept] = kept
        for relation in self.aside:
            terms = kept[:, list(relation.weights)] @ list(relation.weights.values())
            features[:, relation.feature] = relation.offset + terms
        return features

    def direction(self, feature: int) -> tuple[Floats, float]:
        """A feature as p·(kept features) + offset."""
        p = np.zeros(len(self.kept))
        for relation in self.aside:
            if relation.feature == feature:
                p[list(relation.weights)] = list(relation.weights.values())
                return p, relation.offset
        p[self.kept.index(feature)] = 1.0
        return p, 0.0

    def padded(self, form: Form | None) -> Form | None:
        """A form over all features, with zeros for those set aside."""
        if form is None or not self.aside:
            return form
        width = len(self.sources)
        w, A = np.zeros(width), None if form.A is None else np.zeros((width,) * form.A.ndim)
        w[self.kept] = form.w
        if A is not None:
            A[np.ix_(*[self.kept] * A.ndim)] = form.A
        return Form(w, form.b, A)

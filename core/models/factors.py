"""The counted factors of naive Bayes: one column each, categorical or Bernoulli."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np

from ..arrays import Floats, Integers
from ..data.classes import number_name
from ..data.dataset import Column
from ..language import N_
from ..notices import Notice, Refusal
from .estimate import Training
from .spec import ModelSpec

Distribution = Literal["gaussian", "categorical", "bins", "bernoulli"]


def distribution(column: Column, spec: ModelSpec) -> Distribution:
    if column.name in spec.bernoulli:
        return "bernoulli"
    if column.numeric and column.name in spec.bins:
        return "bins"
    return "gaussian" if column.numeric and column.name not in spec.categorical else "categorical"


@dataclass(frozen=True, eq=False)
class Factor:
    """P(value | C) = (count + α) / (n + α V), for the V outcomes of a column."""

    column: int
    distribution: Distribution
    edges: Floats  # where the column is cut, with an edge in the lower piece; empty if it is not cut
    outcomes: Floats  # (V,): the values seen, or the numbers of the pieces
    names: tuple[str, ...]  # (V,)
    stand_ins: Floats  # (V,): a value of the column for each outcome
    counts: Floats  # (K, V)
    alpha: float

    @classmethod
    def fit(cls, training: Training, column: int, values: Floats, labels: Integers) -> Factor:
        """From the values that are present in one column, and their classes."""
        described, spec = training.dataset.columns[column], training.spec
        kind = distribution(described, spec)
        if kind == "bernoulli":
            edges, names, stand_ins = _two_sides(training, described, values)
            outcomes = np.array([0.0, 1.0])  # an outcome that never occurred is still possible
        elif kind == "bins":
            edges, outcomes, names, stand_ins = _bins(training, spec.bins[described.name], values)
        else:
            edges, outcomes = np.empty(0), np.unique(values)
            stand_ins, levels = outcomes, described.levels
            names = tuple(levels[int(value)] if levels else number_name(value) for value in outcomes)
        shape = len(training.members), len(outcomes)
        factor = cls(column, kind, edges, outcomes, names, stand_ins, np.zeros(shape), spec.alpha)
        cells = labels.astype(int) * len(outcomes) + factor.positions(values)
        return replace(factor, counts=np.bincount(cells, minlength=factor.counts.size).reshape(shape) * 1.0)

    @cached_property
    def weights(self) -> Floats:
        """(K, V): count + α. A class with no value in the column, and no smoothing, prefers no outcome."""
        weights = self.counts + self.alpha
        weights[weights.sum(axis=1) == 0] = 1.0
        return weights

    @cached_property
    def probabilities(self) -> Floats:
        return self.weights / self.weights.sum(axis=1, keepdims=True)

    @cached_property
    def logs(self) -> Floats:
        """(K, V + 1): ln P(value | C), then the 0 that a missing value adds."""
        with np.errstate(divide="ignore"):
            return np.pad(np.log(self.probabilities), ((0, 0), (0, 1)))

    def positions(self, values: Floats) -> Integers:
        """Each value's place among the outcomes; V if it is missing or was never seen."""
        keys = np.searchsorted(self.edges, values) if len(self.edges) else values
        found = np.searchsorted(self.outcomes, keys)
        known = (np.append(self.outcomes, np.nan)[found] == keys) & ~np.isnan(values)
        return np.where(known, found, len(self.outcomes))

    def cells(self) -> tuple[Floats, Floats]:
        """The edges between the blocks of a map, and a value inside each block."""
        if len(self.edges):
            return self.edges, np.append(self.edges, np.nextafter(self.edges[-1], np.inf))
        return (self.outcomes[1:] + self.outcomes[:-1]) / 2, self.outcomes if len(self.outcomes) else np.zeros(1)


def _two_sides(training: Training, column: Column, values: Floats) -> tuple[Floats, tuple[str, ...], Floats]:
    threshold, seen = training.spec.thresholds.get(column.name), np.unique(values)
    if column.levels is not None:
        if len(column.levels) > 2:
            wording = N_("{column} has {count} different words, so it cannot be Bernoulli. Make it categorical.")
            raise Refusal("bad-setting", wording, column=column.name, count=len(column.levels))
        return np.array([0.5]), (*column.levels, "–", "–")[:2], np.array([0.0, 1.0])
    if threshold is None and training.dataset.frame:
        threshold = 0.0
    elif threshold is None and np.isin(seen, (0, 1)).all():
        return np.array([0.5]), ("0", "1"), np.array([0.0, 1.0])
    elif threshold is None:
        threshold = float(values.mean())
        wording = N_(
            "{column} is not 0 and 1, so it counts as 1 above its mean, {threshold}. Set another threshold if you "
            "prefer."
        )
        training.notices.append(Notice("threshold", wording, column=column.name, threshold=threshold))
    sides = values[values <= threshold], values[values > threshold]
    stand_ins = [side.mean() if len(side) else threshold + away for side, away in zip(sides, (-1, 1), strict=True)]
    return np.array([threshold], float), (f"≤ {threshold:.6g}", f"> {threshold:.6g}"), np.array(stand_ins)


def _bins(training: Training, count: int, values: Floats) -> tuple[Floats, Floats, tuple[str, ...], Floats]:
    # A drawing's bins divide its frame, so that they stay put while points are added.
    frame = training.dataset.frame
    low, high = (-frame / 2, frame / 2) if frame else (values.min(), values.max()) if len(values) else (0.0, 1.0)
    bounds = np.linspace(low, high, count + 1)
    edges = bounds[1:-1]
    names = [f"≤ {edges[0]:.6g}", *(f"({a:.6g}, {b:.6g}]" for a, b in pairwise(edges))]
    names.append(f"> {edges[-1]:.6g}")
    seen = np.unique(np.searchsorted(edges, values))
    return edges, seen * 1.0, tuple(names[at] for at in seen), (bounds[seen] + bounds[seen + 1]) / 2

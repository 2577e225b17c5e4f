"""Turns a column into outcomes 0 to V − 1: each value its own, equal bins, or the two sides of a threshold."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np

from ...arrays import Floats, Integers
from ...data.blocks import UNLABELLED
from ...data.classes import number_name
from ...data.dataset import Column, Dataset
from ...language import N_
from ...notices import Notice, Refusal
from ...progress import tracked
from ..spec import ModelSpec
from .step import Cells, FeatureStep


@dataclass(frozen=True)
class Outcomes:
    """The outcomes of one column."""

    distribution: Literal["categorical", "bins", "bernoulli"]
    edges: tuple[float, ...]  # where the column is cut, with an edge in the lower piece; empty if it is not cut
    keys: tuple[float, ...]  # (V,): the values seen, or the numbers of the pieces seen
    names: tuple[str, ...]  # (V,)
    examples: tuple[float, ...]  # (V,): a value of the column for each outcome

    @cached_property
    def _arrays(self) -> tuple[Floats, Floats]:
        return np.array(self.edges, float), np.array([*self.keys, np.nan])

    @cached_property
    def _by_key(self) -> Floats | None:
        """If the keys are small whole numbers: the outcome of 0, 1, 2 and so on, and NaN last. It spares a search."""
        if not all(0 <= key < 2**16 and key.is_integer() for key in self.keys):
            return None
        outcomes = np.full(int(max(self.keys, default=0)) + 2, np.nan)
        outcomes[list(map(int, self.keys))] = range(len(self.keys))
        return outcomes

    def of(self, values: Floats) -> Floats:
        """Each value's outcome; NaN if it is missing or was never seen."""
        edges, keys = self._arrays
        wanted = np.searchsorted(edges, values) + 0 * values if len(edges) else values  # a gap stays NaN
        if self._by_key is None:
            found = np.searchsorted(keys[:-1], wanted)
            return np.where(keys[found] == wanted, found, np.nan)
        found = np.fmax(np.fmin(wanted, len(self._by_key) - 1), -1).astype(np.intp)
        return self._by_key.take(np.where(found == wanted, found, -1))

    @property
    def cells(self) -> Cells:
        edges, keys = self._arrays
        if len(edges):
            return Cells(edges, np.append(edges, np.nextafter(edges[-1], np.inf)))
        return Cells((keys[1:-1] + keys[:-2]) / 2, keys[:-1] if self.keys else np.zeros(1))


@dataclass(frozen=True)
class Discretise(FeatureStep):
    outcomes: dict[int, Outcomes]  # by column

    @classmethod
    def learn(
        cls, dataset: Dataset, distributions: Sequence[str], spec: ModelSpec, notices: list[Notice]
    ) -> Discretise | None:
        """From the rows that have a class. None if no column is discrete."""
        discrete = [j for j, distribution in enumerate(distributions) if distribution in _RULES]
        if not discrete:
            return None
        labelled, outcomes = dataset.labels != UNLABELLED, {}
        for j in tracked(discrete):
            values = dataset.column(j)
            sample = _Sample(dataset.columns[j], values[labelled & ~np.isnan(values)], dataset.frame)
            outcomes[j] = _RULES[distributions[j]](sample, spec, notices)
        return cls(dataset.columns, outcomes)

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return tuple(
            replace(column, levels=self.outcomes[j].names) if j in self.outcomes else column
            for j, column in enumerate(self.inputs)
        )

    def apply(self, rows: Floats) -> Floats:
        columns = rows.T.copy()
        for j, outcomes in self.outcomes.items():
            columns[j] = outcomes.of(columns[j])
        return np.ascontiguousarray(columns.T)

    def on(self, dataset: Dataset) -> Dataset:
        if all(outcomes.names == self.inputs[j].levels for j, outcomes in self.outcomes.items()):
            return replace(dataset, columns=self.columns)  # text columns are already numbered from 0
        return super().on(dataset)

    def invert(self, rows: Floats) -> Floats:
        inputs = rows.copy()
        for j, outcomes in self.outcomes.items():
            inputs[:, j] = np.array([*outcomes.examples, np.nan])[np.nan_to_num(rows[:, j], nan=-1).astype(int)]
        return inputs

    def position(self, j: int) -> int | None:
        return None if j in self.outcomes else j

    def cells(self, j: int) -> Cells | None:
        return self.outcomes[j].cells if j in self.outcomes else None

    def unseen(self, rows: Floats) -> dict[int, Floats]:
        return {j: rows[np.isnan(outcomes.of(rows[:, j])), j] for j, outcomes in self.outcomes.items()}


@dataclass(frozen=True, eq=False)
class _Sample:
    column: Column
    values: Floats  # those that training has
    frame: float | None  # of a drawing


def _seen(positions: Integers) -> list[int]:
    return np.flatnonzero(np.bincount(positions)).tolist()


def _each_value(sample: _Sample, spec: ModelSpec, notices: list[Notice]) -> Outcomes:
    if (levels := sample.column.levels) is not None:
        seen = _seen(sample.values.astype(int))
        values, names = tuple(map(float, seen)), tuple(levels[at] for at in seen)
    else:
        values = tuple(np.unique(sample.values).tolist())
        names = tuple(map(number_name, values))
    return Outcomes("categorical", (), values, names, values)


def _equal_bins(sample: _Sample, spec: ModelSpec, notices: list[Notice]) -> Outcomes:
    if sample.frame:  # a drawing's bins divide its frame, so that they stay put while points are added
        low, high = -sample.frame / 2, sample.frame / 2
    elif len(sample.values):
        low, high = sample.values.min(), sample.values.max()
    else:
        low, high = 0.0, 1.0
    bounds = np.linspace(low, high, spec.bins[sample.column.name] + 1).tolist()
    edges = bounds[1:-1]
    names = [f"≤ {edges[0]:.6g}", *(f"({a:.6g}, {b:.6g}]" for a, b in pairwise(edges)), f"> {edges[-1]:.6g}"]
    seen = _seen(np.searchsorted(edges, sample.values))
    middles = tuple((bounds[at] + bounds[at + 1]) / 2 for at in seen)
    return Outcomes("bins", tuple(edges), tuple(map(float, seen)), tuple(names[at] for at in seen), middles)


def _two_sides(sample: _Sample, spec: ModelSpec, notices: list[Notice]) -> Outcomes:
    """Both outcomes are possible, even if one never occurred."""
    column, values, both = sample.column, sample.values, (0.0, 1.0)
    if column.levels is not None:
        if len(column.levels) > 2:
            wording = N_("{column} has {count} different words, so it cannot be Bernoulli. Make it categorical.")
            raise Refusal("bad-setting", wording, column=column.name, count=len(column.levels))
        return Outcomes("bernoulli", (0.5,), both, (*column.levels, "–", "–")[:2], both)

    threshold = spec.thresholds.get(column.name, 0.0 if sample.frame else None)
    if threshold is None:
        if ((values == 0) | (values == 1)).all():
            return Outcomes("bernoulli", (0.5,), both, ("0", "1"), both)
        threshold = float(values.mean())
        wording = N_(
            "{column} is not 0 and 1, so it counts as 1 above its mean, {threshold}. Set another threshold if you "
            "prefer."
        )
        notices.append(Notice("threshold", wording, column=column.name, threshold=threshold))
    below, above = values[values <= threshold], values[values > threshold]
    examples = (
        float(below.mean() if len(below) else threshold - 1),
        float(above.mean() if len(above) else threshold + 1),
    )
    return Outcomes("bernoulli", (threshold,), both, (f"≤ {threshold:.6g}", f"> {threshold:.6g}"), examples)


_RULES: dict[str, Callable[[_Sample, ModelSpec, list[Notice]], Outcomes]] = {
    "categorical": _each_value,
    "bins": _equal_bins,
    "bernoulli": _two_sides,
}

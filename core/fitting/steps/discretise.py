"""Turns a column into outcomes 0 to V − 1: each value its own, equal bins, or the two sides of a threshold."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from typing import Literal

import numpy as np

from ...arrays import Floats, Integers
from ...caching import cached_property
from ...data.blocks import UNLABELLED
from ...data.dataset import Column, Dataset
from ...data.numbers import number_name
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

    @property
    def numbered(self) -> bool:
        """Whether its values are small whole numbers, as the positions of words are."""
        return not self.edges and all(0 <= key < 100 + 10 * len(self.keys) and key.is_integer() for key in self.keys)

    def code(self, values: Floats) -> Floats:
        """Each value's outcome; NaN if it is missing or was never seen."""
        edges, keys = self._arrays
        wanted = values
        if len(edges):
            wanted = np.searchsorted(edges, values) + 0 * values  # the product keeps a gap NaN
        found = np.searchsorted(keys[:-1], wanted)
        return np.where(keys[found] == wanted, found, np.nan)

    @property
    def cells(self) -> Cells:
        edges, keys = self._arrays
        if len(edges):
            return Cells(edges, np.append(edges, np.nextafter(edges[-1], np.inf)))
        seen = keys[:-1]
        midpoints = (seen[1:] + seen[:-1]) / 2
        return Cells(midpoints, seen if len(seen) else np.zeros(1))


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
        labelled = dataset.labels != UNLABELLED
        outcomes = {}
        for j in tracked(discrete):
            values = dataset.column(j)
            sample = _Sample(dataset.columns[j], values[labelled & ~np.isnan(values)], dataset.frame)
            outcomes[j] = _RULES[distributions[j]](sample, spec, notices)
        return cls(dataset.columns, outcomes)

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        columns = list(self.inputs)
        for j, outcomes in self.outcomes.items():
            columns[j] = replace(columns[j], levels=outcomes.names)
        return tuple(columns)

    @cached_property
    def _lookup(self) -> _Lookup:
        return _Lookup({j: outcomes.keys for j, outcomes in self.outcomes.items() if outcomes.numbered})

    @cached_property
    def _searched(self) -> Integers:
        return np.array(sorted(self.outcomes.keys() - set(self._lookup.columns.tolist())), int)

    def apply(self, rows: Floats) -> Floats:
        coded = rows.copy()
        coded[:, self._lookup.columns] = self._lookup.code(rows.take(self._lookup.columns, axis=1))
        searched = rows.T[self._searched]
        for at in np.flatnonzero(~np.isnan(searched).all(axis=1)).tolist():  # a map leaves most columns empty
            j = int(self._searched[at])
            coded[:, j] = self.outcomes[j].code(searched[at])
        return coded

    def on(self, dataset: Dataset) -> Dataset:
        if all(outcomes.names == self.inputs[j].levels for j, outcomes in self.outcomes.items()):
            return replace(dataset, columns=self.columns)  # text columns are already numbered from 0
        return super().on(dataset)

    def invert(self, rows: Floats) -> Floats:
        columns = list(self.outcomes)
        examples, starts = self._examples
        positions = np.fmin(rows[:, columns] + starts, len(examples) - 1)  # a gap takes the last
        inputs = rows.copy()
        inputs[:, columns] = examples[positions.astype(np.intp)]
        return inputs

    @cached_property
    def _examples(self) -> tuple[Floats, Integers]:
        """Those of every column, with a NaN after them all; and where each column's begin."""
        examples = [outcomes.examples for outcomes in self.outcomes.values()]
        sizes = np.array([len(own) for own in examples], int)
        return np.concatenate([*examples, [np.nan]]), np.cumsum(sizes) - sizes

    def position(self, j: int) -> int | None:
        return None if j in self.outcomes else j

    def cells(self, j: int) -> Cells | None:
        return self.outcomes[j].cells if j in self.outcomes else None

    def unseen(self, rows: Floats) -> dict[int, Floats]:
        lost = np.isnan(self.apply(rows)) & ~np.isnan(rows)
        return {j: rows[lost[:, j], j] for j in np.flatnonzero(lost.any(axis=0)).tolist()}


class _Lookup:
    """One table of the outcomes of all numbered columns, so that thousands of them are coded at once."""

    def __init__(self, keys: dict[int, tuple[float, ...]]) -> None:
        self.columns = np.array(list(keys), int)
        self._sizes = np.array([int(max(own, default=0)) + 1 for own in keys.values()], int)
        self._starts = np.cumsum(self._sizes) - self._sizes
        self._outcomes = np.full(self._sizes.sum() + 1, np.nan)  # the last entry is for any other value
        for start, own in zip(self._starts.tolist(), keys.values(), strict=True):
            self._outcomes[[start + int(key) for key in own]] = range(len(own))

    def code(self, values: Floats) -> Floats:
        keys = np.fmax(np.fmin(values, self._sizes - 1), 0).astype(np.intp)
        return self._outcomes.take(np.where(keys == values, keys + self._starts, -1))


@dataclass(frozen=True, eq=False)
class _Sample:
    column: Column
    values: Floats  # those that training has
    frame: float | None  # of a drawing


def _seen(positions: Integers) -> list[int]:
    return np.flatnonzero(np.bincount(positions)).tolist()


def _each_value(sample: _Sample, spec: ModelSpec, notices: list[Notice]) -> Outcomes:
    levels = sample.column.levels
    if levels is not None:
        seen = _seen(sample.values.astype(int))
        values = tuple(map(float, seen))
        names = tuple(levels[at] for at in seen)
    else:
        values = tuple(np.unique(sample.values).tolist())
        names = tuple(map(number_name, values))
    return Outcomes("categorical", (), values, names, values)


def _equal_bins(sample: _Sample, spec: ModelSpec, notices: list[Notice]) -> Outcomes:
    if sample.frame:  # a drawing's bins divide its frame, so that they stay put while points are added
        low = -sample.frame / 2
        high = sample.frame / 2
    elif len(sample.values):
        low = sample.values.min()
        high = sample.values.max()
    else:
        low = 0.0
        high = 1.0
    # In exact decimals: in floating point, an edge at 2.1 can come out just under the value 2.1.
    start = Fraction(str(float(low)))
    end = Fraction(str(float(high)))
    count = spec.bins[sample.column.name]
    bounds = [float(start + (end - start) * at / count) for at in range(count + 1)]
    edges = bounds[1:-1]
    names = [f"≤ {edges[0]:.6g}", *(f"({a:.6g}, {b:.6g}]" for a, b in pairwise(edges)), f"> {edges[-1]:.6g}"]
    seen = _seen(np.searchsorted(edges, sample.values))
    middles = tuple((bounds[at] + bounds[at + 1]) / 2 for at in seen)
    return Outcomes("bins", tuple(edges), tuple(map(float, seen)), tuple(names[at] for at in seen), middles)


def _two_sides(sample: _Sample, spec: ModelSpec, notices: list[Notice]) -> Outcomes:
    """Both outcomes are possible, even if one never occurred."""
    column = sample.column
    values = sample.values
    both = (0.0, 1.0)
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
    below = values[values <= threshold]
    above = values[values > threshold]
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

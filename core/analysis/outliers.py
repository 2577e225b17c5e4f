"""The statistics that look at single rows: their canonical scores, and how far each lies from its class."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from ..data.blocks import UNLABELLED
from ..data.dataset import Dataset
from ..data.moments import class_moments
from ..fitting.selection import chosen_features
from ..fitting.spec import ModelSpec
from ..libraries import scipy_special
from ..models.canonical import f_to_enter
from .statistics import Statistics

OUTLYING = 0.001  # the tail probability under which a row is called outlying
SKEWED = 1.0


class Distances(NamedTuple):
    """Of the rows that the statistics rest on."""

    rows: Integers  # their places in the dataset
    classes: Integers  # positions among the statistics' classes
    squares: Floats  # (x − μ)ᵀ W⁻¹ (x − μ), from the row's own class
    features: int  # the degrees of freedom of the χ² that they follow if the classes are normal with one covariance

    @property
    def limit(self) -> float:
        """The squared distance beyond which a row is outlying."""
        return float(scipy_special.chdtri(self.features, OUTLYING))

    @property
    def outlying(self) -> Integers:
        """Positions in these arrays, the furthest first."""
        far = np.flatnonzero(self.squares > self.limit)
        return far[np.argsort(-self.squares[far], kind="stable")]

    def p(self, at: Integers) -> Floats:
        return scipy_special.chdtrc(self.features, self.squares[at])

    def quantiles(self, k: int, most: int) -> Floats:
        """(n, 2): the χ² quantile and the distance of class k's rows. Of many, an even sample and the far end."""
        squares = np.sort(self.squares[self.classes == k])
        n = len(squares)
        shown = np.union1d(np.linspace(0, n - 1, most).round().astype(int), np.arange(max(0, n - most // 4), n))
        return np.column_stack([scipy_special.chdtri(self.features, 1 - (shown + 0.5) / n), squares[shown]])


def distances(statistics: Statistics) -> Distances | None:
    if statistics.within is None:
        return None
    parts = [
        (rows, classes, statistics.within.squared_distances(values - statistics.moments.means.take(classes, axis=0)))
        for rows, classes, values in _used(statistics)
    ]
    rows, classes, squares = map(np.concatenate, zip(*parts, strict=True))
    return Distances(rows, classes, squares, len(statistics.kept))


def scores(statistics: Statistics) -> Floats:
    """(N, R): of every row of the dataset, with a class or without; NaN where a row has a gap."""
    assert statistics.canonical
    batches = statistics.data.features.batches()
    return np.concatenate(
        [statistics.canonical.scores(batch.values.take(statistics.kept, axis=1)) for batch in batches]
    )


def sample(statistics: Statistics, most: int) -> tuple[Integers, Floats]:
    """The classes and the kept features of an even sample of the rows that the statistics rest on."""
    step = -(-statistics.rows // most)
    # A class that is small, or that comes round with the step, would be missed by every step-th row of all.
    parts = [
        (classes[at], values[at])
        for _rows, classes, values in _used(statistics)
        for at in [np.argsort(classes.astype(np.int16), kind="stable")[::step]]
    ]
    classes, values = map(np.concatenate, zip(*parts, strict=True))
    return classes, values


def helped_by_a_log(statistics: Statistics) -> list[str]:
    """The columns that are positive, and skewed within the classes, and less than half as skewed as logarithms."""
    classes, values = sample(statistics, 20_000)
    blocks, found = statistics.data.features.blocks, []
    for at, j in enumerate(statistics.kept):
        if statistics.data.sources[j] == (name := statistics.features[j]) and values[:, at].min() > 0:
            skew = _skewness(values[:, at], classes)
            helped = skew > SKEWED and abs(_skewness(np.log(values[:, at]), classes)) < skew / 2
            if helped and not any((block.values[:, j] <= 0).any() for block in blocks):
                found.append(name)
    return found


def _skewness(values: Floats, classes: Integers) -> float:
    residuals = values - (np.bincount(classes, values) / np.maximum(np.bincount(classes), 1))[classes]
    spread = residuals.std()
    return float(np.mean((residuals / spread) ** 3)) if spread > 0 else 0.0


def _used(statistics: Statistics) -> Iterator[tuple[Integers, Integers, Floats]]:
    """In batches: the places, classes and kept features of the complete rows that have a class."""
    features = statistics.data.features
    positions = np.full(len(features.classes) + 1, UNLABELLED)
    positions[statistics.data.members] = range(len(statistics.classes))
    start = 0
    for batch in features.batches():
        classes, values = positions[batch.labels], batch.values
        used = np.flatnonzero((classes != UNLABELLED) & (batch.complete is None or batch.complete))
        if len(used) < len(values) or len(statistics.kept) < values.shape[1]:
            values = values[used].take(statistics.kept, axis=1)
        yield start + used, classes[used], values
        start += len(batch)


# The pair of features that a table is first shown on.

MOST_VALUES = 500_000  # a sample of the rows is enough to choose a view


def informative_axes(dataset: Dataset, spec: ModelSpec) -> tuple[str, ...]:
    """The feature with the greatest F, and the one that adds most to it. Nothing if there is no choice to make."""
    numeric = [j for j in chosen_features(dataset, spec) if dataset.columns[j].numeric]
    if len(numeric) <= 2:
        return ()
    count = min(len(dataset), max(MOST_VALUES // len(dataset.columns), 100), 5000)
    rows = np.sort(np.random.default_rng(0).choice(len(dataset), count, replace=False))
    sample = dataset.with_rows(dataset.rows(rows), dataset.labels[rows])
    usable = [j for j in numeric if np.isnan(sample.column(j)).mean() < 0.25]
    if len(usable) < 2:
        return ()
    moments = class_moments(sample.select(usable), "residuals")
    moments = moments.of_classes(np.flatnonzero(moments.counts).tolist())
    if not (2 <= len(moments.counts) < moments.counts.sum() - 1 and abs(moments.means).max() < 1e100):
        return ()
    pair: list[int] = []
    with np.errstate(all="ignore"):  # values too large to square are the fit's to refuse
        while len(pair) < 2 and np.isfinite((f := f_to_enter(moments, pair)).max()):
            pair.append(int(f.argmax()))
    return tuple(dataset.columns[usable[at]].name for at in pair) if len(pair) == 2 else ()

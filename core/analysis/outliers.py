"""The statistics that look at single rows: their canonical scores, and how far each lies from its class."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from ..data.blocks import UNLABELLED
from ..libraries import scipy_special
from ..models.densities.density import ATYPICAL
from ..models.densities.normal import estimated_normals
from .statistics import Statistics

SKEWED = 1.0  # the skewness above which a logarithm is tried


class Distances(NamedTuple):
    """Of the rows that the statistics rest on."""

    rows: Integers  # their places in the dataset
    classes: Integers  # positions among the statistics' classes
    squares: Floats  # (x − μ)ᵀ W⁻¹ (x − μ), from the row's own class
    features: int  # the degrees of freedom of the χ² that they follow if the classes are normal with one covariance
    left_out: Floats  # the squared distance under a mean and a W that have not seen the row; NaN if too few are left
    typicality: Floats  # the tail of F beyond that, if the row may be outlying or is its class's furthest; else NaN

    @property
    def outlying(self) -> Integers:
        """Positions in these arrays, the least typical first."""
        far = np.flatnonzero(self.typicality < ATYPICAL)
        return far[np.lexsort((-self.left_out[far], self.typicality[far]))]

    def quantiles(self, k: int, most: int) -> Floats:
        """(n, 2): the χ² quantile and the distance of class k's rows. Of many, an even sample and the far end."""
        squares = np.sort(self.squares[self.classes == k])
        n = len(squares)
        even_sample = np.linspace(0, n - 1, most).round().astype(int)
        far_end = np.arange(max(0, n - most // 4), n)
        shown = np.union1d(even_sample, far_end)
        expected = scipy_special.chdtri(self.features, 1 - (shown + 0.5) / n)
        return np.column_stack([expected, squares[shown]])


def distances(statistics: Statistics) -> Distances | None:
    """Each row's Mahalanobis distance from the mean of its class. None if W is singular."""
    if statistics.within is None:
        return None
    batches = []
    for rows, classes, values in _complete_rows(statistics):
        residuals = values - statistics.moments.means.take(classes, axis=0)
        batches.append((rows, classes, statistics.within.squared_distances(residuals)))
    rows, classes, squares = map(np.concatenate, zip(*batches, strict=True))

    moments = statistics.moments
    normals = estimated_normals(moments.means, [statistics.within], moments.counts.tolist(), shared=True, ddof=1)
    left_out = np.empty(len(rows))
    typicality = np.full(len(rows), np.nan)
    D = len(statistics.kept)
    # The tail of F is slow to work out, and never under half of χ²'s, so no row that is nearer than this is outlying.
    suspect = scipy_special.chdtri(D, 2 * ATYPICAL)
    for k, normal in enumerate(normals):
        own = np.flatnonzero(classes == k)
        unseen = normal.left_out_squares(squares[own])
        left_out[own] = unseen
        far = own[unseen >= min(suspect, unseen.max())]
        if len(far):
            typicality[far] = normal.without_a_row().tail_beyond(left_out[far], D)
    return Distances(rows, classes, squares, D, left_out, typicality)


def scores(statistics: Statistics) -> Floats:
    """(N, R): the canonical scores of every row, with a class or without; NaN where a row has a gap."""
    assert statistics.canonical
    batches = []
    for batch in statistics.data.features.batches():
        values = batch.values.take(statistics.kept, axis=1)
        batches.append(statistics.canonical.scores(values))
    return np.concatenate(batches)


def sample(statistics: Statistics, most: int) -> tuple[Integers, Floats]:
    """The classes and the kept features of an even sample of the rows that the statistics rest on."""
    step = math.ceil(statistics.rows / most)
    batches = []
    for _rows, classes, values in _complete_rows(statistics):
        # The rows are first sorted by class. Otherwise a class that recurs with the step could be missed.
        taken = np.argsort(classes.astype(np.int16), kind="stable")[::step]
        batches.append((classes[taken], values[taken]))
    classes, values = map(np.concatenate, zip(*batches, strict=True))
    return classes, values


def helped_by_a_log(statistics: Statistics) -> list[str]:
    """The columns that are positive, and skewed within the classes, and less than half as skewed as logarithms."""
    classes, values = sample(statistics, 20_000)
    blocks = statistics.data.features.blocks
    names = []
    for at, j in enumerate(statistics.kept):
        name = statistics.features[j]
        column = values[:, at]
        is_derived = statistics.data.sources[j] != name
        if is_derived or column.min() <= 0:
            continue
        skewness = _skewness(column, classes)
        helped = skewness > SKEWED and abs(_skewness(np.log(column), classes)) < skewness / 2
        if helped and not any((block.values[:, j] <= 0).any() for block in blocks):
            names.append(name)
    return names


def _skewness(values: Floats, classes: Integers) -> float:
    """Of the values about the means of their classes."""
    means = np.bincount(classes, values) / np.maximum(np.bincount(classes), 1)
    residuals = values - means[classes]
    deviation = residuals.std()
    return float(np.mean((residuals / deviation) ** 3)) if deviation > 0 else 0.0


def _complete_rows(statistics: Statistics) -> Iterator[tuple[Integers, Integers, Floats]]:
    """In batches: the places, classes and kept features of the complete rows that have a class."""
    features = statistics.data.features
    positions = np.full(len(features.classes) + 1, UNLABELLED)
    positions[statistics.data.members] = range(len(statistics.classes))
    start = 0
    for batch in features.batches():
        classes = positions[batch.labels]
        is_used = classes != UNLABELLED
        if batch.complete is not None:
            is_used &= batch.complete
        used = np.flatnonzero(is_used)
        values = batch.values
        if len(used) < len(values) or len(statistics.kept) < values.shape[1]:
            values = values[used].take(statistics.kept, axis=1)
        yield start + used, classes[used], values
        start += len(batch)

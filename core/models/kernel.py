"""Kernel density estimates: no shape is assumed, and each class is a Gaussian bump on each of its rows.

    h_kd = bandwidth · s_kd · n_k^(−1/(D+4))

s_kd is class k's unbiased standard deviation along feature d. With a bandwidth of 1 this is Scott's rule.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arrays import Floats
from ..data.moments import Detail
from ..progress import tracked
from .bayes import Bayes
from .classifier import Size, TooManyBumps, Training, UnusableBandwidth, weighted_rows
from .covariance import Covariance
from .densities.density import Density
from .densities.kernel import KernelColumns, KernelDensity
from .options import Columns, Number, Settings

BANDWIDTH = Number(
    "bandwidth",
    "Bandwidth",
    1.0,
    above_low=True,
    slider=(0.05, 20),
    candidates=(0.125, 0.25, 0.35, 0.5, 0.7, 1.0, 1.4, 2.0, 3.0, 5.0),
)
KERNEL = Columns("kernel", "Columns with a kernel density")
COLUMN_BANDWIDTH = replace(BANDWIDTH, applies=lambda spec: bool(spec.kernel))  # as naive Bayes takes it

PAIRS_IN_A_FRAME = 1_500_000  # of a row and a bump
KERNEL_ROWS = 20_000  # every row is compared with every other
KERNEL_CELLS = 5_000_000  # rows × features, which a model file holds
COLUMN_PAIRS = 2 * 10**9  # rows² × kernel columns


def estimate(rows: Floats, weights: Floats, bandwidth: float, spread: Floats) -> KernelDensity:
    """One class's density. Along a feature in which its rows do not vary, s is the spread r."""
    n = max(weights.sum(), 1.0)
    D = rows.shape[1]
    centred = rows - rows[0]  # equal values then have a variance of exactly zero
    centred -= weights @ centred / weights.sum()
    s = np.sqrt(weights @ centred**2 / (n - 1)) if n > 1 else np.zeros(D)
    h = bandwidth * np.where(s > 0, s, spread) * n ** (-1 / (D + 4))
    if not ((h > 1e-153) & (h < 1e153)).all():  # h² must be a float
        raise UnusableBandwidth(bandwidth)
    return KernelDensity(rows, Covariance(h**2, repaired=not s.all()), weights)


@dataclass(frozen=True, eq=False)
class Kernel(Bayes):
    name = "kernel"
    title = "Kernel density"
    options = (BANDWIDTH, *Bayes.options)

    densities: tuple[KernelDensity, ...]

    @classmethod
    def fit(cls, training: Training) -> Self:
        counts = training.moments.counts
        D = len(training.spread)
        _check_rows(int(counts.sum()), D, KERNEL_CELLS // D)
        rows, labels = training.arrays()
        densities = []
        for k, n in enumerate(counts):
            densities.append(estimate(rows[labels == k], np.ones(n), training.spec.bandwidth, training.spread))
        return cls(training.priors, tuple(densities))

    def log_densities(self, rows: Floats) -> Floats:
        return np.array([density.log_pdf_with_gaps(rows) for density in tracked(self.densities)]).T

    def log_likelihoods(self, training: Training) -> Floats:
        return np.array([density.log_likelihood for density in tracked(self.densities)])

    @classmethod
    def detail(cls, spec: Settings) -> Detail:
        return "diagonal"

    @classmethod
    def holds_rows(cls, spec: Settings) -> bool:
        return True

    @classmethod
    def suits(cls, spec: Settings, size: Size) -> bool:
        """With few enough features for a row to have near neighbours, and few enough rows to be quick."""
        return size.features <= 10 and size.rows <= 5000

    @classmethod
    def cost(cls, spec: Settings, size: Size) -> float:
        return size.rows**2 * (1 + size.features / 50) / PAIRS_IN_A_FRAME


def kernel_columns(training: Training, group: list[int]) -> Sequence[Density]:
    """For naive Bayes: each class's density of each of these features, from the values that it has."""
    _check_rows(round(training.moments.counts.sum()), len(group), math.isqrt(COLUMN_PAIRS // len(group)))
    rows, labels, weights = weighted_rows(training, group)
    usable = ~np.isnan(rows) & (weights > 1e-100)[:, None]
    densities = []
    for k in tracked(range(len(training.classes))):
        own = usable & (labels == k)[:, None]
        borrowed = ~own.any(axis=0)  # where the class has no value, those of all classes stand in
        columns = []
        for at, j in enumerate(group):
            used = usable[:, at] if borrowed[at] else own[:, at]
            values, places = np.unique(rows[used, at], return_inverse=True)  # equal values share a bump
            totals = np.bincount(places, weights[used]).astype(float)
            columns.append(estimate(values[:, None], totals, training.spec.bandwidth, training.spread[[j]]))
        densities.append(KernelColumns(tuple(columns), tuple(borrowed.tolist())))
    return densities


def kernel_columns_cost(spec: Settings, size: Size) -> float:
    """As `Classifier.cost`. A pattern may stand for every feature."""
    has_pattern = any("*" in name for name in spec.kernel)
    columns = size.features if has_pattern else len(spec.kernel)
    return size.rows**2 * columns / PAIRS_IN_A_FRAME


def _check_rows(rows: int, features: int, limit: int) -> None:
    limit = min(limit, KERNEL_ROWS)
    if rows > limit:
        raise TooManyBumps(rows, features, limit)

"""The pair of features that a table is first shown on."""

from __future__ import annotations

import numpy as np

from ..data.dataset import Dataset
from ..data.moments import class_moments
from ..fitting.selection import chosen_features
from ..fitting.spec import ModelSpec
from ..models.canonical import f_to_enter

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
    enough_rows = 2 <= len(moments.counts) < moments.counts.sum() - 1
    if not (enough_rows and abs(moments.means).max() < 1e100):
        return ()
    pair: list[int] = []
    with np.errstate(all="ignore"):  # the fit will refuse values that are too large to square
        while len(pair) < 2:
            f = f_to_enter(moments, pair)
            if not np.isfinite(f.max()):
                return ()
            pair.append(int(f.argmax()))
    return tuple(dataset.columns[usable[at]].name for at in pair)

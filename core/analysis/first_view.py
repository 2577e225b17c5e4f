"""How a table is first shown: on which plane, and with which layers."""

from __future__ import annotations

import numpy as np

from ..data.dataset import Dataset
from ..data.moments import class_moments
from ..fitting.selection import chosen_features
from ..fitting.spec import ModelSpec
from ..models.canonical import f_to_enter
from .document import Layer, View

MOST_VALUES = 500_000  # a sample of the rows is enough to choose a view
FEW_CLASSES = 5  # the ellipses of more, and the rings round their errors, hide the points
FEW_FEATURES = 7  # of more, any two show too little


def first_view(dataset: Dataset, spec: ModelSpec) -> View:
    """The two best features; or Fisher's plane, if there are many classes or features."""
    classes = np.count_nonzero(dataset.counts)
    columns = [dataset.columns[j] for j in chosen_features(dataset, spec)]
    numeric = sum(column.numeric for column in columns)
    many = classes > FEW_CLASSES or numeric > FEW_FEATURES
    mostly_numbers = numeric > 2 and not spec.classifier.distributions  # else the plane would leave out the words
    fisher = bool(many and mostly_numbers)

    hidden: set[Layer] = set(View().hidden)
    if classes > 2:
        hidden.add("arrow")  # w belongs to one pair of classes
    if classes > FEW_CLASSES:
        hidden.update(("ellipses", "errors"))
    return View(axes=informative_axes(dataset, spec), fisher=fisher, loadings=not fisher, hidden=frozenset(hidden))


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

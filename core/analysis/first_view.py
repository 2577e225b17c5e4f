"""How a table is first shown: on which plane, and with which layers."""

from __future__ import annotations

import numpy as np

from ..data.dataset import Dataset
from ..data.moments import Moments, class_moments
from ..fitting.selection import chosen_features
from ..fitting.spec import ModelSpec
from ..models.canonical import f_to_enter
from .document import Layer, View

MOST_VALUES = 500_000  # a sample of the rows is enough to choose a view
MOST_PARTNERS = 8
FEW_CLASSES = 5  # the ellipses of more, and the rings round their errors, hide the points
FEW_FEATURES = 7  # of more, any two show too little


def first_view(dataset: Dataset, spec: ModelSpec) -> View:
    """The two best features; or Fisher's plane, if there are many classes or features. Pictures open as such."""
    classes = np.count_nonzero(dataset.counts)
    columns = [dataset.columns[j] for j in chosen_features(dataset, spec)]
    numeric = sum(column.numeric for column in columns)
    many = classes > FEW_CLASSES or numeric > FEW_FEATURES
    mostly_numbers = numeric > 2 and not spec.classifier.distributions  # else the plane would leave out the words
    enough_rows = dataset.counts.sum() >= 2 * numeric  # with fewer, it shrinks every class to a dot
    fisher = bool(many and mostly_numbers and enough_rows)

    hidden: set[Layer] = set(View().hidden)
    if classes > 2:
        hidden.add("arrow")  # w belongs to one pair of classes
    if classes > FEW_CLASSES:
        hidden.update(("ellipses", "errors"))
    principal = bool(spec.pca)
    return View(
        axes=informative_axes(dataset, spec),
        fisher=fisher and not principal,
        principal=principal,
        loadings=not (fisher or principal),
        hidden=frozenset(hidden),
        sheet="samples" if dataset.picture else None,
    )


def informative_axes(dataset: Dataset, spec: ModelSpec) -> tuple[str, ...]:
    """The feature with the greatest F, and the one beside which the classes overlap least. () if there is no choice."""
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
    with np.errstate(all="ignore"):  # the fit will refuse values that are too large to square
        first = _best_to_enter(moments, [])[:1]
        partners = _best_to_enter(moments, first) if first else []
        if not partners:
            return ()
        second = min(partners, key=lambda j: _overlap(moments.of_columns([*first, j])))
    return tuple(dataset.columns[usable[at]].name for at in (*first, second))


def _best_to_enter(moments: Moments, inside: list[int]) -> list[int]:
    """The few features with the greatest F, given those inside; the greatest first."""
    f = f_to_enter(moments, inside)
    return [j for j in np.argsort(-f, kind="stable")[:MOST_PARTNERS].tolist() if np.isfinite(f[j])]


def _overlap(moments: Moments) -> float:
    """Bhattacharyya's bound on LDA's errors, summed over the pairs of classes: Σ √(nₖ nₗ) exp(−d²/8).

    F alone would favour a feature that moves one class still further from two that overlap.
    """
    assert moments.residuals is not None
    standard = moments.residuals / moments.deviations
    covariance = standard.T @ standard / len(standard)
    means = moments.means / moments.deviations
    k, other = np.triu_indices(len(means), 1)
    gaps = means[k] - means[other]
    squared_distances = (gaps @ np.linalg.pinv(covariance) * gaps).sum(axis=1)
    return float(np.sqrt(moments.counts[k] * moments.counts[other]) @ np.exp(-squared_distances / 8))

"""How typical each training row is of its own class, judged by a fit that has not seen it.

A wild row drags its class's mean towards itself and widens the covariance, so a fit that includes it can hide it.
"""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Integers
from ..data.blocks import UNLABELLED
from ..data.dataset import Dataset
from ..fitting.late import fitting
from ..fitting.model import Model
from ..fitting.selection import for_inputs
from ..language import N_
from ..models.densities.density import ATYPICAL
from ..models.densities.normal import EstimatedNormal, Normal
from ..models.tails import chi2_tail
from ..notices import Notice, Refusal, Remedy
from ..progress import tracked
from .analysis import Analysis

FOLDS = 10  # fits, where there is no closed form
MOST_NAMED = 5  # rows in a notice


class LeftOut(NamedTuple):
    """For every row of the dataset. Both are NaN for a row that has none of the model's classes, or too few peers."""

    typicality: Floats
    squares: Floats  # the squared Mahalanobis distance from its class; NaN unless the class is a Gaussian

    @classmethod
    def unknown(cls, rows: int) -> LeftOut:
        return cls(np.full(rows, np.nan), np.full(rows, np.nan))

    @property
    def outlying(self) -> Integers:
        """The rows whose typicality is under 0.001, the least typical first."""
        far = np.flatnonzero(self.typicality < ATYPICAL)
        return far[np.argsort(self.typicality[far], kind="stable")]


def has_closed_form(model: Model) -> bool:
    """Whether `left_out_typicality` needs no further fit."""
    return model.has_typicality and all(isinstance(normal, EstimatedNormal) for normal in model.yardsticks)


def left_out_typicality(model: Model, dataset: Dataset) -> LeftOut:
    """`model` is the fit to `dataset`, and has typicality. Without a closed form, a tenth is left out at a time."""
    if not has_closed_form(model):
        return _by_folds(model, dataset)
    result = _distances_by_formula(model, dataset)
    _add_typicality(model, dataset, result, ~np.isnan(result.squares))
    return result


def outlier_notices(analysis: Analysis) -> list[Notice]:
    """Names a table's rows that are too far out for chance, which alone puts one row in 1,000 under 0.001."""
    model = analysis.model
    if analysis.document.is_made_up or model is None or not has_closed_form(model):
        return []
    if outlier_notices not in analysis.memo:
        analysis.memo[outlier_notices] = _beyond_chance(model, analysis.document.dataset)
    far = analysis.memo[outlier_notices]
    if not len(far):
        return []
    wording = N_("Row {rows} is outlying: it lies far from the rest of its class. Check it for a mistake.")
    if len(far) > 1:
        wording = N_("Grossly outlying rows, far from the rest of their class: {count}. The furthest are {rows}.")
    notice = Notice("outlying-rows", wording, count=len(far), rows=[str(row + 1) for row in far[:MOST_NAMED]])
    if len(far) <= MOST_NAMED:  # more are no slips, but a sign that the classes are not normal
        notice.remedies += (Remedy(Notice("", N_("Leave out of the fit")), {}, rows=tuple(far.tolist())),)
    return [notice]


def _beyond_chance(model: Model, dataset: Dataset) -> Integers:
    """The outlying rows that stay under 0.001 / N even if their class is wider than the model says."""
    level = ATYPICAL / sum(model.counts)
    D = len(model.pipeline.kept_names)
    found = _distances_by_formula(model, dataset)
    # Hotelling's tail is slow to work out, and never under half of χ²'s, which clears nearly every row.
    suspects = chi2_tail(D, found.squares) / 2 < level
    if suspects.any():
        _add_typicality(model, dataset, found, suspects)
    outlying = found.outlying
    if not len(outlying):
        return outlying
    chances = found.typicality[outlying]
    for name, normal in zip(model.classes, model.yardsticks, strict=True):
        assert isinstance(normal, EstimatedNormal)
        measured = (dataset.labels == dataset.class_names.index(name)) & ~np.isnan(found.squares)
        own = measured[outlying]
        if own.any():
            squares = found.squares[outlying[own]]
            mean_of_others = (found.squares[measured].sum() - squares) / (normal.n - 1)  # about D if the model is right
            widening = np.maximum(mean_of_others / D, 1.0)
            chances[own] = normal.without_a_row().tail_beyond(squares / widening, D)
    return outlying[chances < level]


def _distances_by_formula(model: Model, dataset: Dataset) -> LeftOut:
    """The d² of the rows that were fitted, and the typicality of those that a gap kept out of the fit."""
    result = LeftOut.unknown(len(dataset))
    columns = dataset.positions(model.inputs)
    start = 0
    for batch in dataset.batches():
        here = slice(start, start + len(batch))
        features = model.pipeline.expand(batch.values.take(columns, axis=1))
        gappy = np.isnan(features).any(axis=1)
        features = model.pipeline.drop.apply(features)
        for name, normal in zip(model.classes, model.yardsticks, strict=True):
            assert isinstance(normal, EstimatedNormal)
            own = batch.labels == dataset.class_names.index(name)
            seen = own & ~gappy
            result.squares[here][seen] = normal.left_out_squares(normal.squared_distances(features[seen]))
            unseen = own & gappy
            if unseen.any():
                result.typicality[here][unseen] = normal.typicality(features[unseen])
        start += len(batch)
    return result


def _add_typicality(model: Model, dataset: Dataset, result: LeftOut, wanted: Flags) -> None:
    """Of the wanted rows, from their d²."""
    for name, normal in zip(model.classes, model.yardsticks, strict=True):
        assert isinstance(normal, EstimatedNormal)
        own = wanted & (dataset.labels == dataset.class_names.index(name))
        if own.any():
            result.typicality[own] = normal.without_a_row().tail_beyond(result.squares[own], len(normal.mean))


def _by_folds(model: Model, dataset: Dataset) -> LeftOut:
    result = LeftOut.unknown(len(dataset))
    spec = model.spec.changed(by_hand={}, tune=False, stepwise=False, sensitivity=None)
    dataset, spec = for_inputs(dataset, spec)
    labelled = np.flatnonzero(dataset.labels != UNLABELLED)
    by_class = labelled[np.argsort(dataset.labels[labelled], kind="stable")]
    for fold in tracked(range(min(FOLDS, len(by_class)))):
        held = np.sort(by_class[fold::FOLDS])
        with suppress(Refusal):  # the other rows are too few to judge these
            _judge(fitting.refit(dataset.without(held), spec, lone_class=True), dataset, held, result)
    return result


def _judge(model: Model, dataset: Dataset, held: Integers, result: LeftOut) -> None:
    features = model.pipeline.encode(dataset.rows(held).take(dataset.positions(model.inputs), axis=1))
    complete = ~np.isnan(features).any(axis=1)
    for name, yardstick in zip(model.classes, model.yardsticks, strict=True):
        own = dataset.labels[held] == dataset.class_names.index(name)
        result.typicality[held[own]] = yardstick.typicality(features[own])
        if isinstance(yardstick, Normal):
            result.squares[held[own & complete]] = yardstick.squared_distances(features[own & complete])

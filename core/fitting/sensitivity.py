"""Sets the threshold that reaches a sensitivity, by cross-validation on the training rows.

It is part of the fit, so each fold of an evaluation sets its own, and never sees the rows that it is judged on.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..data.dataset import Dataset
from ..language import N_
from ..notices import Notice, Refusal
from ..progress import tracked
from .folds import INNER_FOLDS, INNER_SEED, groups_of, rows_of_folds
from .losses import threshold_costs
from .model import Model
from .selection import for_inputs
from .spec import ModelSpec

Fit = Callable[[Dataset, ModelSpec], Model]
NO_POSITIVE = N_("A sensitivity is of one class. Name the class that must be found (--positive): {classes}.")
REACH = 30.0  # in log odds; beyond it, a posterior cannot be told from 1


def fit_for_sensitivity(dataset: Dataset, spec: ModelSpec, fit: Fit) -> Model:
    if spec.positive is None:
        raise _refusal(NO_POSITIVE, classes=spec.classes or dataset.class_names)
    plain = spec.changed(sensitivity=None, costs={})
    model = fit(dataset, plain)
    if len(model.classes) != 2 or model.decision.by_risk or spec.positive not in model.classes:
        raise _refusal(N_("A sensitivity needs two classes, one of them the positive one, and no loss table."))
    if model.tuning:
        plain = plain.changed(**model.tuning.chosen.settings, tune=False)
    positive, negative = (model.classes[k] for k in model.pair)
    positives, negatives = _held_out_log_odds(dataset, plain, fit, positive, negative)
    level = level_for(spec.sensitivity, positives, negatives, positive)
    costs = threshold_costs(positive, negative, level)
    return replace(model, spec=model.spec.changed(sensitivity=spec.sensitivity, costs=costs))


def _held_out_log_odds(
    dataset: Dataset, spec: ModelSpec, fit: Fit, positive: str, negative: str
) -> tuple[Floats, Floats]:
    """The z of the positive class's rows and of the other's, each from a fit that has not seen the row."""
    dataset, spec = for_inputs(dataset, spec.changed(by_hand={}))
    groups = groups_of(dataset, spec)
    z = np.full(len(dataset), np.nan)
    for held in tracked(rows_of_folds(groups.folds(INNER_FOLDS, INNER_SEED))):
        try:
            model = fit(dataset.without(groups.with_their_groups(held)), spec)
        except Refusal:
            continue
        if len(model.classes) == 2:
            inputs = dataset.rows(held).take(dataset.positions(model.inputs), axis=1)
            scores = model.scores(inputs)
            with np.errstate(invalid="ignore"):
                z[held] = scores[:, model.classes.index(positive)] - scores[:, model.classes.index(negative)]
    answered = ~np.isnan(z)
    positives = z[answered & (groups.labels == dataset.class_names.index(positive))]
    negatives = z[answered & (groups.labels == dataset.class_names.index(negative))]
    if not (len(positives) and len(negatives)):
        raise _refusal(N_("A sensitivity needs held-out rows of both classes."))
    return positives, negatives


def level_for(sensitivity: float, positives: Floats, negatives: Floats, name: str) -> float:
    """The threshold with the fewest false alarms that finds at least this share of the positive rows, given their z."""
    needed = max(1, math.ceil(sensitivity * len(positives) - 1e-9))
    weakest = min(float(np.sort(positives)[-needed]), REACH)
    if weakest < -700:
        wording = N_("No threshold reaches that: the model rules out class {name} for some of its own rows.")
        raise _refusal(wording, name=name)
    every = np.concatenate([positives, negatives])
    next_below = every[every < weakest].max(initial=weakest - 2)
    return short_level(next_below, weakest)


def level_of(z: Floats | float) -> Floats:
    """The posterior σ(z) that has these log odds."""
    return np.exp(-np.logaddexp(0, -np.asarray(z)))


def short_level(low: float, high: float) -> float:
    """A posterior with few digits whose log odds lie between these two."""
    middle, least, most = level_of(np.array([(low + high) / 2, low, high])).tolist()
    for digits in range(1, 16):
        level = float(f"{middle:.{digits}g}")
        if least < level < most:
            return level
    return middle


def _refusal(wording: str, **values: object) -> Refusal:
    refusal = Refusal("bad-setting", wording, **values)
    refusal.notice.offering(Notice("", N_("Drop the sensitivity")), sensitivity=None)
    return refusal

"""Chooses smoothing settings by cross-validation on the training rows.

Every combination of the options' candidates gets a Brier score, the mean over held-out rows of

    Σ_k (P(C_k | x) − [the class is k])²
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats, Integers
from ..data.dataset import Dataset
from ..models.options import Number
from ..notices import Refusal
from ..progress import tracked
from .folds import stratified_folds
from .selection import for_inputs, only_chosen_classes
from .spec import ModelSpec

if TYPE_CHECKING:
    from .model import Model

    Fit = Callable[[Dataset, ModelSpec], Model]

FOLDS, SEED = 5, 0
WORST = 2.0  # the score of a row that one candidate cannot answer, though another can

Values = Mapping[str, float]  # by the option's name


@dataclass(frozen=True)
class Trial:
    settings: Values
    brier: float


@dataclass(frozen=True)
class Tuning:
    chosen: Trial
    trials: tuple[Trial, ...]  # those that could be fitted, in the order of the candidates


def run_trials(dataset: Dataset, spec: ModelSpec, fit: Fit) -> tuple[Trial, ...]:
    """None at all if no tuned setting makes a difference, or if the rows are too few to hold any out."""
    dataset, untuned = for_inputs(only_chosen_classes(dataset, spec), spec.changed(tune=False, by_hand={}))
    folds = stratified_folds(dataset.labels, FOLDS, SEED)
    held_out = [rows for fold in range(FOLDS) if len(rows := np.flatnonzero(folds == fold))]
    if not (held_out and spec.tuned):
        return ()

    def losses(held: Integers, grid: Sequence[Values]) -> list[Floats | None]:
        training, rows, truth = dataset.without(held), dataset.rows(held), dataset.labels[held]
        found: list[Floats | None] = []
        for values in tracked(grid):
            try:
                model = fit(training, untuned.changed(**values))
            except Refusal:
                found.append(None)
            else:
                inputs = rows.take(dataset.positions(model.inputs), axis=1)  # stepwise selection keeps only some
                found.append(_squared_errors(model, inputs, truth, dataset.class_names))
        return found

    def matters(option: Number) -> bool:
        """α, for one, changes nothing unless some column is counted."""
        ends = [{option.name: value} for value in (min(option.candidates), max(option.candidates))]
        low, high = losses(held_out[-1], ends)
        return low is None or high is None or not np.array_equal(low, high, equal_nan=True)

    options = [option for option in spec.tuned if matters(option)]
    if not options:
        return ()
    wide = any(option.least_if_wide for option in options) and _is_wide(dataset, untuned, options, fit)
    tried = [[value for value in o.candidates if not wide or value >= o.least_if_wide] for o in options]
    grid = [{option.name: value for option, value in zip(options, values, strict=True)} for values in product(*tried)]
    scores = _mean_losses([losses(held, grid) for held in tracked(held_out)], len(grid))
    return tuple(Trial(values, score) for values, score in zip(grid, scores.tolist(), strict=True) if score < np.inf)


def _squared_errors(model: Model, rows: Floats, truth: Integers, classes: Sequence[str]) -> Floats:
    """(n,): NaN where a row gets no answer."""
    errors = np.zeros((len(rows), len(classes)))
    errors[:, [classes.index(name) for name in model.classes]] = model.posterior(rows)  # a fold may lack a rare class
    errors[np.arange(len(rows)), truth] -= 1
    return np.square(errors).sum(axis=1)


def _mean_losses(by_fold: Sequence[Sequence[Floats | None]], candidates: int) -> Floats:
    """Infinite for a candidate that fails in a fold. A fold or a row on which all of them fail does not count."""
    totals, rows = np.zeros(candidates), 0
    for losses in by_fold:
        if fitted := [loss for loss in losses if loss is not None]:
            counted = ~np.isnan(fitted).all(axis=0)
            totals += [np.inf if loss is None else np.nan_to_num(loss[counted], nan=WORST).sum() for loss in losses]
            rows += int(counted.sum())
    return totals / rows if rows else np.full(candidates, np.inf)


def _is_wide(dataset: Dataset, spec: ModelSpec, options: Sequence[Number], fit: Fit) -> bool:
    """Whether there are fewer than 2D rows. Only a fit knows D, since columns may be coded or derived."""
    with suppress(Refusal):
        model = fit(dataset, spec.changed(**{o.name: max(o.candidates) for o in options if o.least_if_wide}))
        return sum(model.counts) < 2 * len(model.features)
    return False

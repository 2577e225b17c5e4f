"""Chooses smoothing settings, and the number of principal components, by cross-validation on the training rows.

Every combination of the options' candidates gets a Brier score, the mean over held-out rows of

    Σ_k (P(C_k | x) − [the class is k])²

The lowest wins. But with fewer than 2D rows the scores are noisy, so the fewest components and then the
strongest shrinkage win among those that are within one standard error of the lowest.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np

from ..arrays import Floats, Integers
from ..data.dataset import Dataset
from ..models.options import PCA, Number
from ..notices import Refusal
from ..progress import tracked
from .choices import Trial, Values
from .derived import source_count
from .folds import INNER_FOLDS, INNER_SEED, groups_of, rows_of_folds
from .model import Model
from .selection import chosen_features, for_inputs, only_chosen_classes
from .spec import ModelSpec

Fit = Callable[[Dataset, ModelSpec], Model]

COMPONENT_COUNTS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60)
WORST = 2.0  # the score of a row that one candidate cannot answer, though another can


def run_trials(dataset: Dataset, spec: ModelSpec, fit: Fit) -> tuple[tuple[Trial, ...], list[Trial]]:
    """The trials in the order of the candidates, and in the order of preference.

    There are none if no tuned setting makes a difference, or if the rows are too few to hold any out.
    """
    dataset, untuned = for_inputs(only_chosen_classes(dataset, spec), spec.changed(tune=False, by_hand={}))
    groups = groups_of(dataset, untuned)
    held_out = rows_of_folds(groups.folds(INNER_FOLDS, INNER_SEED))
    if not (held_out and spec.searched):
        return (), []
    counts: list[int] = []
    if spec.pca == "auto":
        D = source_count([dataset.columns[j] for j in chosen_features(dataset, untuned)], untuned)
        counts = sorted({min(count, max(D, 1)) for count in COMPONENT_COUNTS})
        untuned = untuned.changed(pca=min(2, counts[-1]))  # on which to see whether the other settings matter
        wide = dataset.counts.sum() < 2 * D
    else:
        wide = _is_wide(dataset, untuned, spec.tuned, fit)

    def losses(held: Integers, grid: Sequence[Values]) -> list[Floats | None]:
        training = dataset.without(groups.with_their_groups(held))
        rows = dataset.rows(held)
        truth = dataset.labels[held]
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
    tried = [_candidates(option, wide) for option in options]
    if counts:
        options.append(PCA)
        tried.append(counts)
    if not options:
        return (), []
    grid = [{option.name: value for option, value in zip(options, values, strict=True)} for values in product(*tried)]
    by_fold = [losses(held, grid) for held in tracked(held_out)]
    means, standard_errors = _mean_losses(by_fold, len(grid))
    scores = zip(grid, means.tolist(), standard_errors.tolist(), strict=True)
    trials = tuple(Trial(values, mean, error) for values, mean, error in scores if mean < np.inf)
    strengths = [option.name for option in options if wide and (option.least_if_wide or option is PCA)]
    return trials, _by_preference(trials, strengths)


def _candidates(option: Number, wide: bool) -> Sequence[float]:
    if wide:
        return [value for value in option.candidates if value >= option.least_if_wide]
    return option.candidates


def _by_preference(trials: Sequence[Trial], strengths: Sequence[str]) -> list[Trial]:
    """Within one standard error of the lowest score, the strongest values of these settings come first."""
    by_score = sorted(trials, key=lambda trial: trial.brier)
    if not (by_score and strengths):
        return by_score
    limit = by_score[0].brier + by_score[0].standard_error
    close = [trial for trial in by_score if trial.brier <= limit]
    close.sort(key=lambda trial: [-trial.settings[name] for name in strengths if name != PCA.name])
    if PCA.name in strengths:
        close.sort(key=lambda trial: trial.settings[PCA.name])
    return close + by_score[len(close) :]


def _squared_errors(model: Model, rows: Floats, truth: Integers, classes: Sequence[str]) -> Floats:
    """(n,): NaN where a row gets no answer."""
    errors = np.zeros((len(rows), len(classes)))
    positions = [classes.index(name) for name in model.classes]  # a fold may lack a rare class
    if model.probabilistic:
        errors[:, positions] = model.outputs_of(rows)
    else:  # it counts as sure of its answer
        errors[:, positions] = model.choices_of(rows)[:, None] == range(len(positions))
    errors[np.arange(len(rows)), truth] -= 1
    return np.square(errors).sum(axis=1)


def _mean_losses(by_fold: Sequence[Sequence[Floats | None]], candidates: int) -> tuple[Floats, Floats]:
    """Each candidate's mean and its standard error. The mean is infinite for one that fails in a fold.

    A fold or a row on which all of them fail does not count.
    """
    totals = np.zeros(candidates)
    squares = np.zeros(candidates)
    rows = 0
    for losses in by_fold:
        fitted = [loss for loss in losses if loss is not None]
        if not fitted:
            continue
        counted = ~np.isnan(fitted).all(axis=0)
        rows += int(counted.sum())
        for at, loss in enumerate(losses):
            if loss is None:
                totals[at] = np.inf
            else:
                charged = np.nan_to_num(loss[counted], nan=WORST)
                totals[at] += charged.sum()
                squares[at] += np.square(charged).sum()
    if not rows:
        return np.full(candidates, np.inf), squares
    means = totals / rows
    variances = np.maximum(squares - rows * means**2, 0) / max(rows - 1, 1)
    return means, np.sqrt(variances / rows)


def _is_wide(dataset: Dataset, spec: ModelSpec, options: Sequence[Number], fit: Fit) -> bool:
    """Whether there are fewer than 2D rows. Only a fit knows D, since columns may be coded or derived.

    If the rows are too many for the model, that fit says so before any trial is run.
    """
    strongest = {option.name: max(option.candidates) for option in options if option.least_if_wide}
    try:
        model = fit(dataset, spec.changed(**strongest))
    except Refusal as refusal:
        if refusal.notice.code == "too-many-rows":
            raise
        return False
    return sum(model.counts) < 2 * len(model.features)

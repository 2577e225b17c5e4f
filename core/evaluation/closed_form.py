"""Leaving one out without refitting, for the models that have a closed form for it."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, Integers
from ..data.blocks import UNLABELLED
from ..data.dataset import Dataset
from ..fitting.fit import refit
from ..fitting.model import Model
from ..fitting.spec import ModelSpec
from ..fitting.suited import equivalent
from ..models.bayes import normalised, prior_weights
from ..progress import tracked

BATCH = 8192


def left_out_scores(dataset: Dataset, spec: ModelSpec, labels: Integers, model: Model) -> Floats | None:
    """(N, K): each row's scores under a fit to all the other rows; NaN where only such a fit can tell.

    `model` is the fit of `spec` to all of `dataset`, which has only its inputs. None if there is no closed form.
    """
    if spec.tune or spec.stepwise or spec.sensitivity:
        return None
    if (twin := equivalent(spec.effective, dataset.columns)) and all(block.finite for block in dataset.blocks):
        model = refit(dataset, twin.effective)
    bayes, moments = model.bayes, model.moments
    if bayes is None or moments is None or len(model.classes) != len(np.unique(labels[labels != UNLABELLED])):
        return None
    if model.pipeline.dropped and sum(model.counts) <= len(model.features) + len(model.classes) + 1:
        return None  # with one row fewer, a fit would not look for features to set aside
    if spec.degree > 1 and any(relation.weights for relation in model.pipeline.dropped):
        return None  # far from 0 a product is a combination of the others only to rounding, which one row can change

    values = dataset.values
    scores = np.full((len(values), len(model.classes)), np.nan)
    for k in tracked(range(len(model.classes))):
        rows = np.flatnonzero(labels == dataset.class_names.index(model.classes[k]))
        with np.errstate(divide="ignore"):
            others = moments.counts - (np.arange(len(model.classes)) == k)
            log_priors = np.log(normalised(prior_weights(model.spec, model.classes, others)))
        for batch in np.array_split(rows, len(rows) // BATCH + 1):
            features = model.pipeline.expand(values[batch])
            trained = ~np.isnan(features).any(axis=1)
            logs = bayes.left_out_log_densities(model.spec, moments, k, model.pipeline.drop.apply(features[trained]))
            if logs is None:
                return None
            scores[batch[trained]] = log_priors + logs
            if not trained.all():  # the fit has not seen a row with a gap
                scores[batch[~trained]] = model.scores(values[batch[~trained]])
    scores[_sole_holders(dataset, values, labels)] = np.nan
    return scores


def _sole_holders(dataset: Dataset, values: Floats, labels: Integers) -> Integers:
    """The rows without which a text column would have a value fewer, and so other indicators."""
    found = [np.empty(0, int)]
    for j, column in enumerate(dataset.columns):
        if column.levels:
            trained = np.flatnonzero((labels != UNLABELLED) & ~np.isnan(values).any(axis=1))
            levels = values[trained, j].astype(int)
            found.append(trained[np.bincount(levels)[levels] == 1])
    return np.concatenate(found)

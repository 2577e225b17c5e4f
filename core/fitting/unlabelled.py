"""Learning from rows without a class too, by EM over any generative model.

    E:  each such row is shared among the classes by its posterior
    M:  the model's own fit, to the labelled rows and those shares

This maximises Σ ln P(C_y) p(x | C_y) over the labelled rows, plus Σ ln p(x) over the rest.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from ..data.blocks import UNLABELLED
from ..data.moments import Moments
from ..language import N_
from ..models.bayes import Bayes, as_bayes
from ..models.classifier import Classifier
from ..models.densities.mixture import log_sum_exp
from ..notices import Notice
from ..progress import advance
from .checks import estimated
from .training_set import TrainingSet

LEAST_GAIN = 1e-8  # for each row
MOST_STEPS = 2000
QUICK_STEPS = 2  # from a start that is nearly right


class Climb(NamedTuple):
    """A fit on EM's way."""

    bayes: Bayes
    log_likelihood: float  # what EM maximises
    shares: Floats  # (U, K): the posteriors of the rows without a class


@dataclass(frozen=True, eq=False, kw_only=True)
class WeightedTraining(TrainingSet):
    """The labelled rows, and each other row once for every class, weighted by its share."""

    unlabelled: Floats  # (U, D)
    shares: Floats  # (U, K)

    def batches(self) -> Iterator[tuple[Floats, Integers, Floats | None]]:
        yield from super().batches()
        for k, shares in enumerate(self.shares.T):
            yield self.unlabelled, np.full(len(shares), k), shares


def learn(training: TrainingSet) -> Classifier:
    """The model's fit, to the rows without a class too if the settings say so."""
    if not len(rows := unlabelled_rows(training)):
        return estimated(training)
    for step in climb(training, rows):
        last = step
    return last.bayes


def unlabelled_rows(training: TrainingSet) -> Floats:
    """(U, D): those that take part. As with a class, a row with a gap does so only under naive Bayes."""
    if not training.spec.unlabelled:
        return np.empty((0, len(training.dataset.columns)))
    rows = training.dataset.rows(np.flatnonzero(training.dataset.labels == UNLABELLED))
    gaps = np.isnan(rows)
    return rows[~(gaps.all(axis=1) if training.spec.uses_incomplete_rows else gaps.any(axis=1))]


def climb(training: TrainingSet, rows: Floats) -> Iterator[Climb]:
    """EM's fits in turn, from that to the labelled rows, or from the training's `start`."""
    start = as_bayes(training.start)
    now = expected(start or _fitted(training), training, rows)
    yield now
    # An amount that the first fit chose for itself stays, or each step would climb a different hill.
    chosen = {
        name: value for name, value in now.bayes.settings_used().items() if getattr(training.spec, name) == "auto"
    }
    training = replace(training, spec=training.spec.changed(**chosen)) if chosen else training
    least_gain, may_grow = LEAST_GAIN * (training.moments.counts.sum() + len(rows)), True
    for _ in range(QUICK_STEPS if start else MOST_STEPS):
        advance(0.0)  # a chance to cancel
        weighted = _weighted(training, rows, now)
        before, now = now, expected(_fitted(weighted), training, rows)
        yield now
        if abs(now.log_likelihood - before.log_likelihood) >= least_gain:
            continue
        if start or not may_grow:
            return
        # The labelled rows alone may have been too few for a mixture's components.
        fresh, may_grow = expected(_fitted(replace(weighted, start=None)), training, rows), False
        larger = fresh.bayes.parameter_count(training.spec) > now.bayes.parameter_count(training.spec)
        if not larger or fresh.log_likelihood <= now.log_likelihood:
            return
        yield (now := fresh)


def labelled_log_likelihoods(bayes: Bayes, training: TrainingSet) -> Floats:
    """(K,): Σ ln p(x | C) over each class's own rows, whatever else the fit has seen."""
    if not training.spec.unlabelled:
        return bayes.log_likelihoods(training)
    totals = np.zeros(len(training.members))
    for rows, labels, _ in training.batches():
        used = np.ones(len(rows), bool) if training.spec.uses_incomplete_rows else ~np.isnan(rows).any(axis=1)
        if used.any():
            logs = bayes.log_densities(rows[used])[np.arange(used.sum()), labels[used]]
            totals += np.bincount(labels[used], logs, len(totals))
    return totals


def unlabelled_notices(training: TrainingSet) -> Iterator[Notice]:
    if not training.spec.unlabelled:
        return
    present, used = len(training.dataset) - int(training.dataset.counts.sum()), len(unlabelled_rows(training))
    if not present:
        yield Notice("no-unlabelled", N_("Every row has a class, so learning from rows without one changes nothing."))
    elif used < present:
        wording = N_("Rows without a class that a missing value keeps out of training: {count} of {rows}.")
        yield Notice("incomplete-unlabelled", wording, count=present - used, rows=present)


def _fitted(training: TrainingSet) -> Bayes:
    bayes = as_bayes(estimated(training))
    assert bayes
    return bayes


def expected(bayes: Bayes, training: TrainingSet, rows: Floats) -> Climb:
    """The E step. A row or a class that is ruled out, by a count or a prior of 0, adds nothing."""
    joint = bayes.log_priors + bayes.log_densities(rows)
    evidence = log_sum_exp(joint.T)
    evidence[np.isneginf(evidence)] = 0.0
    labelled = labelled_log_likelihoods(bayes, training) + training.moments.counts * bayes.log_priors
    total = labelled[np.isfinite(labelled)].sum() + evidence.sum()
    return Climb(bayes, float(total), np.exp(joint - evidence[:, None]))


def _weighted(training: TrainingSet, rows: Floats, now: Climb) -> WeightedTraining:
    parts = {field.name: getattr(training, field.name) for field in fields(training)}
    parts |= {"moments": _with_shares(training.moments, rows, now.shares), "start": now.bayes}
    return WeightedTraining(**parts, unlabelled=rows, shares=now.shares)


def _with_shares(moments: Moments, rows: Floats, shares: Floats) -> Moments:
    """The labelled rows' moments merged with those of each class's shares, which makes the counts fractions."""
    gaps = np.isnan(rows)
    added = shares.T @ ~gaps
    present = moments.present + added
    means, scatters = moments.means.copy(), moments.scatters.copy()
    for k, weights in enumerate(shares.T):
        anchor = np.where(moments.present[k] > 0, moments.means[k], moments.centre)
        deviations = np.where(gaps, 0.0, rows - anchor)
        shift = weights @ deviations / np.maximum(present[k], 1e-300)
        means[k] = anchor + shift
        centred = np.where(gaps, 0.0, deviations - shift) * np.sqrt(weights)[:, None]
        centred = np.vstack([centred, np.sqrt(moments.present[k]) * shift])  # the labelled rows' mean is now off centre
        scatters[k % len(scatters)] += (centred**2).sum(axis=0) if scatters.ndim == 2 else centred.T @ centred
        moments = moments.with_more_residuals(k, centred)
    counts = moments.counts + shares.sum(axis=0)
    return replace(moments, counts=counts, present=present, means=means, scatters=scatters)  # type: ignore[arg-type]

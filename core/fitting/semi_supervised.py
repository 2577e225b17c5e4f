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
from ..models.densities.mixture import log_sum_exp
from ..notices import Notice
from ..progress import advance
from .checks import fit_classifier
from .training_set import TrainingSet

LEAST_GAIN = 1e-8  # for each row
MOST_STEPS = 2000
QUICK_STEPS = 2  # from a start that is nearly right


class EmState(NamedTuple):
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


def fit_by_em(training: TrainingSet, rows: Floats) -> Bayes:
    """The model's fit to the labelled rows and to these (U, D), which have no class."""
    for state in em_states(training, rows):
        bayes = state.bayes
    return bayes


def unlabelled_rows(training: TrainingSet) -> Floats:
    """(U, D): those that take part. As with a class, a row with a gap does so only under naive Bayes."""
    if not training.spec.unlabelled:
        return np.empty((0, len(training.dataset.columns)))
    rows = training.dataset.rows(np.flatnonzero(training.dataset.labels == UNLABELLED))
    gaps = np.isnan(rows)
    if training.spec.uses_incomplete_rows:
        return rows[~gaps.all(axis=1)]
    return rows[~gaps.any(axis=1)]


def em_states(training: TrainingSet, rows: Floats) -> Iterator[EmState]:
    """EM's fits in turn, from that to the labelled rows, or from the training's `start`."""
    start = as_bayes(training.start)
    state = e_step(start or _m_step(training), training, rows)
    yield state

    # An amount that the first fit chose for itself stays, or each step would maximise a different function.
    settings_used = state.bayes.settings_used()
    chosen = {name: value for name, value in settings_used.items() if getattr(training.spec, name) == "auto"}
    if chosen:
        training = replace(training, spec=training.spec.changed(**chosen))

    least_gain = LEAST_GAIN * (training.moments.counts.sum() + len(rows))
    may_restart = start is None
    for _ in range(QUICK_STEPS if start else MOST_STEPS):
        advance(0.0)  # a chance to cancel
        previous = state
        weighted = _weighted_training(training, rows, previous)
        state = e_step(_m_step(weighted), training, rows)
        yield state
        if abs(state.log_likelihood - previous.log_likelihood) >= least_gain:
            continue
        if not may_restart:
            return

        # The labelled rows alone may have been too few for a mixture's components, so it is fitted afresh once.
        may_restart = False
        fresh = e_step(_m_step(replace(weighted, start=None)), training, rows)
        larger = _component_count(fresh.bayes) > _component_count(state.bayes)
        if not larger or fresh.log_likelihood <= state.log_likelihood:
            return
        state = fresh
        yield state


def unlabelled_notices(training: TrainingSet) -> Iterator[Notice]:
    if not training.spec.unlabelled:
        return
    present = len(training.dataset) - int(training.dataset.counts.sum())
    used = len(unlabelled_rows(training))
    if not present:
        yield Notice("no-unlabelled", N_("Every row has a class, so learning from rows without one changes nothing."))
    elif used < present:
        wording = N_("Rows without a class that a missing value keeps out of training: {count} of {rows}.")
        yield Notice("incomplete-unlabelled", wording, count=present - used, rows=present)


def _component_count(bayes: Bayes) -> int:
    return sum(len(density.components()) for density in bayes.densities)


def _m_step(training: TrainingSet) -> Bayes:
    bayes = as_bayes(fit_classifier(training))
    assert bayes
    return bayes


def e_step(bayes: Bayes, training: TrainingSet, rows: Floats) -> EmState:
    """The E step. A row or a class that is ruled out, by a count or a prior of 0, adds nothing."""
    joint = bayes.log_priors + bayes.log_densities(rows)
    evidence = log_sum_exp(joint.T)
    evidence[np.isneginf(evidence)] = 0.0
    labelled = training.log_likelihoods(bayes) + training.moments.counts * bayes.log_priors
    total = labelled[np.isfinite(labelled)].sum() + evidence.sum()
    return EmState(bayes, float(total), np.exp(joint - evidence[:, None]))


def _weighted_training(training: TrainingSet, rows: Floats, state: EmState) -> WeightedTraining:
    parts = {field.name: getattr(training, field.name) for field in fields(training)}
    parts |= {"moments": _with_shares(training.moments, rows, state.shares), "start": state.bayes}
    return WeightedTraining(**parts, unlabelled=rows, shares=state.shares)


def _with_shares(moments: Moments, rows: Floats, shares: Floats) -> Moments:
    """The labelled rows' moments merged with those of each class's shares, which makes the counts fractions."""
    gaps = np.isnan(rows)
    added = shares.T @ ~gaps
    present = moments.present + added
    means = moments.means.copy()
    scatters = moments.scatters.copy()
    for k, weights in enumerate(shares.T):
        anchor = np.where(moments.present[k] > 0, moments.means[k], moments.centre)
        deviations = np.where(gaps, 0.0, rows - anchor)
        shift = weights @ deviations / np.maximum(present[k], 1e-300)
        means[k] = anchor + shift
        centred = np.where(gaps, 0.0, deviations - shift) * np.sqrt(weights)[:, None]
        centred = np.vstack(
            [centred, np.sqrt(moments.present[k]) * shift]
        )  # the labelled rows' mean is state off centre
        own = k if len(scatters) > 1 else 0  # pooled scatters are one sum
        if scatters.ndim == 2:
            scatters[own] += (centred**2).sum(axis=0)
        else:
            scatters[own] += centred.T @ centred
        moments = moments.with_more_residuals(k, centred)
    counts = moments.counts + shares.sum(axis=0)
    return replace(moments, counts=counts, present=present, means=means, scatters=scatters)  # type: ignore[arg-type]

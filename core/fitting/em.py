"""EM as the window uses it: a quick fit during a drag, and the steps of a fit one by one."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from ..data.dataset import Dataset
from ..models.bayes import Bayes
from ..models.mixture import GaussianMixture
from .fit import fit
from .fit_notices import fit_notices
from .model import Model
from .naming import resolved
from .prepare import prepare
from .spec import ModelSpec
from .training_set import TrainingSet
from .unlabelled import climb, labelled_log_likelihoods, learn, unlabelled_rows

MOST_STEPS = 200
ARRIVED = 1e-5  # in log-likelihood for each row: nearer to the fit than this, no step can be seen
NEAR = 2e-3


@dataclass(frozen=True, eq=False)
class EmStep:
    model: Model
    log_likelihood: float  # what EM maximises


def fit_from(dataset: Dataset, spec: ModelSpec, start: Model) -> Model:
    """A few steps of EM from a fit to nearly the same rows. From any other start, the fit is the fresh one.

    Settings that tuning chose for the start are kept.
    """
    wanted = spec.changed(tune=False, **start.tuning.chosen.settings) if spec.tune and start.tuning else spec
    if resolved(wanted, dataset).effective != start.spec:
        return fit(dataset, spec, lone_class=True)
    pipeline, training = prepare(dataset, start.spec, least_classes=1)
    if (tuple(training.classes), pipeline.drop.columns) != (start.classes, start.pipeline.drop.columns):
        return fit(dataset, spec, lone_class=True)
    classifier = learn(replace(training, start=start.classifier))
    model = replace(
        start,
        counts=tuple(training.moments.counts.tolist()),
        pipeline=pipeline,
        notices=(*training.notices, *fit_notices(classifier, training)),
        moments=training.moments,
    )
    return _with(model, classifier.bayes, training) if classifier.bayes else replace(model, classifier=classifier)


def em_steps(dataset: Dataset, spec: ModelSpec) -> list[EmStep]:
    """From a rough start to exactly the model that `fit` gives."""
    model = fit(dataset, spec, lone_class=True)
    training = prepare(dataset, model.spec, least_classes=1)[1]
    if len(rows := unlabelled_rows(training)):
        path = [(step.bayes, step.log_likelihood) for step in climb(training, rows)]
        steps = [EmStep(_with(model, bayes, training), total) for bayes, total in path[:-1][: MOST_STEPS - 1]]
        return [*steps, EmStep(model, path[-1][1])]
    last = EmStep(model, model.log_likelihood or 0.0)
    if isinstance(model.classifier, GaussianMixture) and model.classifier.sizes.max() > 1:
        for share in (0.15, 0.4, 0.7, 0.9):  # from too rough a start, EM may climb to another maximum
            if steps := _approach(model.classifier, training, share, last):
                return [*steps, last]
    return [last]


def _approach(mixture: GaussianMixture, training: TrainingSet, share: float, last: EmStep) -> list[EmStep]:
    """Plain steps of EM towards the fit, or none if they lead elsewhere."""
    steps, rows, gap = list[EmStep](), sum(last.model.counts), np.inf
    for bayes in islice(mixture.approach(training, share), MOST_STEPS - 1):
        model = _with(last.model, bayes, training)
        total = model.log_likelihood or 0.0
        before, gap = gap, (last.log_likelihood - total) / rows
        if gap < ARRIVED or before - gap < 1e-9:
            break
        steps.append(EmStep(model, total))
    return steps if abs(gap) < NEAR or share > 0.8 else []


def _with(model: Model, bayes: Bayes, training: TrainingSet) -> Model:
    return replace(model, classifier=bayes, log_likelihoods=tuple(labelled_log_likelihoods(bayes, training).tolist()))

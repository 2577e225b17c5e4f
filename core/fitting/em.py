"""EM as the window uses it: a quick fit during a drag, and the steps of a fit one by one."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ..data.dataset import Dataset
from ..models.bayes import Bayes
from ..models.em.history import Move
from ..models.mixture import GaussianMixture
from ..progress import tracked
from .fit import fit, learn
from .model import Model
from .naming import resolve_names
from .notices import fit_notices
from .prepare import prepare
from .semi_supervised import em_states, unlabelled_rows
from .spec import ModelSpec
from .training_set import TrainingSet

MOST_STEPS = 200
INVISIBLE = 1e-5  # a change in the log-likelihood, for each row


@dataclass(frozen=True, eq=False)
class EmStep:
    model: Model
    log_likelihood: float  # what EM maximises
    move: Move = "em"  # what led to it


def fit_from(dataset: Dataset, spec: ModelSpec, start: Model) -> Model:
    """A few steps of EM from a fit to nearly the same rows. From any other start, the fit is the fresh one.

    Settings that tuning chose for the start are kept.
    """
    wanted = spec
    if spec.searched and start.tuning:
        wanted = spec.changed(tune=False, **start.tuning.chosen.settings)
    if resolve_names(wanted, dataset).effective != start.spec:
        return fit(dataset, spec, lone_class=True)
    pipeline, training = prepare(dataset, start.spec, least_classes=1)
    if tuple(training.classes) != start.classes or pipeline.drop.columns != start.pipeline.drop.columns:
        return fit(dataset, spec, lone_class=True)
    classifier = learn(replace(training, start=start.classifier))
    model = replace(
        start,
        counts=tuple(training.moments.counts.tolist()),
        pipeline=pipeline,
        notices=(*training.notices, *fit_notices(classifier, training)),
        moments=training.moments,
    )
    if isinstance(classifier, Bayes):
        return _with_bayes(model, classifier, training)
    return replace(model, classifier=classifier)


def em_steps(dataset: Dataset, spec: ModelSpec) -> list[EmStep]:
    """The steps by which `fit` comes to its model, which is the last."""
    model = fit(dataset, spec, lone_class=True)
    _, training = prepare(dataset, model.spec, least_classes=1)
    rows = unlabelled_rows(training)
    if len(rows):
        path = [(state.bayes, state.log_likelihood) for state in em_states(training, rows)]
        _, final_log_likelihood = path.pop()
        steps = [EmStep(_with_bayes(model, bayes, training), total) for bayes, total in path[: MOST_STEPS - 1]]
        return [*steps, EmStep(model, final_log_likelihood)]
    last = EmStep(model, model.log_likelihood or 0.0)
    if isinstance(model.classifier, GaussianMixture) and model.classifier.sizes.max() > 1:
        return _search_steps(model.classifier, training, last)
    return [last]


def _search_steps(mixture: GaussianMixture, training: TrainingSet, last: EmStep) -> list[EmStep]:
    """Without those that change too little to see."""
    least_change = INVISIBLE * sum(last.model.counts)
    steps: list[EmStep] = []
    sizes: list[int] = []
    for move, bayes in tracked(mixture.search_steps(training)):
        model = _with_bayes(last.model, bayes, training)
        total = model.log_likelihood or 0.0
        if not steps or bayes.sizes.tolist() != sizes or abs(total - steps[-1].log_likelihood) >= least_change:
            steps.append(EmStep(model, total, move))
        sizes = bayes.sizes.tolist()
    if len(steps) > 1 and abs(last.log_likelihood - steps[-1].log_likelihood) < least_change:
        last = replace(last, move=steps.pop().move)
    return [*steps, last]


def _with_bayes(model: Model, bayes: Bayes, training: TrainingSet) -> Model:
    return replace(model, classifier=bayes, log_likelihoods=tuple(training.log_likelihoods(bayes).tolist()))

"""`fit`: from a dataset and settings to a model."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from ..data.blocks import NARROW
from ..data.dataset import Dataset
from ..language import N_
from ..models.bayes import as_bayes
from ..notices import Notice, Refusal
from .checks import check_costs
from .choices import Tuning
from .gaps import check_no_class_is_lost
from .losses import check_losses
from .model import Model
from .naming import resolved
from .notices import fit_notices
from .prepare import prepare
from .problems.problem import GivenProblem
from .problems.settings import fit_problem
from .selection import check_usable, chosen_features
from .sensitivity import sensitive_fit
from .spec import ModelSpec
from .steps.step import Choose
from .stepwise import stepwise_fit
from .subjects import check_group, subject_column, subject_notices
from .suited import default_model, size_of
from .tuning import run_trials
from .unlabelled import labelled_log_likelihoods, learn


def fit(dataset: Dataset | GivenProblem, spec: ModelSpec | None = None, *, lone_class: bool = False) -> Model:
    """Fits a model, or raises a `Refusal` that says why not. Unless the settings name one, it suits the table.

    With `lone_class`, a generative model accepts a single class: it has a density, if nothing to decide.
    """
    if isinstance(dataset, GivenProblem) and isinstance(spec, ModelSpec | None):
        return fit_problem(dataset, spec or ModelSpec())
    if not isinstance(dataset, Dataset) or not isinstance(spec, ModelSpec | None):
        wording = N_("fit takes a Dataset and a ModelSpec, as in fit(Dataset.from_arrays(X, y), ModelSpec()).")
        raise Refusal("wrong-arguments", wording)
    spec, notices = default_model(dataset, spec)
    spec = resolved(spec, dataset)
    check_costs(spec)
    check_losses(spec, dataset.class_names)
    check_group(dataset, spec)
    dataset.positions([*spec.named("column"), *(name for name in spec.exclude if name not in (dataset.header or ()))])
    spec = spec.effective
    subject = subject_column(dataset, spec)
    if subject is not None:
        check_usable(dataset.columns[subject])
    if spec.features is not None:
        check_no_class_is_lost(dataset, spec, chosen_features(dataset, spec))
    model = refit(dataset, spec, lone_class=lone_class)
    notices += subject_notices(dataset, spec)
    return replace(model, notices=(*notices, *model.notices)) if notices else model


def refit(dataset: Dataset, spec: ModelSpec, *, lone_class: bool = False) -> Model:
    """Fits settings that `fit` has already checked against the table, to all of its rows or to some."""
    spec = resolved(spec, dataset).effective
    if spec.sensitivity:
        return sensitive_fit(dataset, spec, partial(refit, lone_class=lone_class))
    if spec.tune:
        return _tuned_fit(dataset, spec, lone_class)
    if spec.stepwise:
        return stepwise_fit(dataset, spec, partial(refit, lone_class=lone_class))
    pipeline, training = prepare(dataset, spec, least_classes=1 if lone_class and spec.classifier.generative else 2)
    classifier = learn(training)
    bayes = as_bayes(classifier)
    return Model(
        spec=spec,
        label=dataset.label,
        classes=tuple(training.classes),
        counts=tuple(training.moments.counts.tolist()),
        pipeline=pipeline,
        classifier=classifier,
        notices=(*training.notices, *fit_notices(classifier, training)),
        originals=dataset.originals and tuple(dataset.originals[k] for k in training.members),
        moments=training.moments,
        log_likelihoods=tuple(labelled_log_likelihoods(bayes, training).tolist()) if bayes else None,
        missing=dataset.missing,
        header=dataset.header or (*dataset.names, dataset.label),
    )


def _tuned_fit(dataset: Dataset, spec: ModelSpec, lone_class: bool) -> Model:
    untuned = spec.changed(tune=False)
    trials, preferred = run_trials(dataset, spec, refit)
    for trial in preferred:
        with suppress(Refusal):  # settings that fit every fold may still fail on all the rows
            model = refit(dataset, untuned.changed(**trial.settings), lone_class=lone_class)
            return replace(model, tuning=Tuning(trial, trials))
    model = refit(dataset, untuned, lone_class=lone_class)
    if spec.tuned:
        wording = N_("Nothing was tuned: {settings} makes no difference on these rows, or too few can be held out.")
        notice = Notice("not-tuned", wording, settings=[option.name for option in spec.tuned])
    else:
        wording = N_("There is nothing to tune: this model has no smoothing setting that was not given.")
        notice = Notice("not-tuned", wording)
    return replace(model, notices=(*model.notices, notice))


def fits_in_a_frame(dataset: Dataset, spec: ModelSpec, frames: float = 1) -> bool:
    spec = resolved(spec, dataset).effective
    by_em = spec.unlabelled and dataset.counts.sum() < len(dataset)
    if spec.tuned or spec.sensitivity or by_em:  # each is many fits
        return False
    chosen = chosen_features(dataset, spec)
    columns = [dataset.columns[j] for j in chosen]
    size = size_of(dataset, columns, spec)
    width = size.features
    if spec.classifier.cost(spec, size) > frames or (spec.stepwise and width > 15):
        return False
    uncoded = all(column.numeric for column in columns) and not spec.named("column")
    if uncoded and spec.classes is None and width <= NARROW:  # the blocks keep these columns, and their moments
        unseen = Choose(dataset.columns, tuple(chosen)).rows_to_do(dataset)
        return unseen * width <= 300_000 and len(dataset.blocks) * len(dataset.classes) <= 20_000
    return len(dataset) * width <= 300_000 and width <= 100

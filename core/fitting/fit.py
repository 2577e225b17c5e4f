"""`fit`: from a dataset and settings to a model.

1. `fit` chooses a model if none is named, and checks the settings against the table.
2. `prepare` turns the columns into features, and takes each class's moments.
3. `learn` hands those to the model's own `fit`, such as `Gaussian.fit`.

Tuning, stepwise selection and a target sensitivity each run steps 2 and 3 many times, through `refit`.
"""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from ..data.blocks import FEW_COLUMNS
from ..data.dataset import Dataset
from ..language import N_
from ..models.bayes import Bayes
from ..models.classifier import Classifier
from ..notices import Notice, Refusal, one_of_each_kind
from .checks import check_costs, fit_classifier
from .choices import Tuning
from .derived import has_components_ready, source_count
from .gaps import check_no_class_is_lost
from .losses import check_losses, with_threshold_as_costs
from .model import Model
from .naming import resolve_names
from .notices import fit_notices
from .prepare import prepare
from .problems.problem import GivenProblem
from .problems.settings import fit_problem
from .redundancy import with_pixels_counted
from .selection import check_usable, chosen_features
from .semi_supervised import fit_by_em, unlabelled_rows
from .sensitivity import fit_for_sensitivity
from .spec import ModelSpec
from .steps.step import Choose
from .stepwise import stepwise_fit
from .subjects import check_group, subject_column, subject_notices
from .suited import default_model, size_of
from .training_set import TrainingSet
from .tuning import run_trials

# What can be fitted within one frame of the window
QUICK_VALUES = 300_000  # rows × features whose moments are still to be taken
QUICK_COMPONENT_VALUES = 500_000  # the same, when the rows' principal components are at hand
QUICK_MERGES = 20_000  # blocks × classes whose moments are merged
QUICK_FEATURES = 100
QUICK_STEPWISE_FEATURES = 15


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
    spec = with_threshold_as_costs(resolve_names(spec, dataset), dataset)
    _check_settings(dataset, spec)
    spec = spec.effective
    _check_columns(dataset, spec)
    model = refit(dataset, spec, lone_class=lone_class)
    if spec.none_below:
        model.check_typicality()
    notices += subject_notices(dataset, spec)
    if not notices:
        return model
    return replace(model, notices=(*notices, *model.notices))


def refit(dataset: Dataset, spec: ModelSpec, *, lone_class: bool = False) -> Model:
    """Fits settings that `fit` has already checked against the table, to all of its rows or to some."""
    spec = resolve_names(spec, dataset).effective
    if spec.sensitivity:
        return fit_for_sensitivity(dataset, spec, partial(refit, lone_class=lone_class))
    if spec.tune or spec.searched:
        return _tuned_fit(dataset, spec, lone_class)
    if spec.stepwise:
        return stepwise_fit(dataset, spec, partial(refit, lone_class=lone_class))
    return _plain_fit(dataset, spec, lone_class)


def _plain_fit(dataset: Dataset, spec: ModelSpec, lone_class: bool) -> Model:
    least_classes = 1 if lone_class and spec.classifier.generative else 2
    pipeline, training = prepare(dataset, spec, least_classes)
    classifier = learn(training)

    notices = [*training.notices, *fit_notices(classifier, training)]
    if dataset.picture:
        notices = with_pixels_counted(notices, dataset.pixels)
    log_likelihoods = None
    if isinstance(classifier, Bayes):
        log_likelihoods = tuple(training.log_likelihoods(classifier).tolist())
    originals = dataset.originals
    if originals:
        originals = tuple(originals[k] for k in training.members)
    return Model(
        spec=spec,
        label=dataset.label,
        classes=tuple(training.classes),
        counts=tuple(training.moments.counts.tolist()),
        pipeline=pipeline,
        classifier=classifier,
        notices=tuple(one_of_each_kind(notices)),
        originals=originals,
        moments=training.moments,
        log_likelihoods=log_likelihoods,
        missing=dataset.missing,
        header=dataset.header or (*dataset.names, dataset.label),
        picture=dataset.picture,
        pixels=dataset.pixels,
    )


def learn(training: TrainingSet) -> Classifier:
    """The model's own fit; or EM around it, if it is to learn from rows without a class too."""
    if training.spec.unlabelled:
        rows = unlabelled_rows(training)
        if len(rows):
            return fit_by_em(training, rows)
    return fit_classifier(training)


def _tuned_fit(dataset: Dataset, spec: ModelSpec, lone_class: bool) -> Model:
    untuned = spec.changed(tune=False)
    trials, preferred = run_trials(dataset, spec, refit)
    for trial in preferred:
        with suppress(Refusal):  # settings that fit every fold may still fail on all the rows
            model = refit(dataset, untuned.changed(**trial.settings), lone_class=lone_class)
            return replace(model, tuning=Tuning(trial, trials))
    if spec.pca == "auto":
        untuned = untuned.changed(pca=1)
    model = refit(dataset, untuned, lone_class=lone_class)
    if spec.searched:
        wording = N_("Nothing was tuned: {settings} makes no difference on these rows, or too few can be held out.")
        notice = Notice("not-tuned", wording, settings=[option.name for option in spec.searched])
    else:
        wording = N_("There is nothing to tune: this model has no smoothing setting that was not given.")
        notice = Notice("not-tuned", wording)
    return replace(model, notices=(*model.notices, notice))


def _check_settings(dataset: Dataset, spec: ModelSpec) -> None:
    """Even a setting that has no effect must name classes and columns that exist."""
    if spec.minimax:
        wording = N_("Minimax needs each class's exact error, so it is for problems. For rows, set a sensitivity.")
        raise Refusal("bad-setting", wording)
    check_costs(spec)
    check_losses(spec, dataset.class_names)
    check_group(dataset, spec)
    header = dataset.header or ()  # its columns may be excluded though they were never read
    excluded = [name for name in spec.exclude if name not in header]
    dataset.positions([*spec.named("column"), *excluded])  # refuses an unknown name


def _check_columns(dataset: Dataset, spec: ModelSpec) -> None:
    subject = subject_column(dataset, spec)
    if subject is not None:
        check_usable(dataset.columns[subject])
    if spec.features is not None:
        check_no_class_is_lost(dataset, spec, chosen_features(dataset, spec))


def fits_in_a_frame(dataset: Dataset, spec: ModelSpec, frames: float = 1) -> bool:
    """Whether the fit is quick enough for the window to wait for it."""
    spec = resolve_names(spec, dataset).effective
    by_em = spec.unlabelled and dataset.unlabelled_count > 0
    if spec.searched or spec.sensitivity or by_em:  # each is many fits
        return False
    chosen = chosen_features(dataset, spec)
    columns = [dataset.columns[j] for j in chosen]
    size = size_of(dataset, columns, spec)
    width = size.features
    if spec.classifier.cost(spec, size) > frames:
        return False
    if spec.pca and not spec.stepwise and has_components_ready(dataset, columns, spec):
        return len(dataset) * width <= QUICK_COMPONENT_VALUES and width <= QUICK_FEATURES
    if spec.pca:  # the rows must be taken apart first
        width += source_count(columns, spec)
        return len(dataset) * width <= QUICK_VALUES and width <= QUICK_FEATURES
    if spec.stepwise and width > QUICK_STEPWISE_FEATURES:
        return False
    uncoded = all(column.numeric for column in columns) and not spec.named("column")
    if uncoded and spec.classes is None and width <= FEW_COLUMNS:  # the blocks keep these columns, and their moments
        new_rows = Choose(dataset.columns, tuple(chosen)).rows_to_do(dataset)
        merges = len(dataset.blocks) * len(dataset.classes)
        return new_rows * width <= QUICK_VALUES and merges <= QUICK_MERGES
    return len(dataset) * width <= QUICK_VALUES and width <= QUICK_FEATURES

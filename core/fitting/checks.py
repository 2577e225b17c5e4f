"""What a fit refuses, in words: settings that do not suit the model or the data, and data that is too large."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .. import limits
from ..data.dataset import Dataset
from ..data.moments import Detail, Moments
from ..language import N_
from ..models.classifier import Classifier, MixtureTooWide, Size, TooManyBumps, UnusableBandwidth
from ..models.naive_bayes import NoCommonWord
from ..models.predictive import NoPredictiveBlend, NoPredictiveDensity
from ..notices import Notice, Refusal
from .spec import ModelSpec
from .steps.pipeline import Pipeline
from .steps.step import Indicators
from .training_set import TrainingSet

MATRICES = ("full", "pooled")  # the details that are D × D
MIXTURE_COMPONENTS = 10  # principal components, offered where a mixture has too many features
USE_COMPONENTS = Notice("", N_("Use principal components"))
REGULARISATIONS = (
    ("shrinkage", "auto", N_("Use shrinkage"), N_("Use shrinkage (--shrinkage auto) for so many features. {refusal}")),
    ("l2", 1.0, N_("Use a penalty"), N_("Use a penalty (--l2 1) for so many features. {refusal}")),
)


def check_costs(spec: ModelSpec) -> None:
    if "costs" not in spec.options and spec.costs:
        wording = N_("{model} gives scores, not probabilities, so it takes no costs.")
        raise Refusal("bad-setting", wording, model=spec.model)
    if "sensitivity" not in spec.options and spec.sensitivity:
        wording = N_("{model} gives scores, not probabilities, so it has no threshold to set.")
        raise Refusal("bad-setting", wording, model=spec.model)
    if "loss" not in spec.options and (spec.loss or spec.reject is not None):
        wording = N_("{model} gives scores, not probabilities, so it takes no loss table and cannot decline.")
        raise Refusal("bad-setting", wording, model=spec.model)
    if "none_below" not in spec.options and spec.none_below:
        wording = N_("{model} learns only where the boundary is, so it cannot tell that a row is like no class.")
        raise Refusal("bad-setting", wording, model=spec.model)


def check_magnitudes(moments: Moments, names: Sequence[str]) -> None:
    with np.errstate(over="ignore", invalid="ignore"):
        deviations = moments.deviations
    for name, deviation in zip(names, deviations.tolist(), strict=True):
        if deviation != 0 and not 1e-150 <= deviation < 1e150:
            wording = N_("The values of {column} are too large or too small to square. Change their unit.")
            raise Refusal("out-of-range", wording, column=name)


def needed_detail(spec: ModelSpec, dataset: Dataset, width: int) -> Detail:
    """How much of the scatter matrices the model needs, for these rows with `width` features."""
    rows = len(dataset) if spec.unlabelled else int(dataset.counts.sum())
    return spec.classifier.detail_at(spec, Size(rows, width, len(dataset.classes)))


def check_size(pipeline: Pipeline, inputs: Dataset, spec: ModelSpec) -> None:
    width = len(pipeline.features)
    detail = needed_detail(spec, inputs, width)
    try:
        limits.check_shape(len(inputs), width)
        if width > len(inputs.columns):
            limits.check_cells(len(inputs), width)
        if detail == "full":
            limits.check_covariances(width, matrices=int(np.count_nonzero(inputs.counts)))
        elif detail == "pooled":
            limits.check_covariances(width, matrices=1)
    except Refusal as refusal:
        indicators = pipeline.step(Indicators)
        if indicators is None or width < 2 * len(inputs.columns):
            refusal.notice = _with_regularisation(refusal.notice, spec, inputs, width)
            raise
        j, levels = max(indicators.levels.items(), key=lambda item: len(item[1]))
        wording = N_(
            "{column} is text with {values} different values, and this model needs a 0/1 column for each but one, "
            "which makes {count} features: too many. Leave it out (--exclude), or use naive Bayes."
        )
        name = inputs.columns[j].name
        raise Refusal(refusal.notice.code, wording, column=name, values=len(levels), count=width) from refusal


def _with_regularisation(notice: Notice, spec: ModelSpec, inputs: Dataset, width: int) -> Notice:
    """Where D × D matrices are what is too large, adds the setting under which the model does without them."""
    if width > limits.COLUMNS:
        return notice
    for name, value, title, wording in REGULARISATIONS:
        if name in spec.options and needed_detail(spec.changed(**{name: value}), inputs, width) not in MATRICES:
            return Notice(notice.code, wording, refusal=notice).offering(Notice("", title), **{name: value})
    return notice


def check_classes(inputs: Dataset, members: list[int], notices: list[Notice], least: int) -> None:
    if len(members) >= least:
        return
    gaps = next((notice for notice in notices if notice.code == "incomplete-rows"), None)
    if gaps:
        wording = N_("Fewer than two classes have complete rows. {gaps} Naive Bayes can use incomplete rows.")
        refusal = Refusal("no-complete-rows", wording, gaps=gaps)
        refusal.notice.remedies = gaps.remedies
        raise refusal
    if not members:
        raise Refusal("no-rows", N_("There are no rows with a class to learn from."))
    wording = N_(
        "Only class {name} has rows in {column}, so there is nothing to tell apart. Add another class, or choose "
        "another class column (--label)."
    )
    raise Refusal("one-class", wording, name=inputs.class_names[members[0]], column=inputs.label)


def check_settings(training: TrainingSet) -> None:
    """The settings that can be judged only against the data."""
    spec = training.spec
    if isinstance(spec.priors, dict):
        absent = [name for name in training.classes if name not in spec.priors]
        if absent:
            wording = N_("No prior is given for {names}. Give every class a weight; 0 rules a class out.")
            raise Refusal("bad-setting", wording, names=absent)
        if not any(spec.priors[name] for name in training.classes):
            raise Refusal("bad-setting", N_("Every prior is 0. Give at least one class with points a prior above 0."))
    if spec.by_hand and len(training.dataset.columns) != 2:
        raise Refusal("bad-setting", N_("A Gaussian can be set by hand only with exactly two features."))


def fit_classifier(training: TrainingSet) -> Classifier:
    """A model's own fit, with a refusal in words where it passes one of its limits."""
    try:
        return training.spec.classifier.fit(training)
    except TooManyBumps as error:
        wording = N_(
            "Kernels compare every row with every other, so the limit is {limit} rows (features: {count}), and "
            "there are {rows}. Use a sample of the rows, or a mixture."
        )
        raise Refusal("too-many-rows", wording, limit=error.limit, count=error.features, rows=error.rows) from None
    except NoCommonWord as error:
        wording = N_(
            "No word is in {count} training messages: the commonest is in {most}. Ask for fewer (--min-count)."
        )
        refusal = Refusal("no-words", wording, count=training.spec.min_count, most=error.most)
        refusal.notice.offering(Notice("", N_("Use every word")), min_count=1)
        raise refusal from None
    except NoPredictiveBlend:
        wording = N_(
            "The predictive estimator cannot blend covariances. Use a pooling of 0 or 1, or another estimator."
        )
        refusal = Refusal("bad-setting", wording)
        refusal.notice.offering(Notice("", N_("Use the unbiased estimator")), estimator="unbiased")
        raise refusal from None
    except NoPredictiveDensity as error:
        wording = N_(
            "The predictive estimator needs at least {rows} rows that spread in every direction within their classes. "
            "Add rows, or use fewer features."
        )
        if error.classes:
            wording = N_(
                "The predictive estimator needs at least {rows} rows that spread in every direction in each class, "
                "and class {names} lacks them. Add rows, or share the covariance."
            )
        refusal = Refusal("too-few-rows", wording, rows=error.least_rows, names=error.classes)
        refusal.notice.offering(Notice("", N_("Use the unbiased estimator")), estimator="unbiased")
        raise refusal from None
    except UnusableBandwidth as error:
        wording = N_("With a bandwidth of {value} the bumps are too narrow or too wide to compute. Try one nearer 1.")
        raise Refusal("bad-setting", wording, value=error.bandwidth) from None
    except MixtureTooWide as error:
        wording = N_(
            "A mixture takes at most {full} features, or {diagonal} with a diagonal covariance, and there are "
            "{count}. Use a few principal components (--pca), fewer features, or the Gaussian model."
        )
        refusal = Refusal(
            "too-many-features", wording, count=error.features, full=error.full_limit, diagonal=error.diagonal_limit
        )
        refusal.notice.offering(USE_COMPONENTS, pca=min(MIXTURE_COMPONENTS, error.full_limit))
        raise refusal from None

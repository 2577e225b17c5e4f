"""Evaluating a model on rows that it has not seen. Each fold is a whole new fit, so nothing can leak."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ... import limits
from ...arrays import Floats, Integers
from ...data.blocks import UNLABELLED
from ...data.copies import are_measured, row_hashes
from ...data.dataset import Dataset
from ...data.moments import remember_moments
from ...fitting.folds import MANY_COPIES, NO_FOLD, Groups, grouped_rows, groups_of, rows_of_folds
from ...fitting.late import fitting
from ...fitting.losses import decision_of
from ...fitting.model import Model
from ...fitting.selection import for_inputs
from ...fitting.spec import ModelSpec
from ...fitting.subjects import subject_column
from ...fitting.suited import equivalent
from ...language import N_
from ...models.bayes import normalised, prior_weights
from ...models.decision import DECLINED, NO_ANSWER
from ...notices import Notice, Refusal
from ...progress import tracked
from ..document import Document, Scheme
from .predictions import Predictions, named_positive, predict_rows, with_known_categories

BATCH = 8192  # rows
MOST_SHARED = 2**25  # values in the training rows that are kept for the next model
MOST_SHARED_FOLDS = 20

Without = Callable[[Dataset, Integers], Dataset]  # a dataset without some rows


@dataclass(frozen=True, eq=False)
class Evaluation:
    predictions: Predictions  # over the test rows, or else over all the dataset's rows
    folds: Integers | None = None  # (N,): the fold in which each row was held out, or NO_FOLD


class SharedFolds:
    """Each fold's training rows, kept while there is room, for several models that are evaluated on one table.

    The models then share the fold's moments and principal components too, which last as long as its dataset does.
    """

    def __init__(self) -> None:
        self._kept: dict[object, Dataset] = {}
        self._values = 0

    def without(self, dataset: Dataset, rows: Integers) -> Dataset:
        key = (dataset.names, rows.tobytes())
        if key in self._kept:
            return self._kept[key]
        training = dataset.without(rows)
        self._values += len(training) * len(training.columns)
        if self._values <= MOST_SHARED and len(self._kept) < MOST_SHARED_FOLDS:
            self._kept[key] = training
            remember_moments(training)
        return training


def evaluate_scheme(document: Document, scheme: Scheme, without: Without = Dataset.without) -> Evaluation:
    """Fits the document's model, and answers the rows that the scheme judges it on."""
    if document.why_no_evaluation and scheme.kind != "test":
        raise Refusal("no-rows", document.why_no_evaluation)
    dataset = document.dataset
    model = document.make_model()
    if scheme.kind == "train":
        return Evaluation(predict_rows(model, dataset))
    if scheme.kind == "test":
        if document.test is None:
            raise Refusal("no-test", N_("Choose a test file first."))
        return Evaluation(predict_test(model, dataset, document.test))

    spec = document.spec.effective
    groups = groups_of(dataset, spec)
    folds = assign_folds(groups, scheme)
    known = _scores_without_refitting(dataset, spec, groups, model) if scheme.kind == "loo" else None
    return cross_validate(dataset, spec, groups, folds, known, model.spec.costs, without)


def assign_folds(groups: Groups, scheme: Scheme) -> Integers:
    """(N,): the fold in which each row is held out, or NO_FOLD."""
    if scheme.kind == "holdout":
        folds = groups.holdout(scheme.share, scheme.seed)
        if (folds == NO_FOLD).all():
            raise groups.refusal(N_("No class has enough rows for any to be held out."))
        return folds
    count = groups.count if scheme.kind == "loo" else scheme.folds
    if count > groups.count:
        wording = N_("{folds} folds are too many: these rows make at most {most}. Use fewer folds.")
        raise groups.refusal(wording, folds=count, most=groups.count)
    return groups.folds(count, scheme.seed)


def _scores_without_refitting(dataset: Dataset, spec: ModelSpec, groups: Groups, model: Model) -> Floats | None:
    """The scores that a closed form gives for leaving one out, if there is one. `model` is the fit to all rows.

    It refuses if too many rows would still need a fit of their own.
    """
    known = None
    refits = groups.count
    if groups.ids is None:
        inputs, plain_spec = for_refitting(dataset, spec)
        if spec.by_hand:
            model = fitting.refit(inputs, plain_spec)
        known = left_out_scores(inputs, plain_spec, groups.labels, model)
    if known is not None:
        refits = int(np.isnan(known[groups.labels != UNLABELLED]).any(axis=1).sum())
    if refits > limits.LEAVE_ONE_OUT_ROWS:
        wording = N_(
            "Leaving one out refits this model once for every row, and the limit for that is {limit} rows. Use 10 "
            "folds."
        )
        raise Refusal("too-many-rows", wording, limit=limits.LEAVE_ONE_OUT_ROWS)
    return known


def cross_validate(
    dataset: Dataset,
    spec: ModelSpec,
    groups: Groups,
    folds: Integers,
    known: Floats | None = None,
    costs: dict[str, float] | None = None,
    without: Without = Dataset.without,
) -> Evaluation:
    """Answers each fold's rows with a model that is fitted to all the other rows.

    `known` (N, K) has the scores of the rows that need no fit, and NaN for the rest.
    `costs` are those of the fit to all rows, whose threshold the ROC curve marks.
    """
    remarks = (*groups.notices, *_refit_notices(spec))
    dataset, spec = for_refitting(dataset, spec)
    labels = groups.labels
    present = np.bincount(labels[labels != UNLABELLED], minlength=len(dataset.classes)) > 0
    names = [dataset.class_names[k] for k in np.flatnonzero(present)]
    decision = decision_of(spec.changed(costs=costs or spec.costs).effective, names)
    if known is None:
        scores = np.full((len(labels), len(names)), np.nan)
        chosen: Integers = np.full(len(labels), NO_ANSWER, np.int16)
    else:
        scores = known
        chosen = decision.choose(known.T)

    like_none = np.zeros(len(labels), bool)
    unscored = np.isnan(scores).any(axis=1)
    for held in tracked(rows_of_folds(np.where(unscored, folds, NO_FOLD))):
        try:
            model = fitting.refit(without(dataset, groups.with_their_groups(held)), spec)
        except Refusal as refusal:
            wording = N_("With some rows held out, the rest cannot be fitted. {reason}")
            raise groups.refusal(wording, reason=refusal.notice) from refusal
        positions = [names.index(name) for name in model.classes]
        held_rows = dataset.rows(held).take(dataset.positions(model.inputs), axis=1)
        held_scores = model.scores(held_rows)
        scores[held] = -np.inf  # a rare class may be absent from a fold
        scores[held[:, None], positions] = held_scores
        chosen[held] = np.array([*positions, DECLINED, NO_ANSWER])[model.decide(held_scores)]
        like_none[held[model.like_none(held_rows)]] = True
    chosen[like_none] = DECLINED

    position_among_present = np.cumsum(present) - 1
    truth = np.where(folds == NO_FOLD, UNLABELLED, position_among_present[labels])
    every = np.arange(len(truth))
    with np.errstate(invalid="ignore"):
        margins = scores[every, truth] - scores[every, np.maximum(chosen, 0)]
    probabilistic = spec.classifier.output == "posterior"
    positive = named_positive(spec, names)
    cross_validated = bool(folds.max() > 0)
    trained = (labels != UNLABELLED) & (cross_validated | (folds == NO_FOLD))
    predictions = Predictions(
        tuple(names),
        truth,
        chosen,
        scores.__getitem__,
        probabilistic,
        margins,
        decision,
        positive,
        remarks,
        like_none,
        commonest=int(np.bincount(position_among_present[labels[trained]]).argmax()),
        unseen=True,
        cross_validated=cross_validated,
        groups=groups.ids,
    )
    return Evaluation(predictions, folds)


def _refit_notices(spec: ModelSpec) -> Iterator[Notice]:
    if spec.effective.by_hand:
        wording = N_("Gaussians set by hand have seen every row, so hold-outs and folds judge the estimates instead.")
        yield Notice("refitted", wording)
    if spec.effective.sensitivity:
        wording = N_("The threshold was set afresh in each fold, without the rows that were held out.")
        yield Notice("threshold-in-folds", wording)


def for_refitting(dataset: Dataset, spec: ModelSpec) -> tuple[Dataset, ModelSpec]:
    """Only the columns in use, and no Gaussian that was set by hand with every row in sight."""
    return for_inputs(dataset, spec.changed(by_hand={}))


# A test file


def predict_test(model: Model, training: Dataset, test: Dataset) -> Predictions:
    """The answers to a test file, with a remark if some rows are not new to the model, or cannot be judged."""
    training = training.in_fit
    seen = _copied_rows_notice(model, training, test) or _shared_subjects_notice(model, training, test)
    remarks = [seen] if seen else []
    known = training.class_names if model.spec.classes else model.classes  # a class may be left out on purpose
    unjudged = len(test) - int(test.counts[np.isin(test.class_names, known)].sum())
    if unjudged:
        wording = N_("{count} of the {rows} test rows have none of the model's classes, so this error leaves them out.")
        remarks.append(Notice("test-not-judged", wording, count=unjudged, rows=len(test)))
    predictions = predict_rows(model, with_known_categories(test, model), training=False, remarks=tuple(remarks))
    unseen = seen is None or seen.code != "test-is-training"
    return replace(predictions, unseen=unseen, groups=_test_groups(model, training, test))


def _test_groups(model: Model, training: Dataset, test: Dataset) -> Integers | None:
    """The test file's own subjects, if it has the training table's column of them; and its own copies."""
    subject = subject_column(training, model.spec) if len(training) else None
    name = None if subject is None else training.names[subject]
    position = test.names.index(name) if name in test.names else None
    return grouped_rows(test, test.labels, position, test.positions(model.inputs)).ids


def _copied_rows_notice(model: Model, training: Dataset, test: Dataset) -> Notice | None:
    if not (len(training) and model.inputs):
        return None
    columns = training.positions(model.inputs)
    trained = row_hashes(training, columns)
    tested = row_hashes(test, test.positions(model.inputs))
    if np.array_equal(np.sort(trained), np.sort(tested)):
        wording = N_("The test file holds the training rows, so this error is no test of the model.")
        return Notice("test-is-training", wording)
    copied = int(np.isin(tested, trained).sum())
    if copied > MANY_COPIES * len(test) and are_measured(training, columns):
        wording = N_("{count} of the {rows} test rows are copies of training rows, so this error is too hopeful.")
        return Notice("test-has-copies", wording, count=copied, rows=len(test))
    return None


def _shared_subjects_notice(model: Model, training: Dataset, test: Dataset) -> Notice | None:
    subject = subject_column(training, model.spec) if len(training) else None
    if subject is None or training.names[subject] not in test.names:
        return None
    name = training.names[subject]
    shared = int(np.isin(test.column(test.names.index(name)), training.column(subject)).sum())
    if not shared:
        return None
    wording = N_("{count} of the {rows} test rows have a {column} that was trained on, so they are not new subjects.")
    return Notice("test-has-subjects", wording, count=shared, rows=len(test), column=name)


# Leaving one out without refitting, for the models that have a closed form for it


def left_out_scores(dataset: Dataset, spec: ModelSpec, labels: Integers, model: Model) -> Floats | None:
    """(N, K): each row's scores under a fit to all the other rows; NaN where only such a fit can tell.

    `model` is the fit of `spec` to all of `dataset`, which has only its inputs. None if there is no closed form.
    """
    if spec.tune or spec.pca or spec.stepwise or spec.sensitivity or spec.none_below:
        return None
    equivalent_spec = equivalent(spec.effective, dataset.columns)
    if equivalent_spec and all(block.finite for block in dataset.blocks):
        model = fitting.refit(dataset, equivalent_spec.effective)
    bayes = model.bayes
    moments = model.moments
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
    scores[_rows_with_a_unique_value(dataset, values, labels)] = np.nan
    return scores


def _rows_with_a_unique_value(dataset: Dataset, values: Floats, labels: Integers) -> Integers:
    """The rows without which a text column would have a value fewer, and so other indicators."""
    found = [np.empty(0, int)]
    for j, column in enumerate(dataset.columns):
        if column.levels:
            trained = np.flatnonzero((labels != UNLABELLED) & ~np.isnan(values).any(axis=1))
            levels = values[trained, j].astype(int)
            found.append(trained[np.bincount(levels)[levels] == 1])
    return np.concatenate(found)

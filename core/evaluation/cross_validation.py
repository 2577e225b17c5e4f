"""Evaluating a model on rows that it has not seen. Each fold is a whole new fit, so nothing can leak."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .. import limits
from ..arrays import Floats, Integers
from ..data.blocks import UNLABELLED
from ..data.dataset import Dataset
from ..document import Document, Scheme
from ..fitting.fit import fit
from ..fitting.folds import NO_FOLD, shuffled_by_class, stratified_folds
from ..fitting.losses import decision_of
from ..fitting.model import Model
from ..fitting.problem import given_model
from ..fitting.selection import chosen_labels, for_inputs
from ..fitting.spec import ModelSpec
from ..language import N_
from ..models.decision import DECLINED, NO_ANSWER
from ..notices import Notice, Refusal
from ..progress import tracked
from .predictions import Predictions, named_positive, predict_rows


@dataclass(frozen=True, eq=False)
class Evaluation:
    predictions: Predictions  # over the test rows, or else over all the dataset's rows
    folds: Integers | None = None  # (N,): the fold in which each row was held out, or NO_FOLD


def evaluate_scheme(document: Document, scheme: Scheme) -> Evaluation:
    dataset, spec = document.dataset, document.spec.effective
    if document.given and scheme.kind != "test":
        raise Refusal("no-rows", N_("A problem has no rows to judge. Its Bayes error is the error on all points."))
    model = given_model(document.given, spec) if document.given else fit(dataset, spec)
    if scheme.kind == "train":
        return Evaluation(predict_rows(model, dataset))
    if scheme.kind == "test":
        if document.test is None:
            raise Refusal("no-test", N_("Choose a test file first."))
        return Evaluation(predict_rows(model, document.test, training=False))

    folds = assign_folds(chosen_labels(dataset, spec), scheme)
    if scheme.kind == "loo":
        return leave_one_out(dataset, spec, folds, model)
    return cross_validate(dataset, spec, folds)


def leave_one_out(dataset: Dataset, spec: ModelSpec, folds: Integers, model: Model) -> Evaluation:
    """`model` is the fit to all rows. Only the rows that its closed form cannot answer, if it has one, are refitted."""
    from .closed_form import left_out_scores

    by_hand = spec.by_hand
    dataset, spec = for_refitting(dataset, spec)
    known = left_out_scores(dataset, spec, chosen_labels(dataset, spec), fit(dataset, spec) if by_hand else model)
    if len(_to_refit(folds, known)) > limits.LEAVE_ONE_OUT_ROWS:
        wording = N_(
            "Leaving one out refits this model once for every row, and the limit for that is {limit} rows. Use 10 "
            "folds."
        )
        raise Refusal("too-many-rows", wording, limit=limits.LEAVE_ONE_OUT_ROWS)
    return cross_validate(dataset, spec, folds, known)


def cross_validate(dataset: Dataset, spec: ModelSpec, folds: Integers, known: Floats | None = None) -> Evaluation:
    """Answers each fold's rows with a model that is fitted to all the other rows.

    `known` (N, K) has the scores of the rows that need no fit, and NaN for the rest.
    """
    dataset, spec = for_refitting(dataset, spec)
    labels = chosen_labels(dataset, spec)
    present = np.bincount(labels[labels != UNLABELLED], minlength=len(dataset.classes)) > 0
    names = [dataset.class_names[k] for k in np.flatnonzero(present)]
    decision = decision_of(spec.effective, names)
    scores = np.full((len(labels), len(names)), np.nan) if known is None else known
    chosen = np.full(len(labels), NO_ANSWER, np.int16) if known is None else decision.choose(known.T)
    probabilistic = spec.classifier.output == "posterior"

    rows = _to_refit(folds, known)
    rows = rows[np.argsort(folds[rows], kind="stable")]
    for held in tracked(np.split(rows, np.flatnonzero(np.diff(folds[rows])) + 1) if len(rows) else []):
        try:
            model = fit(dataset.without(held), spec)
        except Refusal as refusal:
            wording = N_("With some rows held out, the rest cannot be fitted. {reason}")
            raise Refusal("thin-fold", wording, reason=refusal.notice) from refusal
        positions = [names.index(name) for name in model.classes]
        found = model.scores(dataset.rows(held).take(dataset.positions(model.inputs), axis=1))
        scores[held] = -np.inf  # a rare class may be absent from a fold
        scores[held[:, None], positions] = found
        chosen[held] = np.array([*positions, DECLINED, NO_ANSWER])[model.decide(found)]

    truth = np.where(folds == NO_FOLD, UNLABELLED, (np.cumsum(present) - 1)[labels])
    every = np.arange(len(truth))
    with np.errstate(invalid="ignore"):
        margins = scores[every, truth] - scores[every, np.maximum(chosen, 0)]
    positive = named_positive(spec, names)
    predictions = Predictions(
        tuple(names), truth, chosen, scores.__getitem__, probabilistic, margins, decision, positive
    )
    return Evaluation(predictions, folds)


def _to_refit(folds: Integers, known: Floats | None) -> Integers:
    return np.flatnonzero((folds != NO_FOLD) & (known is None or np.isnan(known).any(axis=1)))


def refit_notices(spec: ModelSpec, scheme: Scheme) -> list[Notice]:
    wording = N_("Gaussians set by hand have seen every row, so hold-outs and folds judge the estimates instead.")
    if spec.effective.by_hand and scheme.kind not in ("train", "test"):
        return [Notice("refitted", wording)]
    return []


def for_refitting(dataset: Dataset, spec: ModelSpec) -> tuple[Dataset, ModelSpec]:
    """Only the columns in use, and no Gaussian that was set by hand with every row in sight."""
    return for_inputs(dataset, spec.changed(by_hand={}))


def assign_folds(labels: Integers, scheme: Scheme) -> Integers:
    """Stratified: each class's shuffled rows go to the folds in turn."""
    folds, rows = np.full(len(labels), NO_FOLD), shuffled_by_class(labels, scheme.seed)
    if scheme.kind == "holdout":
        for own in np.split(rows, np.flatnonzero(np.diff(labels[rows])) + 1):
            folds[own[: min(len(own) - 1, max(1, round(scheme.share * len(own))))]] = 0
        if folds.max(initial=NO_FOLD) == NO_FOLD:
            raise Refusal("thin-fold", N_("No class has two rows, so none can be held out."))
        return folds
    count = len(rows) if scheme.kind == "loo" else scheme.folds
    if count > len(rows):
        wording = N_("{folds} folds need as many rows, and there are {rows}. Use fewer folds.")
        raise Refusal("thin-fold", wording, folds=count, rows=len(rows))
    return stratified_folds(labels, count, scheme.seed)

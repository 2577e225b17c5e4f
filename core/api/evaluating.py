"""`evaluate` and `rank`: the errors of one model, or of all, on rows that they have not seen."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np

from ..analysis.analysis import Analysis
from ..analysis.document import Document, Scheme
from ..analysis.evaluation.cross_validation import predict_test
from ..analysis.evaluation.intervals import Interval
from ..analysis.evaluation.metrics import INTERVALS, MEASURES, Metrics
from ..analysis.evaluation.predictions import Predictions
from ..analysis.evaluation.ranking import rank_models
from ..analysis.permutation import permutation_test
from ..analysis.setting_curve import numeric_options, setting_curve
from ..arrays import Floats, Integers
from ..content.elements import Content, Paragraph
from ..content.pages import as_content
from ..content.plain import plain_text
from ..data.conversion import Texts, query_rows
from ..data.dataset import Dataset
from ..explanations.pages.evaluate import result_content, scheme_title
from ..explanations.pages.permutation import permutation_section
from ..fitting.fit import fit
from ..fitting.model import Model
from ..fitting.problems.problem import GivenProblem
from ..fitting.spec import ModelSpec
from ..fitting.subjects import subject_column
from ..fitting.suited import default_model
from ..language import N_
from ..models.decision import NO_ANSWER
from ..notices import Notice, Refusal, warn
from .arguments import check_choice, check_type, checked_spec, matched_to, notebook_html
from .model import unused_notices


@dataclass(frozen=True, eq=False, repr=False)
class EvaluationResult:
    """The figures of one evaluation. What is undefined is NaN. `result["errors"]` is `result.errors`."""

    classes: tuple[str, ...]  # the order of every array below
    rows: int  # those that were judged
    errors: int
    unanswered: int  # rows that got no answer, and are not among `rows`
    error_rate: float
    accuracy: float
    confusion: Integers  # (K, K): a row for each true class, a column for each predicted one
    precision: Floats  # (K,)
    recall: Floats  # (K,)
    log_loss: float
    auc: float
    mean_loss: float | None  # None unless the settings have `loss` or `reject`
    rejected: int  # declined rows; they are among `rows`, are not errors, and have the last column of `confusion`
    notices: tuple[Notice, ...]  # about the fit to all rows, and about the test rows
    f1: Floats = field(kw_only=True)  # (K,)
    balanced_accuracy: float = field(kw_only=True)
    kappa: float = field(kw_only=True)
    brier: float = field(kw_only=True)
    error_interval: Interval = field(kw_only=True)  # at 95%, as (low, high)
    recall_interval: list[Interval] = field(kw_only=True)  # for each class
    auc_interval: Interval = field(kw_only=True)  # for two classes
    intervals_approximate: bool = field(kw_only=True)  # those of a cross-validation are
    baseline_errors: int = field(kw_only=True)  # of always predicting the commonest training class
    permutation_p: float | None = field(kw_only=True)  # None unless `permutations` was given
    _content: Content = field(kw_only=True)

    def keys(self) -> list[str]:
        """The names of the figures, so that `dict(result)` works."""
        return [one.name for one in fields(self) if not one.name.startswith("_")]

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __getitem__(self, key: str) -> Any:
        if key not in self.keys():
            raise KeyError(key)
        return getattr(self, key)

    def __repr__(self) -> str:
        return plain_text(self._content).rstrip("\n")

    def _repr_html_(self) -> str:
        return notebook_html(self._content)


def evaluate(
    data: Dataset | GivenProblem,
    spec: ModelSpec | None = None,
    folds: int | Literal["loo"] | None = None,
    *,
    holdout: float | None = None,
    test: Dataset | None = None,
    seed: int = 0,
    permutations: int | None = None,
) -> EvaluationResult:
    """Fits `spec` to the data, and judges it in one of three ways; by default on five folds. A problem needs `test`.

    folds: the number of stratified folds, or "loo" to leave out one row, or one subject, at a time.
    holdout: the share of each class that is kept back, such as 0.3.
    test: other rows, which are matched to the data by the names of columns, words and classes.
    seed: for the folds, the hold-out and the shuffles.
    permutations: how many times to shuffle the classes and repeat the evaluation, which gives `permutation_p`.
    """
    if not isinstance(data, GivenProblem):
        check_type("data", data, Dataset)
    spec = checked_spec(spec, data)
    scheme = _scheme(folds, holdout, test, seed)
    if permutations is not None and test is not None:
        raise Refusal("bad-setting", N_("The permutation test needs folds or a hold-out."))
    model = fit(data, spec)
    chance = None
    if test is not None:
        check_type("test", test, Dataset)
        training = data.dataset() if isinstance(data, GivenProblem) else data
        predictions, unjudged = _evaluate_on_test(model, training, test)
    elif isinstance(data, GivenProblem):
        raise Refusal("no-rows", N_("A problem has no rows to hold out. Give test rows, or use bayes_error."))
    else:
        full_spec, _notices = default_model(data, spec)
        analysis = Analysis(Document(data, full_spec), model)
        if permutations is not None:
            chance = permutation_test(analysis, scheme, permutations)
        predictions = analysis.evaluation(scheme).predictions
        unjudged = _unanswered_notices(predictions)
    remarks = predictions.remarks if test is not None else ()  # those of folds only say how they were made
    warn([*unused_notices(data, spec, model), *unjudged, *remarks])

    left_out = data.left_out.notices if isinstance(data, Dataset) else ()
    notices = [*model.notices, *left_out, *unjudged]
    metrics = Metrics(predictions)
    content = result_content(f"{model.name}: {scheme_title(scheme)}", metrics)
    content += as_content(permutation_section(chance))
    return EvaluationResult(
        classes=predictions.classes,
        rows=predictions.rows,
        errors=predictions.errors,
        unanswered=predictions.unanswered,
        error_rate=metrics.error_rate,
        accuracy=1 - metrics.error_rate - predictions.rejected / max(predictions.rows, 1),
        confusion=predictions.confusion,
        **{name: getattr(metrics, name) for name in (*MEASURES, *INTERVALS)},
        intervals_approximate=predictions.cross_validated,
        baseline_errors=metrics.baseline_errors,
        mean_loss=metrics.mean_loss,
        rejected=predictions.rejected,
        notices=(*notices, *predictions.remarks),
        permutation_p=chance.p if chance else None,
        _content=[*content, *(Paragraph(notice.message) for notice in notices)],
    )


def rank(
    data: Dataset,
    spec: ModelSpec | None = None,
    folds: int | Literal["loo"] | None = None,
    *,
    holdout: float | None = None,
    seed: int = 0,
) -> list[dict[str, Any]]:
    """Every model on the same rows and the features of `spec`, the best first, as `genclf rank --json` lists them."""
    check_type("data", data, Dataset)
    spec = checked_spec(spec, data)
    spec, _notices = default_model(data, spec)
    ranking = rank_models(Document(data, spec), _scheme(folds, holdout, None, seed))
    with suppress(Refusal):  # a model that cannot be fitted has its reason in the ranking
        warn(unused_notices(data, ModelSpec(), fit(data, spec)))  # what is idle in one model may matter in another
    return ranking.entries()


def error_curve(
    data: Dataset,
    setting: str,
    spec: ModelSpec | None = None,
    folds: int | Literal["loo"] | None = None,
    *,
    holdout: float | None = None,
    seed: int = 0,
) -> list[dict[str, float]]:
    """For a range of values of one numeric setting: the `value`, its `training_error` and its `held_out_error`."""
    check_type("data", data, Dataset)
    spec, _notices = default_model(data, checked_spec(spec, data))
    options = numeric_options(spec)
    check_choice("setting", setting, list(options))
    analysis = Analysis(Document(data, spec), fit(data, spec))
    curve = setting_curve(analysis, options[setting], _scheme(folds, holdout, None, seed))
    warn([*curve.remarks, *curve.refused.values()])
    errors = zip(curve.values, curve.training.tolist(), curve.held_out.tolist(), strict=True)
    return [{"value": value, "training_error": training, "held_out_error": held} for value, training, held in errors]


def _scheme(folds: object, holdout: object, test: object, seed: object) -> Scheme:
    if sum(way is not None for way in (folds, holdout, test)) > 1:
        raise Refusal("bad-setting", N_("Give only one of folds, holdout and test."))
    if isinstance(seed, Integral):
        if test is not None:
            return Scheme("test")
        if isinstance(holdout, Real):
            return Scheme("holdout", share=float(holdout), seed=int(seed))
        if isinstance(folds, Integral):
            return Scheme("folds", folds=int(folds), seed=int(seed))
        if isinstance(folds, str) and folds == "loo":
            return Scheme("loo")
        if folds is None and holdout is None:
            return Scheme("folds", seed=int(seed))
    raise Refusal("bad-setting", N_("folds must be a whole number or “loo”, holdout a share, and seed a whole number."))


def _unanswered_notices(predictions: Predictions) -> list[Notice]:
    if not predictions.unanswered:
        return []
    wording = N_("Held-out rows that got no answer, and so are not judged: {count}.")
    return [Notice("no-answer", wording, count=predictions.unanswered)]


def _evaluate_on_test(model: Model, training: Dataset, test: Dataset) -> tuple[Predictions, list[Notice]]:
    """The answers, and what of the test was ignored or not judged."""
    matched = matched_to(model, test)
    _model, rows, notices = model.query(test)
    notices += _class_notices(model, matched)
    predictions = predict_test(model, training, _with_subjects(matched, test, training, model.spec))
    unanswered = predictions.chosen == NO_ANSWER
    if unanswered.any():
        notices.append(model.no_answer_notice(rows[unanswered]))
    return predictions, notices


def _with_subjects(matched: Dataset, test: Dataset, training: Dataset, spec: ModelSpec) -> Dataset:
    """With the test's column of subjects, if it has one, numbered as in training. New subjects come after."""
    j = subject_column(training, spec)
    if j is None or training.names[j] in matched.names:
        return matched
    column = training.columns[j]
    texts: Texts = {column.name: None} if column.levels else {}
    try:
        subjects = query_rows(test, [column], texts=texts)
    except Refusal:
        return matched
    names = texts.get(column.name)
    if names is not None:
        column, subjects[:, 0] = column.with_texts(names, subjects[:, 0])
    wider = replace(matched, columns=(*matched.columns, column))
    return wider.with_rows(np.hstack([matched.values, subjects]), matched.labels)


def _class_notices(model: Model, matched: Dataset) -> list[Notice]:
    """Tells of rows without one of the model's classes. It refuses a test with nothing to judge."""
    occurring = [name for name, count in zip(matched.class_names, matched.counts, strict=True) if count]
    unknown = [name for name in occurring if name not in model.classes]
    if unknown == occurring:
        wording = N_("No row has one of the model's classes, {classes}, in column {column}.")
        raise Refusal("no-rows", wording, classes=model.classes, column=matched.label)
    notices = []
    if unknown and model.spec.classes is None:
        wording = N_("The model has no class {names}, so those rows are not judged.")
        notices.append(Notice("unknown-class", wording, names=unknown))
    return notices

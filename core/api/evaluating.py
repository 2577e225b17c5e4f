"""`evaluate`: a model's errors on rows that it has not seen."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, Literal

from ..arrays import Floats, Integers
from ..content.elements import Content, Paragraph
from ..content.text import plain_text
from ..data.dataset import Dataset
from ..data.values import positions_among
from ..document import Document, Scheme
from ..evaluation.cross_validation import evaluate_scheme, predict_test
from ..evaluation.metrics import MEASURES, Metrics
from ..evaluation.ranking import rank_models
from ..explanations.results import result_content, scheme_title
from ..fitting.default_model import default_model
from ..fitting.fit import fit
from ..fitting.model import Model
from ..fitting.problem import GivenProblem
from ..fitting.spec import ModelSpec
from ..language import N_
from ..notices import Notice, Refusal
from .arguments import check_type
from .display import notebook_html
from .matching import matched_to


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
) -> EvaluationResult:
    """Fits `spec` to the data, and judges it in one of three ways; by default on five folds. A problem needs `test`.

    folds: the number of stratified folds, or "loo" to leave one row out at a time.
    holdout: the share of each class that is kept back, such as 0.3.
    test: other rows, which are matched to the data by the names of columns, words and classes.
    seed: for the folds and the hold-out.
    """
    if not isinstance(data, GivenProblem):
        check_type("data", data, Dataset)
    spec = ModelSpec() if spec is None else spec
    check_type("spec", spec, ModelSpec)
    scheme = _scheme(folds, holdout, test, seed)
    model = fit(data, spec)
    notices = list(model.notices)
    if test is None:
        if isinstance(data, GivenProblem):
            raise Refusal("no-rows", N_("A problem has no rows to hold out. Give test rows, or use bayes_error."))
        predictions = evaluate_scheme(Document(data, default_model(data, spec)[0]), scheme).predictions
    else:
        check_type("test", test, Dataset)
        matched = matched_to(model, test)
        notices += _test_notices(model, test, matched)
        predictions = predict_test(model, data.dataset() if isinstance(data, GivenProblem) else data, matched)

    metrics = Metrics(predictions)
    content = result_content(f"{model.name}: {scheme_title(scheme)}", metrics)
    return EvaluationResult(
        classes=predictions.classes,
        rows=predictions.rows,
        errors=predictions.errors,
        unanswered=predictions.unanswered,
        error_rate=metrics.error_rate,
        accuracy=1 - metrics.error_rate - predictions.rejected / max(predictions.rows, 1),
        confusion=predictions.confusion,
        **{name: getattr(metrics, name) for name in MEASURES},
        mean_loss=metrics.mean_loss,
        rejected=predictions.rejected,
        notices=tuple(notices),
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
    spec = ModelSpec() if spec is None else spec
    check_type("spec", spec, ModelSpec)
    spec, _notices = default_model(data, spec)
    ranking = rank_models(Document(data, spec), _scheme(folds, holdout, None, seed))
    return [one.entry() for one in ranking.ranks]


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


def _test_notices(model: Model, test: Dataset, matched: Dataset) -> list[Notice]:
    """Names the classes and words that the model does not know. It refuses a test with nothing to judge."""
    occurring = [name for name, count in zip(matched.class_names, matched.counts, strict=True) if count]
    unknown = [name for name in occurring if name not in model.classes]
    if unknown == occurring:
        wording = N_("No row has one of the model's classes, {classes}, in column {column}.")
        raise Refusal("no-rows", wording, classes=model.classes, column=test.label)
    notices = []
    if unknown and model.spec.classes is None:
        wording = N_("The model has no class {names}, so those rows are not judged.")
        notices.append(Notice("unknown-class", wording, names=unknown))
    levels = {column.name: column.levels or () for column in test.columns}
    for column in model.input_columns:
        words = levels.get(column.name, ()) if column.levels else ()
        positions = positions_among(column.levels or (), words)
        if unseen := [word for word, at in zip(words, positions, strict=True) if at is None]:
            wording = N_("Never seen in training, so counted as missing in {column}: {values}.")
            notices.append(Notice("unseen-value", wording, column=column.name, values=unseen))
    return notices

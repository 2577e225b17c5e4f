"""A model as JSON: a report for people and programs, and all that `predict` needs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from enum import Enum
from fractions import Fraction
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from ...analysis.evaluation.metrics import Metrics
from ...analysis.evaluation.predictions import Predictions
from ...explanations.families.table import family_of
from ...explanations.fractions import fractions_of
from ...fitting.choices import Tuning
from ...fitting.folds import INNER_FOLDS
from ...fitting.model import Model
from ...fitting.problems.bayes_error import bayes_error, bayes_risk, has_losses, model_regions
from ...fitting.problems.errors import confusion, ratio_of
from ...fitting.problems.exact import ExactLogOdds, ExactModel, WithLogs
from ...fitting.problems.model import ProblemModel, given_model
from ...fitting.problems.overlap import ACCURACY
from ...fitting.problems.ratio import bhattacharyya
from ...fitting.problems.rules import Minimax
from ...fitting.spec import ModelSpec
from ...language import N_
from ...models.options import Number
from ...models.quadratic import Quadratic
from ...notices import Notice, Refusal, concerning
from ..disk import PathLike, read_bytes, reading
from ..origin import UNKNOWN_ORIGIN, Origin
from .statistics import selection_entries
from .structs import (
    PictureShape,
    SavedCoding,
    SavedProblem,
    SavedSettings,
    restored_fit,
    restored_settings,
    saved_fit,
    saved_settings,
)
from .versions import check_head, damaged, encode

FORMAT = "genclf-model"
VERSION = 3

ClassValue = bool | int | float | str


def would_hold_rows(path: PathLike, spec: ModelSpec) -> bool:
    """Whether a model of these settings, written to this path, is its training rows. Only JSON has a whole kernel."""
    return Path(path).suffix.lower() == ".json" and spec.classifier.holds_rows(spec.effective)


def check_rows_allowed(path: PathLike, spec: ModelSpec, with_rows: bool) -> None:
    if would_hold_rows(path, spec) and not with_rows:
        wording = N_(
            "Kernels are made of the training rows, so anyone with this file could read them. To write it "
            "all the same, set with_rows (--with-rows)."
        )
        with concerning(path):
            raise Refusal("holds-rows", wording)


# Writing a model


def model_json(
    model: Model, notices: Sequence[Notice], evaluation: Mapping[str, Predictions], with_rows: bool = False
) -> bytes:
    return encode(model_report(model, notices, evaluation, with_rows=with_rows))


def model_report(
    model: Model,
    notices: Sequence[Notice],
    evaluation: Mapping[str, Predictions],
    statistics: dict[str, Any] | None = None,
    with_rows: bool = False,
    origin: Origin = UNKNOWN_ORIGIN,
) -> dict[str, Any]:
    """The entries of the JSON, in order. Those from `settings` on are what `load_model` needs beside the classes."""
    model = model.for_saving()
    no_feature_kept = model.selection and not model.selection.kept
    entries: dict[str, Any] = {
        "format": FORMAT,
        "version": VERSION,
        "origin": origin.entries(),
        "model": model.spec.model,
        "name": model.common_name,
        "parameter_count": model.parameter_count,
        **_numbers_used(model),
        "label": model.label,
        "features": () if no_feature_kept else model.features,
        **_principal_entries(model),
        **family_of(model).model_entries(),
        "classes": [_class_entry(model, k) for k in range(len(model.classes))],
        **_contrast_entries(model),
    }
    exact = fractions_of(model)
    if exact:
        entries["exact"] = _as_text(exact_entries(model, exact))
    entries |= _problem_entries(model)
    entries["log_likelihood"] = model.log_likelihood
    entries["notices"] = [{"code": notice.code, "message": notice.message} for notice in notices]
    entries["evaluation"] = {name: Metrics(predictions).entry() for name, predictions in evaluation.items()}
    if model.tuning:
        entries["tuning"] = _tuning_entry(model.tuning)
    if model.selection:
        entries["stepwise"] = selection_entries(model.selection)
    if statistics:
        entries["statistics"] = statistics
    entries["settings"] = saved_settings(model.spec)
    entries["missing"] = model.missing
    entries["header"] = model.header
    if model.picture:
        entries["picture"] = model.picture
        entries["pixels"] = model.pixels
    entries["class_values"] = class_values(model)
    entries["coding"] = SavedCoding.of(model.pipeline)
    return entries | _fitted_entries(model, with_rows)


def class_values(model: Model) -> tuple[ClassValue, ...] | None:
    """The classes as a Python caller gave them, if JSON has their type."""
    values = []
    for original in model.originals or ():
        value = original.item() if isinstance(original, np.generic) else original
        if not isinstance(value, ClassValue) or isinstance(value, Enum) or value in (np.inf, -np.inf):
            return None
        values.append(value)
    return tuple(values) or None


def _contrast_entries(model: Model) -> dict[str, Any]:
    """With two classes, the coefficients of the log-odds; or of the scores' difference, if there are no odds."""
    entries: dict[str, Any] = {"linear": None, "quadratic": None, "score_difference": None}
    contrast = model.contrast() if len(model.classes) == 2 else None
    if contrast is None:
        return entries
    if not model.probabilistic:
        key = "score_difference"
    elif contrast.A is None:
        key = "linear"
    else:
        key = "quadratic"
    entries[key] = {
        "positive": model.classes[model.pair[0]],
        **_coefficients(contrast),
        **_raw_coefficients(model, contrast),
    }
    return entries


def _fitted_entries(model: Model, with_rows: bool) -> dict[str, Any]:
    if isinstance(model, ProblemModel):
        return {"given": SavedProblem.of(model.problem)}
    if model.holds_rows and not with_rows:
        return {"rows_withheld": True}
    return {"fitted": saved_fit(model)}


def _problem_entries(model: Model) -> dict[str, Any]:
    if not isinstance(model, ProblemModel):
        return {}
    error = bayes_error(model.problem)
    entries: dict[str, Any] = {"bayes_error": error.value, "bayes_error_accuracy": 0.0 if error.exact else ACCURACY}
    if has_losses(model):
        entries["bayes_risk"], entries["bayes_risk_accuracy"] = bayes_risk(model)
    entries["error"] = float(model.given_bayes.priors @ confusion(model).errors)
    entries["error_accuracy"] = confusion(model).accuracy
    if len(model.classes) == 2:
        entries["auc"] = ratio_of(model).area
    bound = bhattacharyya(model.problem)
    if bound:
        entries["bhattacharyya"] = {"distance": bound.distance, "bound": bound.bound}
    if model.rule:
        entries["rule"] = {"log_likelihood_ratio": model.rule.level, "posterior": model.rule.posterior}
    if isinstance(model.rule, Minimax):
        entries["rule"]["least_favourable_prior"] = model.rule.worst_prior
    regions = model_regions(model)
    if regions:
        entries["thresholds"] = [region.low for region in regions[1:]]
        entries["decisions"] = [model.answer_names[region.choice] for region in regions]
    return entries


def _numbers_used(model: Model) -> dict[str, Any]:
    if isinstance(model, ProblemModel):
        return {}
    options = model.spec.options
    return {name: value for name, value in model.settings_used.items() if isinstance(options.get(name), Number)}


def _tuning_entry(tuning: Tuning) -> dict[str, Any]:
    tried = [{**trial.settings, "brier": trial.brier} for trial in tuning.trials]
    return {"folds": INNER_FOLDS, "chosen": tuning.chosen.settings, "brier": tuning.chosen.brier, "tried": tried}


def _class_entry(model: Model, k: int) -> dict[str, Any]:
    name = model.classes[k]
    entry: dict[str, Any] = {"name": name, "count": model.counts[k], "prior": None, "mean": None, "covariance": None}
    if model.bayes:
        entry["prior"] = float(model.bayes.priors[k])
    if model.log_likelihoods:
        entry["log_likelihood"] = model.log_likelihoods[k]
    entry |= family_of(model).class_entries(k)
    if isinstance(model, ProblemModel):
        entry["error"] = float(confusion(model).errors[k])
        if has_losses(model):
            entry["risk"] = float(confusion(model).risks(model.least_risk.losses)[k])
    if name in model.spec.costs:
        entry["cost"] = model.spec.costs[name]
    form = model.discriminant(k)
    if form:
        entry |= _coefficients(form) | _raw_coefficients(model, form)
    return entry


def _principal_entries(model: Model) -> dict[str, Any]:
    step = model.principal
    if step is None:
        return {}
    return {
        "raw_features": model.raw_features,
        "variance_shares": step.shares[: step.count],
        "left_out_variance": step.left_out_variance,
    }


def _raw_coefficients(model: Model, form: Quadratic) -> dict[str, Any]:
    raw = model.on_raw_columns(form)
    return {"raw_w": raw.w, "raw_b": raw.b} if raw else {}


def _coefficients(form: Quadratic) -> dict[str, Any]:
    if form.A is None:
        return {"w": form.w, "b": form.b}
    if form.A.ndim == 1 and len(form.A) > 1000:  # as a matrix, it would be over a million numbers
        return {"A_diagonal": form.A, "w": form.w, "b": form.b}
    matrix = np.diag(form.A) if form.A.ndim == 1 else form.A
    return {"A": matrix, "w": form.w, "b": form.b}


# The `exact` entry


def exact_entries(model: Model, exact: ExactModel) -> dict[str, Any]:
    """Its numbers are `Fraction`s, or `WithLogs` where a logarithm is left standing."""
    entries: dict[str, Any] = {"classes": [_exact_class(model, exact, k) for k in range(len(model.classes))]}
    entries |= {"A": None, "w": None, "b": None}
    if len(model.classes) == 2 and model.contrast():
        weights = [weight if weight.logs else weight.rational for weight in exact.weights(*model.pair)]
        entries |= _exact_coefficients(exact.log_odds(*model.pair)) | {"w": weights}
    return entries


def _as_text(entry: Any) -> Any:
    """With each number as a text such as "-3/2"."""
    if isinstance(entry, dict):
        return {key: _as_text(value) for key, value in entry.items()}
    if isinstance(entry, list):
        return list(map(_as_text, entry))
    return str(entry) if isinstance(entry, Fraction | WithLogs) else entry


def _exact_class(model: Model, exact: ExactModel, k: int) -> dict[str, Any]:
    entry: dict[str, Any] = {"name": model.classes[k], "prior": exact.priors[k], "mean": None, "covariance": None}
    gaussians = exact.gaussians
    if gaussians:
        entry["mean"] = gaussians.means[k].tolist()
        entry["covariance"] = gaussians.covariances[k].tolist()
        entry["inverse"] = gaussians.inverses[k].tolist()
        entry["determinant"] = gaussians.determinants[k]
        if exact.priors[k] and not exact.tables:
            entry |= _exact_coefficients(gaussians.discriminant(k))
    if exact.tables:
        columns = model.pipeline.drop.columns
        entry["probabilities"] = {
            columns[j].name: dict(zip(columns[j].levels or (), table[k], strict=True))
            for j, table in sorted(exact.tables.items())
        }
    return entry


def _exact_coefficients(form: ExactLogOdds) -> dict[str, Any]:
    return {"A": None if form.A is None else form.A.tolist(), "w": form.w.tolist(), "b": form.b}


# Reading a model back


class _Class(msgspec.Struct):
    name: str
    count: int
    log_likelihood: float | None = None


class _SavedModel(msgspec.Struct):
    label: str
    classes: list[_Class]
    settings: SavedSettings
    coding: SavedCoding
    fitted: dict[str, Any] = {}
    rows_withheld: bool = False  # in place of `fitted`, in the printed report of a model that holds rows
    given: SavedProblem | None = None  # in place of `fitted`
    missing: tuple[str, ...] | None = None
    header: tuple[str, ...] = ()
    picture: PictureShape | None = None
    pixels: tuple[str, ...] = ()
    class_values: tuple[ClassValue, ...] | None = None


def load_model(path: PathLike) -> Model:
    with reading(path):
        content = read_bytes(path).removeprefix(b"\xef\xbb\xbf")
        foreign = Refusal("foreign-file", N_("It is not a genclf model. Make one with: genclf fit FILE -o model.json"))
        check_head(content, FORMAT, VERSION, foreign)
        with _blaming_the_file():
            saved = msgspec.json.decode(content, type=_SavedModel)
        if saved.rows_withheld:
            wording = N_(
                "It is a report without the rows that kernels are made of. Save the model itself (--with-rows)."
            )
            raise Refusal("rows-withheld", wording)
        with _blaming_the_file():
            model = _restore(saved)
            _check_consistent(model)
        return model


@contextmanager
def _blaming_the_file() -> Iterator[None]:
    try:
        yield
    except (msgspec.MsgspecError, ValueError, LookupError, TypeError, ArithmeticError) as error:
        raise damaged(error) from error


def _restore(saved: _SavedModel) -> Model:
    spec = restored_settings(saved.settings)
    if saved.given:
        return replace(given_model(saved.given.restored(), spec), label=saved.label, header=saved.header)
    classifier, pipeline = restored_fit(saved.fitted, spec, saved.coding.restored())
    likelihoods = tuple(-np.inf if entry.log_likelihood is None else entry.log_likelihood for entry in saved.classes)
    return Model(
        spec=spec,
        label=saved.label,
        classes=tuple(entry.name for entry in saved.classes),
        originals=saved.class_values,
        counts=tuple(entry.count for entry in saved.classes),
        pipeline=pipeline,
        classifier=classifier,
        log_likelihoods=likelihoods if classifier.generative else None,
        missing=saved.missing,
        header=saved.header,
        picture=saved.picture,
        pixels=saved.pixels,
    )


def _check_consistent(model: Model) -> None:
    """Parts that do not fit together fail here, where the file can be blamed."""
    if model.originals is not None and len(model.originals) != len(model.classes):
        raise ValueError("the classes do not match their values")
    if len(model.pixels) != (np.prod(model.picture) if model.picture else 0):
        raise ValueError("the pixels do not match the picture's shape")
    rows = np.zeros((2, len(model.inputs)))
    rows[1, 0] = np.nan
    with np.errstate(divide="raise", invalid="raise"):
        if model.scores(rows).shape != (2, len(model.classes)) or len(model.classes) < 2:
            raise ValueError("the parameters do not match the classes")
        model.answer_notices(rows, model.choices_of(rows))

"""A model as JSON: a report for people and programs, and all that `predict` needs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec
import numpy as np

from ..evaluation.metrics import Metrics
from ..evaluation.predictions import Predictions
from ..fitting.coding import Coding
from ..fitting.model import Model
from ..language import N_
from ..models.estimate import Form
from ..models.registry import model_kind
from ..models.spec import ModelSpec
from ..notices import Notice, Refusal
from .disk import PathLike, read_bytes, reading
from .formats.versions import check_head, convert, damaged, encode

FORMAT, VERSION = "genclf-model", 1
LARGEST_REPORT = 2 * 10**7  # past this many covariance entries, only `fitted` has them


def model_report(model: Model, notices: Sequence[Notice], evaluation: Mapping[str, Predictions]) -> dict[str, Any]:
    contrast = model.contrast() if len(model.classes) == 2 else None
    form = contrast and {"positive": model.classes[0], **_form(contrast)}
    odds = form if model.probabilistic else None
    return {
        "format": FORMAT,
        "version": VERSION,
        "model": model.spec.model,
        "name": model.estimate.common_name(model.spec),
        "parameter_count": model.parameter_count,
        "label": model.label,
        "features": model.features,
        "classes": [_class(model, k) for k in range(len(model.classes))],
        "linear": odds if contrast and contrast.A is None else None,
        "quadratic": odds if contrast and contrast.A is not None else None,
        "score_difference": None if model.probabilistic else form,
        "log_likelihood": model.generative and float(model.generative.log_likelihoods.sum()),
        "notices": [{"code": notice.code, "message": notice.message} for notice in notices],
        "evaluation": {name: Metrics(predictions).entry() for name, predictions in evaluation.items()},
        "settings": model.spec,
        "missing": model.missing,
        "header": model.header,
        "coding": model.coding,
        "fitted": model.estimate,
    }


def _class(model: Model, k: int) -> dict[str, Any]:
    name = model.classes[k]
    entry: dict[str, Any] = {"name": name, "count": model.counts[k], "prior": None, "mean": None, "covariance": None}
    if model.generative:
        entry["prior"] = float(model.generative.priors[k])
        entry["log_likelihood"] = float(model.generative.log_likelihoods[k])
    if model.gaussians:
        (own, gaussian), width = model.gaussians, len(model.features)
        covariance = gaussian.covariance(k)
        entry["mean"], entry["variances"] = np.full((2, width), np.nan)  # null where a feature is not Gaussian
        entry["mean"][own], entry["variances"][own] = gaussian.means[k], covariance.variances
        if len(model.classes) * width**2 <= LARGEST_REPORT:
            entry["covariance"] = np.full((width, width), np.nan)
            entry["covariance"][np.ix_(own, own)] = covariance.matrix
        entry["flat"], entry["by_hand"] = covariance.flat, name in model.spec.by_hand
    if name in model.spec.costs:
        entry["cost"] = model.spec.costs[name]
    if form := model.form(k):
        entry |= _form(form)
    return entry | model.estimate.entries(k, model.coding.kept_names)


def _form(form: Form) -> dict[str, Any]:
    if form.A is None:
        return {"w": form.w, "b": form.b}
    if form.A.ndim == 1 and len(form.A) > 1000:
        return {"A_diagonal": form.A, "w": form.w, "b": form.b}
    return {"A": np.diag(form.A) if form.A.ndim == 1 else form.A, "w": form.w, "b": form.b}


def parameter_rows(summary: Mapping[str, Any]) -> Iterator[list[object]]:
    """A report as a long table with one number a row."""
    features = summary["features"]

    def rows(parameter: str, owner: str, value: Any) -> Iterator[list[object]]:
        if isinstance(value, dict):
            yield from ([parameter, owner, row, key, x] for row, inner in value.items() for key, x in inner.items())
        elif isinstance(value, np.ndarray):
            for index in map(tuple, np.argwhere(~np.isnan(value))):
                yield [parameter, owner, *[*(features[j] for j in index), ""][:2], float(value[index])]
        elif value is not None:
            yield [parameter, owner, "", "", value]

    yield ["parameter", "class", "row", "column", "value"]
    yield from rows("model", "", summary["name"])
    for section in ("linear", "quadratic", "score_difference"):
        for parameter, value in (summary[section] or {}).items():
            yield from rows(parameter, summary[section]["positive"], value) if parameter != "positive" else ()
    for entry in summary["classes"]:
        for parameter, value in entry.items():
            named = f"{parameter}_k" if parameter in ("A", "w", "b") else parameter
            yield from rows(named, entry["name"], value) if parameter != "name" else ()
    yield from rows("log_likelihood", "", summary["log_likelihood"])
    yield from (["notice", "", notice["code"], "", notice["message"]] for notice in summary["notices"])


class _Class(msgspec.Struct):
    name: str
    count: int


class _Saved(msgspec.Struct):
    label: str
    classes: list[_Class]
    settings: ModelSpec
    coding: Coding
    fitted: dict[str, Any]
    missing: tuple[str, ...] | None = None
    header: tuple[str, ...] = ()


def load_model(path: PathLike) -> Model:
    with reading(path):
        content = read_bytes(path).removeprefix(b"\xef\xbb\xbf")
        foreign = Refusal("foreign-file", N_("It is not a genclf model. Make one with: genclf fit FILE -o model.json"))
        check_head(content, FORMAT, VERSION, foreign)
        try:
            saved = msgspec.json.decode(content, type=_Saved)
            estimate = convert(saved.fitted, model_kind(saved.settings.model))
            names, counts = tuple(c.name for c in saved.classes), tuple(c.count for c in saved.classes)
            model = Model(
                saved.settings,
                saved.label,
                names,
                counts,
                saved.coding,
                estimate,
                missing=saved.missing,
                header=saved.header,
            )
            _rehearse(model)
        except (msgspec.MsgspecError, ValueError, LookupError, TypeError, ArithmeticError) as error:
            raise damaged(error) from error
        return model


def _rehearse(model: Model) -> None:
    """Parts that do not fit together fail here, where the file can be blamed."""
    rows = np.zeros((2, len(model.inputs)))
    rows[1, 0] = np.nan
    with np.errstate(divide="raise", invalid="raise"):
        if model.scores(rows).shape != (2, len(model.classes)) or len(model.classes) < 2:
            raise ValueError("the parameters do not match the classes")
        model.remarks(rows, model.choose(rows))


def model_json(model: Model, notices: Sequence[Notice], evaluation: Mapping[str, Predictions]) -> bytes:
    return encode(model_report(model, notices, evaluation))

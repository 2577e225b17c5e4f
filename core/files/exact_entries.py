"""The `exact` part of a report."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from ..fitting.model import Model
from ..fitting.problems.exact import ExactLogOdds, ExactModel, WithLogs


def exact_entries(model: Model, exact: ExactModel) -> dict[str, Any]:
    """Its numbers are `Fraction`s, or `WithLogs` where a logarithm is left standing."""
    entries: dict[str, Any] = {"classes": [_exact_class(model, exact, k) for k in range(len(model.classes))]}
    entries |= {"A": None, "w": None, "b": None}
    if len(model.classes) == 2 and model.contrast():
        weights = [weight if weight.logs else weight.rational for weight in exact.weights(*model.pair)]
        entries |= _exact_coefficients(exact.log_odds(*model.pair)) | {"w": weights}
    return entries


def as_text(entry: Any) -> Any:
    """With each number as a text such as "-3/2"."""
    if isinstance(entry, dict):
        return {key: as_text(value) for key, value in entry.items()}
    if isinstance(entry, list):
        return list(map(as_text, entry))
    return str(entry) if isinstance(entry, Fraction | WithLogs) else entry


def _exact_class(model: Model, exact: ExactModel, k: int) -> dict[str, Any]:
    entry: dict[str, Any] = {"name": model.classes[k], "prior": exact.priors[k], "mean": None, "covariance": None}
    if gaussians := exact.gaussians:
        entry["mean"], entry["covariance"] = gaussians.means[k].tolist(), gaussians.covariances[k].tolist()
        entry["inverse"], entry["determinant"] = gaussians.inverses[k].tolist(), gaussians.determinants[k]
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

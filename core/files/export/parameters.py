"""A report as a long table with one number a row, whose columns are parameter, class, row, column and value."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ...analysis.analysis import Analysis
from ...analysis.statistics import statistics_of
from ..saved.statistics import statistics_entries

Row = list[object]
AxisNames = Mapping[int, Sequence[str]]  # the names along an array's axis, by its length


def parameter_rows(entries: Mapping[str, Any]) -> Iterator[Row]:
    """From the entries of the report's JSON. The header comes first."""
    axis_names = {len(names): names for names in (entries.get("terms", ()), entries["features"])}
    yield ["parameter", "class", "row", "column", "value"]
    for parameter, owner, value in _parameters(entries):
        names = {len(value): entries["raw_features"]} if parameter.startswith("raw_w") else axis_names
        yield from _rows(parameter, owner, value, names)
    yield from _principal_rows(entries)
    for number, threshold in enumerate(entries.get("thresholds", ()), 1):
        yield ["threshold", "", number, "", threshold]
    for notice in entries["notices"]:
        yield ["notice", "", notice["code"], "", notice["message"]]


def _principal_rows(entries: Mapping[str, Any]) -> Iterator[Row]:
    """What it takes to work out the principal components."""
    saved = entries["coding"].principal
    if saved is None:
        return
    for name, mean in zip(entries["raw_features"], saved.mean, strict=False):
        yield ["pca_mean", "", name, "", mean]
    for component, direction, share in zip(
        entries["features"], saved.directions, entries["variance_shares"], strict=False
    ):
        yield ["pca_share", "", "", component, float(share)]
        for name, weight in zip(entries["raw_features"], direction, strict=False):
            yield ["pca_direction", "", name, component, weight]


def _parameters(entries: Mapping[str, Any]) -> Iterator[tuple[str, str, Any]]:
    """Each one's name, the class that it belongs to, and its value."""
    yield "model", "", entries["name"]
    for key, value in entries["origin"].items():
        yield key, "", value
    for form in ("linear", "quadratic", "score_difference"):
        coefficients = entries[form] or {}
        for key, value in coefficients.items():
            if key != "positive":
                yield key, coefficients["positive"], value
    left_out = ("name", "count") if "given" in entries else ("name",)  # a problem has no rows to count
    for of_class in entries["classes"]:
        for key, value in of_class.items():
            if key in ("A", "w", "b", "raw_w", "raw_b"):
                yield f"{key}_k", of_class["name"], value
            elif key not in left_out:
                yield key, of_class["name"], value
    for key in ("log_likelihood", "bayes_error", "bayes_error_accuracy", "bayes_risk", "bayes_risk_accuracy"):
        yield key, "", entries.get(key)
    for key in ("error", "error_accuracy", "auc"):
        yield key, "", entries.get(key)
    for key in ("bhattacharyya", "rule"):
        for part, value in entries.get(key, {}).items():
            yield f"{key}_{part}", "", value


def _rows(parameter: str, owner: str, value: Any, axis_names: AxisNames) -> Iterator[Row]:
    if isinstance(value, dict):
        for row, numbers in value.items():
            for column, number in numbers.items():
                yield [parameter, owner, row, column, number]
    elif parameter == "components":
        for m, component in enumerate(value, 1):
            for key, numbers in component.items():
                yield from _rows(f"{key}_{m}", owner, numbers, axis_names)
    elif isinstance(value, np.ndarray):
        axes = [axis_names.get(size, range(1, size + 1)) for size in value.shape]
        for index in map(tuple, np.argwhere(~np.isnan(value))):
            place = [names[j] for names, j in zip(axes, index, strict=True)]
            place += ["", ""]  # a vector has no column
            yield [parameter, owner, *place[:2], float(value[index])]
    elif value is not None:
        yield [parameter, owner, "", "", value]


def statistics_rows(analysis: Analysis) -> Iterator[Row]:
    """Further rows of the same table."""
    statistics = statistics_of(analysis)
    entries = statistics_entries(analysis)
    for reason, count in entries["cases"].items():
        yield [f"cases_{reason}", "", "", "", count]
    for function in entries["canonical"] or ():
        number = function.pop("name")
        centroids = function.pop("centroids").tolist()
        for name, value in zip(statistics.classes, centroids, strict=True):
            yield ["canonical_centroid", name, "", number, value]
        for key, values in function.items():
            names = statistics.features if values.ndim else [""]
            for name, value in zip(names, np.ravel(values).tolist(), strict=True):
                yield [f"canonical_{key}", "", name, number, value]
    for key, value in (entries["box_m"] or {}).items():
        yield [f"box_m_{key}", "", "", "", value]
    for feature in entries["features"]:
        for key in ("f", "p", "f_to_remove"):
            yield [key, "", feature["name"], "", float(feature[key])]
    if statistics.selected:
        yield ["p_corrected_for_selection", "", "", "", False]
    for name, test in (entries["manova"] or {}).items():
        for key, value in test.items():
            yield [f"manova_{key}", "", name, "", value]
    by_class = {len(statistics.classes): statistics.classes}
    yield from _rows("distance2", "", entries["distances"], by_class)
    for key, value in (entries["distance_tests"] or {}).items():
        yield from _rows(f"distance_{key}", "", value, by_class)
    if statistics.determinants:
        of_classes, pooled = statistics.determinants
        for name, own in zip(statistics.classes, of_classes, strict=True):
            for key, value in own._asdict().items():
                yield [f"covariance_{key}", name, "", "", value]
        for key, value in pooled._asdict().items():
            yield [f"pooled_{key}", "", "", "", value]
    yield from _rows("within_correlation", "", statistics.correlations, {len(statistics.features): statistics.features})

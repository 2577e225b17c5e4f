"""The `statistics` and `stepwise` parts of a report, and the canonical scores as rows to write."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from ...analysis.analysis import Analysis
from ...analysis.outliers import distances, scores
from ...analysis.statistics import Statistics, statistics_of
from ...fitting.choices import Selection
from ...notices import Refusal
from ..spreadsheet import point_rows, with_added

MOST_OUTLIERS = 200


def statistics_entries(statistics: Statistics) -> dict[str, Any]:
    tests = zip(statistics.features, *statistics.one_way, statistics.f_to_remove, strict=True)
    return {
        "rows": statistics.rows,
        "classes": statistics.classes,
        "canonical": _functions(statistics),
        "box_m": statistics.box_m and statistics.box_m._asdict(),
        "features": [{"name": name, "f": f, "p": p, "f_to_remove": removal} for name, f, p, removal in tests],
        "outliers": _outliers(statistics),
    }


def _functions(statistics: Statistics) -> list[dict[str, Any]] | None:
    found, test = statistics.canonical, statistics.bartlett
    if found is None or test is None:
        return None
    by_function = {
        "eigenvalue": found.eigenvalues,
        "share": found.shares,
        "correlation": found.correlations,
        "wilks": np.exp(found.log_wilks),
        **test._asdict(),
        "coefficients": statistics.by_feature(found.coefficients, 0.0).T,
        "constant": found.constants,
        "standardised": statistics.by_feature(found.standardised, 0.0).T,
        "structure": statistics.by_feature(found.structure).T,
        "centroids": found.scores(statistics.moments.means).T,
    }
    return [
        {"name": str(at + 1), **{key: values[at] for key, values in by_function.items()}}
        for at in range(len(found.eigenvalues))
    ]


def _outliers(statistics: Statistics) -> dict[str, Any] | None:
    if (found := distances(statistics)) is None:
        return None
    listed = (far := found.outlying)[:MOST_OUTLIERS]
    furthest = [
        {
            "row": found.rows[at] + 1,
            "class": statistics.classes[found.classes[at]],
            "distance2": found.squares[at],
            "p": p,
        }
        for at, p in zip(listed, found.p(listed), strict=True)
    ]
    return {"count": len(far), "furthest": furthest}


def statistics_rows(statistics: Statistics) -> Iterator[list[object]]:
    """In the long table of parameters, whose columns are parameter, class, row, column and value."""
    entries = statistics_entries(statistics)
    for function in entries["canonical"] or ():
        number = function.pop("name")
        for name, value in zip(statistics.classes, function.pop("centroids").tolist(), strict=True):
            yield ["canonical_centroid", name, "", number, value]
        for key, values in function.items():
            names = statistics.features if values.ndim else [""]
            for name, value in zip(names, np.ravel(values).tolist(), strict=True):
                yield [f"canonical_{key}", "", name, number, value]
    yield from ([f"box_m_{key}", "", "", "", value] for key, value in (entries["box_m"] or {}).items())
    for feature in entries["features"]:
        yield from ([key, "", feature["name"], "", float(feature[key])] for key in ("f", "p", "f_to_remove"))


def selection_entries(selection: Selection) -> list[dict[str, Any]]:
    return [
        {"entered" if move.entered else "removed": selection.candidates[move.feature], "f": move.f, "wilks": move.wilks}
        for move in selection.moves
    ]


def score_rows(analysis: Analysis) -> Iterator[list[object]]:
    """The dataset's own columns, and then LD1, LD2 and so on, as R calls them."""
    statistics = statistics_of(analysis)
    if notice := statistics.why_no_functions:
        raise Refusal(notice.code, notice.wording, **notice.values)
    found, rows = scores(statistics), point_rows(analysis.document.dataset)
    header = with_added(map(str, next(rows)), [f"LD{at + 1}" for at in range(found.shape[1])])
    return chain([header], ([*cells, *own.tolist()] for cells, own in zip(rows, found, strict=True)))

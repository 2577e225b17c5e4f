"""The `statistics` and `stepwise` entries of a model's JSON."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...analysis.outliers import distances
from ...analysis.statistics import Statistics
from ...fitting.choices import Selection

MOST_OUTLIERS = 200  # that are listed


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
    found = statistics.canonical
    test = statistics.bartlett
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
    found = distances(statistics)
    if found is None:
        return None
    outlying = found.outlying
    listed = outlying[:MOST_OUTLIERS]
    furthest = [
        {
            "row": found.rows[at] + 1,
            "class": statistics.classes[found.classes[at]],
            "distance2": found.squares[at],
            "p": p,
        }
        for at, p in zip(listed, found.p(listed), strict=True)
    ]
    return {"count": len(outlying), "furthest": furthest}


def selection_entries(selection: Selection) -> list[dict[str, Any]]:
    entries = []
    for move in selection.moves:
        action = "entered" if move.entered else "removed"
        entries.append({action: selection.candidates[move.feature], "f": move.f, "wilks": move.wilks})
    return entries

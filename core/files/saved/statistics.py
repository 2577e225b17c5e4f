"""The `statistics` and `stepwise` entries of a model's JSON."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...analysis.analysis import Analysis
from ...analysis.casewise import case_counts, casewise
from ...analysis.outliers import distances
from ...analysis.statistics import Statistics, statistics_of
from ...fitting.choices import Selection

MOST_OUTLIERS = 200  # that are listed


def statistics_entries(analysis: Analysis, with_rows: bool = False) -> dict[str, Any]:
    """The casewise table gives the rows away, so it is there only `with_rows`."""
    statistics = statistics_of(analysis)
    entries = {
        "rows": statistics.rows,
        "cases": case_counts(analysis)._asdict(),
        "classes": statistics.classes,
        "canonical": _functions(statistics),
        "manova": _manova(statistics),
        **_class_distances(statistics),
        "box_m": statistics.box_m and statistics.box_m._asdict(),
        "determinants": _determinants(statistics),
        "features": _features(statistics),
        "correlations": statistics.correlations,
        "outliers": _outliers(statistics),
    }
    if with_rows:
        entries["casewise"] = casewise_entries(analysis)
    return entries


def casewise_entries(analysis: Analysis) -> dict[str, Any]:
    columns = casewise(analysis)._asdict()
    return {"class": columns.pop("classes"), **columns}


def _manova(statistics: Statistics) -> dict[str, Any] | None:
    if statistics.manova is None:
        return None
    return {name: test._asdict() for name, test in statistics.manova.items()}


def _class_distances(statistics: Statistics) -> dict[str, Any]:
    if statistics.class_distances is None:
        return {"distances": None, "distance_tests": None}
    tests = statistics.class_distances._asdict()
    return {"distances": tests.pop("squares"), "distance_tests": tests}


def _determinants(statistics: Statistics) -> dict[str, Any] | None:
    if statistics.determinants is None:
        return None
    by_class, pooled = statistics.determinants
    classes = [{"name": name, **own._asdict()} for name, own in zip(statistics.classes, by_class, strict=True)]
    return {"classes": classes, "pooled": pooled._asdict()}


def _features(statistics: Statistics) -> list[dict[str, Any]]:
    features = []
    for name, f, p, removal in zip(statistics.features, *statistics.one_way, statistics.f_to_remove, strict=True):
        feature = {"name": name, "f": f, "p": p, "f_to_remove": removal}
        if statistics.selected:
            feature["p_corrected_for_selection"] = False
        features.append(feature)
    return features


def _functions(statistics: Statistics) -> list[dict[str, Any]] | None:
    found = statistics.canonical
    test = statistics.bartlett
    if found is None or test is None:
        return None
    by_function = {
        "eigenvalue": found.eigenvalues,
        "share": found.shares,
        "cumulative_share": found.cumulative_shares,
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
            "distance2": found.left_out[at],
            "p": p,
        }
        for at, p in zip(listed, found.typicality[listed], strict=True)
    ]
    return {"count": len(outlying), "furthest": furthest}


def selection_entries(selection: Selection) -> list[dict[str, Any]]:
    entries = []
    for move in selection.moves:
        action = "entered" if move.entered else "removed"
        entries.append({action: selection.candidates[move.feature], "f": move.f, "wilks": move.wilks})
    return entries

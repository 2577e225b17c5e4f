"""Evaluation results as charts."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np

from ...analysis.evaluation.learning_curves import LearningCurves
from ...analysis.evaluation.metrics import Metrics, ThresholdCurve, log_odds_of
from ...content.charts import Axis, Chart, Series, ThresholdMarker, unit_axis
from ...content.numbers import aligned, number
from ...content.symbols import Symbols
from ...data.columns import COLOURS, MARKERS, ClassLabel
from ...fitting.sensitivity import level_of
from ...language import _

DIAGONAL = np.array([[0.0, 0.0], [1.0, 1.0]])
MOST_CURVES = 10
MOST_CORNERS = 2000
MOST_STOPS = 600  # that the mark of the threshold can be dragged to


def roc_chart(metrics: Metrics, class_labels: Mapping[str, ClassLabel], curve: ThresholdCurve | None) -> Chart | None:
    series = []
    positive = metrics.predictions.positive
    rocs = [(k, roc) for k, roc in metrics.rocs.items() if positive in (None, k)]
    for k, roc in rocs[:MOST_CURVES]:
        name = metrics.predictions.classes[k]
        points = np.column_stack([roc.false_positive_rates, roc.true_positive_rates])
        kept = np.linspace(0, len(points) - 1, min(len(points), MOST_CORNERS)).round().astype(int)
        series.append(Series(f"{name} (AUC {number(aligned(roc.area))})", class_labels[name].colour, points[kept]))
    axes = unit_axis(_("False positive rate")), unit_axis(_("True positive rate"))
    mark = None
    if len(metrics.predictions.classes) == 2:
        found = metrics.predictions.classes[positive or 0]
        other = metrics.predictions.classes[1 - (positive or 0)]
        axes = (
            unit_axis(_("Share of {name} called {other}").format(name=other, other=found)),
            unit_axis(_("Recall of {name}").format(name=found)),
        )
    if curve:
        levels = curve.stops(MOST_STOPS)
        z = log_odds_of(levels)
        places = np.column_stack([curve.false_alarms(z), 1 - curve.missed(z)])
        k = positive or 0
        decided = np.array([1 - metrics.recall[1 - k], metrics.recall[k]])  # each fold may have its own threshold
        mark = ThresholdMarker(decided, places, levels, (curve.positive, curve.negative))
    return Chart(_("ROC curve"), *axes, series, [DIAGONAL], mark=mark) if series else None


def threshold_chart(curve: ThresholdCurve, class_labels: Mapping[str, ClassLabel], symbols: Symbols) -> Chart:
    """The axis is spaced by log odds, since the thresholds that matter are often very near 0 or 1."""
    reach = next((step for step in (4, 6, 9) if abs(curve.present) < 0.9 * step * np.log(10)), 12)  # powers of ten
    levels = np.unique([three_digits(float(level)) for level in level_of(np.linspace(-1, 1, 481) * reach * np.log(10))])
    z = log_odds_of(levels)
    series = [
        Series(_("Missed: {name}").format(name=name), class_labels[name].colour, np.column_stack([z, shares]))
        for name, shares in ((curve.positive, curve.missed(z)), (curve.negative, curve.false_alarms(z)))
    ]
    tails = [10.0 ** -(reach - 1), 10.0 ** -(reach // 3)]
    ticks = [(0.0, "0.5"), *((math.log(p / (1 - p)), number(p, 1)) for p in tails)]
    ticks += [(math.log((1 - p) / p), f"{1 - p:g}" if p > 1e-6 else f"1−{number(p, 1)}") for p in tails]
    event = symbols.event(symbols.classes.index(curve.positive))
    x = Axis(_("Threshold on P({name} | x)").format(name=event), z[0], z[-1], ticks, log_odds=True)
    now = float(np.clip(curve.present, z[0], z[-1]))
    mark = ThresholdMarker(
        np.array([now, 0.5]), np.column_stack([z, np.full(len(z), 0.5)]), levels, (curve.positive, curve.negative)
    )
    guide = np.array([[now, 0], [now, 1]])
    return Chart(_("Errors of both kinds"), x, unit_axis(_("Share of the class")), series, [guide], mark=mark)


def three_digits(level: float) -> float:
    """Of the level, or of what it lacks of 1."""
    return float(f"{level:.3g}") if level < 0.5 else round(1 - float(f"{1 - level:.3g}"), 15)


def calibration_chart(metrics: Metrics, class_labels: Mapping[str, ClassLabel]) -> Chart | None:
    series = []
    for k, curve in list(metrics.calibrations.items())[:MOST_CURVES]:
        label = class_labels[metrics.predictions.classes[k]]
        series.append(
            Series(label.name, label.colour, np.column_stack([curve.predicted, curve.observed]), marker=label.marker)
        )
    axes = unit_axis(_("Predicted probability")), unit_axis(_("Observed share"))
    return Chart(_("Calibration"), *axes, series, [DIAGONAL]) if series else None


def error_axis(title: str, largest: float) -> Axis:
    top = 1.1 * max(0.01, largest)
    step = next(step for step in (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 1) if top / step <= 6)
    return Axis(title, 0, top, [(rate, f"{100 * rate:.3g}%") for rate in np.arange(0, top, step).tolist()])


def learning_chart(curves: LearningCurves) -> Chart:
    series = []
    for at, (name, errors) in enumerate(curves.errors.items()):
        known = ~np.isnan(errors)
        points = np.column_stack([curves.sizes, errors])[known]
        band = np.nan_to_num(curves.standard_errors[name][known])
        colour = COLOURS[at % len(COLOURS)]
        marker = MARKERS[at % len(MARKERS)]
        series.append(Series(_(name), colour, points, True, marker, band, dashed=name not in curves.generative))
    sizes = curves.sizes.tolist()
    ticked = sizes[::-1] if sizes[-1] < 10**4 else sizes[::-2]  # long numbers have room at every second size
    x = Axis(_("Training rows"), sizes[0] / 1.1, sizes[-1] * 1.1, [(n, f"{n:,}") for n in ticked], log=True)
    y = error_axis(_("Error on held-out rows"), max(float(one.points[:, 1].max(initial=0)) for one in series))
    return Chart(_("Learning curve"), x, y, series)

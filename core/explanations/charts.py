"""Evaluation results as charts."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ..content.charts import Axis, Chart, Series, unit_axis
from ..data.classes import COLOURS, MARKERS, ClassLabel
from ..evaluation.learning import LearningCurves
from ..evaluation.metrics import Metrics
from ..language import _

DIAGONAL = np.array([[0.0, 0.0], [1.0, 1.0]])
MOST_CURVES = 10
MOST_CORNERS = 2000


def roc_chart(metrics: Metrics, class_labels: Mapping[str, ClassLabel]) -> Chart | None:
    series = []
    for k, roc in list(metrics.rocs.items())[:MOST_CURVES]:
        name, points = metrics.predictions.classes[k], np.column_stack([roc.false_positives, roc.true_positives])
        kept = np.linspace(0, len(points) - 1, min(len(points), MOST_CORNERS)).round().astype(int)
        series.append(Series(f"{name} (AUC {roc.area:.3f})", class_labels[name].colour, points[kept]))
    axes = unit_axis(_("False positive rate")), unit_axis(_("True positive rate"))
    return Chart(_("ROC curve"), *axes, series, [DIAGONAL]) if series else None


def calibration_chart(metrics: Metrics, class_labels: Mapping[str, ClassLabel]) -> Chart | None:
    series = []
    for k, curve in list(metrics.calibrations.items())[:MOST_CURVES]:
        label = class_labels[metrics.predictions.classes[k]]
        series.append(
            Series(label.name, label.colour, np.column_stack([curve.predicted, curve.observed]), marker=label.marker)
        )
    axes = unit_axis(_("Predicted probability")), unit_axis(_("Observed share"))
    return Chart(_("Calibration"), *axes, series, [DIAGONAL]) if series else None


def learning_chart(curves: LearningCurves) -> Chart:
    series = []
    for at, (name, errors) in enumerate(curves.errors.items()):
        known = ~np.isnan(errors)
        points, band = (
            np.column_stack([curves.sizes, errors])[known],
            np.nan_to_num(curves.standard_errors[name][known]),
        )
        series.append(
            Series(_(name), COLOURS[at], points, True, MARKERS[at], band, dashed=name not in curves.generative)
        )
    top = 1.1 * max([0.01, *(float(one.points[:, 1].max(initial=0)) for one in series)])
    step = next(step for step in (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 1) if top / step <= 6)
    sizes = curves.sizes.tolist()
    x = Axis(
        _("Training rows"),
        sizes[0] / 1.1,
        sizes[-1] * 1.1,
        [(n, f"{n:,}") for n in sizes[:: -1 if sizes[-1] < 10**4 else -2]],
        log=True,
    )
    y = Axis(_("Error on held-out rows"), 0, top, [(v, f"{100 * v:.3g}%") for v in np.arange(0, top, step).tolist()])
    return Chart(_("Learning curve"), x, y, series)

"""The chart of σ(z), with the points of two classes laid out along z."""

from __future__ import annotations

import numpy as np

from ..analysis.analysis import Analysis
from ..arrays import Floats
from ..content.charts import Axis, Chart, Series, unit_axis
from ..language import _

MOST_POINTS = 400
CROWD = 200  # with more points of a class on the curve, one class would hide the other


def sigmoid_chart(analysis: Analysis, pair: tuple[int, int], with_points: bool = True) -> Chart | None:
    """Points beyond the chart's reach stand at its ends. Of a large class, an even sample is shown.

    A few points lie on the curve. A crowd stands at 1 for the first class, and at 0 for the second.
    """
    model = analysis.model
    if model is None or not (analysis.decides and model.probabilistic):
        return None
    (first, second), predictions = analysis.pair(pair), analysis.predictions if with_points else None
    groups, sampled = {}, False
    if predictions:
        for k in (first, second):
            stride = max(1, model.counts[k] // MOST_POINTS)
            rows, sampled = np.flatnonzero(predictions.truth == k)[::stride], sampled or stride > 1
            with np.errstate(invalid="ignore"):
                scores = predictions.scores_of(rows)
                z = scores[:, first] - scores[:, second]
            groups[k] = z[~np.isnan(z)]
    thresholds = model.decision.thresholds(first, second)
    widest = abs(np.concatenate([*groups.values(), thresholds, [0]])).max()
    reach = next((step for step in (6, 10, 20) if widest <= step), 40)

    series = [Series("", None, _on_curve(np.sinh(np.linspace(-1, 1, 61) * np.arcsinh(reach))))]
    crowded = any(len(z) > CROWD for z in groups.values())
    for k, z in groups.items():
        label, points = analysis.class_labels[k], _on_curve(np.clip(z, -reach, reach))
        if crowded:
            points[:, 1] = k == first
        series.append(Series(label.name, label.colour, points, line=False, marker=label.marker))
    ticks = [(value, str(value).replace("-", "−")) for value in range(-reach, reach + 1, reach // 2)]
    if widest > reach:
        ticks[0], ticks[-1] = (-reach, f"≤−{reach}"), (reach, f"≥{reach}")
    title = _("z (points pending)") if not with_points else _("z (a sample of the points)") if sampled else "z"
    guides = [np.array([[z, 0], [z, 1]]) for z in thresholds]
    return Chart("σ(z)", Axis(title, -1.04 * reach, 1.04 * reach, ticks), unit_axis("σ(z)"), series, guides)


def _on_curve(z: Floats) -> Floats:
    return np.column_stack([z, 0.5 + 0.5 * np.tanh(z / 2)])

"""Charts of the rows along one direction: a histogram for each class, and σ(z) with two classes laid out along z."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..analysis.analysis import Analysis
from ..arrays import Floats, Integers
from ..content.charts import Axis, Chart, Series, linear_axis, unit_axis
from ..data.columns import ClassLabel
from ..language import _

MOST_POINTS = 400
CROWD = 200  # with more points of a class on the curve, one class would hide the other


def histograms(title: str, along: str, places: Floats, labels: Integers, classes: Sequence[ClassLabel]) -> Chart:
    """`labels` are positions in `classes`. A row with any other label, or without a place, is left out."""
    used = ~np.isnan(places) & (labels >= 0)
    places = places[used]
    labels = labels[used]
    bins = int(np.clip(2.5 * np.sqrt(len(places)), 10, 60))
    edges = np.histogram_bin_edges(places, bins)
    series = []
    for k, label in enumerate(classes):
        counts, _edges = np.histogram(places[labels == k], edges)
        if counts.any():
            first, last = np.flatnonzero(counts)[[0, -1]]
            xs = edges[first : last + 2].repeat(2)
            ys = np.pad(counts[first : last + 1].repeat(2), 1)
            series.append(Series(label.name, label.colour, np.column_stack([xs, ys]), filled=True))
    heights = np.concatenate([[5.0], *(one.points[:, 1] for one in series)])
    return Chart(title, linear_axis(along, edges), linear_axis(_("Rows"), heights, from_zero=True), series)


def sigmoid_chart(analysis: Analysis, pair: tuple[int, int], with_points: bool = True) -> Chart | None:
    """Points beyond the chart's reach stand at its ends. Of a large class, an even sample is shown.

    A few points lie on the curve. A crowd stands at 1 for the first class, and at 0 for the second.
    """
    model = analysis.model
    if model is None or not (analysis.decides and model.probabilistic):
        return None
    first, second = analysis.pair(pair)
    predictions = analysis.predictions if with_points else None
    log_odds = {}  # by class
    sampled = False
    if predictions:
        for k in (first, second):
            stride = max(1, model.counts[k] // MOST_POINTS)
            sampled = sampled or stride > 1
            rows = np.flatnonzero(predictions.truth == k)[::stride]
            with np.errstate(invalid="ignore"):
                scores = predictions.scores_of(rows)
                z = scores[:, first] - scores[:, second]
            log_odds[k] = z[~np.isnan(z)]
    thresholds = model.decision.thresholds(first, second)
    widest = abs(np.concatenate([*log_odds.values(), thresholds, [0]])).max()
    reach = next((step for step in (6, 10, 20) if widest <= step), 40)

    series = [_curve(reach)]
    crowded = any(len(z) > CROWD for z in log_odds.values())
    for k, z in log_odds.items():
        label = analysis.class_labels[k]
        points = _on_curve(np.clip(z, -reach, reach))
        if crowded:
            points[:, 1] = k == first
        series.append(Series(label.name, label.colour, points, line=False, marker=label.marker))
    ticks = _ticks(reach)
    if widest > reach:
        ticks[0] = (-reach, f"≤−{reach}")
        ticks[-1] = (reach, f"≥{reach}")
    title = "z"
    if not with_points:
        title = _("z (points pending)")
    elif sampled:
        title = _("z (a sample of the points)")
    guides = [np.array([[z, 0], [z, 1]]) for z in thresholds]
    return Chart("σ(z)", Axis(title, -1.04 * reach, 1.04 * reach, ticks), unit_axis("σ(z)"), series, guides)


def bare_sigmoid_chart(reach: int = 6) -> Chart:
    """The curve alone, for a drawing that has no second class yet."""
    title = _("z (once there are two classes)")
    return Chart("σ(z)", Axis(title, -1.04 * reach, 1.04 * reach, _ticks(reach)), unit_axis("σ(z)"), [_curve(reach)])


def _ticks(reach: int) -> list[tuple[float, str]]:
    return [(value, str(value).replace("-", "−")) for value in range(-reach, reach + 1, reach // 2)]


def _curve(reach: int) -> Series:
    nodes = np.sinh(np.linspace(-1, 1, 61) * np.arcsinh(reach))  # closest together where the curve bends
    return Series("", None, _on_curve(nodes))


def _on_curve(z: Floats) -> Floats:
    """σ(z) = ½ + ½ tanh(z/2), which cannot overflow."""
    return np.column_stack([z, 0.5 + 0.5 * np.tanh(z / 2)])

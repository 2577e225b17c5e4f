"""A histogram for each class, of the rows' places along one direction."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..analysis.analysis import Analysis
from ..arrays import Floats, Integers
from ..content.charts import Axis, Chart, Series, linear_axis, unit_axis
from ..content.numbers import number
from ..data.columns import ClassLabel
from ..language import N_, _
from ..models.densities.density import Component
from ..models.densities.normal import Normal

if TYPE_CHECKING:
    from ..fitting.em import EmStep
    from ..models.em.history import Move


def histograms(title: str, along: str, places: Floats, labels: Integers, classes: Sequence[ClassLabel]) -> Chart:
    """`labels` are positions in `classes`. A row with any other label, or without a place, is left out."""
    used = ~np.isnan(places) & (labels >= 0)
    places, labels = places[used], labels[used]
    edges = np.histogram_bin_edges(places, int(np.clip(2.5 * np.sqrt(len(places)), 10, 60)))
    series = []
    for k, label in enumerate(classes):
        if (counts := np.histogram(places[labels == k], edges)[0]).any():
            first, last = np.flatnonzero(counts)[[0, -1]]
            outline = np.column_stack(
                [edges[first : last + 2].repeat(2), np.pad(counts[first : last + 1].repeat(2), 1)]
            )
            series.append(Series(label.name, label.colour, outline, filled=True))
    heights = np.concatenate([[5.0], *(one.points[:, 1] for one in series)])
    return Chart(title, linear_axis(along, edges), linear_axis(_("Rows"), heights, from_zero=True), series)


# The chart of σ(z), with the points of two classes laid out along z.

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


# How far EM has got, while the user steps through it, and the chart of its log-likelihood.

PAST, FUTURE, PRESENT = "#2563c9", "#a9b0bd", "#e0307a"
MOST_DOTS = 40
MOVES = {
    "cut": N_("A Gaussian is cut in two, and EM starts from there."),
    "leap": N_("EM leaps ahead along its last two steps."),
    "drop": N_("A component with too little weight is dropped."),
    "join": N_("Each class takes the best of the cuts that were tried, and EM starts from there."),
    "bic": N_("BIC chooses another number of components, and EM starts from there."),
}

Shades = list[list[int]]  # for each class, the number of each component's shade


@dataclass(frozen=True)
class EmProgress:
    log_likelihoods: tuple[float, ...]  # at EM's start, and after each step
    step: int
    shades: Shades
    move: Move

    @property
    def last(self) -> int:
        return len(self.log_likelihoods) - 1

    @property
    def title(self) -> str:
        return _("EM step {step} of {last}").format(step=self.step, last=self.last)

    @property
    def summary(self) -> str:
        now = self.log_likelihoods[self.step]
        if self.step == 0:
            return _("Log-likelihood {now} at the start.").format(now=number(now, 6))
        change = now - self.log_likelihoods[self.step - 1]
        wording = _("Log-likelihood {now}; this step changed it by {change}.")
        summary = wording.format(now=number(now, 6), change=("+" if change > 0 else "") + number(change))
        return f"{_(MOVES[self.move])} {summary}" if self.move in MOVES else summary

    def chart(self) -> Chart:
        values = np.array(self.log_likelihoods)
        points = np.column_stack([np.arange(len(values)), values])
        low, high = float(values.min()), float(values.max())
        if high - low < 1e-6 * max(abs(high), 1):
            low, high = low - 1, high + 1
        margin, width = 0.08 * (high - low), max(self.last, 1)
        x = Axis(_("Step"), -0.03 * width, 1.03 * width, _ticks(0, width, least=1))
        y = Axis(_("Log-likelihood"), low - margin, high + margin, _ticks(low - margin, high + margin))
        series = [
            Series("", FUTURE, points[self.step :], dashed=True),
            Series("", PAST, points[: self.step + 1], marker="circle" if self.last <= MOST_DOTS else None),
            Series("", PRESENT, points[self.step][None], line=False, marker="diamond"),
        ]
        return Chart(y.title, x, y, series, [np.array([[self.step, y.low], [self.step, y.high]])])


def progress_at_each(steps: Sequence[EmStep]) -> list[EmProgress]:
    """A model lists its components by weight, so each is traced back from the fit, to keep one shade throughout."""
    log_likelihoods, found = tuple(step.log_likelihood for step in steps), []
    later: dict[int, list[Normal]] = {}  # by class, the components of the next step in the order of their shades
    for at, step in reversed(list(enumerate(steps))):
        shades = []
        for k, density in enumerate(step.model.bayes.densities if step.model.bayes else ()):
            normals = [normal for _weight, normal in density.components()]
            shades.append(_matched(normals, later.get(k, [])))
            later[k] = [normals[j] for j in np.argsort(shades[k])]
        found.append(EmProgress(log_likelihoods, at, shades, step.move))
    return found[::-1]


def _matched(normals: Sequence[Component], others: Sequence[Component]) -> list[int]:
    """For each Gaussian, its rank in the order of the others that they match. The closest pairs are made first."""
    matches = list(range(len(normals)))
    if 1 < len(normals) <= len(others):
        means = np.array([normal.mean for normal in normals])
        closeness = np.array([other.log_pdf(means) - other.log_peak for other in others]).T
        for _pair in normals:
            own, other = divmod(int(closeness.argmax()), len(others))
            matches[own] = other
            closeness[own] = closeness[:, other] = -np.inf
    return np.argsort(np.argsort(matches)).tolist()


def _ticks(low: float, high: float, least: float = 0.0) -> list[tuple[float, str]]:
    """At most six round values."""
    power = 10.0 ** np.floor(np.log10((high - low) / 5))
    spacing = max(least, next(power * factor for factor in (1, 2, 5, 10, 20) if (high - low) / (power * factor) <= 5))
    values = spacing * np.arange(np.ceil(low / spacing), np.floor(high / spacing) + 1)
    return [(value, number(round(value)) if spacing >= 1 else number(value, 1, spacing)) for value in values.tolist()]

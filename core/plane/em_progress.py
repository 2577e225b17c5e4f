"""How far EM has got, while the user steps through it, and the chart of its log-likelihood."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..content.charts import Axis, Chart, Series
from ..content.numbers import log_likelihood, number
from ..fitting.late import em_fitting
from ..language import N_, _, join_sentences
from ..models.densities.density import Component
from ..models.densities.normal import Normal
from ..models.em.history import Move

PAST = "#2563c9"
PRESENT = "#e0307a"
FUTURE = "#a9b0bd"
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
            return _("Log-likelihood {now} at the start.").format(now=number(log_likelihood(now)))
        change = now - self.log_likelihoods[self.step - 1]
        wording = _("Log-likelihood {now}; this step changed it by {change}.")
        sign = "+" if change > 0 else ""
        summary = wording.format(now=number(log_likelihood(now)), change=sign + number(change))
        return join_sentences(_(MOVES[self.move]), summary) if self.move in MOVES else summary

    def chart(self) -> Chart:
        values = np.array(self.log_likelihoods)
        points = np.column_stack([np.arange(len(values)), values])
        low = float(values.min())
        high = float(values.max())
        if high - low < 1e-6 * max(abs(high), 1):
            low -= 1
            high += 1
        margin = 0.08 * (high - low)
        width = max(self.last, 1)
        x = Axis(_("Step"), -0.03 * width, 1.03 * width, _ticks(0, width, least=1))
        y = Axis(_("Log-likelihood"), low - margin, high + margin, _ticks(low - margin, high + margin))
        series = [
            Series("", FUTURE, points[self.step :], dashed=True),
            Series("", PAST, points[: self.step + 1], marker="circle" if self.last <= MOST_DOTS else None),
            Series("", PRESENT, points[self.step][None], line=False, marker="diamond"),
        ]
        return Chart(y.title, x, y, series, [np.array([[self.step, y.low], [self.step, y.high]])])


def progress_at_each(steps: Sequence[em_fitting.EmStep]) -> list[EmProgress]:
    """A model lists its components by weight, so each is traced back from the fit, to keep one shade throughout."""
    log_likelihoods = tuple(step.log_likelihood for step in steps)
    backwards = []
    later: dict[int, list[Normal]] = {}  # by class, the components of the next step in the order of their shades
    for at, step in reversed(list(enumerate(steps))):
        shades = []
        densities = step.model.bayes.densities if step.model.bayes else ()
        for k, density in enumerate(densities):
            normals = [normal for _weight, normal in density.components()]
            shades.append(_matching_ranks(normals, later.get(k, [])))
            later[k] = [normals[j] for j in np.argsort(shades[k])]
        backwards.append(EmProgress(log_likelihoods, at, shades, step.move))
    return backwards[::-1]


def _matching_ranks(normals: Sequence[Component], others: Sequence[Component]) -> list[int]:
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
    spacings = [power * factor for factor in (1, 2, 5, 10, 20)]
    spacing = max(least, next(step for step in spacings if (high - low) / step <= 5))
    values = spacing * np.arange(np.ceil(low / spacing), np.floor(high / spacing) + 1)
    if spacing >= 1:
        return [(value, number(round(value))) for value in values.tolist()]
    return [(value, number(value, 1, spacing)) for value in values.tolist()]

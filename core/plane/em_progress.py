"""How far EM has got, while the user steps through it, and the chart of its log-likelihood."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..content.charts import Axis, Chart, Series
from ..content.numbers import number
from ..language import _

PAST, FUTURE, PRESENT = "#2563c9", "#a9b0bd", "#e0307a"
MOST_DOTS = 40


@dataclass(frozen=True)
class EmProgress:
    log_likelihoods: tuple[float, ...]  # at EM's start, and after each step
    step: int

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
        return wording.format(now=number(now, 6), change=("+" if change > 0 else "") + number(change))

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


def _ticks(low: float, high: float, least: float = 0.0) -> list[tuple[float, str]]:
    """At most six round values."""
    power = 10.0 ** np.floor(np.log10((high - low) / 5))
    spacing = max(least, next(power * factor for factor in (1, 2, 5, 10, 20) if (high - low) / (power * factor) <= 5))
    values = spacing * np.arange(np.ceil(low / spacing), np.floor(high / spacing) + 1)
    return [(value, number(round(value)) if spacing >= 1 else number(value, 1, spacing)) for value in values.tolist()]

"""The points of two classes laid out along z, for the plot of σ(z)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..analysis import Analysis
from ..arrays import Floats

MOST_POINTS = 400


@dataclass(frozen=True, eq=False)
class Sigmoid:
    reach: float  # the plot runs from −reach to reach
    curve: Floats  # (n, 2): z and σ(z)
    threshold: float  # the z of the boundary
    points: list[Floats]  # for each of the two classes, (n, 2); any beyond the reach stand at its end
    sampled: bool = False


def sigmoid_plot(analysis: Analysis, pair: tuple[int, int], with_points: bool = True) -> Sigmoid | None:
    model = analysis.model
    if model is None or not (analysis.decides and model.probabilistic):
        return None
    (first, second), tally = analysis.pair(pair), analysis.tally if with_points else None
    groups, sampled = [np.empty(0), np.empty(0)], False
    for at, k in enumerate((first, second)) if tally else ():
        assert tally
        stride = max(1, model.counts[k] // MOST_POINTS)
        rows, sampled = np.flatnonzero(tally.truth == k)[::stride], sampled or stride > 1
        with np.errstate(invalid="ignore"):
            z = tally.scores[rows, first] - tally.scores[rows, second]
        groups[at] = z[~np.isnan(z)]
    threshold = float(model.log_costs[second] - model.log_costs[first])
    widest = abs(np.concatenate([*groups, [threshold]])).max()
    reach = next((float(step) for step in (5, 10, 20) if widest <= step), 40.0)
    points = [_on_curve(np.clip(z, -reach, reach)) for z in groups]
    return Sigmoid(reach, _on_curve(np.sinh(np.linspace(-1, 1, 61) * np.arcsinh(reach))), threshold, points, sampled)


def _on_curve(z: Floats) -> Floats:
    return np.column_stack([z, 0.5 + 0.5 * np.tanh(z / 2)])

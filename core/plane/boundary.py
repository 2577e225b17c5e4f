"""Traces the decision boundary."""

import numpy as np

from ..arrays import Floats
from ..models.decision import Decision, first_true
from .least_risk import risk_boundary
from .surfaces.surface import Surface
from .tracing import TIE_BREAK, Window, meetings, where_positive, zero_lines
from .viewport import Viewport


def boundary(surface: Surface, decision: Decision, viewport: Viewport) -> list[Floats]:
    """Lines (n, 2) on the plane. Each pair of classes that meet is traced by itself, so corners stay sharp."""
    with np.errstate(all="ignore"):
        if decision.by_risk:
            return risk_boundary(surface, decision, viewport)
        if (mesh := surface.mesh(viewport)) is None:
            return []
        xs, ys, scores = mesh
        scores = decision.weighted(scores)
        traced: list[tuple[Floats, int, int]] = []
        for (a, b), (rows, columns) in _meetings(scores).items():
            lead = scores[a, rows, columns] - scores[b, rows, columns]
            traced += [(line + viewport.centre, a, b) for line in zero_lines(xs[columns], ys[rows], lead)]
        lines = [line for line, _a, _b in traced]
        if len(scores) == 2 or not lines:
            return lines
        on_lines = decision.weighted(surface.at(np.concatenate(lines)).T).T
        along = np.split(on_lines, np.cumsum([len(line) for line in lines[:-1]]))
        return [
            part for (line, a, b), own in zip(traced, along, strict=True) for part in _where_unbeaten(line, own, a, b)
        ]


def _meetings(scores: Floats) -> dict[tuple[int, int], Window]:
    if len(scores) <= 2:
        return {(0, 1): (slice(None), slice(None))} if len(scores) == 2 else {}
    winners = first_true(scores >= scores.max(axis=0) - TIE_BREAK).astype(int)
    return {pair: window for pair, window in meetings(winners).items() if pair[1] < len(scores)}


def _where_unbeaten(points: Floats, scores: Floats, a: int, b: int) -> list[Floats]:
    """The stretches of a line on which no third class wins."""
    lead = np.maximum(scores[:, a], scores[:, b]) - np.delete(scores, (a, b), axis=1).max(axis=1)
    return where_positive(points, lead + TIE_BREAK)

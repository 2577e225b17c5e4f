"""Traces the decision boundary."""

import numpy as np

from ..arrays import Floats, Integers
from ..models.decision import Decision, first_true
from .least_risk import risk_boundary
from .surfaces.surface import Surface
from .tracing import TIE_BREAK, Window, borders, meetings, where_positive, zero_lines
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
            traced += [(line, a, b) for line in zero_lines(xs[columns], ys[rows], lead)]
        lines: list[Floats] = [line for line, _a, _b in traced]
        if len(scores) > 2 and lines:
            points, lengths = np.concatenate(lines), [len(line) for line in lines]
            pairs = np.repeat([(a, b) for _line, a, b in traced], lengths, axis=0).T
            ahead = _lead_of_pairs(decision.weighted(surface.about(viewport.centre, points)), pairs)
            lines = where_positive(points, ahead + TIE_BREAK, np.cumsum(lengths)[:-1])
        return [line + viewport.centre for line in lines]


def rough_boundary(surface: Surface, decision: Decision, viewport: Viewport) -> Floats:
    """(2, n, 2): the starts and ends of short pieces. Among many classes it is far quicker, but corners are blunt."""
    with np.errstate(all="ignore"):
        if len(decision.costs) > 2 and not decision.by_risk and (mesh := surface.mesh(viewport)):
            xs, ys, scores = mesh
            pieces = borders(xs, ys, decision.weighted(scores)) + viewport.centre
        else:
            lines = [np.empty((0, 2)), *boundary(surface, decision, viewport)]
            pieces = np.concatenate([line[:-1] for line in lines] + [line[1:] for line in lines]).reshape(2, -1, 2)
    return pieces if np.isfinite(pieces).all() else pieces[:, np.isfinite(pieces).all(axis=(0, 2))]


def _meetings(scores: Floats) -> dict[tuple[int, int], Window]:
    if len(scores) <= 2:
        return {(0, 1): (slice(None), slice(None))} if len(scores) == 2 else {}
    winners = first_true(scores >= scores.max(axis=0) - TIE_BREAK).astype(int)
    return {pair: window for pair, window in meetings(winners).items() if pair[1] < len(scores)}


def _lead_of_pairs(scores: Floats, pairs: Integers) -> Floats:
    """At each place, how far its own two classes (2, n) are ahead of every other. It spoils the scores (K, n)."""
    places = np.arange(pairs.shape[1])
    own = scores[pairs, places].max(axis=0)
    scores[pairs, places] = -np.inf
    return own - scores.max(axis=0)

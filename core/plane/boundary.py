"""Traces the decision boundary."""

import contourpy
import numpy as np

from ..arrays import Floats
from ..models.decision import Decision, first_true
from .surfaces.surface import Surface
from .viewport import Viewport

_TIE_BREAK = 1e-9  # a tie goes to the earlier class, and rounding noise between equal classes draws nothing
_LARGEST_LEAD = 1e100
_MARGIN = 12  # nodes; the tip of a narrow wedge can run on between them


def boundary(surface: Surface, decision: Decision, viewport: Viewport) -> list[Floats]:
    """Lines (n, 2) on the plane. Each pair of classes that meet is traced by itself, so corners stay sharp."""
    with np.errstate(all="ignore"):
        if (mesh := surface.mesh(viewport)) is None:
            return []
        xs, ys, scores = mesh
        scores = decision.weighted(scores)
        traced: list[tuple[Floats, int, int]] = []
        for (a, b), (rows, columns) in _meetings(scores).items():
            lead = np.clip(
                scores[a, rows, columns] - scores[b, rows, columns] + _TIE_BREAK, -_LARGEST_LEAD, _LARGEST_LEAD
            )
            tracer = contourpy.contour_generator(xs[columns], ys[rows], lead, line_type="Separate", corner_mask=False)
            traced += [(np.asarray(line, float) + viewport.centre, a, b) for line in tracer.lines(0.0)]
        lines = [line for line, _a, _b in traced]
        if len(scores) == 2 or not lines:
            return lines
        on_lines = decision.weighted(surface.at(np.concatenate(lines)).T).T
        along = np.split(on_lines, np.cumsum([len(line) for line in lines[:-1]]))
        return [
            part for (line, a, b), own in zip(traced, along, strict=True) for part in _where_unbeaten(line, own, a, b)
        ]


def _meetings(scores: Floats) -> dict[tuple[int, int], tuple[slice, slice]]:
    """The pairs of classes that win next to each other, and the part of the mesh where they do."""
    if len(scores) <= 2:
        return {(0, 1): (slice(None), slice(None))} if len(scores) == 2 else {}
    winners = first_true(scores >= scores.max(axis=0) - _TIE_BREAK).astype(int)
    found = []
    for here, there in ((winners[1:], winners[:-1]), (winners[:, 1:], winners[:, :-1])):
        rows, columns = np.nonzero(here != there)
        found.append(np.array([*np.sort([here[rows, columns], there[rows, columns]], axis=0), rows, columns]))
    a, b, rows, columns = np.hstack(found)
    meetings = {}
    for pair in set(zip(a.tolist(), b.tolist(), strict=True)):
        own = (a == pair[0]) & (b == pair[1])
        down, across = (slice(max(at.min() - _MARGIN, 0), at.max() + _MARGIN + 2) for at in (rows[own], columns[own]))
        meetings[pair] = down, across
    return {pair: meetings[pair] for pair in sorted(meetings) if pair[1] < len(scores)}


def _where_unbeaten(points: Floats, scores: Floats, a: int, b: int) -> list[Floats]:
    """The stretches of a line on which no third class wins, ending exactly where one starts to."""
    lead = np.maximum(scores[:, a], scores[:, b]) - np.delete(scores, (a, b), axis=1).max(axis=1)
    lead = np.nan_to_num(lead + _TIE_BREAK, nan=-1, posinf=_LARGEST_LEAD, neginf=-_LARGEST_LEAD)
    shown = lead > 0
    turns = np.flatnonzero(shown[1:] != shown[:-1])
    shares = (lead[turns] / (lead[turns] - lead[turns + 1]))[:, None]
    ends = points[turns] + shares * (points[turns + 1] - points[turns])
    stretches = np.split(points, turns + 1)
    return [
        np.concatenate([ends[max(at - 1, 0) : at], stretches[at], ends[at : at + 1]])
        for at in range(int(not shown[0]), len(stretches), 2)
    ]

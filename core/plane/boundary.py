"""Traces the decision boundary."""

import contourpy
import numpy as np

from ..arrays import Floats
from .surface import Surface
from .viewport import Viewport

_EARLIER = 1e-9  # a tie goes to the earlier class, and rounding noise between equal classes draws nothing
_STEEP = 1e100


def boundary(surface: Surface, log_costs: Floats, viewport: Viewport) -> list[Floats]:
    """Lines (n, 2) on the plane. Each stretch is traced once, by the earlier of the classes that meet there."""
    with np.errstate(all="ignore"):
        xs, ys, scores = surface.mesh(viewport)
        scores += log_costs[:, None, None]
        lines, later = list[Floats](), scores[-1]
        for k in reversed(range(len(scores) - 1)):
            lead = np.clip(scores[k] - later + _EARLIER, -_STEEP, _STEEP)
            later = np.maximum(later, scores[k])
            if not ((lead > 0).any() and (lead < 0).any()):
                continue
            tracer = contourpy.contour_generator(xs, ys, lead, line_type="Separate", corner_mask=False)
            for line in tracer.lines(0.0):
                points = np.asarray(line, float) + viewport.centre
                lines += _where_unbeaten(points, surface.at(points) + log_costs, k) if k else [points]
    return lines


def _where_unbeaten(points: Floats, scores: Floats, k: int) -> list[Floats]:
    """The stretches of a line on which no class before k wins, ending exactly where one starts to."""
    lead = np.nan_to_num(scores[:, k:].max(axis=1) - scores[:, :k].max(axis=1), nan=-1, posinf=_STEEP, neginf=-_STEEP)
    shown = lead > 0
    turns = np.flatnonzero(shown[1:] != shown[:-1])
    shares = (lead[turns] / (lead[turns] - lead[turns + 1]))[:, None]
    ends = points[turns] + shares * (points[turns + 1] - points[turns])
    stretches = np.split(points, turns + 1)
    return [
        np.concatenate([ends[max(at - 1, 0) : at], stretches[at], ends[at : at + 1]])
        for at in range(int(not shown[0]), len(stretches), 2)
    ]

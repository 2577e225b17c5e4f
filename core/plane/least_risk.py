"""The borders between the regions of least risk, and the band in which the model declines."""

from __future__ import annotations

from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats
from ..models.decision import DECLINED, Decision
from .surfaces.surface import Mesh, Surface
from .tracing import LARGEST_LEAD, TIE_BREAK, Window, meetings, where_positive, zero_lines
from .viewport import Viewport

if TYPE_CHECKING:
    from .scene import Scene

FEW_ACTIONS = 4  # up to here every pair is traced, so that a region thinner than the mesh is not missed


def risk_boundary(surface: Surface, decision: Decision, viewport: Viewport) -> list[Floats]:
    """Lines (n, 2) on the plane, along which two actions have the same risk and no other has less."""
    if (mesh := _mesh(surface, decision, viewport)) is None:
        return []
    xs, ys, scores = mesh
    actions = _distinct_actions(decision)
    lines: list[Floats] = []
    for (a, b), (rows, columns) in _pairs(decision, scores, actions).items():
        for line in zero_lines(xs[columns], ys[rows], decision.lead(scores[:, rows, columns], a, b)):
            points = line + viewport.centre
            along = surface.at(points).T
            # On the edge of a category the two risks differ, and only the lesser has to beat the rest.
            leads = [np.maximum(decision.lead(along, a, c), decision.lead(along, b, c)) for c in actions - {a, b}]
            lines += where_positive(points, np.min(leads, axis=0) + TIE_BREAK) if leads else [points]
    return lines


def shows_band(scene: Scene) -> bool:
    model = scene.analysis.model
    if model is None or model.spec.reject is None or not scene.analysis.decides:
        return False
    return scene.surface is not None and scene.shows("boundary")


def declined_band(scene: Scene, viewport: Viewport) -> list[Floats]:
    """Closed outlines (n, 2) on the plane. Those of holes run the other way round."""
    import contourpy

    if not (shows_band(scene) and scene.surface):
        return []
    decision = scene.analysis.deciding().decision
    with np.errstate(all="ignore"):
        if (mesh := _mesh(scene.surface, decision, viewport)) is None:
            return []
        xs, ys, scores = mesh
        classes = len(scores)
        lead = np.min([decision.lead(scores, classes, k) for k in range(classes)], axis=0) - TIE_BREAK
    lead = np.clip(np.nan_to_num(lead, nan=-LARGEST_LEAD), -LARGEST_LEAD, LARGEST_LEAD)
    tracer = contourpy.contour_generator(xs, ys, lead, fill_type="OuterOffset")
    return [
        outline + viewport.centre
        for points, offsets in zip(*tracer.filled(0.0, np.inf), strict=True)
        for outline in np.split(np.asarray(points, float), np.asarray(offsets)[1:-1])
    ]


def _mesh(surface: Surface, decision: Decision, viewport: Viewport) -> Mesh | None:
    """Linear scores come on a coarse mesh. But a risk sums over the classes, so with more than two its borders bend."""
    bends = len(decision.costs) > 2 and surface.slopes(viewport.centre) is not None
    return surface.mesh(viewport.scaled(2) if bends else viewport)


def _distinct_actions(decision: Decision) -> set[int]:
    """Of actions with the same losses, only the first is ever taken."""
    return set(np.unique(decision.losses, axis=1, return_index=True)[1].tolist())


def _pairs(decision: Decision, scores: Floats, actions: set[int]) -> dict[tuple[int, int], Window]:
    """The pairs of actions whose regions may meet, and the part of the mesh where they do."""
    if len(actions) <= FEW_ACTIONS:
        return dict.fromkeys(combinations(sorted(actions), 2), (slice(None), slice(None)))
    chosen, declining = decision.choose(scores).astype(int), len(scores)
    chosen[chosen == DECLINED] = declining
    found = {pair: window for pair, window in meetings(chosen).items() if pair[0] >= 0}
    if declining in actions:  # a thin band may lie between two nodes
        for pair, window in list(found.items()):
            for k in set(pair) - {declining}:
                other = found.get((k, declining), window)
                found[k, declining] = _spanning(window[0], other[0]), _spanning(window[1], other[1])
    return found


def _spanning(first: slice, second: slice) -> slice:
    return slice(min(first.start, second.start), max(first.stop, second.stop))

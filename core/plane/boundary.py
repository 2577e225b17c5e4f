"""Traces the decision boundary on a mesh of scores, and the band in which the model declines to answer."""

from __future__ import annotations

from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Flags, Floats, Integers
from ..libraries import contourpy
from ..models.decision import DECLINED, Decision
from .surfaces.surface import Mesh, Surface
from .viewport import Viewport

TIE_BREAK = 1e-9  # a tie goes to the earlier class, and rounding noise between equal classes draws nothing
LARGEST_LEAD = 1e100
FEW_ACTIONS = 4  # up to here every pair is traced, so that a region thinner than the mesh is not missed
WINDOW_MARGIN = 12  # nodes; the tip of a narrow wedge can run on between them
PAIR_BASE = 2**16  # more than there can be actions, counting from −2, so that a pair of them is one number

Window = tuple[slice, slice]  # some of a mesh's rows and columns
WHOLE_MESH: Window = (slice(None), slice(None))


def boundary(surface: Surface, decision: Decision, viewport: Viewport) -> list[Floats]:
    """Lines (n, 2) on the plane. Each pair of classes that meet is traced by itself, so corners stay sharp."""
    with np.errstate(all="ignore"):
        if decision.by_risk:
            return risk_boundary(surface, decision, viewport)
        mesh = surface.mesh(viewport)
        if mesh is None:
            return []
        xs, ys, scores = mesh
        scores = decision.weighted(scores)
        traced: list[tuple[Floats, int, int]] = []
        for (a, b), (rows, columns) in _neighbouring_classes(scores).items():
            lead = scores[a, rows, columns] - scores[b, rows, columns]
            traced += [(line, a, b) for line in zero_lines(xs[columns], ys[rows], lead)]
        lines: list[Floats] = [line for line, _a, _b in traced]
        if len(scores) > 2 and lines:
            # Two classes may tie where a third beats them both, and that is no boundary.
            points = np.concatenate(lines)
            lengths = [len(line) for line in lines]
            pairs = np.repeat([(a, b) for _line, a, b in traced], lengths, axis=0).T
            ahead = _lead_of_pairs(decision.weighted(surface.about(viewport.centre, points)), pairs)
            lines = where_positive(points, ahead + TIE_BREAK, np.cumsum(lengths)[:-1])
        return [line + viewport.centre for line in lines]


def rough_boundary(surface: Surface, decision: Decision, viewport: Viewport) -> Floats:
    """(2, n, 2): the starts and ends of short pieces. Among many classes it is far quicker, but corners are blunt."""
    with np.errstate(all="ignore"):
        mesh = surface.mesh(viewport) if len(decision.costs) > 2 and not decision.by_risk else None
        if mesh:
            xs, ys, scores = mesh
            pieces = borders(xs, ys, decision.weighted(scores)) + viewport.centre
        else:
            lines = [np.empty((0, 2)), *boundary(surface, decision, viewport)]
            starts = [line[:-1] for line in lines]
            ends = [line[1:] for line in lines]
            pieces = np.concatenate(starts + ends).reshape(2, -1, 2)
    finite = np.isfinite(pieces)
    if finite.all():
        return pieces
    return pieces[:, finite.all(axis=(0, 2))]


def _winners(scores: Floats) -> Integers:
    """From scores (K, …) to the leading class at each place: the earlier in a tie, or K where there is no answer."""
    leading = scores >= scores.max(axis=0) - TIE_BREAK
    return np.where(leading.any(axis=0), leading.argmax(axis=0), len(scores))


def _neighbouring_classes(scores: Floats) -> dict[tuple[int, int], Window]:
    if len(scores) < 2:
        return {}
    if len(scores) == 2:
        return {(0, 1): WHOLE_MESH}
    winners = _winners(scores)
    return {pair: window for pair, window in meetings(winners).items() if pair[1] < len(scores)}


def _lead_of_pairs(scores: Floats, pairs: Integers) -> Floats:
    """At each place, how far its own two classes (2, n) are ahead of every other. It overwrites the scores (K, n)."""
    places = np.arange(pairs.shape[1])
    own = scores[pairs, places].max(axis=0)
    scores[pairs, places] = -np.inf
    return own - scores.max(axis=0)


# Finding the lines on a mesh where one action gives way to another.


def zero_lines(xs: Floats, ys: Floats, lead: Floats) -> list[Floats]:
    """Lines (n, 2) along which the earlier action's lead (y, x) over the later one changes sign."""
    lead = np.minimum(np.maximum(lead + TIE_BREAK, -LARGEST_LEAD), LARGEST_LEAD)
    x, y = np.empty((2, *lead.shape))
    x[:] = xs
    y[:] = ys[:, None]
    # `contour_generator` would check its arguments for longer than the tracing takes.
    tracer = contourpy.SerialContourGenerator(
        x,
        y,
        lead,
        np.isnan(lead),
        corner_mask=False,
        line_type=contourpy.LineType.Separate,
        fill_type=contourpy.FillType.OuterOffset,
        quad_as_tri=False,
        z_interp=contourpy.ZInterp.Linear,
    )
    return [np.asarray(line, float) for line in tracer.lines(0.0)]


def borders(xs: Floats, ys: Floats, scores: Floats) -> Floats:
    """(2, n, 2): pieces of line between the regions in which the scores (K, y, x) have different winners.

    A side of a cell is crossed where its two winners tie. Each crossing is joined to the mean of its cell's.
    """
    winners = np.minimum(_winners(scores), len(scores) - 1)
    width = len(xs) + 1  # the cells are numbered with a spare row and column at each side
    crossings = []
    cells = []
    for down, across in ((1, 0), (0, 1)):
        rows, columns = np.nonzero(winners[down:, across:] != winners[: len(ys) - down, : len(xs) - across])
        start = (rows, columns)
        end = (rows + down, columns + across)
        a = winners[start]
        b = winners[end]
        here = scores[a, *start] - scores[b, *start]  # a's lead over b
        there = scores[a, *end] - scores[b, *end]
        share = np.fmin(np.fmax(here / (here - there), 0), 1)
        share[np.isnan(here) | np.isnan(there)] = np.nan  # the edge of a part with no answer is no boundary
        x = xs[columns] + share * (xs[columns + across] - xs[columns])
        y = ys[rows] + share * (ys[rows + down] - ys[rows])
        crossings += 2 * [np.column_stack([x, y])]
        cell = (rows + 1) * width + columns + 1
        cells += [cell, cell - down - across * width]
    points = np.concatenate(crossings)
    owners = np.concatenate(cells)
    sums = np.column_stack([np.bincount(owners, along)[owners] for along in points.T])
    return np.array([points, sums / np.bincount(owners)[owners, None]])


def meetings(winners: Integers) -> dict[tuple[int, int], Window]:
    """The pairs that win next to each other, and the part of the mesh where they do."""
    contacts = []
    for here, there in ((winners[1:], winners[:-1]), (winners[:, 1:], winners[:, :-1])):
        rows, columns = np.nonzero(here != there)
        a, b = np.sort([here[rows, columns], there[rows, columns]], axis=0)
        contacts.append(np.array([a, b, rows, columns]))
    a, b, rows, columns = np.hstack(contacts)
    codes, pair_of = np.unique((a + 2) * PAIR_BASE + b + 2, return_inverse=True)
    low = np.full((len(codes), 2), winners.size)
    high = np.zeros((len(codes), 2), int)
    for axis, at in enumerate((rows, columns)):
        np.minimum.at(low[:, axis], pair_of, at)
        np.maximum.at(high[:, axis], pair_of, at)
    starts = np.maximum(low - WINDOW_MARGIN, 0).tolist()
    stops = (high + WINDOW_MARGIN + 2).tolist()
    windows = {}
    for code, start, stop in zip(codes.tolist(), starts, stops, strict=True):
        first, second = divmod(code, PAIR_BASE)
        windows[first - 2, second - 2] = (slice(start[0], stop[0]), slice(start[1], stop[1]))
    return windows


def where_positive(points: Floats, lead: Floats, breaks: ArrayLike = ()) -> list[Floats]:
    """The stretches of a line on which the lead is above 0, ending exactly where it reaches 0.

    At each of the `breaks` among the points, a new line starts.
    """
    lead = np.nan_to_num(lead, nan=-1, posinf=LARGEST_LEAD, neginf=-LARGEST_LEAD)
    joined = np.ones(len(lead) + 1, bool)  # each point to the one before it
    joined[[0, -1]] = joined[np.asarray(breaks, int)] = False
    shown = np.concatenate([[False], lead > 0, [False]])
    goes_on = shown[1:] & shown[:-1] & joined
    starts = np.flatnonzero(shown[1:] & ~goes_on)
    stops = np.flatnonzero(shown[:-1] & ~goes_on)

    def ends(inside: Integers, outside: Integers, cut: Flags) -> Floats:
        """Where the lead reaches 0, between each point that is shown and its neighbour that is not."""
        outside = np.where(cut, outside, inside)
        shares = lead[inside] / np.where(cut, lead[inside] - lead[outside], 1)
        return points[inside] + shares[:, None] * (points[outside] - points[inside])

    firsts = ends(starts, starts - 1, joined[starts])
    lasts = ends(stops - 1, stops, joined[stops])
    return [
        np.concatenate([firsts[at : at + joined[start]], points[start:stop], lasts[at : at + joined[stop]]])
        for at, (start, stop) in enumerate(zip(starts.tolist(), stops.tolist(), strict=True))
    ]


# The borders between the regions of least risk, and the band in which the model declines.


def risk_boundary(surface: Surface, decision: Decision, viewport: Viewport) -> list[Floats]:
    """Lines (n, 2) on the plane, along which two actions have the same risk and no other has less."""
    mesh = _mesh(surface, decision, viewport)
    if mesh is None:
        return []
    xs, ys, scores = mesh
    actions = _distinct_actions(decision)
    lines: list[Floats] = []
    for (a, b), (rows, columns) in _neighbouring_actions(decision, scores, actions).items():
        for line in zero_lines(xs[columns], ys[rows], decision.lead(scores[:, rows, columns], a, b)):
            points = line + viewport.centre
            along = surface.at(points).T
            # On the edge of a category the two risks differ, and only the lesser has to beat the rest.
            leads = [np.maximum(decision.lead(along, a, c), decision.lead(along, b, c)) for c in actions - {a, b}]
            if leads:
                lines += where_positive(points, np.min(leads, axis=0) + TIE_BREAK)
            else:
                lines.append(points)
    return lines


def declined_band(surface: Surface, decision: Decision, viewport: Viewport) -> list[Floats]:
    """Closed outlines (n, 2) on the plane. Those of holes run the other way round."""
    with np.errstate(all="ignore"):
        mesh = _mesh(surface, decision, viewport)
        if mesh is None:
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


def _neighbouring_actions(decision: Decision, scores: Floats, actions: set[int]) -> dict[tuple[int, int], Window]:
    """The pairs of actions whose regions may meet, and the part of the mesh where they do."""
    if len(actions) <= FEW_ACTIONS:
        return dict.fromkeys(combinations(sorted(actions), 2), WHOLE_MESH)
    chosen = decision.choose(scores).astype(int)
    declining = len(scores)  # the action after the last class
    chosen[chosen == DECLINED] = declining
    windows = {pair: window for pair, window in meetings(chosen).items() if pair[0] >= 0}
    if declining in actions:  # a thin band may lie between two nodes
        for pair, window in list(windows.items()):
            for k in set(pair) - {declining}:
                other = windows.get((k, declining), window)
                windows[k, declining] = _union(window[0], other[0]), _union(window[1], other[1])
    return windows


def _union(first: slice, second: slice) -> slice:
    return slice(min(first.start, second.start), max(first.stop, second.stop))

"""Finding the lines on a mesh where one action gives way to another."""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Flags, Floats, Integers
from ..models.decision import first_true

TIE_BREAK = 1e-9  # a tie goes to the earlier class, and rounding noise between equal classes draws nothing
LARGEST_LEAD = 1e100
_MARGIN = 12  # nodes; the tip of a narrow wedge can run on between them

_ACTIONS = 2**16  # more than there can be, counting from −2, so that a pair of them is one number

Window = tuple[slice, slice]  # some of a mesh's rows and columns


def zero_lines(xs: Floats, ys: Floats, lead: Floats) -> list[Floats]:
    """Lines (n, 2) along which the earlier action's lead (y, x) over the later one changes sign."""
    import contourpy

    lead = np.minimum(np.maximum(lead + TIE_BREAK, -LARGEST_LEAD), LARGEST_LEAD)
    x, y = np.empty((2, *lead.shape))
    x[:], y[:] = xs, ys[:, None]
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
    winners = np.minimum(first_true(scores >= scores.max(axis=0) - TIE_BREAK), len(scores) - 1)
    width, crossings, cells = len(xs) + 1, [], []  # the cells are numbered with a spare row and column at each side
    for down, across in ((1, 0), (0, 1)):
        rows, columns = np.nonzero(winners[down:, across:] != winners[: len(ys) - down, : len(xs) - across])
        ends = (rows, columns), (rows + down, columns + across)
        a, b = winners[ends[0]], winners[ends[1]]
        here, there = (scores[a, *end] - scores[b, *end] for end in ends)
        share = np.fmin(np.fmax(here / (here - there), 0), 1)
        share[np.isnan(here) | np.isnan(there)] = np.nan  # the edge of a part with no answer is no boundary
        x = xs[columns] + share * (xs[columns + across] - xs[columns])
        y = ys[rows] + share * (ys[rows + down] - ys[rows])
        crossings += 2 * [np.column_stack([x, y])]
        cell = (rows + 1) * width + columns + 1
        cells += [cell, cell - down - across * width]
    points, owners = np.concatenate(crossings), np.concatenate(cells)
    sums = np.column_stack([np.bincount(owners, along)[owners] for along in points.T])
    return np.array([points, sums / np.bincount(owners)[owners, None]])


def meetings(winners: Integers) -> dict[tuple[int, int], Window]:
    """The pairs that win next to each other, and the part of the mesh where they do."""
    found = []
    for here, there in ((winners[1:], winners[:-1]), (winners[:, 1:], winners[:, :-1])):
        rows, columns = np.nonzero(here != there)
        found.append(np.array([*np.sort([here[rows, columns], there[rows, columns]], axis=0), rows, columns]))
    a, b, rows, columns = np.hstack(found)
    pairs, own = np.unique((a + 2) * _ACTIONS + b + 2, return_inverse=True)
    low, high = np.full((len(pairs), 2), winners.size), np.zeros((len(pairs), 2), int)
    for axis, at in enumerate((rows, columns)):
        np.minimum.at(low[:, axis], own, at)
        np.maximum.at(high[:, axis], own, at)
    starts, stops = np.maximum(low - _MARGIN, 0).tolist(), (high + _MARGIN + 2).tolist()
    return {
        (pair // _ACTIONS - 2, pair % _ACTIONS - 2): (slice(start[0], stop[0]), slice(start[1], stop[1]))
        for pair, start, stop in zip(pairs.tolist(), starts, stops, strict=True)
    }


def where_positive(points: Floats, lead: Floats, breaks: ArrayLike = ()) -> list[Floats]:
    """The stretches of a line on which the lead is above 0, ending exactly where it reaches 0.

    At each of the `breaks` among the points, a new line starts.
    """
    lead = np.nan_to_num(lead, nan=-1, posinf=LARGEST_LEAD, neginf=-LARGEST_LEAD)
    joined = np.ones(len(lead) + 1, bool)  # each point to the one before it
    joined[[0, -1]] = joined[np.asarray(breaks, int)] = False
    shown = np.concatenate([[False], lead > 0, [False]])
    goes_on = shown[1:] & shown[:-1] & joined
    starts, stops = np.flatnonzero(shown[1:] & ~goes_on), np.flatnonzero(shown[:-1] & ~goes_on)

    def ends(inside: Integers, outside: Integers, cut: Flags) -> Floats:
        outside = np.where(cut, outside, inside)
        shares = lead[inside] / np.where(cut, lead[inside] - lead[outside], 1)
        return points[inside] + shares[:, None] * (points[outside] - points[inside])

    firsts, lasts = ends(starts, starts - 1, joined[starts]), ends(stops - 1, stops, joined[stops])
    return [
        np.concatenate([firsts[at : at + joined[start]], points[start:stop], lasts[at : at + joined[stop]]])
        for at, (start, stop) in enumerate(zip(starts.tolist(), stops.tolist(), strict=True))
    ]

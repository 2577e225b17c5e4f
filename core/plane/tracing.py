"""Finding the lines on a mesh where one action gives way to another."""

import contourpy
import numpy as np

from ..arrays import Floats, Integers

TIE_BREAK = 1e-9  # a tie goes to the earlier class, and rounding noise between equal classes draws nothing
LARGEST_LEAD = 1e100
_MARGIN = 12  # nodes; the tip of a narrow wedge can run on between them

Window = tuple[slice, slice]  # some of a mesh's rows and columns


def zero_lines(xs: Floats, ys: Floats, lead: Floats) -> list[Floats]:
    """Lines (n, 2) along which the earlier action's lead (y, x) over the later one changes sign."""
    lead = np.clip(lead + TIE_BREAK, -LARGEST_LEAD, LARGEST_LEAD)
    tracer = contourpy.contour_generator(xs, ys, lead, line_type="Separate", corner_mask=False)
    return [np.asarray(line, float) for line in tracer.lines(0.0)]


def meetings(winners: Integers) -> dict[tuple[int, int], Window]:
    """The pairs that win next to each other, and the part of the mesh where they do."""
    found = []
    for here, there in ((winners[1:], winners[:-1]), (winners[:, 1:], winners[:, :-1])):
        rows, columns = np.nonzero(here != there)
        found.append(np.array([*np.sort([here[rows, columns], there[rows, columns]], axis=0), rows, columns]))
    a, b, rows, columns = np.hstack(found)
    windows = {}
    for pair in sorted(set(zip(a.tolist(), b.tolist(), strict=True))):
        own = (a == pair[0]) & (b == pair[1])
        down, across = (slice(max(at.min() - _MARGIN, 0), at.max() + _MARGIN + 2) for at in (rows[own], columns[own]))
        windows[pair] = down, across
    return windows


def where_positive(points: Floats, lead: Floats) -> list[Floats]:
    """The stretches of a line on which the lead is above 0, ending exactly where it reaches 0."""
    lead = np.nan_to_num(lead, nan=-1, posinf=LARGEST_LEAD, neginf=-LARGEST_LEAD)
    shown = lead > 0
    turns = np.flatnonzero(shown[1:] != shown[:-1])
    shares = (lead[turns] / (lead[turns] - lead[turns + 1]))[:, None]
    ends = points[turns] + shares * (points[turns + 1] - points[turns])
    stretches = np.split(points, turns + 1)
    return [
        np.concatenate([ends[max(at - 1, 0) : at], stretches[at], ends[at : at + 1]])
        for at in range(int(not shown[0]), len(stretches), 2)
    ]

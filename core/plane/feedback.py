"""The marks that the canvas adds for editing: the grid, the selection, handles, and what a symbol points to."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats, Integers
from .colours import HIGHLIGHT
from .frame import Frame
from .handles import handles, thresholds
from .marks import Ellipses, Line, Lines, Mark, Markers, MarkerStyle, Segments, Stroke
from .points import MOST_MARKERS, places_of
from .viewport import grid_lines


def grid(frame: Frame) -> Iterator[Mark]:
    """The grid that points snap to."""
    spacing = frame.scene.view.snap
    if not (spacing and frame.scene.plane.plain):
        return
    viewport = frame.viewport
    for axis in range(2):
        pixels = grid_lines(viewport, spacing, axis) // 1 + 0.5  # the middle of a pixel keeps a line sharp
        ends = viewport.line_at(axis, 0.0)[:, None].repeat(len(pixels), axis=1)
        ends[:, :, axis] = viewport.corner[axis] + pixels * viewport.pixel[axis]
        yield Segments(ends, Stroke(frame.style.paper.ink, 1, alpha=0.09))


def selection(frame: Frame, rows: Integers) -> Iterator[Mark]:
    if len(rows):
        stride = len(rows) // MOST_MARKERS + 1
        places = places_of(frame.scene.analysis.document.dataset, frame.scene.plane, rows[::stride])
        yield _highlight_rings(frame, places, 7, 2.5)


def threshold_handles(frame: Frame) -> Iterator[Mark]:
    """A line where a Bernoulli feature is cut, with a knob near its start."""
    paper = frame.style.paper
    for axis, value in thresholds(frame.scene).items():
        line = frame.viewport.line_at(axis, value)
        knob = line[0] + 0.04 * (line[1] - line[0])
        yield Line(line, Stroke(paper.ink, frame.style.line_scale, (2, 3)))
        yield Markers(knob[None], (MarkerStyle("diamond", 6, paper.background, paper.ink, 1.4),))


def gaussian_handles(frame: Frame) -> Iterator[Mark]:
    """A cross for each mean, and a square for each axis."""
    style = frame.style
    radius = 5.5 * style.marker_scale
    for handle in handles(frame.scene, frame.viewport):
        yield Line(np.array([handle.mean, handle.place]), Stroke(handle.colour, style.line_scale, (3, 3)))
        if handle.axis is None:
            marker = MarkerStyle("cross", radius, handle.colour, style.paper.ink, 1.5)
        else:
            marker = MarkerStyle("square", radius, style.paper.background, style.paper.ink, 1.5)
        yield Markers(handle.place[None], (marker,))


def highlight(frame: Frame, target: str) -> Iterator[Mark]:
    """What a symbol in a formula stands for. `target` is a kind, such as "boundary", or "mean:1" for one class's."""
    scene = frame.scene
    kind, _colon, member = target.partition(":")
    ellipses = scene.ellipses_of(int(member)) if member else scene.ellipses
    means = np.array([ellipse.mean for ellipse in ellipses]).reshape(-1, 2)
    stroke = Stroke(HIGHLIGHT, 8 * frame.style.marker_scale, alpha=0.6)
    if kind == "mean":
        yield _highlight_rings(frame, means, 13, 13 / 3)
    elif kind == "points" and int(member) < len(scene.analysis.members):
        in_class = scene.markers.labels == scene.analysis.members[int(member)]
        yield _highlight_rings(frame, scene.markers.places[in_class], 7, 7 / 3)
    elif kind == "probe" and scene.probe is not None:
        yield _highlight_rings(frame, scene.probe[None], 13, 13 / 3)
    elif kind == "arrow" and frame.w_arrow is not None:
        yield Line(frame.w_arrow, stroke)
    elif kind == "ellipse" and ellipses:
        yield Ellipses(means, np.array([ellipse.axes for ellipse in ellipses]), [stroke] * len(ellipses))
    elif kind in ("boundary", "map", "arrow"):
        yield Lines(frame.boundary, stroke)


def _highlight_rings(frame: Frame, places: Floats, radius: float, width: float) -> Markers:
    return Markers(places, (MarkerStyle("circle", radius * frame.style.marker_scale, None, HIGHLIGHT, width),))

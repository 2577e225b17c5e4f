"""Dragging what lies under the pointer: the probe, the direction of a projection, points, or a threshold."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from core.analysis.edits.data import move_points, set_cells
from core.analysis.edits.settings import set_spec
from core.arrays import Floats, Integers
from core.language import _
from core.plane.handles import thresholds
from core.plane.projection import direction_towards, knob_of

from .gesture import REACH, Gesture
from .probe import place_probe

Dragging = Callable[[Floats], None]


def grab(gesture: Gesture) -> Dragging | None:
    session = gesture.session
    viewport = gesture.viewport
    scene = gesture.session.scene
    if scene.probe is not None and np.hypot(*(viewport.to_pixels(scene.probe) - gesture.start)) <= REACH:
        return lambda at: place_probe(session, gesture.place(at))
    if (knob := knob_of(scene, viewport)) is not None and np.hypot(*(knob - gesture.start)) <= 1.5 * REACH:
        return lambda at: session.set_view(direction=direction_towards(session.scene, viewport.to_plane(at)))
    if scene.plane.editable and scene.shows("points"):
        rows = gesture.near(gesture.start, gesture.start, REACH)[:1]
        if len(rows):
            return drag_points(gesture, session.selection if rows[0] in session.selection else rows)
    for axis, value in thresholds(scene).items():
        if abs(viewport.to_pixels(np.full(2, value))[axis] - gesture.start[axis]) <= REACH:
            return _drag_threshold(gesture, axis)
    return None


def drag_points(gesture: Gesture, rows: Integers) -> Dragging:
    session = gesture.session
    original = session.document
    columns = session.scene.plane.positions
    gesture.text = _("Move points") if len(rows) > 1 else _("Move point")

    def drag(at: Floats) -> None:
        if session.view.snap and len(rows) == 1:  # it lands on the grid, even if it did not start there
            cells = dict(zip(columns, gesture.place(at).tolist(), strict=False))
            session.preview(lambda _document: set_cells(original, int(rows[0]), cells))
        else:
            shift = (gesture.place(at) - gesture.place(gesture.start))[: len(columns)]
            session.preview(lambda _document: move_points(original, rows, columns, shift))

    return drag


def _drag_threshold(gesture: Gesture, axis: int) -> Dragging:
    session = gesture.session
    name = gesture.session.scene.plane.columns[axis].name
    gesture.text = _("Move threshold")

    def drag(at: Floats) -> None:
        moved = {**session.document.spec.thresholds, name: float(gesture.viewport.snapped(at)[axis])}
        session.preview(lambda document: set_spec(document, thresholds=moved))

    return drag

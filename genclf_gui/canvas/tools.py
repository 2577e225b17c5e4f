"""The tools, where a click or a drag becomes an edit of the document.

The canvas makes a `Gesture` of the chosen tool at each press. The gesture calls `session.preview` with an edit from
`core.analysis.edits`, and at the release the canvas commits all that it did as one step of undo.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar

import numpy as np

from core.analysis.edits.data import add_points, move_points, remove_points, set_cells
from core.analysis.edits.settings import set_spec
from core.arrays import Floats, Integers
from core.data.shapes import spray
from core.language import N_, _
from core.notices import Notice
from core.plane.handles import adjustable, handles, thresholds
from core.plane.points import rows_near, rows_within
from core.plane.probing import probe_at, probe_of_row
from core.plane.projection import direction_towards, knob_of
from core.plane.scene import Scene
from core.plane.viewport import Viewport

from ..session.session import Session

REACH = 9  # pixels within which a press picks something up
ON_A_POINT = 5  # pixels within which the probe takes a point's whole row
POINTS_PER_SPRAY = 4

Dragging = Callable[[Floats], None]  # follows the pointer to a pixel


class Gesture:
    """One use of a tool, from the press to the release. Places are in pixels."""

    name: ClassVar[str]
    title: ClassVar[str]
    key: ClassVar[str]
    hint: ClassVar[str]
    round: ClassVar[bool] = False  # whether it acts within a circle

    def __init__(self, session: Session, viewport: Viewport, start: Floats, secondary: bool, radius: float) -> None:
        self.session = session
        self.viewport = viewport
        self.start = start
        self.secondary = secondary
        self.radius = radius
        self.band: Floats | None = None  # the far corner of a rectangle to draw
        self.text = _(self.title)  # the name of its undo step

    @classmethod
    def why_disabled(cls, scene: Scene) -> str:
        """Why the tool cannot be used on this scene, or "" if it can. It is not yet translated."""
        return ""

    @classmethod
    def advice(cls, scene: Scene) -> str:
        return _(cls.hint)

    def press(self) -> None:
        pass

    def drag(self, at: Floats) -> None:
        """Called once the pointer has clearly left the start."""

    def click(self) -> None:
        """Called on the release, if there was no drag."""

    def place(self, pixels: Floats) -> Floats:
        return self.session.scene.place_at(self.viewport, pixels)

    def add_points(self, pixels: Floats) -> None:
        """Adds points to the selected class, or for the right button to the next one."""
        session = self.session
        places = session.scene.plane.round_values_at(self.place(pixels))[:, : len(session.scene.plane.positions)]
        label = session.view.label_to_add(len(session.document.dataset.classes), self.secondary)
        session.preview(lambda document: add_points(document, places, label, session.scene.plane.positions))

    def rows_near(self, start: Floats, end: Floats, radius: float) -> Integers:
        return rows_near(self.session.document.dataset, self.session.scene.plane, self.viewport, start, end, radius)


class PointTool(Gesture):
    """A click always adds a point, even on top of another. A drag moves what it starts on."""

    name = "point"
    title = N_("Point")
    key = "P"
    hint = N_("Click to add a point to the selected class, or right-click for the next class. Drag a point to move it.")
    _dragging: Dragging | None = None

    @classmethod
    def advice(cls, scene: Scene) -> str:
        return _(cannot_draw(scene) or cls.hint)

    def click(self) -> None:
        self.text = _("Add point")
        if reason := cannot_draw(self.session.scene):
            self.session.show_message(Notice("cannot-draw", reason))
        else:
            self.add_points(self.start[None])

    def drag(self, at: Floats) -> None:
        self._dragging = self._dragging or grab(self) or self._add_and_drag()
        self._dragging(at)

    def _add_and_drag(self) -> Dragging:
        """A drag that starts on empty space adds a point there, and then moves it."""
        rows = len(self.session.document.dataset)
        self.click()
        if len(self.session.document.dataset) <= rows:  # the point was refused
            return lambda _at: None
        dragging = drag_points(self, np.array([rows]))
        self.text = _("Add point")  # in place of "Move point"
        return dragging


class BrushTool(Gesture):
    """Sprays points."""

    name = "brush"
    title = N_("Brush")
    key = "B"
    round = True
    hint = N_("Drag to spray points of the selected class; the right button sprays the next class.")

    @classmethod
    def why_disabled(cls, scene: Scene) -> str:
        return cannot_draw(scene)

    def press(self) -> None:
        # Seeded, so that the same stroke on the same data gives the same points.
        self._random = np.random.default_rng(len(self.session.document.dataset))
        self._spray(self.start)

    def drag(self, at: Floats) -> None:
        if np.hypot(*(at - self._last)) >= self.radius / 3:
            self._spray(at)

    def _spray(self, at: Floats) -> None:
        self._last = at
        self.add_points(spray(at, np.full(2, self.radius), POINTS_PER_SPRAY, self._random))


class MoveTool(Gesture):
    """Selects points, and moves them."""

    name = "move"
    title = N_("Move")
    key = "M"
    hint = N_(
        "Drag a point to move it. Drag over empty space to select several, then move them together or press Delete."
    )
    _dragging: Dragging | None = None

    def click(self) -> None:
        self.session.select(self.rows_near(self.start, self.start, REACH)[:1])

    def drag(self, at: Floats) -> None:
        self._dragging = self._dragging or grab(self) or self._select
        self._dragging(at)

    def _select(self, at: Floats) -> None:
        self.band = at
        session = self.session
        session.select(rows_within(session.scene.plane.places(session.document.dataset), self.viewport, self.start, at))


class EraseTool(Gesture):
    """Removes the points that it passes over."""

    name = "erase"
    title = N_("Erase")
    key = "E"
    round = True
    hint = N_("Click or drag to remove the points inside the circle.")

    def press(self) -> None:
        self._last = self.start
        self.drag(self.start)

    def drag(self, at: Floats) -> None:
        rows = self.rows_near(self._last, at, self.radius)
        self._last = at
        self.session.preview(lambda document: remove_points(document, rows))


class ProbeTool(Gesture):
    """Pins the probe."""

    name = "probe"
    title = N_("Probe")
    key = "R"
    hint = N_("Click or drag to see how the model reaches its answer there. Click a point to probe its whole row.")

    def click(self) -> None:
        rows = self.rows_near(self.start, self.start, ON_A_POINT)
        if len(rows):
            self.session.set_view(probe=probe_of_row(self.session.document.dataset, int(rows[0])))
        else:
            self.drag(self.start)

    def drag(self, at: Floats) -> None:
        place_probe(self.session, self.place(at))


class HandTool(Gesture):
    """Drags a Gaussian's mean and axes away from the estimate."""

    name = "hand"
    title = N_("By hand")
    key = "H"
    hint = N_("Drag a class's mean, or a square on its ellipse, and watch the log-likelihood fall below its maximum.")

    @classmethod
    def advice(cls, scene: Scene) -> str:
        if scene.analysis.document.uses_rows:
            return _(cls.hint)
        return _("Type the numbers on the left, or drag a cross to move μ and a square to change Σ.")

    @classmethod
    def why_disabled(cls, scene: Scene) -> str:
        if scene.hides_answers:
            return N_("It is hidden until the exercise's questions are answered or revealed.")
        if adjustable(scene):
            return ""
        if not scene.analysis.document.uses_rows:
            return N_("Categories have no Gaussians to drag. Type their probabilities on the left.")
        return N_(
            "Setting a Gaussian by hand needs the Gaussian model, some points, and two features in the order of "
            "the table."
        )

    def press(self) -> None:
        if not self.session.document.uses_rows:
            self.text = _("Change the problem")
        distances = {
            handle: np.hypot(*(self.viewport.to_pixels(handle.place) - self.start))
            for handle in handles(self.session.scene, self.viewport)
        }
        within_reach = [handle for handle, distance in distances.items() if distance <= 1.5 * REACH]
        # A mean wins over a square that lies on top of it.
        for handle in within_reach:
            if handle.axis is None:
                distances[handle] -= 2
        self._handle = min(within_reach, key=lambda handle: distances[handle], default=None)

    def drag(self, at: Floats) -> None:
        if handle := self._handle:
            place = handle.place + (at - self.start) * self.viewport.pixel
            self.session.preview(lambda document: handle.moved(document, place))


def cannot_draw(scene: Scene) -> str:
    """Why no point can be added on this scene, or "" if one can. It is not yet translated."""
    if scene.plane.editable and len(scene.analysis.inputs) == len(scene.plane.columns):
        return ""
    return N_(
        "To add points, the model must use just the one or two numeric features on the axes. Under Features, press "
        "“Only those shown”."
    )


# Dragging what lies under the pointer


def grab(gesture: Gesture) -> Dragging | None:
    """The probe, the knob of a projection, points or a threshold: the first of them that is within reach."""
    session = gesture.session
    viewport = gesture.viewport
    scene = gesture.session.scene
    if scene.probe is not None and np.hypot(*(viewport.to_pixels(scene.probe) - gesture.start)) <= REACH:
        return lambda at: place_probe(session, gesture.place(at))
    knob = knob_of(scene, viewport)
    if knob is not None and np.hypot(*(knob - gesture.start)) <= 1.5 * REACH:
        return lambda at: session.set_view(direction=direction_towards(session.scene, viewport.to_plane(at)))
    if scene.plane.editable and scene.shows("points"):
        rows = gesture.rows_near(gesture.start, gesture.start, REACH)[:1]
        if len(rows):
            return drag_points(gesture, session.selection if rows[0] in session.selection else rows)
    for axis, value in thresholds(scene).items():
        if abs(viewport.to_pixels(np.full(2, value))[axis] - gesture.start[axis]) <= REACH:
            return _drag_threshold(gesture, axis)
    return None


def drag_points(gesture: Gesture, rows: Integers) -> Dragging:
    session = gesture.session
    original = session.document
    plane = session.scene.plane
    columns = plane.positions
    gesture.text = _("Move points") if len(rows) > 1 else _("Move point")

    def drag(at: Floats) -> None:
        if session.scene.snap and len(rows) == 1:  # it lands on the grid, even if it did not start there
            cells = dict(zip(columns, gesture.place(at).tolist(), strict=False))
            session.preview(lambda _document: set_cells(original, int(rows[0]), cells))
        else:
            shift = plane.shifts(original.dataset, rows, gesture.place(at) - gesture.place(gesture.start))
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


def place_probe(session: Session, place: Floats) -> None:
    session.set_view(probe=probe_at(session.scene.plane, place))

"""A click always adds a point, even on top of another. A drag moves what it starts on."""

from __future__ import annotations

import numpy as np

from core.arrays import Floats
from core.language import N_, _
from core.notices import said
from core.plane.scene import Scene

from .gesture import Gesture, cannot_draw
from .grab import Dragging, drag_points, grab


class PointTool(Gesture):
    name = "point"
    title = N_("Point")
    key = "P"
    hint = N_("Click to add a point to the selected class, or right-click for the next class. Drag a point to move it.")
    _dragging: Dragging | None = None

    @classmethod
    def advice(cls, scene: Scene) -> str:
        return cannot_draw(scene) or _(cls.hint)

    def click(self) -> None:
        self.text = _("Add point")
        if reason := cannot_draw(self.session.scene):
            self.session.show_message(said(reason))
        else:
            self.add(self.start[None])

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

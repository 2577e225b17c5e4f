"""A click always adds a point, even on top of another. A drag moves what it starts on."""

from __future__ import annotations

import numpy as np

from core.arrays import Floats
from core.language import N_, _
from core.notices import said
from core.plane.scene import Scene

from .gesture import Gesture, cannot_draw
from .grab import Dragging, carry, grab


class Point(Gesture):
    name, title, key = "point", N_("Point"), "P"
    hint = N_("Click to add a point to the selected class, or right-click for the next class. Drag a point to move it.")
    _dragging: Dragging | None = None

    @classmethod
    def advice(cls, scene: Scene) -> str:
        return cannot_draw(scene) or _(cls.hint)

    def click(self) -> None:
        self.text = _("Add point")
        if reason := cannot_draw(self.session.scene):
            self.session.tell(said(reason))
        else:
            self.add(self.start[None])

    def drag(self, at: Floats) -> None:
        self._dragging = self._dragging or grab(self) or self._add_and_carry()
        self._dragging(at)

    def _add_and_carry(self) -> Dragging:
        """A click that slips is still a click."""
        rows = len(self.session.document.dataset)
        self.click()
        added = len(self.session.document.dataset) > rows
        dragging, self.text = carry(self, np.array([rows])) if added else lambda _at: None, _("Add point")
        return dragging

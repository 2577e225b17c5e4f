"""Selects points, and moves them."""

from __future__ import annotations

from core.arrays import Floats
from core.language import N_
from core.plane.points import rows_within

from .gesture import REACH, Gesture
from .grab import Dragging, grab


class MoveTool(Gesture):
    name = "move"
    title = N_("Move")
    key = "M"
    hint = N_(
        "Drag a point to move it. Drag over empty space to select several, then move them together or press Delete."
    )
    _dragging: Dragging | None = None

    def click(self) -> None:
        self.session.select(self.near(self.start, self.start, REACH)[:1])

    def drag(self, at: Floats) -> None:
        self._dragging = self._dragging or grab(self) or self._select
        self._dragging(at)

    def _select(self, at: Floats) -> None:
        self.band = at
        session = self.session
        session.select(rows_within(session.scene.plane.places(session.document.dataset), self.viewport, self.start, at))

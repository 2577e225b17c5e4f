"""Removes the points that it passes over."""

from __future__ import annotations

from core.analysis.edits.data import remove_points
from core.arrays import Floats
from core.language import N_

from .gesture import Gesture


class EraseTool(Gesture):
    name = "erase"
    title = N_("Erase")
    key = "E"
    round = True
    hint = N_("Click or drag to remove the points inside the circle.")

    def press(self) -> None:
        self._last = self.start
        self.drag(self.start)

    def drag(self, at: Floats) -> None:
        rows = self.near(self._last, at, self.radius)
        self._last = at
        self.session.preview(lambda document: remove_points(document, rows))

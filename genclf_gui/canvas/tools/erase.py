"""Removes the points that it passes over."""

from __future__ import annotations

from core.arrays import Floats
from core.edits.data import remove_points
from core.language import N_

from .gesture import Gesture


class Erase(Gesture):
    name, title, key, round = "erase", N_("Erase"), "E", True
    hint = N_("Click or drag to remove the points inside the circle.")

    def press(self) -> None:
        self._last = self.start
        self.drag(self.start)

    def drag(self, at: Floats) -> None:
        rows, self._last = self.near(self._last, at, self.radius), at
        self.session.preview(lambda document: remove_points(document, rows))

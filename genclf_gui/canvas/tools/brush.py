"""Sprays points."""

from __future__ import annotations

import numpy as np

from core.arrays import Floats
from core.data.shapes import spray
from core.language import N_
from core.plane.scene import Scene

from .gesture import Gesture, cannot_draw

PUFF = 4  # points


class Brush(Gesture):
    name, title, key, round = "brush", N_("Brush"), "B", True
    hint = N_("Drag to spray points of the selected class; the right button sprays the next class.")

    @classmethod
    def unusable(cls, scene: Scene) -> str:
        return cannot_draw(scene)

    def press(self) -> None:
        self._random = np.random.default_rng(len(self.session.document.dataset))  # the same stroke, the same points
        self._puff(self.start)

    def drag(self, at: Floats) -> None:
        if np.hypot(*(at - self._last)) >= self.radius / 3:
            self._puff(at)

    def _puff(self, at: Floats) -> None:
        self._last = at
        self.add(spray(at, np.full(2, self.radius), PUFF, self._random))

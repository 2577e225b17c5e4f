"""Sprays points."""

from __future__ import annotations

import numpy as np

from core.arrays import Floats
from core.data.shapes import spray
from core.language import N_
from core.plane.scene import Scene

from .gesture import Gesture, cannot_draw

POINTS_PER_SPRAY = 4


class BrushTool(Gesture):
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
        self.add(spray(at, np.full(2, self.radius), POINTS_PER_SPRAY, self._random))

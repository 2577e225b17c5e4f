"""Drags a Gaussian's mean and axes away from the estimate."""

from __future__ import annotations

import numpy as np

from core.arrays import Floats
from core.language import N_, _
from core.plane.handles import adjustable, grips
from core.plane.scene import Scene

from .gesture import REACH, Gesture


class Hand(Gesture):
    name, title, key = "hand", N_("By hand"), "H"
    hint = N_("Drag a class's mean, or a square on its ellipse, and watch the log-likelihood fall below its maximum.")

    @classmethod
    def unusable(cls, scene: Scene) -> str:
        return (
            ""
            if adjustable(scene)
            else _(
                "Setting a Gaussian by hand needs the Gaussian model, some points, and two features in the order of "
                "the table."
            )
        )

    def press(self) -> None:
        reached = {
            grip: np.hypot(*(self.viewport.to_pixels(grip.place) - self.start))
            for grip in grips(self.session.scene, self.viewport)
        }
        self._grip = min(
            (grip for grip in reached if reached[grip] <= 1.5 * REACH), key=reached.__getitem__, default=None
        )

    def drag(self, at: Floats) -> None:
        if grip := self._grip:
            self.session.preview(
                lambda document: grip.moved(document, grip.place + (at - self.start) * self.viewport.pixel)
            )

"""Drags a Gaussian's mean and axes away from the estimate."""

from __future__ import annotations

import numpy as np

from core.arrays import Floats
from core.language import N_, _
from core.plane.handles import adjustable, handles
from core.plane.scene import Scene

from .gesture import REACH, Gesture


class HandTool(Gesture):
    name = "hand"
    title = N_("By hand")
    key = "H"
    hint = N_("Drag a class's mean, or a square on its ellipse, and watch the log-likelihood fall below its maximum.")

    @classmethod
    def advice(cls, scene: Scene) -> str:
        if not scene.analysis.document.given:
            return _(cls.hint)
        return _("Type the numbers on the left, or drag a cross to move μ and a square to change Σ.")

    @classmethod
    def why_disabled(cls, scene: Scene) -> str:
        if scene.hides_answers:
            return _("It is hidden until the exercise's questions are answered or revealed.")
        if adjustable(scene):
            return ""
        if scene.analysis.document.given:
            return _("Categories have no Gaussians to drag. Type their probabilities on the left.")
        return _(
            "Setting a Gaussian by hand needs the Gaussian model, some points, and two features in the order of "
            "the table."
        )

    def press(self) -> None:
        if self.session.document.given:
            self.text = _("Change the problem")
        distances = {
            handle: np.hypot(*(self.viewport.to_pixels(handle.place) - self.start))
            for handle in handles(self.session.scene, self.viewport)
        }
        within_reach = [handle for handle, distance in distances.items() if distance <= 1.5 * REACH]
        # A mean wins over a square that lies on top of it.
        self._grip = min(within_reach, key=lambda one: distances[one] - 2 * (one.axis is None), default=None)

    def drag(self, at: Floats) -> None:
        if handle := self._grip:
            self.session.preview(
                lambda document: handle.moved(document, handle.place + (at - self.start) * self.viewport.pixel)
            )

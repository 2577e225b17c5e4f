"""What the tools have in common."""

from __future__ import annotations

from typing import ClassVar

from core.analysis.edits.data import add_points
from core.arrays import Floats, Integers
from core.language import _
from core.plane.points import rows_near
from core.plane.scene import Scene
from core.plane.viewport import Viewport, place_at

from ..session.session import Session

REACH = 9  # pixels within which a press picks something up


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
        """Why the tool cannot be used on this scene, or "" if it can."""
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
        return place_at(self.viewport, pixels, self.session.view.snap)

    def add(self, pixels: Floats) -> None:
        """Adds points to the selected class, or for the right button to the next one."""
        session = self.session
        places = self.place(pixels)[:, : len(session.scene.plane.positions)]
        label = session.view.label_to_add(len(session.document.dataset.classes), self.secondary)
        session.preview(lambda document: add_points(document, places, label, session.scene.plane.positions))

    def near(self, start: Floats, end: Floats, radius: float) -> Integers:
        return rows_near(self.session.document.dataset, self.session.scene.plane, self.viewport, start, end, radius)


def cannot_draw(scene: Scene) -> str:
    """Why no point can be added on this scene, or "" if one can."""
    if scene.plane.editable and len(scene.analysis.inputs) == len(scene.plane.columns):
        return ""
    return _(
        "To add points, the model must use just the one or two numeric features on the axes. Under Features, press "
        "“Only those shown”."
    )

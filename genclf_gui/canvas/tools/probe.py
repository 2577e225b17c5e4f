"""Pins the probe."""

from __future__ import annotations

from core.arrays import Floats
from core.language import N_
from core.plane.probing import probe_at, probe_of_row

from ...session import Session
from .gesture import Gesture

ON_A_POINT = 5  # pixels


def place_probe(session: Session, place: Floats) -> None:
    session.set_view(probe=probe_at(session.scene.plane, place))


class ProbeTool(Gesture):
    name = "probe"
    title = N_("Probe")
    key = "R"
    hint = N_("Click or drag to see how the model reaches its answer there. Click a point to probe its whole row.")

    def click(self) -> None:
        rows = self.near(self.start, self.start, ON_A_POINT)
        if len(rows):
            self.session.set_view(probe=probe_of_row(self.session.document.dataset, int(rows[0])))
        else:
            self.drag(self.start)

    def drag(self, at: Floats) -> None:
        place_probe(self.session, self.place(at))

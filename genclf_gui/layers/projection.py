"""The line that the points are projected on to, their feet on it, and the handle that turns it."""

import numpy as np
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter

from core.plane.projection import MOST_FEET, knob_of, projected

from ..widgets.batches import stamp
from ..widgets.sprites import pen, polygon, sprite
from .frame import FAR, Frame


def paint_projection(painter: QPainter, frame: Frame) -> None:
    scene, theme, viewport = frame.scene, frame.theme, frame.viewport
    if (found := projected(scene)) is None or (knob := knob_of(scene, viewport)) is None:
        return
    centre, step = viewport.to_pixels(found.centre), len(found.along) // MOST_FEET + 1
    places, feet = (np.clip(viewport.to_pixels(points[::step]), -FAR, FAR) for points in (found.places, found.feet))
    painter.setPen(pen(theme.ink, 1.5 * frame.stroke))
    painter.drawPolyline(polygon(np.clip(centre + np.outer([-8, 8], knob - centre), -FAR, FAR)))
    for k in np.unique(found.labels).tolist():
        own, colour = found.labels[::step] == k, theme.bright(scene.colours[k])
        painter.setPen(pen(colour, 1, alpha=0.35))
        painter.drawLines([QLineF(*ends) for ends in np.hstack([places[own], feet[own]]).tolist()])
        stamp(painter, sprite("circle", 2.2 * theme.scale, colour, colour, 0.2, frame.ratio), feet[own])
    stamp(painter, sprite("circle", 7 * theme.scale, theme.paper.background, theme.ink, 2, frame.ratio), knob[None])

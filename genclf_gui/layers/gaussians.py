"""Each class's mean and ellipses; with one feature, its curves."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QTransform

from core.plane.scene import Ellipse

from ..widgets.sprites import pen, sprite
from .frame import FAR, Frame


def paint_ellipses(painter: QPainter, frame: Frame) -> None:
    for ellipse in frame.scene.ellipses if frame.scene.shows("ellipses") else ():
        colour = frame.theme.ink if frame.scene.dense else frame.theme.bright(ellipse.label.colour)  # on its own cloud
        for deviations, width in ((1, 1.0 if frame.scene.dense else 1.8), (2, 1.0)):
            dashes = (5 / width, 4 / width) if ellipse.flat else ()
            painter.strokePath(outline(frame, ellipse, deviations), pen(colour, width * frame.stroke, dashes))


def outline(frame: Frame, ellipse: Ellipse, deviations: float) -> QPainterPath:
    """Empty if it is too large or too far off for Qt to draw it true."""
    numbers = [*(deviations * ellipse.axes / frame.viewport.pixel).flat, *frame.viewport.to_pixels(ellipse.mean)]
    circle = QPainterPath()
    circle.addEllipse(QPointF(), 1, 1)
    return QTransform(*numbers).map(circle) if max(map(abs, numbers)) < FAR else QPainterPath()


def paint_means(painter: QPainter, frame: Frame) -> None:
    for ellipse in frame.scene.ellipses if frame.scene.shows("means") else ():
        cross = sprite("cross", 5.5 * frame.theme.scale, ellipse.label.colour, frame.theme.ink, 1.1, frame.ratio)
        frame.stamp(painter, cross, ellipse.mean[None])


def paint_curves(painter: QPainter, frame: Frame) -> None:
    for curve in frame.scene.curves(frame.viewport):
        if curve.joint is not None:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(pen(curve.label.colour, 1, alpha=0.35).color())
            painter.drawPolygon(frame.line(np.column_stack([np.pad(curve.xs, 1, "edge"), np.pad(curve.joint, 1)])))
        painter.setPen(pen(frame.theme.bright(curve.label.colour), 2 * frame.stroke))
        painter.drawPolyline(frame.line(np.column_stack([curve.xs, curve.output])))

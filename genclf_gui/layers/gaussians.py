"""Each class's mean and ellipses; with one feature, its curves."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from ..widgets.sprites import pen, sprite
from .frame import FAR, Frame


def paint_ellipses(painter: QPainter, frame: Frame) -> None:
    for ellipse in frame.scene.ellipses if frame.scene.shows("ellipses") else ():
        if abs(ellipse.axes / frame.viewport.pixel).max() < FAR / 4:  # a larger one would be drawn askew
            for deviations, width in ((1, 1.8), (2, 1.0)):
                painter.setPen(
                    pen(
                        frame.theme.bright(ellipse.look.colour),
                        width * frame.stroke,
                        (5 / width, 4 / width) if ellipse.flat else (),
                    )
                )
                painter.drawPolyline(frame.line(ellipse.outline(deviations)))


def paint_means(painter: QPainter, frame: Frame) -> None:
    for ellipse in frame.scene.ellipses if frame.scene.shows("means") else ():
        cross = sprite("cross", 5.5 * frame.theme.scale, ellipse.look.colour, frame.theme.ink, 1.1, frame.ratio)
        frame.stamp(painter, cross, ellipse.mean[None])


def paint_curves(painter: QPainter, frame: Frame) -> None:
    for curve in frame.scene.curves(frame.viewport):
        if curve.joint is not None:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(pen(curve.look.colour, 1, alpha=0.35).color())
            painter.drawPolygon(frame.line(np.column_stack([np.pad(curve.xs, 1, "edge"), np.pad(curve.joint, 1)])))
        painter.setPen(pen(frame.theme.bright(curve.look.colour), 2 * frame.stroke))
        painter.drawPolyline(frame.line(np.column_stack([curve.xs, curve.output])))

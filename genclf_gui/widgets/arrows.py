"""Arrows, on the canvas and in charts."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from core.arrays import Floats

from ..theme import Theme
from .sprites import pen, polygon


def paint_shaft(painter: QPainter, tail: Floats, tip: Floats, colour: str, width: float, head: float) -> None:
    """In pixels. `head` is the length of the arrowhead."""
    along = (tip - tail) / max(np.hypot(*(tip - tail)), 1e-9) * head
    across, neck = 0.45 * np.array([-along[1], along[0]]), tip - along
    painter.setPen(pen(colour, width))
    painter.drawPolyline(polygon(np.array([tail, neck])))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawPolygon(polygon(np.array([tip, neck + across, neck - across])))


def paint_named_arrow(painter: QPainter, theme: Theme, tail: Floats, tip: Floats, name: str, place: Floats) -> None:
    paint_shaft(painter, tail, tip, theme.muted, 1.2 * theme.stroke, 7 * theme.scale)
    metrics = painter.fontMetrics()
    box = QRectF(0, 0, metrics.horizontalAdvance(name) + 6, theme.px(13))
    box.moveCenter(QPointF(*place))
    painter.setBrush(pen(theme.paper.background, 1, alpha=0.75).color())
    painter.drawRoundedRect(box, 3, 3)
    painter.setPen(QColor(theme.ink))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, name)

"""The decision boundary, those of other models, and the w arrow."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from ..widgets.sprites import pen, polygon
from .frame import Frame


def paint_boundaries(painter: QPainter, frame: Frame) -> None:
    painter.setPen(pen(frame.theme.ink, 2 * frame.stroke))
    for line in frame.boundary:
        painter.drawPolyline(line)
    for overlay, lines in zip(frame.scene.overlays, frame.overlays, strict=True):
        painter.setPen(pen(frame.theme.bright(overlay.colour), 2.2 * frame.stroke, overlay.dashes))
        for line in lines:
            painter.drawPolyline(line)


def paint_arrow(painter: QPainter, frame: Frame) -> None:
    if frame.arrow is None:
        return
    tail, tip = frame.arrow
    along = (tip - tail) / np.hypot(*(tip - tail)) * frame.theme.scale
    across = np.array([-along[1], along[0]])
    neck = tip - 10 * along
    painter.setPen(pen(frame.theme.ink, 1.8 * frame.stroke))
    painter.drawPolyline(polygon(np.array([tail, neck])))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(frame.theme.ink))
    painter.drawPolygon(polygon(np.array([tip, neck + 4.5 * across, neck - 4.5 * across])))

    centre = QPointF(*(tip + 11 * along))
    radius = frame.theme.px(9)
    painter.setBrush(pen(frame.theme.paper.background, 1, alpha=0.8).color())
    painter.drawEllipse(centre, radius, radius)
    font = painter.font()
    font.setBold(True)
    font.setItalic(True)
    painter.save()
    painter.setFont(font)
    painter.setPen(QColor(frame.theme.ink))
    painter.drawText(QRectF(centre.x() - 20, centre.y() - 21, 40, 40), Qt.AlignmentFlag.AlignCenter, "w")
    painter.restore()

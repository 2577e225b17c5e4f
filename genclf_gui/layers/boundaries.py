"""The decision boundary, those of other models, the w arrow, and the loadings."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from core.plane.build import NO_MAP
from core.plane.marks import loading_arrows

from ..widgets.arrows import paint_named_arrow, paint_shaft
from ..widgets.batches import draw_segments
from ..widgets.sprites import pen
from .frame import Frame


def paint_boundaries(painter: QPainter, frame: Frame) -> None:
    if frame.detail == NO_MAP:
        return
    painter.setPen(pen(frame.theme.ink, 2 * frame.stroke))
    if frame.detail:
        draw_segments(painter, *frame.segments)
    else:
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
    paint_shaft(painter, tail, tip, frame.theme.ink, 1.8 * frame.stroke, 10 * frame.theme.scale)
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


def paint_loadings(painter: QPainter, frame: Frame) -> None:
    for name, tip, place in loading_arrows(frame.scene, frame.viewport, frame.theme.scale) if frame.size == 1 else ():
        paint_named_arrow(painter, frame.theme, frame.viewport.to_pixels(np.zeros(2)), tip, name, place)

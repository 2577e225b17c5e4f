"""The map behind the points, or else a drawing's frame."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from ..widgets.sprites import pen
from .frame import Frame


def paint_heatmap(painter: QPainter, frame: Frame) -> None:
    area = QRectF(0, 0, frame.viewport.width, frame.viewport.height)
    if (picture := frame.picture) is None:
        painter.fillRect(area, QColor(frame.theme.paper.background))
        return
    height, width = picture.pixels.shape
    painter.drawImage(
        area, QImage(picture.padded.data, width, height, picture.padded.strides[0], QImage.Format.Format_RGB32)
    )


def paint_drawing_frame(painter: QPainter, frame: Frame) -> None:
    if frame.picture is not None or not frame.scene.square:
        return
    side = frame.scene.analysis.document.dataset.frame
    if side:
        painter.setPen(pen(frame.theme.muted, 1, alpha=0.3))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawPolygon(frame.line(np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * side / 2))

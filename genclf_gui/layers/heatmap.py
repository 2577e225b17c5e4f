"""The map behind the points, with the band where the model declines; or else a drawing's frame."""

from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath

from core.plane.boundary import declined_band, shows_band
from core.plane.build import NO_MAP
from core.plane.points import CELL

from ..theme import Theme
from ..widgets.sprites import pen
from .frame import Frame
from .points import cloud_is_in_map, paint_cloud

HATCH_STEP = 9  # pixels
_BANDS: WeakKeyDictionary[Frame, QPainterPath] = WeakKeyDictionary()  # a frame is painted many times


def paint_heatmap(painter: QPainter, frame: Frame) -> None:
    area = QRectF(0, 0, frame.viewport.width, frame.viewport.height)
    if (picture := frame.picture) is None:
        painter.fillRect(area, QColor(frame.theme.paper.background))
    else:
        height, width = picture.pixels.shape
        image = QImage(picture.padded.data, width, height, picture.padded.strides[0], QImage.Format.Format_RGB32)
        if cloud_is_in_map(frame):
            with QPainter(image := image.copy()) as blending:
                blending.scale(1 / CELL, 1 / CELL)
                paint_cloud(blending, frame)
        painter.drawImage(area, image)
    if shows_band(frame.scene) and frame.detail != NO_MAP:
        hatch(painter, _band(frame), frame.theme)


def _band(frame: Frame) -> QPainterPath:
    if (path := _BANDS.get(frame)) is None:
        path = _BANDS[frame] = QPainterPath()
        for outline in declined_band(frame.scene, frame.viewport):
            path.addPolygon(frame.line(outline))
    return path


def hatch(painter: QPainter, shape: QPainterPath, theme: Theme) -> None:
    """The lines are fixed to the widget, so they stand still while the shape moves."""
    box, step = shape.boundingRect(), theme.px(HATCH_STEP)
    top, bottom = box.top(), box.bottom()
    sums = range(int(box.left() + top) // step * step, int(box.right() + bottom) + step, step)  # of x and y
    painter.save()
    painter.setClipPath(shape, Qt.ClipOperation.IntersectClip)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(pen(theme.ink, 1, alpha=0.35))
    painter.drawLines([QLineF(total - top, top, total - bottom, bottom) for total in sums])
    painter.restore()


def paint_drawing_frame(painter: QPainter, frame: Frame) -> None:
    if frame.picture is not None or not frame.scene.square:
        return
    side = frame.scene.analysis.document.dataset.frame
    if side:
        painter.setPen(pen(frame.theme.muted, 1, alpha=0.3))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawPolygon(frame.line(np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * side / 2))

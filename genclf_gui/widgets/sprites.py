"""Markers and icons, drawn once for each size."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
from pyqtgraph import functions
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QImage, QPainter, QPainterPath, QPen, QPixmap, QPolygonF
from PySide6.QtSvg import QSvgRenderer

from core.arrays import Floats
from core.resources import RESOURCES

from .batches import stamp


def _corners(radii: list[float], start: float) -> Floats:
    angles = np.radians(start + np.arange(len(radii)) * 360 / len(radii))
    return np.array(radii)[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])


_PLUS = (
    np.array([(s * x, s * y) for s in (1, -1) for x, y in ((3, -1), (3, 1), (1, 1), (1, 3), (-1, 3), (-1, 1))]) * 0.4
)
_OUTLINES = {
    "triangle": _corners([1.38] * 3, -90),
    "square": _corners([1.25] * 4, 45),
    "diamond": _corners([1.3] * 4, 0),
    "down": _corners([1.38] * 3, 90),
    "plus": _PLUS,
    "star": _corners([1.5, 0.7] * 5, -90),
    "cross": _PLUS @ np.array([[1, 1], [-1, 1]]) / np.sqrt(2),
}


def polygon(points: Floats) -> QPolygonF:
    result: QPolygonF = functions.create_qpolygonf(len(points))
    functions.ndarray_from_qpolygonf(result)[:] = points
    return result


@lru_cache(maxsize=1024)
def pen(colour: str, width: float, dashes: tuple[float, ...] = (), alpha: float = 1.0) -> QPen:
    """It is shared, so it must not be changed."""
    shade = QColor(colour)
    shade.setAlphaF(alpha)
    result = QPen(shade, width, c=Qt.PenCapStyle.FlatCap)
    if dashes:
        result.setDashPattern(list(dashes))
    return result


def _blank(side: int, ratio: float) -> tuple[QImage, QPainter]:
    image = QImage(round(side * ratio), round(side * ratio), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    painter = QPainter(image)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    return image, painter


@lru_cache(maxsize=2048)
def sprite(marker: str, radius: float, fill: str | None, edge: str, width: float, ratio: float) -> QImage:
    side = 2 * int(radius * (1 if marker == "circle" else 1.5) + width + 1)
    image, painter = _blank(side, ratio)
    path = QPainterPath()
    if marker == "circle":
        path.addEllipse(QPointF(), radius, radius)
    else:
        path.addPolygon(polygon(_OUTLINES[marker] * radius))
        path.closeSubpath()
    painter.translate(side / 2, side / 2)
    painter.strokePath(path, pen(edge, 2 * width if fill else width))
    if fill:
        painter.fillPath(path, QColor(fill))
    painter.end()
    return image


def class_icon(marker: str, colour: str) -> QIcon:
    image, painter = _blank(16, 4)
    stamp(painter, sprite(marker, 4.6, colour, colour, 0.2, 4), np.array([[8.0, 8.0]]))
    painter.end()
    result = QIcon(QPixmap.fromImage(image))
    result.addPixmap(QPixmap.fromImage(image), QIcon.Mode.Selected)  # or Qt tints it
    return result


@lru_cache
def _drawings(colour: str) -> QSvgRenderer:
    return QSvgRenderer((RESOURCES / "icons" / "tools.svg").read_bytes().replace(b"currentColor", colour.encode()))


def icon(name: str, colour: str) -> QIcon:
    image, painter = _blank(20, 3)
    _drawings(colour).render(painter, name, QRectF(0, 0, 20, 20))
    painter.end()
    return QIcon(QPixmap.fromImage(image))

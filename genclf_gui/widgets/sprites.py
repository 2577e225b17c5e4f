"""Markers and icons, drawn once for each size."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
from pyqtgraph import functions
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QImage, QPainter, QPainterPath, QPen, QPixmap, QPolygonF
from PySide6.QtSvg import QSvgRenderer

from core.arrays import Floats
from core.resources import RESOURCES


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


def stamp(painter: QPainter, image: QImage, pixels: Floats) -> None:
    """Draws a sprite centred on each place."""
    if len(pixels) == 1:
        (x, y), shrink = pixels[0].tolist(), 0.5 / image.devicePixelRatio()
        painter.drawImage(QPointF(x - shrink * image.width(), y - shrink * image.height()), image)
    elif len(pixels):
        fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
        shrink = 1 / image.devicePixelRatio()
        fragments.resize(len(pixels))
        fields = fragments.ndarray()
        fields[:, :2] = pixels
        # The source rectangle, the scale in x and y, the rotation and the opacity.
        fields[:, 2:] = (0, 0, image.width(), image.height(), shrink, shrink, 0, 1)
        painter.drawPixmapFragments(*fragments.drawargs(), QPixmap.fromImage(image))  # type: ignore[call-arg]


def draw_segments(painter: QPainter, points: Floats) -> None:
    """A line through the points, with faint seams. With a thick pen it is three times as quick as a polyline."""
    segments = PrimitiveArray(QLineF, 4)
    segments.resize(max(len(points) - 1, 0))
    segments.ndarray()[:, :2], segments.ndarray()[:, 2:] = points[:-1], points[1:]
    painter.drawLines(*segments.drawargs())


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

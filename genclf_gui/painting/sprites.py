"""Pens, markers and icons, each made once for a size, and calls that draw many markers or segments at a time."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from pyqtgraph import functions
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QIcon, QImage, QPainter, QPainterPath, QPen, QPixmap, QPolygonF
from PySide6.QtSvg import QSvgRenderer

from core.arrays import Floats, Integers
from core.resources import RESOURCES

FEW = 12  # sprites, which are quicker to draw one by one


def _corners(radii: list[float], start: float) -> Floats:
    """Evenly spaced around the origin, from an angle in degrees."""
    angles = np.radians(start + np.arange(len(radii)) * 360 / len(radii))
    return np.array(radii)[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])


_HALF_PLUS = 0.4 * np.array([(3, -1), (3, 1), (1, 1), (1, 3), (-1, 3), (-1, 1)])
_PLUS = np.concatenate([_HALF_PLUS, -_HALF_PLUS])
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


def blank_image(size: QSizeF, ratio: float) -> QImage:
    """Transparent, with `ratio` device pixels to a pixel."""
    image = QImage((size * ratio).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    return image


def translucent(colour: str, alpha: float) -> QColor:
    return pen(colour, 1, alpha=alpha).color()


def _blank_square(side: int, ratio: float) -> tuple[QImage, QPainter]:
    image = blank_image(QSizeF(side, side), ratio)
    painter = QPainter(image)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    return image, painter


@lru_cache(maxsize=2048)
def sprite(marker: str, radius: float, fill: str | None, edge: str, width: float, ratio: float) -> QImage:
    """The arguments before `ratio` are those of a `MarkerStyle`."""
    reach = radius if marker == "circle" else 1.5 * radius
    side = 2 * int(reach + width + 1)
    image, painter = _blank_square(side, ratio)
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
    image, painter = _blank_square(16, 4)
    stamp(painter, sprite(marker, 4.6, colour, colour, 0.2, 4), np.array([[8.0, 8.0]]))
    painter.end()
    result = QIcon(QPixmap.fromImage(image))
    result.addPixmap(QPixmap.fromImage(image), QIcon.Mode.Selected)  # or Qt tints it
    return result


@lru_cache
def _drawings(colour: str) -> QSvgRenderer:
    return QSvgRenderer((RESOURCES / "icons" / "tools.svg").read_bytes().replace(b"currentColor", colour.encode()))


def icon(name: str, colour: str) -> QIcon:
    image, painter = _blank_square(20, 3)
    _drawings(colour).render(painter, name, QRectF(0, 0, 20, 20))
    painter.end()
    return QIcon(QPixmap.fromImage(image))


# Drawing many sprites or line segments with one call. Only the window's thread may do so.


class _Buffer:
    """Memory that NumPy fills and Qt reads as an array of its own primitives."""

    def __init__(self, kind: type, fields: int) -> None:
        self._array = PrimitiveArray(kind, fields)
        self._rows = np.empty((0, fields))
        self.pointer: Any = None

    def rows(self, count: int) -> Floats:
        if count > len(self._rows):
            self._array.resize(2 * count)
            self._rows = self._array.ndarray()
            self.pointer = self._array.drawargs()[0]
        return self._rows[:count]


_FRAGMENTS = _Buffer(QPainter.PixmapFragment, 10)
_LINES = _Buffer(QLineF, 4)


class SpriteSheet:
    """Sprites of one pixel ratio, side by side in one picture."""

    def __init__(self, sprites: Sequence[QImage]) -> None:
        width = sum(image.width() for image in sprites)
        height = max(image.height() for image in sprites)
        self._picture = QImage(width, height, sprites[0].format())
        self._picture.fill(0)
        self._sprites = sprites
        fields = []
        left = 0
        with QPainter(self._picture) as painter:
            for image in sprites:
                painter.drawImage(QRectF(left, 0, image.width(), image.height()), image)
                shrink = 1 / image.devicePixelRatio()
                # The place, the source rectangle, the scale in x and y, the rotation and the opacity.
                fields.append((0, 0, left, 0, image.width(), image.height(), shrink, shrink, 0, 1))
                left += image.width()
        self._fields = np.array(fields, float)

    def stamp(self, painter: QPainter, which: Integers, pixels: Floats) -> None:
        """Draws the sprite of each number centred on its place."""
        if len(pixels) <= FEW:
            for at, (x, y) in zip(which.tolist(), pixels.tolist(), strict=True):
                _draw_centred(painter, self._sprites[at], x, y)
        else:
            _draw_fragments(painter, self._picture, self._fields[which], pixels)


def stamp(painter: QPainter, image: QImage, pixels: Floats) -> None:
    """Draws a sprite centred on each place."""
    if len(pixels) <= FEW:
        for x, y in pixels.tolist():
            _draw_centred(painter, image, x, y)
    else:
        shrink = 1 / image.devicePixelRatio()
        _draw_fragments(painter, image, (0, 0, 0, 0, image.width(), image.height(), shrink, shrink, 0, 1), pixels)


def _draw_centred(painter: QPainter, image: QImage, x: float, y: float) -> None:
    half = 0.5 / image.devicePixelRatio()
    painter.drawImage(QPointF(x - half * image.width(), y - half * image.height()), image)


def _draw_fragments(painter: QPainter, image: QImage, fields: Floats | Sequence[float], pixels: Floats) -> None:
    rows = _FRAGMENTS.rows(len(pixels))
    rows[:] = fields
    rows[:, :2] = pixels
    painter.drawPixmapFragments(_FRAGMENTS.pointer, len(rows), QPixmap.fromImage(image))


def draw_segments(painter: QPainter, starts: Floats, ends: Floats) -> None:
    """With a thick pen this is three times as quick as a polyline, but it leaves faint seams."""
    if len(starts):
        rows = _LINES.rows(len(starts))
        rows[:, :2] = starts
        rows[:, 2:] = ends
        painter.drawLines(_LINES.pointer, len(rows))

"""Drawing many sprites or line segments with one call. Only the window's thread may do so."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QImage, QPainter, QPixmap

from core.arrays import Floats, Integers

FEW = 12  # sprites, which are quicker to draw one by one


class _Buffer:
    """Memory that NumPy fills and Qt reads as an array of its own primitives."""

    def __init__(self, kind: type, fields: int) -> None:
        self._array = PrimitiveArray(kind, fields)
        self._rows = np.empty((0, fields))
        self.pointer: Any = None

    def rows(self, count: int) -> Floats:
        if count > len(self._rows):
            self._array.resize(2 * count)
            self._rows, self.pointer = self._array.ndarray(), self._array.drawargs()[0]
        return self._rows[:count]


_FRAGMENTS, _LINES = _Buffer(QPainter.PixmapFragment, 10), _Buffer(QLineF, 4)


class SpriteSheet:
    """Sprites of one pixel ratio, side by side in one picture."""

    def __init__(self, sprites: Sequence[QImage]) -> None:
        self._picture = QImage(
            sum(one.width() for one in sprites), max(one.height() for one in sprites), sprites[0].format()
        )
        self._picture.fill(0)
        self._sprites, fields, left = sprites, [], 0
        with QPainter(self._picture) as painter:
            for one in sprites:
                painter.drawImage(QRectF(left, 0, one.width(), one.height()), one)
                shrink = 1 / one.devicePixelRatio()
                # The place, the source rectangle, the scale in x and y, the rotation and the opacity.
                fields.append((0, 0, left, 0, one.width(), one.height(), shrink, shrink, 0, 1))
                left += one.width()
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
        rows[:, :2], rows[:, 2:] = starts, ends
        painter.drawLines(_LINES.pointer, len(rows))

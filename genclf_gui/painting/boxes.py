"""Words and shapes with positions, which is what the typesetter makes of content."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen
from PySide6.QtSvg import QSvgRenderer

PLAIN, BOLD = range(2)
RULE, STRIKE = "rule", "strike"


class Word(NamedTuple):
    x: float
    y: float  # of its middle
    width: float
    text: str  # as it is copied; empty for a part of something that is copied whole, such as a numerator
    glyphs: str  # as it is drawn
    font: int  # PLAIN, BOLD, or a size in pixels of the face for mathematics
    colour: str
    after: str = ""  # the separator before the next word, when they are copied
    mark: str = ""  # what it is on the canvas


# Left, top, width, height, colour, and what is drawn: a RULE, a STRIKE, a bracket, or an SVG picture.
Shape = tuple[float, float, float, float, str, str | bytes]


class Box(NamedTuple):
    """Within a line, places are measured from the box's left and its middle; in a whole element, from its top."""

    width: float
    height: float
    words: Sequence[Word]
    shapes: Sequence[Shape] = ()


def combined(placed: Iterable[tuple[float, float, Box]], width: float, height: float) -> Box:
    words = []
    shapes = []
    for left, middle, box in placed:
        for x, y, length, text, glyphs, font, colour, after, mark in box.words:
            moved = (left + x, middle + y, length, text, glyphs, font, colour, after, mark)
            words.append(tuple.__new__(Word, moved))  # 3× as quick
        for x, y, across, down, colour, kind in box.shapes:
            shapes.append((left + x, middle + y, across, down, colour, kind))
    return Box(width, height, words, shapes)


def stacked(lines: Iterable[tuple[float, Sequence[Box]]], leading: float = 0) -> Box:
    """Lines of boxes, each with its indent."""
    placed = []
    top = widest = 0.0
    for x, boxes in lines:
        height = max((box.height for box in boxes), default=0) + leading
        for box in boxes:
            placed.append((x, top + height // 2, box))
            x += box.width
        top += height
        widest = max(widest, x)
    return combined(placed, widest, top)


def side_by_side(boxes: Sequence[Box]) -> Box:
    if len(boxes) == 1:
        return boxes[0]
    placed = []
    x = 0.0
    for box in boxes:
        placed.append((x, 0.0, box))
        x += box.width
    return combined(placed, x, max((box.height for box in boxes), default=0))


def with_separator(box: Box, after: str) -> Box:
    """The box with this separator after its last word."""
    if not box.words or box.words[-1].after == after:
        return box
    return box._replace(words=[*box.words[:-1], box.words[-1]._replace(after=after)])


def paint_shape(painter: QPainter, shape: Shape, top: int) -> None:
    x, y, width, height, colour, kind = shape
    if isinstance(kind, bytes):
        rise = math.floor(y)
        painter.drawImage(
            round(x), top + rise, picture(kind, width, height, y - rise, painter.device().devicePixelRatioF())
        )
        return
    if kind in (RULE, "[", "]"):
        # Whole pixels of the screen, or else at 150% some lines would be one pixel thick and others two.
        ratio = painter.device().devicePixelRatioF()
        x, y, width, height = (round(round(length) * ratio) / ratio for length in (x, top + y, width, height))
        for part in _straight_parts(kind, width, height, max(1, int(ratio)) / ratio):
            painter.fillRect(part.translated(x, y), QColor(colour))
        return
    area = QRectF(x, top + y, width, height)
    if kind == STRIKE:
        path = QPainterPath(area.bottomLeft())
        path.lineTo(area.topRight())
    else:
        tips, bulge = (
            (area.right(), area.left() - width / 4) if kind == "(" else (area.left(), area.right() + width / 4)
        )
        path = QPainterPath()
        path.moveTo(tips, area.top())
        path.cubicTo(bulge, area.top() + height / 4, bulge, area.bottom() - height / 4, tips, area.bottom())
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.strokePath(path, QPen(QColor(colour), 1.1))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)


def _straight_parts(kind: str, width: float, height: float, thickness: float) -> list[QRectF]:
    if kind == RULE:
        return [QRectF(0, 0, width, height)]
    upright = QRectF(0 if kind == "[" else width - thickness, 0, thickness, height)
    return [upright, QRectF(0, 0, width, thickness), QRectF(0, height - thickness, width, thickness)]


@lru_cache(maxsize=512)
def picture(svg: bytes, width: float, height: float, margin: float, ratio: float, below: float = 0) -> QImage:
    """A formula's SVG as an image, with `margin` left empty above it and `below` under it."""
    size = QSizeF(math.ceil(width), math.ceil(margin + height + below)) * ratio
    image = QImage(size.toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(svg).render(painter, QRectF(0, margin, width, height))
    return image

"""Words and graphics with positions, which is what the typesetter makes of content."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen
from PySide6.QtSvg import QSvgRenderer

PLAIN = 0
BOLD = 1
RULE = "rule"
STRIKE = "strike"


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
Graphic = tuple[float, float, float, float, str, str | bytes]


class Box(NamedTuple):
    """Within a line, places are measured from the box's left and its middle; in a whole element, from its top."""

    width: float
    height: float
    words: Sequence[Word]
    graphics: Sequence[Graphic] = ()


def combine(placed: Iterable[tuple[float, float, Box]], width: float, height: float) -> Box:
    words = []
    graphics = []
    for left, middle, box in placed:
        for x, y, length, text, glyphs, font, colour, after, mark in box.words:
            moved = (left + x, middle + y, length, text, glyphs, font, colour, after, mark)
            words.append(tuple.__new__(Word, moved))  # three times as quick as Word(*moved)
        for x, y, across, down, colour, kind in box.graphics:
            graphics.append((left + x, middle + y, across, down, colour, kind))
    return Box(width, height, words, graphics)


def stack(lines: Iterable[tuple[float, Sequence[Box]]], leading: float = 0) -> Box:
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
    return combine(placed, widest, top)


def side_by_side(boxes: Sequence[Box]) -> Box:
    if len(boxes) == 1:
        return boxes[0]
    placed = []
    x = 0.0
    for box in boxes:
        placed.append((x, 0.0, box))
        x += box.width
    return combine(placed, x, max((box.height for box in boxes), default=0))


def with_separator(box: Box, after: str) -> Box:
    """The box with this separator after its last word."""
    if not box.words or box.words[-1].after == after:
        return box
    return box._replace(words=[*box.words[:-1], box.words[-1]._replace(after=after)])


def paint_graphic(painter: QPainter, graphic: Graphic, top: int, ratio: float) -> None:
    x, y, width, height, colour, kind = graphic
    if isinstance(kind, bytes):
        rise = math.floor(y)
        painter.drawImage(round(x), top + rise, _svg_image(kind, width, height, y - rise, ratio))
        return
    if kind in (RULE, "[", "]"):
        for rectangle in _rectangles(kind, x, top + y, width, height, ratio):
            painter.fillRect(rectangle, colour_of(colour))
        return
    area = QRectF(x, top + y, width, height)
    if kind == STRIKE:
        path = QPainterPath(area.bottomLeft())
        path.lineTo(area.topRight())
    else:
        if kind == "(":
            tips = area.right()
            bulge = area.left() - width / 4
        else:
            tips = area.left()
            bulge = area.right() + width / 4
        path = QPainterPath()
        path.moveTo(tips, area.top())
        path.cubicTo(bulge, area.top() + height / 4, bulge, area.bottom() - height / 4, tips, area.bottom())
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.strokePath(path, QPen(QColor(colour), 1.1))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)


@lru_cache(maxsize=64)
def colour_of(name: str) -> QColor:
    """It is shared, so it must not be changed."""
    return QColor(name)


@lru_cache(maxsize=512)
def _rectangles(kind: str, x: float, y: float, width: float, height: float, ratio: float) -> list[QRectF]:
    """A rule or a square bracket, on whole pixels of the screen, so that at 150% all lines are equally thick."""
    x, y, width, height = (round(round(length) * ratio) / ratio for length in (x, y, width, height))
    if kind == RULE:
        return [QRectF(x, y, width, height)]
    thickness = max(1, int(ratio)) / ratio
    upright = QRectF(x if kind == "[" else x + width - thickness, y, thickness, height)
    return [upright, QRectF(x, y, width, thickness), QRectF(x, y + height - thickness, width, thickness)]


@lru_cache(maxsize=512)
def _svg_image(svg: bytes, width: float, height: float, margin: float, ratio: float) -> QImage:
    """A formula's SVG as an image, with `margin` left empty above it."""
    size = QSizeF(math.ceil(width), math.ceil(margin + height)) * ratio
    image = QImage(size.toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(svg).render(painter, QRectF(0, margin, width, height))
    return image

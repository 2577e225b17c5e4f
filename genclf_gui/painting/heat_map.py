"""Paints a heat map of correlations: a square of cells, with names to its left and below, and a key to its right."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter

from core.arrays import Floats
from core.caching import cached_property
from core.content.charts import KEY_TICKS, HeatMap, heat_colours

from ..theme import Theme
from .marks import LEFT

RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
GAP = 5  # pixels
KEY_WIDTH = 12  # pixels
NAMES_SHARE = 0.27  # of the room, at most


@dataclass(frozen=True, eq=False)
class HeatMapPainter:
    heat: HeatMap
    theme: Theme
    metrics: QFontMetrics
    room: QRectF
    ratio: float

    @cached_property
    def _name_width(self) -> int:
        longest = max(self.metrics.horizontalAdvance(name) for name in self.heat.names) + 2
        return min(longest, round(NAMES_SHARE * min(self.room.width(), self.room.height())))

    @cached_property
    def square(self) -> QRectF:
        names = self._name_width + GAP
        key = 4 * GAP + KEY_WIDTH + self.metrics.horizontalAdvance("−1")
        side = max(10, int(min(self.room.width() - names - key, self.room.height() - names)))
        spare = max(0, self.room.width() - names - side - key)
        return QRectF(self.room.left() + names + spare // 2, self.room.top(), side, side)

    def cell_at(self, place: QPointF) -> tuple[int, int] | None:
        """Its row and column."""
        count = len(self.heat.names)
        cell = (place - self.square.topLeft()) * count / self.square.width()
        if 0 <= cell.x() < count and 0 <= cell.y() < count:
            return int(cell.y()), int(cell.x())
        return None

    def paint(self, painter: QPainter) -> None:
        cells = _image(self.heat.correlations)
        pixels = round(self.square.width() * self.ratio)
        if cells.width() > pixels:  # the cells that share a pixel are averaged
            cells = cells.scaledToWidth(pixels, Qt.TransformationMode.SmoothTransformation)
        painter.drawImage(self.square, cells)
        painter.setPen(QColor(self.theme.muted))
        self._paint_names(painter)
        self._paint_key(painter)

    def _paint_names(self, painter: QPainter) -> None:
        """Every feature is named if there is room, and else every second, third and so on."""
        line = self.metrics.height()
        cell = self.square.width() / len(self.heat.names)
        step = 1 if cell >= self.metrics.ascent() else math.ceil(1.2 * line / cell)
        for j in range(0, len(self.heat.names), step):
            name = self.metrics.elidedText(self.heat.names[j], Qt.TextElideMode.ElideMiddle, self._name_width)
            box = QRectF(-GAP - self._name_width, (j + 0.5) * cell - line / 2, self._name_width, line)
            painter.drawText(box.translated(self.square.topLeft()), RIGHT, name)
            painter.save()
            painter.translate(self.square.bottomLeft())
            painter.rotate(-90)
            painter.drawText(box, RIGHT, name)
            painter.restore()

    def _paint_key(self, painter: QPainter) -> None:
        line = self.metrics.height()
        key = QRectF(self.square.right() + 2 * GAP, self.square.top(), KEY_WIDTH, self.square.height())
        painter.drawImage(key, _image(np.linspace(1, -1, 255)[:, None]))
        for value, text in KEY_TICKS:
            top = key.top() + (1 - value) / 2 * (key.height() - line)
            painter.drawText(QRectF(key.right() + GAP, top, 4 * line, line), LEFT, text)


def _image(correlations: Floats) -> QImage:
    height, width = correlations.shape
    colours = heat_colours(correlations).tobytes()
    return QImage(colours, width, height, 3 * width, QImage.Format.Format_RGB888).copy()

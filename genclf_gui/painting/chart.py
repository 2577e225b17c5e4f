"""Paints a chart at any size."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from core.arrays import Floats
from core.caching import cached_property
from core.content.charts import Axis, Chart, Series
from core.plane.arrows import name_places

from ..theme import Theme
from .heat_map import RIGHT, HeatMapPainter
from .marks import CENTRED, LEFT, paint_arrow, paint_name
from .sprites import pen, polygon, sprite, stamp, translucent

SMALLEST_TYPE = 0.7  # of the usual size, for a title that would not fit
KEY = 24  # pixels, for a series' line or marker in the legend
PANEL_GAP = 4  # pixels


class FrameKey(NamedTuple):
    """All that `ChartPainter.paint_frame` depends on, so that a view can keep its picture."""

    title: str
    x: Axis
    y: Axis
    legend: Sequence[object]  # each entry's name and look
    size: QSize
    ratio: float
    line_height: int
    parts: object  # its panels and its heat map


def legend_places(chart: Chart, metrics: QFontMetrics, width: int) -> list[tuple[Series, str, int, int]]:
    """Each named series, with its name as it fits, its left edge, and its line."""
    places = []
    x = 4
    line = 0
    for series in chart.series:
        if name := metrics.elidedText(series.name, Qt.TextElideMode.ElideMiddle, width - KEY - 10):
            length = KEY + metrics.horizontalAdvance(name)
            if x + length > width:
                x = 4
                line += 1
            places.append((series, name, x, line))
            x += length + 12
    return places


@dataclass(frozen=True, eq=False)
class ChartPainter:
    chart: Chart
    theme: Theme
    metrics: QFontMetrics
    size: QSize
    ratio: float
    legend: bool
    buttons: int  # the width that they take at the top right
    margin: int = 0  # on the left
    within: QRectF | None = None  # its area, if the chart is a panel of another

    @cached_property
    def heat_map(self) -> HeatMapPainter | None:
        if self.chart.heat is None:
            return None
        top = self.metrics.height() + 12
        room = QRectF(self.margin, top, self.size.width() - self.margin, self.size.height() - top)
        return HeatMapPainter(self.chart.heat, self.theme, self.metrics, room, self.ratio)

    @cached_property
    def _panels(self) -> list[ChartPainter]:
        painters = []
        for at, panel in enumerate(self.chart.panels):
            step = (self.area.height() + PANEL_GAP) / len(self.chart.panels)
            area = QRectF(self.area.left(), self.area.top() + at * step, self.area.width(), step - PANEL_GAP)
            painters.append(replace(self, chart=panel, within=area))
        return painters

    @cached_property
    def _legend(self) -> list[tuple[Series, str, int, int]]:
        return legend_places(self.chart, self.metrics, self.size.width()) if self.legend else []

    @property
    def legend_height(self) -> int:
        return (self._legend[-1][3] + 1) * self.metrics.height() if self._legend else 0

    @cached_property
    def area(self) -> QRectF:
        if self.within is not None:
            return self.within
        line = self.metrics.height()
        ticks = self.chart.panels[0].y.ticks if self.chart.panels else self.chart.y.ticks
        left = max((self.metrics.horizontalAdvance(text) for _value, text in ticks), default=0) + 8
        left += self.margin + (line + 2 if self._has_y_title else 0)
        height = self.size.height() - self.legend_height - 3 * line - 18
        return QRectF(left, line + 12, self.size.width() - left - 14, max(height, 10))

    @property
    def _has_y_title(self) -> bool:
        return self.chart.y.title not in ("", self.chart.title)

    @property
    def frame_key(self) -> FrameKey:
        legend = [
            (name, series.colour, series.marker, series.line, series.dashed) for series, name, _x, _line in self._legend
        ]
        chart = self.chart
        parts = (chart.panels, chart.heat)
        return FrameKey(chart.title, chart.x, chart.y, legend, self.size, self.ratio, self.metrics.height(), parts)

    def pixels(self, points: Floats) -> Floats:
        x = _fractions(self.chart.x, points[:, 0])
        y = _fractions(self.chart.y, points[:, 1])
        area = self.area
        return np.column_stack([area.left() + x * area.width(), area.bottom() - y * area.height()])

    def paint_frame(self, painter: QPainter) -> None:
        """The axes, their text and the legend, which seldom change."""
        if self.heat_map:
            self.heat_map.paint(painter)
        else:
            for plot in self._panels or [self]:
                plot._paint_paper(painter)
            self._paint_axes(painter)
        self._paint_legend(painter)
        self._paint_title(painter)

    def _paint_paper(self, painter: QPainter) -> None:
        """With the ticks of the y axis."""
        chart = self.chart
        area = self.area
        theme = self.theme
        line = self.metrics.height()
        painter.fillRect(area, QColor(theme.paper.background))
        for value, text in chart.y.ticks:
            y = area.bottom() - float(_fractions(chart.y, np.array(value))) * area.height()
            painter.setPen(pen(theme.rule, 1, alpha=0 if chart.names else 0.6))
            painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y))
            painter.setPen(QColor(theme.ink if chart.names else theme.muted))
            painter.drawText(QRectF(0, y - line / 2, area.left() - 5, line), RIGHT, text)

    def _paint_axes(self, painter: QPainter) -> None:
        chart = self.chart
        area = self.area
        theme = self.theme
        line = self.metrics.height()
        for value, text in chart.x.ticks:
            x = area.left() + float(_fractions(chart.x, np.array(value))) * area.width()
            painter.setPen(pen(theme.rule, 1, alpha=0.6 if chart.names else 0))
            painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()))
            painter.setPen(QColor(theme.muted))
            painter.drawText(QRectF(x - 40, area.bottom() + 2, 80, line), CENTRED, text)
        painter.setPen(QColor(theme.muted))
        title = self._elide(chart.x.title, self.size.width() - area.left())
        painter.drawText(QRectF(area.left(), area.bottom() + line + 2, area.width(), line), CENTRED, title)
        if self._has_y_title:
            self._paint_y_title(painter)

    def _paint_y_title(self, painter: QPainter) -> None:
        """A title that is longer than the axis reaches down to the legend, and then takes smaller type."""
        area = self.area
        room = self.size.height() - self.legend_height - area.top()
        length = self.metrics.horizontalAdvance(self.chart.y.title)
        painter.save()
        if length > room:
            font = painter.font()
            font.setPixelSize(int(painter.fontInfo().pixelSize() * max(room / length, SMALLEST_TYPE)))
            painter.setFont(font)
        title = painter.fontMetrics().elidedText(self.chart.y.title, Qt.TextElideMode.ElideMiddle, round(room) + 4)
        span = max(area.height(), min(length, room))
        painter.translate(self.margin, area.top() + span)
        painter.rotate(-90)
        painter.drawText(QRectF(0, 0, span, self.metrics.height()), CENTRED, title)
        painter.restore()

    def _paint_legend(self, painter: QPainter) -> None:
        line = self.metrics.height()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for series, name, left, at in self._legend:
            middle = self.size.height() - self.legend_height + (at + 0.5) * line
            if series.bars or series.filled:
                colour = translucent(self._colour(series), 1.0 if series.bars or series.line else 0.3)
                painter.fillRect(QRectF(left + 3, middle - 4, 14, 8), colour)
            else:
                self._paint_line(painter, series, np.array([[left, middle], [left + 18, middle]]))
                self._paint_markers(painter, series, np.array([[left + 9, middle]]), 3.5)
            painter.setPen(QColor(self.theme.ink))
            painter.drawText(QRectF(left + KEY, middle - line / 2, self.size.width(), line), LEFT, name)

    def _paint_title(self, painter: QPainter) -> None:
        font = painter.font()
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(QColor(self.theme.ink))
        room = self.size.width() - self.buttons - self.margin
        title = painter.fontMetrics().elidedText(self.chart.title, Qt.TextElideMode.ElideRight, room)
        painter.drawText(QRectF(self.margin, 5, room, self.metrics.height()), LEFT, title)

    def paint_data(self, painter: QPainter, mark: Floats | None) -> None:
        chart = self.chart
        theme = self.theme
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(theme.muted, 1, (4, 3), 0.7))
        for guide in chart.guides:
            painter.drawPolyline(polygon(self.pixels(guide)))
        for series in chart.series:
            if len(series.points):
                self._paint_series(painter, series)
        for panel in self._panels:
            panel.paint_data(painter, None)
            room = panel.area.adjusted(5, 1, -5, 0)
            painter.setPen(QColor(theme.ink))
            painter.drawText(room, Qt.TextFlag.TextSingleLine, self._elide(panel.chart.title, room.width()))
        if chart.arrows:
            origin, *tips = self.pixels(np.array([(0, 0), *((arrow.x, arrow.y) for arrow in chart.arrows)]))
            for arrow, tip, place in zip(chart.arrows, tips, name_places(origin, tips, theme.scale), strict=True):
                place[1] = min(max(place[1], self.area.top() + 6), self.area.bottom() - 6)
                paint_arrow(painter, origin, tip, theme.muted, 1.2 * theme.stroke, 7 * theme.scale)
                paint_name(painter, arrow.text, place, theme.paper, theme.scale)
        if mark is not None:
            knob = sprite("circle", 5.5 * theme.scale, theme.paper.background, theme.ink, 2, self.ratio)
            stamp(painter, knob, self.pixels(mark[None]))

    def _paint_series(self, painter: QPainter, series: Series) -> None:
        points = series.points
        colour = self._colour(series)
        if series.bars:
            half = np.array([0, series.bars / 2])
            for start, end in zip(self.pixels(points * [0, 1] + half), self.pixels(points - half), strict=True):
                painter.fillRect(QRectF(QPointF(*start), QPointF(*end)).normalized(), QColor(colour))
            return
        if series.errors is not None:
            step = np.column_stack([np.zeros(len(points)), series.errors])
            self._fill(painter, np.concatenate([points + step, (points - step)[::-1]]), colour, 0.15)
        if series.filled:
            self._fill(painter, np.concatenate([points[:1] * [1, 0], points, points[-1:] * [1, 0]]), colour, 0.3)
        pixels = self.pixels(points)
        self._paint_line(painter, series, pixels)
        radius = 3.8 if self.area.height() > 300 else 3
        if len(pixels) == 1:
            radius = 5
        self._paint_markers(painter, series, pixels, radius)

    def _fill(self, painter: QPainter, outline: Floats, colour: str, alpha: float) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(translucent(colour, alpha))
        painter.drawPolygon(polygon(self.pixels(outline)))

    def _paint_line(self, painter: QPainter, series: Series, pixels: Floats) -> None:
        if series.line:
            painter.setPen(pen(self._colour(series), 1.6 * self.theme.stroke, (3, 2) if series.dashed else ()))
            painter.drawPolyline(polygon(pixels))

    def _paint_markers(self, painter: QPainter, series: Series, pixels: Floats, radius: float) -> None:
        if series.marker:
            edge = self.theme.ink if series.centroid else self.theme.paper.background
            width = 1.2 if series.centroid else 0.5
            marker = sprite(series.marker, radius * self.theme.scale, self._colour(series), edge, width, self.ratio)
            stamp(painter, marker, pixels)

    def _colour(self, series: Series) -> str:
        return self.theme.bright(series.colour or self.theme.ink)

    def _elide(self, text: str, room: float) -> str:
        return self.metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, round(room))


def _fractions(axis: Axis, values: Floats) -> Floats:
    """How far along the axis each value lies, from 0 to 1."""
    if axis.log:
        return np.log(values / axis.low) / np.log(axis.high / axis.low)
    return (values - axis.low) / (axis.high - axis.low)

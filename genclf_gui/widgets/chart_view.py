"""Paints a small chart, with a button that exports it."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QToolButton, QWidget

from core.arrays import Floats
from core.content.charts import Axis, Chart, Series
from core.language import _

from ..context import WindowContext
from .controls import configured
from .sprites import icon, pen, polygon, sprite, stamp

CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip  # Chinese is taller than the font says
LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip


class ChartView(QWidget):
    def __init__(self, context: WindowContext, height: int, legend: bool = True) -> None:
        super().__init__()
        self.theme = context.theme
        self._plot_height = context.theme.px(height)
        self._legend = legend
        self.chart: Chart | None = None
        self._image_key: object = None
        self._image = QImage()
        self._export = configured(
            QToolButton(self), toolTip=_("Export this chart"), accessibleName=_("Export this chart")
        )
        self._export.setIcon(icon("export", self.theme.muted))
        self._export.clicked.connect(lambda: context.export_wanted.emit(self.chart))
        self.hide()

    def show_chart(self, chart: Chart | None) -> None:
        self.chart = chart
        self.setVisible(chart is not None)
        if chart:
            self.setAccessibleName(chart.title)
            self.setFixedHeight(
                self._plot_height + self.fontMetrics().height() * ((len(self._legend_series()) + 1) // 2)
            )
            self.update()

    def _legend_series(self) -> list[Series]:
        if not self.chart or not self._legend:
            return []
        return [series for series in self.chart.series if series.name]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._export.adjustSize()
        self._export.move(self.width() - self._export.width(), 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        chart = self.chart
        if not chart:
            return
        line = self.fontMetrics().height()
        left = max(self.fontMetrics().horizontalAdvance(text) for _value, text in chart.y.ticks) + 8
        area = QRectF(left, line + 12, self.width() - left - 12, self._plot_height - 3 * line - 18)

        def pixels(points: Floats) -> Floats:
            x, y = _fractions(chart.x, points[:, 0]), _fractions(chart.y, points[:, 1])
            return np.column_stack([area.left() + x * area.width(), area.bottom() - y * area.height()])

        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._axes_image(chart, area))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(self.theme.muted, 1, (4, 3), 0.7))
            for guide in chart.guides:
                painter.drawPolyline(polygon(pixels(guide)))
            for series in chart.series:
                if series.errors is not None:
                    step = np.column_stack([np.zeros(len(series.errors)), series.errors])
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(pen(series.colour or self.theme.ink, 1, alpha=0.15).color())
                    painter.drawPolygon(
                        polygon(pixels(np.concatenate([series.points + step, (series.points - step)[::-1]])))
                    )
                self._paint_series(painter, series, pixels(series.points))
            for at, series in enumerate(self._legend_series()):
                x, y = at % 2 * self.width() / 2 + 4, self._plot_height + at // 2 * line
                self._paint_series(painter, series, np.array([[x, y + line / 2], [x + 18, y + line / 2]]))
                painter.setPen(QColor(self.theme.ink))
                text = self.fontMetrics().elidedText(series.name, Qt.TextElideMode.ElideMiddle, self.width() // 2 - 34)
                painter.drawText(QRectF(x + 26, y, self.width() / 2, line), LEFT, text)

    def _axes_image(self, chart: Chart, area: QRectF) -> QImage:
        """The axes and their text, which seldom change."""
        key = (chart.title, chart.x, chart.y, self.size(), self.devicePixelRatioF())
        if key != self._image_key:
            self._image_key = key
            self._image = QImage(self.size() * self.devicePixelRatioF(), QImage.Format.Format_RGB32)
            self._image.setDevicePixelRatio(self.devicePixelRatioF())
            self._image.fill(QColor(self.theme.window))
            with QPainter(self._image) as painter:
                painter.setFont(self.font())
                self._paint_axes(painter, chart, area)
        return self._image

    def _paint_axes(self, painter: QPainter, chart: Chart, area: QRectF) -> None:
        line = self.fontMetrics().height()
        painter.fillRect(area, QColor(self.theme.paper.background))
        for value, text in chart.y.ticks:
            y = area.bottom() - float(_fractions(chart.y, np.array(value))) * area.height()
            painter.setPen(QColor(self.theme.rule))
            painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y))
            painter.setPen(QColor(self.theme.muted))
            painter.drawText(QRectF(0, y - line / 2, area.left() - 5, line), Qt.AlignmentFlag.AlignRight, text)
        for value, text in chart.x.ticks:
            x = area.left() + float(_fractions(chart.x, np.array(value))) * area.width()
            painter.drawText(QRectF(x - 40, area.bottom() + 2, 80, line), CENTRED, text)
        painter.drawText(QRectF(area.left(), area.bottom() + line + 2, area.width(), line), CENTRED, chart.x.title)
        painter.setPen(QColor(self.theme.ink))
        title = chart.title if chart.title == chart.y.title else f"{chart.title} · {chart.y.title}"
        painter.drawText(QRectF(0, 5, self.width() - self._export.width(), line), LEFT, title)

    def _paint_series(self, painter: QPainter, series: Series, pixels: Floats) -> None:
        colour = self.theme.bright(series.colour or self.theme.ink)
        theme = self.theme
        if series.line:
            painter.setPen(pen(colour, 1.6 * theme.stroke, (3, 2) if series.dashed else ()))
            painter.drawPolyline(polygon(pixels))
        if series.marker:
            image = sprite(
                series.marker,
                (5 if len(pixels) == 1 else 3) * theme.scale,
                fill=colour,
                edge=theme.paper.background,
                width=0.5,
                ratio=self.devicePixelRatioF(),
            )
            stamp(painter, image, pixels)


def _fractions(axis: Axis, values: Floats) -> Floats:
    """How far along the axis each value lies, from 0 to 1."""
    if axis.log:
        return np.log(values / axis.low) / np.log(axis.high / axis.low)
    return (values - axis.low) / (axis.high - axis.low)

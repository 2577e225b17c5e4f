"""Shows a chart, with buttons that export and enlarge it. A mark on it can be dragged, to set the threshold."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QColor,
    QFocusEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QMoveEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QMenu, QToolButton, QToolTip, QWidget

from core.analysis.edits.settings import set_threshold
from core.arrays import Floats
from core.content.charts import Chart
from core.content.numbers import aligned, number
from core.language import _

from ..context import WindowContext
from ..late import spoken
from ..painting.chart import ChartPainter
from ..painting.sprites import icon
from .controls import add_context_menu, configured, scroll_area_of, tip

MARKER = 7  # pixels that a marker may reach beyond the axes
LEAST_HEIGHT = 125  # pixels, without the legend
LEAST_HEAT_HEIGHT = 220  # pixels, of a heat map
PANEL_LINES = 5  # of text: the height of each of a few panels
GAP = 4  # pixels between a chart and the foot of its page
REACH = 14  # pixels from the mark within which a press takes hold of it


class ChartView(QWidget):
    changed = Signal()  # another chart is shown, or none

    def __init__(self, context: WindowContext, height: int | None, legend: bool = True) -> None:
        """`height` is that in a narrow panel. With None it fills whatever room it is given."""
        super().__init__()
        self.context = context
        self.theme = context.theme
        self._height = height
        self._legend = legend
        self.chart: Chart | None = None
        self._painter: ChartPainter | None = None
        self._image_key: object = None
        self._image = QImage()
        self._dragged_place: Floats | None = None  # where the mark is, from a drag until the next chart
        self._dragging = False
        self._buttons: list[QToolButton] = []
        self.add_button("export", _("Export this chart"), lambda: context.export_wanted.emit(self.chart))
        if height:
            self.add_button("enlarge", _("Enlarge"), lambda: context.stage_wanted.emit(self))
        add_context_menu(self, self._fill_menu)
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.hide()

    def _fill_menu(self, menu: QMenu) -> None:
        for button in self._buttons:
            menu.addAction(button.icon(), button.toolTip(), button.click)

    def add_button(self, drawing: str, name: str, run: Callable[[], object]) -> None:
        button = configured(QToolButton(self), toolTip=name, accessibleName=name, icon=icon(drawing, self.theme.muted))
        button.clicked.connect(lambda: run())
        button.adjustSize()
        self._buttons.append(button)

    def show_chart(self, chart: Chart | None) -> None:
        if chart is self.chart:
            return
        old = self.chart
        self.chart = chart
        if not self._dragging:
            self._dragged_place = None
        self.setVisible(chart is not None)
        if chart and old and not (chart.mark or old.mark or chart.arrows) and self._has_picture_of_frame:
            self.update(self.painter.area.toAlignedRect().adjusted(-MARKER, -MARKER, MARKER, MARKER))
        elif chart:
            self.setAccessibleName(chart.title)
            self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if chart.mark else Qt.FocusPolicy.TabFocus)
            self._fit_height()
            self.update()
        self._describe()
        self.changed.emit()

    def _describe(self) -> None:
        if self.chart and QAccessible.isActive():
            self.setAccessibleDescription(spoken.chart_description(self.chart))

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._describe()  # the screen reader may have started after the chart was shown
        super().focusInEvent(event)

    @property
    def _has_picture_of_frame(self) -> bool:
        return self.painter.frame_key == self._image_key

    @property
    def painter(self) -> ChartPainter:
        assert self.chart
        painter = self._painter
        if (
            painter
            and painter.chart is self.chart
            and painter.size == self.size()
            and painter.ratio == self.devicePixelRatioF()
        ):
            return painter
        self._painter = self._new_painter(self.chart)
        return self._painter

    def _new_painter(self, chart: Chart) -> ChartPainter:
        room = sum(button.width() for button in self._buttons)
        ratio = self.devicePixelRatioF()
        margin = 0 if self._height else 8
        return ChartPainter(chart, self.theme, self.fontMetrics(), self.size(), ratio, self._legend, room, margin)

    def _fit_height(self) -> None:
        """A wider chart is taller too, so that it keeps its shape."""
        if self.chart and self._height:
            usual = self.theme.px(self._height)
            line = self.fontMetrics().height()
            stretch = min(max(1, self.width() / self.theme.px(400)), 1.7)
            legend = self.painter.legend_height
            if self.chart.names:
                self.setFixedHeight((len(self.chart.names) + 3) * (line + 4) + 12 + legend)
            elif self.chart.panels:
                count = len(self.chart.panels)
                lines = max((PANEL_LINES - 1) * count, PANEL_LINES * min(count, 4))
                self.setFixedHeight((lines + 3) * line + 18 + legend)
            elif self.chart.heat:
                square = min(self.width() - line, 2 * usual)
                self.setFixedHeight(self._within_sight(square, least=self.theme.px(LEAST_HEAT_HEIGHT)))
            else:
                least = self.theme.px(LEAST_HEIGHT) + legend
                self.setFixedHeight(self._within_sight(round(usual * stretch) + legend, least))

    def _within_sight(self, height: int, least: int) -> int:
        """Low enough to be seen whole; and without scrolling, if the chart is near the top of its page."""
        area = scroll_area_of(self)
        page = area.widget() if area else None
        if area is None or page is None:
            return height
        area.installEventFilter(self)
        room = area.height()
        top = self.mapTo(page, QPoint()).y()
        if top < room / 2:
            room -= top
        return min(height, max(room - GAP, least), max(area.height() - GAP, LEAST_HEIGHT))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:  # of the scroll area
            self._fit_height()
        return False

    def moveEvent(self, event: QMoveEvent) -> None:
        self._fit_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        right = self.width()
        for button in self._buttons:
            right -= button.width()
            button.move(right, 0)
        if event.size().width() != event.oldSize().width():
            self._fit_height()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.chart is None:
            return
        chart_painter = self.painter
        if chart_painter.frame_key != self._image_key:
            self._image_key = chart_painter.frame_key
            self._image = QImage(self.size() * chart_painter.ratio, QImage.Format.Format_RGB32)
            self._image.setDevicePixelRatio(chart_painter.ratio)
            self._image.fill(QColor(self.theme.window))
            with QPainter(self._image) as painter:
                painter.setFont(self.font())
                chart_painter.paint_frame(painter)
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._image)
            if self.hasFocus():
                painter.setPen(QColor(self.theme.edge))
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            chart_painter.paint_data(painter, self._mark)

    def _show_correlation(self, event: QMouseEvent) -> None:
        heat_map = self.painter.heat_map
        assert heat_map
        cell = heat_map.cell_at(event.position())
        if cell is None:
            QToolTip.hideText()
            return
        first, second = (heat_map.heat.names[j] for j in cell)
        r = number(aligned(heat_map.heat.correlations[cell], 2))
        text = _("{first} and {second}: r = {r}").format(first=first, second=second, r=r)
        QToolTip.showText(event.globalPosition().toPoint(), tip(text), self)

    # The mark

    @property
    def _mark(self) -> Floats | None:
        if self.chart is None or self.chart.mark is None:
            return None
        return self.chart.mark.place if self._dragged_place is None else self._dragged_place

    def _distances(self, event: QMouseEvent, places: Floats) -> Floats:
        return np.hypot(*(self.painter.pixels(places) - event.position().toTuple()).T)

    def _is_on_mark(self, event: QMouseEvent) -> bool:
        return self._mark is not None and self._distances(event, self._mark[None])[0] <= REACH

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragging = event.button() == Qt.MouseButton.LeftButton and self._is_on_mark(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging and self.chart and self.chart.mark:
            self._move_mark(int(self._distances(event, self.chart.mark.places).argmin()))
        elif self.chart and self.chart.heat:
            self._show_correlation(event)
        elif self._is_on_mark(event):
            self.setCursor(Qt.CursorShape.OpenHandCursor)
        else:
            self.setCursor(Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self._dragging = False
            self.context.session.commit(_("Set threshold"))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
        if not (self.chart and self.chart.mark and self._mark is not None and event.key() in steps):
            event.ignore()
            return
        places = self.chart.mark.places
        nearest = np.hypot(*(places - self._mark).T).argmin()
        rightwards = 1 if places[-1, 0] > places[0, 0] else -1
        stop = nearest + steps[event.key()] * rightwards
        self._move_mark(int(np.clip(stop, 0, len(places) - 1)))
        self.context.session.commit(_("Set threshold"))

    def _move_mark(self, stop: int) -> None:
        assert self.chart and self.chart.mark
        mark = self.chart.mark
        self._dragged_place = mark.places[stop]
        self.update()
        self.context.session.preview(lambda document: set_threshold(document, *mark.classes, float(mark.levels[stop])))

"""The axes, and the scene painted between them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from html import escape
from typing import Any, NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QGraphicsItem, QGraphicsView

from core.analysis.document import Bounds
from core.content.numbers import number
from core.language import _
from core.plane.axes import Categories
from core.plane.band_labels import height_ticks
from core.plane.frame import NO_MAP, Frame, quick_detail
from core.plane.points import DensityGrid
from core.plane.scene import BarKey, Scene

from ..context import WindowContext
from ..painting.marks import paint_scene
from ..session.workers import PAUSE, Worker
from .legend import BAR_ROOM, paint_key, paint_legend
from .resamples import FanTracer


class _AxisItem(pg.AxisItem):  # type: ignore[misc]
    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        """With as many digits as it takes to tell neighbours apart."""
        return [number(0.0 if abs(value) < spacing / 2 else float(value), 1, spacing) for value in values]


class _AxesKey(NamedTuple):
    """All that the ticks and the titles of the axes are made from."""

    titles: tuple[str, str]
    categories: tuple[Categories, ...]
    bounds: Bounds
    heights: list[tuple[float, str]] | None
    scales: object


class PlotView(pg.PlotWidget):  # type: ignore[misc]
    """pyqtgraph draws only the axes. Between them is a frame, which is coarse during quick edits and then refined."""

    has_key = True  # whether the colour bar stands beside it

    def __init__(self, context: WindowContext) -> None:
        theme = context.theme
        axes = {
            side: _AxisItem(side, pen=theme.rule, textPen=theme.muted, maxTickLength=4) for side in ("bottom", "left")
        }
        super().__init__(background=theme.paper.background, axisItems=axes, enableMenu=False)
        self.session = context.session
        self.theme = theme
        self._style = theme.plot_style()
        self._axes = list(axes.values())
        self._density = DensityGrid()
        self._frame: Frame | None = None
        self._refining = Worker(self.session.workers, self)
        self.tracer = FanTracer(self.session, self)
        self.tracer.traced.connect(self._show_fan)
        self._outdated = False
        self._size = QSize()
        self._axes_key: _AxesKey | None = None
        self._bar_key: BarKey | None = None
        self.box = self.plotItem.getViewBox()
        self.box.setMouseEnabled(False, False)
        self.box.disableAutoRange()
        self.plotItem.hideButtons()
        self.plotItem.layout.setContentsMargins(4, 12, theme.px(BAR_ROOM) + 6 if self.has_key else 10, 4)
        for axis in self._axes:
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickFont=QApplication.font(), maxTickLevel=0, hideOverlappingLabels=False)
            axis.setTickDensity(1.6 / theme.scale)
            axis.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)  # every repaint overlaps its edge
            axis.label.setFont(QApplication.font())
        self._axes[0].setHeight(theme.px(42))
        self.setObjectName("canvas")
        self.setAccessibleName(_("Canvas"))
        self.setMinimumSize(320, 260)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.viewport().setAutoFillBackground(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.box.sigResized.connect(self.refresh_if_visible)
        self.session.changed.connect(self.refresh_if_visible)
        self.session.drag_ended.connect(self._sharpen)

    @property
    def shown(self) -> Scene:
        return self.session.picture

    @property
    def area(self) -> QRect:
        """Where the plane is, in the widget's pixels."""
        return self.box.geometry().toRect()

    @property
    def frame(self) -> Frame:
        if self._frame is None or self._outdated or self._frame.ratio != self.devicePixelRatioF():
            self._frame = self._next_frame(self._frame)
            self._outdated = False
        return self._frame

    def _next_frame(self, earlier: Frame | None) -> Frame:
        session = self.session
        scene = self.shown
        area = self.area
        ratio = self.devicePixelRatioF()
        text_scale = self._style.text_scale
        viewport = scene.viewport(max(area.width(), 2), max(area.height(), 2), session.fitter.home, text_scale)
        detail = None
        if earlier:
            detail = quick_detail(scene, ratio, session.only_rows_changed, self._is_hurried(scene, earlier.scene))
        fan = self.tracer.fan_for(scene, viewport)
        frame = Frame(scene, viewport, self._style, ratio, self._density, session.pending, detail=detail, fan=fan)
        if earlier and frame.shares_map_with(earlier):
            frame = frame.with_map_of(earlier)
        if frame.detail:
            sharp = replace(frame, detail=None)
            self._refining.start(_("Drawing the map"), sharp.prepared, self._refine, session.show_message, PAUSE)
        else:
            self._refining.drop()
        return frame

    def _show_fan(self) -> None:
        self._outdated = True
        self.viewport().update(self.area)

    def _is_hurried(self, new: Scene, old: Scene) -> bool:
        """Whether it is part of a drag, or of a quick series of clicks or of moves of the view."""
        moved = old.analysis is new.analysis and old.view.bounds != new.view.bounds
        return self.session.dragging or (self.session.hurried and (self.session.only_rows_changed or moved))

    def _sharpen(self) -> None:
        """At once, unless that would hold up the window."""
        frame = self.frame
        if frame.detail and not quick_detail(frame.scene, frame.ratio, edited=False, hurried=False):
            self._refining.drop()
            self._refine(replace(frame, detail=None))

    def _refine(self, frame: Frame) -> None:
        had_no_map = self._frame and self._frame.detail == NO_MAP
        self._frame = frame
        self.viewport().update(self.viewport().rect() if had_no_map else self.area)  # a map brings its colour bar

    def refresh_if_visible(self, *_sender: Any) -> None:
        if self._frame and (self._frame.scene is not self.shown or self._size != self.area.size()):
            self._outdated = True
        self._size = self.area.size()
        if self.session.fitter.hides_plane:
            self._refining.drop()
            return
        scene = self.shown
        bounds = self.frame.viewport.bounds
        heights = None
        if scene.plane.line:
            heights = height_ticks(self.frame)
        axes_key = _AxesKey(scene.plane.titles, scene.plane.categories, bounds, heights, scene.plane.scales)
        if axes_key != self._axes_key:
            self._axes_key = axes_key
            self.box.setRange(xRange=(bounds.left, bounds.right), yRange=(bounds.bottom, bounds.top), padding=0)
            self._label_axes(heights)
        last_bar = self._bar_key
        self._bar_key = scene.bar_key
        if last_bar is not None and last_bar == self._bar_key:
            self.viewport().update(self.area)
        else:
            self.viewport().update(self.area.adjusted(0, -12, self.theme.px(BAR_ROOM) + 6, 12))

    def _label_axes(self, heights: list[tuple[float, str]] | None) -> None:
        """`heights` are the ticks of the upright axis, along one feature."""
        scene = self.shown
        bounds = self.session.view.bounds or self.session.fitter.home
        shown = self.frame.viewport.bounds
        scaled = scene.plane.ticks(0, shown.left, shown.right), scene.plane.ticks(1, shown.bottom, shown.top)
        for at, axis in enumerate(self._axes):
            title = escape(scene.plane.titles[at][:80])
            if axis.labelText != title:
                axis.setLabel(title, color=self.theme.ink)
                axis.resizeEvent()  # pyqtgraph centres a title only there
            cells = scene.plane.cells(at)
            ticks = [(place, name[:16]) for place, name in cells[:: len(cells) // 20 + 1]] or scaled[at]
            axis.setTicks([ticks] if ticks else None)  # None leaves them to pyqtgraph
        step = (bounds.top - bounds.bottom) / 20
        texts = [name for _place, name in scene.plane.cells(1)[:200] or scaled[1]]
        if heights is not None:
            self._axes[1].setTicks([heights])
            texts = ["0.0000", *(text for _height, text in heights)]
        elif not texts:
            texts = [number(side, 1, step) for side in (bounds.bottom, bounds.top)]
        letters = max(4, *(len(text[:16]) for text in texts))
        self._axes[1].setWidth(self.theme.px(26) + self.fontMetrics().horizontalAdvance("0") * (letters + letters % 2))

    def paintEvent(self, event: QPaintEvent) -> None:
        """An edit changes nothing outside the axes, so it does without the graphics scene that they belong to."""
        if not self.area.contains(event.rect()):
            super().paintEvent(event)
            return
        with QPainter(self.viewport()) as painter:
            self.drawForeground(painter, QRectF(event.rect()))

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:
        painter.fillRect(rect, QColor(self.theme.paper.background))

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        """The plane, which covers the ends of the ticks whether or not the axes are painted with it."""
        frame = self.frame
        area = self.area
        painter.save()
        painter.setFont(self.font())
        if self.has_key and frame.picture and frame.picture.bar and rect.right() > area.right() + 4:
            paint_key(painter, frame.picture.bar, frame.scene.analysis.class_labels, QRectF(area), self.theme)
        painter.setClipRect(area)
        painter.translate(area.topLeft())
        paint_scene(painter, frame)
        paint_legend(painter, frame, self.theme)
        self.paint_feedback(painter, frame)
        painter.restore()

    def paint_feedback(self, painter: QPainter, frame: Frame) -> None:
        """A subclass paints here what lies on top of the scene."""

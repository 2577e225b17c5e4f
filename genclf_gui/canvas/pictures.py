"""The pictures other than the plane: the histograms of a projection or of a canonical function, and the surface."""

from __future__ import annotations

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.analysis.document import Bounds, PictureKind
from core.language import _
from core.plane.projection import projected, projection_chart, why_no_projection
from core.plane.relief import REACH, is_sampled, relief_of, why_no_relief

from ..context import SessionView, WindowContext
from ..painting.sprites import icon, pen, polygon
from ..session.workers import Worker
from ..widgets.chart_view import ChartView
from ..widgets.controls import action_button, boxed, column, configured, row
from .canvas import ARROWS

WHY_NOT = {"projection": why_no_projection, "surface": why_no_relief}


class Pictures(SessionView):
    """The canvas, with what stands below it or in its place. `buttons` choose, from the row of tools."""

    follows_rows = False

    def __init__(self, context: WindowContext, canvas: QWidget) -> None:
        super().__init__(context)
        self._canvas = canvas
        self._chart = configured(ChartView(context, None), objectName="canvas-chart")
        self._histograms = configured(ChartView(context, None), objectName="projection-chart")
        self._relief = ReliefView(context)
        self._add_picture("projection", _("Project on to a line"), "Ctrl+J")
        self._add_picture("surface", _("3-D surface"), "Ctrl+D")
        along_w = context.add(
            "along-w",
            _("Turn the line to w"),
            lambda: self.session.set_view(direction=None),
            unless=lambda: "" if self._is_turned else _("Project on to a line, and turn it, first."),
        )
        self._along_w = action_button(along_w)
        self._along_w.setParent(self._histograms)
        self.buttons = boxed(row(*(action_button(context.actions[name], text=False) for name in WHY_NOT), spacing=2))
        layout = column(canvas, self._chart, self._relief, self._histograms, spacing=0)
        for part, stretch in ((canvas, 2), (self._chart, 2), (self._relief, 2), (self._histograms, 1)):
            layout.setStretchFactor(part, stretch)
        self.setLayout(layout)
        self.session.changed.connect(self._on_changed)

    def _add_picture(self, kind: PictureKind, title: str, keys: str) -> None:
        session = self.session

        def toggle() -> None:
            session.set_view(picture="plane" if session.view.picture == kind else kind)

        action = self.context.add(kind, title, toggle, keys, lambda: WHY_NOT[kind](session.scene))
        action.setCheckable(True)
        action.setIcon(icon(kind, self.theme.ink))
        self.context.watch(lambda: action.setChecked(session.view.picture == kind))

    @property
    def _is_turned(self) -> bool:
        return self.session.view.picture == "projection" and self.session.view.direction is not None

    @property
    def hint(self) -> str:
        scene = self.session.picture
        if scene.view.picture == "surface" and not why_no_relief(scene):
            return _("Drag to turn the surface. Under Show, choose the posterior or the densities.")
        found = projected(scene)
        return (
            _("Drag the ring to turn the line, and watch Fisher's ratio.")
            if found and found.degrees is not None
            else ""
        )

    def _on_changed(self) -> None:
        scene = self.session.picture
        if self.session.only_rows_changed and (scene.view.picture != "plane" or scene.chart):
            self.refresh_if_visible()

    def refresh(self) -> None:
        scene = self.session.picture
        raised = scene.view.picture == "surface" and not why_no_relief(scene)
        self._relief.setVisible(raised)
        self._chart.show_chart(None if raised else scene.chart)
        self._canvas.setVisible(not raised and scene.chart is None)
        self._histograms.show_chart(None if scene.chart else projection_chart(scene))
        self.buttons.setVisible(scene.analysis.model is not None)
        self._along_w.setVisible(self._is_turned)
        if self._is_turned:
            self._along_w.adjustSize()
            self._along_w.move(self._histograms.width() - self._along_w.width() - self.theme.px(30), 0)


# The model as a surface, which a drag or the arrow keys turn.

CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip


class ReliefView(SessionView):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self.setObjectName("surface")
        self.setAccessibleName(_("3-D surface"))
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._last = QPointF()
        self._sampling = Worker(self.session.workers, self)
        self.hide()

    @property
    def _bounds(self) -> Bounds:
        return self.session.scene.bounds(self.session.fitter.home)

    @property
    def _must_wait(self) -> bool:
        return self.session.scene.slow_to_draw and not is_sampled(self.session.scene, self._bounds)

    def refresh(self) -> None:
        if self._must_wait:
            sample = partial(relief_of, self.session.scene, self._bounds, self.theme.paper)
            self._sampling.start(_("Drawing the map"), sample, lambda _relief: self.update(), self.session.show_message)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        scene, theme = self.session.picture, self.theme
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.paper.background))
            if self._must_wait or (relief := relief_of(scene, self._bounds, theme.paper)) is None:
                return
            scale = min(self.width() / (2 * REACH), self.height() / (relief.top - relief.bottom)) * np.array([1, -1])
            origin = np.array([self.width(), self.height()]) / 2 - [0, (relief.top + relief.bottom) / 2] * scale
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(theme.muted, 1))
            for line in relief.lines:
                painter.drawPolyline(polygon(origin + scale * line))
            corners = polygon((origin + scale * relief.facets).reshape(-1, 2))
            for at, colour in enumerate(map(QColor.fromRgb, relief.colours.tolist())):
                painter.setPen(colour.darker(112))
                painter.setBrush(colour)
                painter.drawConvexPolygon(corners.mid(4 * at, 4))
            for labels, ink in ((relief.ticks, theme.muted), (relief.titles, theme.ink)):
                painter.setPen(QColor(ink))
                for text, x, y in labels:
                    painter.drawText(QRectF(QPointF(*(origin + scale * [x, y])), QSizeF(0, 0)), CENTRED, text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._last = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved, self._last = event.position() - self._last, event.position()
        self._turn(moved.x() / 2, moved.y() / 3)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := ARROWS.get(Qt.Key(event.key())):
            self._turn(10 * step[0], 5 * step[1])
        else:
            event.ignore()

    def _turn(self, right: float, down: float) -> None:
        azimuth, elevation = self.session.view.angle
        self.session.set_view(angle=((azimuth - right + 180) % 360 - 180, min(max(elevation + down, 0.0), 89.0)))

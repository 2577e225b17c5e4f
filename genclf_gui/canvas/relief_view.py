"""The model as a 3-D surface, which a drag or the arrow keys turn."""

from __future__ import annotations

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent

from core.analysis.document import Bounds
from core.language import _
from core.plane.relief import REACH, Relief, is_sampled, relief_of

from ..context import SessionView, WindowContext
from ..painting.marks import CENTRED
from ..painting.sprites import pen, polygon
from ..session.workers import Worker
from .canvas import ARROWS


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
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.theme.paper.background))
            if self._must_wait:
                return
            if relief := relief_of(self.session.picture, self._bounds, self.theme.paper):
                self._paint_relief(painter, relief)

    def _paint_relief(self, painter: QPainter, relief: Relief) -> None:
        pixels_per_unit = min(self.width() / (2 * REACH), self.height() / (relief.top - relief.bottom))
        scale = pixels_per_unit * np.array([1, -1])
        origin = np.array([self.width(), self.height()]) / 2 - [0, (relief.top + relief.bottom) / 2] * scale
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(self.theme.muted, 1))
        for line in relief.lines:
            painter.drawPolyline(polygon(origin + scale * line))
        corners = polygon((origin + scale * relief.facets).reshape(-1, 2))
        for at, colour in enumerate(map(QColor.fromRgb, relief.colours.tolist())):
            painter.setPen(colour.darker(112))
            painter.setBrush(colour)
            painter.drawConvexPolygon(corners.mid(4 * at, 4))
        for labels, ink in ((relief.ticks, self.theme.muted), (relief.titles, self.theme.ink)):
            painter.setPen(QColor(ink))
            for text, x, y in labels:
                painter.drawText(QRectF(QPointF(*(origin + scale * [x, y])), QSizeF(0, 0)), CENTRED, text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._last = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        step = event.position() - self._last
        self._last = event.position()
        self._turn(step.x() / 2, step.y() / 3)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := ARROWS.get(Qt.Key(event.key())):
            self._turn(10 * step[0], 5 * step[1])
        else:
            event.ignore()

    def _turn(self, right: float, down: float) -> None:
        azimuth, elevation = self.session.view.angle
        azimuth = (azimuth - right + 180) % 360 - 180
        elevation = min(max(elevation + down, 0.0), 89.0)
        self.session.set_view(angle=(azimuth, elevation))

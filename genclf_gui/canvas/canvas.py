"""The plot, with the mouse and the keyboard turned into gestures."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QSinglePointEvent, QWheelEvent

from core.arrays import Floats
from core.explanations.readout import readout
from core.language import _
from core.notices import said
from core.plane.viewport import Viewport

from ..context import WindowContext
from ..layers.frame import Frame
from . import marks
from .keys import paint_invitation
from .plot import Plot
from .tools.gesture import Gesture
from .tools.hand import Hand
from .tools.point import Point

SLIP = 4  # pixels that a click may move
ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
Button, Modifier = Qt.MouseButton, Qt.KeyboardModifier


class Canvas(Plot):
    pointed = Signal(str)  # what is under the pointer

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self.tool: type[Gesture] = Point
        self.radius = 24.0
        self._gesture: Gesture | None = None
        self._epoch, self._dragged, self._button = 0, False, Button.NoButton
        self._pan: tuple[Viewport, Floats] | None = None
        self._pointer: Floats | None = None
        self._by_keys = self._space = False
        self.setAccessibleDescription(
            _("Arrow keys move the cursor, Enter clicks there, and Ctrl with an arrow key drags.")
        )
        self.setAcceptDrops(False)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.session.marked.connect(self.redraw)
        self._reporting = QTimer(self, singleShot=True, interval=30)  # after the frame, which matters more
        self._reporting.timeout.connect(self._report)
        self.session.changed.connect(self._report_soon)

    def redraw(self) -> None:
        self.viewport().update(self.area)

    def zoom(self, factor: float, about: Floats | None = None) -> None:
        viewport = self.frame.viewport
        about = np.array([viewport.width, viewport.height]) / 2 if about is None else about
        if self._gesture is None and self._pan is None:
            self.session.look(bounds=viewport.zoomed(about, factor).bounds)

    def paint_marks(self, painter: QPainter, frame: Frame) -> None:
        if not len(self.session.document.dataset):
            paint_invitation(painter, frame)
        marks.paint_thresholds(painter, frame)
        marks.paint_selection(painter, frame, self.session.selection)
        marks.paint_probe(painter, frame)
        if self.tool is Hand:
            marks.paint_grips(painter, frame)
        if self.session.highlight:
            marks.paint_highlight(painter, frame, self.session.highlight)
        if self._gesture and self._gesture.band is not None:
            marks.paint_band(painter, frame, self._gesture.start, self._gesture.band)
        if self._pointer is not None:
            marks.paint_pointer(painter, frame, self._pointer, self.radius if self.tool.round else None, self._by_keys)

    # Gestures

    def _begin(self, at: Floats, button: Qt.MouseButton) -> None:
        if reason := self.tool.unusable(self.session.scene):
            self.session.tell(said(reason))
            return
        self._gesture = self.tool(self.session, self.frame.viewport, at, button == Button.RightButton, self.radius)
        self._epoch, self._dragged, self._button = self.session.epoch, False, button
        self._gesture.press()

    def _current(self) -> Gesture | None:
        """The gesture, unless an undo or another command has come between."""
        if self._epoch != self.session.epoch:
            self._gesture = None
        return self._gesture

    def _drag(self, at: Floats, slip: float = SLIP) -> None:
        if (gesture := self._current()) and (self._dragged or np.hypot(*(at - gesture.start)) > slip):
            self._dragged = True
            gesture.drag(at)
            self.redraw()

    def _end(self) -> None:
        if gesture := self._current():
            self._gesture = None
            if not self._dragged:
                gesture.click()
            self.session.commit(gesture.text)
            if gesture.band is not None:
                self.redraw()

    def _point(self, at: Floats | None, by_keys: bool = False) -> None:
        if self.tool.round or by_keys or self._by_keys:
            self.redraw()
        self._pointer, self._by_keys = at, by_keys
        if self._gesture is None and self._pan is None:
            self._report()

    def _report_soon(self) -> None:
        if not self._reporting.isActive():
            self._reporting.start()

    def _report(self) -> None:
        frame, at = self.frame, self._pointer
        self.pointed.emit(
            readout(frame.scene, frame.viewport.snapped(at)) if at is not None and frame.viewport.shows(at) else ""
        )

    # The mouse

    def _at(self, event: QSinglePointEvent) -> Floats:
        return np.array([event.position().x() - self.area.left(), event.position().y() - self.area.top()])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = self._at(event)
        self.setFocus()
        if self._current() or self._pan or not self.frame.viewport.shows(at):
            return
        if event.button() == Button.MiddleButton or self._space:
            self._pan, self._button = (self.frame.viewport, at), event.button()
        elif event.button() in (Button.LeftButton, Button.RightButton):
            self._begin(at, event.button())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point(at := self._at(event))
        if self._pan:
            self.session.look(bounds=self._pan[0].panned(at - self._pan[1]).bounds)
        else:
            self._drag(at)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == self._button:
            self._pan = None
            self._end()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.2 ** (event.angleDelta().y() / 120), self._at(event))

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    # The keyboard

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, held, viewport = Qt.Key(event.key()), event.modifiers(), self.frame.viewport
        size = np.array([viewport.width, viewport.height])
        at = size / 2 if self._pointer is None else np.clip(self._pointer, 0, size)
        if key == Qt.Key.Key_Space:
            self._space = True
            self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        elif key == Qt.Key.Key_Escape:
            self.session.abandon()
            self.session.select(np.empty(0, int))
            self.redraw()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not self._current():
            self._point(at, by_keys=True)
            self._begin(at, Button.RightButton if held & Modifier.ShiftModifier else Button.LeftButton)
            self._end()
        elif key in ARROWS:
            self._step(at, np.array(ARROWS[key]) * (40 if held & Modifier.ShiftModifier else 8), size, held)
        else:
            event.ignore()

    def _step(self, at: Floats, step: Floats, size: Floats, held: Qt.KeyboardModifier) -> None:
        if held & Modifier.AltModifier:
            self.session.look(bounds=self.frame.viewport.panned(-4 * step).bounds)
            return
        if held & Modifier.ControlModifier and not self._current():
            self._begin(at, Button.LeftButton)
        self._point(to := np.clip(at + step, 0, size), by_keys=True)
        self._drag(to, slip=-1)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._release_space()
        elif event.key() == Qt.Key.Key_Control and self._by_keys:
            self._end()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._release_space()
        if self._by_keys:
            self._end()
            self._point(None)

    def _release_space(self) -> None:
        self._space = False
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)

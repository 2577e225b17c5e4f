"""The plot, with the mouse and the keyboard turned into gestures. The tools of tools.py turn those into edits."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QInputDevice,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QSinglePointEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QMenu

from core.arrays import Floats
from core.explanations.pages.readout import readout
from core.language import _, join_sentences
from core.notices import Notice
from core.plane import feedback
from core.plane.frame import Frame
from core.plane.points import rows_near
from core.plane.viewport import Viewport

from ..context import WindowContext
from ..painting.marks import paint_marks
from ..painting.sprites import pen, polygon, translucent
from .legend import paint_empty_hint
from .narrator import Narrator
from .plot import PlotView
from .tools import REACH, Gesture, HandTool, MoveTool, PointTool, ProbeTool

DRAG_THRESHOLD = 4  # pixels that the pointer may move before a click becomes a drag
ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
Button = Qt.MouseButton
Modifier = Qt.KeyboardModifier


class Canvas(PlotView):
    pointed = Signal(str)  # text for the status bar about what is under the pointer
    tool_changed = Signal()

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self.tool: type[Gesture] = PointTool
        self.radius = 24.0
        self._actions = context.actions
        self._panel_wanted = context.panel_wanted
        self._gesture: Gesture | None = None
        self._generation = 0  # the session's `gesture_generation` when the gesture began
        self._dragged = False
        self._had_probe = False  # when the gesture began
        self._button = Button.NoButton
        self._pan: tuple[Viewport, Floats] | None = None  # the viewport and the pointer when a pan began
        self._pointer: Floats | None = None
        self._by_keyboard = False
        self._space_down = False
        self.narrator = Narrator(self.session, self)
        self.narrator.described.connect(self._set_description)
        self._set_description("")
        self.setAcceptDrops(False)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.session.marks_changed.connect(self.redraw)
        self._readout_timer = QTimer(self, singleShot=True, interval=30)  # delayed, so that the frame is painted first
        self._readout_timer.timeout.connect(self._emit_readout)
        self.session.changed.connect(self._schedule_readout)
        self.box.sigResized.connect(self._schedule_readout)

    def _set_description(self, picture: str) -> None:
        keys = _("Arrow keys move the cursor, Enter clicks there, and Ctrl with an arrow key drags.")
        self.setAccessibleDescription(join_sentences(picture, keys))

    def choose_tool(self, tool: type[Gesture], radius: float) -> None:
        if (tool, radius) != (self.tool, self.radius):
            self.tool = tool
            self.radius = radius
            self.tool_changed.emit()
            self.redraw()

    def redraw(self) -> None:
        self.viewport().update(self.area)

    def zoom(self, factor: float, about: Floats | None = None) -> None:
        viewport = self.frame.viewport
        about = np.array([viewport.width, viewport.height]) / 2 if about is None else about
        if self._gesture is None and self._pan is None:
            self.session.set_view(bounds=viewport.zoomed(about, factor).bounds)

    def paint_feedback(self, painter: QPainter, frame: Frame) -> None:
        if self.session.document.is_blank:
            paint_empty_hint(painter, frame, self.theme)
        marks = [*feedback.grid(frame), *feedback.threshold_handles(frame)]
        marks += feedback.selection(frame, self.session.selection)
        if self.tool is HandTool:
            marks += feedback.gaussian_handles(frame)
        if self.session.highlight:
            marks += feedback.highlight(frame, self.session.highlight)
        paint_marks(painter, frame, marks)
        if self._gesture and self._gesture.band is not None:
            self._paint_rubber_band(painter, self._gesture.start, self._gesture.band)
        if self._pointer is not None:
            self._paint_pointer(painter, self._pointer)

    def _paint_rubber_band(self, painter: QPainter, start: Floats, end: Floats) -> None:
        painter.setPen(pen(self.theme.accent, 1))
        painter.setBrush(translucent(self.theme.accent, 0.12))
        painter.drawRect(QRectF(QPointF(*start), QPointF(*end)))

    def _paint_pointer(self, painter: QPainter, at: Floats) -> None:
        """The circle of the brush or the eraser, and the keyboard's crosshair."""
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if self.tool.round:
            painter.setPen(pen(self.theme.ink, 1, alpha=0.6))
            painter.drawEllipse(QPointF(*at), self.radius, self.radius)
        if self._by_keyboard:
            painter.setPen(pen(self.theme.accent, 2))
            for arm in 10 * np.eye(2):
                painter.drawPolyline(polygon(np.array([at - arm, at + arm])))

    # Gestures

    def _begin(self, at: Floats, button: Qt.MouseButton) -> None:
        if reason := self.tool.why_disabled(self.session.scene):
            self.session.show_message(Notice("tool-disabled", reason))
            return
        self._gesture = self.tool(
            self.session, self.frame.viewport, at, secondary=button == Button.RightButton, radius=self.radius
        )
        self._generation = self.session.gesture_generation
        self._dragged = False
        self._had_probe = self.session.view.probe is not None
        self._button = button
        self.session.dragging = self.tool.round  # the brush and the eraser start work at the press
        self._gesture.press()

    def _active_gesture(self) -> Gesture | None:
        """The gesture in progress, unless an undo or another command has cancelled it."""
        if self._generation != self.session.gesture_generation:
            self._gesture = None
        return self._gesture

    def _drag(self, at: Floats, threshold: float = DRAG_THRESHOLD) -> None:
        gesture = self._active_gesture()
        if gesture and (self._dragged or np.hypot(*(at - gesture.start)) > threshold):
            self._dragged = True
            self.session.dragging = True
            gesture.drag(at)
            self.redraw()

    def _end(self) -> None:
        if gesture := self._active_gesture():
            self._gesture = None
            if not self._dragged:
                gesture.click()
            self.session.commit(gesture.text)
            if isinstance(gesture, ProbeTool) and not self._had_probe:  # so that its first answer is seen
                self._panel_wanted.emit("probe")
            if gesture.band is not None:
                self.redraw()

    def _move_pointer(self, at: Floats | None, by_keyboard: bool = False) -> None:
        if self.tool.round or by_keyboard or self._by_keyboard:
            self.redraw()
        self._pointer = at
        self._by_keyboard = by_keyboard
        if self._gesture is None and self._pan is None:
            self._emit_readout()

    def _schedule_readout(self, *_sender: object) -> None:
        if not self._readout_timer.isActive():
            self._readout_timer.start()

    def _emit_readout(self) -> None:
        at = self._pointer
        if at is not None and self.isVisible() and self.frame.viewport.shows(at):
            frame = self.frame
            text = readout(frame.scene, frame.scene.place_at(frame.viewport, at))
            self.pointed.emit(text)
            if self._by_keyboard:
                self.narrator.read_cursor(text)
        else:
            self.pointed.emit("")

    # The mouse

    def _position(self, event: QSinglePointEvent) -> Floats:
        return np.array([event.position().x() - self.area.left(), event.position().y() - self.area.top()])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = self._position(event)
        self.setFocus()
        if self._active_gesture() or self._pan or not self.frame.viewport.shows(at):
            return
        if event.button() == Button.MiddleButton or self._space_down:
            self._pan = (self.frame.viewport, at)
            self._button = event.button()
        elif event.button() == Button.RightButton and self._select_for_menu(at):
            self._open_menu(event.globalPosition().toPoint())
        elif event.button() in (Button.LeftButton, Button.RightButton):
            self._begin(at, event.button())

    def _select_for_menu(self, at: Floats) -> bool:
        """Whether a selected point is here. The Move tool first selects the point that it is on."""
        session = self.session
        selects = self.tool is MoveTool
        if not (selects or len(session.selection)) or not session.scene.shows("points"):
            return False
        rows = rows_near(session.document.dataset, session.scene.plane, self.frame.viewport, at, at, REACH)[:1]
        if selects and len(rows) and rows[0] not in session.selection:
            session.select(rows)
        return bool(np.isin(rows, session.selection).any())

    def _open_menu(self, at: QPoint) -> None:
        menu = QMenu(self, toolTipsVisible=True)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([self._actions[name] for name in ("leave-out", "take-back", "probe-row", "delete")])
        menu.popup(at)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """For the Menu key. A right click is dealt with when it is pressed, since it usually adds a point."""
        if event.reason() == QContextMenuEvent.Reason.Keyboard and len(self.session.selection):
            self._open_menu(event.globalPos())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = self._position(event)
        self._move_pointer(at)
        if self._pan:
            viewport, start = self._pan
            self.session.set_view(bounds=viewport.panned(at - start).bounds)
        else:
            self._drag(at)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == self._button:
            self._pan = None
            self._end()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A wheel zooms, and two fingers on a trackpad pan. Windows sends a pinch as the wheel with Ctrl."""
        # Wayland calls every pointer a trackpad, but a wheel still turns by whole notches.
        smooth = event.deviceType() == QInputDevice.DeviceType.TouchPad and event.angleDelta().y() % 120 != 0
        on_pad = smooth or event.phase() != Qt.ScrollPhase.NoScrollPhase
        if event.modifiers() & Modifier.ControlModifier or not (on_pad or event.angleDelta().x()):
            self.zoom(1.2 ** (event.angleDelta().y() / 120), self._position(event))
        elif self._gesture is None and self._pan is None:
            moved = event.angleDelta() / 3 if event.pixelDelta().isNull() else event.pixelDelta()
            self.session.set_view(bounds=self.frame.viewport.panned(np.array(moved.toTuple(), float)).bounds)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom(max(1 + event.value(), 0.1), self._position(event))
            return True
        return bool(super().viewportEvent(event))

    def leaveEvent(self, event: QEvent) -> None:
        self._move_pointer(None)

    # The keyboard

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        modifiers = event.modifiers()
        viewport = self.frame.viewport
        size = np.array([viewport.width, viewport.height])
        at = size / 2 if self._pointer is None else np.clip(self._pointer, 0, size)
        if key == Qt.Key.Key_Space:
            self._space_down = True
            self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        elif key == Qt.Key.Key_Escape:
            # With nothing to cancel, the key is left to the window, where it ends a presentation.
            event.setAccepted(bool(self._active_gesture() or self.session.picture.em or len(self.session.selection)))
            self.session.cancel_gesture()
            self.session.em.leave()
            self.session.select(np.empty(0, int))
            self.redraw()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not self._active_gesture():
            self._move_pointer(at, by_keyboard=True)
            self._begin(at, Button.RightButton if modifiers & Modifier.ShiftModifier else Button.LeftButton)
            self._end()
        elif key in ARROWS:
            pixels = 40 if modifiers & Modifier.ShiftModifier else 8
            self._on_arrow_key(at, pixels * np.array(ARROWS[key]), size, modifiers)
        else:
            event.ignore()

    def _on_arrow_key(self, at: Floats, step: Floats, size: Floats, modifiers: Qt.KeyboardModifier) -> None:
        if modifiers & Modifier.AltModifier:
            self.session.set_view(bounds=self.frame.viewport.panned(-4 * step).bounds)
            return
        if modifiers & Modifier.ControlModifier and not self._active_gesture():
            self._begin(at, Button.LeftButton)
        target = np.clip(at + step, 0, size)
        self._move_pointer(target, by_keyboard=True)
        self._drag(target, threshold=-1)  # any step of the keyboard is a drag

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._release_space()
        elif event.key() == Qt.Key.Key_Control and self._by_keyboard:
            self._end()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._release_space()
        if self._by_keyboard:
            self._end()
            self._move_pointer(None)

    def _release_space(self) -> None:
        self._space_down = False
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)

"""The parts of the problem editor: a field for one number, and the brackets around a matrix of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from ..theme import Theme
from ..widgets.controls import Field
from ..widgets.sprites import pen

HISTORY_KEYS = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)
SERIF = 4  # pixels, of a bracket


def style_sheet(theme: Theme) -> str:
    return f"""
    QLineEdit {{ border: 1px solid {theme.rule}; border-radius: 3px; padding: 1px 0; background: {theme.field} }}
    QLineEdit[role="name"] {{ border-color: transparent; border-bottom-color: {theme.rule}; border-radius: 0;
        background: transparent }}
    QLineEdit:focus {{ border: 1px solid {theme.accent}; border-radius: 3px; background: {theme.field} }}
    QLineEdit[refused="true"] {{ border-color: {theme.error}; color: {theme.error} }}
    QToolButton {{ padding: 1px 2px }}
    """


class NumberField(Field):
    cancelled = Signal()

    def __init__(self, theme: Theme, entered: Callable[[str], object]) -> None:
        super().__init__("", entered)
        self._width = theme.px(48)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setMinimumWidth(theme.px(28))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(self._width, super().sizeHint().height())

    def show_refused(self, refused: bool) -> None:
        if refused != bool(self.property("refused")):
            self.setProperty("refused", refused)
            self.style().polish(self)
            self.update()

    def event(self, event: QEvent) -> bool:
        overrides = event.type() == QEvent.Type.ShortcutOverride and not self.isModified()
        if overrides and isinstance(event, QKeyEvent) and any(map(event.matches, HISTORY_KEYS)):
            return False  # nothing is being typed, so the window's history is meant
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.cancelled.emit()
        else:
            super().keyPressEvent(event)


class Bracketed(QWidget):
    def __init__(self, theme: Theme, rows: Sequence[Sequence[QWidget]]) -> None:
        super().__init__()
        self._ink = theme.ink
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        grid = QGridLayout(self)
        grid.setContentsMargins(SERIF + 1, 3, SERIF + 1, 3)
        grid.setSpacing(2)
        for i, fields in enumerate(rows):
            for j, field in enumerate(fields):
                grid.addWidget(field, i, j)

    def paintEvent(self, event: QPaintEvent) -> None:
        top, bottom = 0.5, self.height() - 0.5
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(self._ink, 1))
            for x, serif in ((0.5, SERIF), (self.width() - 0.5, -SERIF)):
                corners = (x + serif, top), (x, top), (x, bottom), (x + serif, bottom)
                painter.drawPolyline([QPointF(*corner) for corner in corners])

"""Content whose folds open and close, and whose symbols can be pointed at."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from core.content.elements import Content, Element, Fold, Heading
from core.data.columns import ClassLabel

from ..painting.typesetter import INDENT
from ..theme import Theme
from .content_label import ContentLabel

FoldPath = tuple[str, ...]  # names a fold by its heading and the folds around it


@dataclass(frozen=True)
class Folding:
    """Which folds are open."""

    all_open: bool = False
    exceptions: frozenset[FoldPath] = frozenset()

    def is_open(self, path: FoldPath) -> bool:
        return self.all_open != (path in self.exceptions)

    def toggled(self, path: FoldPath) -> Folding:
        return Folding(self.all_open, self.exceptions ^ {path})

    def shown(self, content: Content, around: FoldPath = ()) -> Iterator[tuple[int, Element, FoldPath]]:
        """What is in sight, with its depth and, for a fold, its path. A closed fold's content is never computed."""
        heading = ""
        for element in content:
            if isinstance(element, Heading):
                heading = element.text
            if not isinstance(element, Fold):
                yield len(around), element, ()
                continue
            path = (*around, f"{element.key or heading}/{element.title}")
            yield len(around), element, path
            if self.is_open(path):
                yield from self.shown(element.elements, path)


class FoldButton(QAbstractButton):
    """Lies over a fold's title, and paints only the triangle and the focus."""

    def __init__(self, parent: QWidget, theme: Theme) -> None:
        super().__init__(parent)
        self._theme = theme
        self.setCheckable(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        wanted: dict[int, bool] = {Qt.Key.Key_Right: True, Qt.Key.Key_Left: False}
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter, *wanted):
            super().keyPressEvent(event)
        elif wanted.get(event.key()) != self.isChecked():
            self.click()

    def paintEvent(self, event: QPaintEvent) -> None:
        size = self._theme.px(4)
        with QPainter(self) as painter:
            if self.hasFocus():
                painter.setPen(QColor(self._theme.edge))
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(self._theme.accent))
            painter.translate(size + 2, self.fontMetrics().height() / 2 + 3)
            painter.rotate(90 if self.isChecked() else 0)
            painter.drawPolygon([QPointF(-0.6 * size, -size), QPointF(size, 0), QPointF(-0.6 * size, size)])


class FoldingLabel(ContentLabel):
    """It only asks for a change of `folding`, so that its owner can compute what unfolds on a worker thread."""

    links = True
    fold_toggled = Signal(object)  # a FoldPath
    highlighted = Signal(str)  # the mark of the symbol under the pointer

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(theme, name)
        self.setMouseTracking(True)
        self.folding = Folding()
        self.buttons: dict[FoldPath, FoldButton] = {}
        self._mark = ""

    def _shown(self, content: Content) -> Iterable[tuple[int, Element]]:
        return ((depth, element) for depth, element, _path in self.folding.shown(content))

    def show_content(self, content: Content, class_labels: Iterable[ClassLabel] = ()) -> None:
        super().show_content(content, class_labels)
        unused = self.buttons
        self.buttons = {}
        previous: QWidget = self
        for placed, (depth, element, path) in zip(self._placed, self.folding.shown(content), strict=True):
            if not isinstance(element, Fold):
                continue
            key = path
            if key in self.buttons:  # two folds with one path open together, but each has its button
                key = (*path, str(len(self.buttons)))
            button = unused.pop(key, None) or self._new_button(path)
            self.buttons[key] = button
            left = depth * self._theme.px(INDENT)
            button.setGeometry(left, placed.top, math.ceil(placed.template.box.width) - left + 6, placed.height)
            button.setAccessibleName(element.title)
            button.setChecked(self.folding.is_open(path))
            button.show()
            QWidget.setTabOrder(previous, button)
            previous = button
        for button in unused.values():
            button.hide()
            button.deleteLater()

    def _new_button(self, path: FoldPath) -> FoldButton:
        button = FoldButton(self, self._theme)
        button.clicked.connect(lambda: self.fold_toggled.emit(path))
        return button

    def top_of_heading(self, start: str) -> int | None:
        for placed in self._placed:
            if isinstance(placed.element, Heading) and placed.depth == 0 and placed.text.startswith(start):
                return placed.top
        return None

    def mark_at(self, point: QPointF) -> str:
        reach = self._theme.px(8)
        for placed in self._placed:
            y = point.y() - placed.top
            if not 0 <= y <= placed.height:
                continue
            for word in placed.template.box.words:
                if word.mark and -1 <= point.x() - word.x <= word.width + 1 and abs(y - word.y) <= reach:
                    return word.mark
        return ""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._point_at(self.mark_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at("")

    def _point_at(self, mark: str) -> None:
        if mark != self._mark:
            self._mark = mark
            self.highlighted.emit(mark)

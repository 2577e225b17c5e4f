"""Shows content in a panel. A drag selects its words and numbers, and Ctrl+C copies them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFocusEvent,
    QGuiApplication,
    QImage,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QLabel, QMenu, QScrollArea, QWidget

from core.content.elements import Content, Element, Heading, same
from core.data.classes import ClassLabel
from core.language import _

from ..theme import Theme
from .boxes import Box, Word
from .typesetter import Typesetter

PICTURED = 1500  # pixels from the top; pictures of all of a long derivation would take too much memory


class _PlacedElement(NamedTuple):
    element: Element
    depth: int  # the folds around it
    top: int
    box: Box
    text: str
    picture: QImage | None  # cached for an element that has not changed; quicker to paint than its words


class ContentLabel(QLabel):
    """It paints itself. Its text, which screen readers read, is the words that it shows."""

    links = False  # whether symbols that are on the canvas are coloured

    def __init__(self, theme: Theme, name: str, digits: int = 3) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setAccessibleName(name)
        self.setCursor(Qt.CursorShape.IBeamCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.content: Content = []
        self._theme = theme
        self._digits = digits
        self._class_labels: tuple[ClassLabel, ...] = ()
        self._room = 0
        self._scroll_viewport: QWidget | None = None
        self._typesetter = Typesetter(self.font(), theme, class_labels=(), digits=digits, room=100)
        self._placed: list[_PlacedElement] = []
        self._anchor = 0
        self._selected = range(0)

    def show_content(self, content: Content, class_labels: Iterable[ClassLabel] = ()) -> None:
        class_labels = tuple(class_labels)
        room = self._available_width()
        before = self._placed
        if (class_labels, room) != (self._class_labels, self._room) or self.font() != self._typesetter.fonts[0]:
            self._typesetter = Typesetter(self.font(), self._theme, class_labels, self._digits, room, self.links)
            before = []
            self.update()
        self.content = content
        self._class_labels = class_labels
        self._room = room
        self._placed = []
        top = 0
        for at, (depth, element) in enumerate(self._shown(content)):
            if at > 0:
                top += self._theme.px(10 if isinstance(element, Heading) else 2)
            old = before[at] if at < len(before) else None
            kept = old and old.depth == depth and same(old.element, element)
            box = old.box if old and kept else self._typesetter.element(element, depth)
            if old and box == old.box:
                self._placed.append(
                    _PlacedElement(element, depth, top, box, old.text, old.picture or self._picture(box, top))
                )
            else:
                text = "".join(word.text + word.after for word in box.words).rstrip()
                self._placed.append(_PlacedElement(element, depth, top, box, text, picture=None))
            top += math.ceil(box.height)
        text = "\n".join(placed.text for placed in self._placed)
        if text != self.text():
            self._selected = range(0)
            self.setText(text)
        widest = max((placed.box.width for placed in self._placed), default=0)
        self.setMinimumWidth(math.ceil(widest) if widest > room + 1 else 0)  # a wide table scrolls, and is not cut off
        self.setFixedHeight(top)
        self.setVisible(bool(content))

    def _shown(self, content: Content) -> Iterable[tuple[int, Element]]:
        return ((0, element) for element in content)

    def _available_width(self) -> int:
        if self._scroll_viewport is None:
            page = self.parentWidget()
            viewport = page.parentWidget() if page else None
            if viewport is None or not isinstance(viewport.parentWidget(), QScrollArea):
                return max(50, self.width())
            self._scroll_viewport = viewport
        return max(50, min(self.width(), self._scroll_viewport.width() - 2 * self.x()))

    def sizeHint(self) -> QSize:
        return QSize(100, self.minimumHeight())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width() and self.content:
            self.show_content(self.content, self._class_labels)

    def paintEvent(self, event: QPaintEvent) -> None:
        line = self._typesetter.line
        exposed = event.rect()
        with QPainter(self) as painter:
            if self._selected:
                for at, (top, word) in enumerate(self._words()):
                    if at in self._selected:
                        height = line if word.glyphs else 1.8 * line  # a fraction or a formula
                        area = QRectF(word.x - 1, top + word.y - height / 2, word.width + 2, height)
                        painter.fillRect(area, QColor(self._theme.tint))
            for _element, _depth, top, box, _text, picture in self._placed:
                if top > exposed.bottom() or top + box.height < exposed.top():
                    continue
                if picture and not self._selected and picture.devicePixelRatio() == self.devicePixelRatioF():
                    painter.drawImage(0, top, picture)
                else:
                    self._typesetter.paint(painter, box, top)

    def _picture(self, box: Box, top: int) -> QImage | None:
        if top > PICTURED or box.height > 200 or box.width > self._room:
            return None
        picture = QImage(
            QSize(self._room, math.ceil(box.height) + 2) * self.devicePixelRatioF(), QImage.Format.Format_RGB32
        )
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        picture.fill(QColor(self._theme.window))
        with QPainter(picture) as painter:
            self._typesetter.paint(painter, box, 0)
        return picture

    # Selecting

    def _words(self) -> Iterator[tuple[int, Word]]:
        for placed in self._placed:
            words = [word for word in placed.box.words if word.text]
            for word in words:
                yield placed.top, word._replace(after="\n") if word is words[-1] else word

    def _nearest(self, at: QPointF) -> int:
        gaps = [
            max(word.x - at.x(), at.x() - word.x - word.width, 0) + 4 * abs(top + word.y - at.y())
            for top, word in self._words()
        ]
        return gaps.index(min(gaps)) if gaps else 0

    def _select(self, words: range) -> None:
        self._selected = words
        self.update()

    def copy(self) -> None:
        """What is selected, or else everything; with minus signs that a spreadsheet reads."""
        chosen = (word.text + word.after for at, (_top, word) in enumerate(self._words()) if at in self._selected)
        QGuiApplication.clipboard().setText(("".join(chosen).strip() or self.text()).replace("−", "-"))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._anchor = self._nearest(event.position())
            self._select(range(self._anchor, self._anchor + 1))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            first, last = sorted((self._anchor, self._nearest(event.position())))
            self._select(range(first, last + 1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(event.matches(QKeySequence.StandardKey.Copy))
        if event.isAccepted():
            self.copy()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._select(range(sum(1 for _word in self._words())))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self._select(range(0))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(_("Copy"), self.copy)
        menu.popup(event.globalPos())

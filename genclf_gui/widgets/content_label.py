"""Shows content in a panel. A drag selects its words and numbers, and Ctrl+C copies them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QLabel, QMenu, QScrollArea, QWidget

from core.content.elements import Content, Element, Equation, Formula, Grid, Heading, Paragraph, same
from core.content.numbers import DIGITS
from core.data.columns import ClassLabel
from core.language import _

from ..painting.boxes import Word
from ..painting.templates import Template, Templates
from ..painting.typesetter import Typesetter
from ..theme import Theme
from .clipboard import copy_content
from .controls import scroll_area_of

TEXT_DELAY = 200  # milliseconds; telling QLabel of every new digit would lay out the whole panel again


class _PlacedElement(NamedTuple):
    element: Element
    depth: int  # the folds around it
    top: int
    height: int
    template: Template
    numbers: list[str]
    text: str

    @property
    def bottom(self) -> int:
        """With room for what hangs below its box."""
        return self.top + self.height + 2


class ContentLabel(QLabel):
    """It paints itself. Its text, which screen readers read, is the words that it shows."""

    links = False  # whether symbols that are on the canvas are coloured

    def __init__(self, theme: Theme, name: str, digits: int = DIGITS) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setAccessibleDescription(name)  # an accessible name would be read in place of the text
        self.setCursor(Qt.CursorShape.IBeamCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.content: Content = []
        self._theme = theme
        self._digits = digits
        self._class_labels: tuple[ClassLabel, ...] = ()
        self._room = 0
        self._scroll_area: QScrollArea | None = None
        self._templates: Templates | None = None
        self._text = ""
        self._least_size = QSize(0, -1)  # no content has this size, so the first is always laid out
        self._text_timer = QTimer(self, singleShot=True, interval=TEXT_DELAY)
        self._text_timer.timeout.connect(self._pass_on_text)
        self._placed: list[_PlacedElement] = []
        self._anchor = 0
        self._selected = range(0)

    def text(self) -> str:
        return self._text

    def show_content(self, content: Content, class_labels: Iterable[ClassLabel] = ()) -> None:
        if not content and not self.content and self.isHidden() and self._least_size.isNull():
            return
        class_labels = tuple(class_labels)
        room = self._available_width()
        if self._templates is None or class_labels != self._class_labels or room != self._room:
            typesetter = Typesetter(self.font(), self._theme, class_labels, self._digits, room, self.links)
            self._templates = Templates(typesetter)
        self.content = content
        self._class_labels = class_labels
        self._room = room
        before = self._placed
        self._placed = self._place(content, self._templates)
        height = self._placed[-1].top + self._placed[-1].height if self._placed else 0
        widest = max([placed.template.box.width for placed in self._placed], default=0)
        least_width = math.ceil(widest) if widest > room + 1 else 0  # a wide table scrolls, and is not cut off
        least_size = QSize(least_width, height)
        text = "\n".join([placed.text for placed in self._placed])
        if text != self._text:
            self._text = text
            self._text_timer.start()
            if self._selected:
                self._select(range(0))
        if least_size != self._least_size or len(before) != len(self._placed):
            self._least_size = least_size
            self.setFixedHeight(height)
            self.setMinimumWidth(least_width)  # last, since a new width lays the content out again
            self._pass_on_text()
            self.update()
        else:
            self._update_changed(before)
        if self.isHidden() == bool(content) or not self.isVisible():
            self.setVisible(bool(content))

    def _place(self, content: Content, templates: Templates) -> list[_PlacedElement]:
        """What has not changed keeps its layout."""
        before = self._placed
        placed: list[_PlacedElement] = []
        top = 0
        if before and before[0].template.typesetter is not templates.typesetter:
            before = []
        heading_gap = self._theme.px(10)
        gap = self._theme.px(2)
        for at, (depth, element) in enumerate(self._shown(content)):
            if at > 0:
                top += heading_gap if isinstance(element, Heading) else gap
            old = before[at] if at < len(before) else None
            if old and old.depth == depth and same(old.element, element):
                template = old.template
                numbers = old.numbers
                text = old.text
            else:
                template, numbers = templates.of(element, depth)
                text = template.text(numbers)
            height = math.ceil(template.box.height)
            placed.append(_PlacedElement(element, depth, top, height, template, numbers, text))
            top += height
        return placed

    def _update_changed(self, before: list[_PlacedElement]) -> None:
        width = self.width()
        for old, new in zip(before, self._placed, strict=True):
            if old.template is not new.template or old.top != new.top or old.numbers != new.numbers:
                top = min(old.top, new.top)
                self.update(0, top, width, max(old.bottom, new.bottom) - top)

    def _pass_on_text(self) -> None:
        self.setText(self._text)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._templates = None
        super().changeEvent(event)

    def _shown(self, content: Content) -> Iterable[tuple[int, Element]]:
        return ((0, element) for element in content)

    def _available_width(self) -> int:
        """What is in sight of its width, since a wide neighbour may have widened the whole page."""
        if self._scroll_area is None:
            self._scroll_area = scroll_area_of(self)
        page = self._scroll_area.widget() if self._scroll_area else None
        if self._scroll_area is None or page is None:
            return max(50, self.width())
        hidden = max(0, page.width() - self._scroll_area.viewport().width())
        # Its own content widens it at once, and the page only later.
        most = self._scroll_area.viewport().width() - 2 * _margin_of(page)
        return max(50, min(self.width() - hidden, most))

    def sizeHint(self) -> QSize:
        return QSize(100, self.minimumHeight())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        width = event.size().width()
        old_width = event.oldSize().width()
        pushed_wider = old_width < width == self._least_size.width()  # by its own content, which gives it no more room
        if width != old_width and self.content and not pushed_wider:
            self.show_content(self.content, self._class_labels)

    def paintEvent(self, event: QPaintEvent) -> None:
        region = event.region()
        width = self.width()
        with QPainter(self) as painter:
            if self._selected:
                self._paint_selection(painter)
            for placed in self._placed:
                if region.intersects(QRect(0, placed.top, width, placed.bottom - placed.top)):
                    placed.template.paint(painter, placed.numbers, placed.top)

    def _paint_selection(self, painter: QPainter) -> None:
        line = self._placed[0].template.typesetter.line if self._placed else 0
        for at, (top, word) in enumerate(self._words()):
            if at in self._selected:
                height = line if word.glyphs else 1.8 * line  # a fraction or a formula
                area = QRectF(word.x - 1, top + word.y - height / 2, word.width + 2, height)
                painter.fillRect(area, QColor(self._theme.tint))

    # Selecting

    def _words(self) -> Iterator[tuple[int, Word]]:
        for placed in self._placed:
            for word in _words_of(placed):
                yield placed.top, word

    def _nearest(self, at: QPointF) -> int:
        """The number of the word that is nearest to a point. One on the same line counts as nearer."""
        gaps = []
        for top, word in self._words():
            across = max(word.x - at.x(), at.x() - word.x - word.width, 0)
            down = abs(top + word.y - at.y())
            gaps.append(across + 4 * down)
        return gaps.index(min(gaps)) if gaps else 0

    def _select(self, words: range) -> None:
        self._selected = words
        self.update()

    def copy(self) -> None:
        """What is selected, or else everything."""
        if not self._selected:
            self._copy(self.text(), [placed.element for placed in self._placed])
            return
        text = ""
        content: Content = []
        first = 0  # the number of the element's first word
        for placed in self._placed:
            words = _words_of(placed)
            chosen = [word for at, word in enumerate(words, first) if at in self._selected]
            first += len(words)
            if chosen:
                part = "".join(word.text + word.after for word in chosen)
                text += part
                content.append(placed.element if len(chosen) == len(words) else Paragraph(part.strip()))
        self._copy(text.strip(), content)

    def _copy(self, text: str, content: Content) -> None:
        """The plain text has minus signs that a spreadsheet reads."""
        copy_content(text.replace("−", "-"), content, self._digits)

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
        pointed = next((each for each in self._placed if each.top <= event.pos().y() < each.bottom), None)
        if pointed and isinstance(pointed.element, Equation | Formula | Grid):
            title = _("Copy the whole table") if isinstance(pointed.element, Grid) else _("Copy this equation")
            menu.addAction(title, lambda: self._copy(pointed.text, [pointed.element]))
        menu.popup(event.globalPos())


def _words_of(placed: _PlacedElement) -> list[Word]:
    words = [word for word in placed.template.filled(placed.numbers).words if word.text]
    if words:
        words[-1] = words[-1]._replace(after="\n")
    return words


def _margin_of(page: QWidget) -> int:
    layout = page.layout()
    return layout.contentsMargins().right() if layout else 0

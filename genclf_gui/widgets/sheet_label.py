"""A sheet as selectable rich text."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent, QTextDocument
from PySide6.QtWidgets import QLabel, QWidget

from core.data.classes import ClassLabel
from core.sheets.blocks import Sheet
from core.sheets.html import Html

from ..theme import Theme


def html_for(widget: QWidget, width: int, theme: Theme, looks: Iterable[ClassLabel], digits: int = 3) -> Html:
    """A renderer for the room and the colours that a widget has."""
    room = width / widget.fontMetrics().horizontalAdvance("0")
    most = max(4, min(12, int(room / (digits + 5))))
    return Html(
        {look.name: replace(look, colour=theme.bright(look.colour)) for look in looks},
        digits,
        most,
        40,
        room,
        theme.ink,
        theme.muted,
        theme.rule,
    )


class SheetLabel(QLabel):
    def __init__(self, theme: Theme, name: str, digits: int = 3) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True, alignment=Qt.AlignmentFlag.AlignTop)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setAccessibleName(name)
        self.theme, self.digits = theme, digits
        self.setText(" ")
        document = self.findChild(QTextDocument)  # which the label makes for its first text, and keeps
        assert document
        self._document, self._room = document, 0
        self.sheet: Sheet = []
        self._looks: tuple[ClassLabel, ...] = ()

    def show_sheet(self, sheet: Sheet, looks: Iterable[ClassLabel] = ()) -> None:
        self.sheet, self._looks = sheet, tuple(looks)
        self.setVisible(bool(sheet))
        if not sheet:
            self.setText(" ")
            return
        page = self.parentWidget()
        window = page and page.parentWidget()  # of the scrolling area
        room = min(self.width(), window.width() - 2 * self.x()) if window else self.width()
        if (
            html := html_for(self, room, self.theme, self._looks, self.digits)(sheet)
        ) == self.text() and room == self._room:
            return
        document, self._room = self._document, room
        document.setLayoutEnabled(False)  # or the label lays the same text out four times over
        self.setText(html)
        super().heightForWidth(room)  # has it read the text now
        document.setTextWidth(room)
        document.setLayoutEnabled(True)
        needed, height = document.size().toSize().width(), math.ceil(document.size().height())
        self.setMinimumWidth(needed if needed > room + 1 else 0)  # a wide table scrolls rather than being cut off
        self.setFixedHeight(height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width() and self.sheet:
            self.show_sheet(self.sheet, self._looks)

    # Left to itself, a label lays its text out at many widths on each change, to find a pleasing one.

    def hasHeightForWidth(self) -> bool:
        return False

    def sizeHint(self) -> QSize:
        return QSize(100, self.minimumHeight())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

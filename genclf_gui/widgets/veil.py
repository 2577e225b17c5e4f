"""Marks results that are out of date."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.language import _

from ..theme import Theme

OPACITY = 0.75


class Veil(QWidget):
    """Fades the widget that it covers. Nothing moves, as it would if the old results were taken away."""

    def __init__(self, covered: QWidget, theme: Theme) -> None:
        super().__init__(covered)
        self._covered = covered
        self._theme = theme
        self.setObjectName("veil")
        self.setAccessibleName(_("Updating…"))
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(covered.size())
        self.hide()
        covered.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.resize(self._covered.size())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        background = QColor(self.palette().window().color())
        words = _("Updating…")
        top_right = Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight
        with QPainter(self) as painter:
            painter.setOpacity(OPACITY)
            painter.fillRect(self.rect(), background)
            painter.setOpacity(1)
            painter.fillRect(painter.boundingRect(self.rect(), top_right, words).adjusted(-6, 0, 0, 0), background)
            painter.setPen(QColor(self._theme.ink))
            painter.drawText(self.rect(), top_right, words)

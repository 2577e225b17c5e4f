"""What stands in the place of the tabs until there is something for them to show: the ways to begin."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QKeySequence, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QLabel, QToolButton, QWidget

from core.files.lessons import lesson_titles
from core.language import _

from ..context import WindowContext
from ..painting.sprites import icon, pen
from ..preferences import Preferences
from ..theme import Theme
from ..widgets.controls import column, configured, label, row, scrolling, tip

MOST_RECENT = 5  # files; the File menu has more
WIDEST_NAME = 230  # pixels


class StartPage(QWidget):
    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self.setObjectName("start")
        self._context = context
        theme = context.theme
        title = label(_("See how a classifier decides"), wrap=True)
        title.setFont(theme.font(1.6))
        about = label(_("Click on the canvas to add points, or begin in one of these ways."), "quiet", wrap=True)
        self._recent_title = label(_("RECENT FILES"), "section")
        self._recent_buttons = [self._recent_button(at) for at in range(MOST_RECENT)]
        self._recent_paths: list[str] = []
        keys = QKeySequence("Ctrl+K").toString(QKeySequence.SequenceFormat.NativeText)
        search = label(_("{keys} finds any command, setting or lesson.").format(keys=keys), "quiet", wrap=True)
        page = column(
            column(title, about, spacing=4),
            column(*self._cards(), spacing=8),
            column(self._recent_title, *self._recent_buttons, spacing=2),
            None,
            search,
            margin=20,
            spacing=18,
        )
        self.setLayout(column(scrolling(page, _("Ways to begin"))))
        context.session.loaded.connect(self._list_recent)

    def _cards(self) -> list[Card]:
        context = self._context
        lesson, lesson_title = next(iter(lesson_titles().items()))
        ways = (
            ("example", "example:two-clouds", _("See an example"), _("Two clouds of points, and their boundary")),
            ("table", "open", _("Open a table…"), _("CSV, Excel and more. You can also drop or paste one here.")),
            ("problem", "new-problem", _("Type a problem"), _("The priors, μ and Σ that a textbook gives you")),
            ("lesson", f"lesson:{lesson}", _("Take the first lesson"), lesson_title),
        )
        return [
            Card(context.theme, name, title, about, context.actions[action].trigger)
            for name, action, title, about in ways
        ]

    def _recent_button(self, at: int) -> QToolButton:
        button = configured(QToolButton(), objectName=f"start-recent-{at}", focusPolicy=Qt.FocusPolicy.TabFocus)
        button.setStyleSheet(f"QToolButton {{ color: {self._context.theme.accent} }}")
        button.setCursor(Qt.CursorShape.PointingHandCursor)
        button.clicked.connect(partial(self._open_recent, at))
        return button

    def _open_recent(self, at: int) -> None:
        self._context.file_wanted.emit(self._recent_paths[at])

    def showEvent(self, event: QShowEvent) -> None:
        self._list_recent()

    def _list_recent(self) -> None:
        if not self._context.theme.presenting:  # the names of one's files are not for an audience
            self._recent_paths = Preferences().recent[:MOST_RECENT]
        self._recent_title.setVisible(bool(self._recent_paths))
        for at, button in enumerate(self._recent_buttons):
            button.setVisible(at < len(self._recent_paths))
        width = self._context.theme.px(WIDEST_NAME)
        for button, path in zip(self._recent_buttons, self._recent_paths, strict=False):
            name = self.fontMetrics().elidedText(Path(path).name, Qt.TextElideMode.ElideMiddle, width)
            button.setText(name.replace("&", "&&"))  # a single & would mark a shortcut
            button.setToolTip(tip(path))


class Card(QAbstractButton):
    """A large button with an icon, a title and a line of explanation."""

    def __init__(self, theme: Theme, name: str, title: str, about: str, run: Callable[[], object]) -> None:
        super().__init__()
        self._theme = theme
        configured(self, objectName=f"start-{name}", accessibleName=title, accessibleDescription=about)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(lambda: run())
        picture = QLabel()
        picture.setPixmap(icon(name, theme.accent).pixmap(theme.px(28)))
        heading = label(title, wrap=True)
        bold = theme.font(1.1)
        bold.setBold(True)
        heading.setFont(bold)
        explanation = label(about, "quiet", wrap=True)
        for part in (picture, heading, explanation):
            part.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        layout = row(picture, column(heading, explanation, spacing=2), margin=12, spacing=14)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._theme
        is_active = self.underMouse() or self.hasFocus()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(theme.accent, 2) if is_active else pen(theme.rule, 1))
            painter.setBrush(QColor(theme.window if self.isDown() else theme.field))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 8, 8)

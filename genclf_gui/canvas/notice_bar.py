"""The notices under the canvas. The bar's height is fixed, so that the plot never shifts under the pointer."""

from __future__ import annotations

from html import escape
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from core.language import _
from core.plane.misleading import has_warnings, plane_warnings

from ..context import SessionView, WindowContext
from ..widgets.controls import (
    column,
    configured,
    row,
    scrolling,
)
from ..widgets.remedy_button import RemedyButton

LINES = 3
MOST_REMEDIES = 2


class _Shown(NamedTuple):
    """All that the bar's text and height are made from."""

    lines: list[tuple[str, str]]  # each a colour and a text
    line_count: int
    hint: str


class NoticeBar(SessionView):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self.hint = ""
        self._shown: _Shown | None = None
        self._text = configured(
            QLabel(),
            objectName="notices",
            textFormat=Qt.TextFormat.RichText,
            wordWrap=True,
            accessibleName=_("Notices"),
        )
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._text.setContentsMargins(10, 0, 10, 0)
        self._text.setMinimumWidth(100)
        self._buttons = [RemedyButton(context) for _at in range(1 if self.theme.presenting else MOST_REMEDIES)]
        buttons = column(None, *self._buttons, None, spacing=2)
        self.setLayout(row(scrolling(column(self._text), _("Notices")), buttons, margin=2))
        self.session.message_changed.connect(self.refresh_if_visible)

    def refresh(self) -> None:
        session = self.session
        theme = self.theme
        analysis = self.session.analysis
        # Remarks change only when a file is opened, so the extra lines never appear in the middle of a gesture.
        line_count = LINES + 2 if len(session.remarks) > 1 else LINES
        if theme.presenting:
            line_count = 1
        lines = []
        if session.message:
            lines.append((theme.error if session.failed else theme.accent, session.message.message))
        if session.pending:
            lines.append((theme.muted, _("Fitting… What is shown is about to change.")))
        elif not analysis.decides and not (analysis.failure and analysis.notices) and len(analysis.document.dataset):
            advice = _("Add points to a second class to see a boundary. A right click adds to the next class.")
            lines.append((theme.accent, advice))
        colour = theme.error if analysis.failure else theme.warning
        lines += [(colour, notice.message) for notice in reversed(analysis.notices)]
        if not session.pending and has_warnings(session.scene):
            if refusal := session.scene.why_no_predictions:
                lines.append((theme.warning, refusal.message))
            lines += [(theme.warning, notice.message) for notice in plane_warnings(session.scene)]
        lines += [(theme.accent, hint.message) for hint in analysis.hints]
        lines += [(theme.muted, notice.message) for notice in session.remarks]
        shown = _Shown(lines, line_count, self.hint)
        if shown != self._shown:
            self._shown = shown
            self.setFixedHeight(line_count * theme.px(17) + 8)
            self._show_lines(lines)
        elif not lines:
            return
        self._show_remedies()

    def _show_lines(self, lines: list[tuple[str, str]]) -> None:
        """Each is a colour and a text."""
        theme = self.theme
        texts = []
        for colour, text in lines:
            if colour == theme.error:
                texts.append(f'<b style="color:{colour}">{escape(text)}</b>')
            else:
                texts.append(f'<span style="color:{colour}">●</span> {escape(text)}')
        if not texts:
            hint = "" if theme.presenting else self.hint
            texts.append(f'<span style="color:{theme.muted}">{escape(hint)}</span>')
        self._text.setText("<br>".join(texts))

    def _show_remedies(self) -> None:
        analysis = self.session.analysis
        notices = [self.session.message] if self.session.message else []
        if not self.session.pending:
            notices += [*analysis.hints, *reversed(analysis.notices)]
        remedies = (remedy for notice in notices for remedy in notice.remedies)
        for remedy_button in self._buttons:
            remedy_button.show_remedy(next(remedies, None))

"""Notices under the canvas. Its height is fixed, so that the plot never shifts under the pointer."""

from __future__ import annotations

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from core.language import _

from ..context import SessionView, WindowContext
from ..widgets.controls import column, configured, scrolling

LINES = 3


class NoticeBar(SessionView):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self.hint = ""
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
        self.setLayout(column(scrolling(column(self._text), _("Notices")), margin=2))
        self.session.told.connect(self.refresh_if_visible)

    def refresh(self) -> None:
        session, theme, analysis = self.session, self.theme, self.session.analysis
        room = LINES + 2 * (len(session.remarks) > 1)  # remarks come with a file, never in the middle of drawing
        self.setFixedHeight(room * theme.px(17) + 8)
        lines = [(theme.error if session.failed else theme.accent, session.message.message)] if session.message else []
        if session.pending:
            lines.append((theme.muted, _("Fitting… What is shown is about to change.")))
        elif not analysis.decides and not (analysis.problem and analysis.notices) and len(analysis.document.dataset):
            lines.append(
                (
                    theme.accent,
                    _("Add points to a second class to see a boundary. A right click adds to the next class."),
                )
            )
        lines += [
            (theme.error if analysis.problem else theme.warning, notice.message) for notice in analysis.notices[::-1]
        ]
        lines += [(theme.muted, notice.message) for notice in session.remarks]
        texts = [
            f'<span style="color:{colour}">●</span> {escape(text)}'
            if colour != theme.error
            else f'<b style="color:{colour}">{escape(text)}</b>'
            for colour, text in lines
        ]
        self._text.setText("<br>".join(texts) or f'<span style="color:{theme.muted}">{escape(self.hint)}</span>')

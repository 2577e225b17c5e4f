"""The derivation. Pointing at a symbol highlights it on the canvas."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QRegularExpression, QUrl
from PySide6.QtGui import QImage, QPainter, QResizeEvent, QTextDocument
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QFrame, QTextBrowser

from core.analysis import Analysis
from core.content.elements import Content, Formula, unfolded
from core.content.html import Html
from core.content.typesetting import formula_svg
from core.document import View
from core.language import _
from core.progress import tracked

from ..context import WindowContext
from ..widgets.controls import column, configured
from ..workers import PAUSE
from .pair import PairChoice
from .panel import Panel


def derivation_content(analysis: Analysis, view: View) -> Content:
    from core.exercises.solutions import permitted_working  # imported late, for a quick start

    return permitted_working(analysis, view)


class WorkingPanel(Panel):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._text = configured(
            QTextBrowser(),
            openLinks=False,
            objectName="working",
            accessibleName=_("Working"),
        )
        self._text.setFrameShape(QFrame.Shape.NoFrame)
        self._text.document().setDocumentMargin(10)
        self._text.highlighted.connect(self._highlight)
        self._step = 0
        self._content: Content = []
        self._images: dict[str, QImage] = {}
        self.setLayout(column(PairChoice(context, margin=6), self._text, spacing=0))

    def content(self) -> Content:
        return derivation_content(self.session.analysis, self.session.view)

    def refresh(self) -> None:
        analysis = self.session.analysis
        view = self.session.view
        size = self.theme.px(15)
        ink = self.theme.ink

        def work() -> tuple[Content, dict[str, bytes]]:
            content = derivation_content(analysis, view)
            formulas = [element.latex for element in unfolded(content) if isinstance(element, Formula)]
            return content, {latex: formula_svg(latex, size, ink) for latex in tracked(formulas)}

        if not self.session.pending:
            self.run_in_background(
                (analysis, view.pair, view.probe), _("Typesetting"), work, self._on_typeset, delay=PAUSE // 3
            )
        self._text.setPlaceholderText(_("Typesetting…") if self.session.pending or self.busy else "")

    def clear(self) -> None:
        self._content = []
        self._text.setPlaceholderText("")
        self._text.clear()

    def show_step(self, number: int) -> None:
        self._step = number
        self.cancel_background()  # it is scrolled to once the derivation is typeset
        self.refresh_if_visible()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show()

    def leaveEvent(self, event: QEvent) -> None:
        self.session.set_highlight("")

    def _highlight(self, link: QUrl) -> None:
        self.session.set_highlight(link.toString())

    def _on_typeset(self, result: tuple[Content, dict[str, bytes]]) -> None:
        self._content, drawings = result
        for latex in drawings.keys() - self._images.keys():
            renderer = QSvgRenderer(drawings[latex])
            ratio = self.devicePixelRatioF()
            image = self._images[latex] = QImage(
                renderer.defaultSize() * ratio, QImage.Format.Format_ARGB32_Premultiplied
            )
            image.fill(0)
            with QPainter(image) as painter:
                renderer.render(painter)
            image.setDevicePixelRatio(ratio)
        self._show()
        step = self._step
        self._step = 0
        if step:
            self._scroll_to_step(step)

    def _scroll_to_step(self, step: int) -> None:
        document = self._text.document()
        heading = document.find(QRegularExpression(rf"^{step}\. "))
        if not heading.isNull():
            top = document.documentLayout().blockBoundingRect(heading.block()).top()
            self._text.verticalScrollBar().setValue(round(top) - 6)

    def _show(self) -> None:
        names = {latex: f"formula:{at}" for at, latex in enumerate(self._images)}
        room = self.width() - 40

        theme = self.theme
        digits = room / self.fontMetrics().horizontalAdvance("0")

        def formula(latex: str) -> str:
            size = self._images[latex].deviceIndependentSize()
            size *= min(1.0, room / size.width())
            return f'<img src="{names[latex]}" width="{size.width():.0f}" height="{size.height():.0f}">'

        html = Html(
            most=max(4, min(12, int(digits / 8))),
            room=digits,
            ink=theme.ink,
            muted=theme.muted,
            rule=theme.rule,
            formula=formula,
            links=theme.accent,
        )
        for latex, name in names.items():
            self._text.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), self._images[latex])
        position = self._text.verticalScrollBar().value()
        self._text.setHtml(html(self._content))
        self._text.document().size()  # forces the layout, so that the scroll position can be restored
        self._text.verticalScrollBar().setValue(position)

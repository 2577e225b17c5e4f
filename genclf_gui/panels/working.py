"""The derivation. Pointing at a symbol highlights it on the canvas."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QRegularExpression, QUrl
from PySide6.QtGui import QImage, QPainter, QResizeEvent, QTextDocument
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QFrame, QTextBrowser

from core.analysis import Analysis
from core.content.elements import Content, Formula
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
    from core.explanations.derivations import derivation  # late, for a quick start

    return derivation.derivation_content(analysis, view)


class WorkingPanel(Panel):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._text = configured(
            QTextBrowser(),
            openLinks=False,
            objectName="working",
            accessibleName=_("Working"),
            placeholderText=_("Typesetting…"),
        )
        self._text.setFrameShape(QFrame.Shape.NoFrame)
        self._text.document().setDocumentMargin(10)
        self._text.highlighted.connect(self._point)
        self._step = 0
        self._content: Content = []
        self._images: dict[str, QImage] = {}
        self.setLayout(column(PairChoice(context, margin=6), self._text, spacing=0))

    def content(self) -> Content:
        return derivation_content(self.session.analysis, self.session.view)

    def refresh(self) -> None:
        analysis, view, size, ink = self.session.analysis, self.session.view, self.theme.px(15), self.theme.ink

        def work() -> tuple[Content, dict[str, bytes]]:
            content = derivation_content(analysis, view)
            formulas = [block.latex for block in content if isinstance(block, Formula)]
            return content, {latex: formula_svg(latex, size, ink) for latex in tracked(formulas)}

        if not self.session.pending:
            self.later((analysis, view.pair, view.probe), _("Typesetting"), work, self._arrive, PAUSE // 3)

    def show_step(self, number: int) -> None:
        self._step = number
        self.forget()  # it is scrolled to once the working has arrived
        self.refresh_if_visible()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show()

    def leaveEvent(self, event: QEvent) -> None:
        self.session.point_at("")

    def _point(self, link: QUrl) -> None:
        self.session.point_at(link.toString())

    def _arrive(self, result: tuple[Content, dict[str, bytes]]) -> None:
        self._content, drawings = result
        for latex in drawings.keys() - self._images.keys():
            renderer, ratio = QSvgRenderer(drawings[latex]), self.devicePixelRatioF()
            image = self._images[latex] = QImage(
                renderer.defaultSize() * ratio, QImage.Format.Format_ARGB32_Premultiplied
            )
            image.fill(0)
            with QPainter(image) as painter:
                renderer.render(painter)
            image.setDevicePixelRatio(ratio)
        self._show()
        document, step, self._step = self._text.document(), self._step, 0
        if step and not (heading := document.find(QRegularExpression(rf"^{step}\. "))).isNull():
            self._text.verticalScrollBar().setValue(
                round(document.documentLayout().blockBoundingRect(heading.block()).top()) - 6
            )

    def _show(self) -> None:
        names, room = {latex: f"formula:{at}" for at, latex in enumerate(self._images)}, self.width() - 40

        theme, digits = self.theme, room / self.fontMetrics().horizontalAdvance("0")

        def formula(latex: str) -> str:
            size = self._images[latex].deviceIndependentSize()
            size *= min(1.0, room / size.width())
            return f'<img src="{names[latex]}" width="{size.width():.0f}" height="{size.height():.0f}">'

        html = Html(
            {},
            3,
            max(4, min(12, int(digits / 8))),
            40,
            digits,
            theme.ink,
            theme.muted,
            theme.rule,
            formula,
            theme.accent,
        )
        for latex, name in names.items():
            self._text.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), self._images[latex])
        place = self._text.verticalScrollBar().value()
        self._text.setHtml(html(self._content))
        self._text.document().size()  # lays it all out, so that the place is there to go back to
        self._text.verticalScrollBar().setValue(place)

"""Shows a user's notes, with their formulas typeset in the background."""

from __future__ import annotations

import base64
import math
from functools import partial

from PySide6.QtCore import QBuffer, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QTextEdit

from core.language import _
from core.progress import tracked

from ..late import formulas, notes_markup
from ..session.session import Session
from ..session.workers import PAUSE, Worker
from ..theme import Theme

MOST_FORMULAS = 200  # any more are shown as they were typed
LONG_NOTES = 1500  # characters
MIDDLE = 0.32  # of the font's size above the baseline: the middle of a line of text


class NotesLabel(QTextEdit):
    """It is as tall as its text, like a label. A QLabel would lay out and paint all of a long table each time."""

    typeset = Signal()  # its formulas or a long text have arrived, so its height may have changed

    def __init__(self, session: Session, theme: Theme, bold: bool = False) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False)
        weight = "font-weight: bold" if bold else ""
        self.setStyleSheet(f"QTextEdit {{ background: transparent; border: none; padding: 0; {weight} }}")
        self.document().setDocumentMargin(0)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(_("Notes"))
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self._theme = theme
        self._worker = Worker(session.workers, self)
        self._session = session
        self._source = ""
        self._images: dict[str, str | None] = {}  # by LaTeX
        self._heights: dict[tuple[int, str], int] = {}  # by width and font

    def show_notes(self, source: str, markdown: bool) -> None:
        """Long notes are shown once the typing pauses."""
        self._source = source
        self.setAccessibleDescription(source if markdown and "$" in source else "")  # formulas are shown as pictures
        self._worker.drop()
        if not markdown:
            self._show_text(source, Qt.TextFormat.PlainText)
            return
        work = partial(notes_markup.notes_html, source, self._images.get)
        if len(source) > LONG_NOTES:
            self._worker.start(_("Typesetting"), work, self._show_long_html, self._session.show_refusal, 3 * PAUSE)
        else:
            self._show_html(work())

    def _show_long_html(self, html: str) -> None:
        self._show_html(html)
        self.typeset.emit()

    def _show_html(self, html: str) -> None:
        self._show_text(html, Qt.TextFormat.RichText)
        new = [latex for latex in notes_markup.formulas_in(self._source)[:MOST_FORMULAS] if latex not in self._images]
        if new:
            size = self._size
            self._worker.start(
                _("Typesetting"),
                lambda: {latex: formulas.user_formula_svg(latex, size, self._theme.ink) for latex in tracked(new)},
                self._show_formulas,
                self._session.show_refusal,
            )

    def _show_text(self, text: str, text_format: Qt.TextFormat) -> None:
        if text_format == Qt.TextFormat.RichText:
            self.setHtml(text)
        else:
            self.setPlainText(text)
        self._heights.clear()
        self.updateGeometry()

    def heightForWidth(self, width: int) -> int:
        key = width, self.font().key()
        if key not in self._heights:
            document = self.document()
            if document.textWidth() != width:
                document = document.clone(self)
                document.deleteLater()
                document.setTextWidth(width)
            self._heights[key] = math.ceil(document.size().height())
            if document.size().width() > width:
                self._heights[key] += self.horizontalScrollBar().sizeHint().height()
        return self._heights[key]

    def sizeHint(self) -> QSize:
        return QSize(100, self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    @property
    def _size(self) -> float:
        return 1.1 * self.fontInfo().pixelSize()

    def _show_formulas(self, svgs: dict[str, bytes | None]) -> None:
        for latex, svg in svgs.items():
            self._images[latex] = self._image(svg) if svg else None
        self._show_text(notes_markup.notes_html(self._source, self._images.get), Qt.TextFormat.RichText)
        self.typeset.emit()

    def _image(self, svg: bytes) -> str:
        """Rich text can only centre an image on its line, so the image is padded to bring the baselines level."""
        renderer = QSvgRenderer(svg)
        box = renderer.viewBoxF()  # the baseline is at y = 0
        axis = -MIDDLE * self._size
        half = math.ceil(max(axis - box.top(), box.bottom() - axis))
        size = QSize(math.ceil(box.width()), 2 * half)
        image = QImage(size * self.devicePixelRatioF(), QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(self.devicePixelRatioF())
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            renderer.render(painter, QRectF(0, half - (axis - box.top()), box.width(), box.height()))
        png = QBuffer()
        image.save(png, "PNG")  # type: ignore[call-overload]
        data = base64.b64encode(png.data().data()).decode()
        return (
            f'<img src="data:image/png;base64,{data}" width="{size.width()}" height="{size.height()}" '
            'style="vertical-align:middle">'
        )

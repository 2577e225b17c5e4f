"""Shows a user's notes, with their formulas typeset in the background."""

from __future__ import annotations

import base64
import math

from PySide6.QtCore import QBuffer, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QLabel

from core.language import _
from core.progress import tracked

from ..session import Session
from ..theme import Theme
from ..workers import Worker

MOST_FORMULAS = 200  # any more are shown as they were typed
MIDDLE = 0.32  # of the font's size above the baseline: the middle of a line of text


class NotesLabel(QLabel):
    typeset = Signal()  # its formulas have arrived, so its height may have changed

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(wordWrap=True)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._theme = theme
        self._worker = Worker(session.workers, self)
        self._session = session
        self._source = ""
        self._images: dict[str, str | None] = {}  # by LaTeX

    def show_notes(self, source: str, markdown: bool) -> None:
        from core.content.notes import formulas_in, notes_html
        from core.content.user_formulas import user_formula_svg

        self._source = source
        self._worker.drop()
        self.setTextFormat(Qt.TextFormat.RichText if markdown else Qt.TextFormat.PlainText)
        self.setText(notes_html(source, self._images.get) if markdown else source)
        if markdown and (new := [latex for latex in formulas_in(source)[:MOST_FORMULAS] if latex not in self._images]):
            size, ink = self._size, self._theme.ink
            self._worker.start(
                _("Typesetting"),
                lambda: {latex: user_formula_svg(latex, size, ink) for latex in tracked(new)},
                self._show_formulas,
                self._session.show_refusal,
            )

    @property
    def _size(self) -> float:
        return 1.1 * self.fontInfo().pixelSize()

    def _show_formulas(self, svgs: dict[str, bytes | None]) -> None:
        from core.content.notes import notes_html

        self._images |= {latex: self._image(svg) if svg else None for latex, svg in svgs.items()}
        self.setText(notes_html(self._source, self._images.get))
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

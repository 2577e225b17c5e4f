"""The Export dialog: what, in which format, and a preview that follows the choices."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QFontDatabase, QFontInfo, QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QLabel,
    QPlainTextEdit,
    QScrollArea,
    QSizePolicy,
    QStackedWidget,
    QTabBar,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from core.files.disk import checked_suffix
from core.files.export.formats import FORMATS
from core.files.export.previews import CellsPreview, PagePreview, PicturePreview, Pixels, Preview, TextPreview, preview
from core.language import _, join_sentences
from core.notices import Notice, Refusal

from ..context import WindowContext
from ..session.workers import PAUSE, Worker
from ..widgets.content_label import ContentLabel
from ..widgets.controls import ComboBox, boxed, button, column, configured, enable_unless, label, row, scrolling, tip
from ..widgets.notes_label import NotesLabel
from .dialog import FormDialog, choose_target
from .export_offers import GROUPS, MakeSubject, Offer
from .export_options import plain_form

SIZE = QSize(1000, 620)
MARGIN = QSize(40, 60)  # that is left of the window around it
SIDE = 48  # the width of the choices, in digits
LONGEST_CELL = 60  # characters
LONGEST_NOTICES = 400  # characters
Centre = Qt.AlignmentFlag.AlignCenter


class ExportDialog(FormDialog):
    def __init__(
        self,
        parent: QWidget,
        context: WindowContext,
        offers: Mapping[str, Offer],
        first: str,
        inputs: Sequence[Path],
        write: Callable[[Offer, MakeSubject, Path], None],
    ) -> None:
        """It opens on the offer named `first`. `inputs` are the files that `write` refuses to replace."""
        super().__init__(parent, _("Export"), _("Save as…"))
        self.setObjectName("export-dialog")
        self.offers = offers
        self._inputs = inputs
        self._write = write
        self._worker = Worker(context.session.workers, self)
        self.finished.connect(self._worker.drop)
        context.session.unloading.connect(self.reject)  # a large file may finish opening, and replace the work

        self._what = configured(QTabBar(), objectName="export-what", accessibleName=_("What to export"), drawBase=False)
        for title in GROUPS.values():
            self._what.addTab(_(title))
        self._what.currentChanged.connect(self._show_group)
        self._which = configured(ComboBox(_("Content"), {}, self._show_offer), objectName="export-which")
        self._format = configured(ComboBox(_("Format"), {}, lambda _suffix: self.refresh()), objectName="export-format")
        self._view = PreviewView(context, self._run_remedy)
        self._caption = configured(label(role="quiet", wrap=True), objectName="export-caption")
        right = column(self._view, self._caption)
        right.setStretchFactor(self._view, 1)
        body = boxed(row(self._choices(), right, spacing=14))
        body.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.resize((SIZE * context.theme.scale).boundedTo(parent.size() - MARGIN))
        self.fill(self._what, body)
        self._show_offer(first)
        self._which.setFocus()

    def _choices(self) -> QScrollArea:
        form = plain_form()
        for box in (self._which, self._format):
            form.addRow(box.accessibleName(), box)
        fullest_first = sorted(self.offers.values(), key=lambda offer: -len(offer.options))  # so that its order holds
        self._options = list(dict.fromkeys(options for offer in fullest_first for options in offer.options))
        layout = column(form, spacing=4)
        layout.addSpacing(10)
        for options in self._options:
            layout.addWidget(options, options.stretch)
            options.hide()
            options.changed.connect(self.refresh)
        layout.addStretch(0)
        area = scrolling(layout, _("Options"))
        area.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * SIDE)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return area

    # Choosing

    @property
    def _offer(self) -> Offer:
        return self.offers[self._which.value]

    @property
    def _suggested(self) -> Path:
        stem = self._offer.stem
        return stem.with_name(stem.name + self._format.value)

    def _in_group(self, group: str) -> dict[str, Offer]:
        return {name: offer for name, offer in self.offers.items() if offer.group == group}

    def _show_group(self, at: int) -> None:
        """Shows the first of its offers that can be had."""
        offers = self._in_group(list(GROUPS)[at])
        possible = (name for name, offer in offers.items() if not offer.why_not())
        self._show_offer(next(possible, next(iter(offers))))

    def _show_offer(self, name: str) -> None:
        offer = self.offers[name]
        with QSignalBlocker(self._what):
            self._what.setCurrentIndex(list(GROUPS).index(offer.group))
        self._which.set_options({key: other.title for key, other in self._in_group(offer.group).items()})
        self._which.show_value(name)
        self._format.set_options({entry.suffix: f"{_(entry.title)} ({entry.suffix})" for entry in offer.formats})
        self._view.show_words(_("Preview") + "…")
        self.refresh()

    def refresh(self) -> None:
        """Shows the options that apply, and has the preview made again."""
        offer = self._offer
        suffix = self._format.value
        reason = offer.why_not()
        for options in self._options:
            options.setVisible(not reason and options in offer.options and options.suits(suffix))
        self._format.setEnabled(not reason)
        self.error_label.clear()
        if reason:
            self._show_reason(reason)
            return
        path = self._suggested
        try:
            make = offer.prepare(path)
        except Refusal as refusal:
            self._show_reason(str(refusal))
            return
        enable_unless(self.confirm, "")
        self._caption.setText(_("Making the preview…"))
        room = self._view.room
        self._worker.start("", lambda: preview(path.name, make(), room), self._show_preview, self._show_refusal, PAUSE)

    def _show_preview(self, result: Preview) -> None:
        self._view.show_preview(result)
        for options in self._offer.options:
            options.follow(result)
        told = {code for options in self._offer.options for code in options.own_notices}
        sentences = [result.caption, *(notice.message for notice in result.notices if notice.code not in told)]
        text = join_sentences(*sentences)
        self._caption.setText(_shortened(text, LONGEST_NOTICES))
        self._caption.setToolTip(tip(text))

    def _show_refusal(self, notice: Notice) -> None:
        self._show_reason(notice.message)

    def _show_reason(self, reason: str) -> None:
        """Says, in the preview's place, why there is nothing to export."""
        self._worker.drop()
        remedy = self._offer.remedy
        self._view.show_words(reason, remedy.text() if remedy and remedy.isEnabled() else "")
        self._caption.clear()
        self._caption.setToolTip("")
        enable_unless(self.confirm, reason)

    def _run_remedy(self) -> None:
        remedy = self._offer.remedy
        assert remedy
        self.reject()
        remedy.trigger()

    # The file

    def submit(self) -> None:
        offer = self._offer
        offer.prepare(self._suggested)  # refuses before anything is kept
        for options in offer.options:
            options.finish()

    def accept(self) -> None:
        """The dialog stays open until a file is chosen, so that cancelling that loses no choice."""
        offer = self._offer
        if not self.confirm.isEnabled():  # what was still being typed has been refused
            return
        formats = sorted([*offer.formats, *offer.also_typed], key=lambda entry: entry.suffix != self._format.value)
        kinds = {entry.suffix: _(entry.title) for entry in formats}
        unfit = [entry.suffix for entry in FORMATS if entry.suffix not in kinds]
        choose_target(self, _("Export"), offer.stem, kinds, self._write_to, [*offer.inputs, *self._inputs], unfit)

    def _write_to(self, path: Path) -> None:
        offer = self._offer
        try:
            checked_suffix(path, tuple(entry.suffix for entry in (*offer.formats, *offer.also_typed)))
            make = offer.prepare(path)
        except Refusal as refusal:
            self.error_label.setText(str(refusal))
        else:
            super().accept()
            self._write(offer, make, path)


class PreviewView(QStackedWidget):
    """A picture, a text, a table or a page; or some words in their place."""

    def __init__(self, context: WindowContext, run_remedy: Callable[[], None]) -> None:
        super().__init__()
        theme = context.theme
        self._session = context.session
        self.setFrameShape(QStackedWidget.Shape.StyledPanel)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

        self._words = configured(label(wrap=True), objectName="export-reason")
        self._words.setAlignment(Centre)
        self._remedy = button("", run_remedy)
        self._no_preview = boxed(column(None, self._words, row(None, self._remedy, None), None, margin=40, spacing=12))

        self._picture = FittedPicture()
        configured(self._picture, objectName="preview", accessibleDescription=_("Preview"))

        self._text = configured(QPlainTextEdit(), objectName="preview-text", accessibleName=_("Preview"), readOnly=True)
        self._text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._text.setTabChangesFocus(True)
        fixed_font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font = theme.font()
        font.setFamilies([QFontInfo(fixed_font).family(), *font.families()])
        self._text.setFont(font)

        self._cells = configured(QTableWidget(), objectName="preview-cells", accessibleName=_("Preview"))
        configured(self._cells, tabKeyNavigation=False, wordWrap=False)
        self._cells.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self._cells.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self._cells.verticalHeader().hide()

        self._title = label(wrap=True)
        self._title.setFont(theme.font(1.5))
        self._notes = NotesLabel(context.session, theme)
        self._figure = QLabel()
        self._content = configured(ContentLabel(theme, _("Preview")), objectName="preview-page")
        self._parts = column(self._title, self._notes, self._figure, self._content, None, margin=12, spacing=10)
        self._page = scrolling(self._parts, _("Preview"))

        for widget in (self._no_preview, self._picture, self._text, self._cells, self._page):
            self.addWidget(widget)

    @property
    def room(self) -> Pixels:
        size = self.contentsRect().size() * self.devicePixelRatioF()
        return size.width(), size.height()

    def show_words(self, words: str, remedy: str = "") -> None:
        self._words.setText(words)
        self._remedy.setText(remedy)
        self._remedy.setVisible(bool(remedy))
        self.setCurrentWidget(self._no_preview)

    def show_preview(self, result: Preview) -> None:
        if isinstance(result, PicturePreview):
            self.setCurrentWidget(self._picture)
            self._picture.show_picture(self._pixmap(result.png))
        elif isinstance(result, TextPreview):
            self.setCurrentWidget(self._text)
            self._text.setPlainText(result.text)
        elif isinstance(result, CellsPreview):
            self.setCurrentWidget(self._cells)
            self._show_cells(result.cells)
        elif isinstance(result, PagePreview):
            self.setCurrentWidget(self._page)
            self._show_page(result)

    def _pixmap(self, png: bytes) -> QPixmap:
        picture = QPixmap()
        picture.loadFromData(png)
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        return picture

    def _show_cells(self, cells: list[list[str]]) -> None:
        """The file's first line is the table's header."""
        width = max(map(len, cells), default=0)
        header = cells[0] if cells else []
        self._cells.clear()
        self._cells.setColumnCount(width)
        self._cells.setRowCount(len(cells[1:]))
        self._cells.setHorizontalHeaderLabels([*header, *[""] * (width - len(header))])
        for at, texts in enumerate(cells[1:]):
            for j, text in enumerate(texts):
                self._cells.setItem(at, j, QTableWidgetItem(_shortened(text, LONGEST_CELL)))
        self._cells.resizeColumnsToContents()

    def _show_page(self, page: PagePreview) -> None:
        self._title.setText(page.title)
        self._notes.show_notes(page.notes, page.in_markdown)
        self._notes.setVisible(bool(page.notes))
        self._parts.removeWidget(self._figure)
        self._parts.insertWidget(self._parts.indexOf(self._content) + page.figure_is_last, self._figure)
        self._figure.setVisible(bool(page.png))
        if page.png:
            self._figure.setPixmap(_within(self._pixmap(page.png), self.size() * 0.7))
        self._content.show_content(page.content, self._session.analysis.class_labels)


class FittedPicture(QLabel):
    """It shrinks a picture that is larger than it."""

    def __init__(self) -> None:
        super().__init__()
        self._picture = QPixmap()
        self.setAlignment(Centre)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def show_picture(self, picture: QPixmap) -> None:
        self._picture = picture
        self.setPixmap(_within(picture, self.size()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_picture(self._picture)


def _shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[:longest] + "…"


def _within(picture: QPixmap, size: QSize) -> QPixmap:
    room = size * picture.devicePixelRatio()
    if picture.width() <= room.width() and picture.height() <= room.height():
        return picture
    return picture.scaled(room, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation)

"""The notices: one line under the canvas, which unfolds into a list over it, so that the plot never shifts."""

from __future__ import annotations

from typing import NamedTuple

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QHideEvent,
    QMouseEvent,
    QMoveEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShortcut,
)
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QScrollArea, QSizePolicy, QToolButton, QWidget

from core.analysis.left_out import outlier_notices
from core.exercises.lessons import keeps_notices_back
from core.language import N_, _
from core.notices import Notice, Remedy, one_of_each_kind
from core.plane.misleading import has_warnings, plane_warnings

from ..context import SessionView, WindowContext
from ..session.session import Session
from ..theme import Theme
from ..widgets.controls import boxed, column, configured, label, row, tip
from ..widgets.remedy_button import RemedyButton

DOT = "●"
MARGIN = 10  # pixels
MOST_COVERED = 0.75  # of the height above the bar; a longer list scrolls
MOST_CHECKED_VALUES = 20_000  # more would delay a frame; the Statistics tab lists their outlying rows
FITTING = Notice("fitting", N_("Fitting… What is shown is about to change."))
ONE_CLASS = Notice(
    "one-class", N_("Add points to a second class to see a boundary. A right click adds to the next class.")
)
CHOOSE_CLASS = Remedy(Notice("", N_("Choose the class…")), {}, action="reread")


class Entry(NamedTuple):
    """A notice as it is shown."""

    text: str
    colour: str  # of its dot; a hint about the tool has none
    is_error: bool = False
    remedies: tuple[Remedy, ...] = ()

    @classmethod
    def of(cls, notice: Notice, colour: str, is_error: bool = False) -> Entry:
        return cls(notice.message, colour, is_error, notice.remedies)


def entries_of(session: Session, theme: Theme, can_reread: bool = False) -> list[Entry]:
    """All that there is to say, each thing once, and the most pressing first."""
    analysis = session.analysis
    remedies = (CHOOSE_CLASS,) if can_reread else ()
    guesses = [remark for remark in session.remarks if remark.code == "class-column"]
    of_class = [Entry(guess.message, theme.warning, remedies=remedies) for guess in guesses]
    offers = [remark for remark in session.remarks if remark.code == "maybe-pictures"]
    remarks = [remark for remark in session.remarks if remark not in offers]
    of_pictures = [Entry.of(offer, theme.accent) for offer in offers if not session.document.dataset.picture]
    kept_back = keeps_notices_back(session.document, session.view)
    entries = []
    if session.message:
        colour = theme.error if session.failed else theme.accent
        entries += [Entry.of(part, colour, session.failed) for part in one_of_each_kind(session.message.parts)]
    if session.pending:
        entries.append(Entry.of(FITTING, theme.muted))
        if not kept_back:
            entries += [Entry(notice.message, theme.warning) for notice in reversed(analysis.notices)]
    elif analysis.failure and analysis.notices:
        entries.append(Entry.of(analysis.failure, theme.error, is_error=True))
    elif not kept_back:
        if not session.history.canUndo():  # all else depends on a guessed class, so it leads until the work begins
            entries += [Entry.of(notice, theme.warning) for notice in analysis.notices if notice.code == "few-values"]
            entries += of_pictures + of_class  # if the other columns make a picture, the guess is hardly in doubt
        entries += _about_the_fit(session, theme)
    entries += of_class + of_pictures
    entries += [Entry.of(remark, theme.muted) for remark in one_of_each_kind(remarks)]

    by_text: dict[str, Entry] = {}
    for entry in entries:
        by_text.setdefault(entry.text, entry)
    return list(by_text.values())


def _about_the_fit(session: Session, theme: Theme) -> list[Entry]:
    """What the picture would hide comes first, and then what has a remedy."""
    analysis = session.analysis
    scene = session.scene
    of_picture = []
    if not analysis.decides and len(analysis.document.dataset):
        of_picture.append(Entry.of(ONE_CLASS, theme.accent))
    if scene.why_no_predictions:
        of_picture.append(Entry.of(scene.why_no_predictions, theme.warning))
    if not session.fitter.hides_plane and has_warnings(scene):
        of_picture += [Entry.of(notice, theme.warning) for notice in plane_warnings(scene)]
    of_model = [Entry.of(notice, theme.warning) for notice in reversed(analysis.notices)]
    if analysis.model and len(analysis.document.dataset) * len(analysis.model.features) <= MOST_CHECKED_VALUES:
        of_model += [Entry.of(notice, theme.warning) for notice in outlier_notices(analysis)]
    of_model += [Entry.of(hint, theme.accent) for hint in analysis.hints]
    of_model.sort(key=lambda entry: not entry.remedies)
    return of_picture + of_model


class NoticeBar(SessionView):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self.hint = ""  # what it says when there is no notice
        self._entries: list[Entry] = []
        self._list: NoticeList | None = None  # while it is unfolded
        self._line = NoticeLine(self.theme)
        self._remedy = RemedyButton(context)
        self._remedy.hide()
        self._fold = configured(
            QToolButton(),
            objectName="unfold-notices",
            accessibleName=_("All notices"),
            checkable=True,
            focusPolicy=Qt.FocusPolicy.TabFocus,
            toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon,
            iconSize=QSize(self.theme.px(10), self.theme.px(10)),
            visible=False,
        )
        self._fold.toggled.connect(self._show_entries)
        self._line.clicked.connect(self._on_line_clicked)
        layout = row(self._line, self._remedy, self._fold)
        layout.setStretchFactor(self._line, 1)
        layout.setContentsMargins(MARGIN, 0, MARGIN // 2, 0)
        self.setLayout(layout)
        self.setFixedHeight(self.theme.px(30))
        self.session.message_changed.connect(self.refresh_if_visible)
        context.actions["reread"].enabledChanged.connect(self.refresh_if_visible)
        self.session.unloading.connect(self._close_list)

    def refresh(self) -> None:
        entries = entries_of(self.session, self.theme, self.context.actions["reread"].isEnabled())
        if not entries and self.hint and not self.theme.presenting:
            entries = [Entry(self.hint, colour="")]
        if entries != self._entries:
            self._entries = entries
            self._show_entries()

    def _show_entries(self) -> None:
        self._line.show_entries(self._entries)
        self._arrange_line()
        if self._list:
            self._list.hide()
            self._list.deleteLater()
            self._list = None
        if self._fold.isChecked():
            self._list = NoticeList(self.context, self._entries, self.parentWidget())
            QShortcut(Qt.Key.Key_Escape, self._list).activated.connect(self._close_list)
            self._place_list()
            self._list.show()

    def _arrange_line(self) -> None:
        """The first notice has its first remedy beside it. If that is not all, a button unfolds the rest."""
        remedies = self._entries[0].remedies if self._entries else ()
        self._remedy.show_remedy(remedies[0] if remedies else None)
        room = self.width() - 2 * MARGIN
        if remedies:
            room -= self._remedy.sizeHint().width() + MARGIN
        has_more = len(self._entries) > 1 or len(remedies) > 1 or self._line.full_width > room
        if not has_more:
            self._close_list()

        unfolded = self._fold.isChecked()
        self._line.set_blank(unfolded)
        if unfolded:
            self._remedy.hide()
            self._fold.setText(_("Fold away"))
        elif len(self._entries) > 1:
            self._fold.setText(_("{count} notices").format(count=len(self._entries)))
        else:
            self._fold.setText(_("Read all"))
        self._fold.setArrowType(Qt.ArrowType.DownArrow if unfolded else Qt.ArrowType.UpArrow)
        self._fold.setVisible(has_more)

    def _on_line_clicked(self) -> None:
        if self._fold.isVisible():
            self._fold.toggle()

    def _close_list(self) -> None:
        self._fold.setChecked(False)

    def _place_list(self) -> None:
        if self._list:
            height = min(self._list.height_at(self.width()), round(MOST_COVERED * self.y()))
            self._list.setGeometry(self.x(), self.y() - height, self.width(), height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange_line()
        self._place_list()

    def hideEvent(self, event: QHideEvent) -> None:
        self._close_list()

    def moveEvent(self, event: QMoveEvent) -> None:
        self._place_list()


class NoticeLine(QLabel):
    """Paints as much of the first notice as fits. Its text, which screen readers read, is all of them."""

    clicked = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        configured(self, objectName="notices", accessibleDescription=_("Notices"))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._theme = theme
        self._first = Entry("", colour="")
        self._blank = False

    def show_entries(self, entries: list[Entry]) -> None:
        self._first = entries[0] if entries else Entry("", colour="")
        self.setText("\n".join(entry.text for entry in entries))
        self.setToolTip(tip(self._first.text))
        self.update()

    def set_blank(self, blank: bool) -> None:
        self._blank = blank
        self.update()

    @property
    def full_width(self) -> int:
        """That the first notice needs."""
        return self._indent + QFontMetrics(self._font).horizontalAdvance(self._words)

    @property
    def _words(self) -> str:
        return self._first.text.replace("\n", " ")

    @property
    def _indent(self) -> int:
        return self._theme.px(14) if self._first.colour else 0

    @property
    def _font(self) -> QFont:
        font = self.font()
        font.setBold(self._first.is_error)
        return font

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._blank:
            return
        area = self.rect().adjusted(self._indent, 0, 0, 0)
        words = QFontMetrics(self._font).elidedText(self._words, Qt.TextElideMode.ElideRight, area.width() + 1)
        with QPainter(self) as painter:
            if self._first.colour:
                painter.setPen(QColor(self._first.colour))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, DOT)
            painter.setFont(self._font)
            painter.setPen(QColor(_ink_of(self._first, self._theme)))
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, words)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit()


class NoticeList(QScrollArea):
    """Every notice in full, each above its remedies. It lies over the canvas, and is in no layout."""

    def __init__(self, context: WindowContext, entries: list[Entry], parent: QWidget | None) -> None:
        super().__init__(parent)
        configured(self, objectName="notice-list", accessibleName=_("All notices"), widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet(f"QScrollArea {{ border-top: 1px solid {context.theme.rule} }}")
        self._rows = column(*(_entry_row(context, entry) for entry in entries), margin=MARGIN, spacing=8)
        self.setWidget(boxed(self._rows))

    def height_at(self, width: int) -> int:
        self.ensurePolished()
        return self._rows.totalHeightForWidth(width) + 2


def _entry_row(context: WindowContext, entry: Entry) -> QHBoxLayout:
    theme = context.theme
    dot = QLabel(DOT if entry.colour else "", alignment=Qt.AlignmentFlag.AlignTop)
    dot.setStyleSheet(f"color: {entry.colour or theme.muted}")
    dot.setFixedWidth(theme.px(14))
    words = label(entry.text, "error" if entry.is_error else "", wrap=True)
    words.setMinimumWidth(1)  # or a long path would make every line too wide
    body = column(words, spacing=4)
    if entry.remedies:
        buttons = row()
        body.addLayout(buttons)
        for remedy in entry.remedies:
            remedy_button = RemedyButton(context)
            buttons.addWidget(remedy_button)
            remedy_button.show_remedy(remedy)
        buttons.addStretch()
    return row(dot, body, spacing=0)


def _ink_of(entry: Entry, theme: Theme) -> str:
    if entry.is_error:
        return theme.error
    return theme.ink if entry.colour else theme.muted

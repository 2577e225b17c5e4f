"""The Data tab's table: its model for Qt, its view, in which new rows are typed, and the painting of its cells."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QEvent, QItemSelectionModel, QLine, QModelIndex, QObject, QRect, Qt
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QPainter, QPaintEvent, QPalette, QPen
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QHeaderView, QTableView, QWidget

from core.analysis.document import Document
from core.analysis.edits.data import add_points, set_cells, set_class_by_name, with_class
from core.arrays import Integers
from core.content.numbers import shorter_forms
from core.data.blocks import UNLABELLED
from core.data.conversion import cell_text, typed_cell
from core.explanations.pages.rows import CLASS, LEFT_OUT, OUTLYING, PREDICTED, AnsweredRows
from core.language import _
from core.notices import Refusal

from ..context import WindowContext
from ..painting.sprites import translucent
from ..theme import Theme
from ..widgets.cell_editor import CHOICES, TAKES_NEW, ChoiceDelegate
from ..widgets.controls import Index, configured

Role = Qt.ItemDataRole
ROOT = QModelIndex()
MOST_CHOICES = 1000  # in the list that a cell is edited from
PADDING = 3
FEATURES_FIRST = 4  # with more features than this, the class and the prediction would be out of sight after them
MEASURED_ROWS = 30
SENTENCE_WIDTH = 30  # digits, for the width of a column of sentences
Hint = QAbstractItemDelegate.EndEditHint


class RowsModel(QAbstractTableModel):
    def __init__(self, context: WindowContext, parent: QObject) -> None:
        super().__init__(parent)
        self._session = context.session
        self._theme = context.theme
        self.rows = AnsweredRows(context.session.analysis, None)
        self.order: Integers | None = None  # the dataset's row at each place, once sorted or filtered
        self.draft: dict[int, float] | None = None  # by feature, what is typed so far of a new last row
        self._new_class: str | None = None  # typed into the draft; it is made when the row is added
        self.editable = True  # not while it lists a test file
        self.refused = False  # whether the last text typed into the draft was no value

    @property
    def listed(self) -> int:
        return len(self.rows if self.order is None else self.order)

    @property
    def _is_plain_list(self) -> bool:
        return self.order is None and self.draft is None

    def show_rows(self, rows: AnsweredRows) -> None:
        if len(rows) == len(self.rows) and rows.headings == self.rows.headings:
            self.rows = rows
            if self.listed:
                self.dataChanged.emit(self.index(0, 0), self.index(self.listed - 1, len(rows.headings) - 1))
        elif len(rows) > len(self.rows) and rows.headings == self.rows.headings and self._is_plain_list:
            self.beginInsertRows(ROOT, len(self.rows), len(rows) - 1)
            self.rows = rows
            self.endInsertRows()
            self.show_rows(rows)  # every row has new posteriors
        else:
            self.beginResetModel()
            if rows.analysis.document.dataset.columns != self.rows.analysis.document.dataset.columns:
                self.draft = None
            if len(rows) != len(self.rows):
                self.order = None
            self.rows = rows
            self.endResetModel()

    def show_order(self, order: Integers | None) -> None:
        self.beginResetModel()
        self.order = order if order is None or order.max(initial=-1) < len(self.rows) else None
        self.endResetModel()

    def start_draft(self) -> None:
        if self.draft is None:
            self.beginInsertRows(ROOT, self.listed, self.listed)
            self.draft = {}
            self.endInsertRows()

    def drop_draft(self) -> None:
        if self.draft is not None:
            self.beginRemoveRows(ROOT, self.listed, self.listed)
            self.draft = None
            self.refused = False
            self._new_class = None
            self.endRemoveRows()

    def add_draft(self) -> bool:
        """Adds it to the selected class. False if nothing was typed."""
        cells = self.draft
        name = self._draft_class
        self.drop_draft()
        if not cells:
            return False

        def add(document: Document) -> Document:
            document, label = with_class(document, name)
            return add_points(document, np.array([list(cells.values())]), label, list(cells))

        self._session.apply(_("Add a row"), add)
        document, label = with_class(self._session.document, name)
        if document is self._session.document:
            self._session.select_class(label)
        return True

    @property
    def _draft_class(self) -> str:
        names = self._session.document.dataset.class_names
        if self._new_class:
            return self._new_class
        k = self._session.view.label_to_add(len(names))
        return "" if k == UNLABELLED else names[k]

    def texts(self, places: range, columns: range) -> list[Sequence[str]]:
        """What `data` would give for each of these cells."""
        listed = np.arange(places.start, min(places.stop, self.listed))
        texts: list[Sequence[str]] = [*self.rows.texts(self.rows_at(listed), columns, exact=False)]
        if places.stop > self.listed:
            texts.append([self._draft_text(column) for column in columns])
        return texts

    def holds_numbers(self, column: int) -> bool:
        j = self.rows.feature(column)
        if column == self.rows.note_column:
            return False
        return column > PREDICTED and (j is None or self.rows.analysis.document.dataset.columns[j].numeric)

    def is_mistake(self, place: int) -> bool:
        return place < self.listed and self.rows.wrong(self._row(place))

    def notes(self, places: range) -> list[int]:
        """Those of `AnsweredRows.notes`. A draft has none."""
        listed = np.arange(places.start, min(places.stop, self.listed))
        return self.rows.notes(self.rows_at(listed)).tolist()

    def _draft_text(self, column: int) -> str:
        dataset = self.rows.analysis.document.dataset
        j = self.rows.feature(column)
        if j is not None:
            return cell_text(dataset.columns[j], (self.draft or {}).get(j, np.nan))
        return self._draft_class if column == CLASS else ""

    def _type_in_draft(self, j: int, text: str) -> None:
        assert self.draft is not None
        try:
            value = typed_cell(self.rows.analysis.document.dataset.columns[j], text)
        except Refusal as refusal:
            self.refused = True
            self._session.show_refusal(refusal.notice)
            return
        self.refused = False
        self._session.show_message(None)
        self.draft.pop(j, None)
        if not np.isnan(value):
            self.draft[j] = value

    def _name_draft_class(self, text: str) -> None:
        try:
            document, k = with_class(self._session.document, text)
        except Refusal as refusal:
            self.refused = True
            self._session.show_refusal(refusal.notice)
            return
        self.refused = False
        self._new_class = None
        if document is self._session.document:
            self._session.select_class(k)
        else:
            self._new_class = text

    def rows_at(self, places: Integers) -> Integers:
        return places if self.order is None else self.order[places]

    def places_of(self, rows: Integers) -> Integers:
        return np.sort(rows) if self.order is None else np.flatnonzero(np.isin(self.order, rows))

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.listed if self.draft is None else self.listed + 1

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.rows.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self.rows.titles[section]
        return self._row(section) + 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        is_given = index.column() == CLASS or self.rows.feature(index.column()) is not None
        if is_given and self.editable:
            flags |= Qt.ItemFlag.ItemIsEditable
        return flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row = self._row(index.row())
        column = index.column()
        is_draft = row == len(self.rows)
        dataset = self.rows.analysis.document.dataset
        if role in (Role.DisplayRole, Role.EditRole):
            if is_draft:
                return self._draft_text(column)
            return self.rows.text(row, column, exact=role == Role.EditRole and column != CLASS)
        if role == Role.ForegroundRole and column == PREDICTED and self.is_mistake(index.row()):
            return QColor(self._theme.error)
        if role == Role.TextAlignmentRole and self.holds_numbers(column):
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == TAKES_NEW:
            return column == CLASS
        if role == CHOICES:
            j = self.rows.feature(column)
            words = dataset.class_names if j is None else dataset.columns[j].levels
            if words and len(words) <= MOST_CHOICES:
                return ["", *words]
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        row = self._row(index.row())
        dataset = self.rows.analysis.document.dataset
        j = self.rows.feature(index.column())
        if row == len(self.rows) and j is None:
            self._name_draft_class(value)
        elif row == len(self.rows) and j is not None:
            self._type_in_draft(j, value)
        elif j is None:
            self._session.apply(_("Edit a cell"), lambda document: set_class_by_name(document, row, value))
        else:
            self._session.apply(
                _("Edit a cell"), lambda document: set_cells(document, row, {j: typed_cell(dataset.columns[j], value)})
            )
        return True

    def _row(self, place: int) -> int:
        """The draft comes after the dataset's last row."""
        if place >= self.listed:
            return len(self.rows)
        return place if self.order is None else int(self.order[place])


class RowsView(QTableView):
    def __init__(self, model: RowsModel, theme: Theme) -> None:
        super().__init__()
        configured(self, objectName="rows", accessibleName=_("Data"), wordWrap=False, tabKeyNavigation=False)
        self._model = model
        self._theme = theme
        self.setModel(model)
        self.setItemDelegate(ChoiceDelegate(self))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setCornerButtonEnabled(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        for header in (self.verticalHeader(), self.horizontalHeader()):
            header.setHighlightSections(False)
            header.setSelectionModel(QItemSelectionModel(model, header))  # or it scans the whole selection to paint
        self.horizontalHeader().setSortIndicatorShown(True)
        self.horizontalHeader().setSortIndicatorClearable(True)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.horizontalHeader().sectionPressed.disconnect()
        self.horizontalScrollBar().valueChanged.connect(lambda: self.viewport().update())  # numbers fit the edge anew

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            paint_rows(painter, self, self._model, self._theme, event.rect())

    def arrange_columns(self) -> None:
        headings = self._model.rows.titles
        features = self._model.rows.feature_columns
        header = self.horizontalHeader()
        answers = [*range(features.start), *range(features.stop, len(headings))]
        typicality = self._model.rows.typicality_column
        if typicality is not None:  # after the posteriors, it would be out of sight
            answers.remove(typicality)
            answers.insert(PREDICTED + 1, typicality)
        order = [*features, *answers] if len(features) <= FEATURES_FIRST else [*answers, *features]
        for place, column in enumerate(order):
            header.moveSection(header.visualIndex(column), place)
        for column, heading in enumerate(headings[:200]):
            texts = {heading[:24], *self._texts_to_fit(column)}
            self.setColumnWidth(column, max(map(self.fontMetrics().horizontalAdvance, texts)) + 2 * PADDING + 2)

    def _texts_to_fit(self, column: int) -> list[str]:
        """A number needs room for two decimal places and for its power of ten."""
        rows = self._model.rows
        dataset = rows.analysis.document.dataset
        j = rows.feature(column)
        if column <= PREDICTED:
            return [name[:12] for name in dataset.class_names]
        if column == rows.note_column:
            return [_("outlying"), _("left out")]
        if j is not None and dataset.columns[j].sentences:
            return ["0" * SENTENCE_WIDTH]
        first = rows.texts(np.arange(min(len(rows), MEASURED_ROWS)), range(column, column + 1), exact=False)
        usual = "0.00×10⁻⁰⁰" if j is None else "−00.00"
        return [usual, *(re.sub(r"(\.\d\d)\d\d+", r"\1…", text)[:16] for (text,) in first)]

    @property
    def shown_order(self) -> list[int]:
        """The model's columns, from left to right."""
        return list(map(self.horizontalHeader().logicalIndex, range(self._model.columnCount())))

    def event(self, event: QEvent) -> bool:
        """What is typed here is a value, though elsewhere a digit selects a class and a letter a tool."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            typed = event.text()
            modifiers = event.modifiers() & ~(Qt.KeyboardModifier.KeypadModifier | Qt.KeyboardModifier.ShiftModifier)
            editing = self.state() == QAbstractItemView.State.EditingState
            if typed and not modifiers and typed.isprintable() and (editing or typed in "0123456789+-."):
                event.accept()
                return True
        return super().event(event)

    # Typing new rows

    def start_row(self) -> None:
        self._model.start_draft()
        self._edit_draft(self._typing_order[0])

    def finish_row(self) -> None:
        if self._model.draft is not None:
            editor = self.indexWidget(self.currentIndex())
            if editor:
                self.commitData(editor)
            if not self._model.refused:
                self._model.add_draft()

    @property
    def _typing_order(self) -> list[int]:
        return [*self._model.rows.feature_columns, CLASS]

    def _edit_draft(self, column: int) -> None:
        index = self._model.index(self._model.listed, column)
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.scrollTo(index)
        self.edit(index)

    def closeEditor(self, editor: QWidget, hint: Hint) -> None:
        model = self._model
        index = self.currentIndex()
        if model.draft is None or editor is not self.indexWidget(index) or index.row() < model.listed:
            super().closeEditor(editor, hint)
            return
        onward = hint in (Hint.EditNextItem, Hint.SubmitModelCache)  # Tab or Enter
        if model.refused and hint != Hint.RevertModelCache:
            return  # the text stays, to be corrected
        super().closeEditor(editor, Hint.NoHint)
        order = self._typing_order
        at = order.index(index.column())
        last = len(order) - 1
        if hint != Hint.EditNextItem:  # Enter skips the class, which stays as it was
            last -= 1
        if hint == Hint.RevertModelCache:
            model.drop_draft()
        elif hint == Hint.EditPreviousItem:
            self._edit_draft(order[max(at - 1, 0)])
        elif onward and at < last and (model.draft or hint == Hint.EditNextItem):
            self._edit_draft(order[at + 1])
        elif model.add_draft() and (onward or index.column() == CLASS):
            self.start_row()


def paint_rows(painter: QPainter, view: QTableView, model: RowsModel, theme: Theme, exposed: QRect) -> None:
    """Paints the visible cells in one go. Qt's own way asks the model a dozen questions about each."""
    first = view.rowAt(exposed.top())
    last = view.rowAt(exposed.bottom())
    columns = _columns_in(view, exposed)
    if first < 0 or not columns:
        return
    if last < 0:  # the area reaches below the last row
        last = model.rowCount() - 1
    places = range(first, last + 1)
    height = view.rowHeight(first)
    top = view.rowViewportPosition(first)
    tops = range(top, top + height * len(places), height)
    right = columns[-1].left + columns[-1].width

    # The rows that are outlying, or left out
    palette = view.palette()
    inks = [palette.color(QPalette.ColorRole.Text)] * len(places)
    for at, note in enumerate(model.notes(places)):
        if note == OUTLYING:
            painter.fillRect(0, tops[at], right, height, translucent(theme.error, 0.12))
        elif note == LEFT_OUT:
            inks[at] = QColor(theme.muted)
            painter.fillRect(0, tops[at], right, height, translucent(theme.muted, 0.12))

    # The selection
    selection = view.selectionModel()
    if selection.hasSelection():
        for at, place in enumerate(places):
            if selection.isSelected(model.index(place, 0)):
                painter.fillRect(0, tops[at], right, height, palette.highlight())
                inks[at] = palette.color(QPalette.ColorRole.HighlightedText)

    # The lines between the cells
    across = [QLine(0, y + height - 1, right - 1, y + height - 1) for y in tops]
    down = [QLine(left + width - 1, top, left + width - 1, tops.stop - 1) for _column, left, width in columns]
    painter.setPen(QColor(theme.rule))
    painter.drawLines(across + down)

    # The texts
    metrics = view.fontMetrics()
    baseline = (height - 1 - metrics.height()) // 2 + metrics.ascent()
    error_ink = QColor(theme.error)
    ink_in_pen = None
    for column, left, width in columns:
        aligned_right = model.holds_numbers(column)
        in_sight = min(width, view.viewport().width() - left)  # the pane's edge must not cut a number either
        room = (in_sight if aligned_right else width) - 2 * PADDING - 1
        for at, (text,) in enumerate(model.texts(places, range(column, column + 1))):
            ink = error_ink if column == PREDICTED and model.is_mistake(first + at) else inks[at]
            if ink is not ink_in_pen:
                painter.setPen(ink)
                ink_in_pen = ink
            length = metrics.horizontalAdvance(text)
            if length > room and aligned_right:
                text = _number_that_fits(text, metrics, room)
                length = metrics.horizontalAdvance(text)
            elif length > room:
                text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
            indent = room - length if aligned_right else 0
            painter.drawText(left + PADDING + indent, tops[at] + baseline, text.replace("\n", " "))

    if view.hasFocus() and view.currentIndex().isValid():
        painter.setPen(QPen(QColor(theme.accent), 1))
        painter.drawRect(view.visualRect(view.currentIndex()).adjusted(0, 0, -1, -1))


def _number_that_fits(text: str, metrics: QFontMetrics, room: int) -> str:
    """Qt's own eliding would cut off the power of ten."""
    return next((short for short in shorter_forms(text) if metrics.horizontalAdvance(short) <= room), "")


class _PlacedColumn(NamedTuple):
    column: int
    left: int
    width: int


def _columns_in(view: QTableView, area: QRect) -> list[_PlacedColumn]:
    """From left to right."""
    header = view.horizontalHeader()
    first = header.visualIndexAt(area.left())
    last = header.visualIndexAt(area.right())
    if first < 0:
        return []
    if last < 0:  # the area reaches beyond the last column
        last = header.count() - 1
    columns = map(header.logicalIndex, range(first, last + 1))
    return [_PlacedColumn(j, header.sectionViewportPosition(j), header.sectionSize(j)) for j in columns]

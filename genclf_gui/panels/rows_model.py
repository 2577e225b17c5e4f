"""The rows, for Qt's table view."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt
from PySide6.QtGui import QColor

from core.analysis.document import Document
from core.analysis.edits.data import add_points, set_cells, set_class_by_name, with_class
from core.arrays import Integers
from core.data.conversion import cell_text, typed_cell
from core.explanations.pages.rows import CLASS, PREDICTED, Rows
from core.language import _
from core.notices import Refusal

from ..context import WindowContext
from ..widgets.choice_delegate import CHOICES, TAKES_NEW, Index

Role = Qt.ItemDataRole
ROOT = QModelIndex()


class RowsModel(QAbstractTableModel):
    def __init__(self, context: WindowContext, parent: QObject) -> None:
        super().__init__(parent)
        self._session = context.session
        self._theme = context.theme
        self.rows = Rows(context.session.analysis, None)
        self.order: Integers | None = None  # the dataset's row at each place, once sorted or filtered
        self.draft: dict[int, float] | None = None  # by feature, what is typed so far of a new last row
        self._new_class: str | None = None  # typed into the draft; it is made when the row is added
        self.refused = False  # whether the last text typed into the draft was no value

    @property
    def listed(self) -> int:
        return len(self.rows if self.order is None else self.order)

    @property
    def _is_plain_list(self) -> bool:
        return self.order is None and self.draft is None

    def show_rows(self, rows: Rows) -> None:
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
            self.draft, self.refused, self._new_class = None, False, None
            self.endRemoveRows()

    def add_draft(self) -> bool:
        """Adds it to the selected class. False if nothing was typed."""
        cells, name = self.draft, self._draft_class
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
        return self._new_class or (*names, "")[self._session.view.label_to_add(len(names))]

    def texts(self, places: range, columns: range) -> list[Sequence[str]]:
        """What `data` would give for each of these cells."""
        listed = np.arange(places.start, min(places.stop, self.listed))
        texts: list[Sequence[str]] = [*self.rows.texts(self.rows_at(listed), columns, exact=False)]
        return [*texts, [*map(self._draft_text, columns)]] if places.stop > self.listed else texts

    def holds_numbers(self, column: int) -> bool:
        j = self.rows.feature(column)
        return column > PREDICTED and (j is None or self.rows.analysis.document.dataset.columns[j].numeric)

    def is_mistake(self, place: int) -> bool:
        return place < self.listed and self.rows.wrong(self._row(place))

    def _draft_text(self, column: int) -> str:
        dataset = self.rows.analysis.document.dataset
        if (j := self.rows.feature(column)) is not None:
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
        self.refused, self._new_class = False, None
        if document is self._session.document:
            self._session.select_class(k)
        else:
            self._new_class = text

    def rows_at(self, places: Integers) -> Integers:
        return places if self.order is None else self.order[places]

    def places_of(self, rows: Integers) -> Integers:
        return np.sort(rows) if self.order is None else np.flatnonzero(np.isin(self.order, rows))

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.listed + (self.draft is not None)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.rows.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole:
            return None
        return self.rows.headings[section] if orientation == Qt.Orientation.Horizontal else self._row(section) + 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = index.column() == CLASS or self.rows.feature(index.column()) is not None
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if editable else Qt.ItemFlag.NoItemFlags)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row = self._row(index.row())
        column, is_draft = index.column(), row == len(self.rows)
        dataset = self.rows.analysis.document.dataset
        if role in (Role.DisplayRole, Role.EditRole):
            return self._draft_text(column) if is_draft else self.rows.text(row, column, exact=role == Role.EditRole)
        if role == Role.ForegroundRole and column == PREDICTED and self.is_mistake(index.row()):
            return QColor(self._theme.error)
        if role == Role.TextAlignmentRole and self.holds_numbers(column):
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == TAKES_NEW:
            return column == CLASS
        if role == CHOICES:
            j = self.rows.feature(column)
            words = dataset.class_names if j is None else dataset.columns[j].levels
            if words and len(words) <= 1000:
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
        return len(self.rows) if place >= self.listed else place if self.order is None else int(self.order[place])

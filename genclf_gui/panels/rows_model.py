"""The rows, for Qt's table view."""

from __future__ import annotations

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt
from PySide6.QtGui import QColor

from core.arrays import Integers
from core.data.blocks import UNLABELLED
from core.data.cells import cell_text, typed_cell
from core.edits.data import add_points, set_cells, set_label
from core.explanations.rows import CLASS, PREDICTED, Rows
from core.language import _
from core.notices import Refusal

from ..context import WindowContext
from ..widgets.choice_delegate import CHOICES, Index

Role = Qt.ItemDataRole
ROOT = QModelIndex()


class RowsModel(QAbstractTableModel):
    def __init__(self, context: WindowContext, parent: QObject) -> None:
        super().__init__(parent)
        self._session = context.session
        self._theme = context.theme
        self.rows = Rows(context.session.analysis, None)
        self.order: Integers | None = None  # the dataset's row at each place, once sorted
        self.draft: dict[int, float] | None = None  # by feature, what is typed so far of a new last row
        self.refused = False  # whether the last text typed into the draft was no value

    def show_rows(self, rows: Rows) -> None:
        if len(rows) == len(self.rows) and rows.headings == self.rows.headings:
            self.rows = rows
            if len(rows):
                self.dataChanged.emit(self.index(0, 0), self.index(len(rows) - 1, len(rows.headings) - 1))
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
        self.order = order if order is None or len(order) == len(self.rows) else None
        self.endResetModel()

    def start_draft(self) -> None:
        if self.draft is None:
            self.beginInsertRows(ROOT, len(self.rows), len(self.rows))
            self.draft = {}
            self.endInsertRows()

    def drop_draft(self) -> None:
        if self.draft is not None:
            self.beginRemoveRows(ROOT, len(self.rows), len(self.rows))
            self.draft, self.refused = None, False
            self.endRemoveRows()

    def add_draft(self) -> bool:
        """Adds it to the selected class. False if nothing was typed."""
        cells, label = self.draft, self._draft_label
        self.drop_draft()
        if cells:
            values = np.array([list(cells.values())])
            self._session.apply(_("Add a row"), lambda document: add_points(document, values, label, list(cells)))
        return bool(cells)

    @property
    def _draft_label(self) -> int:
        return self._session.view.label_to_add(len(self._session.document.dataset.classes))

    def _draft_text(self, column: int) -> str:
        dataset = self.rows.analysis.document.dataset
        if (j := self.rows.feature(column)) is not None:
            return cell_text(dataset.columns[j], (self.draft or {}).get(j, np.nan))
        return (*dataset.class_names, "")[self._draft_label] if column == CLASS else ""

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

    def rows_at(self, places: Integers) -> Integers:
        return places if self.order is None else self.order[places]

    def places_of(self, rows: Integers) -> Integers:
        return np.sort(rows) if self.order is None else np.flatnonzero(np.isin(self.order, rows))

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.rows) + (self.draft is not None)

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
        if role == Role.ForegroundRole and column == PREDICTED and not is_draft and self.rows.wrong(row):
            return QColor(self._theme.error)
        if role == Role.TextAlignmentRole and column > PREDICTED:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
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
        label = dataset.class_names.index(value) if value in dataset.class_names else UNLABELLED
        if row == len(self.rows) and j is None:
            self._session.select_class(label)
        elif row == len(self.rows) and j is not None:
            self._type_in_draft(j, value)
        elif j is None:
            self._session.apply(_("Edit a cell"), lambda document: set_label(document, row, label))
        else:
            self._session.apply(
                _("Edit a cell"), lambda document: set_cells(document, row, {j: typed_cell(dataset.columns[j], value)})
            )
        return True

    def _row(self, place: int) -> int:
        return place if self.order is None or place == len(self.rows) else int(self.order[place])

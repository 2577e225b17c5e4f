"""The rows, for Qt's table view."""

from __future__ import annotations

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt
from PySide6.QtGui import QColor

from core.arrays import Integers
from core.data.blocks import UNLABELLED
from core.data.cells import typed_cell
from core.edits.data import set_cells, set_label
from core.explanations.rows import CLASS, PREDICTED, Rows
from core.language import _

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

    def show_rows(self, rows: Rows) -> None:
        if len(rows) == len(self.rows) and rows.headings == self.rows.headings:
            self.rows = rows
            if len(rows):
                self.dataChanged.emit(self.index(0, 0), self.index(len(rows) - 1, len(rows.headings) - 1))
        else:
            self.beginResetModel()
            if len(rows) != len(self.rows):
                self.order = None
            self.rows = rows
            self.endResetModel()

    def show_order(self, order: Integers | None) -> None:
        self.beginResetModel()
        self.order = order if order is None or len(order) == len(self.rows) else None
        self.endResetModel()

    def rows_at(self, places: Integers) -> Integers:
        return places if self.order is None else self.order[places]

    def places_of(self, rows: Integers) -> Integers:
        return np.sort(rows) if self.order is None else np.flatnonzero(np.isin(self.order, rows))

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.rows)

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
        column = index.column()
        dataset = self.rows.analysis.document.dataset
        if role in (Role.DisplayRole, Role.EditRole):
            return self.rows.text(row, column, exact=role == Role.EditRole)
        if role == Role.ForegroundRole and column == PREDICTED and self.rows.wrong(row):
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
        if j is None:
            label = dataset.class_names.index(value) if value in dataset.class_names else UNLABELLED
            self._session.apply(_("Edit a cell"), lambda document: set_label(document, row, label))
        else:
            self._session.apply(
                _("Edit a cell"), lambda document: set_cells(document, row, {j: typed_cell(dataset.columns[j], value)})
            )
        return True

    def _row(self, place: int) -> int:
        return place if self.order is None else int(self.order[place])

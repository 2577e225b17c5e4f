"""The list that the classes and the features are shown in."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QItemSelectionModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTreeWidget, QTreeWidgetItem

from ..widgets.controls import configured

Check = Qt.CheckState


class CompactList(QTreeWidget):
    """Rows are changed in place, so that an edit never disturbs the selection or the scrolling."""

    def __init__(self, name: str, columns: int, most: int) -> None:
        super().__init__()
        configured(self, columnCount=columns, headerHidden=True, rootIsDecorated=False, uniformRowHeights=True)
        self.setAccessibleName(name)
        self.setAllColumnsShowFocus(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(0)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._max_rows = most
        self.rows: list[QTreeWidgetItem] = []

    def event(self, event: QEvent) -> bool:
        """Ctrl+A selects all of a list that allows it, and not all the points."""
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and event.matches(QKeySequence.StandardKey.SelectAll)
            and self.selectionMode() == self.SelectionMode.ExtendedSelection
        ):
            event.accept()
            return True
        return super().event(event)

    def selectionCommand(
        self, index: QModelIndex | QPersistentModelIndex, event: QEvent | None = None
    ) -> QItemSelectionModel.SelectionFlag:
        """A click on the box of a selected row keeps the selection, so that the box can act on all of it."""
        on_box = isinstance(event, QMouseEvent) and event.position().x() < self.fontMetrics().height() + 8
        if on_box and self.selectionModel().isSelected(index):
            return QItemSelectionModel.SelectionFlag.NoUpdate
        return super().selectionCommand(index, event)

    def showEvent(self, event: QShowEvent) -> None:
        """A row that was chosen before the list had its height may be out of sight."""
        super().showEvent(event)
        self.scrollTo(self.currentIndex())

    def set_length(self, length: int) -> None:
        if length == len(self.rows):
            return
        for at in reversed(range(length, len(self.rows))):
            self.takeTopLevelItem(at)
        added = [QTreeWidgetItem() for _ in range(len(self.rows), length)]
        for item in added:
            for at in range(self.columnCount()):  # or each new text would have its row measured
                item.setSizeHint(at, QSize(0, self.fontMetrics().height() + 6))
            for at in range(1, self.columnCount()):
                item.setTextAlignment(at, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.addTopLevelItems(added)
        self.rows = self.rows[:length] + added

    def fit(self) -> None:
        """Sets the height from the number of rows, and the column widths from their texts."""
        self.setFixedHeight(min(len(self.rows), self._max_rows) * self.sizeHintForRow(0) + 2 * self.frameWidth())
        for at in range(1, self.columnCount()):
            widest = max(map(self.fontMetrics().horizontalAdvance, {item.text(at) for item in self.rows}))
            self.setColumnWidth(at, widest + 12 if widest else 0)


def set_check_state(item: QTreeWidgetItem, ticked: bool | None) -> None:
    """None shows no box."""
    state = None
    if ticked is not None:
        state = Check.Checked if ticked else Check.Unchecked
    item.setData(0, Qt.ItemDataRole.CheckStateRole, state)

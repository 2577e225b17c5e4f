"""The list that the classes and the features are shown in."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QItemSelectionModel, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QScrollArea, QSizePolicy, QTreeWidget, QTreeWidgetItem

from core.content.numbers import number
from core.language import _

from .controls import FoldButton, Index, configured

Check = Qt.CheckState
Hint = QAbstractItemView.ScrollHint


class CompactList(QTreeWidget):
    """It never scrolls, since the sidebar does: a long one shows its first rows until `fold` is opened.

    Rows are changed in place, so that an edit never disturbs the selection.
    """

    def __init__(self, name: str, title: str, columns: int, most: int) -> None:
        super().__init__()
        configured(self, columnCount=columns, headerHidden=True, rootIsDecorated=False, uniformRowHeights=True)
        self.setObjectName(name)
        self.setAccessibleName(title)
        self.setAllColumnsShowFocus(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(0)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._max_rows = most
        self.rows: list[QTreeWidgetItem] = []
        self.fold = FoldButton("", f"{name}-fold")  # its owner lays it out, under the list
        self.fold.toggled.connect(self.fit_height)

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

    def selectionCommand(self, index: Index, event: QEvent | None = None) -> QItemSelectionModel.SelectionFlag:
        """A click on the box of a selected row keeps the selection, so that the box can act on all of it."""
        on_box = isinstance(event, QMouseEvent) and event.position().x() < self.fontMetrics().height() + 8
        if on_box and self.selectionModel().isSelected(index):
            return QItemSelectionModel.SelectionFlag.NoUpdate
        return super().selectionCommand(index, event)

    def showEvent(self, event: QShowEvent) -> None:
        """A row that was chosen before the list had its height may be out of sight."""
        super().showEvent(event)
        self.scrollTo(self.currentIndex())

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self.verticalScrollBar().setRange(0, 0)  # so that the wheel goes to the sidebar

    def scrollTo(self, index: Index, hint: QAbstractItemView.ScrollHint = Hint.EnsureVisible) -> None:
        """Opens the fold if the row is behind it. While the keyboard is in the list, the sidebar follows the row."""
        place = self.visualRect(index)
        if place.center().y() > self.height():
            self.fold.setChecked(True)
        if not self.hasFocus():
            return
        for area in self.window().findChildren(QScrollArea):
            page = area.widget()
            if page and page.isAncestorOf(self):
                middle = self.viewport().mapTo(page, place.center())
                area.ensureVisible(middle.x(), middle.y(), 0, place.height())

    def close_fold(self) -> None:
        self.fold.setChecked(False)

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
        self.fit_height()
        for at in range(1, self.columnCount()):
            widest = max(map(self.fontMetrics().horizontalAdvance, {item.text(at) for item in self.rows}))
            self.setColumnWidth(at, widest + 12 if widest else 0)

    def fit_height(self) -> None:
        count = sum(not item.isHidden() for item in self.rows)
        is_long = count > self._max_rows + 1  # the fold takes the room of one row
        self.fold.setVisible(is_long)
        if self.fold.isChecked():
            self.fold.setText(_("Show fewer"))
        else:
            self.fold.setText(_("Show all {count}").format(count=number(count)))
            count = self._max_rows if is_long else count
        self.setFixedHeight(max(count, 1) * self.sizeHintForRow(0) + 2 * self.frameWidth())


def set_check_state(item: QTreeWidgetItem, ticked: bool | None) -> None:
    """None shows no box."""
    state = None
    if ticked is not None:
        state = Check.Checked if ticked else Check.Unchecked
    item.setData(0, Qt.ItemDataRole.CheckStateRole, state)

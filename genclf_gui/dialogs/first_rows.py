"""A table's first rows in a preview, alone or under the roles of their columns.

Cells are fetched as they come into view, so 10,000 columns cost little more than ten.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QColor, QContextMenuEvent, QKeyEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QFrame,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from core.files.preview import KINDS, ROLE_HINTS, ROLES, SHOWN, Attempt, Heading
from core.language import _

from ..widgets.controls import Index, column, configured, row, tip

Data = Qt.ItemDataRole
Align = Qt.AlignmentFlag
LEFT_OUT = ("identifier", "unused")  # the roles that are shown dim
MEASURED = 60  # the first columns are as wide as their texts need, and the others have one width
LONGEST_CELL = 200  # characters
PAD = 6  # pixels
ROOT = QModelIndex()


class CellsModel(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.names: Sequence[str] = ()
        self.headings: Sequence[Heading] = ()  # none in a test or query file
        self.texts = cache(Attempt().cells)
        self._lines: list[int] = []

    def show_attempt(self, attempt: Attempt) -> None:
        self.beginResetModel()
        table = attempt.table
        self.names = () if table is None else table.names
        self.headings = ()
        self.texts = cache(attempt.cells)
        self._lines = [] if table is None else table.lines[:SHOWN].tolist()
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self._lines)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Data.DisplayRole) -> Any:
        if role != Data.DisplayRole:
            return None
        return self.names[section] if orientation == Qt.Orientation.Horizontal else str(self._lines[section])

    def data(self, index: Index, role: int = Data.DisplayRole) -> Any:
        if role == Data.DisplayRole:
            return self.texts(index.column())[index.row()][:LONGEST_CELL]
        if role == Data.TextAlignmentRole:
            return Align.AlignCenter
        if not self.headings:
            return None
        column_role = self.headings[index.column()].role
        if role == Data.BackgroundRole and column_role == "class":
            return QApplication.palette().highlight()
        if role == Data.BackgroundRole and column_role in LEFT_OUT:
            return QApplication.palette().window()
        if role == Data.ForegroundRole and column_role in LEFT_OUT:
            return QApplication.palette().placeholderText()
        return None


class Cells(QTableView):
    def __init__(self) -> None:
        super().__init__()
        configured(self, objectName="cells", accessibleName=_("First rows"), tabKeyNavigation=False, wordWrap=False)
        self.rows = CellsModel(self)
        self.setModel(self.rows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().setHighlightSections(False)
        self.verticalHeader().setDefaultAlignment(Align.AlignCenter)
        self.setCornerButtonEnabled(False)
        self._needed: list[int] = []  # the width of each of the first columns

    def show_attempt(self, attempt: Attempt) -> None:
        self.rows.show_attempt(attempt)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.measure()

    def measure(self) -> None:
        metrics = self.fontMetrics()
        digit = metrics.horizontalAdvance("0")
        self._needed = []
        for j, name in enumerate(self.rows.names[:MEASURED]):
            texts = [name, max(self.rows.texts(j), key=len, default="")[:LONGEST_CELL]]
            if self.rows.headings:
                texts.append(self.rows.headings[j].remark)
            longest = max(map(metrics.horizontalAdvance, texts)) + 2 * PAD + 2
            self._needed.append(min(max(longest, 12 * digit), 36 * digit))
        self.horizontalHeader().setDefaultSectionSize(12 * digit)
        self._spread()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._spread()

    def _spread(self) -> None:
        """The columns share any width that is left over."""
        spare = max(0, self.viewport().width() - sum(self._needed))
        for j, width in enumerate(self._needed):
            self.setColumnWidth(j, width + spare // len(self._needed))


class HeadingsModel(QAbstractTableModel):
    """One row, with a cell for each column's role, type and remark."""

    headings: Sequence[Heading] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 1

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Data.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == Data.DisplayRole:
            return self.headings[section].name
        return None

    def data(self, index: Index, role: int = Data.DisplayRole) -> Any:
        if role not in (Data.AccessibleTextRole, Data.ToolTipRole):
            return None
        heading = self.headings[index.column()]
        parts = [heading.name, _(ROLES[heading.role]), _(KINDS[heading.kind]), heading.remark]
        text = _(", ").join(filter(None, parts))
        return tip(text) if role == Data.ToolTipRole else text


class HeadingDelegate(QStyledItemDelegate):
    """The role as a button whose look tells it from the others, and under it the type and the remark."""

    def __init__(self, view: Headings) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view = self._view
        heading = view.row.headings[index.column()]
        palette = view.palette()
        metrics = view.fontMetrics()
        line = metrics.height()
        cell = view.visualRect(index)
        badge = QRect(cell.left() + PAD, cell.top() + PAD, cell.width() - 2 * PAD, line + PAD)

        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(cell, palette.window())
        if view.hasFocus() and index == view.currentIndex():
            painter.setPen(palette.text().color())
            painter.drawRoundedRect(QRectF(cell).adjusted(2.5, 2.5, -2.5, -1.5), 5, 5)
        self._paint_badge(painter, badge, heading)
        painter.setFont(view.font())
        painter.setPen(palette.placeholderText().color())
        place = QRect(badge.left(), badge.bottom() + 3, badge.width(), line)
        for text in (_(KINDS[heading.kind]), heading.remark):
            painter.drawText(
                place, Align.AlignCenter, metrics.elidedText(text, Qt.TextElideMode.ElideRight, place.width())
            )
            place.translate(0, line)
        painter.restore()

    def _paint_badge(self, painter: QPainter, badge: QRect, heading: Heading) -> None:
        palette = self._view.palette()
        accent = palette.accent().color()
        if heading.role == "class":
            fill = accent
            ink = palette.window().color()
            outline = QPen(accent)
        elif heading.role == "feature":
            fill = palette.base().color()
            ink = palette.text().color()
            outline = QPen(palette.placeholderText().color())
        elif heading.role in LEFT_OUT:
            fill = QColor(Qt.GlobalColor.transparent)
            ink = palette.placeholderText().color()
            outline = QPen(ink, 1, Qt.PenStyle.DotLine)
        else:
            fill = palette.highlight().color()
            ink = palette.text().color()
            outline = QPen(accent)
        painter.setBrush(fill)
        painter.setPen(outline)
        painter.drawRoundedRect(QRectF(badge).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
        font = self._view.font()
        font.setBold(heading.role == "class")
        painter.setFont(font)
        painter.setPen(ink)
        painter.drawText(badge, Align.AlignCenter, _(ROLES[heading.role]) + " ▾")


class Headings(QTableView):
    pressed_column = Signal(int)  # by a click or the space bar
    menu_wanted = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        configured(self, objectName="roles", accessibleName=_("Roles of the columns"), tabKeyNavigation=False)
        self.setAccessibleDescription(_("Left and Right go to a column, and Space changes its role or type."))
        self.row = HeadingsModel(self)
        self.setModel(self.row)
        self.setItemDelegate(HeadingDelegate(self))
        self.setShowGrid(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda index: self.pressed_column.emit(index.column()))
        self.horizontalHeader().sectionClicked.connect(self.pressed_column)

    def show_headings(self, headings: Sequence[Heading]) -> None:
        if len(headings) == len(self.row.headings):  # the focus stays on its column
            self.row.headings = headings
            self.viewport().update()
            self.horizontalHeader().viewport().update()
        else:
            self.row.beginResetModel()
            self.row.headings = headings
            self.row.endResetModel()
        lines = 3 if any(heading.remark for heading in headings) else 2
        self.setRowHeight(0, lines * self.fontMetrics().height() + 3 * PAD)
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + self.rowHeight(0))

    def go_to(self, j: int) -> None:
        self.setCurrentIndex(self.row.index(0, j))
        self.scrollTo(self.currentIndex())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_F2) and self.currentIndex().isValid():
            self.pressed_column.emit(self.currentIndex().column())
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        index = self.indexAt(event.pos()) if by_mouse else self.currentIndex()
        if index.isValid():
            self.menu_wanted.emit(index.column())


class RolesTable(QFrame):
    """The headings stay in place while the rows scroll under them."""

    role_chosen = Signal(int, str)  # a column's position, and a key of ROLES
    kind_chosen = Signal(int, str)

    def __init__(self, cells: Cells) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.asks_for_class = False  # then one click on a column makes it the class
        self.headings = Headings()
        self._cells = cells
        for view in (cells, self.headings):
            view.setFrameShape(QFrame.Shape.NoFrame)
        cells.horizontalHeader().hide()
        cells.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._above = row(self.headings)
        self.setLayout(column(self._above, cells, spacing=0))

        cells.horizontalScrollBar().valueChanged.connect(self.headings.horizontalScrollBar().setValue)
        self.headings.horizontalScrollBar().valueChanged.connect(cells.horizontalScrollBar().setValue)
        cells.horizontalHeader().sectionResized.connect(lambda j, _old, new: self.headings.setColumnWidth(j, new))
        self.headings.horizontalHeader().sectionResized.connect(lambda j, _old, new: cells.setColumnWidth(j, new))
        self.headings.pressed_column.connect(self._press)
        self.headings.menu_wanted.connect(self._show_menu)
        cells.clicked.connect(self._click_cell)

    def show_headings(self, headings: Sequence[Heading]) -> None:
        cells = self._cells
        has_other_columns = [one.name for one in headings] != [one.name for one in self.headings.row.headings]
        cells.rows.headings = headings
        self.headings.show_headings(headings)
        self.headings.setVisible(bool(headings))
        cells.horizontalHeader().setVisible(not headings)

        numbers_width = cells.verticalHeader().sizeHint().width()
        bar_width = self.style().pixelMetric(QStyle.PixelMetric.PM_ScrollBarExtent)
        self._above.setContentsMargins(numbers_width, 0, bar_width, 0)
        self.headings.horizontalHeader().setDefaultSectionSize(cells.horizontalHeader().defaultSectionSize())
        cells.measure()
        for j in range(min(len(headings), MEASURED)):
            self.headings.setColumnWidth(j, cells.columnWidth(j))
        self._lay_out()
        if has_other_columns:
            self.headings.go_to(next((j for j, one in enumerate(headings) if one.role == "class"), 0))
        cells.horizontalScrollBar().setValue(self.headings.horizontalScrollBar().value())
        cells.viewport().update()

    def go_to_name(self, text: str) -> None:
        """Goes to the column of that name, or else to the first whose name has that text."""
        wanted = text.strip().casefold()
        names = [heading.name.casefold() for heading in self.headings.row.headings]
        if wanted in names:
            self.headings.go_to(names.index(wanted))
        elif any(wanted in name for name in names):
            self.headings.go_to(next(j for j, name in enumerate(names) if wanted in name))

    def _lay_out(self) -> None:
        """At once, so that both views know how far they can scroll."""
        self._above.activate()
        self._cells.doItemsLayout()
        self.headings.doItemsLayout()

    def _click_cell(self, index: QModelIndex) -> None:
        if self.asks_for_class:
            self._press(index.column())

    def _press(self, j: int) -> None:
        self.headings.go_to(j)
        if self.asks_for_class:
            self.role_chosen.emit(j, "class")
        else:
            self._show_menu(j)

    def _show_menu(self, j: int) -> None:
        heading = self.headings.row.headings[j]
        menu = QMenu(self, toolTipsVisible=True)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        roles = QActionGroup(menu)
        for role, title in ROLES.items():
            action = QAction(_(title), roles, checkable=True, checked=role == heading.role, toolTip=_(ROLE_HINTS[role]))
            action.triggered.connect(partial(self._choose_role, j, role))
        kinds = QActionGroup(menu)
        for kind, title in KINDS.items():
            action = QAction(_(title), kinds, checkable=True, checked=kind == heading.kind)
            action.triggered.connect(partial(self._choose_kind, j, kind))
        menu.addActions(roles.actions())
        menu.addSeparator()
        menu.addActions(kinds.actions())
        menu.setActiveAction(roles.checkedAction())
        cell = self.headings.visualRect(self.headings.row.index(0, j))
        under_badge = QPoint(cell.left() + PAD, self.fontMetrics().height() + 2 * PAD)
        menu.popup(self.headings.viewport().mapToGlobal(under_badge))

    def _choose_role(self, j: int, role: str, _checked: bool = True) -> None:
        self.role_chosen.emit(j, role)

    def _choose_kind(self, j: int, kind: str, _checked: bool = True) -> None:
        self.kind_chosen.emit(j, kind)

"""A table of results. A click on a heading sorts it, and one on a cell selects the rows that the cell stands for."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QMenu, QTableView, QToolButton

from core.content.elements import Grid, ResultGrid
from core.content.pages import sorted_rows
from core.content.plain import cell_text, cell_value
from core.files.spreadsheet import pasteable
from core.language import N_, _
from core.notices import Notice

from ..context import WindowContext
from ..painting.sprites import icon
from ..theme import DEEPEST_SHADE, Theme
from .clipboard import copy_content
from .controls import Index, add_context_menu, configured, tip

MOST_ROWS = 16  # in sight at once in a panel, which is enough for every model
MANY_CLASSES = 12  # a shaded table of more has smaller type
MEASURED_ROWS = 60
NAMING_COLUMNS = 4  # their headings name the table for a screen reader
LONGEST_HEADING = 18  # characters
NUMERIC_TEXT = re.compile(r"<|[0-9.]+–[0-9.]+%?$")  # a bound such as < 0.001, or an interval
Role = Qt.ItemDataRole
ROOT = QModelIndex()
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class GridModel(QAbstractTableModel):
    """A shaded grid has its first column as the rows' headings, so that it stays in sight."""

    def __init__(self, theme: Theme, parent: QObject) -> None:
        super().__init__(parent)
        self._theme = theme
        self.grid = ResultGrid([], [])
        self.order: list[int] = []
        self.numbered = False  # whether the columns go by the rows' numbers, since their names would not fit
        self.crowded = False  # whether the last column reaches under the Enlarge button

    @property
    def shaded(self) -> bool:
        return self.grid.shades is not None

    @property
    def first_column(self) -> int:
        """Of the grid, among those that are shown as cells."""
        return 1 if self.shaded else 0

    def show_grid(self, grid: ResultGrid, order: list[int]) -> None:
        self.beginResetModel()
        self.grid = grid
        self.order = order
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.grid.header) - self.first_column

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        is_column = orientation == Qt.Orientation.Horizontal
        if role == Role.TextAlignmentRole:
            return self._heading_alignment(section) if is_column else LEFT
        if role not in (Role.DisplayRole, Role.ToolTipRole, Role.AccessibleTextRole):
            return None
        if is_column:
            name = cell_text(self.grid.header[section + self.first_column])
        else:
            name = cell_text(self.grid.rows[self.order[section]][0])
        if role == Role.ToolTipRole:
            return tip(name)
        if role == Role.AccessibleTextRole:
            return name
        if len(name) > LONGEST_HEADING:
            name = name[: LONGEST_HEADING - 1] + "…"
        if self.numbered and section < len(self.order):
            return str(section + 1) if is_column else f"{section + 1}  {name}"
        return name

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        i = self.order[index.row()]
        j = index.column()
        shades = self.grid.shades
        cell = self.grid.rows[i][j + self.first_column]
        if role == Role.DisplayRole:
            return "·" if self.shaded and cell == 0 else cell_text(cell, 3)
        if role == Role.AccessibleTextRole and self.shaded and cell == 0:
            return "0"
        if role == Role.TextAlignmentRole:
            return self._alignment(j)
        if role == Role.ToolTipRole and self.shaded:
            return tip(f"{cell_text(self.grid.rows[i][0])} → {cell_text(self.grid.header[j + 1])}: {cell_text(cell)}")
        if role == Role.ToolTipRole:
            return tip(cell_text(cell))
        if role == Role.BackgroundRole and shades is not None:
            colour = QColor(self._theme.accent if i == j else self._theme.error)
            colour.setAlphaF(DEEPEST_SHADE * shades[i, j])
            return colour
        return None

    def _heading_alignment(self, column: int) -> Qt.AlignmentFlag:
        alignment = self._alignment(column)
        if self.crowded and column == self.columnCount() - 1 and alignment == RIGHT:
            return Qt.AlignmentFlag.AlignCenter
        return alignment

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        if self.shaded:
            return Qt.AlignmentFlag.AlignCenter
        if column == 0:
            return LEFT
        first_cells = [row[column] for row in self.grid.rows[:3]]
        holds_words = all(isinstance(cell, str) and not NUMERIC_TEXT.match(cell) for cell in first_cells)
        return LEFT if holds_words else RIGHT


class GridView(QTableView):
    changed = Signal()  # another table is shown

    def __init__(self, context: WindowContext, fills: bool = False) -> None:
        """If it `fills`, it takes whatever room it is given; otherwise as much height as its rows need."""
        super().__init__()
        configured(self, tabKeyNavigation=False, cornerButtonEnabled=False)
        self._session = context.session
        self._theme = context.theme
        self._fills = fills
        self._model = GridModel(context.theme, self)
        self.setModel(self._model)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setProperty("role", "results")
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setMinimumSectionSize(1)
            header.setHighlightSections(False)
        self.horizontalHeader().setSortIndicatorClearable(True)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.horizontalHeader().sortIndicatorChanged.connect(lambda: self._show(self.grid))
        self.horizontalHeader().sectionPressed.disconnect()
        self.selectionModel().selectionChanged.connect(self._select_rows)
        self._enlarge = configured(
            QToolButton(self), toolTip=_("Enlarge"), accessibleName=_("Enlarge"), visible=not fills
        )
        self._enlarge.setIcon(icon("enlarge", context.theme.muted))
        side = self.fontMetrics().height() + 7
        self._enlarge.setFixedSize(side, side)
        # The headings of a wide table scroll out of sight behind it.
        self._enlarge.setStyleSheet(f"QToolButton:!hover {{ background: {context.theme.window}; border-radius: 0 }}")
        self._enlarge.clicked.connect(lambda: context.stage_wanted.emit(self))
        add_context_menu(self, self._fill_menu)

    def _fill_menu(self, menu: QMenu) -> None:
        if self.selectedIndexes():
            menu.addAction(_("Copy"), lambda: self._copy(self.selectedIndexes()))
        menu.addAction(_("Copy the whole table"), lambda: self._copy([]))
        if not self._fills:
            menu.addAction(self._enlarge.icon(), _("Enlarge"), self._enlarge.click)

    @property
    def grid(self) -> ResultGrid:
        return self._model.grid

    def show_grid(self, grid: ResultGrid) -> None:
        if grid is self.grid:
            return
        if grid.name != self.grid.name or grid.header != self.grid.header:
            self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        shaded = grid.shades is not None
        self.setObjectName(f"{grid.name}-enlarged" if self._fills else grid.name)
        self.setAccessibleName(_(", ").join(map(cell_text, grid.header[:NAMING_COLUMNS])))
        self.setShowGrid(shaded)
        self.setWordWrap(not shaded)
        self.setTextElideMode(Qt.TextElideMode.ElideNone if shaded else Qt.TextElideMode.ElideMiddle)
        self.setFont(self._theme.font(0.85 if shaded and len(grid.rows) > MANY_CLASSES else 1))
        self.verticalHeader().setVisible(shaded)
        self.horizontalHeader().setSortIndicatorShown(grid.sortable)
        self.horizontalHeader().setSectionsClickable(grid.sortable)
        if grid.rows_behind and not shaded:
            self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        else:
            self.setSelectionBehavior(self.SelectionBehavior.SelectItems)
        cursor = Qt.CursorShape.PointingHandCursor if grid.rows_behind else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(cursor)
        self._show(grid)
        self.changed.emit()

    def _show(self, grid: ResultGrid) -> None:
        header = self.horizontalHeader()
        column = header.sortIndicatorSection()
        order = list(range(len(grid.rows)))
        if grid.sortable and 0 <= column < len(grid.header):
            # The first click puts the largest numbers at the top, but names and p-values in ascending order.
            descending = column > 0 and grid.header[column] != "p"
            if header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder:  # the second click
                descending = not descending
            order = sorted_rows(grid, column, descending=descending)
        self._model.show_grid(grid, order)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _arrange(self) -> None:
        """Places the Enlarge button, and sizes the columns, the rows and the table."""
        if not self.grid.header:
            return
        shaded = self._model.shaded
        row_count = len(self.grid.rows)
        scroll_bar = self.verticalScrollBar().sizeHint().width()
        room = self.width()
        if row_count > MOST_ROWS:
            room -= scroll_bar
        self._enlarge.move(0 if shaded else room - self._enlarge.width(), 0)
        self._enlarge.raise_()
        if not (self._fills or shaded):
            room -= self._enlarge.width()

        line = self.fontMetrics().height()
        row_height = line + 6
        rows_in_sight = min(row_count, MOST_ROWS)
        widths = self._shaded_widths(room, row_height) if shaded else self._plain_widths(room, row_height)
        self._model.crowded = not self._fills and room < sum(widths) <= self.width()
        if shaded and self._fills:  # cells as nearly square as the room allows
            tallest = (self.height() - row_height - 4) // rows_in_sight
            row_height = max(line, min(tallest, widths[0]))
        for j, width in enumerate(widths):
            self.setColumnWidth(j, width)
        self.verticalHeader().setDefaultSectionSize(row_height)
        for i in range(min(row_count, MEASURED_ROWS)):
            self.setRowHeight(i, row_height if shaded else self._height_of_name(i, widths[0]) + 6)
        header_height = line + 8
        self.horizontalHeader().setFixedHeight(header_height)
        if self._fills:
            return

        total_width = sum(widths)
        if shaded:
            total_width += self.verticalHeader().width()
        if rows_in_sight < row_count:
            total_width += scroll_bar
        height = header_height + sum(self.rowHeight(i) for i in range(rows_in_sight)) + 1
        if total_width > self.width():
            height += self.horizontalScrollBar().sizeHint().height()
        self.setFixedHeight(height)

    def _height_of_name(self, place: int, width: int) -> int:
        """Of a row's first cell, whose words go on to further lines if its column is narrow."""
        name = cell_text(self.grid.rows[self._model.order[place]][0], 3)
        metrics = self.fontMetrics()
        box = metrics.boundingRect(0, 0, width - 8, 0, Qt.TextFlag.TextWordWrap, name)
        wraps = box.height() > 1.5 * metrics.height()  # one line of Chinese is a little taller, but fits
        return box.height() if wraps else metrics.height()

    def _measure(self, padding: int) -> tuple[list[int], list[int]]:
        """For each column, the width of its heading, and that of its widest cell."""
        text_width = self.fontMetrics().horizontalAdvance
        rows = self.grid.rows[:MEASURED_ROWS]
        headings = []
        cells = []
        for j in range(self._model.first_column, len(self.grid.header)):
            headings.append(text_width(cell_text(self.grid.header[j])[:LONGEST_HEADING]) + padding)
            cells.append(max(text_width(cell_text(row[j], 3)) for row in rows) + padding)
        return headings, cells

    def _plain_widths(self, room: int, row_height: int) -> list[int]:
        """The first column gives way, and wraps, if the table is too wide. Spare room is shared equally."""
        headings, cells = self._measure(padding=10)
        widths = [max(heading, cell) for heading, cell in zip(headings, cells, strict=True)]
        left_for_first = max(room - sum(widths[1:]), 6 * self.fontMetrics().height(), min(self._longest_word(), room))
        widths[0] = min(widths[0], left_for_first)
        spare = max(0, room - sum(widths)) // len(widths)
        return [width + min(spare, 8 * row_height) for width in widths]

    def _longest_word(self) -> int:
        """The width that the first column needs so that no word is cut."""
        words = [word for row in self.grid.rows[:MEASURED_ROWS] for word in cell_text(row[0]).split()]
        return max(map(self.fontMetrics().horizontalAdvance, words), default=0) + 10

    def _shaded_widths(self, room: int, row_height: int) -> list[int]:
        """Equal widths. It also sizes the rows' headings, and numbers the columns if their names would not fit."""
        model = self._model
        text_width = self.fontMetrics().horizontalAdvance
        headings, cells = self._measure(padding=5)
        count = len(headings)
        classes = min(len(self.grid.rows), MEASURED_ROWS)
        names_width = max(*headings[:classes], 16) + 8
        too_wide = names_width + count * max(*headings, *cells) > room
        numbered = count > 2 and too_wide and max(headings) > max(cells) + 4
        if numbered != model.numbered:
            model.numbered = numbered
            model.show_grid(self.grid, model.order)
        heading_width = max(headings)
        if numbered:
            names_width += text_width("00  ")
            heading_width = text_width(str(count)) + 8
        self.verticalHeader().setFixedWidth(names_width)
        share = (room - self.verticalHeader().width() - 2) // count
        width = max(*cells, heading_width, min(share, 6 * row_height))
        widths = [width] * count
        for j in range(classes, count):  # the column of the declined rows keeps its name
            widths[j] = max(width, headings[-1])
        return widths

    def _select_rows(self) -> None:
        model = self._model
        cells = self.selectedIndexes()
        rows_behind = self.grid.rows_behind
        if rows_behind and cells:
            rows = [rows_behind(model.order[cell.row()], cell.column() + model.first_column) for cell in cells]
            self._session.select(np.unique(np.concatenate(rows)))
            wording = N_("Rows selected, on the canvas and in the Data tab: {count}.")
            self._session.show_message(Notice("selected", wording, count=len(self._session.selection)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self._copy(self.selectedIndexes())
        else:
            super().keyPressEvent(event)

    def _copy(self, cells: list[QModelIndex]) -> None:
        """The plain text has every digit. If no cells are given, it copies the whole table."""
        copied = Grid(self.grid.header, [self.grid.rows[i] for i in self._model.order])
        if cells:
            places = sorted({cell.row() for cell in cells})
            columns = sorted({cell.column() + self._model.first_column for cell in cells})
            copied = Grid([], [[copied.rows[i][j] for j in columns] for i in places])
        values = [[cell_value(cell) for cell in row] for row in (copied.header, *copied.rows) if row]
        copy_content(pasteable(values), [] if len(cells) == 1 else [copied])

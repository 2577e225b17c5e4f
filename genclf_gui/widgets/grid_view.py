"""A table of results. A click on a heading sorts it, and one on a cell selects the rows that the cell stands for."""

from __future__ import annotations

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QTableView, QToolButton

from core.content.elements import ResultGrid
from core.content.pages import sorted_rows
from core.content.plain import cell_text, cell_value
from core.files.spreadsheet import pasteable
from core.language import N_, _
from core.notices import Notice

from ..context import WindowContext
from ..painting.sprites import icon
from ..theme import Theme
from .controls import Index, configured, tip

MOST_ROWS = 12  # in sight at once in a panel
MOST_SHADED_ROWS = 15
MEASURED_ROWS = 60
Role = Qt.ItemDataRole
ROOT = QModelIndex()


class GridModel(QAbstractTableModel):
    """A shaded grid has its first column as the rows' headings, so that it stays in sight."""

    def __init__(self, theme: Theme, parent: QObject) -> None:
        super().__init__(parent)
        self._theme = theme
        self.grid = ResultGrid([], [])
        self.order: list[int] = []
        self.numbered = False  # whether the columns go by the rows' numbers, since their names would not fit

    @property
    def first(self) -> int:
        return int(self.grid.shades is not None)

    def show_grid(self, grid: ResultGrid, order: list[int]) -> None:
        self.beginResetModel()
        self.grid, self.order = grid, order
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.grid.header) - self.first

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        if role == Role.TextAlignmentRole:
            return self._alignment(section) if across else Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        name = cell_text(self.grid.header[section + self.first] if across else self.grid.rows[self.order[section]][0])
        if role == Role.ToolTipRole:
            return tip(name)
        name = name if len(name) <= 18 else name[:17] + "…"
        if self.numbered and section < len(self.order):
            return str(section + 1) if across else f"{section + 1}  {name}"
        return name

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        i, j, shades = self.order[index.row()], index.column(), self.grid.shades
        cell = self.grid.rows[i][j + self.first]
        if role == Role.DisplayRole:
            return "·" if shades is not None and cell == 0 else cell_text(cell, 3)
        if role == Role.TextAlignmentRole:
            return self._alignment(j)
        if role == Role.ToolTipRole:
            where = f"{cell_text(self.grid.rows[i][0])} → {cell_text(self.grid.header[j + 1])}: " if self.first else ""
            return tip(where + cell_text(cell))
        if role == Role.BackgroundRole and shades is not None:
            colour = QColor(self._theme.accent if i == j else self._theme.error)
            colour.setAlphaF(0.5 * shades[i, j])
            return colour
        return None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        if self.first:
            return Qt.AlignmentFlag.AlignCenter
        words = column == 0 or all(
            isinstance(cell := row[column], str) and cell[:1] != "<" for row in self.grid.rows[:3]
        )
        return (Qt.AlignmentFlag.AlignLeft if words else Qt.AlignmentFlag.AlignRight) | Qt.AlignmentFlag.AlignVCenter


class GridView(QTableView):
    changed = Signal()  # another table is shown

    def __init__(self, context: WindowContext, fills: bool = False) -> None:
        """If it `fills`, it takes whatever room it is given; otherwise as much height as its rows need."""
        super().__init__()
        configured(self, wordWrap=False, tabKeyNavigation=False, cornerButtonEnabled=False)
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
        self._enlarge.setFixedSize(*[self.fontMetrics().height() + 7] * 2)
        self._enlarge.clicked.connect(lambda: context.stage_wanted.emit(self))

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
        self.setAccessibleName(cell_text(grid.header[0]))
        self.setShowGrid(shaded)
        self.setTextElideMode(Qt.TextElideMode.ElideNone if shaded else Qt.TextElideMode.ElideMiddle)
        self.setFont(self._theme.font(0.85 if shaded and len(grid.rows) > MOST_ROWS else 1))
        self.verticalHeader().setVisible(shaded)
        self.horizontalHeader().setSortIndicatorShown(grid.sortable)
        self.horizontalHeader().setSectionsClickable(grid.sortable)
        by_row = grid.rows_behind and not shaded
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows if by_row else self.SelectionBehavior.SelectItems)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if grid.rows_behind else Qt.CursorShape.ArrowCursor)
        self._show(grid)
        self.changed.emit()

    def _show(self, grid: ResultGrid) -> None:
        header, order = self.horizontalHeader(), list(range(len(grid.rows)))
        if grid.sortable and 0 <= header.sortIndicatorSection() < len(grid.header):
            # The first click puts the largest numbers at the top, and names in their order.
            column, first_click = (
                header.sortIndicatorSection(),
                header.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder,
            )
            order = sorted_rows(grid, column, descending=first_click == (column > 0 and grid.header[column] != "p"))
        self._model.show_grid(grid, order)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _arrange(self) -> None:
        model, metrics, grid = self._model, self.fontMetrics(), self.grid
        if not grid.header:
            return
        scrolls = self.verticalScrollBar().sizeHint().width() if len(grid.rows) > MOST_ROWS else 0
        self._enlarge.move(0 if model.first else self.width() - self._enlarge.width() - scrolls, 0)
        self._enlarge.raise_()
        width = self.width() - (scrolls if self._fills or model.first else scrolls + self._enlarge.width())
        padding = 5 if model.first else 10
        rows, count, height = grid.rows[:MEASURED_ROWS], model.columnCount(), metrics.height() + 6
        heads = [metrics.horizontalAdvance(cell_text(cell)[:18]) + padding for cell in grid.header[model.first :]]
        widths = [
            max(metrics.horizontalAdvance(cell_text(row[j + model.first], 3)) for row in rows) + padding
            for j in range(count)
        ]
        shown = min(len(grid.rows), MOST_SHADED_ROWS if model.first else MOST_ROWS)
        if model.first:
            names = max(*heads[: len(rows)], 16) + 8
            numbered = count > 2 and names + count * max(*heads, *widths) > width and max(heads) > max(widths) + 4
            if numbered != model.numbered:
                model.numbered = numbered
                model.show_grid(grid, model.order)
            self.verticalHeader().setFixedWidth(names + metrics.horizontalAdvance("00  ") * numbered)
            room = (width - self.verticalHeader().width() - 2) // count
            least = max(*widths, *([metrics.horizontalAdvance(str(count)) + 8] if numbered else heads))
            widths = [max(least, min(room, 6 * height))] * count
            widths[len(rows) :] = [max(own, heads[-1]) for own in widths[len(rows) :]]  # the column of the declined
            if self._fills:
                height = max(metrics.height(), min((self.height() - height - 4) // shown, widths[0]))
        else:
            widths = [max(pair) for pair in zip(widths, heads, strict=True)]
            room = width
            widths[0] = max(min(widths[0], room - sum(widths[1:])), min(widths[0], 5 * metrics.height()))
            spare = max(0, room - sum(widths)) // count
            widths = [own + min(spare, 8 * height) for own in widths]
        for j, own in enumerate(widths):
            self.setColumnWidth(j, own)
        self.verticalHeader().setDefaultSectionSize(height)
        self.horizontalHeader().setFixedHeight(metrics.height() + 8)
        if not self._fills:
            side = self.verticalHeader().width() if model.first else 0
            side += self.verticalScrollBar().sizeHint().width() if shown < len(grid.rows) else 0
            scroll = self.horizontalScrollBar().sizeHint().height() if side + sum(widths) > self.width() else 0
            self.setFixedHeight(metrics.height() + 8 + shown * height + scroll + 1)

    def _select_rows(self) -> None:
        model, cells = self._model, self.selectedIndexes()
        if (rows_behind := self.grid.rows_behind) and cells:
            rows = [rows_behind(model.order[cell.row()], cell.column() + model.first) for cell in cells]
            self._session.select(np.unique(np.concatenate(rows)))
            wording = N_("Rows selected, on the canvas and in the Data tab: {count}.")
            self._session.show_message(Notice("selected", wording, count=len(self._session.selection)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Ctrl+C copies the selected cells with every digit; or, if none is selected, the whole table."""
        if not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)
            return
        model, cells = self._model, self.selectedIndexes()
        table = [self.grid.header, *(self.grid.rows[i] for i in model.order)]
        if cells:
            columns = sorted({cell.column() + model.first for cell in cells})
            table = [[table[i + 1][j] for j in columns] for i in sorted({cell.row() for cell in cells})]
        QGuiApplication.clipboard().setText(pasteable([list(map(cell_value, row)) for row in table]))

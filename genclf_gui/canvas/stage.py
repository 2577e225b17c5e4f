"""What takes the canvas's place when a chart or a table is enlarged."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from ..context import WindowContext
from ..widgets.chart_view import ChartView
from ..widgets.controls import action_button, column, configured, row
from ..widgets.grid_view import GridView

Enlargeable = ChartView | GridView


class Stage(QWidget):
    """A chart or a table of a tab, shown large in the canvas's place. It follows the small one in the tab."""

    emptied = Signal()  # what it showed is no longer in its tab

    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self.setObjectName("stage")
        self._source: Enlargeable | None = None
        self._chart = configured(ChartView(context, None), objectName="stage-chart")
        self._grid = GridView(context, fills=True)
        self._chart.setFont(context.theme.font(1.15))
        layout = column(row(action_button(context.actions["leave-stage"]), None), self._chart, self._grid, margin=8)
        for part in (self._chart, self._grid):
            layout.setStretchFactor(part, 1)
        self.setLayout(layout)

    def follow(self, source: Enlargeable | None) -> None:
        if self._source is not None and isValid(self._source):
            self._source.changed.disconnect(self._copy)
            self._source.destroyed.disconnect(self.emptied)
        self._source = source
        if source is not None:
            source.changed.connect(self._copy)
            source.destroyed.connect(self.emptied)
            self._copy()

    def _copy(self) -> None:
        source = self._source
        self._grid.setVisible(isinstance(source, GridView))
        self._chart.show_chart(source.chart if isinstance(source, ChartView) else None)
        if isinstance(source, GridView):
            self._grid.show_grid(source.grid)
        elif self._chart.chart is None:
            self.emptied.emit()

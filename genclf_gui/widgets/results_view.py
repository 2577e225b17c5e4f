"""A page of results: text, tables, charts, and buttons that apply a remedy."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from PySide6.QtWidgets import QWidget

from core.content.charts import Chart
from core.content.elements import ResultGrid
from core.content.pages import Results, as_content
from core.content.plain import plain_text
from core.data.columns import ClassLabel
from core.notices import Remedy

from ..context import WindowContext
from .chart_view import ChartView
from .content_label import ContentLabel
from .controls import column
from .grid_view import GridView
from .remedy_button import RemedyButton


class ResultsView(QWidget):
    """A table or a chart keeps its widget from one result to the next, and so its sorting, or a drag of its mark."""

    def __init__(self, context: WindowContext, name: str) -> None:
        super().__init__()
        self._context = context
        self.setAccessibleName(name)
        self.results: Results = []
        self._layout = column(spacing=5)
        self._widgets: dict[object, QWidget] = {}
        self.setLayout(self._layout)

    def toPlainText(self) -> str:
        return plain_text(as_content(self.results))

    def show_results(self, results: Results, class_labels: Iterable[ClassLabel] = ()) -> None:
        self.results, class_labels = results, tuple(class_labels)
        unused, self._widgets = self._widgets, {}
        pieces: list[Any] = []
        for alone, group in groupby(results, lambda part: isinstance(part, Chart | ResultGrid | Remedy)):
            parts = list(group)
            pieces += parts if alone else [parts]
        for at, piece in enumerate(pieces):
            key = type(piece), piece.title if isinstance(piece, Chart) else getattr(piece, "name", at)
            widget = self._widgets[key] = unused.pop(key) if key in unused else self._made_for(piece)
            if self._layout.indexOf(widget) != at:
                self._layout.insertWidget(at, widget)
            if isinstance(widget, ChartView):
                widget.show_chart(piece)
            elif isinstance(widget, GridView):
                widget.show_grid(piece)
            elif isinstance(widget, RemedyButton):
                widget.show_remedy(piece)
            elif isinstance(widget, ContentLabel):
                widget.resize(self.width(), widget.height())
                widget.show_content(piece, class_labels)
        for widget in unused.values():
            self._layout.removeWidget(widget)
            widget.hide()
            widget.deleteLater()

    def _made_for(self, piece: object) -> QWidget:
        if isinstance(piece, Chart):
            return ChartView(self._context, 290)
        if isinstance(piece, ResultGrid):
            return GridView(self._context)
        if isinstance(piece, Remedy):
            return RemedyButton(self._context)
        return ContentLabel(self._context.theme, self.accessibleName())

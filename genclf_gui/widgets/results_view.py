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

CHART_HEIGHT = 290  # pixels, in a narrow panel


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
        self.results = results
        class_labels = tuple(class_labels)
        unused = self._widgets
        self._widgets = {}
        for at, piece in enumerate(_pieces(results)):
            name = piece.title if isinstance(piece, Chart) else getattr(piece, "name", at)
            key = (type(piece), name)
            widget = unused.pop(key) if key in unused else self._new_widget(piece)
            self._widgets[key] = widget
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

    def _new_widget(self, piece: object) -> QWidget:
        if isinstance(piece, Chart):
            return ChartView(self._context, CHART_HEIGHT)
        if isinstance(piece, ResultGrid):
            return GridView(self._context)
        if isinstance(piece, Remedy):
            return RemedyButton(self._context)
        return ContentLabel(self._context.theme, self.accessibleName())


def _pieces(results: Results) -> list[Any]:
    """What each widget shows: a chart, a table, a remedy, or a list of the elements of text between them."""
    pieces: list[Any] = []
    for stands_alone, parts in groupby(results, lambda part: isinstance(part, Chart | ResultGrid | Remedy)):
        if stands_alone:
            pieces.extend(parts)
        else:
            pieces.append(list(parts))
    return pieces

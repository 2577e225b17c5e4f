"""A page of results: text, tables, charts, and buttons that apply a remedy."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from PySide6.QtWidgets import QWidget

from core.content.charts import Chart
from core.content.elements import FoldedHeading, Heading, ResultGrid
from core.content.pages import Part, Results, as_content
from core.content.plain import plain_text
from core.data.columns import ClassLabel
from core.notices import Remedy

from ..context import WindowContext
from .chart_view import ChartView
from .content_label import ContentLabel
from .controls import FoldButton, column
from .grid_view import GridView
from .remedy_button import RemedyButton

CHART_HEIGHT = 290  # pixels, in a narrow panel


class ResultsView(QWidget):
    """A table or a chart keeps its widget from one result to the next, and so its sorting, or a drag of its mark."""

    def __init__(self, context: WindowContext, name: str, guest: QWidget | None = None) -> None:
        """`guest` is a widget that stands in the page, above its first chart."""
        super().__init__()
        self._guest = guest
        self._context = context
        self.setAccessibleName(name)
        self.results: Results = []
        self._class_labels: tuple[ClassLabel, ...] = ()
        self._open_titles: set[str] = set()
        self._layout = column(spacing=5)
        self._widgets: dict[object, QWidget] = {}
        self.setLayout(self._layout)
        self._place_guest()

    def toPlainText(self) -> str:
        return plain_text(as_content(self.results))

    def show_results(self, results: Results, class_labels: Iterable[ClassLabel] = ()) -> None:
        self.results = results
        self._class_labels = tuple(class_labels)
        unused = self._widgets
        self._widgets = {}
        for at, piece in enumerate(_pieces(self._in_sight(results))):
            key = (type(piece), _name_of(piece, at))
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
                widget.show_content(piece, self._class_labels)
        for widget in unused.values():
            self._layout.removeWidget(widget)
            widget.hide()
            widget.deleteLater()
        self._place_guest()

    def _place_guest(self) -> None:
        if self._guest is None:
            return
        widgets = list(self._widgets.values())
        charts = [at for at, widget in enumerate(widgets) if isinstance(widget, ChartView)]
        self._layout.removeWidget(self._guest)
        self._layout.insertWidget(min(charts, default=len(widgets)), self._guest)

    def _in_sight(self, results: Results) -> Iterator[Part]:
        hidden = False
        for part in results:
            if isinstance(part, Heading):
                hidden = isinstance(part, FoldedHeading) and part.text not in self._open_titles
                yield part
            elif not hidden:
                yield part

    def _toggle_fold(self, title: str) -> None:
        self._open_titles ^= {title}
        self.show_results(self.results, self._class_labels)

    def _new_widget(self, piece: object) -> QWidget:
        if isinstance(piece, FoldedHeading):
            title = piece.text
            button = FoldButton(title, "fold")
            button.setChecked(title in self._open_titles)
            button.toggled.connect(lambda: self._toggle_fold(title))
            return button
        if isinstance(piece, Chart):
            return ChartView(self._context, CHART_HEIGHT)
        if isinstance(piece, ResultGrid):
            return GridView(self._context)
        if isinstance(piece, Remedy):
            return RemedyButton(self._context)
        return ContentLabel(self._context.theme, self.accessibleName())


def _name_of(piece: object, place: int) -> object:
    """What tells a piece from the others of its kind, from one result to the next."""
    if isinstance(piece, Chart) and (piece.panels or piece.heat):  # its title changes with the user's choice
        return place
    if isinstance(piece, Chart):
        return piece.title
    if isinstance(piece, FoldedHeading):
        return piece.text
    return getattr(piece, "name", place)


def _pieces(results: Iterable[Part]) -> list[Any]:
    """What each widget shows: a chart, a table, a remedy, a fold's title, or a list of the text between them."""
    pieces: list[Any] = []
    for stands_alone, parts in groupby(
        results, lambda part: isinstance(part, Chart | ResultGrid | Remedy | FoldedHeading)
    ):
        if stands_alone:
            pieces.extend(parts)
        else:
            pieces.append(list(parts))
    return pieces

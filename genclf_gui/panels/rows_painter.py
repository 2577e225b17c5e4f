"""Paints the table's visible cells in one go. Qt's own way asks the model a dozen questions about each."""

from __future__ import annotations

from PySide6.QtCore import QLine, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPalette, QPen
from PySide6.QtWidgets import QTableView

from core.explanations.pages.rows import PREDICTED

from ..theme import Theme
from .rows_model import RowsModel

PADDING = 4


def paint_rows(painter: QPainter, view: QTableView, model: RowsModel, theme: Theme, exposed: QRect) -> None:
    first, last = view.rowAt(exposed.top()), view.rowAt(exposed.bottom())
    columns = _columns_in(view, exposed)
    if first < 0 or not columns:
        return
    places = range(first, last + 1 if last >= 0 else model.rowCount())
    height, top, right = view.rowHeight(first), view.rowViewportPosition(first), columns[-1][1] + columns[-1][2]
    tops = range(top, top + height * len(places), height)
    palette, selection, metrics = view.palette(), view.selectionModel(), view.fontMetrics()

    inks = [palette.color(QPalette.ColorRole.Text)] * len(places)
    for at, place in enumerate(places) if selection.hasSelection() else ():
        if selection.isSelected(model.index(place, 0)):
            painter.fillRect(0, tops[at], right, height, palette.highlight())
            inks[at] = palette.color(QPalette.ColorRole.HighlightedText)
    painter.setPen(QColor(theme.rule))
    painter.drawLines(
        [QLine(0, y + height - 1, right - 1, y + height - 1) for y in tops]
        + [QLine(left + width - 1, top, left + width - 1, tops.stop - 1) for _column, left, width in columns]
    )

    baseline, error, ink = (height - 1 - metrics.height()) // 2 + metrics.ascent(), QColor(theme.error), None
    for column, left, width in columns:
        room, numbers = width - 2 * PADDING - 1, model.holds_numbers(column)
        for at, (text,) in enumerate(model.texts(places, range(column, column + 1))):
            if (wanted := error if column == PREDICTED and model.is_mistake(first + at) else inks[at]) is not ink:
                painter.setPen(ink := wanted)
            if (length := metrics.horizontalAdvance(text)) > room:
                text, length = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room), room
            painter.drawText(left + PADDING + (room - length) * numbers, tops[at] + baseline, text.replace("\n", " "))
    if view.hasFocus() and view.currentIndex().isValid():
        painter.setPen(QPen(QColor(theme.accent), 1))
        painter.drawRect(view.visualRect(view.currentIndex()).adjusted(0, 0, -1, -1))


def _columns_in(view: QTableView, area: QRect) -> list[tuple[int, int, int]]:
    """From left to right, each column with its left edge and its width."""
    header = view.horizontalHeader()
    first, last = header.visualIndexAt(area.left()), header.visualIndexAt(area.right())
    shown = map(header.logicalIndex, range(first, last + 1 if last >= 0 else header.count()) if first >= 0 else ())
    return [(column, header.sectionViewportPosition(column), header.sectionSize(column)) for column in shown]

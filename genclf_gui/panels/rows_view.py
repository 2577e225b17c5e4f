"""The Data tab's table, in which new rows are typed one after another."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QItemSelectionModel, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QHeaderView, QTableView, QWidget

from core.explanations.pages.rows import CLASS
from core.language import _

from ..theme import Theme
from ..widgets.choice_delegate import ChoiceDelegate
from ..widgets.controls import configured
from .rows_model import RowsModel
from .rows_painter import paint_rows

FEATURES_FIRST = 4  # with more features than this, the class and the prediction would be out of sight after them
SENTENCE = 30  # digits, for the width of a column of sentences
Hint = QAbstractItemDelegate.EndEditHint


class RowsView(QTableView):
    def __init__(self, model: RowsModel, theme: Theme) -> None:
        super().__init__()
        configured(self, objectName="rows", accessibleName=_("Data"), wordWrap=False, tabKeyNavigation=False)
        self._model, self._theme = model, theme
        self.setModel(model)
        self.setItemDelegate(ChoiceDelegate(self))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setCornerButtonEnabled(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        for header in (self.verticalHeader(), self.horizontalHeader()):
            header.setHighlightSections(False)
            header.setSelectionModel(QItemSelectionModel(model, header))  # or it scans the whole selection to paint
        self.horizontalHeader().setSortIndicatorShown(True)
        self.horizontalHeader().setSortIndicatorClearable(True)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.horizontalHeader().sectionPressed.disconnect()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            paint_rows(painter, self, self._model, self._theme, event.rect())

    def arrange_columns(self) -> None:
        headings, features = self._model.rows.headings, self._model.rows.feature_columns
        first = features if len(features) <= FEATURES_FIRST else range(0)
        header, columns = self.horizontalHeader(), self._model.rows.analysis.document.dataset.columns
        for place, column in enumerate([*first, *(column for column in range(len(headings)) if column not in first)]):
            header.moveSection(header.visualIndex(column), place)
        for column, heading in enumerate(headings[:200]):
            usual = "−000.00" if column in features or column == CLASS else "0.00×10⁻⁰⁰"
            if column in features and columns[features.index(column)].sentences:
                usual = "0" * SENTENCE
            widest = max(self.fontMetrics().horizontalAdvance(text) for text in (heading[:24], usual))
            self.setColumnWidth(column, widest + 12)

    @property
    def shown_order(self) -> list[int]:
        """The model's columns, from left to right."""
        return list(map(self.horizontalHeader().logicalIndex, range(self._model.columnCount())))

    def event(self, event: QEvent) -> bool:
        """What is typed here is a value, though elsewhere a digit selects a class and a letter a tool."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            typed = event.text()
            plain = event.modifiers() & ~(Qt.KeyboardModifier.KeypadModifier | Qt.KeyboardModifier.ShiftModifier)
            editing = self.state() == QAbstractItemView.State.EditingState
            if typed and not plain and typed.isprintable() and (editing or typed in "0123456789+-."):
                event.accept()
                return True
        return super().event(event)

    # Typing new rows

    def start_row(self) -> None:
        self._model.start_draft()
        self._edit_draft(self._typing_order[0])

    def finish_row(self) -> None:
        if self._model.draft is not None:
            if editor := self.indexWidget(self.currentIndex()):
                self.commitData(editor)
            if not self._model.refused:
                self._model.add_draft()

    @property
    def _typing_order(self) -> list[int]:
        return [*self._model.rows.feature_columns, CLASS]

    def _edit_draft(self, column: int) -> None:
        index = self._model.index(self._model.listed, column)
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.scrollTo(index)
        self.edit(index)

    def closeEditor(self, editor: QWidget, hint: Hint) -> None:
        model, index = self._model, self.currentIndex()
        if model.draft is None or editor is not self.indexWidget(index) or index.row() < model.listed:
            super().closeEditor(editor, hint)
            return
        onward = hint in (Hint.EditNextItem, Hint.SubmitModelCache)  # Tab or Enter
        if model.refused and hint != Hint.RevertModelCache:
            return  # the text stays, to be corrected
        super().closeEditor(editor, Hint.NoHint)
        order = self._typing_order
        at = order.index(index.column())
        last = len(order) - (1 if hint == Hint.EditNextItem else 2)  # Enter skips the class, which stays as it was
        if hint == Hint.RevertModelCache:
            model.drop_draft()
        elif hint == Hint.EditPreviousItem:
            self._edit_draft(order[max(at - 1, 0)])
        elif onward and at < last and (model.draft or hint == Hint.EditNextItem):
            self._edit_draft(order[at + 1])
        elif model.add_draft() and (onward or index.column() == CLASS):
            self.start_row()

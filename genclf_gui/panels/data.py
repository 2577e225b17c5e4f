"""The rows with their predictions: sorted, edited, and selected together with the canvas."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QSizePolicy

from core.analysis.analysis import Analysis
from core.analysis.evaluation.cross_validation import Evaluation
from core.arrays import Floats, Integers
from core.content.elements import Content, Grid
from core.explanations.pages.rows import AnsweredRows, rows_of_test_file, typicality_of_rows
from core.files.spreadsheet import pasteable
from core.language import N_, _
from core.notices import Notice

from ..context import WindowContext
from ..session.changes import Change
from ..session.workers import PAUSE, Worker
from ..widgets.clipboard import copy_content
from ..widgets.controls import (
    ComboBox,
    action_button,
    add_context_menu,
    boxed,
    check_box,
    column,
    configured,
    label,
    row,
    set_checked,
)
from .data_table import RowsModel, RowsView
from .panel import Panel

NO_ROWS: Integers = np.empty(0, int)
MOST_RUNS = 2000  # Qt is slow with a selection of many separate stretches
MOST_COPIED = 10_000
MOST_COPIED_CELLS = 2_000_000
CELLS_AT_ONCE = 50_000  # more are turned into text in the background
MOST_COLUMNS = 500  # in the tab as a document, which shows only the first of them anyway
EXPORT_ACTIONS = {  # by filter
    "all": "export-answers",
    "mistakes": "export-mistakes",
    "outlying": "export-answers",
    "left-out": "export-answers",
    "selected": "export-selection",
    "test": "export-test-mistakes",
}


class DataPanel(Panel):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._copying = Worker(self.session.workers, self)
        self._testing = Worker(self.session.workers, self)
        self._judging = Worker(self.session.workers, self)
        self._judged: Analysis | None = None  # whose rows' typicality is shown, or is on its way
        self._test_inputs = self.depends_on(Change.ANALYSIS | Change.PENDING)
        self._model = RowsModel(context, self)
        self._table = RowsView(self._model, self.theme)
        self._table.installEventFilter(self)
        add_context_menu(self._table, self._fill_menu)
        self._table.selectionModel().selectionChanged.connect(self._select)
        self._table.horizontalHeader().sortIndicatorChanged.connect(self._sort)
        self._selected: Integers | None = None
        self._headings: list[str] = []
        self._syncing = False  # true while the table is being updated from the session
        buttons = (action_button(context.actions[name]) for name in ("add-row", "delete", "probe-row", "export-panel"))
        self._hint = label(
            _("Tab goes to the next cell, and then to the class. Enter starts the next row, and Esc stops."),
            "quiet",
            wrap=True,
        )
        self._hint.setContentsMargins(8, 4, 8, 0)
        self._hint.hide()
        for signal in (self._model.rowsInserted, self._model.rowsRemoved, self._model.modelReset):
            signal.connect(lambda: self._hint.setVisible(self._model.draft is not None))
        self._filter = ComboBox(_("Rows shown"), self._filters(), self._show_only)
        self._filter.setObjectName("row-filter")
        self._filtered_rows: Integers | None = None  # the rows that pass the filter
        self._applied_filter = "all"  # the filter that they passed
        self._held_out = check_box(_("Held-out predictions"), lambda _on: context.actions["held-out"].trigger())
        self._held_out.setObjectName("held-out-rows")
        self._count = label(role="quiet")
        head = row(self._filter, self._count, self._held_out, margin=6)
        self._source_name = configured(label(role="quiet"), objectName="source-name")
        self._source_name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)  # it may be long
        source = row(*(action_button(context.actions[name]) for name in ("reload", "replace-table")), spacing=2)
        source.insertWidget(0, self._source_name, stretch=1)
        source.setContentsMargins(8, 4, 4, 0)
        self._source = boxed(source)
        buttons_row = row(*buttons, None, margin=4, spacing=2)
        self.setLayout(column(self._source, head, self._table, self._hint, buttons_row, spacing=0))
        self.session.marks_changed.connect(self.refresh_if_visible)
        context.row_wanted.connect(lambda: self._show_only("all"))
        context.row_wanted.connect(self._table.start_row)
        context.mistakes_wanted.connect(self._show_mistakes)
        self.session.typing_wanted.connect(self._table.finish_row)

    def _filters(self) -> dict[str, str]:
        filters = {"all": _("All rows"), "mistakes": _("Mistakes"), "selected": _("Selected rows")}
        model = self.session.analysis.model
        if model and model.has_typicality:
            filters["outlying"] = _("Outlying rows")
        if len(self.session.document.dataset.left_out.rows):
            filters["left-out"] = _("Rows left out")
        test = self.session.document.test
        if test is not None:
            filters["test"] = _("Mistakes in {name}").format(name=test.source or _("the test file"))
        return filters

    def _offer_filters(self) -> None:
        filters = self._filters()
        chosen = self._filter.value
        self._filter.set_options(filters)
        self._filter.show_value(chosen if chosen in filters else "all")

    @property
    def _lists_test_file(self) -> bool:
        """Its rows are not the dataset's, so they are neither edited nor selected on the canvas."""
        return bool(self._filter.value == "test")

    def _fill_menu(self, menu: QMenu) -> None:
        actions = self.context.actions
        if len(self.session.selection):
            menu.addAction(_("Copy"), self._copy_selection)
        menu.addActions([actions["probe-row"], actions["export-selection"]])
        menu.addSeparator()
        menu.addActions([actions["select-all"], actions["add-row"], actions["delete"]])
        menu.addActions([actions["leave-out"], actions["take-back"]])

    def clear(self) -> None:
        self._filter.show_value("all")

    @property
    def exported_by(self) -> str:
        return EXPORT_ACTIONS[self._filter.value]

    def content(self) -> Content:
        """The first 100 rows, and the last."""
        rows = self._model.rows
        places = np.arange(self._model.listed)
        if len(places) > 100:
            places = np.append(places[:100], places[-1])
        shown = self._model.rows_at(places)
        columns = range(min(len(rows.headings), MOST_COLUMNS))
        return [Grid(rows.titles[:MOST_COLUMNS], rows.texts(shown, columns, exact=False))]

    def refresh(self) -> None:
        session = self.session
        model = self._model
        self._syncing = True
        self._source.setVisible(session.document.has_table)
        if session.document.has_table:
            self._source_name.setText(session.document.dataset.source)
        self._offer_filters()
        set_checked(self._held_out, session.view.held_out)
        self._held_out.setEnabled(self.context.actions["held-out"].isEnabled())
        self._held_out.setVisible(not self._lists_test_file)
        model.editable = not self._lists_test_file
        if self._lists_test_file:
            self._show_test_rows()
        else:
            self._show_training_rows()
        self._ask_for_typicality()
        self._apply_filter()
        if model.rows.headings != self._headings:
            self._headings = model.rows.headings
            self._selected = None
            self._table.arrange_columns()
        if self._selected is not session.selection:
            self._show_selection()
        self._syncing = False

    def _show_training_rows(self) -> None:
        session = self.session
        model = self._model
        self._testing.drop()
        self._test_inputs.invalidate()
        ready = not (session.pending or session.document.unanswered) and session.scene.has_predictions
        predictions = session.scene.predictions if ready else None
        if model.rows.analysis is not session.analysis or model.rows.predictions is not predictions:
            if len(model.rows) != len(session.document.dataset):
                self._selected = None
            typicality = model.rows.typicality if model.rows.analysis is session.analysis else None
            model.show_rows(AnsweredRows(session.analysis, predictions, typicality))
            if model.order is None:
                self._sort()

    def _show_test_rows(self) -> None:
        if not self._test_inputs.take_changes():
            return
        session = self.session
        analysis = session.analysis
        scheme = replace(session.view.scheme, kind="test")
        rows = rows_of_test_file(analysis)
        self._testing.drop()
        self._model.show_rows(rows)

        def show(evaluation: Evaluation) -> None:
            self._model.show_rows(replace(self._model.rows, predictions=evaluation.predictions))
            self.refresh_if_visible()

        if analysis.decides and not session.pending and not session.document.unanswered:
            self._testing.start(_("Evaluating"), lambda: analysis.evaluation(scheme), show, session.show_message)

    def _ask_for_typicality(self) -> None:
        rows = self._model.rows
        if rows.analysis is self._judged:
            return
        self._judging.drop()
        self._judged = None
        if not rows.has_typicality or self.session.pending:
            return
        self._judged = rows.analysis
        training = not self._lists_test_file

        def show(typicality: Floats) -> None:
            if self._model.rows.analysis is not rows.analysis:
                return
            self._model.show_rows(replace(self._model.rows, typicality=typicality))
            if self._table.horizontalHeader().sortIndicatorSection() in (rows.typicality_column, rows.note_column):
                self._sort()
            self.refresh_if_visible()

        work = partial(typicality_of_rows, rows.analysis, training)
        self._judging.start(_("Looking for outlying rows"), work, show, self.session.show_message, PAUSE)

    def refresh_if_visible(self) -> None:
        if self._judging.job and not self.isVisibleTo(self.window()):
            self._judging.drop()
            self._judged = None
        super().refresh_if_visible()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_key_press = event.type() == QEvent.Type.KeyPress
        if is_key_press and isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Copy):
            self._copy_selection()
            return True
        return False

    def _copy_selection(self) -> None:
        rows = self._model.rows
        if self._lists_test_file:
            places = self._selected_places()
        else:
            places = self._model.places_of(self.session.selection)
        selected = self._model.rows_at(places)
        most_rows = max(1, min(MOST_COPIED, MOST_COPIED_CELLS // len(rows.headings)))
        copied = selected[:most_rows]
        order = self._table.shown_order

        def as_table() -> tuple[str, Grid]:
            lines = [rows.headings, *rows.texts(copied, range(len(rows.headings)), exact=True)]
            cells = [[line[at] for at in order] for line in lines]
            return pasteable(cells), Grid(cells[0], cells[1:])

        def put_on_clipboard(table: tuple[str, Grid]) -> None:
            text, grid = table
            copy_content(text, [grid])
            if len(copied) < len(selected):
                wording = N_("Only the first {count} rows were copied. Export the tab to get them all.")
                self.session.show_message(Notice("cut-short", wording, count=len(copied)))

        if len(copied) * len(rows.headings) <= CELLS_AT_ONCE:
            self._copying.drop()
            put_on_clipboard(as_table())
        else:
            self._copying.start(_("Copying"), as_table, put_on_clipboard, self.session.show_refusal)

    def _show_selection(self) -> None:
        self._selected = self.session.selection
        if self._lists_test_file:
            return
        selection = QItemSelection()
        places = self._model.places_of(self._selected)
        if len(places):
            breaks = np.flatnonzero(np.diff(places) > 1)[:MOST_RUNS] + 1
            last_column = self._model.columnCount() - 1
            for run in np.split(places, breaks)[:MOST_RUNS]:
                selection.select(self._model.index(int(run[0]), 0), self._model.index(int(run[-1]), last_column))
        self._table.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if len(places):
            leftmost_column = max(0, self._table.columnAt(0))
            self._table.scrollTo(self._model.index(int(places[0]), leftmost_column))

    def _select(self) -> None:
        if self._syncing or self._lists_test_file:
            return
        self._selected = self._model.rows_at(self._selected_places())
        self.session.select(self._selected)

    def _selected_places(self) -> Integers:
        selection = self._table.selectionModel().selection()
        runs = [NO_ROWS]
        for at in range(selection.count()):
            run = selection.at(at)
            runs.append(np.arange(run.top(), run.bottom() + 1))
        places = np.unique(np.concatenate(runs))
        return places[places < self._model.listed]  # a draft is no row yet

    def _show_mistakes(self) -> None:
        """Those that the Evaluate tab counts."""
        self._offer_filters()
        self._show_only("test" if self.session.view.scheme.kind == "test" else "mistakes")

    def _show_only(self, kind: str) -> None:
        self._filter.show_value(kind)
        if self._lists_test_file:
            self._model.drop_draft()
            self.session.select(NO_ROWS)  # or Delete would remove rows that are not in the list
        self.refresh_if_visible()

    def _rows_passing_filter(self) -> Integers | None:
        """None for all rows."""
        if self._filter.value in ("mistakes", "test"):
            predictions = self._model.rows.predictions
            return predictions.wrong if predictions else NO_ROWS
        if self._filter.value == "outlying":
            return self._model.rows.outlying
        if self._filter.value == "left-out":
            return self.session.document.dataset.left_out.rows
        if self._filter.value == "selected":
            selected_here = self._applied_filter == "selected" and self._selected is self.session.selection
            if selected_here and self._filtered_rows is not None:
                return self._filtered_rows  # selecting among the listed rows does not shorten the list
            return self.session.selection
        return None

    @property
    def _is_list_pending(self) -> bool:
        if self._filter.value == "outlying":
            return self._model.rows.typicality is None
        return self._lists_test_file and self._model.rows.predictions is None

    def _apply_filter(self) -> None:
        only = self._rows_passing_filter()
        if only is None:
            self._count.setText("")
        elif self._is_list_pending:
            self._count.setText("…")
        else:
            self._count.setText(_("{count} of {rows}").format(count=len(only), rows=len(self._model.rows)))
        self._applied_filter = self._filter.value
        if only is not self._filtered_rows or (only is not None and self._model.order is None):
            self._filtered_rows = only
            self._model.show_order(only)
            self._selected = None
            self._sort()

    def _sort(self) -> None:
        header = self._table.horizontalHeader()
        rows = self._model.rows
        only = self._filtered_rows
        at = header.sortIndicatorSection()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder

        def order() -> Integers:
            every = rows.order(at, descending)
            return every if only is None else every[np.isin(every, only)]

        if 0 <= at < len(rows.headings):
            self.run_in_background(_("Sorting"), order, self._show_order, delay=0)
        elif self._model.order is not only:
            self.cancel_background()
            self._show_order(only)

    def _show_order(self, order: Integers | None) -> None:
        self._model.show_order(order)
        self._syncing = True
        self._show_selection()
        self._syncing = False

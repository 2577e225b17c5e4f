"""What every preview of a table has: the choices about reading it, its first rows, and the notices."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtWidgets import QAbstractItemView, QProgressBar, QTableWidget, QTableWidgetItem, QWidget

from core.files.tables.preview import SHOWN, Attempt
from core.files.tables.table import Reading
from core.language import _
from core.notices import Notice

from ..widgets.controls import column, configured, enable_unless, label, scrolling
from ..workers import Worker, WorkerPool
from .dialog import FormDialog
from .reading_controls import ReadingControls

MOST_COLUMNS = 60  # of the cells that are shown
Outcome = TypeVar("Outcome", bound=Attempt)


class ReadingDialog(FormDialog, Generic[Outcome]):
    """The table is read again, off the window's thread, whenever a choice changes."""

    outcome_type: type[Outcome]

    def __init__(
        self,
        parent: QWidget,
        workers: WorkerPool,
        title: str,
        verb: str,
        controls: ReadingControls,
        attempt: Callable[[Reading], Outcome],
    ) -> None:
        super().__init__(parent, title, verb)
        self.outcome = self.outcome_type()
        self.controls = controls
        self._attempt = attempt
        self._worker = Worker(workers, self)
        controls.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 38)
        controls.changed.connect(self.start)
        self.cells = configured(QTableWidget(), accessibleName=_("First rows"), tabKeyNavigation=False, wordWrap=False)
        self.cells.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.cells.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self._notices = label(wrap=True)
        self._progress = configured(QProgressBar(), textVisible=False, maximumHeight=6)
        notices = scrolling(column(self._notices, None), _("Notices"))
        notices.setFixedHeight(4 * self.fontMetrics().height() + 4)
        self.footer = self._progress, notices
        workers.progressed.connect(self._show_progress)
        self.finished.connect(self._worker.drop)

    def show_outcome(self) -> None:
        self.set_problem(self.outcome.problem.message if self.outcome.problem else "")

    def start(self) -> None:
        enable_unless(self.confirm, _("Reading…"))
        self._notices.setText(_("Reading…"))
        self.problem.clear()
        self._worker.start(_("Reading"), partial(self._attempt, self.controls.reading), self._on_read, self._on_failed)

    def set_problem(self, reason: str) -> None:
        """Shows the reason and disables the confirm button; "" enables it."""
        self.problem.setText(reason)
        enable_unless(self.confirm, reason)

    def _show_progress(self) -> None:
        job = self._worker.job
        self._progress.setVisible(job is not None)
        self._progress.setValue(round(100 * job.fraction) if job else 0)

    def _on_failed(self, notice: Notice) -> None:
        self._on_read(self.outcome_type(problem=notice))

    def _on_read(self, outcome: Outcome) -> None:
        self.outcome = outcome
        table = outcome.table
        self.controls.show_table(table, outcome.label)
        if outcome.problem:
            self.controls.point_at(outcome.problem)
        names = table.names[:MOST_COLUMNS] if table is not None else ()
        self.cells.setColumnCount(len(names))
        self.cells.setRowCount(0 if table is None else min(len(table), SHOWN))
        self.cells.setHorizontalHeaderLabels(names)
        self.cells.setVerticalHeaderLabels([] if table is None else [str(n) for n in table.lines[:SHOWN].tolist()])
        for j in range(len(names)):
            for at, text in enumerate(outcome.cells(j)):
                self.cells.setItem(at, j, QTableWidgetItem(text[:40]))
        self.cells.resizeColumnsToContents()
        self._notices.setText("\n".join([outcome.summary, *(notice.message for notice in outcome.notices)]))
        self.show_outcome()

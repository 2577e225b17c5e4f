"""The choices about reading a table. Each shows the detected value until the user changes it."""

from __future__ import annotations

import csv
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QFormLayout, QProgressBar, QTableWidget, QTableWidgetItem, QWidget

from core.files.preview import SHOWN, Attempt
from core.files.tables.reading import SEPARATORS, Reading
from core.files.tables.table import Table
from core.language import _
from core.notices import Notice

from ..session.workers import Worker, WorkerPool
from ..widgets.controls import (
    ComboBox,
    Field,
    IntegerBox,
    button,
    check_box,
    column,
    configured,
    enable_unless,
    label,
    scrolling,
    set_checked,
)
from .dialog import FormDialog, choose_file

ENCODINGS = ("utf-8", "utf-16", "gb18030", "cp1252", "big5", "shift_jis", "euc-kr", "cp1250", "cp1251", "mac-roman")
QUESTIONS = {"class-spellings": "keep_case", "ambiguous-number": "decimal"}  # by a refusal's code, the choice it needs


class ReadingControls(QWidget):
    changed = Signal()

    def __init__(self, reading: Reading, classes: bool = True, labels: bool = True) -> None:
        """Without `classes`, the choices about the class column are left out; without `labels`, a file of classes."""
        super().__init__()
        self.reading = reading
        self.folder = Path()  # where a file of classes is looked for
        spellings = {None: _("automatic"), False: _("merge “a” and “A”"), True: _("keep “a” and “A” apart")}
        self._choices = {
            name: ComboBox(title, options, partial(self.set, name))
            for name, title, options in (
                ("label", _("Class column"), {}),
                ("sheet", _("Sheet"), {}),
                ("encoding", _("Encoding"), {}),
                ("separator", _("Separator"), {mark: _(name) for name, mark in SEPARATORS.items()}),
                ("decimal", _("Decimal mark"), {None: _("automatic"), ".": _("point: 1.5"), ",": _("comma: 1,5")}),
                ("keep_case", _("Spellings"), spellings),
            )
        }
        self._skip = IntegerBox(_("Lines to skip"), 0, 10_000, 0, partial(self.set, "skip"))
        self._missing = Field(_("Missing values"), self._set_missing)
        self._header = check_box(_("The first row names the columns"), partial(self.set, "header"))
        self._not_missing = Field(_("Not missing"), self._set_not_missing)
        self._not_missing.setToolTip(_("Numbers such as -999 that are real values, not codes for a gap"))
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        fields = {**self._choices, "skip": self._skip, "missing": self._missing, "not_missing": self._not_missing}
        for name, widget in fields.items():
            widget.setObjectName(name)
            self._form.addRow(widget.accessibleName(), widget)
        self._labels = button("", self._choose_labels)
        self._labels.setObjectName("labels")
        self._form.insertRow(1, self._labels)
        self._form.setRowVisible(self._labels, labels)
        self._form.addRow(self._header)
        for name in ("label", "keep_case"):
            self._form.setRowVisible(self._choices[name], classes)
        self.show_table(None, None)

    def set(self, name: str, value: Any) -> None:
        if name == "sheet":
            self.reading = replace(self.reading, skip=None, header=None)
        if name == "encoding":  # the columns stay where they are, but their names may change
            label = self.reading.label and str(self._choices["label"].currentIndex() + 1)
            types = {column: kind for column, kind in self.reading.types.items() if column.isascii()}
            self.reading = replace(self.reading, label=label, types=types)
        elif name in ("sheet", "separator", "skip", "header", "labels"):
            self.reading = replace(self.reading, label=None, types={})
        self.reading = replace(self.reading, **{name: value})
        self.changed.emit()

    def show_table(self, table: Table | None, label: str | None) -> None:
        shown = table.reading if table is not None else self.reading
        choices = self._choices
        encodings = (*ENCODINGS, shown.encoding) if shown.encoding else ENCODINGS
        choices["encoding"].set_options({name: name for name in encodings})
        if table is not None:
            choices["label"].set_options({name: name for name in table.names})
            choices["sheet"].set_options({name: name for name in table.sheets})
        for name, choice in choices.items():
            choice.show_value(label if name == "label" else getattr(shown, name))
        self._form.setRowVisible(choices["sheet"], choices["sheet"].count() > 0)
        for name in ("encoding", "separator"):
            self._form.setRowVisible(choices[name], not choices["sheet"].count())
        self._labels.setText(_("Classes from another file…"))
        if self.reading.labels:
            name = self.fontMetrics().elidedText(Path(self.reading.labels).name, Qt.TextElideMode.ElideMiddle, 110)
            self._labels.setText(_("Stop using {name}").format(name=name.replace("&", "&&")))
        choices["label"].setEnabled(not self.reading.labels)
        self._skip.show_value(shown.skip or 0)
        self._missing.show_text(", ".join(shown.missing))
        set_checked(self._header, shown.header is not False)
        self._not_missing.show_text(", ".join(shown.not_missing))

    def point_at(self, failure: Notice) -> None:
        """Gives the focus to the choice that answers the reader's question, if there is one."""
        if failure.code in QUESTIONS:
            self._choices[QUESTIONS[failure.code]].setFocus()

    def _choose_labels(self) -> None:
        if self.reading.labels:
            self.set("labels", None)
        else:
            choose_file(self, _("Choose the file of classes"), self.folder, lambda path: self.set("labels", str(path)))

    def _set_missing(self, text: str) -> None:
        missing = _listed(text)
        not_missing = tuple(word for word in self.reading.not_missing if word not in missing)
        self.reading = replace(self.reading, not_missing=not_missing)
        self.set("missing", missing)

    def _set_not_missing(self, text: str) -> None:
        not_missing = _listed(text)
        missing = tuple(word for word in self.reading.missing if word not in not_missing)
        self.reading = replace(self.reading, missing=missing)
        self.set("not_missing", not_missing)


def _listed(text: str) -> tuple[str, ...]:
    words = next(csv.reader([text.replace("，", ",")], skipinitialspace=True), [])
    return tuple(word.strip() for word in words if word.strip())


# What every preview of a table has: the choices about reading it, its first rows, and the notices.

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
        self.set_error(self.outcome.failure.message if self.outcome.failure else "")

    def start(self) -> None:
        enable_unless(self.confirm, _("Reading…"))
        self._notices.setText(_("Reading…"))
        self.error_label.clear()
        self._worker.start(_("Reading"), partial(self._attempt, self.controls.reading), self._on_read, self._on_failed)

    def set_error(self, reason: str) -> None:
        """Shows the reason and disables the confirm button; "" enables it."""
        self.error_label.setText(reason)
        enable_unless(self.confirm, reason)

    def _show_progress(self) -> None:
        job = self._worker.job
        self._progress.setVisible(job is not None)
        self._progress.setValue(round(100 * job.fraction) if job else 0)

    def _on_failed(self, notice: Notice) -> None:
        self._on_read(self.outcome_type(failure=notice))

    def _on_read(self, outcome: Outcome) -> None:
        self.outcome = outcome
        table = outcome.table
        self.controls.show_table(table, outcome.label)
        if outcome.failure:
            self.controls.point_at(outcome.failure)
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

"""What every preview of a table has: the choices about reading it, its first rows, and the notices."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QAbstractItemView,
    QCheckBox,
    QFormLayout,
    QProgressBar,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from core.files.options import FileOption, name_list
from core.files.preview import SHOWN, Attempt
from core.files.tables.reading import READING_OPTIONS, Reading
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
# By a refusal's code, the choice that it needs
QUESTIONS = {"class-spellings": "keep_case", "ambiguous-number": "decimal", "encoding": "encoding"}
MOST_COLUMNS = 60  # of the cells that are shown
Outcome = TypeVar("Outcome", bound=Attempt)


class ReadingControls(QWidget):
    """Each choice shows the detected value until the user changes it."""

    changed = Signal()

    def __init__(self, reading: Reading, classes: bool = True, labels: bool = True) -> None:
        """Without `classes`, the choices about the class column are left out; without `labels`, a file of classes."""
        super().__init__()
        self.reading = reading
        self.folder = Path()  # where a file of classes is looked for
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._choices: dict[str, ComboBox] = {}  # each control, by the name of its option
        self._integers: dict[str, IntegerBox] = {}
        self._lists: dict[str, Field] = {}
        self._switches: dict[str, QCheckBox] = {}
        for option in READING_OPTIONS:
            if option.title:
                self._make_control(option)
        self._choices = {"label": self._choices["label"], **self._choices}  # the class column comes first
        for name, widget in {**self._choices, **self._integers, **self._lists}.items():
            widget.setObjectName(name)
            self._form.addRow(widget.accessibleName(), widget)
        self._labels = button("", self._choose_labels)
        self._labels.setObjectName("labels")
        self._form.insertRow(1, self._labels)
        self._form.setRowVisible(self._labels, labels)
        for switch in self._switches.values():
            self._form.addRow(switch)
        for name in ("label", "keep_case"):
            self._form.setRowVisible(self._choices[name], classes)
        self.show_table(None, None)

    def _make_control(self, option: FileOption) -> None:
        name = option.name
        title = _(option.title)
        if option.takes == "integer":
            self._integers[name] = IntegerBox(title, 0, 10_000, 0, partial(self.set, name))
        elif option.takes == "names":
            self._lists[name] = Field(title, partial(self._set_list, name))
            self._lists[name].setToolTip(_(option.hint) if option.hint else "")
        elif option.takes == "yes or no":
            self._switches[name] = check_box(title, partial(self.set, name))
        else:
            menu = {value: _(text) for value, text in option.menu.items()}
            self._choices[name] = ComboBox(title, menu, partial(self.set, name))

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
        for name, box in self._integers.items():
            box.show_value(getattr(shown, name) or 0)
        for name, field in self._lists.items():
            field.show_text(", ".join(getattr(shown, name)))
        for name, switch in self._switches.items():
            set_checked(switch, getattr(shown, name) is not False)

    def point_at(self, failure: Notice) -> None:
        """Gives the focus to the choice that answers the reader's question, if there is one."""
        if failure.code in QUESTIONS:
            self._choices[QUESTIONS[failure.code]].setFocus()

    def _choose_labels(self) -> None:
        if self.reading.labels:
            self.set("labels", None)
        else:
            choose_file(self, _("Choose the file of classes"), self.folder, lambda path: self.set("labels", str(path)))

    def _set_list(self, name: str, text: str) -> None:
        words = name_list(text.replace("，", ","))
        if name == "missing":  # a word is in only one of these two lists
            others = tuple(word for word in self.reading.not_missing if word not in words)
            self.reading = replace(self.reading, not_missing=others)
        elif name == "not_missing":
            others = tuple(word for word in self.reading.missing if word not in words)
            self.reading = replace(self.reading, missing=others)
        self.set(name, words)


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
        controls.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 41)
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
        names: Sequence[str] = []
        line_numbers = []
        if table is not None:
            names = table.names[:MOST_COLUMNS]
            line_numbers = [str(line) for line in table.lines[:SHOWN].tolist()]
        self.cells.setColumnCount(len(names))
        self.cells.setRowCount(0 if table is None else min(len(table), SHOWN))
        self.cells.setHorizontalHeaderLabels(names)
        self.cells.setVerticalHeaderLabels(line_numbers)
        for j in range(len(names)):
            for at, text in enumerate(outcome.cells(j)):
                self.cells.setItem(at, j, QTableWidgetItem(text[:40]))
        self.cells.resizeColumnsToContents()
        self._notices.setText("\n".join([outcome.summary, *(notice.message for notice in outcome.notices)]))
        self.show_outcome()

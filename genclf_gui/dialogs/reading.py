"""What every preview of a table has: the choices about reading it, its first rows, and the notices."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLayout, QProgressBar, QSizePolicy, QWidget

from core.files.options import FileOption, name_list
from core.files.preview import Attempt
from core.files.tables.reading import READING_OPTIONS, Reading, is_file_name
from core.language import _
from core.notices import Notice

from ..session.workers import Worker, WorkerPool
from ..widgets.controls import (
    ComboBox,
    Field,
    FoldButton,
    IntegerBox,
    announce,
    boxed,
    button,
    check_box,
    column,
    configured,
    enable_unless,
    label,
    row,
    scrolling,
    set_checked,
    tip,
)
from .dialog import FormDialog, choose_file
from .first_rows import Cells

ENCODINGS = ("utf-8", "utf-16", "gb18030", "cp1252", "big5", "shift_jis", "euc-kr", "cp1250", "cp1251", "mac-roman")
# By a refusal's code, the choice that it needs
QUESTIONS = {
    "class-spellings": "keep_case",
    "ambiguous-number": "decimal",
    "encoding": "encoding",
    "one-column": "separator",
    "ragged-row": "separator",
    "stray-text": "missing",
    "several-arrays": "array",
    "several-tables": "sheet",
    "picture-size": "picture",
}
PARTS = ("sheet", "array", "picture")  # these say what the table is, and are never folded away
ACROSS = 3  # choices in a row of the fold
MOST_NOTICE_LINES = 4  # more of them scroll
Outcome = TypeVar("Outcome", bound=Attempt)


class ReadingControls(QWidget):
    """A fold of choices, each of which shows the detected value until the user changes it."""

    changed = Signal()

    def __init__(self, reading: Reading, classes: bool = True, labels: bool = True) -> None:
        """Without `classes`, the choices about the classes are left out; without `labels`, a file of classes."""
        super().__init__()
        self.reading = reading
        self.folder = Path()  # where a file of classes is looked for
        self._attempt = Attempt()
        self._left_out = set() if classes else {"keep_case"}
        self._choices: dict[str, ComboBox] = {}  # each control, by the name of its option
        self._integers: dict[str, IntegerBox] = {}
        self._lists: dict[str, Field] = {}
        self._switches: dict[str, QCheckBox] = {}
        for option in READING_OPTIONS:
            if option.title:
                self._make_control(option)
        self._controls: dict[str, QWidget] = {**self._choices, **self._integers, **self._lists, **self._switches}
        self._titles = {name: label(control.accessibleName()) for name, control in self._controls.items()}
        for name, control in self._controls.items():
            control.setObjectName(name)

        self.parts = row()  # the dialog puts it above the table
        for name in PARTS:
            self._choices[name].setMinimumContentsLength(18)
            self._choices[name].setPlaceholderText(_("Choose one"))
            self._choices[name].setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
            self.parts.addWidget(self._titles[name])
            self.parts.addWidget(self._choices[name])
        self._grid = QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._folded = [name for name in self._controls if name not in PARTS]
        self._placed: list[str] = []
        self._panel = boxed(self._grid)
        self._panel.hide()
        for name in self._folded:
            self._titles[name].setParent(self._panel)
            self._controls[name].setParent(self._panel)
        self._fold = FoldButton(_("Reading options"), "reading-options")
        self._fold.toggled.connect(self._panel.setVisible)
        self._described = label(role="quiet")
        self._described.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._labels = configured(button("", self._choose_labels), objectName="labels")
        heading = row(self._fold, self._described, self._labels, spacing=12)
        heading.setStretchFactor(self._described, 1)
        self.setLayout(column(heading, self._panel))
        self._labels.setVisible(labels)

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
        self.read_as(self._attempt.reading_with(self.reading, name, value))

    def read_as(self, reading: Reading) -> None:
        self.reading = reading
        self.changed.emit()

    def show_attempt(self, attempt: Attempt) -> None:
        self._attempt = attempt
        table = attempt.table
        shown = table.reading if table is not None else self.reading
        choices = self._choices
        encodings = (*ENCODINGS, shown.encoding) if shown.encoding else ENCODINGS
        choices["encoding"].set_options({name: name for name in encodings})
        if table is not None or attempt.sheets:
            choices["sheet"].set_options({name: name for name in attempt.sheets})
            title = _("Table") if attempt.sheets and all(map(is_file_name, attempt.sheets)) else _("Sheet")
            self._titles["sheet"].setText(title)
            choices["sheet"].setAccessibleName(title)
        if attempt.arrays:
            choices["array"].set_options({name: name for name in attempt.arrays})
        for name, choice in choices.items():
            choice.show_value(getattr(shown, name))
        choices["picture"].set_options(attempt.shapes)
        choices["picture"].show_value(attempt.shape)
        for name, box in self._integers.items():
            box.show_value(getattr(shown, name) or 0)
        for name, field in self._lists.items():
            field.show_text(", ".join(getattr(shown, name)))
        for name, switch in self._switches.items():
            set_checked(switch, getattr(shown, name) is not False)

        self._labels.setText(_("Classes from another file…"))
        if self.reading.labels:
            name = self.fontMetrics().elidedText(Path(self.reading.labels).name, Qt.TextElideMode.ElideMiddle, 160)
            self._labels.setText(_("Stop using {name}").format(name=name.replace("&", "&&")))
        hidden = self._left_out | attempt.idle_options
        self._described.setText("" if table is None or "header" in hidden else shown.described())
        for name in PARTS:
            self._show_control(name, choices[name].count() > 0)
        self._place([name for name in self._folded if name not in hidden])

    def _show_control(self, name: str, visible: bool) -> None:
        self._controls[name].setVisible(visible)
        self._titles[name].setVisible(visible and name not in self._switches)  # a check box has its own

    def _place(self, names: list[str]) -> None:
        """Fills the fold with these choices, and leaves no holes for the others."""
        if names == self._placed:
            return
        self._placed = names
        for name in self._folded:
            self._grid.removeWidget(self._titles[name])
            self._grid.removeWidget(self._controls[name])
            self._show_control(name, name in names)
        for at, name in enumerate(names):
            down, across = divmod(at, ACROSS)
            if name in self._switches:
                self._grid.addWidget(self._controls[name], down, 2 * across, 1, 2)
            else:
                self._grid.addWidget(self._titles[name], down, 2 * across, Qt.AlignmentFlag.AlignRight)
                self._grid.addWidget(self._controls[name], down, 2 * across + 1)
            self._grid.setColumnStretch(2 * across + 1, 1)

    def point_at(self, failure: Notice) -> None:
        """Shows the choice that answers the reader's question. If nothing could be read, any choice may."""
        name = QUESTIONS.get(failure.code)
        if name in self._placed or (name is None and self._attempt.table is None):
            self._fold.setChecked(True)
        if name is not None and self._controls[name].isVisible():
            self._controls[name].setFocus()

    def _choose_labels(self) -> None:
        if self.reading.labels:
            self.set("labels", None)
        else:
            choose_file(self, _("Choose the file of classes"), self.folder, lambda path: self.set("labels", str(path)))

    def _set_list(self, name: str, text: str) -> None:
        self.set(name, name_list(text.replace("，", ",")))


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
        self.cells = Cells()
        self._attempt = attempt
        self._worker = Worker(workers, self)
        self._question = ""  # the code of the failure that was last pointed at
        self._summary = configured(label(), styleSheet="font-weight: bold")
        self._summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._notices = label(wrap=True)
        self._notice_area = scrolling(column(self._notices, None), _("Notices"))
        self._progress = configured(QProgressBar(), textVisible=False, maximumHeight=6, maximumWidth=160)
        controls.changed.connect(self.start)
        workers.progressed.connect(self._show_progress)
        self.finished.connect(self._worker.drop)

    def begin(self, height: int, *parts: QWidget | QLayout) -> None:
        """Shows the dialog with these parts in its middle, and reads the table."""
        top = row(self._summary, self._progress, self.controls.parts)
        top.setStretchFactor(self._summary, 1)
        middle = column(*parts)
        middle.setStretch(len(parts) - 1, 1)
        whole = column(top, middle, self._notice_area, self.controls, spacing=8)
        whole.setStretchFactor(middle, 1)
        self.resize(min(80 * self.fontInfo().pixelSize(), 1200), height)  # larger type needs more, up to a projector's
        self.fill(whole)
        self.controls.show_attempt(self.outcome)
        self.start()

    def show_outcome(self) -> None:
        self.show_failure(self.outcome.failure)

    def start(self) -> None:
        enable_unless(self.confirm, _("Reading…"))
        self._summary.setText(_("Reading…"))
        self.error_label.clear()
        self._worker.start(_("Reading"), partial(self._attempt, self.controls.reading), self._on_read, self._on_failed)

    def show_failure(self, failure: Notice | None) -> None:
        """Shows why the table cannot be used yet, and points at the choice that would help."""
        if self._worker.job is not None:  # it is of a table that is being read again
            return
        self.set_error(failure.message if failure else "")
        if failure and failure.code != self._question:
            self.controls.point_at(failure)
        self._question = failure.code if failure else ""

    def set_error(self, reason: str) -> None:
        """Shows the reason and disables the confirm button; "" enables it."""
        self.error_label.setText(reason)
        self.error_label.setVisible(bool(reason))
        enable_unless(self.confirm, reason)
        announce(self, reason)

    def _show_progress(self) -> None:
        job = self._worker.job
        self._progress.setVisible(job is not None)
        self._progress.setValue(round(100 * job.fraction) if job else 0)

    def _on_failed(self, notice: Notice) -> None:
        self._on_read(self.outcome_type(failure=notice))

    def _on_read(self, outcome: Outcome) -> None:
        if outcome.suggested_arrays and not self.controls.reading.array:
            self.controls.set("array", outcome.suggested_arrays)
            return
        self.outcome = outcome
        self.controls.show_attempt(outcome)
        self.cells.show_attempt(outcome)
        self._summary.setText(outcome.summary)
        self._summary.setToolTip(tip(outcome.summary))
        self._notices.setText("\n".join(notice.message for notice in outcome.notices))
        needed = self._notices.heightForWidth(self.width() - 60)
        self._notice_area.setFixedHeight(min(needed, MOST_NOTICE_LINES * self.fontMetrics().lineSpacing()) + 4)
        self._notice_area.setVisible(bool(outcome.notices))
        self.show_outcome()

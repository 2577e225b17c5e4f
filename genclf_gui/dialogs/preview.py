"""Shows how a table was read, and lets the user correct it before anything is replaced."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from core.files.preview import Preview, Second, preview
from core.files.sources import Opened
from core.files.tables.reading import Reading
from core.files.tables.table import Table
from core.language import _
from core.notices import Refusal

from ..session.workers import WorkerPool
from ..widgets.cell_editor import CHOICES, ChoiceDelegate
from ..widgets.controls import button, column, configured, row
from .reading import ReadingControls, ReadingDialog

Flag = Qt.ItemFlag
Check = Qt.CheckState


def _width_for(dialog: QWidget) -> int:
    """Larger type needs a wider dialog, up to what a projector can show."""
    return min(72 * dialog.fontInfo().pixelSize(), 1200)


class TablePreview(ReadingDialog[Preview]):
    outcome_type = Preview

    def __init__(
        self,
        parent: QWidget,
        workers: WorkerPool,
        name: str,
        read: Callable[[Reading], Table],
        reading: Reading,
        opened: Callable[[Opened], None],
    ) -> None:
        title = _("Open {name}").format(name=name)
        super().__init__(
            parent, workers, title, verb=_("Open"), controls=ReadingControls(reading), attempt=partial(preview, read)
        )
        self._opened = opened
        self._ticked: dict[str, bool] = {}
        self._types = {"number": _("Number") + " ▾", "text": _("Text") + " ▾"}
        self._columns = configured(
            QTableWidget(0, 3),
            objectName="columns",
            accessibleName=_("Columns"),
            tabKeyNavigation=False,
            showGrid=False,
        )
        self._columns.setHorizontalHeaderLabels([_("Use as a feature"), _("Type"), _("Remark")])
        self._columns.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self._columns.verticalHeader().hide()
        self._columns.setItemDelegate(ChoiceDelegate(self))
        self._columns.setEditTriggers(QAbstractItemView.EditTrigger.AllEditTriggers)
        self._columns.itemChanged.connect(self._edit)
        self._columns.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        ticks = row(
            button(_("Tick all"), partial(self._tick_all, True)),
            button(_("Tick none"), partial(self._tick_all, False)),
            None,
        )
        self.resize(_width_for(self), 620)
        self.fill(row(self.controls, column(self._columns, ticks), spacing=14), self.cells, *self.footer)
        self.start()

    def submit(self) -> None:
        self._opened(self.outcome.opened(self._ticked))

    def show_outcome(self) -> None:
        outcome = self.outcome
        used = set(self.outcome.used(self._ticked))
        with QSignalBlocker(self._columns):
            self._columns.setRowCount(len(outcome.columns))
            for at, info in enumerate(outcome.columns):
                remark = ""
                if info.stray:
                    remark = _("row {row}: “{text}”").format(row=info.stray[0], text=info.stray[1][:30])
                elif info.name == outcome.subject:
                    remark = _("the subject")
                elif info.identifier:
                    remark = _("identifier")
                elif info.name in outcome.sentences:
                    remark = _("sentences")
                elif outcome.units.get(info.name) == "%":
                    remark = _("12% is read as 0.12")
                elif outcome.units.get(info.name):
                    remark = _("“{unit}” dropped").format(unit=outcome.units[info.name])
                name_item = QTableWidgetItem(info.name)
                name_item.setFlags(Flag.ItemIsEnabled | Flag.ItemIsUserCheckable)
                type_item = QTableWidgetItem(self._types["number" if info.numeric else "text"])
                type_item.setFlags(Flag.ItemIsEnabled | Flag.ItemIsEditable)
                remark_item = QTableWidgetItem(remark)
                remark_item.setFlags(Flag.ItemIsEnabled)
                for j, item in enumerate((name_item, type_item, remark_item)):
                    self._columns.setItem(at, j, item)
                type_item.setData(CHOICES, list(self._types.values()))
                if info.name == outcome.label:
                    name_item.setFlags(Flag.ItemIsEnabled)
                    remark_item.setText(_("the class"))
                else:
                    name_item.setCheckState(Check.Checked if info.name in used else Check.Unchecked)
        self._validate()

    def _validate(self) -> None:
        try:
            self.outcome.settings(self._ticked)
        except Refusal as refusal:
            self.set_error(str(refusal))
        else:
            self.set_error("")

    def _edit(self, item: QTableWidgetItem) -> None:
        name = self.outcome.columns[item.row()].name
        if item.column() == 0:
            self._ticked[name] = item.checkState() == Check.Checked
            self._validate()
        else:
            self._ticked[name] = name in self.outcome.used(self._ticked)
            kind = next(kind for kind, title in self._types.items() if title == item.text())
            self.controls.set("types", {**self.controls.reading.types, name: kind})

    def _tick_all(self, ticked: bool) -> None:
        self._ticked = {info.name: ticked for info in self.outcome.columns}
        self.show_outcome()


class SecondPreview(ReadingDialog[Second]):
    """For a table to test on or to predict. The model determines its columns and their types."""

    outcome_type = Second

    def __init__(
        self,
        parent: QWidget,
        workers: WorkerPool,
        title: str,
        judged: bool,
        attempt: Callable[[Reading], Second],
        reading: Reading,
        accepted: Callable[[Second], None],
    ) -> None:
        controls = ReadingControls(reading, classes=False, labels=judged)
        super().__init__(parent, workers, title, verb=_("Continue"), controls=controls, attempt=attempt)
        self._accepted = accepted
        self.resize(_width_for(self), 440)
        self.fill(row(self.controls, self.cells, spacing=14), *self.footer)
        self.start()

    def submit(self) -> None:
        self._accepted(self.outcome)

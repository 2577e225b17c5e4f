"""Shows how a table was read, and lets the user correct it before anything is replaced."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from core.files.sources import Opened
from core.files.tables.preview import Preview, preview
from core.files.tables.table import Reading, Table
from core.language import _
from core.notices import Refusal

from ..widgets.choice_delegate import CHOICES, ChoiceDelegate
from ..widgets.controls import button, column, configured, row
from ..workers import WorkerPool
from .reading_controls import ReadingControls
from .reading_dialog import ReadingDialog

Flag, Check = Qt.ItemFlag, Qt.CheckState


class TablePreview(ReadingDialog[Preview]):
    kind = Preview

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
        super().__init__(parent, workers, title, _("Open"), ReadingControls(reading), partial(preview, read))
        self._opened, self._ticked = opened, dict[str, bool]()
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
        self.resize(860, 620)
        self.fill(row(self.controls, column(self._columns, ticks), spacing=14), self.cells, *self.foot)
        self.start()

    def submit(self) -> None:
        self._opened(self.found.opened(self._ticked))

    def show_found(self) -> None:
        found, used = self.found, set(self.found.used(self._ticked))
        with QSignalBlocker(self._columns):
            self._columns.setRowCount(len(found.columns))
            for at, one in enumerate(found.columns):
                remark = _("identifier") if one.identifier else ""
                remark = (
                    _("row {row}: “{text}”").format(row=one.stray[0], text=one.stray[1][:30]) if one.stray else remark
                )
                items = [
                    QTableWidgetItem(text)
                    for text in (one.name, self._types["number" if one.numeric else "text"], remark)
                ]
                for j, item in enumerate(items):
                    item.setFlags(
                        Flag.ItemIsEnabled | (Flag.ItemIsUserCheckable, Flag.ItemIsEditable, Flag.NoItemFlags)[j]
                    )
                    self._columns.setItem(at, j, item)
                items[1].setData(CHOICES, list(self._types.values()))
                if one.name == found.label:
                    items[0].setFlags(Flag.ItemIsEnabled)
                    items[2].setText(_("the class"))
                else:
                    items[0].setCheckState(Check.Checked if one.name in used else Check.Unchecked)
        self._check()

    def _check(self) -> None:
        try:
            self.found.opened(self._ticked)
        except Refusal as refusal:
            self.hold_back(str(refusal))
        else:
            self.hold_back("")

    def _edit(self, item: QTableWidgetItem) -> None:
        name = self.found.columns[item.row()].name
        if item.column() == 0:
            self._ticked[name] = item.checkState() == Check.Checked
            self._check()
        else:
            self._ticked[name] = name in self.found.used(self._ticked)
            kind = next(kind for kind, title in self._types.items() if title == item.text())
            self.controls.set("types", {**self.controls.reading.types, name: kind})

    def _tick_all(self, ticked: bool) -> None:
        self._ticked = {one.name: ticked for one in self.found.columns}
        self.show_found()

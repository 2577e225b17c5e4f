"""Shows how a table was read, and lets the user correct it before anything is replaced."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QProgressBar, QTableWidget, QTableWidgetItem, QWidget

from core.files.sources import Opened
from core.files.tables.preview import SHOWN, Preview, preview
from core.files.tables.table import Reading, Table
from core.language import _
from core.notices import Notice, Refusal

from ..lanes import Lane, Lanes
from ..widgets.choice_delegate import CHOICES, ChoiceDelegate
from ..widgets.controls import button, column, configured, enable_unless, label, row, scrolling
from .dialog import Form
from .reading_controls import ReadingControls

MOST_COLUMNS = 60  # of the cells that are shown
Flag, Check = Qt.ItemFlag, Qt.CheckState


class TablePreview(Form):
    def __init__(
        self,
        parent: QWidget,
        lanes: Lanes,
        name: str,
        read: Callable[[Reading], Table],
        reading: Reading,
        opened: Callable[[Opened], None],
    ) -> None:
        super().__init__(parent, _("Open {name}").format(name=name), _("Open"))
        self._read, self._opened, self._lane = read, opened, Lane(lanes, self)
        self._preview, self._ticked = Preview(), dict[str, bool]()
        self._types = {"number": _("Number") + " ▾", "text": _("Text") + " ▾"}
        self._controls = ReadingControls(reading)
        self._controls.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 38)
        self._controls.changed.connect(self._start)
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
        self._cells = configured(QTableWidget(), accessibleName=_("First rows"), tabKeyNavigation=False, wordWrap=False)
        self._cells.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        for table in (self._columns, self._cells):
            table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self._notices, self._progress = label(wrap=True), configured(QProgressBar(), textVisible=False, maximumHeight=6)
        notices = scrolling(column(self._notices, None), _("Notices"))
        notices.setFixedHeight(4 * self.fontMetrics().height() + 4)
        ticks = row(
            button(_("Tick all"), partial(self._tick_all, True)),
            button(_("Tick none"), partial(self._tick_all, False)),
            None,
        )
        lanes.progressed.connect(self._show_progress)
        self.finished.connect(self._lane.drop)
        self.resize(860, 620)
        self.fill(row(self._controls, column(self._columns, ticks), spacing=14), self._cells, self._progress, notices)
        self._start()

    def submit(self) -> None:
        self._opened(self._preview.opened(self._ticked))

    def _start(self) -> None:
        enable_unless(self.confirm, _("Reading…"))
        self._notices.setText(_("Reading…"))
        self.problem.clear()
        self._lane.start(_("Reading"), partial(preview, self._read, self._controls.reading), self._arrive, self._fail)

    def _show_progress(self) -> None:
        self._progress.setVisible(self._lane.job is not None)
        self._progress.setValue(round(100 * self._lane.job.fraction) if self._lane.job else 0)

    def _fail(self, notice: Notice) -> None:
        self._arrive(Preview(problem=notice))

    def _arrive(self, found: Preview) -> None:
        self._preview, table = found, found.table
        self._controls.show_table(table, found.label)
        names = table.names[:MOST_COLUMNS] if table is not None else ()
        self._cells.setColumnCount(len(names))
        self._cells.setRowCount(0 if table is None else min(len(table), SHOWN))
        self._cells.setHorizontalHeaderLabels(names)
        self._cells.setVerticalHeaderLabels(
            [] if table is None else [str(line) for line in table.lines[:SHOWN].tolist()]
        )
        for j in range(len(names)):
            for at, text in enumerate(found.cells(j)):
                self._cells.setItem(at, j, QTableWidgetItem(text[:40]))
        self._cells.resizeColumnsToContents()
        self._notices.setText("\n".join([found.summary, *(notice.message for notice in found.notices)]))
        self._show_columns()

    def _show_columns(self) -> None:
        found, used = self._preview, set(self._preview.used(self._ticked))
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
            self._preview.opened(self._ticked)
        except Refusal as refusal:
            self.problem.setText(str(refusal))
        else:
            self.problem.clear()
        enable_unless(self.confirm, self.problem.text())

    def _edit(self, item: QTableWidgetItem) -> None:
        name = self._preview.columns[item.row()].name
        if item.column() == 0:
            self._ticked[name] = item.checkState() == Check.Checked
            self._check()
        else:
            self._ticked[name] = name in self._preview.used(self._ticked)
            kind = next(kind for kind, title in self._types.items() if title == item.text())
            self._controls.set("types", {**self._controls.reading.types, name: kind})

    def _tick_all(self, ticked: bool) -> None:
        self._ticked = {one.name: ticked for one in self._preview.columns}
        self._show_columns()

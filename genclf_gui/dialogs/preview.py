"""Shows how a table was read, and lets the user correct it before anything is replaced."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from core.files.preview import ROLES, Chosen, Heading, Preview, Role, Second, preview, with_all, with_kind, with_role
from core.files.sources import Opened
from core.files.tables.reading import Kind, Reading
from core.files.tables.table import Table
from core.language import _
from core.notices import Refusal

from ..session.workers import WorkerPool
from ..widgets.controls import announce, boxed, button, configured, label, row
from .class_matching import ClassQuestions
from .first_rows import RolesTable
from .reading import ReadingControls, ReadingDialog

MANY_COLUMNS = 12  # with more, a field finds one by its name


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
        roles: Chosen | None = None,
    ) -> None:
        """`roles` are those that columns start with, in place of the defaults."""
        title = _("Open {name}").format(name=name)
        super().__init__(
            parent, workers, title, verb=_("Open"), controls=ReadingControls(reading), attempt=partial(preview, read)
        )
        self._opened = opened
        self._chosen: Chosen = roles or {}
        self.headings: list[Heading] = []
        self._table = RolesTable(self.cells)
        self._table.role_chosen.connect(self._set_role)
        self._table.kind_chosen.connect(self._set_kind)
        self._prompt = label()
        self._search = configured(
            QLineEdit(),
            objectName="find-column",
            accessibleName=_("Find a column"),
            placeholderText=_("Find a column"),
            maximumWidth=160,
            visible=False,
        )
        self._search.textChanged.connect(self._table.go_to_name)
        self._count = label(role="quiet")
        use_all = button(_("Use all"), partial(self._set_all, "feature"))
        use_none = button(_("Use none"), partial(self._set_all, "unused"))
        self._tools = boxed(row(self._prompt, None, self._search, self._count, use_all, use_none))
        self.begin(620, self._tools, self._table)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in the search field goes to the column that was found, and does not open the table."""
        if self.focusWidget() is self._search and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._table.headings.setFocus()
        else:
            super().keyPressEvent(event)

    def submit(self) -> None:
        self._opened(self.outcome.opened(self._chosen))

    def show_outcome(self) -> None:
        is_first = not self.headings
        self.headings = self.outcome.headings(self._chosen)
        self._table.show_headings(self.headings)
        self._table.asks_for_class = self.outcome.asks_for_class
        if self.outcome.asks_for_class:
            self._prompt.setText(_("Which column is the class? Click it."))
            self._prompt.setStyleSheet("font-weight: bold; color: palette(link)")
        else:
            self._prompt.setText(_("Click a role to change it."))
            self._prompt.setStyleSheet("")
        if self.headings and (is_first or self.outcome.asks_for_class):
            self._table.headings.setFocus()
        self._tools.setVisible(bool(self.headings))
        self._search.setVisible(len(self.headings) > MANY_COLUMNS)
        features = sum(heading.role == "feature" for heading in self.headings)
        self._count.setText(_("Features: {count}").format(count=features))
        try:
            self.outcome.settings(self._chosen)
        except Refusal as refusal:
            self.show_failure(refusal.notice)
        else:
            self.show_failure(None)

    def _set_role(self, j: int, role: Role) -> None:
        heading = self.headings[j]
        announce(self, _("{source}: {message}").format(source=heading.name, message=_(ROLES[role])))
        self._choose(*with_role(self.controls.reading, self._chosen, heading, role))

    def _set_kind(self, j: int, kind: Kind) -> None:
        self._choose(*with_kind(self.controls.reading, self._chosen, self.headings[j], kind))

    def _set_all(self, role: Role) -> None:
        self._choose(self.controls.reading, with_all(self._chosen, self.headings, role))

    def _choose(self, reading: Reading, chosen: Chosen) -> None:
        self._chosen = chosen
        if reading == self.controls.reading:
            self.show_outcome()
        else:
            self.controls.read_as(reading)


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
        self._classes = ClassQuestions(partial(controls.set, "test_classes"))
        self.begin(480, self._classes, self.cells)

    def show_outcome(self) -> None:
        super().show_outcome()
        self._classes.show_match(self.outcome.match, self.outcome.classes)

    def submit(self) -> None:
        self._accepted(self.outcome)

"""Shows how a table to test on or to predict was read. The model determines its columns and their types."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from core.files.tables.preview import Second
from core.files.tables.table import Reading
from core.language import _

from ..widgets.controls import row
from ..workers import WorkerPool
from .reading_controls import ReadingControls
from .reading_dialog import ReadingDialog


class SecondPreview(ReadingDialog[Second]):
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
        self.resize(860, 440)
        self.fill(row(self.controls, self.cells, spacing=14), *self.footer)
        self.start()

    def submit(self) -> None:
        self._accepted(self.outcome)

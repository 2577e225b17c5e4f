"""The status bar: what is under the pointer, progress with Cancel, and the count of points."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from core.language import _
from core.working.readout import count_line

from .session import Session
from .widgets.controls import boxed, button, configured, label, row


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session = session
        self.pointer, self._summary, self._task = label(), label(), label(role="quiet")
        self.pointer.setObjectName("pointer")
        self._summary.setObjectName("summary")
        self._bar = configured(
            QProgressBar(), textVisible=False, maximumWidth=140, maximumHeight=12, accessibleName=_("Progress")
        )
        cancel = button(_("Cancel"), self._cancel)
        cancel.setObjectName("cancel")
        cancel.setFixedHeight(self.fontMetrics().height() + 4)
        self._progress = boxed(row(self._task, self._bar, cancel))
        # With fixed sizes, a new text on every frame costs no new layout.
        metrics = self.fontMetrics()
        self._summary.setFixedSize(metrics.horizontalAdvance("0") * 52, metrics.height() + 2)
        self._summary.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.pointer.setFixedSize(4000, metrics.height() + 2)
        self.pointer.setParent(window := QWidget())
        window.setFixedHeight(self.pointer.height())
        self.addWidget(window, 1)
        self.addPermanentWidget(self._progress)
        self.addPermanentWidget(self._summary)
        self._progress.hide()
        self.setContentsMargins(8, 0, 8, 0)
        self.setFixedHeight(self.fontMetrics().height() + 12)
        session.changed.connect(self._count)
        session.lanes.progressed.connect(self._show_progress)
        self._count()

    def _count(self) -> None:
        self._summary.setText(count_line(self._session.analysis, self._session.tallied))

    def _show_progress(self) -> None:
        lane = self._session.lanes.slowest()
        self._progress.setVisible(lane is not None)
        if lane and lane.job:
            self._task.setText(lane.job.title)
            self._bar.setValue(round(100 * lane.job.fraction))

    def _cancel(self) -> None:
        if lane := self._session.lanes.slowest():
            lane.cancel()

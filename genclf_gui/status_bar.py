"""The status bar: the model's name, what is under the pointer, progress with Cancel, and the points and errors."""

from __future__ import annotations

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QEnterEvent
from PySide6.QtWidgets import QLabel, QProgressBar, QStatusBar, QWidget

from core.explanations.pages.readout import count_line
from core.language import _

from .session.session import Session
from .widgets.controls import (
    boxed,
    button,
    configured,
    label,
    row,
)

SPARE_WIDTH = 40  # pixels, so that the count seldom has to be widened


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session = session
        self._model = configured(label(), objectName="status-model", styleSheet="font-weight: bold")
        self._model.setContentsMargins(0, 0, 12, 0)
        self.pointer = _Readout("pointer")
        self._summary = _Readout("summary")
        self._task = label(role="quiet")
        self._bar = configured(
            QProgressBar(), textVisible=False, maximumWidth=140, maximumHeight=12, accessibleName=_("Progress")
        )
        cancel = button(_("Cancel"), self._cancel)
        cancel.setObjectName("cancel")
        cancel.setFixedHeight(self.fontMetrics().height() + 4)
        self._progress = boxed(row(self._task, self._bar, cancel))
        # With fixed sizes, a new text on every frame costs no new layout.
        metrics = self.fontMetrics()
        self._summary.setFixedSize(0, metrics.height() + 2)
        self._summary.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.pointer.setFixedSize(4000, metrics.height() + 2)
        clip = QWidget()  # clips the wide label
        self.pointer.setParent(clip)
        clip.setFixedHeight(self.pointer.height())
        self.addWidget(self._model)
        self.addWidget(clip, 1)
        self.addPermanentWidget(self._progress)
        self.addPermanentWidget(self._summary)
        self._progress.hide()
        self.setContentsMargins(8, 0, 8, 0)
        self.setFixedHeight(self.fontMetrics().height() + 12)
        session.changed.connect(self._show_count)
        session.slid.connect(self._show_count)
        session.workers.progressed.connect(self._show_progress)
        self._show_count()

    def _show_count(self) -> None:
        analysis = self._session.analysis
        self._model.setText(analysis.model.name if analysis.model else "")
        text = count_line(analysis, self._session.has_predictions)
        needs_measuring = len(text) != len(self._summary.text())
        self._summary.setText(text)
        if needs_measuring:
            self._widen_summary()

    def _widen_summary(self) -> None:
        needed = self.fontMetrics().horizontalAdvance(self._summary.text()) + 2
        if needed > self._summary.width():
            self._summary.setFixedWidth(needed + SPARE_WIDTH)

    def _show_progress(self) -> None:
        worker = self._session.workers.slowest()
        self._progress.setVisible(worker is not None)
        if worker and worker.job:
            self._task.setText(worker.job.title)
            self._bar.setValue(round(100 * worker.job.fraction))

    def _cancel(self) -> None:
        worker = self._session.workers.slowest()
        if worker:
            worker.cancel()


class _Readout(QLabel):
    """Selectable only under the pointer: selectable text is a whole document, too slow to remake on every frame."""

    def __init__(self, name: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setObjectName(name)
        self.setAutoFillBackground(True)  # so that a new text does not repaint what is behind it

    def enterEvent(self, event: QEnterEvent) -> None:
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    def leaveEvent(self, event: QEvent) -> None:
        if not self.hasSelectedText():
            self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)

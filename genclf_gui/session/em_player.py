"""Steps or plays EM from its start. It changes only what is shown, never the document."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, QTimer, Signal

from core.analysis.document import Document
from core.fitting.late import em_fitting
from core.fitting.model import Model
from core.fitting.spec import uses_em
from core.language import _
from core.notices import Notice
from core.plane.em_progress import EmProgress, progress_at_each

from .changes import Change, document_changes
from .fitter import Fitter
from .workers import Worker, WorkerPool

# Milliseconds for which a step is shown. The first steps move most, so play starts slowly and gathers speed.
SLOWEST = 600
FASTEST = 40
SPEED_UP = 0.88


class EmPlayer(QObject):
    changed = Signal()  # it has started or stopped playing or working
    started = Signal()  # a step has taken the place of the final fit
    refused = Signal(object)  # a Notice

    def __init__(self, fitter: Fitter, workers: WorkerPool, parent: QObject) -> None:
        super().__init__(parent)
        self._fitter = fitter
        self._worker = Worker(workers, self)
        self._steps: Sequence[tuple[Model, EmProgress]] = ()
        self._source: Document | None = None  # what the steps are of, or are being worked out for
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._advance)
        self.playing = False
        fitter.changed.connect(self._on_scene_changed)

    @property
    def progress(self) -> EmProgress | None:
        """None while the final fit is shown."""
        return self._fitter.scene.em

    @property
    def working(self) -> bool:
        return self._worker.job is not None

    @property
    def _document(self) -> Document:
        return self._fitter.scene.analysis.document

    def why_disabled(self) -> str:
        if not uses_em(self._document.spec.effective):
            return _("EM fits a mixture, or a model that learns from points without a class.")
        if self._fitter.pending:
            return _("Fitting…")
        analysis = self._fitter.scene.analysis
        return "" if analysis.model else analysis.why_no_model.message

    def go_to(self, step: int) -> None:
        self.pause()
        self._with_steps(lambda: self._show(step))

    def step(self, by: int) -> None:
        """From the final fit, a step forward goes to the start."""
        self.go_to(self.progress.step + by if self.progress else 0)

    def play_or_pause(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.playing = True
            self._with_steps(self._advance)
            self.changed.emit()

    def pause(self) -> None:
        self.playing = False
        self._timer.stop()
        self._worker.drop()
        self.changed.emit()

    def leave(self) -> None:
        self.pause()
        self._fitter.show_final()

    def _advance(self) -> None:
        progress = self.progress
        step = progress.step + 1 if progress and progress.step < progress.last else 0
        self._show(step)
        if step < len(self._steps) - 1:
            milliseconds = round(SLOWEST * SPEED_UP**step)
            self._timer.start(max(FASTEST, milliseconds))
        else:
            self.pause()

    def _show(self, step: int) -> None:
        starting = self.progress is None
        step = min(max(step, 0), len(self._steps) - 1)
        self._fitter.show_step(*self._steps[step])
        if starting:
            self.started.emit()

    def _with_steps(self, then: Callable[[], None]) -> None:
        if self._steps:
            then()
            return

        def run() -> list[tuple[Model, EmProgress]]:
            steps = em_fitting.em_steps(document.dataset, document.spec.effective)
            return [(step.model, progress) for step, progress in zip(steps, progress_at_each(steps), strict=True)]

        def done(steps: Sequence[tuple[Model, EmProgress]]) -> None:
            self._steps = steps
            then()
            self.changed.emit()

        def failed(notice: Notice) -> None:
            self.pause()
            self.refused.emit(notice)

        document = self._document
        self._source = document
        self._worker.start(_("Running EM"), run, done, failed)
        self.changed.emit()

    def _on_scene_changed(self) -> None:
        if self._source and document_changes(self._source, self._document) & Change.FIT_INPUTS:
            self._steps = ()
            self._source = None
            self.pause()
        elif self._timer.isActive() and self.progress is None:
            self.pause()

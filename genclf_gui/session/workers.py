"""Work off the window's thread. The threads touch nothing of Qt's: a timer fetches their results."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Lock, Thread
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from shiboken6 import isValid

from core.language import N_
from core.notices import Notice, Refusal
from core.progress import Cancelled, watched

T = TypeVar("T")
# Milliseconds between looks at a job, and at a slow one. Under 20, Windows would start a thread for the timer,
# and that can deadlock with a worker that is loading a library.
POLL = 20
SLOW_POLL = 60
PATIENCE = 0.3  # seconds, after which a job deserves a progress bar
PAUSE = 120  # milliseconds without an edit before slow work starts
CANCELLED = Notice("cancelled", N_("Cancelled."))


@dataclass
class Job:
    title: str
    work: Callable[[], Any]
    done: Callable[[Any], None]
    failed: Callable[[Notice], None]
    fraction: float = 0.0
    started: float = 0.0
    dropped: bool = False
    committed: bool = False  # whether it is too late to cancel
    result: Any = None
    error: Exception | None = None
    _deciding: Lock = field(default_factory=Lock)  # so that a job is never both cancelled and committed

    def run(self) -> None:
        try:
            with watched(self._report, self._commit):
                self.result = self.work()
        except Exception as error:  # it is raised again on the window's thread
            self.error = error

    def _report(self, fraction: float) -> None:
        if self.dropped:
            raise Cancelled
        self.fraction = fraction

    def _commit(self) -> None:
        with self._deciding:
            if self.dropped:
                raise Cancelled
            self.committed = True

    def try_to_cancel(self) -> bool:
        with self._deciding:
            self.dropped = not self.committed
            return self.dropped

    def deliver(self) -> None:
        if isinstance(self.error, Refusal):
            self.failed(self.error.notice)
        elif self.error:
            self.failed(CANCELLED)  # so that nothing goes on waiting for it
            raise self.error
        else:
            self.done(self.result)


class WorkerPool(QObject):
    """All the workers of one window."""

    progressed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._started: list[Worker] = []

    @property
    def busy(self) -> list[Worker]:
        # Qt deletes a worker together with its parent, after which it is not valid.
        self._started = [worker for worker in self._started if worker.job and isValid(worker)]
        return self._started

    def register(self, worker: Worker) -> None:
        self._started = [other for other in self.busy if other is not worker]
        self._started.append(worker)

    def slowest(self) -> Worker | None:
        """The oldest worker whose job has a title and has run long enough to deserve a progress bar."""
        now = time.monotonic()
        for worker in self.busy:
            if worker.job and worker.job.title and 0 < worker.job.started < now - PATIENCE:
                return worker
        return None

    def finish(self) -> None:
        """Waits until nothing is left to do."""
        while self.busy:
            self.busy[0].finish()

    def drop(self) -> None:
        for worker in self.busy:
            worker.drop()


class Worker(QObject):
    """One job at a time. A new job makes the last one stale, and a stale result is dropped."""

    def __init__(self, workers: WorkerPool, owner: QObject) -> None:
        super().__init__(owner)
        self._workers = workers
        self.job: Job | None = None
        self._thread: Thread | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._advance)

    def start(
        self,
        title: str,
        work: Callable[[], T],
        done: Callable[[T], None],
        failed: Callable[[Notice], None],
        delay: int = 0,
    ) -> None:
        """A job without a title shows no progress. The delay lets a burst of edits pass first."""
        had_progress_bar = self.job and self.job.title and self.job.started
        self._forget_job()
        self.job = Job(title, work, done, failed)
        self._workers.register(self)
        self._timer.start(delay)
        if had_progress_bar:
            self._workers.progressed.emit()

    def drop(self) -> None:
        """Stops the job and discards its result, calling neither `done` nor `failed`."""
        if self.job:
            self._forget_job()
            self._timer.stop()
            self._workers.progressed.emit()

    def _forget_job(self) -> None:
        if self.job:
            self.job.dropped = True
            self.job = None

    def cancel(self) -> None:
        """Drops the job at the user's request, and calls its `failed`. One that has replaced its file just ends."""
        job = self.job
        if job and job.try_to_cancel():
            self.drop()
            job.failed(CANCELLED)

    def finish(self) -> None:
        while self.job:
            if self._thread:
                self._thread.join()
            self._advance()

    def _advance(self) -> None:
        """Starts the job once the last thread has ended, or delivers its result once its own has."""
        job = self.job
        if job is None:
            return
        running = time.monotonic() - job.started if job.started else 0.0
        if self._thread and self._thread.is_alive():
            if running > PATIENCE:
                self._workers.progressed.emit()
        elif not job.started:
            job.started = time.monotonic()
            self._thread = Thread(target=job.run)
            self._thread.start()
        else:
            self.drop()
            job.deliver()
            return
        self._timer.start(POLL if running < PATIENCE else SLOW_POLL)

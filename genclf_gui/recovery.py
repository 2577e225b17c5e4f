"""Keeps unsaved work on disk, and offers it back after a crash.

Each window has its own copy, and holds a lock on it. A copy whose lock has no living owner was left by a crash.
"""

from __future__ import annotations

import os
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from core.files.disk import write_bytes
from core.files.project import SUFFIX, Project, save_project
from core.language import N_
from core.notices import Notice

from .preferences import home_folder
from .session import Session
from .workers import Worker

DELAY = 400  # milliseconds, and one more for each 2,000 numbers, so that large data is not written all the time


class Copy:
    """A file of unsaved work, which one window at a time can own."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # only the owner's death frees it, never its age

    def claim(self) -> bool:
        with suppress(OSError):  # the save that follows says what is wrong
            self.path.parent.mkdir(parents=True, exist_ok=True)
        return self._lock.isLocked() or self._lock.tryLock(0)

    def write(self, project: Project, source: str) -> None:
        write_bytes(self.path.with_suffix(".source"), os.fsencode(source))
        save_project(self.path, project)

    @property
    def source(self) -> str:
        """What the work was opened from or last saved as."""
        with suppress(OSError):
            return os.fsdecode(self.path.with_suffix(".source").read_bytes())
        return ""

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        for path in (self.path, self.path.with_suffix(".source")):
            with suppress(OSError):
                path.unlink()
        self.release()


def orphan() -> Copy | None:
    """The newest copy that no window owns, now claimed."""
    with suppress(OSError):
        for path in sorted((home_folder() / "unsaved").glob(f"*{SUFFIX}"), key=lambda path: -path.stat().st_mtime):
            if (copy := Copy(path)).claim():
                return copy
    return None


class Autosave(QObject):
    def __init__(self, session: Session, source: Callable[[], str], parent: QObject) -> None:
        super().__init__(parent)
        self._source = source
        self._session, self._worker, self._complained = session, Worker(session.workers, self), False
        self._copy = Copy(home_folder() / "unsaved" / f"{secrets.token_hex(8)}{SUFFIX}")
        self._kept: object = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._keep)
        session.changed.connect(self._schedule)
        session.recorded.connect(self._schedule)

    def adopt(self, copy: Copy) -> None:
        """Goes on with a recovered copy, so that there is no moment without one."""
        self.discard()
        self._copy, self._kept = copy, self._session.document

    def discard(self) -> None:
        self._timer.stop()
        self._worker.finish()
        self._copy.discard()
        self._kept = None

    def _schedule(self) -> None:
        dataset = self._session.document.dataset
        if not self._timer.isActive():
            self._timer.start(DELAY + len(dataset) * len(dataset.columns) // 2000)

    def _keep(self) -> None:
        session = self._session
        if self._worker.job:
            self._schedule()
        elif not session.modified:
            self.discard()
        elif self._kept is not session.document:
            self._kept = session.document
            self._copy.claim()
            self._worker.start(
                "", partial(self._copy.write, session.project, self._source()), lambda _nothing: None, self._complain
            )

    def _complain(self, notice: Notice) -> None:
        self._kept = None  # it is tried again after the next change of any kind
        if not self._complained:
            self._complained = True
            self._session.tell(
                Notice("no-copy", N_("No copy can be kept against a crash, so save often. {reason}"), reason=notice)
            )

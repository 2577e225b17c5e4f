"""Keeps unsaved work on disk, so that it can be recovered after a crash.

Each window has its own recovery file, and holds a lock on it. A file that no running process has locked was left
by a crash.
"""

from __future__ import annotations

import os
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from core.files.disk import all_or_none, clear_drafts, write_bytes
from core.files.late import saved_project
from core.files.project import SUFFIX, Project, is_project
from core.files.sources import Opened, is_bundled
from core.language import N_
from core.notices import Notice, Refusal

from ..preferences import home_folder
from ..session.changes import Change
from ..session.session import Dependency, Session
from ..session.workers import Worker
from .project_files import ProjectFiles

DELAY = 400  # milliseconds, and one more for each 2,000 numbers, so that large data is not written all the time
UNKNOWN = "unknown"  # the digest of no file, so that Save asks before it replaces one


class RecoveryFile:
    """A file of unsaved work, which one window at a time can own."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # the lock goes stale when its process ends, never with age

    def claim(self) -> bool:
        with suppress(OSError):  # the save that follows says what is wrong
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.path.parent.chmod(0o700)  # it may have been there already
        if self._lock.isLocked() or self._lock.tryLock(0):
            return True
        # Qt never finds a lock stale that is empty or names another host. It removes none that a process holds.
        return self._lock.removeStaleLockFile() and self._lock.tryLock(0)

    def write(self, project: Project, source: str, digest: str) -> None:
        """Only their owner can read the files, since the work may come from a table that others cannot."""
        with all_or_none(private=True):
            write_bytes(self.path.with_suffix(".source"), os.fsencode(source))
            saved_project.save_project(self.path, project, private=True)
        with all_or_none(private=True):  # last, so that it is never newer than the work
            write_bytes(self.path.with_suffix(".digest"), digest.encode())

    def read(self) -> Opened:
        """The work, with the digest that its project file had, if it has one."""
        digest = self._text(".digest")
        with suppress(Refusal):
            if not digest and self.source and not is_bundled(self.source) and is_project(self.source):
                digest = UNKNOWN
        return Opened(saved_project.load_project(self.path, private=True), digest=digest)

    @property
    def source(self) -> str:
        """What the work was opened from or last saved as."""
        return self._text(".source")

    def _text(self, suffix: str) -> str:
        with suppress(OSError):
            return os.fsdecode(self.path.with_suffix(suffix).read_bytes())
        return ""

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        for path in (self.path, self.path.with_suffix(".source"), self.path.with_suffix(".digest")):
            with suppress(OSError):
                path.unlink()
        self.release()


def claim_abandoned_file() -> RecoveryFile | None:
    """Locks and returns the newest recovery file that no window owns, and clears the drafts that its crash left."""
    folder = home_folder() / "unsaved"
    clear_drafts(folder)
    with suppress(OSError):
        for path in sorted(folder.glob(f"*{SUFFIX}"), key=lambda path: -path.stat().st_mtime):
            file = RecoveryFile(path)
            if file.claim():
                if file.source and not is_bundled(file.source):
                    clear_drafts(Path(file.source).parent)
                return file
    return None


class Autosave(QObject):
    def __init__(self, session: Session, files: ProjectFiles, parent: QObject) -> None:
        super().__init__(parent)
        self._files = files
        self._session = session
        self._worker = Worker(session.workers, self)
        self._warned = False
        self._file = RecoveryFile(home_folder() / "unsaved" / f"{os.urandom(8).hex()}{SUFFIX}")
        self._copy_inputs = Dependency(session, Change.DOCUMENT | Change.FIGURE, self)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._save)
        files.renamed.connect(self._on_renamed)
        session.unloading.connect(self.discard)
        session.changed.connect(self._schedule)
        session.history_changed.connect(self._schedule)

    def adopt(self, file: RecoveryFile) -> None:
        """Takes over a recovered file, so that the work is on disk at every moment."""
        self.discard()
        self._file = file
        self._copy_inputs.take_changes()  # the file has them all

    def discard(self) -> None:
        self._timer.stop()
        self._worker.finish()
        self._file.discard()
        self._copy_inputs.invalidate()

    def _on_renamed(self) -> None:
        self._copy_inputs.invalidate()  # so that the copy gets the new name and digest

    def _schedule(self) -> None:
        dataset = self._session.document.dataset
        if not self._timer.isActive():
            self._timer.start(DELAY + len(dataset) * len(dataset.columns) // 2000)

    def _save(self) -> None:
        session = self._session
        if self._worker.job:
            self._schedule()
        elif not session.modified:
            self.discard()
        elif self._copy_inputs.take_changes():
            self._file.claim()
            write = partial(self._file.write, session.project, self._files.source, self._files.digest)
            self._worker.start("", write, done=lambda _nothing: None, failed=self._on_failed)

    def _on_failed(self, notice: Notice) -> None:
        self._copy_inputs.invalidate()  # it is tried again after the next change of any kind
        if not self._warned:
            self._warned = True
            wording = N_("No copy can be kept against a crash, so save often. {reason}")
            self._session.show_message(Notice("no-copy", wording, reason=notice))

"""What the tabs have in common."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from core.content.elements import Content
from core.notices import Notice

from ..context import SessionView, WindowContext
from ..workers import PAUSE, Worker

T = TypeVar("T")


class Panel(SessionView):
    exported_by = ""  # an action that exports it in full, where its sheet is cut short

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._worker = Worker(context.session.workers, self)
        self._asked: object = None

    def content(self) -> Content:
        """What it shows, to copy or to export; nothing while that is being worked out."""
        raise NotImplementedError

    def later(
        self, key: object, title: str, work: Callable[[], T], done: Callable[[T], None], delay: int = PAUSE
    ) -> bool:
        """Has work done off the window's thread once edits pause, unless it was already done for this key."""
        if key == self._asked:
            return False
        self._asked = key
        self._worker.start(title, work, done, self.refused, delay)
        return True

    def forget(self) -> None:
        self._asked = None
        self._worker.drop()

    def refused(self, notice: Notice) -> None:
        self.session.tell(notice)

    def refresh_if_visible(self) -> None:
        if self._worker.job and not self.isVisibleTo(self.window()):
            self.forget()
        super().refresh_if_visible()

"""What the tabs have in common."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from core.notices import Notice
from core.sheets.blocks import Sheet

from ..desk import Desk, Follower
from ..lanes import PAUSE, Lane

T = TypeVar("T")


class Panel(Follower):
    exported_by = ""  # an action that exports it in full, where its sheet is cut short

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._lane = Lane(desk.session.lanes, self)
        self._asked: object = None

    def sheet(self) -> Sheet:
        """What it shows, to copy or to export; nothing while that is being worked out."""
        raise NotImplementedError

    def later(
        self, key: object, title: str, work: Callable[[], T], done: Callable[[T], None], delay: int = PAUSE
    ) -> bool:
        """Has work done off the window's thread once edits pause, unless it was already done for this key."""
        if key == self._asked:
            return False
        self._asked = key
        self._lane.start(title, work, done, self.refused, delay)
        return True

    def forget(self) -> None:
        self._asked = None
        self._lane.drop()

    def refused(self, notice: Notice) -> None:
        self.session.tell(notice)

    def follow(self) -> None:
        if self._lane.job and not self.isVisibleTo(self.window()):
            self.forget()
        super().follow()

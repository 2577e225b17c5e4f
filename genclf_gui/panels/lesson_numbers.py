"""The numbers at the foot of a lesson's card: what they were before the step, and what they are now."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial

from PySide6.QtCore import Signal

from core.analysis.document import Notes
from core.content.elements import Content
from core.exercises.quantities import Stage, before_and_now, stage_before
from core.language import _

from ..context import WindowContext
from ..session.workers import PAUSE, Worker
from ..widgets.content_label import ContentLabel

SPACING = 6  # pixels above it


class StepNumbers(ContentLabel):
    resized = Signal()

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context.theme, _("The step's numbers"), digits=3)
        self.setObjectName("lesson-numbers")
        self._session = context.session
        self._worker = Worker(context.session.workers, self)
        self._step: tuple[Notes, int] | None = None
        self._before: Callable[[], Stage | None] = lambda: None  # it is fitted once for each step
        self._now: Stage | None = None
        self.hide()

    @property
    def needed_height(self) -> int:
        return self.minimumHeight() + SPACING if self.content else 0

    def clear(self) -> None:
        self._worker.drop()
        self._step = None
        self._now = None
        self._show([])

    def follow(self, notes: Notes, at: int) -> None:
        """Shows the numbers of this step, for the model as it is now."""
        session = self._session
        step = notes.steps[at]
        if not (step.watch or step.sets_up):
            self.clear()
            return
        if self._step != (notes, at):
            self.clear()
            self._step = (notes, at)
            self._before = cache(partial(stage_before, session.document, session.view, at))
        now = Stage(session.analysis, session.view)
        if session.pending or now == self._now:
            return
        self._now = now
        before = self._before

        def work() -> Content:
            return before_and_now(step, before(), now, _("Now"))

        self._worker.start("", work, self._show, lambda _refusal: self._show([]), PAUSE // 3)

    def _show(self, content: Content) -> None:
        height = self.needed_height
        self.show_content(content)
        if self.needed_height != height:
            self.resized.emit()

"""What the tabs have in common.

To show a chart in a tab, put a `ChartView` in its layout, and give that a `Chart` in `refresh`. If the chart is slow
to make, declare what it is made from with `depends_on`, as `ModelPanel` does for σ(z). The Evaluate and Statistics
tabs need no new widget: their `ResultsView` shows every `Chart` among the results of a page.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import partial
from typing import Any, TypeVar

from PySide6.QtWidgets import QWidget

from core.content.pages import Results
from core.language import _
from core.notices import Notice

from ..context import SessionView, WindowContext
from ..session.changes import Change
from ..session.workers import PAUSE, Worker
from ..widgets.controls import ComboBox, boxed, column, label, row
from ..widgets.veil import Veil

T = TypeVar("T")


class Panel(SessionView):
    """One tab. It defines `refresh` and `content`, and is listed in tabs.py."""

    pages: Collection[str] = ()  # the names of its own tabs
    job_depends_on = Change.ANALYSIS  # what its work in the background is made from

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._worker = Worker(context.session.workers, self)
        self.job_inputs = self.depends_on(self.job_depends_on)
        self._veils: list[Veil] = []
        context.session.unloading.connect(self._on_unloading)

    @property
    def exported_by(self) -> str:
        """The name of an action that exports the tab in full, if `content` is abridged."""
        return ""

    @property
    def page(self) -> str:
        return ""

    def show_page(self, name: str) -> None:
        """One of its own tabs, or some other part of it."""

    @property
    def busy(self) -> bool:
        return self._worker.job is not None

    def clear(self) -> None:
        """Removes the results of background work, which are out of date and will not be replaced at once."""

    def fade_while_outdated(self, results: QWidget) -> None:
        """For a widget that keeps the last results of background work until the next ones come."""
        self._veils.append(Veil(results, self.theme))

    def _show_veils(self) -> None:
        for veil in self._veils:
            veil.setVisible(self.busy or self.session.pending)
            veil.raise_()

    def _on_unloading(self) -> None:
        self.cancel_background()
        self.clear()

    def content(self) -> Results:
        """What it shows, to copy or to export; empty while that is being computed."""
        raise NotImplementedError

    def run_in_background(
        self, title: str, work: Callable[[], T], done: Callable[[T], None], delay: int = PAUSE
    ) -> None:
        """Runs `work` on a worker thread once edits pause. Ask `job_inputs.take_changes()` whether it is needed."""

        def finish(show: Callable[[Any], None], result: object) -> None:
            show(result)
            self._show_veils()

        self._worker.start(title, work, partial(finish, done), partial(finish, self.on_failed), delay)
        self._show_veils()

    def cancel_background(self) -> None:
        self.job_inputs.invalidate()
        self.drop_background()

    def drop_background(self) -> None:
        """For work whose result is no longer wanted, and so is not to be redone."""
        self._worker.drop()
        self._show_veils()

    def on_failed(self, notice: Notice) -> None:
        self.clear()
        self.session.show_message(notice)

    def refresh_if_visible(self) -> None:
        if self._worker.job and not self.isVisibleTo(self.window()):
            self.cancel_background()
        super().refresh_if_visible()
        self._show_veils()


class PairChoice(SessionView):
    """Chooses the two classes whose log odds are shown, when there are more."""

    follows_rows = False

    def __init__(self, context: WindowContext, margin: int = 0) -> None:
        super().__init__(context)
        self._first = ComboBox(_("First class"), {}, lambda k: self._pick(k, self._second.value))
        self._second = ComboBox(_("Second class"), {}, lambda k: self._pick(self._first.value, k))
        self._body = boxed(row(self._first, label(_("against")), self._second, margin=margin))
        self.setLayout(column(self._body))

    def refresh(self) -> None:
        analysis = self.session.analysis
        self._body.setVisible(len(analysis.members) > 2)
        if analysis.model and len(analysis.members) > 2:
            for choice, k in zip((self._first, self._second), analysis.pair(self.session.view.pair), strict=True):
                choice.set_options(dict(enumerate(analysis.model.classes)))
                choice.show_value(k)

    def _pick(self, first: int, second: int) -> None:
        old = self.session.analysis.pair(self.session.view.pair)
        if first == second:  # the other class was picked, so the two change places
            self.session.set_view(pair=old[::-1])
        else:
            self.session.set_view(pair=(first, second))

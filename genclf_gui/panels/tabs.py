"""The right side of the window."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QTabWidget, QWidget

from core.language import _

from ..context import WindowContext
from ..widgets.controls import column, configured
from .compare import ComparePanel
from .data import DataPanel
from .evaluate import PAGES, EvaluatePanel
from .exercise import ExercisePanel
from .lesson import LessonCard
from .model import ModelPanel
from .panel import Panel
from .probe import ProbePanel
from .working import WorkingPanel

TELLING = ("model", "probe", "compare", "evaluate")  # the tabs that would give an exercise's answers away


class Panels(QWidget):
    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self._session = context.session
        self._evaluate = EvaluatePanel(context)
        self._working = WorkingPanel(context)
        self._panels: dict[str, Panel] = {
            "model": ModelPanel(context),
            "probe": ProbePanel(context),
            "working": self._working,
            "compare": ComparePanel(context),
            "evaluate": self._evaluate,
            "data": DataPanel(context),
            "exercise": ExercisePanel(context),
        }
        titles = _("Model"), _("Probe"), _("Working"), _("Compare"), _("Evaluate"), _("Data"), _("Exercise")
        self._tabs = configured(
            QTabWidget(), objectName="panels", accessibleName=_("Panels"), documentMode=True, usesScrollButtons=False
        )
        self._tabs.tabBar().setDrawBase(False)
        self._tabs.tabBar().setExpanding(True)
        for at, ((name, panel), title) in enumerate(zip(self._panels.items(), titles, strict=True)):
            self._tabs.addTab(panel, title)
            show, unless = partial(self.show_panel, name), partial(self._why_hidden, name)
            context.add(f"panel:{name}", title, show, f"Ctrl+{at + 1}", unless)
        self._offer_tabs()
        context.session.changed.connect(self._offer_tabs)
        context.session.loaded.connect(lambda: self.show_panel("exercise"))
        self._tabs.currentChanged.connect(self._refresh_panels)
        context.panel_wanted.connect(self.show_panel)
        layout = column(LessonCard(context), self._tabs, spacing=0)
        self.setLayout(layout)
        layout.setStretchFactor(self._tabs, 1)
        self.setMinimumWidth(context.theme.px(250) + 122)

    @property
    def name(self) -> str:
        return self._evaluate.page if self.current is self._evaluate else list(self._panels)[self._tabs.currentIndex()]

    @property
    def title(self) -> str:
        return self._tabs.tabText(self._tabs.currentIndex())

    @property
    def current(self) -> Panel:
        return list(self._panels.values())[self._tabs.currentIndex()]

    def show_panel(self, name: str) -> None:
        """A tab, a page of the Evaluate tab, or a step of the derivation as `working:3`."""
        name, _colon, step = name.partition(":")
        if name == "working" and step.isdecimal():
            self._working.show_step(int(step))
        if name in PAGES:
            self._evaluate.show_page(name)
            name = "evaluate"
        if name in self._panels and not self._why_hidden(name):
            self._offer_tabs()
            self._tabs.setCurrentWidget(self._panels[name])

    def _why_hidden(self, name: str) -> str:
        document = self._session.document
        if name == "exercise" and document.exercise is None:
            return _("There is no exercise. Make a new one, or choose questions first.")
        if name in TELLING and document.unanswered:
            return _("It is hidden until the exercise's questions are answered or revealed.")
        return ""

    def _offer_tabs(self) -> None:
        offered = [not self._why_hidden(name) for name in self._panels]
        if offered == [self._tabs.isTabVisible(at) for at in range(len(offered))]:
            return
        current = self.current
        if not offered[self._tabs.currentIndex()]:
            current = self._panels["exercise" if self._session.document.exercise else "model"]
        for at, visible in enumerate(offered):
            self._tabs.setTabVisible(at, visible)
        self._tabs.setCurrentWidget(current)

    def _refresh_panels(self) -> None:
        for panel in self._panels.values():
            panel.refresh_if_visible()

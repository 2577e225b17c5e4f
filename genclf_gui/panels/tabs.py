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
from .lesson import LessonCard
from .model import ModelPanel
from .panel import Panel
from .probe import ProbePanel
from .working import WorkingPanel


class Panels(QWidget):
    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self._evaluate = EvaluatePanel(context)
        self._working = WorkingPanel(context)
        self._panels: dict[str, Panel] = {
            "model": ModelPanel(context),
            "probe": ProbePanel(context),
            "working": self._working,
            "compare": ComparePanel(context),
            "evaluate": self._evaluate,
            "data": DataPanel(context),
        }
        titles = _("Model"), _("Probe"), _("Working"), _("Compare"), _("Evaluate"), _("Data")
        self._tabs = configured(
            QTabWidget(), objectName="panels", accessibleName=_("Panels"), documentMode=True, usesScrollButtons=False
        )
        self._tabs.tabBar().setDrawBase(False)
        self._tabs.tabBar().setExpanding(True)
        for at, ((name, panel), title) in enumerate(zip(self._panels.items(), titles, strict=True)):
            self._tabs.addTab(panel, title)
            context.add(f"panel:{name}", title, partial(self.show_panel, name), f"Ctrl+{at + 1}")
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
        self._tabs.setCurrentWidget(self._evaluate if name in PAGES else self._panels.get(name, self.current))

    def _refresh_panels(self) -> None:
        for panel in self._panels.values():
            panel.refresh_if_visible()

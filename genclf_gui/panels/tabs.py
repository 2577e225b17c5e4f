"""The right side of the window."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from core.explanations.statistics.pages import PAGES as STATISTICS_PAGES
from core.language import _

from ..context import WindowContext
from ..widgets.controls import action_button, column, configured
from .compare import ComparePanel
from .data import DataPanel
from .evaluate import PAGES, EvaluatePanel
from .exercise import ExercisePanel
from .lesson import LessonCard
from .model import ModelPanel
from .panel import Panel
from .probe import ProbePanel
from .statistics import StatisticsPanel
from .working import WorkingPanel

TELLING = ("model", "probe", "compare", "evaluate", "statistics")  # the tabs that would give an exercise's answers away


class Panels(QWidget):
    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self._session = context.session
        self._evaluate = EvaluatePanel(context)
        self._working = WorkingPanel(context)
        self._statistics = StatisticsPanel(context)
        self._panels: dict[str, Panel] = {
            "model": ModelPanel(context),
            "probe": ProbePanel(context),
            "working": self._working,
            "compare": ComparePanel(context),
            "evaluate": self._evaluate,
            "data": DataPanel(context),
            "statistics": self._statistics,
            "exercise": ExercisePanel(context),
        }
        titles = (
            _("Model"),
            _("Probe"),
            _("Working"),
            _("Compare"),
            _("Evaluate"),
            _("Data"),
            _("Statistics"),
            _("Exercise"),
        )
        self._titles = dict(zip(self._panels, titles, strict=True))
        self._offered: list[str] = []
        self._asked_for: set[str] = set()  # tabs that would be hidden, had they not been chosen from the menu
        self._card = LessonCard(context, self._in_sight)
        self._tabs = configured(
            QTabWidget(), objectName="panels", accessibleName=_("Panels"), documentMode=True, usesScrollButtons=False
        )
        self._tabs.tabBar().setDrawBase(False)
        self._tabs.tabBar().setExpanding(True)
        for at, (name, panel) in enumerate(self._panels.items()):
            panel.setParent(self)
            panel.hide()
            show, unless = partial(self.show_panel, name), partial(self._why_hidden, name)
            context.add(f"panel:{name}", self._titles[name], show, f"Ctrl+{at + 1}", unless)
        self._step = 0
        self._enlarge = action_button(context.actions["enlarge-tab"], text=False)
        self._enlarge.setParent(self)
        self._presenting = context.theme.presenting
        if not self._presenting:
            self._tabs.setCornerWidget(self._enlarge)
        self._offer_tabs()
        context.session.changed.connect(self._on_changed)
        context.session.loaded.connect(self._on_loaded)
        self._tabs.currentChanged.connect(self._refresh_panels)
        context.panel_wanted.connect(self.show_panel)
        self._tabs.currentChanged.connect(self._card.refresh_if_visible)
        layout = column(self._card, self._tabs, spacing=0)
        layout.setAlignment(self._card, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)
        layout.setStretchFactor(self._tabs, 1)
        seven = list(self._titles.values())[:7]
        self.setMinimumWidth(max(372, sum(map(self.fontMetrics().horizontalAdvance, seven)) + 76))
        if self._presenting:  # its keys still change the tab
            self._tabs.tabBar().hide()
            layout.setSizeConstraint(layout.SizeConstraint.SetNoConstraint)
            self._tabs.setMinimumWidth(1)
            self.setMinimumWidth(1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._card.make_room()

    def _in_sight(self) -> set[str]:
        tab = {self._offered[self._tabs.currentIndex()], self.name} if self._tabs.isVisibleTo(self) else set()
        return tab | ({"em"} if self._session.scene.em else set())

    @property
    def name(self) -> str:
        name = self._offered[self._tabs.currentIndex()]
        return {"evaluate": self._evaluate.page, "statistics": self._statistics.page}.get(name, name)

    @property
    def title(self) -> str:
        return self._tabs.tabText(self._tabs.currentIndex())

    @property
    def current(self) -> Panel:
        return self._panels[self._offered[self._tabs.currentIndex()]]

    def show_panel(self, name: str) -> None:
        """A tab, a page of the Evaluate or the Statistics tab, or a step of the derivation as `working:3`."""
        name, _colon, step = name.partition(":")
        if name == "working" and step.isdecimal():
            self._working.show_step(int(step))
        if name in PAGES:
            self._evaluate.show_page(name)
            name = "evaluate"
        if name in STATISTICS_PAGES:
            self._statistics.show_page(name)
            name = "statistics"
        if name in self._panels and not self._why_hidden(name):
            self._asked_for.add(name)
            self._offer_tabs()
            self._tabs.setCurrentWidget(self._panels[name])

    def _on_loaded(self) -> None:
        self._asked_for.clear()
        self._offer_tabs()
        self.show_panel("exercise")

    def _why_hidden(self, name: str) -> str:
        document = self._session.document
        if name == "exercise" and document.exercise is None:
            return _("There is no exercise. Make a new one, or choose questions first.")
        if name in TELLING and document.unanswered:
            return _("It is hidden until the exercise's questions are answered or revealed.")
        if name == "statistics" and document.exercise:
            return _("End the exercise first.")
        if name == "statistics" and document.given:
            return _("A problem has no rows to take statistics of. Draw samples from it first.")
        return ""

    def _on_changed(self) -> None:
        if not self._session.only_rows_changed:
            self._offer_tabs()

    def _offer_tabs(self) -> None:
        session = self._session
        if session.view.step != self._step:
            self._step = session.view.step
            self._asked_for.clear()
        hidden = session.unexplained | ({"statistics"} if session.document.dataset.frame else set())
        offered = [name for name in self._panels if not self._why_hidden(name) and name not in hidden - self._asked_for]
        self._enlarge.setVisible(
            not self._presenting and (session.analysis.model is not None or self._enlarge.isChecked())
        )
        if self._card.alone != (not offered):
            self._card.alone = not offered
            self._tabs.setVisible(bool(offered))
            self._card.make_room()
        offered = offered or ["model"]
        if offered == self._offered:
            return
        current = self._offered[self._tabs.currentIndex()] if self._offered else "model"
        if current not in offered:
            current = "exercise" if "exercise" in offered else offered[0]
        with QSignalBlocker(self._tabs):
            for at in reversed(range(len(self._offered))):
                if self._offered[at] not in offered:
                    self._tabs.removeTab(at)
            for at, name in enumerate(offered):
                if name not in self._offered:
                    self._tabs.insertTab(at, self._panels[name], self._titles[name])
            self._offered = offered
            self._tabs.setCurrentWidget(self._panels[current])
        self._refresh_panels()

    def _refresh_panels(self) -> None:
        for panel in self._panels.values():
            panel.refresh_if_visible()

"""The right side of the window: the tabs, which of them are offered, the lesson's card, and the start page."""

from __future__ import annotations

from functools import partial
from importlib import import_module

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QFontMetrics, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from core.exercises.writing import open_slot
from core.language import N_, _

from ..context import WindowContext
from ..theme import PROJECTOR
from ..widgets.controls import action_button, column, configured
from .lesson import LessonCard
from .panel import Panel
from .start import StartPage

# The tab "model" is the class ModelPanel in model.py, and so on. Each is imported and made when it is first needed.
TITLES = {
    "model": N_("Model"),
    "probe": N_("Probe"),
    "working": N_("Working"),
    "compare": N_("Compare"),
    "evaluate": N_("Evaluate"),
    "data": N_("Data"),
    "statistics": N_("Statistics"),
    "exercise": N_("Exercise"),
}
REVEALING = (
    "model",
    "probe",
    "compare",
    "evaluate",
    "statistics",
)  # the tabs that would give an exercise's answers away
ROOMY_TITLES = "QTabBar::tab { padding: 8px 6px }"  # a bar gives its spare width to the short titles only


class Panels(QWidget):
    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self._session = context.session
        self._context = context
        self._panels: dict[str, Panel] = {}
        self._holders = {name: QWidget(self) for name in TITLES}
        self._titles = {name: _(title) for name, title in TITLES.items()}
        self._offered: list[str] = []
        self.asked_for: set[str] = set()  # tabs that would be hidden, had they not been chosen from the menu
        self._card = LessonCard(context, self._in_sight)
        self._start = StartPage(context)
        self._begun = False  # whether the start page has given way, which it does until other work is opened
        self._tabs = configured(
            QTabWidget(), objectName="panels", accessibleName=_("Panels"), documentMode=True, usesScrollButtons=False
        )
        self._tabs.tabBar().setDrawBase(False)
        self._tabs.tabBar().setExpanding(True)
        for at, (name, holder) in enumerate(self._holders.items()):
            holder.hide()
            show = partial(self.show_panel, name)
            context.add(f"panel:{name}", self._titles[name], show, f"Ctrl+{at + 1}", partial(self._why_hidden, name))
        self._step = 0
        self._enlarge = action_button(context.actions["enlarge-tab"], text=False)
        self._tabs.setCornerWidget(self._enlarge)
        context.session.setup_changed.connect(self._offer_tabs)
        context.session.loaded.connect(self._on_loaded)
        self._tabs.currentChanged.connect(self._refresh_panels)
        self._tabs.currentChanged.connect(context.page_changed)
        context.panel_wanted.connect(self.show_panel)
        context.page_changed.connect(self._card.refresh_if_visible)
        layout = column(self._card, self._tabs, self._start, spacing=0)
        layout.setAlignment(self._card, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)
        self._layout = layout
        layout.setStretchFactor(self._tabs, 1)
        layout.setStretchFactor(self._start, 1)
        self._offer_tabs()
        font = self.font()
        if context.theme.presenting:  # the tabs and their buttons are for the lecturer, so they keep their size
            font = context.theme.font(1 / PROJECTOR)
            self._tabs.setStyleSheet(f"QTabBar, QToolButton, QPushButton {{ font-size: {font.pixelSize()}px }}")
        usual_titles = [title for name, title in self._titles.items() if name != "exercise"]
        titles_width = sum(map(QFontMetrics(font).horizontalAdvance, usual_titles))
        self.setMinimumWidth(max(372, titles_width + 76))
        self.usual_width = max(self.minimumWidth(), titles_width + 116)  # with room between the titles

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._panels:
            QTimer.singleShot(0, self, lambda: self.current)

    def add_on_top(self, widget: QWidget) -> None:
        self._layout.insertWidget(0, widget)
        widget.show()

    def make_all(self) -> None:
        for name in TITLES:
            self._panel(name)

    def _panel(self, name: str) -> Panel:
        if name not in self._panels:
            module = import_module(f".{name}", __package__)
            panel_class = getattr(module, f"{name.title()}Panel")
            panel = panel_class(self._context)
            self._panels[name] = panel
            self._holders[name].setLayout(column(panel))
            panel.show()
        return self._panels[name]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._card.make_room()
        bar = self._tabs.tabBar()
        padding = ROOMY_TITLES if self.width() >= self.usual_width else ""
        if padding != bar.styleSheet():
            bar.setStyleSheet(padding)

    def _in_sight(self) -> set[str]:
        """The names of the tab and the page that are on show, and "em" while a step of EM is."""
        names = set()
        if self._tabs.isVisibleTo(self):
            names = {self._current_tab, self.name}
        if self._session.picture.em:
            names.add("em")
        return names

    @property
    def _current_tab(self) -> str:
        return self._offered[self._tabs.currentIndex()]

    @property
    def tab(self) -> str:
        return self._current_tab

    @property
    def name(self) -> str:
        """Of the page or the tab that is on show, or "" for the start page."""
        if not self._begun:
            return ""
        return self.current.page or self._current_tab

    @property
    def title(self) -> str:
        return self._tabs.tabText(self._tabs.currentIndex())

    @property
    def current(self) -> Panel:
        return self._panel(self._current_tab)

    def show_panel(self, name: str) -> None:
        """A tab, a page of the Evaluate or the Statistics tab, or a step of the derivation as `working:3`."""
        name, _colon, page = name.partition(":")
        if name not in TITLES:
            page = name
            name = self._tab_with_page(page)
        if not name:
            return
        if page:
            self._panel(name).show_page(page)
        if not self._why_hidden(name):
            self._begun = True
            self.asked_for.add(name)
            self._offer_tabs()
            self._tabs.setCurrentWidget(self._holders[name])

    def restore(self, name: str, asked_for: set[str]) -> None:
        """As they were before the window was rebuilt, so that a tab which a lesson hid stays hidden."""
        self.show_panel(name)
        self.asked_for = asked_for
        self._offer_tabs()

    def _tab_with_page(self, page: str) -> str:
        for name in ("evaluate", "statistics"):
            if page in self._panel(name).pages:
                return name
        return ""

    def _on_loaded(self) -> None:
        self._begun = False
        self.asked_for.clear()
        self._offer_tabs()
        self.show_panel("exercise")

    def _why_hidden(self, name: str) -> str:
        document = self._session.document
        if name == "exercise" and document.exercise is None:
            return _("There is no exercise. Make a new one, or choose questions first.")
        if name in REVEALING and document.unanswered:
            return _("It is hidden until the exercise's questions are answered or revealed.")
        if name == "statistics" and document.exercise:
            return _("End the exercise first.")
        if name == "statistics":
            return _(document.why_no_statistics)
        return ""

    def _offer_tabs(self) -> None:
        session = self._session
        if session.view.step != self._step:
            self._step = session.view.step
            self.asked_for.clear()
        hidden = set(session.unexplained)
        if session.document.dataset.frame:  # a drawing
            hidden.add("statistics")
        hidden -= self.asked_for
        offered = [name for name in TITLES if not self._why_hidden(name) and name not in hidden]
        can_enlarge = session.analysis.model is not None or self._enlarge.isChecked()
        self._enlarge.setVisible(can_enlarge)
        if session.document.notes or not session.document.is_blank:
            self._begun = True
        self._card.setHidden(open_slot(session.document) is not None)  # the editor stands in its place
        self._start.setVisible(not self._begun)
        self._tabs.setVisible(self._begun and bool(offered))
        if self._card.alone != (not offered):
            self._card.alone = not offered
            self._card.make_room()
        offered = offered or ["model"]
        if offered == self._offered:
            return
        current = self._current_tab if self._offered else "model"
        if current not in offered:
            current = "exercise" if "exercise" in offered else offered[0]
        with QSignalBlocker(self._tabs):
            for at in reversed(range(len(self._offered))):
                if self._offered[at] not in offered:
                    self._tabs.removeTab(at)
            for at, name in enumerate(offered):
                if name not in self._offered:
                    self._tabs.insertTab(at, self._holders[name], self._titles[name])
            self._offered = offered
            self._tabs.setCurrentWidget(self._holders[current])
        self._refresh_panels()

    def _refresh_panels(self) -> None:
        if self._panels:  # a quick start makes even the first tab only once the window has been painted
            self._panel(self._current_tab)
        for panel in self._panels.values():
            panel.refresh_if_visible()

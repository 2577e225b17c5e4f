"""The sidebar, and its last part: what the canvas shows."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from core.analysis.document import ProblemDocument
from core.language import _
from core.models.decision import COSTS
from core.plane.maps import offered_maps

from ..context import SessionView, WindowContext
from ..widgets.controls import ComboBox, boxed, check_box, column, enable_unless, label, scrolling, set_checked
from .classes import ClassList
from .features import FeatureList
from .losses import add_loss_action
from .model import ModelControls
from .options import rows_for
from .problem import ProblemEditor


class ShowControls(SessionView):
    follows_rows = False

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._map = ComboBox(_("Map"), {}, lambda kind: self.session.set_view(map=kind))
        self._map.setObjectName("map")
        actions = [action for name, action in context.actions.items() if name.startswith("layer:")]
        self._boxes = {action: check_box(action.text(), partial(_trigger, action)) for action in actions}
        grid = QGridLayout()
        grid.setSpacing(0)
        for at, (action, box) in enumerate(self._boxes.items()):
            box.setObjectName(f"show-{action.objectName()}")
            grid.addWidget(box, at // 2, at % 2)
        self.setLayout(column(label(_("SHOW"), "section"), self._map, grid, spacing=4))

    def refresh(self) -> None:
        maps = offered_maps(self.session.analysis.model)
        view = self.session.view
        self._map.set_options(maps)
        self._map.show_value(view.map if view.map in maps else "posterior")
        for action, box in self._boxes.items():
            set_checked(box, action.isChecked())
            if box.isEnabled() != action.isEnabled():
                enable_unless(box, "" if action.isEnabled() else action.toolTip())


def _trigger(action: QAction, _on: bool) -> None:
    action.trigger()


class SidebarContent(SessionView):
    """The classes, model and features of data; or in their place the editor of a problem, made when first needed.

    Below either comes what the canvas shows.
    """

    follows_rows = False

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._parts = {
            "settings": ModelControls(context),
            "features": FeatureList(context),
            "show": ShowControls(context),
        }
        self._for_data = boxed(column(ClassList(context), self._parts["settings"], self._parts["features"], spacing=7))
        self._for_problem: QWidget | None = None
        self._layout = column(self._for_data, self._parts["show"], spacing=7)
        self.setLayout(self._layout)

    def refresh(self) -> None:
        is_problem = isinstance(self.session.document, ProblemDocument)
        self._for_data.setVisible(not is_problem)
        for name, part in self._parts.items():
            part.setVisible(name not in self.session.unexplained)
        if is_problem and self._for_problem is None:
            decision = (one.widget for one in rows_for(COSTS, self.context))
            deciding = column(label(_("DECISION"), "section"), *decision, spacing=3)
            self._for_problem = boxed(column(ProblemEditor(self.context), deciding, spacing=9))
            self._layout.insertWidget(0, self._for_problem)
        if self._for_problem:
            self._for_problem.setVisible(is_problem)


def sidebar(context: WindowContext) -> QScrollArea:
    area = scrolling(column(SidebarContent(context), None, margin=7, spacing=7), _("Settings"))

    def allow_wide_tables() -> None:
        policy = Qt.ScrollBarPolicy
        is_problem = isinstance(context.session.document, ProblemDocument)
        area.setHorizontalScrollBarPolicy(policy.ScrollBarAsNeeded if is_problem else policy.ScrollBarAlwaysOff)

    context.watch(allow_wide_tables)
    allow_wide_tables()
    add_loss_action(context, area)
    area.setMinimumWidth(260)
    return area

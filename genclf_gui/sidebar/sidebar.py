"""The sidebar, and its last part: what the canvas shows."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QScrollArea

from core.language import _
from core.plane.maps import offered_maps

from ..context import SessionView, WindowContext
from ..widgets.controls import Choice, check_box, column, enable_unless, label, scrolling, set_checked
from .classes import ClassList
from .features import FeatureList
from .model import ModelControls


class ShowControls(SessionView):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._map = Choice(_("Map"), {}, lambda kind: self.session.set_view(map=kind))
        self._map.setObjectName("map")
        actions = [action for name, action in context.actions.items() if name.startswith("layer:")]
        self._boxes = {action: check_box(action.text(), partial(_trigger, action)) for action in actions}
        grid = QGridLayout()
        grid.setSpacing(0)
        for at, box in enumerate(self._boxes.values()):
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


def sidebar(context: WindowContext) -> QScrollArea:
    parts = ClassList(context), ModelControls(context), FeatureList(context), ShowControls(context)
    area = scrolling(column(*parts, None, margin=7, spacing=7), _("Settings"))
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setMinimumWidth(260)
    return area

"""The button in the canvas's corner that chooses the map and the layers."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QGridLayout, QToolButton

from core.language import _
from core.plane.maps import offered_maps

from ..context import SessionView, WindowContext
from ..painting.sprites import icon
from ..widgets.controls import ComboBox, check_box, column, configured, enable_unless, label, row, set_checked


class LayersButton(QToolButton):
    """Its popup stays open while several layers are switched."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        theme = context.theme
        configured(self, objectName="layers", text=_("Layers"), toolTip=_("Choose the map, and what is drawn on it"))
        self.setIcon(icon("layers", theme.ink))
        if not theme.presenting:  # in large type, the word would cover the title of the axis
            self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        at_rest = f"background: {theme.window}; border-color: {theme.rule}"
        self.setStyleSheet(f"QToolButton {{ padding: 1px 2px }} QToolButton:!hover:!focus {{ {at_rest} }}")
        self._popup = configured(QFrame(self, Qt.WindowType.Popup), objectName="layers-popup")
        self._popup.setAccessibleName(_("Layers"))
        self._popup.setStyleSheet(f"#layers-popup {{ border: 1px solid {theme.muted} }}")
        self._popup.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)  # the click that closes it adds no point
        self._switches = LayerSwitches(context)
        self._popup.setLayout(column(self._switches, margin=10))
        self.clicked.connect(self._open)

    def _open(self) -> None:
        """Beside the canvas, where there is room, so that each change can be seen."""
        self._switches.refresh()
        self._popup.adjustSize()
        window = self.window().geometry()
        corner = self.mapToGlobal(QPoint(self.width() + 4, self.height()))
        left = min(corner.x(), window.right() - self._popup.width())
        self._popup.move(left, corner.y() - self._popup.height())
        self._popup.show()
        self._popup.focusNextChild()


class LayerSwitches(SessionView):
    follows_rows = False

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._map = ComboBox(_("Map"), {}, lambda kind: self.session.set_view(map=kind))
        self._map.setObjectName("map")
        self._map.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToContents)
        actions = [action for name, action in context.actions.items() if name.startswith("layer:")]
        self._boxes = {action: check_box(action.text(), partial(_trigger, action)) for action in actions}
        grid = QGridLayout()
        grid.setVerticalSpacing(4)
        grid.setHorizontalSpacing(12)
        for at, (action, box) in enumerate(self._boxes.items()):
            box.setObjectName(f"show-{action.objectName()}")
            grid.addWidget(box, at // 2, at % 2)
        self.setLayout(column(row(label(_("The map shows")), self._map), grid, spacing=8))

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

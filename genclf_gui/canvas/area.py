"""The middle of the window: the tools, the canvas and the notices."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QActionGroup, QResizeEvent
from PySide6.QtWidgets import QSlider, QToolButton

from core.language import _

from ..context import SessionView, WindowContext
from ..widgets.controls import action_button, button, column, configured, enable_unless, row
from ..widgets.sprites import icon
from .axes_bar import AxesBar
from .canvas import Canvas
from .notice_bar import NoticeBar
from .tools.brush import Brush
from .tools.erase import Erase
from .tools.gesture import Gesture
from .tools.hand import Hand
from .tools.move import Move
from .tools.point import Point
from .tools.probe import Probe

TOOLS: tuple[type[Gesture], ...] = (Point, Brush, Move, Erase, Probe, Hand)
PANELS: dict[type[Gesture], str] = {Probe: "probe", Hand: "model"}  # where a tool's results appear


class CanvasArea(SessionView):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self.canvas, self._notices = Canvas(context), NoticeBar(context)
        self._example = button(_("Or show an example"), lambda: context.actions["example:two-clouds"].trigger())
        self._example.setParent(self.canvas)
        self._example.setCursor(Qt.CursorShape.PointingHandCursor)
        self.canvas.box.sigResized.connect(self._place_example)

        group, self._buttons = QActionGroup(self), list[QToolButton]()
        for tool in TOOLS:
            action = context.add(
                f"tool:{tool.name}", _(tool.title), partial(self._use, tool), tool.key, partial(self._unusable, tool)
            )
            action.setCheckable(True)
            action.setIcon(icon(tool.name, self.theme.ink))
            group.addAction(action)
            self._buttons.append(action_button(action))
            self._buttons[-1].setIconSize(QSize(self.theme.px(18), self.theme.px(18)))
        self._size = configured(
            QSlider(Qt.Orientation.Horizontal), minimum=6, maximum=90, value=round(self.canvas.radius)
        )
        self._size.setAccessibleName(_("Size of the brush and the eraser"))
        self._size.setFixedWidth(60)
        self._size.valueChanged.connect(lambda radius: setattr(self.canvas, "radius", radius))

        context.add("zoom-in", _("Zoom in"), lambda: self.canvas.zoom(1.5), "Ctrl++; Ctrl+=")
        context.add("zoom-out", _("Zoom out"), lambda: self.canvas.zoom(1 / 1.5), "Ctrl+-")
        context.add("fit", _("Fit to data"), self._fit, "F").setIcon(icon("fit", self.theme.ink))
        context.add("home", _("Reset the view"), self.session.fitter.go_home, "Ctrl+0")
        tools = row(
            *self._buttons, None, self._size, action_button(context.actions["fit"], text=False), margin=4, spacing=2
        )
        layout = column(tools, AxesBar(context), self.canvas, self._notices, spacing=0)
        layout.setStretchFactor(self.canvas, 1)
        self.setLayout(layout)
        self.setMinimumWidth(self.theme.px(340))
        context.actions["tool:point"].trigger()

    def refresh(self) -> None:
        self._example.setVisible(not len(self.session.document.dataset))
        hint = self.canvas.tool.advice(self.session.scene)
        if hint != self._notices.hint:
            self._notices.hint = hint
            self._notices.refresh_if_visible()
        if not self.session.pending and self._unusable(self.canvas.tool):
            self.context.actions["tool:point"].trigger()

    def resizeEvent(self, event: QResizeEvent) -> None:
        needed = (
            sum(self.fontMetrics().horizontalAdvance(one.text()) + self.theme.px(42) for one in self._buttons) + 110
        )
        style = Qt.ToolButtonStyle
        for one in self._buttons:
            one.setToolButtonStyle(
                style.ToolButtonTextBesideIcon if self.width() >= needed else style.ToolButtonIconOnly
            )

    def _unusable(self, tool: type[Gesture]) -> str:
        return tool.unusable(self.session.scene)

    def _use(self, tool: type[Gesture]) -> None:
        self.canvas.tool, self._notices.hint = tool, tool.advice(self.session.scene)
        enable_unless(self._size, "" if tool.round else _("The size is for the brush and the eraser."))
        if tool in PANELS:
            self.context.panel_wanted.emit(PANELS[tool])
        self._notices.refresh_if_visible()
        self.canvas.redraw()

    def _fit(self) -> None:
        self.session.look(bounds=self.session.scene.plane.extent(self.session.document.dataset))

    def _place_example(self) -> None:
        self._example.adjustSize()
        centre = self.canvas.area.center()
        self._example.move(centre.x() - self._example.width() // 2, centre.y() + 14)

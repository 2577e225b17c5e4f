"""The middle of the window: the tools, the canvas and the notices."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QActionGroup, QResizeEvent
from PySide6.QtWidgets import QSlider, QToolButton, QWidget

from core.language import N_, _
from core.plane.handles import handles

from ..context import SessionView, WindowContext
from ..painting.sprites import icon
from ..widgets.controls import action_button, boxed, column, configured, row
from .axes_bar import AxesBar
from .canvas import Canvas
from .em_bar import EmBar
from .late import wall
from .messages import MessageBar
from .notice_bar import NoticeBar
from .pictures import Pictures
from .resamples import ResampleBar
from .sheet_bar import SheetBar
from .tools import BrushTool, EraseTool, Gesture, HandTool, MoveTool, PointTool, ProbeTool, cannot_draw

TOOLS: tuple[type[Gesture], ...] = (PointTool, BrushTool, MoveTool, EraseTool, ProbeTool, HandTool)
PROBLEM_TOOLS = (ProbeTool, HandTool)  # the others work on points
PANELS: dict[type[Gesture], str] = {ProbeTool: "probe", HandTool: "model"}  # where a tool's results appear
# The actions that mean nothing while pictures hide the plane, by how their names start
OF_THE_PLANE = ("tool:", "layer:", "map:", "snap:", "zoom-", "equal-scales", "projection", "surface", "along-w")
EM_HINT = N_(
    "E step: each point takes the colours of the Gaussians that are responsible for it. M step: each Gaussian is "
    "fitted to its share of the points."
)


class CanvasArea(SessionView):
    follows_rows = False

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self.canvas = Canvas(context)
        self._pictures = Pictures(context, self.canvas)
        self._notices = NoticeBar(context)

        group = QActionGroup(self)
        self._buttons: list[QToolButton] = []
        for tool in TOOLS:
            action = context.add(
                f"tool:{tool.name}",
                _(tool.title),
                partial(self._select_tool, tool),
                keys=tool.key,
                unless=partial(self._why_disabled, tool),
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
        self._size.setFixedWidth(44)
        self._size.valueChanged.connect(lambda radius: self.canvas.choose_tool(self.canvas.tool, radius))

        context.add("zoom-in", _("Zoom in"), lambda: self.canvas.zoom(1.5), "Ctrl++; Ctrl+=")
        context.add("zoom-out", _("Zoom out"), lambda: self.canvas.zoom(1 / 1.5), "Ctrl+-")
        context.add("fit", _("Fit to data"), self._fit_to_data, "F").setIcon(icon("fit", self.theme.ink))
        context.add("home", _("Reset the view"), self.session.fitter.reset_view, "Ctrl+0")
        ends = [self._size, self._pictures.buttons, action_button(context.actions["fit"], text=False)]
        if self.theme.presenting:  # the menus are hidden then
            context.actions["present"].setIcon(icon("close", self.theme.ink))
            ends.append(action_button(context.actions["present"], text=False))
        tools = row(*self._buttons, None, *ends, margin=4, spacing=0)
        bars = ResampleBar(context, self.canvas.tracer), MessageBar(context)
        plane = column(tools, AxesBar(context), self._pictures, *bars, spacing=0)
        plane.setStretchFactor(self._pictures, 1)
        self._plane = boxed(plane)
        self._wall: QWidget | None = None  # it is made when it is first needed
        self._layout = column(SheetBar(context), self._plane, EmBar(context), self._notices, spacing=0)
        self._layout.setStretchFactor(self._plane, 1)
        for name in context.actions:
            if name.startswith(OF_THE_PLANE) or name in ("fit", "home", "fisher", "principal"):
                context.restrict(name, self._why_no_plane)
        self.setLayout(self._layout)
        self.setMinimumWidth(self.theme.px(360))
        self._take_usual_tool()
        self.session.loaded.connect(self._take_usual_tool)
        self.session.history_changed.connect(self._keep_means_in_view)

    def refresh(self) -> None:
        self._show_wall_or_plane()
        hint = self._hint()
        if hint != self._notices.hint:
            self._notices.hint = hint
            self._notices.refresh_if_visible()
        if self.session.pending:
            return
        if self._usual_tool() is not self._usual or self._why_disabled(self.canvas.tool):
            self._take_usual_tool()

    def _show_wall_or_plane(self) -> None:
        hides_plane = self.session.fitter.hides_plane
        if hides_plane == self._plane.isHidden():
            return
        if self._wall is None:
            pictures = wall.Wall(self.context)
            pictures.tiles.pointed.connect(self.canvas.pointed)
            self._layout.insertWidget(self._layout.indexOf(self._plane), pictures, 1)
            self._wall = pictures
        had_focus = self.canvas.hasFocus() or self._wall.hasFocus()
        self._plane.setVisible(not hides_plane)
        self._wall.setVisible(hides_plane)
        if had_focus:
            self.take_focus()

    def take_focus(self) -> None:
        if self._wall and self._plane.isHidden():
            self._wall.setFocus()
        else:
            self.canvas.setFocus()

    def _why_no_plane(self) -> str:
        return _("Choose Plane above the pictures first.") if self.session.fitter.hides_plane else ""

    def lend_notices(self) -> QWidget:
        """The notices, to be shown elsewhere while the canvas is hidden. The hints about its tools stay behind."""
        self._notices.hint = ""
        self._notices.refresh_if_visible()
        return self._notices

    def take_back_notices(self) -> None:
        if self._notices.parentWidget() is not self:
            self._layout.addWidget(self._notices)
            self.refresh_if_visible()

    def _hint(self) -> str:
        """What the bar under the canvas says when it has no notice."""
        scene = self.session.picture
        if scene.hides_answers:
            return _("The map and the boundary appear once the exercise's questions are answered or revealed.")
        if self.session.fitter.hides_plane:
            has_rows = scene.view.sheet in ("samples", "mistakes", "atypical")
            return _("Click a picture, and the Probe tab shows what the model makes of it.") if has_rows else ""
        if scene.plane.given and self.canvas.tool is ProbeTool:
            return _("Click or drag, and the Probe tab shows how Bayes' rule decides there.")
        if scene.em and not scene.dense:
            return _(EM_HINT)
        hint = self._pictures.hint or self.canvas.tool.advice(scene)
        if hint == _(cannot_draw(scene)) and "features" in self.session.unexplained:
            return ""  # it names controls that the lesson hides
        return hint

    def _usual_tool(self) -> type[Gesture]:
        """The tool that suits the work that is open. A click must not add a row to a table of real measurements."""
        if not self.session.document.is_made_up:
            return ProbeTool
        return next(tool for tool in (PointTool, HandTool, ProbeTool) if not self._why_disabled(tool))

    def _take_usual_tool(self) -> None:
        self._usual = self._usual_tool()
        self.context.actions[f"tool:{self._usual.name}"].setChecked(True)
        self._select_tool(self._usual, show_panel=False)
        self.refresh_if_visible()  # for its hint

    def _keep_means_in_view(self) -> None:
        """After a step of a problem's history, unless the user has chosen the range."""
        session = self.session
        if not session.document.uses_rows and session.view.bounds is None and not session.in_gesture:
            viewport = self.canvas.frame.viewport
            means = [handle.place for handle in handles(session.scene, viewport) if handle.axis is None]
            if not means or not all(viewport.shows(viewport.to_pixels(mean), -10) for mean in means):
                session.fitter.reset_view()

    def resizeEvent(self, event: QResizeEvent) -> None:
        labels = sum(self.fontMetrics().horizontalAdvance(each.text()) + self.theme.px(38) for each in self._buttons)
        if self.width() >= labels + self.theme.px(146):
            style = Qt.ToolButtonStyle.ToolButtonTextBesideIcon
        else:
            style = Qt.ToolButtonStyle.ToolButtonIconOnly
        for tool_button in self._buttons:
            tool_button.setToolButtonStyle(style)

    def _why_disabled(self, tool: type[Gesture]) -> str:
        why_no_points = self.session.document.why_no_points
        if why_no_points and tool not in PROBLEM_TOOLS:
            return _(why_no_points)
        return _(tool.why_disabled(self.session.scene))

    def _select_tool(self, tool: type[Gesture], show_panel: bool = True) -> None:
        self.canvas.choose_tool(tool, self.canvas.radius)
        self._notices.hint = tool.advice(self.session.scene)
        self._size.setVisible(tool.round)
        if show_panel and tool in PANELS and not self.session.document.is_blank:
            self.context.panel_wanted.emit(PANELS[tool])
        self._notices.refresh_if_visible()

    def _fit_to_data(self) -> None:
        self.session.set_view(bounds=self.session.scene.plane.extent(self.session.document.dataset))

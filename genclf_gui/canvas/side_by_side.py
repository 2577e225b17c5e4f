"""The models that are ticked in the Compare tab, side by side in the canvas's place."""

from __future__ import annotations

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from core.analysis.analysis import Analysis
from core.analysis.document import Document
from core.explanations.pages.compare import model_facts
from core.language import _
from core.notices import Notice
from core.plane.build import interim_scene
from core.plane.gallery import chosen_models, fit_each, fit_each_is_quick, side_by_side_view
from core.plane.scene import Scene

from ..context import SessionView, WindowContext
from ..session.changes import Change
from ..session.workers import PAUSE, Worker
from ..widgets.controls import button, column, configured, label, row, tip
from .canvas import Canvas
from .tools import HandTool, ProbeTool

ROOM_FOR_AXES = 230  # pixels each way; a smaller pane has no axes
ROOM_FOR_MARKERS = 160  # a smaller one has small markers
TITLES = 36  # pixels above each plot


class ModelCanvas(Canvas):
    """A canvas that shows another model. Its tools edit the same points, and it pans and zooms with the others."""

    has_key = False

    def __init__(self, context: WindowContext, scene: Scene) -> None:
        self._shown = scene
        super().__init__(context)
        self.setMinimumSize(20, 20)

    @property
    def shown(self) -> Scene:
        return self._shown

    def suit_size(self, pixels: float) -> None:
        """Of its shorter side."""
        self._style = self.theme.plot_style(thumbnail=pixels < self.theme.px(ROOM_FOR_MARKERS))
        self._outdated = True
        for side in ("left", "bottom"):
            self.plotItem.showAxis(side, pixels >= self.theme.px(ROOM_FOR_AXES))

    def show_scene(self, scene: Scene) -> None:
        self._shown = scene
        self.refresh_if_visible()


class Pane(QWidget):
    """One model, under its name and its errors."""

    def __init__(self, context: WindowContext, name: str, scene: Scene) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.canvas = configured(ModelCanvas(context, scene), objectName=f"pane:{name}", accessibleName=_(name))
        self._name = _(name)
        self._facts: list[str] = []
        self._title = label()
        font = self._title.font()
        font.setBold(True)
        self._title.setFont(font)
        self._subtitle = configured(label(role="quiet"), objectName=f"facts:{name}")
        for line in (self._title, self._subtitle):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
            line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            line.setFixedHeight(context.theme.px(TITLES / 2))  # Chinese is taller than English
        self.setLayout(column(self._title, self._subtitle, self.canvas, spacing=0))

    def show_scene(self, scene: Scene, facts: list[str]) -> None:
        self.canvas.show_scene(scene)
        if facts != self._facts:
            self._facts = facts
            self._show_texts()

    def _show_texts(self) -> None:
        """Each on one line, so that all the plots are the same size."""
        room = self.width() - 4
        facts = " · ".join(self._facts)
        if self._facts and self._subtitle.fontMetrics().horizontalAdvance(facts) > room:
            facts = self._facts[0]
        for line, text in ((self._title, self._name), (self._subtitle, facts)):
            line.setText(line.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room))
            line.setToolTip(tip(text))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_texts()


class SideBySide(SessionView):
    def __init__(self, context: WindowContext, main: Canvas) -> None:
        """The panes take the tool of the `main` canvas."""
        super().__init__(context)
        self.setObjectName("side-by-side")
        self._main = main
        self._panes: dict[str, Pane] = {}
        self._documents: dict[str, Document] = {}
        self._analyses: dict[str, Analysis] = {}  # empty while they are being fitted
        self._fit_inputs = self.depends_on(Change.DOCUMENT | Change.SIDE_BY_SIDE)
        self._worker = Worker(self.session.workers, self)
        self._grid = QGridLayout()
        self._grid.setSpacing(2)
        layout = column(self._grid, row(button(_("Back to one plot"), self._leave), None, margin=2), spacing=0)
        layout.setStretchFactor(self._grid, 1)
        self.setLayout(layout)
        main.tool_changed.connect(self._share_tool)

    def refresh(self) -> None:
        if self._fit_inputs.take_changes():
            self._fit()
        self._show_panes()

    def _fit(self) -> None:
        documents = chosen_models(self.session.scene)
        self._documents = documents
        if fit_each_is_quick(documents):
            self._worker.drop()
            self._analyses = fit_each(documents)
        else:
            self._analyses = {}
            self._worker.start(_("Fitting"), lambda: fit_each(documents), self._on_fitted, self._on_stopped, PAUSE)

    def _on_fitted(self, analyses: dict[str, Analysis]) -> None:
        self._analyses = analyses
        self._show_panes()

    def _on_stopped(self, notice: Notice) -> None:
        self._leave()
        self.session.show_message(notice)

    def _leave(self) -> None:
        self.session.set_view(side_by_side=())

    def hideEvent(self, event: QHideEvent) -> None:
        """Once another picture has taken its place, its canvases and its fits would only cost time."""
        if not self.isVisibleTo(self.window()):
            self._worker.drop()
            self._fit_inputs.invalidate()
            self._remove_panes(list(self._panes))
            self.refresh_if_visible()  # so that it is refreshed when it is next shown

    def _remove_panes(self, names: list[str]) -> None:
        for name in names:
            pane = self._panes.pop(name)
            self._grid.removeWidget(pane)
            pane.hide()
            pane.deleteLater()

    def _show_panes(self) -> None:
        like = self.session.scene
        view = side_by_side_view(like.view)
        has_other_models = list(self._panes) != list(self._documents)
        self._remove_panes([name for name in self._panes if name not in self._documents])
        for name, document in self._documents.items():
            pane = self._panes.pop(name, None)  # and put back last, which keeps the panes in the view's order
            if name in self._analyses:
                scene = Scene(self._analyses[name], like.plane, view)
                facts = self._facts(scene.analysis)
            else:
                scene = interim_scene(pane.canvas.shown if pane else None, document, view)
                facts = [_("Fitting") + "…"]
            if pane is None:
                pane = Pane(self.context, name, scene)
                pane.canvas.pointed.connect(self._main.pointed)
            self._panes[name] = pane
            pane.show_scene(scene, facts)
        self._share_tool()
        if has_other_models:
            self._lay_out()

    def _facts(self, analysis: Analysis) -> list[str]:
        return [analysis.failure.message] if analysis.failure else model_facts(analysis)

    def _share_tool(self) -> None:
        """The hand changes the current model, so in another model's pane it gives way to the probe."""
        current = self.session.document.spec.common_name
        for name, pane in self._panes.items():
            has_no_handles = self._main.tool is HandTool and name != current
            pane.canvas.choose_tool(ProbeTool if has_no_handles else self._main.tool, self._main.radius)

    def _lay_out(self) -> None:
        """In the number of columns that makes the panes largest."""
        count = len(self._panes)
        if not count:
            return

        def side_with(columns: int) -> float:
            return min(self.width() / columns, self.height() / math.ceil(count / columns) - self.theme.px(TITLES))

        columns = max(range(1, count + 1), key=side_with)
        for at, pane in enumerate(self._panes.values()):
            self._grid.removeWidget(pane)
            self._grid.addWidget(pane, at // columns, at % columns)
            pane.canvas.suit_size(side_with(columns))
            pane.show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

"""Chooses what stands below the canvas or in its place: histograms, the 3-D surface, or models side by side."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from core.analysis.document import PictureKind
from core.language import _
from core.plane.gallery import shows_side_by_side
from core.plane.projection import projected, projection_chart, why_no_projection
from core.plane.relief import why_no_relief

from ..context import SessionView, WindowContext
from ..painting.sprites import icon
from ..widgets.chart_view import ChartView
from ..widgets.controls import action_button, boxed, column, configured, row
from .canvas import Canvas
from .late import side_by_side
from .layers_button import LayersButton
from .relief_view import ReliefView

WHY_NOT = {"projection": why_no_projection, "surface": why_no_relief}


class Pictures(SessionView):
    """The canvas, with what stands below it or in its place. `buttons` choose, from the row of tools."""

    follows_rows = False

    def __init__(self, context: WindowContext, canvas: Canvas) -> None:
        super().__init__(context)
        self._canvas = canvas
        self._chart = configured(ChartView(context, None), objectName="canvas-chart")
        self._histograms = configured(ChartView(context, None), objectName="projection-chart")
        self._relief = ReliefView(context)
        canvas.narrator.described.connect(self._relief.setAccessibleDescription)
        self._add_picture("projection", _("Project on to a line"), "Ctrl+J")
        self._add_picture("surface", _("3-D surface"), "Ctrl+D")
        along_w = context.add(
            "along-w",
            _("Turn the line to w"),
            lambda: self.session.set_view(direction=None),
            unless=lambda: "" if self._is_turned else _("Project on to a line, and turn it, first."),
        )
        self._along_w = action_button(along_w)
        self._along_w.setParent(self._histograms)
        self.buttons = boxed(row(*(action_button(context.actions[name], text=False) for name in WHY_NOT), spacing=2))
        self._layers = LayersButton(context)
        picture = QGridLayout()  # of one cell, so that the button floats over whichever picture is on show
        self._picture = picture
        self._models: QWidget | None = None  # it is made when it is first needed
        for part in (canvas, self._chart, self._relief):
            picture.addWidget(part, 0, 0)
        picture.addLayout(row(self._layers, margin=2), 0, 0, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight)
        layout = column(picture, self._histograms, spacing=0)
        layout.setStretchFactor(picture, 2)
        layout.setStretchFactor(self._histograms, 1)
        self.setLayout(layout)
        self.session.changed.connect(self._on_changed)

    def _add_picture(self, kind: PictureKind, title: str, keys: str) -> None:
        session = self.session

        def toggle() -> None:
            session.set_view(picture="plane" if session.view.picture == kind else kind)

        action = self.context.add(kind, title, toggle, keys, lambda: WHY_NOT[kind](session.scene))
        action.setCheckable(True)
        action.setIcon(icon(kind, self.theme.ink))
        self.context.watch(lambda: action.setChecked(session.view.picture == kind))

    @property
    def _is_turned(self) -> bool:
        return self.session.view.picture == "projection" and self.session.view.direction is not None

    @property
    def hint(self) -> str:
        scene = self.session.picture
        if scene.view.picture == "surface" and not why_no_relief(scene):
            return _("Drag to turn the surface. Under Layers, choose the posterior or the densities.")
        projection = projected(scene)
        if projection and projection.degrees is not None:
            return _("Drag the ring to turn the line, and watch Fisher's ratio.")
        return ""

    def _on_changed(self) -> None:
        scene = self.session.picture
        if self.session.only_rows_changed and (scene.view.picture != "plane" or scene.chart):
            self.refresh_if_visible()

    def _show_models(self, shown: bool) -> None:
        if shown and self._models is None:
            self._models = side_by_side.SideBySide(self.context, self._canvas)
            self._picture.addWidget(self._models, 0, 0)
            self._layers.raise_()
        if self._models:
            self._models.setVisible(shown)

    def refresh(self) -> None:
        scene = self.session.picture
        shows_surface = scene.view.picture == "surface" and not why_no_relief(scene)
        self._relief.setVisible(shows_surface)
        self._chart.show_chart(None if shows_surface else scene.chart)
        shows_models = shows_side_by_side(scene)
        self._canvas.setVisible(not (shows_surface or shows_models) and scene.chart is None)
        self._show_models(shows_models)
        self._histograms.show_chart(None if scene.chart else projection_chart(scene))
        has_layers = shows_surface or scene.chart is None
        self._layers.setVisible(has_layers and "show" not in self.session.unexplained)
        self.buttons.setVisible(scene.analysis.model is not None)
        self._along_w.setVisible(self._is_turned)
        if self._is_turned:
            self._along_w.adjustSize()
            self._along_w.move(self._histograms.width() - self._along_w.width() - self.theme.px(30), 0)

"""The boundaries of resamples: tracing them once the canvas rests, and the bar that says what they show."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSlider

from core.language import _
from core.notices import Notice
from core.plane.late import resampling
from core.plane.resamples import Fan, fan_of, shows_resamples
from core.plane.scene import Scene
from core.plane.viewport import Viewport

from ..context import SessionView, WindowContext
from ..session.session import Session
from ..session.workers import PAUSE, Worker
from ..widgets.controls import ComboBox, boxed, column, configured, label, row

SIZES = (6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100, 150, 200, 300, 500, 1000, 2000, 5000)


class FanTracer(QObject):
    traced = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._worker = Worker(session.workers, self)
        self._fitted_to: object = None  # what the last job's models depend on
        self._plane: object = None
        self._viewport: Viewport | None = None
        self.fan: Fan | None = None
        session.unloading.connect(self._forget)

    def fan_for(self, scene: Scene, viewport: Viewport) -> Fan | None:
        """What there is to show now. Anything that is out of date is traced anew at the next pause."""
        if not shows_resamples(scene):
            self._forget()
            return None
        fitted_to = (scene.analysis, scene.view.resampling)
        if scene.plane.meaning != self._plane:
            self._forget()
        if fitted_to != self._fitted_to and self.fan:
            self.fan = self.fan._replace(stale=True)
        if self._session.pending or scene.analysis.provisional:
            self._worker.drop()
            self._fitted_to = None
        elif fitted_to != self._fitted_to or viewport != self._viewport:
            self._fitted_to = fitted_to
            self._plane = scene.plane.meaning
            self._viewport = viewport
            work = partial(fan_of, scene, viewport)
            self._worker.start(_("Fitting the resamples"), work, self._show, self._switch_off, PAUSE)
        return self.fan

    def _forget(self) -> None:
        self._worker.drop()
        self._fitted_to = None
        self.fan = None

    def _show(self, fan: Fan) -> None:
        self.fan = fan
        self.traced.emit()

    def _switch_off(self, notice: Notice) -> None:
        self._session.set_view(resampling=replace(self._session.view.resampling, count=0))
        self._session.show_message(notice)


class ResampleBar(SessionView):
    """Under the canvas: how much the fits disagree, and for fresh samples their size and their model."""

    follows_rows = False

    def __init__(self, context: WindowContext, tracer: FanTracer) -> None:
        super().__init__(context)
        self._tracer = tracer
        self._finding = configured(label(wrap=True), objectName="resample-finding")
        self._size = configured(
            QSlider(Qt.Orientation.Horizontal),
            maximum=len(SIZES) - 1,
            pageStep=3,
            objectName="resample-size",
            accessibleName=_("Points in each sample"),
        )
        self._size.valueChanged.connect(lambda at: self._set(rows=SIZES[at]))
        self._size_text = label()
        self._size_text.setMinimumWidth(self.fontMetrics().horizontalAdvance("n = 00000"))
        self._model = ComboBox(_("Model fitted to each sample"), {}, lambda name: self._set(model=name))
        self._model.setObjectName("resample-model")
        self._controls = boxed(row(label(_("Points in each sample")), self._size, self._size_text, self._model))
        self._body = boxed(column(self._controls, self._finding, margin=6, spacing=2))
        self._body.hide()
        self.setLayout(column(self._body))
        tracer.traced.connect(self._show_finding)

    def refresh(self) -> None:
        shown = shows_resamples(self.session.picture)
        self._body.setVisible(shown)
        if not shown:
            self._finding.clear()
            return
        document = self.session.document
        settings = self.session.view.resampling
        self._controls.setVisible(resampling.truth_of(self.session.analysis) is not None)
        rows = resampling.sample_size(document, settings)
        self._size_text.setText(f"n = {rows}")
        with QSignalBlocker(self._size):
            self._size.setValue(sum(size < rows for size in SIZES))
        self._model.setVisible(not document.uses_rows)
        self._model.set_options({name: _(name) for name in resampling.model_choices(document)})
        self._model.show_value(resampling.chosen_model(document, settings).common_name)
        self._show_finding()

    def _show_finding(self) -> None:
        fan = self._tracer.fan
        self._finding.setText(fan.finding if fan else _("Fitting…"))
        self._finding.setEnabled(fan is not None and not fan.stale)

    def _set(self, **changes: Any) -> None:
        self.session.set_view(resampling=replace(self.session.view.resampling, **changes))

"""Keeps a scene up with a document and a view: within the frame if that is quick, and else off the thread."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from core.analysis import Analysis, analyse
from core.document import Document, View
from core.language import N_, _
from core.notices import Notice
from core.plane.overlays import build_scene, interim_scene, scene_is_quick
from core.plane.scene import Scene

from .workers import PAUSE, Worker, WorkerPool

STOPPED = Notice("stopped", N_("The fit was stopped. Data ▸ Fit again starts it anew."))


class Fitter(QObject):
    changed = Signal()  # the scene is new, or its tally has arrived
    arrived = Signal()  # a slow fit has ended, well or badly

    def __init__(self, workers: WorkerPool, parent: QObject) -> None:
        super().__init__(parent)
        self._fitting, self._counting = Worker(workers, self), Worker(workers, self)
        self.scene = build_scene(analyse(Document()), View())
        self.pending = False  # whether the scene's model may still be that of an earlier document
        self._known = self.scene.analysis  # the last fit that was finished
        self._opening = False  # whether a project that was just opened still waits for its model
        self._find_home(self.scene)

    def prepare(self, document: Document, view: View) -> Scene | None:
        """The scene, if it can be had within a frame."""
        fitted = self._reused(document)
        return build_scene(fitted or analyse(document), view) if scene_is_quick(document, view, bool(fitted)) else None

    def show(self, document: Document, view: View, scene: Scene | None, afresh: bool = False) -> None:
        """`scene` is what `prepare` gave; `afresh`, for another project."""
        self._fitting.drop()
        self._counting.drop()
        old, self.pending = self.scene, scene is None
        if scene is None:
            fitted = self._reused(document)
            self._fitting.start(
                _("Fitting"),
                lambda: build_scene(fitted or analyse(document), view),
                self._arrive,
                self._stop,
                PAUSE // 4,
            )
            scene = interim_scene(None if afresh else old, document, view)
        elif scene.analysis.problem is not STOPPED:
            self._known = scene.analysis

        view = replace(view, selected=min(view.selected, len(document.dataset.classes) - 1))
        if afresh or scene.plane.meaning != old.plane.meaning:
            self._find_home(scene)
            view = view if afresh or self._opening else replace(view, bounds=None)
        self._opening = self.pending and (afresh or self._opening)
        self.scene = replace(scene, view=view)
        if not self.pending and not (analysis := scene.analysis).has_predictions:
            self._counting.start(
                "", lambda: analysis.predictions, lambda _predictions: self.changed.emit(), lambda _notice: None, PAUSE
            )
        self.changed.emit()

    def look(self, view: View) -> None:
        old, document = self.scene.view, self.scene.analysis.document
        if (view.axes, view.fisher, view.overlays) != (old.axes, old.fisher, old.overlays):
            self.show(document, view, self.prepare(document, view))
        elif view != old:
            self.scene = replace(self.scene, view=view)
            self.changed.emit()

    def go_home(self) -> None:
        self._find_home(self.scene)
        self.scene = replace(self.scene, view=replace(self.scene.view, bounds=None))
        self.changed.emit()

    def fit_again(self) -> None:
        self.show(self.scene.analysis.document, self.scene.view, None)

    def _find_home(self, scene: Scene) -> None:
        """The range that is shown until the user pans. It stays put while points are placed."""
        self.home = scene.plane.extent(scene.analysis.document.dataset, with_frame=True)

    def _reused(self, document: Document) -> Analysis | None:
        known = self._known
        if known.document is document:
            return known
        alike = known.document.dataset is document.dataset and known.document.spec == document.spec
        return Analysis(document, known.model, known.problem) if alike else None

    def _arrive(self, scene: Scene, view: View | None = None) -> None:
        self.show(scene.analysis.document, view or self.scene.view, scene)
        self.arrived.emit()

    def _stop(self, _why: Notice) -> None:
        """If only the view was slow to make, the model stays and the view gives way."""
        document, view = self.scene.analysis.document, replace(self.scene.view, overlays=(), fisher=False)
        self._arrive(build_scene(self._reused(document) or Analysis(document, None, STOPPED), view), view)

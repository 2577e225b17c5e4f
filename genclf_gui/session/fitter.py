"""Builds the scene for a document and a view: at once if that is quick, and otherwise on a worker thread."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from core.analysis.analysis import Analysis, analyse, follow
from core.analysis.document import Document, View
from core.fitting.model import Model
from core.language import N_, _
from core.notices import Notice
from core.plane.build import build_scene, interim_scene, scene_is_quick
from core.plane.em_progress import EmProgress
from core.plane.misleading import has_warnings, plane_warnings
from core.plane.scene import Scene

from .changes import Change, document_changes, view_changes
from .workers import PAUSE, Worker, WorkerPool

STOPPED = Notice("stopped", N_("The fit was stopped. Model ▸ Fit again starts it anew."))
SHORT_WAIT = 3  # frames; a click waits for a fit this short, which a worker thread would only delay
FEW_ROWS = 2000  # a fit to no more is short, so it does not wait for a burst of edits to pass


class Fitter(QObject):
    changed = Signal()  # the scene is new, or its predictions are ready

    def __init__(self, workers: WorkerPool, parent: QObject) -> None:
        super().__init__(parent)
        self._fitting = Worker(workers, self)
        self._predicting = Worker(workers, self)
        self._checking = Worker(workers, self)
        self.scene = build_scene(Analysis(Document(), None), View())
        self.pending = False  # whether the scene's model may still be that of an earlier document
        self._last_fit = self.scene.analysis
        self._under_step = self.scene  # the scene that a step of EM stands in for
        self._opening = False  # whether a project that was just opened still waits for its model
        self._find_home(self.scene)

    @property
    def fitted(self) -> Scene:
        """The scene with the fit, where `scene` may have a step of EM in its place."""
        if self.scene.em is None:
            return self.scene
        if self._under_step.view is not self.scene.view:
            self._under_step = replace(self._under_step, view=self.scene.view)
        return self._under_step

    @property
    def busy(self) -> bool:
        """Whether the fit or its predictions are still to come."""
        return bool(self._fitting.job or self._predicting.job or self.following)

    @property
    def following(self) -> bool:
        """Whether the model is a provisional one that follows a drag."""
        return self.scene.analysis.provisional and self.scene.em is None

    @property
    def hides_plane(self) -> bool:
        """Whether a sheet of pictures stands in its place."""
        return _shows_sheet(self.scene.analysis.document, self.scene.view)

    def finish(self) -> None:
        """Waits for the fit."""
        self._fitting.finish()

    def prepare(self, document: Document, view: View) -> Scene | None:
        """The scene, or None if building it would hold up the window."""
        same_settings = document.spec is self._last_fit.document.spec
        return self._build_if_quick(document, view, frames=SHORT_WAIT if same_settings else 1)

    def _build_if_quick(self, document: Document, view: View, frames: int) -> Scene | None:
        fitted = self._cached_analysis(document)
        view = _in_sight(document, view)
        if not scene_is_quick(document, view, fitted is not None, frames):
            return None
        return build_scene(fitted or analyse(document), view)

    def prepare_frame(self, document: Document, view: View) -> Scene | None:
        """Like `prepare`, for a frame of a drag: EM goes on from the last frame. `show_final` must follow."""
        last = self.fitted.analysis
        if scene_is_quick(document, view, fitted=True):
            analysis = follow(last, document)
            if analysis:
                return build_scene(analysis, view)
        return self._build_if_quick(document, view, frames=1)

    def show_step(self, model: Model, progress: EmProgress) -> None:
        """Shows a step of EM in place of the fit, until the next edit."""
        self._under_step = self.fitted
        analysis = Analysis(self.scene.analysis.document, model, provisional=True)
        self.scene = replace(self.scene, analysis=analysis, em=progress)
        self._predict()
        self.changed.emit()

    def show_final(self) -> None:
        """Replaces a provisional model by the fresh fit."""
        if self.scene.analysis.provisional:
            document = self.scene.analysis.document
            view = self.scene.view
            self.show(document, view, self.prepare(document, view))

    def show(self, document: Document, view: View, scene: Scene | None, new_project: bool = False) -> None:
        """`scene` is what `prepare` returned. `new_project` says that nothing of the old scene is to be kept."""
        self._fitting.drop()  # a fit of an earlier document must not replace this one when it ends
        self._predicting.drop()
        self._checking.drop()
        old = self.fitted
        self.pending = scene is None
        if scene is None:
            self._start_fit(document, view)
            scene = interim_scene(None if new_project else old, document, view)
        elif scene.analysis.model and not scene.analysis.provisional:
            # A failure is not kept, so that the fit before a refused setting is still at hand.
            self._last_fit = scene.analysis

        if view.selected >= len(document.dataset.classes):
            view = replace(view, selected=len(document.dataset.classes) - 1)
        if new_project or scene.plane.meaning != old.plane.meaning or bool(scene.plane.given) != bool(old.plane.given):
            self._find_home(scene)
            if not new_project and not self._opening:  # the old bounds belong to other axes
                view = replace(view, bounds=None)
        elif document.source is not old.analysis.document.source:  # a reloaded table may lie elsewhere
            self._find_home(scene)
        self._opening = self.pending and (new_project or self._opening)
        self.scene = scene if scene.view is view else replace(scene, view=view)
        if not self.pending:
            self._predict()
        self.changed.emit()

    def _start_fit(self, document: Document, view: View) -> None:
        fitted = self._cached_analysis(document)
        self._fitting.start(
            _("Fitting"),
            lambda: build_scene(fitted or analyse(document), _in_sight(document, view)),
            done=self._on_fitted,
            failed=self._on_stopped,
            delay=0 if len(document.dataset) <= FEW_ROWS else PAUSE // 4,
        )

    def _predict(self) -> None:
        """Starts what follows the frame: the answers to all rows, and the check of whether the plane misleads."""
        scene = self.fitted
        scenes = (scene, self.scene)

        def predict() -> object:
            return [(one.analysis.predictions, one.predictions) for one in scenes]

        def done(_result: object) -> None:
            self.changed.emit()

        if not all(one.analysis.has_predictions and one.has_predictions for one in scenes):
            title = _("Evaluating") if scene.view.held_out else ""
            self._predicting.start(title, predict, done, self._on_not_predicted, PAUSE)
        if not (self.hides_plane or has_warnings(scene)):
            self._checking.start("", lambda: plane_warnings(scene), done, lambda _notice: None, 3 * PAUSE)

    def _on_not_predicted(self, _notice: Notice) -> None:
        self.set_view(replace(self.scene.view, held_out=False))

    def set_view(self, view: View) -> None:
        change = view_changes(self.scene.view, view)
        needs_new_scene = Change.AXES | Change.OVERLAYS
        if self.scene.plane.projection is not None:  # its axes may be those of the pair
            needs_new_scene |= Change.PAIR
        document = self.scene.analysis.document
        if change & needs_new_scene or _shows_sheet(document, view) != self.hides_plane:
            self.show(document, view, self.prepare(document, view))
        elif change:
            self.scene = replace(self.scene, view=view)
            if change & (Change.HELD_OUT | Change.SCHEME) and not self.pending:
                self._predict()
            self.changed.emit()

    def reset_view(self) -> None:
        self._find_home(self.scene)
        self.scene = replace(self.scene, view=replace(self.scene.view, bounds=None))
        self.changed.emit()

    def fit_again(self) -> None:
        self.show(self.scene.analysis.document, self.scene.view, None)

    def _find_home(self, scene: Scene) -> None:
        """The range that is shown until the user pans. It stays put while points are placed."""
        self.home = scene.plane.extent(scene.analysis.document.dataset, with_frame=True)

    def _cached_analysis(self, document: Document) -> Analysis | None:
        """The last fit, if it was made from the same dataset and settings."""
        last = self._last_fit
        if last.document is document:
            return last
        if document_changes(last.document, document) & Change.FIT_INPUTS:
            return None
        return Analysis(document, last.model, last.failure)

    def _on_fitted(self, scene: Scene, view: View | None = None) -> None:
        self.show(scene.analysis.document, view or self.scene.view, scene)

    def _on_stopped(self, _notice: Notice) -> None:
        """Turns off the overlays and Fisher's plane. If only they were slow, the fitted model is kept."""
        document = self.scene.analysis.document
        view = replace(self.scene.view, overlays=(), fisher=False, principal=False)
        analysis = self._cached_analysis(document) or Analysis(document, None, STOPPED)
        self._on_fitted(build_scene(analysis, view), view)


def _shows_sheet(document: Document, view: View) -> bool:
    return view.sheet is not None and document.dataset.picture is not None and not document.unanswered


def _in_sight(document: Document, view: View) -> View:
    """The view without what would take work, if pictures hide the plane."""
    if _shows_sheet(document, view):
        has_components = bool(document.spec.pca)  # their plane then costs nothing
        return replace(view, overlays=(), fisher=False, principal=view.principal and has_components)
    return view

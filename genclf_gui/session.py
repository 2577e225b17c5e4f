"""The only mutable state: the current document, its undo stack, its view, and the scene made from them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from core.analysis import STAGES, Analysis, analyse
from core.arrays import Integers
from core.document import Document, View
from core.edits import Edit
from core.files.project import Project
from core.language import _
from core.notices import Notice, Refusal
from core.plane.overlays import build_scene, interim_scene, scene_is_quick
from core.plane.scene import Scene

from .lanes import Lane, Lanes

UNDO_STEPS = 2000
PAUSE = 120  # milliseconds without an edit before slow work starts


class _Change(QUndoCommand):
    def __init__(self, text: str, session: Session, before: Document, after: Document) -> None:
        super().__init__(text)
        self.session, self.before, self.after = session, before, after

    def undo(self) -> None:
        self.session.show(self.before)

    def redo(self) -> None:
        self.session.show(self.after)


class Session(QObject):
    changed = Signal()  # the scene is new, or its tally has arrived
    recorded = Signal()  # the undo stack has moved, or the work was saved
    told = Signal()  # `message` or `remarks` has changed
    marked = Signal()  # `selection` or `highlight` has changed

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history = QUndoStack(self, undoLimit=UNDO_STEPS)
        self.lanes = Lanes(self)
        self._fitting, self._counting = Lane(self.lanes, self), Lane(self.lanes, self)
        self.scene = build_scene(analyse(Document()), View())
        self.home = self.scene.plane.extent(self.document.dataset, with_frame=True)  # shown until the user pans
        self.pending = False  # whether the scene's model is still that of an earlier document
        self.message: Notice | None = None  # the answer to the last thing that the user did
        self.failed = False  # whether that is a refusal
        self.remarks: tuple[Notice, ...] = ()  # about the file that was read
        self.selection: Integers = np.empty(0, int)
        self.highlight = ""  # the mark of the symbol that is pointed at
        self.evaluated = False  # whether the user has asked for an evaluation, which reports then repeat
        self.epoch = 0  # counts what breaks a gesture off
        self._settled = self.analysis  # the last that was not pending
        self._unseen = False  # whether a project that was just opened still waits for its model
        self._before: Document | None = None  # during a gesture, the document at its start
        self._on_trial: Document | None = None  # new settings, which are taken back if they cannot be fitted

    @property
    def analysis(self) -> Analysis:
        return self.scene.analysis

    @property
    def document(self) -> Document:
        return self.scene.analysis.document

    @property
    def view(self) -> View:
        return self.scene.view

    @property
    def project(self) -> Project:
        return Project(self.document, self.view)

    @property
    def tallied(self) -> bool:
        return not self.pending and self.analysis.tallied

    @property
    def modified(self) -> bool:
        return not self.history.isClean() or self.in_gesture

    @property
    def in_gesture(self) -> bool:
        return self._before is not None

    # Editing

    def apply(self, text: str, edit: Edit) -> None:
        """One step of undo. A refused edit changes nothing, and says why."""
        self._interrupt()
        self.preview(edit)
        self.commit(text)

    def preview(self, edit: Edit) -> None:
        """Part of a gesture, which `commit` ends."""
        before = self.document
        try:
            after = edit(before)
        except Refusal as refusal:
            return self.refuse(refusal.notice)
        if after is before:
            return None
        trial = self.analysis.model is not None and after.dataset is before.dataset
        scene = self._quick_scene(after, self.view)
        if trial and scene and (problem := _fault(scene)):
            return self.refuse(problem)
        self._before = self._before or before
        self._on_trial = after if trial else None
        self.tell(None)
        return self._present(after, self.view, scene)

    def commit(self, text: str) -> None:
        before, self._before = self._before, None
        if before is not None and before is not self.document:
            self.history.push(_Change(text, self, before, self.document))
        self.recorded.emit()

    def abandon(self) -> None:
        """Takes back the gesture so far."""
        before, self._before = self._before, None
        self.epoch += 1
        self.show(before or self.document)

    def undo(self) -> None:
        self._interrupt()
        self.history.undo()
        self.recorded.emit()

    def redo(self) -> None:
        self._interrupt()
        self.history.redo()
        self.recorded.emit()

    def set_saved(self, saved: bool) -> None:
        self.history.setClean() if saved else self.history.resetClean()
        self.recorded.emit()

    def show(self, document: Document) -> None:
        """For the undo stack."""
        if document is not self.document:
            self._on_trial = None
            self.tell(None)
            self._present(document, self.view, self._quick_scene(document, self.view))

    def load(self, project: Project, remarks: Iterable[Notice] = (), scene: Scene | None = None) -> None:
        self.epoch += 1
        self._before = self._on_trial = self.message = None
        self.remarks, self.selection = tuple(remarks), np.empty(0, int)
        self.evaluated = False
        self.history.clear()
        self._present(
            project.document, project.view, scene or self._quick_scene(project.document, project.view), afresh=True
        )
        self.told.emit()
        self.recorded.emit()

    def _interrupt(self) -> None:
        self.epoch += 1
        self.commit(_("Edit"))

    # Looking

    def look(self, **changes: Any) -> None:
        self.set_view(replace(self.view, **changes))

    def set_view(self, view: View) -> None:
        old = self.view
        if view == old:
            return
        if (view.axes, view.fisher, view.overlays) == (old.axes, old.fisher, old.overlays):
            self.scene = replace(self.scene, view=view)
            self.changed.emit()
        else:
            quick = not self.pending and scene_is_quick(self.document, view, fitted=True)
            self._present(self.document, view, build_scene(self.analysis, view) if quick else None)

    def go_home(self) -> None:
        self.home = self.scene.plane.extent(self.document.dataset, with_frame=True)
        self.scene = replace(self.scene, view=replace(self.view, bounds=None))
        self.changed.emit()

    def select(self, rows: Integers) -> None:
        if not np.array_equal(rows, self.selection):
            self.selection = rows
            self.marked.emit()

    def point_at(self, mark: str) -> None:
        self.highlight = mark
        self.marked.emit()

    # Telling

    def tell(self, notice: Notice | None, failed: bool = False) -> None:
        if notice or self.message:
            self.message, self.failed = notice, failed
            self.told.emit()

    def refuse(self, notice: Notice) -> None:
        self.tell(notice, failed=notice.code != "cancelled")
        self.changed.emit()  # a control that was moved goes back

    # Fitting

    def finish(self) -> None:
        """Waits for a fit that is pending."""
        self._fitting.finish()

    def _quick_scene(self, document: Document, view: View) -> Scene | None:
        return build_scene(analyse(document), view) if scene_is_quick(document, view) else None

    def _present(self, document: Document, view: View, scene: Scene | None, afresh: bool = False) -> None:
        self._fitting.drop()
        self._counting.drop()
        old, self.pending = self.scene, scene is None
        if scene is None:
            fitted = self.analysis if document is self.document and self._settled is self.analysis else None
            self._fitting.start(
                _("Fitting"),
                lambda: build_scene(fitted or analyse(document), view),
                self._arrive,
                self._give_up,
                PAUSE // 4,
            )
            scene = interim_scene(None if afresh else old, document, view)
        else:
            self._settled = scene.analysis

        view = replace(view, selected=min(view.selected, len(document.dataset.classes) - 1))
        if afresh or scene.plane.meaning != old.plane.meaning:
            self.home = scene.plane.extent(document.dataset, with_frame=True)
            view = view if afresh or self._unseen else replace(view, bounds=None)
        self._unseen = self.pending and (afresh or self._unseen)
        if (
            len(document.dataset) < len(old.analysis.document.dataset)
            or document.dataset.columns != old.analysis.document.dataset.columns
        ):
            self.selection = np.empty(0, int)
        self.scene = replace(scene, view=view)
        if not self.pending and not (analysis := scene.analysis).tallied:
            self._counting.start(
                _("Counting errors"), lambda: analysis.tally, lambda _tally: self.changed.emit(), self.tell, PAUSE
            )
        self.changed.emit()

    def _arrive(self, scene: Scene) -> None:
        if (problem := _fault(scene)) and self._on_trial is self.document:
            if self._before is not None:
                self.abandon()
            else:
                self.undo()
            self.refuse(problem)
        else:
            self._present(self.document, self.view, scene)

    def _give_up(self, notice: Notice) -> None:
        self._arrive(build_scene(Analysis(self.document, None, notice), replace(self.view, overlays=())))


def _fault(scene: Scene) -> Notice | None:
    problem = scene.analysis.problem
    return problem if problem and problem.code not in STAGES else None

"""The only mutable state: the current document, its undo stack, its view, and the scene made from them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from core.analysis import STAGES, Analysis
from core.arrays import Integers
from core.data.blocks import Block
from core.document import Document, View
from core.edits import Edit
from core.files.project import Project
from core.language import _
from core.notices import Notice, Refusal
from core.plane.scene import Scene

from .fitter import STOPPED, Fitter
from .workers import CANCELLED, WorkerPool

UNDO_STEPS = 2000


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
    loaded = Signal()  # other work has taken the place of what was open
    recorded = Signal()  # the undo stack has moved, or the work was saved
    told = Signal()  # `message` or `remarks` has changed
    marked = Signal()  # `selection` or `highlight` has changed

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history = QUndoStack(self, undoLimit=UNDO_STEPS)
        self.workers = WorkerPool(self)
        self.fitter = Fitter(self.workers, self)
        self.fitter.changed.connect(self.changed)
        self.fitter.arrived.connect(self._judge_trial)
        self.message: Notice | None = None  # the answer to the last thing that the user did
        self.failed = False  # whether that is a refusal
        self.remarks: tuple[Notice, ...] = ()  # about the file that was read
        # About each test file that undo can reach, by its first block, which outlives the renaming of a class.
        self.test_remarks: WeakKeyDictionary[Block, list[Notice]] = WeakKeyDictionary()
        self.selection: Integers = np.empty(0, int)
        self.highlight = ""  # the mark of the symbol that is pointed at
        self.evaluated = False  # whether the user has asked for an evaluation, which reports then repeat
        self.epoch = 0  # counts what breaks a gesture off
        self.bundled = False  # whether the work is an example or a lesson that was never saved
        self._before: Document | None = None  # during a gesture, the document at its start
        self._on_trial: Document | None = None  # new settings, which are taken back if they cannot be fitted

    @property
    def scene(self) -> Scene:
        return self.fitter.scene

    @property
    def pending(self) -> bool:
        return self.fitter.pending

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
    def has_predictions(self) -> bool:
        return not self.pending and self.analysis.has_predictions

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
            self.refuse(refusal.notice)
            return
        if after is before:
            return
        trial = self.analysis.model is not None and after.dataset is before.dataset and after.spec != before.spec
        scene = self.fitter.prepare(after, self.view)
        if trial and scene and (problem := _fault(scene)):
            self.refuse(problem)
            return
        self._before = self._before or before
        self._on_trial = after if trial and scene is None else None
        self.tell(None)
        self._show(after, scene)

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
        if saved:
            self.history.setClean()
        else:
            self.history.resetClean()
        self.recorded.emit()

    def show(self, document: Document) -> None:
        """For the undo stack."""
        if document is not self.document:
            self._on_trial = None
            self.tell(None)
            self._show(document, self.fitter.prepare(document, self.view))

    def load(self, project: Project, remarks: Iterable[Notice] = (), bundled: bool = False) -> None:
        self.epoch += 1
        self._before = self._on_trial = self.message = None
        self.remarks, self.selection = tuple(remarks), np.empty(0, int)
        self.bundled, self.evaluated = bundled, False
        self.history.clear()
        self.history.setClean()  # which clearing an empty stack does not do
        self.fitter.show(
            project.document, project.view, self.fitter.prepare(project.document, project.view), afresh=True
        )
        self.loaded.emit()
        self.told.emit()
        self.recorded.emit()

    def _interrupt(self) -> None:
        self.epoch += 1
        self.commit(_("Edit"))

    # Looking

    def look(self, **changes: Any) -> None:
        self.fitter.look(replace(self.view, **changes))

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

    def _judge_trial(self) -> None:
        trial, self._on_trial = self._on_trial, None
        if trial is self.document and (problem := _fault(self.scene)):
            if self.in_gesture:
                self.abandon()
            else:
                self.undo()
            self.refuse(CANCELLED if problem is STOPPED else problem)

    def _show(self, document: Document, scene: Scene | None) -> None:
        old, new = self.document.dataset, document.dataset
        if len(new) != len(old) or new.columns != old.columns:
            self.selection = np.empty(0, int)
        self.fitter.show(document, self.view, scene)


def _fault(scene: Scene) -> Notice | None:
    problem = scene.analysis.problem
    return problem if problem and problem.code not in STAGES else None

"""The only mutable state: the current document, its undo stack, its view, and the scene made from them."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from core.analysis.analysis import STAGES, Analysis
from core.analysis.document import Document, Notes, View
from core.analysis.edits import Edit
from core.analysis.edits.names import NameChange
from core.analysis.edits.privacy import probes_a_deleted_row
from core.arrays import Integers
from core.data.blocks import UNLABELLED, Block
from core.exercises.edits import check_exercise_is_kept
from core.files.project import Project
from core.fitting.spec import ModelSpec
from core.language import _
from core.notices import Notice, Refusal
from core.plane.scene import Scene

from .changes import Change, State
from .em_player import EmPlayer
from .fitter import STOPPED, Fitter
from .history import UndoStack, UndoStep
from .workers import CANCELLED, PAUSE, Worker, WorkerPool


class Session(QObject):
    changed = Signal()  # the scene is new, or its predictions are ready
    setup_changed = Signal()  # as `changed`, but only for a `Change.SETUP`
    slid = Signal()  # in place of both, while a slider changes the pictures; they follow at the pause
    drag_ended = Signal()
    rested = Signal()  # a burst of edits to the rows has passed, so what they left for later is due
    unloading = Signal()  # another project is about to replace the open one
    loaded = Signal()  # another project has replaced the open one
    history_changed = Signal()  # the undo stack has moved, or the work was saved
    message_changed = Signal()  # `message` or `remarks` has changed
    marks_changed = Signal()  # `selection` or `highlight` has changed
    typing_wanted = Signal()  # whatever is being typed must be entered now

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history = UndoStack(self)
        self.workers = WorkerPool(self)
        self.fitter = Fitter(self.workers, self)
        self.state = self._current_state()  # as it was at the last `changed`
        self._changes: WeakKeyDictionary[State, Change] = WeakKeyDictionary()  # since each earlier state
        self.only_rows_changed = False  # whether that came without `setup_changed`
        self.hurried = False  # whether it came within PAUSE of the one before
        self._changed_at = 0.0
        self._refresh_all = True  # whether the next change is announced as one of the setup, whatever it is
        self._rest_timer = QTimer(self, singleShot=True, interval=PAUSE)
        self._rest_timer.timeout.connect(self.rested)
        self._sliding = False  # whether the change that is being made is a slider's
        self._catching_up = Worker(self.workers, self)  # it has no work: the views wait for it as for any other
        self.fitter.changed.connect(self._announce)
        self.fitter.changed.connect(self._check_new_settings)
        self.em = EmPlayer(self.fitter, self.workers, self)
        self.em.refused.connect(self.show_refusal)
        self._waiting: list[tuple[Callable[[], bool], Callable[[], object]]] = []
        for signal in (self.changed, self.workers.progressed):
            signal.connect(self._wake_waiting)
        self._refusal_count = 0
        self.message: Notice | None = None  # about the user's last action
        self.failed = False  # whether that is a refusal
        self._remarks: tuple[Notice, ...] = ()  # about the file that was opened
        self._opened_spec: ModelSpec | None = None
        # The remarks about each test file in the undo stack. The key is its first block, which renaming a class keeps.
        self.test_remarks: WeakKeyDictionary[Block, list[Notice]] = WeakKeyDictionary()
        self.selection: Integers = np.empty(0, int)
        self.highlight = ""  # the `Symbol.mark` of the symbol under the pointer
        self.made_up_probe: dict[str, float] | None = None  # the last sample that was sent to the Probe
        self.evaluated = False  # whether the user has asked for an evaluation, which reports then repeat
        self.saw_statistics = False  # likewise
        self.gesture_generation = 0  # incremented to cancel a drag in progress
        self.dragging = False  # whether previews are the frames of a drag, which a provisional fit may follow
        self.bundled = False  # whether the work is an example or a lesson, which can be had again
        self.loaded_notes: Notes | None = None  # as they were when the work was opened
        self._before: Document | None = None  # during a gesture, the document at its start
        self._unconfirmed: Document | None = None  # the last preview, if it has new settings whose fit is slow

    @property
    def scene(self) -> Scene:
        """With the fit, even while a step of EM is on show."""
        return self.fitter.fitted

    @property
    def picture(self) -> Scene:
        """What the canvas draws: the scene, or a step of EM. It is only for showing."""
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
    def remarks(self) -> tuple[Notice, ...]:
        """About the file that the rows were read from."""
        source = self.document.source
        remarks = self._remarks if source is None or source.remarks is None else source.remarks
        if self.document.spec == self._opened_spec:
            return remarks
        return tuple(remark for remark in remarks if remark.code != "default-model")  # the user has chosen since

    @property
    def has_predictions(self) -> bool:
        """Whether they are ready, and no exercise hides them."""
        return not self.pending and not self.document.unanswered and self.analysis.has_predictions

    @property
    def unexplained(self) -> frozenset[str]:
        """The parts of the window that the lesson's present step hides."""
        notes = self.document.notes
        if notes is None or not notes.steps or notes.writing:
            return frozenset()
        return notes.step(self.view.step).hides

    @property
    def modified(self) -> bool:
        return not self.history.isClean() or self.in_gesture

    @property
    def in_gesture(self) -> bool:
        return self._before is not None

    @property
    def trying_settings(self) -> bool:
        """Whether the document has new settings that their fit may still refuse."""
        steps = self.history.unconfirmed
        return self.document is self._unconfirmed or (bool(steps) and self.document is steps[-1].after)

    def refresh_views(self) -> None:
        self._refresh_all = True
        self._sliding = False
        self._announce()

    def _current_state(self) -> State:
        scene = self.scene
        picture = self.picture
        return State(
            analysis=scene.analysis,
            view=scene.view,
            plane=scene.plane,
            bounds=scene.view.bounds or self.fitter.home,
            em_step=picture.em.step if picture.em else None,
            notice_codes=tuple(notice.code for notice in picture.analysis.notices),
            pending=self.pending,
            has_predictions=self.has_predictions,
        )

    def changes_since(self, old: State) -> Change:
        """Most views ask about the same earlier state, so the answer is kept."""
        if old not in self._changes:
            self._changes[old] = self.state.changes_since(old)
        return self._changes[old]

    def _announce(self) -> None:
        old = self.state
        self.state = self._current_state()
        self._changes.clear()
        if self._sliding and self.fitter.hides_plane:
            self._refresh_all = True
            self._catching_up.start("", lambda: None, lambda _none: self.refresh_views(), self.show_message, PAUSE)
            self.slid.emit()
            return
        self._catching_up.drop()
        change = self.changes_since(old)
        self.only_rows_changed = not (self._refresh_all or change & Change.SETUP)
        self._refresh_all = False

        now = time.monotonic()
        self.hurried = now - self._changed_at < PAUSE / 1000
        self._changed_at = now

        if self.only_rows_changed:
            self._rest_timer.start()
        else:
            self.setup_changed.emit()
        self.changed.emit()

    # Before the work is saved, exported or replaced

    def finish_typing(self) -> bool:
        """Enters whatever is being typed. False if that is refused, which the message then explains."""
        before = self._refusal_count
        self.typing_wanted.emit()
        return self._refusal_count == before

    def finish_edits(self) -> bool:
        """For scripts: like `finish_typing`, but also waits to see whether new settings are refused."""
        before = self._refusal_count
        self.typing_wanted.emit()
        while self.trying_settings and self.pending:
            self.fitter.finish()
        return self._refusal_count == before

    def wait_for(self, ready: Callable[[], bool], then: Callable[[], object]) -> None:
        """Calls `then` once `ready`, without blocking. Never, if new settings are refused or the project goes first."""
        if ready():
            then()
        else:
            self._waiting.append((ready, then))

    def _wake_waiting(self) -> None:
        if self._waiting:
            QTimer.singleShot(0, self, self._run_waiting)

    def _run_waiting(self) -> None:
        waiting = self._waiting
        self._waiting = []
        for ready, then in waiting:
            self.wait_for(ready, then)

    # Editing

    def apply(self, text: str, edit: Edit) -> None:
        """One step of undo. A refused edit changes nothing, and says why."""
        self._end_gesture()
        self.preview(edit)
        self.commit(text)

    def preview(self, edit: Edit) -> None:
        """Part of a gesture, which `commit` ends."""
        before = self.document
        try:
            after = edit(before)
            check_exercise_is_kept(before, after)
        except Refusal as refusal:
            self.show_refusal(refusal.notice)
            return
        if after is before:
            return
        had_model = self.analysis.model is not None or self.trying_settings
        new_settings = had_model and after.dataset is before.dataset and after.spec != before.spec
        view = self._view_of(after)
        prepare = self.fitter.prepare_frame if self.dragging else self.fitter.prepare
        scene = prepare(after, view)
        failure = _fit_error(scene) if new_settings and scene else None
        if failure:
            self.show_refusal(failure)
            return
        self._before = self._before or before
        self._unconfirmed = after if new_settings and scene is None else None
        self.show_message(None)
        self._show(after, view, scene)

    def slide(self, edit: Edit) -> None:
        """A preview by a slider. Pictures follow it at once, and all else at the first pause."""
        self._sliding = True
        try:
            self.preview(edit)
        finally:
            self._sliding = False

    def commit(self, text: str) -> None:
        before = self._before
        self._before = None
        dragged = self.dragging
        self.dragging = False
        if self.fitter.following:
            self.fitter.show_final()
        if dragged:
            self.drag_ended.emit()
        if before is not None and before is not self.document:
            if before.exercise is not self.document.exercise or before.test is not self.document.test:
                self.bundled = False  # no step of the lesson would bring that back
            self.history.unconfirmed.append(UndoStep(text, self.show, before, self.document))
            if self.document is not self._unconfirmed:
                self.history.confirm()
        self.history_changed.emit()

    def cancel_gesture(self) -> None:
        """Undoes the gesture in progress."""
        before = self._before
        self._before = None
        self.dragging = False
        self.gesture_generation += 1
        self.show(before or self.document)
        self.history_changed.emit()

    def undo(self) -> None:
        self._end_gesture()
        self.history.undo()
        self.history_changed.emit()

    def redo(self) -> None:
        self._end_gesture()
        self.history.redo()
        self.history_changed.emit()

    def set_saved(self, saved: bool) -> None:
        if saved:
            self.history.confirm()
            self.history.setClean()
        else:
            self.history.resetClean()
        self.history_changed.emit()

    def show(self, document: Document) -> None:
        """Makes the document current without adding an undo step."""
        if document is not self.document:
            self._unconfirmed = None
            self.show_message(None)
            view = self._view_of(document)
            self._show(document, view, self.fitter.prepare(document, view))

    def amend(self, document: Document) -> None:
        """For a change to the notes that follows from the last edit or from the view, and is no step of undo itself."""
        self.history.amend(self.document, document)
        if self._unconfirmed is self.document:
            self._unconfirmed = document
        self._show(document, self.view, self.fitter.prepare(document, self.view))
        self.set_saved(False)

    def load(self, project: Project, remarks: Iterable[Notice] = (), bundled: bool = False) -> None:
        self.unloading.emit()
        self._waiting.clear()
        self.gesture_generation += 1
        self._before = None
        self._unconfirmed = None
        self._refresh_all = True
        self.message = None
        self.dragging = False
        self._remarks = tuple(remarks)
        self._opened_spec = project.document.spec
        self.selection = np.empty(0, int)
        self.bundled = bundled
        self.loaded_notes = project.document.notes
        self.evaluated = False
        self.saw_statistics = False
        self.history.unconfirmed.clear()
        self.history.clear()
        self.history.setClean()  # which clearing an empty stack does not do
        scene = self.fitter.prepare(project.document, project.view)
        self.fitter.show(project.document, project.view, scene, new_project=True)
        self.loaded.emit()
        self.message_changed.emit()
        self.history_changed.emit()

    def _end_gesture(self) -> None:
        self.gesture_generation += 1
        self.commit(_("Edit"))

    # The view and the selection

    def set_view(self, **changes: Any) -> None:
        self.fitter.set_view(replace(self.view, **changes))

    def select_class(self, k: int) -> None:
        """Chooses what clicks add to: a class, or UNLABELLED."""
        if k == UNLABELLED:
            self.set_view(no_class=True)
        else:
            self.set_view(selected=k, no_class=False)

    def select(self, rows: Integers) -> None:
        if not np.array_equal(rows, self.selection):
            self.selection = rows
            self.marks_changed.emit()

    def set_highlight(self, mark: str) -> None:
        self.highlight = mark
        self.marks_changed.emit()

    # Messages

    def show_message(self, notice: Notice | None, failed: bool = False) -> None:
        if notice or self.message:
            self.message = notice
            self.failed = failed
            self.message_changed.emit()

    def show_refusal(self, notice: Notice) -> None:
        self._refusal_count += 1
        self.show_message(notice, failed=notice.code != "cancelled")
        self.refresh_views()  # so that the control that asked for the edit shows its old value again

    def _check_new_settings(self) -> None:
        """After a slow fit: new settings enter the history, or are taken back if they could not be fitted."""
        if self.pending or not self.trying_settings:
            return
        self._unconfirmed = None
        failure = _fit_error(self.scene)
        if failure is None:
            self.history.confirm()
        else:
            self._waiting.clear()
            if self.in_gesture:
                self.cancel_gesture()
            else:
                self.history.undo()
            self.show_refusal(CANCELLED if failure is STOPPED else failure)
        self.history_changed.emit()

    def _view_of(self, document: Document) -> View:
        """The view is no part of what is undone, so it follows the names of whichever document comes next."""
        old = self.document.dataset
        new = document.dataset
        view = self.view
        if new.columns is not old.columns or new.classes is not old.classes:
            view = NameChange.between(old, new).view(view)
        if probes_a_deleted_row(self.view, old, new):
            view = replace(view, probe=None)
        return view

    def _show(self, document: Document, view: View, scene: Scene | None) -> None:
        old = self.document.dataset
        new = document.dataset
        if len(new) != len(old) or new.columns != old.columns:
            self.selection = np.empty(0, int)
        self.fitter.show(document, view, scene)


class Dependency(QObject):
    """The parts of the session that one piece of work depends on, such as a chart. It says when to redo the work."""

    def __init__(self, session: Session, parts: Change, owner: QObject) -> None:
        super().__init__(owner)
        self._session = session
        self._parts = parts
        self._seen: State | None = None
        session.unloading.connect(self.invalidate)

    def take_changes(self) -> Change:
        """Those of its parts that have changed since the last call; at first, all of them."""
        seen = self._seen
        self._seen = self._session.state
        if seen is None:
            return self._parts
        return self._session.changes_since(seen) & self._parts

    def invalidate(self) -> None:
        """Has the work redone for a reason that the session does not know of, such as a new size."""
        self._seen = None


def _fit_error(scene: Scene) -> Notice | None:
    """Why the fit failed, unless the reason is a normal stage of a drawing, such as having no points yet."""
    failure = scene.analysis.failure
    return failure if failure and failure.code not in STAGES else None

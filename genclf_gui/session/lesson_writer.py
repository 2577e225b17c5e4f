"""Keeps the window and the lesson that is being written in step: what the window shows is the open picture."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from core.analysis.document import Document, LessonStep, PictureSlot
from core.analysis.edits import Edit
from core.exercises import writing
from core.language import N_, _
from core.notices import Notice

from .session import Session

KEEP_AFTER = 300  # milliseconds without a change


class LessonWriter(QObject):
    typing_wanted = Signal()  # the words that are being typed must be entered now
    panel_wanted = Signal(str)

    def __init__(self, session: Session, panel: Callable[[], str], parent: QObject) -> None:
        """`panel` names the tab that is on show."""
        super().__init__(parent)
        self._session = session
        self._panel = panel
        self._followed = self.slot  # the slot whose view and tab the window has
        # A picture as the lesson has it, and as the window showed it: a picture may leave the tab open, say.
        self._as_shown: tuple[LessonStep | None, LessonStep] | None = None
        self._timer = QTimer(self, singleShot=True, interval=KEEP_AFTER)
        self._timer.timeout.connect(self._keep_at_rest)
        session.changed.connect(self.keep_soon)
        session.history_changed.connect(self._follow)
        session.typing_wanted.connect(self.keep)

    @property
    def slot(self) -> PictureSlot | None:
        return writing.open_slot(self._session.document)

    @property
    def _picture(self) -> LessonStep:
        return writing.picture_of(self._session.document, self._session.view, self._panel() or "model")

    # From the window to the lesson

    def keep_soon(self) -> None:
        if self.slot:
            self._timer.start()

    def _keep_at_rest(self) -> None:
        session = self._session
        if session.in_gesture or session.pending or session.picture.em:
            self.keep_soon()
        else:
            self.keep()

    def keep(self) -> None:
        """Puts the words that are being typed, and what the window shows, into the chosen step."""
        slot = self.slot
        if slot is None or slot is not self._followed:
            return
        self.typing_wanted.emit()
        document = self._session.document
        kept = writing.picture_in(document, slot)
        picture = self._picture
        if kept is not None and kept != picture and (kept, picture) != self._as_shown:
            self._session.amend(writing.keep_picture(document, slot, picture))

    # From the lesson to the window

    def _follow(self) -> None:
        """The data and the settings come with the document. The view and the tab are brought here."""
        slot = self.slot
        if slot is self._followed:
            return
        self._followed = slot
        if slot:
            kept = writing.picture_in(self._session.document, slot)
            self._show_view(kept, slot.step)
            self._as_shown = kept, self._picture

    def _show_view(self, picture: LessonStep | None, at: int) -> None:
        session = self._session
        if picture is None or picture.view is None:
            session.set_view(step=at)
            return
        session.fitter.set_view(replace(picture.view.with_exports_of(session.view), step=at))
        session.fitter.reset_view()
        session.set_view(bounds=picture.view.bounds)  # last, since new axes forget the range
        if picture.panel:
            self.panel_wanted.emit(picture.panel)

    # What the user does

    def begin(self) -> None:
        session = self._session
        if self.slot or not session.finish_typing():
            return
        count = len(session.document.steps)
        begin = partial(writing.begin_writing, picture=self._picture, at=session.view.step)
        self._go(_("Write a lesson"), begin)
        if self.slot and 0 < count < len(session.document.steps):
            session.set_saved(False)
            wording = N_("The work on the canvas was in no step, so it has become step {step}. You can remove it.")
            session.show_message(Notice("new-step", wording, step=self.slot.step + 1))

    def end(self, at: int) -> None:
        """Shows step `at` as a student finds it."""
        self._session.finish_typing()
        picture = writing.picture_on_arrival(self._session.document, at)
        self._go(_("Show the lesson"), partial(writing.end_writing, at=at))
        if self.slot is None:
            self._show_view(picture, at)

    def finish(self) -> None:
        self._session.finish_typing()
        notes = self._session.document.notes
        if notes and writing.is_unwritten(notes):
            self._go(_("Remove the step"), partial(writing.remove_step, at=0))
        elif notes:
            self.end(0)

    def choose(self, at: int) -> None:
        self.show(writing.first_slot(self._session.document.steps, at))

    def show(self, slot: PictureSlot) -> None:
        if self.slot is None or vars(slot) != vars(self.slot):
            self._go(_("Choose a step"), partial(writing.show_slot, slot=slot))

    def add(self) -> None:
        if self.slot:
            at = self.slot.step + 1
            self.edit(_("Add a step"), lambda document: writing.add_step(document, self._picture, at))

    def remove(self) -> None:
        if self.slot:
            self.edit(_("Remove the step"), partial(writing.remove_step, at=self.slot.step))

    def move(self, to: int) -> None:
        if self.slot and to != self.slot.step and 0 <= to < len(self._session.document.steps):
            self.edit(_("Move the step"), partial(writing.move_step, at=self.slot.step, to=to))

    def set_has_picture(self, after: bool, has_one: bool) -> None:
        def edit(document: Document) -> Document:
            assert self.slot
            picture = self._picture if has_one else None
            return writing.set_picture(document, PictureSlot(self.slot.step, after), picture)

        self.edit(_("Edit the step"), edit)

    def change(self, **changes: object) -> None:
        """Of the chosen step."""
        if self.slot:
            at = self.slot.step
            self.edit(_("Edit the step"), lambda document: writing.change_step(document, at, **changes))

    def edit(self, text: str, edit: Edit) -> None:
        if self._session.finish_typing():
            self._session.em.leave()
            self._session.apply(text, edit)

    def _go(self, text: str, edit: Edit) -> None:
        """An edit that only moves about in the lesson, and so leaves saved work saved."""
        session = self._session
        session.finish_typing()
        was_saved = not session.modified
        self.edit(text, edit)
        if was_saved:
            session.set_saved(True)

"""A project's notes, a step at a time."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtWidgets import QFrame

from core.document import LessonStep, Notes
from core.edits.data import take_step
from core.files.lessons import in_language
from core.language import _

from ..context import SessionView, WindowContext
from ..widgets.controls import button, column, enable_unless, label, row, scrolling
from ..widgets.notes_label import NotesLabel


class LessonCard(SessionView):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._shown: object = None
        self._notes = self.session.document.notes
        self._title = label(wrap=True)
        self._text = NotesLabel(self.session, self.theme)
        self._text.typeset.connect(self._make_room)
        self._position = label(role="quiet")
        self._title.setStyleSheet("font-weight: bold")
        self._text.setObjectName("lesson-text")
        self._back = button(_("Back"), lambda: self._move_by(-1))
        self._next = button(_("Next"), lambda: self._move_by(1))
        self._do = button(_("Do it"), self._apply_step)
        self._back.setObjectName("lesson-back")
        self._do.setObjectName("lesson-do")
        self._next.setObjectName("lesson-next")
        self._scroll_area = scrolling(column(self._text, None), _("Lesson"))
        self._scroll_area.setStyleSheet("QScrollArea, QScrollArea > QWidget > QWidget { background: transparent }")
        self._card = QFrame()
        self._card.setProperty("role", "card")
        self._card.setLayout(
            column(
                self._title, self._scroll_area, row(self._position, None, self._back, self._do, self._next), margin=10
            )
        )
        self.setLayout(column(self._card))

    def refresh(self) -> None:
        notes = self.session.document.notes
        at = self.session.view.step
        self._card.setVisible(bool(notes and notes.steps))
        shown = (notes, at, self.width())
        if not (notes and notes.steps) or shown == self._shown:
            return
        if notes is not self._notes and not self.session.modified:  # a lesson that was just opened
            self.context.panel_wanted.emit(self._step(notes).panel or "model")
        self._notes = notes
        self._shown = shown
        at = min(at, len(notes.steps) - 1)
        step = self._step(notes)
        self._title.setText(in_language(notes.title))
        heights = []
        for each in (*notes.steps[:30], step):  # one height for all steps, so that the buttons stay put
            self._text.show_notes(in_language(each.text), notes.markdown)
            heights.append(self._text.heightForWidth(self.width() - 22))
        self._scroll_area.setFixedHeight(min(max(heights) + 2, self.theme.px(170)))
        for control in (self._position, self._back, self._do, self._next):  # one plain step is just a statement
            control.setVisible(len(notes.steps) > 1 or step != LessonStep(step.text))
        self._position.setText(_("Step {step} of {steps}").format(step=at + 1, steps=len(notes.steps)))
        enable_unless(self._back, "" if at else _("This is the first step."))
        enable_unless(self._next, "" if at + 1 < len(notes.steps) else _("This is the last step."))
        enable_unless(self._do, "" if step != LessonStep(step.text) else _("This step has nothing to set up."))

    def _make_room(self) -> None:
        height = min(self._text.heightForWidth(self.width() - 22) + 2, self.theme.px(170))
        self._scroll_area.setFixedHeight(max(height, self._scroll_area.height()))

    def resizeEvent(self, event: object) -> None:
        self.refresh_if_visible()

    def _step(self, notes: Notes) -> LessonStep:
        return notes.steps[min(self.session.view.step, len(notes.steps) - 1)]

    def _move_by(self, by: int) -> None:
        self.session.set_view(step=self.session.view.step + by)

    def _apply_step(self) -> None:
        session = self.session
        notes = session.document.notes
        if not notes:
            return
        step = self._step(notes)
        untouched = session.bundled and not session.modified
        session.apply(_("Lesson step"), lambda document: take_step(document, step))
        if untouched:  # a bundled lesson's step can be repeated with one click, so it needs no saving
            session.set_saved(True)
        if step.view:
            session.fitter.set_view(
                replace(
                    step.view,
                    step=session.view.step,
                    selected=min(step.view.selected, len(session.document.dataset.classes) - 1),
                )
            )
        if step.data is not None and not (step.view and step.view.bounds):
            session.fitter.reset_view()
        if step.panel:
            self.context.panel_wanted.emit(step.panel)

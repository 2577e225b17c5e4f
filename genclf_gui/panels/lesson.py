"""A project's notes, a step at a time. A guided step asks for a prediction, sets a task, and sees when it is done."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cached_property

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy

from core.analysis.document import LessonStep, Notes, Prediction
from core.exercises.lessons import is_done, take_step
from core.files.lessons import in_language, lesson_titles, lettered_choices
from core.language import _

from ..context import SessionView, WindowContext
from ..widgets.controls import boxed, button, column, configured, enable_unless, label, row, scrolling
from ..widgets.notes_label import NotesLabel
from .late import lesson_numbers

# The most that the card takes of the height that it shares with the tabs
SHARE_TO_READ = 0.78
SHARE_WHEN_DONE = 0.5  # now a tab shows the result, and what has been read can scroll away


class ChoiceButton(QPushButton):
    """Its words are wrapped, and its formulas typeset."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__(autoDefault=False)
        self.setMinimumWidth(50)
        self.words = NotesLabel(context.session, context.theme)
        self.words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.words.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.words.typeset.connect(self.updateGeometry)
        layout = column(self.words)
        layout.setContentsMargins(10, 4, 10, 4)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)

    def show_choice(self, text: str, markdown: bool) -> None:
        self.words.show_notes(text, markdown)
        self.setAccessibleName(text)
        self.setVisible(bool(text))
        self.updateGeometry()


class LessonCard(SessionView):
    def __init__(self, context: WindowContext, in_sight: Callable[[], Collection[str]]) -> None:
        """`in_sight` names the tab that is on show."""
        super().__init__(context)
        self._in_sight = in_sight
        self._outdated = True  # whether the step, the guess or `_done` has changed since the card was filled
        self._notes = self.session.document.notes
        self._at = self.session.view.step
        self._guess: int | None = None
        self._done = False
        self._changing = False
        self.alone = False  # whether there are no tabs to leave room for
        context.add("step:forward", _("Forward in the lesson"), self._forward, "PgDown", self._no_lesson)
        context.add("step:back", _("Back in the lesson"), lambda: self._move_by(-1), "PgUp", self._no_lesson)

        self._title = configured(label(wrap=True), styleSheet="font-weight: bold")
        self._position = label(role="quiet")
        self._back = configured(button(_("Back"), lambda: self._move_by(-1)), objectName="lesson-back")
        self._do = configured(button(_("Do it"), self._apply_step), objectName="lesson-do")
        self._next = configured(button(_("Next"), lambda: self._move_by(1)), objectName="lesson-next")
        for mover in (self._back, self._do, self._next):
            mover.setMinimumWidth(self.fontMetrics().horizontalAdvance(mover.text()) + 20)

        self._text = configured(NotesLabel(self.session, self.theme), objectName="lesson-text")
        self._question = configured(NotesLabel(self.session, self.theme, bold=True), objectName="lesson-question")
        self._task = configured(NotesLabel(self.session, self.theme, bold=True), objectName="lesson-task")
        self._outcome = configured(NotesLabel(self.session, self.theme), objectName="lesson-outcome")
        self._choices: list[ChoiceButton] = []
        self._choice_layout = column(spacing=3)
        self._sequel = configured(button(_("Start the next lesson"), self._start_sequel), objectName="lesson-sequel")
        self._sequel_title = label(wrap=True)
        guidance = self._question, self._choice_layout, self._task, self._outcome
        self._body = column(self._text, *guidance, self._sequel_title, self._sequel, None)
        self._scroll_area = scrolling(self._body, _("Lesson"))
        self._scroll_area.setStyleSheet("QScrollArea, QScrollArea > QWidget > .QWidget { background: transparent }")
        for part in (self._text, self._question, self._task, self._outcome):
            part.typeset.connect(self.make_room)
            if self.theme.presenting:
                part.setFont(self.theme.font(1.125))

        self._card = QFrame()
        self._card.setProperty("role", "card")
        self._buttons = boxed(row(self._position, None, self._back, self._do, self._next, spacing=4))
        self._parts = column(self._title, self._buttons, self._scroll_area, margin=10)
        self._card.setLayout(self._parts)
        self.setLayout(column(self._card))
        self.session.history_changed.connect(self.refresh_if_visible)  # a step is done when its gesture ends

    @cached_property
    def _numbers(self) -> lesson_numbers.StepNumbers:
        numbers = lesson_numbers.StepNumbers(self.context)
        numbers.resized.connect(self.make_room)
        self._parts.addWidget(numbers)
        return numbers

    def _no_lesson(self) -> str:
        notes = self.session.document.notes
        return "" if notes and notes.steps else _("Open a lesson, or write one, first.")

    def refresh(self) -> None:
        session = self.session
        notes = session.document.notes
        at = session.view.step
        self._card.setVisible(bool(notes and notes.steps))
        if not (notes and notes.steps):
            return
        at = min(at, len(notes.steps) - 1)
        step = notes.steps[at]
        if notes is not self._notes or at != self._at:
            just_opened = notes is not self._notes and not session.modified
            self._notes = notes
            self._at = at
            self._guess = None
            self._done = False
            self._outdated = True
            if just_opened and step.start:
                self.context.panel_wanted.emit(step.start.panel or "")
            elif just_opened:
                self.context.panel_wanted.emit(step.panel or "model")
        if not (self._done or session.in_gesture or self._changing):
            self._done = is_done(step, session.document, session.view, self._in_sight())
            self._outdated |= self._done
        if self._outdated:
            self._outdated = False
            self._show_step(notes, at)
            self.make_room()
        if self._open_question(step):
            self._numbers.clear()
        elif not self._changing:
            self._numbers.follow(notes, at)

    def _open_question(self, step: LessonStep) -> Prediction | None:
        return step.prediction if self._guess is None and not self._done else None

    def _show_step(self, notes: Notes, at: int) -> None:
        step = notes.steps[at]
        last = at + 1 == len(notes.steps)
        self._title.setText(in_language(notes.title))
        self._position.setText(f"{at + 1} / {len(notes.steps)}")
        self._buttons.setVisible(len(notes.steps) > 1 or step.sets_up)  # one plain step is just a statement
        enable_unless(self._back, "" if at else _("This is the first step."))
        enable_unless(self._next, _("This is the last step.") if last else "")
        enable_unless(self._do, "" if step.sets_up else _("This step has nothing to set up."))

        self._text.show_notes(in_language(step.text), notes.markdown)
        unanswered = self._open_question(step)
        self._show_choices(unanswered, notes.markdown)
        if unanswered:
            texts = {self._question: in_language(unanswered.question)}
        else:
            texts = {self._task: self._task_text(step), self._outcome: self._outcome_text(step)}
        for part in (self._question, self._task, self._outcome):
            part.show_notes(texts.get(part, ""), notes.markdown)
            part.setVisible(bool(texts.get(part)))
        self._show_sequel(lesson_titles().get(notes.sequel, "") if last else "")
        self.context.pointer_wanted.emit(() if unanswered or self._done else step.pointer)

    def _task_text(self, step: LessonStep) -> str:
        if not step.task:
            return ""
        sign = "✓" if self._done else "→"
        return f"{sign} {in_language(step.task)}"

    def _outcome_text(self, step: LessonStep) -> str:
        """It waits until the step is done, if there is anything to do."""
        if step.sets_up and not self._done:
            return ""
        outcome = in_language(step.outcome)
        prediction = step.prediction
        if prediction is None:
            return outcome
        if self._guess == prediction.right:
            return _("You were right. {outcome}").format(outcome=outcome).strip()
        if self._guess is None:  # as with a clicker, when the class answers aloud
            wording = _("The answer is “{answer}”. {outcome}")
        else:
            wording = _("No, the answer is “{answer}”. {outcome}")
        return wording.format(answer=in_language(prediction.choices[prediction.right]), outcome=outcome).strip()

    def _show_sequel(self, title: str) -> None:
        self._sequel_title.setText(_("Next lesson: {title}").format(title=title) if title else "")
        self._sequel_title.setVisible(bool(title))
        self._sequel.setVisible(bool(title))

    def _show_choices(self, question: Prediction | None, markdown: bool) -> None:
        for at in range(len(self._choices), len(question.choices) if question else 0):
            choice = configured(ChoiceButton(self.context), objectName=f"lesson-choice-{at}")
            choice.clicked.connect(lambda _checked, at=at: self._predict(at))
            choice.words.typeset.connect(self.make_room)
            self._choices.append(choice)
            self._choice_layout.addWidget(choice)
        texts = lettered_choices(question) if question else {}
        for at, choice in enumerate(self._choices):
            choice.show_choice(texts.get(at, ""), markdown)
        self._choice_layout.invalidate()  # or the card would keep room for hidden choices

    def make_room(self) -> None:
        page = self._scroll_area.widget()
        panel = self.parentWidget()
        if page is None or panel is None or not self.session.document.steps:
            return
        text_width = self.width() - 20
        needed = page.heightForWidth(text_width) + 2
        head_height = self._buttons.sizeHint().height() + self._title.heightForWidth(text_width) + 34
        taken = head_height + self._numbers.needed_height
        room = panel.height() * (1 if self.alone else SHARE_TO_READ) - taken
        if self._done and not self.alone:
            room = min(room, max(panel.height() * SHARE_WHEN_DONE - taken, self._unread_height(text_width)))
        self._scroll_area.setFixedHeight(max(40, min(needed, round(room))))
        QTimer.singleShot(0, self, self._scroll_to_latest_text)

    def _unread_height(self, width: int) -> int:
        """Of what appears when the step is done, with a scroll bar beside it."""
        width -= self._scroll_area.verticalScrollBar().sizeHint().width()
        parts = [part for part in (self._task, self._outcome, self._sequel_title, self._sequel) if not part.isHidden()]
        heights = [
            part.heightForWidth(width) if part.hasHeightForWidth() else part.sizeHint().height() for part in parts
        ]
        return sum(heights) + self._body.spacing() * len(parts)

    def _scroll_to_latest_text(self) -> None:
        bar = self._scroll_area.verticalScrollBar()
        bar.setValue(bar.maximum() if self._done or self._guess is not None else 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._outdated = True
            self.refresh_if_visible()

    def _predict(self, choice: int) -> None:
        self._guess = choice
        self._outdated = True
        self.refresh()

    def _start_sequel(self) -> None:
        notes = self.session.document.notes
        if notes:
            self._forget_edits(self._has_nothing_to_lose(notes))
            self.context.lesson_wanted.emit(f"lesson:{notes.sequel}")

    def _forward(self) -> None:
        """For a clicker: first the step is done or its question answered, and then comes the next."""
        notes = self.session.document.notes
        if notes and notes.step(self._at).sets_up and not self._done:
            self._apply_step()
        elif notes and self._open_question(notes.step(self._at)):
            self._done = True
            self._outdated = True
            self.refresh()
        else:
            self._move_by(1)

    def _move_by(self, by: int) -> None:
        notes = self.session.document.notes
        at = self.session.view.step + by
        if notes and 0 <= at < len(notes.steps):
            self._set_up(notes, notes.steps[at].start or LessonStep(""), at)
            self.refresh_if_visible()

    def _apply_step(self) -> None:
        notes = self.session.document.notes
        if notes is None:
            return
        if self._set_up(notes, notes.step(self._at), self._at):
            self._done = True
            self._outdated = True
        self.refresh()

    def _set_up(self, notes: Notes, state: LessonStep, at: int) -> bool:
        """False if that is refused, as it is while an exercise has open questions."""
        session = self.session
        nothing_to_lose = self._has_nothing_to_lose(notes)
        dataset = session.document.dataset
        self._changing = True  # the state in between is of neither step
        try:
            session.em.leave()
            if state.sets_up:
                session.show_message(None)
                session.apply(_("Lesson step"), lambda document: take_step(document, state))
                if session.message and session.failed:
                    return False
                self._forget_edits(nothing_to_lose)
            view = state.view.with_exports_of(session.view) if state.view else session.view
            selected = min(view.selected, len(session.document.dataset.classes) - 1)
            view = replace(view, step=at, selected=selected)
            session.fitter.set_view(view)
            if view.bounds and session.view.bounds != view.bounds:  # new axes have dropped them
                session.fitter.set_view(view)
            if session.document.dataset is not dataset and not view.bounds:
                session.fitter.reset_view()
            if state.panel:
                self.context.panel_wanted.emit(state.panel)
        finally:
            self._changing = False
        return True

    def _has_nothing_to_lose(self, notes: Notes) -> bool:
        """Whether the work is as it was saved, or is one of our lessons with no points added and no notes written."""
        session = self.session
        if not session.modified:
            return True
        if not session.bundled:
            return False
        dataset = session.document.dataset
        has_lessons_data = any(step.start and dataset in (step.data, step.start.data) for step in notes.steps)
        return has_lessons_data and notes is session.loaded_notes

    def _forget_edits(self, nothing_to_lose: bool) -> None:
        if nothing_to_lose:
            self.session.set_saved(True)

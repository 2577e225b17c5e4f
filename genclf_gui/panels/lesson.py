"""A project's notes, a step at a time. A guided step asks for a prediction, sets a task, and sees when it is done."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QRegion, QResizeEvent
from PySide6.QtWidgets import QFrame, QMainWindow, QMenu, QPushButton, QScrollArea, QTabWidget, QToolButton, QWidget

from core.analysis.document import LessonStep, Notes
from core.exercises.edits import is_done, take_step
from core.files.lessons import in_language, lesson_titles
from core.language import _

from ..context import SessionView, WindowContext
from ..painting.sprites import pen
from ..widgets.controls import boxed, button, column, configured, enable_unless, label, row, scrolling
from ..widgets.notes_label import NotesLabel

MOST_OF_PANEL = 0.56  # of the height that it shares with the tabs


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
        self._question, self._task, self._outcome = (
            configured(label(wrap=True), objectName=f"lesson-{name}") for name in ("question", "task", "outcome")
        )
        for one in (self._question, self._task):
            one.setStyleSheet("font-weight: bold")
        self._choices: list[QPushButton] = []
        self._choice_layout = column(spacing=3)
        self._sequel = configured(button("", self._start_sequel), objectName="lesson-sequel")
        body = column(self._text, self._question, self._choice_layout, self._task, self._outcome, self._sequel, None)
        self._scroll_area = scrolling(body, _("Lesson"))
        self._scroll_area.setStyleSheet("QScrollArea, QScrollArea > QWidget > QWidget { background: transparent }")
        if self.theme.presenting:
            for part in (self._text, self._question, self._task, self._outcome):
                part.setFont(self.theme.font(1.25))
        self._text.typeset.connect(self.make_room)

        self._card = QFrame()
        self._card.setProperty("role", "card")
        self._buttons = boxed(row(self._position, None, self._back, self._do, self._next, spacing=4))
        self._card.setLayout(column(self._title, self._buttons, self._scroll_area, margin=10))
        self.setLayout(column(self._card))
        self.session.history_changed.connect(self.refresh_if_visible)  # a step is done when its gesture ends

    def _no_lesson(self) -> str:
        notes = self.session.document.notes
        return "" if notes and notes.steps else _("Open a lesson, or write notes, first.")

    def refresh(self) -> None:
        session = self.session
        notes, at = session.document.notes, session.view.step
        self._card.setVisible(bool(notes and notes.steps))
        if not (notes and notes.steps):
            return
        step, at = notes.step(at), min(at, len(notes.steps) - 1)
        if notes is not self._notes or at != self._at:
            opened = notes is not self._notes and not session.modified
            self._notes, self._at, self._guess, self._done = notes, at, None, False
            self._outdated = True
            if opened:
                self.context.panel_wanted.emit((step.start.panel or "") if step.start else step.panel or "model")
        if not (self._done or session.in_gesture or self._changing):
            self._done = is_done(step, session.document, session.view, self._in_sight())
            self._outdated |= self._done
        if self._outdated:
            self._outdated = False
            self._show_step(notes, at)
            self.make_room()

    def _show_step(self, notes: Notes, at: int) -> None:
        step, last = notes.steps[at], at + 1 == len(notes.steps)
        self._title.setText(in_language(notes.title))
        self._position.setText(f"{at + 1} / {len(notes.steps)}")
        self._buttons.setVisible(len(notes.steps) > 1 or step.sets_up)  # one plain step is just a statement
        enable_unless(self._back, "" if at else _("This is the first step."))
        enable_unless(self._next, _("This is the last step.") if last else "")
        enable_unless(self._do, "" if step.sets_up else _("This step has nothing to set up."))

        asked = step.prediction
        asking = asked is not None and self._guess is None and not self._done
        self._text.show_notes(in_language(step.text), notes.markdown)
        self._show_choices([*map(in_language, asked.choices)] if asked and asking else [])
        outcome = in_language(step.outcome)
        if asked and self._guess == asked.right:
            outcome = _("You were right. {outcome}").format(outcome=outcome)
        elif asked and self._guess is not None:
            outcome = _("Not what you expected. {outcome}").format(outcome=outcome)
        for part, text in (
            (self._question, in_language(asked.question) if asked and asking else ""),
            (self._task, "" if asking or not step.task else f"{'✓' if self._done else '→'} {in_language(step.task)}"),
            (self._outcome, outcome if self._done and step.outcome else ""),
        ):
            part.setText(text)
            part.setVisible(bool(text))
        sequel = lesson_titles().get(notes.sequel, "") if last else ""
        self._sequel.setVisible(bool(sequel))
        self._sequel.setText(
            self.fontMetrics().elidedText(
                _("Next lesson: {title}").format(title=sequel), Qt.TextElideMode.ElideRight, self.width() - 50
            )
        )
        self.context.pointer_wanted.emit(() if asking or self._done else step.pointer)

    def _show_choices(self, texts: list[str]) -> None:
        while len(self._choices) < len(texts):
            added = button("", partial(self._predict, len(self._choices)))
            self._choices.append(configured(added, objectName=f"lesson-choice-{len(self._choices)}", minimumWidth=50))
            self._choice_layout.addWidget(added)
        for at, choice in enumerate(self._choices):
            choice.setText(texts[at].replace("&", "&&") if at < len(texts) else "")
            choice.setVisible(at < len(texts))

    def make_room(self) -> None:
        page, panel = self._scroll_area.widget(), self.parentWidget()
        if page is None or panel is None:
            return
        needed = page.heightForWidth(self.width() - 20) + 2
        room = (
            panel.height() * (1 if self.alone else MOST_OF_PANEL)
            - self._buttons.sizeHint().height()
            - self._title.heightForWidth(self.width() - 20)
            - 34
        )
        self._scroll_area.setFixedHeight(max(40, min(needed, round(room))))
        QTimer.singleShot(0, self, self._show_the_newest)

    def _show_the_newest(self) -> None:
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
        if notes := self.session.document.notes:
            self._forget_edits(self._is_as_bundled(notes))
            self.context.lesson_wanted.emit(f"lesson:{notes.sequel}")

    def _forward(self) -> None:
        """For a clicker: first the step is done, and then comes the next."""
        notes = self.session.document.notes
        if notes and notes.step(self._at).sets_up and not self._done:
            self._apply_step()
        else:
            self._move_by(1)

    def _move_by(self, by: int) -> None:
        notes, at = self.session.document.notes, self.session.view.step + by
        if notes and 0 <= at < len(notes.steps):
            self._set_up(notes, notes.steps[at].start or LessonStep(""), at)

    def _apply_step(self) -> None:
        if notes := self.session.document.notes:
            if self._set_up(notes, notes.step(self._at), self._at):
                self._done = True
                self._outdated = True
            self.refresh()

    def _set_up(self, notes: Notes, state: LessonStep, at: int) -> bool:
        """False if that is refused, as it is while an exercise has open questions."""
        session = self.session
        as_bundled, dataset = self._is_as_bundled(notes), session.document.dataset
        self._changing = True  # the state in between is of neither step
        try:
            session.em.leave()
            if state.sets_up:
                session.show_message(None)
                session.apply(_("Lesson step"), lambda document: take_step(document, state))
                if session.message and session.failed:
                    return False
                self._forget_edits(as_bundled)
            view = replace(state.view, figure=session.view.figure) if state.view else session.view
            session.fitter.set_view(
                replace(view, step=at, selected=min(view.selected, len(session.document.dataset.classes) - 1))
            )
            if session.document.dataset is not dataset and not view.bounds:
                session.fitter.reset_view()
            if state.panel:
                self.context.panel_wanted.emit(state.panel)
        finally:
            self._changing = False
        return True

    def _is_as_bundled(self, notes: Notes) -> bool:
        """Whether one click could bring back all of it: the student has neither added points nor written notes."""
        session = self.session
        own = any(step.start and session.document.dataset in (step.data, step.start.data) for step in notes.steps)
        return session.bundled and (not session.modified or (own and notes is session.loaded_notes))

    def _forget_edits(self, as_bundled: bool) -> None:
        if as_bundled:
            self.session.set_saved(True)


# The ring with which a lesson points at a control.

COLOUR = "#f5a000"
MARGIN = 4


class LessonPointer(QWidget):
    """A name is that of a widget; or of an action, which is found as its button, its tab, or the menu that has it."""

    def __init__(self, context: WindowContext, window: QMainWindow) -> None:
        super().__init__(window)
        self.setObjectName("lesson-pointer")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._context, self._window = context, window
        self._names: Sequence[str] = ()
        self._target: QWidget | None = None
        self._timer = QTimer(self, interval=150)  # a control moves whenever anything above it appears
        self._timer.timeout.connect(self.follow)
        self.hide()
        context.pointer_wanted.connect(self._point_at)
        context.session.unloading.connect(self._point_at)
        context.destroyed.connect(self.deleteLater)

    def _point_at(self, names: Sequence[str] = ()) -> None:
        self._names, self._target = names, None
        self.hide()
        if names:
            self._timer.start()
        else:
            self._timer.stop()

    def follow(self) -> None:
        found = next(filter(None, map(self._find, self._names)), None)
        if found is None:
            self.hide()
            return
        widget, area = found
        if widget is not self._target:
            self._target = widget
            for scroller in self._window.findChildren(QScrollArea):
                if scroller.isAncestorOf(widget):
                    scroller.ensureWidgetVisible(widget, 0, 20)
        self.setGeometry(
            area.translated(widget.mapTo(self._window, QPoint())).adjusted(-MARGIN, -MARGIN, MARGIN, MARGIN)
        )
        self.setMask(QRegion(self.rect()) - QRegion(self.rect().adjusted(6, 6, -6, -6)))
        self.setVisible(not widget.visibleRegion().isEmpty())
        self.raise_()

    def _find(self, name: str) -> tuple[QWidget, QRect] | None:
        for widget in self._window.findChildren(QWidget, name):
            if widget.isVisible():
                return widget, widget.rect()
        if (action := self._context.actions.get(name)) is None:
            return None
        tabs, bar = self._window.findChild(QTabWidget, "panels"), self._window.menuBar()
        for at in range(tabs.count()) if tabs and tabs.tabBar().isVisible() and name.startswith("panel:") else ():
            if tabs and tabs.tabText(at) == action.text():
                return tabs.tabBar(), tabs.tabBar().tabRect(at)
        for holder in action.associatedObjects():
            if isinstance(holder, QToolButton) and holder.isVisible():
                return holder, holder.rect()
        for holder in action.associatedObjects():
            if isinstance(holder, QMenu) and holder.parent() is bar and bar.isVisible():
                return bar, bar.actionGeometry(holder.menuAction()).adjusted(MARGIN, MARGIN, -MARGIN, 0)
        return None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(COLOUR, 3))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 6, 6)

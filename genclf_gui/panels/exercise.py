"""The exercise: what is given, and the questions."""

from __future__ import annotations

from functools import partial
from itertools import product

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QLineEdit, QToolButton, QWidget

from core.analysis.analysis import Analysis
from core.analysis.document import Exercise, Question
from core.content.elements import Content
from core.exercises.answers import answer_shape, decision_title, decisions
from core.exercises.edits import reveal
from core.exercises.marking import Feedback, mark, with_answer
from core.exercises.questions import prompt
from core.exercises.sheet import givens_content, sheet_content, table_to_consult
from core.exercises.solutions import given_away_by, solution_content, step_number, view_for
from core.exercises.typed_answers import LONGEST
from core.language import N_, _
from core.notices import Notice, Refusal

from ..context import WindowContext
from ..session.changes import Change
from ..widgets.content_label import ContentLabel
from ..widgets.controls import (
    ComboBox,
    action_button,
    announce,
    boxed,
    button,
    column,
    configured,
    label,
    row,
    scrolling,
    tip,
)
from .panel import Panel


class ExercisePanel(Panel):
    exported_by = "exercise:sheet"

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._card_inputs = self.depends_on(Change.QUESTIONS | Change.MODEL)
        self._cards: list[QWidget] = []
        self._givens = configured(ContentLabel(self.theme, _("What is given"), digits=6), objectName="givens")
        self._questions = column(spacing=12)
        self._table = configured(ContentLabel(self.theme, _("Table of Φ")), objectName="phi-table")
        self._progress = configured(label(role="quiet"), objectName="exercise-progress")
        self._about = configured(label(role="quiet", wrap=True), objectName="exercise-about")
        self._about.setText(
            _(
                "Type a fraction, a rounded decimal, or a sum such as -9/4 + ln 2. What would give an answer away is "
                "hidden. That is for practice, not for secrecy: anyone with this file can reveal it all."
            )
        )
        self._page = scrolling(
            column(self._givens, self._questions, self._table, self._about, None, margin=10, spacing=12), _("Exercise")
        )
        buttons = (action_button(context.actions[name]) for name in ("exercise:restart", "exercise:new"))
        self.setLayout(column(self._page, row(self._progress, None, *buttons, margin=5, spacing=2), spacing=0))
        self._progress.setIndent(5)

    def content(self) -> Content:
        return sheet_content(self.session.analysis, self.session.view) if self._answerable else []

    @property
    def _answerable(self) -> bool:
        return bool(self._cards) and all(isinstance(card, QuestionCard) for card in self._cards)

    def clear(self) -> None:
        self._card_inputs.invalidate()
        self._remove_cards()

    def _remove_cards(self) -> None:
        for card in self._cards:
            card.setParent(None)
            card.deleteLater()
        self._cards = []
        self._givens.show_content([])
        self._table.hide()

    def refresh(self) -> None:
        analysis = self.session.analysis
        exercise = self.session.document.exercise
        if exercise is None or self.session.pending:
            self.clear()
            return
        if self.session.in_gesture and self.session.dragging:
            return
        if self._card_inputs.take_changes():
            self._remove_cards()
            givens = givens_content(analysis) if analysis.decides else []
            self._givens.show_content(givens, analysis.class_labels)
            table = table_to_consult(analysis) if analysis.decides else []
            self._table.show_content(table)
            self._table.setVisible(bool(table))
            self._cards = [self._card(at, question) for at, question in enumerate(exercise.questions)]
            for card in self._cards:
                self._questions.addWidget(card)
        for card, question in zip(self._cards, exercise.questions, strict=True):
            if isinstance(card, QuestionCard):
                card.show_question(question, analysis)
        self._progress.setText(_progress(exercise))

    def _card(self, at: int, question: Question) -> QWidget:
        try:
            return QuestionCard(self.context, at, question)
        except Refusal as refusal:
            words = _("{number}. This question has no answer now. {reason}").format(number=at + 1, reason=refusal)
            skip = partial(self.session.apply, _("Reveal"), lambda document: reveal(document, [at]))
            return boxed(row(label(words, "error", wrap=True), button(_("Skip"), skip)))


def _progress(exercise: Exercise) -> str:
    right = sum(question.state == "right" for question in exercise.questions)
    score = _("{right} of {count} right").format(right=right, count=len(exercise.questions))
    if not exercise.kind:
        return score
    seed = _("Seed {seed}").format(seed=exercise.seed)
    return f"{seed} · {score}"


class QuestionCard(QFrame):
    """One question: its prompt, a field for each entry of the answer, and the mark."""

    def __init__(self, context: WindowContext, at: int, question: Question) -> None:
        """A `Refusal` says that the model has no answer to the question."""
        super().__init__()
        self._context = context
        self._session = context.session
        self._at = at
        self._question: Question | None = None  # as it is shown; a new model gets a new card
        model = self._session.analysis.deciding()
        number = at + 1
        words = prompt(question, model)
        shape = answer_shape(question, model)
        self.setObjectName(f"question-{number}")

        self._choice: ComboBox | None = None
        self._fields: list[QLineEdit] = []
        entries = QGridLayout()
        entries.setSpacing(3)
        if question.kind == "decision":
            options = {name: decision_title(name) for name in decisions(model)}
            self._choice = ComboBox(_("Answer {number}").format(number=number), options, lambda _name: None)
            self._choice.setObjectName(f"answer-{number}-1")
            self._choice.setPlaceholderText(_("Choose…"))
            self._choice.setMinimumWidth(context.theme.px(116))
            entries.addWidget(self._choice)
        elif question.kind == "boundary":
            field = self._add_field(entries, 0, 0, _("Answer {number}").format(number=number))
            field.setPlaceholderText(_("An equation, in any form"))
        elif shape:
            self._add_fields(entries, shape)
        else:
            field = self._add_field(entries, 0, 0, _("Answer {number}").format(number=number))
            field.setPlaceholderText(_("A number"))
            field.setToolTip(tip(_("A number or an expression")))

        self._check = configured(button(_("Check"), self._check_answer), objectName=f"check-{number}")
        self._reveal = configured(QToolButton(), text=_("Reveal"), objectName=f"reveal-{number}")
        self._reveal.setToolTip(tip(_("Shows this answer.")))
        self._reveal.clicked.connect(self._reveal_answer)
        self._working = configured(QToolButton(), text=_("Working"), objectName=f"working-{number}")
        self._working.setToolTip(tip(_("Opens the working up to this step, which reveals the answers on the way.")))
        self._working.clicked.connect(self._open_working)
        for link in (self._reveal, self._working):
            link.setStyleSheet(f"QToolButton {{ color: {context.theme.accent} }}")
        self._verdict = configured(label(wrap=True), objectName=f"mark-{number}")
        self._solution = ContentLabel(context.theme, _("Answer {number}").format(number=number))
        self._solution.setObjectName(f"solution-{number}")
        self._check.setMinimumWidth(self._check.fontMetrics().horizontalAdvance(self._check.text()) + 16)
        self._buttons = row(self._check, self._reveal, self._working, spacing=2)
        self._buttons.setAlignment(Qt.AlignmentFlag.AlignBottom)
        self._solution_row = row(self._solution, spacing=2)
        self._solution_row.setStretchFactor(self._solution, 1)
        if question.kind == "boundary" or not shape:
            answer = [row(entries, self._buttons, spacing=2)]
            answer[0].setStretchFactor(entries, 1)
        elif len(shape) == 2 and shape[1] > 2:  # a wide matrix leaves no room beside it
            answer = [row(entries, None), row(None, self._buttons)]
        else:
            answer = [row(entries, None, self._buttons, spacing=2)]
        self.setLayout(
            column(label(f"{number}. {words}", wrap=True), *answer, self._verdict, self._solution_row, spacing=4)
        )
        self._session.typing_wanted.connect(self._keep_typing)

    def _add_fields(self, entries: QGridLayout, shape: tuple[int, ...]) -> None:
        """A vector stands as a column."""
        rows = shape[0]
        columns = shape[1] if len(shape) > 1 else 1
        width = 57 if columns < 5 else 48
        name = _("Answer {number}, row {row}, column {column}") if rows > 1 else _("Answer {number}")
        for i, j in product(range(rows), range(columns)):
            field = self._add_field(entries, i, j, name.format(number=self._at + 1, row=i + 1, column=j + 1))
            field.setFixedWidth(self._context.theme.px(width))

    def _add_field(self, entries: QGridLayout, i: int, j: int, name: str) -> QLineEdit:
        field = configured(QLineEdit(), maxLength=LONGEST + 1, accessibleName=name)
        self._fields.append(field)
        field.setObjectName(f"answer-{self._at + 1}-{len(self._fields)}")
        field.returnPressed.connect(self._enter_pressed)
        entries.addWidget(field, i, j)
        return field

    def show_question(self, question: Question, analysis: Analysis) -> None:
        if question == self._question:
            return
        self._question = question
        blanks = [""] * max(1, len(self._fields))
        texts = [*question.answer, *blanks]
        is_open = question.state == "open"
        marking = mark(question, analysis) if question.answer else None
        if marking and question.state == "right" and not marking.right:
            marking = Feedback("unread", _("The problem has changed since this was answered."))
        for entry, field in enumerate(self._fields):
            field.setText(texts[entry])
            field.setReadOnly(not is_open)
            field.setVisible(is_open or bool(question.answer))
            if marking is not None and entry in marking.entries:
                field.setStyleSheet(f"border: 1px solid {self._context.theme.error}; padding: 1px")
            else:
                field.setStyleSheet("")
        if self._choice:
            self._choice.show_value(texts[0])
            self._choice.setEnabled(is_open)
            self._choice.setVisible(is_open or bool(question.answer))
        # The Working button never has a row to itself.
        holder = self._buttons if is_open or question.answer else self._solution_row
        if holder.indexOf(self._working) < 0:
            holder.addWidget(self._working)
        self._check.setVisible(is_open)
        self._reveal.setVisible(is_open)
        if marking and question.state == "revealed" and marking.verdict != "slip":
            marking = None
        self._show_mark(marking)
        self._solution.show_content([] if is_open else solution_content(question, analysis))

    def _show_mark(self, marking: Feedback | None) -> None:
        self._verdict.setVisible(marking is not None)
        if marking:
            theme = self._context.theme
            looks = {"right": ("✓ ", theme.accent), "slip": ("✗ ", theme.error), "wrong": ("✗ ", theme.error)}
            sign, colour = looks.get(marking.verdict, ("", theme.warning))
            self._verdict.setText(sign + marking.message)
            self._verdict.setStyleSheet(f"color: {colour}")
            announce(self._verdict, marking.message)

    @property
    def _typed(self) -> tuple[str, ...]:
        if self._choice:
            return (self._choice.value,) if self._choice.value else ()
        texts = tuple(field.text() for field in self._fields)
        return texts if any(texts) else ()

    def _enter_pressed(self) -> None:
        """Goes on to an entry that is still blank, and otherwise checks."""
        blank = next((field for field in self._fields if not field.text().strip()), None)
        if blank and not blank.hasFocus():
            blank.setFocus()
        else:
            self._check_answer()

    def _check_answer(self) -> None:
        typed = self._typed or ("",)
        self._session.apply(_("Answer"), lambda _document: with_answer(self._session.analysis, self._at, typed))

    def _keep_typing(self) -> None:
        """An answer that was typed but not checked is entered before the work is saved."""
        in_use = self._session.document.exercise and self.parent()
        if in_use and self._question and self._typed and self._typed != self._question.answer:
            self._check_answer()

    def _reveal_answer(self) -> None:
        self._session.apply(_("Reveal"), lambda document: reveal(document, [self._at]))

    def _open_working(self) -> None:
        session = self._session
        assert session.document.exercise
        questions = session.document.exercise.questions
        given_away = given_away_by(session.document, self._at)
        session.apply(_("Reveal"), lambda document: reveal(document, given_away))
        question = questions[self._at]
        session.fitter.set_view(view_for(question, session.analysis.deciding(), session.view))
        step = step_number(question, session.analysis, session.view)
        self._context.panel_wanted.emit(f"working:{step}")
        others = [at + 1 for at in given_away if at != self._at and questions[at].state == "open"]
        if others:
            wording = N_(
                "The working also answers other questions, so their answers are now shown too: question {numbers}. "
                "Undo hides them."
            )
            session.show_message(Notice("revealed", wording, numbers=others))

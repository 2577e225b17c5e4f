"""The exercise: what is given, and the questions."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from core.analysis.document import Exercise, Question
from core.content.elements import Content
from core.exercises.edits import reveal
from core.exercises.sheet import givens_content, sheet_content
from core.language import _
from core.notices import Refusal

from ..context import WindowContext
from ..widgets.content_label import ContentLabel
from ..widgets.controls import action_button, boxed, button, column, configured, label, row, scrolling
from .panel import Panel
from .question_card import QuestionCard


class ExercisePanel(Panel):
    exported_by = "exercise:sheet"

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._built: object = None
        self._cards: list[QWidget] = []
        self._givens = configured(ContentLabel(self.theme, _("What is given"), digits=6), objectName="givens")
        self._questions = column(spacing=12)
        self._progress = configured(label(role="quiet"), objectName="exercise-progress")
        self._about = configured(label(role="quiet", wrap=True), objectName="exercise-about")
        self._about.setText(
            _(
                "Type a fraction, a rounded decimal, or a sum such as -9/4 + ln 2. What would give an answer away is "
                "hidden. That is for practice, not for secrecy: anyone with this file can reveal it all."
            )
        )
        self._page = scrolling(
            column(self._givens, self._questions, self._about, None, margin=10, spacing=12), _("Exercise")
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
        self._built = None
        for card in self._cards:
            card.setParent(None)
            card.deleteLater()
        self._cards = []
        self._givens.show_content([])

    def refresh(self) -> None:
        analysis, exercise = self.session.analysis, self.session.document.exercise
        if exercise is None or self.session.pending:
            self.clear()
            return
        if self.session.in_gesture and self.session.dragging:
            return
        asked = [replace(question, answer=(), state="open") for question in exercise.questions]
        if (asked, analysis.model) != self._built:
            self.clear()
            self._built = asked, analysis.model
            self._givens.show_content(givens_content(analysis) if analysis.decides else [], analysis.class_labels)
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
    return f"{_('Seed {seed}').format(seed=exercise.seed)} · {score}" if exercise.kind else score

"""Whether an answer is right, and if not, what may have gone wrong."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..analysis.analysis import Analysis
from ..analysis.document import Document, Question
from ..arrays import Flags, Floats
from ..edits.exercise import set_question
from ..language import _
from ..notices import Refusal
from .answers import decisions, right_answer, right_decisions
from .slips import slips
from .typed import typed_answer

NOISE = 1e-9  # of floating-point arithmetic, relative to the largest entry
NEAR = 0.02  # a wrong answer this close, relative to its size, was probably rounded too early


@dataclass(frozen=True)
class Mark:
    verdict: Literal["right", "coarse", "slip", "near", "wrong", "unread"]
    message: str
    entries: tuple[int, ...] = ()  # those at fault, row by row

    @property
    def right(self) -> bool:
        return self.verdict == "right"


@dataclass(frozen=True)
class _Answer:
    values: Floats
    errors: Floats  # of rounding

    def equals(self, target: Floats) -> Flags:
        return abs(self.values - target.ravel()) <= _noise(target)

    def rounds(self, target: Floats) -> Flags:
        """Whether each entry is the target's, as far as its decimals go."""
        return abs(self.values - target.ravel()) <= self.errors + _noise(target)

    @property
    def precise(self) -> Flags:
        """Three significant digits, two that reach the second decimal place, or four decimal places."""
        errors, sizes = self.errors * (1 - NOISE), abs(self.values)
        return (errors <= 0.005 * sizes) | ((errors <= 0.005) & (errors <= 0.05 * sizes)) | (errors <= 0.00005)


def _noise(target: Floats) -> float:
    return NOISE * min(float(abs(target).max()), 1.0) + 1e-13 * (1 + float(abs(target).max()))


def mark(question: Question, analysis: Analysis) -> Mark:
    """Of the question's own `answer`. A `Refusal` says that the model has no answer to it."""
    right = right_answer(question, analysis.deciding())
    texts = [*question.answer, *[""] * right.size][: right.size]
    if blank := _where([not text.strip() for text in texts]):
        return Mark("unread", _("Fill in every entry.") if right.size > 1 else _("Give an answer first."), blank)
    if question.kind == "decision":
        return _mark_decision(question, analysis)
    typed = []
    for at, text in enumerate(texts):
        try:
            typed.append(typed_answer(text))
        except Refusal as refusal:
            return Mark("unread", str(refusal), (at,))
    answer = _Answer(np.array([entry.value for entry in typed]), np.array([entry.error for entry in typed]))
    if answer.equals(right).all():
        return Mark("right", _("Right."))
    return _mark_inexact(answer, right, slips(question, analysis))


def _mark_inexact(answer: _Answer, right: Floats, known: list[tuple[str, Floats]]) -> Mark:
    for words, value in known:
        if answer.equals(value).all() and not (answer.rounds(right) & answer.precise).all():
            return Mark("slip", words)
    exact, rounded = answer.equals(right), answer.rounds(right)
    fitting = [(words, value) for words, value in known if answer.rounds(value).all()]
    if rounded.all():
        # A slip that rounds to the same digits counts only while one more place is a fair thing to ask.
        doubtful = bool(fitting) & (answer.errors > 0.0005 * np.maximum(abs(answer.values), 1) * (1 + NOISE))
        if coarse := _where(~exact & (~answer.precise | doubtful)):
            return Mark("coarse", _("That is too coarse to tell. Give more decimal places, or a fraction."), coarse)
        return Mark("right", _("Right, to the places given."))
    for words, value in fitting:
        if (answer.equals(value) | answer.precise).all():
            return Mark("slip", words)
    wrong = _where(~rounded)
    if (rounded | (abs(answer.values - right.ravel()) <= NEAR * abs(right.ravel()))).all():
        return Mark("near", _("Close, but not right. Keep more places as you work, and round only at the end."), wrong)
    if len(wrong) < right.size:
        return Mark("wrong", _("Not yet. Look again at the marked entries."), wrong)
    return Mark("wrong", _("Not right. Try again, or open the working."), wrong)


def _mark_decision(question: Question, analysis: Analysis) -> Mark:
    model, chosen = analysis.deciding(), question.answer[0]
    if chosen in right_decisions(question, model):
        return Mark("right", _("Right."))
    if chosen not in decisions(model):
        return Mark("unread", _("Choose from {names}.").format(names=_(", ").join(decisions(model))), (0,))
    for words, value in slips(question, analysis):
        if value == decisions(model).index(chosen):
            return Mark("slip", words)
    return Mark("wrong", _("Not right. Try again, or open the working."), (0,))


def _where(flags: Sequence[bool] | Flags) -> tuple[int, ...]:
    return tuple(np.flatnonzero(flags).tolist())


def answered(analysis: Analysis, at: int, answer: Sequence[str]) -> Document:
    """The document with this answer to one of its questions, which a right answer closes."""
    document = analysis.document
    assert document.exercise
    question = replace(document.exercise.questions[at], answer=tuple(answer))
    if question.state == "open" and mark(question, analysis).right:
        question = replace(question, state="right")
    return set_question(document, at, question)

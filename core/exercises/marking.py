"""Whether an answer is right, and if not, what may have gone wrong."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..analysis.analysis import Analysis
from ..analysis.document import Document, Question
from ..arrays import Flags, Floats
from ..language import _
from ..notices import Refusal
from .answers import answer_shape, decisions, right_answer, right_decisions
from .boundaries import is_multiple, variables
from .edits import set_question
from .error_rates import table_accuracy
from .slips import slips
from .typed_answers import THREE_DIGITS, Typed, typed_answer, typed_equation

NOISE = 1e-9  # of floating-point arithmetic, relative to the largest entry
NEAR = 0.02  # a wrong answer this close, relative to its size, was probably rounded too early


@dataclass(frozen=True)
class Feedback:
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
        """Whether each entry has enough digits to be judged."""
        errors = self.errors * (1 - NOISE)
        sizes = abs(self.values)
        three_digits = errors <= THREE_DIGITS * sizes
        two_digits = errors <= 0.05 * sizes
        two_places = errors <= 0.005
        four_places = errors <= 0.00005
        return three_digits | (two_digits & two_places) | four_places


def _noise(target: Floats) -> float:
    """How far floating-point arithmetic may have moved its entries."""
    largest = float(abs(target).max())
    return NOISE * min(largest, 1.0) + 1e-13 * (1 + largest)


def mark(question: Question, analysis: Analysis) -> Feedback:
    """Marks the question's own `answer`. A `Refusal` says that the model has no answer to it."""
    model = analysis.deciding()
    right = right_answer(question, model)
    size = math.prod(answer_shape(question, model))
    texts = list(question.answer[:size])
    texts += [""] * (size - len(texts))
    blank = _where([not text.strip() for text in texts])
    if blank:
        message = _("Fill in every entry.") if size > 1 else _("Give an answer first.")
        return Feedback("unread", message, blank)
    if question.kind == "decision":
        return _mark_decision(question, analysis)
    if question.kind == "boundary":
        return _mark_boundary(question, analysis, right)
    typed = []
    for at, text in enumerate(texts):
        try:
            typed.append(typed_answer(text))
        except Refusal as refusal:
            return Feedback("unread", str(refusal), (at,))
    answer = _Answer(np.array([entry.value for entry in typed]), np.array([entry.error for entry in typed]))
    if answer.equals(right).all():
        return Feedback("right", _("Right."))
    if question.kind == "error" and table_accuracy(model):
        return _mark_from_table(typed[0], float(right), table_accuracy(model), slips(question, analysis))
    return _mark_inexact(answer, right, slips(question, analysis))


def _mark_inexact(answer: _Answer, right: Floats, known_slips: list[tuple[str, Floats]]) -> Feedback:
    """For an answer that is not exactly right: it may be well rounded, too coarse, a known slip, or wrong."""
    is_exact = answer.equals(right)
    is_rounding = answer.rounds(right)
    if not (is_rounding & answer.precise).all():
        for words, value in known_slips:
            if answer.equals(value).all():
                return Feedback("slip", words)

    possible_slips = [(words, value) for words, value in known_slips if answer.rounds(value).all()]
    if is_rounding.all():
        is_coarse = ~answer.precise
        if possible_slips:
            # A slip rounds to the same digits. More are asked for, but never beyond the third place.
            is_coarse |= answer.errors > 0.0005 * np.maximum(abs(answer.values), 1) * (1 + NOISE)
        coarse = _where(is_coarse & ~is_exact)
        if coarse:
            return Feedback("coarse", _("That is too coarse to tell. Give more decimal places, or a fraction."), coarse)
        return Feedback("right", _("Right, to the places given."))
    for words, value in possible_slips:
        if (answer.equals(value) | answer.precise).all():
            return Feedback("slip", words)

    wrong = _where(~is_rounding)
    is_near = abs(answer.values - right.ravel()) <= NEAR * abs(right.ravel())
    if (is_rounding | is_near).all():
        message = _("Close, but not right. Keep more places as you work, and round only at the end.")
        return Feedback("near", message, wrong)
    if len(wrong) < right.size:
        return Feedback("wrong", _("Not yet. Look again at the marked entries."), wrong)
    return Feedback("wrong", _("Not right. Try again, or open the working."), wrong)


def _mark_from_table(typed: Typed, right: float, accuracy: float, known_slips: list[tuple[str, Floats]]) -> Feedback:
    """For a number that rests on a printed table of Φ, which may leave it out by `accuracy`."""
    gap = abs(typed.value - right)
    if gap <= accuracy + min(typed.error, THREE_DIGITS * right):
        return Feedback("right", _("Right, to the accuracy of a table of Φ."))
    if gap <= accuracy + typed.error:
        return Feedback("coarse", _("That is too coarse to tell. Give more decimal places, or a fraction."), (0,))
    values = [(words, float(value)) for words, value in known_slips]
    for words, value in sorted(values, key=lambda slip: abs(typed.value - slip[1])):
        if abs(typed.value - value) <= max(accuracy, THREE_DIGITS * value) + min(typed.error, NEAR * value):
            return Feedback("slip", words)
    if gap <= 2 * accuracy + NEAR * right:
        return Feedback("near", _("Close, but not right. Keep two places of u, and interpolate in the table."), (0,))
    return Feedback("wrong", _("Not right. Try again, or open the working."), (0,))


def _mark_boundary(question: Question, analysis: Analysis, right: Floats) -> Feedback:
    """Any multiple of the right equation is right, however its terms are arranged."""
    features = analysis.deciding().inputs
    width = len(features)
    try:
        rounded = typed_equation(question.answer[0], variables(features))
        precise = typed_equation(question.answer[0], variables(features), three_digits=True)
    except Refusal as refusal:
        return Feedback("unread", str(refusal), (0,))
    if not any(coefficient.value for term, coefficient in rounded.items() if term):
        return Feedback("unread", _("A boundary is an equation in the features, and this has none in it."), (0,))

    exact = {term: Typed(coefficient.value) for term, coefficient in rounded.items()}
    if is_multiple(exact, right, width):
        return Feedback("right", _("Right."))
    known_slips = slips(question, analysis)
    for typed in (exact, precise):
        if is_multiple(typed, right, width):
            return Feedback("right", _("Right, to the places given."))
        for words, value in known_slips:
            if is_multiple(typed, value, width):
                return Feedback("slip", words)
    if is_multiple(rounded, right, width):
        return Feedback("coarse", _("That is too coarse to tell. Give more decimal places, or a fraction."), (0,))
    if is_multiple(precise, right, width, latitude=NEAR / 2):
        message = _("Close, but not right. Keep more places as you work, and round only at the end.")
        return Feedback("near", message, (0,))
    without_constant = np.append(right[:-1], 0.0)
    if width > 1 and is_multiple(precise | {(): Typed(0.0)}, without_constant, width):
        return Feedback("wrong", _("The terms in the features are right, but the constant is not."), (0,))
    return Feedback("wrong", _("Not right. Try again, or open the working."), (0,))


def _mark_decision(question: Question, analysis: Analysis) -> Feedback:
    model = analysis.deciding()
    chosen = question.answer[0]
    if chosen in right_decisions(question, model):
        return Feedback("right", _("Right."))
    if chosen not in decisions(model):
        return Feedback("unread", _("Choose from {names}.").format(names=_(", ").join(decisions(model))), (0,))
    for words, value in slips(question, analysis):
        if value == decisions(model).index(chosen):
            return Feedback("slip", words)
    return Feedback("wrong", _("Not right. Try again, or open the working."), (0,))


def _where(flags: Sequence[bool] | Flags) -> tuple[int, ...]:
    return tuple(np.flatnonzero(flags).tolist())


def with_answer(analysis: Analysis, at: int, answer: Sequence[str]) -> Document:
    """The document with this answer to one of its questions, which a right answer closes."""
    document = analysis.document
    assert document.exercise
    question = replace(document.exercise.questions[at], answer=tuple(answer))
    if question.state == "open" and mark(question, analysis).right:
        question = replace(question, state="right")
    return set_question(document, at, question)

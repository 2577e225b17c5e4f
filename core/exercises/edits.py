"""Edits to an exercise: its questions, and a student's progress through them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from ..analysis.document import Document, Exercise, Question
from ..language import N_
from ..notices import Refusal
from .writing import open_slot

MOST_QUESTIONS = 40


def set_questions(document: Document, questions: Sequence[Question]) -> Document:
    if not 1 <= len(questions) <= MOST_QUESTIONS:
        raise Refusal("bad-setting", N_("An exercise needs from 1 to {count} questions."), count=MOST_QUESTIONS)
    return _with_exercise(document, Exercise(tuple(questions)))


def end_exercise(document: Document) -> Document:
    return _with_exercise(document, None)


def set_question(document: Document, at: int, question: Question) -> Document:
    questions = [question if i == at else old for i, old in enumerate(_questions(document))]
    return _with_questions(document, questions)


def reveal(document: Document, positions: Collection[int] | None = None) -> Document:
    """Gives up on these questions, or on all. One that was answered stays so."""
    questions = list(_questions(document))
    if positions is None:
        positions = range(len(questions))
    for at in positions:
        if questions[at].state == "open":
            questions[at] = replace(questions[at], state="revealed")
    return _with_questions(document, questions)


def start_again(document: Document) -> Document:
    return _with_questions(document, [replace(question, answer=(), state="open") for question in _questions(document)])


def is_unattempted(start: Document, now: Document) -> bool:
    """Whether nothing has been typed or changed since the exercise started, though answers may have been revealed."""
    if now.exercise is None or any(any(question.answer) for question in now.exercise.questions):
        return False
    has_same_attachments = now.notes is start.notes and now.test is start.test
    return now.has_same_model(start) and has_same_attachments and start_again(now).exercise == start.exercise


def check_exercise_is_kept(before: Document, after: Document) -> None:
    """A stray click on the canvas must not change the exercise that a student is working on."""
    if not (before.unanswered and after.unanswered):
        return
    if open_slot(before) is not open_slot(after):  # the lesson's writer goes to a step with another exercise
        return
    if not after.has_same_model(before):
        wording = N_(
            "The problem is fixed while questions are open. To change it, choose “Reveal all the answers” or "
            "“End the exercise” in the Lessons menu."
        )
        raise Refusal("exercise-open", wording)


def _questions(document: Document) -> tuple[Question, ...]:
    return document.exercise.questions if document.exercise else ()


def _with_questions(document: Document, questions: Sequence[Question]) -> Document:
    if document.exercise is None:
        return document
    return _with_exercise(document, replace(document.exercise, questions=tuple(questions)))


def _with_exercise(document: Document, exercise: Exercise | None) -> Document:
    return document if exercise == document.exercise else replace(document, exercise=exercise)

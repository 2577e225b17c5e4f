"""Edits to an exercise: its questions, and a student's progress through them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import fields, replace
from typing import Any

from ..analysis.document import Document, Exercise, LessonStep, ProblemDocument, Question, View
from ..analysis.edits.names import NameChange
from ..analysis.edits.settings import prior_shares, threshold
from ..data.dataset import Dataset
from ..data.words import words_of
from ..language import N_
from ..notices import Refusal

MOST_QUESTIONS = 40


def set_questions(document: Document, questions: Sequence[Question]) -> Document:
    if not 1 <= len(questions) <= MOST_QUESTIONS:
        raise Refusal("bad-setting", N_("An exercise needs from 1 to {count} questions."), count=MOST_QUESTIONS)
    return _with_exercise(document, Exercise(tuple(questions)))


def end_exercise(document: Document) -> Document:
    return _with_exercise(document, None)


def set_question(document: Document, at: int, question: Question) -> Document:
    return _with_questions(document, [question if i == at else old for i, old in enumerate(_questions(document))])


def reveal(document: Document, positions: Collection[int] | None = None) -> Document:
    """Gives up on these questions, or on all. One that was answered stays so."""
    questions = list(_questions(document))
    for at in range(len(questions)) if positions is None else positions:
        if questions[at].state == "open":
            questions[at] = replace(questions[at], state="revealed")
    return _with_questions(document, questions)


def start_again(document: Document) -> Document:
    return _with_questions(document, [replace(question, answer=(), state="open") for question in _questions(document)])


def check_problem_is_kept(before: Document, after: Document) -> None:
    """A stray click on the canvas must not change the problem that a student is working on."""
    if not (before.unanswered and after.unanswered):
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
    return _with_exercise(document, document.exercise and replace(document.exercise, questions=tuple(questions)))


def _with_exercise(document: Document, exercise: Exercise | None) -> Document:
    return document if exercise == document.exercise else replace(document, exercise=exercise)


# Taking a lesson's step, and telling when the student has taken it by hand.

NEAR_ENOUGH = 0.7  # of the way from a setting's start to where the step wants it


def step_to(document: Document, view: View, panel: str, text: str) -> LessonStep:
    """A step that brings back the whole document, and this view of it."""
    return LessonStep(
        text,
        spec=document.spec,
        view=view,
        data=document.dataset,
        panel=panel,
        truth=document.truth,
        problem=document.problem if isinstance(document, ProblemDocument) else None,
        test=document.test,
        exercise=document.exercise,
    )


def take_step(document: Document, step: LessonStep) -> Document:
    """What a lesson's step asks for."""
    after = replace(document, spec=step.spec or document.spec)
    if step.data is not None:
        after = replace(
            after.holding(step.data, step.problem),
            truth=step.truth,
            test=_test_after(document, step, step.data),
            exercise=_exercise_after(document, step, step.data),
        )
    after.dataset.positions(after.spec.features or ())
    return document if vars(after) == vars(document) else after


def _test_after(document: Document, step: LessonStep, data: Dataset) -> Dataset | None:
    """The step's test file. One that the user chose apart from any step stays, if it suits the step's data."""
    if step.test is not None or document.test is None:
        return step.test
    change = NameChange.between(document.dataset, data)
    of_a_step = any(other.test is not None and other.test.blocks == document.test.blocks for other in _steps(document))
    return change.test(document.test) if change.keeps_every_name and not of_a_step else None


def _exercise_after(document: Document, step: LessonStep, data: Dataset) -> Exercise | None:
    """Likewise. A student who is already at the step's exercise keeps the answers given so far."""
    exercise = document.exercise
    if exercise is None:
        return step.exercise
    if step.exercise is not None:
        same_problem = step.spec == document.spec and document.has_same_model(document.holding(data, step.problem))
        return exercise if same_problem and step.exercise.asked == exercise.asked else step.exercise
    change = NameChange.between(document.dataset, data)
    of_a_step = any(other.exercise and other.exercise.asked == exercise.asked for other in _steps(document))
    return change.exercise(exercise) if change.keeps_every_name and not of_a_step else None


def _steps(document: Document) -> tuple[LessonStep, ...]:
    return document.notes.steps if document.notes else ()


def is_done(step: LessonStep, document: Document, view: View, in_sight: Collection[str]) -> bool:
    """Whether all that a guided step changes has been changed, or nearly. `in_sight` names the tab on show."""
    start = step.start
    if start is None or not step.sets_up or not (start.view and step.view):
        return False
    before = take_step(document, start)
    after = take_step(before, step)
    settings = {*before.spec.given, *after.spec.given} - {"fixed"}
    checks = [
        _has_setting(name, before, document, after)
        for name in settings
        if _differs(name, before.spec.effective, after.spec.effective)
    ]
    changed = [field.name for field in fields(View) if _differs(field.name, start.view, step.view)]
    checks += [_has_view(name, start.view, view, step.view) for name in changed]
    if after.dataset is not before.dataset:
        checks.append(_has_rows(before, document, after))
    return all(checks) if checks else (step.panel or "").partition(":")[0] in in_sight


def _differs(name: str, before: object, after: object) -> bool:
    return getattr(before, name) != getattr(after, name)


# Settings that are no single number, as the number that their slider shows
_AS_NUMBERS: dict[str, Callable[[Document], Any]] = {
    "priors": lambda document: next(iter(prior_shares(document).values())),
    "costs": lambda document: threshold(document.spec, *(*document.dataset.class_names, "")[:2]),
    "thresholds": lambda document: sum(document.spec.thresholds.values()),
}


def _has_setting(name: str, before: Document, now: Document, after: Document) -> bool:
    value_in = _AS_NUMBERS.get(name, lambda document: getattr(document.spec.effective, name))
    was, is_now, wanted = map(value_in, (before, now, after))
    if name == "features":
        return set(is_now or now.dataset.names) == set(wanted or now.dataset.names)
    if name in ("by_hand", "reject"):  # any will do
        return is_now != was and bool(is_now) == bool(wanted)
    if all(isinstance(value, float) for value in (was, is_now, wanted)):
        return (is_now - was) / (wanted - was) >= NEAR_ENOUGH
    return set(is_now) == set(wanted) if isinstance(wanted, tuple) else is_now == wanted


def _has_view(name: str, before: View, now: View, after: View) -> bool:
    was, is_now, wanted = (getattr(view, name) for view in (before, now, after))
    if name in ("hidden", "overlays"):
        return all((item in is_now) == (item in wanted) for item in set(was) ^ set(wanted))
    if (
        name == "probe"
        and wanted
        and not all(isinstance(value, float) and value.is_integer() for value in wanted.values())
    ):
        return set(is_now or ()) == set(wanted)  # a place on the canvas may be any
    if name == "probe_texts":
        return all(set(words_of(text)) <= set(words_of(is_now.get(column, ""))) for column, text in wanted.items())
    return bool(is_now) == bool(wanted) if name == "sample_count" else is_now == wanted


def _has_rows(before: Document, now: Document, after: Document) -> bool:
    if added := len(after.dataset) - len(before.dataset):
        return (len(now.dataset) - len(before.dataset)) / added >= NEAR_ENOUGH
    reordered = after.dataset.class_names != before.dataset.class_names
    return now.dataset.class_names == after.dataset.class_names if reordered else now.dataset is after.dataset

"""Writing a lesson: its steps, and the pictures that they keep.

A picture is a step without words: the data, settings, view and tab. A step may have one to start in, and one that
“Do it” leads to. While a lesson is being written, the document is itself one of these, the one that `Notes.writing`
names. So every tool edits that picture, and undo goes back to the step in which an edit was made.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..analysis.document import Document, LessonStep, Notes, PictureSlot, Prediction, View
from .lessons import take_step

PICTURE_PARTS = ("spec", "view", "data", "panel", "truth", "problem", "test", "exercise")
FEWEST_CHOICES = 2
NO_PICTURE = LessonStep("")


def picture_of(document: Document, view: View, panel: str) -> LessonStep:
    """The number of the step and the choices for exports are no part of it."""
    return document.as_step(replace(view.with_exports_of(View()), step=0), panel, "")


def open_slot(document: Document) -> PictureSlot | None:
    """The picture that is being edited, if a lesson is being written."""
    return document.notes.writing if document.notes else None


def picture_in(document: Document, slot: PictureSlot) -> LessonStep | None:
    step = document.steps[slot.step]
    if not slot.after:
        return step.start
    return _with_picture(NO_PICTURE, step) if step.sets_up else None


def keep_picture(document: Document, slot: PictureSlot, picture: LessonStep | None) -> Document:
    if not slot.after:
        return change_step(document, slot.step, start=picture)
    return _with_step(document, slot.step, _with_picture(document.steps[slot.step], picture or NO_PICTURE))


def _with_picture(step: LessonStep, picture: LessonStep) -> LessonStep:
    return replace(step, **{part: getattr(picture, part) for part in PICTURE_PARTS})


def first_slot(steps: Sequence[LessonStep], at: int) -> PictureSlot:
    """The picture that choosing a step shows. Some steps have only the one that “Do it” leads to."""
    return PictureSlot(at, after=steps[at].start is None and steps[at].sets_up)


# Beginning and ending


def begin_writing(document: Document, picture: LessonStep, at: int) -> Document:
    """At step `at`. `picture` is of the present work, which gets a step of its own rather than be replaced."""
    if not document.steps:
        notes = Notes("", (LessonStep("", start=picture),), markdown=True, writing=PictureSlot(0))
        return replace(document, notes=notes)
    at = min(at, len(document.steps) - 1)
    slot = first_slot(document.steps, at)
    own = picture_in(document, slot)
    if own is None or _has_same_model(own, document):
        if own and own.data is not None:  # a test file or questions may have been added since
            document = keep_picture(document, slot, replace(own, test=document.test, exercise=document.exercise))
        return _with_notes(document, writing=slot)
    if any(_has_same_model(other, document) for other in _pictures(document.steps)):
        return show_slot(document, slot)
    return add_step(document, picture, at + 1)


def end_writing(document: Document, at: int) -> Document:
    """The lesson as a student finds it on reaching step `at`."""
    picture = picture_on_arrival(document, at)
    return _with_notes(_showing(document, picture) if picture else document, writing=None)


def picture_on_arrival(document: Document, at: int) -> LessonStep | None:
    """A step without one to start in has the last one before it, or else that of its “Do it”."""
    step = document.steps[at]
    if step.start or not _is_in_a_picture(document):
        return step.start
    earlier = _pictures(document.steps[:at])
    if earlier:
        return earlier[-1]
    return step if step.sets_up else None


def is_unwritten(notes: Notes) -> bool:
    """Whether it has nothing but the picture that writing began with."""
    return not notes.title and [replace(step, start=None) for step in notes.steps] == [NO_PICTURE]


def at_first_step(document: Document, view: View) -> tuple[Document, View]:
    """A user's own lesson as it is saved. Work that is in none of its pictures is saved as it stands."""
    if not _is_in_a_picture(document):
        return document, view
    if open_slot(document) is None:
        is_bundled = document.dataset.source.startswith("lesson:")
        is_one_note = len(_pictures(document.steps)) == 1  # whose view is the user's
        if is_bundled or is_one_note or document.steps[0].start is None:
            return document, view
    first = picture_on_arrival(document, 0)
    first_view = first.view if first and first.view else view
    return end_writing(document, 0), replace(first_view.with_exports_of(view), step=0)


def _pictures(steps: Sequence[LessonStep]) -> list[LessonStep]:
    both = (picture for step in steps for picture in (step.start, step))
    return [picture for picture in both if picture and picture.sets_up]


def _is_in_a_picture(document: Document) -> bool:
    """Whether a step could bring back all of the work."""
    for picture in _pictures(document.steps):
        same_attachments = picture.test is document.test and picture.exercise == document.exercise
        if picture.data is not None and same_attachments and _has_same_model(picture, document):
            return True
    return False


def _has_same_model(picture: LessonStep, document: Document) -> bool:
    now = picture_of(document, View(), "")
    same_data = picture.data is None or (picture.data is now.data and picture.problem == now.problem)
    return same_data and picture.spec in (None, now.spec)


# Edits. Each leaves the document as the picture of the step that is then chosen.


def show_slot(document: Document, slot: PictureSlot) -> Document:
    picture = picture_in(document, slot)
    return _with_notes(_showing(document, picture) if picture else document, writing=slot)


def _showing(document: Document, picture: LessonStep) -> Document:
    after = take_step(document, picture)
    if picture.data is None:
        return after
    return replace(after, test=picture.test, exercise=picture.exercise)  # those of another step must not stay


def add_step(document: Document, picture: LessonStep, at: int) -> Document:
    """`picture` is of the document."""
    steps = list(document.steps)
    steps.insert(at, LessonStep("", start=picture))
    return _with_notes(document, steps=tuple(steps), writing=PictureSlot(at))


def remove_step(document: Document, at: int) -> Document:
    """The lesson goes with its only step."""
    steps = list(document.steps)
    del steps[at]
    if not steps:
        return replace(document, notes=None)
    slot = first_slot(steps, min(at, len(steps) - 1))
    return show_slot(_with_notes(document, steps=tuple(steps)), slot)


def move_step(document: Document, at: int, to: int) -> Document:
    steps = list(document.steps)
    steps.insert(to, steps.pop(at))
    return show_slot(_with_notes(document, steps=tuple(steps)), first_slot(steps, to))


def set_picture(document: Document, slot: PictureSlot, picture: LessonStep | None) -> Document:
    """Gives a step this picture of the document, or takes one away."""
    after = keep_picture(document, slot, picture)
    return show_slot(after, slot if picture else first_slot(after.steps, slot.step))


def change_step(document: Document, at: int, **changes: Any) -> Document:
    return _with_step(document, at, replace(document.steps[at], **changes))


def change_lesson(document: Document, **changes: Any) -> Document:
    after = _with_notes(document, **changes)
    return document if after.notes == document.notes else after


def prediction_of(question: str, choices: Sequence[str], right: int) -> Prediction | None:
    """As it was typed, even half finished, but without the blank choices at its end."""
    filled = [at for at, choice in enumerate(choices) if choice]
    if not (question or filled):
        return None
    count = max(FEWEST_CHOICES, right + 1, *(at + 1 for at in filled))
    return Prediction(question, tuple(choices[:count]), right)


def is_complete(prediction: Prediction) -> bool:
    filled = [choice for choice in prediction.choices if choice.strip()]
    return len(filled) >= FEWEST_CHOICES and prediction.choices[prediction.right] in filled


def _with_step(document: Document, at: int, step: LessonStep) -> Document:
    steps = list(document.steps)
    steps[at] = step
    return change_lesson(document, steps=tuple(steps))


def _with_notes(document: Document, **changes: Any) -> Document:
    assert document.notes is not None
    return replace(document, notes=replace(document.notes, **changes))

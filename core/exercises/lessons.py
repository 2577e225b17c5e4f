"""Taking a lesson's step, and telling when the student has taken it by hand."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import fields, replace
from typing import Any

from ..analysis.document import Document, Exercise, LessonStep, View
from ..analysis.edits.names import NameChange
from ..analysis.edits.settings import prior_shares, threshold
from ..data.dataset import Dataset
from ..data.words import words_of

NEAR_ENOUGH = 0.7  # of the way from a setting's start to where the step wants it


def take_step(document: Document, step: LessonStep) -> Document:
    """What a lesson's step asks for."""
    spec = step.spec or document.spec
    if spec.notation != document.spec.notation:  # that is the reader's choice
        spec = spec.changed(notation=document.spec.notation)
    after = replace(document, spec=spec)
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
    for other in _states(document):
        if other.test is not None and other.test.blocks == document.test.blocks:
            return None
    change = NameChange.between(document.dataset, data)
    return change.test(document.test) if change.keeps_every_name else None


def _exercise_after(document: Document, step: LessonStep, data: Dataset) -> Exercise | None:
    """The step's exercise. One that the user made apart from any step stays, if it suits the step's data."""
    exercise = document.exercise
    if exercise is None:
        return step.exercise
    if step.exercise is not None:
        same_model = step.spec == document.spec and document.has_same_model(document.holding(data, step.problem))
        if same_model and step.exercise.asked == exercise.asked:
            return exercise  # with the answers given so far
        return step.exercise
    for other in _states(document):
        if other.exercise and other.exercise.asked == exercise.asked:
            return None
    change = NameChange.between(document.dataset, data)
    return change.exercise(exercise) if change.keeps_every_name else None


def _states(document: Document) -> list[LessonStep]:
    """What each of its steps begins with, and what it ends with."""
    return [state for step in document.steps for state in (step.start, step) if state]


def before_step(document: Document, view: View, at: int) -> tuple[Document, View] | None:
    """What a step begins with: its own start, or else what the earlier steps left. None if nothing says."""
    earlier = [state for step in document.steps[:at] for state in (step.start, step)]
    states = [state for state in (*earlier, document.steps[at].start) if state and state.sets_up]
    if not states:
        return None
    for state in states:
        document = take_step(document, state)
        view = state.view or view
    return document, view


def keeps_notices_back(document: Document, view: View) -> bool:
    """Whether a question about the lesson's own data is still to come, which a notice about the fit might answer."""
    if not any(step.prediction for step in document.steps[view.step :]):
        return False
    return any(state.data is document.dataset for state in _states(document))


def is_done(step: LessonStep, document: Document, view: View, in_sight: Collection[str]) -> bool:
    """Whether all that a guided step changes has been changed, or nearly. `in_sight` names the tab on show."""
    start = step.start
    if start is None or not step.sets_up or not (start.view and step.view):
        return False
    before = take_step(document, start)
    after = take_step(before, step)
    checks = []
    for name in {*before.spec.given, *after.spec.given} - {"fixed"}:
        if _differs(name, before.spec.effective, after.spec.effective):
            checks.append(_has_setting(name, before, document, after))
    for field in fields(View):
        if _differs(field.name, start.view, step.view):
            checks.append(_has_view(field.name, start.view, view, step.view))
    if after.dataset is not before.dataset:
        checks.append(_has_rows(before, document, after))
    if checks:
        return all(checks)
    tab = (step.panel or "").partition(":")[0]
    return tab in in_sight


def _differs(name: str, before: object, after: object) -> bool:
    return getattr(before, name) != getattr(after, name)


def _has_setting(name: str, before: Document, now: Document, after: Document) -> bool:
    was = _setting(name, before)
    is_now = _setting(name, now)
    wanted = _setting(name, after)
    if name == "features":
        return set(is_now or now.dataset.names) == set(wanted or now.dataset.names)
    if name in ("by_hand", "reject"):  # any value will do
        return is_now != was and bool(is_now) == bool(wanted)
    if wanted != was and all(isinstance(value, float) for value in (was, is_now, wanted)):
        return (is_now - was) / (wanted - was) >= NEAR_ENOUGH
    if isinstance(wanted, tuple):
        return set(is_now) == set(wanted)
    return is_now == wanted


def _setting(name: str, document: Document) -> Any:
    """Its value; or, for one that is several numbers, the number that its slider shows."""
    if name == "priors":
        return next(iter(prior_shares(document).values()))
    if name == "costs":
        first, second = (*document.dataset.class_names, "")[:2]
        return threshold(document.spec, first, second)
    if name == "thresholds":
        return sum(document.spec.thresholds.values())
    return getattr(document.spec.effective, name)


def _has_view(name: str, before: View, now: View, after: View) -> bool:
    was = getattr(before, name)
    is_now = getattr(now, name)
    wanted = getattr(after, name)
    if name in ("hidden", "overlays", "side_by_side"):
        return all((item in is_now) == (item in wanted) for item in set(was) ^ set(wanted))
    if name == "probe" and wanted:
        is_typed = all(isinstance(value, float) and value.is_integer() for value in wanted.values())
        if not is_typed:  # it is a click on the canvas, and any place will do
            return set(is_now or ()) == set(wanted)
    if name == "probe_texts":
        return all(set(words_of(text)) <= set(words_of(is_now.get(column, ""))) for column, text in wanted.items())
    if name == "sample_count":
        return bool(is_now) == bool(wanted)
    return is_now == wanted


def _has_rows(before: Document, now: Document, after: Document) -> bool:
    to_add = len(after.dataset) - len(before.dataset)
    if to_add:
        added = len(now.dataset) - len(before.dataset)
        return added / to_add >= NEAR_ENOUGH
    if after.dataset.class_names != before.dataset.class_names:
        return now.dataset.class_names == after.dataset.class_names
    return now.dataset is after.dataset

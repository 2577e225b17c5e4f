"""Writing a lesson."""

from dataclasses import replace
from pathlib import Path

import pytest

from core.analysis.document import Exercise, PictureSlot, Question, ReportForm, View
from core.analysis.edits.data import clear_points
from core.exercises import writing
from core.exercises.edits import check_exercise_is_kept
from core.files.saved.project import load_project
from tests.making import clouds, table

SAVED = Path(__file__).parents[2] / "saved"
WITH_NOTES = ("2/words.genclf", "2/inconsistent/renamed-class.genclf", "3/own-lesson.genclf")


def picture(document):
    return writing.picture_of(document, View(), "model")


def two_steps():
    document = table(*clouds(20, 2, 2))
    document = writing.begin_writing(document, picture(document), 0)
    document = replace(document, exercise=Exercise((Question("mean", document.dataset.class_names[0]),)))
    return writing.add_step(document, picture(document), 1)


def test_work_that_is_in_no_step_is_neither_replaced_by_editing_nor_left_out_of_the_file():
    work = clear_points(writing.end_writing(two_steps(), 0))
    assert writing.at_first_step(work, View())[0] is work
    editing = writing.begin_writing(work, picture(work), 0)
    assert editing.dataset is work.dataset is editing.steps[1].start.data and len(editing.steps) == 3


def test_a_step_without_a_picture_is_shown_in_the_one_before_it_and_its_own_work_is_saved():
    second = two_steps()
    editing = writing.set_picture(writing.add_step(second, picture(second), 2), PictureSlot(2), None)
    assert writing.end_writing(writing.show_slot(editing, PictureSlot(0)), 2).exercise == second.exercise
    work = clear_points(editing)
    assert writing.at_first_step(work, View())[0] is work


def test_questions_that_were_set_since_are_kept_when_their_statement_is_edited():
    work = writing.end_writing(two_steps(), 0)
    work = replace(work, exercise=work.steps[1].start.exercise)
    assert writing.end_writing(writing.begin_writing(work, picture(work), 0), 0).exercise == work.exercise


def test_an_exercise_stays_in_its_own_step():
    second = two_steps()
    first = writing.show_slot(second, writing.first_slot(second.steps, 0))
    check_exercise_is_kept(second, first)
    assert second.exercise and not first.exercise
    assert not writing.at_first_step(writing.end_writing(second, 1), View(step=1))[0].exercise


def test_a_lesson_is_saved_with_the_report_that_the_user_chose():
    chosen = ReportForm(short=True, sections=frozenset({"probe"}))
    assert writing.at_first_step(two_steps(), View(report=chosen))[1].report == chosen


@pytest.mark.parametrize("name", WITH_NOTES)
def test_going_through_saved_notes_in_the_editor_changes_no_step(name):
    document = load_project(SAVED / name).document
    editing = document
    for at in range(len(document.steps)):
        editing = writing.show_slot(editing, writing.first_slot(editing.steps, at))
    assert document.steps and writing.end_writing(editing, 0).notes == document.notes


def test_a_saved_lesson_has_its_question_and_opens_in_its_first_picture():
    project = load_project(SAVED / "3" / "own-lesson.genclf")
    first, second = project.document.steps
    assert project.view.step == 0 and project.document.dataset is first.start.data
    assert second.prediction.choices[second.prediction.right] == "It bends" and second.spec != second.start.spec

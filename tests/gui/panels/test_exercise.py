"""The Exercise tab, and what open questions hide."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from core.analysis.edits.settings import set_spec
from core.exercises.generate import generate
from core.files.project import Project
from core.files.saved.project import load_project

TABLE = "a,b,kind\n1,2,x\n2,1,x\n3,5,x\n6,7,y\n7,5,y\n9,9,y\n"


def make_an_exercise(user):
    user.choose("exercise:questions")
    user.find("Questions", user.dialog).item(0).setCheckState(Qt.CheckState.Checked)
    user.press("Start", user.dialog)


def tabs(user):
    panels = user.find("panels")
    return [panels.tabText(at) for at in range(panels.count()) if panels.isTabVisible(at)]


def answer(user, number, *entries):
    user.find(f"answer-{number}-1").setFocus()
    for at, text in enumerate(entries, 1):
        user.type(f"answer-{number}-{at}", text)
    user.press(f"check-{number}")
    return user.read(f"mark-{number}")


@pytest.fixture
def set_exercise(user):
    """Six points with w = (8, −4), and a question on w."""
    user.choose("panel:data")
    user.press("Add a row")
    user.type_keys("1\t1\t1\n2\t3\t1\n3\t2\t1\n0\t2\t2\n-1\t0\t2\n1\t4\t2\n\x1b")
    user.choose("exercise:questions")
    questions = user.find("Questions", user.dialog)
    (item,) = questions.findItems("Find w ", Qt.MatchFlag.MatchStartsWith)
    item.setCheckState(Qt.CheckState.Checked)
    user.press("Start", user.dialog)
    return user


def test_an_exercise_that_was_made_in_a_bundled_lesson_is_unsaved_work(user):
    user.window.open_file("lesson:sigmoid")
    make_an_exercise(user)
    user.choose("exercise:reveal")
    for _ in range(3):
        user.choose("step:forward")
    user.window.close()
    assert "unsaved work" in user.dialog.text()


def test_a_step_that_open_questions_refuse_is_not_taken(user):
    user.window.open_file("lesson:sigmoid")
    make_an_exercise(user)
    for _ in range(12):
        user.choose("step:forward")
    assert "questions are open" in user.session.message.message
    assert user.session.view.step < len(user.session.document.notes.steps) - 1
    assert user.session.modified


def test_an_exercise_that_leaves_out_columns_does_not_replace_its_project(opened_table, tmp_path):
    opened_table.session.apply("Choose", lambda document: set_spec(document, features=["a"]))
    assert opened_table.window.save_project(tmp_path / "work.genclf")
    make_an_exercise(opened_table)
    opened_table.choose("save")
    opened_table.name_file(tmp_path / "homework.genclf")
    assert load_project(tmp_path / "homework.genclf").document.dataset.names == ("a",)
    assert load_project(tmp_path / "work.genclf").document.dataset.names == ("a", "b")


def test_an_open_question_hides_what_would_answer_it_until_it_is_right(set_exercise):
    user = set_exercise
    assert "Model" not in tabs(user)
    assert np.ptp(user.colours([(-5, 0.5), (5, 0.5)]), axis=0).max() == 0
    assert not user.window.context.actions["export-parameters"].isEnabled()
    assert "opposite sign" in answer(user, 1, "-8", "4")
    assert "Right" in answer(user, 1, "8", "-4")
    assert "Model" in tabs(user)
    assert np.ptp(user.colours([(-5, 0.5), (5, 0.5)]), axis=0).max() > 20


def test_a_stray_click_does_not_change_the_problem(set_exercise):
    set_exercise.click(5, 5)
    assert len(set_exercise.dataset) == 6


def test_the_working_opens_up_to_the_questions_step_and_unfolds(user):
    user.choose("exercise:new")
    user.press("Start", user.dialog)
    user.press("working-3")
    before = user.read("working")
    assert ("The shared covariance" in before, "The weights w" in before) == (True, False)
    QTest.mouseClick(user.find("Why a weighted average"), Qt.MouseButton.LeftButton)
    assert "One Σ must now explain" in user.read("working")
    assert "One Σ must now explain" not in before


def start_an_exercise(user):
    user.choose("exercise:new")
    user.press("Start", user.dialog)


def test_a_new_exercise_asks_to_save_the_last_only_if_that_has_an_answer(user):
    start_an_exercise(user)
    start_an_exercise(user)
    assert user.dialog is None
    user.choose("exercise:reveal")
    start_an_exercise(user)
    assert user.dialog is None
    user.type("answer-1-1", "1/3")
    start_an_exercise(user)
    assert "unsaved work" in user.dialog.text()


def test_a_new_exercise_asks_to_save_the_last_if_its_classes_were_changed(user):
    start_an_exercise(user)
    user.choose("exercise:reveal")
    user.choose("add-class")
    start_an_exercise(user)
    assert "unsaved work" in user.dialog.text()


def test_an_answer_that_was_typed_but_not_checked_is_saved(set_exercise, tmp_path):
    set_exercise.type("answer-1-1", "1/3")
    set_exercise.choose("save")
    set_exercise.name_file(tmp_path / "week.genclf")
    assert load_project(tmp_path / "week.genclf").document.exercise.questions[0].answer == ("1/3", "")


def test_a_boundary_is_typed_as_one_equation_and_the_table_of_phi_is_given(user):
    user.session.load(Project(*generate("boundary", 3)))  # μ = (0, 0) and (3, 4), Σ = [[3, 2], [2, 2]], odds of 4
    user.choose("panel:exercise")
    assert "0.8413" in user.read("phi-table")
    user.type("answer-1-1", "x2 = x1/3 + 3/2 + ln(4)/3")
    user.press("check-1")
    assert user.session.document.exercise.questions[0].state == "right"

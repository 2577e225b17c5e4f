"""A lesson's card and steps."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QWidget

from core import Dataset
from core.content import formulas
from core.files import lessons
from core.files.lessons import lesson_titles
from tests.gui.driving import present
from tests.making import small


def noise_pictures():
    values = np.random.default_rng(0).random((120, 49))
    return replace(Dataset.from_arrays(values, np.arange(120) % 2), picture=(7, 7))


@pytest.fixture(autouse=True)
def no_typesetting(monkeypatch):
    """It is slow, and tests/core/files/test_lessons.py checks the formulas."""
    monkeypatch.setattr(formulas, "user_formula_svg", lambda *_arguments: None)


def shows(user, name, text):
    return "".join(text.split()) in "".join(user.read(name).split())


def test_each_step_of_a_lesson_is_done_with_one_click(user):
    """In Chinese, and with no question answered. The last test here answers them, in English."""
    user.choose("language:zh")
    for name in small(lesson_titles()):
        user.choose(f"lesson:{name}")
        assert user.session.document.notes.title == lesson_titles()[name]
        for step in user.session.document.notes.steps[:4]:
            assert shows(user, "lesson-text", step.text) and not step.text.isascii()
            user.press("lesson-do")
            assert step.spec in (None, user.session.document.spec) and not user.session.failed, step.task
            user.press("lesson-next")


def test_a_lesson_never_replaces_unsaved_work(drawn):
    drawn.choose("lesson:sharing")
    (other,) = (w for w in drawn.window._others if w.isVisible())
    assert len(drawn.dataset) == 10 and other.session.document.notes.title == "Sharing the covariance"
    assert "still open" in other.session.message.message


def test_a_lessons_own_window_leaves_the_first_in_sight_even_if_that_fills_the_screen(drawn):
    drawn.window.resize(drawn.window.size().expandedTo(drawn.window.screen().size()))
    drawn.choose("lesson:sharing")
    (other,) = (w for w in drawn.window._others if w.isVisible())
    assert drawn.window.geometry().contains(other.geometry())
    assert other.frameGeometry().top() > drawn.window.geometry().top()
    assert other.width() == drawn.window.width()


def test_a_lesson_asks_then_points_then_sees_the_step_done(user):
    user.choose("lesson:sharing")
    assert not user.find("shared").isVisible() and not user.find("panels").isVisible()
    user.press("lesson-next")
    assert (user.read("lesson-task"), user.read("lesson-outcome")) == ("", "")
    assert user.read("lesson-numbers") == ""
    user.press("lesson-choice-1")
    before = user.read("lesson-numbers").split()[-1]
    pointer, box = user.find("lesson-pointer"), user.find("shared")
    pointer.follow()
    assert pointer.isVisible() and pointer.geometry().contains(box.mapTo(user.window, box.rect().center()))
    user.press("shared")
    assert user.read("lesson-outcome").startswith("You were right.") and not pointer.isVisible()
    still_before, now = user.read("lesson-numbers").split()[-2:]
    assert still_before == before != now and now in user.read("Error on all future points")
    for button in ("next", "next", "next", "sequel"):
        user.press(f"lesson-{button}")
    assert user.session.document.notes.title == lesson_titles()["sigmoid"]


def test_presenting_keeps_the_tabs_hidden_and_a_clicker_gives_the_answer(user):
    user.choose("lesson:sharing")
    present(user)
    assert not user.find("panels").isVisible()
    user.press("lesson-next")
    assert user.find("B. It will fall").isVisible()
    user.choose("step:forward")
    assert user.read("lesson-outcome").startswith("The answer is “It will fall”.")


def test_paging_through_a_saved_lesson_leaves_it_saved(user, tmp_path):
    user.choose("lesson:numbering")
    assert user.window.save_project(tmp_path / "mine.genclf")
    for button in ("next", "do", "next", "do"):
        user.press(f"lesson-{button}")
    assert not user.session.modified
    user.click(0, 0)
    user.press("lesson-back")
    assert user.session.modified


def test_no_notice_speaks_until_the_lessons_last_question_is_past(user):
    user.choose("lesson:counting")
    for _step in range(3):
        assert user.session.analysis.notices and "count of 0" not in user.read("notices")
        user.press("lesson-next")
    assert "count of 0" in user.read("notices")


def test_going_back_restores_the_steps_own_data(user):
    user.choose("lesson:numbering")
    for button in ("next", "do", "next", "do", "back"):
        user.press(f"lesson-{button}")
    assert (user.dataset.class_names, user.model.name) == (("A", "B", "C"), "Coded regression")
    assert not user.session.modified


@pytest.mark.parametrize("name", lesson_titles())
def test_every_control_that_a_lesson_names_is_in_sight(user, name, monkeypatch):
    monkeypatch.setattr(lessons, "_example_rows", lambda *_names: noise_pictures())  # quicker than the digits
    user.choose(f"lesson:{name}")
    assert shows(user, "lesson-text", user.session.document.notes.steps[0].text)
    for step in user.session.document.notes.steps[1:]:
        user.press("lesson-next")
        assert shows(user, "lesson-text", step.text)
        if step.prediction:
            user.press("lesson-choice-0")
        pointer = user.window.findChild(QWidget, "lesson-pointer")
        pointer.follow()
        assert (pointer.isVisible(), user.read("lesson-outcome")) == (bool(step.pointer), ""), step.task
        if step.sets_up:
            user.press("lesson-do")
            assert shows(user, "lesson-outcome", step.outcome)
            assert step.spec in (None, user.session.document.spec) and not user.session.failed

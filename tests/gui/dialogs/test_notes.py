"""A project's notes."""

import pytest
from PySide6.QtTest import QTest

from core.files.saved.project import load_project
from genclf_gui.main_window import MainWindow
from tests.gui.driving import Key, User


def test_a_lecturers_notes_travel_in_the_project(drawn, tmp_path):
    drawn.choose("notes")
    drawn.find("Text of the step", dialog := drawn.dialog).setPlainText("<b>Start here")
    drawn.press("“Do it” brings back the points, model, view and tab that are open now", dialog)
    drawn.press("OK", dialog)
    drawn.choose("clear")
    drawn.window.save_project(tmp_path / "lesson.genclf")
    student = User(MainWindow())
    student.window.open_file(tmp_path / "lesson.genclf")
    student.press("lesson-do")
    assert (student.read("lesson-text"), len(student.dataset)) == ("<b>Start here", 10)


@pytest.mark.parametrize(("answer", "kept"), [("Keep them", True), ("Discard", False)])
def test_escape_asks_before_typed_notes_are_lost(user, answer, kept):
    user.choose("notes")
    user.find("Text of the step", dialog := user.dialog).setPlainText("Start here")
    QTest.keyClick(dialog, Key.Key_Escape)
    user.press(answer, user.dialog)
    assert (user.dialog, user.session.document.notes is not None) == (None, kept)


def test_notes_show_markdown_and_formulas_and_keep_them_when_saved(user, tmp_path):
    user.choose("notes")
    user.find("Text of the step", user.dialog).setPlainText("Find **w** for $x^2$. <img src='a.png'>")
    user.dialog.confirm.click()
    assert user.read("lesson-text") == "Find w for \ufffc. <img src='a.png'>"  # U+FFFC stands for an image
    assert user.window.save_project(tmp_path / "notes.genclf")
    assert load_project(tmp_path / "notes.genclf").document.notes.markdown

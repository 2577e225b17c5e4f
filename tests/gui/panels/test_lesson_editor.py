"""Writing a lesson beside the canvas."""

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from core.analysis.document import Prediction
from core.analysis.edits.data import rename_class
from core.files.saved.project import load_project
from tests.gui.driving import Button, Held, Key


def write_steps(user, count):
    """Step n has n points more than the drawing had."""
    user.choose("notes")
    for number in range(1, count + 1):
        if number > 1:
            user.press("lesson-add")
        user.click(number, 8)
        user.start_typing("Text of the step", f"Step {number}")


def steps(document):
    return [(step.text, len(step.start.data)) for step in document.steps]


def test_steps_are_saved_in_order_with_their_pictures_and_open_at_the_first(drawn, tmp_path):
    write_steps(drawn, 3)
    drawn.choose("panel:data")
    drawn.session.apply("Rename", lambda document: rename_class(document, 0, "cats"))
    assert drawn.window.save_project(tmp_path / "lesson.genclf") and not drawn.session.modified
    assert drawn.window.open_file(tmp_path / "lesson.genclf")
    assert steps(drawn.session.document) == [("Step 1", 11), ("Step 2", 12), ("Step 3", 13)]
    assert (drawn.read("lesson-text"), len(drawn.dataset)) == ("Step 1", 11)
    drawn.press("lesson-next")
    drawn.press("lesson-next")
    assert (len(drawn.dataset), drawn.dataset.class_names[0]) == (13, "cats") and drawn.find("rows").isVisible()


def test_a_step_is_moved_with_its_picture_and_undo_returns_to_where_an_edit_was_made(drawn):
    write_steps(drawn, 3)
    drawn.choose("zoom-in")
    zoomed = drawn.session.view.bounds
    strip = drawn.find("lesson-steps")
    QTest.keyClick(strip, Key.Key_Left, Held.ControlModifier)
    assert steps(drawn.session.document) == [("Step 1", 11), ("Step 3", 13), ("Step 2", 12)]
    first, _second, last = (strip.visualItemRect(strip.item(at)).center() for at in range(3))
    QTest.mousePress(strip.viewport(), Button.LeftButton, Held.NoModifier, first)
    assert (len(drawn.dataset), drawn.session.view.bounds) == (11, None)
    QTest.mouseMove(strip.viewport(), last + QPoint(5, 0))
    QTest.mouseRelease(strip.viewport(), Button.LeftButton, Held.NoModifier, last)
    assert [text for text, _rows in steps(drawn.session.document)] == ["Step 3", "Step 2", "Step 1"]
    drawn.press("lesson-remove")
    for _edit in ("removal", "drag", "choice", "key"):
        drawn.choose("undo")
    assert steps(drawn.session.document) == [("Step 1", 11), ("Step 2", 12), ("Step 3", 13)]
    assert (len(drawn.dataset), drawn.session.view.bounds) == (13, zoomed) and "step 3" in drawn.read("lesson-picture")
    field = drawn.find("Text of the step")
    QTest.keyClicks(field, " and more")
    QTest.keyClick(field, Key.Key_Z, Held.ControlModifier)
    assert field.toPlainText() == "Step 3"


def test_a_question_and_a_task_are_previewed_as_students_see_them(drawn, tmp_path):
    drawn.choose("notes")
    drawn.find("Text of the step").setPlainText("Find **w** for $x^2$. <img src='a.png'>")
    pages = drawn.find("lesson-pages")
    pages.setCurrentIndex(1)
    drawn.start_typing("Choice 1", "It bends")
    assert drawn.window.save_project(tmp_path / "half.genclf")  # though the question is not finished
    drawn.start_typing("Choice 2", "It stays")
    drawn.press("Choice 2 is right")
    pages.setCurrentIndex(2)
    drawn.press("“Do it” leads to a second picture")
    drawn.click(0, 8)
    drawn.press("lesson-preview")
    assert drawn.session.document.steps[0].prediction == Prediction("", ("It bends", "It stays"), 1)
    assert drawn.read("lesson-text") == "Find w for \ufffc. <img src='a.png'>"  # U+FFFC stands for an image
    assert len(drawn.dataset) == 10
    drawn.press("lesson-choice-1")
    drawn.press("lesson-do")
    assert len(drawn.dataset) == 11
    drawn.click(1, 8)
    drawn.press("lesson-edit")
    assert (len(drawn.dataset), len(drawn.session.document.steps)) == (10, 1)
    assert load_project(tmp_path / "half.genclf").document.steps[0].prediction.choices == ("It bends", "")

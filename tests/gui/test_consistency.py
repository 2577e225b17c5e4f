"""What the window shows is of the work that is open, and no click changes or loses that work unasked."""

import stat
import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from core.analysis.document import FigureStyle
from core.analysis.edits.data import rename_class
from core.analysis.edits.settings import set_spec
from core.files.saved.project import load_project
from genclf_gui.main_window import MainWindow
from tests.gui.driving import Key, User
from tests.making import written

TABLE = "a,b,kind\n1,2,x\n2,1,x\n3,5,x\n6,7,y\n7,5,y\n9,9,y\n"


@pytest.fixture
def table(user, tmp_path):
    assert user.window.open_file(written(tmp_path / "t.csv", TABLE))
    user.wait()
    return user


def tool(user):
    return user.find("canvas").tool.name


def priors(user):
    return [item.text(2) for item in user.find("classes").rows]


def is_veiled(widget):
    return widget.findChild(QWidget, "veil").isVisible()


def make_an_exercise(user):
    user.choose("exercise:questions")
    user.find("Questions", user.dialog).item(0).setCheckState(Qt.CheckState.Checked)
    user.press("Start", user.dialog)


# Tools


def test_a_click_on_a_table_probes_it_and_adds_no_row(table):
    table.click(5, 3)
    assert len(table.dataset) == 6
    assert table.session.view.probe == pytest.approx({"a": 5, "b": 3}, abs=0.1)
    assert not table.session.modified


def test_a_table_takes_points_once_that_tool_is_chosen_but_the_next_table_does_not(table, tmp_path):
    table.key(Key.Key_P)
    table.click(5, 3)
    table.click(5, 4)
    assert len(table.dataset) == 8
    assert table.window.open_file(tmp_path / "t.csv")
    assert tool(table) == "probe"


def test_a_new_drawing_starts_with_the_point_tool(user):
    user.key(Key.Key_R)
    user.choose("new")
    user.click(1, 1)
    assert len(user.dataset) == 1


# Old numbers


def test_a_new_drawing_has_none_of_the_last_tables_priors(table):
    assert priors(table) == ["0.50", "0.50"]
    table.choose("new")
    assert priors(table) == ["", ""]


def test_a_fit_that_is_refused_leaves_no_priors_or_errors(table):
    def unfittable(document):
        return set_spec(rename_class(document, 0, "z"), transform={"a": "log"}, model="naive-bayes", bins={"c": 2})

    table.session.apply("Edit", unfittable)
    table.wait()
    assert table.model is None
    assert priors(table) == ["", ""]
    assert table.read("summary") == "6 points"


def test_the_true_error_and_the_working_are_faded_until_they_are_of_the_new_model(user):
    user.choose("new-problem")
    for tab, name in (("model", "true-error"), ("working", "working")):
        user.choose(f"panel:{tab}")
        results = user.find(name)
        assert not is_veiled(results)
        user.window.context.actions["add-class"].trigger()
        assert is_veiled(results)
        user.wait()
        assert not is_veiled(results)


# Lost work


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


def test_an_exercise_that_leaves_out_columns_does_not_replace_its_project(table, tmp_path):
    table.session.apply("Choose", lambda document: set_spec(document, features=["a"]))
    assert table.window.save_project(tmp_path / "work.genclf")
    make_an_exercise(table)
    table.choose("save")
    table.name_file(tmp_path / "homework.genclf")
    assert load_project(tmp_path / "homework.genclf").document.dataset.names == ("a",)
    assert load_project(tmp_path / "work.genclf").document.dataset.names == ("a", "b")


def test_a_figures_caption_reaches_the_crash_copy(drawn, home, qtbot):
    def captions():
        return [load_project(path).view.figure.caption for path in home.glob("unsaved/*.genclf")]

    qtbot.waitUntil(lambda: captions() == [None])
    drawn.session.set_view(figure=replace(FigureStyle(), caption="Ten points"))
    qtbot.waitUntil(lambda: captions() == ["Ten points"])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_only_its_owner_can_read_the_crash_copy(user, home, qtbot):
    folder = home / "unsaved"
    folder.mkdir(parents=True)
    folder.chmod(0o755)
    user.click(1, 1)
    qtbot.waitUntil(lambda: any(folder.glob("*.digest")))
    files = [path for path in folder.iterdir() if path.suffix != ".lock"]
    assert [stat.S_IMODE(path.stat().st_mode) for path in files] == [0o600] * 3
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700


def test_a_dialog_can_be_confirmed_after_another_window_changes_the_theme(drawn):
    other = User(MainWindow())
    drawn.choose("exercise:questions")
    other.choose("theme:dark")
    drawn.find("Questions", drawn.dialog).item(0).setCheckState(Qt.CheckState.Checked)
    drawn.press("Start", drawn.dialog)
    assert drawn.session.document.exercise is not None
    assert drawn.window.context.theme == other.window.context.theme


def test_the_probe_of_a_row_goes_when_that_row_is_deleted(table):
    table.click(3, 5)
    assert table.session.view.probe == {"a": 3, "b": 5}
    table.key(Key.Key_E)
    table.click(3, 5)
    assert len(table.dataset) == 5
    assert table.session.view.probe is None

"""No file is replaced unasked, what is typed counts, Cancel cancels, and a crash loses nothing."""

import json
import os
import shutil
import sys
from dataclasses import replace
from threading import Event

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox, QWidget

from core.analysis.edits.settings import set_spec
from core.files.saved.project import load_project
from core.notices import Refusal
from genclf_gui.main_window import MainWindow
from genclf_gui.session import fitter
from tests.gui.driving import Held, Key, User
from tests.making import written

TABLE = "a,b,kind\n1,2,x\n2,1,x\n3,5,x\n6,7,y\n7,5,y\n9,9,y\n"
X2 = 5  # the Data tab's column for a drawing's second feature


def rows_in(path):
    return len(load_project(path).document.dataset)


@pytest.fixture
def project(drawn, tmp_path):
    path = tmp_path / "work.genclf"
    assert drawn.window.save_project(path)
    return path


@pytest.fixture
def slow(drawn, monkeypatch):
    """Every fit runs on a worker thread, as it does on large data."""
    monkeypatch.setattr(fitter, "scene_is_quick", lambda *_given, **_named: False)
    return drawn


# No file is replaced unasked


def test_the_later_of_two_windows_asks_before_it_replaces_the_project(drawn, project):
    other = User(MainWindow())
    other.window.open_file(project)
    other.click(1, 1)
    other.choose("save")
    assert not drawn.window.save_project(project)
    drawn.choose("save")
    assert "has changed" in drawn.dialog.text()
    drawn.press("Cancel", drawn.dialog)
    assert rows_in(project) == 11
    drawn.choose("save")
    drawn.press("Replace", drawn.dialog)
    assert rows_in(project) == 10
    assert drawn.window.save_project(project)


def test_a_script_replaces_any_other_file_and_a_project_that_was_only_touched(drawn, project, tmp_path):
    os.utime(project, (0, 0))
    assert drawn.window.save_project(project)
    assert drawn.window.save_project(written(tmp_path / "other.genclf", "old"))
    assert drawn.window.export_parameters(written(tmp_path / "other.json", "old"))


@pytest.mark.parametrize(
    ("typed", "kind", "name", "start"),
    [
        ("bare", None, "bare.json", "{"),
        ("alpha0.5", ".tex", "alpha0.5.tex", "\\"),
        ("model.json", ".tex", "model.tex", "\\"),
        ("model.MD", None, "model.MD", "#"),
    ],
)
def test_an_export_gets_the_suffix_of_its_format(drawn, tmp_path, typed, kind, name, start):
    drawn.choose("export-parameters")
    drawn.name_file(tmp_path / typed, kind)
    assert (tmp_path / name).read_text("utf-8").startswith((start, "%"))


def test_the_question_about_replacing_is_on_the_final_name(drawn, tmp_path):
    path = written(tmp_path / "model.csv", "old")
    drawn.choose("export-parameters")
    drawn.name_file(tmp_path / "model", ".csv")
    assert "model.csv" in drawn.dialog.text()
    drawn.press("Choose another name…", drawn.dialog)
    assert path.read_text() == "old"
    drawn.name_file(path)
    drawn.press("Replace", drawn.dialog)
    assert path.read_bytes() != b"old"


def test_the_open_table_is_never_replaced_under_any_name(user, tmp_path):
    table = written(tmp_path / "survey.csv", TABLE)
    os.link(table, tmp_path / "alias.csv")
    user.window.open_file(table)
    assert not user.window.save_project(table)
    assert user.window.save_project(tmp_path / "survey.genclf")
    assert not user.window.export_parameters(tmp_path / "alias.csv")
    user.choose("export-parameters")
    user.name_file(tmp_path / "survey", ".csv")
    assert "also the input" in user.dialog.text()
    assert table.read_text() == TABLE


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege on Windows")
@pytest.mark.parametrize("name", ["loop.csv", "n" * 300 + ".csv"], ids=len)
def test_a_looping_link_or_an_overlong_name_gets_a_message(drawn, tmp_path, name):
    (tmp_path / "loop.csv").symlink_to("loop.csv")
    assert not drawn.window.open_file(tmp_path / name)
    assert "cannot be read" in drawn.read("notices")
    for write in (drawn.window.save_project, drawn.window.export_parameters):
        assert not write(tmp_path / name)
        assert "cannot be written" in drawn.read("notices")


# What is typed counts


def test_ctrl_s_saves_the_cell_that_is_being_typed(drawn, project):
    drawn.start_typing_in_cell(0, X2, "7.5")
    QTest.keyClick(QApplication.focusWidget(), Key.Key_S, Held.ControlModifier)
    drawn.wait()
    assert load_project(project).document.dataset.values[0, 1] == 7.5
    assert not drawn.window.isWindowModified()


def test_a_refused_value_is_not_called_saved(drawn, project):
    drawn.click(1, 1)
    drawn.start_typing_in_cell(0, X2, "7.5e")
    drawn.choose("save")
    assert drawn.session.failed
    assert "Saved" not in drawn.read("notices")
    assert rows_in(project) == 10


def test_half_typed_fields_count_in_a_script(drawn, project):
    drawn.choose("panel:probe")
    drawn.start_typing("x1", "2.5")
    assert drawn.window.save_project(project)
    assert load_project(project).view.probe == {"x1": 2.5}
    drawn.choose("panel:evaluate")
    drawn.start_typing("Folds", "3")
    assert drawn.window.save_project(project)
    assert load_project(project).view.scheme.folds == 3


def test_a_half_typed_cell_counts_in_an_export(drawn, tmp_path):
    drawn.start_typing_in_cell(0, X2, "7.125")
    drawn.choose("export-points")
    drawn.name_file(tmp_path / "points")
    assert "7.125" in (tmp_path / "points.csv").read_text("utf-8")


@pytest.mark.parametrize("action", ["new", "close", "example:iris"])
def test_a_half_typed_cell_is_unsaved_work(drawn, project, action):
    drawn.start_typing_in_cell(0, X2, "7.5")
    drawn.choose(action)
    assert isinstance(drawn.dialog, QMessageBox)


# Cancel cancels


@pytest.fixture
def held_export(drawn, tmp_path, monkeypatch):
    """An export over an old file, held just before it would replace that. Gives the file, and what lets it go on."""
    reached, release = Event(), Event()
    path = written(tmp_path / "model.json", "old")
    exporting = drawn.window._exporting
    monkeypatch.setattr(os, "fsync", lambda _file: (reached.set(), release.wait(20)))
    exporting.write(exporting.parameters(), path, drawn.session.show_refusal)
    exporting.worker._advance()  # its thread starts
    assert reached.wait(20)

    def go_on():
        release.set()
        exporting.worker._thread.join()

    yield path, go_on
    release.set()


def test_a_cancelled_export_leaves_the_old_file(drawn, held_export):
    path, go_on = held_export
    drawn.window._exporting.worker.cancel()
    go_on()
    assert "Cancelled" in drawn.read("notices")
    assert path.read_text() == "old"


def test_an_export_that_has_replaced_its_file_is_not_called_cancelled(drawn, held_export):
    _path, go_on = held_export
    go_on()
    drawn.window._exporting.worker.cancel()
    assert "Exported" in drawn.read("notices")


def test_closing_during_an_export_returns_at_once_and_closes_when_it_is_written(drawn, held_export):
    path, go_on = held_export
    drawn.session.set_saved(True)
    drawn.window.close()
    assert path.read_text() == "old"
    go_on()
    drawn.wait()
    assert not drawn.window.isVisible()
    assert "linear" in json.loads(path.read_text("utf-8"))


def test_after_a_cancel_compare_shows_nothing_of_the_previous_file(drawn):
    drawn.choose("panel:compare")
    thumbnail = drawn.find("gallery:LDA")
    assert "wrong" in thumbnail.facts
    drawn.window.open_file("example:iris")
    drawn.window._workspace.panels.current._worker.cancel()
    drawn.wait()
    assert thumbnail.facts == ""


# Slow fits


def test_a_setting_that_a_slow_fit_refuses_leaves_the_history_as_it_was(slow, project, monkeypatch):
    analyse = fitter.analyse

    def refusing_qda(document):
        if document.spec.shared is not False:
            return analyse(document)
        return replace(analyse(document), model=None, failure=Refusal("singular", "No fit.").notice)

    monkeypatch.setattr(fitter, "analyse", refusing_qda)
    slow.click(1, 1)
    slow.choose("undo")
    slow.session.apply("QDA", lambda document: set_spec(document, shared=False))
    saved = project.read_bytes()
    slow.window.context.actions["save"].trigger()
    assert "No fit." in slow.read("notices")
    assert project.read_bytes() == saved
    assert not slow.window.isWindowModified()
    slow.choose("redo")
    assert (len(slow.dataset), slow.model.name) == (11, "LDA")
    assert not slow.session.history.canRedo()


def test_slow_settings_are_each_one_step_of_undo(slow):
    slow.session.apply("QDA", lambda document: set_spec(document, shared=False))
    slow.session.apply("Priors", lambda document: set_spec(document, priors={"1": 0.25, "2": 0.75}))
    slow.wait()
    slow.choose("undo")
    assert (slow.model.name, slow.model.bayes.priors.tolist()) == ("QDA", [0.5, 0.5])
    slow.choose("undo")
    assert slow.model.name == "LDA"


@pytest.mark.parametrize("tab", ["model", "working", "compare"])
def test_a_tab_that_is_copied_during_a_fit_is_of_the_current_model(slow, tab):
    def copied():
        slow.choose("copy-latex")
        return QGuiApplication.clipboard().text()

    slow.choose(f"panel:{tab}")
    before = copied()
    slow.click(8, 8)
    assert slow.session.pending
    assert before != copied() == copied()


# Recovery


def crash(user, home, qtbot, lock=None):
    """Leaves the window's copy as a crash would, and closes the window."""
    qtbot.waitUntil(lambda: bool(list(home.glob("unsaved/*.digest"))))
    for path in list(home.glob("unsaved/*")):
        if path.suffix != ".lock":
            shutil.copy(path, path.with_stem("crashed"))
    if lock is not None:
        written(home / "unsaved" / "crashed.lock", lock)
    user.session.set_saved(True)
    user.window.close()


@pytest.mark.parametrize("lock", ["", "4242\ngenclf\nanother-host\n0123\n4567\n"])
def test_a_copy_is_offered_whatever_its_dead_lock_holds(drawn, home, qtbot, lock):
    crash(drawn, home, qtbot, lock)
    user = User(MainWindow())
    user.press("Recover it")
    assert len(user.dataset) == 10


def test_work_from_a_table_is_recovered_under_its_name_and_is_not_saved_over_it(user, home, qtbot, tmp_path):
    user.window.open_file(written(tmp_path / "survey.csv", TABLE))
    user.press("shared")
    crash(user, home, qtbot)
    drafts = [written(folder / ".0123456789ab.genclf-draft", "half") for folder in (tmp_path, home / "unsaved")]
    again = User(MainWindow())
    assert not any(draft.exists() for draft in drafts)
    assert "survey.csv" in again.window.findChild(QWidget, "recovery").findChild(QLabel).text()
    again.press("Recover it")
    assert again.window.windowTitle().startswith("survey.csv")
    again.choose("save")
    again.name_file(tmp_path / "survey")
    assert (tmp_path / "survey.csv").read_text() == TABLE


@pytest.mark.parametrize("since", ["nothing", "a newer save", "the digest is missing"])
def test_recovered_work_replaces_its_project_only_if_that_is_known_to_be_unchanged(drawn, project, home, qtbot, since):
    drawn.click(1, 1)
    crash(drawn, home, qtbot)
    user = User(MainWindow())
    if since == "a newer save":
        assert user.window.save_project(project)
    if since == "the digest is missing":
        (home / "unsaved" / "crashed.digest").unlink()
    user.press("Recover it")
    user.choose("save")
    assert (rows_in(project) == 11) == (user.dialog is None) == (since == "nothing")

"""Opening and saving. No file is replaced unasked."""

import os
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QStandardPaths
from PySide6.QtGui import QGuiApplication

from core.resources import RESOURCES
from genclf_gui.main_window import MainWindow
from tests.gui.driving import User, csv_rows, rows_in_project
from tests.making import written

TABLE = "a,b,kind\n1,2,x\n2,1,x\n3,5,x\n6,7,y\n7,5,y\n9,9,y\n"
PENGUINS = RESOURCES / "examples" / "penguins.csv"


def test_the_later_of_two_windows_asks_before_it_replaces_the_project(drawn, project):
    other = User(MainWindow())
    other.window.open_file(project)
    other.click(1, 1)
    other.choose("save")
    assert not drawn.window.save_project(project)
    drawn.choose("save")
    assert "has changed" in drawn.dialog.text()
    drawn.press("Cancel", drawn.dialog)
    assert rows_in_project(project) == 11
    drawn.choose("save")
    drawn.press("Replace", drawn.dialog)
    assert rows_in_project(project) == 10
    assert drawn.window.save_project(project)


def test_a_script_replaces_any_other_file_and_a_project_that_was_only_touched(drawn, project, tmp_path):
    os.utime(project, (0, 0))
    assert drawn.window.save_project(project)
    assert drawn.window.save_project(written(tmp_path / "other.genclf", "old"))
    assert drawn.window.export_parameters(written(tmp_path / "other.json", "old"))


def test_the_open_table_is_never_replaced_under_any_name(user, tmp_path):
    table = written(tmp_path / "survey.csv", TABLE)
    os.link(table, tmp_path / "alias.csv")
    user.window.open_file(table)
    assert not user.window.save_project(table)
    assert user.window.save_project(tmp_path / "survey.genclf")
    assert not user.window.export_parameters(tmp_path / "alias.csv")
    user.export(tmp_path / "survey", "export-parameters", ".csv")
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


def test_a_saved_project_reopens_with_its_points_settings_and_view(drawn, tmp_path):
    drawn.press("shared")
    drawn.wheel(1, 1, 3)
    drawn.choose("save")
    drawn.name_file(tmp_path / "work")
    assert not drawn.window.isWindowModified()
    again = User(MainWindow())
    again.choose("open")
    again.name_file(tmp_path / "work.genclf")
    assert (again.read("linear-form"), again.pixel(3, 3)) == (drawn.read("linear-form"), drawn.pixel(3, 3))


def test_closing_with_unsaved_work_asks_first(drawn, tmp_path):
    drawn.window.close()
    drawn.press("Cancel", drawn.dialog)
    assert drawn.window.isVisible()
    drawn.window.close()
    drawn.press("Save", drawn.dialog)
    drawn.name_file(tmp_path / "work.genclf")
    assert not drawn.window.isVisible() and (tmp_path / "work.genclf").exists()


def test_a_failed_open_or_save_says_so_and_leaves_the_work(drawn, tmp_path):
    assert not drawn.window.open_file(written(tmp_path / "bad.genclf", "PK nonsense"))
    assert "damaged" in drawn.read("notices")
    assert not drawn.window.save_project(tmp_path / "absent" / "work.genclf")
    assert "cannot be written" in drawn.read("notices")
    assert len(drawn.dataset) == 10 and drawn.window.isWindowModified()


def test_penguins_go_from_file_to_a_chosen_model_to_predictions(user, tmp_path):
    user.choose("open")
    user.name_file(PENGUINS)
    user.press("Open", user.dialog)
    user.tick("features", "year")
    user.pick("model", "Coded regression")
    user.choose("panel:evaluate")
    assert "5-fold" in user.read("evaluation")
    user.find("findings").setCurrentIndex(1)
    best = user.find("adopt").text()
    user.press("adopt")
    assert (f"Use {user.model.name}", len(user.model.inputs)) == (best, 4)
    user.press("Export…")
    user.export(tmp_path / "ranking.csv")
    user.press("Predict a file")
    user.name_file(PENGUINS)
    user.press("Continue", user.dialog)
    user.export(tmp_path / "answers.csv")
    assert sum(row["species"] == row["predicted"] for row in csv_rows(tmp_path / "answers.csv")) > 335
    assert "Spherical QDA" in (tmp_path / "ranking.csv").read_text("utf-8")


def test_a_cancelled_import_leaves_the_work_as_it_was(drawn, tmp_path):
    path = written(tmp_path / "large.csv", "a,b,kind\n" + "1.25,2.5,x\n2.5,1.25,y\n" * 100_000)
    drawn.window.open_file(path)
    drawn.session.workers.busy[-1].cancel()
    drawn.wait()
    assert len(drawn.dataset) == 10 and "Cancelled" in drawn.read("notices")
    drawn.window.open_file(path)
    assert drawn.read("summary").startswith("200,000 points")


def test_what_was_pasted_or_made_counts_as_unsaved(user):
    QGuiApplication.clipboard().setText("a\tkind\n1\tx\n2\ty\n")
    user.choose("paste")
    user.press("Open", user.dialog)
    user.choose("lesson:sharing")
    assert len(user.dataset) == 2 and user.window.isWindowModified()


def test_a_slow_save_never_gives_its_path_to_the_next_project(drawn, tmp_path):
    drawn.window._files.write(tmp_path / "mine.genclf", drawn.session.show_refusal)
    drawn.choose("new")
    assert drawn.window._files.path is None and len(drawn.dataset) == 0
    assert drawn.window.open_file(tmp_path / "mine.genclf") and len(drawn.dataset) == 10


def test_saving_offers_documents_and_then_the_last_folder(drawn, tmp_path, monkeypatch):
    documents, other = tmp_path / "Documents", tmp_path / "other"
    for folder in (documents, other):
        folder.mkdir()
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _kind: str(documents))
    drawn.choose("export-parameters")
    drawn.press("Save as…", drawn.dialog)
    assert Path(drawn.dialog.directory().path()) == documents
    drawn.name_file(other / "model.json")
    drawn.choose("save")
    assert Path(drawn.dialog.directory().path()) == other
    drawn.dialog.reject()

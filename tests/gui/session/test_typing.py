"""What is still being typed counts in a save or an export."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from core.files.saved.project import load_project
from tests.gui.driving import Held, Key, rows_in_project

X2 = 5  # the Data tab's column for a drawing's second feature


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
    assert rows_in_project(project) == 10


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
    drawn.export(tmp_path / "points", "export-points")
    assert "7.125" in (tmp_path / "points.csv").read_text("utf-8")


@pytest.mark.parametrize("action", ["new", "close", "example:iris"])
def test_a_half_typed_cell_is_unsaved_work(drawn, project, action):
    drawn.start_typing_in_cell(0, X2, "7.5")
    drawn.choose(action)
    assert isinstance(drawn.dialog, QMessageBox)

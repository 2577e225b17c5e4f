import json

import pytest
from PySide6.QtWidgets import QMessageBox

from core.files.export import documents as pictures
from core.files.saved.model import load_model


@pytest.fixture
def iris(user):
    assert user.window.open_file("example:iris")
    user.wait()
    return user


def test_the_window_asks_before_it_writes_the_rows_of_kernels(iris, tmp_path):
    iris.pick("model", "Kernel density")
    path = tmp_path / "kernels.json"
    assert not iris.window.export_parameters(path)
    for answer, written in (("Cancel", False), ("Export with the rows", True)):
        iris.choose("export-parameters")
        iris.name_file(path)
        assert "training rows" in iris.dialog.text()
        assert iris.dialog.defaultButton().text() == "Cancel"
        iris.press(answer, iris.dialog)
        assert path.exists() == written
    assert load_model(path).holds_rows


def test_any_other_model_is_written_at_once_with_a_held_out_error(iris, tmp_path):
    iris.choose("export-parameters")
    iris.name_file(tmp_path / "m.json")
    assert not isinstance(iris.dialog, QMessageBox)
    assert json.loads((tmp_path / "m.json").read_text("utf-8"))["evaluation"]["cv"]["rows"] == 150


def test_a_report_whose_figures_cannot_be_written_replaces_nothing(iris, tmp_path):
    (tmp_path / "r.md").write_text("old")
    (tmp_path / pictures.FOLDER).write_text("a file, where the folder would be")
    assert not iris.window.export_parameters(tmp_path / "r.md")
    assert (tmp_path / "r.md").read_text() == "old"

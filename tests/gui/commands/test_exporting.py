"""Exports to files and to the clipboard. What the Export dialog shows is in dialogs/test_export.py."""

import json
import os
from pathlib import Path
from threading import Event

import pytest
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QMessageBox

from core.files.export import documents as pictures
from core.files.saved.model import load_model
from genclf_gui.dialogs.dialog import final_name
from tests.gui.driving import csv_rows
from tests.making import picture, written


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


@pytest.fixture
def iris(user):
    assert user.window.open_file("example:iris")
    user.wait()
    return user


@pytest.mark.parametrize(
    ("typed", "kind", "name", "start"),
    [
        ("bare", None, "bare.json", "{"),
        ("alpha0.5", ".py", "alpha0.5.py", '"""'),
        ("model.tex", ".csv", "model.tex", "\\"),
        ("model.MD", None, "model.MD", "#"),
    ],
)
def test_an_export_gets_the_suffix_of_its_format(drawn, tmp_path, typed, kind, name, start):
    drawn.export(tmp_path / typed, "export-parameters", kind)
    assert (tmp_path / name).read_text("utf-8").startswith((start, "%"))


def test_a_typed_suffix_is_never_followed_by_another(drawn, tmp_path):
    drawn.export(tmp_path / "report.png", "export-report", ".html")
    assert "must end in" in drawn.dialog.error_label.text()
    assert final_name(Path("report.docx"), ".tex", [".html", ".tex", ".docx"]) == Path("report.docx")
    assert not list(tmp_path.glob("report*"))


def test_the_question_about_replacing_is_on_the_final_name(drawn, tmp_path):
    path = written(tmp_path / "model.csv", "old")
    drawn.export(tmp_path / "model", "export-parameters", ".csv")
    assert "model.csv" in drawn.dialog.text()
    drawn.press("Choose another name…", drawn.dialog)
    assert path.read_text() == "old"
    drawn.name_file(path)
    drawn.press("Replace", drawn.dialog)
    assert path.read_bytes() != b"old"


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


def test_the_rows_of_kernels_are_written_only_when_a_box_is_ticked(iris, tmp_path):
    iris.pick("model", "Kernel density")
    path = tmp_path / "kernels.json"
    assert not iris.window.export_parameters(path)
    iris.choose("export-parameters")
    dialog = iris.dialog
    assert not dialog.confirm.isEnabled() and "training rows" in iris.read("export-reason")
    iris.export(path, kind=".csv")  # the typed suffix is no way round
    assert not path.exists() and "training rows" in dialog.error_label.text()
    iris.press("with-rows", dialog)
    iris.export(path, kind=".json")
    assert load_model(path).holds_rows
    iris.choose("export-parameters")
    assert not iris.find("with-rows", iris.dialog).isChecked()


def test_any_other_model_is_written_at_once_with_a_held_out_error(iris, tmp_path):
    iris.export(tmp_path / "m.json", "export-parameters")
    assert not isinstance(iris.dialog, QMessageBox)
    assert json.loads((tmp_path / "m.json").read_text("utf-8"))["evaluation"]["cv"]["rows"] == 150


def test_a_report_whose_figures_cannot_be_written_replaces_nothing(iris, tmp_path):
    (tmp_path / "r.md").write_text("old")
    (tmp_path / pictures.FOLDER).write_text("a file, where the folder would be")
    assert not iris.window.export_parameters(tmp_path / "r.md")
    assert (tmp_path / "r.md").read_text() == "old"


def test_the_figure_parameters_and_points_are_exported(drawn, tmp_path):
    drawn.choose("export-figure")
    drawn.type("Dots per inch", "40", drawn.dialog)
    drawn.export(tmp_path / "plot.png")
    for action, name in (("export-parameters", "model.json"), ("export-points", "points.csv")):
        drawn.export(tmp_path / name, action)
    drawn.choose("copy-figure")
    assert QImage(str(tmp_path / "plot.png")).width() == QGuiApplication.clipboard().image().width() == 260
    assert json.loads((tmp_path / "model.json").read_text())["linear"]["w"] == drawn.model.contrast().w.tolist()
    assert [float(row["x1"]) for row in csv_rows(tmp_path / "points.csv")] == drawn.dataset.values[:, 0].tolist()


def test_the_data_tab_exports_every_row(user, tmp_path):
    user.window.open_file(written(tmp_path / "t.csv", "a,predicted,kind\n" + "1.25,2,x\n2.5,1,y\n3,3,y\n" * 4000))
    user.choose("panel:data")
    user.export(tmp_path / "rows.csv", "export-panel")
    rows = csv_rows(tmp_path / "rows.csv")
    assert len(rows) == 12_000 and (rows[0]["predicted (input)"], rows[0]["predicted"]) == ("2", "x")


def test_exported_parameters_carry_the_notices_of_the_test_file_in_use(user, tmp_path):
    def exported():
        assert user.window.export_parameters(tmp_path / "model.json")
        notices = json.loads((tmp_path / "model.json").read_text("utf-8"))["notices"]
        return [notice["message"] for notice in notices if notice["code"] == "unseen-value"]

    user.window.open_file(written(tmp_path / "train.csv", "sky,play\n" + "sun,yes\nrain,no\nsun,no\n" * 3))
    user.choose("test-file")
    user.name_file(written(tmp_path / "later.csv", "sky,play\nsun,yes\nfog,no\n"))
    user.press("Continue", user.dialog)
    expected = ["later.csv: Never seen in training, so counted as missing in sky: fog."]
    assert exported() == expected
    user.choose("undo")
    assert exported() == []
    user.choose("redo")
    assert exported() == expected


def test_the_figures_preview_follows_its_style_which_the_project_keeps(drawn, tmp_path):
    drawn.choose("export-figure")
    dialog = drawn.dialog
    before = drawn.find("preview", dialog).pixmap().toImage()
    drawn.pick("Preset", "A paper's column", dialog)
    drawn.type("Title", "Mine", dialog)
    drawn.type("Dots per inch", "40", dialog)
    drawn.pick("export-which", "An animation of the canvas", dialog)
    drawn.pick("animate", "Degree of products", dialog)
    assert not before.isNull() and drawn.find("preview", dialog).pixmap().toImage() != before
    drawn.export(tmp_path / "sweep")
    assert (picture(tmp_path / "sweep.gif").n_frames, picture(tmp_path / "sweep.gif").width) == (3, 136)
    assert (drawn.session.view.figure.title, drawn.session.view.figure.width) == ("Mine", 3.4)

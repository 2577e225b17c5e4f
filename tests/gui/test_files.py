import csv
import json
from pathlib import Path

import numpy as np
from PySide6.QtCore import QMimeData, QPointF, QStandardPaths, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QMessageBox

from core.resources import RESOURCES
from genclf_gui.main_window import MainWindow
from tests.gui.driving import Button, Held, Key, User
from tests.making import split_workbook, written

PENGUINS = RESOURCES / "examples" / "penguins.csv"


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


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


def test_the_figure_parameters_and_points_are_exported_from_the_menu(drawn, tmp_path):
    drawn.choose("export-figure")
    drawn.type("Dots per inch", "40", drawn.dialog)
    drawn.press("Choose a file…", drawn.dialog)
    drawn.name_file(tmp_path / "plot.png")
    for action, name in (("export-parameters", "model.json"), ("export-points", "points.csv")):
        drawn.choose(action)
        drawn.name_file(tmp_path / name)
    drawn.choose("copy-figure")
    assert QImage(str(tmp_path / "plot.png")).width() == QGuiApplication.clipboard().image().width() == 260
    assert json.loads((tmp_path / "model.json").read_text())["linear"]["w"] == drawn.model.contrast().w.tolist()
    assert [float(row["x1"]) for row in rows_of(tmp_path / "points.csv")] == drawn.dataset.values[:, 0].tolist()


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
    user.name_file(tmp_path / "ranking.csv")
    user.press("Predict a file")
    user.name_file(PENGUINS)
    user.press("Continue", user.dialog)
    user.name_file(tmp_path / "answers.csv")
    assert sum(row["species"] == row["predicted"] for row in rows_of(tmp_path / "answers.csv")) > 335
    assert "Spherical QDA" in (tmp_path / "ranking.csv").read_text("utf-8")


def test_a_test_file_is_evaluated_shown_and_charted(user, tmp_path):
    user.window.open_file("example:penguins")
    user.choose("panel:evaluate")
    user.choose("test-file")
    user.name_file(written(tmp_path / "test.csv", "".join(PENGUINS.read_text().splitlines(keepends=True)[::10])))
    user.press("Continue", user.dialog)
    assert "of 34 wrong" in user.read("evaluation") and len(user.session.scene.test_markers.labels) == 34
    user.press("Export this chart", user.find("ROC curve"))
    user.press("Choose a file…", user.dialog)
    user.name_file(tmp_path / "roc.svg")
    assert "True positive rate" in (tmp_path / "roc.svg").read_text()


def test_the_preview_refuses_a_stray_word_until_it_is_corrected(drawn):
    QGuiApplication.clipboard().setText(
        "a\tb\tkind\n" + "".join(f"{n}\t{n * n % 5}\t{'xy'[n % 2]}\n" for n in range(8)) + "9\t-\tx\n"
    )
    drawn.choose("paste")
    dialog = drawn.dialog
    assert (
        not dialog.confirm.isEnabled()
        and "Row 10 of b" in dialog.error_label.text()
        and "--" not in dialog.error_label.text()
    )
    drawn.type("missing", "-", dialog)
    drawn.press("Open", dialog)
    assert isinstance(drawn.dialog, QMessageBox) and len(drawn.dataset) == 10
    drawn.press("Discard", drawn.dialog)
    assert drawn.model.counts == (4, 4)


def test_a_dropped_file_is_previewed_where_its_class_and_types_are_chosen(user):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(PENGUINS)])
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, Button.LeftButton, Held.NoModifier))
    dialog = user.dialog
    user.pick("label", "island", dialog)
    user.find("columns", dialog).item(7, 1).setText("Text ▾")
    user.press("Open", dialog)
    assert user.model.classes == ("Biscoe", "Dream", "Torgersen") and "year=2009" in user.model.features


def test_a_cancelled_import_leaves_the_work_as_it_was(drawn, tmp_path):
    path = written(tmp_path / "large.csv", "a,b,kind\n" + "1.25,2.5,x\n2.5,1.25,y\n" * 100_000)
    drawn.window.open_file(path)
    drawn.session.workers.busy[-1].cancel()
    drawn.wait()
    assert len(drawn.dataset) == 10 and "Cancelled" in drawn.read("notices")
    drawn.window.open_file(path)
    assert drawn.read("summary").startswith("200,000 points")


def test_with_many_features_a_click_explains_itself_until_two_are_left(user):
    user.window.open_file("example:iris")
    user.choose("tool:point")
    user.click(3, 2)
    assert len(user.dataset) == 150 and "one or two numeric features" in user.read("notices")
    user.pick("Across", "petal width (cm)")
    user.press("Only those shown")
    user.click(2, 3)
    np.testing.assert_allclose(user.dataset.values[-1], [np.nan, np.nan, 3, 2], atol=0.03)
    user.tick("classes", "setosa")
    assert user.model.classes == ("versicolor", "virginica")


def test_the_data_tab_sorts_edits_with_undo_and_shares_its_selection(drawn):
    drawn.choose("panel:data")
    table = drawn.find("rows")
    rows = table.model()
    table.horizontalHeader().setSortIndicator(4, Qt.SortOrder.DescendingOrder)
    drawn.wait()
    QTest.mouseClick(table.viewport(), Button.LeftButton, Held.NoModifier, table.visualRect(rows.index(0, 0)).center())
    assert drawn.session.selection.tolist() == [7]
    table.edit(rows.index(0, 5))
    editor = table.indexWidget(rows.index(0, 5))
    editor.setText("−2.5")
    QTest.keyClick(editor, Key.Key_Return)
    drawn.wait()
    assert drawn.dataset.values[7, 1] == -2.5 and rows.index(0, 1).data() == "2"
    drawn.choose("undo")
    drawn.press("Move")
    drawn.click(-6, -1)
    assert drawn.dataset.values[7, 1] > 0 and [index.row() for index in table.selectionModel().selectedRows()] == [9]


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


def test_the_data_tab_exports_every_row(user, tmp_path):
    user.window.open_file(written(tmp_path / "t.csv", "a,predicted,kind\n" + "1.25,2,x\n2.5,1,y\n3,3,y\n" * 4000))
    user.choose("panel:data")
    user.choose("export-panel")
    user.name_file(tmp_path / "rows.csv")
    rows = rows_of(tmp_path / "rows.csv")
    assert len(rows) == 12_000 and (rows[0]["predicted (input)"], rows[0]["predicted"]) == ("2", "x")


def test_a_new_encoding_keeps_the_class_column_and_the_next_file_opens_clean(user, tmp_path):
    user.window._files.open_interactively(
        written(tmp_path / "t.csv", "płeć;x;rok\nmąż;1;1\nżona;2;2\nmąż;3;2\nżona;5;1\n", "cp1250")
    )
    dialog = user.dialog
    user.find("label", dialog).setCurrentIndex(0)
    user.pick("encoding", "cp1250", dialog)
    user.press("Open", dialog)
    assert (user.dataset.label, user.model.classes) == ("płeć", ("mąż", "żona"))
    user.session.set_saved(False)
    assert user.window.open_file("example:iris") and not user.window.isWindowModified()


def test_a_test_table_can_be_another_sheet_of_the_training_workbook(user, tmp_path):
    book = split_workbook(tmp_path / "book.xlsx")
    user.window.open_file(book)
    user.choose("test-file")
    user.name_file(book)
    assert any("holds the training rows" in label.text() for label in user.dialog.findChildren(QLabel))
    user.pick("sheet", "test", user.dialog)
    user.press("Continue", user.dialog)
    assert user.session.document.test.values.tolist() == [[1.5], [8.5], [2.5]]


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


def test_a_table_to_predict_is_refused_until_its_reading_is_corrected(drawn, tmp_path):
    drawn.choose("predict")
    drawn.name_file(written(tmp_path / "new.csv", "x2,x1\n3,-5\n-,6\n"))
    dialog = drawn.dialog
    assert not dialog.confirm.isEnabled() and "Row 3 of x2" in dialog.error_label.text()
    drawn.type("missing", "-", dialog)
    drawn.press("Continue", dialog)
    drawn.name_file(tmp_path / "answers.csv")
    assert [row["predicted"] for row in rows_of(tmp_path / "answers.csv")] == ["1", "2"]


def test_saving_offers_documents_and_then_the_last_folder(drawn, tmp_path, monkeypatch):
    documents, other = tmp_path / "Documents", tmp_path / "other"
    for folder in (documents, other):
        folder.mkdir()
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _kind: str(documents))
    drawn.choose("export-parameters")
    assert Path(drawn.dialog.directory().path()) == documents
    drawn.name_file(other / "model.json")
    drawn.choose("save")
    assert Path(drawn.dialog.directory().path()) == other
    drawn.dialog.reject()


def test_a_table_saved_as_a_project_cannot_be_read_differently(user, tmp_path):
    (tmp_path / "t.csv").write_text("a,b,class\n1,2,x\n2,1,x\n4,6,y\n6,5,y\n")
    assert user.window.open_file(tmp_path / "t.csv")
    reread = user.window.context.actions["reread"]
    assert reread.isEnabled()
    assert user.window.save_project(tmp_path / "t.genclf")
    assert not reread.isEnabled()

"""The Export dialog: what it offers, its preview, and its choice of columns."""

import csv

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QScrollBar, QTabBar, QWidget

from tests.gui.driving import Button, Held, Key, csv_rows
from tests.making import written


def show(user, what, which=None):
    tabs = user.find("export-what", user.dialog)
    at = [tabs.tabText(i) for i in range(tabs.count())].index(what)
    QTest.mouseClick(tabs, Button.LeftButton, Held.NoModifier, tabs.tabRect(at).center())
    if which:
        user.pick("export-which", which, user.dialog)
    user.wait()


def previewed_cells(user):
    table = user.find("preview-cells", user.dialog)
    columns = range(table.columnCount())
    header = [table.horizontalHeaderItem(j).text() for j in columns]
    return [header, *([table.item(i, j).text() for j in columns] for i in range(table.rowCount()))]


def line_of(user, name):
    table = user.find("export-columns", user.dialog)
    return table, next(i for i in range(table.rowCount()) if table.item(i, 0).text() == name)


def tick_column(user, name):
    table, at = line_of(user, name)
    box = QPoint(9, table.visualItemRect(table.item(at, 0)).center().y())
    QTest.mouseClick(table.viewport(), Button.LeftButton, Held.NoModifier, box)


def start_renaming(user, name, new_name):
    """Gives the editor, which is left open."""
    table, at = line_of(user, name)
    QTest.mouseClick(
        table.viewport(), Button.LeftButton, Held.NoModifier, table.visualItemRect(table.item(at, 1)).center()
    )
    editor = table.indexWidget(table.model().index(at, 1))
    editor.selectAll()
    QTest.keyClicks(editor, new_name)
    return editor


def test_ctrl_e_leads_to_a_figure_with_no_other_choice(drawn, tmp_path):
    drawn.key(Key.Key_E, Held.ControlModifier)
    assert not drawn.find("preview", drawn.dialog).pixmap().isNull()
    drawn.export(tmp_path / "mine")
    assert (tmp_path / "mine.png").read_bytes().startswith(b"\x89PNG")
    assert drawn.dialog is None


def test_what_cannot_be_exported_says_why(user):
    user.choose("export-figure")
    for what, which, action in (
        ("The model", None, "export-parameters"),
        ("Rows of data", "The points", "export-points"),
        ("A report", "The answer key", "exercise:key"),
    ):
        show(user, what, which)
        reason = user.find("export-reason", user.dialog).text()
        assert reason == user.window.context.actions[action].toolTip()
        assert not user.dialog.confirm.isEnabled()


def test_a_format_that_cannot_hold_the_model_says_why(drawn):
    drawn.pick("model", "Kernel density")
    drawn.choose("export-parameters")
    drawn.pick("export-format", "Python module (.py)", drawn.dialog)
    reason = drawn.find("export-reason", drawn.dialog).text()
    assert "Python" in reason and "untitled" not in reason
    assert not drawn.dialog.confirm.isEnabled()


def test_an_open_exercise_gives_no_answer_away(user):
    user.choose("exercise:new")
    QTest.mouseClick(user.dialog.confirm, Button.LeftButton)
    user.choose("export-points")
    assert user.session.document.unanswered
    possible = {name for name, offer in user.dialog.offers.items() if not offer.why_not()}
    assert possible - {"export-handout"} == {
        "export-figure",
        "export-points",
        "export-panel",
        "exercise:sheet",
        "exercise:key",
    }
    show(user, "A report")
    assert user.find("export-which").currentText() == "The exercise sheet"


@pytest.mark.parametrize(("action", "kind"), [("export-parameters", ".py"), ("export-report", ".md")])
def test_the_preview_of_a_text_is_the_file(drawn, tmp_path, action, kind):
    drawn.choose(action)
    formats = drawn.find("export-format")
    formats.setCurrentIndex(formats.findText(kind, Qt.MatchFlag.MatchContains))
    text = drawn.find("preview-text", drawn.dialog).document().toRawText().replace("\u2029", "\n")
    drawn.export(tmp_path / "out")
    assert text == (tmp_path / f"out{kind}").read_text("utf-8")


def test_a_report_of_a_table_has_its_rows_only_when_a_box_is_ticked(user, tmp_path):
    user.window.open_file(written(tmp_path / "t.csv", "a,kind\n1.237,x\n2,x\n3,x\n6,y\n7,y\n9,y\n"))
    user.export(tmp_path / "without.tex", "export-report")
    user.session.set_view(probe={"a": 1.237})
    user.choose("export-report")
    assert "t.csv" in user.find("preview-page", user.dialog).text()
    warning = user.find("left-out", user.dialog)
    assert "The probe is one of the table's rows" in warning.text()
    user.press("with-rows", user.dialog)
    assert not warning.isVisible()
    user.export(tmp_path / "with.tex")
    assert "1.237" not in (tmp_path / "without.tex").read_text("utf-8")
    assert "1.237" in (tmp_path / "with.tex").read_text("utf-8")


def test_the_predictions_of_another_file_get_the_chosen_columns_and_names(drawn, tmp_path):
    drawn.choose("export-points")
    show(drawn, "Rows of data", "Predictions for another file")
    drawn.press("Predict a file…", drawn.dialog)
    drawn.name_file(written(tmp_path / "new.csv", "key,x2,x1\n007,3,-5\n=1+1,-3,6\n"))
    drawn.press("Continue", drawn.dialog)
    drawn.press("Tick none", drawn.dialog)
    assert not drawn.dialog.confirm.isEnabled()
    for name in ("key", "predicted"):
        tick_column(drawn, name)
    QTest.keyClick(start_renaming(drawn, "key", "id"), Key.Key_Return)
    assert previewed_cells(drawn) == [["id", "predicted"], ["007", "1"], ["'=1+1", "2"]]
    start_renaming(drawn, "predicted", "label")
    drawn.export(tmp_path / "out.csv")
    assert csv_rows(tmp_path / "out.csv") == [{"id": "007", "label": "1"}, {"id": "'=1+1", "label": "2"}]


def test_predictions_never_replace_the_file_that_they_are_for(drawn, tmp_path):
    source = written(tmp_path / "new.csv", "x1,x2\n3,-5\n")
    drawn.choose("predict")
    drawn.name_file(source)
    drawn.press("Continue", drawn.dialog)
    drawn.export(source)
    assert "also the input" in drawn.dialog.text()
    assert source.read_text() == "x1,x2\n3,-5\n"


def test_the_data_tab_exports_the_mistakes_in_a_test_file(drawn, tmp_path):
    drawn.choose("test-file")
    drawn.name_file(written(tmp_path / "test.csv", "x1,x2,class\n-6,5,1\n-7,6,2\n6,-5,2\n"))
    drawn.press("Continue", drawn.dialog)
    drawn.choose("mistakes")
    drawn.export(tmp_path / "wrong.csv", "export-panel")
    (mistake,) = csv_rows(tmp_path / "wrong.csv")
    assert (mistake["row"], mistake["class"], mistake["predicted"]) == ("2", "2", "1")


def test_two_columns_cannot_have_one_name(drawn):
    drawn.choose("export-answers")
    dialog = drawn.dialog
    start_renaming(drawn, "x1", "x2")
    QTest.mouseClick(dialog.confirm, Button.LeftButton)
    assert drawn.dialog is dialog and "Two columns are called “x2”" in drawn.read("export-reason")


def test_cancelling_the_choice_of_a_file_loses_no_choice(drawn, tmp_path):
    drawn.choose("export-points")
    tick_column(drawn, "x1")
    drawn.press("Save as…", drawn.dialog)
    drawn.dialog.reject()
    cells = previewed_cells(drawn)
    drawn.export(tmp_path / "points.csv")
    assert cells[0] == ["x2", "class"]
    assert list(csv.reader((tmp_path / "points.csv").read_text("utf-8-sig").splitlines())) == cells


def test_a_tab_is_offered_once_it_has_been_computed(drawn):
    drawn.window.context.actions["panel:evaluate"].trigger()
    drawn.window.context.actions["export-panel"].trigger()
    assert "still being computed" in drawn.window.findChild(QLabel, "export-reason").text()
    drawn.wait()
    assert drawn.find("preview-cells", drawn.dialog).rowCount() > 0
    assert drawn.dialog.confirm.isEnabled()


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_fullest_page_fits_a_small_window_without_scrolling(drawn, language):
    drawn.choose(f"language:{language}")
    drawn.choose("export-points")
    dialog = drawn.dialog
    dialog.findChild(QTabBar).setCurrentIndex(0)
    dialog.findChild(QWidget, "export-which").setCurrentIndex(1)
    assert drawn.find("animate", dialog).isVisible()
    assert dialog.width() <= 1280 and dialog.height() <= 680
    assert not [bar for bar in dialog.findChildren(QScrollBar) if bar.isVisible()]

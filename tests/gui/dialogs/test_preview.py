"""The preview of a table, where its reading is corrected."""

import zipfile

import numpy as np
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox

from core.resources import RESOURCES
from tests.gui.driving import Button, Held, Key, click_cell, csv_rows
from tests.making import split_workbook, written

PENGUINS = RESOURCES / "examples" / "penguins.csv"


def click_heading(user, name):
    click_cell(user, "roles", 0, [heading.name for heading in user.dialog.headings].index(name))


def choose_for(user, name, choice):
    """A role or a type, from the menu above that column."""
    click_heading(user, name)
    menu = QApplication.activePopupWidget()
    (action,) = [action for action in menu.actions() if action.text() == choice]
    QTest.mouseClick(menu, Button.LeftButton, Held.NoModifier, menu.actionGeometry(action).center())
    user.wait()


def roles(user):
    return [heading.role for heading in user.dialog.headings]


def test_the_preview_takes_the_classes_from_another_file(user, tmp_path):
    user.choose("open")
    user.name_file(written(tmp_path / "X", "1 2\n2 1\n7 9\n8 7\n"))
    preview = user.dialog
    user.press("labels", preview)
    user.name_file(written(tmp_path / "y", "0\n0\n1\n1\n"))
    user.press("Open", preview)
    assert (user.dataset.labels.tolist(), len(user.dataset.columns)) == ([0, 0, 1, 1], 2)


def test_the_preview_refuses_a_stray_word_until_it_is_corrected(drawn):
    QGuiApplication.clipboard().setText(
        "a\tb\tkind\n" + "".join(f"{n}\t{n * n % 5}\t{'xy'[n % 2]}\n" for n in range(8)) + "9\tlost\tx\n"
    )
    drawn.choose("paste")
    dialog = drawn.dialog
    assert (
        not dialog.confirm.isEnabled()
        and "Row 10 of b" in dialog.error_label.text()
        and "--" not in dialog.error_label.text()
    )
    drawn.type("missing", "lost", dialog)
    drawn.press("Open", dialog)
    assert isinstance(drawn.dialog, QMessageBox) and len(drawn.dataset) == 10
    drawn.press("Discard", drawn.dialog)
    assert drawn.model.counts == (4, 4)


def test_a_dropped_file_is_previewed_where_its_class_and_types_are_chosen(user):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(PENGUINS)])
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, Button.LeftButton, Held.NoModifier))
    dialog = user.dialog
    choose_for(user, "island", "Class")
    choose_for(user, "year", "Text")
    user.press("Open", dialog)
    assert user.model.classes == ("Biscoe", "Dream", "Torgersen") and "year=2009" in user.model.features


def test_a_new_encoding_keeps_the_class_column_and_the_next_file_opens_clean(user, tmp_path):
    user.window._files.open_interactively(
        written(tmp_path / "t.csv", "płeć;x;rok\nmąż;1;1\nżona;2;2\nmąż;3;2\nżona;5;1\n", "cp1250")
    )
    dialog = user.dialog
    assert dialog.focusWidget() is user.find("encoding", dialog) and "cp1250" in dialog.error_label.text()
    user.pick("encoding", "cp1252", dialog)
    choose_for(user, dialog.headings[0].name, "Class")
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


def test_a_table_to_predict_is_refused_until_its_reading_is_corrected(drawn, tmp_path):
    drawn.choose("predict")
    drawn.name_file(written(tmp_path / "new.csv", "x2,x1\n3,-5\nlost,6\n"))
    dialog = drawn.dialog
    assert not dialog.confirm.isEnabled() and "Row 3 of x2" in dialog.error_label.text()
    drawn.type("missing", "lost", dialog)
    drawn.press("Continue", dialog)
    drawn.export(tmp_path / "answers.csv")
    assert [row["predicted"] for row in csv_rows(tmp_path / "answers.csv")] == ["1", "2"]


def test_the_preview_shows_units_identifiers_sentences_and_a_guessed_class(user):
    rows = "".join(
        f"{n * 7919}\t{n % 2}\t{n * 1.5} mm\t{n * n % 37}%\tplease call me at {n}\tdock {'ABC'[n % 3]}\tok\n"
        for n in range(24)
    )
    QGuiApplication.clipboard().setText("CustomerId\tReturned\tdepth\tshare\tremark\tgate\tstatus\n" + rows)
    user.choose("paste")
    dialog = user.dialog
    remarks = [heading.remark for heading in dialog.headings]
    assert remarks == ["", "", "“mm” dropped", "12% is read as 0.12", "sentences", "", ""]
    assert roles(user) == ["identifier", "feature", "feature", "feature", "feature", "class", "feature"]
    choose_for(user, "Returned", "Class")
    user.press("Open", dialog)
    assert (user.model.classes, user.model.features) == (("0", "1"), ("depth", "share", "remark", "gate", "status"))


def test_the_preview_asks_whether_common_spellings_are_one_class(user):
    rows = "".join(f"{n * 1.5}\t{n * n % 7}\t{('hid', 'hId', 'hod')[n % 3]}\n" for n in range(12))
    QGuiApplication.clipboard().setText("f1\tf2\tclass\n" + rows)
    user.choose("paste")
    dialog = user.dialog
    assert "one class, or different classes?" in dialog.error_label.text()
    assert not dialog.confirm.isEnabled()
    assert dialog.focusWidget().objectName() == "keep_case"
    user.pick("keep_case", "merge “a” and “A”", dialog)
    assert len(dialog.outcome.dataset.classes) == 2
    user.pick("keep_case", "keep “a” and “A” apart", dialog)
    user.press("Open", dialog)
    assert set(user.model.classes) == {"hid", "hId", "hod"}


def test_the_preview_can_say_that_a_code_is_a_value(user):
    QGuiApplication.clipboard().setText("depth\tclass\n-999\tNA\n2\tNA\n3\tNA\n7\tEU\n8\tEU\n9\tEU\n")
    user.choose("paste")
    dialog = user.dialog
    assert "missing-code" in [notice.code for notice in dialog.outcome.notices]
    user.press("Reading options", dialog)
    user.type("not_missing", "-999, NA", dialog)
    assert dialog.outcome.dataset.values[0, 0] == -999
    assert dialog.outcome.dataset.class_names == ("EU", "NA")


def test_a_subject_is_recognised_and_another_can_be_chosen(user):
    rows = "".join(f"{100 + n // 3}\t{n * 1.5}\t{n * n % 7}\t{'ab'[n // 3 % 2]}\n" for n in range(36))
    QGuiApplication.clipboard().setText("patient\tf1\tf2\tclass\n" + rows)
    user.choose("paste")
    assert roles(user) == ["subject", "feature", "feature", "class"]
    choose_for(user, "f2", "Subject")
    choose_for(user, "patient", "Identifier")
    user.press("Open", user.dialog)
    assert (user.session.document.spec.group, user.model.features) == ("f2", ("f1",))


def test_a_weight_is_chosen_by_keyboard(user):
    QGuiApplication.clipboard().setText("deck\tFreq\tclass\nup\t2\tno\ndown\t3\tno\nup\t4\tyes\ndown\t1\tyes\n")
    user.choose("paste")
    headings = user.dialog.focusWidget()
    for key in (Key.Key_Left, Key.Key_Space):
        QTest.keyClick(headings, key)
    for key in (Key.Key_Down, Key.Key_Down, Key.Key_Return):
        QTest.keyClick(QApplication.activePopupWidget(), key)
    user.wait()
    assert headings.currentIndex().data(Qt.ItemDataRole.AccessibleTextRole) == "Freq, Weight, Number"
    user.press("Open", user.dialog)
    assert (user.model.counts, user.dataset.names) == ((5, 5), ("deck",))


def test_without_a_class_the_preview_asks_and_a_click_answers(user):
    QGuiApplication.clipboard().setText("a\tb\tclass\n1.5\tp\tx\n2.5\tp\ty\n4\tq\tx\n7\tq\ty\n")
    user.choose("paste")
    dialog = user.dialog
    choose_for(user, "class", "Unused")
    assert "class" not in roles(user) and not dialog.confirm.isEnabled()
    click_cell(user, "cells", 1, 1)
    assert roles(user) == ["feature", "class", "unused"]
    user.press("Use none", dialog)
    assert not dialog.confirm.isEnabled()
    user.press("Use all", dialog)
    assert roles(user) == ["feature", "class", "feature"] and dialog.confirm.isEnabled()


def test_the_preview_offers_the_tables_of_an_archive(user, tmp_path):
    with zipfile.ZipFile(tmp_path / "both.zip", "w") as archive:
        archive.writestr("train.csv", "size,kind\n1,a\n2,a\n7,b\n9,b\n")
        archive.writestr("test.csv", "size\n3\n")
    user.choose("open")
    user.name_file(tmp_path / "both.zip")
    preview = user.dialog
    assert not preview.confirm.isEnabled()
    user.pick("sheet", "train.csv", preview)
    user.press("Open", preview)
    assert user.dataset.labels.tolist() == [0, 0, 1, 1]


def test_the_previews_start_with_the_arrays_named_train_and_test(user, tmp_path):
    rows = np.random.default_rng(0).normal(size=(20, 2))
    classes = np.arange(20) % 2
    np.savez(tmp_path / "both.npz", Xtest=rows[:8], ytest=classes[:8], Xtrain=rows[8:], ytrain=classes[8:])
    user.choose("open")
    user.name_file(tmp_path / "both.npz")
    user.press("Open", user.dialog)
    user.choose("test-file")
    user.name_file(tmp_path / "both.npz")
    user.press("Continue", user.dialog)
    assert len(user.dataset) == 12
    assert len(user.session.document.test) == 8

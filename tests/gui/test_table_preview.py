"""The preview of a table shows what each column is taken to be."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication


def test_the_preview_shows_units_identifiers_sentences_and_a_guessed_class(user):
    rows = "".join(
        f"{n * 7919}\t{n % 2}\t{n * 1.5} mm\t{n * n % 37}%\tplease call me at {n}\tdock {'ABC'[n % 3]}\tok\n"
        for n in range(24)
    )
    QGuiApplication.clipboard().setText("CustomerId\tReturned\tdepth\tshare\tremark\tgate\tstatus\n" + rows)
    user.choose("paste")
    dialog = user.dialog
    columns = user.find("columns", dialog)
    remarks = [columns.item(at, 2).text() for at in range(7)]
    assert remarks == ["identifier", "", "“mm” dropped", "12% is read as 0.12", "sentences", "the class", ""]
    assert [at for at in range(7) if columns.item(at, 0).checkState() == Qt.CheckState.Checked] == [1, 2, 3, 4, 6]
    user.pick("label", "Returned", dialog)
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
    user.type("not_missing", "-999, NA", dialog)
    assert dialog.outcome.dataset.values[0, 0] == -999
    assert dialog.outcome.dataset.class_names == ("EU", "NA")


def test_the_preview_leaves_the_subject_unticked(user):
    rows = "".join(f"{100 + n // 3}\t{n * 1.5}\t{n * n % 7}\t{'ab'[n // 3 % 2]}\n" for n in range(36))
    QGuiApplication.clipboard().setText("patient\tf1\tf2\tclass\n" + rows)
    user.choose("paste")
    columns = user.find("columns", user.dialog)
    assert columns.item(0, 2).text() == "the subject"
    assert [at for at in range(3) if columns.item(at, 0).checkState() == Qt.CheckState.Checked] == [1, 2]

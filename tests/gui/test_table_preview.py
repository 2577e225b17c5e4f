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
    assert [at for at in range(7) if columns.item(at, 0).checkState() == Qt.CheckState.Checked] == [1, 2, 3]
    user.pick("label", "Returned", dialog)
    user.press("Open", dialog)
    assert (user.model.classes, user.model.features) == (("0", "1"), ("depth", "share"))

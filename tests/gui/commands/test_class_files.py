"""From a file for each class to a judged classifier, in the window."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent


def drop(user, *paths):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    held = Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, content, Qt.MouseButton.LeftButton, held))


def test_two_dropped_files_are_judged_on_a_third_once_its_classes_are_named(user, tmp_path):
    (tmp_path / "FEMALE.TXT").write_text("161 52\n158 47.5\n165 56\n156 50\n")
    (tmp_path / "MALE.TXT").write_text("175 70\n180 72\n172 64\n183 81\n")
    (tmp_path / "test.txt").write_text("159 50 2\n179 73 1\n160 51 2\n")
    drop(user, tmp_path / "MALE.TXT", tmp_path / "FEMALE.TXT")
    user.press("Open", user.dialog)
    assert user.model.classes == ("FEMALE", "MALE")

    user.choose("test-file")
    user.name_file(tmp_path / "test.txt")
    preview = user.dialog
    user.pick("Class of “1”", "MALE", preview)
    assert not preview.confirm.isEnabled()
    user.pick("Class of “2”", "FEMALE", preview)
    user.press("Continue", preview)
    assert user.session.document.test.labels.tolist() == [0, 1, 0]

"""Choosing the notation in the window."""

from PySide6.QtWidgets import QDialog

from genclf_gui.main_window import MainWindow

BOOK = "Duda et al.'s notation (ω₁, w₀)"


def test_a_table_pasted_from_the_book_has_a_row_for_each_decision(drawn):
    drawn.choose("losses")
    dialog = drawn.window.findChild(QDialog, "loss-table")
    drawn.pick("Notation", BOOK, dialog)
    drawn.type("Loss of deciding 1 for 1", "0\t6\n1\t0\n", dialog)
    assert drawn.model.decision.losses.tolist() == [[0, 1], [6, 0]]

    def is_above_the_diagonal():
        field = drawn.find("Loss of deciding 1 for 2", dialog)
        assert field.text() == "6"
        return field.y() == drawn.find("Loss of deciding 1 for 1", dialog).y()

    assert is_above_the_diagonal()
    drawn.choose("notation:genclf")
    assert not is_above_the_diagonal()
    drawn.choose("undo")
    assert is_above_the_diagonal()


def test_new_work_starts_in_the_last_choice_and_a_project_keeps_its_own(drawn, project):
    drawn.choose("notation:dhs")
    window = MainWindow()
    assert window.session.document.spec.notation == "dhs"
    assert window.open_file("example:two-clouds")
    assert window.session.document.spec.notation == "dhs"
    assert window.open_file(project)
    assert window.session.document.spec.notation == "genclf"

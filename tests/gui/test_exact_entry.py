import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from core.files.saved.project import load_project


def test_rows_are_typed_one_after_another_with_features_first(user):
    user.choose("add-row")
    user.type_keys("1\t2\n2\n1/2\n5\t1\t2\n6\t0\n\n")
    assert user.dataset.values.tolist() == [[1, 2], [2, 0.5], [5, 1], [6, 0]]
    assert user.dataset.labels.tolist() == [0, 0, 1, 1]
    table = user.find("rows")
    assert table.model().rowCount() == 4
    assert [table.model().rows.headings[at] for at in table.shown_order[:3]] == ["x1", "x2", "class"]
    user.choose("undo")
    assert len(user.dataset) == 3


def test_a_mistyped_value_waits_to_be_corrected_and_escape_adds_nothing(user):
    user.choose("add-row")
    user.type_keys("1\t2x\n")
    assert QApplication.focusWidget().text() == "2x" and len(user.dataset) == 0
    user.type_keys("\x1b")
    assert len(user.dataset) == 0 and user.find("rows").model().rowCount() == 0


def test_a_row_that_is_still_being_typed_is_saved(user, tmp_path):
    user.choose("add-row")
    user.type_keys("3\t4")
    assert user.window.save_project(tmp_path / "typed.genclf")
    assert load_project(tmp_path / "typed.genclf").document.dataset.values.tolist() == [[3, 4]]


def test_a_digit_typed_in_the_table_edits_the_cell_and_keeps_the_class(drawn):
    drawn.choose("panel:data")
    table = drawn.find("rows")
    table.setFocus()
    table.setCurrentIndex(table.model().index(0, table.shown_order[0]))
    drawn.type_keys("2\n")
    assert drawn.dataset.values[0, 0] == 2 and drawn.session.view.selected == 0


def test_clicks_and_drags_land_on_the_grid(user):
    user.click(5.37, 5.21)
    user.choose("snap:0.1")
    user.click(0.31, -0.69)
    user.choose("snap:1")
    user.drag((5.37, 5.21), (4, 4), (2.8, 3.3))
    user.choose("snap:other")
    user.type("Spacing of the grid", "1/3", user.dialog)
    user.dialog.confirm.click()
    user.click(-6.6, 1.4)
    assert user.dataset.values.tolist() == [[3, 3], [0.3, -0.7], [-20 / 3, 4 / 3]]


def test_equal_scales_make_a_unit_as_long_across_as_up(user):
    user.window.open_file("example:iris")

    def aspect():
        user.wait()
        across, down = np.abs(user.find("canvas").frame.viewport.pixel)
        return across / down

    assert aspect() != pytest.approx(1, abs=0.05)
    user.choose("equal-scales")
    assert aspect() == pytest.approx(1)


def test_notes_show_markdown_and_formulas_and_keep_them_when_saved(user, tmp_path):
    user.choose("notes")
    user.find("Text of the step", user.dialog).setPlainText("Find **w** for $x^2$. <img src='a.png'>")
    user.dialog.confirm.click()
    assert user.read("lesson-text") == "Find w for \ufffc. <img src='a.png'>"  # U+FFFC stands for an image
    assert user.window.save_project(tmp_path / "notes.genclf")
    assert load_project(tmp_path / "notes.genclf").document.notes.markdown


def test_a_class_name_that_is_typed_in_a_new_row_makes_that_class(user):
    user.choose("add-row")
    user.type_keys("1\t0\tA\n2\t0\n-1\t0\tB\n0\t1\tC\n1\t1\tA\n\x1b")
    assert list(user.dataset.class_names) == ["A", "B", "C"]
    assert user.dataset.labels.tolist() == [0, 0, 1, 2, 0]

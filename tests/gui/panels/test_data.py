"""The Data tab."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core import Dataset
from core.files.saved.project import load_project
from genclf_gui.panels.data_table import paint_rows
from tests.gui.driving import Button, Held, Key, load_dataset
from tests.making import clouds


def test_many_cells_are_copied_in_the_background_with_every_digit(user):
    X, y = clouds(3000, 20)
    load_dataset(user, Dataset.from_arrays(X, y))
    user.choose("panel:data")
    user.choose("select-all")
    QApplication.clipboard().clear()
    QTest.keyClick(user.find("rows"), Key.Key_C, Held.ControlModifier)
    assert not QApplication.clipboard().text()
    user.wait()
    cells = np.array([line.split("\t") for line in QApplication.clipboard().text().splitlines()])
    copied = cells[1:, ~np.isin(cells[0], ["typicality", "note"])].astype(float)
    assert np.array_equal(copied[:, 5:], X) and np.array_equal(copied[:, 0], y)
    np.testing.assert_allclose(copied[:, 2:5], user.model.posterior(X))


class TextRecorder(QPainter):
    def __init__(self, device):
        super().__init__(device)
        self.texts = []

    def drawText(self, x, y, text):
        self.texts.append((x, text))


def test_neither_a_narrow_column_nor_the_edge_of_the_pane_cuts_off_a_power_of_ten(user):
    X, y = clouds(12, 4, 2)
    load_dataset(user, Dataset.from_arrays((5 + X / 10) * 1e-17, y))
    user.choose("panel:data")
    table = user.find("rows")
    for width in range(60, 140, 8):
        for column in table.model().rows.feature_columns:
            table.setColumnWidth(column, width)
        picture = table.viewport().grab()
        with TextRecorder(picture) as painter:
            paint_rows(painter, table, table.model(), user.window.context.theme, picture.rect())
        numbers = [(x, text) for x, text in painter.texts if len(text) > 1]
        assert all(text.endswith("×10⁻¹⁷") or x > 4 * width for x, text in numbers)
        assert all(x + table.fontMetrics().horizontalAdvance(text) <= picture.width() for x, text in numbers)
    assert len(numbers) >= 24


def test_rows_are_typed_one_after_another_with_features_first(user, every_tab):
    user.choose("add-row")
    user.type_keys("1\t2\n2\n1/2\n5\t1\t2\n6\t0\n\n")
    assert user.dataset.values.tolist() == [[1, 2], [2, 0.5], [5, 1], [6, 0]]
    assert user.dataset.labels.tolist() == [0, 0, 1, 1]
    table = user.find("rows")
    assert table.model().rowCount() == 4
    assert [table.model().rows.headings[at] for at in table.shown_order[:3]] == ["x1", "x2", "class"]
    user.choose("undo")
    assert len(user.dataset) == 3


def test_a_mistyped_value_waits_to_be_corrected_and_escape_adds_nothing(user, every_tab):
    user.choose("add-row")
    user.type_keys("1\t2x\n")
    assert QApplication.focusWidget().text() == "2x" and len(user.dataset) == 0
    user.type_keys("\x1b")
    assert len(user.dataset) == 0 and user.find("rows").model().rowCount() == 0


def test_a_row_that_is_still_being_typed_is_saved(user, tmp_path, every_tab):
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


def test_a_class_name_that_is_typed_in_a_new_row_makes_that_class(user, every_tab):
    user.choose("add-row")
    user.type_keys("1\t0\tA\n2\t0\n-1\t0\tB\n0\t1\tC\n1\t1\tA\n\x1b")
    assert list(user.dataset.class_names) == ["A", "B", "C"]
    assert user.dataset.labels.tolist() == [0, 0, 1, 2, 0]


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

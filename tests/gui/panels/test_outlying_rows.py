"""Finding an outlying row in the Data tab, and leaving it out of the fit."""

import numpy as np
from PySide6.QtWidgets import QApplication

from core.data.dataset import Dataset

from ..driving import load_dataset


def test_a_mistyped_row_is_found_left_out_and_taken_back(user):
    labels = np.repeat([0, 1], 10)
    rows = np.random.default_rng(0).normal(size=(20, 2)) + 3 * labels[:, None]
    rows[4] = (40, 20)
    load_dataset(user, Dataset.from_arrays(rows, labels))
    user.choose("panel:data")
    user.pick("row-filter", "Outlying rows")
    table = user.find("rows").model()
    assert table.order.tolist() == [4]
    assert table.rows.text(4, table.rows.note_column) == "outlying"

    user.choose("tool:move")
    user.click(40, 20, right=True)
    menu = QApplication.activePopupWidget()
    menu.actions()[0].trigger()
    menu.close()
    user.wait()
    assert user.model.counts == (9, 10)
    assert table.rows.texts(np.array([4]), range(table.columnCount()), exact=False)[0][::7] == ("0", "left out")
    assert table.listed == 0

    user.choose("take-back")
    assert user.model.counts == (10, 10)
    user.choose("undo")
    assert user.dataset.left_out.numbers == [5]

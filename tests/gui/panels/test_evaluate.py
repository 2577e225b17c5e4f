"""The Evaluate tab."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from core.analysis.document import View
from core.files.export.rows import mistaken_test_rows
from core.files.project import Project
from core.plane.rings import rings_of
from core.resources import RESOURCES
from genclf_gui.widgets.chart_view import ChartView
from tests.gui.driving import Button, Held, click_cell, load_clouds
from tests.making import clouds, table, written

PENGUINS = RESOURCES / "examples" / "penguins.csv"


def test_a_cell_of_the_confusion_matrix_selects_its_held_out_rows(user):
    load_clouds(user, 150, 3, 3)
    user.choose("panel:evaluate")
    counted = int(user.find("confusion").model().index(1, 2).data())
    click_cell(user, "confusion", 1, 2)
    assert len(user.session.selection) == counted
    assert set(user.dataset.labels[user.session.selection]) == {1}
    user.choose("mistakes")
    user.pick("row-filter", "Selected rows")
    rows = user.find("rows").model()
    assert [(rows.index(i, 0).data(), rows.index(i, 1).data()) for i in range(rows.rowCount())] == [
        ("1", "2")
    ] * counted


def test_a_typed_sensitivity_gives_a_threshold_and_a_list_of_its_mistakes(user, tmp_path):
    load_clouds(user, 200, 3, 2)
    user.choose("panel:evaluate")
    assert not user.find("sensitivity").isEnabled()
    user.pick("positive", "1")
    user.type("sensitivity", "98%")
    (_, alarms), (missed, found) = user.session.analysis.evaluation(user.session.view.scheme).predictions.confusion
    assert found / (found + missed) == pytest.approx(0.98, abs=0.03)
    user.choose("mistakes")
    assert user.find("rows").model().rowCount() == len(rings_of(user.session.scene).places) == alarms + missed
    user.export(tmp_path / "wrong.csv", "export-panel")
    assert len((tmp_path / "wrong.csv").read_text("utf-8").splitlines()) == 1 + alarms + missed
    user.choose("add-row")
    assert user.find("rows").model().rowCount() == 201


def test_dragging_the_mark_on_the_roc_curve_is_one_change_of_the_threshold(user):
    load_clouds(user, 200, 2, 2)
    user.choose("panel:evaluate")
    view = next(one for one in user.window.findChildren(ChartView) if one.accessibleName() == "ROC curve")
    start, end = (QPointF(*at).toPoint() for at in view.painter.pixels(np.array([view.chart.mark.place, [0.7, 1]])))
    QTest.mousePress(view, Button.LeftButton, Held.NoModifier, start)
    for step in (end - QPoint(20, 0), end):
        QTest.mouseMove(view, step)
        user.wait()
    QTest.mouseRelease(view, Button.LeftButton, Held.NoModifier, end)
    user.wait()
    confusion = user.session.analysis.evaluation(user.session.view.scheme).predictions.confusion
    assert confusion[1, 0] / confusion[1].sum() == pytest.approx(0.7, abs=0.02) == view.chart.mark.place[0]
    assert user.session.history.count() == 1


def test_rows_that_a_gap_leaves_unanswered_offer_the_ways_out(user):
    X, y = clouds(60, 3, 2)
    X[:4, 2] = np.nan
    user.session.load(Project(table(X, y), View()))
    user.pick("model", "Logistic regression")
    user.choose("panel:evaluate")
    assert "without x3" in user.read("evaluation")
    user.press("Exclude", user.find("evaluation"))
    assert "of 60 wrong" in user.read("evaluation")


def test_a_subject_that_is_chosen_in_the_window_is_held_out_whole_and_is_no_feature(user):
    X, _y = clouds(48, 2, 2)
    batches = np.arange(48) // 4
    user.session.load(Project(table(np.column_stack([X, batches]), batches % 2), View()))
    user.choose("panel:evaluate")
    user.pick("subject", "x3")
    folds = user.session.analysis.evaluation(user.session.view.scheme).folds
    assert user.model.inputs == ("x1", "x2") and (folds.reshape(12, 4) == folds[::4, None]).all()


def test_a_test_file_is_evaluated_shown_and_charted(user, tmp_path):
    user.window.open_file("example:penguins")
    user.choose("panel:evaluate")
    user.choose("test-file")
    user.name_file(written(tmp_path / "test.csv", "".join(PENGUINS.read_text().splitlines(keepends=True)[::10])))
    user.press("Continue", user.dialog)
    assert "of 34 wrong" in user.read("evaluation") and len(user.session.scene.test_markers.labels) == 34
    user.press("Export this chart", user.find("ROC curve"))
    user.export(tmp_path / "roc.svg")
    assert "True positive rate" in (tmp_path / "roc.svg").read_text()


def test_a_test_file_is_named_and_its_mistakes_are_listed_but_not_edited(user, tmp_path):
    user.window.open_file(written(tmp_path / "train.csv", "a,kind\n1,x\n2,x\n3,x\n7,y\n8,y\n9,y\n"))
    user.choose("test-file")
    user.name_file(written(tmp_path / "later.csv", "a,kind\n1.5,x\n8.5,x\n7.5,y\n2.5,y\n"))
    user.press("Continue", user.dialog)
    assert "later.csv" in user.read("evaluation")
    assert "later.csv" in user.find("scheme").currentText()

    user.choose("mistakes")
    assert user.find("row-filter").currentText() == "Mistakes in later.csv"
    rows = user.find("rows").model()
    listed = [[rows.index(i, j).data() for j in (0, 1, 4)] for i in range(rows.rowCount())]
    assert listed == [["x", "y", "8.5"], ["y", "x", "2.5"]]
    assert not rows.flags(rows.index(0, 4)) & Qt.ItemFlag.ItemIsEditable
    click_cell(user, "rows", 0, 4)
    assert len(user.session.selection) == 0
    exported = list(mistaken_test_rows(user.session.analysis, user.session.view.scheme))
    assert [row[0] for row in exported] == ["row", 2, 4]

    user.choose("undo")
    assert user.find("row-filter").currentText() == "All rows"
    assert rows.rowCount() == 6


def test_every_models_name_fits_in_the_ranking(user):
    load_clouds(user, 40, 2, 2)
    user.choose("panel:evaluate")
    user.find("findings").setCurrentIndex(1)
    grid = user.find("ranking")
    for i in range(grid.model().rowCount()):
        cell = grid.visualRect(grid.model().index(i, 0)).adjusted(3, 0, -3, 0)
        needed = grid.fontMetrics().boundingRect(cell, Qt.TextFlag.TextWordWrap, grid.model().index(i, 0).data())
        assert cell.contains(needed)
    assert grid.verticalScrollBar().maximum() == grid.horizontalScrollBar().maximum() == 0

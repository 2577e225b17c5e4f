import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest

from core.analysis.document import View
from core.files.project import Project
from core.plane.rings import rings_of
from genclf_gui.widgets.chart_view import ChartView
from tests.gui.driving import Button, Held, Key
from tests.making import clouds, refractive, table, written


def load(user, *shape):
    user.session.load(Project(table(*clouds(*shape)), View()))
    user.wait()


def click_cell(user, name, row, column):
    grid = user.find(name)
    QTest.mouseClick(
        grid.viewport(), Button.LeftButton, Held.NoModifier, grid.visualRect(grid.model().index(row, column)).center()
    )
    user.wait()


def test_the_functions_on_screen_classify_as_the_model_does(user):
    X, y = refractive(features=5, classes=3)
    user.session.load(Project(table(X, y), View()))
    user.wait()
    expected = user.model.posterior(X).argmax(axis=1).tolist()

    def classes_by(cells):
        functions = np.array([float(cell.replace("−", "-")) for cell in cells]).reshape(6, 3)
        return (X @ functions[:-1] + functions[-1]).argmax(axis=1).tolist()

    user.choose("panel:model")
    user.press("All the weights")
    unfolded = user.read("class-functions").partition("All the weights")[2]
    assert classes_by(word for word in unfolded.split() if "." in word) == expected
    user.choose("panel:statistics")
    grid = user.find("classification-functions").model()
    assert classes_by(grid.index(i, k + 1).data() for i in range(6) for k in range(3)) == expected


def test_a_cell_of_the_confusion_matrix_selects_its_held_out_rows(user):
    load(user, 150, 3, 3)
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
    load(user, 200, 3, 2)
    user.choose("panel:evaluate")
    assert not user.find("sensitivity").isEnabled()
    user.pick("positive", "1")
    user.type("sensitivity", "98%")
    (_, alarms), (missed, found) = user.session.analysis.evaluation(user.session.view.scheme).predictions.confusion
    assert found / (found + missed) == pytest.approx(0.98, abs=0.03)
    user.choose("mistakes")
    assert user.find("rows").model().rowCount() == len(rings_of(user.session.scene).places) == alarms + missed
    user.choose("export-panel")
    user.name_file(tmp_path / "wrong.csv")
    assert len((tmp_path / "wrong.csv").read_text("utf-8").splitlines()) == 1 + alarms + missed
    user.choose("add-row")
    assert user.find("rows").model().rowCount() == 201


def test_dragging_the_mark_on_the_roc_curve_is_one_change_of_the_threshold(user):
    load(user, 200, 2, 2)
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


def test_a_finding_applies_its_remedy_and_an_outlier_can_be_selected(user):
    user.window.open_file("example:wine")
    user.choose("panel:statistics")
    user.find("statistics-pages").setCurrentIndex(1)
    click_cell(user, "outliers", 0, 1)
    assert [str(row + 1) for row in user.session.selection] == [user.find("outliers").model().index(0, 0).data()]
    user.press("Give each class its own covariance")
    assert user.model.name == "QDA"
    assert user.find("panels").count() == 7


def test_the_table_of_features_sorts_by_a_click_on_a_heading(user):
    user.window.open_file("example:wine")
    user.choose("panel:statistics")
    user.find("statistics-pages").setCurrentIndex(2)
    header = (grid := user.find("feature-tests")).horizontalHeader()
    QTest.mouseClick(
        header.viewport(), Button.LeftButton, Held.NoModifier, QPoint(header.sectionViewportPosition(1) + 20, 8)
    )
    assert [grid.model().index(i, 0).data() for i in range(2)] == ["flavanoids", "proline"]


def test_a_search_and_one_box_untick_many_features(user):
    load(user, 60, 30, 2)
    user.type("feature-search", "x2")
    user.find("features").setFocus()
    QTest.keyClick(user.find("features"), Key.Key_A, Held.ControlModifier)
    user.tick("features", "x21")
    user.wait()
    assert user.model.inputs == tuple(name for name in user.dataset.names if not name.startswith("x2"))
    user.press("stepwise-box")
    assert 0 < len(user.model.inputs) < len(user.session.analysis.candidates) == 19


def test_the_canvas_shows_any_two_functions_or_the_histograms_of_one(user):
    load(user, 120, 5, 4)
    user.choose("fisher")
    plane = user.session.scene.plane
    user.pick("Up", plane.projection.title(2))
    assert user.session.scene.plane.projection.functions == (0, 2)
    user.pick("Up", "(histograms)")
    assert (user.find("canvas").isVisible(), len(user.find("canvas-chart").chart.series)) == (False, 4)


def test_the_preview_takes_the_classes_from_another_file(user, tmp_path):
    user.choose("open")
    user.name_file(written(tmp_path / "X", "1 2\n2 1\n7 9\n8 7\n"))
    preview = user.dialog
    user.press("labels", preview)
    user.name_file(written(tmp_path / "y", "0\n0\n1\n1\n"))
    user.press("Open", preview)
    assert (user.dataset.labels.tolist(), len(user.dataset.columns)) == ([0, 0, 1, 1], 2)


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

"""Clicks, drags and strokes on the canvas."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from tests.gui.driving import Button, Held, Key

TABLE = "a,b,kind\n1,2,x\n2,1,x\n3,5,x\n6,7,y\n7,5,y\n9,9,y\n"


def tool(user):
    return user.find("canvas").tool.name


def test_a_click_on_a_table_probes_it_and_adds_no_row(opened_table):
    opened_table.click(5, 3)
    assert len(opened_table.dataset) == 6
    assert opened_table.session.view.probe == pytest.approx({"a": 5, "b": 3}, abs=0.1)
    assert not opened_table.session.modified


def test_a_table_takes_points_once_that_tool_is_chosen_but_the_next_table_does_not(opened_table, tmp_path):
    opened_table.key(Key.Key_P)
    opened_table.click(5, 3)
    opened_table.click(5, 4)
    assert len(opened_table.dataset) == 8
    assert opened_table.window.open_file(tmp_path / "t.csv")
    assert tool(opened_table) == "probe"


def test_a_new_drawing_starts_with_the_point_tool(user):
    user.key(Key.Key_R)
    user.choose("new")
    user.click(1, 1)
    assert len(user.dataset) == 1


def test_a_bernoulli_threshold_is_dragged_on_the_canvas(drawn):
    drawn.pick("model", "Naive Bayes")
    drawn.pick("distribution", "Bernoulli")
    drawn.drag((0, 8), (-1, 8), (-2.5, 8))
    assert drawn.model.spec.thresholds["x1"] == pytest.approx(-2.5, abs=0.05) and len(drawn.dataset) == 10
    assert "3 → 0.571" in drawn.read("parameters")


def test_a_gaussian_is_dragged_away_and_one_click_returns_it(drawn):
    drawn.press("shared")
    drawn.press("By hand")
    estimate = drawn.model.bayes
    assert "is its maximum" in drawn.read("gauge")
    drawn.drag(estimate.means[0], (0, 6))
    np.testing.assert_allclose(drawn.model.bayes.means[0], (0, 6), atol=0.08)
    ellipse = drawn.session.scene.ellipses[0]
    end = ellipse.mean + 2 * ellipse.axes[1] * np.sign(ellipse.axes[1, 0])
    drawn.drag(end, (0, 4))
    assert drawn.model.bayes.covariance(0).matrix[1] == pytest.approx([0, 1], abs=0.4)
    assert "below its maximum" in drawn.read("gauge") and "by hand" in drawn.read("notices")
    drawn.press("Return to the estimate")
    assert np.array_equal(drawn.model.bayes.means, estimate.means)


def test_clicks_add_points_where_the_axes_say_and_the_view_stays(user):
    before = user.pixel(9, 9)
    user.click(-3, 4)
    user.click(-3, 4)
    user.click(9.5, -7, right=True)
    user.wait()
    np.testing.assert_allclose(user.dataset.values, [(-3, 4), (-3, 4), (9.5, -7)], atol=0.05)
    assert (user.dataset.labels.tolist(), user.pixel(9, 9)) == ([0, 0, 1], before)
    assert user.read("summary") == "3 points, 0 training errors"


def test_a_drag_refits_on_the_way_and_is_one_step_of_undo(drawn):
    before = drawn.dataset.values
    form = drawn.read("linear-form")
    drawn.drag((-5, 3), (-4, 4), (0, 8), release=False)
    assert drawn.read("linear-form") != form
    QTest.mouseRelease(drawn.surface, Button.LeftButton, Held.NoModifier, drawn.pixel(0, 8))
    np.testing.assert_allclose(drawn.dataset.values, [(0, 8), *before[1:]], atol=0.05)
    drawn.key(Key.Key_Z, Held.ControlModifier)
    assert np.array_equal(drawn.dataset.values, before) and drawn.read("linear-form") == form
    drawn.key(Key.Key_Y, Held.ControlModifier)
    assert drawn.dataset.values[0, 1] > 7


def test_escape_or_undo_cancels_a_drag(drawn):
    before = drawn.dataset.values
    for key, held in ((Key.Key_Escape, Held.NoModifier), (Key.Key_Z, Held.ControlModifier)):
        drawn.drag((-5, 3), (0, 8), release=False)
        drawn.key(key, held)
        QTest.mouseMove(drawn.surface, drawn.pixel(5, 5))
        QTest.mouseRelease(drawn.surface, Button.LeftButton, Held.NoModifier, drawn.pixel(5, 5))
        assert np.array_equal(drawn.dataset.values, before)


def test_a_stroke_of_the_brush_or_the_eraser_is_one_step(user):
    user.press("Brush")
    user.drag((-6, 0), (-3, 0), (0, 0), (3, 0))
    sprayed = len(user.dataset)
    user.press("Erase")
    user.drag((-8, 0), (-1.5, 0))
    assert 0 < len(user.dataset) < sprayed and user.dataset.values[:, 0].min() > -1.5
    user.choose("undo")
    assert len(user.dataset) == sprayed
    user.choose("undo")
    assert len(user.dataset) == 0


def test_selected_points_are_moved_and_deleted_together(drawn):
    drawn.press("Move")
    drawn.drag((-8, 7), (-1, 2))
    drawn.drag((-5, 3), (-5, 6))
    np.testing.assert_allclose(drawn.dataset.values[:3], [(-5, 6), (-2, 8), (-3, 0)], atol=0.08)
    drawn.key(Key.Key_Delete)
    assert drawn.dataset.counts.tolist() == [3, 5]


def test_the_status_bar_gives_the_posterior_under_the_pointer(drawn):
    QTest.mouseMove(drawn.surface, drawn.pixel(-1, 1))
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(drawn.dataset.values, drawn.dataset.labels)
    assert float(drawn.read("pointer").split("P(C₁ | x) = ")[1].split()[0]) == pytest.approx(
        peer.predict_proba([[-1, 1]])[0, 0], abs=0.01
    )


def test_a_point_is_added_and_moved_by_keyboard_alone(user):
    for key, held in ((Key.Key_Right, Held.ShiftModifier), (Key.Key_Return, Held.NoModifier)):
        user.key(key, held)
    ((x, y),) = user.dataset.values
    user.key(Key.Key_Up, Held.ControlModifier)
    user.key(Key.Key_Return, Held.ShiftModifier)
    assert x > 1 and abs(y) < 0.05 and user.dataset.values[0, 1] > 0.2 and user.dataset.labels.tolist() == [0, 1]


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


def test_with_many_features_a_click_explains_itself_until_two_are_left(user):
    user.window.open_file("example:iris")
    user.choose("tool:point")
    user.click(3, 2)
    assert len(user.dataset) == 150 and "one or two numeric features" in user.read("notices")
    user.pick("Across", "petal width (cm)")
    user.press("Only those shown")
    user.click(2, 3)
    np.testing.assert_allclose(user.dataset.values[-1], [np.nan, np.nan, 3, 2], atol=0.03)
    user.tick("classes", "setosa")
    assert user.model.classes == ("versicolor", "virginica")


def test_two_fingers_pan_and_a_pinch_zooms(drawn):
    def bounds():
        return drawn.find("canvas").frame.viewport.bounds

    at, before, moved = QPointF(drawn.pixel(0, 0)), bounds(), QPoint(0, 40)
    event = QWheelEvent(at, at, moved, moved, Button.NoButton, Held.NoModifier, Qt.ScrollPhase.ScrollUpdate, False)
    QApplication.sendEvent(drawn.surface, event)
    assert bounds().top > before.top and bounds().right == pytest.approx(before.right)
    pinch, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(drawn.surface, QNativeGestureEvent(pinch, device, 2, at, at, at, 1.0, QPointF()))
    assert bounds().right - bounds().left == pytest.approx((before.right - before.left) / 2)

import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor, QGuiApplication
from PySide6.QtTest import QTest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

from core.content.numbers import number
from core.models.registry import MODELS
from tests.core.plane.test_plane import expected_colours
from tests.gui.driving import Button, Held, Key


def test_clicks_add_points_where_the_axes_say_and_the_view_stays(user):
    before = user.pixel(9, 9)
    user.click(-3, 4)
    user.click(-3, 4)
    user.click(9.5, -7, right=True)
    user.wait()
    np.testing.assert_allclose(user.dataset.values, [(-3, 4), (-3, 4), (9.5, -7)], atol=0.05)
    assert (user.dataset.labels.tolist(), user.pixel(9, 9)) == ([0, 0, 1], before)
    assert user.read("summary") == "3 points, 0 training errors"


def test_the_panel_shows_scikit_learns_w_and_b_and_says_when_there_are_none(drawn):
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(drawn.dataset.values, drawn.dataset.labels)
    linear = drawn.read("linear-form")
    assert all(number(-float(value), 4) in linear for value in (*peer.coef_[0], peer.intercept_[0]))
    shown = np.array(re.findall(r"-?\d+\.\d+", drawn.read("parameters").replace("−", "-")), float)
    assert all(abs(shown - value).min() <= 0.005 for value in (*peer.means_.flat, *peer.covariance_.flat))
    drawn.press("shared")
    assert "not linear" in drawn.read("linear-form") and drawn.read("model-name") == "QDA, 11 parameters"
    drawn.press("shared")
    assert drawn.read("linear-form") == linear


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("zoomed", [False, True])
def test_the_heatmaps_pixels_are_the_posterior_at_their_places(drawn, classes, zoomed):
    if classes == 3:
        drawn.press("Add class")
        for x, y in ((4, 6), (7, 4), (3, 3), (6, 8)):
            drawn.click(x, y)
    drawn.press("shared")
    for layer in ("Boundary", "Means", "Ellipses", "Points", "Errors"):
        drawn.press(layer)
    if zoomed:
        drawn.wheel(2, 1, 5)
        drawn.drag((0, 0), (1, 1), button=Button.MiddleButton)
    box = drawn.find("canvas").getViewBox()
    random = np.random.default_rng(0)
    (left, right), (bottom, top) = box.viewRange()
    assert (right - left < 10) == zoomed
    places = [left, bottom] + random.uniform(0.02, 0.98, (300, 2)) * [right - left, top - bottom]
    peer = QuadraticDiscriminantAnalysis(solver="eigen").fit(drawn.dataset.values, drawn.dataset.labels)
    posterior = peer.predict_proba(places)
    gaps = abs(drawn.colours(places) - expected_colours(posterior, drawn.session.scene.colours)).max(axis=1)
    assert np.quantile(gaps, 0.95) < 3 and (posterior.max(axis=1) < 0.9).sum() > 20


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


@pytest.mark.parametrize("kind", MODELS, ids=[kind.name for kind in MODELS])
def test_every_stage_of_a_drawing_makes_sense_in_every_tab(user, kind):
    user.pick("model", kind.title)
    user.session.set_view(probe={"x1": 1.0, "x2": 2.0})
    for x, y, right in ((0, 0, False), (0, 0, False), (0, 0, True), (2, 2, True), (4, 4, True), (-3, 5, False)):
        user.click(x, y, right)
        for tab in ("probe", "working", "compare", "evaluate", "data", "model"):
            user.choose(f"panel:{tab}")
        assert (
            "nan"
            not in " ".join(map(user.read, ("parameters", "linear-form", "probe-working", "working"))).lower().split()
        )
        assert ("second class" in user.read("notices")) == (user.dataset.counts[1] == 0)
    user.choose("clear")
    assert (user.colours([(5, 5), (-5, -5)]) == 255).all() and "appear" in user.read("linear-form")


def test_classes_are_added_renamed_recoloured_reordered_and_removed(drawn):
    drawn.press("Add class")
    drawn.click(8, 8)
    drawn.choose("rename-class")
    drawn.type("Rename class", "1", drawn.dialog)
    drawn.press("OK", drawn.dialog)
    assert "already" in drawn.dialog.error_label.text()
    drawn.type("Rename class", "<b>猫", drawn.dialog)
    drawn.press("OK", drawn.dialog)
    drawn.choose("recolour-class")
    drawn.dialog.setCurrentColor(QColor("#112233"))
    drawn.dialog.accept()
    drawn.press("Move class up")
    assert [(label.name, label.colour) for label in drawn.dataset.classes][1] == ("<b>猫", "#112233")
    assert "<b>猫" in drawn.read("parameters")
    drawn.key(Key.Key_1)
    drawn.choose("remove-class")
    assert (drawn.dataset.class_names, len(drawn.dataset)) == (("<b>猫", "2"), 6)
    for _ in range(6):
        drawn.choose("undo")
    assert (drawn.dataset.class_names, len(drawn.dataset)) == (("1", "2"), 10)


def test_the_status_bar_gives_the_posterior_under_the_pointer(drawn):
    QTest.mouseMove(drawn.surface, drawn.pixel(-1, 1))
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(drawn.dataset.values, drawn.dataset.labels)
    assert float(drawn.read("pointer").split("P(1 | x) = ")[1].split()[0]) == pytest.approx(
        peer.predict_proba([[-1, 1]])[0, 0], abs=0.01
    )


def test_a_point_is_added_and_moved_by_keyboard_alone(user):
    for key, held in ((Key.Key_Right, Held.ShiftModifier), (Key.Key_Return, Held.NoModifier)):
        user.key(key, held)
    ((x, y),) = user.dataset.values
    user.key(Key.Key_Up, Held.ControlModifier)
    user.key(Key.Key_Return, Held.ShiftModifier)
    assert x > 1 and abs(y) < 0.05 and user.dataset.values[0, 1] > 0.2 and user.dataset.labels.tolist() == [0, 1]


def test_on_large_data_the_frame_comes_first_and_an_export_waits(user, tmp_path):
    import json

    from core.analysis.document import View
    from core.files.project import Project
    from tests.making import clouds, drawing

    X, y = clouds(30_000, 2, 2)
    user.session.load(Project(drawing(X[y == 0], X[y == 1], model="logistic"), View()))
    user.wait()
    user.click(9, 9)
    assert (
        "30,001 points, errors pending"
        in user.window.findChild(type(user.window.statusBar().pointer), "summary").text()
    )
    assert user.window.export_parameters(tmp_path / "m.json")
    report = json.loads((tmp_path / "m.json").read_text())
    assert sum(entry["count"] for entry in report["classes"]) == 30_001
    assert number(report["evaluation"]["train"]["errors"]) in user.read("summary")


def test_a_number_is_selected_and_copied(drawn):
    label = drawn.find("linear-form")
    b = number(drawn.model.contrast().b, 4)
    top, word = next((top, word) for top, word in label._words() if word.text == b)
    QTest.mouseClick(label, Button.LeftButton, Held.NoModifier, QPoint(round(word.x + 5), round(top + word.y)))
    QTest.keyClick(label, Key.Key_C, Held.ControlModifier)
    assert float(QGuiApplication.clipboard().text()) == pytest.approx(drawn.model.contrast().b, rel=1e-3)

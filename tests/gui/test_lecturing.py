import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from core.files.lessons import lesson_titles
from core.plane.projection import knob_of, projected
from genclf_gui.main_window import MainWindow
from tests.gui.driving import Button, Held, Key
from tests.making import picture


def test_a_chart_takes_the_centre_follows_its_tab_and_goes_back(drawn):
    drawn.press("Enlarge")
    large, before = drawn.find("stage-chart"), drawn.find("stage-chart").chart
    assert large.width() > 550 and not drawn.find("canvas").isVisible()
    drawn.press("shared")
    assert large.chart is not before and large.chart.title == "σ(z)"
    drawn.press("Back to the canvas")
    assert drawn.find("canvas").isVisible() and drawn.find("canvas").frame.scene is drawn.session.scene


def test_a_tab_takes_the_centre_and_gives_it_back(drawn):
    widths = [drawn.find(name).width() for name in ("canvas", "panels")]
    drawn.choose("enlarge-tab")
    assert drawn.find("panels").width() >= sum(widths)
    QTest.keyClick(drawn.window, Key.Key_Escape)
    assert [drawn.find(name).width() for name in ("canvas", "panels")] == widths


def test_presenting_fills_the_screen_and_a_clicker_moves_through_the_lesson(user):
    user.choose("lesson:sharing")
    user.choose("present")
    canvas, window = user.find("canvas"), user.window
    assert window.isFullScreen() and canvas.width() * canvas.height() >= 0.6 * window.width() * window.height()
    seen = []
    for key in (Key.Key_PageDown, Key.Key_PageDown, Key.Key_PageUp):
        user.key(key)
        seen.append((user.session.view.step, user.model.name))
    assert seen == [(1, "QDA"), (1, "LDA"), (0, "QDA")]
    user.key(Key.Key_Escape)
    user.wait()
    assert not window.isFullScreen() and window.menuBar().isVisible()


def test_the_window_fits_1366_by_768_at_125_percent(user):
    user.window.open_file("example:wine")
    user.choose("panel:evaluate")
    least, new = user.window.minimumSizeHint(), MainWindow()
    assert least.width() <= 1366 / 1.25 and least.height() <= 768 / 1.25 - 70
    assert new.height() <= new.screen().availableSize().height()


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


def test_along_one_feature_a_click_adds_a_point(drawn):
    drawn.tick("features", "x2")
    drawn.wait()
    drawn.click(7, 1.8)
    assert drawn.dataset.values[-1, 0] == pytest.approx(7, abs=0.05) and drawn.model.counts == (6, 5)


def test_the_ring_turns_the_line_of_a_projection(drawn):
    drawn.choose("projection")
    viewport, best = drawn.find("canvas").frame.viewport, projected(drawn.session.scene)
    drawn.drag(
        viewport.to_plane(knob_of(drawn.session.scene, viewport)), best.centre + 3, best.centre + np.array([0, 6])
    )
    assert drawn.session.view.direction == pytest.approx(90, abs=1) and len(drawn.dataset) == 10
    assert projected(drawn.session.scene).ratio < best.ratio
    drawn.press("Turn the line to w")
    assert drawn.session.view.direction is None


def test_a_drag_turns_the_surface(drawn):
    drawn.choose("surface")
    surface = drawn.find("surface")
    before = surface.grab().toImage()
    QTest.mousePress(surface, Button.LeftButton, Held.NoModifier, QPoint(100, 100))
    QTest.mouseMove(surface, QPoint(160, 130))
    QTest.mouseRelease(surface, Button.LeftButton, Held.NoModifier, QPoint(160, 130))
    assert drawn.session.view.angle == (-60, 38) and surface.grab().toImage() != before


def test_the_figures_preview_follows_its_style_which_the_project_keeps(drawn, tmp_path):
    drawn.choose("export-figure")
    dialog = drawn.dialog
    before = drawn.find("preview", dialog).pixmap().toImage()
    drawn.pick("Preset", "A paper's column", dialog)
    drawn.type("Title", "Mine", dialog)
    drawn.type("Dots per inch", "40", dialog)
    drawn.pick("animate", "Degree of products", dialog)
    assert not before.isNull() and drawn.find("preview", dialog).pixmap().toImage() != before
    drawn.press("Choose a file…", dialog)
    drawn.name_file(tmp_path / "sweep")
    assert (picture(tmp_path / "sweep.gif").n_frames, picture(tmp_path / "sweep.gif").width) == (3, 136)
    assert (drawn.session.view.figure.title, drawn.session.view.figure.width) == ("Mine", 3.4)


def test_a_lesson_asks_then_points_then_sees_the_step_done(user):
    user.choose("lesson:sharing")
    assert not user.find("shared").isVisible() and not user.find("panels").isVisible()
    user.press("lesson-next")
    assert (user.read("lesson-task"), user.read("lesson-outcome")) == ("", "")
    user.press("It will fall")
    pointer, box = user.find("lesson-pointer"), user.find("shared")
    pointer.follow()
    assert pointer.isVisible() and pointer.geometry().contains(box.mapTo(user.window, box.rect().center()))
    user.press("shared")
    assert user.read("lesson-outcome").startswith("You were right.") and not pointer.isVisible()
    for button in ("next", "next", "next", "sequel"):
        user.press(f"lesson-{button}")
    assert user.session.document.notes.title == lesson_titles()["sigmoid"]


def test_going_back_restores_the_steps_own_data(user):
    user.choose("lesson:numbering")
    for button in ("next", "do", "next", "do", "back"):
        user.press(f"lesson-{button}")
    assert (user.dataset.class_names, user.model.name) == (("A", "B", "C"), "Coded regression")
    assert not user.session.modified


@pytest.mark.parametrize("name", lesson_titles())
def test_every_control_that_a_lesson_names_is_in_sight(user, name):
    user.choose(f"lesson:{name}")
    for step in user.session.document.notes.steps[1:]:
        user.press("lesson-next")
        if step.prediction:
            user.press("lesson-choice-0")
        pointer = user.window.findChild(QWidget, "lesson-pointer")
        pointer.follow()
        assert (pointer.isVisible(), user.read("lesson-outcome")) == (bool(step.pointer), ""), step.task
        if step.sets_up:
            user.press("lesson-do")
            assert step.outcome in user.read("lesson-outcome")


def test_help_opens_the_manual_and_follows_its_links(user):
    user.choose("manual")
    page = user.find("manual-page")
    assert "A first five minutes" in page.toPlainText()
    page.setSource(QUrl("docs/window.md#lessons"))
    page.setSource(QUrl("glossary.md"))
    assert "后验概率" in page.toPlainText() and "|" not in page.toPlainText().split("Bernoulli")[0]

"""Presentation mode, and a tab or a chart in the centre."""

from threading import Event

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from genclf_gui.main_window import MainWindow
from genclf_gui.session.workers import Worker
from genclf_gui.widgets.chart_view import ChartView
from tests.gui.driving import Key, present
from tests.gui.legibility import faults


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
    window = user.window
    assert window.isFullScreen()
    seen = []
    for key in (Key.Key_PageDown, Key.Key_PageDown, Key.Key_PageUp):
        user.key(key)
        seen.append((user.session.view.step, user.model.name))
    assert seen == [(1, "QDA"), (1, "LDA"), (0, "QDA")]
    user.key(Key.Key_Escape)
    user.wait()
    assert not window.isFullScreen() and window.menuBar().isVisible()


def is_in_full_view(widget):
    return widget.isVisible() and widget.visibleRegion().boundingRect() == widget.rect()


def follow_pointer(user):
    pointer = user.window.findChild(QWidget, "lesson-pointer")
    pointer.follow()
    user.wait()
    pointer.follow()
    return pointer


def test_presenting_leaves_most_of_the_screen_to_the_canvas(drawn):
    present(drawn)
    canvas = drawn.find("canvas")
    assert canvas.width() * canvas.height() >= 0.57 * 1280 * 720


@pytest.mark.parametrize("enlarged", [False, True])
def test_the_models_name_its_errors_and_cancel_stay_in_sight(drawn, qtbot, enlarged):
    present(drawn)
    if enlarged:
        drawn.choose("enlarge-tab")
    assert drawn.read("status-model") == drawn.model.name
    assert "training error" in drawn.read("summary")
    parts = [drawn.find(name) for name in ("status-model", "summary", "cancel")]
    released = Event()
    failures = []
    Worker(drawn.session.workers, drawn.window).start("Fitting every model", released.wait, print, failures.append)
    try:
        qtbot.waitUntil(lambda: all(map(is_in_full_view, parts)) and not faults(drawn.window.statusBar()))
        parts[-1].click()
    finally:
        released.set()
    assert [failure.code for failure in failures] == ["cancelled"]


@pytest.mark.parametrize("presenting", [False, True])
@pytest.mark.parametrize("page", ["learning", "tuning"])
def test_an_enlarged_tab_shows_its_chart_whole(user, page, presenting):
    user.window.open_file("example:two-clouds")
    if presenting:
        present(user)
    if page == "tuning":
        user.choose("tune")
    user.window.context.panel_wanted.emit(page)
    user.wait()
    user.choose("enlarge-tab")
    chart = user.find("evaluation").findChild(ChartView)
    assert chart.width() > 900 and is_in_full_view(chart)


def test_a_refusal_is_seen_beside_an_enlarged_tab_and_then_under_the_canvas(drawn):
    drawn.choose("enlarge-tab")
    assert not drawn.window.open_file("missing.csv")
    assert "missing.csv" in drawn.read("notices") and is_in_full_view(drawn.find("notices"))
    drawn.choose("leave-stage")
    assert "missing.csv" in drawn.read("notices") and is_in_full_view(drawn.find("notices"))
    assert drawn.find("notices").width() <= drawn.find("canvas").width()


def test_a_lesson_brings_back_the_sidebar_and_the_user_can_hide_it_again(user):
    user.choose("lesson:sharing")
    present(user)
    for button in ("next", "next", "choice-0"):
        user.press(f"lesson-{button}")
    pointer = follow_pointer(user)
    use_all = user.find("Use all")
    assert pointer.isVisible() and is_in_full_view(use_all)
    user.choose("sidebar")
    assert not follow_pointer(user).isVisible() and not use_all.isVisible()


def test_a_lesson_unfolds_more(user):
    user.choose("lesson:least-risk")
    present(user)
    user.press("lesson-next")
    user.press("lesson-next")
    user.press("lesson-choice-0")
    pointer = follow_pointer(user)
    button = user.find("open-losses")
    assert is_in_full_view(button)
    assert pointer.geometry().contains(button.mapTo(user.window, button.rect().center()))


def test_a_lesson_that_points_at_a_tool_brings_back_the_canvas(user):
    user.choose("lesson:maximum-likelihood")
    user.press("lesson-next")
    user.choose("enlarge-tab")
    user.press("lesson-next")
    user.press("lesson-choice-0")
    assert follow_pointer(user).isVisible() and user.find("canvas").isVisible()


def test_the_window_fits_1366_by_768_at_125_percent(user):
    user.window.open_file("example:wine")
    user.choose("panel:evaluate")
    least, new = user.window.minimumSizeHint(), MainWindow()
    assert least.width() <= 1366 / 1.25 and least.height() <= 768 / 1.25 - 70
    assert new.height() <= new.screen().availableSize().height()

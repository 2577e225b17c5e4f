"""Presentation mode, and a tab or a chart in the centre."""

from PySide6.QtTest import QTest

from genclf_gui.main_window import MainWindow
from tests.gui.driving import Key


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

"""What the window puts off during quick edits, it makes good at rest."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from core import fit
from core.analysis.edits.data import add_points
from core.analysis.edits.settings import set_spec
from genclf_gui.painting.typesetter import Typesetter
from genclf_gui.session.workers import PAUSE


def test_a_drag_has_a_coarse_map_and_a_pause_in_it_a_sharp_one(drawn):
    canvas = drawn.find("canvas")
    drawn.session.dragging = True
    drawn.session.preview(lambda document: add_points(document, np.array([[1.0, 4.0]]), 0, [0, 1]))
    assert canvas.frame.picture.pixels.shape[1] < 0.6 * canvas.area.width()
    drawn.session.workers.finish()
    frame = canvas.frame
    assert np.array_equal(frame.picture.pixels, frame.scene.picture(frame.viewport, frame.style.paper).pixels)
    drawn.session.cancel_gesture()


def test_a_reused_layout_is_the_fresh_one(user):
    user.window.open_file("example:two-clouds")
    user.press("shared")
    for x in range(-6, 6):
        user.click(x, 8)
        for label in map(user.find, ("linear-form", "parameters")):
            fresh = Typesetter(label.font(), label._theme, label._class_labels, label._digits, label._room)
            shown = [one.template.filled(one.numbers).words for one in label._placed]
            assert shown == [fresh.element(one).words for one in label.content]
    assert len(label._templates._known) < 2 * 12


def test_the_sigmoid_has_the_last_point_once_the_clicks_pause(user):
    user.window.open_file("example:two-clouds")
    for x in range(3):
        user.session.apply("Add", lambda document, x=x: add_points(document, np.array([[x, 8.0]]), 0, [0, 1]))
    QTest.qWait(3 * PAUSE)
    chart = user.find("σ(z)").chart
    assert sum(len(series.points) for series in chart.series[1:]) == len(user.dataset)


def test_a_screen_reader_gets_the_last_numbers(drawn, qtbot):
    label = drawn.find("parameters")
    before = label.text()
    drawn.click(-4, 2)
    assert label.text() != before
    qtbot.waitUntil(lambda: QLabel.text(label) == label.text())


def test_a_click_gives_a_small_mixture_its_final_fit_at_once(user):
    user.window.open_file("example:two-clouds")
    user.session.apply("Mixture", lambda document: set_spec(document, model="mixture", components=2))
    user.wait()
    user.click(0, 7)
    assert not user.session.pending and not user.session.analysis.provisional
    fresh = fit(user.dataset, user.session.document.spec)
    assert np.array_equal(user.model.posterior([[0, 0], [1, 3]]), fresh.posterior([[0, 0], [1, 3]]))


def on_screen(window):
    """The pixels as the last painting left them. A widget's own `grab` would paint them anew."""
    return pixels(window.screen().grabWindow(window.winId()))


def pixels(pixmap):
    image = pixmap.toImage().convertToFormat(QImage.Format.Format_RGB32)
    return np.array(image.constBits()).reshape(image.height(), -1, 4).astype(int)


def test_the_pass_that_paints_the_canvas_paints_the_parameters(drawn, qapp):
    label = drawn.find("parameters")
    corner, shown = label.mapTo(drawn.window, QPoint()), label.visibleRegion().boundingRect()
    area = np.s_[corner.y() : corner.y() + shown.height(), corner.x() : corner.x() + shown.width()]
    before = on_screen(drawn.window)[area]
    QTest.mouseClick(drawn.surface, Qt.MouseButton.LeftButton, pos=drawn.pixel(-4, 2))
    qapp.processEvents()
    after = on_screen(drawn.window)[area]
    assert not np.array_equal(after, before)
    assert np.array_equal(after, pixels(drawn.window.grab())[area])


def test_painting_only_the_plane_leaves_the_ticks_as_they_were(drawn):
    QTest.qWait(3 * PAUSE)
    drawn.surface.repaint()
    whole = on_screen(drawn.window)
    drawn.surface.repaint(drawn.find("canvas").area)
    assert np.array_equal(on_screen(drawn.window), whole)


def test_the_readout_is_cleared_when_a_resize_takes_the_map_from_under_the_pointer(drawn):
    canvas, said = drawn.find("canvas"), []
    drawn.window.resize(1800, 900)
    QTest.qWait(PAUSE)
    canvas.pointed.connect(said.append)
    QTest.mouseMove(canvas.viewport(), canvas.area.topRight() + QPoint(-5, 50))
    assert said[-1].startswith("x = ")
    drawn.window.resize(1780, 900)
    QTest.qWait(PAUSE)
    assert said[-1] == ""

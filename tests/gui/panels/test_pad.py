"""The Probe tab's pad."""

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from core.files.saved.project import load_project
from core.pictures.sketch import picture_of
from tests.gui.driving import Button, Held, Key, load_dataset
from tests.handwriting import bars


def open_pad(user, **settings):
    load_dataset(user, bars(), **settings)
    user.choose("panel:probe")
    return user.find("pad")


def stroke(pad, *places, button=Button.LeftButton, release=True):
    """Places are shares of the pad's sides."""
    pixels = [QPoint(round(x * pad.width()), round(y * pad.height())) for x, y in places]
    QTest.mousePress(pad, button, Held.NoModifier, pixels[0])
    for pixel in pixels[1:]:
        QTest.mouseMove(pad, pixel)
    if release:
        QTest.mouseRelease(pad, button, Held.NoModifier, pixels[-1])


def test_the_answer_follows_the_pen_and_what_is_rubbed_out_is_a_gap_that_is_filled_in_orange(user, tmp_path):
    pad = open_pad(user, pca=4)
    assert not pad.parent().parent().findChildren(QLineEdit)
    stroke(pad, (0.1, 0.2), (0.5, 0.2), release=False)
    assert "Predicted: flat" in user.read("pad-answer") and user.session.view.probe is None
    QTest.mouseRelease(pad, Button.LeftButton)
    assert len(user.session.view.probe) == 144

    user.press("Clear")
    stroke(pad, (0.5, 0.1), (0.5, 0.9))
    user.press("Rubber")
    stroke(pad, (0.3, 0.75), (0.7, 0.75))
    gaps = np.isnan(picture_of(user.dataset, user.session.view.probe))
    assert gaps[8, 4:8].all() and not gaps[:6].any()
    assert "Predicted: upright" in user.read("pad-answer") and f"Gaps: {gaps.sum()} of" in user.read("pad-answer")
    colour = pad.grab().toImage().pixelColor(pad.width() // 2, round(0.75 * pad.height()))
    assert colour.red() > 150 and colour.blue() < 60

    assert user.window.save_project(tmp_path / "p.genclf")
    assert load_project(tmp_path / "p.genclf").view.probe == user.session.view.probe


def test_a_real_row_is_rubbed_in_place_and_the_keyboard_draws(user):
    pad = open_pad(user, model="naive-bayes")
    user.press("A real row")
    before = picture_of(user.dataset, user.session.view.probe)
    assert (user.dataset.values == before.ravel()).all(axis=1).any()
    stroke(pad, (0.5, 0.5), button=Button.RightButton)
    after = picture_of(user.dataset, user.session.view.probe)
    assert np.argwhere(after != before).tolist() == [[5, 5], [5, 6], [6, 5], [6, 6]]
    assert "Gaps: 4 of 144" in user.read("pad-answer")

    user.press("Clear")
    for _ in range(5):
        QTest.keyClick(pad, Key.Key_Down, Held.ShiftModifier)
    assert "Predicted: upright" in user.read("pad-answer")

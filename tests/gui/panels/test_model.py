"""The Model and Working tabs."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QGuiApplication, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from core import Dataset
from core.analysis.document import Document
from core.content.numbers import number
from core.models.registry import MODELS
from tests.gui.driving import Button, Held, Key, load_clouds

SIX = Dataset.from_arrays([[1, 0], [2, 0], [1, 1], [-1, 0], [0, 1], [-1, 1]], list("AAABBB"))


def test_the_switch_appears_with_a_small_problem_and_shows_fractions(user, every_tab):
    assert not user.window.findChild(QWidget, "fractions").isVisible()
    user.session.apply("Open", lambda _document: Document(SIX))
    user.press("fractions")
    assert "3/2" in user.read("linear-form") and "2/9" in user.read("parameters")
    user.pick("model", "Logistic regression")
    assert "Only Gaussians" in user.read("why-decimals")
    user.choose("exact")
    assert not user.window.findChild(QWidget, "fractions").isVisible()


def test_the_working_follows_edits_highlights_symbols_and_is_copied_as_latex(drawn):
    drawn.choose("panel:working")
    drawn.click(-7, 7)
    assert "6/11" in drawn.read("working")
    text, around = drawn.find("working"), drawn.model.bayes.means[1] + [0.5, 0]
    before = drawn.colours([around])
    spots = (QPoint(x, y) for y in range(0, text.height(), 6) for x in range(0, 150, 4))
    spot = next(QPointF(spot) for spot in spots if text.mark_at(QPointF(spot)) == "mean:1")
    none = Qt.MouseButton.NoButton
    move = QMouseEvent(QEvent.Type.MouseMove, spot, text.mapToGlobal(spot), none, none, Qt.KeyboardModifier.NoModifier)
    QGuiApplication.sendEvent(text, move)  # the symbol may be scrolled out of sight
    assert (drawn.colours([around]) != before).any()
    drawn.choose("copy-latex")
    assert r"\frac{6}{11}" in QGuiApplication.clipboard().text()


def test_a_hidden_tab_does_no_work(drawn, every_tab):
    drawn.choose("panel:working")
    drawn.choose("panel:data")
    hidden = drawn.read("working"), drawn.read("linear-form")
    drawn.click(-7, 7)
    assert (drawn.read("working"), drawn.read("linear-form")) == hidden
    drawn.choose("panel:model")
    assert drawn.read("linear-form") != hidden[1]


def test_the_panel_shows_scikit_learns_w_and_b_and_says_when_there_are_none(drawn):
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(drawn.dataset.values, drawn.dataset.labels)
    linear = drawn.read("linear-form")
    weights = np.array(re.findall(r"-?\d+\.\d+", linear.replace("−", "-")), float)
    assert weights[:3] == pytest.approx([*-peer.coef_[0], -peer.intercept_[0]], rel=5e-3)
    shown = np.array(re.findall(r"-?\d+\.\d+", drawn.read("parameters").replace("−", "-")), float)
    assert all(abs(shown - value).min() <= 0.005 for value in (*peer.means_.flat, *peer.covariance_.flat))
    drawn.press("shared")
    assert "not linear" in drawn.read("linear-form") and drawn.read("model-name") == "QDA, 11 parameters"
    drawn.press("shared")
    assert drawn.read("linear-form") == linear


@pytest.mark.parametrize("kind", MODELS, ids=[kind.name for kind in MODELS])
def test_every_stage_of_a_drawing_makes_sense_in_every_tab(user, kind, every_tab):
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


def test_a_number_is_selected_and_copied(drawn):
    label = drawn.find("linear-form")
    b = number(drawn.model.contrast().b)
    top, word = next((top, word) for top, word in label._words() if word.text == b)
    QTest.mouseClick(label, Button.LeftButton, Held.NoModifier, QPoint(round(word.x + 5), round(top + word.y)))
    QTest.keyClick(label, Key.Key_C, Held.ControlModifier)
    assert float(QGuiApplication.clipboard().text()) == pytest.approx(drawn.model.contrast().b, rel=5e-3)
    assert not QGuiApplication.clipboard().mimeData().hasHtml()
    label.clearFocus()
    label.setFocus(Qt.FocusReason.TabFocusReason)  # which selects everything
    QTest.keyClick(label, Key.Key_C, Held.ControlModifier)
    copied = QGuiApplication.clipboard().mimeData()
    assert f"<mn>{b}</mn>" in copied.html() and "<" not in copied.text()


def test_the_predictive_estimator_is_offered_for_gaussians_alone_and_is_kept_in_a_project(drawn, tmp_path):
    drawn.pick("estimator", "Predictive")
    assert drawn.read("model-name") == "Predictive LDA, 8 parameters"
    assert "Student's t" in drawn.read("parameters") and not drawn.find("covariance").isVisible()
    assert drawn.window.save_project(tmp_path / "p.genclf")
    drawn.pick("model", "Naive Bayes")
    assert drawn.model.spec.estimator == "ml" and drawn.find("estimator").findText("Predictive") == -1
    assert drawn.window.save_project(tmp_path / "other.genclf")
    assert drawn.window.open_file(tmp_path / "p.genclf")
    assert drawn.read("model-name") == "Predictive LDA, 8 parameters"


def top_of(user, name):
    return user.find(name).mapTo(user.window, QPoint()).y()


def test_the_errors_and_w_come_before_the_parameters(drawn):
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(drawn.dataset.values, drawn.dataset.labels)
    errors = (peer.predict(drawn.dataset.values) != drawn.dataset.labels).sum()
    assert f"{errors} of 10" in drawn.read("training-errors")
    assert top_of(drawn, "training-errors") < top_of(drawn, "linear-form") < top_of(drawn, "parameters")


def test_nothing_jumps_while_points_are_placed(user):
    tops = set()
    for at, (x, y) in enumerate([(-5, 3), (-2, 5), (4, -3), (1, -5), (6, 1), (-3, 0), (0.1, 0), (2, -2)]):
        user.click(x, y, right=2 <= at <= 4)
        tops.add((top_of(user, "linear-form"), top_of(user, "parameters")))
    assert len(tops) == 1


def test_a_long_w_is_folded_so_that_b_stays_in_sight(user):
    load_clouds(user, 120, 30, 2)
    form = user.find("linear-form")
    assert "b =" in user.read("linear-form")
    assert top_of(user, "linear-form") + form.height() < user.window.height()
    before = top_of(user, "parameters")
    user.press("More of the 30 weights", form)
    assert "Boundary" in user.read("linear-form")
    user.press("More of the 30 weights", form)
    assert top_of(user, "parameters") == before

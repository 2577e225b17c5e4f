from dataclasses import dataclass

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QGuiApplication, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider, QWidget

from core.files.lessons import lesson_titles
from core.models.linear import Linear
from genclf_gui.main_window import MainWindow
from tests.gui.driving import Button, Held, Key, User


def test_the_sidebar_shows_only_what_applies(drawn):
    def shown():
        visible = {widget.objectName() for widget in drawn.window.findChildren(QWidget) if widget.isVisible()}
        return visible & {"covariance", "shared", "priors", "alpha", "l2", "costs"}

    assert shown() == {"covariance", "shared", "priors", "costs"}
    drawn.pick("model", "Logistic regression")
    assert shown() == {"l2", "costs"}
    drawn.pick("model", "Least squares")
    assert shown() == set() and drawn.find("map").currentText() == "Scores"
    samples = drawn.window.context.actions["samples"]
    assert not samples.isEnabled() and "cannot draw" in samples.toolTip()


def test_an_impossible_setting_is_named_and_the_model_stays(drawn):
    drawn.pick("model", "Logistic regression")
    before = drawn.model
    drawn.type("l2", "-3")
    assert drawn.model is before and "l2 must be" in drawn.read("notices") and drawn.find("l2").text() == "0"
    drawn.type("l2", "0,5")
    assert drawn.model.spec.l2 == 0.5


def test_dragging_the_threshold_moves_the_boundary_in_one_step_and_leaves_the_map(drawn):
    slider, steps, w = drawn.find("threshold"), drawn.session.history.count(), drawn.model.contrast().w
    QTest.mousePress(slider, Button.LeftButton, Held.NoModifier, slider.rect().center())
    for x in (60, 40, 20):
        QTest.mouseMove(slider, QPoint(x, slider.height() // 2))
    QTest.mouseRelease(slider, Button.LeftButton, Held.NoModifier, QPoint(20, slider.height() // 2))
    line = drawn.session.scene.boundary(drawn.find("canvas").frame.viewport)[0]
    assert (
        slider.value() < 20
        and drawn.session.history.count() == steps + 1
        and np.array_equal(drawn.model.contrast().w, w)
    )
    np.testing.assert_allclose(drawn.model.posterior(line)[:, 0], slider.value() / 100, atol=1e-6)


def test_a_prior_is_set_by_its_slider(drawn):
    drawn.pick("priors", "Set by slider")
    drawn.find("given").findChild(QSlider).setValue(90)
    assert drawn.model.bayes.priors == pytest.approx([0.9, 0.1])


def test_a_bernoulli_threshold_is_dragged_on_the_canvas(drawn):
    drawn.pick("model", "Naive Bayes")
    drawn.pick("distribution", "Bernoulli")
    drawn.drag((0, 8), (-1, 8), (-2.5, 8))
    assert drawn.model.spec.thresholds["x1"] == pytest.approx(-2.5, abs=0.05) and len(drawn.dataset) == 10
    assert "3 → 0.571" in drawn.read("parameters")


def test_the_gallery_follows_edits_picks_a_model_and_overlays_others(drawn):
    drawn.choose("panel:compare")
    wrong = drawn.session.analysis.predictions.errors
    assert drawn.find("gallery:LDA").facts == f"8 parameters\n{wrong} wrong"
    for _ in range(3):
        drawn.click(-6, 4, right=True)
    assert drawn.find("gallery:LDA").facts == f"8 parameters\n{drawn.session.analysis.predictions.errors} wrong"
    assert drawn.session.analysis.predictions.errors != wrong
    drawn.press("Overlay Logistic regression")
    assert "Learnt directly" in drawn.read("comparison")
    drawn.press("gallery:Spherical QDA")
    assert (drawn.model.name, drawn.find("covariance").currentText()) == ("Spherical QDA", "Spherical")


def test_samples_are_shown_exported_and_kept(drawn, tmp_path):
    drawn.choose("samples")
    drawn.press("Draw", drawn.dialog)
    places = drawn.session.scene.sample_markers.places
    drawn.choose("export-samples")
    drawn.name_file(tmp_path / "samples.csv")
    assert len(drawn.dataset) == 10 and len((tmp_path / "samples.csv").read_text().splitlines()) == 201
    drawn.choose("keep-samples")
    assert np.array_equal(drawn.dataset.values[10:], places)


def test_data_from_known_gaussians_shows_the_truth_beside_the_fit(user):
    user.choose("new-problem")
    user.choose("samples")
    user.press("Draw", user.dialog)
    assert len(user.dataset) == 200 and [overlay.name for overlay in user.session.scene.overlays] == ["True boundary"]
    assert "Bayes error" in user.find("Error on all future points").text()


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


def test_the_probe_is_pinned_dragged_and_typed(drawn):
    drawn.press("Probe")
    drawn.drag((5, 5), (-4, 2))
    assert "Predicted: 1" in drawn.read("probe-working") and len(drawn.dataset) == 10
    drawn.type("x1", "6")
    drawn.type("x2", "")
    assert "Predicted: 2" in drawn.read("probe-working") and "integrated out: x2" in drawn.read("probe-working")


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


def test_a_hidden_tab_does_no_work(drawn):
    drawn.choose("panel:working")
    drawn.choose("panel:data")
    hidden = drawn.read("working"), drawn.read("linear-form")
    drawn.click(-7, 7)
    assert (drawn.read("working"), drawn.read("linear-form")) == hidden
    drawn.choose("panel:model")
    assert drawn.read("linear-form") != hidden[1]


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("name", lesson_titles())
def test_each_step_of_a_lesson_is_done_with_one_click(user, name, language):
    user.choose(f"language:{language}")
    user.choose(f"lesson:{name}")
    for step in user.session.document.notes.steps[:4]:  # the fifth of the last is a learning curve, tested by itself
        assert user.read("lesson-text") == step.text and step.text.isascii() <= (language == "en")
        user.press("lesson-do")
        assert step.spec in (None, user.session.document.spec) and not user.session.failed
        user.press("lesson-next")


def test_a_lesson_never_replaces_unsaved_work(drawn):
    drawn.choose("lesson:sharing")
    (other,) = (w for w in drawn.window._others if w.isVisible())
    assert len(drawn.dataset) == 10 and other.session.document.notes.title == "Sharing the covariance"


def test_a_lecturers_notes_travel_in_the_project(drawn, tmp_path):
    drawn.choose("notes")
    drawn.find("Text of the step", dialog := drawn.dialog).setPlainText("<b>Start here")
    drawn.press("“Do it” brings back the points, model, view and tab that are open now", dialog)
    drawn.press("OK", dialog)
    drawn.choose("clear")
    drawn.window.save_project(tmp_path / "lesson.genclf")
    student = User(MainWindow())
    student.window.open_file(tmp_path / "lesson.genclf")
    student.press("lesson-do")
    assert (student.read("lesson-text"), len(student.dataset)) == ("<b>Start here", 10)


def test_a_new_model_needs_only_its_class_and_a_registration(registered, tmp_path):
    @dataclass(frozen=True, eq=False)
    class NearestMean(Linear):
        name, title, settings = "nearest-mean", "Nearest mean", frozenset({"costs"})

        @classmethod
        def fit(cls, training):
            gaps = training.moments.means - training.moments.centre
            return cls(training.moments.centre, gaps, -(gaps**2).sum(axis=1) / 2)

    registered.append(NearestMean)
    user = User(MainWindow())
    user.window.open_file("example:two-clouds")
    user.pick("model", "Nearest mean")
    assert "Boundary" in user.read("linear-form")
    for tab in ("working", "probe", "evaluate", "compare"):
        user.choose(f"panel:{tab}")
    assert user.find("gallery:Nearest mean").isChecked()
    assert all(user.window.export_parameters(tmp_path / f"m.{suffix}") for suffix in ("json", "csv", "tex", "py"))


def test_the_truth_is_named_in_the_comparison_and_comes_back_with_a_step(user, tmp_path):
    user.choose("new-problem")
    user.choose("samples")
    user.press("Draw", user.dialog)
    user.choose("panel:compare")
    assert "True boundary" in user.read("comparison") and "QDA" not in user.read("comparison")
    user.choose("notes")
    user.press("“Do it” brings back the points, model, view and tab that are open now", dialog := user.dialog)
    user.press("OK", dialog)
    user.choose("clear")
    assert user.window.save_project(tmp_path / "p.genclf") and user.window.open_file(tmp_path / "p.genclf")
    user.press("lesson-do")
    assert "True boundary" in user.read("comparison")


@pytest.mark.parametrize(("answer", "kept"), [("Keep them", True), ("Discard", False)])
def test_escape_asks_before_typed_notes_are_lost(user, answer, kept):
    user.choose("notes")
    user.find("Text of the step", dialog := user.dialog).setPlainText("Start here")
    QTest.keyClick(dialog, Key.Key_Escape)
    user.press(answer, user.dialog)
    assert (user.dialog, user.session.document.notes is not None) == (None, kept)

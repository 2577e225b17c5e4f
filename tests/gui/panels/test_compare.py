"""The Compare tab."""

from dataclasses import astuple

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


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


def test_data_from_known_gaussians_shows_the_truth_beside_the_fit(user):
    user.choose("new-problem")
    user.choose("samples")
    user.press("Draw", user.dialog)
    assert len(user.dataset) == 200 and [overlay.name for overlay in user.session.scene.overlays] == ["True boundary"]
    assert "Bayes error" in user.find("Error on all future points").text()


def test_the_truth_is_named_in_the_comparison_and_comes_back_with_a_step(user, tmp_path):
    user.choose("new-problem")
    user.choose("samples")
    user.press("Draw", user.dialog)
    user.choose("panel:compare")
    assert "True boundary" in user.read("comparison") and "QDA" not in user.read("comparison")
    user.choose("notes")
    user.press("lesson-add")
    user.choose("clear")
    assert user.window.save_project(tmp_path / "p.genclf") and user.window.open_file(tmp_path / "p.genclf")
    assert "True boundary" in user.read("comparison")


def test_ticked_models_stand_side_by_side_follow_a_click_and_are_kept_and_exported(drawn, tmp_path):
    drawn.choose("panel:compare")
    drawn.press("side-by-side:QDA")
    left, right = drawn.find("pane:LDA"), drawn.find("pane:QDA")
    assert left.isVisible() and right.isVisible() and not drawn.find("canvas").isVisible()
    assert astuple(left.frame.viewport.bounds) == pytest.approx(astuple(right.frame.viewport.bounds), rel=0.01)

    QTest.mouseClick(right.viewport(), Qt.MouseButton.LeftButton, pos=right.area.center())
    drawn.wait()
    assert drawn.dataset.values[-1] == pytest.approx([0, 0], abs=0.2)
    models = [pane.frame.scene.analysis.model for pane in (left, right)]
    assert [(model.name, sum(model.counts)) for model in models] == [("LDA", 11), ("QDA", 11)]

    drawn.export(tmp_path / "f.svg", "export-figure", ".svg")
    text = (tmp_path / "f.svg").read_text("utf-8")
    assert ">LDA<" in text and ">QDA<" in text and "Spherical" not in text
    assert drawn.window.save_project(tmp_path / "p.genclf")
    drawn.press("Back to one plot")
    assert drawn.find("canvas").isVisible()
    assert drawn.window.open_file(tmp_path / "p.genclf") and drawn.find("pane:QDA").isVisible()

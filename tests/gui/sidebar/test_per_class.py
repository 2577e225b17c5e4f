"""Priors, the threshold and losses."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QLineEdit, QSlider

from core import Dataset
from core.analysis.document import Document
from tests.gui.driving import Button, Held

SIX = Dataset.from_arrays([[1, 0], [2, 0], [1, 1], [-1, 0], [0, 1], [-1, 1]], list("AAABBB"))


def open_editor(user):
    user.choose("losses")
    return user.window.findChild(QDialog, "loss-table")


def test_priors_typed_as_fractions_come_back_as_they_were_typed(user):
    user.session.apply("Open", lambda _document: Document(Dataset.from_arrays(SIX.values, list("AABBCC"))))
    user.pick("priors", "Set by slider")
    fields = {field.accessibleName(): field for field in user.window.findChildren(QLineEdit)}
    for name, text in (("A", "1/2"), ("B", "１／３")):
        fields[f"Prior of {name}"].setObjectName(f"prior-{name}")  # its slider has the same accessible name
        user.type(f"prior-{name}", text)
    assert user.model.spec.priors == {"A": 1 / 2, "B": 1 / 3, "C": 1 / 6}
    assert [fields[f"Prior of {name}"].text() for name in "BC"] == ["1/3", "1/6"]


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


def test_a_typed_loss_moves_the_threshold_and_is_one_undo_step(drawn):
    editor = open_editor(drawn)
    first, second = drawn.dataset.class_names
    drawn.type(f"Loss of deciding {first} for {second}", "1/3", editor)
    assert drawn.model.decision.table.tolist() == [[0, 1], [1 / 3, 0]]
    assert "P(C₁ | x) > 1/4" in drawn.find("loss-rule", editor).text()
    assert drawn.window.context.session.view.map == "regions"
    drawn.choose("undo")
    assert drawn.model.spec.loss is None
    assert drawn.find(f"Loss of deciding {first} for {second}", editor).text() == "1"


def test_a_bad_loss_of_declining_is_named_and_changes_nothing(drawn):
    editor = open_editor(drawn)
    drawn.press("declines", editor)
    assert drawn.model.spec.reject == 0.25
    drawn.type("reject", "-1", editor)
    assert drawn.model.spec.reject == 0.25 and "0 or more" in drawn.window.context.session.message.message
    assert drawn.find("reject", editor).text() == "0.25"

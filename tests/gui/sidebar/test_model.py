"""The model and its settings."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from genclf_gui.widgets.chart_view import ChartView
from tests.gui.driving import Button, Held, load_dataset
from tests.making import li_hang


def slide(user, name, *shares):
    """Drags the handle from the first share of the slider's length through the others."""
    slider = user.find(f"{name}-slider")
    places = [QPoint(round(6 + share * (slider.width() - 12)), slider.height() // 2) for share in shares]
    QTest.mousePress(slider, Button.LeftButton, Held.NoModifier, places[0])
    seen = []
    for place in places[1:]:
        QTest.mouseMove(slider, place)
        user.wait()
        seen.append(user.model.settings_used[name])
    QTest.mouseRelease(slider, Button.LeftButton, Held.NoModifier, places[-1])
    user.wait()
    return seen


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


def test_dragging_the_pooling_changes_the_model_live_and_is_one_step_of_undo(drawn):
    assert not drawn.find("pooling-slider").isVisible()
    drawn.press("more")
    assert slide(drawn, "pooling", 1, 0.7, 0.4) == pytest.approx([0.7, 0.4], abs=0.08)
    assert drawn.find("shared").checkState() == Qt.CheckState.PartiallyChecked
    drawn.choose("undo")
    assert drawn.model.name == "LDA" and drawn.find("pooling").text() == "1"
    drawn.choose("redo")
    drawn.press("shared")
    assert drawn.model.name == "LDA" and drawn.session.document.spec.pooling is None
    drawn.press("shared")
    assert drawn.model.name == "QDA"


def test_ledoit_and_wolfs_amount_is_one_click_and_is_shown(drawn):
    drawn.press("more")
    drawn.press("shrinkage-auto")
    assert drawn.session.document.spec.shrinkage == "auto"
    assert float(drawn.find("shrinkage").text()) == pytest.approx(drawn.model.settings_used["shrinkage"], rel=0.01)


def test_an_impossible_shrinkage_is_named_and_the_model_stays(drawn):
    drawn.press("more")
    drawn.type("shrinkage", "2")
    assert "shrinkage must be" in drawn.session.message.message
    assert drawn.model.name == "LDA" and drawn.find("shrinkage").text() == "0"


def test_one_action_tunes_and_plots_and_a_typed_setting_leaves_tuning(drawn):
    drawn.choose("tune")
    assert any(view.isVisible() and view.chart.title == "Tuning" for view in drawn.window.findChildren(ChartView))
    assert drawn.find("pooling-slider").isVisible()
    assert float(drawn.find("pooling").text()) == drawn.model.tuning.chosen.settings["pooling"]
    drawn.type("shrinkage", "0")
    assert list(drawn.model.tuning.chosen.settings) == ["pooling"]
    drawn.choose("panel:compare")
    assert drawn.find("gallery:Tuned model").isChecked()
    drawn.type("pooling", "0")
    assert drawn.model.name == "QDA" and not drawn.find("tuned").isChecked()


def test_components_are_set_for_all_classes_or_for_each(drawn):
    drawn.pick("model", "Gaussian mixture")
    drawn.type("components", "3")
    drawn.press("more")
    drawn.press("components-each")
    drawn.type("Components: 2", "1")
    assert drawn.session.document.spec.components["2"] == 1
    drawn.press("components-auto")
    assert drawn.session.document.spec.components == "auto"


def test_li_hangs_examples_are_each_two_clicks_from_his_table(user):
    def chosen():
        return [name for name in ("ml", "laplace") if user.find(f"counting-{name}").isChecked()]

    load_dataset(user, li_hang())
    user.press("Count as categories")
    assert chosen() == []
    user.press("counting-ml")
    user.press("counting-ml")
    assert chosen() == ["ml"]
    assert user.model.posterior([[2, "S"]])[0, 0] == pytest.approx(3 / 4)
    user.press("counting-laplace")
    assert chosen() == ["laplace"]
    assert user.model.posterior([[2, "S"]])[0, 0] == pytest.approx(28 / 43)
    user.choose("undo")
    assert chosen() == ["ml"]

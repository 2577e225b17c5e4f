"""The permutation test and the standard errors in the window."""

from core.analysis.edits.settings import set_spec
from tests.gui.driving import load_clouds


def test_a_permutation_test_is_in_the_report_until_the_analysis_changes(user, tmp_path):
    load_clouds(user, 30, 2, 2)
    user.choose("panel:evaluate")
    user.type("Folds", "2")
    user.find("Folds").interpretText()
    user.press("chance")
    assert "of 99 tries" in user.read("permutation-test") and not user.find("chance").isVisible()
    user.export(tmp_path / "with.json", "export-parameters", ".json")
    assert "permutation_p" in (tmp_path / "with.json").read_text("utf-8")

    user.session.apply("", lambda document: set_spec(document, model="logistic"))
    assert not user.read("permutation-test").strip() and user.find("chance").isVisible()
    button = user.find("chance")
    button.click()
    button.click()  # which now stops it
    assert not user.read("permutation-test").strip() and button.text() == "Could this be chance?"


def test_standard_errors_come_when_asked_for_and_go_with_a_penalty(user):
    load_clouds(user, 200, 1, 2)
    user.choose("panel:model")
    assert not user.find("show-standard-errors").isVisible()
    user.session.apply("", lambda document: set_spec(document, model="logistic"))
    assert not user.read("weight-tests").strip()
    user.press("show-standard-errors")
    assert "Wald" in user.read("weight-tests")
    user.session.apply("", lambda document: set_spec(document, l2=1.0))
    assert "penalty" in user.read("weight-tests")

"""Problems with given distributions, typed and dragged as a student would."""

from fractions import Fraction

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel
from scipy.optimize import brentq
from scipy.stats import norm

from core.analysis.evaluation.truth import true_error, true_model
from core.plane.layers import cell_labels
from core.plane.one_feature import overlap_in
from genclf_gui.widgets.controls import Field
from tests.gui.driving import Held, Key


@pytest.fixture
def student(user):
    user.choose("new-problem")
    return user


def tab_through(user, first, *texts):
    """Types into one field after another. None leaves a field as it is."""
    field = user.find(first)
    field.setFocus()
    field.selectAll()
    for text in texts:
        if text is not None:
            QTest.keyClicks(QApplication.focusWidget(), text)
        QTest.keyClick(QApplication.focusWidget(), Key.Key_Tab)
    user.wait()


def given(user):
    return getattr(user.session.document, "problem", None)


def refusals(user):
    labels = user.find("problem").findChildren(QLabel)
    return [label.text() for label in labels if label.isVisible() and label.property("role") == "error"]


def overlap(user):
    return overlap_in(user.session.scene, user.find("canvas").frame.viewport)


def test_the_parabola_of_duda_hart_and_stork_is_typed_in_and_solved(student):
    first, second = "w1 1/2 3 6 1/2 0 0 2", "w2 1/2 3 -2 2 0 0 2"
    tab_through(student, "Name of class 1", *first.split(), *second.split())
    assert student.find("Σ(x1, x1 | w1)").text() == "1/2"
    for line in student.session.scene.boundary(student.find("canvas").frame.viewport):
        x1, x2 = line.T
        np.testing.assert_allclose(x2, 3.514 - 1.125 * x1 + 0.1875 * x1**2, atol=0.02)
    assert "−14.0569" in student.read("linear-form") and "0.00207" in student.read("Error on all future points")
    student.choose("panel:probe")
    student.type("x1", "3")
    student.type("x2", "1.83")
    assert "0.503" in student.read("probe-working")
    sidebar = student.find("Settings")
    assert sidebar.verticalScrollBar().maximum() == sidebar.horizontalScrollBar().maximum() == 0


def test_the_likelier_kind_of_cell_is_not_the_safer_decision(student):
    student.pick("Kind of problem", "Categories")
    tab_through(
        student, "Name of class 1", *["normal", "0.9", "odd", "0.1", "x"], *["seen", ".2", ".4", "other", ".8", ".6"]
    )
    assert refusals(student) == []
    student.choose("losses")
    student.type("Loss of deciding normal for odd", "6")
    student.choose("panel:probe")
    student.pick("x", "seen")
    answer = student.read("probe-working")
    assert "0.818" in answer and "1.09" in answer
    assert student.model.predict(["seen"]) == "odd"


def test_sigma_mirrors_and_the_model_follows_each_keystroke_in_one_undo_step(student):
    student.start_typing("Σ(x2, x1 | 1)", "1/3")
    assert student.find("Σ(x1, x2 | 1)").text() == "1/3"
    assert student.model.bayes.covariance(0).matrix[0, 1] == pytest.approx(1 / 3)
    QTest.keyClick(QApplication.focusWidget(), Key.Key_Return)
    assert student.session.history.count() == 1
    QTest.keyClick(QApplication.focusWidget(), Key.Key_Z, Held.ControlModifier)
    assert [student.find(name).text() for name in ("Σ(x1, x2 | 1)", "Σ(x2, x1 | 1)")] == ["0", "0"]


def test_one_can_pass_through_a_matrix_that_is_no_covariance(student):
    student.type("Σ(x1, x2 | 2)", "2")
    (refusal,) = refusals(student)
    assert "class 2" in refusal and "positive definite" in refusal
    student.type("μ(x1 | 1)", "-1")  # other numbers still take effect
    assert student.find("Σ(x2, x1 | 2)").text() == "2"
    assert (given(student).classes[0].mean[0], given(student).classes[1].covariance[0][1]) == (-1, 0)
    student.type("Σ(x1, x1 | 2)", "5")
    assert (refusals(student), given(student).classes[1].covariance) == ([], ((5, 2), (2, 1)))


def test_escape_takes_back_what_is_not_valid(student):
    before = student.session.document
    student.start_typing("μ(x1 | 2)", "7/")
    QTest.keyClick(QApplication.focusWidget(), Key.Key_Return)
    assert student.session.document is before and "7/" in refusals(student)[0]
    QTest.keyClick(QApplication.focusWidget(), Key.Key_Escape)
    assert (refusals(student), student.find("μ(x1 | 2)").text(), student.session.history.count()) == ([], "3", 0)


def test_saving_says_once_that_typed_numbers_would_be_left_out(student, tmp_path):
    student.type("Σ(x1, x1 | 1)", "-1")
    assert not student.window.save_project(tmp_path / "p.genclf")
    assert "must be positive" in student.read("notices")
    student.choose("notation:dhs")  # after other work, the warning is no longer in sight
    assert not student.window.save_project(tmp_path / "p.genclf")
    assert student.window.save_project(tmp_path / "p.genclf")


def test_repeating_a_save_goes_on_while_a_lesson_is_written(student, tmp_path):
    student.choose("notes")
    student.type("Σ(x1, x1 | 1)", "-1")
    student.session.set_view(loadings=not student.session.view.loadings)  # the first save puts this into the step
    assert not student.window.save_project(tmp_path / "p.genclf")
    assert student.window.save_project(tmp_path / "p.genclf")


def test_probabilities_wait_for_a_value_that_is_added_later(student):
    student.choose("problem:categories")
    student.type("P(x = a | 1)", "1/2")
    assert given(student).classes[0].probabilities == ((Fraction(1, 2), Fraction(1, 2)),)
    student.type("P(x = b | 1)", "0.2")  # what was typed for a is not overwritten
    assert "add up to" in refusals(student)[0]
    student.press("add-value:0")
    student.type("P(x = c | 1)", "0.3")
    assert given(student).classes[0].probabilities == ((Fraction(1, 2), Fraction(1, 5), Fraction(3, 10)),)
    student.session.set_view(probe={"x": 2.0})
    student.choose("problem:remove-value")
    assert given(student).classes[0].probabilities == ((Fraction(5, 7), Fraction(2, 7)),)
    assert student.session.view.probe == {}


def test_neyman_pearson_is_typed_as_an_error_and_its_step_is_in_the_list(student):
    student.pick("rule", "Neyman–Pearson")
    student.type("rule-error", "0.07")
    assert student.session.document.spec.sensitivity == 0.93
    student.type("rule-error", "5")
    assert "between 0 and 1" in student.read("notices")
    assert student.session.document.spec.sensitivity == 0.93

    student.choose("panel:working")
    menu = student.find("steps").menu()
    menu.aboutToShow.emit()
    (step,) = [action for action in menu.actions() if "Neyman" in action.text()]
    step.trigger()
    working = student.find("working")
    assert abs(working.visibleRegion().boundingRect().top() - working.top_of_heading(step.text())) < 20


def test_one_sigma_is_shared_only_on_request(student):
    student.type("Σ(x1, x1 | 1)", "4")
    assert given(student).classes[1].covariance[0][0] == 1
    student.press("One Σ for all classes")
    student.choose("add-class")
    student.type("Σ(x2, x2 | 1)", "2")
    assert [own.covariance for own in given(student).classes] == [((4, 0), (0, 2))] * 3
    assert [own.prior for own in given(student).classes] == [Fraction(1, 3)] * 3


def test_classes_keep_their_numbers_and_colours_when_they_are_moved_and_removed(student):
    student.choose("add-class")
    third, colour = given(student).classes[2], student.dataset.classes[2].colour
    student.choose("raise-class")
    student.session.select_class(0)
    student.choose("remove-class")
    student.choose("problem:add-feature")
    assert (student.dataset.class_names, student.dataset.classes[0].colour) == (("3", "2"), colour)
    assert (given(student).classes[0].mean, given(student).classes[0].prior) == ((*third.mean, 0), Fraction(1, 2))


def test_a_drag_writes_short_numbers_into_the_fields_in_one_undo_step(student):
    student.type("Σ(x1, x1 | 2)", "4/3")
    bounds = student.find("canvas").frame.viewport.bounds
    student.drag((3, 2), (2.5, 2), (2.31, 1.19))
    assert [student.find(f"μ({x} | 2)").text() for x in ("x1", "x2")] == ["2.3", "1.2"]
    assert student.find("Σ(x1, x1 | 2)").text() == "4/3"
    assert (student.session.history.count(), student.find("canvas").frame.viewport.bounds) == (2, bounds)
    student.session.set_view(snap=0.5)
    student.drag((2, 0), (2.4, 1), (2 * 2**0.5, 2 * 2**0.5))  # 2 standard deviations of 2 along the diagonal
    assert given(student).classes[0].covariance == ((2.5, 1.5), (1.5, 2.5))


def test_a_drag_in_three_dimensions_changes_only_the_features_on_the_axes(student):
    student.choose("problem:add-feature")
    student.pick("Across", "x3")
    student.drag((0, 2), (0.5, 2), (1, 3))
    assert given(student).classes[1].mean == (3, 3, 1)


def test_along_one_feature_the_shaded_area_is_the_bayes_error(student, tmp_path):
    student.choose("problem:remove-feature")
    tab_through(student, "μ(x1 | 2)", "1", "4")
    low, high = (brentq(lambda x: norm.pdf(x) - norm.pdf(x, 1, 2), *ends) for ends in ((-5, 0), (0, 5)))
    error = (norm.cdf(low) + norm.sf(high) + norm.cdf(high, 1, 2) - norm.cdf(low, 1, 2)) / 2
    found = overlap(student)
    assert [threshold.x for threshold in found.thresholds] == pytest.approx([low, high], abs=1e-6)
    heights = found.errors.sum(axis=1)
    assert np.diff(found.xs) @ (heights[1:] + heights[:-1]) / 2 == pytest.approx(error, abs=1e-4)
    assert student.window.export_figure(tmp_path / "line.svg")
    assert all(text in (tmp_path / "line.svg").read_text("utf-8") for text in (f">{high:.2f}<", "Error"))
    student.drag((0, norm.pdf(0) / 2), (-1, 0.2), (-2, 0.2))
    assert given(student).classes[0].mean == (-2,)


def test_samples_of_categories_know_their_truth_after_saving(student, tmp_path):
    student.choose("problem:categories")
    student.choose("samples")
    student.press("Draw", student.dialog)
    assert (len(student.dataset), given(student)) == (200, None)
    assert student.window.save_project(tmp_path / "p.genclf") and student.window.open_file(tmp_path / "p.genclf")
    truth = true_model(student.session.document)
    assert true_error(truth, truth) == pytest.approx((2 / 5 + 1 / 5) / 2)


def test_undo_returns_from_the_samples_to_the_problem(student):
    problem = given(student)
    student.choose("samples")
    student.press("Draw", student.dialog)
    assert student.find("model").isVisible() and not student.find("problem").isVisible()
    student.choose("undo")
    assert given(student) == problem and student.find("problem").isVisible()


def test_what_needs_rows_says_why_it_is_disabled(student):
    for name in ("tool:point", "tool:brush", "add-row", "export-answers", "test-file", "tune"):
        action = student.window.context.actions[name]
        assert not action.isEnabled() and "problem" in action.toolTip()


def test_each_cell_of_two_categories_shows_its_posteriors_and_decision(student):
    student.choose("problem:categories")
    student.choose("problem:add-feature")
    labels = {tuple(place): text for place, text in cell_labels(student.session.scene)}
    assert (labels[0, 1], labels[1, 0]) == ("1: 0.667\n2: 0.333\n→ 1", "1: 0.250\n2: 0.750\n→ 2")


def test_a_click_selects_the_number_in_a_field_so_that_typing_replaces_it(user):
    user.choose("new-problem")
    field = next(field for field in user.window.findChildren(Field) if field.isVisible() and field.text())
    QTest.mouseClick(field, Qt.MouseButton.LeftButton)
    user.wait()
    QTest.keyClicks(field, "5")
    assert field.text() == "5"


def test_a_mixture_is_typed_in_and_solved_by_minimax(student):
    student.type("Prior of 1", "0.9")
    assert student.find("Prior of 2").text() == "0.1"
    menu = student.find("Change this class").menu()
    next(action for action in menu.actions() if action.text() == "Add a component").trigger()
    student.type("π(1, 1)", "1/3")
    student.type("μ(x1 | 1, 2)", "-2")
    assert student.find("π(1, 2)").text() == "2/3"
    assert [own.mean for own in given(student).gaussians] == [(0, 0), (-2, 0), (3, 2)]
    student.pick("rule", "Minimax")
    assert student.model.rule.title == "Minimax"
    student.press("remove-component:0:0")
    assert given(student).classes[0].mean == (-2, 0) and not given(student).has_mixtures

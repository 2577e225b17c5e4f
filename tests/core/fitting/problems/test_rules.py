"""Each class's error in a problem, the rules that set a threshold, and classes that are mixtures."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import optimize, stats

from core import ModelSpec, fit
from core.analysis.analysis import analyse
from core.analysis.document import View
from core.analysis.edits.data import add_class
from core.analysis.edits.problem import Entry, problem_document, set_numbers
from core.analysis.edits.settings import set_rule, set_threshold
from core.api.evaluating import evaluate
from core.api.generating import sample
from core.api.problems import (
    bayes_error,
    bhattacharyya,
    class_errors,
    make_problem,
    read_problem,
    roc_curve,
    thresholds,
    write_problem,
)
from core.content.plain import plain_text
from core.explanations.pages.probe import probe_content
from core.explanations.pages.problem import errors_content
from core.explanations.pages.working import derivation_content
from core.files.saved.problem import export_problem
from core.fitting.problems.quadratic_form import QuadraticForm
from core.notices import Refusal
from tests.core.fitting.problems.test_bayes_error import gaussians

PHI = stats.norm.cdf
ONE_SIGMA = gaussians((0.9, 0, 1), (0.1, 2, 1))
TWO_SIGMAS = gaussians((0.3, [0, 1], [[1, 0.5], [0.5, 2]]), (0.7, [2, -1], [[0.5, 0], [0, 2.25]]))
TABLES = make_problem(
    {
        "c0": {"prior": 0.9, "probabilities": {"a": 0.7, "b": 0.2, "c": 0.1}},
        "c1": {"prior": 0.1, "probabilities": {"a": 0.1, "b": 0.3, "c": 0.6}},
    }
)


def two_bumps(*more_features):
    """One class in the middle, and the other on either side of it. Further features tell nothing."""
    bumps = [{"weight": "1/3", "mean": [-3, *more_features]}, {"weight": "2/3", "mean": [3, *more_features]}]
    middle = {"prior": 0.5, "mean": [0, *more_features], "variance": 1}
    return make_problem({"c0": middle, "c1": {"prior": 0.5, "components": bumps, "variance": 1}})


def errors_of(problem, **settings):
    return list(class_errors(fit(problem, ModelSpec(**settings))).values())


@pytest.mark.parametrize("width", [1, 2, 6])
@pytest.mark.parametrize("distance", [0.1, 3, 100])
def test_a_sum_of_squares_has_the_noncentral_chi_squared_distribution(width, distance):
    form = QuadraticForm(np.ones(width), 2 * distance * np.eye(width)[0], distance**2)
    for share in (1e-3, 0.5, 1 - 1e-9):
        assert form.above(stats.ncx2.ppf(share, width, distance**2)) == pytest.approx(1 - share, rel=1e-6)


def test_a_threshold_moves_both_errors_and_brings_in_no_loss():
    document = problem_document(ONE_SIGMA)
    analysis = analyse(set_threshold(document, "c0", "c1", 0.8))
    x = 1 + np.log(9 / 4) / 2
    assert list(class_errors(analysis.model).values()) == pytest.approx([PHI(-x), PHI(x - 2)], abs=1e-12)
    shown = [*errors_content(analysis.model), *probe_content(analysis.model, np.ones(1))]
    text = plain_text([*shown, *derivation_content(analysis, View())]).lower()
    assert "risk" not in text and "loss" not in text


@pytest.mark.parametrize(("positive", "x"), [("c0", stats.norm.ppf(0.95)), ("c1", 2 - stats.norm.ppf(0.95))])
def test_neyman_and_pearson_put_the_boundary_at_a_quantile_of_the_positive_class(positive, x):
    model = fit(ONE_SIGMA, ModelSpec(positive=positive, sensitivity=0.95))
    assert thresholds(model) == pytest.approx([x], abs=1e-9)
    assert model.predict([[x - 0.01], [x + 0.01]]).tolist() == ["c0", "c1"]


def test_minimax_is_bayes_rule_under_the_prior_with_the_greatest_risk():
    def risk(prior):
        weights = np.array([prior, 5 * (1 - prior)])
        return weights.sum() * bayes_error(TWO_SIGMAS.with_priors(list(map(Fraction, weights / weights.sum()))))

    worst = optimize.minimize_scalar(lambda prior: -risk(prior), bounds=(0.1, 0.9))
    model = fit(TWO_SIGMAS, ModelSpec(minimax=True, loss=[[0, 1], [5, 0]]))
    first, second = class_errors(model).values()
    assert [first, 5 * second] == pytest.approx([-worst.fun] * 2, abs=1e-8)
    assert model.rule.worst_prior == pytest.approx(worst.x, abs=1e-4)


def test_for_categories_only_a_randomised_rule_is_exact():
    """The errors are 3/10 and 1/10 if b is c1, and 1/10 and 4/10 if it is c0. A blend of 3 to 2 gives 0.22 each."""
    model = fit(TABLES, ModelSpec(minimax=True))
    assert list(class_errors(model).values()) == pytest.approx([0.3, 0.1])
    assert "0.400" in model.notices[0].message and "0.220" in model.notices[0].message
    assert model.rule.worst_prior == pytest.approx(0.6)
    assert errors_of(TABLES, positive="c1", sensitivity=0.7) == pytest.approx([0.3, 0.1])
    assert not fit(TABLES, ModelSpec(positive="c1", sensitivity=0.6)).notices


def test_the_area_under_the_roc_curve_is_the_chance_of_the_right_order():
    assert roc_curve(ONE_SIGMA).area == pytest.approx(PHI(2 / np.sqrt(2)))
    assert roc_curve(TABLES).area == pytest.approx(0.7 * 0.9 + 0.2 * 0.6 + (0.07 + 0.06 + 0.06) / 2)
    x, y, _levels, area = roc_curve(TWO_SIGMAS)
    assert np.diff(x) @ (y[1:] + y[:-1]) / 2 == pytest.approx(area, abs=1e-3)


def test_the_bhattacharyya_bound_is_that_of_duda_hart_and_stork():
    """Their second chapter's two Gaussians: k = 4 from the means, and ½ ln (5/4) from the covariances."""
    problem = gaussians((0.5, [3, 6], [[0.5, 0], [0, 2]]), (0.5, [3, -2], [[2, 0], [0, 2]]))
    distance = 4 + np.log(5 / 4) / 2
    assert bhattacharyya(problem) == pytest.approx({"distance": distance, "bound": np.exp(-distance) / 2})


def test_four_classes_at_the_corners_of_a_square_are_right_in_their_own_quadrant():
    corners = [(0.25, [x, y, 7], np.eye(3)) for x in (-1, 1) for y in (-1, 1)]
    assert errors_of(gaussians(*corners)) == pytest.approx([1 - PHI(1) ** 2] * 4, abs=1e-8)


def test_the_corners_of_regions_within_a_declined_one_are_counted():
    """The expected errors are from a quadrature over x1 of the exact probabilities along x2."""
    sigma = [[0.69, -0.47], [-0.47, 1.19]]
    problem = gaussians(*(("1/3", mean, sigma) for mean in ([1.35, 0.6], [-0.75, 0.9], [0.6, 0.45])))
    errors = errors_of(problem, loss=[[0, 4, 2], [2, 0, 1], [2, 1, 0]], reject=0.5)
    assert errors == pytest.approx([0.012436, 0.006433, 0.166992], abs=2e-6)


def test_declining_is_no_error():
    problem = gaussians((0.5, [0, 0], np.eye(2)), (0.5, [2, 0], np.eye(2)))
    assert errors_of(problem, reject=0.2) == pytest.approx([PHI(-1 - np.log(4) / 2)] * 2, abs=1e-12)


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ("--minimax --threshold 0.3", "only one"),
        ("--minimax --sensitivity 0.9 --positive c0", "only one"),
        ("--minimax --reject 0.1", "cannot decline"),
        ("--minimax --loss 2,1;1,0", "no threshold makes"),
        ("--minimax --priors c0=1,c1=0", "above 0"),
        ("--threshold 0.3 --costs c0=2", "no costs"),
        ("--sensitivity 0.9", "--positive"),
        ("--sensitivity 1 --positive c0", "under 1"),
    ],
)
def test_a_rule_that_cannot_hold_is_refused(genclf, tmp_path, flags, reason):
    write_problem(ONE_SIGMA, tmp_path / "problem.toml")
    status, _out, err = genclf("fit", tmp_path / "problem.toml", *flags.split())
    assert status and reason in err


def test_minimax_is_refused_for_rows_and_for_three_classes():
    for given in (sample(ONE_SIGMA, 30), gaussians((1, 0, 1), (1, 1, 1), (1, 2, 1))):
        with pytest.raises(Refusal, match=r"[Mm]inimax"):
            fit(given, ModelSpec(minimax=True))


def test_a_third_class_brings_back_bayes_rule():
    document = add_class(set_rule(problem_document(ONE_SIGMA), "minimax"))
    assert analyse(document).model.rule is None


def test_priors_that_are_typed_in_turn_add_up_to_one():
    document = problem_document(gaussians((1, 0, 1), (1, 1, 1), (1, 2, 1)))
    document = set_numbers(document, {Entry("prior", 0): Fraction(1, 2)})
    assert document.problem.priors == (Fraction(1, 2), Fraction(1, 4), Fraction(1, 4))
    document = set_numbers(document, {Entry("prior", 1): Fraction(1, 3)}, kept=[Entry("prior", 0)])
    assert [own.prior for own in document.problem.classes] == [Fraction(1, 2), Fraction(1, 3), Fraction(1, 6)]


def test_a_mixture_has_the_errors_of_its_components_in_any_dimension():
    def lead(x):
        return stats.norm.pdf(x) - stats.norm.pdf(x, -3) / 3 - 2 * stats.norm.pdf(x, 3) / 3

    ends = np.array([optimize.brentq(lead, -3, 0), optimize.brentq(lead, 0, 3)])
    expected = [1 - np.ptp(PHI(ends)), np.ptp(PHI(ends + 3)) / 3 + 2 * np.ptp(PHI(ends - 3)) / 3]
    assert thresholds(two_bumps()) == pytest.approx(ends)
    for problem in (two_bumps(), two_bumps(5, 5)):
        assert errors_of(problem) == pytest.approx(expected, abs=1e-8)
        assert bayes_error(problem) == pytest.approx(np.mean(expected), abs=0.0005)


def test_a_rule_holds_exactly_for_a_mixture_of_one_feature():
    assert np.ptp(errors_of(two_bumps(), minimax=True)) < 1e-10
    for missed in (0.1, 1e-5):  # the latter is a stretch about 0.002 wide, between the bumps
        model = fit(two_bumps(), ModelSpec(positive="c1", sensitivity=1 - missed))
        ends = np.array(thresholds(model))
        assert np.ptp(PHI(ends + 3)) / 3 + 2 * np.ptp(PHI(ends - 3)) / 3 == pytest.approx(missed, abs=1e-9)


def test_a_threshold_beyond_the_range_of_a_float_still_decides():
    model = fit(gaussians((0.5, 0, 1), (0.5, 100, 1)), ModelSpec(positive="c0", sensitivity=0.95))
    u = stats.norm.ppf(0.95)
    assert model.predict([[u - 1e-6], [u + 1e-6]]).tolist() == ["c0", "c1"]
    assert f"log odds z are above {5000 - 100 * u:.2f}" in plain_text(errors_content(model))


def test_a_threshold_on_rows_is_the_costs_that_it_stands_for():
    rows = sample(ONE_SIGMA, 200, seed=1)
    by_threshold = evaluate(rows, ModelSpec(positive="c1", threshold=0.2)).confusion
    np.testing.assert_array_equal(by_threshold, evaluate(rows, ModelSpec(costs={"c1": 4})).confusion)
    model = fit(rows, ModelSpec(positive="c1", threshold=0.2))
    np.testing.assert_array_equal(model.predict(rows) == "c1", model.posterior(rows)[:, 1] > 0.2)


def test_minimax_is_equally_many_deviations_from_classes_that_are_far_apart():
    model = fit(gaussians((0.9, 0, 1), (0.1, 30, 4)), ModelSpec(minimax=True, loss=[[1, 3], [3, 1]]))
    assert thresholds(model)[-1] == pytest.approx(10)


def test_a_mixture_fitted_to_a_problems_samples_is_exported_as_a_problem(tmp_path):
    write_problem(two_bumps(0), tmp_path / "given.toml")
    assert read_problem(tmp_path / "given.toml") == two_bumps(0)
    rows = sample(two_bumps(0), 200, seed=1)
    model = fit(rows, ModelSpec("mixture", components={"c0": 1, "c1": 2}))
    export_problem(tmp_path / "fitted.toml", model, rows)
    again = fit(read_problem(tmp_path / "fitted.toml"))
    np.testing.assert_allclose(again.posterior(rows), model.posterior(rows), atol=1e-9)


def test_weights_that_do_not_add_up_to_one_are_refused():
    bumps = [{"weight": 0.5, "mean": 0}, {"weight": 0.4, "mean": 1}]
    with pytest.raises(Refusal, match="add up to 1"):
        make_problem({"a": {"components": bumps, "variance": 1}, "b": {"mean": 0, "variance": 1}})

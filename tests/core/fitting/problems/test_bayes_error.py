from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy import stats

from core import ModelSpec, fit
from core.api.generating import sample
from core.api.problems import bayes_error, bayes_risk, make_problem, thresholds
from core.fitting.problems import bayes_error as errors


def gaussians(*classes):
    keys = ("prior", "mean", "covariance")
    return make_problem({f"c{k}": dict(zip(keys, own, strict=True)) for k, own in enumerate(classes)})


def summed_on_a_line(classes, losses):
    """The least risk, and where the decision changes, by the midpoint rule."""
    xs, step = np.linspace(-30, 30, 600_001, retstep=True)
    joint = np.column_stack([p * stats.norm.pdf(xs, mu, np.sqrt(variance)) for p, mu, variance in classes])
    risks, inner = joint @ losses, abs(xs[1:]) < 12
    return risks.min(axis=1).sum() * step, xs[1:][inner & (np.diff(risks.argmin(axis=1)) != 0)]


def test_two_gaussians_with_one_covariance_miss_phi_of_half_their_distance():
    sigma = [[2, 1], [1, 2]]
    problem = gaussians(("1/2", [0, 0], sigma), ("1/2", [3, 0], sigma))  # Δ² = 9 · 2/3
    assert errors.bayes_error(problem).exact
    assert bayes_error(problem) == pytest.approx(stats.norm.sf(np.sqrt(6) / 2), rel=1e-12)


def test_identical_classes_miss_all_but_the_likeliest():
    assert bayes_error(gaussians((0.3, [1, 1], np.eye(2)), (0.7, [1, 1], np.eye(2)))) == pytest.approx(0.3)
    assert thresholds(gaussians((0.3, 1, 1), (0.7, 1, 1))) == []


def test_a_far_tail_keeps_its_digits_at_a_large_offset():
    problem = gaussians((0.5, 10**9, 1), (0.5, 10**9 + 20, 1))
    assert thresholds(problem) == [10**9 + 10]
    assert bayes_error(problem) == pytest.approx(stats.norm.sf(10), rel=1e-9, abs=0)


@pytest.mark.parametrize(
    "classes",
    [
        [(0.5, 0, 1), (0.5, 1, 4)],
        [(0.8, 2, 3), (0.2, -1, 0.5)],
        [(0.05, 0, 1), (0.95, 0, 1.5)],
        [(0.2, -2, 1), (0.5, 0, 4), (0.3, 3, 0.25)],
    ],
)
@pytest.mark.parametrize("settings", ["plain", "losses", "declining"])
def test_one_dimension_agrees_with_a_sum_over_a_fine_grid(classes, settings):
    size = len(classes)
    losses = (1 - np.eye(size)) * (1 if settings == "plain" else np.arange(1, size**2 + 1).reshape(size, size))
    reject = 0.6 if settings == "declining" else None
    model = fit(gaussians(*classes), ModelSpec(loss=None if settings == "plain" else losses.tolist(), reject=reject))
    risk, changes = summed_on_a_line(classes, np.column_stack([losses, [reject or 100] * size]))
    assert bayes_risk(model) == pytest.approx(risk, abs=1e-7)
    assert [x for x in thresholds(model) if abs(x) < 12] == pytest.approx(changes, abs=2e-4)
    assert bayes_error(model) == pytest.approx(summed_on_a_line(classes, 1 - np.eye(size))[0], abs=1e-7)


@pytest.mark.parametrize("width", [2, 4, 6])
def test_concentric_gaussians_agree_with_the_chi_squared_distribution(width):
    problem = gaussians((0.5, [0] * width, np.eye(width)), (0.5, [0] * width, 2 * np.eye(width)))
    squared_radius = 2 * width * np.log(2)
    expected = (stats.chi2.sf(squared_radius, width) + stats.chi2.cdf(squared_radius / 2, width)) / 2
    assert errors.bayes_error(problem).exact
    assert bayes_error(problem) == pytest.approx(expected, abs=1e-11)


def test_features_that_tell_nothing_change_neither_error_nor_risk():
    classes = [(0.2, -2, 1), (0.5, 0, 4), (0.3, 3, 0.25)]
    mixing = np.array([[1, 1, 0], [0, 2, 1], [1, 0, 1]])
    wide = gaussians(*((p, mixing @ [mu, 0, 0], mixing @ np.diag([v, 1, 1]) @ mixing.T) for p, mu, v in classes))
    spec = ModelSpec(loss=[[0, 1, 2], [1, 0, 1], [2, 1, 0]], reject=0.3)
    assert bayes_error(wide) == pytest.approx(bayes_error(gaussians(*classes)), abs=0.0005)
    assert bayes_risk(fit(wide, spec)) == pytest.approx(bayes_risk(fit(gaussians(*classes), spec)), abs=0.001)


def test_categories_give_an_exact_fraction_which_samples_bear_out():
    ones = {"a": [Fraction(4, 5), Fraction(2, 3)], "b": [Fraction(2, 5), Fraction(1, 7)]}
    tables = {name: {f"x{j}": {"1": p, "0": 1 - p} for j, p in enumerate(own)} for name, own in ones.items()}
    problem = make_problem({name: {"prior": "1/2", "probabilities": own} for name, own in tables.items()})
    expected = sum(min(own["x0"][u] * own["x1"][v] for own in tables.values()) / 2 for u, v in product("01", "01"))
    assert errors.bayes_error(problem).fraction == expected
    assert bayes_risk(problem) == pytest.approx(float(expected))
    rows = sample(problem, 20_000, seed=1)
    assert np.mean(fit(problem).choose(rows) != rows.labels) == pytest.approx(float(expected), abs=0.01)

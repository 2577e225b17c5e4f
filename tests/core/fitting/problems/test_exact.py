"""Parameters as fractions."""

from fractions import Fraction as Q

import numpy as np
import pytest

from core import Dataset, ModelSpec, Refusal, fit
from core.fitting.problems.exact import exact_model
from core.fitting.problems.model import given_model
from core.fitting.problems.problem import GivenClass, GivenGaussian, GivenProblem

SIX = Dataset.from_arrays([[1, 0], [2, 0], [1, 1], [-1, 0], [0, 1], [-1, 1]], list("AAABBB"))
SPECS = [
    *({"covariance": c, "pooling": p} for c in ("full", "diagonal", "spherical") for p in (0, 1 / 3, 1)),
    *({"shrinkage": s, "pooling": p} for s in (0.1, 1, "auto") for p in (0, 0.5, 1)),
    *({"model": "naive-bayes", "shared": shared} for shared in (False, True)),
    *({"priors": priors, "alpha": 0.5} for priors in ("equal", "smoothed", {"a": 1 / 3, "b": 0.1, "c": 2})),
]


def test_the_six_points_give_the_hand_calculation():
    exact = exact_model(fit(SIX), SIX).gaussians
    z = exact.log_odds(0, 1)
    assert exact.covariances[0].tolist() == [[Q(2, 9), 0], [0, Q(2, 9)]]
    assert (z.A, z.w.tolist(), str(z.b)) == (None, [9, Q(-3, 2)], "-9/4")


def test_given_gaussians_give_the_parabola_of_duda_hart_and_stork():
    first = GivenClass("1", Q(1, 2), GivenGaussian((Q(3), Q(6)), ((Q(1, 2), Q(0)), (Q(0), Q(2)))))
    second = GivenClass("2", Q(1, 2), GivenGaussian((Q(3), Q(-2)), ((Q(2), Q(0)), (Q(0), Q(2)))))
    problem = GivenProblem(("x1", "x2"), (first, second))
    z = exact_model(given_model(problem, ModelSpec()), problem.dataset()).gaussians.log_odds(0, 1)
    # x2 = 3.514 − 1.125 x1 + 0.1875 x1²
    assert [-z.w[0] / z.w[1], -z.A[0, 0] / z.w[1]] == [Q(-9, 8), Q(3, 16)]
    assert -float(z.b) / z.w[1] == pytest.approx(3.514, abs=5e-4)


@pytest.mark.parametrize("settings", SPECS, ids=str)
@pytest.mark.parametrize("estimator", ["ml", "unbiased"])
@pytest.mark.parametrize("labels", ["aaaaabbbbccccc", "aabbc", "abc"])
def test_the_fractions_equal_the_decimals_even_for_flat_classes(settings, estimator, labels):
    rows = np.random.default_rng(3).integers(-30, 30, (len(labels), 3)) / 10
    rows[1, 0] = rows[0, 0]
    dataset = Dataset.from_arrays(rows, list(labels))
    model = fit(dataset, ModelSpec(estimator=estimator, **settings))
    exact = exact_model(model, dataset).gaussians
    z, expected = exact.log_odds(0, 2), model.contrast(0, 2)
    assert all(isinstance(value, Q) for value in (*exact.covariances.flat, *exact.priors, *z.w))
    sigmas = [normal.covariance.matrix for normal in model.factors[0].densities]
    np.testing.assert_allclose(exact.covariances.astype(float), sigmas, atol=1e-12)
    np.testing.assert_allclose([*map(float, z.w), float(z.b)], [*expected.w, expected.b], atol=1e-9)


def test_counted_columns_have_laplaces_fractions():
    dataset = Dataset.from_arrays([["r"], ["r"], ["g"], ["g"], ["b"]], list("aaabb"))
    exact = exact_model(fit(dataset, ModelSpec(model="naive-bayes")), dataset)
    assert sorted(exact.tables[0][0]) == [Q(1, 6), Q(2, 6), Q(3, 6)]


def test_a_model_without_fractions_says_why():
    model = fit(SIX, ModelSpec(model="logistic"))
    with pytest.raises(Refusal, match="Only Gaussians"):
        exact_model(model, SIX)


@pytest.mark.parametrize("settings", [{"priors": {"A": 1e-300, "B": 1}}, {"priors": "smoothed", "alpha": 1e-200}])
def test_fractions_of_hundreds_of_digits_are_refused(settings):
    dataset = SIX.select([0, 1]).appended(np.array([[3.0, 3.0]]), np.array([0]))
    model = fit(dataset, ModelSpec(**settings))
    with pytest.raises(Refusal, match="too many digits"):
        exact_model(model, dataset)

"""A gap gets its expected value, given the rest of its row."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from core.api.reading import read_table
from core.data.dataset import Dataset
from core.fitting.filling import fill_gaps
from core.fitting.fit import fit
from core.fitting.spec import ModelSpec
from core.notices import Refusal

NAN = np.nan
RANDOM = np.random.default_rng(0)
Y = np.repeat([0, 1], 40)
X = 5 + 0.3 * RANDOM.normal(size=(80, 4)) @ RANDOM.normal(size=(4, 4)) + 0.4 * Y[:, None]


def fitted(rows=X, **settings):
    return fit(Dataset.from_arrays(rows, Y), ModelSpec(**settings))


def by_the_book(gaussians, row):
    """From each (weight, mean, covariance), by the formula for a partitioned Gaussian."""
    gap = np.isnan(row)
    weights = []
    means = []
    for weight, mean, sigma in gaussians:
        rest = sigma[np.ix_(~gap, ~gap)]
        weights.append(weight * multivariate_normal(mean[~gap], rest).pdf(row[~gap]))
        means.append(mean[gap] + sigma[np.ix_(gap, ~gap)] @ np.linalg.solve(rest, (row - mean)[~gap]))
    return np.average(means, axis=0, weights=weights)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"shared": False},
        {"model": "mixture"},
        {"model": "kernel"},
        {"model": "naive-bayes"},
        {"model": "naive-bayes", "kernel": ("x1", "x2")},
        {"estimator": "predictive"},
        {"transform": {"x1": "log"}},
        {"transform": {"x1": "sqrt"}, "model": "kernel"},
        {"transform": {"x1": "log1p"}, "model": "mixture"},
    ],
    ids=str,
)
def test_a_gap_gets_the_mean_of_the_density_along_it(settings):
    model = fitted(**settings)
    row = np.array([NAN, *X[3, 1:]])
    line = np.tile(row, (3000, 1))
    line[:, 0] = np.linspace(0.5, 12, len(line))
    features = model.pipeline.encode(line)
    density = np.exp(model.bayes.log_densities(features)) @ model.bayes.priors
    expected = np.average(line[:, 0], weights=density * np.gradient(features[:, 0]))
    assert fill_gaps(model, row[None])[0] == pytest.approx([expected, *row[1:]], rel=1e-6)


@pytest.mark.parametrize("gaps", [[0], [0, 2], [1, 2, 3]])
def test_under_components_a_class_is_their_density_plus_the_left_out_noise(gaps):
    model = fitted(pca=2, shared=False)
    step = model.principal
    V = step.directions
    noise = step.left_out_variance * (np.eye(4) - V @ V.T)
    classes = [
        (0.5, step.mean + V @ own.mean, V @ own.covariance.matrix @ V.T + noise) for own in model.bayes.densities
    ]
    row = X[50].copy()
    row[gaps] = NAN
    assert fill_gaps(model, row[None])[0, gaps] == pytest.approx(by_the_book(classes, row))


def test_a_wide_covariance_fills_as_its_matrix_would():
    wide = np.random.default_rng(1).normal(size=(80, 90))
    model = fitted(wide, shrinkage=0.5)
    row = np.append([NAN, NAN], wide[0, 2:])
    classes = [(0.5, own.mean, own.covariance.matrix) for own in model.bayes.densities]
    assert fill_gaps(model, row[None])[0, :2] == pytest.approx(by_the_book(classes, row))


@pytest.mark.parametrize("settings", [{}, {"pca": 2}, {"degree": 2}, {"model": "naive-bayes"}], ids=str)
def test_an_empty_row_gets_the_mean(settings):
    assert fill_gaps(fitted(**settings), np.full((1, 4), NAN))[0] == pytest.approx(X.mean(axis=0))


def test_a_total_and_a_constant_that_were_set_aside_still_hold():
    table = np.column_stack([X, X[:, 0] + X[:, 1], np.full(80, 7)])
    rows = table[:3].copy()
    rows[0, [4, 5]] = NAN
    rows[1, 0] = NAN
    rows[2, [0, 1]] = NAN
    filled = fill_gaps(fitted(table), rows)
    assert filled[:2] == pytest.approx(table[:2])
    assert filled[2, 0] + filled[2, 1] == pytest.approx(table[2, 4])


@pytest.mark.parametrize("settings", [{"model": "naive-bayes"}, {}, {"pca": 1}], ids=str)
def test_a_category_gets_its_likeliest_value(settings):
    colours = ["blue"] * 30 + ["green", "red"] * 5 + ["red"] * 30 + ["green", "blue"] * 5
    table = [[colour, x + 20 * y] for colour, x, y in zip(colours, X[:, 0], Y, strict=True)]
    model = fitted(table, features=("x1", "x2"), **settings)
    assert fill_gaps(model, np.array([[NAN, 5], [NAN, 25.4]]))[:, 0].tolist() == [0, 2]


def test_a_binned_number_gets_the_mean_of_its_bins_middles():
    model = fitted(np.repeat([0.0, 4, 4, 4], 20)[:, None], model="naive-bayes", bins={"x1": 2}, alpha=0)
    assert fill_gaps(model, np.array([[NAN]]))[0, 0] == pytest.approx(1 / 4 * 1 + 3 / 4 * 3)


def test_a_missing_count_is_in_proportion_to_the_others():
    model = fitted(np.tile([1.0, 3], (80, 1)), model="naive-bayes", multinomial=("x1", "x2"), alpha=0)
    assert fill_gaps(model, np.array([[5, NAN], [NAN, NAN]])) == pytest.approx(np.array([[5, 15], [1, 3]]))


def test_a_discriminative_model_says_why_it_cannot_fill():
    with pytest.raises(Refusal, match="cannot fill gaps"):
        fill_gaps(fitted(model="logistic"), X)


def test_the_lower_halves_of_new_digits_are_filled_better_than_by_their_class_mean():
    digits = read_table("example:digits")
    pixels = digits.values
    labels = digits.labels
    held_out = np.arange(len(digits)) % 10 == 0
    model = fit(digits.without(np.flatnonzero(held_out)), ModelSpec(pca=40, shared=False))
    means = np.array([pixels[~held_out & (labels == k)].mean(axis=0) for k in range(10)])
    lower = np.arange(784) >= 392
    filled = fill_gaps(model, np.where(lower, NAN, pixels[held_out]))
    error = ((filled - pixels[held_out])[:, lower] ** 2).mean()
    error_of_true_class_mean = ((means[labels[held_out]] - pixels[held_out])[:, lower] ** 2).mean()
    assert error < 0.9 * error_of_true_class_mean

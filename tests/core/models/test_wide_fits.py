"""Fits to over 64 features, which take their moments and their inverses in another way."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from core import Dataset, ModelSpec
from core.data import class_scatters
from core.data.moments import class_moments
from core.fitting.fit import fit
from core.models.covariance import is_singular


def rows_and_labels():
    random = np.random.default_rng(0)
    mixing = np.eye(70) + random.normal(0, 0.05, (70, 70))
    return random.standard_normal((4000, 70)) @ mixing, random.integers(3, size=4000)


@pytest.mark.parametrize("detail", ["full", "pooled"])
def test_scatters_are_those_of_the_complete_rows_however_far_from_zero(detail, monkeypatch):
    monkeypatch.setattr(class_scatters, "PIECE", 30_000)
    X, y = rows_and_labels()
    X = (X + 1e9) - 1e9
    X[5, 3] = np.nan
    complete = np.arange(len(X)) != 5
    expected = np.array([np.cov(X[complete & (y == k)].T) * ((complete & (y == k)).sum() - 1) for k in range(3)])
    if detail == "pooled":
        expected = expected.sum(axis=0, keepdims=True)
    moments = class_moments(Dataset.from_arrays(X + 1e9, y), detail)
    np.testing.assert_allclose(moments.scatters, expected, atol=1e-9, rtol=0)
    np.testing.assert_allclose(moments.means[1] - 1e9, X[complete & (y == 1)].mean(axis=0), atol=2e-7)


def test_equal_values_have_no_variance_at_all():
    X, y = rows_and_labels()
    X[:, 7] = 0.1 * (y + 1)
    assert not class_moments(Dataset.from_arrays(X, y)).scatters[:, 7].any()


def test_shrunk_qda_beside_a_constant_column_has_the_likelihood_of_scipy():
    X, y = rows_and_labels()
    model = fit(Dataset.from_arrays(np.insert(X, 4, 0.1, axis=1), y), ModelSpec(shared=False, shrinkage=0.2))
    for k in range(3):
        own = X[y == k]
        sigma = np.cov(own.T, ddof=0)
        normal = multivariate_normal(own.mean(axis=0), 0.8 * sigma + 0.2 * np.diag(sigma.diagonal()))
        assert model.log_likelihoods[k] == pytest.approx(normal.logpdf(own).sum(), rel=1e-12)
        np.testing.assert_allclose(model.classifier.densities[k].log_pdf(own[:5]), normal.logpdf(own[:5]), rtol=1e-12)


def test_a_constant_column_changes_nothing_in_a_fit_that_reads_the_rows():
    X, y = rows_and_labels()
    spec = ModelSpec(shrinkage="auto")
    plain = fit(Dataset.from_arrays(X, y), spec)
    padded = fit(Dataset.from_arrays(np.insert(X, 4, 0.1, axis=1), y), spec)
    assert padded.classifier.shrinkage == pytest.approx(plain.classifier.shrinkage, rel=1e-10)


@pytest.mark.parametrize(("noise", "singular"), [(0, True), (3e-7, True), (1e-5, False)])
def test_a_scatter_is_singular_only_if_a_column_is_all_but_a_combination(noise, singular):
    X, _ = rows_and_labels()
    X[:, 9] = X[:, 0] - X[:, 1] + noise * X[:, 9]
    assert is_singular(np.cov(X.T)) == singular


@pytest.mark.parametrize("dtype", [float, np.uint8])
@pytest.mark.parametrize("order", ["C", "F"])
def test_a_dataset_keeps_its_rows_when_the_array_changes(dtype, order):
    X = np.ones((4, 3), dtype, order)
    dataset = Dataset.from_arrays(X, [0, 0, 1, 1])
    X[:] = 7
    assert (dataset.values == 1).all()

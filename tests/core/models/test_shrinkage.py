import json
import runpy
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.covariance import ledoit_wolf_shrinkage
from sklearn.naive_bayes import GaussianNB

from core import Dataset, ModelSpec, Refusal, fit
from core.analysis.analysis import analyse
from core.analysis.document import View
from core.data.moments import class_moments
from core.explanations.pages.working import derivation
from core.files.export.python import python_module
from core.files.saved.model import load_model
from core.models.gaussian import estimate
from tests.making import correlated_rows, fitted, scene_of, table

NARROW, WIDE = (60, 5), (18, 40)


def blends(X, y, pooling, shrinkage, ddof=0):
    groups = [X[y == k] for k in np.unique(y)]
    own = [np.cov(group.T, ddof=ddof) for group in groups]
    shared = np.average(own, axis=0, weights=[len(group) - ddof for group in groups])
    pooled = [(1 - pooling) * sigma + pooling * shared for sigma in own]
    return [(1 - shrinkage) * sigma + shrinkage * np.diag(np.diag(sigma)) for sigma in pooled]


def log_densities(X, y, sigmas, queries, columns=slice(None)):
    normals = [multivariate_normal(X[y == k].mean(0)[columns], s[columns][:, columns]) for k, s in enumerate(sigmas)]
    return np.column_stack([normal.logpdf(queries[:, columns]) for normal in normals])


def codes(model):
    return [notice.code for notice in model.notices]


@pytest.mark.parametrize("size", [NARROW, WIDE])
@pytest.mark.parametrize("ddof", [0, 1])
@pytest.mark.parametrize(("pooling", "shrinkage"), [(0, 0.2), (0.3, 0.6), (1, 0.4), (0.5, 1)])
def test_a_blend_follows_bayes_rule_on_scipys_densities(size, ddof, pooling, shrinkage):
    X, y = correlated_rows(*size)
    queries, sigmas = correlated_rows(9, size[1], seed=1)[0], blends(X, y, pooling, shrinkage, ddof)
    model = fitted(X, y, pooling=pooling, shrinkage=shrinkage, estimator=["ml", "unbiased"][ddof])
    np.testing.assert_allclose(model.posterior(queries), softmax(log_densities(X, y, sigmas, queries), 1), atol=1e-9)
    assert model.log_likelihood == pytest.approx(log_densities(X, y, sigmas, X)[np.arange(len(y)), y].sum())
    for present in (slice(2, None), slice(3)):
        gapped = np.full_like(queries, np.nan)
        gapped[:, present] = queries[:, present]
        expected = softmax(log_densities(X, y, sigmas, queries, present), 1)
        np.testing.assert_allclose(model.posterior(gapped), expected, atol=1e-9)


def test_whole_shrinkage_without_pooling_is_gaussian_naive_bayes():
    X, y = correlated_rows(*NARROW)
    model = fitted(X, y, shared=True, pooling=0, shrinkage=1)
    np.testing.assert_allclose(model.posterior(X), GaussianNB(var_smoothing=0).fit(X, y).predict_proba(X), atol=1e-9)
    assert (model.name, model.parameter_count) == ("Gaussian naive Bayes", 3 * 5 + 3 * 5 + 2)


@pytest.mark.parametrize("size", [NARROW, WIDE])
def test_auto_is_scikit_learns_ledoit_wolf_amount_of_the_complete_rows(size):
    X, y = correlated_rows(*size)
    residuals = X - np.array([X[y == k].mean(0) for k in range(3)])[y]
    expected = ledoit_wolf_shrinkage(residuals / residuals.std(0), assume_centered=True)
    X = np.column_stack([X, y])  # constant within each class, so it is left out
    X, y = np.vstack([X, [np.nan, *X[0, 1:]]]), np.append(y, 0)
    assert fitted(X, y, shrinkage="auto").settings_used["shrinkage"] == pytest.approx(expected)


@pytest.mark.parametrize("size", [NARROW, WIDE])
@pytest.mark.parametrize("seed", range(4))
def test_units_and_row_order_change_no_blend(size, seed):
    random = np.random.default_rng(seed)
    (X, y), queries = correlated_rows(*size, seed=seed), correlated_rows(9, size[1], seed=9)[0]
    unit, order = 10 ** random.uniform(-6, 6, size[1]), random.permutation(len(X))
    settings = {"pooling": random.uniform(), "shrinkage": "auto" if seed % 2 else random.uniform()}
    changed = fitted((X[order] + 100) * unit, y[order], **settings).posterior((queries + 100) * unit)
    np.testing.assert_allclose(changed, fitted(X, y, **settings).posterior(queries), atol=1e-8)


@pytest.mark.parametrize("size", [NARROW, WIDE])
def test_a_blend_that_is_still_flat_gets_an_imaginary_point(size):
    X, y = correlated_rows(*size)
    X[:, 0] = y
    model, m = fitted(X, y, pooling=0.25, shrinkage=0.5), 0.75 * len(X) / 3 + 0.25 * len(X)
    expected = (m * blends(X, y, 0.25, 0.5)[1] + np.diag(X.var(0))) / (m + 1)
    np.testing.assert_allclose(model.classifier.covariance(1).matrix, expected, atol=1e-12)
    assert "flat-class" in codes(model)


def test_fractional_counts_divide_the_scatter():
    X, y = correlated_rows(*NARROW)
    moments = class_moments(Dataset.from_arrays(X, y))
    light = replace(moments, counts=moments.counts / 16, present=moments.present / 16, scatters=moments.scatters / 16)
    normal = estimate(light, "full", 0, 1, X.std(0))[0]
    np.testing.assert_allclose(normal.covariance.matrix, np.cov(X[y == 0].T, ddof=0) * 1.25 / 0.25)


def test_a_total_is_kept_under_shrinkage():
    X, y = correlated_rows(*NARROW)
    X[:, 4] = X[:, 0] + X[:, 1]
    assert "dependent-column" in codes(fitted(X, y))
    assert codes(fitted(X, y, shrinkage=0.1)) == []


def test_few_rows_for_a_full_covariance_get_a_notice_that_offers_shrinkage():
    X, y = correlated_rows(23, 12)
    (notice,) = fitted(X, y, shrinkage=0).notices
    assert codes(fitted(X, y, **notice.remedies[0].settings)) == []
    assert codes(fitted(*correlated_rows(24, 12))) == codes(fitted(X, y, covariance="diagonal")) == []


def test_a_low_rank_covariance_samples_and_projects_as_its_matrix():
    X, y = correlated_rows(*WIDE)
    sigma, expected = fitted(X, y, pooling=0.5, shrinkage=0.3).classifier.covariance(2), blends(X, y, 0.5, 0.3)[2]
    root, directions = sigma.unwhiten(np.eye(40)), X[:2].T
    np.testing.assert_allclose(root.T @ root, expected, atol=1e-10)
    np.testing.assert_allclose(sigma.projected(directions).matrix, directions.T @ expected @ directions)


@pytest.mark.parametrize("size", [NARROW, WIDE])
@pytest.mark.parametrize("pooling", [0, 0.5, 1])
def test_a_saved_blend_answers_as_before(tmp_path, size, pooling):
    X, y = correlated_rows(*size)
    X[:, 1] = 7
    model = fitted(X, y, pooling=pooling, shrinkage="auto")
    model.save(tmp_path / "model.json")
    loaded, report = load_model(tmp_path / "model.json"), json.loads((tmp_path / "model.json").read_bytes())
    X[0, 2] = np.nan
    np.testing.assert_allclose(loaded.posterior(X), model.posterior(X), atol=1e-12)
    assert loaded.settings_used == model.settings_used
    assert (report["classes"][0].get("covariance") is None) == (size == WIDE)


@pytest.mark.parametrize("pooling", [0, 0.5, 1])
def test_the_python_export_of_a_wide_model_integrates_gaps_out(tmp_path, pooling):
    X, y = correlated_rows(*WIDE)
    queries = correlated_rows(9, 40, seed=1)[0]
    (tmp_path / "model.py").write_text(python_module(fitted(X, y, pooling=pooling, shrinkage=0.4), []), "utf-8")
    expected = softmax(log_densities(X, y, blends(X, y, pooling, 0.4), queries, slice(1, None)), 1)
    queries[:, 0] = np.nan
    np.testing.assert_allclose(runpy.run_path(str(tmp_path / "model.py"))["posterior"](queries), expected, atol=1e-9)


@pytest.mark.parametrize("model", ["gaussian", "logistic"])
def test_too_many_features_are_refused_with_a_remedy_that_needs_no_square_matrix(model):
    dataset = Dataset.from_arrays(*correlated_rows(12, 4000))
    with pytest.raises(Refusal) as refused:
        fit(dataset, ModelSpec(model))
    tracemalloc.start()
    try:
        remedied = fit(dataset, ModelSpec(model, **refused.value.notice.remedies[0].settings))
        str(remedied)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 4000**2 * 8 / 4


@pytest.mark.parametrize("size", [NARROW, WIDE])
def test_fishers_first_direction_is_shrunk_ldas_w_and_the_plane_is_white(size):
    X, y = correlated_rows(*size, classes=2)
    sigma = blends(X, y, 1, 0.4)[0]
    directions = scene_of(table(X, y, ModelSpec(shrinkage=0.4)), fisher=True).plane.projection.directions
    w = np.linalg.solve(sigma, X[y == 0].mean(0) - X[y == 1].mean(0))
    np.testing.assert_allclose(directions[:, 0] / directions[0, 0], w / w[0], atol=1e-8)
    np.testing.assert_allclose(directions.T @ sigma @ directions * len(y) / (len(y) - 2), np.eye(2), atol=1e-9)


@pytest.mark.parametrize("size", [(30, 2), WIDE])
@pytest.mark.parametrize("pooling", [0, 0.25, 1])
def test_the_derivation_ends_the_blend_with_numpys_covariance(size, pooling):
    X, y = correlated_rows(*size, classes=2)
    steps = derivation(analyse(table(X, y, ModelSpec(pooling=pooling, shrinkage=0.4))), View())
    (step,) = [step for step in steps if step.title == "Shrinkage"]
    np.testing.assert_allclose(step.lines[1].terms[-1].values, blends(X, y, pooling, 0.4)[0][:4, :4])

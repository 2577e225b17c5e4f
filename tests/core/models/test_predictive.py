"""The predictive estimator, against SciPy's multivariate t."""

import json

import numpy as np
import pytest
from scipy import stats
from scipy.special import softmax

from core import ModelSpec
from core.analysis.analysis import analyse
from core.analysis.document import View
from core.content.elements import Grid
from core.explanations.pages.probe import probe_content
from core.explanations.pages.working import derivation
from core.files.export.python import python_module
from core.files.saved.model import load_model, model_json
from core.fitting.spec import variants
from core.notices import Refusal
from tests.equations import compared
from tests.making import EVERY_MODEL, clouds, fitted, scene_of, table

X, y = clouds(30, 3, 3)
QUERIES = np.random.default_rng(1).normal(0, 4, (20, 3))

shared_or_not = pytest.mark.parametrize("shared", [True, False])


def scipys(X, y, shared, columns=None):
    groups = [X[y == k] for k in np.unique(y)]
    kept = list(range(X.shape[1])) if columns is None else columns
    densities = []
    for rows in groups:
        sources = groups if shared else [rows]
        nu = sum(len(own) - 1 for own in sources)
        covariance = sum((len(own) - 1) * np.atleast_2d(np.cov(own.T)) for own in sources) / nu
        df = nu - X.shape[1] + 1
        scale = covariance * (len(rows) + 1) / len(rows) * nu / df
        densities.append(stats.multivariate_t(rows.mean(axis=0)[kept], scale[np.ix_(kept, kept)], df))
    return densities


def scipys_posterior(densities, queries):
    return softmax(np.log(np.bincount(y)) + np.column_stack([t.logpdf(queries) for t in densities]), axis=1)


def predictive(shared, X=X, y=y):
    return fitted(X, y, estimator="predictive", shared=shared)


@shared_or_not
def test_the_densities_and_posteriors_are_scipys(shared):
    model, densities = predictive(shared), scipys(X, y, shared)
    assert np.allclose(model.bayes.log_densities(QUERIES).T, [t.logpdf(QUERIES) for t in densities])
    assert np.allclose(model.posterior(QUERIES), scipys_posterior(densities, QUERIES))
    assert np.isclose(model.log_likelihood, sum(t.logpdf(X[y == k]).sum() for k, t in enumerate(densities)))
    assert model.parameter_count == fitted(X, y, shared=shared).parameter_count


def test_one_feature_gives_the_prediction_interval_of_the_textbooks():
    values = X[y == 0, 0]
    n = len(values)
    expected = stats.t(n - 1, values.mean(), values.std(ddof=1) * np.sqrt(1 + 1 / n))
    density = predictive(False, X[:, :1]).bayes.densities[0]
    assert np.allclose(density.log_pdf(QUERIES[:, :1]), expected.logpdf(QUERIES[:, 0]))
    assert stats.kstest(density.sample(4000, np.random.default_rng(0))[:, 0], expected.cdf).pvalue > 0.01


@shared_or_not
def test_the_model_its_file_and_its_module_agree_with_gaps_and_far_away(shared, tmp_path):
    model = predictive(shared)
    queries = np.vstack([QUERIES * [1, np.nan, 1], QUERIES, [[1e200, -1e200, 0], [np.nan] * 3]])
    posterior = model.outputs_of(queries)
    assert np.allclose(posterior[:20], scipys_posterior(scipys(X, y, shared, [0, 2]), QUERIES[:, [0, 2]]))
    assert np.allclose(posterior[-2], scipys_posterior(scipys(X, y, shared), [[1e100, -1e100, 0]]))
    assert np.allclose(posterior[-1], np.bincount(y) / len(y))

    model.save(tmp_path / "m.json")
    assert np.array_equal(load_model(tmp_path / "m.json").outputs_of(queries), posterior)
    module = {}
    exec(python_module(model, []), module)
    assert np.allclose(module["posterior"](queries), posterior)


@shared_or_not
def test_the_report_and_the_probe_have_scipys_numbers(shared):
    model, densities = predictive(shared), scipys(X, y, shared)
    for entry, t in zip(json.loads(model_json(model, [], {}))["classes"], densities, strict=True):
        assert np.allclose(entry["mean"], t.loc) and np.allclose(entry["scale"], t.shape)
        assert entry["degrees_of_freedom"] == t.df
    grid = [element for element in probe_content(model, QUERIES[0]) if isinstance(element, Grid)][1]
    for (_name, q, f, c, _likelihood), t in zip(grid.rows, densities, strict=True):
        assert np.isclose(np.exp(c.log) / (1 + q / f) ** ((f + 3) / 2), t.pdf(QUERIES[0]), atol=0)


@pytest.mark.parametrize("change", [{"degrees_of_freedom": [0, 1, 1]}, {"inflations": [1]}, {"covariances": [[1] * 3]}])
def test_a_damaged_file_is_refused(change, tmp_path):
    saved = json.loads(model_json(predictive(True), [], {}))
    saved["fitted"] |= change
    (tmp_path / "m.json").write_text(json.dumps(saved))
    with pytest.raises(Refusal, match="damaged"):
        load_model(tmp_path / "m.json")


@shared_or_not
def test_each_line_of_the_working_follows_from_the_one_before(shared):
    document = table(X, y + 1, ModelSpec(estimator="predictive", shared=shared))
    view = View(probe=dict(zip(document.dataset.names, QUERIES[0].tolist(), strict=True)))
    known = {f"p(x | {k})": t.pdf(QUERIES[0]) for k, t in enumerate(scipys(X, y, shared), 1)}
    lines = [line for step in derivation(analyse(document), view) for line in step.lines]
    pairs = list(compared(lines, known))
    assert len(pairs) > 20
    for before, after, sides in pairs:
        assert np.allclose(before, after, atol=0), sides


@shared_or_not
def test_the_ellipses_are_those_of_the_scale_matrix(shared):
    scene = scene_of(table(X, y, ModelSpec(estimator="predictive", shared=shared)), axes=("x3", "x1"))
    for ellipse, t in zip(scene.ellipses, scipys(X, y, shared, [2, 0]), strict=True):
        assert np.allclose(ellipse.mean, t.loc) and np.allclose(ellipse.axes.T @ ellipse.axes, t.shape)


def test_hundreds_of_features_do_not_overflow():
    wide, labels = np.random.default_rng(0).normal(size=(800, 720)), np.arange(800) % 2
    logs = predictive(True, wide, labels).bayes.log_densities(wide[:3])
    assert np.allclose(logs.T, [t.logpdf(wide[:3]) for t in scipys(wide, labels, True)])


@pytest.mark.parametrize(("shared", "least"), [(True, 5), (False, 8)])
def test_it_needs_as_many_degrees_of_freedom_as_features(shared, least):
    labels = np.arange(least) % 2
    assert [t.df for t in predictive(shared, QUERIES[:least], labels).bayes.densities] == [1, 1]
    with pytest.raises(Refusal, match="needs at least"):
        predictive(shared, QUERIES[: least - 1], labels[:-1])


def test_a_flat_class_is_named():
    flat = X.copy()
    flat[y == 1, 2] = 0
    with pytest.raises(Refusal, match="class 1 lacks"):
        predictive(False, flat)


def test_no_other_model_takes_it():
    spec = ModelSpec(estimator="predictive")
    assert list(variants(spec)) == [*EVERY_MODEL, "Predictive LDA"]
    assert spec.changed(model="naive-bayes").estimator == "ml"
    with pytest.raises(Refusal, match="Choose from ml, unbiased"):
        ModelSpec(model="naive-bayes", estimator="predictive")


@shared_or_not
def test_a_pooling_of_0_or_1_outranks_the_switch_and_is_saved(shared, tmp_path):
    model = fitted(X, y, estimator="predictive", pooling=float(shared), shared=not shared)
    model.save(tmp_path / "model.json")
    for one in (model, load_model(tmp_path / "model.json")):
        assert one.name == predictive(shared).name
        assert one.posterior(QUERIES) == pytest.approx(predictive(shared).posterior(QUERIES))


def test_a_blend_is_refused():
    with pytest.raises(Refusal, match="cannot blend"):
        fitted(X, y, estimator="predictive", pooling=0.5)

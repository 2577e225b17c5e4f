"""Principal components as a step of the pipeline."""

import json

import numpy as np
import pytest
from scipy import stats
from scipy.special import softmax
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from core.analysis.analysis import analyse
from core.analysis.document import Document, View
from core.data.dataset import Dataset
from core.files.export.python import python_module
from core.files.saved.model import load_model
from core.fitting.fit import fit
from core.fitting.sampling import sample
from core.fitting.spec import ModelSpec
from core.notices import Refusal
from core.plane.build import build_scene


def table(rows=60, columns=6):
    random = np.random.default_rng(1)
    y = np.arange(rows) % 2
    X = random.normal(size=(rows, columns)) @ random.normal(size=(columns, columns)) + 2 * y[:, None] + 5
    return X, y


def fitted(X, y, **settings):
    return fit(Dataset.from_arrays(X, y), ModelSpec(**settings))


def with_gaps(X):
    rows = X[:5].copy()
    rows[0, 1] = np.nan
    rows[1, :3] = np.nan
    rows[2, 1:6] = np.nan
    rows[3, :6] = np.nan
    return rows


@pytest.mark.parametrize("shape", [(60, 6), (12, 30)])
def test_lda_on_components_agrees_with_scikit_learn(shape):
    X, y = table(*shape)
    model = fitted(X, y, pca=3)
    pca = PCA(3, svd_solver="full").fit(X)
    lda = LinearDiscriminantAnalysis(solver="lsqr").fit(pca.transform(X), y)
    assert model.principal.directions == pytest.approx(pca.components_.T)
    assert model.principal.shares[:3] == pytest.approx(pca.explained_variance_ratio_)
    assert model.posterior(X) == pytest.approx(lda.predict_proba(pca.transform(X)))


def test_raw_weights_give_the_log_odds():
    X, y = table()
    model = fitted(X, y, pca=3)
    z = model.on_raw_columns(model.contrast())
    assert X @ z.w + z.b == pytest.approx(model.scores(X) @ [1, -1])


def test_a_gap_is_integrated_out_of_the_density_plus_noise():
    X, y = table()
    model = fitted(X, y, pca=3, shared=False)
    V = model.principal.directions
    noise = np.linalg.eigvalsh(np.cov(X.T, ddof=0))[:3].mean() * (np.eye(6) - V @ V.T)
    for row in with_gaps(X)[:3]:
        seen = ~np.isnan(row)
        logs = []
        for normal in model.bayes.densities:
            mean = X.mean(axis=0) + V @ normal.mean
            sigma = V @ normal.covariance.matrix @ V.T + noise
            logs.append(stats.multivariate_normal(mean[seen], sigma[seen][:, seen]).logpdf(row[seen]))
        assert model.posterior([row])[0] == pytest.approx(softmax(logs))


@pytest.mark.parametrize("model", ["gaussian", "naive-bayes"])
def test_a_far_row_with_a_gap_is_still_atypical(model):
    X, y = table()
    found = fitted(X, y, model=model, pca=3)
    rows = found.pipeline.decode(np.array([[0.0, 0, 0], [100, 0, 0]]))
    rows[:, 1] = np.nan
    near, far = found.typicality(rows)
    assert far < 0.001 < 0.1 < near


def test_all_components_change_nothing_even_for_students_t_with_gaps():
    X, y = table()
    rows = with_gaps(X)
    plain = fitted(X, y, estimator="predictive").posterior(rows)
    assert fitted(X, y, estimator="predictive", pca=6).posterior(rows) == pytest.approx(plain, abs=0.01)


@pytest.mark.parametrize(
    "settings",
    [{}, {"degree": 2}, {"model": "naive-bayes"}, {"model": "mixture"}, {"model": "kernel"}, {"model": "logistic"}],
)
def test_a_file_and_a_script_answer_as_the_model_does(settings, tmp_path):
    X, y = table()
    X = np.column_stack([X.astype(object), np.array(["u", "v", "w"])[np.arange(60) % 3]])
    dataset = Dataset.from_arrays(X, y)
    model = fit(dataset, ModelSpec(pca=2, features=dataset.names, **settings))
    rows = with_gaps(X)
    expected = model.outputs_of(model.query(rows)[1])
    assert np.isnan(expected).any() == (model.bayes is None)
    model.save(tmp_path / "model.json", with_rows=True)
    loaded = load_model(tmp_path / "model.json")
    assert loaded.outputs_of(loaded.query(rows)[1]) == pytest.approx(expected, nan_ok=True)
    if not model.holds_rows:
        script = {}
        exec(python_module(model, []), script)
        assert script["posterior"](rows) == pytest.approx(expected, nan_ok=True)


def test_samples_are_raw_rows_about_the_mean():
    X, y = table()
    dataset = Dataset.from_arrays(X, y)
    drawn = sample(fit(dataset, ModelSpec(pca=2)), dataset, 2000, seed=0)
    assert drawn.values.mean(axis=0) == pytest.approx(X.mean(axis=0), abs=0.3)


@pytest.mark.parametrize(("shape", "count", "most"), [((60, 6), 7, 6), ((12, 30), 12, 11)])
def test_too_many_components_are_refused(shape, count, most):
    with pytest.raises(Refusal, match=f"only {most}"):
        fitted(*table(*shape), pca=count)


def test_components_lift_the_limit_of_a_mixture():
    X, y = table(820, 101)
    with pytest.raises(Refusal) as refusal:
        fitted(X, y, model="mixture")
    (remedy,) = refusal.value.notice.remedies
    assert len(fitted(X[:80], y[:80], model="mixture", **remedy.settings).features) == 10


def test_tuning_reaches_the_component_that_separates():
    random = np.random.default_rng(0)
    y = np.arange(30) % 2
    X = random.normal(size=(30, 20)) / 10
    X[:, :2] *= [300, 100]
    X[:, 2] += 3 * y
    assert fitted(X, y, pca="auto").spec.pca == 3


def test_other_rows_give_the_same_file_even_with_every_component(tmp_path):
    """Turning each class's rows about their mean keeps its moments, so the file cannot tell which rows it had."""
    X, y = table(8, 20)
    ones = np.full((4, 4), 1 / 4)
    normal = np.array([1.0, 2, -4, 1]) / np.sqrt(22)
    mirror = np.eye(4) - 2 * np.outer(normal, normal)
    assert mirror @ ones == pytest.approx(ones)
    other = X.copy()
    for k in (0, 1):
        other[y == k] = mirror @ X[y == k]

    def numbers(rows):
        fitted(rows, y, pca=7, shared=False).save(tmp_path / "model.json")
        found = []
        json.loads((tmp_path / "model.json").read_text("utf-8"), parse_float=lambda text: found.append(float(text)))
        return found

    assert numbers(other) == pytest.approx(numbers(X), abs=1e-6)


@pytest.mark.parametrize("settings", [{}, {"model": "mixture"}, {"model": "naive-bayes"}, {"degree": 2}])
def test_the_map_on_two_raw_columns_is_the_answer_to_a_row_with_no_others(settings):
    X, y = table()
    analysis = analyse(Document(Dataset.from_arrays(X, y), ModelSpec(pca=3, **settings)))
    names = analysis.model.inputs
    scene = build_scene(analysis, View(axes=(names[4], names[1])))
    rows = np.full((3, 6), np.nan)
    rows[:, [4, 1]] = X[:3, [4, 1]]
    assert softmax(scene.surface.at(rows[:, [4, 1]]), axis=1) == pytest.approx(analysis.model.posterior(rows))


def test_rows_near_the_origin_and_far_from_it_give_the_same_posteriors():
    X, y = table()
    near = X - X.mean(axis=0) + X.std(axis=0)
    far = near + 1e6
    assert np.allclose(fitted(near, y, pca=3).posterior(near), fitted(far, y, pca=3).posterior(far), rtol=0, atol=1e-8)

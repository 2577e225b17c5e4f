import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import PolynomialFeatures

from core import Dataset, ModelSpec, fit
from core.files.export.python import python_module
from core.files.saved.model import load_model
from core.fitting.problems.problem import GivenGaussian
from core.fitting.sampling import sample
from core.models.registry import MODELS
from core.notices import Refusal
from tests.making import clouds, drawing, scene_of, table

ALL_THREE = {"x1": "log", "x2": "log1p", "x3": "sqrt"}


def fitted(X, y, **settings):
    return fit(Dataset.from_arrays(X, y), ModelSpec(**settings))


def positive():
    X, y = clouds(rows=240)
    return np.exp(X / 4), y


def expanded(X, degree):
    transformed = np.column_stack([np.log(X[:, 0]), np.log1p(X[:, 1]), np.sqrt(X[:, 2])])
    return PolynomialFeatures(degree, include_bias=False).fit_transform(transformed)


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_lda_on_derived_features_is_scikit_learns(degree):
    X, y = positive()
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(expanded(X, degree), y)
    model = fitted(X, y, transform=ALL_THREE, degree=degree)
    assert model.posterior(X) == pytest.approx(peer.predict_proba(expanded(X, degree)), abs=1e-5)


@pytest.mark.parametrize("name", [model.name for model in MODELS])
def test_every_model_takes_derived_features_and_is_saved_with_them(name, tmp_path):
    X, y = positive()
    fitted(X, y, model=name, transform=ALL_THREE, degree=2).save(tmp_path / "model.json", with_rows=True)
    expected = fitted(expanded(X, 2), y, model=name).posterior(expanded(X, 2))
    assert load_model(tmp_path / "model.json").posterior(X) == pytest.approx(expected, abs=1e-6)


def test_features_are_named_by_their_formulas_and_text_is_not_multiplied():
    X, y = positive()
    rows = [[a, "uv"[i % 2], b] for i, (a, b, _) in enumerate(X.tolist())]
    model = fitted(rows, y, features=["x1", "x2", "x3"], transform={"x1": "log"}, degree=2)
    assert model.features == ("log(x1)", "x2=v", "x3", "log(x1)²", "log(x1)·x3", "x3²")


def test_binned_columns_are_not_multiplied_and_cannot_be_transformed():
    X, y = positive()
    assert fitted(X, y, model="naive-bayes", bins={"x1": 3, "x2": 3}, degree=3).features[3:] == ("x3²", "x3³")
    with pytest.raises(Refusal, match="x1 cannot be transformed"):
        fitted(X, y, model="naive-bayes", bins={"x1": 3}, transform={"x1": "log"})


def test_a_training_value_outside_the_domain_is_refused_with_its_row_among_all_rows():
    with pytest.raises(Refusal, match="x1 is 0 in row 4 "):
        fitted([[-1], [1], [2], [0], [3]], list("caabb"), classes=["a", "b"], transform={"x1": "log"})


def test_a_query_outside_the_domain_is_a_gap_with_a_notice():
    X, y = positive()
    model, query = fitted(X, y, model="naive-bayes", transform={"x1": "log"}), np.array([[-1.0, 1, 1]])
    peer = GaussianNB(var_smoothing=0).fit(X[:, 1:], y)
    assert model.posterior(query) == pytest.approx(peer.predict_proba(query[:, 1:]))
    assert [notice.code for notice in model.answer_notices(query, model.choose(query))] == ["outside-domain"]


def test_too_many_products_are_refused_by_the_degree():
    with pytest.raises(Refusal, match="Degree 3 makes 167,668,500 features"):
        fitted(np.eye(4, 1000), list("aabb"), degree=3)


def test_a_gaussian_by_hand_is_refused_with_derived_features():
    given = {"1": GivenGaussian((0, 0), ((1, 0), (0, 1)))}
    document = drawing([(1, 1)], [(2, 3)], by_hand=given, transform={"x1": "log"})
    with pytest.raises(Refusal, match="by hand"):
        fit(document.dataset, document.spec)


def test_the_exported_module_takes_raw_columns():
    X, y = positive()
    model, module = fitted(X, y, transform=ALL_THREE, degree=2), {"__name__": "exported"}
    exec(python_module(model, []), module)
    X[0, 0], X[1, 1], X[2, 2] = 0, -1, -3
    assert module["posterior"](X) == pytest.approx(model.posterior(X), abs=1e-7)


def test_samples_are_raw_columns():
    X, y = positive()
    dataset = Dataset.from_arrays(X, y)
    drawn = sample(fit(dataset, ModelSpec(transform=ALL_THREE, degree=2)), dataset, 20_000, 0)
    assert drawn.names == dataset.names
    assert np.log(drawn.column(0)).mean() == pytest.approx(np.log(X[:, 0]).mean(), abs=0.03)


def test_lda_of_degree_two_draws_a_circle_between_rings():
    angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    scene = scene_of(drawing([*ring, *2 * ring], [*5 * ring, *6 * ring], degree=2))
    (line,) = scene.boundary(scene.viewport(400, 400))
    assert np.hypot(*line.T) == pytest.approx(np.sqrt((1 + 4 + 25 + 36) / 4), abs=0.02)


def test_the_caption_says_how_hidden_products_are_treated():
    assert "leaves out any product" in scene_of(table(*positive(), ModelSpec(degree=2))).caption

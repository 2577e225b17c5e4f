import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.special import expit
from sklearn.linear_model import LinearRegression
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, GaussianNB
from sklearn.preprocessing import StandardScaler

from core import Dataset, ModelSpec, Refusal, fit
from core.analysis.analysis import analyse
from core.analysis.edits.data import move_class
from core.fitting.sampling import sample
from tests.core.models.test_gaussian import fitted
from tests.making import EVERY_MODEL, clouds, logistic_peer, table

NAMES = ["x1", "x2", "x3"]


@pytest.mark.parametrize("alpha", [0.01, 1, 3])
def test_counted_columns_agree_with_scikit_learn(alpha):
    X, y = clouds(300)
    words, bits = np.clip(X // 2 + 2, 0, 3), (X > 0.5) * 1.0
    ours = fitted(words, y, model="naive-bayes", categorical=NAMES, alpha=alpha)
    np.testing.assert_allclose(
        ours.posterior(words), CategoricalNB(alpha=alpha).fit(words, y).predict_proba(words), atol=1e-12
    )
    peer = BernoulliNB(alpha=alpha).fit(bits, y).predict_proba(bits)
    np.testing.assert_allclose(
        fitted(bits, y, model="naive-bayes", bernoulli=NAMES, alpha=alpha).posterior(bits), peer, atol=1e-12
    )
    cut = fitted(X, y, model="naive-bayes", bernoulli=NAMES, thresholds=dict.fromkeys(NAMES, 0.5), alpha=alpha)
    np.testing.assert_allclose(cut.posterior(X), peer, atol=1e-12)


def test_mixed_columns_multiply_their_likelihoods():
    X, y = clouds(300)
    X[:, 2] = X[:, 2] > 0
    joint = GaussianNB(var_smoothing=0).fit(X[:, :2], y).predict_proba(X[:, :2]) * BernoulliNB().fit(
        X[:, 2:], y
    ).predict_proba(X[:, 2:])
    joint /= np.bincount(y)
    np.testing.assert_allclose(
        fitted(X, y, model="naive-bayes", bernoulli=["x3"]).posterior(X),
        joint / joint.sum(1, keepdims=True),
        atol=1e-12,
    )


def test_bernoulli_and_shared_gaussian_columns_give_a_linear_z():
    X, y = clouds(classes=2)
    X[:, 2] = X[:, 2] > 0
    model = fitted(X, y, model="naive-bayes", bernoulli=["x3"], shared=True)
    np.testing.assert_allclose(expit(X @ model.contrast().w + model.contrast().b), model.posterior(X)[:, 0], atol=1e-12)


def test_an_unseen_value_counts_as_missing_and_zero_counts_can_leave_no_answer():
    X, y = np.array([[0, 0], [0, 0], [1, 1]]), ["a", "a", "b"]
    model = fitted(X, y, model="naive-bayes", categorical=["x1", "x2"], alpha=0)
    assert model.predict([[7, 1], [0, 1]]).tolist() == ["b", None]
    rows = np.array([[7.0, 1], [0, 1]])
    assert [notice.code for notice in model.answer_notices(rows, model.choose(rows))] == ["unseen-value", "no-answer"]


@pytest.mark.parametrize("l2", [0, 2.5])
@pytest.mark.parametrize("classes", [2, 4])
def test_logistic_regression_agrees_with_scikit_learn(classes, l2):
    X, y = clouds(400, 3, classes)
    standard = StandardScaler().fit_transform(X)
    peer = logistic_peer(l2).fit(standard, y)
    np.testing.assert_allclose(
        fitted(X, y, model="logistic", l2=l2).posterior(X), peer.predict_proba(standard), atol=1e-9
    )


def separable(X, y):
    """By linear programming: is there a direction that widens some row's lead and narrows none?"""
    design, classes = np.column_stack([X, np.ones(len(X))]), np.eye(y.max() + 1)
    leads = np.array([np.kron(classes[k] - other, row) for row, k in zip(design, y, strict=True) for other in classes])
    return linprog(-leads.sum(0), -leads, np.zeros(len(leads)), bounds=(-1, 1)).fun < -1e-7


def test_separability_is_reported_exactly_when_there_is_no_maximum():
    found = []
    for seed in range(60):
        X, y = clouds(20, 2, 2 + seed % 2, seed)
        X = X.round() if seed % 3 == 0 else X  # ties make some cases only just separable
        found.append("separable" in [notice.code for notice in fitted(X, y, model="logistic").notices])
        assert found[-1] == separable(X, y), seed
    assert 5 < sum(found) < 55


def test_the_regressions_agree_with_scikit_learn():
    X, y = clouds()
    np.testing.assert_allclose(
        fitted(X, y, model="least-squares").posterior(X), LinearRegression().fit(X, np.eye(3)[y]).predict(X), atol=1e-11
    )
    numbers, coded = LinearRegression().fit(X, y + 1).predict(X), fitted(X, y, model="coded-regression")
    np.testing.assert_allclose(coded.posterior(X)[:, 0], numbers, atol=1e-11)
    assert (coded.predict(X) == np.clip(numbers.round(), 1, 3) - 1).all()


@pytest.mark.parametrize("name", EVERY_MODEL)
def test_only_coded_regression_depends_on_the_order_of_the_classes(name):
    X, y = clouds()
    document = table(X, y, EVERY_MODEL[name])
    before, after = (analyse(one).model.predict(X).astype(str) for one in (document, move_class(document, 2, 1)))
    assert (before != after).any() == (name == "Coded regression")


@pytest.mark.parametrize("name", ["LDA", "QDA", "Spherical QDA", "Naive Bayes"])
def test_samples_have_the_fitted_moments(name):
    dataset = Dataset.from_arrays(*clouds())
    model = fit(dataset, EVERY_MODEL[name])
    drawn, normals = sample(model, dataset, 200_000, seed=3), model.factors[0].densities
    np.testing.assert_allclose(drawn.counts / len(drawn), model.bayes.priors, atol=0.005)
    for k in range(3):
        own = drawn.values[drawn.labels == k]
        np.testing.assert_allclose(own.mean(0), normals[k].mean, atol=0.04)
        np.testing.assert_allclose(np.cov(own.T), normals[k].covariance.matrix, atol=0.1)
    assert np.array_equal(drawn.values, sample(model, dataset, 200_000, seed=3).values)


def test_counted_samples_have_the_fitted_probabilities():
    dataset = Dataset.from_arrays(*clouds())
    spec = ModelSpec(model="naive-bayes", bins={"x1": 3}, bernoulli=["x2"], thresholds={"x2": 0.0})
    model = fit(dataset, spec)
    drawn = sample(model, dataset, 100_000, seed=0)
    counted, outcomes = model.factors[1].densities[0], model.pipeline.encode(drawn.values[drawn.labels == 0])
    for j in range(2):
        counts = np.bincount(outcomes[:, j].astype(int))
        np.testing.assert_allclose(counts / counts.sum(), counted.probabilities[counted.outcomes_of(j)], atol=0.015)


def test_a_discriminative_model_says_why_it_cannot_sample():
    dataset = Dataset.from_arrays(*clouds())
    with pytest.raises(Refusal, match="only where the boundary is"):
        sample(fit(dataset, ModelSpec(model="logistic")), dataset, 5, 0)

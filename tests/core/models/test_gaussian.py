"""What docs/models.md says of other libraries."""

import numpy as np
import pytest
from scipy.special import expit, softmax
from scipy.stats import multivariate_normal
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB

import genclf as face
from core import Dataset, ModelSpec, fit
from core.analysis.analysis import analyse
from core.fitting.problems.problem import GivenGaussian
from tests.making import EVERY_MODEL, clouds, drawing, fitted

SHAPES = [(shape, shared) for shape in ("full", "diagonal", "spherical") for shared in (True, False)]


def textbook(X, y, shape, shared, unbiased=False):
    """Each class's distribution, by SciPy."""
    groups = [X[y == k] for k in np.unique(y)]
    covariances = [np.cov(group.T, ddof=unbiased) for group in groups]
    if shared:
        covariances = [np.average(covariances, axis=0, weights=[len(group) - unbiased for group in groups])] * len(
            groups
        )
    kept = {
        "full": lambda c: c,
        "diagonal": lambda c: np.diag(np.diag(c)),
        "spherical": lambda c: np.diag(c).mean() * np.eye(len(c)),
    }
    return [multivariate_normal(group.mean(0), kept[shape](c)) for group, c in zip(groups, covariances, strict=True)]


def test_reduced_rank_lda_is_lda_on_the_first_scores(tmp_path):
    X, y = clouds(200, 6, 5)
    scores = LinearDiscriminantAnalysis(solver="eigen", n_components=2).fit(X, y).transform(X)
    model = fit(Dataset.from_arrays(X, y), ModelSpec(dimensions=2))
    assert model.posterior(X) == pytest.approx(
        LinearDiscriminantAnalysis(solver="lsqr").fit(scores, y).predict_proba(scores)
    )
    model.save(tmp_path / "m.json")
    assert face.load_model(tmp_path / "m.json").parameter_count == model.parameter_count == 3 * 4 + 5 * 2 + 21 + 4


@pytest.mark.parametrize("features", [2, 7])
@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    ("settings", "peer"),
    [
        ({}, LinearDiscriminantAnalysis(solver="lsqr")),
        ({"shared": False}, QuadraticDiscriminantAnalysis(solver="eigen", tol=1e-12)),
        ({"shared": False, "covariance": "diagonal"}, GaussianNB(var_smoothing=0)),
        ({"model": "naive-bayes"}, GaussianNB(var_smoothing=0)),
    ],
)
def test_posteriors_agree_with_scikit_learn(settings, peer, classes, features):
    X, y = clouds(300, features, classes)
    model = fitted(X, y, **settings)
    np.testing.assert_allclose(model.posterior(X), peer.fit(X, y).predict_proba(X), rtol=0, atol=1e-9)
    assert (model.predict(X) == peer.predict(X)).all()


@pytest.mark.parametrize("unbiased", [False, True])
@pytest.mark.parametrize(("shape", "shared"), SHAPES)
def test_every_shape_follows_bayes_rule_on_scipys_densities(shape, shared, unbiased):
    X, y = clouds()
    model = fitted(X, y, covariance=shape, shared=shared, estimator="unbiased" if unbiased else "ml")
    logs = np.column_stack([bell.logpdf(X) for bell in textbook(X, y, shape, shared, unbiased)])
    np.testing.assert_allclose(model.posterior(X), softmax(logs + np.log(np.bincount(y)), axis=1), atol=1e-11)
    assert model.log_likelihood == pytest.approx(logs[np.arange(len(y)), y].sum())


@pytest.mark.parametrize(("shape", "shared"), SHAPES)
def test_the_sigmoid_of_the_form_is_bayes_rule(shape, shared):
    X, y = clouds(classes=2)
    form = fitted(X, y, covariance=shape, shared=shared, priors={0: 0.2, 1: 0.8}).contrast()
    first, second = (prior * bell.pdf(X) for prior, bell in zip((0.2, 0.8), textbook(X, y, shape, shared), strict=True))
    assert (form.A is None) == shared
    A = np.zeros((3, 3)) if shared else form.A if form.A.ndim == 2 else np.diag(form.A)
    np.testing.assert_allclose(
        expit(np.einsum("nd,de,ne->n", X, A, X) + X @ form.w + form.b), first / (first + second), atol=1e-11
    )


@pytest.mark.parametrize("name", EVERY_MODEL)
def test_row_order_offset_and_units_change_no_answer(name):
    X, y = clouds()
    X, spec = np.round(X * 1024) / 1024, EVERY_MODEL[name]  # so that adding 1e9 loses no digit
    expected, order = fit(Dataset.from_arrays(X, y), spec).posterior(X), np.random.default_rng(1).permutation(len(y))
    units = np.full(3, 1e-7) if spec.covariance == "spherical" else np.array([1e-8, 1, 1e9])
    np.testing.assert_allclose(fit(Dataset.from_arrays(X[order], y[order]), spec).posterior(X), expected, atol=1e-10)
    np.testing.assert_allclose(fit(Dataset.from_arrays(X * units, y), spec).posterior(X * units), expected, atol=1e-9)
    np.testing.assert_allclose(fit(Dataset.from_arrays(X + 1e9, y), spec).posterior(X + 1e9), expected, atol=1e-5)


def test_lda_gets_three_of_fishers_irises_wrong():
    X, y = load_iris(return_X_y=True)
    assert np.flatnonzero(fitted(X, y).predict(X) != y).tolist() == [70, 83, 133]


@pytest.mark.parametrize(("shape", "shared"), SHAPES)
def test_one_point_in_each_class_gives_the_perpendicular_bisector(shape, shared):
    model = analyse(drawing([(-1, 2)], [(3, 4)], covariance=shape, shared=shared)).model
    np.testing.assert_allclose(model.posterior([[1, 3], [2, 1], [-2, 9]]), 0.5, atol=1e-12)
    assert [notice.code for notice in model.notices] == ["flat-class"]


def test_a_flat_class_gets_one_imaginary_point_and_a_thin_one_does_not():
    line, thin = [(0, 0), (1, 1), (2, 2)], [(0, 5), (1, 6.0001), (2, 7)]
    gaussian = analyse(drawing(line, thin, shared=False)).model.bayes
    np.testing.assert_allclose(gaussian.covariance(0).matrix, np.array([[2 + 4, 2], [2, 2 + 4]]) / 4)
    np.testing.assert_allclose(gaussian.covariance(1).matrix, np.cov(np.array(thin).T, ddof=0))
    assert [normal.covariance.repaired for normal in gaussian.densities] == [True, False]


@pytest.mark.parametrize("shared", [True, False])
def test_a_missing_feature_is_integrated_out(shared):
    X, y = clouds()
    gappy = X.copy()
    gappy[:, 1] = np.nan
    expected = fitted(X[:, [0, 2]], y, shared=shared).posterior(X[:, [0, 2]])
    np.testing.assert_allclose(fitted(X, y, shared=shared).posterior(gappy), expected, atol=1e-12)
    np.testing.assert_allclose(fitted(X, y).posterior([np.nan] * 3)[0], np.bincount(y) / len(y))


def test_constant_and_total_columns_are_set_aside_with_a_weight_of_zero():
    X, y = clouds(classes=2)
    wider = np.column_stack([X, np.full(len(X), 7.0), X[:, 0] + X[:, 2]])
    model = fitted(wider, y)
    np.testing.assert_allclose(model.contrast().w, [*fitted(X, y).contrast().w, 0, 0], atol=1e-10)
    assert "x5 is an exact combination of x1, x3" in model.notices[1].message


def test_costs_move_the_decision_and_leave_the_posterior():
    X, y = clouds(classes=2)
    plain, costly = fitted(X, y), fitted(X, y, costs={0: 4})
    assert np.array_equal(plain.posterior(X), costly.posterior(X))
    assert np.array_equal(costly.predict(X) == 0, plain.posterior(X)[:, 0] > 0.2)


def test_a_point_far_away_still_gets_a_posterior():
    X, y = clouds()
    for shared in (True, False):
        np.testing.assert_allclose(
            fitted(X, y, shared=shared).posterior([[1e200, -1e200, 3], [1e8, 0, 0]]).sum(axis=1), 1
        )


def test_no_gaussian_set_by_hand_is_likelier_than_the_estimate():
    X, y = clouds(features=2, classes=2)
    best, random = fitted(X, y, shared=False), np.random.default_rng(0)
    for _ in range(20):
        mean, covariance = (
            best.bayes.means[0] + random.normal(0, 0.05, 2),
            best.bayes.covariance(0).matrix * random.uniform(0.9, 1.1),
        )
        found = fitted(X, y, shared=False, by_hand={0: GivenGaussian(tuple(mean), tuple(map(tuple, covariance)))})
        assert found.log_likelihoods[0] == pytest.approx(multivariate_normal(mean, covariance).logpdf(X[y == 0]).sum())
        assert found.log_likelihoods[0] < best.log_likelihoods[0]


@pytest.mark.parametrize(("solver", "agrees"), [("svd", True), ("lsqr", False), ("eigen", False)])
def test_with_given_priors_only_scikit_learns_svd_solver_agrees(solver, agrees):
    X, y = clouds()
    ours = fit(Dataset.from_arrays(X, y), ModelSpec(priors={"0": 0.6, "1": 0.3, "2": 0.1})).posterior(X)
    theirs = LinearDiscriminantAnalysis(solver=solver, priors=[0.6, 0.3, 0.1]).fit(X, y).predict_proba(X)
    difference = np.abs(ours - theirs).max()
    assert difference < 1e-12 if agrees else difference > 0.1

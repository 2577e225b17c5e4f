"""Naive Bayes on counted, binned and mixed columns."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, GaussianNB

from core import Dataset, ModelSpec, fit
from core.analysis.analysis import analyse
from core.analysis.document import Document, View
from core.analysis.edits.settings import set_spec
from core.explanations.pages.working import derivation
from core.files.sources import open_source
from tests.making import clouds, fit_report, fitted, li_hang, sampled_from_gaussians

NAMES = ["x1", "x2", "x3"]


def test_a_value_on_an_edge_is_in_the_bin_below(genclf):
    found = fit_report(genclf, "example:iris", "--model", "naive-bayes", "--bins", "petal width (cm)=6")
    tenths = np.rint(10 * open_source("example:iris").project.document.dataset.column(3))
    expected = np.bincount(np.searchsorted([5, 9, 13, 17, 21], tenths))
    counts = np.sum([list(entry["counts"]["petal width (cm)"].values()) for entry in found["classes"]], axis=0)
    assert counts.tolist() == expected.tolist() and counts[-1] == 17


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


def test_data_made_far_from_the_frame_is_cut_into_bins_where_it_lies():
    document = sampled_from_gaussians({"a": (170, 60), "b": (178, 75)}, (36, 81), 100)
    edges = analyse(set_spec(document, model="naive-bayes", bins={"x1": 4})).model.pipeline.cells(0)[0]
    heights = document.dataset.values[:, 0]
    np.testing.assert_allclose(edges, np.linspace(heights.min(), heights.max(), 5)[1:-1])


@pytest.mark.parametrize(("counting", "joints"), [("ml", (1 / 15, 1 / 45)), ("laplace", (28 / 459, 5 / 153))])
def test_each_way_of_counting_gives_li_hangs_answer_whatever_was_set_before(counting, joints):
    before = ModelSpec("naive-bayes", categorical=["X1"], alpha=3, priors="equal")
    model = fit(li_hang(), before.changed(counting=counting))
    np.testing.assert_allclose(model.posterior([[2, "S"]])[0], np.divide(joints, sum(joints)))
    assert model.spec.counting == counting


def test_settings_are_called_maximum_likelihood_or_laplaces_only_if_they_are():
    assert ModelSpec("naive-bayes").counting is None
    assert ModelSpec("naive-bayes", counting="laplace", alpha=2).counting is None
    assert ModelSpec("naive-bayes", alpha=0).counting == "ml"


def offered_as_categories(dataset, **settings):
    notices = fit(dataset, ModelSpec(**settings)).notices
    return [notice.values["columns"] for notice in notices if notice.code == "few-values"]


def test_a_few_whole_numbers_are_offered_as_categories_only_where_counting_makes_sense():
    X, y = clouds(60)
    X[:, 0] = np.arange(60) % 3 + 1
    X[:, 1] = np.arange(60) % 7 > 2
    ratings = Dataset.from_arrays(X, y)
    assert offered_as_categories(li_hang()) == [["X1"]]
    assert offered_as_categories(ratings, model="naive-bayes") == [["x1", "x2"]]
    assert offered_as_categories(ratings, model="naive-bayes", categorical=["x1", "x2"]) == []
    assert offered_as_categories(ratings) == []
    six_points = Dataset.from_arrays([[0, 0], [2, 0], [1, 3], [3, 3], [5, 3], [4, 6]], list("aaabbb"))
    assert offered_as_categories(six_points, model="naive-bayes") == []


def test_a_textbooks_product_shows_every_factor():
    X = np.random.default_rng(0).integers(0, 2, (20, 16))
    document = Document(Dataset.from_arrays(X, np.arange(20) % 2), ModelSpec("naive-bayes", categorical=["x*"]))
    steps = {step.key: step for step in derivation(analyse(document), View())}
    assert [list(line.terms).count("·") for line in steps["product"].lines] == [15, 15]

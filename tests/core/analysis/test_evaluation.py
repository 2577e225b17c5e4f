from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import norm
from sklearn import calibration, metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from core import Dataset, ModelSpec, Refusal
from core.analysis.analysis import analyse
from core.analysis.document import Scheme
from core.analysis.edits.data import remove_class
from core.analysis.edits.problem import problem_document, with_samples
from core.analysis.edits.settings import set_spec, use_class
from core.analysis.evaluation.cross_validation import assign_folds, evaluate_scheme
from core.analysis.evaluation.learning_curves import learning_curves
from core.analysis.evaluation.metrics import Metrics
from core.analysis.evaluation.ranking import rank_models
from core.analysis.evaluation.truth import true_error, true_model
from core.files.export.report import evaluated_report
from core.fitting.folds import Groups
from core.fitting.problems.problem import GivenClass, GivenGaussian, GivenProblem
from core.fitting.sampling import sample
from tests.making import EVERY_MODEL, clouds, logistic_peer, scene_of, table

LDA = LinearDiscriminantAnalysis(solver="lsqr")


@pytest.mark.parametrize("classes", [2, 3])
def test_the_measures_agree_with_scikit_learn(classes):
    X, y = clouds(400, 2, classes)
    X = X.round()  # so that scores tie
    analysis = analyse(table(X, y))
    ours, p, predicted = Metrics(analysis.predictions), analysis.model.posterior(X), analysis.model.predict(X)
    assert np.array_equal(ours.predictions.confusion, metrics.confusion_matrix(y, predicted))
    np.testing.assert_allclose(ours.precision, metrics.precision_score(y, predicted, average=None))
    np.testing.assert_allclose(ours.recall, metrics.recall_score(y, predicted, average=None))
    assert ours.log_loss == pytest.approx(metrics.log_loss(y, p), abs=1e-9)
    assert ours.auc == pytest.approx(
        metrics.roc_auc_score(y, p[:, 1] if classes == 2 else p, multi_class="ovr"), abs=1e-9
    )
    observed, expected = calibration.calibration_curve(y == 0, p[:, 0], n_bins=10, strategy="uniform")
    np.testing.assert_allclose(ours.calibrations[0][:2], [expected, observed])


def test_nothing_is_learnt_from_held_out_rows_not_even_their_scale():
    X, y = clouds(90)
    found = evaluate_scheme(table(X, y, ModelSpec(model="logistic", l2=20)), Scheme("folds"))
    peer = make_pipeline(StandardScaler(), logistic_peer(20))
    expected = cross_val_predict(peer, X, y, cv=PredefinedSplit(found.folds), method="predict_proba")
    assert Metrics(found.predictions).log_loss == pytest.approx(metrics.log_loss(y, expected), abs=1e-9)


def test_leave_one_out_agrees_with_scikit_learn():
    X, y = clouds(50)
    assert np.array_equal(
        evaluate_scheme(table(X, y), Scheme("loo")).predictions.chosen, cross_val_predict(LDA, X, y, cv=LeaveOneOut())
    )


def test_folds_and_hold_outs_are_stratified_and_seeded():
    labels = np.repeat([0, 1], [70, 30])
    groups = Groups(labels)
    assert (np.bincount(assign_folds(groups, Scheme("folds"))[labels == 1]) == 6).all()
    held = assign_folds(groups, Scheme("holdout", 0.2, seed=4)) == 0
    assert np.bincount(labels[held]).tolist() == [14, 6]
    assert np.array_equal(held, assign_folds(groups, Scheme("holdout", 0.2, seed=4)) == 0)
    assert not np.array_equal(held, assign_folds(groups, Scheme("holdout", 0.2, seed=5)) == 0)
    with pytest.raises(Refusal, match="fewer folds"):
        assign_folds(groups, Scheme("folds", folds=101))


def test_a_test_table_is_judged_by_the_model_of_the_training_rows():
    X, y = clouds(200)
    found = evaluate_scheme(
        replace(table(X[:120], y[:120]), test=Dataset.from_arrays(X[120:], y[120:])), Scheme("test")
    )
    assert found.predictions.errors == (LDA.fit(X[:120], y[:120]).predict(X[120:]) != y[120:]).sum()


def test_the_ranking_has_every_model_on_the_same_folds():
    X, y = clouds(150)
    ranks = {rank.name: rank for rank in rank_models(table(X, y), Scheme()).ranks}
    rates = 1 - cross_val_score(LDA, X, y, cv=PredefinedSplit(assign_folds(Groups(y), Scheme())))
    assert set(ranks) == {*EVERY_MODEL, "Baseline"} - {"Naive Bayes"}  # which is Gaussian naive Bayes here
    assert (ranks["LDA"].error_rate, ranks["LDA"].standard_error) == pytest.approx(
        (rates.mean(), rates.std(ddof=1) / 5**0.5)
    )
    assert [rank.error_rate for rank in ranks.values()] == sorted(rank.error_rate for rank in ranks.values())


def sampled(means, variances, count):
    """From equally likely Gaussians with one diagonal covariance."""
    covariance = tuple(tuple(map(Fraction, row)) for row in np.diag(variances).tolist())
    classes = (
        GivenClass(name, Fraction(1), GivenGaussian(tuple(map(Fraction, mean)), covariance))
        for name, mean in means.items()
    )
    document = problem_document(GivenProblem(tuple(f"x{j + 1}" for j in range(len(variances))), tuple(classes)))
    return with_samples(document, sample(analyse(document).model, document.dataset, count, seed=0))


@pytest.mark.parametrize("width", [1, 3, 6])
def test_samples_know_their_bayes_error_in_any_dimension(width):
    truth = true_model(sampled({"a": [0] * width, "b": [1] * width}, [1] * width, 20))
    assert true_error(truth, truth) == pytest.approx(norm.cdf(-np.sqrt(width) / 2), abs=1e-3)


def test_the_bayes_error_is_the_normal_tail_and_learning_curves_approach_it():
    document = sampled({"a": (-1, 0), "b": (1, 0)}, (1, 9), 3000)
    truth = true_model(document)
    assert true_error(truth, truth) == pytest.approx(norm.cdf(-1), abs=3e-4)
    for errors in learning_curves(document, Scheme()).errors.values():
        assert errors[0] > errors[-1] == pytest.approx(norm.cdf(-1), abs=0.02)


def test_gaussians_set_by_hand_do_not_reach_the_folds_and_the_report_says_so():
    fitted = table(*clouds(12, 2, 2), ModelSpec(shared=False))
    gaussian = analyse(fitted).model.bayes
    bells = {str(k): GivenGaussian(tuple(gaussian.means[k]), gaussian.covariance(k).matrix.tolist()) for k in range(2)}
    by_hand = set_spec(fitted, by_hand=bells)
    np.testing.assert_array_equal(
        *(evaluate_scheme(one, Scheme("loo")).predictions.scores for one in (fitted, by_hand))
    )
    assert "refitted" in [notice.code for notice in evaluated_report(scene_of(by_hand), [], Scheme("loo")).notices]


def test_the_bayes_error_is_of_the_classes_that_take_part():
    document = sampled({"a": (-1, 0), "b": (1, 0), "c": (0, 0)}, (1, 1), 60)
    for two in (use_class(document, 2, False), remove_class(document, 2)):
        assert true_error(true_model(two), true_model(two)) == pytest.approx(norm.cdf(-1), abs=3e-4)


def test_data_made_far_from_the_frame_is_cut_into_bins_where_it_lies():
    document = sampled({"a": (170, 60), "b": (178, 75)}, (36, 81), 100)
    edges = analyse(set_spec(document, model="naive-bayes", bins={"x1": 4})).model.pipeline.cells(0)[0]
    heights = document.dataset.values[:, 0]
    np.testing.assert_allclose(edges, np.linspace(heights.min(), heights.max(), 5)[1:-1])


@pytest.mark.parametrize(("model", "codes"), [("gaussian", []), ("logistic", ["no-answer"])])
def test_a_report_names_the_test_rows_that_its_own_model_cannot_answer(model, codes):
    X, y = clouds()
    gapped = X[:20].copy()
    gapped[0, 1] = np.nan
    document = replace(table(X, y, ModelSpec(model=model)), test=Dataset.from_arrays(gapped, y[:20]))
    assert [notice.code for notice in evaluated_report(scene_of(document), [], None).remarks] == codes

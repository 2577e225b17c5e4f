"""Folds, hold-outs, leaving one out and test tables."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import genclf as face
from core import Dataset, ModelSpec, Refusal
from core.analysis.analysis import analyse
from core.analysis.document import Document, Scheme
from core.analysis.edits.settings import set_spec
from core.analysis.evaluation import predictions
from core.analysis.evaluation.cross_validation import assign_folds, cross_validate, evaluate_scheme
from core.analysis.evaluation.metrics import Metrics
from core.files.export.report import evaluated_report
from core.fitting.folds import Groups, groups_of
from core.fitting.problems.problem import GivenGaussian
from tests.making import clouds, logistic_peer, scene_of, table

LDA = LinearDiscriminantAnalysis(solver="lsqr")


@pytest.mark.parametrize("shared", [True, False])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"estimator": "unbiased", "priors": "equal"},
        {"covariance": "diagonal", "priors": "smoothed"},
        {"covariance": "spherical", "costs": {"1": 3}},
        {"degree": 2, "reject": 0.3},
        {"model": "naive-bayes"},
    ],
)
@pytest.mark.parametrize("kind", ["plain", "awkward", "text"])
def test_leaving_one_out_in_closed_form_gives_what_refitting_gives(settings, shared, kind):
    X, y = clouds(45, 2, 3)
    features = None
    if kind == "awkward":  # a gap, an outlier, a class of one, and a column that only one row varies in
        X = np.column_stack([X + 1e6, np.arange(45) == 9])
        X[3, 0], X[20, 1], y[30] = np.nan, 1e9, 3 if shared else y[30]
    if kind == "text":
        X, features = [[*row, "a" if i == 7 else "bc"[i % 2]] for i, row in enumerate(X.tolist())], ["x1", "x2", "x3"]
    document = table(X, y, ModelSpec(shared=shared, features=features, **settings))
    quick = evaluate_scheme(document, Scheme("loo")).predictions
    groups = groups_of(document.dataset, document.spec)
    slow = cross_validate(document.dataset, document.spec, groups, assign_folds(groups, Scheme("loo"))).predictions
    posteriors = [document.spec.classifier.outputs(None, one.scores) for one in (quick, slow)]
    assert posteriors[0] == pytest.approx(posteriors[1], abs=1e-6)
    assert quick.confusion.tolist() == slow.confusion.tolist()


def test_only_models_that_must_be_refitted_have_a_limit_on_leaving_one_out():
    X, y = clouds(21_000, 2, 2)
    data = Dataset.from_arrays(X, y)
    assert face.evaluate(data, folds="loo").errors == pytest.approx(face.evaluate(data, test=data).errors, abs=10)
    with pytest.raises(Refusal, match="20,000"):
        face.evaluate(data, ModelSpec(shrinkage=0.5), folds="loo")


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


def test_gaussians_set_by_hand_do_not_reach_the_folds_and_the_report_says_so():
    fitted = table(*clouds(12, 2, 2), ModelSpec(shared=False))
    gaussian = analyse(fitted).model.bayes
    bells = {str(k): GivenGaussian(tuple(gaussian.means[k]), gaussian.covariance(k).matrix.tolist()) for k in range(2)}
    by_hand = set_spec(fitted, by_hand=bells)
    np.testing.assert_array_equal(
        *(evaluate_scheme(one, Scheme("loo")).predictions.scores for one in (fitted, by_hand))
    )
    assert "refitted" in [notice.code for notice in evaluated_report(scene_of(by_hand), [], Scheme("loo")).notices]


def test_scores_that_are_too_many_to_keep_are_worked_out_again(monkeypatch):
    X, y = clouds(5000)
    document = Document(Dataset.from_arrays(X, y), ModelSpec(features=["x3", "x1"]))
    kept = analyse(document).predictions
    monkeypatch.setattr(predictions, "MOST_KEPT_SCORES", 0)
    again, rows = analyse(replace(document)).predictions, np.array([4999, 3, 2048])
    assert again.scores_of.func is predictions._scores_again
    np.testing.assert_allclose(again.scores_of(rows), kept.scores[rows])
    np.testing.assert_allclose(again.scores, kept.scores)

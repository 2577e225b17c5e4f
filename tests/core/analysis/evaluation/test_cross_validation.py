"""Folds, hold-outs, leaving one out and test tables."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from core import Dataset, ModelSpec, Refusal
from core.analysis.analysis import analyse
from core.analysis.document import Scheme
from core.analysis.edits.settings import set_spec
from core.analysis.evaluation.cross_validation import assign_folds, evaluate_scheme
from core.analysis.evaluation.metrics import Metrics
from core.files.export.report import evaluated_report
from core.fitting.folds import Groups
from core.fitting.problems.problem import GivenGaussian
from tests.making import clouds, logistic_peer, scene_of, table

LDA = LinearDiscriminantAnalysis(solver="lsqr")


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

from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import CategoricalNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

from genclf import ModelSpec, NoticeWarning
from genclf.sklearn import Classifier

MODELS = "gaussian", "naive-bayes", "logistic", "least-squares", "coded-regression"


@pytest.mark.parametrize("name", MODELS)
def test_every_model_passes_scikit_learns_checks(name):
    check_estimator(Classifier(name), on_skip=None)
    check_dataframe_column_names_consistency("Classifier", Classifier(name))


def test_the_parameters_are_the_fields_of_the_settings():
    assert set(Classifier().get_params()) == {field.name for field in fields(ModelSpec)}
    with pytest.raises(TypeError, match="sharred"):
        Classifier(sharred=True)


def test_classes_and_probabilities_are_in_scikit_learns_order():
    X, y = load_iris(return_X_y=True)
    y = np.array(["9", "a", "10"])[y]
    ours, theirs = Classifier().fit(X, y), LinearDiscriminantAnalysis(solver="lsqr").fit(X, y)
    assert_array_equal(ours.classes_, theirs.classes_)
    assert_array_equal(ours.predict(X), theirs.predict(X))
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-9)


def test_categories_that_are_numbers_give_scikit_learns_posteriors():
    random = np.random.default_rng(0)
    codes, y = random.integers(0, 3, (60, 2)), random.integers(0, 2, 60)
    frame = pd.DataFrame(codes + 1).astype("category")
    ours, expected = Classifier("naive-bayes").fit(frame, y), CategoricalNB().fit(codes, y).predict_proba(codes)
    assert_allclose(ours.predict_proba(frame), expected)
    assert_allclose(ours.predict_proba(codes + 1), expected)


def test_only_the_regressions_have_no_probabilities():
    assert [name for name in MODELS if not hasattr(Classifier(name), "predict_proba")] == list(MODELS[3:])


def test_a_search_over_a_pipeline_takes_text_and_gaps(pets):
    frame, y = pets
    pipeline = make_pipeline(FunctionTransformer(), Classifier("naive-bayes"))
    search = GridSearchCV(pipeline, {"classifier__alpha": [0.5, 2]}, scoring="roc_auc", error_score="raise")
    assert search.fit(frame, y).best_score_ > 0.95
    assert search.best_estimator_[-1].model_.inputs == tuple(frame.columns)
    assert cross_val_score(Classifier("naive-bayes"), frame.to_numpy(), y, error_score="raise").mean() > 0.9


def test_a_column_that_is_left_out_is_named_and_need_not_be_dropped(pets):
    frame, y = pets
    with pytest.warns(NoticeWarning, match="Left out as text: x3"):
        classifier = Classifier().fit(frame.to_numpy(), y)
    assert classifier.score(frame.to_numpy(), y) > 0.9


def test_a_row_without_an_answer_gets_the_commonest_class_and_a_warning():
    classifier = Classifier("logistic", l2=1).fit([[0], [1], [2], [3], [4]], ["a", "b", "b", "b", pd.NA])
    with pytest.warns(NoticeWarning, match="cannot answer"):
        assert classifier.predict([[np.nan]]).tolist() == ["b"]
    with pytest.warns(NoticeWarning, match="cannot answer"):
        assert classifier.predict_proba([[np.nan]]).tolist() == [[0.25, 0.75]]

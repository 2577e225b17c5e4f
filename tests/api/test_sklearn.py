import pickle
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

from genclf import ModelSpec, NoticeWarning
from genclf.sklearn import Classifier

MODELS = "gaussian", "naive-bayes", "logistic", "least-squares", "coded-regression"


@pytest.mark.filterwarnings("ignore::genclf.NoticeWarning")
@pytest.mark.parametrize("name", [None, *MODELS])
def test_every_model_passes_scikit_learns_checks(name):
    check_estimator(Classifier(name), on_skip=None)
    check_dataframe_column_names_consistency("Classifier", Classifier(name))


def test_the_parameters_are_the_keywords_of_the_settings():
    assert set(Classifier().get_params()) == {field.name for field in fields(ModelSpec)} | {"counting"}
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


def test_laplaces_correction_smooths_the_priors_too():
    ours = Classifier("naive-bayes", counting="laplace").fit([["r"], ["r"], ["g"], ["g"]], list("aaab"))
    a, b = 4 / 6 * 3 / 5, 2 / 6 * 1 / 3
    assert_allclose(ours.predict_proba([["r"]]), [[a / (a + b), b / (a + b)]])


def test_a_loss_table_is_read_in_the_direction_of_its_notation():
    X, y = [[0], [1], [2], [2], [3], [4]], list("aaabbb")  # at 2, each posterior is 1/2
    loss = [[0, 6], [1, 0]]
    assert_allclose(Classifier(loss=loss).fit(X, y).risk([[2]]), [[0.5, 3]])
    assert_allclose(Classifier(loss=loss, notation="dhs").fit(X, y).risk([[2]]), [[3, 0.5]])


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
    with pytest.warns(NoticeWarning, match="Left out as text: x3|Rows left out") as caught:
        classifier = Classifier().fit(frame.to_numpy(), y)
    assert len(caught) == 2
    assert classifier.score(frame.to_numpy(), y) > 0.9


@pytest.mark.parametrize("method", ["predict", "predict_proba"])
def test_a_gap_under_logistic_regression_raises(method):
    y = ["a", "b", "a", "b"]
    classifier = Classifier("logistic", l2=1).fit([[0], [1], [2], [3]], y)
    with pytest.raises(ValueError, match=r"NaN.* in x1"):
        getattr(classifier, method)([[1], [np.nan]])
    with pytest.raises(ValueError, match=r"NaN.* in x1"):
        classifier.fit([[0], [1], [2], [np.nan]], y)


@pytest.mark.parametrize("method", ["predict", "predict_proba"])
def test_a_row_that_every_class_rules_out_raises(method):
    classifier = Classifier("naive-bayes", alpha=0).fit([["sun", "dry"], ["rain", "wet"]], ["out", "in"])
    with pytest.raises(ValueError, match="every class rules out"):
        getattr(classifier, method)([["sun", "wet"]])


def test_an_unseen_word_gives_a_warning():
    classifier = Classifier("naive-bayes").fit([["sun"], ["sun"], ["rain"]], ["out", "out", "in"])
    with pytest.warns(NoticeWarning, match="Never seen.*fog"):
        assert_allclose(classifier.predict_proba([["fog"]]), [[1 / 3, 2 / 3]])


def test_a_shrinkage_of_0_is_not_tuned_even_in_a_copy():
    X, y = load_iris(return_X_y=True)
    fixed = pickle.loads(pickle.dumps(Classifier(tune=True, shrinkage=0.0))).fit(X, y).model_
    free = pickle.loads(pickle.dumps(Classifier(tune=True))).fit(X, y).model_
    assert fixed.spec.shrinkage == 0
    assert all("shrinkage" not in trial.settings for trial in fixed.tuning.trials)
    assert all("shrinkage" in trial.settings for trial in free.tuning.trials)


def test_an_array_of_priors_is_in_scikit_learns_order():
    X, y = load_iris(return_X_y=True)
    y = np.array(["9", "a", "10"])[y]
    priors = np.array([0.1, 0.3, 0.6])
    ours = Classifier("naive-bayes", priors=priors).fit(X, y)
    theirs = GaussianNB(priors=priors, var_smoothing=0).fit(X, y)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-9)
    with pytest.raises(ValueError, match="one number for each of the classes, 10, 9, a"):
        Classifier(priors=priors[:2]).fit(X, y)


def test_a_pickled_classifier_of_words_reads_new_messages():
    messages = ["win a free prize now", "claim your free cash prize", "see you at the lecture", "the lecture is at ten"]
    classifier = Classifier().fit(pd.DataFrame({"text": messages}), ["spam", "spam", "ham", "ham"])
    copy = pickle.loads(pickle.dumps(classifier))
    assert copy.predict(pd.DataFrame({"text": ["free prize", "the lecture"]})).tolist() == ["spam", "ham"]


@pytest.mark.filterwarnings("ignore::genclf.NoticeWarning")
@pytest.mark.parametrize("model", [*MODELS, "kernel", "mixture"])
def test_changing_the_training_array_afterwards_changes_no_answer(model):
    X, y = load_iris(return_X_y=True)
    queries = X.copy()
    classifier = Classifier(model).fit(X, y)
    X[:] = 0
    assert_array_equal(classifier.predict(queries), Classifier(model).fit(queries, y).predict(queries))

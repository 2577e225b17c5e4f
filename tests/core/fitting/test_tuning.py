import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from core import Dataset, ModelSpec, fit
from core.analysis.analysis import analyse
from core.analysis.document import Document, Scheme
from core.analysis.edits.settings import set_spec, start_tuning, stop_tuning
from core.analysis.evaluation.cross_validation import assign_folds
from core.files.saved.model import model_json
from core.files.saved.structs import restored_settings, saved_settings
from core.fitting.folds import Groups
from core.notices import Refusal
from core.progress import Cancelled, watched
from tests.making import clouds, logistic_peer, table

X, Y = clouds()
DATA = Dataset.from_arrays(X, Y)


def tuned(spec):
    return [option.name for option in spec.effective.tuned]


def test_each_penalty_gets_the_brier_score_of_scikit_learn_and_the_lowest_is_used():
    report = json.loads(model_json(fit(DATA, ModelSpec("logistic", tune=True)), [], {}))
    folds, expected = PredefinedSplit(assign_folds(Groups(Y), Scheme("folds", folds=5, seed=0))), {}
    for trial in report["tuning"]["tried"]:
        peer = make_pipeline(StandardScaler(), logistic_peer(trial["l2"]))
        posterior = cross_val_predict(peer, X, Y, cv=folds, method="predict_proba")
        expected[trial["l2"]] = np.square(posterior - np.eye(3)[Y]).sum(axis=1).mean()
        assert trial["brier"] == pytest.approx(expected[trial["l2"]], rel=1e-6)
    assert report["l2"] == report["tuning"]["chosen"]["l2"] == min(expected, key=expected.get)


@pytest.mark.parametrize(
    ("given", "left"),
    [
        ({}, ["pooling", "shrinkage"]),
        ({"shared": True}, ["shrinkage"]),
        ({"shrinkage": 0}, ["pooling"]),
        ({"model": "naive-bayes", "alpha": 1}, []),
    ],
)
def test_a_setting_that_is_given_is_not_tuned_even_at_its_default(given, left):
    spec = ModelSpec(tune=True, **given)
    edited = set_spec(Document(DATA), tune=True, **given).spec
    for same in (spec, edited, spec.changed(estimator="ml"), restored_settings(saved_settings(spec)), replace(spec)):
        assert tuned(same) == left


def test_with_few_rows_the_strongest_shrinkage_within_a_standard_error_of_the_best_is_taken():
    tuning = fit(Dataset.from_arrays(*clouds(30, 16, 2)), ModelSpec(tune=True, shared=True)).tuning
    best = min(tuning.trials, key=lambda trial: trial.brier)
    close = [trial.settings["shrinkage"] for trial in tuning.trials if trial.brier <= best.brier + best.standard_error]
    assert tuning.chosen.settings["shrinkage"] == max(close) > best.settings["shrinkage"]


def test_tuning_reaches_the_slight_shrinkage_that_spectra_need():
    """A small difference between the classes lies under large, smooth differences between the samples."""
    random = np.random.default_rng(0)
    wavelengths = np.linspace(0, 1, 80)
    y = np.arange(260) % 2
    baselines = random.normal(size=(260, 4)) @ np.vander(wavelengths, 4).T
    peak = 0.02 * np.exp(-(((wavelengths - 0.5) / 0.05) ** 2))
    X = baselines + np.outer(y, peak) + random.normal(0, 0.002, (260, 80))
    model = fit(Dataset.from_arrays(X[:60], y[:60]), ModelSpec(tune=True, shared=True))
    assert model.spec.shrinkage < 0.25 and (model.predict(X[60:]) != y[60:]).sum() <= 2


def test_too_many_rows_for_kernels_are_refused_before_any_trial(monkeypatch):
    monkeypatch.setattr("core.fitting.tuning._squared_errors", lambda *_: pytest.fail("A trial was run"))
    with pytest.raises(Refusal, match="20,000"):
        fit(Dataset.from_arrays(*clouds(20_001, 2, 2)), ModelSpec(model="kernel", tune=True))


def test_rows_of_a_class_that_is_left_out_do_not_change_the_scores():
    spec = ModelSpec(tune=True, classes=("1", "2"))
    assert fit(DATA, spec).tuning == fit(Dataset.from_arrays(X[Y > 0], Y[Y > 0]), ModelSpec(tune=True)).tuning


@pytest.mark.parametrize("model", ["least-squares", "naive-bayes"])
def test_a_model_with_nothing_to_tune_says_so(model):
    fitted = fit(DATA, ModelSpec(model, tune=True))
    assert fitted.tuning is None and [notice.code for notice in fitted.notices] == ["not-tuned"]


@pytest.mark.parametrize("labels", ["ab", "aab", "aaaabbbbc"])
def test_classes_of_one_row_can_be_tuned_or_get_a_notice(labels):
    model = fit(Dataset.from_arrays(X[: len(labels)], list(labels)), ModelSpec(tune=True))
    assert model.tuning or "not-tuned" in [notice.code for notice in model.notices]


def test_tuning_can_be_cancelled():
    def report(fraction):
        if fraction > 0.7:
            raise Cancelled

    with pytest.raises(Cancelled), watched(report):
        fit(DATA, ModelSpec(tune=True))


def test_stopping_keeps_the_chosen_values():
    document = start_tuning(table(X, Y, ModelSpec(shared=False, shrinkage=0.3)))
    assert tuned(document.spec) == ["pooling", "shrinkage"]
    model = analyse(document).model
    assert stop_tuning(document, model).spec == ModelSpec(shared=False, **model.tuning.chosen.settings)

"""A threshold that is set to reach a sensitivity."""

import json

import pytest
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import genclf as package
from core import Dataset, ModelSpec, Refusal
from core.analysis.analysis import analyse
from core.analysis.document import Scheme
from core.analysis.evaluation.cross_validation import evaluate_scheme
from core.explanations.pages.evaluate import model_page
from core.fitting.fit import fit
from core.fitting.folds import groups_of
from tests.making import as_csv, clouds, page_text, table

LDA = LinearDiscriminantAnalysis(solver="lsqr")


def test_the_command_reaches_a_sensitivity_and_ranks_by_what_errors_then_cost(genclf, tmp_path):
    data = as_csv(tmp_path / "t.csv", *clouds(200, 2, 2))
    report = json.loads(genclf("fit", data, "--positive", "b", "--sensitivity", "0.98", "--json")[1])
    assert report["evaluation"]["cv"]["recall"][1] == pytest.approx(0.98, abs=0.03)
    ranks = json.loads(genclf("rank", data, "--positive", "b", "--threshold", "0.1", "--json")[1])["models"]
    losses = [one["mean_loss"] for one in ranks]
    assert losses == sorted(losses) and ranks[-1]["name"] in ("Least squares", "Coded regression")


def test_a_sensitivity_needs_a_named_class_and_until_then_both_recalls_are_shown(genclf):
    X, y = clouds(160, 2, 2)
    with pytest.raises(Refusal, match="Name the class"):
        fit(Dataset.from_arrays(X, y), ModelSpec(sensitivity=0.9))
    text = page_text(model_page(analyse(table(X, y)), Scheme("train")))
    recalls = metrics.recall_score(y, LDA.fit(X, y).predict(X), average=None)
    assert f"Recall: {recalls[0]:.1%} of 0, and {recalls[1]:.1%} of 1." in text
    assert "ensitivity" not in text


@pytest.mark.parametrize("target", [0.5, 0.9, 0.98, 1])
@pytest.mark.parametrize("positive", [0, 1])
def test_the_threshold_reaches_the_sensitivity_within_the_training_rows_with_the_fewest_false_alarms(target, positive):
    X, y = clouds(160, 2, 2)
    data = Dataset.from_arrays(X, y)
    costs = fit(data, ModelSpec(positive=positive, sensitivity=target)).spec.costs
    inner = PredefinedSplit(groups_of(data, ModelSpec()).folds(5, 0))
    posterior = cross_val_predict(LDA, X, y, cv=inner, method="predict_proba")
    weighted = posterior * [costs.get(name, 1) for name in "01"]
    called = weighted.argmax(axis=1) == positive
    alarms, found, _ = metrics.roc_curve(y == positive, posterior[:, positive], drop_intermediate=False)
    assert called[y == positive].mean() >= target
    assert called[y != positive].mean() == pytest.approx(alarms[found >= target].min())


def test_each_fold_sets_its_own_threshold():
    X, y = clouds(160, 2, 2)
    spec = ModelSpec(positive=1, sensitivity=0.9)
    found = evaluate_scheme(table(X, y, spec), Scheme())
    thresholds = set()
    for fold in range(5):
        held = found.folds == fold
        model = package.fit(Dataset.from_arrays(X[~held], y[~held]), spec)
        thresholds.add(str(model.spec.costs))
        assert found.predictions.chosen[held].tolist() == model.predict(X[held]).tolist()
    assert len(thresholds) > 1

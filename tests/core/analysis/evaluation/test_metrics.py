"""The measures of a classifier, against scikit-learn's."""

import numpy as np
import pytest
from sklearn import calibration, metrics

import genclf as face
from core import Dataset, fit
from core.analysis.analysis import analyse
from core.analysis.evaluation.metrics import Metrics
from tests.making import clouds, table


def test_the_new_measures_are_scikit_learns():
    X, y = clouds(150, 2, 3)
    data = Dataset.from_arrays(X, y)
    found, model = face.evaluate(data, test=data), fit(data)
    said = model.predict(X)
    assert found.kappa == pytest.approx(metrics.cohen_kappa_score(y, said))
    assert found.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(y, said))
    assert found.f1 == pytest.approx(metrics.f1_score(y, said, average=None))
    assert found.brier == pytest.approx(metrics.brier_score_loss(y, model.posterior(X)))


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

"""Logistic regression, least squares and coded regression."""

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import StandardScaler

from core.analysis.analysis import analyse
from core.analysis.edits.data import move_class
from core.models import logistic
from tests.making import EVERY_MODEL, clouds, correlated_rows, fitted, logistic_peer, table

NARROW, WIDE = (60, 5), (18, 40)


def separable(X, y):
    """By linear programming: is there a direction that widens some row's lead and narrows none?"""
    design, classes = np.column_stack([X, np.ones(len(X))]), np.eye(y.max() + 1)
    leads = np.array([np.kron(classes[k] - other, row) for row, k in zip(design, y, strict=True) for other in classes])
    return linprog(-leads.sum(0), -leads, np.zeros(len(leads)), bounds=(-1, 1)).fun < -1e-7


def test_a_separable_fit_prints_the_penalty_that_it_used(genclf):
    assert "Penalty λ: 0.0001" in genclf("fit", "example:iris", "--model", "logistic")[1]


@pytest.mark.parametrize("size", [WIDE, (60, 30)])
def test_wide_penalised_logistic_regression_agrees_with_scikit_learn(monkeypatch, size):
    monkeypatch.setattr(logistic, "FULL_FEATURES", 20)
    X, y = correlated_rows(*size)
    scaler, queries = StandardScaler().fit(X), correlated_rows(9, size[1], seed=1)[0]
    expected = logistic_peer(2.0).fit(scaler.transform(X), y).predict_proba(scaler.transform(queries))
    np.testing.assert_allclose(fitted(X, y, model="logistic", l2=2.0).posterior(queries), expected, atol=1e-5)


@pytest.mark.parametrize("l2", [0, 2.5])
@pytest.mark.parametrize("classes", [2, 4])
def test_logistic_regression_agrees_with_scikit_learn(classes, l2):
    X, y = clouds(400, 3, classes)
    standard = StandardScaler().fit_transform(X)
    peer = logistic_peer(l2).fit(standard, y)
    np.testing.assert_allclose(
        fitted(X, y, model="logistic", l2=l2).posterior(X), peer.predict_proba(standard), atol=1e-9
    )


def test_separability_is_reported_exactly_when_there_is_no_maximum():
    found = []
    for seed in range(60):
        X, y = clouds(20, 2, 2 + seed % 2, seed)
        X = X.round() if seed % 3 == 0 else X  # ties make some cases only just separable
        found.append("separable" in [notice.code for notice in fitted(X, y, model="logistic").notices])
        assert found[-1] == separable(X, y), seed
    assert 5 < sum(found) < 55


def test_the_regressions_agree_with_scikit_learn():
    X, y = clouds()
    np.testing.assert_allclose(
        fitted(X, y, model="least-squares").posterior(X), LinearRegression().fit(X, np.eye(3)[y]).predict(X), atol=1e-11
    )
    numbers, coded = LinearRegression().fit(X, y + 1).predict(X), fitted(X, y, model="coded-regression")
    np.testing.assert_allclose(coded.posterior(X)[:, 0], numbers, atol=1e-11)
    assert (coded.predict(X) == np.clip(numbers.round(), 1, 3) - 1).all()


@pytest.mark.parametrize("name", EVERY_MODEL)
def test_only_coded_regression_depends_on_the_order_of_the_classes(name):
    X, y = clouds()
    document = table(X, y, EVERY_MODEL[name])
    before, after = (analyse(one).model.predict(X).astype(str) for one in (document, move_class(document, 2, 1)))
    assert (before != after).any() == (name == "Coded regression")


@pytest.fixture
def without_hessian(monkeypatch):
    monkeypatch.setattr(logistic, "LARGEST_HESSIAN", 0)


@pytest.mark.parametrize("l2", [0, 1e-4, 2.5, 1e6])
@pytest.mark.parametrize("classes", [2, 4])
def test_conjugate_gradients_reach_the_same_fit_as_scikit_learn(without_hessian, classes, l2):
    X, y = clouds(400, 3, classes)
    standard = StandardScaler().fit_transform(X)
    expected = logistic_peer(l2).fit(standard, y).predict_proba(standard)
    np.testing.assert_allclose(fitted(X, y, model="logistic", l2=l2).posterior(X), expected, atol=1e-5)


def test_conjugate_gradients_report_separability_exactly_when_there_is_no_maximum(without_hessian):
    for seed in range(30):
        X, y = clouds(20, 2, 2 + seed % 2, seed)
        X = X.round() if seed % 3 == 0 else X
        codes = [notice.code for notice in fitted(X, y, model="logistic").notices]
        assert ("separable" in codes) == separable(X, y), seed


def test_rows_too_many_to_keep_their_probabilities_give_the_same_fit(without_hessian, monkeypatch):
    X, y = clouds(600, 3, 3)
    expected = fitted(X, y, model="logistic", l2=1.0).posterior(X)
    monkeypatch.setattr(logistic, "MOST_KEPT", 1000)
    monkeypatch.setattr(logistic, "BATCH", 1)
    np.testing.assert_allclose(fitted(X, y, model="logistic", l2=1.0).posterior(X), expected, atol=1e-4)

"""Logistic regression's standard errors."""

import json

import numpy as np
import pytest
from scipy.special import logsumexp

from core import Dataset, ModelSpec
from core.analysis.analysis import analyse
from core.analysis.document import Document
from core.analysis.standard_errors import standard_errors
from core.notices import Refusal


def errors_of(X, y, pair=(1, 0), **settings):
    document = Document(Dataset.from_arrays(X, y), ModelSpec(model="logistic", **settings))
    return standard_errors(analyse(document), pair)


def overlapping(classes):
    y = np.arange(90) % classes
    return np.random.default_rng(0).normal(size=(90, 2)) + 0.7 * y[:, None], y


def test_a_two_by_two_table_has_woolfs_standard_error():
    counts = [12, 5, 7, 16]
    found = errors_of(np.repeat([0.0, 0, 1, 1], counts)[:, None], np.repeat([0, 1, 0, 1], counts))
    assert found.estimates == pytest.approx(np.log([12 * 16 / (5 * 7), 5 / 12]))
    assert found.errors**2 == pytest.approx([1 / 12 + 1 / 5 + 1 / 7 + 1 / 16, 1 / 12 + 1 / 5])


def test_three_classes_agree_with_a_hessian_by_finite_differences():
    X, y = overlapping(3)
    found = [errors_of(X, y, (k, 0)) for k in (1, 2)]
    theta = np.concatenate([one.estimates for one in found])

    def loss(step):
        scores = np.column_stack([X, np.ones(90)]) @ np.vstack([np.zeros(3), (theta + step).reshape(2, 3)]).T
        return (logsumexp(scores, axis=1) - scores[np.arange(90), y]).sum()

    steps = 1e-3 * np.eye(6)
    hessian = np.array([[loss(a + b) - loss(a - b) - loss(b - a) + loss(-a - b) for a in steps] for b in steps]) / 4e-6
    assert np.concatenate([one.errors for one in found]) ** 2 == pytest.approx(np.diag(np.linalg.inv(hessian)), 1e-4)


def test_an_offset_a_constant_column_and_a_row_with_a_gap_change_no_weights_error():
    X, y = overlapping(2)
    awkward = np.vstack([np.column_stack([X + 1e8, np.ones(90)]), [np.nan, 0, 1]])
    assert errors_of(awkward, [*y, 0]).errors[:2] == pytest.approx(errors_of(X, y).errors[:2])


@pytest.mark.parametrize(
    ("settings", "reason"), [({"l2": 1.0}, "penalty"), ({"stepwise": True}, "stepwise"), ({"group": "x3"}, "subject")]
)
def test_they_are_withheld_where_they_would_mislead(settings, reason):
    X, y = overlapping(2)
    with pytest.raises(Refusal, match=reason):
        errors_of(np.column_stack([X, np.arange(90) // 3]), y, **settings)


def test_one_value_that_only_one_class_has_is_separation_too():
    X, y = overlapping(2)
    with pytest.raises(Refusal, match="separable"):
        errors_of(np.column_stack([X, (y == 1) & (np.arange(90) < 10)]), y)


def test_the_report_has_the_figures_of_rs_glm_for_two_irises(genclf):
    arguments = "fit", "example:iris", "--model", "logistic", "--statistics", "--json"
    found = json.loads(genclf(*arguments, "--classes", "versicolor,virginica")[1])["statistics"]["logistic"]
    terms = [found["b"], *found["w"]]
    assert [one["standard_error"] for one in terms] == pytest.approx([25.707, 2.394, 4.480, 4.737, 9.743], abs=2e-3)
    assert [one["p"] for one in terms] == pytest.approx([0.0972, 0.3032, 0.1359, 0.0465, 0.0605], abs=1e-4)
    assert "separable" in json.loads(genclf(*arguments)[1])["statistics"]["logistic"]["withheld"]

"""A model's settings, and its variants."""

import copy
import pickle
from dataclasses import replace

import numpy as np
import pytest

from core import Dataset, ModelSpec, Refusal, fit
from core.analysis.analysis import analyse
from core.analysis.edits.settings import set_spec
from core.fitting.spec import variants
from core.fitting.suited import suited_variants
from tests.making import clouds, fitted, scene_of, table

X, Y = clouds()
DATA = Dataset.from_arrays(X, Y)


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"priors": {0: 0, 1: 0, 2: 0}}, "prior"),
        ({"priors": {0: -1}}, "prior"),
        ({"costs": {0: 0}}, "cost"),
        ({"costs": {"cat": 2}}, "cat"),
        ({"model": "least-squares", "costs": {0: 2}}, "costs"),
        ({"model": "forest"}, "forest"),
        ({"covariance": "round"}, "covariance"),
        ({"features": ["x9"]}, "x9"),
        ({"alpha": -1}, "alpha"),
    ],
)
def test_an_impossible_setting_is_named(settings, named):
    with pytest.raises(Refusal, match=named):
        fitted(*clouds(), **settings)


def test_settings_can_be_replaced_copied_and_pickled():
    spec = ModelSpec("naive-bayes", estimator="unbiased", priors={1: 2, 2: 1}, alpha=0.5, categorical="b")
    assert (spec.estimator, spec.priors, spec.alpha, spec.categorical) == ("unbiased", {"1": 2, "2": 1}, 0.5, ("b",))
    assert replace(spec, alpha=2).alpha == 2 and replace(replace(spec, alpha=2), alpha=0.5) == spec
    assert pickle.loads(pickle.dumps(spec)) == copy.deepcopy(spec) == spec


def test_settings_may_be_arrays_and_classes_may_be_named():
    spec = ModelSpec(model="naive-bayes", bernoulli=np.array(["x1", "x2"]), alpha=np.array(0.5))
    model = fit(Dataset.from_arrays([[0, 1], [1, 1], [1, 0]], ["a", "a", "b"]), spec)
    assert (spec.bernoulli, spec.alpha, model.contrast("b", "a").b) == (("x1", "x2"), 0.5, -model.contrast().b)
    with pytest.raises(Refusal, match="not '2'"):
        ModelSpec(costs={"a": "2"})
    with pytest.raises(Refusal, match="from_arrays"):
        fit([[0], [1]], ["a", "b"])


def test_sharing_replaces_a_pooling():
    assert analyse(set_spec(table(X, Y, ModelSpec(pooling=0.4)), shared=False)).model.name == "QDA"


def test_a_column_with_two_distributions_is_refused_by_name():
    with pytest.raises(Refusal, match="x2 cannot have two distributions"):
        ModelSpec("naive-bayes", bins={"x2": 3}, bernoulli=["x2"])


def test_lda_among_the_variants_is_plain_whatever_the_current_model():
    spec = ModelSpec(pooling=0.5, shrinkage=0.2, l2=3, priors="equal")
    found = variants(spec)
    assert found["LDA"].effective == ModelSpec(priors="equal").effective
    assert found["Logistic regression"].l2 == 0 and found[spec.common_name] == spec


def test_naive_bayes_is_shown_once_when_every_column_is_gaussian():
    def shown(spec):
        return {"Naive Bayes", "Gaussian naive Bayes"} & set(suited_variants(DATA, spec))

    assert shown(ModelSpec()) == {"Gaussian naive Bayes"}
    assert shown(ModelSpec("naive-bayes")) == {"Naive Bayes"}
    assert len(shown(ModelSpec(bins={"x1": 3}))) == 2
    assert [overlay.name for overlay in scene_of(table(X, Y), overlays=("Naive Bayes",)).overlays] == ["Naive Bayes"]


def test_only_naive_bayes_suits_sentences():
    messages = np.array([[f"this is message number {n}"] for n in range(60)], object)
    data = Dataset.from_arrays(messages, [0, 1] * 30)
    assert list(suited_variants(data, ModelSpec("naive-bayes", features=data.names))) == ["Naive Bayes"]

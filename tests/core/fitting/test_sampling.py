"""Samples from a fitted model."""

import numpy as np
import pytest

from core import Dataset, ModelSpec, Refusal, fit
from core.fitting.sampling import sample
from tests.making import EVERY_MODEL, clouds


@pytest.mark.parametrize("name", ["LDA", "QDA", "Spherical QDA", "Naive Bayes"])
def test_samples_have_the_fitted_moments(name):
    dataset = Dataset.from_arrays(*clouds())
    model = fit(dataset, EVERY_MODEL[name])
    drawn, normals = sample(model, dataset, 200_000, seed=3), model.factors[0].densities
    np.testing.assert_allclose(drawn.counts / len(drawn), model.bayes.priors, atol=0.005)
    for k in range(3):
        own = drawn.values[drawn.labels == k]
        np.testing.assert_allclose(own.mean(0), normals[k].mean, atol=0.04)
        np.testing.assert_allclose(np.cov(own.T), normals[k].covariance.matrix, atol=0.1)
    assert np.array_equal(drawn.values, sample(model, dataset, 200_000, seed=3).values)


def test_counted_samples_have_the_fitted_probabilities():
    dataset = Dataset.from_arrays(*clouds())
    spec = ModelSpec(model="naive-bayes", bins={"x1": 3}, bernoulli=["x2"], thresholds={"x2": 0.0})
    model = fit(dataset, spec)
    drawn = sample(model, dataset, 100_000, seed=0)
    counted, outcomes = model.factors[1].densities[0], model.pipeline.encode(drawn.values[drawn.labels == 0])
    for j in range(2):
        counts = np.bincount(outcomes[:, j].astype(int))
        np.testing.assert_allclose(counts / counts.sum(), counted.probabilities[counted.outcomes_of(j)], atol=0.015)


def test_a_discriminative_model_says_why_it_cannot_sample():
    dataset = Dataset.from_arrays(*clouds())
    with pytest.raises(Refusal, match="only where the boundary is"):
        sample(fit(dataset, ModelSpec(model="logistic")), dataset, 5, 0)

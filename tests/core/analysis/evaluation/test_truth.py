"""Data whose true distributions are known."""

import numpy as np
import pytest
from scipy.stats import norm

from core.analysis.document import Scheme
from core.analysis.edits.data import remove_class
from core.analysis.edits.settings import use_class
from core.analysis.evaluation.learning_curves import learning_curves
from core.analysis.evaluation.truth import true_error, true_model
from tests.making import sampled_from_gaussians


@pytest.mark.parametrize("width", [1, 3, 6])
def test_samples_know_their_bayes_error_in_any_dimension(width):
    truth = true_model(sampled_from_gaussians({"a": [0] * width, "b": [1] * width}, [1] * width, 20))
    assert true_error(truth, truth) == pytest.approx(norm.cdf(-np.sqrt(width) / 2), abs=1e-3)


def test_the_bayes_error_is_the_normal_tail_and_learning_curves_approach_it():
    document = sampled_from_gaussians({"a": (-1, 0), "b": (1, 0)}, (1, 9), 3000)
    truth = true_model(document)
    assert true_error(truth, truth) == pytest.approx(norm.cdf(-1), abs=3e-4)
    for errors in learning_curves(document, Scheme()).errors.values():
        assert errors[0] > errors[-1] == pytest.approx(norm.cdf(-1), abs=0.02)


def test_the_bayes_error_is_of_the_classes_that_take_part():
    document = sampled_from_gaussians({"a": (-1, 0), "b": (1, 0), "c": (0, 0)}, (1, 1), 60)
    for two in (use_class(document, 2, False), remove_class(document, 2)):
        assert true_error(true_model(two), true_model(two)) == pytest.approx(norm.cdf(-1), abs=3e-4)

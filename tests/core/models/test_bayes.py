from fractions import Fraction

import numpy as np
import pytest
from scipy.special import expit, softmax
from scipy.stats import multivariate_normal

from core import Dataset, fit
from core.models.bayes import Bayes
from core.models.covariance import Covariance
from core.models.densities.normal import Normal
from tests.making import EVERY_MODEL, clouds


def test_given_parameters_need_no_fit():
    means, sigmas = np.array([[3.0, 6], [3, -2]]), np.array([np.diag([0.5, 2]), np.diag([2.0, 2])])
    bayes = Bayes(np.array([0.25, 0.75]), tuple(map(Normal, means, map(Covariance, sigmas))))
    rows = np.random.default_rng(0).normal(2, 3, (20, 2))
    logs = np.column_stack([multivariate_normal(m, s).logpdf(rows) for m, s in zip(means, sigmas, strict=True)])
    np.testing.assert_allclose(bayes.outputs(bayes.scores(rows)), softmax(logs + np.log([0.25, 0.75]), axis=1))
    z = bayes.contrast(0, 1)
    np.testing.assert_allclose(((rows @ z.A) * rows).sum(axis=1) + rows @ z.w + z.b, -np.diff(logs)[:, 0] - np.log(3))


@pytest.mark.parametrize("name", EVERY_MODEL)
def test_a_tie_goes_to_the_earlier_class(name):
    for classes in ("aaabbb", "bbbaaa"):
        model = fit(Dataset.from_arrays([[-3], [-2], [0.5], [-0.5], [2], [3]], list(classes)), EVERY_MODEL[name])
        assert model.predict([[0]]).tolist() == ["a"]
        assert model.predict([[-0.01], [0.01]]).tolist() == [classes[0], classes[-1]]


def test_two_neighbours_are_told_apart_exactly_when_the_first_class_is_far_away():
    X = [[1e9 - 1], [1e9 + 1], [-1], [1], [0], [2]]
    model = fit(Dataset.from_arrays(X, list("aabbcc")))
    queries = [0.25, 0.5, 0.75]
    log_odds = [float(Fraction(1, 2) - Fraction(x)) for x in queries]  # μ = 0 and 1, and σ² = 1
    np.testing.assert_allclose(model.posterior(np.array(queries)[:, None])[:, 1], expit(log_odds), rtol=1e-12)


def arrays_in(value, seen):
    if isinstance(value, np.ndarray):
        yield value
    elif isinstance(value, tuple | list):
        for item in value:
            yield from arrays_in(item, seen)
    elif hasattr(value, "__dataclass_fields__") and id(value) not in seen:
        seen.add(id(value))
        yield from arrays_in([item for name, item in vars(value).items() if not name.startswith("_")], seen)


@pytest.mark.parametrize("name", EVERY_MODEL)
def test_fitted_arrays_are_read_only(name):
    X, y = clouds()
    model = fit(Dataset.from_arrays(X, y), EVERY_MODEL[name].changed(bins={"x1": 3}))
    model.posterior(X), model.contrast(), str(model)
    found = list(arrays_in([model.classifier, model.moments], set()))
    assert len(found) >= 3 and not any(array.flags.writeable for array in found)

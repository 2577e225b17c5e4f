"""What is said of a model from outside the package is true of it, or is refused."""

import json
from dataclasses import dataclass

import numpy as np
import pytest

from core import ModelSpec
from core.analysis.analysis import analyse
from core.analysis.document import View
from core.arrays import Floats
from core.content.plain import plain_text
from core.explanations.families.table import FAMILIES
from core.explanations.pages.parameters import class_content
from core.explanations.pages.working import derivation
from core.files.export.python import python_module
from core.files.saved.model import model_json
from core.models.bayes import Bayes
from core.models.covariance import Covariance
from core.models.densities.density import Density
from core.models.densities.normal import Normal
from core.models.linear import Linear
from core.models.registry import MODELS, SPECIAL_CASES
from core.notices import Refusal
from tests.making import clouds, fitted, table

X, y = clouds(60, 2, 2)


@dataclass(frozen=True, eq=False)
class Tent(Density):
    centre: Floats
    shape: Covariance
    count: float  # a name that the report has another use for

    def log_pdf(self, rows):
        return -np.sqrt(self.shape.squared_distances(rows - self.centre))

    def marginal(self, columns):
        return Tent(self.centre[columns], self.shape.marginal(columns), self.count)

    def sample(self, count, random):
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class TentBayes(Bayes):
    name, title = "tent", "Tent"
    densities: tuple[Tent, ...]

    @classmethod
    def fit(cls, training):
        rows, labels = training.arrays()
        groups = [rows[labels == k] for k in range(len(training.classes))]
        return cls(training.priors, tuple(Tent(own.mean(axis=0), Covariance(np.cov(own.T)), 0.5) for own in groups))


@dataclass(frozen=True, eq=False)
class Tempered(Normal):
    heat: float = 3.0

    def log_pdf(self, rows):
        return super().log_pdf(rows) / self.heat


@dataclass(frozen=True, eq=False)
class TemperedBayes(Bayes):
    name, title = "tempered", "Tempered"

    @classmethod
    def fit(cls, training):
        return cls(training.priors, tuple(Tempered(mean, Covariance(np.eye(2))) for mean in training.moments.means))


@dataclass(frozen=True, eq=False)
class NearestMean(Linear):
    name, title = "nearest-mean", "Nearest mean"

    @classmethod
    def fit(cls, training):
        gaps = training.moments.means - training.moments.centre
        return cls(training.moments.centre, gaps, -(gaps**2).sum(axis=1) / 2)


@dataclass(frozen=True, eq=False)
class Clipped(NearestMean):
    name, title = "clipped", "Clipped"

    def scores(self, rows):
        return super().scores(rows).clip(-1, 1)


@pytest.fixture
def outsiders():
    before = MODELS.copy()
    MODELS.extend([TentBayes, TemperedBayes, NearestMean, Clipped])
    yield
    MODELS[:] = before


def test_every_model_of_the_package_has_a_family_with_a_saved_struct():
    assert [model for model in (*MODELS, *SPECIAL_CASES) if model not in FAMILIES or not FAMILIES[model].struct] == []


def test_a_density_without_a_family_keeps_every_parameter_in_the_report_and_the_tables(outsiders):
    model = fitted(X, y, model="tent")
    entry = json.loads(model_json(model, [], {}))["classes"][0]
    assert np.allclose(entry["shape"], np.cov(X[y == 0].T))
    assert (entry["count"], entry["density_count"]) == ((y == 0).sum(), 0.5)
    assert all(f"{name} =" in plain_text(class_content(model)) for name in ("centre", "shape", "count"))


def test_a_density_that_does_not_count_its_parameters_is_given_no_count(outsiders):
    model = fitted(X, y, model="tent")
    assert model.title == "Tent"
    assert json.loads(model_json(model, [], {}))["parameter_count"] is None


def test_a_density_without_a_family_is_derived_by_bayes_rule_alone(outsiders):
    steps = derivation(analyse(table(X, y, ModelSpec(model="tent"))), View())
    assert [step.key for step in steps] == ["priors", "posterior"]


def test_a_subclass_of_the_normal_density_is_not_shown_as_a_gaussian(outsiders):
    assert "heat = 3" in plain_text(class_content(fitted(X, y, model="tempered")))


@pytest.mark.parametrize("name", ["tent", "tempered", "clipped"])
def test_a_model_whose_scores_have_no_template_is_not_exported(outsiders, name):
    with pytest.raises(Refusal, match="cannot be written as a Python module"):
        python_module(fitted(X, y, model=name), [])


def test_a_linear_model_without_a_family_is_exported(outsiders):
    model = fitted(X, y, model="nearest-mean")
    module = {}
    exec(python_module(model, []), module)
    assert np.allclose(module["posterior"](X), model.posterior(X))

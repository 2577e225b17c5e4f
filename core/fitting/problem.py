"""A problem whose distributions are given, as in a textbook's exercise. Its numbers are exact fractions."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ..data.classes import styled
from ..data.dataset import Column, Dataset
from ..models.classifier import Classifier
from ..models.covariance import Covariance
from ..models.densities.categorical import Categorical
from ..models.densities.normal import Normal
from ..models.gaussian import Gaussian
from ..models.naive_bayes import NaiveBayes
from .model import Model
from .pipeline import Pipeline
from .spec import ModelSpec
from .steps.discretise import Discretise, Outcomes

Vector = tuple[Fraction, ...]


@dataclass(frozen=True)
class GivenClass:
    """A Gaussian, or a table of probabilities for each feature."""

    name: str
    prior: Fraction
    mean: Vector = ()  # (D,)
    covariance: tuple[Vector, ...] = ()  # (D, D)
    probabilities: tuple[Vector, ...] = ()  # for each feature, P(value | class) in the order of its levels


@dataclass(frozen=True)
class GivenProblem:
    features: tuple[str, ...]
    classes: tuple[GivenClass, ...]
    levels: tuple[tuple[str, ...], ...] = ()  # each feature's values, if the features are categories

    @property
    def shared(self) -> bool:
        """Whether the classes are Gaussians with one Σ."""
        return not self.levels and len({own.covariance for own in self.classes}) == 1

    def dataset(self) -> Dataset:
        """Its columns and classes, with no rows."""
        levels = self.levels or (None,) * len(self.features)
        return Dataset(tuple(map(Column, self.features, levels)), styled(own.name for own in self.classes))


def given_model(problem: GivenProblem, spec: ModelSpec) -> Model:
    """Of the settings, only those that turn posteriors into decisions have an effect."""
    columns, names = problem.dataset().columns, tuple(own.name for own in problem.classes)
    priors = np.array([own.prior for own in problem.classes], float)
    spec = spec.changed(priors=dict(zip(names, priors.tolist(), strict=True)))
    classifier: Classifier
    if problem.levels:
        sizes = np.array([len(levels) for levels in problem.levels])
        tables = [Categorical(np.array(sum(own.probabilities, ()), float), sizes, 0.0) for own in problem.classes]
        classifier = NaiveBayes.of_factors(priors / priors.sum(), [(list(range(len(columns))), tables)])
        pipeline = Pipeline(columns, (Discretise(columns, dict(enumerate(map(_outcomes, problem.levels)))),))
        spec = spec.changed(model=NaiveBayes.name, alpha=0.0)
    else:
        sigmas = {own.covariance: Covariance(np.array(own.covariance, float)) for own in problem.classes}
        normals = tuple(Normal(np.array(own.mean, float), sigmas[own.covariance]) for own in problem.classes)
        classifier, pipeline = Gaussian(priors / priors.sum(), normals, float(problem.shared)), Pipeline(columns)
        spec = spec.changed(model=Gaussian.name, shared=problem.shared)
    return Model(
        spec=spec.effective,
        label="class",
        classes=names,
        counts=(0,) * len(names),
        pipeline=pipeline,
        classifier=classifier,
        header=(*problem.features, "class"),
        given=problem,
    )


def _outcomes(levels: tuple[str, ...]) -> Outcomes:
    positions = tuple(map(float, range(len(levels))))
    return Outcomes("categorical", (), positions, levels, positions)

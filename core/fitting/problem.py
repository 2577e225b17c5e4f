"""A problem whose distributions are given, as in a textbook's exercise. Its numbers are exact fractions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from ..data.columns import styled
from ..data.dataset import Column, Dataset
from ..data.numbers import typed_name
from ..language import N_
from ..models.classifier import Classifier
from ..models.covariance import Covariance
from ..models.densities.categorical import Categorical
from ..models.densities.normal import Normal
from ..models.gaussian import Gaussian
from ..models.naive_bayes import NaiveBayes
from ..notices import Notice
from .losses import check_losses, with_named_losses
from .problem_checks import check_problem
from .spec import ModelSpec

if TYPE_CHECKING:
    from .model import Model
    from .steps.discretise import Outcomes

Vector = tuple[Fraction, ...]
DECISION_SETTINGS = ("costs", "loss", "reject", "positive")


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
    one_covariance: bool = False  # whether the user asked for one Σ, so that an edit to it is an edit to every class's

    @property
    def shared(self) -> bool:
        """Whether the classes are Gaussians with one Σ."""
        return not self.levels and len({own.covariance for own in self.classes}) == 1

    @property
    def priors(self) -> Vector:
        """The classes' priors, scaled to add up to 1."""
        total = sum(own.prior for own in self.classes)
        return tuple(Fraction(own.prior, total) for own in self.classes)

    @property
    def label(self) -> str:
        """The name of the class column, which no feature has."""
        return next(name for n in count() if (name := "class" + "_" * n) not in self.features)

    def dataset(self) -> Dataset:
        """Its columns and classes, with no rows."""
        levels = self.levels or (None,) * len(self.features)
        classes = styled(own.name for own in self.classes)
        return Dataset(tuple(map(Column, self.features, levels)), classes, label=self.label)


def given_model(problem: GivenProblem, spec: ModelSpec) -> Model:
    """Of the settings, only those that turn posteriors into decisions have an effect."""
    from .model import Model
    from .pipeline import Pipeline
    from .steps.discretise import Discretise

    check_problem(problem)
    columns, names = problem.dataset().columns, tuple(own.name for own in problem.classes)
    spec = with_named_losses(spec, problem.dataset())
    check_losses(spec, names)
    priors = np.array(problem.priors, float)
    spec = with_named_losses(decision_settings(spec), problem.dataset())
    check_losses(spec, names)
    spec = spec.changed(priors=dict(zip(names, priors.tolist(), strict=True)))
    classifier: Classifier
    if problem.levels:
        sizes = np.array([len(levels) for levels in problem.levels])
        tables = [Categorical(np.array(sum(own.probabilities, ()), float), sizes, 0.0) for own in problem.classes]
        classifier = NaiveBayes.of_factors(priors, [(list(range(len(columns))), tables)])
        pipeline = Pipeline(columns, (Discretise(columns, dict(enumerate(map(_outcomes, problem.levels)))),))
        spec = spec.changed(model=NaiveBayes.name, alpha=0.0)
    else:
        classifier, pipeline = given_gaussian(problem), Pipeline(columns)
        spec = spec.changed(model=Gaussian.name, shared=problem.shared)
    return Model(
        spec=spec.effective,
        label=problem.label,
        classes=names,
        counts=(0,) * len(names),
        pipeline=pipeline,
        classifier=classifier,
        header=(*problem.features, problem.label),
        notices=tuple(_notices(problem)),
        given=problem,
    )


def decision_settings(spec: ModelSpec) -> ModelSpec:
    return ModelSpec(**{name: getattr(spec, name) for name in DECISION_SETTINGS})


def given_gaussian(problem: GivenProblem) -> Gaussian:
    sigmas = {own.covariance: Covariance(np.array(own.covariance, float)) for own in problem.classes}
    normals = tuple(Normal(np.array(own.mean, float), sigmas[own.covariance]) for own in problem.classes)
    return Gaussian(np.array(problem.priors, float), normals, float(problem.shared))


def _notices(problem: GivenProblem) -> Iterator[Notice]:
    if (total := sum((own.prior for own in problem.classes), Fraction())) != 1:
        wording = N_("The priors add up to {total}, not 1, so each is divided by {total}.")
        yield Notice("priors-scaled", wording, total=typed_name(total))
    if never := [own.name for own in problem.classes if own.prior == 0]:
        wording = N_("A prior of 0 rules out {names}. The log odds are then infinite, so there is no w and b.")
        yield Notice("zero-prior", wording, names=never)


def _outcomes(levels: tuple[str, ...]) -> Outcomes:
    from .steps.discretise import Outcomes

    positions = tuple(map(float, range(len(levels))))
    return Outcomes("categorical", (), positions, levels, positions)

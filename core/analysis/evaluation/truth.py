"""How far a model is from the best: in its error on known distributions, or in its likelihood if it is set by hand."""

from __future__ import annotations

from dataclasses import replace
from functools import cache, lru_cache, reduce
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...data.dataset import Column, Dataset
from ...fitting.fit import fit
from ...fitting.model import Model
from ...fitting.problems.bayes_error import bayes_error
from ...fitting.problems.checks import MOST_DIMENSIONS
from ...fitting.problems.model import ProblemModel, gaussian_classifier, given_model
from ...fitting.problems.problem import GivenProblem
from ...fitting.spec import ModelSpec
from ...fitting.steps.pipeline import Pipeline
from ...libraries import scipy_qmc, scipy_special
from ...models.decision import DECLINED, NONE_OF_THESE
from ...models.gaussian import Gaussian
from ...notices import Refusal
from ..document import Document


def true_model(document: Document) -> Model | None:
    """Bayes' rule on the true distributions, which no classifier can beat."""
    dataset = document.dataset
    in_use = document.spec.classes or document.truth
    names = [name for name in dataset.class_names if name in document.truth and name in in_use]
    if len(names) < 2:
        return None
    classes = tuple(replace(document.truth[name], name=name) for name in names)
    levels = tuple(column.levels for column in dataset.columns if column.levels is not None)
    problem = GivenProblem(tuple(dataset.names), classes, levels)
    if not classes[0].gaussian.in_floats:
        return _problem_model(problem)

    # A lesson's clouds in the plane
    if len(dataset.columns) != 2 or not all(column.numeric for column in dataset.columns):
        return None
    return _gaussian_model(dataset.columns, problem.class_names, gaussian_classifier(problem))


def _gaussian_model(columns: tuple[Column, ...], classes: tuple[str, ...], gaussian: Gaussian) -> Model:
    return Model(
        spec=ModelSpec(shared=False),
        label="class",
        classes=classes,
        counts=(0,) * len(classes),
        pipeline=Pipeline(columns),
        classifier=gaussian,
    )


@lru_cache(maxsize=4)
def _problem_model(problem: GivenProblem) -> Model | None:
    width = len(problem.features)
    if width > MOST_DIMENSIONS and all(len(given.mean) == width for given in problem.classes):
        # Too many for a problem that is typed in, but a lesson's table may have them.
        columns = tuple(map(Column, problem.features))
        return _gaussian_model(columns, problem.class_names, gaussian_classifier(problem))
    try:
        return given_model(problem, ModelSpec())
    except Refusal:  # the columns are no longer those that were drawn
        return None


def true_error(model: Model, truth: Model) -> float:
    """The share of all future points that the model gets wrong.

    It is exact for categories. Otherwise it is integrated: to about 0.0003 in the plane, and 0.001 beyond.
    """
    assert truth.bayes is not None
    if model is truth and isinstance(truth, ProblemModel):
        return bayes_error(truth.problem).value
    columns = [truth.inputs.index(name) for name in model.inputs]
    error = 0.0
    for k, name in enumerate(truth.classes):
        points, weights = _points_of(truth, k)
        harmless = [DECLINED, NONE_OF_THESE, *(at for at, own in enumerate(model.classes) if own == name)]
        wrong = ~np.isin(model.choices_of(points[:, columns]), harmless)
        error += truth.bayes.priors[k] * np.average(wrong, weights=weights)
    return float(error)


def _points_of(truth: Model, k: int) -> tuple[Floats, Floats]:
    """Points that stand for a class's distribution, and their weights."""
    if isinstance(truth, ProblemModel) and truth.problem.levels:
        tables = [np.array(table, float) for table in truth.problem.classes[k].probabilities]
        combinations = np.indices(list(map(len, tables)), float).reshape(len(tables), -1).T
        return combinations, reduce(np.multiply.outer, tables).ravel()
    assert truth.bayes is not None
    standard = _normal_lattice() if len(truth.inputs) == 2 else _normal_sequence(len(truth.inputs))
    weights, normals = zip(*truth.bayes.densities[k].components(), strict=True)
    points = np.vstack([normal.mean + normal.covariance.unwhiten(standard) for normal in normals])
    return points, np.repeat(weights, len(standard))


@cache
def _normal_lattice(size: int = 46368) -> Floats:
    """Points of equal weight under a standard Gaussian, spread evenly by the golden angle."""
    steps = np.arange(size)
    radius = np.sqrt(-2 * np.log((steps + 0.5) / size))
    angle = steps * np.pi * (3 - np.sqrt(5))
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


@cache
def _normal_sequence(width: int) -> Floats:
    """The same in any number of dimensions, by Sobol's sequence."""
    return scipy_special.ndtri(scipy_qmc.Sobol(width, scramble=False).random_base2(17) + 2.0**-18)


class Likelihood(NamedTuple):
    """How far a Gaussian that is set by hand falls below the maximum of the likelihood."""

    now: float  # Σ ln p(x | C)
    best: float
    rows: int

    @property
    def loss(self) -> float:
        return self.best - self.now

    @property
    def level(self) -> float:
        """From 1 at the maximum towards 0; a half when each row has lost 1."""
        return 1 / (1 + max(self.loss, 0.0) / self.rows)


def likelihood(model: Model, dataset: Dataset) -> Likelihood:
    best = fit(dataset, model.spec.changed(by_hand={}, estimator="ml"), lone_class=True)
    assert model.log_likelihood is not None and best.log_likelihood is not None
    return Likelihood(model.log_likelihood, best.log_likelihood, sum(model.counts))

"""Data from known Gaussians: drawing it, the best possible classifier, and a model's true error."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

import numpy as np

from .. import limits
from ..arrays import Floats
from ..data.dataset import FRAME, Dataset
from ..document import Document, TrueClass
from ..fitting.given import GivenGaussian
from ..fitting.model import Model
from ..fitting.pipeline import Pipeline
from ..fitting.spec import ModelSpec
from ..models.covariance import Covariance
from ..models.densities.normal import Normal
from ..models.gaussian import Gaussian


def from_deviations(x: float, y: float, across: float, up: float, correlation: float) -> GivenGaussian:
    """From a mean, two standard deviations and a correlation."""
    return GivenGaussian((x, y), ((across**2, correlation * across * up), (correlation * across * up, up**2)))


def from_gaussians(classes: Mapping[str, tuple[GivenGaussian, int]], seed: int) -> Document:
    """So many points from each class's Gaussian, in a document that remembers where they came from."""
    counts = [count for _, count in classes.values()]
    limits.check_shape(sum(counts), 2)
    truth = {name: TrueClass(given, count) for name, (given, count) in classes.items()}
    gaussian, random = _gaussian(truth), np.random.default_rng(seed)
    values = np.concatenate([gaussian.densities[k].sample(count, random) for k, count in enumerate(counts)])
    dataset = Dataset.drawing(list(classes)).with_rows(values, np.repeat(range(len(counts)), counts))
    # A drawing takes its bins and the spread of a flat class from its frame, which must then suit the points.
    spread = values.std(axis=0)
    framed = max(abs(gaussian.means).max(), spread.max()) < FRAME / 2 and spread.min() > FRAME / 100
    return Document(dataset if framed else replace(dataset, frame=None), truth=truth)


def true_model(document: Document) -> Model | None:
    """Bayes' rule on the true Gaussians, which no classifier can beat."""
    dataset, chosen = document.dataset, document.spec.classes or document.truth
    truth = {name: document.truth[name] for name in dataset.class_names if name in document.truth and name in chosen}
    if len(truth) < 2 or len(dataset.columns) != 2 or not all(column.numeric for column in dataset.columns):
        return None
    return Model(
        spec=ModelSpec(shared=False),
        label=dataset.label,
        classes=tuple(truth),
        counts=(0,) * len(truth),
        pipeline=Pipeline(dataset.columns),
        classifier=_gaussian(truth),
    )


def true_error(model: Model, truth: Model) -> float:
    """The share of all future points that the model gets wrong, integrated to about 0.0003."""
    gaussian = truth.classifier
    assert isinstance(gaussian, Gaussian)
    columns, error = [truth.inputs.index(name) for name in model.inputs], 0.0
    for k, name in enumerate(truth.classes):
        points = gaussian.means[k] + gaussian.densities[k].covariance.unwhiten(_normal_lattice())
        right = model.choose(points[:, columns]) == model.classes.index(name) if name in model.classes else 0.0
        error += gaussian.priors[k] * (1 - np.mean(right))
    return float(error)


def _gaussian(truth: Mapping[str, TrueClass]) -> Gaussian:
    weights = np.array([source.weight for source in truth.values()], float)
    given = [source.gaussian for source in truth.values()]
    normals = (Normal(np.array(g.mean, float), Covariance(np.array(g.covariance, float))) for g in given)
    return Gaussian(weights / weights.sum(), tuple(normals))


@cache
def _normal_lattice(size: int = 46368) -> Floats:
    """Points of equal weight under a standard Gaussian, spread evenly by the golden angle."""
    steps = np.arange(size)
    radius, angle = np.sqrt(-2 * np.log((steps + 0.5) / size)), steps * np.pi * (3 - np.sqrt(5))
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])

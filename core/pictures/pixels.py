"""A model in raw pixels: its means, variances, directions and weights, whatever features it works on."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import singledispatch

import numpy as np

from ..arrays import Floats
from ..caching import cached_property
from ..fitting.model import Model
from ..fitting.sampling import class_samples
from ..fitting.steps.derived import Products, Transform
from ..fitting.steps.discretise import Discretise
from ..fitting.steps.pipeline import Pipeline
from ..libraries import scipy_linalg
from ..models.covariance import Covariance
from ..models.densities.categorical import Categorical
from ..models.densities.density import Density
from ..models.densities.kernel import KernelColumns, KernelDensity
from ..models.densities.mixture import Mixture
from ..models.densities.normal import Normal
from ..progress import tracked

DRAWS = 2000  # where there is no formula
BATCH_ROWS = 256

OutcomeValues = Mapping[int, Sequence[float]]  # by discrete feature, the value that each outcome stands for


@dataclass(frozen=True, eq=False)
class Pixels:
    """The columns that are a picture's pixels, row by row."""

    names: Sequence[str]
    shape: tuple[int, int]

    def pictures(self, columns: Sequence[str], rows: Floats) -> Floats:
        """(n, height, width), from rows of these columns. A pixel that is not among them is NaN."""
        if tuple(columns) == self.names:
            return rows.reshape(len(rows), *self.shape)
        places = {name: j for j, name in enumerate(columns)}
        with_a_gap = np.column_stack([rows, np.full(len(rows), np.nan)])
        chosen = [places.get(name, -1) for name in self.names]
        return with_a_gap[:, chosen].reshape(len(rows), *self.shape)


@dataclass(frozen=True, eq=False)
class ClassSpread:
    """The mean and the covariance of class k's density, over the model's inputs."""

    model: Model
    k: int

    @property
    def is_from_samples(self) -> bool:
        """A logarithm or a root bends the density, and leaves no formula."""
        return self.model.pipeline.step(Transform) is not None

    @property
    def is_estimated(self) -> bool:
        """Whether samples stand in for a formula, for any of the features."""
        by_sampling = _with_same_moments.dispatch(object)
        kinds = (type(factor.densities[self.k]) for factor in self.model.kept_factors)
        return self.is_from_samples or any(_with_same_moments.dispatch(kind) is by_sampling for kind in kinds)

    @cached_property
    def mean(self) -> Floats:
        if self.is_from_samples:
            return self._samples.mean(axis=0)
        return self._linear_steps.decode(self._of_features.mean[None])[0]

    @property
    def variances(self) -> Floats:
        return np.sum([(rows**2).sum(axis=0) for rows in self._root()], axis=0)

    def directions(self, columns: list[int], count: int) -> Floats:
        """(count, inputs): one standard deviation along each leading eigenvector of these inputs' covariance.

        With Σ = FᵀF, these are Fᵀu for the eigenvectors u of F Fᵀ. It gives fewer if Σ has no more.
        """
        F = np.vstack(list(self._root()))
        products = F[:, columns] @ F[:, columns].T
        last = len(products) - 1
        variances, u = scipy_linalg.eigh(products, subset_by_index=(max(0, last + 1 - count), last))
        steps = (u.T @ F)[variances > 1e-12 * variances[-1]][::-1]
        largest = np.take(columns, abs(steps[:, columns]).argmax(axis=1))
        return steps * np.sign(steps[range(len(steps)), largest])[:, None]

    def _root(self) -> Iterator[Floats]:
        """The rows of F, with Σ = FᵀF. They come in batches, since D × D numbers may be too many."""
        if self.is_from_samples:
            yield (self._samples - self.mean) / np.sqrt(DRAWS)
            return
        normal = self._of_features
        D = len(normal.mean)
        for at in tracked(range(0, D, BATCH_ROWS)):
            unit_noise = np.eye(min(BATCH_ROWS, D - at), D, at)
            yield self._linear_steps.decode(normal.mean + normal.covariance.unwhiten(unit_noise)) - self.mean

    @cached_property
    def _samples(self) -> Floats:
        return class_samples(self.model, self.k, DRAWS, 0)

    @cached_property
    def _linear_steps(self) -> Pipeline:
        """Outcomes are counted by the values that they stand for, so the step that numbers them is left out."""
        pipeline = self.model.pipeline
        return replace(pipeline, steps=tuple(step for step in pipeline.steps if not isinstance(step, Discretise)))

    @cached_property
    def _of_features(self) -> Normal:
        """The Gaussian with the density's mean and covariance, over the kept features."""
        kept = self.model.pipeline.drop.kept
        step = self.model.pipeline.step(Discretise)
        outcomes = step.outcomes if step else {}
        mean = np.empty(len(kept))
        variances = np.empty(len(kept))
        for factor in self.model.kept_factors:
            features = [kept[position] for position in factor.positions]
            values = {at: outcomes[j].examples for at, j in enumerate(features) if j in outcomes}
            normal = _with_same_moments(factor.densities[self.k], values)
            if factor.positions == list(range(len(kept))):
                return normal
            mean[factor.positions] = normal.mean
            variances[factor.positions] = normal.covariance.variances
        return Normal(mean, Covariance(variances))


@singledispatch
def _with_same_moments(density: Density, values: OutcomeValues) -> Normal:
    """The Gaussian with a density's mean and covariance. Without a formula, they are those of seeded samples."""
    samples = density.sample(DRAWS, np.random.default_rng(0))
    mean = samples.mean(axis=0)
    if density.ellipses():
        return Normal(mean, _ridged(np.atleast_2d(np.cov(samples.T))))
    return Normal(mean, Covariance(samples.var(axis=0)))


@_with_same_moments.register
def _of_normal(density: Normal, values: OutcomeValues) -> Normal:
    return density


@_with_same_moments.register
def _of_mixture(density: Mixture, values: OutcomeValues) -> Normal:
    return density.as_one_normal()


@_with_same_moments.register
def _of_kernels(density: KernelDensity, values: OutcomeValues) -> Normal:
    shares = density.weights / density.weights.sum()
    mean = shares @ density.centres
    apart = density.centres - mean
    return Normal(mean, Covariance((apart.T * shares) @ apart + density.bump.matrix))


@_with_same_moments.register
def _of_kernel_columns(density: KernelColumns, values: OutcomeValues) -> Normal:
    normals = [_of_kernels(column, values) for column in density.columns]
    mean = np.concatenate([normal.mean for normal in normals])
    variances = np.concatenate([normal.covariance.variances for normal in normals])
    return Normal(mean, Covariance(variances))


@_with_same_moments.register
def _of_outcomes(density: Categorical, values: OutcomeValues) -> Normal:
    mean = np.empty(len(density.sizes))
    variances = np.empty(len(density.sizes))
    for j in range(len(mean)):
        probabilities = density.probabilities[density.outcomes_of(j)]
        mean[j] = probabilities @ values[j]
        variances[j] = probabilities @ (np.array(values[j]) - mean[j]) ** 2
    return Normal(mean, Covariance(variances))


def _ridged(sigma: Floats) -> Covariance:
    """The samples may be fewer than the features, and Σ must still have a root."""
    return Covariance(sigma + 1e-9 * np.diag(sigma.diagonal()))


def has_bent_features(model: Model) -> bool:
    """Whether a function that is linear in its features need not be so in the pixels."""
    pipeline = model.pipeline
    if pipeline.step(Transform) or pipeline.step(Products):
        return True
    discrete = pipeline.step(Discretise)
    return bool(model.principal and discrete and min(discrete.outcomes) < model.principal.count)


def pixel_weights(model: Model, pixels: Pixels) -> Floats | None:
    """(K, height, width): each class's w less the mean of all of them, which changes no answer.

    None unless every z is linear. A constant pixel has a weight of 0.
    """
    names = model.raw_features if model.principal else model.terms
    weights = np.zeros((len(model.classes), len(names)))
    for k in tracked(range(1, len(model.classes))):
        z = model.contrast(k, 0)
        if model.principal:
            z = model.on_raw_columns(z)
        if z is None or z.A is not None:
            return None
        weights[k] = z.w
    return pixels.pictures(names, weights - weights.mean(axis=0))

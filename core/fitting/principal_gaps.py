"""What a generative model of principal components says of a row that lacks some of their columns.

A class is its density on the components z, plus noise of variance σ² in each direction that was left out:

    x = m + V z + e,    e ~ N(0, σ² (I − V Vᵀ))

Let V₀ be the rows of V for the columns that are present, and V₀ᵀV₀ = Q Λ Qᵀ. All that those columns say about the
class is in at most N numbers, which are the components turned, shrunk and blurred:

    y = Λ^(−½) Qᵀ V₀ᵀ (x₀ − m₀) = Λ^(½) Qᵀ z + ε,    ε ~ N(0, σ² (I − Λ))
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Flags, Floats, Integers
from ..models.bayes import Bayes
from ..models.covariance import Covariance, is_singular
from ..models.densities.density import Density, Product, grouped_by_gaps
from ..models.densities.kernel import KernelDensity
from ..models.densities.mixture import Mixture, log_sum_exp
from ..models.densities.normal import Normal
from .factors import factors_of
from .steps.pipeline import Pipeline
from .steps.principal import PrincipalComponents

UNSEEN = 1e-10  # an eigenvalue of V₀ᵀV₀ under this is a direction that the row says nothing of
DRAWS = 500  # for a density without a closed form
DRAWS_FOR_MOMENTS = 5000


@dataclass(frozen=True, eq=False)
class Observation:
    """What is seen of features z: y = z · directions + offset + ε."""

    directions: Floats  # (N, d)
    offset: Floats  # (d,)
    noise: Floats  # (d, d): the covariance of ε

    def of_normal(self, normal: Normal) -> Normal:
        mean = normal.mean @ self.directions + self.offset
        return replace(normal, mean=mean, covariance=self.blurred(normal.covariance))

    def density(self, density: Density) -> Density | None:
        """That of y, if the density of z is made of Gaussians."""
        if isinstance(density, Normal):
            return self.of_normal(density)
        if isinstance(density, Mixture):
            return Mixture(density.weights, tuple(map(self.of_normal, density.normals)))
        if isinstance(density, KernelDensity):
            centres = density.centres @ self.directions + self.offset
            return KernelDensity(centres, self.blurred(density.bump), density.weights)
        return None

    def log_pdf(self, density: Density, y: Floats) -> Floats:
        """(n,): ln p(y), given the density of z."""
        exact = self.density(density)
        return exact.log_pdf(y) if exact else self._by_importance_sampling(density, y)

    def seen(self, z: Floats) -> Floats:
        """Without the offset and the noise."""
        return z @ self.directions

    def blurred(self, sigma: Covariance) -> Covariance:
        return Covariance(sigma.projected(self.directions).matrix + self.noise, sigma.repaired)

    def _by_importance_sampling(self, density: Density, y: Floats) -> Floats:
        """p(y) = q(y) E[p(z) / q(z) | y], where q is a Gaussian like p, and the mean is over seeded draws from it."""
        random = np.random.default_rng(0)
        samples = density.sample(DRAWS_FOR_MOMENTS, random)
        q = Normal(samples.mean(axis=0), Covariance(np.atleast_2d(np.cov(samples.T))))
        q_of_y = self.of_normal(q)
        gain = q_of_y.covariance.solve(q.covariance.matrix @ self.directions).T  # the regression of z on y

        # A draw of z given y is a free draw, corrected by how far its own y falls from the real one.
        free_z = q.sample(DRAWS, random)
        free_y = free_z @ self.directions + random.multivariate_normal(self.offset, self.noise, DRAWS)
        spread = free_z - q.mean - (free_y - q_of_y.mean) @ gain
        spread = np.vstack([spread, -spread])
        logs = q_of_y.log_pdf(y)
        for at, expected in enumerate(q.mean + (y - q_of_y.mean) @ gain):
            z = expected + spread
            logs[at] += log_sum_exp(density.log_pdf(z) - q.log_pdf(z)) - np.log(len(z))
        return logs


def lack_a_source(pipeline: Pipeline, features: Floats) -> Flags:
    """Which rows of kept features have no components."""
    if pipeline.step(PrincipalComponents) is None:
        return np.zeros(len(features), bool)
    return np.isnan(features[:, 0])


def scores_with_gaps(bayes: Bayes, pipeline: Pipeline, rows: Floats) -> Floats:
    """(n, K): ln P(C) + ln p(y | C), for rows of inputs. Under naive Bayes, the other factors count as ever."""
    features = pipeline.encode(rows)
    scores = np.tile(bayes.log_priors, (len(rows), 1))
    for factor in factors_of(bayes, pipeline.drop.columns):
        own = features[:, factor.positions]
        if factor.positions[0] == 0:  # the components come first
            for members, observation, y in observed(pipeline, rows, own):
                scores[members] += np.transpose([observation.log_pdf(density, y) for density in factor.densities])
        else:
            scores += np.transpose([density.log_pdf_with_gaps(own) for density in factor.densities])
    return scores


def typicality_with_gaps(yardsticks: Sequence[Density], pipeline: Pipeline, rows: Floats) -> Floats:
    """(n, K): that of y, with the features of any other factors. NaN where the density of y has no closed form."""
    features = pipeline.encode(rows)
    chances = np.transpose([yardstick.typicality(features) for yardstick in yardsticks])  # of rows without a y
    factors = factors_of(Bayes(np.ones(len(yardsticks)), tuple(yardsticks)), pipeline.drop.columns)
    first, *others = sorted(factors, key=lambda factor: factor.positions[0])
    for members, observation, y in observed(pipeline, rows, features[:, first.positions]):
        parts = [y, *(features[members][:, factor.positions] for factor in others)]
        ends = np.cumsum([part.shape[1] for part in parts]).tolist()
        groups = tuple(list(range(start, end)) for start, end in zip([0, *ends], ends, strict=False))
        for k, density in enumerate(first.densities):
            seen = observation.density(density)
            if seen and others:
                seen = Product(groups, (seen, *(factor.densities[k] for factor in others)))
            chances[members, k] = seen.typicality(np.hstack(parts)) if seen else np.nan
    return chances


def observed(pipeline: Pipeline, rows: Floats, features: Floats) -> Iterator[tuple[Integers, Observation, Floats]]:
    """Each group of rows with the same gaps, what they show of these features, and their y.

    The features are the components, and then any that share their density, such as indicators.
    """
    step = pipeline.step(PrincipalComponents)
    assert step
    for earlier in pipeline.steps[: pipeline.steps.index(step)]:
        rows = earlier.apply(rows)
    D, N = step.directions.shape
    values = np.hstack([step.centred(rows), features[:, N:]])
    for members, present in grouped_by_gaps(values):
        columns = np.array(present, int)
        sources = columns[columns < D]
        others = columns[columns >= D] - D + N
        V0 = step.directions[sources]
        lambdas, Q = np.linalg.eigh(V0.T @ V0)
        Q = Q[:, lambdas > UNSEEN]
        lambdas = np.minimum(lambdas[lambdas > UNSEEN], 1)
        y = values[members][:, sources] @ V0 @ Q / np.sqrt(lambdas)
        y = np.hstack([y, features[members][:, others]])
        if y.size:
            identity = np.eye(features.shape[1])
            directions = np.hstack([identity[:, :N] @ Q * np.sqrt(lambdas), identity[:, others]])
            noise = np.append(step.left_out_variance * (1 - lambdas), np.zeros(len(others)))
            yield members, Observation(directions, np.zeros(len(noise)), np.diag(noise)), y


def on_sources(bayes: Bayes, pipeline: Pipeline, shown: list[int]) -> Bayes | None:
    """The classifier that sees only a few of the components' sources, given by their positions among those.

    None if it has no closed form, or if those columns are flat.
    """
    step = pipeline.step(PrincipalComponents)
    assert step
    V0 = step.directions[shown]
    noise = step.left_out_variance * (np.eye(len(shown)) - V0 @ V0.T)
    if is_singular(V0 @ V0.T * step.variances[0] + noise):
        return None
    observation = Observation(V0.T, step.mean[shown], noise)
    densities = []
    factor = next(factor for factor in factors_of(bayes, pipeline.drop.columns) if factor.positions[0] == 0)
    for density in factor.densities:
        seen = observation.density(density.marginal(range(step.count)))
        if seen is None:
            return None
        densities.append(seen)
    return Bayes(bayes.priors, tuple(densities))

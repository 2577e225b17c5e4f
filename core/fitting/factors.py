"""A generative model's densities as independent factors over named features, which is how they are shown."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import numpy as np

from ..data.dataset import Column
from ..models.bayes import Bayes
from ..models.densities.density import Density, Product
from ..models.densities.mixture import Mixture
from ..models.densities.normal import Normal
from ..models.low_rank import sharing_residuals
from .steps.step import Drop

D = TypeVar("D", bound=Density, covariant=True)


@dataclass(frozen=True, eq=False)
class Factor(Generic[D]):
    positions: list[int]  # of its features
    columns: tuple[Column, ...]  # those features; a discrete one's levels name its outcomes
    densities: tuple[D, ...]  # for each class

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]


def factors_of(bayes: Bayes, columns: tuple[Column, ...]) -> list[Factor[Density]]:
    """Unless the densities are products, there is one factor over all the features."""
    products = [density for density in bayes.densities if isinstance(density, Product)]
    if not products:
        return [Factor(list(range(len(columns))), columns, bayes.densities)]
    return [
        Factor(group, tuple(columns[j] for j in group), tuple(product.factors[at] for product in products))
        for at, group in enumerate(products[0].groups)
    ]


def with_dropped(factor: Factor[Density], drop: Drop) -> Factor[Density]:
    """A factor of the kept features as one of all features.

    Gaussians, alone or in a mixture, take in the dropped features. They are then singular, and only for showing.
    """
    kept = [drop.kept[j] for j in factor.positions]
    features = sorted(kept + [relation.feature for relation in drop.relations])
    columns = tuple(drop.inputs[j] for j in features)
    normals = [density for density in factor.densities if type(density) is Normal]
    if normals:
        return Factor(features, columns, _widen(normals, factor.positions, features, drop))
    mixtures = [density for density in factor.densities if type(density) is Mixture]
    if mixtures:
        wide = [Mixture(own.weights, _widen(own.normals, factor.positions, features, drop)) for own in mixtures]
        return Factor(features, columns, tuple(wide))
    return replace(factor, positions=kept)


def _widen(normals: Sequence[Normal], positions: list[int], features: list[int], drop: Drop) -> tuple[Normal, ...]:
    """From Gaussians at these `positions` among the kept features, to Gaussians over these `features` among all."""
    if any(relation.weights for relation in drop.relations):
        directions, offsets = drop.directions(features)
        return tuple(normal.projected(directions[positions], offsets) for normal in normals)

    # Every dropped feature is a constant, so Σ only gains zeros.
    kept = [drop.kept[j] for j in positions]
    places = np.searchsorted(features, kept).tolist()
    sigmas = sharing_residuals(normal.covariance.padded(places, len(features)) for normal in normals)
    means = np.zeros((len(normals), len(drop.inputs)))
    means[:, kept] = [normal.mean for normal in normals]
    for relation in drop.relations:
        means[:, relation.feature] = relation.offset
    return tuple(Normal(mean[features], sigma) for mean, sigma in zip(means, sigmas, strict=True))

"""A generative model's densities as independent factors over named features, which is how they are shown."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import singledispatch
from typing import Generic, TypeVar

import numpy as np

from ..data.dataset import Column
from ..models.bayes import Bayes
from ..models.densities.density import Density, Product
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


@singledispatch
def with_dropped(density: Density, factor: Factor[Density], drop: Drop) -> Factor[Density]:
    """A factor of the kept features as one of all features. If its density can, it takes in the dropped ones."""
    return replace(factor, positions=[drop.kept[j] for j in factor.positions])


@with_dropped.register(Normal)
def _normal_with_dropped(density: Normal, factor: Factor[Normal], drop: Drop) -> Factor[Normal]:
    """The result is singular, so it is only for showing."""
    own = [drop.kept[j] for j in factor.positions]
    features = sorted(own + [relation.feature for relation in drop.relations])
    if any(relation.weights for relation in drop.relations):
        directions, offsets = drop.directions(features)
        normals = [normal.projected(directions[factor.positions], offsets) for normal in factor.densities]
    else:
        places, normals = np.searchsorted(features, own).tolist(), []
        sigmas = sharing_residuals(normal.covariance.padded(places, len(features)) for normal in factor.densities)
        for normal, sigma in zip(factor.densities, sigmas, strict=True):
            mean = np.zeros(len(drop.inputs))
            mean[[relation.feature for relation in drop.relations]] = [relation.offset for relation in drop.relations]
            mean[own] = normal.mean
            normals.append(Normal(mean[features], sigma))
    return Factor(features, tuple(drop.inputs[j] for j in features), tuple(normals))

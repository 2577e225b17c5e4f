"""Puts a model on a plane.

A generative model integrates the other features out. The others know nothing of how features go together,
so they are sliced at the mean.
"""

from __future__ import annotations

import numpy as np

from ...arrays import Floats
from ...fitting.model import Model
from ...fitting.steps.step import Cells
from ...models.bayes import Bayes
from ...models.classifier import Projection
from ...models.covariance import is_singular
from ..axes import Plane
from ..fisher import FisherPlane
from ..likelihoods import Likelihoods
from .densities import DensitySurface
from .quadratic import QuadraticSurface
from .sampled import SampledSurface
from .sections import CellSurface, SampledInputs, Section
from .surface import Surface

ONE_CELL = Cells(np.empty(0), np.zeros(1))


class _LikelihoodSurface(QuadraticSurface):
    def slopes(self, origin: Floats) -> None:
        """Its scores are linear in the place, but not with the model's w."""


def surface_of(model: Model, plane: Plane) -> Surface | None:
    """None if the model does not use the plane's columns, or cannot be projected on to it."""
    if isinstance(plane.projection, FisherPlane):
        return _projected_surface(model, _on_to_fishers_plane(model, plane.projection))
    positions = {name: j for j, name in enumerate(model.inputs)}
    if any(column.name not in positions for column in plane.columns):
        return None
    inputs = [positions[column.name] for column in plane.columns]
    if isinstance(plane.projection, Likelihoods):
        if not (model.bags and model.bayes and model.classes == plane.projection.model.classes):
            return None
        return _LikelihoodSurface(plane.projection.classifier(model.bayes.priors))

    if not plane.line and (surface := _projected_surface(model, _on_to_axes(model, inputs))):
        return surface

    cells = [_cells(model, j) for j in inputs] + [ONE_CELL] * (2 - len(inputs))
    section = Section.of(model, inputs)
    if cells == [None, None]:
        return SampledInputs(section.classifier, section)
    return CellSurface(section.classifier, section, cells)


def _projected_surface(model: Model, projection: Projection | None) -> Surface | None:
    classifier = None if projection is None else model.classifier.projected(projection)
    if projection is None or classifier is None:
        return None
    if classifier.discriminants_about(projection.offset) is not None:
        return QuadraticSurface(classifier)
    if isinstance(classifier, Bayes):
        return DensitySurface(classifier)
    return SampledSurface(classifier)


def _cells(model: Model, j: int) -> Cells | None:
    feature = model.pipeline.feature_of(j)
    if feature is not None and model.pipeline.drop.position(feature) is None:
        return ONE_CELL  # it is dropped, so its value makes no difference
    return model.pipeline.cells(j)


def _on_to_fishers_plane(model: Model, fisher: FisherPlane) -> Projection | None:
    """From the kept features to the plane, if the model takes all the plane's features as numbers."""
    columns = model.pipeline.drop.columns
    positions = {column.name: at for at, column in enumerate(columns) if column.numeric}
    if any(name not in positions for name in fisher.names):
        return None
    used = [positions[name] for name in fisher.names]
    directions = np.zeros((len(columns), 2))
    directions[used] = fisher.directions
    inverse = np.zeros((2, len(columns)))
    inverse[:, used] = fisher.inverse
    return Projection(directions, -fisher.centre @ fisher.directions, inverse)


def _on_to_axes(model: Model, inputs: list[int]) -> Projection | None:
    """From the kept features to the plane of these inputs, if that is linear."""
    pipeline = model.pipeline
    features = []
    for j in inputs:
        feature = pipeline.feature_of(j)
        if feature is None:
            return None
        features.append(feature)
    P, offset = pipeline.drop.directions(features)
    if not pipeline.dropped:
        return Projection(P, offset, P.T)
    return None if is_singular(P.T @ P) else Projection(P, offset, np.linalg.pinv(P))

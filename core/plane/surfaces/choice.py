"""Puts a model on a plane.

A generative model integrates the other features out. The others know nothing of how features go together,
so they are sliced at the mean.
"""

from __future__ import annotations

import numpy as np

from ...arrays import Floats
from ...fitting.model import Model
from ...fitting.steps.principal import PrincipalComponents
from ...fitting.steps.step import Cells
from ...models.bayes import Bayes
from ...models.classifier import Classifier, Projection
from ...models.covariance import is_singular
from ..axes import Plane
from ..fisher import FisherPlane
from ..likelihoods import Likelihoods
from ..principal import PrincipalPlane
from .densities import DensitySurface
from .principal import principal_section
from .quadratic import QuadraticSurface
from .sampled import SampledSurface
from .scaled import StretchedSurface, of_places
from .sections import CellSurface, SampledInputs, Section
from .surface import Surface

ONE_CELL = Cells(np.empty(0), np.zeros(1))


class _LikelihoodSurface(QuadraticSurface):
    def slopes(self, origin: Floats) -> None:
        """Its scores are linear in the place, but not with the model's w."""


def surface_of(model: Model, plane: Plane) -> Surface | None:
    """None if the model does not use the plane's columns, or cannot be projected on to it."""
    if isinstance(plane.projection, PrincipalPlane):
        return _projected_surface(model, _on_to_principal_plane(model, plane.projection))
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
    if not plane.scales:
        return _surface_on_axes(model, plane, inputs)
    if unscaled := of_places(model, plane, inputs):
        return _surface_on_axes(unscaled, plane, inputs)
    surface = _surface_on_axes(model, plane, inputs)
    return StretchedSurface(surface.classifier, surface, plane) if surface else None


def _surface_on_axes(model: Model, plane: Plane, inputs: list[int]) -> Surface | None:
    if not plane.line and (surface := _projected_surface(model, _on_to_axes(model, inputs))):
        return surface

    if model.principal:
        return _principal_surface(model, inputs)

    cells = [_cells(model, j) for j in inputs] + [ONE_CELL] * (2 - len(inputs))
    section = Section.of(model, inputs)
    if cells == [None, None]:
        return SampledInputs(section.classifier, section)
    return CellSurface(section.classifier, section, cells)


def _projected_surface(model: Model, projection: Projection | None) -> Surface | None:
    classifier = None if projection is None else model.classifier.projected(projection)
    if projection is None or classifier is None:
        return None
    return _surface_about(classifier, projection.offset)


def _principal_surface(model: Model, inputs: list[int]) -> Surface | None:
    section = principal_section(model, inputs)
    if section is None:
        return None
    if len(inputs) == 1:
        return CellSurface(section.classifier, section, [None, ONE_CELL])
    if section.pipeline.steps:
        return SampledInputs(section.classifier, section)
    return _surface_about(section.classifier, np.zeros(2))


def _surface_about(classifier: Classifier, origin: Floats) -> Surface:
    """For a classifier of places on the plane."""
    if classifier.is_quadratic(origin):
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
    offset = -fisher.centre @ fisher.directions
    own = model.principal
    shown = fisher.pipeline.step(PrincipalComponents)
    if own and shown and own is not shown:  # a fit to other rows has other components under the same names
        of_sources = shown.directions @ directions[: shown.count]
        directions[: own.count] = own.directions.T @ of_sources
        offset += (own.mean - shown.mean) @ of_sources
        inverse[:, : own.count] = inverse[:, : shown.count] @ shown.directions.T @ own.directions
    return Projection(directions, offset, inverse)


def _on_to_principal_plane(model: Model, plane: PrincipalPlane) -> Projection | None:
    """From the kept features to the plane, if they are the plane's own features or their components."""
    drop = model.pipeline.drop
    directions = np.zeros((len(drop.kept), 2))
    inverse = np.zeros((2, len(drop.kept)))
    offset = -plane.centre @ plane.directions
    own = model.principal
    if own:
        if own.source_names != plane.names:
            return None
        directions[: own.count] = own.directions.T @ plane.directions
        offset = (own.mean - plane.centre) @ plane.directions
        inverse = directions.T
    else:
        positions = {column.name: j for j, column in enumerate(drop.inputs) if column.numeric}
        relations = {relation.feature: relation for relation in drop.relations}
        for name, direction in zip(plane.names, plane.directions, strict=True):
            if name not in positions:
                return None
            relation = relations.get(positions[name])
            if relation:
                directions[list(relation.weights)] += np.outer(list(relation.weights.values()), direction)
                offset += relation.offset * direction
            else:
                directions[drop.position(positions[name])] += direction
                inverse[:, drop.position(positions[name])] = direction
    flat = np.linalg.matrix_rank(directions, tol=1e-6) < 2
    return None if flat else Projection(directions, offset, inverse)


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

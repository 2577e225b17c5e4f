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
from .inputs import CellSurface, SampledInputs
from .quadratic import QuadraticSurface
from .sampled import SampledSurface
from .surface import Surface

ONE_CELL = Cells(np.empty(0), np.zeros(1))


class _LikelihoodSurface(QuadraticSurface):
    def slopes(self, origin: Floats) -> None:
        """Its scores are linear in the place, but not with the model's w."""


def surface_of(model: Model, plane: Plane) -> Surface | None:
    """None if the model does not use the plane's columns, or cannot be projected on to it."""
    positions = {name: j for j, name in enumerate(model.inputs)}
    if any(column.name not in positions for column in plane.columns):
        return None
    inputs = [positions[column.name] for column in plane.columns]
    if isinstance(plane.projection, Likelihoods):
        alike = model.bags and model.classes == plane.projection.model.classes
        return _LikelihoodSurface(plane.projection.classifier(model.bayes.priors)) if alike and model.bayes else None

    projection = None if plane.line else _projection(model, plane, inputs)
    if projection and (classifier := model.classifier.projected(projection)):
        if classifier.discriminants_about(projection.offset) is None:
            return DensitySurface(classifier) if isinstance(classifier, Bayes) else SampledSurface(classifier)
        return QuadraticSurface(classifier)
    if plane.projection:
        return None

    cells = [_cells(model, j) for j in inputs] + [ONE_CELL] * (2 - len(inputs))
    if cells == [None, None]:
        return SampledInputs(model.classifier, model.pipeline, inputs)
    return CellSurface(model.classifier, model.pipeline, inputs, cells)


def _cells(model: Model, j: int) -> Cells | None:
    feature = model.pipeline.feature_of(j)
    if feature is not None and model.pipeline.drop.position(feature) is None:
        return ONE_CELL  # it is dropped, so its value makes no difference
    return model.pipeline.cells(j)


def _projection(model: Model, plane: Plane, inputs: list[int]) -> Projection | None:
    """From the kept features to the plane, if that is linear."""
    pipeline = model.pipeline
    features = [feature for j in inputs if (feature := pipeline.feature_of(j)) is not None]
    if len(features) < len(inputs):
        return None
    if isinstance(fisher := plane.projection, FisherPlane):  # it is made of kept features only
        kept = [at for feature in features if (at := pipeline.drop.position(feature)) is not None]
        directions, inverse = np.zeros((len(pipeline.drop.kept), 2)), np.zeros((2, len(pipeline.drop.kept)))
        directions[kept], inverse[:, kept] = fisher.directions, fisher.inverse
        return Projection(directions, -fisher.centre @ fisher.directions, inverse)
    P, offset = pipeline.drop.directions(features)
    if not pipeline.dropped:
        return Projection(P, offset, P.T)
    return None if is_singular(P.T @ P) else Projection(P, offset, np.linalg.pinv(P))

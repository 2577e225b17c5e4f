"""Fisher's discriminant plane: the two directions in which the classes are furthest apart for their spread."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .. import limits
from ..analysis import Analysis
from ..arrays import Floats
from ..data.moments import class_moments
from ..fitting.selection import only_chosen_classes
from ..models.covariance import usable_covariance


@dataclass(frozen=True, eq=False)
class FisherPlane:
    centre: Floats  # (D,)
    directions: Floats  # (D, 2): a row's place is (x − centre) · directions
    inverse: Floats  # (2, D): the average row at a place is centre + place · inverse
    discriminants: int  # two classes have only one; the other axis is then the widest of what is left


def fisher_columns(analysis: Analysis) -> list[int]:
    """The numeric columns that the model uses as they are, if there are enough of them to project."""
    if not (model := analysis.model) or not analysis.decides:
        return []
    pipeline, columns = model.pipeline, []
    for j, position in enumerate(analysis.inputs):
        feature = pipeline.feature_of(j)
        if feature is not None and pipeline.drop.position(feature) is not None:
            columns.append(position)
    return columns if 2 < len(columns) <= limits.FULL_FEATURES else []


def fisher_projection(analysis: Analysis) -> tuple[list[int], FisherPlane] | None:
    if not (columns := fisher_columns(analysis)):
        return None
    document = analysis.document
    moments = class_moments(only_chosen_classes(document.dataset.select(columns), document.spec), "pooled")
    spread, scatter = moments.deviations, moments.scatters.sum(0)
    if not spread.all():
        return None
    count = moments.present.sum(0)
    within = usable_covariance(scatter / np.maximum(count, 1), scatter, count, "full", spread)
    # Where the classes are round, the best directions are the principal axes of their means.
    _, sizes, axes = np.linalg.svd(within.whiten(moments.weighted_means), full_matrices=False)
    discriminants = int((sizes > 1e-9 * sizes[0]).sum())
    if discriminants < 2:
        rest = within.root / spread[:, None]
        rest -= np.outer(rest @ axes[0], axes[0])
        axes = np.array([axes[0], np.linalg.svd(rest, full_matrices=False)[2][0]])
    directions = within.whitener @ axes[:2].T
    weights = directions * spread[:, None]
    directions *= np.sign(weights[abs(weights).argmax(axis=0), [0, 1]])  # a sign that does not flip by chance
    across = directions.T @ (scatter + moments.between)
    return columns, FisherPlane(
        moments.centre, directions, np.linalg.lstsq(across @ directions, across)[0], discriminants
    )

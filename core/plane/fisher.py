"""Fisher's discriminant plane: the two directions in which the classes are furthest apart for their spread."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .. import limits
from ..analysis import Analysis
from ..arrays import Floats
from ..data.moments import class_moments
from ..fitting.selection import with_chosen_classes
from ..models.covariance import Covariance


@dataclass(frozen=True, eq=False)
class Projection:
    centre: Floats  # (D,)
    directions: Floats  # (D, 2): a row's place is (x − centre) · directions
    returns: Floats  # (2, D): the average row at a place is centre + place · returns
    discriminants: int  # two classes have only one; the other axis is then the widest of what is left


def fisher_columns(analysis: Analysis) -> list[int]:
    """The numeric columns that the model uses as they are, if there are enough of them to project."""
    if not (model := analysis.model) or not analysis.decides:
        return []
    sources = (model.coding.sources[feature] for feature in model.coding.kept)
    columns = [
        analysis.inputs[j]
        for at, (j, level) in enumerate(sources)
        if level is None and model.input_columns[j].numeric and model.estimate.cells(at) is None
    ]
    return columns if 2 < len(columns) <= limits.FULL_FEATURES else []


def fisher_projection(analysis: Analysis) -> tuple[list[int], Projection] | None:
    if not (columns := fisher_columns(analysis)):
        return None
    document = analysis.document
    moments = class_moments(with_chosen_classes(document.dataset, document.spec).select(columns), "pooled")
    spread, scatter = moments.deviations, moments.scatters.sum(0)
    if not spread.all():
        return None
    within = Covariance.estimate(scatter, moments.present.sum(0), 0, "full", spread)
    # Where the classes are round, the best directions are the principal axes of their means.
    _, sizes, axes = np.linalg.svd(within.whiten(moments.gaps), full_matrices=False)
    discriminants = int((sizes > 1e-9 * sizes[0]).sum())
    if discriminants < 2:
        rest = within.root / spread[:, None]
        rest -= np.outer(rest @ axes[0], axes[0])
        axes = np.array([axes[0], np.linalg.svd(rest, full_matrices=False)[2][0]])
    directions = within.whitener @ axes[:2].T
    weights = directions * spread[:, None]
    directions *= np.sign(weights[abs(weights).argmax(axis=0), [0, 1]])  # a sign that does not flip by chance
    across = directions.T @ (scatter + moments.gaps.T @ moments.gaps)
    return columns, Projection(
        moments.centre, directions, np.linalg.lstsq(across @ directions, across)[0], discriminants
    )

"""Fisher's discriminant plane: the two directions in which the classes are furthest apart for their spread."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..analysis import Analysis
from ..arrays import FULL_FEATURES, Floats
from ..data.moments import Moments, class_moments
from ..fitting.selection import only_chosen_classes
from ..language import _
from ..models.canonical import canonical
from ..models.covariance import Covariance
from ..models.gaussian import estimate

if TYPE_CHECKING:
    from ..fitting.model import Model


@dataclass(frozen=True, eq=False)
class FisherPlane:
    centre: Floats  # (D,)
    directions: Floats  # (D, 2): a row's place is (x − centre) · directions
    inverse: Floats  # (2, D): the average row at a place is centre + place · inverse
    functions: tuple[int, int]  # on the axes. If there is only one, the second is the widest direction that is left.
    shares: Floats  # (R,): of the separation, for every function that separates anything
    loadings: Floats  # (D, 2): each feature's correlation with the two axes, within the classes

    def title(self, function: int) -> str:
        if function >= len(self.shares):
            return _("Widest remaining direction")
        return function_title(function, float(self.shares[function]))


def function_title(function: int, share: float) -> str:
    return _("Function {number} ({share:.1%})").format(number=function + 1, share=share)


def fisher_columns(analysis: Analysis) -> list[int]:
    """The numeric columns that the model uses as they are, if there are enough of them to project."""
    if not (model := analysis.model) or not analysis.decides:
        return []
    pipeline, columns = model.pipeline, []
    for j, position in enumerate(analysis.inputs):
        feature = pipeline.feature_of(j)
        if feature is not None and pipeline.drop.position(feature) is not None:
            columns.append(position)
    too_many = len(columns) > FULL_FEATURES and not _low_rank(model)
    return [] if len(columns) <= 2 or too_many else columns


def _low_rank(model: Model) -> bool:
    return model.moments is not None and model.moments.residuals is not None


def fisher_projection(analysis: Analysis, functions: tuple[int, ...] = (0, 1)) -> tuple[list[int], FisherPlane] | None:
    if not (columns := fisher_columns(analysis)) or not (model := analysis.model):
        return None
    document = analysis.document
    rows = only_chosen_classes(document.dataset.select(columns), document.spec)
    moments = class_moments(rows, "residuals" if _low_rank(model) else "pooled")
    spread = moments.deviations
    if not spread.all():
        return None
    within = estimate(moments, "full", 1, 1, spread, model.settings_used.get("shrinkage", 0.0))[0].covariance
    found = canonical(moments, within)
    rank = max(found.rank, 1)
    first, second = list(dict.fromkeys([*(at for at in functions if at < max(rank, 2)), 0, 1]))[:2]
    patterns = found.patterns.T[:rank]
    if rank == 1:
        widest = within.unwhiten(_widest_across(within.whiten(patterns[0]), within, moments))
        widest *= np.sign(widest[abs(widest / found.deviations).argmax()])  # a sign that does not flip by chance
        patterns = np.vstack([patterns, widest])
    patterns = patterns[[first, second]]
    directions = within.solve(patterns).T
    across = moments.times_total_scatter(directions.T)
    inverse = np.linalg.lstsq(across @ directions, across)[0]
    shares, loadings = np.nan_to_num(found.shares[:rank]), (patterns / found.deviations).T
    return columns, FisherPlane(moments.centre, directions, inverse, (first, second), shares, loadings)


def _widest_across(axis: Floats, within: Covariance, moments: Moments) -> Floats:
    """The whitened direction at right angles to `axis` in which the standardised features spread most."""
    if moments.residuals is None:
        white = np.eye(len(axis))
    else:  # sought among the rows, which are fewer than the features
        _, sizes, white = np.linalg.svd(within.whiten(moments.residuals), full_matrices=False)
        white = white[: max(2, np.count_nonzero(sizes > 1e-9 * sizes[0]))]
    white -= np.outer(white @ axis, axis)
    widest = np.linalg.svd(within.unwhiten(white) / moments.deviations, full_matrices=False)[0][:, 0] @ white
    return widest / np.linalg.norm(widest)

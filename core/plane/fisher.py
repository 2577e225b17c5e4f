"""Fisher's discriminant plane: the two directions in which the classes are furthest apart for their spread."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..analysis.analysis import Analysis
from ..arrays import FULL_FEATURES, Floats
from ..caching import cached_property
from ..data.moments import Moments, class_moments
from ..fitting.model import Model
from ..fitting.selection import only_chosen_classes
from ..fitting.steps.discretise import Discretise
from ..fitting.steps.pipeline import Pipeline
from ..language import N_, _
from ..models.canonical import canonical
from ..models.covariance import Covariance
from ..models.gaussian import estimate

FUNCTION = N_("Function {number} ({share:.1%})")


@dataclass(frozen=True, eq=False)
class FisherPlane:
    """It combines D features of the model, after any transform, as the canonical functions of the statistics do."""

    pipeline: Pipeline  # from the model's inputs to its features
    features: list[int]  # (D,): positions among those features
    centre: Floats  # (D,)
    directions: Floats  # (D, 2): a row's place is (x − centre) · directions
    inverse: Floats  # (2, D): the average row at a place is centre + place · inverse
    functions: tuple[int, int]  # on the axes. If there is only one, the second is the widest direction that is left.
    shares: Floats  # (R,): of the separation, for every function that separates anything
    loadings: Floats  # (D, 2): each feature's correlation with the two axes, within the classes
    wording: str  # of an axis. It says so if these are not the functions that the statistics list.

    @cached_property
    def names(self) -> list[str]:
        return [self.pipeline.features[j] for j in self.features]

    def places(self, rows: Floats) -> Floats:
        """(N, 2), from the model's inputs."""
        return (self.pipeline.expand(rows).take(self.features, axis=1) - self.centre) @ self.directions

    def average_row(self, place: Floats) -> Floats:
        """The model's inputs at a place. One that takes no part in the plane is NaN."""
        row = np.full((1, len(self.pipeline.features)), np.nan)
        row[0, self.features] = self.centre + place @ self.inverse
        return self.pipeline.decode(row)[0]

    def title(self, function: int) -> str:
        if function >= len(self.shares):
            return _("Widest remaining direction")
        return _(self.wording).format(number=function + 1, share=self.shares[function])


def function_title(function: int, share: float) -> str:
    return _(FUNCTION).format(number=function + 1, share=share)


def fisher_features(analysis: Analysis) -> list[int]:
    """The positions of the features that the model keeps and takes as numbers, if there are enough to project."""
    model = analysis.model
    if model is None or not model.is_estimated or not analysis.decides:
        return []
    drop = model.pipeline.drop
    features = [j for j in drop.kept if drop.inputs[j].numeric]
    too_many = len(features) > FULL_FEATURES and not _low_rank(model)
    if len(features) <= 2 or too_many:
        return []
    return features


def _low_rank(model: Model) -> bool:
    return model.moments is not None and model.moments.residuals is not None


def fisher_projection(analysis: Analysis, functions: tuple[int, ...] = (0, 1)) -> FisherPlane | None:
    features = fisher_features(analysis)
    if not features:
        return None
    model = analysis.deciding()
    document = analysis.document
    steps = tuple(step for step in model.pipeline.steps if not isinstance(step, Discretise))
    rows = only_chosen_classes(document.dataset.select(analysis.inputs), document.spec)
    for step in steps:
        rows = step.on(rows)
    rows = rows.select(features)
    moments = class_moments(rows, "residuals" if _low_rank(model) else "pooled")
    spread = moments.deviations
    if not spread.all():
        return None
    within = estimate(moments, "full", 1, 1, spread, model.settings_used.get("shrinkage", 0.0))[0].covariance
    variates = canonical(moments, within)
    rank = max(variates.rank, 1)
    wanted = [function for function in functions if function < max(rank, 2)]
    first, second = list(dict.fromkeys([*wanted, 0, 1]))[:2]
    patterns = variates.patterns.T[:rank]
    if rank == 1:
        widest = within.unwhiten(_widest_across(within.whiten(patterns[0]), within, moments))
        widest *= np.sign(widest[abs(widest / variates.deviations).argmax()])  # a sign that does not flip by chance
        patterns = np.vstack([patterns, widest])
    patterns = patterns[[first, second]]
    directions = within.solve(patterns).T
    # The regression of the features on the two axes: (Wᵀ S W)⁻¹ Wᵀ S, with S the total scatter.
    cross_scatter = moments.times_total_scatter(directions.T)
    inverse = np.linalg.lstsq(cross_scatter @ directions, cross_scatter)[0]
    return FisherPlane(
        pipeline=Pipeline(model.pipeline.inputs, steps),
        features=features,
        centre=moments.centre,
        directions=directions,
        inverse=inverse,
        functions=(first, second),
        shares=np.nan_to_num(variates.shares[:rank]),
        loadings=(patterns / variates.deviations).T,
        wording=_axis_wording(model, features),
    )


def _axis_wording(model: Model, features: list[int]) -> str:
    if model.settings_used.get("shrinkage"):
        return N_("Function {number}, with shrinkage ({share:.1%})")
    if len(features) < len(model.pipeline.drop.kept):
        return N_("Function {number} of the continuous features ({share:.1%})")
    return FUNCTION


def _widest_across(axis: Floats, within: Covariance, moments: Moments) -> Floats:
    """The whitened direction at right angles to `axis` in which the standardised features spread most."""
    if moments.residuals is None:
        white = np.eye(len(axis))
    else:  # sought among the rows, which are fewer than the features
        _left, sizes, white = np.linalg.svd(within.whiten(moments.residuals), full_matrices=False)
        white = white[: max(2, np.count_nonzero(sizes > 1e-9 * sizes[0]))]
    white -= np.outer(white @ axis, axis)
    standardised = within.unwhiten(white) / moments.deviations
    combination = np.linalg.svd(standardised, full_matrices=False)[0][:, 0]
    widest = combination @ white
    return widest / np.linalg.norm(widest)

"""The plane of two principal components: where the rows spread most, found without a look at their classes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..analysis.analysis import Analysis
from ..fitting.derived import continuous_columns, source_count
from ..fitting.model import Model
from ..fitting.selection import only_chosen_classes
from ..fitting.steps.derived import Products, Transform
from ..fitting.steps.pipeline import Pipeline
from ..fitting.steps.principal import PrincipalComponents
from ..fitting.steps.step import FeatureStep
from ..language import N_
from ..notices import Refusal
from .fisher import FisherPlane

NO_PRINCIPAL_PLANE = N_("The plane of principal components needs three or more numeric features that vary.")
ONE_PLANE = N_("Ask for one plane only: that of principal components, Fisher's, or features as axes.")
MOST_AXES = 10  # components that can be put on an axis


@dataclass(frozen=True, eq=False)
class PrincipalPlane(FisherPlane):
    """Its `functions` are components, its `shares` are of the variance, and its `loadings` are their directions."""

    step: PrincipalComponents


def has_principal_plane(analysis: Analysis) -> bool:
    model = analysis.model
    return model is not None and model.is_estimated and source_count(model.input_columns, model.spec) > 2


def principal_projection(analysis: Analysis, components: tuple[int, ...] = (0, 1)) -> PrincipalPlane | None:
    """The model's own components, or those that it would have."""
    model = analysis.model
    if model is None or not has_principal_plane(analysis):
        return None
    steps = tuple(step for step in model.pipeline.steps if isinstance(step, Transform | Products))
    step = model.principal
    if step is None or step.count < 2:
        try:
            step = _components(analysis, model, steps)
        except Refusal:
            return None
    count = min(step.count, MOST_AXES)
    if count < 2:
        return None
    wanted = [component for component in components if component < count]
    first, second = list(dict.fromkeys([*wanted, 0, 1]))[:2]
    directions = step.directions[:, [first, second]]
    return PrincipalPlane(
        pipeline=Pipeline(model.pipeline.inputs, steps),
        features=list(step.sources),
        centre=step.mean,
        directions=directions,
        inverse=directions.T,
        functions=(first, second),
        shares=step.shares[:count],
        loadings=directions * np.sqrt(step.variances[[first, second]]),
        wording=N_("PC{number} ({share:.1%})"),
        step=step,
    )


def _components(analysis: Analysis, model: Model, steps: Sequence[FeatureStep]) -> PrincipalComponents:
    """Of the rows after these steps."""
    if PrincipalComponents not in analysis.memo:
        rows = only_chosen_classes(analysis.document.dataset, analysis.document.spec).select(analysis.inputs)
        for step in steps:
            rows = step.on(rows)
        products = range(len(model.inputs), len(rows.columns))
        sources = (*continuous_columns(model.input_columns, model.spec), *products)
        analysis.memo[PrincipalComponents] = PrincipalComponents.learn(rows, sources, MOST_AXES)
    return analysis.memo[PrincipalComponents]

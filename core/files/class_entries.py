"""What each density adds to a class's entry in the JSON report."""

from __future__ import annotations

from functools import singledispatch
from typing import Any

import numpy as np

from ..fitting.factors import Factor
from ..fitting.model import Model
from ..models.densities.categorical import Categorical
from ..models.densities.density import Density
from ..models.densities.normal import Normal
from ..models.low_rank import LowRank

LARGEST_REPORT = 2 * 10**7  # past this many covariance entries, only `fitted` has them


@singledispatch
def density_entries(density: Density, factor: Factor[Density], model: Model, k: int) -> dict[str, Any]:
    return dict(density.parameters)


@density_entries.register(Normal)
def normal_entries(density: Normal, factor: Factor[Density], model: Model, k: int) -> dict[str, Any]:
    """With null for the features that are not Gaussian."""
    own, width, covariance = factor.positions, len(model.features), density.covariance
    mean, variances = np.full((2, width), np.nan)
    mean[own], variances[own] = density.mean, covariance.variances
    entries: dict[str, Any] = {"mean": mean, "variances": variances}
    if not isinstance(covariance, LowRank) and len(model.classes) * width**2 <= LARGEST_REPORT:
        entries["covariance"] = np.full((width, width), np.nan)
        entries["covariance"][np.ix_(own, own)] = covariance.matrix
    if model.given:
        return entries
    return entries | {"flat": covariance.repaired, "by_hand": model.classes[k] in model.spec.by_hand}


@density_entries.register(Categorical)
def _categorical_entries(density: Categorical, factor: Factor[Density], model: Model, k: int) -> dict[str, Any]:
    def by_value(numbers: list[Any]) -> dict[str, dict[str, Any]]:
        return {
            column.name: dict(zip(column.levels or (), numbers[density.outcomes_of(j)], strict=True))
            for j, column in enumerate(factor.columns)
        }

    counts, probabilities = density.counts.round().astype(int).tolist(), density.probabilities.tolist()
    if model.given:
        return {"probabilities": by_value(probabilities)}
    return {"counts": by_value(counts), "probabilities": by_value(probabilities)}

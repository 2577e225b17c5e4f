"""What kernel densities add to a class's entry in the JSON report: the bandwidths, and not the rows."""

from typing import Any

import numpy as np

from ..arrays import Floats
from ..fitting.factors import Factor
from ..fitting.model import Model
from ..models.densities.density import Density
from ..models.densities.kernel import KernelColumns, KernelDensity
from .class_entries import density_entries


@density_entries.register(KernelDensity)
def _report_entries(density: KernelDensity, factor: Factor[Density], model: Model, k: int) -> dict[str, Any]:
    return {"bandwidths": _by_feature(density.bandwidths, factor, model), "flat": density.bump.repaired}


@density_entries.register(KernelColumns)
def _columns(density: KernelColumns, factor: Factor[Density], model: Model, k: int) -> dict[str, Any]:
    return {"bandwidths": _by_feature(density.bandwidths, factor, model)}


def _by_feature(bandwidths: Floats, factor: Factor[Density], model: Model) -> Floats:
    """With null for the features that have no kernel."""
    padded = np.full(len(model.features), np.nan)
    padded[factor.positions] = bandwidths
    return padded

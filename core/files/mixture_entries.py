"""What a mixture adds to a class's entry in the JSON report."""

from __future__ import annotations

from typing import Any

from ..fitting.factors import Factor
from ..fitting.model import Model
from ..models.densities.density import Density
from ..models.densities.mixture import Mixture
from .class_entries import density_entries, normal_entries


@density_entries.register(Mixture)
def _report_entries(density: Mixture, factor: Factor[Density], model: Model, k: int) -> dict[str, Any]:
    """The class's own mean and covariance are those of the whole mixture."""
    components = []
    for weight, normal in density.components():
        entries = normal_entries(normal, factor, model, k)
        components.append({"weight": weight} | {key: value for key, value in entries.items() if key != "by_hand"})
    return normal_entries(density.merged(), factor, model, k) | {"components": components}

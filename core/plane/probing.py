"""The probe, as a value for each column by name. A column that it does not name is blank."""

from __future__ import annotations

import math

import numpy as np

from ..arrays import Floats
from ..data.dataset import Dataset
from .axes import Plane


def probe_at(plane: Plane, place: Floats) -> dict[str, float]:
    """On Fisher's plane, the average row at that place."""
    if plane.projection:
        place = plane.projection.centre + place @ plane.projection.returns
    return {
        column.name: float(np.clip(round(value), 0, len(column.levels) - 1) if column.levels else value)
        for column, value in zip(plane.columns, place.tolist(), strict=False)
    }


def probe_of_row(dataset: Dataset, row: int) -> dict[str, float]:
    return {
        name: value
        for name, value in zip(dataset.names, dataset.row(row)[0].tolist(), strict=True)
        if not math.isnan(value)
    }

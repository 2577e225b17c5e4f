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
        place = plane.projection.centre + place @ plane.projection.inverse
    probe = dict(zip((column.name for column in plane.columns), place.tolist(), strict=False))
    for column, cells in zip(plane.columns, plane.categories, strict=False):
        if cells:
            places = np.array([at for at, _name in cells], float)
            probe[column.name] = float(places[abs(places - probe[column.name]).argmin()])
    return probe


def probe_of_row(dataset: Dataset, row: int) -> dict[str, float]:
    return {
        name: value
        for name, value in zip(dataset.names, dataset.row(row)[0].tolist(), strict=True)
        if not math.isnan(value)
    }

"""The probe, as a value for each column by name. A column that it does not name is blank."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..analysis.document import View
from ..arrays import Floats
from ..data.conversion import typed_cell
from ..data.dataset import Column, Dataset
from ..fitting.model import Model
from ..fitting.setting_checks import unknown_choice
from ..language import N_
from ..notices import Refusal
from .axes import Plane
from .likelihoods import Likelihoods


def probe_at(plane: Plane, place: Floats) -> dict[str, float]:
    """On Fisher's plane, the average row at that place."""
    if isinstance(plane.projection, Likelihoods):  # many rows share a place, and none can be made from it
        return {}
    if plane.projection:
        row = plane.projection.average_row(place).tolist()
        return {column.name: value for column, value in zip(plane.columns, row, strict=True) if not math.isnan(value)}
    probe = dict(zip((column.name for column in plane.columns), plane.round_values_at(place).tolist(), strict=False))
    for column, cells in zip(plane.columns, plane.categories, strict=False):
        if cells:
            places = np.array([at for at, _name in cells], float)
            probe[column.name] = float(places[abs(places - probe[column.name]).argmin()])
        elif column.levels:  # messages stand at 0, 1, 2 and so on, with no names on the axis
            probe[column.name] = float(min(max(round(probe[column.name]), 0), len(column.levels) - 1))
        elif not column.numeric:  # every cell is blank
            del probe[column.name]
    return probe


def probe_of_row(dataset: Dataset, row: int) -> dict[str, float]:
    return {
        name: value
        for name, value in zip(dataset.names, dataset.row(row)[0].tolist(), strict=True)
        if not math.isnan(value)
    }


def with_typed_probe(view: View, model: Model, typed: str | Sequence[object] | Mapping[str, object]) -> View:
    """From values by name, or one for each feature in their order, or a text with commas. An empty one is blank."""
    if isinstance(typed, str):
        typed = re.split("[,，]", typed) if len(model.inputs) > 1 else [typed]
    if not isinstance(typed, Mapping):
        if len(typed) != len(model.inputs):
            wording = N_("The point needs a value for each of {names}, with commas between them.")
            raise Refusal("bad-setting", wording, names=model.inputs)
        typed = dict(zip(model.inputs, typed, strict=True))
    columns = dict(zip(model.inputs, model.input_columns, strict=True))
    values = {}
    messages = {}
    for name, given in typed.items():
        if name not in columns:
            raise unknown_choice("probe", name, model.inputs)
        text = "" if given is None else str(given).strip()
        if name in model.bags:
            messages[name] = text
        elif text:
            values[name] = typed_cell(columns[name], text)
    known = {name: value for name, value in values.items() if not math.isnan(value)}
    return replace(view, probe=known, typed_probe=known, probe_texts=messages)


def probed(model: Model, view: View) -> tuple[Model, Floats | None]:
    """The probe as the model's inputs, and the model that can read it, since a typed message is a new text."""
    if view.probe is None:
        return model, None
    typed = {name: text for name, text in view.probe_texts.items() if name in model.bags and name not in view.probe}
    values = view.probe | dict.fromkeys(typed, 0.0)
    reader = model.for_texts(Column(name, (text,)) for name, text in typed.items())
    return reader, np.array([values.get(name, np.nan) for name in model.inputs], float)


def probe_place(plane: Plane, dataset: Dataset, view: View) -> Floats | None:
    """NaN along an axis that the probe leaves blank."""
    if view.probe is None:
        return None
    if isinstance(plane.projection, Likelihoods):
        model, row = probed(plane.projection.model, view)
        if row is None or np.isnan(row).all():
            return None
        return Likelihoods(model, plane.projection.pair).places(row[None])[0]
    values = np.array([[view.probe.get(name, np.nan) for name in dataset.names]], float)
    return plane.locate(values, scatter=False)[0]

"""Typicality: the chance that a new member of a class is less likely than a given row."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..language import N_
from ..models.densities.density import ATYPICAL, Density
from ..notices import Notice
from ..progress import tracked
from .principal_gaps import lack_a_source, typicality_with_gaps
from .spec import ModelSpec
from .steps.pipeline import Pipeline

NO_TYPICALITY = N_("{model} has no typicality here. That needs a generative model of measurements or categories.")


def typicality_by_class(yardsticks: Sequence[Density], pipeline: Pipeline, rows: Floats) -> Floats:
    """(N, K): for rows of inputs, by each class's density of the kept features."""
    chances = np.empty((len(rows), len(yardsticks)))
    size = max(256, 2**21 // len(pipeline.features))  # large, since each batch goes through its patterns of gaps
    for at in tracked(range(0, len(rows), size)):
        features = pipeline.encode(rows[at : at + size])
        for k, yardstick in enumerate(yardsticks):
            chances[at : at + size, k] = yardstick.typicality(features)
        gappy = at + np.flatnonzero(lack_a_source(pipeline, features))
        if len(gappy):
            chances[gappy] = typicality_with_gaps(yardsticks, pipeline, rows[gappy])
    return chances


def typicality_notices(typicality: Floats, spec: ModelSpec) -> list[Notice]:
    """Counts the rows that are like none of the classes."""
    count = int((typicality < ATYPICAL).sum())
    if not count:
        return []
    wording = N_("Rows that are like none of the classes, with a typicality under 0.001: {count} of {rows}.")
    if spec.none_below is None:
        wording = N_(
            "Rows that are like none of the classes, with a typicality under 0.001: {count} of {rows}. Their "
            "posteriors mean little. To give them no class, use --none-below 0.001."
        )
    return [Notice("atypical-rows", wording, count=count, rows=len(typicality))]

"""For a problem with two categories on the axes: what each cell says."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats
from ..content.numbers import number
from ..language import _
from .scene import Scene

MOST_VALUES = 5  # along an axis; more leave no room for text
MOST_CLASSES = 3
LONGEST_NAME = 12


def cell_labels(scene: Scene) -> list[tuple[Floats, str]]:
    """The middle of each cell, with the largest posteriors there and the decision."""
    model, plane = scene.analysis.model, scene.plane
    if not (model and model.given and scene.surface and scene.shows("map")):
        return []
    sizes = [len(plane.cells(axis)) for axis in range(2)]
    if not all(0 < size <= MOST_VALUES for size in sizes):
        return []
    places = np.indices(sizes, float).reshape(2, -1).T
    scores = scene.surface.at(places)
    labels = []
    for place, own, decided in zip(places, scores, model.decide(scores), strict=True):
        if not np.isfinite(own.max()):
            labels.append((place, _("Impossible")))
            continue
        posteriors = np.exp(own - np.logaddexp.reduce(own))
        likeliest = sorted(np.argsort(-posteriors, kind="stable")[:MOST_CLASSES].tolist())
        lines = [f"{model.classes[k][:LONGEST_NAME]}: {number(float(posteriors[k]))}" for k in likeliest]
        labels.append((place, "\n".join([*lines, f"→ {model.answer_names[decided][:LONGEST_NAME]}"])))
    return labels

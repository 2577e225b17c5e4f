"""The rings around the misclassified rows."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..language import _
from .points import places_of
from .scene import Scene

MOST_RINGS = 300  # among a dense cloud's errors
FEW_RINGS = 20


class Rings(NamedTuple):
    places: Floats  # (n, 2)
    radius: float  # pixels
    width: float
    only_the_worst: bool = False


def rings_of(scene: Scene) -> Rings:
    """It needs the scene's predictions. Many rings hug their markers, and a dense cloud has none to encircle."""
    if rings_of not in scene.memo:
        scene.memo[rings_of] = _rings(scene)
    found: Rings = scene.memo[rings_of]
    return found


def _rings(scene: Scene) -> Rings:
    predictions = scene.predictions
    if predictions and scene.dense:
        memo, key = scene.analysis.memo, (predictions, scene.plane.key)  # which outlasts a pan
        if key not in memo:
            memo[key] = places_of(scene.analysis.document.dataset, scene.plane, predictions.worst(MOST_RINGS))
        return Rings(memo[key], 3, 0.7, predictions.errors > MOST_RINGS)
    places = scene.markers.places[predictions.wrong] if predictions else np.empty((0, 2))
    return Rings(places, 8, 1.1) if len(places) <= FEW_RINGS else Rings(places, 5.6, 0.7)


def rings_title(scene: Scene) -> str:
    if rings_of(scene).only_the_worst:
        wording = _("The {count} worst held-out errors") if scene.holds_out else _("The {count} worst errors")
        return wording.format(count=MOST_RINGS)
    if scene.holds_out:
        return _("Misclassified when held out")
    hides_features = len(scene.analysis.inputs) > len(scene.plane.columns) or scene.plane.projection
    return _("Misclassified, using all features") if hides_features else _("Misclassified")

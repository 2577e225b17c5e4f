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
    rings: Rings = scene.memo[rings_of]
    return rings


def _rings(scene: Scene) -> Rings:
    predictions = scene.predictions
    if predictions and scene.dense:
        memo = scene.analysis.memo  # unlike the scene's own, it outlasts a pan
        key = (predictions, scene.plane.key)
        if key not in memo:
            memo[key] = places_of(scene.analysis.document.dataset, scene.plane, predictions.worst(MOST_RINGS))
        return Rings(memo[key], radius=3, width=0.7, only_the_worst=predictions.errors > MOST_RINGS)
    places = scene.markers.places[predictions.wrong] if predictions else np.empty((0, 2))
    if len(places) <= FEW_RINGS:
        return Rings(places, radius=8, width=1.1)
    return Rings(places, radius=5.6, width=0.7)


def rings_title(scene: Scene) -> str:
    if rings_of(scene).only_the_worst:
        wording = _("The {count} worst held-out errors") if scene.holds_out else _("The {count} worst errors")
        return wording.format(count=MOST_RINGS)
    if scene.holds_out:
        return _("Misclassified when held out")
    hides_features = len(scene.analysis.inputs) > len(scene.plane.columns) or scene.plane.projection
    return _("Misclassified, using all features") if hides_features else _("Misclassified")

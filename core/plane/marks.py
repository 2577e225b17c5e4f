"""The rings around the misclassified rows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..content.numbers import number
from ..language import _
from ..models.decision import DECLINED
from .axes import FisherPlane
from .gaussians import Ellipse
from .points import places_of
from .scene import Scene
from .viewport import Viewport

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


# Where each component's weight is written.

ROOM = np.array([40.0, 19.0])  # pixels between the middles of two tags that do not touch
# From the short axis, where a tag hides the fewest points, towards the long one.
_ANGLES = np.radians([90, 270, 55, 125, 235, 305, 0, 180])
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def weight_tags(ellipses: Sequence[Ellipse], viewport: Viewport, scale: float = 1.0) -> list[tuple[Ellipse, Floats]]:
    """In pixels: on the inner ellipse, or just outside a small one, and where possible clear of tags and means."""
    if not any(ellipse.weight_text for ellipse in ellipses):
        return []
    room, tags = scale * ROOM, []
    taken = [viewport.to_pixels(ellipse.mean) for ellipse in ellipses]
    for ellipse, mean in zip(ellipses, list(taken), strict=True):
        if not ellipse.weight_text or not viewport.shows(mean):
            continue
        axes = ellipse.axes / viewport.pixel
        long, short = axes if np.hypot(*axes[0]) >= np.hypot(*axes[1]) else axes[::-1]
        offsets = _DIRECTIONS @ np.array([long, short if short[1] < 0 else -short])
        reach = abs(offsets / room).max(axis=1, keepdims=True)
        places = mean + offsets / np.clip(reach, 1e-300, 1)
        clearance = abs((places[:, None] - np.array(taken)) / room).max(axis=2).min(axis=1)
        taken.append(places[np.argmax(np.minimum(clearance, 0.99) * viewport.shows(places, -12))])
        if viewport.shows(taken[-1]):
            tags.append((ellipse, taken[-1]))
    return tags


# The arrow that shows w on the plane.

ARROW = 64  # pixels


def w_arrow(scene: Scene, viewport: Viewport) -> tuple[Floats, Floats] | None:
    """w, from the boundary towards the first class of the pair. Only equal scales show the right angle between them."""
    model, surface = scene.analysis.model, scene.surface
    if not (model and surface and scene.analysis.decides and scene.shows("arrow")):
        return None
    if isinstance(scene.plane.projection, FisherPlane) and scene.view.loadings:  # it would pass for one of them
        return None
    if scene.view.picture == "projection":  # the line is w, or takes its place
        return None
    if (slopes := surface.slopes(viewport.centre)) is None:
        return None
    first, second = pair = scene.analysis.pair(scene.view.pair)
    gradient = (slopes[first] - slopes[second]) * viewport.pixel
    steepness = float(np.hypot(*gradient))
    if not 1e-12 < steepness < np.inf:
        return None

    w = (slopes[first] - slopes[second]) / viewport.pixel  # in pixels
    starts = [viewport.centre]
    if both := scene.ellipses_of(first) + scene.ellipses_of(second):
        starts.insert(0, np.average([one.mean for one in both], axis=0, weights=[one.weight for one in both]))
    for start in starts:
        scores = surface.at(start[None])[0]
        if not np.isfinite(scores[[first, second]]).all():
            return None
        distance = (scores[first] - scores[second] - model.decision.threshold(first, second)) / steepness
        foot = viewport.to_pixels(start) - distance * gradient / steepness
        allowed = (*pair, DECLINED)
        if viewport.shows(foot, -8) and model.decide(surface.at(viewport.to_plane(foot)[None]))[0] in allowed:
            length = -ARROW if model.classifier.output == "number" and first < second else ARROW  # ŷ rises with k
            return viewport.to_plane(foot), viewport.to_plane(foot + length * w / np.hypot(*w))
    return None


# The features as arrows on Fisher's plane: each points the way in which that feature grows.

MOST_ARROWS = 8
SHORTEST = 0.2  # of the longest; a shorter arrow would only pile its name on the origin
APART = np.array([60.0, 13.0])  # pixels that two names need between them, across or up


def strongest(loadings: Floats) -> list[int]:
    """The features that are worth an arrow, the longest first."""
    lengths = np.hypot(*loadings.T)
    return [
        j for j in np.argsort(-lengths, kind="stable")[:MOST_ARROWS].tolist() if lengths[j] > SHORTEST * lengths.max()
    ]


def loading_arrows(scene: Scene, viewport: Viewport, type_scale: float = 1.0) -> list[tuple[str, Floats, Floats]]:
    """Each arrow's name, its tip and the place of its name, in pixels. They start at the plane's origin."""
    projection = scene.plane.projection
    if not (isinstance(projection, FisherPlane) and scene.view.loadings) or scene.hides_answers:
        return []
    origin, shown = viewport.to_pixels(np.zeros(2)), strongest(projection.loadings)
    if not shown or not viewport.shows(origin):
        return []
    steps = projection.loadings[shown] * [1, -1]
    room = np.where(steps > 0, [viewport.width, viewport.height] - origin, origin)
    scale = min((0.75 * room / np.maximum(abs(steps), 1e-9)).min(), 0.4 * viewport.height / np.hypot(*steps[0]))
    tips = origin + scale * steps
    names = [projection.names[j][:24] for j in shown]
    return list(zip(names, tips, name_places(origin, tips, type_scale), strict=True))


def name_places(origin: Floats, tips: Sequence[Floats] | Floats, scale: float = 1.0) -> list[Floats]:
    """In pixels: just beyond each tip, and moved up or down until it is clear of the names before it."""
    places: list[Floats] = []
    for tip in tips:
        away = 1.0 if tip[1] > origin[1] else -1.0
        place = tip + np.array([0.0, 9 * scale * away])
        while any((abs(place - other) < scale * APART).all() for other in places):
            place = place + np.array([0.0, 3 * away])
        places.append(place)
    return places


# For a problem with two categories on the axes: what each cell says.

MOST_VALUES = 5  # along an axis; more leave no room for text
MOST_CLASSES = 3
LONGEST_NAME = 12


def cell_labels(scene: Scene) -> list[tuple[Floats, str]]:
    """The middle of each cell, with the largest posteriors there and the decision."""
    model, plane = scene.analysis.model, scene.plane
    if not (model and not model.is_estimated and scene.surface and scene.shows("map")):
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

"""Where the arrows lie: w at the boundary, and the loadings on Fisher's plane."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..models.decision import DECLINED
from .fisher import FisherPlane
from .scene import Scene
from .viewport import Viewport

W_CLEARANCE = 18  # pixels between the name w and a mean, and between the arrow and the probe
W_SLIDES = (0, 28, -28, 56, -56)  # pixels along the boundary that the arrow may move, to keep off the probe
W_SHARE = 0.25  # of a small plot's shorter side: the longest that the arrow of w can be
W_LENGTH = 64  # pixels
MOST_ARROWS = 8
LONGEST_LABEL = 26  # letters
SHORTEST = 0.2  # of the longest; a shorter arrow would only pile its name on the origin
APART = np.array([60.0, 13.0])  # pixels that two names need between them, across or up


def w_arrow(scene: Scene, viewport: Viewport) -> tuple[Floats, Floats] | None:
    """w, from the boundary towards the first class of the pair. Only equal scales show the right angle between them."""
    model = scene.analysis.model
    surface = scene.surface
    if not (model and surface and scene.analysis.decides and scene.shows("arrow")):
        return None
    if isinstance(scene.plane.projection, FisherPlane) and scene.view.loadings:  # it would pass for one of them
        return None
    if scene.view.picture == "projection":  # the line is w, or takes its place
        return None
    slopes = surface.slopes(viewport.centre)
    if slopes is None:
        return None
    first, second = scene.analysis.pair(scene.view.pair)
    gradient = (slopes[first] - slopes[second]) * viewport.pixel  # of z, for a step of a pixel
    steepness = float(np.hypot(*gradient))
    if not 1e-12 < steepness < np.inf:
        return None

    w = (slopes[first] - slopes[second]) / viewport.pixel  # in pixels
    reach = min(W_LENGTH, W_SHARE * min(viewport.width, viewport.height))
    # The arrow starts on the boundary, nearest to the middle of the two classes, or else to that of the view.
    starts = [viewport.centre]
    gaussians = scene.ellipses_of(first) + scene.ellipses_of(second)
    if gaussians:
        means = [gaussian.mean for gaussian in gaussians]
        weights = [gaussian.weight for gaussian in gaussians]
        starts.insert(0, np.average(means, axis=0, weights=weights))
    for start in starts:
        scores = surface.at(start[None])[0]
        if not np.isfinite(scores[[first, second]]).all():
            return None
        distance = (scores[first] - scores[second] - model.decision.threshold(first, second)) / steepness
        foot = viewport.to_pixels(start) - distance * gradient / steepness
        backwards = model.classifier.output == "number" and first < second  # ŷ rises with the class's number
        step = (-reach if backwards else reach) * w / np.hypot(*w)
        along = np.array([-gradient[1], gradient[0]]) / steepness
        feet = [foot + slide * along for slide in W_SLIDES] if _meets_probe(scene, viewport, foot, step) else [foot]
        allowed = (first, second, DECLINED)
        for tail in sorted(feet, key=lambda tail: _meets_probe(scene, viewport, tail, step)):
            if viewport.shows(tail, -8) and model.decide(surface.at(viewport.to_plane(tail)[None]))[0] in allowed:
                return viewport.to_plane(tail), viewport.to_plane(tail + step)
    return None


def _meets_probe(scene: Scene, viewport: Viewport, tail: Floats, step: Floats) -> bool:
    """Whether an arrow, given in pixels, or the name beyond its tip would touch the probe."""
    if scene.probe is None:
        return False
    probe = viewport.to_pixels(scene.probe)
    if not viewport.shows(probe):
        return False
    share = np.clip((probe - tail) @ step / (step @ step), 0, 1.3)
    return bool(np.hypot(*(tail + share * step - probe)) < W_CLEARANCE)


def w_name_place(scene: Scene, viewport: Viewport, arrow: Floats, type_scale: float) -> Floats:
    """Beyond the arrow's tip; or beside it, if a mean's cross is there."""
    tail, tip = viewport.to_pixels(arrow)
    ahead = 11 * type_scale * (tip - tail) / np.hypot(*(tip - tail))
    aside = 1.5 * np.array([-ahead[1], ahead[0]])
    places = tip + np.array([ahead, ahead + aside, ahead - aside, aside, -aside])
    crosses = [viewport.to_pixels(ellipse.mean) for ellipse in scene.ellipses if scene.shows("means")]

    def clearance(place: Floats) -> float:
        return min([W_CLEARANCE * type_scale, *(float(np.hypot(*(place - cross))) for cross in crosses)])

    return viewport.to_plane(max(places, key=clearance))


# The features as arrows on Fisher's plane: each points the way in which that feature grows.


def strongest(loadings: Floats) -> list[int]:
    """The features that are worth an arrow, the longest first."""
    lengths = np.hypot(*loadings.T)
    longest = np.argsort(-lengths, kind="stable")[:MOST_ARROWS].tolist()
    return [j for j in longest if lengths[j] > SHORTEST * lengths.max()]


def loading_arrows(scene: Scene, viewport: Viewport, type_scale: float = 1.0) -> list[tuple[str, Floats, Floats]]:
    """Each arrow's name, its tip and the place of its name, in pixels. They start at the plane's origin."""
    projection = scene.plane.projection
    if not (isinstance(projection, FisherPlane) and scene.view.loadings) or scene.hides_answers:
        return []
    origin = viewport.to_pixels(np.zeros(2))
    shown = strongest(projection.loadings)
    if not shown or not viewport.shows(origin):
        return []
    steps = projection.loadings[shown] * [1, -1]
    room = np.where(steps > 0, [viewport.width, viewport.height] - origin, origin)
    scale_that_fits = (0.75 * room / np.maximum(abs(steps), 1e-9)).min()
    scale = min(scale_that_fits, 0.4 * viewport.height / np.hypot(*steps[0]))
    tips = origin + scale * steps
    names = [short_label(projection.names[j]) for j in shown]
    return list(zip(names, tips, name_places(origin, tips, type_scale), strict=True))


def short_label(name: str) -> str:
    """For a feature's name inside a plot."""
    return name if len(name) <= LONGEST_LABEL else name[: LONGEST_LABEL - 1].rstrip() + "…"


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

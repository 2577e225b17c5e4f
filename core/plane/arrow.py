"""The arrow that shows w on the plane."""

import numpy as np

from ..arrays import Floats
from ..models.decision import DECLINED
from .fisher import FisherPlane
from .scene import Scene
from .viewport import Viewport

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

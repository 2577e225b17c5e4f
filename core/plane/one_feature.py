"""What a scene shows above a single feature: the curves, and for a problem the error under them."""

from __future__ import annotations

from .curves import Curves, Overlap, fitted_curves, given_curves, overlap
from .scene import Scene
from .viewport import Viewport


def overlap_in(scene: Scene, viewport: Viewport) -> Overlap | None:
    model = scene.analysis.model
    if not (scene.plane.line and model and not model.is_estimated and scene.surface):
        return None
    if (key := (overlap_in, viewport)) not in scene.memo:
        scene.memo[key] = overlap(model, scene.surface, viewport, scene.plane.columns[0].name)
    found: Overlap = scene.memo[key]
    return found


def curves_in(scene: Scene, viewport: Viewport) -> Curves:
    if not scene.plane.line:
        return Curves()
    if (key := (curves_in, viewport)) not in scene.memo:
        scene.memo[key] = _curves(scene, viewport)
    found: Curves = scene.memo[key]
    return found


def _curves(scene: Scene, viewport: Viewport) -> Curves:
    model, labels, surface = scene.analysis.model, scene.analysis.class_labels, scene.unconcealed_surface
    if not (model and surface) or (scene.hides_answers and model.is_estimated):
        return Curves()
    if model.is_estimated:
        return fitted_curves(model, surface, labels, viewport)
    found = overlap_in(scene, viewport) or overlap(model, surface, viewport, scene.plane.columns[0].name)
    words = bool(scene.plane.cells(0))
    return given_curves(model, surface, found, labels, viewport.bounds.top, words, scene.hides_answers)

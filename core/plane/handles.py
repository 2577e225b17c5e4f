"""What can be dragged on the plane besides points: a Gaussian's mean and axes, and a threshold."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..document import Document
from ..edits.settings import set_spec
from ..fitting.given import GivenGaussian
from ..models.gaussian import pooling_of
from .scene import Scene
from .viewport import Viewport

REACH = 2  # the axes are held on the outer ellipse
SHORTEST = 2.0  # pixels


@dataclass(frozen=True, eq=False)
class Handle:
    """A handle on a Gaussian, as it was at the start of a drag."""

    name: str
    colour: str
    mean: Floats
    axes: Floats  # (2, 2): half axes in pixels, at right angles on the screen
    pixel: Floats
    axis: int | None  # which of them is held; None for the mean

    @property
    def place(self) -> Floats:
        return self.mean if self.axis is None else self.mean + REACH * self.axes[self.axis] * self.pixel

    def moved(self, document: Document, place: Floats) -> Document:
        spec, mean, axes = document.spec.effective, self.mean, self.axes
        if self.axis is None:
            mean = place
        elif spec.covariance == "spherical":
            axes = np.diag(max(np.hypot(*(place - mean)) / REACH, SHORTEST * abs(self.pixel).min()) / self.pixel)
        else:
            pull = (place - mean) / self.pixel / REACH
            turned = spec.covariance == "full" and pull.any()
            along = pull / np.hypot(*pull) if turned else axes[self.axis] / np.hypot(*axes[self.axis])
            across = np.array([-along[1], along[0]]) * np.hypot(*axes[1 - self.axis])
            axes = np.array([along * max(abs(pull @ along), SHORTEST), across])
        (a, b), (_, d) = ((axes * self.pixel).T @ (axes * self.pixel)).tolist()
        b = b if spec.covariance == "full" else 0.0
        gaussian = GivenGaussian((float(mean[0]), float(mean[1])), ((a, b), (b, d)))
        others = {
            name: replace(old, covariance=gaussian.covariance) if pooling_of(spec) == 1 else old
            for name, old in spec.by_hand.items()
        }
        return set_spec(document, by_hand={**others, self.name: gaussian})


def adjustable(scene: Scene) -> bool:
    """Whether the canvas shows the whole of a Gaussian model, so that it can be set by hand."""
    model, columns = scene.analysis.model, tuple(column.name for column in scene.plane.columns)
    return bool(
        model
        and "by_hand" in model.spec.options
        and scene.plane.plain
        and columns == model.inputs == model.pipeline.kept_names
    )


def handles(scene: Scene, viewport: Viewport) -> list[Handle]:
    found = []
    for ellipse in scene.ellipses if adjustable(scene) else ():
        axes = ellipse.axes / viewport.pixel
        if axes[0, 1] or axes[1, 0]:
            _, lengths, directions = np.linalg.svd(axes)
            axes = lengths[:, None] * directions * np.where(directions[:, :1] < 0, -1, 1)
        found += [
            Handle(ellipse.label.name, ellipse.label.colour, ellipse.mean, axes, viewport.pixel, axis)
            for axis in (None, 0, 1)
        ]
    return found


def thresholds(scene: Scene) -> dict[int, float]:
    """By axis, where a Bernoulli feature on it is cut."""
    model = scene.analysis.model
    if model is None or scene.plane.projection:
        return {}
    found = {axis: model.threshold(column.name) for axis, column in enumerate(scene.plane.columns)}
    return {axis: value for axis, value in found.items() if value is not None}

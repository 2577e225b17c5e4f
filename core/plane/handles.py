"""What can be dragged on the plane besides points: a Gaussian's mean and axes, and a threshold."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..document import Document
from ..edits.settings import set_spec
from ..models.registry import effective, settings_of
from ..models.spec import GivenGaussian
from .scene import Scene
from .viewport import Viewport

REACH = 2  # the axes are held on the outer ellipse
SHORTEST = 2.0  # pixels


@dataclass(frozen=True, eq=False)
class Grip:
    """A Gaussian as it was when it was taken hold of."""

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
        spec, mean, axes = effective(document.spec), self.mean, self.axes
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
            name: replace(old, covariance=gaussian.covariance) if spec.shared else old
            for name, old in spec.by_hand.items()
        }
        return set_spec(document, by_hand={**others, self.name: gaussian})


def adjustable(scene: Scene) -> bool:
    """Whether the canvas shows the whole of a Gaussian model, so that it can be set by hand."""
    model, columns = scene.analysis.model, tuple(column.name for column in scene.plane.columns)
    return bool(
        model
        and "by_hand" in settings_of(model.spec)
        and scene.plane.plain
        and columns == model.inputs == model.coding.kept_names
    )


def grips(scene: Scene, viewport: Viewport) -> list[Grip]:
    found = []
    for ellipse in scene.ellipses if adjustable(scene) else ():
        axes = ellipse.axes / viewport.pixel
        if axes[0, 1] or axes[1, 0]:
            _, lengths, directions = np.linalg.svd(axes)
            axes = lengths[:, None] * directions * np.where(directions[:, :1] < 0, -1, 1)
        found += [
            Grip(ellipse.look.name, ellipse.look.colour, ellipse.mean, axes, viewport.pixel, axis)
            for axis in (None, 0, 1)
        ]
    return found


def thresholds(scene: Scene) -> dict[int, float]:
    """By axis, where a Bernoulli feature on it is cut."""
    model, found = scene.analysis.model, dict[int, float]()
    for axis, column in enumerate(scene.plane.columns if not scene.plane.projection else ()):
        if model and column.numeric and column.name in model.spec.bernoulli and column.name in model.coding.kept_names:
            cells = model.estimate.cells(model.coding.kept_names.index(column.name))
            found |= {axis: float(cells[0][0])} if cells else {}
    return found

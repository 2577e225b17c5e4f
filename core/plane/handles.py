"""What can be dragged on the plane besides points: a Gaussian's mean and axes, and a threshold."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ..analysis.document import Document
from ..analysis.edits.settings import set_spec
from ..arrays import Floats
from ..fitting.spec import GivenGaussian
from ..models.gaussian import pooling_of
from .scene import Scene
from .viewport import Viewport

if TYPE_CHECKING:
    from .given_handles import BellHandle, GivenTarget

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
    target: GivenTarget | None = None  # in a problem, the numbers that a drag writes

    @property
    def place(self) -> Floats:
        return self.mean if self.axis is None else self.mean + REACH * self.axes[self.axis] * self.pixel

    def moved(self, document: Document, place: Floats) -> Document:
        if self.target and self.axis is None:
            return self.target.with_mean(document, place, self.pixel)
        if self.target:
            return self.target.with_covariance(document, self._covariance(place, "full"))
        spec, mean = document.spec.effective, place if self.axis is None else self.mean
        (a, b), (_, d) = self._covariance(place, spec.covariance).tolist()
        b = b if spec.covariance == "full" else 0.0
        gaussian = GivenGaussian((float(mean[0]), float(mean[1])), ((a, b), (b, d)))
        others = {
            name: replace(old, covariance=gaussian.covariance) if pooling_of(spec) == 1 else old
            for name, old in spec.by_hand.items()
        }
        return set_spec(document, by_hand={**others, self.name: gaussian})

    def _covariance(self, place: Floats, shape: str) -> Floats:
        """With the handle at this place."""
        axes = self.axes
        if self.axis is not None and shape == "spherical":
            axes = np.diag(max(np.hypot(*(place - self.mean)) / REACH, SHORTEST * abs(self.pixel).min()) / self.pixel)
        elif self.axis is not None:
            pull = (place - self.mean) / self.pixel / REACH
            turned = shape == "full" and pull.any()
            along = pull / np.hypot(*pull) if turned else axes[self.axis] / np.hypot(*axes[self.axis])
            across = np.array([-along[1], along[0]]) * np.hypot(*axes[1 - self.axis])
            axes = np.array([along * max(abs(pull @ along), SHORTEST), across])
        return (axes * self.pixel).T @ (axes * self.pixel)


def adjustable(scene: Scene) -> bool:
    """Whether the canvas shows the whole of a Gaussian model, or a problem's Gaussians, which can be set by hand."""
    if problem := scene.analysis.document.given:
        return scene.analysis.model is not None and not problem.levels
    model, columns = scene.analysis.model, tuple(column.name for column in scene.plane.columns)
    return bool(
        model
        and "by_hand" in model.spec.options
        and scene.plane.plain
        and columns == model.inputs == model.pipeline.kept_names
    )


def handles(scene: Scene, viewport: Viewport) -> list[Handle | BellHandle]:
    if scene.plane.line:
        return list(_bell_handles(scene, viewport))
    found: list[Handle | BellHandle] = []
    for ellipse in scene.ellipses if adjustable(scene) else ():
        axes = ellipse.axes / viewport.pixel
        if axes[0, 1] or axes[1, 0]:
            _, lengths, directions = np.linalg.svd(axes)
            axes = lengths[:, None] * directions * np.where(directions[:, :1] < 0, -1, 1)
        target = _target(scene, scene.analysis.members[ellipse.member]) if scene.analysis.document.given else None
        found += [
            Handle(ellipse.label.name, ellipse.label.colour, ellipse.mean, axes, viewport.pixel, axis, target)
            for axis in (None, 0, 1)
        ]
    return found


def _bell_handles(scene: Scene, viewport: Viewport) -> Iterator[BellHandle]:
    from .given_handles import BellHandle

    model = scene.analysis.model
    if not (model and model.given and adjustable(scene)):
        return
    problem, j = model.given, model.inputs.index(scene.plane.columns[0].name)
    for k, own, prior in zip(scene.analysis.members, problem.classes, problem.priors, strict=True):
        mean, deviation = float(own.mean[j]), float(own.covariance[j][j]) ** 0.5
        peak = float(prior) / (np.sqrt(2 * np.pi) * deviation)
        for axis, steps in ((None, 0), (0, 1)):
            start = np.array([mean, min(peak * np.exp(-steps / 2), viewport.bounds.top + 12 * viewport.pixel[1])])
            place = start + np.array([steps * deviation, 0])
            yield BellHandle(_target(scene, k), scene.colours[k], start, place, viewport.pixel, axis)


def _target(scene: Scene, k: int) -> GivenTarget:
    from .given_handles import GivenTarget

    return GivenTarget(k, scene.plane.positions, scene.view.snap)


def thresholds(scene: Scene) -> dict[int, float]:
    """By axis, where a Bernoulli feature on it is cut."""
    model = scene.analysis.model
    if model is None or scene.plane.projection:
        return {}
    found = {axis: model.threshold(column.name) for axis, column in enumerate(scene.plane.columns)}
    return {axis: value for axis, value in found.items() if value is not None}

"""What can be dragged on the plane besides points: a Gaussian's mean and axes, and a threshold."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from ..analysis.document import Document
from ..analysis.edits.problem import Entry, set_numbers
from ..analysis.edits.settings import set_spec
from ..arrays import Floats
from ..fitting.problems.model import ProblemModel
from ..fitting.problems.problem import GivenGaussian
from ..models.gaussian_settings import pooling_of
from .scene import Scene
from .viewport import Viewport

DEVIATIONS = 2  # the axes are held on the outer ellipse
SHORTEST = 2.0  # pixels, of an axis
COARSEST = 12  # pixels; a problem's mean is dragged in steps of no more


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
        return self.mean if self.axis is None else self.mean + DEVIATIONS * self.axes[self.axis] * self.pixel

    def moved(self, document: Document, place: Floats) -> Document:
        if self.target and self.axis is None:
            return self.target.with_mean(document, place, self.pixel)
        if self.target:
            return self.target.with_covariance(document, self._covariance(place, "full"))
        spec = document.spec.effective
        mean = place if self.axis is None else self.mean
        (a, b), (_, d) = self._covariance(place, spec.covariance).tolist()
        if spec.covariance != "full":
            b = 0.0
        gaussian = GivenGaussian.in_plane(mean.tolist(), ((a, b), (b, d)))
        others = dict(spec.by_hand)
        if pooling_of(spec) == 1:  # the covariance is shared
            others = {name: replace(old, covariance=gaussian.covariance) for name, old in others.items()}
        return set_spec(document, by_hand={**others, self.name: gaussian})

    def _covariance(self, place: Floats, shape: str) -> Floats:
        """With the handle at this place."""
        axes = self.axes
        if self.axis is not None and shape == "spherical":
            deviation = max(np.hypot(*(place - self.mean)) / DEVIATIONS, SHORTEST * abs(self.pixel).min())
            axes = np.diag(deviation / self.pixel)
        elif self.axis is not None:
            pull = (place - self.mean) / self.pixel / DEVIATIONS
            direction = pull if shape == "full" and pull.any() else axes[self.axis]  # only a full Σ can turn
            along = direction / np.hypot(*direction)
            across = np.array([-along[1], along[0]]) * np.hypot(*axes[1 - self.axis])
            axes = np.array([along * max(abs(pull @ along), SHORTEST), across])
        return (axes * self.pixel).T @ (axes * self.pixel)


def adjustable(scene: Scene) -> bool:
    """Whether the canvas shows the whole of a Gaussian model, or a problem's Gaussians, which can be set by hand."""
    if isinstance(scene.analysis.model, ProblemModel):
        return not scene.analysis.model.problem.levels
    model = scene.analysis.model
    columns = tuple(column.name for column in scene.plane.columns)
    return bool(
        model
        and "by_hand" in model.spec.options
        and scene.plane.plain
        and columns == model.inputs == model.pipeline.kept_names
    )


def handles(scene: Scene, viewport: Viewport) -> list[Handle | BellHandle]:
    if scene.plane.line:
        return list(_bell_handles(scene, viewport))
    if not adjustable(scene):
        return []
    found: list[Handle | BellHandle] = []
    for ellipse in scene.ellipses:
        axes = ellipse.axes / viewport.pixel
        if axes[0, 1] or axes[1, 0]:
            _turn, lengths, directions = np.linalg.svd(axes)
            axes = lengths[:, None] * directions * np.where(directions[:, :1] < 0, -1, 1)
        target = None
        if not scene.analysis.document.uses_rows:
            target = _target(scene, scene.analysis.members[ellipse.member], ellipse.component)
        found += [
            Handle(ellipse.label.name, ellipse.label.colour, ellipse.mean, axes, viewport.pixel, axis, target)
            for axis in (None, 0, 1)
        ]
    return found


def _bell_handles(scene: Scene, viewport: Viewport) -> Iterator[BellHandle]:
    model = scene.analysis.model
    if not (isinstance(model, ProblemModel) and adjustable(scene)):
        return
    problem = model.problem
    j = model.inputs.index(scene.plane.columns[0].name)
    for k, own, prior in zip(scene.analysis.members, problem.classes, problem.priors, strict=True):
        for m, (weight, gaussian) in enumerate(own.components):
            mean = float(gaussian.mean[j])
            deviation = float(gaussian.covariance[j][j]) ** 0.5
            peak = float(prior * weight) / (np.sqrt(2 * np.pi) * deviation)
            for axis, steps in ((None, 0), (0, 1)):
                height = min(peak * np.exp(-steps / 2), viewport.bounds.top + 12 * viewport.pixel[1])  # kept in view
                start = np.array([mean, height])
                place = start + np.array([steps * deviation, 0])
                yield BellHandle(_target(scene, k, m), scene.colours[k], start, place, viewport.pixel, axis)


def _target(scene: Scene, k: int, m: int) -> GivenTarget:
    return GivenTarget(k, m, scene.plane.positions, scene.view.snap)


def thresholds(scene: Scene) -> dict[int, float]:
    """By axis, where a Bernoulli feature on it is cut."""
    model = scene.analysis.model
    if model is None or scene.plane.projection:
        return {}
    found = {axis: model.threshold(column.name) for axis, column in enumerate(scene.plane.columns)}
    return {axis: value for axis, value in found.items() if value is not None}


# Handles on a problem's Gaussians. A drag writes numbers that are short enough to work with by hand.


@dataclass(frozen=True)
class GivenTarget:
    """The entries of a problem that a drag on the plane writes."""

    k: int
    m: int  # the component
    features: tuple[int, ...]  # those on the axes
    grid: float  # 0 for none

    def with_mean(self, document: Document, place: Floats, pixel: Floats) -> Document:
        numbers = {}
        for i, x, size in zip(self.features, place.tolist(), abs(pixel).tolist(), strict=False):
            step = self._grid_step or _power_below(COARSEST * size)
            numbers[Entry("mean", self.k, i, m=self.m)] = round(x / step) * step
        return set_numbers(document, numbers)

    def with_covariance(self, document: Document, matrix: Floats) -> Document:
        """Variances get two significant digits. The correlation is kept as nearly as the rounding allows."""
        numbers = {}
        for i, variance in zip(self.features, np.diag(matrix).tolist(), strict=True):
            step = self._grid_step or _power_below(variance) / 10
            numbers[Entry("covariance", self.k, i, i, self.m)] = max(1, round(variance / step)) * step
        if len(self.features) == 2:
            a, d = numbers.values()
            largest = math.sqrt(a) * math.sqrt(d)
            wanted = float(matrix[0, 1] / np.sqrt(np.diag(matrix)).prod()) * largest
            step = self._grid_step or _power_below(largest) / 10
            steps = round(abs(wanted) / step)
            while (steps * step) ** 2 >= a * d:  # Σ must stay positive definite
                steps -= 1
            sign = 1 if wanted > 0 else -1
            i, j = self.features
            numbers[Entry("covariance", self.k, i, j, self.m)] = sign * steps * step
        return set_numbers(document, numbers)

    @property
    def _grid_step(self) -> Fraction:
        return Fraction(self.grid).limit_denominator(10**9)


@dataclass(frozen=True, eq=False)
class BellHandle:
    """On a Gaussian of one feature: at its peak for μ, or on its slope at μ + σ."""

    target: GivenTarget
    colour: str
    mean: Floats  # where the handle's guide line starts, above μ
    place: Floats
    pixel: Floats
    axis: int | None  # None for μ

    def moved(self, document: Document, place: Floats) -> Document:
        if self.axis is None:
            return self.target.with_mean(document, place, self.pixel)
        deviation = max(abs(place[0] - self.mean[0]), 2 * self.pixel[0])
        return self.target.with_covariance(document, np.array([[deviation**2]]))


def _power_below(size: float) -> Fraction:
    """The largest power of ten that is not above the size."""
    return Fraction(10) ** math.floor(math.log10(size))

"""A model along one feature: P(C) p(x | C) in an upper band, and the posteriors in a lower one, each to scale.

A problem also has its thresholds, and its error as an area under the curves.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from ..content.charts import linear_axis
from ..content.numbers import number
from ..data.columns import ClassLabel
from ..fitting.model import Model
from ..fitting.problems.model import ProblemModel
from ..language import _
from .axes import DENSITY_BAND
from .scene import Scene
from .surfaces.surface import Surface
from .viewport import Viewport

PROBLEM_POSTERIORS = (0.86, 0.34)  # the heights of their band, as shares of the view's depth below 0
BARS_WIDTH = 0.72  # of a category's cell
CELL_EDGE = 0.4999  # from its middle, and just inside it
MOST_THRESHOLDS = 12


class Curve(NamedTuple):
    """One class, in heights on the plane."""

    label: ClassLabel
    xs: Floats
    output: Floats | None  # the posterior, or a regression's score
    joint: Floats | None  # P(C) p(x | C)
    floor: float = 0.0  # the height at which the joint is 0


class Band(NamedTuple):
    title: str
    floor: float
    top: float  # its title stands above this, if there is room
    ticks: Sequence[tuple[float, str]]
    cuts: Sequence[float] = ()  # where the decision changes


class Curves(NamedTuple):
    curves: Sequence[Curve] = ()
    bands: Sequence[Band] = ()


class Threshold(NamedTuple):
    x: float
    text: str


class Overlap(NamedTuple):
    xs: Floats  # (n,)
    joints: Floats  # (n, K): P(C) p(x | C)
    errors: Floats  # (n, K): the same where another class is decided, and else 0. Their area is the error.
    thresholds: list[Threshold]


def curves_in(scene: Scene, viewport: Viewport) -> Curves:
    """Empty unless the scene shows a single feature."""
    if not scene.plane.line:
        return Curves()
    key = (Curves, viewport)
    if key not in scene.memo:
        scene.memo[key] = _curves(scene, viewport)
    curves: Curves = scene.memo[key]
    return curves


def overlap_in(scene: Scene, viewport: Viewport) -> Overlap | None:
    """None unless the scene shows a problem's answers along a single feature."""
    model = scene.analysis.model
    if not (scene.plane.line and isinstance(model, ProblemModel) and scene.surface):
        return None
    key = (Overlap, viewport)
    if key not in scene.memo:
        scene.memo[key] = _overlap(model, scene.surface, viewport, scene.plane.columns[0].name)
    overlap: Overlap = scene.memo[key]
    return overlap


def _curves(scene: Scene, viewport: Viewport) -> Curves:
    model = scene.analysis.model
    surface = scene.unconcealed_surface
    if model is None or surface is None:
        return Curves()
    if isinstance(model, ProblemModel):
        return _problem_curves(scene, model, surface, viewport)
    if scene.hides_answers:
        return Curves()
    return _fitted_curves(scene, model, surface, viewport)


def _fitted_curves(scene: Scene, model: Model, surface: Surface, viewport: Viewport) -> Curves:
    labels = scene.analysis.class_labels
    xs = viewport.centre[0] + viewport.offsets()[0]
    points = _on_axis(xs)
    scores = surface.at(points)
    cuts = xs[np.flatnonzero(np.diff(model.decide(scores)))].tolist()
    outputs = model.classifier.outputs(scores)
    if model.classifier.output == "number":
        outputs = 1 - abs(outputs - np.arange(1, len(model.classes) + 1))
    titles = {
        "posterior": model.symbols.any_posterior,
        "score": _("Score"),
        "number": _("1 less the distance of ŷ from the class's number"),
    }
    lower = _posterior_band(titles[model.classifier.output], 0, 1, cuts)
    if model.bayes is None:
        return Curves([Curve(label, xs, outputs[:, k], None) for k, label in enumerate(labels)], [lower])

    with np.errstate(over="ignore"):
        joints = np.minimum(np.exp(surface.at(points, density=True) + model.bayes.log_priors), 1e300)
    highest = np.fmax.reduce(joints, axis=None, initial=1e-300)
    axis = linear_axis("", np.array([highest]), from_zero=True)
    floor, top = DENSITY_BAND
    scale = (top - floor) / axis.high
    ticks = [(floor + scale * value, text) for value, text in axis.ticks]
    title = model.symbols.any_joint
    if stretch := scene.plane.scales.get(0):  # the density is of the transformed feature, whatever the ticks are of
        title += f", x = {stretch.name(scene.plane.columns[0].name)}"
    upper = Band(title, floor, top, ticks, cuts)
    curves = [Curve(label, xs, outputs[:, k], floor + scale * joints[:, k], floor) for k, label in enumerate(labels)]
    return Curves(curves, [upper, lower])


def _problem_curves(scene: Scene, model: ProblemModel, surface: Surface, viewport: Viewport) -> Curves:
    """The densities are their own heights, and the posteriors lie below 0."""
    assert model.bayes
    overlap = overlap_in(scene, viewport) or _overlap(model, surface, viewport, scene.plane.columns[0].name)
    labels = scene.analysis.class_labels
    top = viewport.bounds.top
    scale = linear_axis("", np.array([top]), 0, from_zero=True)
    ticks = [(value, text) for value, text in scale.ticks if value < 0.93 * top]
    if scene.hides_answers:  # with equal priors, the curves do not give the thresholds away
        priors = model.bayes.priors
        joints = overlap.joints / (len(priors) * np.where(priors > 0, priors, 1))
        curves = [Curve(label, overlap.xs, None, joints[:, k]) for k, label in enumerate(labels)]
        return Curves(curves, [Band(f"{model.symbols.any_likelihood} / {len(priors)}", 0, top, ticks)])

    low, high = (viewport.bounds.bottom * share for share in PROBLEM_POSTERIORS)
    posteriors = model.classifier.outputs(surface.at(_on_axis(overlap.xs)))
    heights = low + (high - low) * posteriors
    curves = [Curve(label, overlap.xs, heights[:, k], overlap.joints[:, k]) for k, label in enumerate(labels)]
    title = model.symbols.any_joint
    if scene.plane.cells(0):  # a category has a probability, not a density
        title = title.replace("p(", "P(")
    cuts = [threshold.x for threshold in overlap.thresholds]
    lower = _posterior_band(model.symbols.any_posterior, low, high, cuts)
    return Curves(curves, [Band(title, 0, top, ticks, cuts), lower])


def _on_axis(xs: Floats) -> Floats:
    return np.column_stack([xs, np.zeros(len(xs))])


def _posterior_band(title: str, low: float, high: float, cuts: Sequence[float]) -> Band:
    return Band(title, low, high, [(low, "0"), ((low + high) / 2, "0.5"), (high, "1")], cuts)


# A problem's thresholds and error


def _overlap(model: ProblemModel, surface: Surface, viewport: Viewport, feature: str) -> Overlap:
    """Curves for a Gaussian feature, and bars for a category."""
    problem = model.problem
    j = model.inputs.index(feature)
    if problem.levels:
        return _bars(model, surface, len(problem.levels[j]))
    xs = viewport.centre[0] + viewport.offsets()[0]
    decided = _decisions(model, surface, xs)
    changes = np.flatnonzero(np.diff(decided))[:MOST_THRESHOLDS]
    brackets = np.array([_narrow_bracket(model, surface, xs[at], xs[at + 1]) for at in changes]).reshape(-1, 2)
    # A class that is narrower than a pixel still shows its peak.
    peaks = [float(own.mean[j]) for own in problem.gaussians]
    xs = np.sort(np.concatenate([xs, brackets.ravel(), np.clip(peaks, xs[0], xs[-1])]))
    joints = _joints(model, surface, xs)
    errors = joints * _wrong(_decisions(model, surface, xs), joints.shape[1])
    return Overlap(xs, joints, errors, _thresholds_at(brackets.mean(axis=1), float(viewport.pixel[0])))


def _bars(model: Model, surface: Surface, values: int) -> Overlap:
    places = np.arange(values, dtype=float)
    classes = len(model.classes)
    joints = _joints(model, surface, places)
    errors = joints * _wrong(_decisions(model, surface, places), classes)
    # Each bar is four corners, of which the middle two have its height in its own class's outline.
    lefts = places[:, None] + BARS_WIDTH * (np.arange(classes) / classes - 0.5)
    xs = lefts[..., None] + BARS_WIDTH / classes * np.array([0.05, 0.05, 0.95, 0.95])
    raised = np.eye(classes)[:, None, :] * np.array([0, 1, 1, 0])[:, None]  # (bar, corner, class)
    # With the edges of each cell among the places, a posterior is level across the cell, and steps at its edge.
    xs = np.column_stack([places - CELL_EDGE, xs.reshape(values, -1), places + CELL_EDGE])

    def outlines(heights: Floats) -> Floats:
        corners = (heights[:, None, None, :] * raised).reshape(values, -1, classes)
        return np.pad(corners, [(0, 0), (1, 1), (0, 0)]).reshape(-1, classes)

    return Overlap(xs.ravel(), outlines(joints), outlines(errors), [])


def _joints(model: Model, surface: Surface, xs: Floats) -> Floats:
    assert model.bayes is not None
    return np.exp(surface.at(_on_axis(xs), density=True) + model.bayes.log_priors)


def _decisions(model: Model, surface: Surface, xs: Floats) -> Integers:
    return model.decide(surface.at(_on_axis(xs)))


def _wrong(decided: Integers, classes: int) -> Floats:
    """(n, K): 1 where a class other than the column's is decided. Declining is no error."""
    answered = decided >= 0
    return (answered[:, None] & (decided[:, None] != np.arange(classes))).astype(float)


def _narrow_bracket(model: Model, surface: Surface, low: float, high: float) -> tuple[float, float]:
    """Two places a millionth as far apart, between which the decision still changes."""
    for _round in range(3):
        xs = np.linspace(low, high, 101)
        decided = _decisions(model, surface, xs)
        at = max(1, int(np.argmax(decided != decided[0])))
        low = xs[at - 1]
        high = xs[at]
    return low, high


def _thresholds_at(xs: Floats, pixel: float) -> list[Threshold]:
    """`pixel` is the width of a pixel, which sets the digits."""
    thresholds: list[Threshold] = []
    for x in xs.tolist():
        text = number(x, resolution=pixel) if abs(x) > 1e-5 * pixel else "0"
        if "." in text and "×" not in text:
            text = text.rstrip("0").rstrip(".")
        thresholds.append(Threshold(x, text))
    return thresholds

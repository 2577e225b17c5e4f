"""A model along one feature: P(C) p(x | C) in an upper band, and the posteriors in a lower one, each to scale."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..analysis.document import Bounds
from ..arrays import Floats, Integers
from ..content.charts import linear_axis
from ..content.numbers import number
from ..data.columns import ClassLabel
from ..fitting.problems.model import ProblemModel
from ..language import _
from .axes import RUG
from .surfaces.surface import Surface
from .viewport import Viewport

if TYPE_CHECKING:
    from ..fitting.model import Model

# Heights on the plane. With data the posterior is its own height; a problem's densities are theirs.
DENSITIES = 1.3, 2.5
PROBLEM_POSTERIORS = -0.92, -0.3  # as multiples of the top of the view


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
    top: float  # where its title stands
    ticks: Sequence[tuple[float, str]]


class Curves(NamedTuple):
    curves: Sequence[Curve] = ()
    bands: Sequence[Band] = ()


def with_both_bands(bounds: Bounds, model: Model | None, given: Bounds | None, posteriors: bool) -> Bounds:
    """The range across, with the heights that the bands need: along one feature, only that range can be changed."""
    if given:
        return replace(bounds, bottom=-1.08 * given.top if posteriors else given.bottom, top=given.top)
    return replace(bounds, bottom=2 * RUG, top=1.15 if model and not model.bayes else DENSITIES[1] + 0.15)


def fitted_curves(model: Model, surface: Surface, labels: Sequence[ClassLabel], viewport: Viewport) -> Curves:
    xs = viewport.centre[0] + viewport.offsets()[0]
    points = np.column_stack([xs, np.zeros(len(xs))])
    outputs = model.classifier.outputs(surface.at(points))
    if model.classifier.output == "number":
        outputs = 1 - abs(outputs - np.arange(1, len(model.classes) + 1))
    titles = {
        "posterior": "P(C | x)",
        "score": _("Score"),
        "number": _("1 less the distance of ŷ from the class's number"),
    }
    lower = _posterior_band(titles[model.classifier.output], 0, 1)
    if model.bayes is None:
        return Curves([Curve(label, xs, outputs[:, k], None) for k, label in enumerate(labels)], [lower])

    with np.errstate(over="ignore"):
        joints = np.minimum(np.exp(surface.at(points, density=True) + model.bayes.log_priors), 1e300)
    highest = np.fmax.reduce(joints, axis=None, initial=1e-300)
    axis = linear_axis("", np.array([highest]), from_zero=True)
    floor, top = DENSITIES
    scale = (top - floor) / axis.high
    upper = Band("P(C) p(x | C)", floor, top + 0.08, [(floor + scale * value, text) for value, text in axis.ticks])
    curves = [Curve(label, xs, outputs[:, k], floor + scale * joints[:, k], floor) for k, label in enumerate(labels)]
    return Curves(curves, [upper, lower])


def given_curves(
    model: Model, surface: Surface, found: Overlap, labels: Sequence[ClassLabel], top: float, words: bool, hidden: bool
) -> Curves:
    """`words` says that the feature has categories. If answers are `hidden`, the priors are taken to be equal."""
    assert model.bayes
    joints, priors, title = found.joints, model.bayes.priors, "P(C) P(x | C)" if words else "P(C) p(x | C)"
    ticks = [tick for tick in linear_axis("", np.array([top]), 0, from_zero=True).ticks if tick[0] < 0.93 * top]
    if hidden:
        joints = joints / (len(priors) * np.where(priors > 0, priors, 1))
        curves = [Curve(label, found.xs, None, joints[:, k]) for k, label in enumerate(labels)]
        return Curves(curves, [Band(f"p(x | C) / {len(priors)}", 0, 0.95 * top, ticks)])
    low, high = (top * multiple for multiple in PROBLEM_POSTERIORS)
    posteriors = model.classifier.outputs(surface.at(np.column_stack([found.xs, np.zeros(len(found.xs))])))
    curves = [
        Curve(label, found.xs, low + (high - low) * posteriors[:, k], joints[:, k]) for k, label in enumerate(labels)
    ]
    return Curves(curves, [Band(title, 0, 0.95 * top, ticks), _posterior_band("P(C | x)", low, high)])


def _posterior_band(title: str, low: float, high: float) -> Band:
    return Band(title, low, high + 0.09 * (high - low), [(low, "0"), ((low + high) / 2, "0.5"), (high, "1")])


# A problem along one feature: each class's P(C) p(x | C) to scale, the thresholds, and the error under the curves.

BARS_WIDTH = 0.72  # of a category's cell
MOST_THRESHOLDS = 12
TAG_ROOM = 64  # pixels; labels that are closer together stand on different lines


class Threshold(NamedTuple):
    x: float
    text: str
    line: int  # of the labels, from the top


class Overlap(NamedTuple):
    xs: Floats  # (n,)
    joints: Floats  # (n, K): P(C) p(x | C)
    errors: Floats  # (n, K): the same where another class is decided, and else 0. Their area is the error.
    thresholds: list[Threshold]


def overlap(model: Model, surface: Surface, viewport: Viewport, feature: str) -> Overlap:
    """Curves for a Gaussian feature, and bars for a category."""
    assert isinstance(model, ProblemModel)
    problem = model.problem
    j = model.inputs.index(feature)
    if problem.levels:
        return _bars(model, surface, len(problem.levels[j]))
    xs = viewport.centre[0] + viewport.offsets()[0]
    decided = _decided(model, surface, xs)
    changes = np.flatnonzero(np.diff(decided))[:MOST_THRESHOLDS]
    brackets = np.array([_narrowed(model, surface, xs[at], xs[at + 1]) for at in changes]).reshape(-1, 2)
    # A class that is narrower than a pixel still shows its peak.
    peaks = [float(own.mean[j]) for own in problem.classes]
    xs = np.sort(np.concatenate([xs, brackets.ravel(), np.clip(peaks, xs[0], xs[-1])]))
    joints = _joints(model, surface, xs)
    errors = joints * _wrong(_decided(model, surface, xs), joints.shape[1])
    return Overlap(xs, joints, errors, _labelled(brackets.mean(axis=1), float(viewport.pixel[0])))


def _bars(model: Model, surface: Surface, values: int) -> Overlap:
    places, classes = np.arange(values, dtype=float), len(model.classes)
    joints = _joints(model, surface, places)
    errors = joints * _wrong(_decided(model, surface, places), classes)
    # Each bar is four corners, of which the middle two have its height in its own class's outline.
    lefts = places[:, None] + BARS_WIDTH * (np.arange(classes) / classes - 0.5)
    xs = lefts[..., None] + BARS_WIDTH / classes * np.array([0.05, 0.05, 0.95, 0.95])
    raised = np.eye(classes)[:, None, :] * np.array([0, 1, 1, 0])[:, None]  # (bar, corner, class)
    outlines, wrong = ((heights[:, None, None, :] * raised).reshape(-1, classes) for heights in (joints, errors))
    return Overlap(xs.ravel(), outlines, wrong, [])


def _joints(model: Model, surface: Surface, xs: Floats) -> Floats:
    assert model.bayes is not None
    return np.exp(surface.at(np.column_stack([xs, np.zeros(len(xs))]), density=True) + model.bayes.log_priors)


def _decided(model: Model, surface: Surface, xs: Floats) -> Integers:
    return model.decide(surface.at(np.column_stack([xs, np.zeros(len(xs))])))


def _wrong(decided: Integers, classes: int) -> Floats:
    """(n, K): 1 where a class other than the column's is decided. Declining is no error."""
    answered = decided >= 0
    return (answered[:, None] & (decided[:, None] != np.arange(classes))).astype(float)


def _narrowed(model: Model, surface: Surface, low: float, high: float) -> tuple[float, float]:
    """Two places a millionth as far apart, between which the decision still changes."""
    for _round in range(3):
        xs = np.linspace(low, high, 101)
        decided = _decided(model, surface, xs)
        at = max(1, int(np.argmax(decided != decided[0])))
        low, high = xs[at - 1], xs[at]
    return low, high


def _labelled(xs: Floats, pixel: float) -> list[Threshold]:
    found: list[Threshold] = []
    for x in xs.tolist():
        crowded = found and x - found[-1].x < TAG_ROOM * pixel
        text = number(x, 4, pixel) if abs(x) > 1e-5 * pixel else "0"
        if "." in text and "×" not in text:
            text = text.rstrip("0").rstrip(".")
        found.append(Threshold(x, text, (found[-1].line + 1) % 3 if crowded else 0))
    return found

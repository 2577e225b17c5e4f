"""A problem along one feature: each class's P(C) p(x | C) to scale, the thresholds, and the error under the curves."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from ..content.numbers import number
from .surfaces.surface import Surface
from .viewport import Viewport

if TYPE_CHECKING:
    from ..fitting.model import Model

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
    problem, j = model.given, model.inputs.index(feature)
    assert problem is not None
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

"""A model along one feature: P(C) p(x | C) in an upper band, and the posteriors in a lower one, each to scale."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..analysis.document import Bounds
from ..arrays import Floats
from ..content.charts import linear_axis
from ..data.columns import ClassLabel
from ..language import _
from .axes import RUG
from .overlap import Overlap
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

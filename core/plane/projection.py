"""The rows projected on to w, or on to a direction that the user turns, and how far apart the classes then are."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Integers
from ..content.charts import Chart
from ..content.numbers import number
from ..fitting.selection import chosen_labels
from ..language import _
from .charts import histograms
from .scene import Scene
from .viewport import Viewport

MOST_ROWS = 20_000  # of more, an even sample is projected
KNOB = 0.38  # how far out along the line its handle is, as a share of the view's shorter side


@dataclass(frozen=True, eq=False)
class ProjectedRows:
    along: Floats  # (n,): each row's place on the line
    labels: Integers
    places: Floats  # (n, 2): the same rows on the plane
    centre: Floats  # (2,): the line passes through their mean
    degrees: float | None  # of the line; None if it is w, and w does not lie in the plane
    title: str
    sampled: bool

    @property
    def step(self) -> Floats:
        """The move on the plane for one unit along the line."""
        return _unit_vector(self.degrees or 0.0)

    @property
    def feet(self) -> Floats:
        return self.centre + self.along[:, None] * self.step

    @property
    def ratio(self) -> float:
        return fishers_ratio(self.along, self.labels)


def fishers_ratio(along: Floats, labels: Integers) -> float:
    """J, the scatter between the classes' means over that within the classes."""
    means = (np.bincount(labels, along) / np.maximum(np.bincount(labels), 1))[labels]
    between = ((means - along.mean()) ** 2).sum()
    within = ((along - means) ** 2).sum()
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(between / within)


def why_no_projection(scene: Scene) -> str:
    if not len(scene.analysis.document.dataset) or not scene.analysis.decides:
        return _("A projection needs points in two classes.")
    if scene.plane.line or any(scene.plane.categories) or scene.analysis.deciding().bags:
        return _("A projection needs two numeric axes.")
    return ""


def projected(scene: Scene) -> ProjectedRows | None:
    """None unless the view asks for it, and it is possible."""
    if scene.view.picture != "projection" or scene.hides_answers or why_no_projection(scene):
        return None
    if ProjectedRows not in scene.memo:
        scene.memo[ProjectedRows] = _project(scene)
    return scene.memo[ProjectedRows]


def _project(scene: Scene) -> ProjectedRows | None:
    analysis = scene.analysis
    model = analysis.deciding()
    dataset = analysis.document.dataset
    labels = chosen_labels(dataset, analysis.document.spec)
    rows = np.flatnonzero(labels >= 0)
    sampled = len(rows) > MOST_ROWS
    if sampled:
        rows = np.sort(np.random.default_rng(0).choice(rows, MOST_ROWS, replace=False))
    values = dataset.rows(rows)
    places = scene.plane.locate(values)
    features = model.pipeline.expand(values.take(analysis.inputs, axis=1))
    complete = ~(np.isnan(places).any(axis=1) | np.isnan(features).any(axis=1))
    if not complete.any():
        return None
    places = places[complete]
    features = features[complete]
    labels = labels[rows][complete]
    centre = places.mean(axis=0)

    degrees = scene.view.direction
    title = _("Projected on to the line")
    if degrees is None:
        pair = analysis.pair(scene.view.pair)
        z = model.contrast(*pair)
        if z is None or z.A is not None or not z.w.any():
            w = _fishers_w(places, labels, [analysis.members[k] for k in pair])
            title = _("Projected on to LDA's w")
        elif sorted(model.features) == sorted(column.name for column in scene.plane.columns) and scene.plane.plain:
            w = z.w[[model.features.index(column.name) for column in scene.plane.columns]]
            title = _("Projected on to w")
        else:
            along = (features - features.mean(axis=0)) @ (z.w / np.linalg.norm(z.w))
            return ProjectedRows(along, labels, places, centre, None, _("Projected on to w, in all features"), sampled)
        degrees = _degrees(w)
    return ProjectedRows((places - centre) @ _unit_vector(degrees), labels, places, centre, degrees, title, sampled)


def _fishers_w(places: Floats, labels: Integers, pair: list[int]) -> Floats:
    """w = S_W⁻¹ (m₁ − m₂), with the scatter within all the classes."""
    means = np.tile(places[0], (labels.max() + 1, 1))  # any place serves for a class that has no rows here
    for k in np.unique(labels):
        means[k] = places[labels == k].mean(axis=0)
    residuals = places - means[labels]
    first, second = means[np.minimum(pair, len(means) - 1)]
    return np.linalg.lstsq(residuals.T @ residuals, first - second)[0]


def projection_chart(scene: Scene) -> Chart | None:
    projection = projected(scene)
    if projection is None:
        return None
    title = _("Fisher's ratio, between ÷ within: {ratio}").format(ratio=number(projection.ratio))
    chart = histograms(
        title, projection.title, projection.along, projection.labels, scene.analysis.document.dataset.classes
    )
    if projection.sampled:
        return replace(chart, y=replace(chart.y, title=_("Rows of a sample")))
    return chart


def knob_of(scene: Scene, viewport: Viewport) -> Floats | None:
    """In pixels: the handle by which the line is turned."""
    projection = projected(scene)
    if projection is None or projection.degrees is None:
        return None
    step = projection.step / viewport.pixel
    return viewport.to_pixels(projection.centre) + step / np.hypot(*step) * KNOB * min(viewport.width, viewport.height)


def direction_towards(scene: Scene, place: Floats) -> float | None:
    projection = projected(scene)
    return None if projection is None else _degrees(place - projection.centre)


def _unit_vector(degrees: float) -> Floats:
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def _degrees(vector: Floats) -> float:
    return float(np.degrees(np.arctan2(vector[1], vector[0])))

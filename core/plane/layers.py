"""What a plot shows, decided once for the canvas, the thumbnails and the figures.

A layer is a function from a frame to marks. To add one, write it here and give it a place in `LAYERS`, at the end.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np

from ..arrays import Floats
from ..content.numbers import number
from ..language import _
from .arrows import loading_arrows, w_name_place
from .band_labels import tag_places, title_place
from .colours import HIGHLIGHT, NO_CLASS, component_shade
from .frame import MANY_CLASSES, NO_MAP, Frame
from .gaussians import Ellipse, weight_tags
from .handles import handles
from .marks import (
    Area,
    Arrow,
    Blend,
    Ellipses,
    Line,
    Lines,
    Mark,
    Markers,
    MarkerStyle,
    Raster,
    Segments,
    Stroke,
    Style,
    Tag,
    Text,
)
from .one_feature import curves_in, overlap_in
from .points import CELL, Points
from .projection import knob_of, projected
from .resamples import fan_opacity
from .rings import rings_of
from .scene import FEW_CLASSES, Scene

POINT_RADIUS = 3.8  # pixels
LEFT_OUT_ALPHA = 0.6
MANY_POINTS = 600  # on a screen, more than this have smaller markers
MOST_FEET = 400  # lines from a point to its foot on a projection
MOST_LABELLED_CELLS = 5  # along an axis; more leave no room for text
MOST_POSTERIORS = 3  # in a cell
LONGEST_NAME = 12  # of a class, in a cell


def marks_of(frame: Frame) -> list[Mark]:
    """Everything that the frame shows, from the bottom up."""
    return [mark for layer in LAYERS for mark in layer(frame)]


# The map


def heat_map(frame: Frame) -> Iterator[Mark]:
    if frame.picture is None:
        return
    rows, columns = frame.picture.pixels.shape
    image = Raster(frame.picture.padded, rows, columns, frame.viewport.width, frame.viewport.height)
    yield Blend(image, _cloud(frame)) if _cloud_is_in_map(frame) else image


def declined_band(frame: Frame) -> Iterator[Mark]:
    if frame.detail != NO_MAP and frame.declined_band:
        yield Area(frame.declined_band, frame.style.paper.ink, pattern="hatched")


def drawing_border(frame: Frame) -> Iterator[Mark]:
    """The square that a drawing is made in, while there is no map."""
    side = frame.scene.analysis.document.dataset.frame
    style = frame.style
    if side and frame.picture is None and frame.scene.square and style.on_screen and not style.thumbnail:
        corners = side / 2 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])
        yield Line(corners, Stroke(style.muted, 1, alpha=0.3))


def cell_posteriors(frame: Frame) -> Iterator[Mark]:
    for place, text in cell_labels(frame.scene):
        yield Text(place, text, "note")


def cell_labels(scene: Scene) -> list[tuple[Floats, str]]:
    """For a problem with categories on both axes: each cell's middle, with its largest posteriors and its decision."""
    model = scene.analysis.model
    if not (model and not model.is_estimated and scene.surface and scene.shows("map")):
        return []
    sizes = [len(scene.plane.cells(axis)) for axis in range(2)]
    if not all(0 < size <= MOST_LABELLED_CELLS for size in sizes):
        return []
    places = np.indices(sizes, float).reshape(2, -1).T
    scores = scene.surface.at(places)
    labels = []
    for place, log_joints, decision in zip(places, scores, model.decide(scores), strict=True):
        if not np.isfinite(log_joints.max()):
            labels.append((place, _("Impossible")))
            continue
        posteriors = np.exp(log_joints - np.logaddexp.reduce(log_joints))
        likeliest = sorted(np.argsort(-posteriors, kind="stable")[:MOST_POSTERIORS].tolist())
        lines = [f"{model.classes[k][:LONGEST_NAME]}: {number(float(posteriors[k]))}" for k in likeliest]
        lines.append(f"→ {model.answer_names[decision][:LONGEST_NAME]}")
        labels.append((place, "\n".join(lines)))
    return labels


# Along one feature


def bands(frame: Frame) -> Iterator[Mark]:
    """The floor and the title of the densities' band, and of the posteriors'."""
    if frame.style.thumbnail:
        return
    viewport = frame.viewport
    for band in curves_in(frame.scene, viewport).bands:
        yield Line(viewport.line_at(1, band.floor), Stroke(frame.style.muted, 1, alpha=0.6))
        yield Text(title_place(frame, band), band.title, "title")


def class_curves(frame: Frame) -> Iterator[Mark]:
    style = frame.style
    curves = curves_in(frame.scene, frame.viewport).curves
    thin = style.on_screen and len(curves) > MANY_CLASSES  # areas and wide lines are slow to draw
    for curve in curves:
        if curve.joint is not None and not thin:
            yield Area([_under_curve(curve.xs, curve.joint, curve.floor)], curve.label.colour, alpha=0.3)
        stroke = Stroke(style.paper.bright(curve.label.colour), 0 if thin else 2 * style.line_scale)
        for heights in (curve.joint, curve.output):
            if heights is not None:
                yield Line(np.column_stack([curve.xs, heights]), stroke)


def error_area(frame: Frame) -> Iterator[Mark]:
    overlap = overlap_in(frame.scene, frame.viewport)
    if overlap and frame.scene.shows_error_area:
        for heights in overlap.errors.T:
            yield Area([_under_curve(overlap.xs, heights, 0.0)], frame.style.paper.ink, pattern="cross-hatched")


def threshold_tags(frame: Frame) -> Iterator[Mark]:
    overlap = overlap_in(frame.scene, frame.viewport)
    if overlap and frame.scene.shows("boundary") and not frame.style.thumbnail:
        for place, text in tag_places(frame, overlap.thresholds):
            yield Tag(place, text, frame.style.paper.ink)


def _under_curve(xs: Floats, heights: Floats, floor: float) -> Floats:
    return np.column_stack([np.pad(xs, 1, "edge"), np.pad(heights, 1, constant_values=floor)])


# The points


def points(frame: Frame) -> Iterator[Mark]:
    """The rows, the samples from the model and the test rows."""
    scene = frame.scene
    style = frame.style
    size = style.marker_scale
    if scene.shows("points") and scene.dense and not _cloud_is_in_map(frame):
        yield _cloud(frame)
    if scene.sample_markers:
        yield from _sample_markers(frame, scene.sample_markers)
    if scene.shows("points"):
        crowded = style.on_screen and len(scene.markers.labels) > MANY_POINTS
        for colour, group in frame.coloured_markers:
            yield _class_markers(frame, group, 0.75 * size if crowded else size, colour)
    if scene.left_out_markers:
        filled = _class_markers(frame, scene.left_out_markers, 1.15 * size)
        hollow = (one._replace(fill=None, edge=one.fill or one.edge, edge_width=1.4 * size) for one in filled.styles)
        yield filled._replace(styles=tuple(hollow), alpha=LEFT_OUT_ALPHA)
    if scene.test_markers:
        yield Markers(scene.test_markers.places, (MarkerStyle("square", 7 * size, None, style.muted, size),))
        yield _class_markers(frame, scene.test_markers, 0.85 * size)


def _sample_markers(frame: Frame, samples: Points) -> Iterator[Mark]:
    """The outline of the class's marker around a dot, so that a made-up row never passes for a real one."""
    style = frame.style
    solid = _class_markers(frame, samples, style.marker_scale)
    outlines = []
    dots = []
    for one in solid.styles:
        colour = one.fill or one.edge
        outlines.append(one._replace(fill=None, edge=colour, edge_width=1.1 * style.marker_scale))
        dots.append(MarkerStyle("circle", 0.9 * style.marker_scale, colour, colour, 0.1))
    yield solid._replace(styles=tuple(outlines))
    yield solid._replace(styles=tuple(dots))


def error_rings(frame: Frame) -> Iterator[Mark]:
    if frame.shows_rings:
        yield Markers(rings_of(frame.scene).places, (ring_style(frame),))


def ring_style(frame: Frame) -> MarkerStyle:
    rings = rings_of(frame.scene)
    style = frame.style
    radius = rings.radius * style.marker_scale
    return MarkerStyle("circle", radius, None, style.paper.ink, rings.width * style.line_scale)


def probe(frame: Frame) -> Iterator[Mark]:
    """A dot; on a screen or along one feature, with a line along each axis. A blank feature has no line."""
    place = frame.scene.probe
    if place is None:
        return
    style = frame.style
    one_feature = frame.scene.plane.line
    if style.on_screen or one_feature:
        known_axes = [axis for axis in range(1 if one_feature else 2) if not np.isnan(place[axis])]
        stroke = Stroke(style.paper.ink, style.line_scale, (4, 4), 0.5 if len(known_axes) == 2 else 1)
        yield Lines([frame.viewport.line_at(axis, place[axis]) for axis in known_axes], stroke)
    if not np.isnan(place).any():
        fill = style.paper.background if style.grey else HIGHLIGHT
        yield Markers(place[None], (MarkerStyle("circle", 6 * style.marker_scale, fill, style.paper.ink, 1.6),))


def _class_markers(frame: Frame, rows: Points, size: float, colour: str | None = None) -> Markers:
    """Drawn class by class. `colour` replaces the classes' own."""
    shapes = tuple(label.marker for label in frame.scene.analysis.document.dataset.classes)
    styles = _class_styles(shapes, tuple(frame.scene.colours), colour, size, frame.style)
    order = np.argsort(rows.labels, kind="stable")
    return Markers(rows.places[order], styles, rows.labels[order])


@lru_cache(maxsize=256)
def _class_styles(
    shapes: tuple[str, ...], colours: tuple[str, ...], colour: str | None, size: float, style: Style
) -> tuple[MarkerStyle, ...]:
    """One for each class, and last a hollow one for a point without a class, whose label is −1."""
    paper = style.paper
    radius = POINT_RADIUS * size
    filled = [
        MarkerStyle(shape, radius, colour or paper.bright(class_colour), paper.background, 0.9 * size)
        for shape, class_colour in zip(shapes, colours, strict=True)
    ]
    edge_width = 2 if colour else 1.5
    return (*filled, MarkerStyle("circle", radius, None, colour or NO_CLASS, edge_width * size))


def _cloud(frame: Frame) -> Raster:
    """The density of points that are too many for markers."""
    scene = frame.scene
    colours = [frame.style.paper.bright(colour) for colour in scene.colours]
    cells = frame.density.image(scene.analysis.document.dataset, scene.plane, frame.viewport, colours)
    rows, columns = cells.shape
    return Raster(np.ascontiguousarray(cells), rows, columns, CELL * columns, CELL * rows, opaque=False)


def _cloud_is_in_map(frame: Frame) -> bool:
    """Whether there is a cloud, and the map is as coarse as it is, so that the two can be blended."""
    if frame.detail is None or frame.detail.map != 1 / CELL or frame.picture is None:
        return False
    return frame.scene.dense and frame.scene.shows("points") and not frame.scene.plane.line


# The Gaussians


def ellipses(frame: Frame) -> Iterator[Mark]:
    scene = frame.scene
    style = frame.style
    if not (scene.ellipses and scene.shows("ellipses")):
        return
    # A class's own colour is lost on its dense cloud, but ink would not tell many classes apart.
    in_ink = scene.dense and len(scene.analysis.members) <= FEW_CLASSES
    inner_width = 1.0 if scene.dense and style.on_screen else 1.8
    deviations = ellipse_deviations(scene)
    strokes = []
    for ellipse in scene.ellipses:
        colour = style.paper.ink if in_ink else _colour_of(ellipse, frame)
        for deviation in deviations:
            width = inner_width if deviation == 1 else 1.0
            dashes = (5 / width, 4 / width) if ellipse.flat else ()
            alpha = 0.5 if deviation == 2 and ellipse.components > 1 else 1.0  # many outer ellipses cross
            strokes.append(Stroke(colour, width * style.line_scale, dashes, alpha))
    centres = np.array([ellipse.mean for ellipse in scene.ellipses]).repeat(len(deviations), axis=0)
    unit_axes = np.array([ellipse.axes for ellipse in scene.ellipses])
    axes = unit_axes[:, None] * np.array(deviations)[:, None, None]
    yield Ellipses(centres, axes.reshape(-1, 2, 2), strokes, rough=frame.detail is not None)


def ellipse_deviations(scene: Scene) -> tuple[int, ...]:
    """The standard deviations at which ellipses are drawn. The outer ones of many classes would hide the points."""
    return (1, 2) if len(scene.analysis.members) <= FEW_CLASSES else (1,)


def means(frame: Frame) -> Iterator[Mark]:
    scene = frame.scene
    style = frame.style
    if not (scene.ellipses and scene.shows("means")):
        return
    crosses = []
    for ellipse in scene.ellipses:
        if style.grey:
            fill = style.paper.background
        elif scene.em:
            fill = _colour_of(ellipse, frame)
        else:
            fill = ellipse.label.colour
        crosses.append(MarkerStyle("cross", 5.5 * style.marker_scale, fill, style.paper.ink, 1.1))
    places = np.array([ellipse.mean for ellipse in scene.ellipses])
    yield Markers(places, tuple(crosses), np.arange(len(crosses)))


def component_weights(frame: Frame) -> Iterator[Mark]:
    scene = frame.scene
    if not scene.shows("ellipses") or frame.style.thumbnail or not any(own.weight_text for own in scene.ellipses):
        return
    grips = [handle.place for handle in handles(scene, frame.viewport)]
    for ellipse, pixel in weight_tags(scene.ellipses, frame.viewport, frame.style.text_scale, grips):
        yield Tag(frame.viewport.to_plane(pixel), ellipse.weight_text, _colour_of(ellipse, frame))


def _colour_of(ellipse: Ellipse, frame: Frame) -> str:
    """Its class's colour; during EM, the shade that the component gives its points."""
    em = frame.scene.em
    if em is None or ellipse.components == 1:
        return frame.style.paper.bright(ellipse.label.colour)
    shade = em.shades[ellipse.member][ellipse.component]
    return component_shade(ellipse.label.colour, shade, ellipse.components, frame.style.paper)


# Boundaries and directions


def resampled_boundaries(frame: Frame) -> Iterator[Mark]:
    fan = frame.fan
    if fan is None:
        return
    style = frame.style
    if fan.stale:
        yield Lines(fan.lines, Stroke(style.paper.ink, 0, alpha=fan_opacity(fan.resamples) / 3))
    else:
        yield Lines(fan.lines, Stroke(style.paper.ink, style.line_scale, alpha=fan_opacity(fan.resamples)))


def boundaries(frame: Frame) -> Iterator[Mark]:
    """The model's own, and then those of the models that it is compared with."""
    if frame.detail == NO_MAP:
        return
    style = frame.style
    stroke = Stroke(style.paper.ink, 2 * style.line_scale)
    if frame.detail:
        yield Segments(frame.rough_boundary, stroke)
    else:
        yield Lines(frame.boundary, stroke)
    for overlay, lines in zip(frame.scene.overlays, frame.overlay_boundaries, strict=True):
        yield Lines(lines, Stroke(style.paper.bright(overlay.colour), 2.2 * style.annotation_scale, overlay.dashes))


def w_vector(frame: Frame) -> Iterator[Mark]:
    if frame.w_arrow is None:
        return
    style = frame.style
    tail, tip = frame.w_arrow
    yield Arrow(tail, tip, Stroke(style.paper.ink, 1.8 * style.annotation_scale), head=10 * style.text_scale)
    yield Text(w_name_place(frame.scene, frame.viewport, frame.w_arrow, style.text_scale), "w", "vector")


def loadings(frame: Frame) -> Iterator[Mark]:
    style = frame.style
    if style.thumbnail:
        return
    stroke = Stroke(style.muted, 1.2 * style.annotation_scale)
    for name, tip, name_pixel in loading_arrows(frame.scene, frame.viewport, style.text_scale):
        yield Arrow(np.zeros(2), frame.viewport.to_plane(tip), stroke, head=7 * style.text_scale)
        yield Text(frame.viewport.to_plane(name_pixel), name, "name")


def projection_line(frame: Frame) -> Iterator[Mark]:
    """The line that the points are projected on to, their feet on it, and on a screen the knob that turns it."""
    projection = projected(frame.scene)
    knob_pixel = knob_of(frame.scene, frame.viewport)
    if projection is None or knob_pixel is None:
        return
    style = frame.style
    paper = style.paper
    knob = frame.viewport.to_plane(knob_pixel)
    far_ends = projection.centre + np.outer([-8, 8], knob - projection.centre)
    yield Line(far_ends, Stroke(paper.ink, 1.5 * style.line_scale))

    stride = len(projection.along) // MOST_FEET + 1
    labels = projection.labels[::stride]
    drops = np.array([projection.places[::stride], projection.feet[::stride]])
    for k in np.unique(labels).tolist():
        colour = paper.bright(frame.scene.colours[k])
        class_drops = drops[:, labels == k]
        yield Segments(class_drops, Stroke(colour, 1, alpha=0.35))
        yield Markers(class_drops[1], (MarkerStyle("circle", 2.2 * style.marker_scale, colour, colour, 0.2),))
    if style.on_screen:
        yield Markers(knob[None], (MarkerStyle("circle", 7 * style.marker_scale, paper.background, paper.ink, 2),))


# From the bottom up.
LAYERS: tuple[Callable[[Frame], Iterator[Mark]], ...] = (
    heat_map,
    declined_band,
    bands,
    class_curves,
    error_area,
    resampled_boundaries,
    points,
    error_rings,
    ellipses,
    boundaries,
    means,
    component_weights,
    w_vector,
    loadings,
    projection_line,
    threshold_tags,
    cell_posteriors,
    drawing_border,
    probe,
)

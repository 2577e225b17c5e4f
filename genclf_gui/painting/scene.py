"""The decision boundary, those of other models, the w arrow, and the loadings."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QFontMetrics, QImage, QPainter, QPainterPath, QPolygonF, QTransform
from PySide6.QtWidgets import QApplication

from core.arrays import Floats
from core.language import _
from core.plane.boundary import declined_band, shows_band
from core.plane.build import MANY_CLASSES, NO_MAP
from core.plane.gaussians import Ellipse, rough_outlines
from core.plane.marks import cell_labels, loading_arrows, rings_of, weight_tags
from core.plane.one_feature import curves_in, overlap_in
from core.plane.points import CELL, NO_CLASS, Markers
from core.plane.projection import MOST_FEET, knob_of, projected

from ..theme import Theme
from .frame import FAR, Frame
from .sprites import SpriteSheet, draw_segments, paint_named_arrow, paint_shaft, pen, polygon, sprite, stamp


def paint_boundaries(painter: QPainter, frame: Frame) -> None:
    if frame.detail == NO_MAP:
        return
    painter.setPen(pen(frame.theme.ink, 2 * frame.stroke))
    if frame.detail:
        draw_segments(painter, *frame.segments)
    else:
        for line in frame.boundary:
            painter.drawPolyline(line)
    for overlay, lines in zip(frame.scene.overlays, frame.overlays, strict=True):
        painter.setPen(pen(frame.theme.bright(overlay.colour), 2.2 * frame.stroke, overlay.dashes))
        for line in lines:
            painter.drawPolyline(line)


def paint_arrow(painter: QPainter, frame: Frame) -> None:
    if frame.arrow is None:
        return
    tail, tip = frame.arrow
    along = (tip - tail) / np.hypot(*(tip - tail)) * frame.theme.scale
    paint_shaft(painter, tail, tip, frame.theme.ink, 1.8 * frame.stroke, 10 * frame.theme.scale)
    centre = QPointF(*(tip + 11 * along))
    radius = frame.theme.px(9)
    painter.setBrush(pen(frame.theme.paper.background, 1, alpha=0.8).color())
    painter.drawEllipse(centre, radius, radius)
    font = painter.font()
    font.setBold(True)
    font.setItalic(True)
    painter.save()
    painter.setFont(font)
    painter.setPen(QColor(frame.theme.ink))
    painter.drawText(QRectF(centre.x() - 20, centre.y() - 21, 40, 40), Qt.AlignmentFlag.AlignCenter, "w")
    painter.restore()


def paint_loadings(painter: QPainter, frame: Frame) -> None:
    for name, tip, place in loading_arrows(frame.scene, frame.viewport, frame.theme.scale) if frame.size == 1 else ():
        paint_named_arrow(painter, frame.theme, frame.viewport.to_pixels(np.zeros(2)), tip, name, place)


# Each class's means, ellipses and weights; with one feature, its curves.


def paint_ellipses(painter: QPainter, frame: Frame) -> None:
    scene = frame.scene
    deviations, inner, thickness = scene.deviations, 1.0 if scene.dense else 1.8, frame.stroke
    rough = _rough_outlines(frame, deviations) if frame.detail else None
    for at, ellipse in enumerate(scene.ellipses if deviations else ()):
        colour = scene.outline_colour(ellipse, frame.theme.paper)
        for ring, reach in enumerate(deviations):
            width = inner if reach == 1 else 1.0
            dashes = (5 / width, 4 / width) if ellipse.flat else ()
            alpha = 0.5 if reach == 2 and ellipse.components > 1 else 1.0  # many outer ellipses cross
            stroke = pen(colour, width * thickness, dashes, alpha)
            if rough is None or dashes:
                painter.strokePath(outline(frame, ellipse, reach), stroke)
            else:
                painter.setPen(stroke)
                draw_segments(painter, rough[ring, at, :-1], rough[ring, at, 1:])


def _rough_outlines(frame: Frame, deviations: Sequence[int]) -> Floats | None:
    """(deviations, ellipses, corners, 2), in pixels. None if there are none, or Qt cannot draw them true."""
    if not (frame.scene.ellipses and deviations):
        return None
    pixels = frame.viewport.to_pixels(rough_outlines(frame.scene.ellipses, deviations))
    return pixels if abs(pixels).max() < FAR else None


def _colour(frame: Frame, ellipse: Ellipse) -> str:
    return frame.scene.colour_of(ellipse, frame.theme.paper)


def paint_weights(painter: QPainter, frame: Frame) -> None:
    """Each component's weight, on its inner ellipse. A thumbnail has no room for them."""
    if frame.size < 1 or not frame.scene.shows("ellipses"):
        return
    for ellipse, place in weight_tags(frame.scene.ellipses, frame.viewport, frame.theme.scale):
        tag = _tag(ellipse.weight_text, _colour(frame, ellipse), frame.theme, frame.ratio)
        stamp(painter, tag, np.rint(place)[None])


@lru_cache(maxsize=512)
def _tag(text: str, colour: str, theme: Theme, ratio: float) -> QImage:
    font = QApplication.font()
    font.setPixelSize(theme.px(11))
    width, height = 2 * (QFontMetrics(font).horizontalAdvance(text) // 2 + theme.px(6)), 2 * theme.px(8)
    image = QImage(round(width * ratio), round(height * ratio), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    box = QRectF(0.6, 0.6, width - 1.2, height - 1.2)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(colour, 1.2))
        painter.setBrush(pen(theme.paper.background, 1, alpha=0.9).color())
        painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
        painter.setFont(font)
        painter.setPen(QColor(theme.ink))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
    return image


def outline(frame: Frame, ellipse: Ellipse, deviations: float) -> QPainterPath:
    """Empty if it is too large or too far off for Qt to draw it true."""
    numbers = [*(deviations * ellipse.axes / frame.viewport.pixel).flat, *frame.viewport.to_pixels(ellipse.mean)]
    circle = QPainterPath()
    circle.addEllipse(QPointF(), 1, 1)
    return QTransform(*numbers).map(circle) if max(map(abs, numbers)) < FAR else QPainterPath()


def paint_means(painter: QPainter, frame: Frame) -> None:
    scene = frame.scene
    if scene.ellipses and scene.shows("means"):
        colours = [_colour(frame, one) if scene.em else one.label.colour for one in scene.ellipses]
        crosses = _crosses(tuple(colours), frame.theme, frame.ratio)
        frame.stamp_each(painter, crosses, np.arange(len(colours)), np.array([one.mean for one in scene.ellipses]))


@lru_cache(maxsize=32)
def _crosses(colours: tuple[str, ...], theme: Theme, ratio: float) -> SpriteSheet:
    return SpriteSheet([sprite("cross", 5.5 * theme.scale, colour, theme.ink, 1.1, ratio) for colour in colours])


def paint_curves(painter: QPainter, frame: Frame) -> None:
    theme = frame.theme
    for band in curves_in(frame.scene, frame.viewport).bands if frame.size == 1 else ():
        (_x, floor), (_x, top) = frame.viewport.to_pixels(np.array([[0, band.floor], [0, band.top]]))
        painter.setPen(pen(theme.muted, 1, alpha=0.6))
        painter.drawLine(QPointF(0, floor), QPointF(frame.viewport.width, floor))
        painter.setPen(QColor(theme.ink))
        painter.drawText(QRectF(8, top, 1, 0), Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, band.title)
    curves = curves_in(frame.scene, frame.viewport).curves
    few = len(curves) <= MANY_CLASSES  # many would hide each other, and a wide line is slow to draw
    for curve in curves:
        if few and curve.joint is not None:
            area = np.column_stack([np.pad(curve.xs, 1, "edge"), np.pad(curve.joint, 1, constant_values=curve.floor)])
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(pen(curve.label.colour, 1, alpha=0.3).color())
            painter.drawPolygon(frame.line(area))
        painter.setPen(pen(theme.bright(curve.label.colour), 2 * frame.stroke if few else 0))
        for heights in (curve.joint, curve.output):
            if heights is not None:
                painter.drawPolyline(frame.line(np.column_stack([curve.xs, heights])))


# The map behind the points, with the band where the model declines; or else a drawing's frame.

HATCH_STEP = 9  # pixels
_BANDS: WeakKeyDictionary[Frame, QPainterPath] = WeakKeyDictionary()  # a frame is painted many times


def paint_heatmap(painter: QPainter, frame: Frame) -> None:
    area = QRectF(0, 0, frame.viewport.width, frame.viewport.height)
    if (picture := frame.picture) is None:
        painter.fillRect(area, QColor(frame.theme.paper.background))
    else:
        height, width = picture.pixels.shape
        image = QImage(picture.padded.data, width, height, picture.padded.strides[0], QImage.Format.Format_RGB32)
        if cloud_is_in_map(frame):
            with QPainter(image := image.copy()) as blending:
                blending.scale(1 / CELL, 1 / CELL)
                paint_cloud(blending, frame)
        painter.drawImage(area, image)
    if shows_band(frame.scene) and frame.detail != NO_MAP:
        hatch(painter, _band(frame), frame.theme)


def _band(frame: Frame) -> QPainterPath:
    if (path := _BANDS.get(frame)) is None:
        path = _BANDS[frame] = QPainterPath()
        for outline in declined_band(frame.scene, frame.viewport):
            path.addPolygon(frame.line(outline))
    return path


def hatch(painter: QPainter, shape: QPainterPath, theme: Theme) -> None:
    """The lines are fixed to the widget, so they stand still while the shape moves."""
    box, step = shape.boundingRect(), theme.px(HATCH_STEP)
    top, bottom = box.top(), box.bottom()
    sums = range(int(box.left() + top) // step * step, int(box.right() + bottom) + step, step)  # of x and y
    painter.save()
    painter.setClipPath(shape, Qt.ClipOperation.IntersectClip)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(pen(theme.ink, 1, alpha=0.35))
    painter.drawLines([QLineF(total - top, top, total - bottom, bottom) for total in sums])
    painter.restore()


def paint_drawing_frame(painter: QPainter, frame: Frame) -> None:
    if frame.picture is not None or not frame.scene.square:
        return
    side = frame.scene.analysis.document.dataset.frame
    if side:
        painter.setPen(pen(frame.theme.muted, 1, alpha=0.3))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawPolygon(frame.line(np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * side / 2))


# For a problem: the error under its curves, its thresholds, and the posteriors in its cells.


def _paint_error(painter: QPainter, frame: Frame, area: QPolygonF) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    for alpha, pattern in ((0.16, Qt.BrushStyle.SolidPattern), (0.55, Qt.BrushStyle.DiagCrossPattern)):
        painter.setBrush(QBrush(pen(frame.theme.ink, 1, alpha=alpha).color(), pattern))
        painter.drawPolygon(area)


def paint_overlap(painter: QPainter, frame: Frame) -> None:
    if not frame.scene.shows("errors") or (overlap := overlap_in(frame.scene, frame.viewport)) is None:
        return
    for heights in overlap.errors.T:
        _paint_error(painter, frame, frame.line(np.column_stack([np.pad(overlap.xs, 1, "edge"), np.pad(heights, 1)])))
    height, top = frame.theme.px(12), frame.viewport.height - frame.theme.px(20)
    _paint_error(painter, frame, QPolygonF(QRectF(10, top, 2 * height, height)))
    painter.setPen(QColor(frame.theme.ink))
    flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
    painter.drawText(QRectF(16 + 2 * height, top, 1, height), flags, _("Error"))


def paint_threshold_labels(painter: QPainter, frame: Frame) -> None:
    if not frame.scene.shows("boundary") or (overlap := overlap_in(frame.scene, frame.viewport)) is None:
        return
    metrics, theme = painter.fontMetrics(), frame.theme
    for threshold in overlap.thresholds:
        width, height = metrics.horizontalAdvance(threshold.text) + theme.px(14), metrics.height() + 4
        x = frame.viewport.to_pixels(np.array([threshold.x, 0]))[0]
        left = min(max(x - width / 2, 1), frame.viewport.width - width - 1)
        box = QRectF(left, 8 + threshold.line * (height + 3), width, height)
        painter.setPen(pen(theme.ink, 1.2))
        painter.setBrush(QColor(theme.paper.background))
        painter.drawRoundedRect(box, height / 2, height / 2)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, threshold.text)


def paint_cell_labels(painter: QPainter, frame: Frame) -> None:
    for place, text in cell_labels(frame.scene):
        x, y = np.clip(frame.viewport.to_pixels(place), -FAR, FAR)
        painter.setPen(QColor(frame.theme.ink))
        painter.drawText(QRectF(x, y, 0, 0), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)


# The points, those drawn from the model, the test points, and the rings around errors.

RADIUS = 3.8


def paint_points(painter: QPainter, frame: Frame) -> None:
    if frame.shared is None:
        _paint_points(painter, frame)
        return
    if frame.viewport not in frame.shared:
        size = QSizeF(frame.viewport.width, frame.viewport.height) * frame.ratio
        layer = frame.shared[frame.viewport] = QImage(size.toSize(), QImage.Format.Format_ARGB32_Premultiplied)
        layer.setDevicePixelRatio(frame.ratio)
        layer.fill(0)
        with QPainter(layer) as on_layer:
            _paint_points(on_layer, frame)
    painter.drawImage(0, 0, frame.shared[frame.viewport])


def _paint_points(painter: QPainter, frame: Frame) -> None:
    scene = frame.scene
    theme = frame.theme
    size = frame.size * frame.theme.scale
    if not cloud_is_in_map(frame):
        paint_cloud(painter, frame)
    if sample_markers := scene.sample_markers:
        painter.setOpacity(0.4)
        _paint_markers(painter, frame, sample_markers, 0.8 * size)
        painter.setOpacity(1)
    if scene.shows("points"):
        for colour, markers in frame.markers:
            _paint_markers(painter, frame, markers, size * (0.75 if len(scene.markers.labels) > 600 else 1), colour)
    if test := scene.test_markers:
        frame.stamp(painter, sprite("square", 7 * size, None, theme.muted, size, frame.ratio), test.places)
        _paint_markers(painter, frame, test, 0.85 * size)


def paint_cloud(painter: QPainter, frame: Frame) -> None:
    scene = frame.scene
    if scene.shows("points") and scene.dense:
        colours = [*map(frame.theme.bright, scene.colours)]
        cells = frame.density.image(scene.analysis.document.dataset, scene.plane, frame.viewport, colours)
        cells = np.ascontiguousarray(cells)
        height, width = cells.shape
        image = QImage(cells.data, width, height, 4 * width, QImage.Format.Format_ARGB32_Premultiplied)
        painter.drawImage(QRectF(0, 0, CELL * width, CELL * height), image)


def cloud_is_in_map(frame: Frame) -> bool:
    """A map that is as coarse as the cloud is blended with it before it is enlarged, which is much quicker."""
    return bool(frame.detail and frame.detail.map == 1 / CELL and frame.picture and not frame.scene.plane.line)


def paint_rings(painter: QPainter, frame: Frame) -> None:
    if frame.shows_rings:
        frame.stamp(painter, ring(frame), rings_of(frame.scene).places)


def ring(frame: Frame) -> QImage:
    _places, radius, width, _only_the_worst = rings_of(frame.scene)
    return sprite("circle", radius * frame.theme.scale, None, frame.theme.ink, width * frame.stroke, frame.ratio)


def _paint_markers(painter: QPainter, frame: Frame, markers: Markers, size: float, colour: str | None = None) -> None:
    if len(markers.labels):
        classes = frame.scene.analysis.document.dataset.classes
        looks = tuple(zip([label.marker for label in classes], frame.scene.colours, strict=True))
        sheet = _marker_sheet(looks, colour, size, frame.theme, frame.ratio)
        order = np.argsort(markers.labels, kind="stable")  # class by class, as in an exported figure
        frame.stamp_each(painter, sheet, markers.labels[order], markers.places[order])


@lru_cache(maxsize=256)
def _marker_sheet(
    looks: tuple[tuple[str, str], ...], colour: str | None, size: float, theme: Theme, ratio: float
) -> SpriteSheet:
    """Each class's marker. The last, at UNLABELLED, is for a point without a class: hollow, whatever its colour."""
    radius, edge = RADIUS * size, theme.paper.background
    filled = [sprite(marker, radius, colour or theme.bright(own), edge, 0.9 * size, ratio) for marker, own in looks]
    hollow = sprite("circle", radius, None, colour or NO_CLASS, (2 if colour else 1.5) * size, ratio)
    return SpriteSheet([*filled, hollow])


# The line that the points are projected on to, their feet on it, and the handle that turns it.


def paint_projection(painter: QPainter, frame: Frame) -> None:
    scene, theme, viewport = frame.scene, frame.theme, frame.viewport
    if (found := projected(scene)) is None or (knob := knob_of(scene, viewport)) is None:
        return
    centre, step = viewport.to_pixels(found.centre), len(found.along) // MOST_FEET + 1
    places, feet = (np.clip(viewport.to_pixels(points[::step]), -FAR, FAR) for points in (found.places, found.feet))
    painter.setPen(pen(theme.ink, 1.5 * frame.stroke))
    painter.drawPolyline(polygon(np.clip(centre + np.outer([-8, 8], knob - centre), -FAR, FAR)))
    for k in np.unique(found.labels).tolist():
        own, colour = found.labels[::step] == k, theme.bright(scene.colours[k])
        painter.setPen(pen(colour, 1, alpha=0.35))
        painter.drawLines([QLineF(*ends) for ends in np.hstack([places[own], feet[own]]).tolist()])
        stamp(painter, sprite("circle", 2.2 * theme.scale, colour, colour, 0.2, frame.ratio), feet[own])
    stamp(painter, sprite("circle", 7 * theme.scale, theme.paper.background, theme.ink, 2, frame.ratio), knob[None])


# The layers, from the bottom up.

ANTIALIASED_LAYERS = (
    paint_curves,
    paint_overlap,
    paint_points,
    paint_rings,
    paint_ellipses,
    paint_boundaries,
    paint_means,
    paint_weights,
    paint_arrow,
    paint_loadings,
    paint_projection,
    paint_threshold_labels,
    paint_cell_labels,
)


def paint_scene(painter: QPainter, frame: Frame) -> None:
    paint_heatmap(painter, frame)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for paint in ANTIALIASED_LAYERS:
        paint(painter, frame)

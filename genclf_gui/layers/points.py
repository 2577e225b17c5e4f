"""The points, those drawn from the model, the test points, and the rings around errors."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QImage, QPainter

from core.plane.marks import rings_of
from core.plane.points import CELL, NO_CLASS, Markers

from ..theme import Theme
from ..widgets.batches import SpriteSheet
from ..widgets.sprites import sprite
from .frame import Frame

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

"""The points, those drawn from the model, the test points, and the rings around errors."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from core.data.blocks import UNLABELLED
from core.plane.cloud import CELL, NO_CLASS, Markers

from ..widgets.sprites import sprite
from .frame import Frame

RADIUS = 3.8


def paint_points(painter: QPainter, frame: Frame) -> None:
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
        frame.stamp(painter, ring(frame), frame.scene.rings)


def ring(frame: Frame) -> QImage:
    radius, width = frame.scene.ring_size
    return sprite("circle", radius * frame.theme.scale, None, frame.theme.ink, width * frame.stroke, frame.ratio)


def _paint_markers(painter: QPainter, frame: Frame, markers: Markers, size: float, colour: str | None = None) -> None:
    """A point without a class stays hollow, whatever its colour."""
    classes = frame.scene.analysis.document.dataset.classes
    colours = frame.scene.colours
    for k in sorted(set(markers.labels.tolist())):
        if k == UNLABELLED:
            image = sprite(
                "circle", RADIUS * size, None, colour or NO_CLASS, (2 if colour else 1.5) * size, frame.ratio
            )
        else:
            image = sprite(
                classes[k].marker,
                RADIUS * size,
                fill=colour or frame.theme.bright(colours[k]),
                edge=frame.theme.paper.background,
                width=0.9 * size,
                ratio=frame.ratio,
            )
        frame.stamp(painter, image, markers.places[markers.labels == k])

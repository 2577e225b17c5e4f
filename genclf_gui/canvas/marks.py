"""What the canvas draws over the scene: the selection, the probe, handles, and the symbol pointed at."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from core.arrays import Floats, Integers
from core.plane.handles import handles, thresholds
from core.plane.points import MOST_MARKERS, places_of
from core.plane.viewport import grid_lines

from ..painting.frame import FAR, Frame
from ..painting.scene import outline
from ..painting.sprites import pen, polygon, sprite, stamp

HIGHLIGHT = "#ffc400"


def paint_grid(painter: QPainter, frame: Frame) -> None:
    plane, spacing = frame.scene.plane, frame.scene.view.snap
    if spacing and plane.plain:
        painter.setPen(pen(frame.theme.ink, 1, alpha=0.09))
        for axis in range(1 if plane.line else 2):
            pixels = grid_lines(frame.viewport, spacing, axis) // 1 + 0.5  # the middle of a pixel keeps a line sharp
            painter.drawLines([_line_at(frame, axis, at) for at in pixels])


def paint_selection(painter: QPainter, frame: Frame, rows: Integers) -> None:
    if len(rows):
        places = places_of(
            frame.scene.analysis.document.dataset, frame.scene.plane, rows[:: len(rows) // MOST_MARKERS + 1]
        )
        frame.stamp(painter, sprite("circle", 7 * frame.theme.scale, None, HIGHLIGHT, 2.5, frame.ratio), places)


def paint_probe(painter: QPainter, frame: Frame) -> None:
    if (place := frame.scene.probe) is None:
        return
    at = np.clip(frame.viewport.to_pixels(place), -FAR, FAR)
    theme = frame.theme
    known = np.flatnonzero(~np.isnan(at[: 1 if frame.scene.plane.line else 2]))
    painter.setPen(pen(theme.ink, frame.stroke, (4, 4), 0.5 if len(known) == 2 else 1))
    for axis in known:  # a blank feature leaves the probe anywhere along a line
        painter.drawLine(_line_at(frame, int(axis), at[axis]))
    if not np.isnan(at).any():
        stamp(painter, sprite("circle", 6 * theme.scale, HIGHLIGHT, theme.ink, 1.6, frame.ratio), at[None])


def paint_thresholds(painter: QPainter, frame: Frame) -> None:
    for axis, value in thresholds(frame.scene).items():
        line = _line_at(frame, axis, float(np.clip(frame.viewport.to_pixels(np.full(2, value))[axis], -FAR, FAR)))
        painter.setPen(pen(frame.theme.ink, frame.stroke, (2, 3)))
        painter.drawLine(line)
        knob = line.pointAt(0.04)
        stamp(
            painter,
            sprite("diamond", 6, frame.theme.paper.background, frame.theme.ink, 1.4, frame.ratio),
            np.array([[knob.x(), knob.y()]]),
        )


def paint_grips(painter: QPainter, frame: Frame) -> None:
    for handle in handles(frame.scene, frame.viewport):
        painter.setPen(pen(handle.colour, frame.stroke, (3, 3)))
        painter.drawPolyline(frame.line(np.array([handle.mean, handle.place])))
        if handle.axis is None:
            marker = "cross"
            fill = handle.colour
        else:
            marker = "square"
            fill = frame.theme.paper.background
        frame.stamp(
            painter,
            sprite(marker, 5.5 * frame.theme.scale, fill, frame.theme.ink, 1.5, frame.ratio),
            handle.place[None],
        )


def paint_highlight(painter: QPainter, frame: Frame, mark: str) -> None:
    scene = frame.scene
    (kind, _colon, which) = mark.partition(":")
    ellipses = scene.ellipses_of(int(which)) if which else scene.ellipses
    painter.setPen(pen(HIGHLIGHT, 8 * frame.theme.scale, alpha=0.6))
    places: Floats = np.empty((0, 2))
    if kind == "mean":
        places = np.array([ellipse.mean for ellipse in ellipses]).reshape(-1, 2)
    elif kind == "points" and int(which) < len(scene.analysis.members):
        places = scene.markers.places[scene.markers.labels == scene.analysis.members[int(which)]]
    elif kind == "probe" and scene.probe is not None:
        places = scene.probe[None]
    elif kind == "arrow" and frame.arrow is not None:
        painter.drawPolyline(polygon(frame.arrow))
    elif kind == "ellipse":
        for ellipse in ellipses:
            painter.strokePath(outline(frame, ellipse, 1), painter.pen())
    elif kind in ("boundary", "map", "arrow"):
        for line in frame.boundary:
            painter.drawPolyline(line)
    radius = 7 if kind == "points" else 13
    frame.stamp(painter, sprite("circle", radius * frame.theme.scale, None, HIGHLIGHT, radius / 3, frame.ratio), places)


def paint_pointer(painter: QPainter, frame: Frame, at: Floats, radius: float | None, crosshair: bool) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if radius:
        painter.setPen(pen(frame.theme.ink, 1, alpha=0.6))
        painter.drawEllipse(QPointF(*at), radius, radius)
    if crosshair:
        painter.setPen(pen(frame.theme.accent, 2))
        for step in (np.array([10, 0]), np.array([0, 10])):
            painter.drawPolyline(polygon(np.array([at - step, at + step])))


def paint_band(painter: QPainter, frame: Frame, start: Floats, end: Floats) -> None:
    painter.setPen(pen(frame.theme.accent, 1))
    painter.setBrush(pen(frame.theme.accent, 1, alpha=0.12).color())
    painter.drawRect(QRectF(QPointF(*start), QPointF(*end)))


def _line_at(frame: Frame, axis: int, pixel: float) -> QLineF:
    """The line across the whole plot on which the given axis has this pixel coordinate."""
    if axis == 0:
        return QLineF(pixel, 0, pixel, frame.viewport.height)
    return QLineF(0, pixel, frame.viewport.width, pixel)

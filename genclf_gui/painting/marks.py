"""The Qt back end: paints the marks of `core.plane.marks`, and decides nothing about what is shown.

It paints in pixels, since a Qt transform from the plane would lose digits far from the origin.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import assert_never

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QFontMetrics, QImage, QPainter, QPainterPath, QPolygonF, QTransform
from PySide6.QtWidgets import QApplication

from core.arrays import Floats
from core.plane import layers
from core.plane.colours import Paper
from core.plane.frame import Frame
from core.plane.marks import (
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
    Style,
    Tag,
    Text,
)
from core.plane.viewport import Viewport

from .sprites import SpriteSheet, blank_image, draw_segments, pen, polygon, sprite, stamp, translucent

FAR = 1e5  # pixels; Qt's rasteriser fails on what is much further out
HATCH_STEP = 9  # pixels
CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip  # Chinese is taller than the font says
LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip


def paint_scene(painter: QPainter, frame: Frame) -> None:
    _prepare(painter, frame)
    paint_marks(painter, frame, layers.marks_of(frame))


def paint_thumbnail(painter: QPainter, frame: Frame, painted_points: dict[Viewport, QImage]) -> None:
    """Thumbnails differ only in their models, so their points are painted once, and kept in `painted_points`."""
    viewport = frame.viewport
    if viewport not in painted_points:
        painted_points[viewport] = blank_image(QSizeF(viewport.width, viewport.height), frame.ratio)
        with QPainter(painted_points[viewport]) as on_image:
            paint_marks(on_image, frame, layers.points(frame))
    _prepare(painter, frame)
    for layer in layers.LAYERS:
        if layer is layers.points:
            painter.drawImage(0, 0, painted_points[viewport])
        else:
            paint_marks(painter, frame, layer(frame))


def _prepare(painter: QPainter, frame: Frame) -> None:
    if frame.picture is None:
        painter.fillRect(QRectF(0, 0, frame.viewport.width, frame.viewport.height), frame.style.paper.background)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def paint_marks(painter: QPainter, frame: Frame, marks: Iterable[Mark]) -> None:
    viewport = frame.viewport
    for mark in marks:
        match mark:
            case Markers():
                _paint_markers(painter, mark, viewport, frame.ratio)
            case Raster():
                _paint_raster(painter, mark, _image_of(mark))
            case Blend():
                _paint_blend(painter, mark)
            case Area():
                _paint_area(painter, mark, viewport, frame.style)
            case Line():
                painter.setPen(pen(*mark.stroke))
                painter.drawPolyline(polygon(_pixels(mark.points, viewport)))
            case Lines():
                painter.setPen(pen(*mark.stroke))
                for line in mark.lines:
                    painter.drawPolyline(polygon(_pixels(line, viewport)))
            case Segments():
                painter.setPen(pen(*mark.stroke))
                draw_segments(painter, *viewport.to_pixels(mark.ends).clip(-FAR, FAR))
            case Ellipses():
                _paint_ellipses(painter, mark, viewport)
            case Arrow():
                tail, tip = viewport.to_pixels(np.array([mark.tail, mark.tip]))
                paint_arrow(painter, tail, tip, mark.stroke.colour, mark.stroke.width, mark.head)
            case Text():
                _paint_text(painter, mark, viewport, frame.style)
            case Tag():
                image = _tag_image(mark.text, mark.edge, frame.style, frame.ratio)
                stamp(painter, image, np.rint(viewport.to_pixels(mark.place))[None])
            case _:
                assert_never(mark)


def _pixels(points: Floats, viewport: Viewport) -> Floats:
    """Without gaps, and no further out than Qt can draw."""
    pixels = viewport.to_pixels(points)
    if _within_reach(pixels):
        return pixels
    return pixels[~np.isnan(pixels).any(axis=1)].clip(-FAR, FAR)


def _within_reach(pixels: Floats) -> bool:
    """False also if any is NaN."""
    return bool(abs(pixels).max(initial=0) < FAR)


# Images and areas


def _image_of(raster: Raster) -> QImage:
    """It shares the raster's memory."""
    layout = QImage.Format.Format_RGB32 if raster.opaque else QImage.Format.Format_ARGB32_Premultiplied
    return QImage(raster.padded.data, raster.columns, raster.rows, raster.padded.strides[0], layout)


def _paint_raster(painter: QPainter, raster: Raster, image: QImage) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.drawImage(QRectF(0, 0, raster.width, raster.height), image)
    painter.restore()


def _paint_blend(painter: QPainter, blend: Blend) -> None:
    image = _image_of(blend.under).copy()
    with QPainter(image) as on_image:
        on_image.drawImage(0, 0, _image_of(blend.over))
    _paint_raster(painter, blend.under, image)


def _paint_area(painter: QPainter, area: Area, viewport: Viewport, style: Style) -> None:
    outlines = [polygon(_pixels(outline, viewport)) for outline in area.outlines]
    if area.pattern == "hatched":
        shape = QPainterPath()
        for outline in outlines:
            shape.addPolygon(outline)
        paint_hatching(painter, shape, area.colour, style.text_scale)
    elif area.pattern == "cross-hatched":
        for outline in outlines:
            paint_cross_hatching(painter, outline, area.colour)
    else:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(translucent(area.colour, area.alpha))
        for outline in outlines:
            painter.drawPolygon(outline)


def paint_hatching(painter: QPainter, shape: QPainterPath, colour: str, scale: float) -> None:
    """The lines x + y = c are fixed to the widget, so they stand still while the shape moves."""
    box = shape.boundingRect()
    top = box.top()
    bottom = box.bottom()
    step = round(HATCH_STEP * scale)
    constants = range(int(box.left() + top) // step * step, int(box.right() + bottom) + step, step)
    painter.save()
    painter.setClipPath(shape, Qt.ClipOperation.IntersectClip)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(pen(colour, 1, alpha=0.35))
    painter.drawLines([QLineF(c - top, top, c - bottom, bottom) for c in constants])
    painter.restore()


def paint_cross_hatching(painter: QPainter, outline: QPolygonF, colour: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(translucent(colour, 0.16))
    painter.drawPolygon(outline)
    painter.setBrush(QBrush(translucent(colour, 0.55), Qt.BrushStyle.DiagCrossPattern))
    painter.drawPolygon(outline)


# Markers, ellipses and arrows


def _paint_markers(painter: QPainter, markers: Markers, viewport: Viewport, ratio: float) -> None:
    if not len(markers.places):
        return
    painter.setOpacity(markers.alpha)
    if markers.which is None:
        stamp(painter, sprite(*markers.styles[0], ratio), _pixels(markers.places, viewport))
    else:
        pixels = viewport.to_pixels(markers.places)
        shown = slice(None) if _within_reach(pixels) else viewport.shows(pixels, margin=12)
        _sprite_sheet(markers.styles, ratio).stamp(painter, markers.which[shown], pixels[shown])
    painter.setOpacity(1)


@lru_cache(maxsize=256)
def _sprite_sheet(styles: tuple[MarkerStyle, ...], ratio: float) -> SpriteSheet:
    return SpriteSheet([sprite(*style, ratio) for style in styles])


def _paint_ellipses(painter: QPainter, ellipses: Ellipses, viewport: Viewport) -> None:
    if ellipses.rough and not any(stroke.dashes for stroke in ellipses.strokes):
        outlines = viewport.to_pixels(ellipses.outlines())
        if _within_reach(outlines):
            for corners, stroke in zip(outlines, ellipses.strokes, strict=True):
                painter.setPen(pen(*stroke))
                draw_segments(painter, corners[:-1], corners[1:])
            return
    circle = QPainterPath()
    circle.addEllipse(QPointF(), 1, 1)
    axes = (ellipses.axes / viewport.pixel).reshape(-1, 4)
    transforms = np.hstack([axes, viewport.to_pixels(ellipses.centres)])
    for transform, stroke in zip(transforms.tolist(), ellipses.strokes, strict=True):
        if max(map(abs, transform)) < FAR:  # Qt would draw a larger or further one wrongly
            painter.strokePath(QTransform(*transform).map(circle), pen(*stroke))


def paint_arrow(painter: QPainter, tail: Floats, tip: Floats, colour: str, width: float, head: float) -> None:
    """In pixels. `head` is the length of the arrowhead."""
    along = (tip - tail) / max(np.hypot(*(tip - tail)), 1e-9) * head
    across = 0.45 * np.array([-along[1], along[0]])
    neck = tip - along
    painter.setPen(pen(colour, width))
    painter.drawPolyline(polygon(np.array([tail, neck])))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawPolygon(polygon(np.array([tip, neck + across, neck - across])))


# Text


def _paint_text(painter: QPainter, text: Text, viewport: Viewport, style: Style) -> None:
    pixel = viewport.to_pixels(text.place).clip(-FAR, FAR)
    if text.role == "name":
        paint_name(painter, text.text, pixel, style.paper, style.text_scale)
    elif text.role == "vector":
        _paint_vector_symbol(painter, text.text, QPointF(*pixel), style)
    else:
        painter.setPen(QColor(style.paper.ink))
        painter.drawText(QRectF(pixel[0], pixel[1], 0, 0), LEFT if text.role == "title" else CENTRED, text.text)


def paint_name(painter: QPainter, name: str, pixel: Floats, paper: Paper, scale: float) -> None:
    box = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(name) + 6, round(13 * scale))
    box.moveCenter(QPointF(*pixel))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(translucent(paper.background, 0.75))
    painter.drawRoundedRect(box, 3, 3)
    painter.setPen(QColor(paper.ink))
    painter.drawText(box, CENTRED, name)


def _paint_vector_symbol(painter: QPainter, symbol: str, centre: QPointF, style: Style) -> None:
    font = painter.font()
    font.setBold(True)
    font.setItalic(True)
    radius = round(9 * style.text_scale)
    painter.save()
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(translucent(style.paper.background, 0.8))
    painter.drawEllipse(centre, radius, radius)
    painter.setFont(font)
    painter.setPen(QColor(style.paper.ink))
    painter.drawText(QRectF(centre.x() - 20, centre.y() - 21, 40, 40), Qt.AlignmentFlag.AlignCenter, symbol)
    painter.restore()


@lru_cache(maxsize=512)
def _tag_image(text: str, edge: str, style: Style, ratio: float) -> QImage:
    font = QApplication.font()
    font.setPixelSize(round(11 * style.text_scale))
    half_width = QFontMetrics(font).horizontalAdvance(text) // 2 + round(6 * style.text_scale)
    half_height = round(8 * style.text_scale)
    image = blank_image(QSizeF(2 * half_width, 2 * half_height), ratio)
    box = QRectF(0.6, 0.6, 2 * half_width - 1.2, 2 * half_height - 1.2)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(edge, 1.2))
        painter.setBrush(translucent(style.paper.background, 0.9))
        painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
        painter.setFont(font)
        painter.setPen(QColor(style.paper.ink))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
    return image

"""Each class's means, ellipses and weights; with one feature, its curves."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter, QPainterPath, QTransform
from PySide6.QtWidgets import QApplication

from core.arrays import Floats
from core.plane.build import MANY_CLASSES
from core.plane.gaussians import Ellipse, rough_outlines
from core.plane.marks import weight_tags
from core.plane.one_feature import curves_in

from ..theme import Theme
from ..widgets.batches import SpriteSheet, draw_segments, stamp
from ..widgets.sprites import pen, sprite
from .frame import FAR, Frame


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

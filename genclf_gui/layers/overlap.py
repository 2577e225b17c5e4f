"""For a problem: the error under its curves, its thresholds, and the posteriors in its cells."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPolygonF

from core.language import _
from core.plane.marks import cell_labels
from core.plane.one_feature import overlap_in

from ..widgets.sprites import pen
from .frame import FAR, Frame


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

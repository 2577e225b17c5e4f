"""The colour bar, the legend, and the hint on an empty canvas."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF

from core.data.columns import ClassLabel
from core.language import _
from core.plane.fading import fading_title
from core.plane.frame import Frame
from core.plane.layers import ring_style
from core.plane.maps import ColourBar
from core.plane.rings import rings_of, rings_title

from ..painting.marks import CENTRED, LEFT, paint_cross_hatching, paint_hatching
from ..painting.sprites import pen, sprite, stamp, translucent
from ..theme import Theme

BAR_ROOM = 78  # pixels to the right of the plot, kept even when there is no bar, so that nothing shifts


def paint_key(painter: QPainter, bar: ColourBar, classes: Sequence[ClassLabel], plot: QRectF, theme: Theme) -> None:
    """Beside the plot: the colour bar, under a list of the classes if the hue stands for one."""
    if not bar.keyed:
        _paint_colour_bar(painter, bar, plot, theme)
        return
    painter.save()
    font = painter.font()
    font.setPixelSize(theme.px(11))
    painter.setFont(font)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    line = min(theme.px(18), max(theme.px(13), 0.7 * plot.height() / len(classes)))
    shown = classes if line * len(classes) <= plot.height() else classes[: int(plot.height() / line) - 1]
    left = plot.right() + 6
    room = theme.px(BAR_ROOM - 18)
    for at, label in enumerate(shown):
        swatch = QRectF(left, plot.top() + at * line, theme.px(15), line - 1)
        painter.fillRect(swatch, translucent(label.colour, theme.paper.depth))
        ratio = painter.device().devicePixelRatioF()
        marker = sprite(label.marker, 3.2 * theme.scale, theme.bright(label.colour), theme.paper.background, 0.6, ratio)
        stamp(painter, marker, np.array([swatch.center().toTuple()]))
        painter.setPen(QColor(theme.ink))
        name = painter.fontMetrics().elidedText(label.name, Qt.TextElideMode.ElideRight, room)
        painter.drawText(QRectF(swatch.right() + 3, swatch.top(), room, line), LEFT, name)
    below = plot.adjusted(0, len(shown) * line + 18, 0, 0)
    if len(shown) < len(classes):
        painter.drawText(QRectF(left, below.top() - 18, room, line), LEFT, f"+{len(classes) - len(shown)}")
    elif below.height() > theme.px(100):
        _paint_colour_bar(painter, bar, below, theme)
    painter.restore()


def _paint_colour_bar(painter: QPainter, bar: ColourBar, plot: QRectF, theme: Theme) -> None:
    cells = np.ascontiguousarray(bar.colours[::-1])
    metrics = painter.fontMetrics()
    area = QRectF(plot.right() + 9, plot.top(), theme.px(12), plot.height())
    painter.drawImage(area, QImage(cells.data, 1, len(cells), 4, QImage.Format.Format_RGB32))
    painter.setPen(QColor(theme.edge))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(area)
    painter.setPen(QColor(theme.muted))
    for fraction, text in bar.ticks:
        y = area.bottom() - fraction * area.height()
        painter.drawLine(QLineF(area.right(), y, area.right() + 3, y))
        painter.drawText(QRectF(area.right() + 5, y - 20, 100, 40), Qt.AlignmentFlag.AlignVCenter, text)
    painter.save()
    crowded = any(abs(fraction - 0.5) < 0.1 and len(text) > 4 for fraction, text in bar.ticks)
    title_middle = area.top() + area.height() * (0.75 if crowded else 0.5)  # clear of a long tick in the middle
    painter.translate(plot.right() + theme.px(BAR_ROOM) - metrics.height(), title_middle)
    painter.rotate(-90)
    title = metrics.elidedText(bar.title, Qt.TextElideMode.ElideMiddle, round(area.height()))
    painter.drawText(QRectF(-area.height() / 2, 0, area.height(), metrics.height()), CENTRED, title)
    painter.restore()


def paint_legend(painter: QPainter, frame: Frame, theme: Theme) -> None:
    """Only the marks that need explaining: in the bottom left corner, or the top right if points line the bottom."""
    if frame.scene.shows_error_area:
        _paint_error_key(painter, frame, theme)
    entries = _legend_entries(frame, theme)
    if not entries:
        return
    metrics = painter.fontMetrics()
    line = metrics.height() + 2
    room = round(frame.viewport.width) - 70
    sizes = [metrics.boundingRect(0, 0, room, 0, Qt.TextFlag.TextWordWrap, name).size() for name, _key in entries]
    width = max(size.width() for size in sizes)
    heights = [size.height() + 2 for size in sizes]
    box = QRectF(8, frame.viewport.height - sum(heights) - 16, width + 54, sum(heights) + 8)
    painter.save()
    if frame.scene.plane.line:
        painter.translate(frame.viewport.width - 8 - box.right(), 8 - box.top())
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(translucent(theme.paper.background, 0.88))
    painter.drawRoundedRect(box, 5, 5)
    for at, (name, key) in enumerate(entries):
        y = box.top() + 4 + sum(heights[:at])
        if key is None:
            swatch = QPainterPath()
            swatch.addRect(QRectF(16, y + 2, 30, line - 4))
            paint_hatching(painter, swatch, theme.ink, theme.scale)
            painter.strokePath(swatch, pen(theme.muted, 1))
        elif isinstance(key, QPen):
            painter.setPen(key)
            painter.drawLine(QLineF(16, y + line / 2, 46, y + line / 2))
        else:
            stamp(painter, key, np.array([[31, y + line / 2]]))
        painter.setPen(QColor(theme.ink))
        painter.drawText(QRectF(54, y + 1, room, heights[at]), Qt.TextFlag.TextWordWrap, name)
    painter.restore()


def _legend_entries(frame: Frame, theme: Theme) -> list[tuple[str, QPen | QImage | None]]:
    """Each name with its key: a line, a marker, or None for the hatching."""
    scene = frame.scene
    entries: list[tuple[str, QPen | QImage | None]] = []
    if scene.analysis.model and scene.overlays:
        entries.append((scene.analysis.model.name, pen(theme.ink, 2.2)))
        for overlay in scene.overlays:
            entries.append((_(overlay.name), pen(theme.bright(overlay.colour), 2.2, overlay.dashes)))
    if frame.fan:
        entries.append((frame.fan.key, pen(theme.ink, 1, alpha=0.5)))
    if frame.shows_rings and (rings_of(scene).only_the_worst or scene.view.held_out):
        entries.append((rings_title(scene), sprite(*ring_style(frame), frame.ratio)))
    if scene.sample_markers:
        entries.append((_("Made up by the model"), _sample_key(frame, theme)))
    if scene.left_out_markers:
        hollow = sprite("circle", 4.4 * theme.scale, None, theme.muted, 1.4, frame.ratio)
        entries.append((_("Left out of the fit"), hollow))
    if scene.fades:
        blank = sprite("square", 7 * theme.scale, theme.paper.background, theme.muted, 1, frame.ratio)
        entries.append((fading_title(), blank))
    if scene.shows_declined_band:
        entries.append((_("Declined"), None))
    return entries


def _sample_key(frame: Frame, theme: Theme) -> QImage:
    key = sprite("circle", 4.4 * theme.scale, None, theme.ink, 1.1, frame.ratio).copy()
    size = key.deviceIndependentSize()
    with QPainter(key) as painter:
        dot = sprite("circle", 0.9 * theme.scale, theme.ink, theme.ink, 0.1, frame.ratio)
        stamp(painter, dot, np.array([[size.width() / 2, size.height() / 2]]))
    return key


def _paint_error_key(painter: QPainter, frame: Frame, theme: Theme) -> None:
    height = theme.px(12)
    top = frame.viewport.height - theme.px(20)
    paint_cross_hatching(painter, QPolygonF(QRectF(10, top, 2 * height, height)), theme.ink)
    painter.setPen(QColor(theme.ink))
    painter.drawText(QRectF(16 + 2 * height, top, 1, height), LEFT, _("Error"))


def paint_empty_hint(painter: QPainter, frame: Frame, theme: Theme) -> None:
    names = frame.scene.analysis.document.dataset.class_names
    view = frame.scene.view
    if view.no_class:
        text = _("Click to add points without a class.\nRight-click for class {second}.")
    else:
        text = _("Click to add points to class {first}.\nRight-click for class {second}.")
    second = names[view.label_to_add(len(names), secondary=True)]
    font = painter.font()
    font.setPixelSize(theme.px(17))
    painter.save()
    painter.setFont(font)
    painter.setPen(QColor(theme.muted))
    area = QRectF(10, 0, frame.viewport.width - 20, frame.viewport.height)
    flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
    painter.drawText(area, flags, text.format(first=names[view.selected], second=second))
    painter.restore()

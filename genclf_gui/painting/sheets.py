"""Lays a sheet of pictures out in a rectangle, with tiles as large as it allows, and paints it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter

from core.arrays import Floats
from core.data.columns import ClassLabel
from core.pictures.sheet import NO_VALUE, Heading, Scale, Sheet, Tile, TileRow

from ..theme import Theme
from .sprites import pen, sprite, stamp, translucent

# In pixels, at the normal size of text
GAP = 3  # between tiles
WIDE_GAP = 8  # between tiles with captions, and between rows that take several lines
APART = 18  # between groups of columns
FRAME = 5  # from the made-up tiles to the line around them
MARKER = 15  # the room for a class's marker
LONGEST_TITLE = 90
SMALLEST = 26  # a tile's longer side; rather than go below it, the sheet scrolls
SMALLEST_CAPTIONED = 52
LARGEST = 320

FEWEST_SAMPLES = 6  # in a row; those beyond give way if the rest can then be larger
WORTH_FOLDING = 1.2  # how much larger the tiles must become for a row with a title to take another line
NEARLY = 0.9  # of the room, which a whole multiple of the picture's size must fill to be preferred
SHADES = 511  # of a scale; an odd number, so that its middle is one of them
MIDDLE = Qt.AlignmentFlag.AlignVCenter


class Place(NamedTuple):
    tile: Tile
    box: QRect
    row: TileRow


class SheetLayout:
    """Where everything goes. A row is folded into several lines if that makes the tiles larger."""

    def __init__(self, sheet: Sheet, room: QSize, metrics: QFontMetrics, theme: Theme, ratio: float) -> None:
        self.sheet = sheet
        self.room = room
        self.ratio = ratio
        self._theme = theme
        self._metrics = metrics
        tiles = sheet.tiles
        self._shape = tiles[0].values.shape
        self._has_titles = any(row.title for row in sheet.rows)
        self._rows = sheet.rows
        if not (self._has_titles or sheet.headings):  # its rows mean nothing, so any number of columns will do
            self._rows = (TileRow(tuple(tiles)),)
        self._groups = sheet.headings or (Heading("", max(len(row.tiles) for row in self._rows)),)

        self._caption_height = metrics.height() * max(len(tile.caption.splitlines()) for tile in tiles)
        if self._caption_height:
            self._caption_height += theme.px(3)
        self._gap = theme.px(WIDE_GAP if self._caption_height else GAP)
        self._title_width = 0
        if self._has_titles:
            longest = max(metrics.horizontalAdvance(row.title) for row in sheet.rows)
            self._title_width = min(longest + 1, theme.px(LONGEST_TITLE)) + theme.px(MARKER + 2 * FRAME)
        self.heading_height = metrics.height() + theme.px(FRAME) if sheet.headings else 0

        lines, zoom = self._best_fold()
        if tiles[0].made_up:
            self._drop_samples(lines)
            lines, zoom = self._best_fold()
        self._place(lines, self._tile_size(zoom))

    # The size of the tiles

    def _columns(self, lines: int) -> list[int]:
        """In each group, when a row takes so many lines."""
        return [math.ceil(group.count / lines) for group in self._groups]

    def _row_gap(self, lines: int) -> int:
        return self._theme.px(WIDE_GAP) if lines > 1 else 0

    def _zoom_across(self, lines: int) -> float:
        """The screen's pixels for each of a picture's, if the tiles fill the width."""
        columns = sum(self._columns(lines))
        apart = sum(group.apart for group in self._groups) * self._theme.px(APART)
        spare = self.room.width() - self._title_width - apart - (columns - 1) * self._gap
        return spare / columns / self._shape[1]

    def _zoom_down(self, lines: int) -> float:
        count = lines * len(self._rows)
        between = count * (self._caption_height + self._gap) + (len(self._rows) - 1) * self._row_gap(lines)
        spare = self.room.height() - self.heading_height - 2 * self._theme.px(FRAME) - between
        return spare / count / self._shape[0]

    def _best_fold(self) -> tuple[int, float]:
        """The lines that a row takes, and the zoom."""
        folds = range(1, max(group.count for group in self._groups) + 1)
        largest = self._theme.px(LARGEST) / max(self._shape)
        zooms = {lines: min(self._zoom_across(lines), self._zoom_down(lines), largest) for lines in folds}
        best = 1
        for lines, zoom in zooms.items():
            if zoom > zooms[best] * (WORTH_FOLDING if self._has_titles else 1):
                best = lines
        smallest = self._theme.px(SMALLEST_CAPTIONED if self._caption_height else SMALLEST) / max(self._shape)
        if zooms[best] >= smallest:
            return best, zooms[best]
        # They cannot all be in sight, so they fill the width and scroll.
        lines = next((lines for lines in folds if self._zoom_across(lines) >= smallest), 1)
        return lines, min(self._zoom_across(lines), 2 * smallest)

    def _drop_samples(self, lines: int) -> None:
        """One sample is as good as another, so the last few go if they keep the tiles small or leave a line short."""
        samples, *others = self._groups
        count = samples.count
        while count > FEWEST_SAMPLES:
            is_too_narrow = lines == 1 and self._zoom_across(1) < NEARLY * self._zoom_down(1)
            if count % lines == 0 and not is_too_narrow:
                break
            count -= 1
            self._groups = (replace(samples, count=count), *others)
        self._rows = tuple(replace(row, tiles=row.tiles[:count] + row.tiles[samples.count :]) for row in self._rows)

    def _tile_size(self, zoom: float) -> QSize:
        whole = math.floor(zoom * self.ratio) / self.ratio
        if whole >= NEARLY * zoom:
            zoom = whole
        height, width = self._shape
        return QSize(max(int(zoom * width), 1), max(int(zoom * height), 1))

    # The places

    def _place(self, lines: int, size: QSize) -> None:
        columns = self._columns(lines)
        step = QSize(size.width() + self._gap, size.height() + self._caption_height + self._gap)
        row_height = lines * step.height() + self._row_gap(lines)
        height = len(self._rows) * row_height - self._row_gap(lines) - self._gap
        frame = self._theme.px(FRAME)
        self.height = self.heading_height + height + 2 * frame + 2
        top = max(self.room.height() - self.height, 0) // 2 + self.heading_height + frame + 1

        self._blocks: list[QRect] = []  # around each group's tiles
        right = self._title_width
        for group, count in zip(self._groups, columns, strict=True):
            right += group.apart * self._theme.px(APART)
            self._blocks.append(QRect(right, top, count * step.width() - self._gap, height))
            right += count * step.width()
        left = (self.room.width() - right + self._gap) // 2
        self._blocks = [block.translated(left, 0) for block in self._blocks]

        offsets = []  # of each column of the sheet, in the first row
        for group, count, block in zip(self._groups, columns, self._blocks, strict=True):
            for at in range(group.count):
                line, column = divmod(at, count)
                offsets.append(block.topLeft() + QPoint(column * step.width(), line * step.height()))
        self.places: list[Place] = []
        self._titles: list[QRect] = []
        title_height = lines * step.height() - self._gap - self._caption_height
        for at, row in enumerate(self._rows):
            self._titles.append(QRect(left, top + at * row_height, self._title_width - 2 * frame, title_height))
            for tile, offset in zip(row.tiles, offsets, strict=False):
                self.places.append(Place(tile, QRect(offset + QPoint(0, at * row_height), size), row))

    # Painting

    def paint_headings(self, painter: QPainter) -> None:
        painter.save()
        font = painter.font()
        font.setBold(True)
        painter.setFont(font)
        for group, block in zip(self.sheet.headings, self._blocks, strict=False):
            bottom = block.top() - self._theme.px(FRAME) - 2
            overhang = self._theme.px(APART) // 2 if group.apart else self._gap // 2
            box = QRect(block.left(), bottom - self.heading_height, block.width(), self.heading_height)
            box.adjust(-overhang, 0, overhang, 0)
            title = painter.fontMetrics().elidedText(group.title, Qt.TextElideMode.ElideRight, box.width())
            painter.setPen(QColor(self._theme.accent if self._is_made_up(block) else self._theme.muted))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, title)
        painter.restore()

    def _is_made_up(self, block: QRect) -> bool:
        return any(place.tile.made_up for place in self.places if block.contains(place.box))

    def paint_tiles(self, painter: QPainter, classes: Sequence[ClassLabel], in_sight: QRect) -> None:
        for block in filter(self._is_made_up, self._blocks):
            self._paint_frame(painter, block)
        for row, box in zip(self._rows, self._titles, strict=True):
            if row.title and box.intersects(in_sight):
                self._paint_name(painter, box, row.title, None if row.label is None else classes[row.label])

        with_captions = in_sight.adjusted(0, -self._caption_height, 0, 0)
        places = [place for place in self.places if place.box.intersects(with_captions)]
        if not places:
            return
        pictures = _packed_colours(np.array([place.tile.values for place in places]), self.sheet.scale)
        for place, picture in zip(places, pictures, strict=True):
            if self.sheet.scale.diverging:  # its middle is white, as the paper may be
                painter.fillRect(place.box.adjusted(-1, -1, 1, 1), QColor(self._theme.rule))
            painter.drawImage(place.box, _enlarged(picture, place.box.size() * self.ratio))
            self._paint_caption(painter, place, classes)

    def _paint_frame(self, painter: QPainter, block: QRect) -> None:
        """The dashed line that sets made-up pictures off from real ones."""
        margin = self._theme.px(FRAME) - 0.5
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(self._theme.accent, self._theme.stroke, (4.0, 3.0)))
        painter.setBrush(translucent(self._theme.accent, 0.1))
        painter.drawRoundedRect(QRectF(block).adjusted(-margin, -margin, margin, margin), margin, margin)
        painter.restore()

    def _paint_caption(self, painter: QPainter, place: Place, classes: Sequence[ClassLabel]) -> None:
        tile = place.tile
        for at, text in enumerate(tile.caption.splitlines()):
            width = self._metrics.horizontalAdvance(text) + 1
            room = place.box.width() + self._gap - 2
            label = None
            if at == 0 and tile.label is not None and place.row.label is None:
                label = classes[tile.label]
                width += self._theme.px(MARKER)
            box = QRect(0, 0, min(width, room), self._metrics.height())
            box.moveCenter(place.box.center())
            box.moveTop(place.box.bottom() + self._theme.px(3) + at * box.height())
            self._paint_name(painter, box, text, label, quiet=at > 0)

    def _paint_name(
        self, painter: QPainter, box: QRect, text: str, label: ClassLabel | None, quiet: bool = False
    ) -> None:
        theme = self._theme
        if label:
            colour = theme.bright(label.colour)
            marker = sprite(label.marker, 3.8 * theme.scale, colour, theme.paper.background, 0.6, self.ratio)
            stamp(painter, marker, np.array([[box.left() + theme.px(6), QRectF(box).center().y()]]))
            box = box.adjusted(theme.px(MARKER), 0, 0, 0)
        painter.setPen(QColor(theme.muted if quiet else theme.ink))
        shortened = self._metrics.elidedText(text, Qt.TextElideMode.ElideRight, box.width())
        painter.drawText(box, MIDDLE | Qt.TextFlag.TextDontClip, shortened)


def key_image(scale: Scale) -> QImage:
    """One pixel high, from the low end to the high one."""
    return _image(_packed_colours(np.linspace(scale.low, scale.high, SHADES)[None], scale)).copy()


def _packed_colours(values: Floats, scale: Scale) -> NDArray[np.uint32]:
    """0xFFRRGGBB for each value. Looking them up takes a fraction of the time of `Scale.colours`."""
    red, green, blue = np.vstack([scale.key(SHADES), NO_VALUE]).astype(np.uint32).T
    table = np.uint32(0xFF000000) | red << 16 | green << 8 | blue
    shades = (np.clip(values, scale.low, scale.high) - scale.low) / (scale.high - scale.low) * (SHADES - 1) + 0.5
    shades[np.isnan(shades)] = SHADES
    return np.take(table, shades.astype(np.intp))


def _image(colours: NDArray[np.uint32]) -> QImage:
    """It shares the array's memory."""
    height, width = colours.shape
    return QImage(colours.data, width, height, 4 * width, QImage.Format.Format_RGB32)


def _enlarged(colours: NDArray[np.uint32], size: QSize) -> QImage:
    """Each pixel becomes a sharp square. Going through a whole multiple of the size keeps the squares even."""
    image = _image(colours)
    multiple = image.scaled(image.size() * math.ceil(size.width() / image.width()))
    return multiple.scaled(size, Qt.AspectRatioMode.IgnoreAspectRatio, Qt.TransformationMode.SmoothTransformation)

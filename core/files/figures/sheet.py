"""A sheet of pictures as a figure. It is laid out in points from the top left, with its title, key and caption."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

from ...analysis.document import FigureStyle
from ...notices import Notice
from ...pictures.sheet import Scale, Sheet
from .decorations import INCH, LINE, PAPER, QUIET, SMALL, SMALLER, SMALLEST_TYPE, font_size, with_height
from .fonts import choose_fonts
from .lettering import shortened, width_of, wrapped

OTHER_LINES = 7  # about those of the title, the headings, the key and the caption
CAPTION_SHARE = 0.3  # of a row's height, at most
TITLE_SHARE = 0.8  # the same for the row's title
GAP = 0.06  # between tiles, as a share of their width
GROUP_GAP = 0.3  # more, before columns that are set apart
LEAST_DOTS = 200  # across a tile's image, so that a viewer that smooths images still shows square pixels


def draw_sheet(figure: Figure, sheet: Sheet, style: FigureStyle) -> None:
    """The figure grows taller if its rows would be too low for legible type."""
    width, height = figure.get_size_inches() * INCH
    if width > height:
        sheet = sheet.lying_down()
    needed = _least_row_height(sheet) * len(sheet.rows) + OTHER_LINES * LINE * _type_size(width, height)
    with_height(figure, Bbox.from_bounds(0, 0, width, height), needed)
    _draw(figure.add_axes((0, 0, 1, 1)), sheet, style)


def _least_row_height(sheet: Sheet) -> float:
    if any(tile.caption for tile in sheet.tiles):
        return LINE * SMALLEST_TYPE / CAPTION_SHARE
    return SMALLEST_TYPE / TITLE_SHARE if any(row.title for row in sheet.rows) else 0.0


def _type_size(width: float, height: float) -> float:
    return min(font_size(), width / 22, height / 20)


def draw_sheet_on(axes: Axes, sheet: Sheet, style: FigureStyle) -> list[Notice]:
    """On an axis of someone else's figure. Everything that it adds belongs to that axis."""
    _draw(axes, sheet, style)
    return choose_fonts(axes.findobj(Text))


def _draw(axes: Axes, sheet: Sheet, style: FigureStyle) -> None:
    box = axes.get_position(original=True).transformed(axes.figure.transSubfigure)
    width = box.width * 72 / axes.figure.dpi
    height = box.height * 72 / axes.figure.dpi
    axes.set(xlim=(0, width), ylim=(height, 0), aspect="equal")
    axes.set_axis_off()
    size = _type_size(width, height)
    margin = 0.7 * size
    room = width - 2 * margin

    title = _lines(sheet.title if style.title is None else style.title, room, 1.2 * size)
    _write(axes, margin, margin, "\n".join(title), 1.2 * size, va="top")
    top = margin + LINE * 1.2 * size * len(title)
    if sheet.why_empty:
        reason = "\n".join(_lines(sheet.why_empty.message, room, size))
        _write(axes, width / 2, height / 2, reason, size, ha="center")
        return

    small = SMALL * size
    caption = _lines(sheet.caption if style.caption is None else style.caption, room, small)
    caption_height = LINE * small * len(caption)
    key_height = 2.4 * small if style.legend else 0.5 * small
    free_height = max(height - margin - caption_height - key_height - top, height / 10)
    bottom = _draw_tiles(axes, sheet, style.grey, Rectangle((margin, top), room, free_height), size)
    if style.legend:
        _draw_key(axes, sheet.scale, style.grey, width, bottom + key_height / 2, small)
    _write(axes, margin, bottom + key_height, "\n".join(caption), small, va="top", color=QUIET)


def _draw_tiles(axes: Axes, sheet: Sheet, grey: bool, room: Rectangle, size: float) -> float:
    """As large as they fit, in the middle of the room. Returns where they end."""
    rows = len(sheet.rows)
    pixels_down, pixels_across = sheet.tiles[0].values.shape
    aspect = pixels_down / pixels_across
    starts = _column_starts(sheet)
    title_size = min(size, TITLE_SHARE * room.get_height() / rows)
    title_room = min(max(width_of(row.title, title_size) for row in sheet.rows), room.get_width() / 5)
    title_width = title_room + 0.5 * size if title_room else 0.0
    heading_height = LINE * size if sheet.headings else 0.0
    free_height = room.get_height() - heading_height
    caption_height = 0.0
    if any(tile.caption for tile in sheet.tiles):
        caption_height = min(LINE * SMALL * size, CAPTION_SHARE * free_height / rows)

    by_width = (room.get_width() - title_width) / (starts[-1] + 1)
    by_height = (free_height / rows - caption_height) / (aspect + GAP)
    side = min(by_width, by_height)
    step = side * (aspect + GAP) + caption_height
    left = room.get_x() + (room.get_width() + title_width - side * (starts[-1] + 1)) / 2
    top = room.get_y() + heading_height + (free_height - rows * step) / 2

    title_size = _size_to_fit([row.title for row in sheet.rows], title_room, min(title_size, TITLE_SHARE * step))
    caption_size = _size_to_fit([tile.caption for tile in sheet.tiles], side, caption_height / LINE)
    _draw_headings(axes, sheet, [left + side * start for start in starts], side, top, SMALL * size)
    for at, row in enumerate(sheet.rows):
        y = top + at * step
        title = _cut(row.title, title_room, title_size)
        _write(axes, left - 0.5 * size, y + side * aspect / 2, title, title_size, ha="right")
        for tile, start in zip(row.tiles, starts, strict=False):
            x = left + side * start
            colours = _enlarged(_colours(sheet.scale, tile.values, grey))
            _draw_image(axes, colours, Rectangle((x, y), side, side * aspect), framed=sheet.scale.diverging)
            caption = _cut(tile.caption, side, caption_size)
            _write(axes, x + side / 2, y + side * aspect + 0.2 * caption_size, caption, caption_size, "center", "top")
    return top + rows * step


def _column_starts(sheet: Sheet) -> list[float]:
    """Where each column begins, in widths of a tile."""
    gaps = np.zeros(sheet.column_count)
    column = 0
    for heading in sheet.headings:
        gaps[column:] += GROUP_GAP * heading.apart
        column += heading.count
    return [at * (1 + GAP) + gap for at, gap in enumerate(gaps.tolist())]


def _draw_headings(axes: Axes, sheet: Sheet, lefts: list[float], side: float, top: float, size: float) -> None:
    spans = []
    column = 0
    for heading in sheet.headings:
        spans.append((heading.title, lefts[column], lefts[column + heading.count - 1] + side))
        column += heading.count
    sizes = [_size_to_fit([title], right - left + GROUP_GAP * side, size) for title, left, right in spans]
    for title, left, right in spans:
        shown = _cut(title, right - left + GROUP_GAP * side, min(sizes)) if len(spans) > 1 else title
        _write(axes, (left + right) / 2, top - 0.45 * size, shown, min(sizes), "center", "baseline")


def _draw_key(axes: Axes, scale: Scale, grey: bool, width: float, middle: float, size: float) -> None:
    before = f"{scale.title}    {scale.low_text}"
    bar = min(10 * size, width / 5)
    size = _size_to_fit([before + scale.high_text], width - bar - 3 * size, size)
    left = (width - bar + width_of(before, size) - width_of(scale.high_text, size)) / 2
    colours = _colours(scale, np.linspace(scale.low, scale.high, 256)[None], grey)
    _draw_image(axes, colours, Rectangle((left, middle - 0.45 * size), bar, 0.9 * size), framed=True)
    _write(axes, left - 0.5 * size, middle, before, size, ha="right", color=QUIET)
    _write(axes, left + bar + 0.5 * size, middle, scale.high_text, size, color=QUIET)


def _colours(scale: Scale, values: NDArray[Any], grey: bool) -> NDArray[np.uint8]:
    """Without hues, a scale that is palest in the middle could be read two ways, so it runs from black to white."""
    if not grey:
        return scale.colours(values)
    return np.repeat(replace(scale, diverging=False).colours(values)[..., :1], 3, axis=-1)


def _enlarged(colours: NDArray[np.uint8]) -> NDArray[np.uint8]:
    times = math.ceil(LEAST_DOTS / max(colours.shape[:2]))
    return colours.repeat(times, axis=0).repeat(times, axis=1)


def _draw_image(axes: Axes, colours: NDArray[np.uint8], box: Rectangle, framed: bool) -> None:
    left, top, right, bottom = box.get_bbox().extents
    image = AxesImage(axes, interpolation="none", origin="upper", extent=(left, right, bottom, top))
    image.set_data(colours)
    axes.add_image(image)
    if framed:
        box.set(fill=False, edgecolor=PAPER.void, linewidth=0.4)
        axes.add_patch(box)


# Texts, which shrink and are then cut short, so that none runs into another


def _write(
    axes: Axes, x: float, y: float, text: str, size: float, ha: str = "left", va: str = "center", color: str = PAPER.ink
) -> None:
    if text:
        axes.text(x, y, text, size=size, ha=ha, va=va, color=color, parse_math=False)  # a user's $ is a dollar


def _lines(words: str, width: float, size: float) -> list[str]:
    return wrapped(words, width, size).splitlines()


def _size_to_fit(texts: list[str], width: float, size: float) -> float:
    widest = max(0.1, *(width_of(text, 1) for text in texts))
    smallest = min(size, max(SMALLER * size, SMALLEST_TYPE))
    return float(np.clip(width / widest, smallest, size))


def _cut(text: str, width: float, size: float) -> str:
    """A mistake's caption has a class on each side of its arrow, and keeps something of both."""
    whole = " ".join(text.splitlines())
    if width_of(whole, size) <= width + 1e-6:
        return whole
    names = whole.split(" → ", maxsplit=1)
    room = (width - width_of("→", size) * (len(names) - 1)) / len(names)
    return "→".join(shortened(name, room, size) for name in names)

"""What every figure has around its marks: its colours, title, caption and legend.

These are measured and placed first, and the plot gets the room between them. Lengths are in points.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, ScaledTranslation, Transform, blended_transform_factory

from ...analysis.document import FigureStyle
from ...language import N_
from ...notices import Refusal
from ...plane.colours import Paper
from .fonts import choose_fonts
from .lettering import width_of, wrapped
from .options import Page

PAPER = Paper()
QUIET = "#555b66"
INCH = 72
SCREEN_DPI = 110  # turns a mark's pixels into inches
GREYS = ("#1c1c1c", "#8c8c8c", "#555555", "#b0b0b0", "#383838", "#707070")

# As multiples of the font's size
LARGE = 1.2  # the type of a title
SMALL = 0.833  # of a caption or a legend
SMALLER = 0.694  # of a long legend
LINE = 1.35  # the height of a line
MARGIN = 0.35
LEAST_WIDTH = 12  # of a figure
LEAST_HEIGHT = 8  # of its plot, with the ticks
KEY = 1.6  # the length of a legend's key
AFTER_KEY = 0.5
BETWEEN_COLUMNS = 1.2

SMALLEST_TYPE = 6.0  # points
PLOT_SHARE = 0.7  # of the height that is asked for, the least that the plot gets
WIDE_PLOT_SHARE = 0.5  # the same in a wide figure, such as a slide, which should keep its shape
LEGEND_SHARE = 0.2  # of that height, beyond which a legend's type is smaller

Entries = Sequence[tuple[Any, str]]  # of a legend: each key with its name


def font_size() -> float:
    return float(matplotlib.rcParams["font.size"])


def type_scale() -> float:
    """What markers and lines are multiplied by, so that they keep in step with the font."""
    return font_size() / 9


def greys(count: int) -> list[str]:
    """Neighbours are far apart."""
    return [GREYS[at % len(GREYS)] for at in range(count)]


def moved(transform: Transform, figure: Any, right: float, up: float) -> Transform:
    """By so many points, whatever the dots per inch."""
    return transform + ScaledTranslation(right / INCH, up / INCH, figure.dpi_scale_trans)


def surround(figure: Figure, title: str, caption: str, entries: Entries, least_height: float = 0.0) -> Bbox:
    """Puts the title at the top, and the legend and the caption at the bottom. Returns the room between them.

    The figure grows taller if that room would be too low for a plot.
    """
    size = font_size()
    margin = MARGIN * size
    width, height = figure.get_size_inches() * INCH
    if width < LEAST_WIDTH * size:
        raise Refusal(
            "bad-setting", N_("The figure is too narrow for its type. Widen it, or choose a smaller font size.")
        )
    line_width = width - 2 * margin

    above = 0.0
    if title:
        place = moved(figure.transFigure, figure, 0, -margin)
        words = wrapped(title, line_width, LARGE * size)
        heading = figure.text(0.5, 1, words, size=LARGE * size, ha="center", va="top", transform=place)
        above = margin + _height_of(heading, figure)
    below = 0.0
    if caption:
        place = moved(figure.transFigure, figure, 0, margin)
        words = wrapped(caption, line_width, SMALL * size)
        style: dict[str, Any] = {"ha": "center", "va": "bottom", "multialignment": "left", "color": QUIET}
        below = margin + _height_of(figure.text(0.5, 0, words, size=SMALL * size, transform=place, **style), figure)
    if entries:
        legend_size = SMALL * size
        if legend_height(entries, line_width, legend_size) > LEGEND_SHARE * height:
            legend_size = min(legend_size, max(SMALLER * size, SMALLEST_TYPE))
        place = moved(figure.transFigure, figure, 0, below + margin)
        legend = add_legend(figure, entries, line_width, legend_size, "lower center", place)
        below += margin + _height_of(legend, figure)

    room = Bbox.from_bounds(0, below, width, height - above - below)
    share = WIDE_PLOT_SHARE if width >= 1.5 * height else PLOT_SHARE
    return with_height(figure, room, max(share * height, LEAST_HEIGHT * size, least_height))


def title_lines(title: str, inches: float) -> int:
    """In a figure of this width."""
    size = font_size()
    return len(wrapped(title, inches * INCH - 2 * MARGIN * size, LARGE * size).splitlines())


def with_height(figure: Figure, room: Bbox, height: float) -> Bbox:
    """Makes the figure taller, by whole tenths of an inch, until the room is this high. Returns the new room."""
    inches = max(0, math.ceil(10 * (height - room.height) / INCH - 1e-6)) / 10
    if inches:
        taller = Page(figure.get_figwidth(), figure.get_figheight() + inches, round(figure.dpi))  # or it is refused
        figure.set_figheight(taller.height)
    return Bbox.from_bounds(room.x0, room.y0, room.width, room.height + inches * INCH)


def _height_of(artist: Text | Legend, figure: Figure) -> float:
    choose_fonts(artist.findobj(Text))
    return artist.get_window_extent().height * INCH / figure.dpi


def name_axes(axes: Axes, style: FigureStyle) -> None:
    """With the style's own names, where it has any."""
    for axis, label in ((axes.xaxis, style.x_label), (axes.yaxis, style.y_label)):
        if label is not None:
            axis.set_label_text(label)


def add_key_axes(axes: Axes) -> Axes:
    """For a colour bar, to the right of the plot. It is as wide as the type is high, however wide the plot."""
    size = font_size()
    to_right_edge = ScaledTranslation(1, 0, axes.transAxes)  # type: ignore[arg-type]
    in_points = Affine2D().scale(1 / INCH) + axes.figure.dpi_scale_trans + to_right_edge
    return axes.inset_axes((0.8 * size, 0, size, 1), transform=blended_transform_factory(in_points, axes.transAxes))


# Legends


def add_legend(owner: Figure | Axes, entries: Entries, width: float, size: float, loc: Any, place: Transform) -> Legend:
    """In as many columns as fit the width. Its point `loc` lies at (0.5, 0) of `place`."""
    names, columns = _legend_grid(entries, width, size)
    legend = owner.legend(
        [key for key, _name in entries],
        ["-"] * len(entries),
        loc=loc,
        bbox_to_anchor=(0.5, 0),
        bbox_transform=place,
        ncols=columns,
        fontsize=size,
        frameon=False,
        borderpad=0,
        borderaxespad=0,
        labelspacing=0.35,
        handlelength=KEY,
        handletextpad=AFTER_KEY,
        columnspacing=BETWEEN_COLUMNS,
    )
    # The names are set afterwards, since matplotlib drops one that starts with an underscore.
    for label, name in zip(legend.get_texts(), names, strict=True):
        label.set(text=name, parse_math=False)
    return legend


def legend_height(entries: Entries, width: float, size: float) -> float:
    """Roughly, before it is made."""
    names, columns = _legend_grid(entries, width, size)
    lines = sum(name.count("\n") + 1 for name in names)
    return math.ceil(lines / columns) * 1.5 * size


def _legend_grid(entries: Entries, width: float, size: float) -> tuple[list[str], int]:
    """The names, wrapped if they must be, and the number of columns: the fewest that give the fewest rows."""
    key = (KEY + AFTER_KEY) * size
    names = [wrapped(name, width - key, size, most_lines=3) for _key, name in entries]
    widths = np.array([key + width_of(name, size) for name in names])
    for rows in range(1, len(names)):
        columns = np.array_split(widths, math.ceil(len(names) / rows))
        if sum(column.max() for column in columns) + BETWEEN_COLUMNS * size * (len(columns) - 1) <= width:
            return names, len(columns)
    return names, 1

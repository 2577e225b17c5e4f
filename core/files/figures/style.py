"""The markers, the colours and the legend that every figure shares."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke

from ...analysis.document import FigureStyle
from ...arrays import Floats
from ...content.plain import text_width
from ...plane.maps import Paper

PAPER = Paper()
QUIET = "#555b66"
SHAPES = {"circle": "o", "triangle": "^", "square": "s", "diamond": "D", "down": "v", "plus": "P", "star": "*"}
AREAS = {"circle": 1.0, "triangle": 1.25, "square": 0.85, "diamond": 0.75, "down": 1.25, "plus": 1.3, "star": 2.2}
SCREEN_DPI = 110  # lengths that the canvas gives in pixels
HATCH: dict[str, Any] = {"hatch": "///", "facecolor": "none", "edgecolor": "#a9aeb8"}
GREYS = ("#1c1c1c", "#8c8c8c", "#555555", "#b0b0b0", "#383838", "#707070")
CAPTION_LETTERS = 17  # in an inch, at the usual size
HALO: list[Any] = [withStroke(linewidth=2.5, foreground="white")]


def type_scale() -> float:
    """What markers and lines are multiplied by, so that they keep in step with the font."""
    return float(matplotlib.rcParams["font.size"]) / 9


def greys(count: int) -> list[str]:
    """Neighbours are far apart."""
    return [GREYS[at % len(GREYS)] for at in range(count)]


def draw_texts(axes: Axes, style: FigureStyle, title: str, caption: str) -> None:
    """The style's own texts, or else these."""
    axes.set_title(title if style.title is None else style.title, loc="left", wrap=True)
    for axis, label in ((axes.xaxis, style.x_label), (axes.yaxis, style.y_label)):
        if label is not None:
            axis.set_label_text(label)
    if words := caption if style.caption is None else style.caption:
        letters = (axes.figure.bbox.width / axes.figure.dpi - 1.1 * type_scale()) * CAPTION_LETTERS / type_scale()
        draw_caption(axes, "\n".join(wrapped(words, max(12, int(letters)))))


def wrapped(words: str, letters: int) -> list[str]:
    """A Chinese character is as wide as two letters."""
    narrowing = len(words) / max(text_width(words), 1)
    return [line for own in words.splitlines() for line in textwrap.wrap(own, max(1, int(letters * narrowing)))]


def draw_caption(axes: Axes, caption: str) -> None:
    below_label = axes.transAxes, axes.xaxis.label
    style: dict[str, Any] = {"va": "top", "size": "small", "color": QUIET}
    axes.annotate(caption, (0, 0), (0, -4), xycoords=below_label, textcoords="offset points", **style)


def draw_named_arrow(axes: Axes, name: str, tip: Floats, name_place: Floats) -> None:
    """From the origin."""
    style = {"arrowstyle": "-|>", "color": QUIET, "linewidth": 0.8, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", (tip[0], tip[1]), (0, 0), arrowprops=style, zorder=7).set_in_layout(False)
    x, y = name_place
    text = axes.text(x, y, name, size="small", ha="center", va="center", zorder=8, path_effects=HALO)
    text.set_in_layout(False)


def add_legend(figure: Figure, entries: Sequence[tuple[Any, str]]) -> None:
    """Below the axes, in as many columns as fit."""
    inches = sorted((0.45 + 0.06 * text_width(text)) * type_scale() for _key, text in entries)
    columns = max(1, int((np.cumsum(inches[::-1]) <= figure.get_size_inches()[0]).sum()))
    columns = math.ceil(len(entries) / math.ceil(len(entries) / columns))
    # Labels are set afterwards, since matplotlib drops one that starts with an underscore.
    legend = figure.legend(
        [key for key, _text in entries],
        ["-"] * len(entries),
        loc="outside lower center",
        ncols=columns,
        fontsize="small",
        handlelength=1.6,
        handletextpad=0.5,
        columnspacing=1.2,
    )
    for label, (_key, text) in zip(legend.get_texts(), entries, strict=True):
        label.set_text(text)

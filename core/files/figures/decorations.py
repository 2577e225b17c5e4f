"""What every figure has around its marks: its colours, title, caption and legend."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import matplotlib
import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend

from ...analysis.document import FigureStyle
from ...content.plain import text_width
from ...plane.colours import Paper

PAPER = Paper()
QUIET = "#555b66"
SCREEN_DPI = 110  # turns a mark's pixels into inches
GREYS = ("#1c1c1c", "#8c8c8c", "#555555", "#b0b0b0", "#383838", "#707070")
CAPTION_LETTERS = 17  # in an inch, at the usual size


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
    words = caption if style.caption is None else style.caption
    if words:
        inches = axes.figure.bbox.width / axes.figure.dpi - 1.1 * type_scale()
        letters = inches * CAPTION_LETTERS / type_scale()
        draw_caption(axes, "\n".join(wrap_lines(words, max(12, int(letters)))))


def wrap_lines(words: str, letters: int) -> list[str]:
    """A Chinese character is as wide as two letters."""
    narrowing = len(words) / max(text_width(words), 1)
    width = max(1, int(letters * narrowing))
    return [line for paragraph in words.splitlines() for line in textwrap.wrap(paragraph, width)]


def draw_caption(axes: Axes, caption: str) -> None:
    below_label = axes.transAxes, axes.xaxis.label
    style: dict[str, Any] = {"va": "top", "size": "small", "color": QUIET}
    axes.annotate(caption, (0, 0), (0, -4), xycoords=below_label, textcoords="offset points", **style)


def add_legend(figure: Figure, entries: Sequence[tuple[Any, str]]) -> None:
    """Below the axes, in as many columns as fit."""
    inches = sorted((0.45 + 0.06 * text_width(text)) * type_scale() for _key, text in entries)
    columns = max(1, int((np.cumsum(inches[::-1]) <= figure.get_size_inches()[0]).sum()))
    rows = math.ceil(len(entries) / columns)
    columns = math.ceil(len(entries) / rows)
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
    name_entries(legend, entries)


def name_entries(legend: Legend, entries: Sequence[tuple[Any, str]]) -> None:
    """The names are set after a legend is made, since matplotlib drops one that starts with an underscore."""
    for label, (_key, text) in zip(legend.get_texts(), entries, strict=True):
        label.set_text(text)

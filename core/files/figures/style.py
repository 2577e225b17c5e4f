"""The markers, the colours and the legend that every figure shares."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke

from ...arrays import Floats
from ...content.text import text_width
from ...plane.colours import Paper

PAPER = Paper()
QUIET = "#555b66"
SHAPES = {"circle": "o", "triangle": "^", "square": "s", "diamond": "D", "down": "v", "plus": "P", "star": "*"}
AREAS = {"circle": 1.0, "triangle": 1.25, "square": 0.85, "diamond": 0.75, "down": 1.25, "plus": 1.3, "star": 2.2}
SCREEN_DPI = 110  # lengths that the canvas gives in pixels
HALO: list[Any] = [withStroke(linewidth=2.5, foreground="white")]


def draw_named_arrow(axes: Axes, name: str, tip: Floats, name_place: Floats) -> None:
    """From the origin."""
    style = {"arrowstyle": "-|>", "color": QUIET, "linewidth": 0.8, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", (tip[0], tip[1]), (0, 0), arrowprops=style, zorder=7).set_in_layout(False)
    x, y = name_place
    text = axes.text(x, y, name, size="small", ha="center", va="center", zorder=8, path_effects=HALO)
    text.set_in_layout(False)


def add_legend(figure: Figure, entries: Sequence[tuple[Any, str]]) -> None:
    """Below the axes, in as many columns as fit."""
    inches = sorted(0.5 + 0.062 * text_width(text) for _key, text in entries)
    columns = max(1, int((np.cumsum(inches[::-1]) <= figure.get_size_inches()[0]).sum()))
    columns = math.ceil(len(entries) / math.ceil(len(entries) / columns))
    # Labels are set afterwards, since matplotlib drops one that starts with an underscore.
    legend = figure.legend(
        [key for key, _text in entries],
        ["-"] * len(entries),
        loc="outside lower center",
        ncols=columns,
        fontsize=8,
        handletextpad=0.5,
        columnspacing=1.2,
    )
    for label, (_key, text) in zip(legend.get_texts(), entries, strict=True):
        label.set_text(text)

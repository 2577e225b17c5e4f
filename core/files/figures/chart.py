"""A chart of `core.content.charts`, as a figure or on one axis of it."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...analysis.document import FigureStyle
from ...content.charts import KEY_TICKS, Chart, HeatMap, Series, heat_colours
from ...plane.arrows import name_places
from ...plane.marks import Arrow, Stroke, Text
from .decorations import (
    INCH,
    LINE,
    PAPER,
    QUIET,
    SCREEN_DPI,
    SMALL,
    add_key_axes,
    font_size,
    greys,
    moved,
    name_axes,
    surround,
    type_scale,
)
from .layout import lay_out
from .lettering import shortened
from .marks import AREAS, SHAPES, draw_arrow, draw_text

PLAIN = FigureStyle()
MOST_LINES = 70  # that a chart grows to
AXIS_LINES = 3  # of type, that an axis's ticks and name take


def draw_chart(figure: Figure, chart: Chart, style: FigureStyle = PLAIN) -> None:
    if style.grey:
        chart = _in_greys(chart)
    axes = figure.add_subplot()
    entries = draw_chart_on(axes, chart)
    name_axes(axes, style)
    title = chart.title if style.title is None else style.title
    room = surround(figure, title, style.caption or "", entries if style.legend else [], _least_height(chart))
    lay_out(figure, room)


def _least_height(chart: Chart) -> float:
    """In points: enough to name every bar and every panel, unless they are very many."""
    bars = len(chart.y.ticks) if any(series.bars for series in chart.series) else 0
    lines = AXIS_LINES + bars + 2 * len(chart.panels)
    return min(lines, MOST_LINES) * LINE * font_size()


def draw_chart_on(axes: Axes, chart: Chart) -> list[tuple[Any, str]]:
    """Returns the entries for a legend."""
    if chart.heat:
        _draw_heat_map(axes, chart.heat)
        return []
    _draw_panels(axes, chart)
    for guide in chart.guides:
        axes.plot(guide[:, 0], guide[:, 1], color="#9aa0ab", linewidth=0.8, linestyle="--")
    entries = [(_draw_series(axes, series), series.name) for series in chart.series]
    if chart.mark:
        axes.plot(*chart.mark.place, "o", color=PAPER.ink, markerfacecolor="none", markersize=9, clip_on=False)
    if chart.arrows:
        _draw_arrows(axes, chart)
    axes.set_xscale("log" if chart.x.log else "linear")
    axes.minorticks_off()
    for axis, scale in ((axes.xaxis, chart.x), (axes.yaxis, chart.y)):
        axis.set_label_text(scale.title)
        axis.set_ticks([value for value, _text in scale.ticks], [text for _value, text in scale.ticks])
    axes.set(xlim=(chart.x.low, chart.x.high), ylim=(chart.y.low, chart.y.high))
    return [entry for entry in entries if entry[1]]


def _draw_panels(axes: Axes, chart: Chart) -> None:
    """They are set into the axis, which keeps the titles and the ticks across. Each has its title above its data."""
    count = len(chart.panels)
    if not count:
        return
    height = max(axes.bbox.height * INCH / axes.figure.dpi, _least_height(chart) - AXIS_LINES * LINE * font_size())
    title_share = min(0.5, LINE * font_size() * count / height)
    width = 0.9 * axes.bbox.width * INCH / axes.figure.dpi
    for at, panel in enumerate(chart.panels):
        inset = axes.inset_axes((0, 1 - (at + 1) / count, 1, 1 / count))
        draw_chart_on(inset, panel)
        top = panel.y.low + (panel.y.high - panel.y.low) / (1 - title_share)
        inset.set(xlabel="", ylabel="", xticks=[], ylim=(panel.y.low, top))
        inset.tick_params(labelsize="x-small")
        corner = moved(inset.transAxes, axes.figure, 4, -2)
        title = shortened(panel.title, width, SMALL * font_size())
        inset.text(0, 1, title, transform=corner, va="top", size="small", in_layout=False)
        axes.yaxis.labelpad = 24 * type_scale() if panel.y.ticks else 4


def _draw_heat_map(axes: Axes, heat: HeatMap) -> None:
    """Every feature is named if there is room, and else every second, third and so on."""
    axes.imshow(heat_colours(heat.correlations))
    inches = min(axes.bbox.size) / axes.figure.dpi
    room = max(1, int(5 * inches / type_scale()))
    named = range(0, len(heat.names), math.ceil(len(heat.names) / room))
    names = [heat.names[j] for j in named]
    axes.set_xticks(named, names, size="small")
    axes.set_yticks(named, names, size="small")
    key = add_key_axes(axes)
    key.imshow(heat_colours(np.linspace(1, -1, 255)[:, None]), aspect="auto", extent=(0, 1, -1, 1))
    key.set_xticks([])
    key.set_yticks([value for value, _text in KEY_TICKS], [text for _value, text in KEY_TICKS])
    key.yaxis.tick_right()


def _in_greys(chart: Chart) -> Chart:
    """Greys are hard to tell apart, so the third and fourth of every four series are dashed as well."""
    series = []
    for at, (old, grey) in enumerate(zip(chart.series, greys(len(chart.series)), strict=True)):
        series.append(replace(old, colour=grey if old.colour else None, dashed=old.dashed or at % 4 > 1))
    return replace(chart, series=series, panels=[_in_greys(panel) for panel in chart.panels])


def _draw_arrows(axes: Axes, chart: Chart) -> None:
    inches = np.array(axes.figure.bbox.size) / axes.figure.dpi - 1  # about those of the axes
    pixels_per_unit = inches * SCREEN_DPI / [chart.x.high - chart.x.low, chart.y.low - chart.y.high]
    tips = np.array([(arrow.x, arrow.y) for arrow in chart.arrows])
    name_pixels = name_places(np.zeros(2), tips * pixels_per_unit, type_scale())
    for arrow, tip, name_pixel in zip(chart.arrows, tips, name_pixels, strict=True):
        draw_arrow(axes, Arrow(np.zeros(2), tip, Stroke(QUIET, 1.2), head=7))
        draw_text(axes, Text(name_pixel / pixels_per_unit, arrow.text, "name"))


def _draw_series(axes: Axes, series: Series) -> Any:
    """Returns its key for the legend."""
    x, y = series.points.T
    colour = series.colour or PAPER.ink
    if series.bars:
        return axes.barh(y, x, series.bars, color=colour)
    if series.errors is not None:
        axes.fill_between(x, y - series.errors, y + series.errors, color=colour, alpha=0.15, linewidth=0)
    if series.filled:
        shading = axes.fill_between(x, y, color=colour, alpha=0.3, linewidth=0)
    style: dict[str, Any] = {"color": colour, "linestyle": "none"}
    if series.line:
        style["linestyle"] = "--" if series.dashed else "-"
    if series.marker:
        size = 5 * AREAS[series.marker] ** 0.5 * type_scale()
        style["marker"] = SHAPES[series.marker]
        if series.centroid:
            style.update(markersize=2 * size, markeredgecolor=PAPER.ink, markeredgewidth=0.9)
        else:
            style.update(markersize=size, markeredgecolor="white", markeredgewidth=0.4)
    line = axes.plot(x, y, **style)[0]
    return shading if series.filled and not series.line else line

"""Draws a chart."""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...analysis.document import FigureStyle
from ...content.charts import Chart, Series
from ...plane.arrows import name_places
from ...plane.marks import Arrow, Stroke, Text
from .marks import AREAS, SHAPES, draw_arrow, draw_text
from .page import PAPER, QUIET, SCREEN_DPI, add_legend, draw_texts, greys, type_scale

PLAIN = FigureStyle()


def draw_chart(figure: Figure, chart: Chart, style: FigureStyle = PLAIN) -> None:
    if style.grey:
        shades = enumerate(zip(chart.series, greys(len(chart.series)), strict=True))
        series = [
            replace(one, colour=one.colour and grey, dashed=one.dashed or at % 4 > 1) for at, (one, grey) in shades
        ]
        chart = replace(chart, series=series)
    axes = figure.add_subplot()
    entries = draw_chart_on(axes, chart)
    draw_texts(axes, style, chart.title, "")
    if style.legend and entries:
        add_legend(figure, entries)


def draw_chart_on(axes: Axes, chart: Chart) -> list[tuple[Any, str]]:
    """Returns the entries for a legend."""
    for guide in chart.guides:
        axes.plot(guide[:, 0], guide[:, 1], color="#9aa0ab", linewidth=0.8, linestyle="--")
    entries = [(_draw_series(axes, series), series.name) for series in chart.series]
    if chart.mark:
        axes.plot(*chart.mark.place, "o", color=PAPER.ink, markerfacecolor="none", markersize=9, clip_on=False)
    if chart.arrows:
        scale = (
            (np.array(axes.figure.bbox.size) / axes.figure.dpi - 1)
            * SCREEN_DPI
            / [chart.x.high - chart.x.low, chart.y.low - chart.y.high]
        )
        tips = np.array([(arrow.x, arrow.y) for arrow in chart.arrows])
        for arrow, tip, place in zip(
            chart.arrows, tips, name_places(np.zeros(2), tips * scale, type_scale()), strict=True
        ):
            draw_arrow(axes, Arrow(np.zeros(2), tip, Stroke(QUIET, 1.2), head=7))
            draw_text(axes, Text(place / scale, arrow.text, "name"))
    axes.set_xscale("log" if chart.x.log else "linear")
    axes.minorticks_off()
    for axis, described in ((axes.xaxis, chart.x), (axes.yaxis, chart.y)):
        axis.set_label_text(described.title)
        axis.set_ticks([value for value, _text in described.ticks], [text for _value, text in described.ticks])
    axes.set(xlim=(chart.x.low, chart.x.high), ylim=(chart.y.low, chart.y.high))
    return [entry for entry in entries if entry[1]]


def _draw_series(axes: Axes, series: Series) -> Any:
    """Returns its key for the legend."""
    (x, y), colour = series.points.T, series.colour or PAPER.ink
    if series.bars:
        return axes.barh(y, x, series.bars, color=colour)
    if series.errors is not None:
        axes.fill_between(x, y - series.errors, y + series.errors, color=colour, alpha=0.15, linewidth=0)
    if series.filled:
        axes.fill_between(x, y, color=colour, alpha=0.3, linewidth=0)
    dashes = "none" if not series.line else "--" if series.dashed else "-"
    marker, area = (SHAPES[series.marker], AREAS[series.marker]) if series.marker else ("", 1)
    size = (10 if series.centroid else 5) * area**0.5 * type_scale()
    edge = {
        "markeredgecolor": PAPER.ink if series.centroid else "white",
        "markeredgewidth": 0.9 if series.centroid else 0.4,
    }
    return axes.plot(x, y, color=colour, linestyle=dashes, marker=marker, markersize=size, **edge)[0]  # type: ignore[arg-type]

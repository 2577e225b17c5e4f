"""Draws a chart."""

from matplotlib.figure import Figure

from ...content.charts import Chart
from .plot import PAPER, SHAPES, add_legend


def draw_chart(figure: Figure, chart: Chart) -> None:
    axes, entries = figure.add_subplot(), []
    for guide in chart.guides:
        axes.plot(guide[:, 0], guide[:, 1], color="#b9bdc6", linewidth=0.8, linestyle="--")
    for series in chart.series:
        (x, y), colour = series.points.T, series.colour or PAPER.ink
        if series.errors is not None:
            axes.fill_between(x, y - series.errors, y + series.errors, color=colour, alpha=0.15, linewidth=0)
        dashes = "none" if not series.line else "--" if series.dashed else "-"
        marker = SHAPES[series.marker] if series.marker else ""
        (key,) = axes.plot(x, y, color=colour, linestyle=dashes, marker=marker, markersize=5)
        entries += [(key, series.name)] * bool(series.name)
    axes.set_xscale("log" if chart.x.log else "linear")
    axes.minorticks_off()
    for axis, described in ((axes.xaxis, chart.x), (axes.yaxis, chart.y)):
        axis.set_label_text(described.title)
        axis.set_ticks([value for value, _text in described.ticks], [text for _value, text in described.ticks])
    axes.set(xlim=(chart.x.low, chart.x.high), ylim=(chart.y.low, chart.y.high))
    axes.set_title(chart.title, loc="left")
    if entries:
        add_legend(figure, entries)

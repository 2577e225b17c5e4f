"""The figure of a scene: alone, in the style that its view asks for, or on someone else's axis."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from ...analysis.analysis import shows_sheet
from ...content.charts import Chart
from ...language import join_sentences
from ...notices import Notice
from ...pictures.sheets import sheet_of
from ...plane.captions import no_map
from ...plane.colours import unpacked
from ...plane.fisher import FisherPlane
from ...plane.misleading import plane_warnings
from ...plane.projection import projection_chart
from ...plane.relief import REACH, Relief, relief_of, why_no_relief
from ...plane.resamples import fan_finding, shows_resamples
from ...plane.scene import Scene
from .chart import draw_chart, draw_chart_on
from .decorations import (
    INCH,
    LINE,
    PAPER,
    QUIET,
    SMALL,
    Entries,
    add_legend,
    font_size,
    legend_height,
    moved,
    name_axes,
    surround,
    title_lines,
)
from .fonts import choose_fonts
from .layout import PINNED, TICK_SHARE, fit_ticks_across, lay_out, shorten_ticks
from .lettering import width_of, wrapped
from .scene import draw_bar, draw_scene, fading_entry, in_figure_style, label_axes, legend_entries
from .sheet import draw_sheet

# About the room for ticks and a name, as multiples of the font's size
LEFT_AXIS = 4.4
BOTTOM_AXIS = 3.4
COLOUR_BAR = 5.4
BANDS_HEIGHT = 18  # the least for the densities and the posteriors of one feature, with their texts

MOST_LEVEL_NAMES = 6  # of categories, along someone else's axis


class Reel(NamedTuple):
    """What the frames of an animation share, so that nothing jumps."""

    legend_of: Scene
    title_lines: int
    places: Sequence[Bbox] = ()  # of the axes


def draw_plot(figure: Figure, scene: Scene, with_rows: bool = True, reel: Reel | None = None) -> None:
    """`with_rows` says whether a sheet of pictures may show real rows."""
    style = scene.view.figure
    if shows_sheet(scene.analysis, scene.view):
        draw_sheet(figure, sheet_of(scene.analysis, scene.view, with_rows), style)
        return
    if scene.chart and scene.view.picture != "surface":
        draw_chart(figure, replace(scene.chart, title=""), style)
        return

    title = style.title or ""
    if reel:
        title += "\n " * (reel.title_lines - title_lines(title, figure.get_figwidth()))
    caption = figure_caption(scene) if style.caption is None else style.caption
    entries = _legend(in_figure_style(reel.legend_of if reel else scene)) if style.legend else []
    room = surround(figure, title, caption, entries, BANDS_HEIGHT * font_size() if scene.plane.line else 0.0)

    scene = in_figure_style(scene)
    if relief := relief_of(scene, scene.bounds(), PAPER):
        _draw_relief(figure.add_subplot(), relief, scene)
    else:
        _draw_plane(figure, scene, room)
    lay_out(figure, room, reel.places if reel else ())


def _legend(scene: Scene) -> Entries:
    entries = legend_entries(scene)
    if scene.view.picture != "surface" or why_no_relief(scene):
        return entries
    classes = entries[: len(scene.analysis.members)]
    return [*classes, fading_entry()] if scene.fades else classes


def _draw_plane(figure: Figure, scene: Scene, room: Bbox) -> None:
    size = font_size()
    width = room.width - (LEFT_AXIS + COLOUR_BAR * _has_bar(scene)) * size
    height = room.height - BOTTOM_AXIS * size
    if chart := projection_chart(scene):
        if width > 1.5 * height:
            axes, beside = figure.subplots(1, 2)
            width = (width - LEFT_AXIS * size) / 2
        else:
            axes, beside = figure.subplots(2, 1, height_ratios=[2.4, 1])
            height = 0.7 * (height - (BOTTOM_AXIS + 2) * size)
        draw_chart_on(beside, chart)
        beside.set_title(chart.title, size="medium")
    else:
        axes = figure.add_subplot()
    bar = draw_scene(axes, scene, width / INCH, height / INCH, figure.dpi)
    label_axes(axes, scene)
    name_axes(axes, scene.view.figure)
    if bar:
        draw_bar(axes, bar, scene)


def _has_bar(scene: Scene) -> bool:
    return scene.surface is not None and scene.shows("map") and scene.view.map != "regions"


def figure_caption(scene: Scene) -> str:
    """Only what the picture would mislead without."""
    model = scene.analysis.model
    if model is None or scene.hides_answers:
        return ""
    sentences = [notice.message for notice in model.notices if notice.code == "by-hand"]
    if scene.em:
        sentences.append(scene.em.title)
    may_lack_a_map = isinstance(scene.plane.projection, FisherPlane) or model.principal
    if may_lack_a_map and scene.surface is None and not scene.chart:
        sentences.append(no_map(model))
    if scene.view.figure.caption is None and (scene.shows("map") or scene.shows("boundary")):
        sentences += [notice.message for notice in plane_warnings(scene)]
    if shows_resamples(scene):
        sentences.append(fan_finding(scene))
    return join_sentences(*sentences)


def _draw_relief(axes: Axes, relief: Relief, scene: Scene) -> None:
    for line in relief.lines:
        axes.plot(line[:, 0], line[:, 1], color=QUIET, linewidth=0.6, zorder=0)
    colours = unpacked(relief.colours)[:, :3] / 255
    axes.add_collection(
        PolyCollection(list(relief.facets), facecolors=colours, edgecolors=0.94 * colours, linewidths=0.25)
    )
    style = scene.view.figure
    for text, x, y in relief.ticks:
        axes.text(x, y, text, ha="center", va="center", size="small", color=QUIET, label=PINNED, in_layout=False)
    for (text, x, y), own in zip(relief.titles, (style.x_label, style.y_label, None), strict=True):
        axes.text(x, y, text if own is None else own, ha="center", va="center", in_layout=False)
    axes.set(
        xlim=(-REACH, REACH), ylim=(relief.bottom, relief.top), aspect="equal", xticks=[], yticks=[], frame_on=False
    )


# A plot on an axis of someone else's figure. Everything that it adds belongs to that axis.


def draw_on(axes: Axes, scene: Scene, title: str | None, legend: bool, colour_bar: bool) -> list[Notice]:
    earlier = set(axes.findobj(Text)) - {axes.title, axes.xaxis.label, axes.yaxis.label}
    bar_width = COLOUR_BAR * font_size() if colour_bar and _has_bar(scene) else 0.0
    # The names of many categories stand on end.
    categories = [name for _place, name in scene.plane.cells(0)]
    upright = len(categories) > MOST_LEVEL_NAMES
    tick_height = max(width_of(name, font_size()) for name in categories) if upright else font_size()

    with matplotlib.rc_context({"text.parse_math": False}):  # a user's $ is a dollar
        _write_below(axes, legend_entries(scene) if legend else [], figure_caption(scene), tick_height, bar_width)
        width, height = _inches(axes)
        bar = draw_scene(axes, scene, width, height, max(axes.figure.dpi, 200))  # fine enough to be saved for print
        label_axes(axes, scene)
        if upright:
            axes.tick_params("x", labelrotation=90)
        assert scene.analysis.model
        axes.set_title(scene.analysis.model.name if title is None else title, parse_math=False)
        if bar and colour_bar:
            draw_bar(axes, bar, scene)

    names = [axes.xaxis.label, axes.yaxis.label]
    for at, axis in enumerate((axes.xaxis, axes.yaxis)):
        if scene.plane.cells(at):
            names += axis.get_ticklabels()
    for label in names:  # these may have been made before, under the user's settings
        label.set_parse_math(False)
    return choose_fonts([text for text in axes.findobj(Text) if text not in earlier or text in names])


def draw_chart_with_legend(axes: Axes, chart: Chart, title: str | None, legend: bool) -> list[Notice]:
    entries = draw_chart_on(axes, chart)
    axes.set_title(chart.title if title is None else title, loc="left", parse_math=False)
    _write_below(axes, entries if legend else [], "", font_size(), 0.0)
    if chart.heat:
        width, height = _inches(axes)
        shorten_ticks(axes.yaxis, TICK_SHARE * width * INCH)
        fit_ticks_across(axes, TICK_SHARE * height * INCH)
    return choose_fonts(axes.findobj(Text))


def _write_below(axes: Axes, entries: Entries, caption: str, tick_height: float, bar_width: float) -> None:
    """Under the name of the axis, where they cover no data."""
    size = SMALL * font_size()
    width = max(_inches(axes)[0] * INCH - bar_width, 12 * size)
    under_name = tick_height + (BOTTOM_AXIS - 1) * font_size()
    height = 0.0
    if entries:
        add_legend(axes, entries, width, size, "upper center", moved(axes.transAxes, axes.figure, 0, -under_name))
        height += legend_height(entries, width, size)
    if caption:
        words = wrapped(caption, width, size)
        style: dict[str, Any] = {"va": "top", "size": size, "color": QUIET}
        axes.annotate(words, (0, 0), (0, -under_name - height - 2), "axes fraction", "offset points", **style)
        height += LINE * size * len(words.splitlines())
    _make_room(axes, right=bar_width / INCH, below=height / INCH)


def _inches(axes: Axes) -> tuple[float, float]:
    box = axes.get_position(original=True).transformed(axes.figure.transSubfigure)
    return box.width / axes.figure.dpi, box.height / axes.figure.dpi


def _make_room(axes: Axes, right: float, below: float) -> None:
    """Gives up so many inches of the axis's own cell in a grid, unless a layout engine will find the room."""
    cell = axes.get_subplotspec()
    figure = axes.figure.figure  # the whole figure, also for an axis in a subfigure
    if cell is None or figure.get_layout_engine() is not None or not (right or below):
        return
    box = cell.get_position(axes.figure)  # type: ignore[arg-type]
    across = min(right * figure.dpi / axes.figure.bbox.width, box.width / 3)
    up = min(below * figure.dpi / axes.figure.bbox.height, box.height / 3)
    axes.set_position((box.x0, box.y0 + up, box.width - across, box.height - up))
    axes.set_in_layout(True)  # `set_position` takes it out of a later tight_layout

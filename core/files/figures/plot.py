"""The figure of a scene: alone in the style that its view asks for, in a gallery, or on someone else's axis."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import matplotlib
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.text import Text

from ...analysis.analysis import Analysis
from ...analysis.evaluation.metrics import Metrics
from ...explanations.pages.evaluate import errors_line
from ...language import _, join_sentences
from ...notices import Notice
from ...pictures.sheets import sheet_of, shows_sheet
from ...plane.captions import no_map
from ...plane.colours import unpacked
from ...plane.fisher import FisherPlane
from ...plane.misleading import plane_warnings
from ...plane.projection import projection_chart
from ...plane.relief import REACH, Relief, relief_of
from ...plane.resamples import fan_finding, shows_resamples
from ...plane.scene import Scene
from .chart import draw_chart, draw_chart_on
from .decorations import (
    CAPTION_LETTERS,
    PAPER,
    QUIET,
    add_legend,
    draw_caption,
    draw_texts,
    greys,
    name_entries,
    type_scale,
    wrap_lines,
)
from .fonts import choose_fonts
from .scene import draw_bar, draw_scene, fading_entry, label_axes, legend_entries
from .sheet import draw_sheet

CAPTION_LINE = 0.18  # inches
BAR_WIDTH = 0.75  # inches, with its ticks and title


def draw_plot(figure: Figure, scene: Scene, legend_of: Scene | None = None, with_rows: bool = True) -> None:
    """`legend_of` is another scene whose legend to show, so that the frames of an animation can share one.

    `with_rows` says whether a sheet of pictures may show real rows.
    """
    style = scene.view.figure
    if shows_sheet(scene.analysis, scene.view):
        draw_sheet(figure, sheet_of(scene.analysis, scene.view, with_rows), style)
        return
    caption = figure_caption(scene)
    if scene.chart and scene.view.picture != "surface":
        draw_chart(figure, replace(scene.chart, title=""), style)
        return
    scene = _in_figure_style(scene)
    if relief := relief_of(scene, scene.bounds(), PAPER):
        axes = figure.add_subplot()
        _draw_relief(axes, relief, scene)
        draw_texts(axes, replace(style, x_label=None, y_label=None), "", caption)
        entries = legend_entries(scene)[: len(scene.analysis.members)]
        if scene.fades:
            entries.append(fading_entry())
    else:
        _draw_plane(figure, scene, caption)
        entries = legend_entries(_in_figure_style(legend_of) if legend_of else scene)
    if style.legend and entries:
        add_legend(figure, entries)


def _draw_plane(figure: Figure, scene: Scene, caption: str) -> None:
    width, height = figure.get_size_inches() - [1.5 * type_scale(), 1.0 * type_scale()]
    if chart := projection_chart(scene):
        if width > 1.5 * height:
            axes, beside = figure.subplots(1, 2)
            width /= 2
        else:
            axes, beside = figure.subplots(2, 1, height_ratios=[2.4, 1])
            height *= 0.6
        draw_chart_on(beside, chart)
        beside.set_title(chart.title, loc="left", size="medium")
    else:
        axes = figure.add_subplot()
    bar = draw_scene(axes, scene, width, height, figure.dpi)
    label_axes(axes, scene)
    draw_texts(axes, scene.view.figure, "", caption)
    if bar:
        draw_bar(axes, bar, scene)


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


def _in_figure_style(scene: Scene) -> Scene:
    """With the figure's own layers, and in greys if it asks for them."""
    style = scene.view.figure
    analysis = scene.analysis
    if style.hidden is not None:
        scene = replace(scene, view=replace(scene.view, hidden=style.hidden))
    if not style.grey:
        return scene
    model = analysis.model
    if model and model.probabilistic and len(model.classes) == 2 and scene.view.map == "posterior":
        # Without hues, a scale that is palest in the middle could be read two ways.
        scene = replace(scene, view=replace(scene.view, map="class", selected=analysis.members[model.pair[0]]))
    dataset = analysis.document.dataset
    classes = tuple(
        replace(c, colour=grey) for c, grey in zip(dataset.classes, greys(len(dataset.classes)), strict=True)
    )
    document = replace(analysis.document, dataset=replace(dataset, classes=classes))
    grey_analysis = Analysis(document, analysis.model, analysis.failure)
    grey_analysis.memo.update(analysis.memo)
    overlays = tuple(overlay._replace(colour="#555555") for overlay in scene.overlays)
    return replace(scene, analysis=grey_analysis, overlays=overlays)


def _draw_relief(axes: Axes, relief: Relief, scene: Scene) -> None:
    for line in relief.lines:
        axes.plot(line[:, 0], line[:, 1], color=QUIET, linewidth=0.6, zorder=0)
    colours = unpacked(relief.colours)[:, :3] / 255
    axes.add_collection(
        PolyCollection(list(relief.facets), facecolors=colours, edgecolors=0.94 * colours, linewidths=0.25)
    )
    style = scene.view.figure
    for text, x, y in relief.ticks:
        axes.text(x, y, text, ha="center", va="center", size="small", color=QUIET)
    for (text, x, y), own in zip(relief.titles, (style.x_label, style.y_label, None), strict=True):
        axes.text(x, y, text if own is None else own, ha="center", va="center")
    axes.set(
        xlim=(-REACH, REACH), ylim=(relief.bottom, relief.top), aspect="equal", xticks=[], yticks=[], frame_on=False
    )


def draw_gallery(figure: Figure, scenes: Sequence[tuple[str, Scene]]) -> None:
    width, height = figure.get_size_inches()

    def side_with(columns: int) -> float:
        return float(min(width / columns, height / math.ceil(len(scenes) / columns)))

    columns = max(range(1, len(scenes) + 1), key=side_with)
    rows = math.ceil(len(scenes) / columns)
    style = scenes[0][1].view.figure
    for at, (name, scene) in enumerate(scenes):
        axes = figure.add_subplot(rows, columns, at + 1)
        analysis = scene.analysis
        draw_scene(axes, _in_figure_style(scene), width / columns, height / rows - 0.5, figure.dpi, thumbnail=True)
        axes.set(xticks=[], yticks=[])
        facts = []
        if analysis.model and analysis.predictions:
            if analysis.model.parameter_count is not None:
                facts.append(_("{count} parameters").format(count=analysis.model.parameter_count))
            facts.append(errors_line(Metrics(analysis.predictions)))
        axes.set_title(_(name), size="medium")
        axes.set_xlabel("\n".join(facts), size="small", color=QUIET)
    if style.title:
        figure.suptitle(style.title)
    first = _in_figure_style(scenes[0][1])
    bare = replace(first.view, hidden=frozenset({"boundary", "errors", "means", "ellipses", "test"}))
    if style.legend and (entries := legend_entries(replace(first, view=bare))):
        add_legend(figure, entries)


# The plot of a scene on an axis of someone else's figure. Everything that it adds belongs to that axis.


def draw_on(axes: Axes, scene: Scene, title: str | None, legend: bool, colour_bar: bool) -> list[Notice]:
    letters = int(_inches(axes)[0] * CAPTION_LETTERS / type_scale())
    caption = wrap_lines(figure_caption(scene), max(20, letters))
    has_bar = colour_bar and scene.shows("map") and scene.view.map != "regions"
    _make_room(axes, right=BAR_WIDTH if has_bar else 0, below=CAPTION_LINE * len(caption))
    width, height = _inches(axes)
    earlier = set(axes.findobj(Text)) - {axes.title, axes.xaxis.label, axes.yaxis.label}

    with matplotlib.rc_context({"text.parse_math": False}):  # a user's $ is a dollar
        bar = draw_scene(axes, scene, width, height, max(axes.figure.dpi, 200))  # fine enough to be saved for print
        label_axes(axes, scene)
        assert scene.analysis.model
        axes.set_title(scene.analysis.model.name if title is None else title, parse_math=False)
        if caption:
            draw_caption(axes, "\n".join(caption))
        if bar and colour_bar:
            draw_bar(axes, bar, scene)
        if legend and (entries := legend_entries(scene)):
            keys = [key for key, _text in entries]
            name_entries(axes.legend(keys, ["-"] * len(keys), fontsize=7, framealpha=0.75, loc="best"), entries)

    names = [axes.xaxis.label, axes.yaxis.label]
    for at, axis in enumerate((axes.xaxis, axes.yaxis)):
        if scene.plane.cells(at):
            names += axis.get_ticklabels()
    for label in names:  # these may have been made before, under the user's settings
        label.set_parse_math(False)
    return choose_fonts([text for text in axes.findobj(Text) if text not in earlier or text in names])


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

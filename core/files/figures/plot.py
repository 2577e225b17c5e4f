"""The figure of a scene in the style that its view asks for, alone or in a gallery."""

from __future__ import annotations

import io
import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import matplotlib
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from PIL import Image

from ...analysis.analysis import Analysis
from ...analysis.evaluation.metrics import Metrics
from ...explanations.pages.evaluate import errors_line
from ...language import _
from ...notices import Notice
from ...plane.captions import no_map
from ...plane.colours import unpacked
from ...plane.fisher import FisherPlane
from ...plane.misleading import plane_warnings
from ...plane.projection import projection_chart
from ...plane.relief import REACH, Relief, relief_of
from ...plane.scene import Scene
from ...plane.sweeps import Sweep, frames
from ...progress import tracked
from .chart import draw_chart, draw_chart_on
from .options import Page
from .page import (
    CAPTION_LETTERS,
    PAPER,
    QUIET,
    add_legend,
    choose_fonts,
    draw_caption,
    draw_texts,
    greys,
    render,
    type_scale,
    wrapped,
)
from .scene import draw_bar, draw_scene, label_axes, legend_entries


def draw_plot(figure: Figure, scene: Scene, legend_of: Scene | None = None) -> None:
    caption, style = figure_caption(scene), scene.view.figure
    if scene.chart and scene.view.picture != "surface":
        draw_chart(figure, replace(scene.chart, title=""), style)
        return
    scene = _styled(scene)
    if relief := relief_of(scene, scene.bounds(), PAPER):
        axes = figure.add_subplot()
        _draw_relief(axes, relief, scene)
        draw_texts(axes, replace(style, x_label=None, y_label=None), "", caption)
        entries = legend_entries(scene)[: len(scene.analysis.members)]
    else:
        _draw_plane(figure, scene, caption)
        entries = legend_entries(_styled(legend_of) if legend_of else scene)
    if style.legend and entries:
        add_legend(figure, entries)


def _draw_plane(figure: Figure, scene: Scene, caption: str) -> None:
    width, height = figure.get_size_inches() - [1.5 * type_scale(), 1.0 * type_scale()]
    if chart := projection_chart(scene):
        axes, beside = figure.subplots(1, 2) if width > 1.5 * height else figure.subplots(2, 1, height_ratios=[2.4, 1])
        width, height = (width / 2, height) if width > 1.5 * height else (width, 0.6 * height)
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
    if (model := scene.analysis.model) is None or scene.hides_answers:
        return ""
    said = [notice.message for notice in model.notices if notice.code == "by-hand"]
    if scene.em:
        said.append(scene.em.title)
    if isinstance(scene.plane.projection, FisherPlane) and scene.surface is None and not scene.chart:
        said.append(no_map(model))
    if scene.view.figure.caption is None and (scene.shows("map") or scene.shows("boundary")):
        said += [notice.message for notice in plane_warnings(scene)]
    return " ".join(said)


def _styled(scene: Scene) -> Scene:
    """With the figure's own layers, and in greys if it asks for them."""
    style, analysis = scene.view.figure, scene.analysis
    if style.hidden is not None:
        scene = replace(scene, view=replace(scene.view, hidden=style.hidden))
    if not style.grey:
        return scene
    if (model := analysis.model) and model.probabilistic and len(model.classes) == 2 and scene.view.map == "posterior":
        # Without hues, a scale that is palest in the middle could be read two ways.
        scene = replace(scene, view=replace(scene.view, map="class", selected=analysis.members[model.pair[0]]))
    dataset = analysis.document.dataset
    classes = tuple(
        replace(c, colour=grey) for c, grey in zip(dataset.classes, greys(len(dataset.classes)), strict=True)
    )
    grey = Analysis(
        replace(analysis.document, dataset=replace(dataset, classes=classes)), analysis.model, analysis.failure
    )
    grey.memo.update(analysis.memo)
    return replace(scene, analysis=grey, overlays=tuple(one._replace(colour="#555555") for one in scene.overlays))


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
    columns = min(range(1, len(scenes) + 1), key=lambda n: -min(width / n, height / math.ceil(len(scenes) / n)))
    rows, style = math.ceil(len(scenes) / columns), scenes[0][1].view.figure
    for at, (name, scene) in enumerate(scenes):
        axes, analysis = figure.add_subplot(rows, columns, at + 1), scene.analysis
        draw_scene(axes, _styled(scene), width / columns, height / rows - 0.5, figure.dpi, thumbnail=True)
        axes.set(xticks=[], yticks=[])
        facts = []
        if analysis.model and analysis.predictions:
            facts = [
                _("{count} parameters").format(count=analysis.model.parameter_count),
                errors_line(Metrics(analysis.predictions)),
            ]
        axes.set_title(_(name), size="medium")
        axes.set_xlabel("\n".join(facts), size="small", color=QUIET)
    if style.title:
        figure.suptitle(style.title)
    first = _styled(scenes[0][1])
    bare = replace(first.view, hidden=frozenset({"boundary", "errors", "means", "ellipses", "test"}))
    if style.legend and (entries := legend_entries(replace(first, view=bare))):
        add_legend(figure, entries)


# The plot of a scene on an axis of someone else's figure. Everything that it adds belongs to that axis.

CAPTION_LINE = 0.18  # inches
BAR_WIDTH = 0.75  # inches, with its ticks and title


def draw_on(axes: Axes, scene: Scene, title: str | None, legend: bool, colour_bar: bool) -> list[Notice]:
    caption = wrapped(figure_caption(scene), max(20, int(_inches(axes)[0] * CAPTION_LETTERS / type_scale())))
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
            # Labels are set afterwards, since matplotlib drops one that starts with an underscore.
            keys = [key for key, _text in entries]
            drawn = axes.legend(keys, ["-"] * len(keys), fontsize=7, framealpha=0.75, loc="best")
            for label, (_key, text) in zip(drawn.get_texts(), entries, strict=True):
                label.set_text(text)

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


# A sweep as an animated GIF.

WIDEST = 1000  # pixels; every frame is kept in memory
SECONDS, HOLD = 3.5, 1.2  # for the whole sweep, and at each end


def animation(scene: Scene, sweep: Sweep, page: Page) -> tuple[bytes, list[Notice]]:
    page = replace(page, dpi=max(30, min(page.dpi, round(WIDEST / max(page.width, page.height)))))
    places: list[Bbox] = []
    scenes = frames(scene, sweep)
    fullest = max((frame for _words, frame in scenes), key=lambda frame: len(legend_entries(frame)))

    def draw(words: str, frame: Scene, figure: Figure) -> None:
        """Every frame has its axes where the first has them, and the same legend, so that nothing jumps."""
        style = frame.view.figure
        style = replace(style, title=" · ".join(filter(None, [style.title, words])), caption=style.caption or "")
        draw_plot(figure, replace(frame, view=replace(frame.view, figure=style)), legend_of=fullest)
        if not places:
            figure.draw_without_rendering()
            places.extend(axes.get_position(original=True) for axes in figure.axes)
        figure.set_layout_engine("none")
        for axes, place in zip(figure.axes, places, strict=False):
            axes.set_position(place)

    pictures, notices = [], list[Notice]()
    for words, frame in tracked(scenes):
        png, notices = render(partial(draw, words, frame), page, ".png")
        pictures.append(Image.open(io.BytesIO(png)).convert("RGB").quantize(dither=Image.Dither.NONE))
    seconds = [min(SECONDS / len(pictures), HOLD)] * len(pictures)
    seconds[0] = seconds[-1] = HOLD
    gif = io.BytesIO()
    durations = [round(1000 * each) for each in seconds]
    pictures[0].save(gif, "GIF", save_all=True, append_images=pictures[1:], duration=durations, loop=0)
    return gif.getvalue(), notices

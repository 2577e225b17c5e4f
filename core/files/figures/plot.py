"""The figure of a scene in the style that its view asks for, alone or in a gallery."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from ...analysis.analysis import Analysis
from ...analysis.evaluation.metrics import Metrics
from ...explanations.pages.evaluate import errors_line
from ...language import _
from ...plane.axes import FisherPlane
from ...plane.captions import no_map
from ...plane.maps import unpacked
from ...plane.misleading import plane_warnings
from ...plane.projection import projection_chart
from ...plane.relief import REACH, Relief, relief_of
from ...plane.scene import Scene
from .chart import draw_chart, draw_chart_on
from .layers import draw_bar, draw_scene, label_axes
from .legend import legend_entries
from .style import PAPER, QUIET, add_legend, draw_texts, greys, type_scale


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
        replace(analysis.document, dataset=replace(dataset, classes=classes)), analysis.model, analysis.problem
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
        draw_scene(axes, _styled(scene), width / columns, height / rows - 0.5, figure.dpi, small=True)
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

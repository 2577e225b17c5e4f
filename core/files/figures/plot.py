"""The plot of a scene, alone or in a gallery."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path

from ...data.blocks import UNLABELLED
from ...document import Bounds
from ...evaluation.metrics import Metrics
from ...explanations.results import errors_line
from ...explanations.summary import model_title
from ...language import _
from ...plane.cloud import CELL, NO_CLASS, DensityGrid, Markers
from ...plane.colours import unpacked
from ...plane.least_risk import declined_band, shows_band
from ...plane.loadings import loading_arrows
from ...plane.maps import ColourBar
from ...plane.scene import Scene
from ...plane.viewport import Viewport
from ...plane.weight_tags import weight_tags
from .chart import draw_chart
from .overlap import draw_overlap, error_key
from .style import AREAS, HALO, PAPER, SCREEN_DPI, SHAPES, add_legend, draw_named_arrow

HATCH: dict[str, Any] = {"hatch": "///", "facecolor": "none", "edgecolor": "#a9aeb8"}


def draw_plot(figure: Figure, scene: Scene) -> None:
    if scene.chart:
        draw_chart(figure, scene.chart)
        return
    axes = figure.add_subplot()
    width, height = figure.get_size_inches()
    bar = draw_scene(axes, scene, width - 1.5, height - 1.2, figure.dpi)
    axes.set_title(plot_title(scene), loc="left")
    label_axes(axes, scene)
    if scene.caption:
        draw_caption(axes, scene.caption)
    if bar:
        draw_bar(axes, bar)
    _draw_legend(figure, scene)


def plot_title(scene: Scene) -> str:
    if (model := scene.analysis.model) is None:
        return ""
    by_hand = [notice.message for notice in model.notices if notice.code == "by-hand"]
    step = [scene.em.title] if scene.em else []
    return "\n".join([model_title(model), *by_hand, *step])


def draw_caption(axes: Axes, caption: str) -> None:
    axes.annotate(
        caption,
        (0, 0),
        (0, -4),
        xycoords=(axes.transAxes, axes.xaxis.label),
        textcoords="offset points",
        va="top",
        size=7,
        color="#555b66",
        wrap=True,
    )


def draw_gallery(figure: Figure, scenes: Sequence[tuple[str, Scene]]) -> None:
    width, height = figure.get_size_inches()
    columns = min(range(1, len(scenes) + 1), key=lambda n: -min(width / n, height / math.ceil(len(scenes) / n)))
    rows = math.ceil(len(scenes) / columns)
    for at, (name, scene) in enumerate(scenes):
        axes, analysis = figure.add_subplot(rows, columns, at + 1), scene.analysis
        draw_scene(axes, scene, width / columns, height / rows - 0.5, figure.dpi, small=True)
        axes.set(xticks=[], yticks=[])
        facts = ""
        if analysis.model and analysis.predictions:
            facts = (
                _("{count} parameters").format(count=analysis.model.parameter_count)
                + "\n"
                + errors_line(Metrics(analysis.predictions))
            )
        axes.set_title(_(name), size=9)
        axes.set_xlabel(facts, size=7.5, color="#555b66")
    _draw_legend(
        figure,
        replace(
            scenes[0][1],
            view=replace(scenes[0][1].view, hidden=frozenset({"boundary", "errors", "means", "ellipses", "test"})),
        ),
    )


def draw_scene(
    axes: Axes, scene: Scene, width: float, height: float, dpi: float, small: bool = False
) -> ColourBar | None:
    """`width` and `height` are about the inches that the axes will get."""
    bounds = scene.view.bounds or scene.plane.extent(scene.analysis.document.dataset, with_frame=True)
    if scene.square:
        scale = min(width / (bounds.right - bounds.left), height / (bounds.top - bounds.bottom))
        width, height = scale * (bounds.right - bounds.left), scale * (bounds.top - bounds.bottom)
    viewport = Viewport(bounds, max(width, 0.3) * SCREEN_DPI, max(height, 0.3) * SCREEN_DPI)
    size, thickness = (7.0, 0.6) if small else (24.0, 1.0)

    if picture := scene.picture(viewport.scaled(dpi / SCREEN_DPI), PAPER):
        axes.imshow(unpacked(picture.pixels), extent=_extent(bounds), interpolation="nearest", zorder=0)
    if outlines := declined_band(scene, viewport):
        band = Path.make_compound_path(*(Path(outline, closed=True) for outline in outlines))
        axes.add_artist(PathPatch(band, linewidth=0, zorder=0.5, **HATCH)).set_in_layout(False)
    for curve in scene.curves(viewport):
        if curve.joint is not None:
            axes.fill_between(curve.xs, curve.joint, color=curve.label.colour, alpha=0.3, linewidth=0)
        axes.plot(curve.xs, curve.output, color=curve.label.colour, linewidth=1.5 * thickness)
    draw_overlap(axes, scene, viewport)
    if scene.shows("points"):
        if scene.dense:
            _draw_density(axes, scene, viewport)
        for colour, markers in scene.coloured_markers(PAPER):
            draw_markers(axes, scene, markers, size, colour=colour)
    if samples := scene.sample_markers:
        draw_markers(axes, scene, samples, size, alpha=0.35)
    if test := scene.test_markers:
        axes.scatter(
            test.places[:, 0],
            test.places[:, 1],
            s=size * 3,
            marker="s",
            facecolors="none",
            edgecolors="#555b66",
            linewidths=0.5,
            zorder=3,
        )
        draw_markers(axes, scene, test, size * 0.7)
    if scene.shows("errors"):
        axes.scatter(
            scene.rings[:, 0],
            scene.rings[:, 1],
            s=10 if scene.dense else size * 4,
            facecolors="none",
            edgecolors=PAPER.ink,
            linewidths=(0.4 if scene.dense else 0.7) * thickness,
            zorder=4,
        )
    _draw_gaussians(axes, scene, thickness)
    if not small and scene.shows("ellipses"):
        _draw_weights(axes, scene, viewport)
    axes.add_collection(
        LineCollection(
            scene.boundary(viewport), colors=PAPER.ink, linewidths=1.5 * thickness, zorder=5, capstyle="round"
        ),
        autolim=False,
    )
    for overlay in scene.overlays:
        lines = scene.overlay_boundary(overlay, viewport)
        axes.add_collection(
            LineCollection(lines, colors=overlay.colour, linewidths=1.4, linestyles=[(0, overlay.dashes)], zorder=5),
            autolim=False,
        )
    for name, tip, name_place in () if small else loading_arrows(scene, viewport):
        draw_named_arrow(axes, name, viewport.to_plane(tip), viewport.to_plane(name_place))
    if not small and (arrow := scene.arrow(viewport)):
        (x, y), (tip_x, tip_y) = arrow
        style = {"arrowstyle": "-|>", "color": PAPER.ink, "linewidth": 1.3, "shrinkA": 0, "shrinkB": 0}
        axes.annotate("", (tip_x, tip_y), (x, y), arrowprops=style, zorder=7).set_in_layout(False)
        place = x + 1.16 * (tip_x - x), y + 1.16 * (tip_y - y)
        axes.text(
            *place,
            "w",
            style="italic",
            weight="bold",
            ha="center",
            va="center",
            zorder=7,
            clip_on=True,
            path_effects=HALO,
        )
    axes.set(
        xlim=(bounds.left, bounds.right), ylim=(bounds.bottom, bounds.top), aspect="equal" if scene.square else "auto"
    )
    return picture.bar if picture else None


def _extent(bounds: Bounds) -> tuple[float, float, float, float]:
    return bounds.left, bounds.right, bounds.bottom, bounds.top


def draw_markers(
    axes: Axes, scene: Scene, markers: Markers, size: float, alpha: float = 1.0, colour: str | None = None
) -> None:
    classes, colours = scene.analysis.document.dataset.classes, scene.colours
    for k in np.unique(markers.labels).tolist():
        x, y = markers.places[markers.labels == k].T
        if k == UNLABELLED:
            axes.scatter(x, y, s=size, facecolors="none", edgecolors=colour or NO_CLASS, linewidths=0.9, zorder=3)
        else:
            marker = classes[k].marker
            axes.scatter(
                x,
                y,
                s=size * AREAS[marker],
                marker=SHAPES[marker],
                c=colour or colours[k],
                edgecolors="white",
                linewidths=size / 50,
                alpha=alpha,
                zorder=3,
            )


def _draw_density(axes: Axes, scene: Scene, viewport: Viewport) -> None:
    cells = unpacked(DensityGrid().image(scene.analysis.document.dataset, scene.plane, viewport, scene.colours)) / 255
    cells[..., :3] = np.minimum(cells[..., :3] / np.maximum(cells[..., 3:], 1e-9), 1)
    right, bottom = viewport.to_plane(np.array(cells.shape[1::-1], float) * CELL)
    axes.imshow(
        cells, extent=(viewport.bounds.left, right, bottom, viewport.bounds.top), interpolation="nearest", zorder=1
    )


def _draw_gaussians(axes: Axes, scene: Scene, thickness: float) -> None:
    for ellipse in scene.ellipses:
        colour, dashes = scene.colour_of(ellipse, PAPER), "--" if ellipse.flat else "-"
        for deviations, width in ((1, 1.2), (2, 0.7)) if scene.shows("ellipses") else ():
            axes.plot(
                *ellipse.outline(deviations).T,
                color=PAPER.ink if scene.dense else colour,
                linewidth=width * thickness,
                linestyle=dashes,
                alpha=0.5 if deviations == 2 and ellipse.components > 1 else None,
                zorder=4,
            )
        if scene.shows("means"):
            axes.plot(
                *ellipse.mean,
                "X",
                color=colour,
                markeredgecolor=PAPER.ink,
                markeredgewidth=0.7 * thickness,
                markersize=9 * thickness,
                zorder=6,
            )


def _draw_weights(axes: Axes, scene: Scene, viewport: Viewport) -> None:
    for ellipse, place in weight_tags(scene.ellipses, viewport):
        colour = scene.colour_of(ellipse, PAPER)
        box = {"boxstyle": "round,pad=0.25,rounding_size=0.7", "fc": "white", "ec": colour, "lw": 0.7}
        x, y = viewport.to_plane(place)
        axes.text(x, y, ellipse.weight_text, size=7, ha="center", va="center", bbox=box, zorder=7).set_in_layout(False)


def label_axes(axes: Axes, scene: Scene) -> None:
    for at, axis in enumerate((axes.xaxis, axes.yaxis)):
        axis.set_label_text(scene.axis_titles[at])
        if cells := scene.plane.cells(at):
            low, high = axis.get_view_interval()
            shown = {place: name for place, name in cells[:: len(cells) // 25 + 1] if low <= place <= high}
            axis.set_ticks(list(shown), list(shown.values()), rotation=30 if not at and len(shown) > 6 else 0)


def draw_bar(axes: Axes, bar: ColourBar) -> None:
    inset = axes.inset_axes((1.03, 0, 0.03 + 0.004 * len(bar.strips), 1))
    inset.imshow(unpacked(bar.strips.T), origin="lower", extent=(0, 1, 0, 1), aspect="auto", interpolation="nearest")
    inset.yaxis.tick_right()
    inset.yaxis.set_label_position("right")
    inset.set_yticks(*zip(*bar.ticks, strict=True))
    inset.set(xticks=[], ylabel=bar.title)


def _draw_legend(figure: Figure, scene: Scene) -> None:
    if entries := legend_entries(scene):
        add_legend(figure, entries)


def legend_entries(scene: Scene) -> list[tuple[Any, str]]:
    analysis, dataset = scene.analysis, scene.analysis.document.dataset

    def key(marker: str = "", line: Any = "none", **style: Any) -> Line2D:
        return Line2D([], [], marker=marker, linestyle=line, **{"color": PAPER.ink, "markersize": 6, **style})

    entries: list[tuple[Any, str]] = [
        (key(SHAPES[label.marker], color=colour), label.name)
        for label, colour, count in zip(dataset.classes, scene.colours, dataset.counts, strict=True)
        if count or analysis.document.given
    ][:24]
    if len(dataset) > dataset.counts.sum():
        entries.append((key("o", color=NO_CLASS, markerfacecolor="none"), _("No class")))
    if scene.sample_markers:
        entries.append((key("o", alpha=0.3, markeredgewidth=0), _("Drawn from the model")))
    if scene.test_markers:
        entries.append((key("s", markerfacecolor="none", markeredgewidth=0.5, markersize=8), _("Test point")))
    if scene.ellipses and scene.shows("means"):
        entries.append((key("X", markerfacecolor="#b9bdc6", markeredgewidth=0.7, markersize=8), _("Mean")))
    if scene.ellipses and scene.shows("ellipses"):
        mixed = any(ellipse.components > 1 for ellipse in scene.ellipses)
        title = _("Component: weight, 1σ and 2σ") if mixed else _("1σ and 2σ")
        entries.append((key(line="-", color="#8a909c", linewidth=1), title))
    if analysis.decides and scene.shows("boundary"):
        entries.append((key(line="-"), _("Boundary")))
    if shows_band(scene):
        entries.append((Patch(linewidth=0.5, **HATCH), _("Declined")))
    entries += [(key(line=(0, overlay.dashes), color=overlay.colour), _(overlay.name)) for overlay in scene.overlays]
    if scene.shows("errors") and len(scene.rings):
        entries.append((key("o", markerfacecolor="none", markeredgewidth=0.7, markersize=9), scene.rings_title))
    if scene.shows("errors") and scene.plane.given and scene.plane.line and scene.surface:
        entries.append((error_key(), _("Error")))
    return entries

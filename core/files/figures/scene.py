"""The layers of a scene, on a matplotlib axis."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path

from ...analysis.document import Bounds
from ...data.blocks import UNLABELLED
from ...language import _
from ...plane.boundary import declined_band, shows_band
from ...plane.maps import ColourBar, Paper, Pixels, unpacked
from ...plane.marks import cell_labels, loading_arrows, rings_of, rings_title, w_arrow, weight_tags
from ...plane.one_feature import curves_in, overlap_in
from ...plane.points import CELL, NO_CLASS, DensityGrid, Markers
from ...plane.projection import MOST_FEET, projected
from ...plane.scene import Scene
from ...plane.viewport import Viewport
from .page import AREAS, HALO, HATCH, PAPER, QUIET, SCREEN_DPI, SHAPES, draw_named_arrow, type_scale


def draw_scene(
    axes: Axes, scene: Scene, width: float, height: float, dpi: float, small: bool = False
) -> ColourBar | None:
    """`width` and `height` are about the inches that the axes will get."""
    bounds = scene.bounds()
    if scene.square:
        scale = min(width / (bounds.right - bounds.left), height / (bounds.top - bounds.bottom))
        width, height = scale * (bounds.right - bounds.left), scale * (bounds.top - bounds.bottom)
    viewport = Viewport(bounds, max(width, 0.3) * SCREEN_DPI, max(height, 0.3) * SCREEN_DPI)
    thickness = 0.6 if small else min(type_scale(), max(0.6, min(width, height) / 3.6))
    size = 24 * thickness**2

    if picture := scene.picture(viewport.scaled(dpi / SCREEN_DPI), PAPER):
        axes.imshow(_image(picture.pixels, scene), extent=_extent(bounds), interpolation="nearest", zorder=0)
    if outlines := declined_band(scene, viewport):
        band = Path.make_compound_path(*(Path(outline, closed=True) for outline in outlines))
        axes.add_artist(PathPatch(band, linewidth=0, zorder=0.5, **HATCH)).set_in_layout(False)
    _draw_curves(axes, scene, viewport, thickness, titled=not small)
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
            rings_of(scene).places[:, 0],
            rings_of(scene).places[:, 1],
            s=size * rings_of(scene).radius ** 2 / 16,
            facecolors="none",
            edgecolors=PAPER.ink,
            linewidths=0.63 * rings_of(scene).width * thickness,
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
    _draw_projection(axes, scene, thickness)
    if not small and shows_probe(scene):
        axes.plot(*np.asarray(scene.probe), markersize=8 * thickness, zorder=8, **probe_style(scene))
    for name, tip, name_place in () if small else loading_arrows(scene, viewport, type_scale()):
        draw_named_arrow(axes, name, viewport.to_plane(tip), viewport.to_plane(name_place))
    if not small and (arrow := w_arrow(scene, viewport)):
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


def _image(pixels: Pixels, scene: Scene) -> Any:
    colours = unpacked(pixels)
    if scene.view.figure.grey:
        colours[..., :3] = colours[..., :3].mean(axis=-1, keepdims=True)
    return colours


def _draw_curves(axes: Axes, scene: Scene, viewport: Viewport, thickness: float, titled: bool) -> None:
    for curve in curves_in(scene, viewport).curves:
        if curve.joint is not None:
            axes.fill_between(curve.xs, curve.joint, curve.floor, color=curve.label.colour, alpha=0.3, linewidth=0)
        for heights in (curve.joint, curve.output):
            if heights is not None:
                axes.plot(curve.xs, heights, color=curve.label.colour, linewidth=1.5 * thickness)
    if scene.plane.line and titled:
        ticks = [tick for band in curves_in(scene, viewport).bands for tick in band.ticks]
        axes.set_yticks([height for height, _text in ticks], [text for _height, text in ticks])
        for band in curves_in(scene, viewport).bands:
            axes.axhline(band.floor, color=QUIET, linewidth=0.5)
            axes.text(0.015, band.top, band.title, va="center", transform=axes.get_yaxis_transform(), path_effects=HALO)


def _draw_projection(axes: Axes, scene: Scene, thickness: float) -> None:
    if (found := projected(scene)) is None or found.degrees is None:
        return
    step = len(found.along) // MOST_FEET + 1
    colours, feet = np.array(scene.colours)[found.labels[::step]], found.feet[::step]
    drops = list(np.stack([found.places[::step], feet], axis=1))
    axes.add_collection(LineCollection(drops, colors=colours, linewidths=0.4, alpha=0.5, zorder=2), autolim=False)
    axes.axline(tuple(found.centre), tuple(found.centre + found.step), color=PAPER.ink, linewidth=thickness, zorder=5)
    axes.scatter(feet[:, 0], feet[:, 1], s=7 * thickness**2, c=colours, linewidths=0, zorder=6)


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
        for deviations, width in zip(scene.deviations, (1.2, 0.7), strict=False):
            axes.plot(
                *ellipse.outline(deviations).T,
                color=scene.outline_colour(ellipse, PAPER),
                linewidth=width * thickness,
                linestyle=dashes,
                alpha=0.5 if deviations == 2 and ellipse.components > 1 else None,
                zorder=4,
            )
        if scene.shows("means"):
            axes.plot(
                *ellipse.mean,
                "X",
                color="white" if scene.view.figure.grey else colour,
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
        axes.text(x, y, ellipse.weight_text, size="small", ha="center", va="center", bbox=box, zorder=7).set_in_layout(
            False
        )


def label_axes(axes: Axes, scene: Scene) -> None:
    for at, axis in enumerate((axes.xaxis, axes.yaxis)):
        axis.set_label_text(scene.plane.titles[at])
        if cells := scene.plane.cells(at):
            low, high = axis.get_view_interval()
            shown = {place: name for place, name in cells[:: len(cells) // 25 + 1] if low <= place <= high}
            axis.set_ticks(list(shown), list(shown.values()), rotation=30 if not at and len(shown) > 6 else 0)


def draw_bar(axes: Axes, bar: ColourBar, scene: Scene) -> None:
    inset = axes.inset_axes((1.03, 0, 0.034, 1))
    colours = _image(bar.colours[:, None], scene)
    inset.imshow(colours, origin="lower", extent=(0, 1, 0, 1), aspect="auto", interpolation="nearest")
    inset.yaxis.tick_right()
    inset.yaxis.set_label_position("right")
    inset.set_yticks(*zip(*bar.ticks, strict=True))
    inset.set(xticks=[], ylabel=bar.title)


# For a problem: the error under its curves, its thresholds, and the posteriors in its cells.

INK = Paper().ink
ERROR: dict[str, Any] = {
    "facecolor": to_rgba(INK, 0.15),
    "edgecolor": to_rgba(INK, 0.6),
    "hatch": "xxxx",
    "linewidth": 0,
}


def draw_overlap(axes: Axes, scene: Scene, viewport: Viewport) -> None:
    for (x, y), text in cell_labels(scene):
        axes.text(x, y, text, size="small", ha="center", va="center", clip_on=True, zorder=7).set_in_layout(False)
    if (overlap := overlap_in(scene, viewport)) is None:
        return
    if scene.shows("errors"):
        for heights in overlap.errors.T:
            axes.fill_between(overlap.xs, heights, **ERROR)
    if scene.shows("boundary"):
        box = {"boxstyle": "round,pad=0.3,rounding_size=0.7", "fc": "white", "ec": INK, "lw": 0.7}
        for threshold in overlap.thresholds:
            axes.annotate(
                threshold.text,
                (threshold.x, 1),
                (0, -11 - 15 * threshold.line),
                xycoords=axes.get_xaxis_transform(),
                textcoords="offset points",
                size="small",
                ha="center",
                va="center",
                bbox=box,
                zorder=7,
            ).set_in_layout(False)


def error_key() -> Patch:
    return Patch(**ERROR)


# The legend of a scene's plot.

MOST_CLASSES = 40


def legend_entries(scene: Scene) -> list[tuple[Any, str]]:
    analysis, dataset = scene.analysis, scene.analysis.document.dataset

    def key(marker: str = "", line: Any = "none", **style: Any) -> Line2D:
        size = style.pop("markersize", 6) * type_scale()
        return Line2D([], [], marker=marker, linestyle=line, markersize=size, **{"color": PAPER.ink, **style})

    entries: list[tuple[Any, str]] = [
        (key(SHAPES[label.marker], color=colour), label.name)
        for k, (label, colour) in enumerate(zip(dataset.classes, scene.colours, strict=True))
        if analysis.document.has_distribution(k)
    ][:MOST_CLASSES]
    if len(dataset) > dataset.counts.sum():
        entries.append((key("o", color=NO_CLASS, markerfacecolor="none"), _("No class")))
    if scene.sample_markers:
        entries.append((key("o", alpha=0.3, markeredgewidth=0), _("Drawn from the model")))
    if scene.test_markers:
        entries.append((key("s", markerfacecolor="none", markeredgewidth=0.5, markersize=8), _("Test point")))
    if scene.ellipses and scene.shows("means"):
        fill = "white" if scene.view.figure.grey else "#b9bdc6"
        entries.append((key("X", markerfacecolor=fill, markeredgewidth=0.7, markersize=8), _("Mean")))
    if scene.ellipses and scene.shows("ellipses"):
        mixed = any(ellipse.components > 1 for ellipse in scene.ellipses)
        title = _("Component: weight, 1σ and 2σ") if mixed else _("1σ and 2σ") if 2 in scene.deviations else "1σ"
        entries.append((key(line="-", color="#8a909c", linewidth=1), title))
    if analysis.decides and scene.shows("boundary"):
        entries.append((key(line="-"), _("Boundary")))
    if shows_probe(scene):
        entries.append((key(markersize=8, **probe_style(scene)), _("Probe")))
    if shows_band(scene):
        entries.append((Patch(linewidth=0.5, **HATCH), _("Declined")))
    entries += [(key(line=(0, overlay.dashes), color=overlay.colour), _(overlay.name)) for overlay in scene.overlays]
    if scene.shows("errors") and len(rings_of(scene).places):
        entries.append((key("o", markerfacecolor="none", markeredgewidth=0.7, markersize=9), rings_title(scene)))
    if scene.shows("errors") and scene.plane.given and scene.plane.line and scene.surface:
        entries.append((error_key(), _("Error")))
    return entries


def shows_probe(scene: Scene) -> bool:
    """A probe with a blank feature has no one place."""
    return scene.probe is not None and not np.isnan(scene.probe).any() and not scene.plane.line


def probe_style(scene: Scene) -> dict[str, Any]:
    return {"marker": "o", "color": "white" if scene.view.figure.grey else "#ffc400", "markeredgecolor": PAPER.ink}

"""The layers of a scene, on a matplotlib axis."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from ...analysis.document import Bounds
from ...data.blocks import UNLABELLED
from ...plane.boundary import declined_band
from ...plane.maps import ColourBar, Pixels, unpacked
from ...plane.marks import loading_arrows, rings_of, w_arrow, weight_tags
from ...plane.one_feature import curves_in
from ...plane.points import CELL, NO_CLASS, DensityGrid, Markers
from ...plane.projection import MOST_FEET, projected
from ...plane.scene import Scene
from ...plane.viewport import Viewport
from .legend import probe_style, shows_probe
from .overlap import draw_overlap
from .style import AREAS, HALO, HATCH, PAPER, QUIET, SCREEN_DPI, SHAPES, draw_named_arrow, type_scale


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

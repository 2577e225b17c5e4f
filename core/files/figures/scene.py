"""A scene on a matplotlib axis: its marks, the axes' labels, the colour bar, and the entries of its legend."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from ...analysis.analysis import Analysis
from ...language import _
from ...plane.band_labels import height_ticks
from ...plane.colours import HIGHLIGHT, NO_CLASS
from ...plane.fading import fading_title
from ...plane.frame import Frame
from ...plane.layers import ellipse_deviations, marks_of
from ...plane.maps import ColourBar
from ...plane.marks import Area, Style
from ...plane.resamples import fan_key, fan_of, shows_resamples
from ...plane.rings import rings_of, rings_title
from ...plane.scene import Scene
from .decorations import PAPER, QUIET, SCREEN_DPI, add_key_axes, greys, type_scale
from .marks import SHAPES, area_style, draw_marks, image_of

SMALLEST_SCALE = 0.6  # of markers and lines
FULL_SIZE = 3.6  # inches; on a smaller plot, markers and lines shrink
FEW_POINTS = 100  # these have larger markers
MOST_CLASSES = 40  # in a legend
MOST_CATEGORIES = 25  # named along an axis


def in_figure_style(scene: Scene) -> Scene:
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


def draw_scene(
    axes: Axes, scene: Scene, width: float, height: float, dpi: float, thumbnail: bool = False
) -> ColourBar | None:
    """`width` and `height` are about the inches that the axes will get. Returns the map's colour bar."""
    frame = _frame_of(scene, width, height, dpi, thumbnail)
    draw_marks(axes, frame, marks_of(frame))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
    if scene.plane.line and not thumbnail:
        ticks = height_ticks(frame)
        axes.set_yticks([value for value, _text in ticks], [text for _value, text in ticks])
    bounds = frame.viewport.bounds
    axes.set_xlim(bounds.left, bounds.right)
    axes.set_ylim(bounds.bottom, bounds.top)
    axes.set_aspect("equal" if scene.square else "auto")
    return frame.picture.bar if frame.picture else None


def _frame_of(scene: Scene, width: float, height: float, dpi: float, thumbnail: bool) -> Frame:
    text_scale = 0.0 if thumbnail else type_scale()
    viewport = scene.viewport(max(width, 0.3) * SCREEN_DPI, max(height, 0.3) * SCREEN_DPI, text_scale=text_scale)
    scale = min(type_scale(), max(SMALLEST_SCALE, min(width, height) / FULL_SIZE * type_scale() ** 0.5))
    if thumbnail:
        scale = SMALLEST_SCALE * max(1, type_scale()) ** 0.5
    has_few_points = len(scene.analysis.document.dataset) <= FEW_POINTS and not thumbnail
    style = Style(
        PAPER,
        QUIET,
        marker_scale=max(1.15 * scale, 0.9) if has_few_points else scale,
        line_scale=scale,
        text_scale=type_scale(),
        thumbnail=thumbnail,
        grey=scene.view.figure.grey,
    )
    fan = fan_of(scene, viewport) if shows_resamples(scene) else None
    return Frame(scene, viewport, style, ratio=dpi / SCREEN_DPI, fan=fan)


def label_axes(axes: Axes, scene: Scene) -> None:
    for at, axis in enumerate((axes.xaxis, axes.yaxis)):
        axis.set_label_text(scene.plane.titles[at])
        low, high = axis.get_view_interval()
        if ticks := dict(scene.plane.ticks(at, low, high)):
            axis.set_ticks(list(ticks), list(ticks.values()))
        if categories := scene.plane.cells(at):
            stride = len(categories) // MOST_CATEGORIES + 1
            shown = {place: name for place, name in categories[::stride] if low <= place <= high}
            axis.set_ticks(list(shown), list(shown.values()))


def draw_bar(axes: Axes, bar: ColourBar, scene: Scene) -> None:
    inset = add_key_axes(axes)
    colours = image_of(bar.colours[:, None], scene.view.figure.grey)
    inset.imshow(colours, origin="lower", extent=(0, 1, 0, 1), aspect="auto", interpolation="nearest")
    inset.yaxis.tick_right()
    inset.yaxis.set_label_position("right")
    inset.set_yticks([fraction for fraction, _text in bar.ticks], [text for _fraction, text in bar.ticks])
    inset.set(xticks=[], ylabel=bar.title)


def legend_entries(scene: Scene) -> list[tuple[Any, str]]:
    """Each key with its name: the classes first."""
    analysis = scene.analysis
    dataset = analysis.document.dataset
    grey = scene.view.figure.grey
    entries: list[tuple[Any, str]] = [
        (_marker_key(SHAPES[label.marker], color=colour), label.name)
        for k, (label, colour) in enumerate(zip(dataset.classes, scene.colours, strict=True))
        if analysis.document.has_distribution(k)
    ][:MOST_CLASSES]
    if dataset.unlabelled_count:
        entries.append((_marker_key("o", color=NO_CLASS, markerfacecolor="none"), _("No class")))
    if scene.left_out_markers:
        entries.append((_marker_key("o", markerfacecolor="none", alpha=0.4), _("Left out of the fit")))
    if scene.sample_markers:
        entries.append(((_marker_key("o", markerfacecolor="none"), _marker_key("o", 1)), _("Made up by the model")))
    if scene.test_markers:
        entries.append((_marker_key("s", 8, markerfacecolor="none", markeredgewidth=0.5), _("Test point")))
    if scene.ellipses and scene.shows("means"):
        fill = "white" if grey else "#b9bdc6"
        entries.append((_marker_key("X", 8, markerfacecolor=fill, markeredgewidth=0.7), _("Mean")))
    if scene.ellipses and scene.shows("ellipses"):
        entries.append((Line2D([], [], color="#8a909c", linewidth=1), _ellipses_title(scene)))
    if analysis.decides and scene.shows("boundary"):
        entries.append((Line2D([], [], color=PAPER.ink), _boundary_title(scene)))
    for overlay in scene.overlays:
        entries.append((Line2D([], [], color=overlay.colour, linestyle=(0, overlay.dashes)), _(overlay.name)))
    if scene.probe is not None and not np.isnan(scene.probe).any():
        entries.append((_marker_key("o", 8, markerfacecolor="white" if grey else HIGHLIGHT), _("Probe")))
    if scene.fades:
        entries.append(fading_entry())
    if scene.shows_declined_band:
        hatching = area_style(Area([], PAPER.ink, pattern="hatched"))
        entries.append((Patch(linewidth=0.5, **hatching), _("Declined")))
    if shows_resamples(scene):
        entries.append((Line2D([], [], color=PAPER.ink, linewidth=0.7, alpha=0.5), fan_key(scene)))
    if scene.shows("errors") and len(rings_of(scene).places):
        entries.append((_marker_key("o", 9, markerfacecolor="none", markeredgewidth=0.7), rings_title(scene)))
    if scene.shows_error_area:
        hatching = area_style(Area([], PAPER.ink, pattern="cross-hatched"))
        entries.append((Patch(linewidth=0, **hatching), _("Error")))
    return entries


def _boundary_title(scene: Scene) -> str:
    """Beside other models' boundaries, it goes by its own model's name."""
    return scene.analysis.deciding().name if scene.overlays else _("Boundary")


def fading_entry() -> tuple[Patch, str]:
    return Patch(facecolor=PAPER.background, edgecolor=QUIET, linewidth=0.5), fading_title()


def _marker_key(marker: str, size: float = 6, color: str = PAPER.ink, **style: Any) -> Line2D:
    return Line2D([], [], marker=marker, linestyle="none", markersize=size * type_scale(), color=color, **style)


def _ellipses_title(scene: Scene) -> str:
    if any(ellipse.components > 1 for ellipse in scene.ellipses):
        return _("Component: weight, 1σ and 2σ")
    return _("1σ and 2σ") if 2 in ellipse_deviations(scene) else "1σ"

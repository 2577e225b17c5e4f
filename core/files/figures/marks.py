"""The matplotlib back end: draws the marks of `core.plane.marks`, and decides nothing about what is shown."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, assert_never

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import PathPatch, Polygon
from matplotlib.path import Path
from matplotlib.patheffects import withStroke

from ...arrays import Floats
from ...plane.colours import Pixels, unpacked
from ...plane.frame import Frame
from ...plane.marks import (
    Area,
    Arrow,
    Blend,
    Ellipses,
    Line,
    Lines,
    Mark,
    Markers,
    MarkerStyle,
    Raster,
    Segments,
    Stroke,
    Tag,
    Text,
)
from .decorations import INCH, LINE, SCREEN_DPI, SMALL, SMALLEST_TYPE, font_size
from .layout import PINNED
from .lettering import width_of

# Points for each of a mark's pixels.
LINE_POINTS = 0.72
RADIUS_POINTS = 0.645
EDGE_POINTS = 0.58

SHAPES = {
    "circle": "o",
    "triangle": "^",
    "square": "s",
    "diamond": "D",
    "down": "v",
    "plus": "P",
    "star": "*",
    "cross": "X",
}
# What a shape's area is multiplied by, so that it looks as large as a circle.
AREAS = {
    "circle": 1.0,
    "triangle": 1.25,
    "square": 0.85,
    "diamond": 0.75,
    "down": 1.25,
    "plus": 1.3,
    "star": 2.2,
    "cross": 1.6,
}

# matplotlib's z-orders. Marks with the same one are drawn in the order of their list.
BEHIND = 0
IN_FRONT = 3
LABELS = 7

_HALO = [withStroke(linewidth=2.5, foreground="white")]
_TEXT_STYLES: dict[str, dict[str, Any]] = {
    "title": {"ha": "left", "path_effects": _HALO},
    "name": {"size": "small", "ha": "center", "path_effects": _HALO},
    "vector": {"style": "italic", "weight": "bold", "ha": "center", "clip_on": True, "path_effects": _HALO},
}


def draw_marks(axes: Axes, frame: Frame, marks: Iterable[Mark]) -> None:
    for mark in marks:
        match mark:
            case Raster():
                _draw_raster(axes, mark, frame)
            case Blend():
                draw_marks(axes, frame, [mark.under, mark.over])
            case Area():
                _draw_area(axes, mark)
            case Line():
                _draw_line(axes, mark.points, mark.stroke)
            case Lines():
                _draw_lines(axes, mark.lines, mark.stroke)
            case Segments():
                _draw_lines(axes, list(mark.ends.swapaxes(0, 1)), mark.stroke)
            case Ellipses():
                for outline, stroke in zip(mark.outlines(), mark.strokes, strict=True):
                    _draw_line(axes, outline, stroke)
            case Markers():
                _draw_markers(axes, mark)
            case Arrow():
                draw_arrow(axes, mark)
            case Text(role="note"):
                _draw_note(axes, mark, frame)
            case Text():
                draw_text(axes, mark)
            case Tag():
                _draw_tag(axes, mark)
            case _:
                assert_never(mark)


def image_of(pixels: Pixels, grey: bool) -> Any:
    """Opaque pixels, as `imshow` takes them."""
    colours = unpacked(pixels)
    if grey:
        colours[..., :3] = colours[..., :3].mean(axis=-1, keepdims=True)
    return colours


def _draw_raster(axes: Axes, raster: Raster, frame: Frame) -> None:
    pixels = raster.padded[: raster.rows, : raster.columns]
    if raster.opaque:
        image = image_of(pixels, frame.style.grey)
    else:
        image = unpacked(pixels) / 255
        image[..., :3] = np.minimum(image[..., :3] / np.maximum(image[..., 3:], 1e-9), 1)  # undo the premultiplying
    left, top = frame.viewport.corner
    right, bottom = frame.viewport.to_plane(np.array([raster.width, raster.height], float))
    axes.imshow(image, extent=(left, right, bottom, top), interpolation="nearest", zorder=BEHIND)


def area_style(area: Area) -> dict[str, Any]:
    if area.pattern == "hatched":
        return {"hatch": "///", "facecolor": "none", "edgecolor": "#a9aeb8"}
    if area.pattern == "cross-hatched":
        return {"hatch": "xxxx", "facecolor": to_rgba(area.colour, 0.15), "edgecolor": to_rgba(area.colour, 0.6)}
    return {"facecolor": to_rgba(area.colour, area.alpha)}


def _draw_area(axes: Axes, area: Area) -> None:
    outlines = [outline[np.isfinite(outline).all(axis=1)] for outline in area.outlines]
    path = Path.make_compound_path(*(Polygon(outline).get_path() for outline in outlines))
    axes.add_artist(PathPatch(path, linewidth=0, zorder=BEHIND, **area_style(area))).set_in_layout(False)


def _line_style(stroke: Stroke) -> dict[str, Any]:
    return {
        "color": stroke.colour,
        "linewidth": LINE_POINTS * stroke.width,
        "linestyle": (0, stroke.dashes) if stroke.dashes else "-",
        "alpha": stroke.alpha,
        "zorder": IN_FRONT,
    }


def _draw_line(axes: Axes, points: Floats, stroke: Stroke) -> None:
    axes.plot(points[:, 0], points[:, 1], **_line_style(stroke))


def _draw_lines(axes: Axes, lines: Sequence[Floats], stroke: Stroke) -> None:
    caps = "butt" if stroke.dashes else "round"
    axes.add_collection(LineCollection(lines, capstyle=caps, **_line_style(stroke)), autolim=False)


def _draw_markers(axes: Axes, markers: Markers) -> None:
    if markers.which is None:
        _scatter(axes, markers.places, markers.styles[0], markers.alpha)
        return
    for at in np.unique(markers.which).tolist():
        _scatter(axes, markers.places[markers.which == at], markers.styles[at], markers.alpha)


def _scatter(axes: Axes, places: Floats, style: MarkerStyle, alpha: float) -> None:
    axes.scatter(
        places[:, 0],
        places[:, 1],
        s=(2 * RADIUS_POINTS * style.radius) ** 2 * AREAS[style.shape],
        marker=SHAPES[style.shape],
        facecolors=style.fill or "none",
        edgecolors=style.edge,
        linewidths=EDGE_POINTS * style.edge_width,
        alpha=alpha,
        zorder=IN_FRONT,
    )


def draw_arrow(axes: Axes, arrow: Arrow) -> None:
    width = LINE_POINTS * arrow.stroke.width
    style = {"arrowstyle": "-|>", "color": arrow.stroke.colour, "linewidth": width, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", tuple(arrow.tip), tuple(arrow.tail), arrowprops=style, zorder=LABELS).set_in_layout(False)


def draw_text(axes: Axes, text: Text) -> None:
    x, y = text.place
    # Above all the arrows, and not only its own.
    axes.text(x, y, text.text, va="center", zorder=LABELS + 1, **_TEXT_STYLES[text.role]).set_in_layout(False)


def _draw_note(axes: Axes, note: Text, frame: Frame) -> None:
    """In a cell of two categories, in type that fits it."""
    width, height = 0.9 * INCH / SCREEN_DPI / abs(frame.viewport.pixel)
    fitting = min(width / width_of(note.text, 1), height / (LINE * len(note.text.splitlines())))
    size = min(SMALL * font_size(), max(fitting, SMALLEST_TYPE))
    style: dict[str, Any] = {"ha": "center", "va": "center", "clip_on": True, "in_layout": False, "linespacing": 1.15}
    axes.text(note.place[0], note.place[1], note.text, size=size, label=PINNED, zorder=LABELS + 1, **style)


def _draw_tag(axes: Axes, tag: Tag) -> None:
    x, y = tag.place
    box = {"boxstyle": "round,pad=0.25,rounding_size=0.7", "fc": "white", "ec": tag.edge, "lw": 0.7}
    axes.text(x, y, tag.text, size="small", ha="center", va="center", bbox=box, zorder=LABELS, in_layout=False)

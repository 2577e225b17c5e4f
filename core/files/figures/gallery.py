"""Several models side by side in one figure, on the same axes. Lengths are in points."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from ...content.charts import linear_axis
from ...explanations.pages.compare import model_facts
from ...language import _
from ...plane.scene import Scene
from .decorations import INCH, LINE, MARGIN, QUIET, SMALL, font_size, moved, surround, with_height
from .layout import fit_ticks_across, separate_texts, shorten_ticks
from .lettering import longest_word, width_of, wrapped
from .scene import draw_scene, in_figure_style, label_axes, legend_entries

# As multiples of the font's size
GAP = 0.7  # between plots
LEAST_SIDE = 3.6  # of a plot
ROOM_FOR_TICKS = 6.5  # a plot with a shorter side has none, and is drawn as a thumbnail
LONGEST_TICK = 7

LEAST_POINTS = 50  # the side of a plot, however small the type
SHAPE = 1.25  # a plot's width over its height, at best


class Heading(NamedTuple):
    name: str
    facts: Sequence[str]


class Grid(NamedTuple):
    columns: int
    rows: int
    width: float  # of a plot
    height: float
    names: list[str]  # wrapped to that width
    facts: list[str]
    name_size: float

    @property
    def side(self) -> float:
        return min(self.width / SHAPE, self.height)

    @property
    def facts_height(self) -> float:
        return _height(self.facts, SMALL * font_size())

    @property
    def above(self) -> float:
        """The room over each plot, for its name and its facts."""
        return _height(self.names, self.name_size) + self.facts_height + GAP * font_size()


def draw_gallery(figure: Figure, scenes: Mapping[str, Scene]) -> None:
    styled = [in_figure_style(scene) for scene in scenes.values()]
    first = styled[0]
    style = first.view.figure
    headings = [Heading(_(name), model_facts(scene.analysis)) for name, scene in scenes.items()]
    caption = _caption(first) if style.caption is None else style.caption
    room = surround(figure, style.title or "", caption, _legend(styled) if style.legend else [])

    size = font_size()
    across = first.plane.titles[0] if style.x_label is None else style.x_label
    up = first.plane.titles[1] if style.y_label is None else style.y_label
    across = wrapped(across, 0.8 * room.width, size, most_lines=2)
    up = wrapped(up, 0.7 * room.height, size, most_lines=2)
    margin = MARGIN * size
    left = margin + _height([up], size)
    bottom = margin + _height([across], size)

    tick_width, tick_height = _tick_room(first)
    grid = _best_grid(headings, room.width - left - tick_width - size, room.height - bottom - tick_height)
    has_ticks = grid.side >= ROOM_FOR_TICKS * size
    if not has_ticks:
        tick_width = tick_height = margin
        grid = _small_grid(headings, room.width - left - 2 * margin, room.height - bottom - margin)

    # The plots stand in the middle of the room, with the names of the axes beside them.
    step_across = _step_across(grid)
    step_up = grid.above + grid.height
    block_width = grid.columns * step_across - GAP * size
    block_height = grid.rows * step_up
    room = with_height(figure, room, block_height + bottom + tick_height)
    block_left = (room.width + left + tick_width - block_width - (size if has_ticks else margin)) / 2
    block_bottom = room.y0 + (room.height + bottom + tick_height - block_height) / 2
    inset = (step_across - GAP * size - grid.width) / 2
    for at, scene in enumerate(styled):
        row, column = divmod(at, grid.columns)
        x = block_left + inset + column * step_across
        y = block_bottom + (grid.rows - 1 - row) * step_up
        axes = _add_axes(figure, Bbox.from_bounds(x, y, grid.width, grid.height))
        draw_scene(axes, scene, grid.width / INCH, grid.height / INCH, figure.dpi, thumbnail=not has_ticks)
        _draw_heading(axes, grid, at)
        axes.set(xticks=[], yticks=[])
        if has_ticks:
            is_lowest = at + grid.columns >= len(styled)  # of its column
            _draw_ticks(axes, scene, names_across=is_lowest, names_up=column == 0)

    below = block_bottom - tick_height
    beside = block_left + inset - tick_width
    _write(figure, block_left + block_width / 2, below, across, ha="center", va="top")
    middle = block_bottom + (block_height - grid.above) / 2
    _write(figure, beside, middle, up, ha="right", va="center", multialignment="center", rotation=90)
    separate_texts(figure, room)


def _caption(scene: Scene) -> str:
    """Without it, errors that all the features make would pass for those of the boundaries that are shown."""
    count = len(scene.analysis.inputs)
    shown = len(scene.plane.columns)
    if scene.plane.projection or count <= shown:
        return ""
    return _("The models are fitted to all {count} features, and drawn on {shown}.").format(count=count, shown=shown)


def _legend(scenes: Sequence[Scene]) -> list[tuple[Any, str]]:
    """What any of the plots shows, once. Ellipses go unnamed, since they mean another thing in each kind of model."""
    scenes = [replace(scene, view=replace(scene.view, hidden=scene.view.hidden | {"ellipses"})) for scene in scenes]
    keys = {name: key for scene in scenes for key, name in legend_entries(scene)}
    return [(key, name) for name, key in keys.items()]


# The grid


def _best_grid(headings: Sequence[Heading], width: float, height: float) -> Grid:
    """With the largest plots; of two such, the one with fewer rows."""
    return max(_grids(headings, width, height), key=lambda grid: (grid.side, -grid.rows))


def _small_grid(headings: Sequence[Heading], width: float, height: float) -> Grid:
    """Where the plots would be cramped, the facts are left out. If that is not enough, the grid is taller."""
    least = max(LEAST_SIDE * font_size(), LEAST_POINTS)
    errors_only = [heading._replace(facts=heading.facts[:1]) for heading in headings]
    names_only = [heading._replace(facts=()) for heading in headings]
    for shown in (headings, errors_only, names_only):
        grid = _best_grid(shown, width, height)
        is_wrapped = any(len(lines.splitlines()) > len(one.facts) for lines, one in zip(grid.facts, shown, strict=True))
        if grid.side >= least and not is_wrapped:
            return grid
    grids = _grids(errors_only, width, height)
    wide_enough = [grid for grid in grids if grid.width >= SHAPE * least] or grids[:1]
    return wide_enough[-1]._replace(height=least)


def _grids(headings: Sequence[Heading], width: float, height: float) -> list[Grid]:
    """From one column to as many as leave the names' words whole."""
    size = font_size()
    small = SMALL * size
    grids: list[Grid] = []
    for columns in range(1, len(headings) + 1):
        plot_width = (width - GAP * size * (columns - 1)) / columns
        if grids and any(longest_word(heading.name, small) > plot_width for heading in headings):
            break
        is_roomy = all(width_of(heading.name, size) <= plot_width for heading in headings)
        name_size = size if is_roomy else small
        names = [wrapped(heading.name, plot_width, name_size) for heading in headings]
        facts = [" · ".join(heading.facts) for heading in headings]
        if any(width_of(line, small) > plot_width for line in facts):
            facts = [wrapped("\n".join(heading.facts), plot_width, small) for heading in headings]
        grid = Grid(columns, math.ceil(len(headings) / columns), plot_width, 0.0, names, facts, name_size)
        grids.append(grid._replace(height=height / grid.rows - grid.above))
    return grids


def _step_across(grid: Grid) -> float:
    """From one column to the next. A heading may be wider than its plot."""
    names = [width_of(name, grid.name_size) for name in grid.names]
    facts = [width_of(line, SMALL * font_size()) for line in grid.facts]
    return max(grid.width, *names, *facts) + GAP * font_size()


def _height(texts: Sequence[str], size: float) -> float:
    """Of the one with the most lines."""
    return LINE * size * max(len(text.splitlines()) for text in texts)


# One plot


def _add_axes(figure: Figure, place: Bbox) -> Axes:
    return figure.add_axes(Bbox(place.get_points() / (figure.get_size_inches() * INCH)).bounds)


def _write(figure: Figure, x: float, y: float, text: str, **style: Any) -> None:
    width, height = figure.get_size_inches() * INCH
    figure.text(x / width, y / height, text, linespacing=1.2, **style)


def _draw_heading(axes: Axes, grid: Grid, at: int) -> None:
    figure = axes.figure
    size = font_size()
    style: dict[str, Any] = {"ha": "center", "va": "bottom", "linespacing": 1.2}
    over_plot = moved(axes.transAxes, figure, 0, 0.2 * size)
    over_facts = moved(over_plot, figure, 0, grid.facts_height)
    figure.text(0.5, 1, grid.facts[at], size=SMALL * size, color=QUIET, transform=over_plot, **style)
    figure.text(0.5, 1, grid.names[at], size=grid.name_size, transform=over_facts, **style)


def _tick_room(scene: Scene) -> tuple[float, float]:
    """To the left of the plots, and below them."""
    size = font_size()
    bounds = scene.bounds()
    even_ticks = linear_axis("", np.array([bounds.bottom, bounds.top])).ticks
    numbers = [*even_ticks, *scene.plane.ticks(1, bounds.bottom, bounds.top)]
    widest = max(width_of(text, SMALL * size) for _place, text in scene.plane.cells(1) or numbers)
    width = 0.0 if scene.plane.line else min(widest + size, LONGEST_TICK * size)
    height = _names_height(scene)
    return width + size, height + 0.6 * size


def _names_height(scene: Scene) -> float:
    """Of the categories across, if they must stand on end."""
    size = font_size()
    widest = max((width_of(name, SMALL * size) for _place, name in scene.plane.cells(0)), default=0.0)
    return float(np.clip(widest, LINE * size, 0.7 * LONGEST_TICK * size))


def _draw_ticks(axes: Axes, scene: Scene, names_across: bool, names_up: bool) -> None:
    """Along one feature each model has its own scale of heights, which is left out."""
    size = font_size()
    limits = {"xlim": axes.get_xlim(), "ylim": axes.get_ylim()}
    for axis in [axes.xaxis] if scene.plane.line else [axes.xaxis, axes.yaxis]:
        ticks = linear_axis("", np.array(axis.get_view_interval()), margin=0).ticks
        axis.set_ticks([value for value, _text in ticks], [text for _value, text in ticks])
    label_axes(axes, scene)
    axes.set(xlabel="", ylabel="", **limits)
    axes.tick_params(labelsize=SMALL * size, labelbottom=names_across, labelleft=names_up, length=0.3 * size, pad=2)
    shorten_ticks(axes.yaxis, LONGEST_TICK * size)
    fit_ticks_across(axes, _names_height(scene))

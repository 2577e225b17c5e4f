"""The plot of a scene on an axis of someone else's figure. Everything that it adds belongs to that axis."""

from __future__ import annotations

import matplotlib
from matplotlib.axes import Axes
from matplotlib.text import Text

from ...notices import Notice
from ...plane.scene import Scene
from .fonts import choose_fonts
from .layers import draw_bar, draw_scene, label_axes
from .legend import legend_entries
from .plot import figure_caption
from .style import CAPTION_LETTERS, draw_caption, type_scale, wrapped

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

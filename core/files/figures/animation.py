"""A sweep as an animated GIF."""

from __future__ import annotations

import io
from dataclasses import replace
from functools import partial

from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL import Image

from ...notices import Notice
from ...plane.scene import Scene
from ...plane.sweeps import Sweep, frames
from ...progress import tracked
from .options import Page
from .plot import draw_plot
from .rendering import render
from .scene import legend_entries

WIDEST = 1000  # pixels; every frame is kept in memory
SECONDS = 3.5  # for the whole sweep
HOLD = 1.2  # seconds, at each end


def animation(scene: Scene, sweep: Sweep, page: Page) -> tuple[bytes, list[Notice]]:
    highest_dpi = round(WIDEST / max(page.width, page.height))
    page = replace(page, dpi=max(30, min(page.dpi, highest_dpi)))
    places: list[Bbox] = []
    scenes = frames(scene, sweep)
    fullest = max((frame for _words, frame in scenes), key=lambda frame: len(legend_entries(frame)))

    def draw(words: str, frame: Scene, figure: Figure) -> None:
        """Every frame has its axes where the first has them, and the same legend, so that nothing jumps."""
        draw_plot(figure, _titled(words, frame), legend_of=fullest)
        if not places:
            figure.draw_without_rendering()
            places.extend(axes.get_position(original=True) for axes in figure.axes)
        figure.set_layout_engine(None)  # with "none", each frame would be drawn twice
        for axes, place in zip(figure.axes, places, strict=False):
            axes.set_position(place)

    pictures = []
    notices: list[Notice] = []
    for words, frame in tracked(scenes):
        png, notices = render(partial(draw, words, frame), page, ".png")
        pictures.append(Image.open(io.BytesIO(png)).convert("RGB").quantize(dither=Image.Dither.NONE))
    seconds = [min(SECONDS / len(pictures), HOLD)] * len(pictures)
    seconds[0] = seconds[-1] = HOLD
    gif = io.BytesIO()
    durations = [round(1000 * each) for each in seconds]
    pictures[0].save(gif, "GIF", save_all=True, append_images=pictures[1:], duration=durations, loop=0)
    return gif.getvalue(), notices


def last_frame(scene: Scene, sweep: Sweep) -> Scene:
    """Without fitting the others."""
    words, frame = frames(scene, replace(sweep, start=sweep.end))[-1]
    return _titled(words, frame)


def _titled(words: str, frame: Scene) -> Scene:
    style = frame.view.figure
    style = replace(style, title=" · ".join(filter(None, [style.title, words])), caption=style.caption or "")
    return replace(frame, view=replace(frame.view, figure=style))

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
from .decorations import title_lines
from .options import Page
from .plot import Reel, draw_plot
from .rendering import render
from .scene import legend_entries

WIDEST = 1000  # pixels; every frame is kept in memory
SECONDS = 3.5  # for the whole sweep
HOLD = 1.2  # seconds, at each end


def animation(scene: Scene, sweep: Sweep, page: Page) -> tuple[bytes, list[Notice]]:
    highest_dpi = round(WIDEST / max(page.width, page.height))
    page = replace(page, dpi=max(30, min(page.dpi, highest_dpi)))
    scenes = [_titled(words, frame) for words, frame in frames(scene, sweep)]
    fullest = max(scenes, key=lambda frame: len(legend_entries(frame)))
    places: list[Bbox] = []

    def draw(frame: Scene, figure: Figure) -> None:
        """Every frame has its axes where the first has them."""
        lines = max(title_lines(one.view.figure.title or "", page.width) for one in scenes)
        draw_plot(figure, frame, reel=Reel(fullest, lines, places))
        if not places:
            places.extend(axes.get_position(original=True) for axes in figure.axes)

    pictures = []
    notices: list[Notice] = []
    for frame in tracked(scenes):
        png, notices = render(partial(draw, frame), page, ".png")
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

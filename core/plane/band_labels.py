"""Where the texts of a plot along one feature stand, so that they are clear of the curves and of each other.

Lengths are in pixels, for type of the usual size.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from .frame import Frame
from .one_feature import Band, Threshold, curves_in

LETTER = 7.0  # about the width of one
GAP = 8  # between a title and a line, or the edge
TITLE_RISE = 11  # from the top of a band to the middle of its title
TAG_DEPTH = 13  # from the top of the plot to the middle of the tags
TITLE_DEPTH = 34  # and to that of the title under them
TAG_ENDS = 16  # what a tag needs beyond its letters
TICK_ROOM = 21  # from one tick to the next


def title_place(frame: Frame, band: Band) -> Floats:
    """Above the band, and as far left as it can be without a boundary or the probe's line through it."""
    viewport = frame.viewport
    scene = frame.scene
    scale = frame.style.text_scale
    xs = list(band.cuts) if scene.shows("boundary") else []
    has_tags = bool(xs) and scene.plane.given is not None
    if scene.probe is not None and not np.isnan(scene.probe[0]):
        xs.append(scene.probe[0])

    gap = GAP * scale
    width = LETTER * scale * len(band.title)
    left = gap
    for line in sorted(_across(frame, x) for x in xs):
        if left - gap < line < left + width:
            left = line + gap
    if left + width > viewport.width:
        left = gap

    above_band = viewport.to_pixels(np.array([0.0, band.top]))[1] - TITLE_RISE * scale
    least_depth = scale * (TITLE_DEPTH if has_tags else TITLE_RISE)
    return viewport.to_plane(np.array([left, max(above_band, least_depth)]))


def tag_places(frame: Frame, thresholds: Sequence[Threshold]) -> list[tuple[Floats, str]]:
    """In one row, in their order. Neighbours move apart sideways; if the row is too short, some are left out."""
    if not thresholds:
        return []
    viewport = frame.viewport
    scale = frame.style.text_scale
    width = scale * (LETTER * max(len(threshold.text) for threshold in thresholds) + TAG_ENDS)
    most = max(1, int(viewport.width / width))
    shown = thresholds[:: math.ceil(len(thresholds) / most)]

    # Without the widths of the tags before it, each place need only be no less than the last.
    before = width * np.arange(len(shown))
    wanted = np.array([_across(frame, threshold.x) for threshold in shown]) - before
    pushed_right = np.maximum.accumulate(wanted)
    pushed_left = np.minimum.accumulate(wanted[::-1])[::-1]
    places = np.clip((pushed_left + pushed_right) / 2, width / 2, viewport.width - width / 2 - before[-1]) + before
    pixels = np.column_stack([places, np.full(len(shown), TAG_DEPTH * scale)])
    return [(place, threshold.text) for place, threshold in zip(viewport.to_plane(pixels), shown, strict=True)]


def height_ticks(frame: Frame) -> list[tuple[float, str]]:
    """Of all the bands. A low band has only every second or third."""
    room = TICK_ROOM * frame.style.text_scale * abs(frame.viewport.pixel[1])
    ticks: list[tuple[float, str]] = []
    for band in curves_in(frame.scene, frame.viewport).bands:
        heights = [height for height, _text in band.ticks]
        stride = math.ceil(room / (heights[1] - heights[0])) if len(heights) > 1 else 1
        ticks += band.ticks[::stride]
    return ticks


def _across(frame: Frame, x: float) -> float:
    return float(frame.viewport.to_pixels(np.array([x, 0.0]))[0])

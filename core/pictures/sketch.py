"""From strokes of a pen to a row of pixels that is centred, scaled and inked as the dataset's own pictures are.

A place is (x, y) in pixels of the picture, from its top left corner. So the first pixel's centre is (0.5, 0.5).
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Floats
from ..caching import cached_per_dataset, cached_property
from ..data.dataset import Dataset
from .sheet import NO_VALUE, Scale

MOST_ROWS = 500  # from which the style is learnt
SELDOM = 0.03  # the share of pictures whose ink may pass each side of the usual region
RUBBER = 0.2  # its width, as a share of the picture's longer side
WIDEST_PEN = 0.07  # likewise
SHORTEST_STEP = 0.015  # of the pen, likewise; a smaller move adds no point
MOST_ENLARGEMENT = 8.0  # so that a dot stays a dot
EDGE = 1.2  # pixels, over which a stroke fades into the background
MADE_UP_ON_BLACK = [(74, 48, 20), (255, 170, 40)]  # the background and the ink
MADE_UP_ON_WHITE = [(255, 232, 200), (190, 85, 0)]

Colours = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class PictureStyle:
    """How a dataset's pictures are usually drawn."""

    shape: tuple[int, int]  # height and width
    background: float  # the value of a pixel without ink
    ink: float  # that of a pixel full of ink
    levels: tuple[float, float]  # the extreme values: the one on the side of the background, then that of the ink
    two_valued: bool  # whether no pixel is in between
    size: float  # the longer side of the box around the ink
    top_left: Floats  # of the region that the ink seldom leaves
    bottom_right: Floats
    centre: Floats  # the ink's centre of mass
    stroke_width: float

    def ink_of(self, line: Floats) -> Floats:
        """(height, width): from 0 to 1, for a line through these places in the picture."""
        distances = _distances(_pixel_centres(self.shape), line).reshape(self.shape)
        radius = max(self.stroke_width / 2, 0.71)  # no place is further than √½ from a pixel's centre
        if self.two_valued:
            return (distances <= radius).astype(float)
        return np.clip(0.5 + (radius - distances) / EDGE, 0, 1)

    def colours(self, values: Floats) -> Colours:
        """(…, 3): from black to white, as on a sheet."""
        return Scale(min(self.levels), max(self.levels)).colours(values)

    def made_up_colours(self, values: Floats) -> Colours:
        """(…, 3): orange ink on a tinted background, so that no made-up pixel can pass for a real one."""
        blank, full = self.levels
        paper, ink = np.array(MADE_UP_ON_BLACK if blank < full else MADE_UP_ON_WHITE)
        amounts = np.clip((values - self.background) / (self.ink - self.background), 0, 1)
        colours = paper + amounts[..., None] * (ink - paper)
        colours[np.isnan(values)] = NO_VALUE
        return np.rint(colours).astype(np.uint8)


@cached_per_dataset
def picture_style(dataset: Dataset) -> PictureStyle:
    """Medians over rows from all parts of a dataset of pictures."""
    assert dataset.picture
    height, width = dataset.picture
    chosen = np.linspace(0, len(dataset) - 1, min(len(dataset), MOST_ROWS)).astype(int)
    pictures = dataset.rows(chosen)[:, : height * width].reshape(-1, height, width)
    values = pictures[~np.isnan(pictures)]
    if not len(values) or values.min() == values.max():
        return _plain_style(height, width)

    pictures = np.nan_to_num(pictures, nan=float(np.median(values)))
    border = np.hstack([pictures[:, 0], pictures[:, -1], pictures[:, :, 0], pictures[:, :, -1]])
    background = float(np.quantile(border, 0.5, method="lower"))
    levels = (float(values.min()), float(values.max()))
    if background > np.mean(levels):  # dark ink on white
        levels = (levels[1], levels[0])

    amounts = np.maximum((pictures - background) / (levels[1] - background), 0)
    amounts = amounts[amounts.any(axis=(1, 2))]
    peaks = amounts.max(axis=(1, 2), keepdims=True)
    amounts /= peaks
    top_lefts, bottom_rights = _boxes(amounts >= 0.5)
    return PictureStyle(
        shape=dataset.picture,
        background=background,
        ink=background + float(np.median(peaks)) * (levels[1] - background),
        levels=levels,
        two_valued=bool(np.isin(values, levels).all()),
        size=float(np.median((bottom_rights - top_lefts).max(axis=1))),
        top_left=np.quantile(top_lefts, SELDOM, axis=0),
        bottom_right=np.quantile(bottom_rights, 1 - SELDOM, axis=0),
        centre=np.median(_centres_of_mass(amounts), axis=0),
        stroke_width=float(np.median(_stroke_widths(amounts))),
    )


def _plain_style(height: int, width: int) -> PictureStyle:
    """For rows that are all of one shade, and so have nothing to teach."""
    corner = np.array([width, height], float)
    return PictureStyle(
        shape=(height, width),
        background=0.0,
        ink=1.0,
        levels=(0.0, 1.0),
        two_valued=False,
        size=max(height, width),
        top_left=np.zeros(2),
        bottom_right=corner,
        centre=corner / 2,
        stroke_width=1.0,
    )


def _boxes(inked: Flags) -> tuple[Floats, Floats]:
    """The top left and the bottom right corners (N, 2) of the boxes around the inked pixels (N, height, width)."""
    profiles = [np.asarray(inked.any(axis=axis)) for axis in (1, 2)]
    starts = [profile.argmax(axis=1) for profile in profiles]
    ends = [profile.shape[1] - profile[:, ::-1].argmax(axis=1) for profile in profiles]
    return np.array(starts, float).T, np.array(ends, float).T


def _centres_of_mass(amounts: Floats) -> Floats:
    """(N, 2), from the amounts of ink (N, height, width)."""
    _count, height, width = amounts.shape
    x = amounts.sum(axis=1) @ (np.arange(width) + 0.5)
    y = amounts.sum(axis=2) @ (np.arange(height) + 0.5)
    return np.column_stack([x, y]) / amounts.sum(axis=(1, 2))[:, None]


def _stroke_widths(amounts: Floats) -> Floats:
    """(N,): a long stroke has an area of width × length, and an outline of 2 × length."""
    padded = np.pad(amounts, ((0, 0), (1, 1), (1, 1)))
    down = np.diff(padded, axis=1)[:, :, :-1]
    across = np.diff(padded, axis=2)[:, :-1]
    outlines = np.hypot(down, across).sum(axis=(1, 2))
    return 2 * amounts.sum(axis=(1, 2)) / outlines


@dataclass(frozen=True, eq=False)
class Stroke:
    points: Floats  # (n, 2): places on the pad
    rubs: bool  # whether it is of the rubber


@dataclass(frozen=True, eq=False)
class Placement:
    """A place on the pad, times `scale`, plus `shift`, is its place in the picture."""

    scale: Floats  # (2,)
    shift: Floats  # (2,)


@dataclass(frozen=True, eq=False)
class Sketch:
    """What is on the pad. Strokes on a blank pad are centred and scaled; those over a picture stay where they are."""

    style: PictureStyle
    start: Floats | None = None  # (height, width): the picture under the strokes, with NaN for a gap
    strokes: tuple[Stroke, ...] = ()

    @property
    def is_blank(self) -> bool:
        return self.start is None and all(stroke.rubs for stroke in self.strokes)

    @property
    def rubber_width(self) -> float:
        return RUBBER * max(self.style.shape)

    @property
    def pen_width(self) -> float:
        """On the pad, where the strokes of coarse pictures would be too thick to write with."""
        return min(self.style.stroke_width, WIDEST_PEN * max(self.style.shape))

    def with_stroke(self, place: Floats, rubs: bool) -> Sketch:
        """With a new stroke that begins there. A blank pad has nothing to rub out."""
        if rubs and self.is_blank:
            return self
        return replace(self, strokes=(*self.strokes, Stroke(place[None], rubs)))

    def continued_to(self, place: Floats) -> Sketch:
        """With its last stroke made longer."""
        if not self.strokes:
            return self
        last = self.strokes[-1]
        if np.hypot(*(place - last.points[-1])) < SHORTEST_STEP * max(self.style.shape):
            return self
        longer = Stroke(np.vstack([last.points, place]), last.rubs)
        return replace(self, strokes=(*self.strokes[:-1], longer))

    @cached_property
    def placement(self) -> Placement:
        """Ink that was rubbed out still counts, so that rubbing never moves the rest."""
        if self.start is not None or self.is_blank:
            return Placement(np.ones(2), np.zeros(2))
        return _placement(self.style, tuple(stroke for stroke in self.strokes if not stroke.rubs))

    @cached_property
    def picture(self) -> Floats:
        """(height, width): what the model sees. What was rubbed out is NaN, until the pen goes over it again."""
        style = self.style
        picture = np.full(style.shape, style.background) if self.start is None else self.start
        for stroke in self.strokes:
            if stroke.rubs:
                picture = np.where(self._under_rubber(stroke), np.nan, picture)
            else:
                amounts = style.ink_of(stroke.points * self.placement.scale + self.placement.shift)
                under = np.nan_to_num(picture, nan=style.background)
                picture = np.where(amounts > 0, under + amounts * (style.ink - under), picture)
        return picture

    def colours(self, filled: Floats) -> Colours:
        """(height, width, 3): the picture, with these values in its gaps."""
        gaps = np.isnan(self.picture)[..., None]
        return np.where(gaps, self.style.made_up_colours(filled), self.style.colours(self.picture))

    def _under_rubber(self, stroke: Stroke) -> Flags:
        on_pad = (_pixel_centres(self.style.shape) - self.placement.shift) / self.placement.scale
        return _distances(on_pad, stroke.points).reshape(self.style.shape) <= self.rubber_width / 2


@lru_cache(maxsize=1)  # every move of the rubber asks again
def _placement(style: PictureStyle, strokes: tuple[Stroke, ...]) -> Placement:
    lines = [stroke.points for stroke in strokes]
    low = np.vstack(lines).min(axis=0)
    high = np.vstack(lines).max(axis=0)
    longer_side = max(style.size - style.stroke_width, 1)
    enlargement = longer_side / max(*(high - low), longer_side / MOST_ENLARGEMENT)
    room = np.maximum(style.bottom_right - style.top_left - style.stroke_width - [EDGE / 2, 0], 0.5)
    scale = enlargement / np.maximum(enlargement * (high - low) / room, 1)  # squeezed, if the data are narrower

    # First the box is centred, and then the centre of mass, as far as the ink stays in its usual region.
    shift = (style.top_left + style.bottom_right) / 2 - scale * (low + high) / 2
    amounts = np.max([style.ink_of(line * scale + shift) for line in lines], axis=0)
    margin = np.maximum(room - scale * (high - low), 0) / 2
    move = style.centre - _centres_of_mass(amounts[None])[0]
    return Placement(scale, shift + np.clip(move, -margin, margin))


def picture_of(dataset: Dataset, values: Mapping[str, float]) -> Floats:
    """(height, width), from values by column name. A pixel that is not named is a gap."""
    assert dataset.picture
    return np.array([values.get(name, np.nan) for name in dataset.pixels], float).reshape(dataset.picture)


def with_picture(dataset: Dataset, probe: Mapping[str, float] | None, picture: Floats) -> dict[str, float]:
    """The probe with these pixels in place of its own."""
    values = dict(probe or {})
    values.update(zip(dataset.pixels, picture.ravel().tolist(), strict=True))
    return {name: value for name, value in values.items() if not math.isnan(value)}


def _pixel_centres(shape: tuple[int, int]) -> Floats:
    """(height × width, 2), row by row."""
    y, x = np.indices(shape) + 0.5
    return np.column_stack([x.ravel(), y.ravel()])


def _distances(places: Floats, line: Floats) -> Floats:
    """(N,): from each place to the nearest segment of a line through points (n, 2)."""
    starts = line.astype(np.float32)
    steps = np.diff(starts, axis=0, append=starts[-1:])  # the last has no length, so that one point is a line too
    x = places[:, :1].astype(np.float32) - starts[:, 0]
    y = places[:, 1:].astype(np.float32) - starts[:, 1]
    along = (x * steps[:, 0] + y * steps[:, 1]) / np.maximum((steps**2).sum(axis=1), 1e-12)
    np.clip(along, 0, 1, out=along)
    x -= along * steps[:, 0]
    y -= along * steps[:, 1]
    return np.sqrt((x * x + y * y).min(axis=1), dtype=float)

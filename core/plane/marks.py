"""The kinds of mark that a plot is made of. `layers.py` turns a scene into a list of them, and a back end draws it.

Places are on the plane. Widths and radii are in the pixels of an ordinary screen, which a figure turns into points.
The back ends are `genclf_gui/painting/marks.py` for Qt and `core/files/figures/marks.py` for matplotlib.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from .colours import Paper, Pixels

_ANGLES = np.linspace(0, 2 * np.pi, 97)
_UNIT_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


@dataclass(frozen=True)
class Style:
    """What the marks must suit: the colours and the size of a canvas, a thumbnail or a figure."""

    paper: Paper
    muted: str  # the colour of what should stay in the background
    marker_scale: float = 1.0
    line_scale: float = 1.0
    annotation_scale: float = 1.0  # of the lines of arrows, and of other models' boundaries
    text_scale: float = 1.0
    thumbnail: bool = False  # too small for labels
    on_screen: bool = False  # it has handles and guides, and must never keep the window waiting
    grey: bool = False


class Stroke(NamedTuple):
    colour: str
    width: float  # 0 is the thinnest line that a screen can show
    dashes: tuple[float, ...] = ()  # the lengths of dashes and gaps, in line widths
    alpha: float = 1.0


class MarkerStyle(NamedTuple):
    shape: str  # a class's marker, or "cross"
    radius: float
    fill: str | None  # None is hollow
    edge: str
    edge_width: float


class Raster(NamedTuple):
    """An image, stretched over `width` × `height` pixels from the top left corner of the viewport."""

    padded: Pixels  # contiguous, with the top row first. It may have spare rows and columns after the image.
    rows: int
    columns: int
    width: float
    height: float
    opaque: bool = True  # or else its alpha is premultiplied


class Area(NamedTuple):
    outlines: Sequence[Floats]  # each (n, 2). In a hatched area, one inside another is a hole.
    colour: str
    alpha: float = 1.0  # of a solid area
    pattern: Literal["solid", "hatched", "cross-hatched"] = "solid"


class Line(NamedTuple):
    points: Floats  # (n, 2)
    stroke: Stroke


class Lines(NamedTuple):
    lines: Sequence[Floats]  # each (n, 2)
    stroke: Stroke


class Segments(NamedTuple):
    """Many straight pieces, which are quicker to draw than lines with corners."""

    ends: Floats  # (2, n, 2): the starts, and then the ends
    stroke: Stroke


class Ellipses(NamedTuple):
    centres: Floats  # (n, 2)
    axes: Floats  # (n, 2, 2): a row for each half axis
    strokes: Sequence[Stroke]
    rough: bool = False  # whether speed matters more than smoothness

    def outlines(self) -> Floats:
        """(n, corners, 2)"""
        circle = _UNIT_CIRCLE[::2] if self.rough else _UNIT_CIRCLE
        return self.centres[:, None] + circle @ self.axes


class Markers(NamedTuple):
    places: Floats  # (n, 2)
    styles: tuple[MarkerStyle, ...]
    which: Integers | None = None  # (n,): each place's position in `styles`. None if there is only one style.
    alpha: float = 1.0


class Arrow(NamedTuple):
    tail: Floats
    tip: Floats
    stroke: Stroke
    head: float  # its length on a screen; in a figure it follows the font


class Text(NamedTuple):
    """A "title" starts at its place, and the others are centred on theirs. All but a "note" clear their background."""

    place: Floats
    text: str
    role: Literal["note", "title", "name", "vector"]


class Tag(NamedTuple):
    """A short text in a rounded box."""

    place: Floats
    text: str
    edge: str


class Blend(NamedTuple):
    """A translucent image over an opaque one with pixels of the same size. Merged first, they are enlarged once."""

    under: Raster
    over: Raster


Mark = Raster | Blend | Area | Line | Lines | Segments | Ellipses | Markers | Arrow | Text | Tag

"""Places a figure's axes in their room, and then fits their texts, so that none is printed over another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator
from matplotlib.transforms import Bbox

from .decorations import INCH, LINE, MARGIN, font_size, moved
from .fonts import choose_fonts
from .lettering import longest_word, shortened, width_of, wrapped

PINNED = "pinned"  # the label of a text in a plot that would mislead if it were moved
TICK_SHARE = 0.3  # of the room, the most that a tick's name may take
PASSES = 3  # a wrapped name leaves its axes less room, in which another may need wrapping
SHIFTS = sorted(range(-8, 9), key=abs)  # that a text may try, upwards, in halves of its height


def lay_out(figure: Figure, room: Bbox, places: Sequence[Bbox] = ()) -> None:
    """`room` is in points. `places` are where the axes must stand, if that is already settled."""
    every_axes = figure.findobj(Axes)
    for axes in every_axes:
        shorten_ticks(axes.yaxis, TICK_SHARE * room.width)
    names = {label: label.get_text() for axes in every_axes for label, _length in _labels(axes)}
    for _pass in range(PASSES):
        choose_fonts(figure.findobj(Text))
        _place_axes(figure, room, places)
        changes = [_wrap_labels(axes, names) for axes in every_axes]
        changes += [fit_ticks_across(axes, TICK_SHARE * room.height) for axes in every_axes]
        if not any(changes):
            break
    separate_texts(figure, room)


def _place_axes(figure: Figure, room: Bbox, places: Sequence[Bbox]) -> None:
    if not places:
        shares = room.transformed(figure.dpi_scale_trans - figure.transFigure).get_points() / INCH
        pad = MARGIN * font_size() / INCH
        ConstrainedLayoutEngine(rect=Bbox(shares).bounds, w_pad=pad, h_pad=pad, compress=True).execute(figure)
    for axes, place in zip(figure.axes, places, strict=False):
        axes.set_position(place)
    for axes in figure.findobj(Axes):
        locator: Any = axes.get_axes_locator()  # an inset has one, which follows its parent
        axes.apply_aspect(locator(axes, None) if locator else None)


def _labels(axes: Axes) -> Iterator[tuple[Text, float]]:
    """Its title and the names of its axes, each with the points that it may run along."""
    width = axes.bbox.width * INCH / axes.figure.dpi
    height = axes.bbox.height * INCH / axes.figure.dpi
    yield axes.title, width
    yield axes.xaxis.label, width
    yield axes.yaxis.label, height


def _wrap_labels(axes: Axes, names: dict[Text, str]) -> bool:
    """Returns whether any has changed."""
    changed = False
    for label, length in _labels(axes):
        words = wrapped(names[label], length, _size(label), most_lines=2)
        changed |= words != label.get_text()
        label.set_text(words)
    return changed


def _size(text: Text) -> float:
    return text.get_fontproperties().get_size_in_points()


# Ticks


def shorten_ticks(axis: Axis, width: float) -> None:
    labels = axis.get_ticklabels()
    names = [shortened(label.get_text(), width, _size(label)) for label in labels]
    if names != [label.get_text() for label in labels] and isinstance(axis.get_major_locator(), FixedLocator):
        axis.set_ticks(axis.get_ticklocs(), names)


def fit_ticks_across(axes: Axes, depth: float) -> bool:
    """Names that are too long for their places are wrapped, or else stood on end. Returns whether any was."""
    axis = axes.xaxis
    labels = _shown_ticks(axis)
    names = [label.get_text() for label in labels]
    if not any(letter.isalpha() for name in names for letter in name):  # numbers are thinned out instead
        return False
    size = _size(labels[0])
    if labels[0].get_rotation():
        shorten_ticks(axis, depth)
        return names != [label.get_text() for label in _shown_ticks(axis)]

    most_lines = max(1, int(depth / (LINE * size)))
    places = [label.get_position()[0] for label in labels]
    pixels = [axes.transData.transform((place, 0))[0] for place in places]
    step = min((abs(right - left) for left, right in pairwise(pixels)), default=axes.bbox.width)
    width = step * INCH / axes.figure.dpi - 0.6 * size
    if all(width_of(name, size) <= width for name in names):
        return False
    if all(longest_word(name, size) <= width for name in names) and width > 4 * size:
        axis.set_ticks(places, [wrapped(name, width, size, most_lines) for name in names])
    else:
        axis.set_ticks(places, [shortened(" ".join(name.split()), depth, size) for name in names], rotation=90)
    return True


def _shown_ticks(axis: Axis) -> list[Text]:
    """The labels of the ticks that are in range."""
    low, high = sorted(axis.get_view_interval())
    slack = 1e-9 * (high - low)
    along = 0 if axis is axis.axes.xaxis else 1
    labels = [label for label in axis.get_ticklabels() if label.get_text()]
    return [label for label in labels if low - slack <= label.get_position()[along] <= high + slack]


# Texts that would still collide


def separate_texts(figure: Figure, room: Bbox) -> None:
    """Leaves out the ticks' labels that crowd their neighbours, and moves the texts in each plot apart."""
    choose_fonts(figure.findobj(Text))
    page = Bbox(room.get_points() * figure.dpi / INCH)
    margin = 0.2 * font_size() * figure.dpi / INCH
    taken: list[Bbox] = []
    for axes in figure.findobj(Axes):
        for axis in (axes.xaxis, axes.yaxis):
            _thin_ticks(axis, taken)
        within = (axes.bbox if axes.get_frame_on() else page).padded(-margin)
        in_plot: list[Bbox] = []
        for text in axes.texts:
            if text.get_text():
                _find_place(text, within, in_plot)


def _thin_ticks(axis: Axis, taken: list[Bbox]) -> None:
    """Each counts as wide as the widest, so that those left are evenly spaced."""
    labels = _shown_ticks(axis)
    boxes = [label.get_window_extent() for label in labels]
    widest = max((box.width for box in boxes), default=0.0)
    for label, box in zip(labels, boxes, strict=True):
        space = 0.0 if label.get_rotation() else 0.4 * _size(label) * axis.axes.figure.dpi / INCH
        needed = box.padded((widest - box.width + space) / 2, 0) if axis is axis.axes.xaxis else box
        if needed.count_overlaps(taken):
            label.set_visible(False)
        else:
            taken.append(needed)


def _find_place(text: Text, within: Bbox, taken: list[Bbox]) -> None:
    """The nearest that is inside and free, above or below its own. Without one, it is left out."""
    assert text.figure
    points_per_pixel = INCH / text.figure.dpi
    box = text.get_window_extent()
    if text.get_bbox_patch():
        box = box.padded(0.3 * _size(text) / points_per_pixel)
    right = max(within.x0 - box.x0, 0) + min(within.x1 - box.x1, 0)
    inwards = max(within.y0 - box.y0, 0) + min(within.y1 - box.y1, 0)
    is_in_sight = box.overlaps(within.padded(box.height)) and box.width <= within.width
    for shift in [0] if text.get_label() == PINNED else SHIFTS:
        up = inwards + shift * 0.51 * box.height
        place = box.translated(right, up)
        is_inside = within.y0 - 1 <= place.y0 and place.y1 <= within.y1 + 1
        if is_in_sight and is_inside and not place.count_overlaps(taken):
            text.set_transform(
                moved(text.get_transform(), text.figure, right * points_per_pixel, up * points_per_pixel)
            )
            taken.append(place)
            return
    text.set_visible(False)

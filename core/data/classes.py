"""A class's name, colour and marker, and the sort order of names."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from .numbers import as_number as as_number
from .numbers import number_name as number_name

Marker = Literal["circle", "triangle", "square", "diamond", "down", "plus", "star"]
MARKERS: tuple[Marker, ...] = get_args(Marker)

# Okabe and Ito's colour-blind safe set, then three of Paul Tol's. Each of the rest is as far as it can be from those
# before it; so many cannot all be told apart by a colour-blind eye, and the seven markers then do that.
COLOURS = (
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#cc79a7",
    "#e69f00",
    "#56b4e9",
    "#b5a900",
    "#6f52b8",
    "#882255",
    "#777777",
    *("#60d048", "#f83058", "#405000", "#f8a888", "#783818", "#f870f0", "#b0b878", "#e00088"),
    *("#007810", "#b8a8f8", "#980090", "#005848", "#80c8c0", "#a07828", "#584070", "#a00008"),
)
GLYPHS = {"circle": "●", "triangle": "▲", "square": "■", "diamond": "◆", "down": "▼", "plus": "✚", "star": "★"}


@dataclass(frozen=True)
class ClassLabel:
    name: str
    colour: str  # as #rrggbb
    marker: Marker


def styled(names: Iterable[str]) -> tuple[ClassLabel, ...]:
    return tuple(
        ClassLabel(name, COLOURS[index % len(COLOURS)], MARKERS[index % len(MARKERS)])
        for index, name in enumerate(names)
    )


def next_class(classes: Sequence[ClassLabel]) -> ClassLabel:
    """A new class with a free number, and the colour and marker that are least in use."""
    names = {label.name for label in classes}
    name = next(str(n) for n in range(len(classes) + 1, 2 * len(classes) + 2) if str(n) not in names)
    colour = min(COLOURS, key=[label.colour for label in classes].count)
    return ClassLabel(name, colour, min(MARKERS, key=[label.marker for label in classes].count))


def natural_key(name: str) -> tuple[float, list[str | float], str]:
    """Sorts numbers by value and ahead of words, and `day 2` before `day 10`."""
    if (number := as_number(name)) is not None:
        return number, [], name
    parts = re.split(r"([0-9]+)", name.casefold())
    return float("inf"), [float(part) if index % 2 else part for index, part in enumerate(parts)], name

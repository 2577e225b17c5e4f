"""A small chart as data, which the window paints and matplotlib exports."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..data.columns import Marker
from .numbers import number

SHORTEST_AXIS = 1e-305  # any shorter, and the step between its ticks underflows, as densities far from the data do
DIVERGING = ((33, 102, 172), (146, 197, 222), (247, 247, 247), (244, 165, 130), (178, 24, 43))  # ColorBrewer's RdBu
UNDEFINED = (150, 150, 150)  # the colour of a correlation with a constant
KEY_TICKS = ((-1.0, "−1"), (0.0, "0"), (1.0, "1"))


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    ticks: Sequence[tuple[float, str]]
    log: bool = False
    log_odds: bool = False  # whether it shows probabilities, each placed at its log odds
    steps: Sequence[float] = ()  # if given, the values that the places 0, 1, 2… stand for

    def value_at(self, place: float) -> float:
        """What a place along it stands for."""
        if self.steps:
            return self.steps[min(max(round(place), 0), len(self.steps) - 1)]
        return 1 / (1 + math.exp(-place)) if self.log_odds else place


@dataclass(frozen=True, eq=False)
class Series:
    name: str  # a series without a name is left out of the legend
    colour: str | None  # None for the theme's text colour
    points: Floats  # (n, 2)
    line: bool = True
    marker: Marker | None = None
    errors: Floats | None = None  # (n,): the half height of a band
    dashed: bool = False
    filled: bool = False  # whether the area between the line and y = 0 is shaded
    bars: float = 0.0  # if above 0, each point is the end of a horizontal bar of this thickness
    centroid: bool = False  # whether its markers are large and outlined


class Label(NamedTuple):
    text: str
    x: float
    y: float


@dataclass(frozen=True, eq=False)
class ThresholdMarker:
    """Where the present threshold lies on a chart. Dragging it chooses the nearest of the others."""

    place: Floats  # (2,)
    places: Floats  # (n, 2)
    levels: Floats  # (n,): the threshold at each
    classes: tuple[str, str]  # the positive class, whose posterior it is on, and the other


@dataclass(frozen=True, eq=False)
class HeatMap:
    names: Sequence[str]  # of its rows from the top down, and of its columns
    correlations: Floats  # (D, D)

    def extremes(self) -> list[tuple[str, str, float]]:
        """The pair with the highest correlation, and that with the lowest; or none, if no pair has one."""
        pairs = np.where(np.tri(len(self.names), dtype=bool), np.nan, self.correlations)
        if np.isnan(pairs).all():
            return []
        cells = [divmod(int(find(pairs)), len(pairs)) for find in (np.nanargmax, np.nanargmin)]
        return [(self.names[i], self.names[j], float(pairs[i, j])) for i, j in cells]


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    guides: Sequence[Floats] = ()  # faint lines, (2, 2) each
    arrows: Sequence[Label] = ()  # from the origin, each with its name
    mark: ThresholdMarker | None = None
    names: Sequence[str] = ()  # in a bar chart, of the bars from the top down
    panels: Sequence[Chart] = ()  # one below another, on this chart's x axis; its own series then only make the legend
    heat: HeatMap | None = None

    def rows(self) -> Iterator[list[object]]:
        """As a long table; a heat map as its matrix."""
        if self.heat:
            yield ["", *self.heat.names]
            for name, row in zip(self.heat.names, self.heat.correlations.tolist(), strict=True):
                yield [name, *row]
            return
        if self.panels:
            yield ["panel", "series", self.x.title, self.y.title]
            for panel in self.panels:
                for series in panel.series:
                    yield from ([panel.title, series.name, x, y] for x, y in series.points.tolist())
            return
        yield ["series", self.x.title, self.y.title, "standard error"]
        for series in self.series:
            errors = [""] * len(series.points) if series.errors is None else series.errors.tolist()
            for at, ((x, y), error) in enumerate(zip(series.points.tolist(), errors, strict=True)):
                yield [series.name or self.title, self.x.value_at(x), self.names[at] if self.names else y, error]


def correlation_chart(title: str, names: Sequence[str], correlations: Floats) -> Chart:
    axis = Axis("", 0, len(names), [])
    return Chart(title, axis, axis, [], heat=HeatMap(names, correlations))


def heat_colours(correlations: Floats) -> NDArray[np.uint8]:
    """(…, 3): blue at −1, white at 0 and red at 1, which colour-blind readers can tell apart."""
    levels = np.linspace(-1, 1, 255)
    stops = np.linspace(-1, 1, len(DIVERGING))
    scale = np.column_stack([np.interp(levels, stops, channel) for channel in np.transpose(DIVERGING)])
    palette = np.vstack([scale, UNDEFINED]).round().astype(np.uint8)
    positions = np.nan_to_num(np.rint(127 * (np.clip(correlations, -1, 1) + 1)), nan=len(levels))
    return palette.take(positions.astype(np.intp), axis=0)


def unit_axis(title: str) -> Axis:
    return Axis(title, -0.04, 1.04, [(0, "0"), (0.5, "0.5"), (1, "1")])


def linear_axis(title: str, values: Floats, margin: float = 0.04, from_zero: bool = False) -> Axis:
    """An axis that holds these values, with about five round ticks."""
    finite = values[np.isfinite(values)]
    if not len(finite):
        finite = np.array([0.0, 1.0])
    low = float(finite.min())
    high = float(finite.max())
    if from_zero:
        low = min(low, 0.0)
        high = max(high, 0.0)
    span = high - low or abs(high) or 1.0
    if not (from_zero and low == 0):
        low -= margin * span
    high += margin * span
    if high - low < SHORTEST_AXIS:
        high = low + max(abs(low), 1.0)

    unit = 10.0 ** math.floor(math.log10((high - low) / 7))
    step = next(unit * multiple for multiple in (1, 2, 5, 10) if (high - low) / (unit * multiple) <= 7.5)
    ticks = [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return Axis(title, low, high, [(value, number(value, 1, step)) for value in ticks])

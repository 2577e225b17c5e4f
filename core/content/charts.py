"""A small chart as data, which the window paints and matplotlib exports."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..arrays import Floats
from ..data.classes import Marker


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    ticks: Sequence[tuple[float, str]]
    log: bool = False


@dataclass(frozen=True, eq=False)
class Series:
    name: str  # a series without a name is left out of the legend
    colour: str | None  # None for the theme's text colour
    points: Floats  # (n, 2)
    line: bool = True
    marker: Marker | None = None
    errors: Floats | None = None  # (n,): the half height of a band
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    guides: Sequence[Floats] = ()  # faint lines, (2, 2) each

    def rows(self) -> Iterator[list[object]]:
        """As a long table."""
        yield ["series", self.x.title, self.y.title, "standard error"]
        for series in self.series:
            errors = [""] * len(series.points) if series.errors is None else series.errors.tolist()
            for point, error in zip(series.points.tolist(), errors, strict=True):
                yield [series.name or self.title, *point, error]


def unit_axis(title: str) -> Axis:
    return Axis(title, -0.04, 1.04, [(0, "0"), (0.5, "0.5"), (1, "1")])

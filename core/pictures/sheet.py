"""A sheet of small pictures, as data. The window paints it, and a figure draws the same."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ..analysis.document import SheetKind
from ..arrays import Floats
from ..language import N_, _, join_sentences
from ..notices import Notice, Refusal

TITLES: dict[SheetKind, str] = {
    "samples": N_("Samples"),
    "means": N_("Means"),
    "variances": N_("Variances"),
    "directions": N_("Directions of variation"),
    "components": N_("Mixture components"),
    "weights": N_("Weights"),
    "mistakes": N_("Mistakes"),
    "atypical": N_("Least typical rows"),
}
BLACK_TO_WHITE = [(0, 0, 0), (255, 255, 255)]
BLUE_TO_RED = [(33, 102, 172), (255, 255, 255), (178, 24, 43)]
NO_VALUE = (150, 170, 140)  # on neither scale


@dataclass(frozen=True)
class Scale:
    """From a pixel's value to its colour. A value beyond an end has that end's colour."""

    low: float = 0.0
    high: float = 1.0
    diverging: bool = False  # blue through white to red, and not black to white
    title: str = ""
    low_text: str = ""  # the key's words at each end
    high_text: str = ""

    def colours(self, values: Floats) -> NDArray[np.uint8]:
        """(…, 3): red, green and blue."""
        stops = np.array(BLUE_TO_RED if self.diverging else BLACK_TO_WHITE)
        levels = np.linspace(0, 1, len(stops))
        shares = (values - self.low) / (self.high - self.low)
        colours = np.stack([np.interp(shares, levels, channel) for channel in stops.T], axis=-1)
        colours[np.isnan(values)] = NO_VALUE
        return np.rint(colours).astype(np.uint8)

    def key(self, steps: int = 256) -> NDArray[np.uint8]:
        """(steps, 3): the colours from `low` to `high`."""
        return self.colours(np.linspace(self.low, self.high, steps))


@dataclass(frozen=True, eq=False)
class Tile:
    values: Floats  # (height, width); NaN for a pixel that is missing, or that the model does not use
    caption: str = ""  # a few words, under it
    label: int | None = None  # its class, as a position in the dataset
    made_up: bool = False  # whether the model drew it at random
    row: int | None = None  # the row that it is, if it is a real one
    in_test_file: bool = False  # whether `row` counts in the test file, and not in the dataset


@dataclass(frozen=True, eq=False)
class TileRow:
    tiles: tuple[Tile, ...]  # from the first column on; there may be fewer than the sheet has columns
    title: str = ""
    label: int | None = None  # the class of all its tiles, as a position in the dataset


@dataclass(frozen=True)
class Heading:
    """The title over `count` neighbouring columns."""

    title: str
    count: int = 1
    apart: bool = False  # whether a gap sets them off from the columns before


@dataclass(frozen=True, eq=False)
class Sheet:
    """Its texts are plain, and in the current language."""

    kind: SheetKind
    rows: tuple[TileRow, ...] = ()
    scale: Scale = Scale()
    caption: str = ""
    headings: tuple[Heading, ...] = ()  # none, or from the first column to the last
    why_empty: Notice | None = None  # why it has no rows, with any remedies

    @property
    def title(self) -> str:
        return _(TITLES[self.kind])

    @property
    def tiles(self) -> list[Tile]:
        return [tile for row in self.rows for tile in row.tiles]

    @property
    def column_count(self) -> int:
        return max((len(row.tiles) for row in self.rows), default=0)

    @property
    def holds_rows(self) -> bool:
        """Whether it shows real rows."""
        return any(tile.row is not None for tile in self.tiles)

    def lying_down(self) -> Sheet:
        """For a page: a sheet that would be a narrow strip has its rows turned into columns."""
        width = self.column_count
        is_full = all(len(row.tiles) == width for row in self.rows)
        if self.headings or not is_full or len(self.rows) <= 2 * width:
            return self
        rows = tuple(TileRow(tiles) for tiles in zip(*(row.tiles for row in self.rows), strict=True))
        return replace(self, rows=rows, headings=tuple(Heading(row.title) for row in self.rows))

    def check(self) -> None:
        """Refuses an empty sheet, with its reason."""
        if self.why_empty:
            raise Refusal(self.why_empty.code, self.why_empty.wording, **self.why_empty.values)

    @property
    def description(self) -> str:
        """For those who cannot see it."""
        if self.why_empty:
            return self.why_empty.message
        count = _("{title}: {count} pictures.").format(title=self.title, count=len(self.tiles))
        return join_sentences(count, self.caption)

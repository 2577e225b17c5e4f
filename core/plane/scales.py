"""An axis that is spaced as a feature's logarithm or square root, with ticks in either units."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ..analysis.document import ScaleKind
from ..arrays import Floats
from ..content.charts import linear_axis
from ..content.numbers import setting
from ..fitting.steps.derived import FUNCTIONS
from ..language import N_

Ticks = list[tuple[float, str]]  # the place and the text of each

SCALE_TITLES: dict[ScaleKind, str] = {
    "linear": N_("Linear"),
    "units": N_("Transformed, in the original units"),
    "transformed": N_("Transformed values"),
}
NO_SCALE = N_("That scale needs a transformed feature on an axis. Give it a transform first, such as log.")
MOST_TICKS = 10  # at even steps; no two ticks are closer than those
FEWEST_DECADES = 3
FEWEST_TICKS = 4


@dataclass(frozen=True)
class Scale:
    """A value x stands at f(x)."""

    function: str  # a key of FUNCTIONS
    in_units: bool  # whether the ticks and the title are of x, and not of f(x)

    def places(self, values: Floats) -> Floats:
        """NaN outside the function's domain."""
        function = FUNCTIONS[self.function]
        return function.forward(np.where(function.outside(values), np.nan, values))

    def values(self, places: Floats) -> Floats:
        return FUNCTIONS[self.function].inverse(places)

    def rounded(self, places: Floats, pixel: float) -> Floats:
        """The places of the nearest values that have just enough decimals to tell one pixel from the next."""
        values = self.values(places)
        widths = np.maximum(self.values(places + abs(pixel)) - values, 1e-300)
        units = 10.0 ** np.floor(np.log10(widths / 2))
        return self.places(np.rint(values / units) * units)

    def name(self, feature: str) -> str:
        """Of f(x)."""
        return FUNCTIONS[self.function].pattern.format(feature)

    def ticks(self, low: float, high: float) -> Ticks:
        """Between two places, at the roundest values of x that are enough: 1, 10, 100; 1, 2, 5; or even steps."""
        ends = self.values(np.array([low, high]))
        if ends[1] > 0:
            top = math.floor(math.log10(ends[1]))
            bottom = math.floor(math.log10(ends[0])) if ends[0] > 0 else min(0, top - 2)
            decades = self._spaced([10.0**power for power in range(bottom, top + 1)], low, high)
            if self.function != "sqrt" and len(decades) >= FEWEST_DECADES:
                return decades
            digits = (1, 2, 3, 5) if self.function == "sqrt" else (1, 2, 5)
            steps = [digit * 10.0**power for power in range(bottom, top + 1) for digit in digits]
            if len(ticks := self._spaced(steps, low, high)) >= FEWEST_TICKS:
                return ticks
        even = linear_axis("", ends, 0).ticks
        places = self.places(np.array([value for value, _text in even])).tolist()
        return [(place, text) for place, (_value, text) in zip(places, even, strict=True) if low <= place <= high]

    def _spaced(self, values: list[float], low: float, high: float) -> Ticks:
        """0 and these rising values, without any that is out of range or would crowd the one before."""
        values = [0.0, *values]
        ticks: Ticks = []
        for value, place in zip(values, self.places(np.array(values)).tolist(), strict=True):
            has_room = not ticks or place - ticks[-1][0] >= (high - low) / MOST_TICKS
            if low <= place <= high and has_room:
                ticks.append((place, setting(value)))
        return ticks

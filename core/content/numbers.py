"""Numbers as people read them, also as subscripts; and long matrices and tables cut short.

A number has `DIGITS` significant digits, or more if it is `Precise`. Numbers that stand together share their decimal
places. The window and the documents round alike, since they all come here.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import chain, repeat
from typing import NamedTuple, TypeGuard, TypeVar

from ..arrays import Floats
from ..data.columns import Column
from ..data.conversion import cell_text
from ..data.numbers import short_name
from .elements import Cell, Exp, Matrix, Percent, Precise, Ratio, Rounded

T = TypeVar("T")
LONGEST_RESULT = 10_001  # rows or columns of a table of results: one for every feature that there can be
MOST_DIGITS = 15  # that a float holds
DIGITS = 3  # significant digits
MOST_PADDING = 2  # the decimal places that a number may gain, so as to match its neighbours
RAISED = str.maketrans("0123456789-−T", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻ᵀ")
LOWERED = str.maketrans("0123456789-", "₀₁₂₃₄₅₆₇₈₉₋")


class Numeral(NamedTuple):
    """digits × 10^power. The digits of a fraction are such as -3/2."""

    digits: str
    power: int = 0
    value: float | None = None  # before rounding

    def __str__(self) -> str:
        digits = self.digits.replace("-", "−")
        return f"{digits}×10{str(self.power).translate(RAISED)}" if self.power else digits


def figure(value: float | Fraction | Exp | Rounded, digits: int = DIGITS, resolution: float = 0.0) -> Numeral:
    """To `digits` significant digits, or more where that is needed to show the resolution."""
    if not isinstance(value, float):
        return _other_figure(value, digits, resolution)
    if isinstance(value, Percent):
        return Numeral(percent(value, digits - 2))
    if value == 0 or not math.isfinite(value):
        return Numeral({0: "0", math.inf: "∞", -math.inf: "-∞"}.get(value, "–"))
    digits, places = _digits_and_places(value, digits, resolution)
    if places is not None:
        return Numeral(_decimal(value, places), 0, value)
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return Numeral(mantissa, int(exponent), value)


def _other_figure(value: float | Fraction | Exp | Rounded, digits: int, resolution: float) -> Numeral:
    if isinstance(value, int):
        return Numeral(f"{value:,}" if abs(value) >= 10_000 else str(value))
    if isinstance(value, Rounded):
        return Numeral(_decimal(value.value, value.places), 0, value.value)
    if isinstance(value, Exp):
        if not math.isfinite(value.log) or abs(value.log) < 700:
            return figure(math.exp(value.log), digits)
        power, rest = divmod(value.log / math.log(10), 1)
        mantissa, carry = f"{10**rest:.{digits - 1}e}".split("e")
        return Numeral(mantissa, int(power) + int(carry))
    return Numeral(str(value)) if isinstance(value, Fraction) else figure(float(value), digits, resolution)


def _digits_and_places(value: float, digits: int, resolution: float) -> tuple[int, int | None]:
    """The significant digits to show, and the decimal places; None if it needs a power of ten."""
    power = _power_of_ten(value, digits)
    if isinstance(value, Precise):
        resolution = value.resolution
    if 0 < resolution < math.inf:
        needed = power - math.floor(math.log10(resolution)) + 1
        digits = min(MOST_DIGITS, max(digits, needed))
    if -4 < power < max(6, digits):
        return digits, max(0, digits - 1 - power)
    return digits, None


@lru_cache(maxsize=256)
def _power_of_ten(value: float, digits: int) -> int:
    """After rounding, so that 999.7 to three digits has the power 3."""
    return int(f"{value:.{digits - 1}e}".partition("e")[2])


def _decimal(value: float, places: int) -> str:
    """A half is rounded away from 0, as by hand: 1.125 is 1.13, even if the arithmetic left it a hair under."""
    return f"{value + math.copysign(10.0 ** (-places - 10), value):z.{places}f}"


def shows_exactly(shown: Numeral) -> bool:
    return shown.value is None or _is_close(float(f"{shown.digits}e{shown.power}"), shown.value)


def fits_places(value: float, places: int) -> bool:
    return _is_close(round(value, places), value)


def _is_close(shown: float, value: float) -> bool:
    return math.isclose(shown, value, rel_tol=1e-12)


def places_for(value: float, digits: int, resolution: float = 0.0) -> int | None:
    """The decimal places of the value by itself; None if it needs a power of ten."""
    if value == 0 or isinstance(value, int) or not math.isfinite(value):
        return 0
    return _digits_and_places(value, digits, resolution)[1]


def matrix_places(matrix: Matrix, digits: int) -> int | None:
    """The decimal places that suit every entry; None if they are exact, or too unlike in size to share any."""
    values = matrix.values
    if matrix.places is not None or values.dtype == object:
        return matrix.places
    # A covariance's scale is on its diagonal.
    is_square = values.ndim == 2 and values.shape[0] == values.shape[1]
    by_diagonal = is_square and all(values.diagonal()[:144].tolist())

    def sample_of(array: Floats) -> list[float]:
        if array.ndim == 1:
            return list(array[:144].tolist())
        if by_diagonal:
            return list(array.diagonal()[:144].tolist())
        return list(array[:12, :12].ravel().tolist())

    resolutions = repeat(0.0) if matrix.resolution is None else sample_of(matrix.resolution)
    needed = set()
    for value, resolution in zip(sample_of(values), resolutions, strict=False):
        if value and math.isfinite(value):
            places = places_for(value, digits, resolution)
            if places is None:
                return None
            needed.add(places)
    return _shared_places(needed)


def _shared_places(needed: set[int]) -> int | None:
    if needed and max(needed) - min(needed) <= MOST_PADDING:
        return max(needed)
    return None


def shared_resolution(values: Iterable[float]) -> float:
    """The resolution at which all these have the same decimal places. Infinite if they are too unlike in size."""
    needed = {places_for(value, DIGITS) for value in values if value and math.isfinite(value)}
    shared = _shared_places({places for places in needed if places is not None})
    return math.inf if shared is None else 5 * 10.0**-shared


def with_same_places(rows: Sequence[Sequence[Cell]]) -> list[list[Cell]]:
    """A table whose decimals have the same places, unless they are too unlike in size."""
    resolution = shared_resolution(cell for row in rows for cell in row if _is_decimal(cell))

    def padded(cell: Cell) -> Cell:
        if resolution < math.inf and _is_decimal(cell) and places_for(cell, DIGITS) is not None:
            return Precise(cell, resolution)
        return cell

    return [list(map(padded, row)) for row in rows]


def _is_decimal(cell: Cell) -> TypeGuard[float]:
    return isinstance(cell, float) and not isinstance(cell, Percent)


def number(value: float | Fraction | Exp | Rounded, digits: int = DIGITS, resolution: float = 0.0) -> str:
    return str(figure(value, digits, resolution))


def percent(share: float, places: int = 1) -> str:
    """With one more place within 0.1% of either end, where a few rows in many would be rounded away."""
    if math.isnan(share):
        return "–"
    if 0 < share < 0.001 or 0.999 < share < 1:
        places += 1
    return f"{_decimal(100 * share, places)}%"


def typeset(typed: str) -> str:
    """A number as it is typed, such as -2.5e-07, with the minus and the power of ten that all others have."""
    digits, _e, power = typed.partition("e")
    return str(Numeral(digits, int(power or 0)))


def setting(value: float, digits: int = 6) -> str:
    """A number that was chosen and not computed, so it has no trailing zeros: 0.5, 1/3 or 1×10⁻⁵."""
    return typeset(short_name(value, digits))


def value_text(column: Column, value: float) -> str:
    """A value of the data is as it was given, up to ten digits."""
    text = cell_text(column, value)
    if not column.numeric:
        return text
    return typeset(text if len(text) <= 10 else f"{value:.10g}")


def log_likelihood(value: float) -> Precise:
    """Only its differences mean anything, so it keeps two decimal places however large it is."""
    return Precise(value, 0.05)


def aligned(value: float, places: int = 3) -> float | Rounded:
    """For a table's column, in which the decimal points should stand one above another."""
    return Rounded(value, places) if abs(value) < 1e6 else value


def exact(value: float, digits: int) -> Numeral:
    """A count, which smoothing may have made fractional, without trailing zeros."""
    if float(value).is_integer() and value < 1e15:
        return figure(int(value))
    return Numeral(f"{value:.{digits + 2}g}")


def ratio_figure(ratio: Ratio, digits: int) -> Numeral:
    if abs(ratio.denominator - 1) < 1e-12 and not float(ratio.numerator).is_integer():
        return exact(ratio.numerator, digits)
    return Numeral(f"{exact(ratio.numerator, digits).digits}/{exact(ratio.denominator, digits).digits}")


def fraction(ratio: Ratio, digits: int) -> str:
    return str(ratio_figure(ratio, digits))


def shorter_forms(shown: str) -> Iterator[str]:
    """For a narrow cell, from the longest down. Only decimal places go, since the rest tells the number's size."""
    digits, _times, power = shown.partition("×10")
    whole, _point, decimals = digits.partition(".")
    for places in reversed(range(len(decimals))):
        if power:
            yield f"{_decimal(float(digits.replace('−', '-')), places).replace('-', '−')}×10{power}"
        else:
            yield f"{whole}.{decimals[:places]}".rstrip(".") + "…"
    yield "…"


@lru_cache(maxsize=1024)
def feature_symbol(name: str) -> str:
    """In an equation or on an axis x1 is x₁, also within such derived names as ln x1. Any other name stays."""
    return re.sub(r"(?:^|(?<=[ (·√]))x[0-9]+(?=$|[)·²³])", lambda found: found.group().translate(LOWERED), name)


@lru_cache(maxsize=1024)
def class_symbol(name: str) -> str:
    """A class that goes by a number is C₁, since P(1) would read as the probability of a value."""
    return "C" + name.translate(LOWERED) if re.fullmatch("-?[0-9]+", name) else name


def elided(items: Sequence[T], most: int) -> list[T | None]:
    """The items; or, if there are too many, the first ones, None for the gap, and the last."""
    return list(items) if len(items) <= most else [*items[: most - 2], None, items[-1]]


def entries(matrix: Matrix, digits: int, most: int) -> list[list[Numeral]]:
    """The rows of a matrix, with dots for what is left out."""
    values = matrix.values
    places = matrix_places(matrix, digits)
    if places is not None and values.dtype == float and max(values.shape) <= most and not matrix.diagonal:
        whole = values.reshape(len(values), -1).tolist()
        if all(abs(value) < 1e15 for value in chain(*whole)):  # the usual case, which a frame has many of
            return [[Numeral(_decimal(value, places), 0, value) for value in row] for row in whole]
    rows = elided(range(len(values)), most)

    def shown(*at: int) -> Numeral:
        value = values[at]
        if not isinstance(value, float) and isinstance(value, int | Fraction):  # Fraction is slow to test for
            return figure(value)
        if places is None or not abs(value) < 1e15:
            return figure(float(value), digits, 0.0 if matrix.resolution is None else matrix.resolution[at])
        return Numeral(_decimal(float(value), places), 0, float(value))

    if values.ndim == 1 and not matrix.diagonal:
        return [[Numeral("⋮") if i is None else shown(i)] for i in rows]

    def entry(i: int | None, j: int | None) -> Numeral:
        if i is None:
            return Numeral("⋱" if j is None else "⋮")
        if j is None:
            return Numeral("⋯")
        if matrix.diagonal:
            return shown(i) if i == j else Numeral("0")
        return shown(i, j)

    return [[entry(i, j) for j in elided(range(values.shape[-1]), most)] for i in rows]

"""Numbers as people read them, and long matrices and tables cut short."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, repeat
from typing import NamedTuple, TypeVar

from ..arrays import Floats
from .elements import Exp, Matrix, Precise, Ratio, Rounded

T = TypeVar("T")
LONGEST_RESULT = 10_001  # rows or columns of a table of results: one for every feature that there can be
MOST_DIGITS = 15  # that a float holds
_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


class Numeral(NamedTuple):
    """digits × 10^power. The digits of a fraction are such as -3/2."""

    digits: str
    power: int = 0
    value: float | None = None  # before rounding

    def __str__(self) -> str:
        digits = self.digits.replace("-", "−")
        return f"{digits}×10{str(self.power).translate(_RAISED)}" if self.power else digits


def figure(value: float | Fraction | Exp | Rounded, digits: int = 3, resolution: float = 0.0) -> Numeral:
    """To `digits` significant digits, or more where that is needed to show the resolution."""
    if not isinstance(value, float):
        return _other_figure(value, digits, resolution)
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
    power = int(f"{value:.{digits - 1}e}".partition("e")[2])
    if isinstance(value, Precise):
        resolution = value.resolution
    if 0 < resolution < math.inf:
        needed = power - math.floor(math.log10(resolution)) + 1
        digits = min(MOST_DIGITS, max(digits, needed))
    if -4 < power < max(6, digits):
        return digits, max(0, digits - 1 - power)
    return digits, None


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
    if needed and max(needed) - min(needed) <= 2:
        return max(needed)
    return None


def number(value: float | Fraction | Exp | Rounded, digits: int = 3, resolution: float = 0.0) -> str:
    return str(figure(value, digits, resolution))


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

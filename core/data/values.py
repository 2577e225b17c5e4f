"""Single Python values as cells: which of them are gaps, and what the others are called."""

import unicodedata
from collections.abc import Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Integers
from .numbers import number_name, value_of

INVISIBLE = dict.fromkeys(map(ord, "\0\u200b\ufeff\u00ad"))


def is_gap(value: object) -> bool:
    """None, NaN, NaT, pandas's NA and a blank text."""
    if isinstance(value, str):
        return not value.strip()
    if value is None or type(value).__name__ == "NAType":  # NA cannot be compared, and pandas may not be installed
        return True
    return bool(value != value)  # true only of NaN and NaT


def is_date(value: object) -> bool:
    """A date, a time of day, a duration or pandas's Period."""
    kinds = date | time | timedelta | np.datetime64 | np.timedelta64
    return isinstance(value, kinds) or type(value).__name__ == "Period"


def name_of(value: object) -> str | None:
    """A value as the name of a class or a level; None for a gap."""
    if is_gap(value):
        return None
    if isinstance(value, float | np.floating):
        return number_name(float(value))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return str(value)


def number_of(value: object) -> float | None:
    """A number, or a text that spells one, as a float. NaN for a gap, and None for anything else."""
    if is_gap(value):
        return np.nan
    if not isinstance(value, Real | Decimal | np.bool_ | str | bytes):
        return None
    try:
        return float(value)
    except ValueError:
        return None
    except OverflowError:  # an integer beyond the largest float
        return np.inf


def distinct(values: NDArray[Any]) -> tuple[list[Any], Integers]:
    """The different values of a flat array, and each cell's position among them."""
    if values.dtype.kind == "i" and len(values) and values.min() >= 0 and values.max() < 2**16:
        present = np.bincount(values) > 0  # counting is ten times as quick as sorting
        positions = (np.cumsum(present) - 1).astype(np.int32)
        return np.flatnonzero(present).tolist(), positions[values]
    if values.dtype.kind == "O":
        seen: dict[object, int] = {}
        codes = np.array([seen.setdefault(value, len(seen)) for value in values], int)
        return list(seen), codes
    found, codes = np.unique(values, return_inverse=True)
    if values.dtype.kind in "mM":  # `tolist` would turn nanoseconds into plain integers
        return list(found), codes
    return found.tolist(), codes


def positions_among(known: Sequence[str], names: Sequence[str | None]) -> list[int | None]:
    """Each name's position, or None. Another spelling is forgiven where only one name fits."""
    exact = {name: at for at, name in enumerate(known)}
    alike: dict[str | float, int | None] = {}
    for at, name in enumerate(known):
        key = likeness(name)
        alike[key] = None if key in alike else at
    return [None if name is None else exact.get(name, alike.get(likeness(name))) for name in names]


def tidy(text: str) -> str:
    """As it looks: without invisible characters, and with every run of white space as one space."""
    return " ".join(text.translate(INVISIBLE).split())


def spelling_key(text: str) -> str:
    """Equal for texts that differ only in letter case, width, outer spaces or a final full stop."""
    plain = tidy(unicodedata.normalize("NFKC", text)).casefold()
    return plain[:-1] if plain.endswith((".", "。")) else plain


def likeness(text: str) -> str | float:
    """Equal for spellings of one name: as `spelling_key`, and also 1.0 for 1, and 0,5 for 0.5."""
    number = value_of(text)
    if number is not None and abs(number) < 2**53:  # longer codes would be rounded into each other
        return number
    return spelling_key(text)

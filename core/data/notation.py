"""How a table wrote a column's numbers, so that new rows can be read to mean what the training rows meant."""

import sys
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Flags, Floats
from ..language import N_
from ..notices import Notice, Refusal
from .numbers import number_name

_NINES = [10.0**digits - 1 for digits in range(3, 16)]
# The numbers that are written in place of a missing value.
CODES = np.array(sorted([*_NINES, *np.negative(_NINES), 999.9, 9999.9, -99.9, -99.99, -999.9, -999.99, -9999.9]))
FAR = 10  # a code is far from a column's other values if it lies beyond this many times their range
_CODE_SET = frozenset(CODES.tolist())


@dataclass(frozen=True)
class Notation:
    """It is saved with a model, so it tells no cell's value."""

    unit: str | None = ""  # a currency sign, % or unit; "" for none; None for a workbook's, whose formats are unseen
    decimal: str | None = None  # "." or ","; None if no number shows it
    guessed: bool = False  # whether the decimal mark was a guess, as it is from 1,234 alone
    digits: int = 0  # before the decimal mark of its largest number; 0 if none is beyond ±1
    gap_codes: tuple[float, ...] = ()  # the numbers that stand for a gap
    value_codes: tuple[float, ...] = ()  # the CODES that would be values here, as 999 is among 600 and 1400


def digits_of(values: Floats) -> int:
    largest = max(np.fmax.reduce(values, initial=0), -np.fmin.reduce(values, initial=0))
    if largest <= 1:
        return 0
    return min(int(np.log10(largest)) + 1, sys.float_info.max_10_exp)


# Codes for a gap


def gap_codes_in(values: Floats, not_missing: Collection[float] = ()) -> list[float]:
    """The codes in a training column that stand for gaps.

    Such a code repeats and is far from the other values, or is negative where no other value is.
    """
    if _CODE_SET.isdisjoint(_ends(values)):  # then any code lies among the other values
        return []
    is_code = np.isin(values, [code for code in _CODE_SET if code not in not_missing])
    others = values[~is_code & ~np.isnan(values)]
    codes, counts = np.unique(values[is_code], return_counts=True)
    repeated_and_far = (counts > 1) & _far(codes, others)
    only_negative = (codes < 0) & (others >= 0).all()
    return codes[repeated_and_far | only_negative].tolist()


def value_codes_among(values: Floats) -> list[float]:
    """The codes that would be ordinary values in this column, whether or not it has them."""
    ends = np.array(_ends(values))
    if not np.isfinite(ends).all():
        return []
    possible = (CODES > 0) | (ends[0] < 0)
    return CODES[possible & ~_far(CODES, ends)].tolist()


def _ends(values: Floats) -> tuple[float, float]:
    """The least and the greatest value; infinite if all are gaps."""
    return float(np.fmin.reduce(values, initial=np.inf)), float(np.fmax.reduce(values, initial=-np.inf))


def _far(codes: Floats, values: Floats) -> Flags:
    if not len(values):
        return np.zeros(len(codes), bool)
    low = float(values.min())
    high = float(values.max())
    margin = FAR * (high - low)
    return (codes < low - margin) | (codes > high + margin)


def gap_codes_in_new(values: Floats, training: Notation) -> list[float]:
    """The codes that stand for gaps in new rows. The training column decides, since new rows may be very few."""
    unusual = _CODE_SET.difference(training.value_codes).union(training.gap_codes)
    low, high = _ends(values)
    in_range = [code for code in unusual if low <= code <= high]
    if not in_range:
        return []
    codes, counts = np.unique(values[np.isin(values, in_range)], return_counts=True)
    return codes[np.isin(codes, training.gap_codes) | (codes < 0) | (counts > 1)].tolist()


def without_codes(values: Floats, codes: Collection[float]) -> Floats:
    return np.where(np.isin(values, list(codes)), np.nan, values) if codes else values


def code_notices(codes: Mapping[str, Collection[float]]) -> list[Notice]:
    """From the codes that were read as gaps, by column."""
    columns = [name for name, own in codes.items() if own]
    if not columns:
        return []
    names = [number_name(code) for code in sorted(set().union(*codes.values()))]
    wording = N_("In {columns}, {codes} is read as missing. If it is a value, list it as not missing (--not-missing).")
    return [Notice("missing-code", wording, columns=columns, codes=names)]


# Units and decimal marks


def same_unit(first: str, second: str) -> bool:
    """kg is KG, ℃ is °C, and month is months."""
    return _unit_key(first) == _unit_key(second)


def _unit_key(unit: str) -> str:
    key = unicodedata.normalize("NFKC", unit).casefold().removesuffix(".")
    return key.removesuffix("s") if len(key) > 2 and key.isalpha() else key  # but ms is not m


def check_unit(column: str, training: Notation, unit: str | None, values: Floats) -> None:
    """Refuses new numbers, written with `unit`, unless they mean what the training column's meant.

    The unit is None for true numbers, as in a workbook or an array.
    """
    if training.unit == "%" and unit is None:
        _check_fractions(column, training, values)
    elif training.unit == "%" and not unit:
        _check_not_bare(column, values)
    elif unit and training.unit:
        if not same_unit(unit, training.unit):
            wording = N_("{column} is in {unit} here, but the model learnt it in {own}. Convert it to {own}.")
            raise Refusal("other-unit", wording, column=column, unit=unit, own=training.unit)
    elif unit == "%":
        if training.unit == "" or training.digits > 0:  # a workbook's fractions may well have been shown with %
            wording = N_(
                "{column} has % here, but the model learnt it without, so 12% could mean 12 or 0.12. Write it as the "
                "training table did."
            )
            raise Refusal("other-unit", wording, column=column)
    elif unit and training.unit == "":
        wording = N_(
            "{column} is in {unit} here, but the model learnt it without a unit. If the unit was the same, remove it "
            "from the cells."
        )
        raise Refusal("other-unit", wording, column=column, unit=unit)


def _check_not_bare(column: str, values: Floats) -> None:
    """Only 0 is the same with and without %."""
    bare = values[np.abs(values) > 0]
    if len(bare):
        wording = N_(
            "The model learnt {column} in percentages, so a bare {number} could mean {number}% or {hundredfold}%. "
            "Write each value with %."
        )
        raise Refusal("other-unit", wording, column=column, number=float(bare[0]), hundredfold=100 * float(bare[0]))


def _check_fractions(column: str, training: Notation, values: Floats) -> None:
    """A workbook or an array holds 12% as 0.12. If most numbers are too large for that, they lack their %."""
    sizes = np.abs(values)
    large = values[sizes > np.float_power(10, training.digits)]
    if 2 * len(large) > np.count_nonzero(sizes > 0):
        wording = N_(
            "The model learnt {column} in percentages, so {number} would mean {hundredfold}%. Give fractions, such as "
            "0.12 for 12%."
        )
        raise Refusal("other-unit", wording, column=column, number=float(large[0]), hundredfold=100 * float(large[0]))


def check_read_alike(column: str, training: Notation, own: Notation | None, values: Floats) -> None:
    """For numbers that were read without the model to go by. `own` is None if they are not known to be from a table."""
    own = own or Notation(unit=None)
    check_unit(column, training, own.unit, values)
    if own.guessed and training.decimal not in (None, own.decimal):
        wording = N_(
            "The model learnt {column} with the decimal mark “{mark}”, but this table was taken to have the other. "
            "Read it again, and choose the decimal mark."
        )
        raise Refusal("ambiguous-number", wording, column=column, mark=training.decimal)
    lost = [number_name(code) for code in own.gap_codes if code in training.value_codes]
    if lost:
        wording = N_(
            "In {column}, {codes} was read as missing, but to the model it is a value. Read the table again, and say "
            "that it is not missing."
        )
        raise Refusal("missing-code", wording, column=column, codes=lost)

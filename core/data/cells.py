"""One cell as text, and back."""

import math
from fractions import Fraction

from ..language import N_
from ..notices import Refusal
from .dataset import Column
from .numbers import fraction_of, is_ambiguous, keyed_parts, number_name, value_of


def cell_text(column: Column, value: float) -> str:
    if math.isnan(value):
        return ""
    return number_name(value) if column.levels is None else column.levels[int(value)]


def typed_fraction(text: str, name: str) -> Fraction:
    """A number or a fraction that a person typed, on any keyboard. `name` is what a refusal calls it."""
    value = fraction_of(text)
    if value is not None:
        return value
    parts = keyed_parts(text)
    if any(map(is_ambiguous, parts)):
        wording = N_(
            "“{text}” for {name} could have a decimal comma or a thousands separator. Type it without the comma."
        )
        raise Refusal("ambiguous-number", wording, text=text, name=name)
    if len(parts) == 2 and fraction_of(parts[1]) == 0 and value_of(parts[0]) is not None:
        raise Refusal("not-a-number", N_("“{text}” for {name} divides by 0."), text=text, name=name)
    raise Refusal("not-a-number", N_("{name} needs a number, not “{text}”."), text=text, name=name)


def typed_number(text: str, name: str) -> float:
    """The same as a float, from which `as_fraction` gets 1/3 back. Empty text gives NaN."""
    return float(typed_fraction(text, name)) if text.strip() else math.nan


def typed_cell(column: Column, text: str) -> float:
    if column.levels is None or not text:
        return typed_number(text, column.name)
    if text not in column.levels:
        wording = N_("{name} has no value “{text}”. Choose from {values}.")
        raise Refusal("unseen-value", wording, name=column.name, text=text, values=column.levels)
    return float(column.levels.index(text))

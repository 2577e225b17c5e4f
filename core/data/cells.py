"""One cell as text, and back."""

import math
import unicodedata

from ..language import N_
from ..notices import Refusal
from .dataset import Column
from .numbers import is_ambiguous, number_name, value_of


def cell_text(column: Column, value: float) -> str:
    if math.isnan(value):
        return ""
    return number_name(value) if column.levels is None else column.levels[int(value)]


def typed_number(text: str, name: str) -> float:
    """A number that a person typed, on any keyboard. Empty text gives NaN."""
    plain = unicodedata.normalize("NFKC", text).strip().replace("。", ".")
    if not plain:
        return math.nan
    if is_ambiguous(plain):
        wording = N_(
            "“{text}” for {name} could have a decimal comma or a thousands separator. Type it without the comma."
        )
        raise Refusal("ambiguous-number", wording, text=text, name=name)
    value = value_of(plain)
    if value is None or not abs(value) < 1e150:
        raise Refusal("not-a-number", N_("{name} needs a number, not “{text}”."), text=text, name=name)
    return value


def typed_cell(column: Column, text: str) -> float:
    if column.levels is None or not text:
        return typed_number(text, column.name)
    if text not in column.levels:
        wording = N_("{name} has no value “{text}”. Choose from {values}.")
        raise Refusal("unseen-value", wording, name=column.name, text=text, values=column.levels)
    return float(column.levels.index(text))

"""One cell as text, and back."""

import math
import re
import unicodedata

from ..language import N_
from ..notices import Refusal
from .classes import as_number, number_name
from .dataset import Column


def cell_text(column: Column, value: float) -> str:
    if math.isnan(value):
        return ""
    return number_name(value) if column.levels is None else column.levels[int(value)]


def typed_number(text: str, name: str) -> float:
    """A number that a person typed, on any keyboard. Empty text gives NaN."""
    plain = unicodedata.normalize("NFKC", text).strip().replace("−", "-").replace("。", ".")
    if not plain:
        return math.nan
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", plain):
        wording = N_(
            "“{text}” for {name} could have a decimal comma or a thousands separator. Type it without the comma."
        )
        raise Refusal("ambiguous-number", wording, text=text, name=name)
    value = as_number(plain.replace(",", "."))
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

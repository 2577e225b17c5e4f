"""Checks a setting's value against what its option declares, and converts it to its usual type."""

import math
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from ..data.conversion import typed_number
from ..language import N_
from ..models.options import Choice, Columns, Loss, LossTable, Number, Option, Switch
from ..notices import Notice, Refusal

LARGEST = 1e150  # of a single number; its square must stay finite
_ANY_NUMBER = Number("", "", 0.0, low=-math.inf)


def check_setting(option: Option, value: Any) -> Any:
    """The value in its usual type, as a copy. Classes and columns may be named by numbers."""
    if _is_single_value(option, value):
        return _check_value(option, value, option.name)
    if not isinstance(value, Mapping):
        wording = N_("{setting} needs names with a value for each, not {value}.")
        raise Refusal("bad-setting", wording, setting=option.name, value=repr(value))
    values = {}
    for name, item in value.items():
        setting = Notice("", N_("{setting} of {name}"), setting=option.name, name=name)
        values[str(name)] = _check_value(option, item, setting)
    return values


def _is_single_value(option: Option, value: Any) -> bool:
    """Or else it should have a value for each class or column."""
    if option.by is None:
        return True
    if not isinstance(option, Number):
        return False
    if option.rules and isinstance(value, str):
        return True
    return option.takes_one_number and not isinstance(value, Mapping)


def as_names(items: object) -> tuple[str, ...]:
    """One name, or several. A class or a column may be named by a number."""
    if isinstance(items, str) or not isinstance(items, Iterable):
        return (str(items),)
    return tuple(dict.fromkeys(map(str, items)))


def unknown_choice(setting: object, value: object, options: Iterable[str]) -> Refusal:
    wording = N_("{setting} cannot be “{value}”. Choose from {options}.")
    return Refusal("bad-setting", wording, setting=setting, value=str(value), options=list(options))


def _check_value(option: Option, value: Any, setting: object) -> Any:
    """`setting` is how a message refers to the value."""
    if isinstance(option, Choice):
        return _check_choice(option, value, setting)
    if isinstance(option, Switch):
        return _check_switch(value, setting)
    if isinstance(option, Number):
        return _check_number(option, value, setting)
    if isinstance(option, Columns):
        return () if value is None else as_names(value)
    if isinstance(option, Loss) and value is not None:
        return _check_number(Number(option.name, "", 0.0), _number_from_text(value, option.name), setting)
    if isinstance(option, LossTable) and value is not None:
        return _check_loss_table(value)
    return value


def _check_choice(option: Choice, value: Any, setting: object) -> Any:
    if not isinstance(value, str) or value not in option.choices:
        raise unknown_choice(setting, value, option.choices)
    return value


def _check_switch(value: Any, setting: object) -> Any:
    if value not in (None, True, False):
        raise unknown_choice(setting, value, ("True", "False"))
    return None if value is None else bool(value)


def _check_number(option: Number, value: Any, setting: object) -> Any:
    if value is None and option.default is None:
        return None
    if isinstance(value, str) and option.rules and isinstance(setting, str):
        if value not in option.rules:
            raise unknown_choice(setting, value, option.rules)
        return value
    if isinstance(value, np.ndarray) and not value.ndim:
        value = value.item()
    if not isinstance(value, Real):
        value = repr(value)
    number = math.nan if isinstance(value, str) else float(value)
    if not _is_in_range(option, number):
        wording = N_("{setting} must be {range}, not {value}.")
        raise Refusal("bad-setting", wording, setting=setting, range=allowed_range(option), value=value)
    return int(number) if option.whole else number


def _is_in_range(option: Number, number: float) -> bool:
    if not math.isfinite(number):
        return False
    if option.by is None and abs(number) >= LARGEST:
        return False
    if option.whole and not number.is_integer():
        return False
    if option.above_low and number == option.low:
        return False
    return option.low <= number <= option.high


def _check_loss_table(value: Any) -> Any:
    """By name if it was given so; else as a tuple of rows, which may have been written as in “0,1;6,0”."""
    if hasattr(value, "columns") and hasattr(value, "index"):  # a data frame, whose labels must not be passed over
        labelled = list(value.columns) != list(range(len(value.columns)))
        value = value.to_dict("index") if labelled else value.to_numpy()
    if isinstance(value, Mapping) and all(isinstance(row, Mapping) for row in value.values()):
        table = {}
        for true, row in value.items():
            table[str(true)] = {str(decided): _check_entry(item, true, decided) for decided, item in row.items()}
        return table or None

    rows = _as_rows(value)
    for k, row in enumerate(rows, 1):
        if len(row) != len(rows):
            wording = N_(
                "A loss table is square, as in 0,1;6,0. Rows in this one: {rows}; numbers in row {row}: {count}."
            )
            raise Refusal("bad-setting", wording, rows=len(rows), row=k, count=len(row))
    losses = []
    for k, row in enumerate(rows, 1):
        losses.append(tuple(_check_entry(item, k, j) for j, item in enumerate(row, 1)))
    return tuple(losses)


def _as_rows(table: Any) -> Sequence[Any]:
    if isinstance(table, str):
        lines = unicodedata.normalize("NFKC", table).strip().removesuffix(";").split(";")
        return [line.split(",") if "," in line else line.split() for line in lines]
    rows = table.tolist() if isinstance(table, np.ndarray) else table
    if isinstance(rows, list | tuple) and rows and all(isinstance(row, list | tuple | np.ndarray) for row in rows):
        return rows
    wording = N_("A loss table has a row for each true class and a column for each decision, as in 0,1;6,0.")
    raise Refusal("bad-setting", wording)


def _check_entry(value: Any, row: object, column: object) -> Any:
    place = Notice("", N_("The loss in row {row}, column {column}"), row=row, column=column)
    return _check_number(_ANY_NUMBER, _number_from_text(value, place), place)


def _number_from_text(value: Any, name: Notice | str) -> Any:
    """A number may be written as text, such as 1/3."""
    if not (isinstance(value, str) and value.strip()):
        return value
    return typed_number(value, name if isinstance(name, str) else name.message)


def allowed_range(option: Number) -> Notice:
    has_high = option.high < math.inf
    has_low = option.low > -math.inf
    if option.whole and has_high:
        wording = N_("a whole number from {low} to {high}")
    elif option.whole:
        wording = N_("a whole number of {low} or more")
    elif has_high and option.above_low:
        wording = N_("a number above {low}, up to {high}")
    elif has_high:
        wording = N_("a number from {low} to {high}")
    elif has_low and option.above_low:
        wording = N_("a finite number above {low}")
    elif has_low:
        wording = N_("a finite number of {low} or more")
    else:
        wording = N_("a finite number")
    return Notice("", wording, low=option.low, high=option.high)

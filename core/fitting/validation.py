"""Checks a setting's value against what its option declares."""

import math
import unicodedata
from collections.abc import Iterable, Mapping
from functools import singledispatch
from numbers import Real
from typing import Any

import numpy as np

from ..data.conversion import typed_number
from ..language import N_
from ..models.options import Choice, Columns, Loss, LossTable, Number, Option, Switch
from ..notices import Notice, Refusal

LARGEST = 1e150  # of a single number; its square must stay finite
_ANY_NUMBER = Number("", "", 0.0, low=-math.inf)


def checked(option: Option, value: Any) -> Any:
    """The value in its usual type, as a copy. Classes and columns may be named by numbers."""
    rule = isinstance(option, Number) and option.rules and isinstance(value, str)
    one_for_all = isinstance(option, Number) and option.takes_one_number and not isinstance(value, Mapping)
    if option.by is None or rule or one_for_all:
        return _checked(option, value, option.name)
    if not isinstance(value, Mapping):
        wording = N_("{setting} needs names with a value for each, not {value}.")
        raise Refusal("bad-setting", wording, setting=option.name, value=repr(value))
    return {
        str(name): _checked(option, item, Notice("", N_("{setting} of {name}"), setting=option.name, name=name))
        for name, item in value.items()
    }


def names(items: object) -> tuple[str, ...]:
    """One name, or several. A class or a column may be named by a number."""
    if isinstance(items, str) or not isinstance(items, Iterable):
        return (str(items),)
    return tuple(dict.fromkeys(map(str, items)))


def unknown_choice(setting: object, value: object, options: Iterable[str]) -> Refusal:
    wording = N_("{setting} cannot be “{value}”. Choose from {options}.")
    return Refusal("bad-setting", wording, setting=setting, value=str(value), options=list(options))


@singledispatch
def _checked(option: Option, value: Any, setting: object) -> Any:
    """`setting` is how a message refers to the value."""
    return value


@_checked.register
def _choice(option: Choice, value: Any, setting: object) -> Any:
    if not isinstance(value, str) or value not in option.choices:
        raise unknown_choice(setting, value, option.choices)
    return value


@_checked.register
def _switch(option: Switch, value: Any, setting: object) -> Any:
    if value not in (None, True, False):
        raise unknown_choice(setting, value, ("True", "False"))
    return None if value is None else bool(value)


@_checked.register
def _columns(option: Columns, value: Any, setting: object) -> Any:
    return () if value is None else names(value)


@_checked.register
def _number(option: Number, value: Any, setting: object) -> Any:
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
    finite = math.isfinite(number) if option.by else abs(number) < LARGEST
    above = number > option.low if option.above_low else number >= option.low
    if not (finite and above and number <= option.high) or (option.whole and not number.is_integer()):
        wording = N_("{setting} must be {range}, not {value}.")
        raise Refusal("bad-setting", wording, setting=setting, range=allowed_range(option), value=value)
    return int(number) if option.whole else number


@_checked.register
def _loss(option: Loss, value: Any, setting: object) -> Any:
    if value is None:
        return None
    return _number(Number(option.name, "", 0.0), _read(value, option.name), setting)


@_checked.register
def _loss_table(option: LossTable, value: Any, setting: object) -> Any:
    """By name if it was given so; else as a tuple of rows, which may have been written as in “0,1;6,0”."""
    if value is None:
        return None
    if hasattr(value, "columns") and hasattr(value, "index"):  # a data frame, whose labels must not be passed over
        labelled = list(value.columns) != list(range(len(value.columns)))
        value = value.to_dict("index") if labelled else value.to_numpy()
    if isinstance(value, Mapping) and all(isinstance(row, Mapping) for row in value.values()):
        return {str(k): {str(j): _entry(item, k, j) for j, item in row.items()} for k, row in value.items()} or None
    if isinstance(value, str):
        lines = unicodedata.normalize("NFKC", value).strip().removesuffix(";").split(";")
        value = [line.split(",") if "," in line else line.split() for line in lines]
    rows = value.tolist() if isinstance(value, np.ndarray) else value
    if not (isinstance(rows, list | tuple) and rows and all(isinstance(r, list | tuple | np.ndarray) for r in rows)):
        wording = N_("A loss table has a row for each true class and a column for each decision, as in 0,1;6,0.")
        raise Refusal("bad-setting", wording)
    for k, row in enumerate(rows, 1):
        if len(row) != len(rows):
            wording = N_(
                "A loss table is square, as in 0,1;6,0. Rows in this one: {rows}; numbers in row {row}: {count}."
            )
            raise Refusal("bad-setting", wording, rows=len(rows), row=k, count=len(row))
    return tuple(tuple(_entry(item, k, j) for j, item in enumerate(row, 1)) for k, row in enumerate(rows, 1))


def _entry(value: Any, row: object, column: object) -> Any:
    place = Notice("", N_("The loss in row {row}, column {column}"), row=row, column=column)
    return _number(_ANY_NUMBER, _read(value, place), place)


def _read(value: Any, name: Notice | str) -> Any:
    """A number may be written as text, such as 1/3."""
    if not (isinstance(value, str) and value.strip()):
        return value
    return typed_number(value, name if isinstance(name, str) else name.message)


def allowed_range(option: Number) -> Notice:
    if option.whole and option.high < math.inf:
        wording = N_("a whole number from {low} to {high}")
    elif option.whole:
        wording = N_("a whole number of {low} or more")
    elif option.high < math.inf:
        wording = N_("a number above {low}, up to {high}") if option.above_low else N_("a number from {low} to {high}")
    elif option.low > -math.inf:
        wording = N_("a finite number above {low}") if option.above_low else N_("a finite number of {low} or more")
    else:
        wording = N_("a finite number")
    return Notice("", wording, low=option.low, high=option.high)

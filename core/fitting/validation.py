"""Checks a setting's value against what its option declares."""

import math
from collections.abc import Iterable, Mapping
from functools import singledispatch
from numbers import Real
from typing import Any

import numpy as np

from ..language import N_
from ..models.options import Choice, Columns, Number, Option, Switch
from ..notices import Notice, Refusal

LARGEST = 1e150  # of a single number; its square must stay finite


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


def names(items: str | Iterable[object]) -> tuple[str, ...]:
    return (items,) if isinstance(items, str) else tuple(dict.fromkeys(map(str, items)))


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

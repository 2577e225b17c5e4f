"""A flag for each option that a model declares."""

import argparse
import csv
from collections.abc import Callable
from functools import partial, singledispatch
from typing import Any

from ..data.numbers import fraction_of
from ..fitting.spec import allowed_range
from ..models.options import Choice, Columns, Loss, LossTable, Number, Option, Switch
from ..models.registry import declared_options


def name_list(text: str) -> tuple[str, ...]:
    """A,B or "A, with a comma",B"""
    return tuple(name.strip() for name in next(csv.reader([text], skipinitialspace=True), []) if name.strip())


def flag_of(name: str, value: object = None) -> str:
    option = declared_options()[name]
    if isinstance(option, Switch) and value is False:
        return "--" + (option.off_flag or f"no-{name}").replace("_", "-")
    return "--" + name.replace("_", "-")


def add_option_flags(group: Any) -> None:
    for option in declared_options().values():
        _add_flag(option, group)


@singledispatch
def _add_flag(option: Option, group: Any) -> None:
    """An option of no particular kind cannot be typed."""


@_add_flag.register
def _switch(option: Switch, group: Any) -> None:
    either = group.add_mutually_exclusive_group()
    either.add_argument(flag_of(option.name), action="store_true", default=None, help=_help(option))
    either.add_argument(flag_of(option.name, False), dest=option.name, action="store_false", default=None)


@_add_flag.register
def _choice(option: Choice, group: Any) -> None:
    if option.by:
        example = f"A={next(iter(option.choices))}"
        read = partial(_by_name, read=str.strip, example=example)
        group.add_argument(flag_of(option.name), metavar=example, type=read, help=_help(option, *option.choices))
    else:
        group.add_argument(flag_of(option.name), choices=list(option.choices), help=_help(option))


@_add_flag.register
def _columns(option: Columns, group: Any) -> None:
    group.add_argument(flag_of(option.name), metavar="A,B", type=name_list, help=_help(option))


@_add_flag.register
def _number_flag(option: Number, group: Any) -> None:
    single = option.takes_one_number
    forms = [*option.rules, *(["N"] if single else []), *(["A=3,B=7"] if option.by else [])]
    example = " or ".join(forms)

    def read(text: str) -> object:
        if text in option.rules:
            return text
        if option.by and ("=" in text or not single):
            return _by_name(text, _number_of, example)
        try:
            return _number_of(text)
        except ValueError:
            raise argparse.ArgumentTypeError(f"“{text}” should be {' or '.join([*option.rules, 'a number'])}") from None

    described = allowed_range(option).message + (f" for each {option.by}" if option.by else "")
    group.add_argument(flag_of(option.name), metavar="|".join(forms), type=read, help=_help(option, described))


@_add_flag.register
def _loss_table(option: LossTable, group: Any) -> None:
    described = "loss table: a row for each true class and a column for each decision, in the classes' order"
    group.add_argument(flag_of(option.name), metavar="'0,1;6,0'", help=described)


@_add_flag.register
def _loss(option: Loss, group: Any) -> None:
    group.add_argument(flag_of(option.name), metavar="C", help="decline a row whose least risk is above C")


def _number_of(text: str) -> float:
    """It may be a fraction. NaN and the infinities go on to the option's own check, which says what is allowed."""
    value = fraction_of(text)
    return float(text if value is None else value)


def _by_name(text: str, read: Callable[[str], object], example: str) -> dict[str, object]:
    try:
        return {name.strip(): read(value) for name, value in (item.rsplit("=", 1) for item in name_list(text))}
    except ValueError:
        raise argparse.ArgumentTypeError(f"“{text}” should look like {example}") from None


def _help(option: Option, *values: str) -> str:
    text = option.title[0].lower() + option.title[1:] + (": " + ", ".join(values) if values else "")
    return text.replace("%", "%%")

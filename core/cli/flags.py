"""Flags from declared options: those of the models, and those for reading tables and drawing figures."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterable
from functools import partial, singledispatch
from typing import Any

from ..data.numbers import fraction_of
from ..files.options import FileOption, name_list
from ..fitting.setting_checks import allowed_range
from ..language import _
from ..models.options import Choice, Columns, Loss, LossTable, Number, Option, Preset, Switch
from ..models.registry import declared_options


def flag_named(name: str) -> str:
    return "--" + name.replace("_", "-")


def flag_type(parse: Callable[[str], object]) -> Callable[[str], object]:
    """For argparse, which would put words of its own in place of a ValueError's."""

    def read(text: str) -> object:
        try:
            return parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return read


# Reading and plotting


def add_file_flags(group: Any, options: Iterable[FileOption]) -> None:
    """A flag that is not given is None."""
    for option in options:
        if option.flag:
            described = _(option.help).format(names=option.listed)
            group.add_argument(flag_named(option.name), default=None, help=described, **_parsing(option))


def _parsing(option: FileOption) -> dict[str, Any]:
    """argparse's keywords for what the flag takes."""
    parse = flag_type(option.parse) if option.parse else None
    match option.takes:
        case "text":
            return {"metavar": option.metavar, "choices": option.choices, "type": parse}
        case "integer":
            return {"metavar": option.metavar, "type": int}
        case "names":
            return {"metavar": "A,B", "type": parse or name_list}
        case "yes or no":
            return {"action": argparse.BooleanOptionalAction}
        case "nothing":
            return {"action": "store_true"}
        case "choices":
            return {"action": "append", "choices": option.choices}


# The models


def flag_of(name: str, value: object = None) -> str:
    """The flag that gives a model's option this value."""
    option = declared_options()[name]
    if isinstance(option, Switch) and value is False:
        return flag_named(option.off_flag or f"no-{name}")
    return flag_named(name)


def add_model_flags(group: Any) -> None:
    for option in declared_options().values():
        _add_flag(option, group)


@singledispatch
def _add_flag(option: Option, group: Any) -> None:
    """An option of no particular kind cannot be typed."""


@_add_flag.register
def _switch_flag(option: Switch, group: Any) -> None:
    either = group.add_mutually_exclusive_group()
    either.add_argument(flag_of(option.name), action="store_true", default=None, help=_help(option))
    either.add_argument(flag_of(option.name, False), dest=option.name, action="store_false", default=None)


@_add_flag.register
def _choice_flag(option: Choice, group: Any) -> None:
    if option.by:
        example = f"A={next(iter(option.choices))}"
        read = partial(_by_name, read=str.strip, example=example)
        group.add_argument(flag_of(option.name), metavar=example, type=read, help=_help(option, *option.choices))
    else:
        group.add_argument(flag_of(option.name), choices=list(option.choices), help=_help(option))


@_add_flag.register
def _preset_flag(option: Preset, group: Any) -> None:
    meanings = [f"{value} = {_(title)}" for value, title in option.choices.items()]
    group.add_argument(flag_of(option.name), choices=list(option.choices), help=_help(option, *meanings))


@_add_flag.register
def _columns_flag(option: Columns, group: Any) -> None:
    group.add_argument(flag_of(option.name), metavar="A,B", type=name_list, help=_help(option))


@_add_flag.register
def _number_flag(option: Number, group: Any) -> None:
    single = option.takes_one_number
    forms = list(option.rules)
    if single:
        forms.append("N")
    if option.by:
        forms.append("A=3,B=7")
    example = _(" or ").join(forms)

    def read(text: str) -> object:
        if text in option.rules:
            return text
        if option.by and ("=" in text or not single):
            return _by_name(text, _number_of, example)
        try:
            return _number_of(text)
        except ValueError:
            allowed = _(" or ").join([*option.rules, _("a number")])
            message = _("“{text}” should be {forms}").format(text=text, forms=allowed)
            raise argparse.ArgumentTypeError(message) from None

    described = allowed_range(option).message
    if option.by == "class":
        described = _("{range} for each class").format(range=described)
    elif option.by == "column":
        described = _("{range} for each column").format(range=described)
    group.add_argument(flag_of(option.name), metavar="|".join(forms), type=read, help=_help(option, described))


@_add_flag.register
def _loss_table_flag(option: LossTable, group: Any) -> None:
    described = _("loss table: a row for each true class and a column for each decision, in the classes' order")
    group.add_argument(flag_of(option.name), metavar="'0,1;6,0'", help=described)


@_add_flag.register
def _loss_flag(option: Loss, group: Any) -> None:
    group.add_argument(flag_of(option.name), metavar="C", help=_("decline a row whose least risk is above C"))


def _number_of(text: str) -> float:
    """It may be a fraction. NaN and the infinities go on to the option's own check, which says what is allowed."""
    value = fraction_of(text)
    return float(text if value is None else value)


def _by_name(text: str, read: Callable[[str], object], example: str) -> dict[str, object]:
    try:
        pairs = [item.rsplit("=", 1) for item in name_list(text)]
        return {name.strip(): read(value) for name, value in pairs}
    except ValueError:
        message = _("“{text}” should look like {example}").format(text=text, example=example)
        raise argparse.ArgumentTypeError(message) from None


def _help(option: Option, *values: str) -> str:
    title = _(option.title)
    text = title[0].lower() + title[1:]
    if values:
        text = _("{setting}: {value}").format(setting=text, value=_(", ").join(values))
    return text.replace("%", "%%")

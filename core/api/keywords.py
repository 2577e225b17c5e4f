"""A Python function's keywords from declared options, with their place in its signature and its docstring."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from ..files.options import FileOption
from .arguments import as_names, check_type

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def with_keywords(
    options: Iterable[FileOption],
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Decorates a function that ends in `**options`. It gets every option's value, checked, and no other keyword."""
    keywords = list(options)

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        signature = _signature(function, keywords)

        @wraps(function)
        def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            try:
                bound = signature.bind(*args, **kwargs)
            except TypeError as error:
                raise TypeError(f"{function.__name__}() {error}") from None
            bound.apply_defaults()
            for option in keywords:
                bound.arguments[option.name] = _checked(option, bound.arguments[option.name])
            return function(*bound.args, **bound.kwargs)

        call.__signature__ = signature  # type: ignore[attr-defined]
        lines = [f"{option.name}: {option.doc or option.help.format(names=option.listed)}." for option in keywords]
        call.__doc__ = "\n".join([inspect.cleandoc(function.__doc__ or ""), "", *lines])
        return call

    return decorate


def _signature(function: Callable[..., Any], keywords: list[FileOption]) -> inspect.Signature:
    """The function's own parameters, and in place of `**options` the keywords that are not among them."""
    signature = inspect.signature(function)
    *parameters, _options = signature.parameters.values()
    for option in keywords:
        if option.name not in signature.parameters:
            parameters.append(inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=option.default))
    return signature.replace(parameters=parameters)


def _checked(option: FileOption, value: Any) -> Any:
    if option.takes == "names":
        return as_names(value)
    if value is None:
        return None
    if option.takes == "integer":
        check_type(option.name, value, int)
    if option.takes == "yes or no" and option.default is None:
        check_type(option.name, value, bool)  # pandas's header=0 means the opposite of False
    return value

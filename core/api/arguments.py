"""Checks that the Python functions share."""

from collections.abc import Iterable

from ..data.dataset import Dataset
from ..data.values import name_of
from ..language import N_
from ..notices import Refusal

Names = str | float | Iterable[str | float]


def as_names(given: Names) -> tuple[str, ...]:
    """One name or several. A number is written as it would be in a table."""
    items = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return tuple(name_of(item) or str(item) for item in items)


def check_type(argument: str, value: object, kind: type) -> None:
    if isinstance(value, kind):
        return
    if kind is Dataset:
        wording = N_("{argument} must be a Dataset, not {found}. Make one with read_table or Dataset.from_arrays.")
    else:
        wording = N_("{argument} must be of type {kind}, not {found}.")
    raise Refusal("wrong-type", wording, argument=argument, kind=kind.__name__, found=type(value).__name__)


def check_choice(argument: str, value: object, options: Iterable[str]) -> None:
    options = tuple(options)
    if value not in options:
        wording = N_("{setting} cannot be “{value}”. Choose from {options}.")
        raise Refusal("bad-setting", wording, setting=argument, value=str(value), options=options)

"""Matches the names in settings with a dataset's: `*` among columns, and a numeric class by its value."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

from ..data.columns import as_number
from ..data.dataset import Dataset, unknown_column
from .losses import classes_in_losses, with_losses_renamed, with_named_losses
from .spec import ModelSpec, options_by

T = TypeVar("T")
P = ParamSpec("P")


def matching(pattern: str, names: Sequence[str]) -> list[str]:
    """The column of exactly this name; or else, if it has a `*`, all that it matches."""
    if "*" not in pattern or pattern in names:
        return [pattern]
    expression = re.compile("(?s)" + _expression(pattern))
    if found := [name for name in names if expression.fullmatch(name)]:
        return found
    raise unknown_column(pattern, names)


def _expression(pattern: str) -> str:
    """Each inner piece takes its first match and keeps it, so that many stars cannot make the search slow."""
    first, *inner, last = map(re.escape, pattern.split("*"))
    return first + "".join(f"(?>.*?{piece})" for piece in inner) + ".*" + last


def matching_all(patterns: Iterable[str], names: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for pattern in patterns for name in matching(pattern, names)))


def class_named(name: str, classes: Sequence[str]) -> str:
    """The class of exactly this name; or else the only one with the same value, such as 1.0 for 1."""
    if name in classes or (value := as_number(name)) is None:
        return name
    alike = [other for other in classes if as_number(other) == value]
    return alike[0] if len(alike) == 1 else name


def remembered(function: Callable[[ModelSpec, Dataset], T]) -> Callable[[ModelSpec, Dataset], T]:
    """For a result that depends on the columns and classes but not on the rows. Each edit asks for it many times."""

    @wraps(function)
    def with_memory(spec: ModelSpec, dataset: Dataset) -> T:
        last: tuple[object, object, T] | None = spec.memo.get(function)
        if last is None or last[0] is not dataset.columns or last[1] is not dataset.classes:
            last = spec.memo[function] = dataset.columns, dataset.classes, function(spec, dataset)
        return last[2]

    return with_memory


def remembered_for_rows(function: Callable[Concatenate[Dataset, P], T]) -> Callable[Concatenate[Dataset, P], T]:
    """For a result that depends on the rows too. It is kept for as long as the dataset is."""
    results: WeakKeyDictionary[Dataset, dict[object, T]] = WeakKeyDictionary()

    @wraps(function)
    def with_memory(dataset: Dataset, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        known = results.setdefault(dataset, {})
        key = (*arguments, *keywords.items())
        if key not in known:
            known[key] = function(dataset, *arguments, **keywords)
        return known[key]

    return with_memory


def resolved(spec: ModelSpec, dataset: Dataset) -> ModelSpec:
    """The settings with every column and class under the dataset's own name for it."""
    return with_named_losses(_with_own_names(spec, dataset), dataset)


@remembered
def _with_own_names(spec: ModelSpec, dataset: Dataset) -> ModelSpec:
    changes: dict[str, object] = {}
    if any("*" in name for name in (*(spec.features or ()), *spec.exclude, *spec.named("column"))):
        changes["features"] = spec.features and matching_all(spec.features, dataset.names)
        changes["exclude"] = matching_all(spec.exclude, dataset.names)
        # A pattern that gives columns a distribution does not make features of the identifiers among them.
        asked_for = set(spec.features or ())
        names = [column.name for column in dataset.columns if not column.identifier or column.name in asked_for]
        for option in options_by("column"):
            value = getattr(spec, option.name)
            if isinstance(value, dict):
                changes[option.name] = {name: value[pattern] for pattern in value for name in matching(pattern, names)}
            else:
                changes[option.name] = matching_all(value, names)

    classes = dataset.class_names
    if not set(classes).issuperset((*(spec.classes or ()), *spec.named("class"))):
        changes["classes"] = spec.classes and [class_named(name, classes) for name in spec.classes]
        for option in options_by("class"):
            if isinstance(value := getattr(spec, option.name), dict):
                changes[option.name] = {class_named(name, classes): item for name, item in value.items()}
    if spec.positive is not None and spec.positive not in classes:
        changes["positive"] = class_named(spec.positive, classes)
    spec = spec.changed(**changes) if changes else spec
    if unknown := [name for name in classes_in_losses(spec) if name not in classes]:
        spec = with_losses_renamed(spec, {name: class_named(name, classes) for name in unknown})
    return _with_sentences(spec, dataset)


def _with_sentences(spec: ModelSpec, dataset: Dataset) -> ModelSpec:
    """Under a model that can count words, sentences are words unless they have been given another distribution."""
    sentences = [column.name for column in dataset.columns if column.sentences]
    if not sentences or "text" not in spec.options:
        return spec
    settled = {*spec.named("column"), *spec.exclude}
    added = [name for name in sentences if name not in settled and name in (spec.features or sentences)]
    return spec.changed(text=(*spec.text, *added)) if added else spec

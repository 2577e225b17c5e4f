"""Matches the names in settings with a dataset's: `*` among columns, and a numeric class by its value."""

import re
from collections.abc import Iterable, Sequence

from ..data.dataset import Dataset, unknown_column
from ..data.numbers import as_number
from .losses import classes_in_losses, with_losses_renamed, with_named_losses
from .spec import ModelSpec, cached_per_columns, options_by


def matching(pattern: str, names: Sequence[str]) -> list[str]:
    """The column of exactly this name; or else, if it has a `*`, all that it matches."""
    if "*" not in pattern or pattern in names:
        return [pattern]
    expression = re.compile("(?s)" + _expression(pattern))
    found = [name for name in names if expression.fullmatch(name)]
    if not found:
        raise unknown_column(pattern, names)
    return found


def _expression(pattern: str) -> str:
    """Each inner piece takes its first match and keeps it, so that many stars cannot make the search slow."""
    first, *inner, last = map(re.escape, pattern.split("*"))
    return first + "".join(f"(?>.*?{piece})" for piece in inner) + ".*" + last


def matching_all(patterns: Iterable[str], names: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for pattern in patterns for name in matching(pattern, names)))


def class_named(name: str, classes: Sequence[str]) -> str:
    """The class of exactly this name; or else the only one with the same value, such as 1.0 for 1."""
    if name in classes:
        return name
    value = as_number(name)
    if value is None:
        return name
    alike = [other for other in classes if as_number(other) == value]
    return alike[0] if len(alike) == 1 else name


def resolve_names(spec: ModelSpec, dataset: Dataset) -> ModelSpec:
    """The settings with every column and class under the dataset's own name for it."""
    return with_named_losses(_with_own_names(spec, dataset), dataset)


@cached_per_columns
def _with_own_names(spec: ModelSpec, dataset: Dataset) -> ModelSpec:
    classes = dataset.class_names
    changes = _column_changes(spec, dataset) | _class_changes(spec, classes)
    if changes:
        spec = spec.changed(**changes)
    unknown = [name for name in classes_in_losses(spec) if name not in classes]
    if unknown:
        spec = with_losses_renamed(spec, {name: class_named(name, classes) for name in unknown})
    return _with_sentences(spec, dataset)


def _column_changes(spec: ModelSpec, dataset: Dataset) -> dict[str, object]:
    """The settings that name columns, with each `*` spelt out. None change if there is no `*`."""
    features = spec.features or ()
    if not any("*" in name for name in (*features, *spec.exclude, *spec.named("column"))):
        return {}
    changes: dict[str, object] = {}
    if features:
        changes["features"] = matching_all(features, dataset.names)
    changes["exclude"] = matching_all(spec.exclude, dataset.names)
    # A pattern that gives columns a distribution does not make features of the identifiers among them.
    asked_for = set(features)
    names = [column.name for column in dataset.columns if not column.identifier or column.name in asked_for]
    for option in options_by("column"):
        value = getattr(spec, option.name)
        if isinstance(value, dict):
            changes[option.name] = {name: value[pattern] for pattern in value for name in matching(pattern, names)}
        else:
            changes[option.name] = matching_all(value, names)
    return changes


def _class_changes(spec: ModelSpec, classes: Sequence[str]) -> dict[str, object]:
    """The settings that name classes, in the dataset's spelling. None change if all are already so."""
    changes: dict[str, object] = {}
    mentioned = {*(spec.classes or ()), *spec.named("class")}
    if not mentioned.issubset(classes):
        if spec.classes:
            changes["classes"] = [class_named(name, classes) for name in spec.classes]
        for option in options_by("class"):
            value = getattr(spec, option.name)
            if isinstance(value, dict):
                changes[option.name] = {class_named(name, classes): item for name, item in value.items()}
    if spec.positive is not None and spec.positive not in classes:
        changes["positive"] = class_named(spec.positive, classes)
    return changes


def _with_sentences(spec: ModelSpec, dataset: Dataset) -> ModelSpec:
    """Under a model that can count words, sentences are words unless they have been given another distribution."""
    sentences = [column.name for column in dataset.columns if column.sentences]
    if not sentences or "text" not in spec.options:
        return spec
    spoken_for = {*spec.named("column"), *spec.exclude}
    added = [name for name in sentences if name not in spoken_for and name in (spec.features or sentences)]
    return spec.changed(text=(*spec.text, *added)) if added else spec

"""The loss table of a model's settings. It is kept by the names of the classes, so that it follows them.

`spec.loss` is None, or {true class: {decision: loss}}. An entry that is left out is 0 if the decision is right, and
otherwise 1. Until they meet their classes, settings may also hold a table as rows in the classes' order,
in the direction of their notation.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..data.dataset import Dataset
from ..data.numbers import as_fraction
from ..language import N_
from ..models.decision import Decision
from ..notices import Refusal
from .spec import ModelSpec

DECLINED_NAME = "(reject)"  # stands where a declined row's class would
NONE_NAME = "(none)"  # the same for a row that is like no class


def gives_losses(spec: ModelSpec) -> bool:
    """Whether there is more to the decision than costs: a loss table, or declining."""
    return spec.loss is not None or spec.reject is not None


def positive_among(spec: ModelSpec, classes: Sequence[str]) -> int:
    """The position of the positive class: the one that was named, or else the first."""
    return classes.index(spec.positive) if spec.positive in classes else 0


def decision_of(spec: ModelSpec, classes: Sequence[str]) -> Decision:
    """The decision among these classes, which may be only some of those that the settings name."""
    costs = np.array([spec.costs.get(name, 1.0) for name in classes])
    if spec.loss is None:
        return Decision(costs, reject=spec.reject, none_below=spec.none_below)
    named = spec.loss if isinstance(spec.loss, dict) else losses_by_name(spec, classes)
    table = 1 - np.eye(len(classes))
    for k, true in enumerate(classes):
        row = named.get(true, {})
        for j, decided in enumerate(classes):
            if decided in row:
                table[k, j] = row[decided]
    return Decision(costs, table, spec.reject, spec.none_below)


def threshold_costs(first: str, second: str, level: float) -> dict[str, float]:
    """The costs under which the first of two classes is predicted where its posterior is above this level."""
    odds = as_fraction(level) / (1 - as_fraction(level))
    if odds < 1:
        return {first: float(1 / odds)}
    if odds > 1:
        return {second: float(odds)}
    return {}


def with_threshold_as_costs(spec: ModelSpec, dataset: Dataset) -> ModelSpec:
    """For a model of rows, whose settings spell the classes as the dataset does."""
    if not spec.threshold:
        return spec
    if spec.threshold == 1:
        raise Refusal("bad-setting", N_("A threshold must lie between 0 and 1, not at {value}."), value=1)
    if spec.sensitivity:
        raise Refusal("bad-setting", N_("A sensitivity sets the threshold. Give no threshold or costs with it."))
    if spec.costs:
        raise Refusal("bad-setting", N_("Give a threshold or costs, not both: each sets the other."))
    with_rows = [name for name, count in zip(dataset.class_names, dataset.counts, strict=True) if count]
    names = [name for name in with_rows if spec.classes is None or name in spec.classes]
    if len(names) != 2 or "costs" not in spec.options or gives_losses(spec):
        raise Refusal("bad-setting", N_("A threshold needs two classes, a model with posteriors, and no loss table."))
    positive = positive_among(spec, names)
    return spec.changed(threshold=None, costs=threshold_costs(names[positive], names[1 - positive], spec.threshold))


def with_named_losses(spec: ModelSpec, dataset: Dataset) -> ModelSpec:
    """Rows in the classes' order become a table by name. They may leave out the classes that take no part."""
    if not isinstance(spec.loss, tuple):
        return spec
    every = dataset.class_names
    chosen = [name for name in every if spec.classes is None or name in spec.classes]
    with_rows = [name for name, count in zip(every, dataset.counts, strict=True) if count and name in chosen]
    for names in (with_rows, chosen, every):
        if len(names) == len(spec.loss):
            break
    else:
        names = with_rows or chosen  # for the refusal to list
    return spec.changed(loss=losses_by_name(spec, names))


def losses_by_name(spec: ModelSpec, classes: Sequence[str]) -> dict[str, dict[str, float]]:
    """For settings that hold a table as rows."""
    rows = spec.symbols.loss_rows(spec.loss)
    if len(rows) != len(classes):
        wording = N_(
            "The loss table is {size} × {size}. It needs a row and a column for each class, in this order: {classes}."
        )
        raise Refusal("bad-setting", wording, size=len(rows), classes=list(classes))
    return {true: dict(zip(classes, row, strict=True)) for true, row in zip(classes, rows, strict=True)}


def classes_in_losses(spec: ModelSpec) -> list[str]:
    if not isinstance(spec.loss, dict):
        return []
    return list(dict.fromkeys(name for true, row in spec.loss.items() for name in (true, *row)))


def check_losses(spec: ModelSpec, classes: Sequence[str]) -> None:
    for name in classes_in_losses(spec):
        if name not in classes:
            wording = N_("There is no class “{name}”. The classes are {names}.")
            raise Refusal("unknown-class", wording, name=name, names=classes)
    for setting, name in ((spec.reject, DECLINED_NAME), (spec.none_below, NONE_NAME)):
        if setting is not None and name in classes:
            wording = N_("A class is called “{name}”, which is what a declined row is called. Rename the class.")
            raise Refusal("bad-name", wording, name=name)


def with_losses_renamed(spec: ModelSpec, new_names: dict[str, str | None]) -> ModelSpec:
    """A class whose new name is None loses its row and its column."""
    if not isinstance(spec.loss, dict):
        return spec
    kept = {}
    for old in classes_in_losses(spec):
        new = new_names.get(old, old)
        if new is not None:
            kept[old] = new
    table = {}
    for true, row in spec.loss.items():
        if true in kept:
            table[kept[true]] = {kept[decided]: loss for decided, loss in row.items() if decided in kept}
    return spec.changed(loss=table)

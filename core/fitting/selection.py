"""Which columns and classes of a dataset a model uses, and the distribution that it gives each column."""

from __future__ import annotations

from contextlib import nullcontext

import numpy as np

from ..arrays import Integers
from ..data.blocks import UNLABELLED
from ..data.dataset import Column, Dataset
from ..data.numbers import unit_of
from ..language import N_
from ..models.naive_bayes import TEXT
from ..models.options import Distribution
from ..notices import Notice, Refusal, concerning
from .gaps import gappy_columns
from .naming import resolve_names
from .spec import ModelSpec, cached_per_columns, options_by
from .subjects import other_names_of_subject, subject_column


def suited_distributions(column: Column, spec: ModelSpec) -> list[Distribution]:
    """Those that the model offers for this column, with the default first."""
    if column.numeric:
        suited = [offer for offer in spec.classifier.distributions if offer.numbers]
    else:
        suited = [offer for offer in spec.classifier.distributions if offer.text]
    if column.sentences:
        suited.sort(key=lambda offer: offer.chosen_by is not TEXT)
    return suited


def distribution_of(column: Column, spec: ModelSpec) -> Distribution | None:
    """None under a model that takes all its features together."""
    suited = suited_distributions(column, spec)
    for offer in reversed(suited):
        if offer.chosen_by and column.name in getattr(spec, offer.chosen_by.name):
            return offer
    return suited[0] if suited else None


def chosen_features(dataset: Dataset, spec: ModelSpec) -> list[int]:
    """The positions of the columns that were asked for; or else of all that suit the model, but for the subject and
    those with too many gaps.
    """
    if spec.features is not None or dataset.frame:
        return list(_suited_columns(spec, dataset))
    set_aside = set(_too_gappy(dataset, spec))
    return [j for j in _measured_columns(dataset, spec) if j not in set_aside]


def _measured_columns(dataset: Dataset, spec: ModelSpec) -> list[int]:
    subject = subject_column(dataset, spec)
    if subject is None:
        return list(_suited_columns(spec, dataset))
    of_subject = {subject, *other_names_of_subject(dataset, spec)}
    return [j for j in _suited_columns(spec, dataset) if j not in of_subject]


def _too_gappy(dataset: Dataset, spec: ModelSpec) -> tuple[int, ...]:
    if spec.uses_incomplete_rows or all(block.finite for block in dataset.blocks):
        return ()
    spec = resolve_names(spec, dataset)
    classes = tuple(k for k, name in enumerate(dataset.class_names) if spec.classes is None or name in spec.classes)
    return gappy_columns(dataset, tuple(_measured_columns(dataset, spec)), classes)


@cached_per_columns
def _suited_columns(spec: ModelSpec, dataset: Dataset) -> list[int]:
    spec = resolve_names(spec, dataset)
    excluded = set(spec.exclude)
    if spec.features is not None:
        return dataset.positions([name for name in spec.features if name not in excluded])
    offers = spec.classifier.distributions
    takes_text = any(offer.text for offer in offers)
    named = set()
    for offer in offers:
        if offer.chosen_by:
            named.update(getattr(spec, offer.chosen_by.name))
    suited = []
    for j, column in enumerate(dataset.columns):
        by_default = not column.identifier and (takes_text or column.numeric)
        if column.name not in excluded and (by_default or column.name in named):
            suited.append(j)
    return suited


def left_out(dataset: Dataset, spec: ModelSpec) -> list[Notice]:
    """Names the columns that the default choice of features passes over."""
    if spec.features is not None:
        return []
    accounted_for = {*_measured_columns(dataset, spec), subject_column(dataset, spec)}
    excluded = set(spec.exclude)
    rest = [one for j, one in enumerate(dataset.columns) if j not in accounted_for and one.name not in excluded]
    notices = []
    names = [dataset.names[j] for j in _too_gappy(dataset, spec)]
    if names:
        wording = N_(
            "Left out because their gaps would cost a class most of its rows: {columns}. Naive Bayes can use them."
        )
        notices.append(Notice("gappy-column", wording, columns=names))
    other_names = {dataset.names[j] for j in other_names_of_subject(dataset, spec)}
    identifiers = [column.name for column in rest if column.identifier or column.name in other_names]
    if identifiers:
        wording = N_("Left out as identifiers: {columns}. Choose them as features (--features) to include them.")
        notices.append(Notice("identifier", wording, columns=identifiers))
    names = [column.name for column in rest if column.name not in identifiers]
    if names:
        wording = N_("Left out as text: {columns}. Choose them as features, or use naive Bayes, to include them.")
        notices.append(Notice("text-column", wording, columns=names))
    return notices


def check_usable(column: Column) -> None:
    if column.stray:
        wording = N_(
            "Row {row} of {column} is “{text}”, which is not a finite number. Correct the file, declare that text "
            "missing (--missing), read the column as text (--categorical), or leave the column out (--exclude)."
        )
        if unit_of(column.stray[1]):
            wording = N_(
                "Row {row} of {column} is “{text}”, but other rows are not in that unit. Write the column in one "
                "unit, read it as text (--categorical), or leave it out (--exclude)."
            )
        row, text = column.stray
        with concerning(column.stray_file) if column.stray_file else nullcontext():
            raise Refusal("stray-text", wording, row=row, column=column.name, text=text)


def check_classes_exist(dataset: Dataset, spec: ModelSpec) -> None:
    names = dataset.class_names
    mentioned = [*(spec.classes or ()), *spec.named("class")]
    if spec.positive:
        mentioned.append(spec.positive)
    for name in mentioned:
        if name not in names and name not in spec.by_hand:
            wording = N_("There is no class “{name}”. The classes are {names}.")
            raise Refusal("unknown-class", wording, name=name, names=names)


def chosen_labels(dataset: Dataset, spec: ModelSpec) -> Integers:
    """(N,): each row's class, or UNLABELLED if it has none that takes part."""
    spec = resolve_names(spec, dataset)
    lookup = np.full(len(dataset.classes) + 1, UNLABELLED, np.int16)  # the last entry is for rows without a class
    for k, name in enumerate(dataset.class_names):
        if spec.classes is None or name in spec.classes:
            lookup[k] = k
    return lookup[dataset.labels]


def only_chosen_classes(dataset: Dataset, spec: ModelSpec) -> Dataset:
    """Without the rows that are left out, one by one or with their class. Rows that have no class stay."""
    dataset = dataset.in_fit
    spec = resolve_names(spec, dataset)
    check_classes_exist(dataset, spec)
    if spec.classes is None or len(spec.classes) == len(dataset.classes):
        return dataset
    return dataset.without(np.flatnonzero(chosen_labels(dataset, spec) != dataset.labels))


def for_inputs(dataset: Dataset, spec: ModelSpec) -> tuple[Dataset, ModelSpec]:
    """The columns that the settings choose, then any subject; and settings that name those and no others."""
    spec = naming_only_inputs(dataset, spec)
    names = list(spec.features or ())
    if spec.group and spec.group not in names:
        names.append(spec.group)
    return dataset.select(dataset.positions(names)), spec


def naming_only_inputs(dataset: Dataset, spec: ModelSpec) -> ModelSpec:
    spec = resolve_names(spec, dataset)
    inputs = [dataset.columns[j].name for j in chosen_features(dataset, spec)]
    names = set(inputs)
    changes: dict[str, object] = {}
    for option in options_by("column"):
        value = getattr(spec, option.name)
        kept = [name for name in value if name in names]
        if isinstance(value, dict):
            changes[option.name] = {name: value[name] for name in kept}
        else:
            changes[option.name] = kept
    subject = subject_column(dataset, spec)
    group = False if subject is None else dataset.names[subject]
    return spec.changed(features=inputs, exclude=(), group=group, **changes)


def idle_options(dataset: Dataset, spec: ModelSpec) -> set[str]:
    """The options that belong only to distributions which no chosen column has."""
    offers = spec.classifier.distributions
    if not offers:
        return set()
    in_use = {distribution_of(dataset.columns[j], spec) for j in chosen_features(dataset, spec)}
    needed = {option.name for offer in in_use if offer for option in offer.options}
    return {option.name for offer in offers for option in offer.options} - needed


# Checks that a column's values suit its distribution.


def check_counts(dataset: Dataset, spec: ModelSpec) -> None:
    if not spec.multinomial:
        return
    columns = [j for j in dataset.positions(spec.multinomial) if dataset.columns[j].numeric]
    if not columns:
        return
    for block, start in zip(dataset.blocks, dataset.starts.tolist(), strict=False):
        negative = np.argwhere(block.values.take(columns, axis=1) < 0)
        negative = negative[~np.isin(start + negative[:, 0], dataset.left_out.rows)]
        if len(negative):
            row, j = negative[0].tolist()
            wording = N_("Row {row} of {column} is {value}, but a count cannot be negative.")
            name = dataset.columns[columns[j]].name
            value = float(block.values[row, columns[j]])
            raise Refusal("bad-setting", wording, row=start + row + 1, column=name, value=value)

"""Other rows under the same analysis: a corrected table, or next month's."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...data.columns import next_class
from ...data.conversion import cell_text
from ...data.dataset import Dataset
from ...data.notation import check_read_alike
from ...fitting.spec import ModelSpec
from ...language import N_
from ...notices import Notice, Refusal
from ..document import Document
from .names import NameChange


def with_new_rows(
    document: Document, rows: Dataset, features: list[str] | None = None
) -> tuple[Document, list[Notice]]:
    """The same features, classes and settings, as far as the rows have them; and notices of what differs.

    `features` are for a user who has chosen them anew.
    """
    if not document.has_table:
        raise Refusal("not-a-table", N_("The open work was not read from a table file."))
    before = document.dataset
    dataset = _with_known_classes(document, rows)
    if features is None:
        dataset = _with_known_identifiers(before, dataset)
    dataset = dataset.leaving_out(_still_left_out(before, dataset))
    change = NameChange.between(before, dataset, renaming=False)
    old_features = [before.names[j] for j in document.chosen_features()]
    features = features or [name for name in old_features if name not in change.columns]
    if not features:
        wording = N_("It has none of the features, {names}. To analyse it afresh, open it.")
        raise Refusal("no-features", wording, names=old_features)

    after = change.document(replace(document, truth={}, credit=""))
    after = replace(after, spec=_with_every_prior(after.spec, dataset))
    if {dataset.names[j] for j in after.chosen_features()} != set(features):
        exclude = [name for name in after.spec.exclude if name not in features]
        after = replace(after, spec=after.spec.changed(features=features, exclude=exclude))
    notices = list(_notices(change, document, after))
    if after.test is None:
        return after, notices
    try:
        test = _coded_like(after.test, dataset)
    except Refusal as refusal:
        wording = N_("The test file no longer suits the table, and is forgotten. {reason}")
        return replace(after, test=None), [*notices, Notice("test-forgotten", wording, reason=refusal.notice)]
    if _has_new_names(before, dataset):
        wording = N_("If the test file has any of the table's new classes or categories, choose it again.")
        notices.append(Notice("test-read-earlier", wording))
    return replace(after, test=test), notices


def _still_left_out(before: Dataset, after: Dataset) -> list[int]:
    """Those that have the same place and the same values. Any other row may have been corrected, or be another."""
    if before.names != after.names:
        return []

    def cells(dataset: Dataset, row: int) -> list[str]:
        return list(map(cell_text, dataset.columns, dataset.row(row)[0].tolist()))

    rows = before.left_out.rows.tolist()
    return [row for row in rows if row < len(after) and cells(before, row) == cells(after, row)]


def _coded_like(test: Dataset, training: Dataset) -> Dataset:
    """A text cell is a position among its column's values, so it must follow those of the training rows.

    A value that they lack comes after theirs, since it may name a new subject. Numbers in another unit are refused.
    """
    columns = []
    values = test.values
    for j, at in enumerate(training.positions(test.names)):
        own = test.columns[j]
        column = training.columns[at]
        if own.levels is None:
            if column.notation and own.notation != column.notation:
                check_read_alike(own.name, column.notation, own.notation, values[:, j])
            columns.append(own)
            continue
        widened, cells = column.with_texts(own.levels, values[:, j])
        columns.append(replace(widened, sentences=own.sentences or column.sentences))
        values[:, j] = cells
    if tuple(columns) == test.columns:
        return test
    return replace(test, columns=tuple(columns)).with_rows(values, test.labels)


def _has_new_names(before: Dataset, after: Dataset) -> bool:
    """Whether there are classes or categories that were unknown when a test file was read."""
    known = {column.name: set(column.levels) for column in before.columns if column.levels}
    for column in after.columns:
        is_category = column.name in known and not (column.sentences or column.identifier)
        if is_category and not known[column.name].issuperset(column.levels or ()):
            return True
    return not set(before.class_names).issuperset(after.class_names)


def _with_known_classes(document: Document, rows: Dataset) -> Dataset:
    """Under the names, colours and order that the user gave them. New classes come last."""
    names = list(rows.class_names)
    if document.source:
        names = list(document.source.names_for(rows).values())
    for name in names:
        if names.count(name) > 1:
            wording = N_("It has a class “{name}”, and another class was renamed to that. Rename that one first.")
            raise Refusal("bad-name", wording, name=name)
    known = document.dataset.classes
    for name in names:
        if name not in document.dataset.class_names:
            known = (*known, replace(next_class(known), name=name))
    classes = [label for label in known if label.name in names]
    order = [label.name for label in classes]
    return rows.relabelled(classes, [order.index(name) for name in names])


def _with_known_identifiers(before: Dataset, rows: Dataset) -> Dataset:
    names = {column.name for column in before.columns if column.identifier}
    columns = (replace(column, identifier=True) if column.name in names else column for column in rows.columns)
    return replace(rows, columns=tuple(columns))


def _with_every_prior(spec: ModelSpec, dataset: Dataset) -> ModelSpec:
    """Among priors that were typed, a new class gets their average, as one that is added by hand does."""
    if not isinstance(spec.priors, dict):
        return spec
    if not any(spec.priors.values()):
        return spec.changed(priors="frequency")
    average = sum(spec.priors.values()) / len(spec.priors)
    in_use = spec.classes or dataset.class_names
    return spec.changed(priors=dict.fromkeys(in_use, average) | spec.priors)


def _notices(change: NameChange, before: Document, after: Document) -> Iterator[Notice]:
    old = before.dataset
    new = after.dataset
    changed = np.setdiff1d(old.left_out.numbers, new.left_out.numbers).tolist()
    if changed:
        wording = N_("Rows that were left out have changed or moved, so they are left out no longer: {rows}.")
        yield Notice("rows-taken-back", wording, rows=list(map(str, changed)))
    gone = [name for name in old.names if name not in new.names]
    if gone:
        wording = N_("Columns that are gone, with any settings that named them: {names}.")
        yield Notice("columns-gone", wording, names=gone)
    features = {new.names[j] for j in after.chosen_features()}
    retyped = [name for name in new.names if name in change.columns and name not in features]
    if retyped:
        wording = N_("Columns that changed between numbers and text, and are left out with their settings: {names}.")
        yield Notice("columns-retyped", wording, names=retyped)
    lost_classes = [name for name in old.class_names if name in change.classes]
    if lost_classes:
        wording = N_("Classes that are gone, with any settings that named them: {names}.")
        yield Notice("classes-gone", wording, names=lost_classes)
    new_classes = [name for name in new.class_names if name not in old.class_names]
    if new_classes:
        wording = N_("New classes: {names}.")
        if after.spec.classes is not None:
            wording = N_("New classes, which take no part until they are chosen: {names}.")
        elif isinstance(after.spec.priors, dict):
            wording = N_("New classes, each with the average of the priors that were given: {names}.")
        yield Notice("new-classes", wording, names=new_classes)
    new_columns = [name for name in new.names if name not in old.names and name not in features]
    if new_columns:
        yield Notice("new-columns", N_("New columns, which are not used as features: {names}."), names=new_columns)

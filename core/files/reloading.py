"""Puts the rows of a table in the place of a document's own, and keeps the analysis."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from ..analysis.document import Document
from ..analysis.edits.names import NameChange
from ..analysis.edits.rows import with_new_rows
from ..data.dataset import Dataset
from ..fitting.selection import check_usable
from ..language import N_
from ..notices import Notice, Refusal, concerning
from .location import Location
from .preview import Chosen, Role
from .project import Project
from .sources import Opened, data_source, is_table, read_source, source_name
from .tables.datasets import to_dataset
from .tables.reading import Reading, reading_like
from .tables.table import Table

LOSSES = ("columns-gone", "columns-retyped", "classes-gone", "test-forgotten")  # the notices of what was dropped


def is_in_place(document: Document) -> bool:
    """Whether its source is where it remembers it."""
    source = document.source
    return source is not None and all(Path(path).is_absolute() and Path(path).exists() for path in source.paths)


def choices_for(document: Document, location: Location) -> Reading:
    """How the user had the document's table read. A file of classes belongs to that table alone."""
    source = document.source
    group = "" if document.spec.group is False else document.spec.group  # which may have changed since
    if source is None:
        dataset = document.dataset
        return replace(reading_like(dataset.missing), group=group, weights=dataset.weight_column or None)
    choices = replace(Reading(**source.choices), group=group)
    if choices.labels and not (location.resolved().paths == source.paths and Path(choices.labels).is_absolute()):
        return replace(choices, labels=None)
    return choices


def read_again(document: Document, location: Location, choices: Reading) -> Table:
    """The class column stays, unless the user chooses another. Choices about columns that are gone are dropped."""
    if not is_table(location):
        with concerning(str(location)):
            raise Refusal("not-a-table", N_("Only a table can take the place of the rows."))
    table = read_source(location, choices)
    reading = table.reading
    gone = set(document.dataset.names) - set(table.names)
    reading = replace(reading, types={name: kind for name, kind in reading.types.items() if name not in gone})
    if reading.group in gone:
        reading = replace(reading, group=None)
    if document.dataset.label in table.names and choices.label == choices_for(document, location).label:
        reading = replace(reading, label=document.dataset.label)
    return replace(table, reading=reading)


def reloaded(document: Document, location: Location, choices: Reading, table: Table) -> Document:
    """Refuses whatever the user would have to be asked about."""
    with concerning(str(location)):
        dataset, notices = to_dataset(table)
        is_chosen_anew = choices.labels or choices.label != choices_for(document, location).label
        if dataset.label != document.dataset.label and not is_chosen_anew:
            wording = N_("It has no column {column}, which held the classes. Name its class column (--label).")
            raise Refusal("unknown-column", wording, column=document.dataset.label)
        return _with_table(document, location, choices, dataset, notices)


def roles_of(document: Document) -> Chosen:
    """For a preview to start from."""
    features = set(document.chosen_features())
    roles: dict[str, Role] = {}
    for j, column in enumerate(document.dataset.columns):
        if j in features:
            roles[column.name] = "feature"
        elif column.identifier:
            roles[column.name] = "identifier"
        else:
            roles[column.name] = "unused"
    return roles


def with_previewed(document: Document, location: Location, opened: Opened) -> Document:
    """The features and the subject are those that the preview showed."""
    shown = opened.project.document
    features = [shown.dataset.names[j] for j in shown.chosen_features()]
    notices = [notice for notice in opened.notices if notice.code != "default-model"]  # the model stays
    after = _with_table(document, location, opened.choices, shown.dataset, notices, features)
    return replace(after, spec=after.spec.changed(group=shown.spec.group))


def _with_table(
    document: Document,
    location: Location,
    choices: Reading,
    dataset: Dataset,
    notices: list[Notice],
    features: list[str] | None = None,
) -> Document:
    """The document on rows that were read with these choices. Its source's remarks say what has changed."""
    after, changes = with_new_rows(document, replace(dataset, source=source_name(location)), features)
    for j in after.chosen_features():
        check_usable(after.dataset.columns[j])
    source = replace(data_source(location, choices, dataset), remarks=(*changes, *notices))
    if document.source:
        source = replace(source, class_names=document.source.names_for(dataset))
    return replace(after, source=source)


def open_with_rows(project: Project, location: Location, given: Reading) -> Opened:
    """A project's analysis on a table. What is `given` outranks the choices that the project remembers."""
    document = project.document
    remembered = choices_for(document, location)
    missing = (text for text in (*remembered.missing, *given.missing) if text not in given.not_missing)
    choices = replace(remembered, **given.chosen())
    choices = replace(choices, types=remembered.types | given.types, missing=tuple(dict.fromkeys(missing)))
    after = reloaded(document, location, choices, read_again(document, location, choices))
    assert after.source and after.source.remarks is not None
    notices = list(after.source.remarks)
    if document.dataset.edited:
        notices.append(Notice("edits-left-out", N_("The edits to the project's own rows are not in these rows.")))
    view = NameChange.between(document.dataset, after.dataset, renaming=False).view(project.view)
    return Opened(Project(after, view), tuple(notices))

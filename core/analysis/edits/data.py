"""Edits to the points and the classes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ... import limits
from ...arrays import Floats, Integers
from ...data.blocks import UNLABELLED
from ...data.columns import next_class
from ...data.dataset import NONE_LEFT_OUT, Dataset
from ...language import N_
from ...notices import Refusal
from ..document import Document
from .names import with_names
from .settings import set_spec


def _mark_edited(dataset: Dataset) -> Dataset:
    return dataset if dataset.edited else replace(dataset, edited=True)


def add_points(
    document: Document, values: Floats, labels: Integers | int, columns: Sequence[int] | None = None
) -> Document:
    """Adds rows, given in these columns or else in all. Their other columns are missing."""
    dataset = document.dataset
    if document.why_no_points:
        raise Refusal("given", document.why_no_points)
    rows = np.full((len(values), len(dataset.columns)), np.nan)
    rows[:, slice(None) if columns is None else list(columns)] = values
    return replace(document, dataset=_mark_edited(dataset).appended(rows, np.full(len(rows), labels)))


def add_rows(document: Document, rows: Dataset) -> Document:
    """Adds rows that have the document's classes and some of its columns."""
    return add_points(document, rows.values, rows.labels, document.dataset.positions(rows.names))


def move_points(document: Document, rows: Integers, columns: Sequence[int], shift: Floats) -> Document:
    """By one shift, or by one for each of the rows."""
    step = np.zeros((*np.shape(shift)[:-1], len(document.dataset.columns)))
    step[..., list(columns)] = shift
    return replace(document, dataset=_mark_edited(document.dataset).shifted(rows, step))


def set_cells(document: Document, row: int, cells: Mapping[int, float]) -> Document:
    old, label = document.dataset.row(row)
    values = old.copy()
    values[list(cells)] = list(cells.values())
    if np.array_equal(old, values, equal_nan=True):
        return document
    return replace(document, dataset=_mark_edited(document.dataset).with_row(row, values, label))


def set_label(document: Document, row: int, label: int) -> Document:
    """A row that is left out stays so."""
    dataset = document.dataset
    if dataset.given_label(row) == label:
        return document
    values, _label = dataset.row(row)
    relabelled = _mark_edited(dataset).taking_back([row]).with_row(row, values, label)
    return replace(document, dataset=relabelled.leaving_out(dataset.left_out.rows))


def leave_out(document: Document, rows: ArrayLike) -> Document:
    dataset = document.dataset.leaving_out(rows)
    return document if dataset is document.dataset else replace(document, dataset=dataset)


def take_back(document: Document, rows: ArrayLike) -> Document:
    dataset = document.dataset.taking_back(rows)
    return document if dataset is document.dataset else replace(document, dataset=dataset)


def remove_points(document: Document, rows: Integers) -> Document:
    return replace(document, dataset=_mark_edited(document.dataset).without(rows)) if len(rows) else document


def clear_class(document: Document, k: int) -> Document:
    return remove_points(document, np.flatnonzero(document.dataset.given_labels == k))


def clear_points(document: Document) -> Document:
    if not len(document.dataset):
        return document
    empty = replace(document.dataset, blocks=(), edited=True, left_out=NONE_LEFT_OUT)
    return replace(set_spec(document, by_hand={}), dataset=empty, truth={})


def add_class(document: Document) -> Document:
    dataset = document.dataset
    spec = document.spec
    limits.check_classes(len(dataset.classes) + 1)
    added = next_class(dataset.classes)
    if not document.uses_rows:  # of a problem's rules, only Bayes' takes more than two classes
        spec = spec.changed(threshold=None, sensitivity=None, minimax=None)
    if isinstance(spec.priors, dict):
        average = sum(spec.priors.values()) / len(dataset.classes)
        spec = spec.changed(priors={**spec.priors, added.name: average or 1.0})
    if spec.classes is not None:
        spec = spec.changed(classes=(*spec.classes, added.name))
    return with_names(replace(document, spec=spec), replace(dataset, classes=(*dataset.classes, added)))


def with_class(document: Document, name: str) -> tuple[Document, int]:
    """The document with a class of this name, and its position. A blank name is no class.

    A new name goes to an empty class that has only a number, or else to a new class.
    """
    name = " ".join(name.split())
    dataset = document.dataset
    if not name:
        return document, UNLABELLED
    if name in dataset.class_names:
        return document, dataset.class_names.index(name)
    spare = [k for k, old in enumerate(dataset.class_names) if old == str(k + 1) and not dataset.counts[k]]
    spare = [k for k in spare if k not in dataset.left_out.labels]
    if spare and not name.isdecimal():
        k = spare[0]
    else:
        k = len(dataset.classes)
        document = add_class(document)
    return rename_class(document, k, name), k


def set_class_by_name(document: Document, row: int, name: str) -> Document:
    document, k = with_class(document, name)
    return set_label(document, row, k)


def rename_class(document: Document, k: int, name: str) -> Document:
    name = " ".join(name.split())
    if name == document.dataset.classes[k].name:
        return document
    if not name:
        raise Refusal("bad-name", N_("A class needs a name."))
    if name in document.dataset.class_names:
        raise Refusal("bad-name", N_("There is already a class “{name}”. Choose another name."), name=name)
    return with_names(document, _with_class_style(document.dataset, k, name=name))


def recolour_class(document: Document, k: int, colour: str) -> Document:
    return with_names(document, _with_class_style(document.dataset, k, colour=colour))


def move_class(document: Document, k: int, to: int) -> Document:
    order = list(range(len(document.dataset.classes)))
    order.insert(to, order.pop(k))
    return document if k == to else _with_class_order(document, order)


def remove_class(document: Document, k: int) -> Document:
    if document.why_no_fewer_classes:
        raise Refusal("last-class", document.why_no_fewer_classes)
    others = [at for at in range(len(document.dataset.classes)) if at != k]
    return _with_class_order(clear_class(document, k), others)


def _with_class_style(dataset: Dataset, k: int, **style: Any) -> Dataset:
    classes = (*dataset.classes[:k], replace(dataset.classes[k], **style), *dataset.classes[k + 1 :])
    return replace(dataset, classes=classes, originals=None)


def _with_class_order(document: Document, order: Sequence[int]) -> Document:
    dataset = document.dataset
    targets = [order.index(k) if k in order else UNLABELLED for k in range(len(dataset.classes))]
    return with_names(document, dataset.relabelled([dataset.classes[k] for k in order], targets))

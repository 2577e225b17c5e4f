"""A table's typed columns put together as a dataset, with notices of what was doubtful or left out."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

import numpy as np
import pyarrow as pa

from ... import limits
from ...data.blocks import split
from ...data.columns import styled
from ...data.dataset import Dataset
from ...data.identifiers import could_be_serial_numbers
from ...data.notation import code_notices
from ...data.values import likeness
from ...language import N_
from ...notices import Notice, Refusal
from .classes import check_class, choose_class
from .columns import Spellings, Typed, Words, merge_spellings, quoted, read_words, type_columns
from .numbers import unit_notices
from .table import MISSING, Table, gap_texts


def to_dataset(table: Table, typed: list[Typed] | None = None) -> tuple[Dataset, list[Notice]]:
    """A caller that keeps no hold on the table lets its text be freed before the rows are put together."""
    if not len(table):
        raise Refusal("no-rows", N_("It has a header but no rows."))
    if len(table.names) < 2:
        wording = N_(
            "It has only one column, and a class needs a feature beside it. Check the separator (--separator)."
        )
        raise Refusal("one-column", wording)
    typed, said = type_columns(table) if typed is None else (typed, [])
    at, guessed = choose_class(table, typed)
    notices = [*table.notices, *said, *guessed]
    check_class(typed, at)
    classes, respelt = _classes(table, at)
    notices += respelt
    if unlabelled := int((classes.codes < 0).sum()):
        wording = N_("Rows without a class, which are predicted but not trained on: {count}.")
        notices.append(Notice("unlabelled-rows", wording, count=unlabelled))
        written = table.columns[at].filter(classes.codes < 0).unique().to_pylist()
        if marks := [text.strip() for text in written if text.strip() in ("NA", "N/A", "n/a", "NaN", "nan")]:
            wording = N_("In {column}, {marks} is read as no class. If it is a class, say so (--not-missing).")
            notices.append(Notice("missing-class-mark", wording, column=table.names[at], marks=marks))
    if len(table) >= 8 and classes.codes[-1] >= 0 and (classes.codes == classes.codes[-1]).sum() == 1:
        wording = N_("The last row, {row}, alone has class {name}. If it sums up the table, remove it from the file.")
        name = classes.levels[classes.codes[-1]]
        notices.append(Notice("doubtful-last-row", wording, row=int(table.lines[-1]), name=name))
    alone = len(table) >= 8 and classes.codes[0] >= 0 and (classes.codes == classes.codes[0]).sum() == 1
    if alone and not (table.reading.header and any(one.numbers for one in typed)):  # or its words would be strays
        wording = N_(
            "Row {row} is read as data, yet it alone has class {name}. If it is the header, say so (--header, --skip)."
        )
        notices.append(
            Notice("doubtful-header", wording, row=int(table.lines[0]), name=classes.levels[classes.codes[0]])
        )

    others = [one for j, one in enumerate(typed) if j != at]
    features = [one for one in others if one.present or one.column.stray]
    if not features:
        raise Refusal("no-features", N_("Every column but the class, {column}, is empty."), column=table.names[at])
    notices += [*_doubts(features), *_spellings(features), *_gaps(others)]

    header, values = table.names, np.empty((len(table), len(features)))
    missing = None if table.reading.missing == MISSING else table.reading.missing
    del table
    pa.default_memory_pool().release_unused()
    for start in range(0, len(values), 8192):  # in strips, which stay in the cache while they are turned
        for j, one in enumerate(features):
            values[start : start + 8192, j] = one.values[start : start + 8192]
    columns = tuple(one.column for one in features)
    blocks = split(values, classes.codes)
    return Dataset(columns, styled(classes.levels), blocks, label=header[at], missing=missing, header=header), notices


def _classes(table: Table, at: int) -> tuple[Words, list[Notice]]:
    """Rare spellings of a class are merged. Of common ones, only the user can tell."""
    classes = read_words(table.columns[at], gap_texts(table, at), trim=False)
    spellings = Spellings()
    if not table.reading.keep_case and not table.declared.get(table.names[at]):
        classes, spellings = merge_spellings(classes, likeness, even_if_common=table.reading.keep_case is False)
    limits.check_classes(len(classes.levels))
    if spellings.apart:
        wording = N_(
            "Are the spellings {spellings} one class, or different classes? Choose to merge them (--merge-case) or to "
            "keep them apart (--keep-case)."
        )
        raise Refusal("class-spellings", wording, spellings=quoted(spellings.apart))
    if not spellings.merged:
        return classes, []
    wording = N_("Read as one class, under the first spelling: {spellings}. They can be kept apart (--keep-case).")
    return classes, [Notice("class-spellings", wording, spellings=quoted(spellings.merged))]


def _spellings(features: list[Typed]) -> Iterator[Notice]:
    categories = [one for one in features if not one.column.identifier]
    merged = {one.column.name: one.spellings.merged for one in categories if one.spellings.merged}
    if merged:
        wording = N_(
            "Read as one value in {columns}, under the first spelling: {spellings}. They can be kept apart "
            "(--keep-case)."
        )
        yield Notice("merged-values", wording, columns=list(merged), spellings=quoted(chain(*merged.values())))
    apart = {one.column.name: one.spellings.apart for one in categories if one.spellings.apart}
    if apart:
        wording = N_("Kept apart as different values in {columns}: {spellings}. They can be merged (--merge-case).")
        yield Notice("similar-values", wording, columns=list(apart), spellings=quoted(chain(*apart.values())))


def _doubts(features: list[Typed]) -> Iterator[Notice]:
    yield from unit_notices((one.column.name, one.unit) for one in features)
    yield from (one.why_text for one in features if one.why_text)
    bare = (one for one in features if one.column.numeric and not one.column.identifier and not one.unit)
    if names := [one.column.name for one in bare if could_be_serial_numbers(one.values)]:
        wording = N_(
            "Long whole numbers that hardly repeat, in {columns}, are read as measurements. If they only name the "
            "rows, leave them out (--exclude)."
        )
        yield Notice("possible-identifier", wording, columns=names)


def _gaps(features: list[Typed]) -> Iterator[Notice]:
    yield from code_notices({one.column.name: one.codes for one in features})
    if empty := [one.column.name for one in features if not one.present and not one.column.stray]:
        yield Notice("empty-column", N_("Left out for having no values: {columns}."), columns=empty)
    if gappy := [one for one in features if 0 < one.present < len(one.values) and not one.column.stray]:
        count = sum(len(one.values) - one.present for one in gappy)
        wording = N_("Missing cells in {columns}: {count}.")
        yield Notice("missing-cells", wording, count=count, columns=[one.column.name for one in gappy])

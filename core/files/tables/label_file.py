"""Classes that stand in a file of their own, joined to their table."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from ...language import N_
from ...notices import Notice, Refusal
from .. import disk
from .class_column import choose_class
from .column_types import type_columns
from .layout import CLASS_WORDS
from .opening import read_table
from .table import Reading, Table

FEWEST_ROWS = 8  # among fewer, a class that occurs once is nothing unusual


def with_labels(table: Table, reading: Reading, name: str | None = None) -> Table:
    """The table with a last column of classes, if `reading` has a file of them. `name` is what to call it.

    Rows are matched by a column that both files name, such as id, and otherwise by their order.
    """
    if reading.labels is None:
        return table
    with disk.reading(reading.labels):
        labels = _read(reading.labels, reading, len(table))
        named = table.reading.header and labels.reading.header and len(labels.names) > 1
        keys = [own for own in labels.names if named and own in table.names and own != reading.label]
        at = _class_column(labels, keys, reading.label)
        if keys:
            classes = _by_key(table, labels, keys[0], at)
            wording = N_("The classes are from {file}, matched to the rows by {column}.")
        elif len(labels) == len(table):
            classes = labels.columns[at]
            wording = N_("The classes are from {file}, matched to the rows by their order.")
        else:
            wording = N_(
                "It has {count} classes for a table of {rows} rows. Give one for each row, in the same order, or give "
                "both files a column such as id."
            )
            raise Refusal("label-count", wording, count=len(labels), rows=len(table))
    told = Notice("label-file", wording, file=Path(reading.labels).name, column=keys[:1])

    name = name or (labels.names[at] if labels.reading.header else "class")
    others = [(f"{own} (input)" if own == name else own) for own in table.names]
    return replace(
        table,
        names=(*others, name),
        columns=(*table.columns, classes),
        reading=replace(table.reading, label=name),
        notices=(*table.notices, told),
        declared={own: kind for own, kind in table.declared.items() if own != name},
        true_numbers={own: true for own, true in table.true_numbers.items() if own != name},
    )


def _read(path: str, reading: Reading, rows: int) -> Table:
    """In a single column, only the number of rows can tell a header from a class."""
    own = Reading(encoding=reading.encoding, missing=reading.missing, expected=("",))
    labels = read_table(path, own)
    if labels.reading.separator == " " and not labels.reading.header:  # a class's name may have a space in it
        labels = read_table(path, own := replace(own, separator="\t"))
    if len(labels.names) > 1:
        return labels
    bare = read_table(path, replace(own, header=False, skip=0))
    cells = pc.utf8_trim_whitespace(bare.columns[0])
    heading = cells[0].as_py()
    alone = pc.sum(pc.equal(cells, heading)).as_py() == 1
    if alone and (len(bare) == rows + 1 or heading.casefold() in CLASS_WORDS):
        return read_table(path, replace(own, header=True, skip=0))
    if alone and len(bare) == rows >= FEWEST_ROWS:
        wording = N_(
            "Its first line, “{first}”, occurs only once. If that is a heading, the file is one class short; if it is "
            "a class, put a heading above it."
        )
        raise Refusal("label-count", wording, first=heading)
    return bare


def _class_column(labels: Table, keys: list[str], wanted: str | None) -> int:
    others = [j for j, name in enumerate(labels.names) if name not in keys[:1]]
    if wanted not in labels.names and len(others) == 1:
        return others[0]
    chosen = replace(labels, reading=replace(labels.reading, label=wanted if wanted in labels.names else None))
    at, guessed = choose_class(chosen, type_columns(chosen)[0])
    if guessed or at not in others:
        wording = N_("It has several columns that could be the class: {names}. Name one (--label), or keep only one.")
        raise Refusal("class-column", wording, names=[labels.names[j] for j in others])
    return at


def _by_key(table: Table, labels: Table, key: str, at: int) -> pa.ChunkedArray:
    """A row whose key is not among the labels has no class."""
    wanted, known = (pc.utf8_trim_whitespace(one.columns[one.names.index(key)]) for one in (table, labels))
    counts = pc.value_counts(known)
    if repeated := counts.field("values").filter(pc.greater(counts.field("counts"), 1)).to_pylist():
        wording = N_("Its {column} has {values} more than once, so those rows cannot be matched.")
        raise Refusal("label-key", wording, column=key, values=repeated)
    places = pc.index_in(wanted, value_set=known.combine_chunks())
    if places.null_count == len(places):
        raise Refusal("label-key", N_("No value of its {column} is in the table's column of that name."), column=key)
    return labels.columns[at].take(places).fill_null("")

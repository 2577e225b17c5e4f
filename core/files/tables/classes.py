"""Where a table's classes are: in which of its columns, or in a file of their own."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from ...data.dataset import unknown_column
from ...data.identifiers import is_subject_name
from ...data.values import likeness
from ...language import N_
from ...notices import Notice, Refusal
from .. import disk
from .columns import FEW, TypedColumn, type_columns
from .data_rows import CLASS_WORDS
from .opening import read_table
from .reading import Reading
from .table import Table

MOST_ALTERNATIVES = 5  # that a message names
FEW_NUMBERS = 10  # with more different values than this, numbers are likelier to be counts than classes
FEWEST_SUBJECTS = 10  # with fewer values, a column named like subjects may hold the classes
FEWEST_ROWS = 8  # among fewer, a class that occurs once is nothing unusual


def choose_class(table: Table, typed: Sequence[TypedColumn]) -> tuple[int, list[Notice]]:
    """The column's position, and what the user should know if it is a guess."""
    names = table.names
    wanted = table.reading.label
    if wanted is not None:
        if wanted in names:
            return names.index(wanted), []
        if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
            return int(wanted) - 1, []
        raise unknown_column(wanted, names)
    if table.declared_class in names:
        return names.index(table.declared_class), []
    for word in CLASS_WORDS:
        for j, name in enumerate(names):
            if name.casefold() == word and not typed[j].sentences:
                return j, []
    return _guess(table, typed)


def _guess(table: Table, typed: Sequence[TypedColumn]) -> tuple[int, list[Notice]]:
    """The last column that could be the class; or, if that holds many numbers, the first with a few words."""
    subjects = _subjects(table, typed)
    allowed = [j for j in range(len(typed)) if j not in subjects] or [len(typed) - 1]
    usable = [j for j in allowed if typed[j].present and not typed[j].sentences] or allowed[-1:]
    last = next((j for j in reversed(usable) if _varies(table, typed[j])), usable[-1])
    at = last
    if typed[last].numbers and len(typed[last].distinct) > 2:
        at = next((j for j in allowed if not typed[j].numbers and typed[j].few), last)
    rest = [one for j, one in enumerate(typed) if j != at and one.column.name != table.reading.group]
    others = _likeliest([one for one in rest if _is_like_a_class(one) and _varies(table, one)])
    if at != last:
        wording = N_("“{column}” is used as the class column, since the last column, “{last}”, holds numbers.")
    elif at != usable[-1]:
        wording = N_("“{column}” is used as the class column, since “{last}” has only one value.")
        last = usable[-1]
    elif others:
        wording = N_("“{column}” is used as the class column, which is a guess.")
    else:
        return at, []
    choice = Notice("class-column", wording, column=typed[at].column.name, last=typed[last].column.name)
    wording = N_("{choice} Another column can be chosen (--label).")
    if others:
        wording = N_("{choice} Another column can be chosen (--label), such as {others}.")
    return at, [Notice("class-column", wording, choice=choice, others=others)]


def _subjects(table: Table, typed: Sequence[TypedColumn]) -> set[int]:
    """The columns that tell whose rows these are. A few speakers can be the classes, if nothing else can."""
    named = {j for j, name in enumerate(table.names) if is_subject_name(name)}
    chosen = {j for j, name in enumerate(table.names) if name == table.reading.group}
    if any(_is_like_a_class(one) for j, one in enumerate(typed) if j not in named | chosen):
        return named | chosen
    return chosen | {j for j in named if typed[j].column.identifier or len(typed[j].distinct) >= FEWEST_SUBJECTS}


def _varies(table: Table, one: TypedColumn) -> bool:
    """Whether it would give more than one class."""
    levels = one.column.levels
    if levels is None or table.reading.keep_case or table.declared.get(one.column.name):
        return len(one.distinct) > 1 or one.column.stray is not None
    return any(likeness(level) != likeness(levels[0]) for level in levels)


def _is_like_a_class(one: TypedColumn) -> bool:
    if one.column.identifier or one.sentences:
        return False
    if not one.numbers:
        return one.few or 2 <= len(one.distinct) <= one.present**0.5
    if not one.few or len(one.distinct) > min(FEW_NUMBERS, one.present / 2):
        return False
    return not (one.distinct % 1).any()  # only whole numbers name classes


def _likeliest(candidates: Sequence[TypedColumn]) -> list[str]:
    """Those without gaps first; then two values, words, and other numbers; then from left to right."""

    def rank(one: TypedColumn) -> tuple[bool, int]:
        has_gaps = one.present < len(one.values)
        if len(one.distinct) == 2:
            return has_gaps, 0
        if not one.numbers:
            return has_gaps, 1
        return has_gaps, 2

    return [one.column.name for one in sorted(candidates, key=rank)[:MOST_ALTERNATIVES]]


def check_class(typed: Sequence[TypedColumn], at: int) -> None:
    """Refuses a class column that has too many different values to be one."""
    one = typed[at]
    fractional = one.column.numeric and len(one.distinct) > FEW and (one.distinct % 1).any()
    mostly_distinct = 2 * len(one.distinct) > one.present
    if one.present <= FEW or not (mostly_distinct or fractional):
        return
    others = [other for other in typed if other is not one]
    candidates = [other for other in others if _is_like_a_class(other)]
    if not candidates:
        candidates = [other for other in others if other.few]
    likely = _likeliest(candidates)
    values = {"column": one.column.name, "count": len(one.distinct), "rows": one.present}
    if likely:
        wording = N_(
            "{column} has {count} different values in {rows} rows, so it looks like a measurement or an "
            "identifier, not a class. Choose the class column (--label); it may be {likely}."
        )
        raise Refusal("class-column", wording, likely=likely, **values)
    wording = N_(
        "{column} has {count} different values in {rows} rows, so it looks like a measurement or an "
        "identifier, not a class. No other column has few values either: add one that holds the class."
    )
    raise Refusal("class-column", wording, **values)


# Classes in a file of their own


def with_labels(table: Table, reading: Reading, name: str | None = None) -> Table:
    """The table with a last column of classes, if `reading` has a file of them. `name` is what to call it.

    Rows are matched by a column that both files name, such as id, and otherwise by their order.
    """
    if reading.labels is None:
        return table
    with disk.reading(reading.labels):
        labels = _read_labels(reading.labels, reading, len(table))
        keys = []
        if table.reading.header and labels.reading.header and len(labels.names) > 1:
            keys = [own for own in labels.names if own in table.names and own != reading.label]
        at = _class_column(labels, keys, reading.label)
        if keys:
            classes = _by_key(table, labels, keys[0], at)
            wording = N_("The classes are from {file}, matched to the rows by {column}.")
        elif len(labels) == len(table):
            classes = labels.texts(at)
            wording = N_("The classes are from {file}, matched to the rows by their order.")
        else:
            wording = N_(
                "It has {count} classes for a table of {rows} rows. Give one for each row, in the same order, or give "
                "both files a column such as id."
            )
            raise Refusal("label-count", wording, count=len(labels), rows=len(table))
    origin = Notice("label-file", wording, file=Path(reading.labels).name, column=keys[:1])

    if not name:
        name = labels.names[at] if labels.reading.header else "class"
    others = [(f"{own} (input)" if own == name else own) for own in table.names]
    return replace(
        table,
        names=(*others, name),
        columns=(*table.columns, classes),
        reading=replace(table.reading, label=name),
        notices=(*table.notices, origin),
        declared={own: kind for own, kind in table.declared.items() if own != name},
        true_numbers={own: true for own, true in table.true_numbers.items() if own != name},
    )


def _read_labels(path: str, reading: Reading, rows: int) -> Table:
    """In a single column, only the number of rows can tell a header from a class."""
    own = Reading(encoding=reading.encoding, missing=reading.missing, expected=("",))
    labels = read_table(path, own)
    if labels.reading.separator == " " and not labels.reading.header:  # a class's name may have a space in it
        own = replace(own, separator="\t")
        labels = read_table(path, own)
    if len(labels.names) > 1:
        return labels
    bare = read_table(path, replace(own, header=False, skip=0))
    cells = pc.utf8_trim_whitespace(bare.texts(0))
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
    label = wanted if wanted in labels.names else None
    labels = replace(labels, reading=replace(labels.reading, label=label))
    typed, _notices = type_columns(labels)
    at, guessed = choose_class(labels, typed)
    if guessed or at not in others:
        wording = N_("It has several columns that could be the class: {names}. Name one (--label), or keep only one.")
        raise Refusal("class-column", wording, names=[labels.names[j] for j in others])
    return at


def _by_key(table: Table, labels: Table, key: str, at: int) -> pa.ChunkedArray:
    """A row whose key is not among the labels has no class."""
    wanted = pc.utf8_trim_whitespace(table.texts(table.names.index(key)))
    known = pc.utf8_trim_whitespace(labels.texts(labels.names.index(key)))
    counts = pc.value_counts(known)
    repeated = counts.field("values").filter(pc.greater(counts.field("counts"), 1)).to_pylist()
    if repeated:
        wording = N_("Its {column} has {values} more than once, so those rows cannot be matched.")
        raise Refusal("label-key", wording, column=key, values=repeated)
    places = pc.index_in(wanted, value_set=known.combine_chunks())
    if places.null_count == len(places):
        raise Refusal("label-key", N_("No value of its {column} is in the table's column of that name."), column=key)
    return labels.texts(at).take(places).fill_null("")

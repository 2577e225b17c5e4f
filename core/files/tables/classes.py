"""Where a table's classes are: in which of its columns, or in a file of their own."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from ... import limits
from ...data.dataset import unknown_column
from ...data.identifiers import are_dates, is_subject_name, marks_training_rows
from ...data.numbers import number_name
from ...data.values import likeness
from ...fitting.naming import matching_all
from ...language import N_
from ...notices import Notice, Refusal
from .. import disk
from .columns import TypedColumn, type_columns
from .data_rows import CLASS_WORDS
from .opening import read_table
from .reading import CLASSES_ONLY, Reading
from .table import Table

MOST_ALTERNATIVES = 5  # that a message names
SMALL_TABLE = 20  # rows
FEW_NUMBERS = 10  # with more different values than this, numbers are likelier to be counts than classes
MOST_NUMBERS = 20  # with more, not even the last column is preferred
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
    if table.no_class:
        raise Refusal(table.no_class.code, "{message}", message=table.no_class)
    for word in CLASS_WORDS:
        for j, one in enumerate(typed):
            if names[j].casefold() == word and not one.sentences and not _has_other_role(table, names[j]):
                names_the_rows = len(one.distinct) == one.present > len(table) / 2
                if not names_the_rows:
                    return j, []
    chosen, notices = _guess(table, [one for one in typed if one.column.name != table.reading.weights] or typed)
    return typed.index(chosen), notices


def _guess(table: Table, typed: Sequence[TypedColumn]) -> tuple[TypedColumn, list[Notice]]:
    last = _last_varying(table, typed)
    candidates = _candidates(table, typed)
    worded = [one for one in candidates if not one.numbers]
    if last in worded or (last in candidates and _count(table, last) == 2):
        chosen = last
    elif worded:
        chosen = worded[0]
    elif last in candidates and _count(table, last) <= MOST_NUMBERS:
        chosen = last
    elif candidates:
        chosen = min(candidates, key=lambda one: _count(table, one))
    else:
        if not last.numbers and 2 * len(last.distinct) <= last.present and not _is_ruled_out(table, last):
            limits.check_classes(len(last.distinct))
        wording = N_(
            "No column looks like a class: a few words or whole numbers, each in several rows. Choose the class "
            "column (--label), or add one. Groups that stand side by side must first be put one under another."
        )
        raise Refusal("class-column", wording)

    others = _likeliest(one for one in candidates if one is not chosen)
    if chosen is not typed[-1]:
        wording = N_("“{column}” is guessed to be the class column, rather than the last column, “{last}”.")
    elif others:
        wording = N_("“{column}” is guessed to be the class column.")
    else:
        return chosen, []
    choice = Notice("class-column", wording, column=chosen.column.name, last=typed[-1].column.name)
    wording = N_("{choice} Another column can be chosen (--label).")
    if others:
        wording = N_("{choice} Another column can be chosen (--label), such as {others}.")
    return chosen, [Notice("class-column", wording, choice=choice, others=others)]


def _candidates(table: Table, typed: Sequence[TypedColumn]) -> list[TypedColumn]:
    """The columns that can be a class, from left to right."""
    allowed = [one for one in typed if _holds_names(one) and not _is_ruled_out(table, one)]
    varying = [one for one in allowed if _count(table, one) > 1]
    found = [one for one in varying if _count(table, one) <= min(limits.CLASSES, one.present / 3)]
    if len(table) <= SMALL_TABLE:  # too few rows to ask three of each class
        last = _last_varying(table, [one for one in typed if not one.sentences] or typed)
        if last in varying and last not in found and (not last.numbers or 2 * _count(table, last) <= last.present):
            found.append(last)
        if not found and typed[-1] in allowed and not typed[-1].numbers:
            return [typed[-1]]  # a single class

    filled = [one for one in found if 2 * one.present >= len(table)]
    if any(not one.numbers or _count(table, one) <= FEW_NUMBERS for one in filled):
        found = filled
    # A few speakers can be the classes, and x* can cover the class x5, if nothing else can be it.
    covered = matching_all(table.reading.not_class, table.names)
    return [one for one in found if one.column.name not in covered and not is_subject_name(one.column.name)] or found


def _last_varying(table: Table, typed: Sequence[TypedColumn]) -> TypedColumn:
    return next((one for one in reversed(typed) if _count(table, one) > 1), typed[-1])


def _holds_names(one: TypedColumn) -> bool:
    """Whether it has words or whole numbers. The first rows are tried first, as that settles most measurements."""
    return one.present > 0 and not (one.values[:1000] % 1 > 0).any() and not (one.distinct % 1).any()


def _is_ruled_out(table: Table, one: TypedColumn) -> bool:
    name = one.column.name
    if one.column.identifier or one.sentences or _has_other_role(table, name):
        return True
    if is_subject_name(name) and len(one.distinct) >= FEWEST_SUBJECTS:
        return True
    texts = one.column.levels or [number_name(value) for value in one.distinct[:10]]
    return are_dates(texts) or marks_training_rows(name, texts)


def _has_other_role(table: Table, name: str) -> bool:
    return name in (table.reading.group, table.reading.weights, *table.reading.not_class)


def _count(table: Table, one: TypedColumn) -> int:
    """How many classes it would give."""
    levels = one.column.levels
    if levels is None:
        return len(one.distinct) + (one.column.stray is not None)
    if table.reading.keep_case or table.declared.get(one.column.name) or len(levels) > limits.CLASSES:
        return len(levels)
    return len(set(map(likeness, levels)))


def _likeliest(candidates: Iterable[TypedColumn]) -> list[str]:
    """Those without gaps first, and then those with the fewest values."""

    def rank(one: TypedColumn) -> tuple[bool, int]:
        return one.present < len(one.values), len(one.distinct)

    return [one.column.name for one in sorted(candidates, key=rank)[:MOST_ALTERNATIVES]]


def check_class(table: Table, typed: Sequence[TypedColumn], at: int) -> None:
    """Refuses a chosen or named class column that has too many different values to be one."""
    one = typed[at]
    fractional = len(one.distinct) > MOST_NUMBERS and not _holds_names(one)
    mostly_distinct = 2 * len(one.distinct) > one.present
    if one.present <= SMALL_TABLE or not (mostly_distinct or fractional):
        return
    wording = N_(
        "{column} has {count} different values in {rows} rows, so it looks like a measurement or an identifier, "
        "not a class."
    )
    reason = Notice("class-column", wording, column=one.column.name, count=len(one.distinct), rows=one.present)
    likely = _likeliest(_candidates(table, typed))
    wording = N_("{reason} Choose the class column (--label), or add one.")
    if likely:
        wording = N_("{reason} Choose the class column (--label); it may be {likely}.")
    raise Refusal("class-column", wording, reason=reason, likely=likely)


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
    own = Reading(encoding=reading.encoding, missing=reading.missing, expected=CLASSES_ONLY)
    labels = read_table(path, own)
    if labels.declared_class:  # an array has no heading
        return labels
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
    if any(notice.values["others"] for notice in guessed) or at not in others:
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

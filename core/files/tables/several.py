"""Several files or a folder as one table. Each file or subfolder is a class, and is named after it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ... import limits
from ...arrays import Floats
from ...data.numbers import value_of
from ...data.values import tidy
from ...language import N_
from ...notices import Notice, Refusal, about
from ...progress import tracked
from .. import disk
from ..location import Location, own_name
from .data_rows import CLASS_WORDS
from .folders import FILE, entries_of, files_of_class, is_message, is_picture, read_as_rows, text_column
from .matrix import NumberColumn, number_columns, side_by_side
from .messages import hold_messages, read_messages
from .reading import Reading
from .table import Table

CLASS = "class"
FEW_VALUES = 20  # a column with more is not mentioned as one that could be the class
_TRAINING = re.compile(r"(?<![a-z])(train(ing)?|tra|trn)(set|data)?(?![a-z])|训练")
_HELD_OUT = re.compile(r"(?<![a-z])(test(ing)?|tes|tst|val(id(ation)?)?|dev)(set|data)?(?![a-z])|测试|验证")


def read_several(
    location: Location,
    reading: Reading,
    read_file: Callable[[Path], Table],
    label: str | None = None,
    messages: bool = False,
) -> Table:
    """`label` is a fitted model's class column. With `messages`, a text file is a row even outside a class's folder."""
    paths = [Path(path) for path in location.paths]
    for path in paths:
        with disk.reading(path):
            path.stat()
    if len(paths) == 1 and paths[0].is_dir():
        paths = entries_of(paths[0])
    folders = [path for path in paths if path.is_dir()]
    files = [path for path in paths if not path.is_dir()]
    if folders:
        return _read_folders(folders, files, reading, label)
    if 2 * sum(map(is_picture, files)) > len(files) or (messages and any(map(is_message, files))):
        if label is None and reading.labels is None:
            raise Refusal("no-classes", N_("Pictures need classes. Put those of each class in a subfolder."))
        return read_as_rows(files, [own_name(file) for file in files], reading)
    return _read_files(files, reading, read_file, label)


def _read_folders(folders: list[Path], beside: list[Path], reading: Reading, label: str | None) -> Table:
    others = [own_name(file) for file in beside]
    if beside and len(folders) == 1:
        wording = N_(
            "There are files ({files}) and a folder ({folder}). Choose a file for each class, or a folder for each."
        )
        raise Refusal("files-and-folders", wording, files=others, folder=own_name(folders[0]))
    classes = [own_name(folder) for folder in folders]
    _check_classes(classes, reading)
    if _are_training_and_test(classes):
        raise _training_and_test(classes)
    groups = [files_of_class(folder) for folder in folders]
    files = [file for group in groups for file in group]
    names = [f"{name}/{own_name(file)}" for name, group in zip(classes, groups, strict=True) for file in group]
    table = read_as_rows(files, names, reading)
    if beside:
        notice = Notice("files-left-out", N_("Left out for being in no class's folder: {files}."), files=others)
        table = replace(table, notices=(*table.notices, notice))
    return _with_classes(table, label or CLASS, classes, [len(group) for group in groups])


def _read_files(files: list[Path], reading: Reading, read_file: Callable[[Path], Table], label: str | None) -> Table:
    classes = _class_names(files)
    _check_classes(classes, reading)
    limits.check_bytes(sum(file.stat().st_size for file in files))
    if label is None and hold_messages(files, reading):
        read_file = partial(read_messages, reading=reading)
    tables: list[Table] = []
    for file in tracked(files):
        with disk.reading(file):
            table = read_file(file)
            if not len(table):
                raise Refusal("no-rows", N_("It has a header but no rows."))
            if tables:
                table = _with_columns_of(table, tables[0], own_name(files[0]))
        tables.append(table)
        limits.check_shape(sum(map(len, tables)), len(table.names))
        limits.check_cells(sum(map(len, tables)), len(table.names))
    counts = [len(one) for one in tables]
    origins = tuple(zip(map(own_name, files), counts, strict=True))
    table = replace(_stacked(tables), notices=tuple(_notices_of(files, tables)), files=origins)

    if label is not None:
        if _key(label) in map(_key, table.names):  # test files that have classes of their own
            return table
        return _with_classes(table, label, classes, counts)
    if reading.label is not None and (reading.label != CLASS or CLASS in table.names):
        # The user chose a column as the class, so the files' names only say where each row is from.
        name = _unused_name(table, CLASS, FILE)
        table = _with_classes(table, name, classes, counts)
        return replace(table, declared_class=None, not_features=table.not_features | {name})
    doubts = _doubts_about_classes(table, classes)
    origin = Notice("class-files", N_("Each file is one class: {names}."), names=classes)
    table = replace(table, notices=(origin, *doubts, *table.notices))
    return _with_classes(table, CLASS, classes, counts)


def _with_classes(table: Table, name: str, classes: list[str], counts: list[int]) -> Table:
    positions = np.repeat(np.arange(len(classes)), counts)
    return replace(
        table,
        names=(*table.names, name),
        columns=(*table.columns, text_column(classes).take(positions)),
        declared=table.declared | {name: tuple(classes)},
        declared_class=name,
    )


def _unused_name(table: Table, name: str, other: str) -> str:
    if name not in table.names:
        return name
    return _unused_name(table, other, f"{other} (2)")


# Whether the names are classes


def _class_names(files: list[Path]) -> list[str]:
    """Without their suffixes, unless only those differ, as in reviews.pos and reviews.neg."""
    names = [re.sub(r"(?i)\.(gz|zip)$", "", own_name(file)) for file in files]
    stems = [Path(name).stem for name in names]
    if len(stems) > 1 and len(set(stems)) == 1 and all(map(is_message, map(Path, names))):
        return names
    return stems


def _check_classes(classes: list[str], reading: Reading) -> None:
    if reading.labels:
        raise Refusal("bad-setting", N_("It has its own classes. Only a table can take them from another file."))
    limits.check_classes(len(classes))
    counts = Counter(map(_key, classes))
    repeated = [name for name in classes if counts[_key(name)] > 1]
    if repeated:
        wording = N_("More than one would be the class {name}. Keep one for each class, or rename one.")
        raise Refusal("repeated-class", wording, name=repeated[0])


def _are_training_and_test(classes: list[str]) -> bool:
    """Alone, “train” or “test” can be a class, beside “bus” or “control”."""
    names = [re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold() for name in classes]
    training = [name for name in names if _TRAINING.search(name)]
    held_out = [name for name in names if _HELD_OUT.search(name)]
    return bool(training and held_out) and training != held_out


def _training_and_test(classes: list[str]) -> Refusal:
    wording = N_(
        "{names} look like training and test data, not like classes. Open the training data alone, and then choose "
        "the test file (--test). If they are classes, rename them."
    )
    return Refusal("not-classes", wording, names=classes)


def _doubts_about_classes(table: Table, classes: list[str]) -> list[Notice]:
    """Refuses files that have classes of their own, and tells of columns that might hold some."""
    if _are_training_and_test(classes):
        raise _training_and_test(classes)
    named = [name for name in table.names if name == table.declared_class or name.casefold() in (CLASS, *CLASS_WORDS)]
    if named:
        wording = N_(
            "The files have a class column of their own, {column}, so they are not one class each. Open one, and then "
            "choose the other as the test file (--test). If each file is a class, rename or remove that column."
        )
        raise Refusal("not-classes", wording, column=named[0])
    possible = [name for j, name in enumerate(table.names) if _could_hold_classes(table, j)]
    if not possible:
        return []
    wording = N_(
        "Read as features, though they could hold classes: {columns}. If one does, choose it as the class column "
        "(--label), and the files' rows are simply put together."
    )
    return [Notice("class-column", wording, columns=possible)]


def _could_hold_classes(table: Table, j: int) -> bool:
    """A few words that repeat; or, in the first or the last column, a few whole numbers."""
    at_an_end = j in (0, len(table.names) - 1)
    if table.picture or (isinstance(table.columns[j], NumberColumn) and not at_an_end):
        return False
    texts = pc.utf8_trim_whitespace(table.texts(j)).unique()
    if not 2 <= len(texts) <= min(FEW_VALUES, len(table) / 2):
        return False
    numbers = [value_of(text) for text in texts.to_pylist() if text not in ("", *table.reading.missing)]
    if None in numbers:
        return True
    return at_an_end and len(numbers) <= 10 and all(number is not None and number % 1 == 0 for number in numbers)


# Tables put one below another


def _key(name: str) -> str:
    return tidy(name).casefold()


def _with_columns_of(table: Table, first: Table, first_name: str) -> Table:
    """With the first table's names, in its order. Headers are matched in any letter case."""
    if table.picture != first.picture or len(table.names) != len(first.names):
        wording = N_("Its columns are not those of {other}: it has {count}, and that has {usual}. Make them alike.")
        raise Refusal("columns-differ", wording, other=first_name, count=len(table.names), usual=len(first.names))
    if table.names == first.names:
        return table
    if bool(table.reading.header) != bool(first.reading.header):
        wording = N_("Only one of it and {other} has a header. Give both one, or neither.")
        raise Refusal("columns-differ", wording, other=first_name)
    own = {_key(name): name for name in table.names}
    # The first table's name for each column of this one
    renamed = {name if name in table.names else own.get(_key(name), ""): name for name in first.names}
    if set(renamed) != set(table.names):
        wording = N_("Its columns are not those of {other}: it has {count}, and that has {usual}. Make them alike.")
        only_here = [name for name in table.names if name not in renamed]
        only_there = [name for name in first.names if _key(name) not in own]
        raise Refusal("columns-differ", wording, other=first_name, count=only_here, usual=only_there)
    return replace(
        table,
        names=first.names,
        columns=tuple(table.columns[table.names.index(name)] for name in renamed),
        declared={renamed[name]: kind for name, kind in table.declared.items()},
        declared_class=renamed.get(table.declared_class or ""),
        true_numbers={renamed[name]: true for name, true in table.true_numbers.items()},
        not_features=frozenset(renamed[name] for name in table.not_features),
    )


def _stacked(tables: Sequence[Table]) -> Table:
    """They have the same names. Each row keeps the number that it has in its own file."""
    first = tables[0]
    every = range(len(first.names))
    numeric = [j for j in every if all(isinstance(table.columns[j], NumberColumn) for table in tables)]
    columns: dict[int, pa.ChunkedArray | NumberColumn] = {}
    if numeric:
        matrix = np.vstack([side_by_side([table.columns[j] for j in numeric]) for table in tables])
        columns.update(zip(numeric, number_columns(matrix), strict=True))
    true_numbers = {}
    declared: dict[str, tuple[str, ...] | None] = {}
    for j, name in enumerate(first.names):
        if j not in columns:
            chunks = [chunk for table in tables for chunk in table.texts(j).chunks]
            columns[j] = pa.chunked_array(chunks, pa.string())
            numbers = np.concatenate([_true_numbers(table, j) for table in tables])
            if not np.isnan(numbers).all():
                true_numbers[name] = numbers
        kinds = [table.declared[name] for table in tables if name in table.declared]
        if kinds == [None] * len(tables):
            declared[name] = None
        elif len(kinds) == len(tables) and None not in kinds:
            declared[name] = tuple(dict.fromkeys(value for kind in kinds for value in kind or ()))

    not_features = {name for table in tables for name in table.not_features}
    if all(map(_starts_with_row_numbers, tables)):
        not_features.add(first.names[0])
    return replace(
        first,
        columns=tuple(columns[j] for j in every),
        lines=np.concatenate([table.lines for table in tables]),
        declared=declared,
        declared_class=next((table.declared_class for table in tables if table.declared_class), None),
        true_numbers=true_numbers,
        not_features=frozenset(not_features),
    )


def _true_numbers(table: Table, j: int) -> Floats:
    column = table.columns[j]
    if isinstance(column, NumberColumn):
        return column.values.astype(float)
    return table.true_numbers.get(table.names[j], np.full(len(table), np.nan))


def _starts_with_row_numbers(table: Table) -> bool:
    """They start again in each file, so the whole table would not show them to be identifiers."""
    if len(table) < 5 or len(table.names) < 2:
        return False
    cells = [value_of(text) for text in table.texts(0, slice(100)).to_pylist()]
    return cells in (list(range(len(cells))), list(range(1, len(cells) + 1)))


def _notices_of(files: Sequence[Path], tables: Sequence[Table]) -> Iterator[Notice]:
    """Each is headed by its file's name. What holds for several files is said once."""
    names: dict[str, list[str]] = {}
    notices = {}
    for file, table in zip(files, tables, strict=True):
        for notice in table.notices:
            names.setdefault(notice.message, []).append(own_name(file))
            notices[notice.message] = notice
    for message, notice in notices.items():
        yield about(", ".join(names[message]), notice)

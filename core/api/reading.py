"""`read_table`: a file as a dataset, with the commands' reading flags as keywords."""

import os
from dataclasses import replace
from typing import Literal

from ..data.dataset import Dataset
from ..files.disk import PathLike
from ..files.sources import open_source
from ..files.tables.table import MISSING, SEPARATORS, Kind, Reading
from ..language import N_
from ..notices import Refusal, concerning, warn
from .arguments import Names, as_names, check_choice, check_type

DECIMAL_MARKS = {"point": ".", "comma": ",", ".": ".", ",": ","}


def read_table(
    path: PathLike,
    label: str | int | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: Literal["point", "comma", ".", ","] | None = None,
    header: bool | None = None,
    skip: int | None = None,
    missing: Names = (),
    not_missing: Names = (),
    numeric: Names = (),
    categorical: Names = (),
    keep_case: bool = False,
    merge_case: bool = False,
    labels: PathLike | None = None,
) -> Dataset:
    """The rows of a table, a project, `example:NAME` or `lesson:NAME`. Each notice is a `NoticeWarning`.

    label: the class column, by name or by position from 1.
    sheet: the name of a workbook's sheet.
    encoding: such as utf-8, gb18030 or cp1250.
    separator: a character, or comma, semicolon, tab, bar or space.
    decimal: the decimal mark.
    header: whether the first row names the columns.
    skip: the number of lines above the table.
    missing, not_missing: texts or numbers that mean a gap, and ones that do not, such as NA or -999.
    numeric, categorical: columns that must be numbers, and columns in which each value is a category.
    keep_case, merge_case: keep apart, or merge, classes and categories with spellings such as “a” and “A”.
    labels: a file that holds the classes, in the rows' order or with a column such as id that the table has too.

    What is None is worked out from the file.
    """
    if not isinstance(path, str | os.PathLike):
        wording = N_("read_table takes a file's name, not {found}. For a data frame, use Dataset.from_arrays.")
        raise Refusal("wrong-type", wording, found=type(path).__name__)
    if header is not None:
        check_type("header", header, bool)  # pandas's header=0 means the opposite of False
    if skip is not None:
        check_type("skip", skip, int)
    if decimal is not None:
        check_choice("decimal", decimal, DECIMAL_MARKS)
    if keep_case and merge_case:
        raise Refusal("bad-setting", N_("Give only one of keep_case and merge_case."))
    values = as_names(not_missing)
    types: dict[str, Kind] = dict.fromkeys(as_names(numeric), "number")
    types.update(dict.fromkeys(as_names(categorical), "text"))
    choices = Reading(
        encoding=encoding,
        separator=None if separator is None else _separator(separator),
        decimal=None if decimal is None else DECIMAL_MARKS[decimal],
        header=header,
        skip=skip,
        sheet=sheet,
        missing=tuple(text for text in dict.fromkeys((*MISSING, *as_names(missing))) if text not in values),
        label=None if label is None else str(label),
        types=types,
        keep_case=bool(keep_case) if keep_case or merge_case else None,
        not_missing=values,
        labels=None if labels is None else os.fspath(labels),
    )
    opened = open_source(path, choices)
    dataset = opened.project.document.dataset
    if opened.reading is None:
        with concerning(path):
            if not opened.project.document.uses_rows:
                raise Refusal("no-rows", N_("It gives distributions and has no rows. Use read_problem."))
            _check_nothing_to_choose(dataset, choices)
    warn(opened.notices)
    return dataset


def _separator(given: str) -> str:
    separator = SEPARATORS.get(given, str(given).replace("\\t", "\t"))
    if len(separator) != 1 or separator in '"\r\n':
        wording = N_("The separator must be one character, or one of {names}.")
        raise Refusal("bad-setting", wording, names=list(SEPARATORS))
    return separator


def _check_nothing_to_choose(dataset: Dataset, choices: Reading) -> None:
    """A project or an example has been read already."""
    if choices.label not in (None, dataset.label):
        wording = N_("Its class column is {column}. Only a table's class column can be chosen.")
        raise Refusal("bad-setting", wording, column=dataset.label)
    if replace(choices, label=None) != Reading():
        raise Refusal("bad-setting", N_("It is not a table, so there is no way of reading it to choose."))

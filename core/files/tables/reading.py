"""The choices that a user can make about reading a table.

A new one is a field of `Reading` and an entry of `READING_OPTIONS`. The commands' flags, the keywords of `read_table`
and the controls of the preview follow from those. Nothing here imports pyarrow, so the window can start without it.
"""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from ...data.pixels import parse_shape, shape_text
from ...fitting.setting_checks import unknown_choice
from ...language import N_, _
from ...notices import Refusal
from ..options import FileOption

MISSING = ("?", "NA", "N/A", "NaN", "n/a", "nan", "#N/A", ".")
SEPARATORS = {N_("comma"): ",", N_("semicolon"): ";", N_("tab"): "\t", N_("bar"): "|", N_("space"): " "}
DECIMAL_MARKS = {"point": ".", "comma": ",", ".": ".", ",": ","}
OWN_WEIGHTS = "{weight}"  # the name of the column that an ARFF file's own weights are put in
CLASSES_ONLY = ("",)  # what is expected of a file that holds another's classes

Kind = Literal["number", "text"]


def is_file_name(sheet: str) -> bool:
    """The tables in a .zip are chosen as sheets are, but their names have a suffix."""
    return re.search(r"\.[A-Za-z]\w+(/|$)", sheet) is not None


@dataclass(frozen=True)
class Reading:
    """None leaves a choice to the reader."""

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None  # "." or ","
    header: bool | None = None
    skip: int | None = None  # the lines above the table
    sheet: str | None = None
    array: str | None = None  # in a file of arrays: the matrix, then its classes; or a matrix for each class
    width: int | None = None  # the columns beside the class that a model expects, which tells which way up a matrix is
    length: int | None = None  # the rows in the file of classes, which tells that too
    missing: tuple[str, ...] = MISSING  # an empty cell is always missing
    label: str | None = None  # the class column: a name, or a position from 1
    types: dict[str, Kind] = field(default_factory=dict)
    test_classes: dict[str, str] = field(default_factory=dict)  # the model's class for each value in a test file
    keep_case: bool | None = None  # whether spellings such as “a” and “A” stay apart (True) or are merged (False)
    expected: tuple[str, ...] = ()  # names that mark the header, when a model already knows them
    message_classes: tuple[str, ...] = ()  # those of a model of one column of text, which takes a message a line
    labels: str | None = None  # the path of a file that holds the classes
    group: str | None = None  # the column that names the subjects, which is never guessed to be the class
    weights: str | None = None  # the column that says how many rows each row counts as; "" declines the file's own
    picture: str | None = None  # the shape of the picture that each row is, as data/pixels.py writes it
    not_class: tuple[str, ...] = ()  # chosen or excluded as features, so never guessed to be the class
    not_missing: tuple[str, ...] = ()  # codes such as −999 that are values. Texts are simply left out of `missing`.

    def chosen(self) -> dict[str, Any]:
        """The fields that are not at their defaults."""
        usual = vars(Reading())
        return {name: value for name, value in vars(self).items() if value != usual[name]}

    def described(self) -> str:
        """The choices that were made, for a summary."""
        parts = []
        if self.encoding:
            parts.append(self.encoding)
        if self.sheet:
            wording = _("file {name}") if is_file_name(self.sheet) else _("sheet {name}")
            parts.append(wording.format(name=self.sheet))
        if self.array:
            parts.append(_("arrays {names}").format(names=self.array))
        if self.separator:
            names = {mark: name for name, mark in SEPARATORS.items()}
            name = names.get(self.separator, self.separator)
            parts.append(_("separator: {name}").format(name=_(name)))
        parts.append(_("with a header") if self.header else _("without a header"))
        if self.skip:
            parts.append(_("lines skipped: {count}").format(count=self.skip))
        return _("Read as: {choices}").format(choices=_(", ").join(parts))


# How any table is written
FORMAT_OPTIONS = (
    FileOption("sheet", "text", N_("of a workbook"), metavar="NAME", title=N_("Sheet")),
    FileOption(
        "array",
        "text",
        N_("of a .mat or .npz: X, or X,y, or a matrix for each class"),
        metavar="NAMES",
        title=N_("Arrays"),
    ),
    FileOption(
        "encoding",
        "text",
        N_("such as utf-8, gb18030 or cp1250"),
        metavar="NAME",
        title=N_("Encoding"),
    ),
    FileOption(
        "separator",
        "text",
        N_("{names}, or a character"),
        listed=", ".join(SEPARATORS),
        metavar="S",
        title=N_("Separator"),
        menu={mark: name for name, mark in SEPARATORS.items()},
    ),
    FileOption(
        "decimal",
        "text",
        N_("the decimal mark"),
        choices=("point", "comma"),
        title=N_("Decimal mark"),
        menu={None: N_("automatic"), ".": N_("point: 1.5"), ",": N_("comma: 1,5")},
    ),
    FileOption(
        "header",
        "yes or no",
        N_("whether the first row names the columns"),
        title=N_("The first row names the columns"),
    ),
    FileOption(
        "skip",
        "integer",
        N_("the lines above the table"),
        metavar="N",
        title=N_("Lines to skip"),
    ),
    FileOption(
        "missing",
        "names",
        N_("texts that mean a gap, beside {names}"),
        listed=",".join(MISSING),
        default=(),
        title=N_("Missing values"),
    ),
    FileOption(
        "not_missing",
        "names",
        N_("those, or codes like -999, that are values"),
        default=(),
        title=N_("Not missing"),
        hint=N_("Numbers such as -999 that are real values, not codes for a gap"),
    ),
)

# What the columns of a table to learn from are. A fitted model already knows this of any other table.
COLUMN_OPTIONS = (
    FileOption(
        "label",
        "text",
        N_("the class column: a name, or a position from 1"),
        metavar="COLUMN",
    ),
    FileOption(
        "labels",
        "text",
        N_("the classes, if they are in a file of their own"),
        metavar="FILE",
        doc="a file that holds the classes, in the rows' order or with a column such as id that the table has too",
    ),
    FileOption("weights", "text", N_("the column that says how many rows each row counts as"), metavar="COLUMN"),
    FileOption(
        "picture",
        "text",
        N_("the features are pixels; WxH.T if listed column by column"),
        metavar="WxH",
        doc='the width and height of the picture that each row is: "28x28", "28x28.T" if listed by column, or "none"',
        title=N_("Pictures"),
    ),
    FileOption("numeric", "names", N_("columns that must be numbers"), default=()),
    # The commands have this flag among the options of the models.
    FileOption("categorical", "names", flag=False, doc="columns in which each value is a category", default=()),
    FileOption(
        "keep_case",
        "nothing",
        N_("keep apart spellings that differ in case or spaces"),
        default=False,
        title=N_("Spellings"),
        menu={None: N_("automatic"), False: N_("merge “a” and “A”"), True: N_("keep “a” and “A” apart")},
    ),
    FileOption("merge_case", "nothing", N_("read such spellings as one"), default=False),
)

READING_OPTIONS = (*FORMAT_OPTIONS, *COLUMN_OPTIONS)


def reading_from(values: Mapping[str, Any], missing: tuple[str, ...] | None = None) -> Reading:
    """From the values of options, by name. `missing` is what meant a gap in the training table, for a second one.

    An option with the name of a field sets that field. The others, and those that need converting, are below.
    """
    given = {name: value for name, value in values.items() if value is not None}
    choices = {own.name: given[own.name] for own in fields(Reading) if own.name in given}
    if "separator" in given:
        choices["separator"] = _separator(given["separator"])
    if "decimal" in given:
        choices["decimal"] = _decimal_mark(given["decimal"])
    if "label" in given:
        choices["label"] = str(given["label"])
    if "weights" in given:
        choices["weights"] = str(given["weights"])
    if "picture" in given:
        choices["picture"] = shape_text(parse_shape(given["picture"]))
    if "labels" in given:
        choices["labels"] = os.fspath(given["labels"])
    gaps = dict.fromkeys([*reading_like(missing).missing, *given.get("missing", ())])
    choices["missing"] = tuple(text for text in gaps if text not in given.get("not_missing", ()))
    numbers = dict.fromkeys(given.get("numeric", ()), "number")
    texts = dict.fromkeys(given.get("categorical", ()), "text")
    choices["types"] = numbers | texts
    choices["keep_case"] = _keeps_case(given.get("keep_case"), given.get("merge_case"))
    return Reading(**choices)


def reading_like(missing: tuple[str, ...] | None) -> Reading:
    """For a second file, in which a gap is written as in the training file."""
    return Reading(missing=MISSING if missing is None else missing)


def _separator(given: str) -> str:
    separator = SEPARATORS.get(given, str(given).replace("\\t", "\t"))
    if len(separator) != 1 or separator in '"\r\n':
        wording = N_("The separator must be one character, or one of {names}.")
        raise Refusal("bad-setting", wording, names=list(SEPARATORS))
    return separator


def _decimal_mark(given: object) -> str:
    if not isinstance(given, str) or given not in DECIMAL_MARKS:
        raise unknown_choice("decimal", given, DECIMAL_MARKS)
    return DECIMAL_MARKS[given]


def _keeps_case(keep: object, merge: object) -> bool | None:
    if keep and merge:
        raise Refusal("bad-setting", N_("Give only one of keep_case and merge_case."))
    if keep or merge:
        return bool(keep)
    return None
